"""A student's folders in `submitted/` and `autograded/`, and whether they have changed."""

import json
import os
from datetime import datetime
from pathlib import Path
from typing import Any

from nbgrader.utils import parse_utc

from autograder.course import Course
from autograder.errors import NeedsPerson
from autograder.files import digest, write_whole
from autograder.lesson import Lesson
from autograder.store.records import Record

MOST_MEGABYTES = 30  # of a notebook
TIMESTAMP = "timestamp.txt"
# `nbgrader collect` writes these, and `nbgrader release_feedback` needs them beside the feedback.
RECEIPTS = (TIMESTAMP, "submission_secret.txt")
# Files that may hold a student's work, and that nothing here can grade.
OTHER_WORK = (".py", ".html", ".pdf", ".doc", ".docx", ".zip", ".rar", ".7z", ".tar", ".gz")
WORK = "linreg_work"  # cell metadata: the exercise answered, or "" for an added cell
RELEASED_FOLDERS = ("linreg", "feedback")


def is_notebook(name: str) -> bool:
    return ".ipynb" in name.lower()


def is_hidden_folder(name: str) -> bool:
    return name.startswith((".", "__"))


def work_files(folder: Path) -> tuple[list[Path], list[Path]]:
    """The notebooks, and the other files that may hold work."""
    notebooks, others = [], []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not is_hidden_folder(name)]
        for name in (name for name in names if not name.startswith(".")):
            if is_notebook(name):
                notebooks.append(Path(parent, name))
            elif name.lower().endswith(OTHER_WORK):
                others.append(Path(parent, name))
    own = (f for f in others if set(f.relative_to(folder).parts).isdisjoint(RELEASED_FOLDERS))
    return sorted(notebooks), sorted(own)


def submitted_at(folder: Path) -> datetime | None:
    """The time of submission in UTC, if one is known."""
    try:
        return parse_utc((folder / TIMESTAMP).read_text(encoding="utf-8-sig").strip())
    except FileNotFoundError:
        return None
    except (ValueError, OverflowError) as error:
        raise NeedsPerson(f"{TIMESTAMP} does not hold a date and time") from error


def copy_receipts(source: Path, destination: Path) -> None:
    for name in RECEIPTS:
        if (source / name).is_file():
            write_whole(destination / name, (source / name).read_bytes())
        else:
            (destination / name).unlink(missing_ok=True)


def _inputs(folder: Path) -> list[Path]:
    notebooks, other_work = work_files(folder)
    return notebooks + other_work + [f for name in RECEIPTS if (f := folder / name).is_file()]


def stamp(folder: Path) -> str:
    """Quick to compute. While it stays the same, so does `fingerprint`."""
    stats = ((str(file), file.lstat()) for file in _inputs(folder))
    return digest(*(f"{name} {s.st_size} {s.st_mtime_ns} {s.st_ctime_ns}" for name, s in stats))


def fingerprint(folder: Path) -> str:
    def content(file: Path) -> bytes:
        if file.is_symlink() or not file.is_file() or not os.access(file, os.R_OK):
            return b""
        with file.open("rb") as stream:
            return stream.read(min(file.stat().st_size, MOST_MEGABYTES * 2**20 + 1))

    return digest(*(digest(f.relative_to(folder).as_posix(), content(f)) for f in _inputs(folder)))


def graded_path(course: Course, lesson: Lesson, student: str) -> Path:
    return course.autograded(student, lesson.assignment) / lesson.path.name


def notebook_is_whole(course: Course, lesson: Lesson, record: Record) -> bool:
    path = graded_path(course, lesson, record.student)
    return path.is_file() and digest(path.read_bytes()) == record.notebook


def own_cells(course: Course, lesson: Lesson, student: str) -> list[dict[str, Any]]:
    """The student's own cells. The others hold hidden tests and rubrics."""
    cells = json.loads(graded_path(course, lesson, student).read_bytes())["cells"]
    return [cell for cell in cells if WORK in cell["metadata"]]
