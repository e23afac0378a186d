"""Where each student stands in an assignment. Every report and export starts here."""

import json
from dataclasses import dataclass
from datetime import datetime
from enum import Enum
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import linreg
from autograder.assignment import Assignment
from autograder.course import Course
from autograder.files import digest
from autograder.settings import Grading
from autograder.store.dates import shown
from autograder.store.deadlines import Schedule, penalised_marks, read_schedule, unclear_extensions
from autograder.store.folders import (
    files_beside,
    listing_digest,
    notebook_is_whole,
    submission_digest,
    work_digest,
)
from autograder.store.gradebook import Gradebook
from autograder.store.marks import Marks
from autograder.store.records import Record, read_record


class State(Enum):
    MISSING = "missing"  # on the class list, with nothing submitted
    UNGRADED = "not graded yet"  # or the files or the tests have changed since
    FLAGGED = "flagged"  # by the grader or by a person: it has no mark to give
    WAITING = "waiting for manual marks"
    DONE = "done"


class Timing(NamedTuple):
    """The times are as the course's clocks show them, or "" if there is none."""

    due: str = ""  # with any extension
    handed_in: str = ""
    days_late: int = 0


@dataclass(frozen=True)
class Standing:
    student: str
    state: State
    marks: Marks | None = None
    record: Record | None = None
    doubt: str = ""  # why its late penalty may be wrong, which flags it too
    timing: Timing = Timing()

    @property
    def cause(self) -> str:
        """Why a flagged submission is flagged."""
        return self.record and self.record.cause or self.doubt or "flagged in the formgrader"


def standings(course: Course, gradebook: Gradebook, assignment: Assignment) -> list[Standing]:
    """Everyone in the gradebook or in `submitted/`, unless removed, with today's penalties."""
    assignment_id, tests = assignment.id, tests_digest(course, assignment)
    class_marks = penalised_marks(course, gradebook, assignment_id)
    submitters = set(course.submitters(assignment_id))
    doubts = unclear_extensions(course, assignment_id, class_marks)
    schedule = read_schedule(course, gradebook, assignment_id)
    found = []
    for student in sorted(submitters.union(gradebook.people()) - gradebook.removed()):
        marks, record = class_marks.get(student), read_record(course, assignment_id, student)
        if student in submitters and not (
            record
            and in_gradebook(record, marks)
            and record.tests_digest in (tests, "")
            and _same_files(course, assignment_id, record)
        ):
            state = State.UNGRADED
        else:
            state = State.FLAGGED if student in doubts else _state(assignment, marks, record)
        timing = _timing(schedule, student, marks.timestamp if marks else None)
        found.append(Standing(student, state, marks, record, doubts.get(student, ""), timing))
    return found


def is_graded(course: Course, assignment: Assignment, standing: Standing) -> bool:
    """Whether its record and its graded notebook are there, and are for today's work and tests."""
    record = None if standing.state is State.UNGRADED else standing.record
    return record is not None and notebook_is_whole(course, assignment, record)


def needs_grading(course: Course, assignment: Assignment, standing: Standing) -> bool:
    grader_failed = standing.record is not None and not standing.record.tests_digest
    return grader_failed or not is_graded(course, assignment, standing)


def _timing(schedule: Schedule, student: str, handed_in: datetime | None) -> Timing:
    times = schedule.due_from(student), handed_in
    due, handed = (shown(time, schedule.policy.zone) if time else "" for time in times)
    return Timing(due, handed, schedule.days_late(student, handed_in))


def _state(assignment: Assignment, marks: Marks | None, record: Record | None) -> State:
    if marks is None:
        return State.MISSING
    if record and left_to_a_person(assignment, record, marks):
        return State.FLAGGED
    if marks.flagged and not (record and record.problem):
        return State.FLAGGED
    return State.WAITING if marks.waiting else State.DONE


def left_to_a_person(assignment: Assignment, record: Record, marks: Marks) -> list[str]:
    """The unmarked cells that the grader could not score. Marking them settles that flag."""
    added = (e for name, e in assignment.exercises.items() if name in record.never_had)
    cells = {cell for exercise in added for cell in exercise.graded_cells}
    return [cell for cell in marks.waiting if record.problem or cell in cells]


def tests_digest(course: Course, assignment: Assignment) -> str:
    """A digest of everything but the submission that can change a verdict."""
    settings = Grading(config=course.config).trait_values(changes_verdicts=True)
    data = course.data_files() if assignment.uses_kit else {}
    grader = version("linreg-course"), json.dumps(settings, sort_keys=True)
    package = Path(linreg.__file__).parent
    helpers = sorted([*package.glob("*.py"), *package.glob("checks/**/*.py")])
    files = [*data.values(), *helpers, Path(__file__).parents[1] / "hidden.py"]
    files += course.root.glob("autotests.yml")
    beside = files_beside(course, assignment)
    return digest(
        assignment.digest,
        *grader,
        *data,
        *beside,
        *beside.values(),
        *(file.read_bytes() for file in files),
    )


def in_gradebook(record: Record, marks: Marks | None) -> bool:
    return marks is not None and record.scores == {k: m.auto for k, m in marks.cells.items()}


def _same_files(course: Course, assignment_id: str, record: Record) -> bool:
    folder = course.submitted(record.student, assignment_id)
    return record.listing_digest == listing_digest(
        folder
    ) or record.submission_digest == submission_digest(folder, work_digest(folder))
