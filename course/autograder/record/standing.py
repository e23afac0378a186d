"""Where each student stands in an assignment. Every report and export starts here."""

from dataclasses import dataclass
from enum import Enum

from nbgrader.api import Gradebook
from sqlalchemy import select

from autograder.course import Course
from autograder.lesson import Lesson
from autograder.record.deadlines import apply_deadlines
from autograder.record.freshness import in_gradebook, same_files, tests_digest
from autograder.record.marks import Marks, read_marks, students
from autograder.record.records import Record, read_record


class State(Enum):
    MISSING = "missing"  # on the class list, with nothing submitted
    UNGRADED = "not graded yet"  # or the files or the tests have changed since
    FLAGGED = "flagged"  # by the grader or by a person: it has no mark to give
    WAITING = "waiting for manual marks"
    DONE = "done"


@dataclass(frozen=True)
class Standing:
    student: str
    state: State
    marks: Marks | None
    record: Record | None


def standings(course: Course, gradebook: Gradebook, lesson: Lesson) -> list[Standing]:
    """Everyone in the gradebook or in `submitted/`, by ID, with penalties brought up to date."""
    assignment, tests = lesson.assignment, tests_digest(course, lesson)
    class_marks = read_marks(gradebook, assignment)
    apply_deadlines(course, gradebook, lesson, class_marks)
    submitters = set(course.submitters(assignment))
    enrolled = gradebook.db.scalars(select(students.c.id))
    found = []
    for student in sorted(submitters.union(enrolled)):
        marks, record = class_marks.get(student), read_record(course, assignment, student)
        if student in submitters and not (
            record
            and in_gradebook(record, marks)
            and record.tests in (tests, "")
            and same_files(course, assignment, record)
        ):
            state = State.UNGRADED
        else:
            state = _state(marks, record)
        found.append(Standing(student, state, marks, record))
    return found


def _state(marks: Marks | None, record: Record | None) -> State:
    if marks is None:
        return State.MISSING
    if record and record.problem:  # settled once a person has marked every cell
        return State.FLAGGED if marks.waiting else State.DONE
    if marks.flagged:
        return State.FLAGGED
    return State.WAITING if marks.waiting else State.DONE
