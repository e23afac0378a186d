"""Remembering each release, since students hand in the one that they were given.

Without that, a sentence that the course has since reworded would pass for a student's own.
"""

import contextlib
import itertools

import nbformat
from nbformat import NotebookNode
from nbgrader.utils import is_solution, is_task

from autograder.assignment import Assignment
from autograder.course import Course
from autograder.files import digest
from autograder.source_notebook import grade_id
from autograder.store.folders import files_beside
from autograder.store.records import Releases, read_releases, write_releases


def remember_releases(course: Course, assignment: Assignment) -> None:
    """Note what is in `release/` now, and what the source would put there."""
    before = read_releases(course, assignment.id)
    built: dict[str, NotebookNode] = {}
    for source in assignment.notebooks:
        with contextlib.suppress(OSError, ValueError):
            text = (course.release / assignment.id / source.path.name).read_text("utf-8")
            built[source.prefix] = nbformat.reader.reads(text)
    after = _with(before, built) if built else before
    after = _with(after, {source.prefix: source.released for source in assignment.notebooks})
    folder = course.release / assignment.id
    names = [
        *files_beside(course, assignment),
        *(course.data_files() if assignment.uses_kit else ()),
    ]
    places = (
        place / name for name in names for place in (folder, assignment.path.parent, course.root)
    )
    after.texts |= {_file_digest(file.read_bytes()): "" for file in places if file.is_file()}
    if after != before:
        write_releases(course, assignment.id, after)


def was_released(releases: Releases, content: bytes) -> bool:
    """Whether a file that a student handed in is one that the course gave them."""
    return _file_digest(content) in releases.texts


def _file_digest(content: bytes) -> str:
    return digest(content.replace(b"\r\n", b"\n"))  # Git and editors change the ends of lines.


def _with(known: Releases, notebooks: dict[str, NotebookNode]) -> Releases:
    """`notebooks` is one release, by each notebook's prefix."""
    texts, names = dict(known.texts), set()
    for prefix, notebook in notebooks.items():
        names |= {prefix + grade_id(cell) for cell in notebook.cells if grade_id(cell)}
        for cell, below in itertools.zip_longest(notebook.cells, notebook.cells[1:]):
            if cell.cell_type == "markdown" and not is_solution(cell):
                asks = below and below.cell_type == "markdown" and is_solution(below)
                name = grade_id(cell) if is_task(cell) else grade_id(below) if asks else ""
                texts[cell.source] = prefix + name if name else texts.get(cell.source, "")
    return Releases(texts, sorted(names if known.cells is None else names & {*known.cells}))
