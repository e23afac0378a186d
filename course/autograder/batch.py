"""Grading a class: only what has changed, on every core, and safe to stop at any moment."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from nbgrader.api import Gradebook
from tqdm import tqdm

from autograder.course import Course
from autograder.lesson import Lesson
from autograder.record.freshness import notebook_is_whole
from autograder.record.records import Record
from autograder.record.saving import Scribe
from autograder.record.standing import Standing, State, standings
from autograder.report.feedback import is_current
from autograder.run.launchers import require_confinement
from autograder.settings import Grading
from autograder.workers import Workers, feedback_job, grade_job

COMMIT_SECONDS = 1  # the most finished work that an interruption can undo


@dataclass(frozen=True)
class Graded:
    lesson: Lesson
    standings: list[Standing]
    graded_now: set[str]
    pages_written: int


def grade(course: Course, assignments: list[str], force: bool = False) -> Iterator[Graded]:
    """Grade each assignment that has submissions, and bring its feedback up to date."""
    with course.lock(), course.gradebook() as gradebook:
        class_sizes = {name: len(course.submitters(name)) for name in assignments}
        lessons = [
            Lesson(course.source_notebook(name)) for name in assignments if class_sizes[name]
        ]
        with Workers(course, lessons, sum(class_sizes.values())) as workers:
            for lesson in lessons:
                yield _grade_lesson(course, gradebook, lesson, workers, force)


def _grade_lesson(
    course: Course, gradebook: Gradebook, lesson: Lesson, workers: Workers, force: bool
) -> Graded:
    assignment = lesson.assignment
    scribe = Scribe(course, gradebook, lesson)
    submitters = set(course.submitters(assignment))
    current = standings(course, gradebook, lesson)
    due = [
        standing.student
        for standing in current
        if standing.student in submitters and (force or _is_due(course, lesson, standing))
    ]
    if due:
        if Grading(config=course.config).confine:
            require_confinement()
        records = workers.map(grade_job, ((assignment, student) for student in due))
        bar = tqdm(records, assignment, len(due), leave=False, unit="notebook", disable=None)
        for batch in _batches(bar):
            scribe.save(batch)
        current = standings(course, gradebook, lesson)
    stale = [
        (assignment, s.record, s.marks)
        for s in current
        if s.student in submitters and s.record and s.marks
        if not is_current(course, lesson, s.record, s.marks)
    ]
    pages = workers.map(feedback_job, stale)
    written = len([*tqdm(pages, "feedback", len(stale), leave=False, unit="page", disable=None)])
    return Graded(lesson, current, set(due), written)


def _is_due(course: Course, lesson: Lesson, standing: Standing) -> bool:
    record = standing.record
    if standing.state is State.UNGRADED or record is None:
        return True
    return not record.tests or not notebook_is_whole(course, lesson, record)


def _batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    batch, began = [], time.monotonic()
    for record in records:
        batch.append(record)
        if time.monotonic() - began > COMMIT_SECONDS:
            yield batch
            batch, began = [], time.monotonic()
    yield batch
