"""As much of a student's files as can be shown as text, when the grader could not use them."""

import contextlib
import json
import re
from itertools import chain
from pathlib import Path

from autograder.assignment import Assignment
from autograder.store.folders import file_content, is_notebook, work_files

MOST_FILES = 20
MOST_CHARACTERS = 60_000  # of each
_STRING = r'"(?:[^"\\]++|\\.)*+"'
# Cells are found by pattern, since a notebook that is cut short cannot be parsed.
_SOURCE = re.compile(rf'"source"\s*:\s*({_STRING}|\[(?:\s*{_STRING}\s*,?)*+\s*\])')


def submitted_files(folder: Path, assignment: Assignment) -> list[dict[str, str]]:
    files = [*chain(*work_files(folder))][:MOST_FILES]
    return [{"name": str(f.relative_to(folder)), "text": _text(f, assignment)} for f in files]


def _text(file: Path, assignment: Assignment) -> str:
    if not (content := file_content(file)):
        return "[This is empty, a link or unreadable.]"
    if b"\0" in content or content.startswith(b"%PDF"):
        return "[This is not plain text: open the file itself.]"
    text = content.decode(errors="replace")
    if is_notebook(file.name) and (cells := _cells(text)):
        given = {cell.source for source in assignment.notebooks for cell in source.released.cells}
        own = [cell for cell in cells if cell not in given and cell.strip()]
        text = "\n\n────────\n\n".join(own) or "[Every cell that can be read is as released.]"
    cut = "\n[The rest is left out.]" * (len(text) > MOST_CHARACTERS)
    return text[:MOST_CHARACTERS] + cut


def _cells(notebook: str) -> list[str]:
    cells = []
    for source in _SOURCE.findall(notebook):
        with contextlib.suppress(ValueError):
            cells.append("".join(json.loads(source)))
    return cells
