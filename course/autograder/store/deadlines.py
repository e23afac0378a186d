"""When an assignment is due from each student, and what lateness costs.

The settings and nbgrader's own tools write to the same columns of the gradebook. To tell them
apart, a record notes what the settings last put there; any other value was set by hand.
"""

import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from difflib import get_close_matches

from autograder.course import Course
from autograder.errors import UserError
from autograder.store.dates import shown
from autograder.store.extensions import stored_extensions
from autograder.store.folders import TIMESTAMP
from autograder.store.gradebook import Gradebook
from autograder.store.marks import Marks
from autograder.store.policy import Policy, read_policy
from autograder.store.records import read_imported, read_stored_dates, write_stored_dates
from autograder.store.upgrading import is_marked_late


@dataclass(frozen=True)
class Schedule:
    policy: Policy
    due: datetime | None  # UTC
    extensions: dict[str, timedelta]  # by student, whether or not they have submitted
    by_hand: frozenset[str]  # those whose extension was set only with nbgrader's own tools

    def due_from(self, student: str) -> datetime | None:
        return self.due and self.due + self.extensions.get(student, timedelta())

    def days_late(self, student: str, submitted: datetime | None) -> int:
        due = self.due_from(student)
        return self.policy.days_late(due, submitted) if due and submitted else 0


def read_schedule(course: Course, gradebook: Gradebook, assignment_id: str) -> Schedule:
    policy, noted = read_policy(course), read_stored_dates(course, assignment_id)
    due = _settle_due(
        policy, assignment_id, gradebook.due_dates().get(assignment_id), noted.get("due")
    )
    granted, stored = _granted(policy, assignment_id, due), gradebook.extensions(assignment_id)
    for student, until in stored_extensions(course, assignment_id).until.items():
        if due:
            extension = datetime.fromisoformat(until) - due
            granted[student] = max(extension, granted.get(student, timedelta()))
    by_hand = {s: e for s, e in stored.items() if e and str(e) != noted.get(f"extension {s}")}
    for student in sorted(by_hand.keys() & granted.keys()):
        if due and by_hand[student] != granted[student]:
            raise UserError(
                f"The extension of {assignment_id} for {student} is "
                f"{shown(due + granted[student], policy.zone)} for linreg-course, but "
                f"{shown(due + by_hand[student], policy.zone)} was set with nbgrader's own tools: "
                "make the two agree, or remove one."
            )
    return Schedule(policy, due, by_hand | granted, frozenset(by_hand.keys() - granted.keys()))


def penalised_marks(
    course: Course, gradebook: Gradebook, assignment_id: str, student: str | None = None
) -> dict[str, Marks]:
    """Everyone's marks or one student's, with the penalties that today's deadlines give."""
    schedule = read_schedule(course, gradebook, assignment_id)
    class_marks = gradebook.marks(assignment_id, student)
    for who, marks in class_marks.items():
        days = schedule.days_late(who, marks.timestamp)
        marks.penalty = schedule.policy.penalty(marks.raw_score, days)
    penalised = [s for s, m in class_marks.items() if m.penalty and s not in schedule.extensions]
    if penalised and (granted := schedule.policy.extensions.get(assignment_id)):
        known = {*gradebook.people(), *gradebook.removed(), *course.submitters(assignment_id)}
        unknown = {who: until for who, until in granted.items() if who not in known}
        _refuse_misspelt_students(assignment_id, unknown, penalised)
    return class_marks


def unclear_extensions(
    course: Course, assignment_id: str, class_marks: Mapping[str, Marks]
) -> dict[str, str]:
    """For each student with a penalty that Moodle may have waived: the cause, and the way out."""
    return {
        student: f"late, but Moodle's status may be an extension ({status}): run `linreg-course "
        f"extend {shlex.join([assignment_id, student])} DATE`, with the due date if it is none"
        for student, status in stored_extensions(course, assignment_id).unread.items()
        if student in class_marks and class_marks[student].penalty
    }


def late_without_time(course: Course, assignment_id: str, students: Iterable[str]) -> list[str]:
    """Those whom Canvas marked LATE. It does not say how late, so they have no penalty here."""
    imports = ((s, read_imported(course, s, assignment_id)) for s in students)
    late = (student for student, imported in imports if imported and is_marked_late(imported))
    return [s for s in late if not (course.submitted(s, assignment_id) / TIMESTAMP).exists()]


def store_deadlines(
    course: Course, gradebook: Gradebook, assignment_id: str, class_marks: Iterable[Marks] = ()
) -> None:
    """Copy the dates and these marks' penalties into the gradebook, for nbgrader's own tools."""
    schedule = read_schedule(course, gradebook, assignment_id)
    with gradebook.transaction():
        gradebook.store_dates(assignment_id, schedule.due, schedule.extensions)
        gradebook.store_penalties(class_marks)
    granted = schedule.extensions.keys() - schedule.by_hand
    stored = granted & gradebook.extensions(assignment_id).keys()
    dates = {f"extension {student}": str(schedule.extensions[student]) for student in stored}
    if assignment_id in schedule.policy.due:
        dates["due"] = str(schedule.due)
    if dates != read_stored_dates(course, assignment_id):
        write_stored_dates(course, assignment_id, dates)


def _refuse_misspelt_students(
    assignment_id: str, unknown: Mapping[str, datetime], penalised: list[str]
) -> None:
    """An unknown ID may be a student who has yet to submit. It is taken for a slip if it looks
    like that of a penalised student, or is still unknown when its extension has run out."""
    folded = {student.casefold(): student for student in penalised}
    for student, until in sorted(unknown.items()):
        alike = get_close_matches(student.casefold(), folded, n=1, cutoff=0.8)
        if alike or until.replace(tzinfo=UTC) < datetime.now(UTC):
            hint = f" (is it {folded[alike[0]]!r}?)" if alike else ""
            raise UserError(
                f"c.Deadlines.extensions names {student!r} for {assignment_id}, but no student has "
                f"that ID{hint}: correct it, or if they have yet to submit, enrol them with "
                f"`nbgrader db student add {student}`."
            )


def _settle_due(
    policy: Policy, assignment_id: str, stored: datetime | None, noted: str | None
) -> datetime | None:
    wanted, by_hand = policy.due.get(assignment_id), None if str(stored) == noted else stored
    if wanted and by_hand and wanted != by_hand:
        raise UserError(
            f"{assignment_id} is due {shown(wanted, policy.zone)} in c.Deadlines.due, but "
            f"{shown(by_hand, policy.zone)} was set with nbgrader's own tools: change or remove "
            f"the first, or clear the second with `nbgrader db assignment add {assignment_id}`."
        )
    return wanted or by_hand


def _granted(policy: Policy, assignment_id: str, due: datetime | None) -> dict[str, timedelta]:
    """The settings' extensions as nbgrader stores them: the time after the due date."""
    granted = {}
    for student, until in policy.extensions.get(assignment_id, {}).items():
        if due is None:
            raise UserError(
                f"{student} has an extension for {assignment_id}, which has no due date: "
                "add one to c.Deadlines.due, or remove the extension."
            )
        if until < due:
            raise UserError(
                f"The extension of {assignment_id} for {student} ends {shown(until, policy.zone)}, "
                f"before the due date, {shown(due, policy.zone)}: correct it or remove it."
            )
        granted[student] = until - due
    return granted
