"""Grading a class: only what has changed, on every core, and safe to stop at any moment."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from tqdm import tqdm

from autograder.assignment import Assignment
from autograder.course import Course
from autograder.errors import UserError
from autograder.grade.run.launchers import require_confinement
from autograder.grade.workers import Workers, feedback_job, grade_job
from autograder.pages.feedback import stale_pages
from autograder.settings import Grading
from autograder.store.deadlines import store_deadlines
from autograder.store.folders import notebook_is_whole
from autograder.store.gradebook import Gradebook, writing
from autograder.store.marks import Person
from autograder.store.records import Record
from autograder.store.saving import recover_records, register, save
from autograder.store.standing import Standing, needs_grading, standings

COMMIT_SECONDS = 1  # the most finished work that an interruption can undo


@dataclass(frozen=True)
class Graded:
    assignment: Assignment
    standings: list[Standing]
    graded_now: set[str]
    earlier_scores: dict[str, float]  # by student, of those who had a mark before this run
    pages_written: int


def grade(course: Course, assignment_ids: list[str], force: bool = False) -> Iterator[Graded]:
    """Grade each assignment that has submissions, and bring its feedback up to date."""
    with writing(course) as gradebook:
        class_sizes = {name: len(course.submitters(name)) for name in assignment_ids}
        assignments = [course.assignment(name) for name in assignment_ids if class_sizes[name]]
        with Workers(course, assignments, sum(class_sizes.values())) as workers:
            for assignment in assignments:
                yield _grade_lesson(course, gradebook, assignment, workers, force)


def _grade_lesson(
    course: Course, gradebook: Gradebook, assignment: Assignment, workers: Workers, force: bool
) -> Graded:
    assignment_id = assignment.id
    register(course, gradebook, assignment)
    submitters = set(course.submitters(assignment_id))
    current = standings(course, gradebook, assignment)
    due = [
        standing.student
        for standing in current
        if standing.student in submitters and (force or needs_grading(course, assignment, standing))
    ]
    earlier = {s.student: s.marks.score for s in current if s.marks and not s.marks.flagged}
    if due:
        if Grading(config=course.config).confine:
            require_confinement()
        workers.get_ready_to_grade()
        recover_records(course, assignment, current)
        people = gradebook.people()
        records = workers.map(grade_job, ((assignment_id, people.get(s, Person(s))) for s in due))
        bar = tqdm(records, assignment_id, len(due), leave=False, unit="notebook", disable=None)
        for batch in _batches(bar):
            save(course, gradebook, assignment_id, batch)
        current = standings(course, gradebook, assignment)
    store_deadlines(course, gradebook, assignment_id, (s.marks for s in current if s.marks))
    present = [standing for standing in current if standing.student in submitters]
    pages = refresh_feedback(course, assignment, present, workers)
    return Graded(assignment, current, set(due), earlier, pages)


def refresh_feedback(
    course: Course, assignment: Assignment, found: list[Standing], workers: Workers
) -> int:
    """Write the pages that no longer show their student's marks, and return their number."""
    stale = stale_pages(course, assignment, found)
    for record in (standing.record for standing in stale if standing.record):
        if not notebook_is_whole(course, assignment, record):
            raise UserError(
                f"The graded notebook of {record.student} is missing or has changed: "
                f"run `linreg-course grade {assignment.id}` first."
            )
    pages = workers.map(feedback_job, ((assignment.id, each) for each in stale))
    return len([*tqdm(pages, "feedback", len(stale), leave=False, unit="page", disable=None)])


def _batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    batch, began = [], time.monotonic()
    for record in records:
        batch.append(record)
        if time.monotonic() - began > COMMIT_SECONDS:
            yield batch
            batch, began = [], time.monotonic()
    yield batch
