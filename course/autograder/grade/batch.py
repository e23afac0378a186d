"""Grading a class: only what has changed, on every core, and safe to stop at any moment."""

import time
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass

from tqdm import tqdm

from autograder.assignment import Assignment
from autograder.course import Course
from autograder.errors import UserError
from autograder.grade.workers import Workers
from autograder.pages.feedback import stale_pages
from autograder.store.deadlines import store_deadlines
from autograder.store.folders import notebook_is_whole
from autograder.store.gradebook import Gradebook, writing
from autograder.store.marks import Person
from autograder.store.records import Record
from autograder.store.saving import recover_records, register, save
from autograder.store.standing import Standing, needs_grading, standings

COMMIT_SECONDS = 1  # between saves, so that an interruption loses little finished work


@dataclass
class Graded:
    assignment: Assignment
    standings: list[Standing]
    graded_now: set[str]
    earlier_scores: dict[str, float]  # by student: the mark before this run, unless flagged
    pages_written: int = 0


def grade(course: Course, assignment_id: str, force: bool = False) -> Graded:
    """Grade an assignment on every core, and bring its feedback up to date."""
    with writing(course) as gradebook:
        assignment, submitters = (
            course.assignment(assignment_id),
            {*course.submitters(assignment_id)},
        )
        with Workers(course, assignment, len(submitters)) as workers:
            graded = grade_students(course, gradebook, assignment, submitters, force, workers.grade)
            present = [each for each in graded.standings if each.student in submitters]
            graded.pages_written = refresh_feedback(course, assignment, present, workers)
    return graded


def grade_students(
    course: Course,
    gradebook: Gradebook,
    assignment: Assignment,
    students: Collection[str],
    force: bool,
    grade_each: Callable[[list[Person]], Iterable[Record]],
) -> Graded:
    """Have `grade_each` grade those of the students whose marks are out of date, and save that."""
    register(course, gradebook, assignment)
    current = standings(course, gradebook, assignment)
    chosen = [standing for standing in current if standing.student in students]
    due = [s.student for s in chosen if force or needs_grading(course, assignment, s)]
    earlier = {s.student: s.marks.score for s in current if s.marks and not s.marks.flagged}
    if due:
        recover_records(course, assignment, chosen)
        people = gradebook.people()
        records = grade_each([people.get(student, Person(student)) for student in due])
        bar = tqdm(records, assignment.id, len(due), leave=False, unit="notebook", disable=None)
        for batch in _batches(bar):
            save(course, gradebook, assignment.id, batch)
        current = standings(course, gradebook, assignment)
    store_deadlines(course, gradebook, assignment.id, (s.marks for s in current if s.marks))
    return Graded(assignment, current, set(due), earlier)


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
    pages = workers.write_feedback(stale)
    return len([*tqdm(pages, "feedback", len(stale), leave=False, unit="page", disable=None)])


def _batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    batch, began = [], time.monotonic()
    for record in records:
        batch.append(record)
        if time.monotonic() - began > COMMIT_SECONDS:
            yield batch
            batch, began = [], time.monotonic()
    yield batch
