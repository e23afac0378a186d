"""Moving a student's work and marks from a provisional ID to their own."""

import contextlib
import os
import shutil
from dataclasses import replace

from nbgrader.api import Gradebook
from sqlalchemy import bindparam, delete, update

from autograder.collect.history import history_folder
from autograder.course import Course
from autograder.record.marks import students, submissions
from autograder.record.records import read_record, write_record


def clashes(course: Course, assignments: list[str], old: str, new: str) -> bool:
    """Whether both have handed in the same assignment, so that one's work would be lost."""
    return any(
        course.submitted(old, name).exists() and course.submitted(new, name).exists()
        for name in assignments
    )


def rename(course: Course, gradebook: Gradebook, moves: dict[str, str]) -> None:
    """The gradebook comes last: while the old ID is there, the next import finishes the move."""
    if not moves:
        return
    for assignment in course.assignments():
        for old, new in moves.items():
            _move_files(course, assignment, old, new)
    pairs = [{"old": old, "new": new} for old, new in moves.items()]
    theirs = update(submissions).where(submissions.c.student_id == bindparam("old"))
    gradebook.db.execute(theirs.values(student_id=bindparam("new")), pairs)
    gradebook.db.execute(delete(students).where(students.c.id == bindparam("old")), pairs)


def _move_files(course: Course, assignment: str, old: str, new: str) -> None:
    if not course.submitted(old, assignment).exists():
        return
    if record := read_record(course, assignment, old):
        write_record(course, assignment, replace(record, student=new))
        (course.records / assignment / f"{old}.json").unlink()
    # The page names its student. `grade` and `export` write it again.
    shutil.rmtree(feedback := course.feedback(old, assignment), ignore_errors=True)
    with contextlib.suppress(OSError):
        feedback.parent.rmdir()
    for source, destination in (
        (history_folder(course, old, assignment), history_folder(course, new, assignment)),
        (course.autograded(old, assignment), course.autograded(new, assignment)),
        (course.submitted(old, assignment), course.submitted(new, assignment)),
    ):
        if source.exists():
            os.renames(source, destination)
