"""A student's folders in `submitted/` and `autograded/`, and whether they have changed."""

import contextlib
import json
import os
from collections.abc import Iterable
from datetime import datetime
from fnmatch import fnmatch
from itertools import chain
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.utils import is_locked, parse_utc

from autograder.assignment import Assignment
from autograder.course import Course
from autograder.errors import NeedsPerson
from autograder.files import digest, write_whole
from autograder.store.records import Record

MOST_MEGABYTES = 30  # of a notebook
TIMESTAMP, SECRET = "timestamp.txt", "submission_secret.txt"
# `nbgrader collect` writes these, and `nbgrader release_feedback` needs them beside the feedback.
RECEIPTS = (TIMESTAMP, SECRET)
# Files that may hold a student's work, and that nothing here can grade.
OTHER_WORK = (".py", ".html", ".pdf", ".doc", ".docx", ".zip", ".rar", ".7z", ".tar", ".gz")
WORK = "linreg_work"  # cell metadata: the exercise answered, or "" for an added cell
DIGESTS = "linreg_digests"  # notebook metadata: the `work` and `answers` of its record
RELEASED_FOLDERS = ("linreg", "feedback")


def is_notebook(name: str) -> bool:
    return ".ipynb" in name.lower()


def is_hidden_folder(name: str) -> bool:
    return name.startswith((".", "__"))


def _is_linked(folder: Path) -> bool:
    """A link could lead to the solutions, or to another student's work."""
    return folder.is_symlink() or folder.parent.is_symlink()


def receipts(folder: Path) -> list[Path]:
    files = [] if _is_linked(folder) else [folder / name for name in RECEIPTS]
    return [
        file
        for file in files
        if file.is_file() and not file.is_symlink() and os.access(file, os.R_OK)
    ]


def work_files(folder: Path) -> tuple[list[Path], list[Path]]:
    """The notebooks, and the other files that are not receipts or copies of `linreg`."""
    if _is_linked(folder):
        return [], []
    notebooks, others = [], []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not is_hidden_folder(name)]
        for name in (name for name in names if not name.startswith(".")):
            if is_notebook(name):
                notebooks.append(Path(parent, name))
            elif name not in RECEIPTS:
                others.append(Path(parent, name))
    own = (f for f in others if set(f.relative_to(folder).parts).isdisjoint(RELEASED_FOLDERS))
    return sorted(notebooks), sorted(own)


def submitted_at(folder: Path) -> datetime | None:
    """The time of submission in UTC, if one is known."""
    if _is_linked(folder):
        raise NeedsPerson("the folder is a link: put the student's own files in its place")
    for name in (name for name in RECEIPTS if (folder / name).is_symlink()):
        raise NeedsPerson(f"{name} is a link, not a file")
    try:
        return parse_utc((folder / TIMESTAMP).read_text(encoding="utf-8-sig").strip())
    except FileNotFoundError:
        return None
    except (ValueError, OverflowError) as error:
        raise NeedsPerson(f"{TIMESTAMP} does not hold a date and time") from error


def copy_receipts(source: Path, destination: Path) -> None:
    for name in RECEIPTS:
        if source / name in receipts(source):
            write_whole(destination / name, (source / name).read_bytes())
        else:
            (destination / name).unlink(missing_ok=True)


def listing_digest(folder: Path) -> str:
    """A digest of the files' names, sizes and times: a quick way to see that none has changed."""
    stats = ((file, file.lstat()) for file in chain(*work_files(folder), receipts(folder)))
    return digest(*(f"{name} {s.st_size} {s.st_mtime_ns} {s.st_ctime_ns}" for name, s in stats))


def work_digest(folder: Path) -> str:
    return digest(*file_digests(folder, chain(*work_files(folder))))


def submission_digest(folder: Path, work: str) -> str:
    """A digest of the work together with its receipts."""
    return digest(work, *file_digests(folder, receipts(folder)))


def file_content(file: Path) -> bytes:
    """Nothing for a link or an unreadable file, and only the start of one that is too large."""
    if file.is_symlink() or not file.is_file() or not os.access(file, os.R_OK):
        return b""
    with file.open("rb") as stream:
        return stream.read(min(file.stat().st_size, MOST_MEGABYTES * 2**20 + 1))


def file_digests(folder: Path, files: Iterable[Path]) -> list[str]:
    return [digest(file.relative_to(folder).as_posix(), file_content(file)) for file in files]


def graded_paths(course: Course, assignment: Assignment, student: str) -> list[Path]:
    folder = course.autograded(student, assignment.id)
    return [folder / source.path.name for source in assignment.notebooks]


def write_graded(
    course: Course, assignment_id: str, student: str, notebooks: dict[str, str]
) -> None:
    folder = course.autograded(student, assignment_id)
    for name, notebook in notebooks.items():
        write_whole(folder / f"{name}.ipynb", notebook)
    copy_receipts(course.submitted(student, assignment_id), folder)


def notebook_is_whole(course: Course, assignment: Assignment, record: Record) -> bool:
    paths = graded_paths(course, assignment, record.student)
    return (
        all(map(Path.is_file, paths))
        and digest(*map(Path.read_bytes, paths)) == record.graded_digest
    )


def own_cells(course: Course, assignment: Assignment, student: str) -> list[dict[str, Any]]:
    """The student's own cells. The others hold hidden tests and rubrics."""
    notebooks = (
        json.loads(path.read_bytes()) for path in graded_paths(course, assignment, student)
    )
    return [cell for each in notebooks for cell in each["cells"] if WORK in cell["metadata"]]


def graded_digests(course: Course, assignment: Assignment, student: str) -> dict[str, Any]:
    """The `work` and `answers` digests, as far as the graded notebooks can supply them."""
    folder = course.submitted(student, assignment.id)
    paths = graded_paths(course, assignment, student)
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        graded = {path.name: json.loads(path.read_bytes()) for path in paths if path.exists()}
        if digests := [*graded.values()][0]["metadata"].get(DIGESTS):
            return digests
        # Stock nbgrader stores no digests, but its graded notebooks copy the submitted cells.
        submitted = {path.name: json.loads(file_content(path)) for path in work_files(folder)[0]}
        if _unlocked(graded) == _unlocked(submitted):
            return {"work": work_digest(folder)}
    return {}


def _unlocked(notebooks: dict[str, Any]) -> dict[str, list[tuple[str, Any]]]:
    """By each notebook's name, the text and pictures of the cells that a student may change."""
    return {
        name: [
            ("".join(cell.source), cell.get("attachments") or {})
            for cell in nbformat.from_dict(notebook).cells
            if not is_locked(cell)
        ]
        for name, notebook in notebooks.items()
    }


def files_beside(course: Course, assignment: Assignment) -> dict[str, bytes]:
    """The files in the assignment's source folder that are not notebooks, by their path there."""
    folder, ignored = assignment.path.parent, [*course.directory.ignore, "*.ipynb"]
    files = (file.relative_to(folder) for file in sorted(folder.rglob("*")) if file.is_file())
    return {
        file.as_posix(): (folder / file).read_bytes()
        for file in files
        if not any(fnmatch(part, pattern) for part in file.parts for pattern in ignored)
    }
