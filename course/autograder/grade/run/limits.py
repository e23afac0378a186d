"""What a student's process may use. `docs/grading.md` states the same limits."""

import os
from pathlib import Path

FILE_MEGABYTES = 10
SCRATCH_MEGABYTES = 50
SCRATCH_ENTRIES = 200
OPEN_FILES = 32
THREADS = 128
REPLY_MEGABYTES = 32
OUTPUT_CHARACTERS = 10_000  # kept of each cell's output
FIGURES = 10  # kept of a notebook's added cells


def overfull(scratch: Path) -> bool:
    size = count = 0
    pending = [str(scratch)]
    try:
        while pending:
            for entry in os.scandir(pending.pop()):
                size, count = size + entry.stat(follow_symlinks=False).st_size, count + 1
                if size > SCRATCH_MEGABYTES * 2**20 or count > SCRATCH_ENTRIES:
                    return True
                if entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)
    except FileNotFoundError:
        return False  # it changed while being measured, and will be measured again
    except OSError:
        return True  # a folder that cannot be measured could hide anything
    return False
