"""Late penalties, worked out afresh from the due dates and the marks whenever either is read."""

from datetime import UTC, datetime
from difflib import get_close_matches
from zoneinfo import ZoneInfo

from nbgrader.api import Gradebook
from sqlalchemy import bindparam, select, update

from autograder.course import Course
from autograder.errors import UserError
from autograder.lesson import Lesson
from autograder.record.marks import Marks, students, submitted_notebooks
from autograder.record.policy import read_policy
from autograder.record.schedule import Schedule, update_schedule


def course_zone(course: Course) -> ZoneInfo | None:
    return read_policy(course).zone


def apply_deadlines(
    course: Course, gradebook: Gradebook, lesson: Lesson, class_marks: dict[str, Marks]
) -> None:
    """Bring the due date, extensions and penalties up to date, in the gradebook and the marks.

    Only the students in `class_marks` get a new penalty, so `{}` stores just the dates.
    """
    schedule = update_schedule(course, gradebook, lesson.assignment)
    changes = []
    for student, marks in class_marks.items():
        marks.extension = schedule.extensions.get(student)
        days = schedule.days_late(student, marks.timestamp)
        penalty = schedule.policy.penalty(marks.raw_score, days) or None
        if penalty != (marks.penalty or None):
            marks.penalty = penalty
            changes.append({"row": marks.notebook_id, "late_submission_penalty": penalty})
    if at_stake := [s for s, marks in class_marks.items() if marks.penalty and not marks.extension]:
        _refuse_misspelt_students(course, gradebook, lesson.assignment, schedule, at_stake)
    if changes:
        sheet = submitted_notebooks
        gradebook.db.execute(update(sheet).where(sheet.c.id == bindparam("row")), changes)
        gradebook.db.commit()


def _refuse_misspelt_students(
    course: Course, gradebook: Gradebook, assignment: str, schedule: Schedule, penalised: list[str]
) -> None:
    """An unknown ID may be a student who has yet to submit. It is taken for a slip if it looks
    like that of a penalised student, or is still unknown when its extension has run out."""
    granted = schedule.policy.extensions.get(assignment, {})
    enrolled = gradebook.db.scalars(select(students.c.id).where(students.c.id.in_(granted)))
    if not (unknown := granted.keys() - set(enrolled)):
        return
    folded = {student.casefold(): student for student in penalised}
    for student in sorted(unknown.difference(course.submitters(assignment))):
        alike = get_close_matches(student.casefold(), folded, n=1, cutoff=0.8)
        if alike or granted[student].replace(tzinfo=UTC) < datetime.now(UTC):
            hint = f" (is it {folded[alike[0]]!r}?)" if alike else ""
            raise UserError(
                f"c.Deadlines.extensions names {student!r} for {assignment}, but no student has "
                f"that ID{hint}: correct it, or if they have yet to submit, enrol them with "
                f"`nbgrader db student add {student}`."
            )
