"""What a student's process may use. `docs/grading.md` states the same limits."""

import os
from collections.abc import Iterator
from enum import Enum
from pathlib import Path

STOPPED = "Stopped"  # in place of an exception's name, for code that went past a limit
FILE_MEGABYTES = 10
SCRATCH_MEGABYTES = 50
SCRATCH_ENTRIES = 200
OPEN_FILES = 32
THREADS = 128
STACK_MEGABYTES = 8  # of address space, which each thread reserves but hardly uses
REPLY_MEGABYTES = 32
# The next two hold for each kind of a cell's output, or prints could crowd out a test's score.
OUTPUT_CHARACTERS = 10_000
OUTPUTS = 100
ERRORS = 50  # kept of each cell
FIGURES = 10  # kept of a notebook's own cells


class Stop(Enum):
    """Why a student's process was ended."""

    TIME = "It ran out of time: look for a loop that never ends."
    MEMORY = "It used too much memory."
    THREADS = "It started too many threads."
    DISK = "It wrote too much to disk."
    RESULT = "It gave a result that is far too large."
    CRASH = "It ended or crashed Python."


def disk_use(scratch: Path) -> tuple[int, int]:
    """The bytes and the entries in a folder that no student code has touched."""
    sizes = [*_sizes(scratch)]
    return sum(sizes), len(sizes)


def overfull(scratch: Path, given: tuple[int, int]) -> bool:
    """Whether the folder holds too much beyond the `disk_use` that it began with."""
    size, count = -given[0], -given[1]
    try:
        for each in _sizes(scratch):
            size, count = size + each, count + 1
            if size > SCRATCH_MEGABYTES * 2**20 or count > SCRATCH_ENTRIES:
                return True
    except FileNotFoundError:
        return False  # it changed while being measured, and will be measured again
    except OSError:
        return True  # a folder that cannot be measured could hide anything
    return False


def _sizes(scratch: Path) -> Iterator[int]:
    pending = [str(scratch)]
    while pending:
        with os.scandir(pending.pop()) as entries:
            for entry in entries:
                yield entry.stat(follow_symlinks=False).st_size
                if entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)
