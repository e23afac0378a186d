"""Whether what is stored for a student still answers to their files and to the tests."""

import json
from importlib.metadata import version
from pathlib import Path

import linreg
from autograder.collect.finding import fingerprint, stamp
from autograder.course import Course
from autograder.files import digest
from autograder.lesson import Lesson
from autograder.record.marks import Marks
from autograder.record.records import Record
from autograder.settings import Grading


def tests_digest(course: Course, lesson: Lesson) -> str:
    """Of everything but the submission that can change a verdict."""
    settings = Grading(config=course.config).trait_values(changes_verdicts=True)
    data = sorted(f for f in (course.root / "data").glob("*") if f.is_file() and f.suffix != ".md")
    grader = version("linreg-course"), json.dumps(settings, sort_keys=True)
    helpers = [
        Path(__file__).parents[1] / "hidden.py",
        *sorted(Path(linreg.__file__).parent.glob("*.py")),
        *sorted(Path(linreg.__file__).parent.glob("checks/*.py")),
    ]
    return digest(lesson.digest, *grader, *(file.read_bytes() for file in data + helpers))


def same_files(course: Course, assignment: str, record: Record) -> bool:
    folder = course.submitted(record.student, assignment)
    return record.stamp == stamp(folder) or record.fingerprint == fingerprint(folder)


def in_gradebook(record: Record, marks: Marks | None) -> bool:
    return marks is not None and record.scores == {k: m.auto for k, m in marks.cells.items()}


def notebook_is_whole(course: Course, lesson: Lesson, record: Record) -> bool:
    path = course.autograded(record.student, lesson.assignment) / lesson.path.name
    return path.is_file() and digest(path.read_bytes()) == record.notebook
