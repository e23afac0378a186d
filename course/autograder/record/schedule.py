"""When an assignment is due from each student, by the settings and by nbgrader's own tools.

Both write to the same columns of the gradebook. To tell them apart, what the settings last put
there is noted in `records/ASSIGNMENT.deadlines.json`; any other value was set by hand.
"""

import json
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from nbgrader.api import Gradebook
from sqlalchemy import select, update

from autograder.course import Course
from autograder.errors import UserError
from autograder.files import write_whole
from autograder.record.dates import shown
from autograder.record.marks import assignments, submissions
from autograder.record.policy import Policy, read_policy

FORMAT = 1


@dataclass(frozen=True)
class Schedule:
    policy: Policy
    due: datetime | None  # UTC
    extensions: dict[str, timedelta]  # by student, whether or not they have submitted

    def due_from(self, student: str) -> datetime | None:
        return self.due and self.due + self.extensions.get(student, timedelta())

    def days_late(self, student: str, submitted: datetime | None) -> int:
        due = self.due_from(student)
        return self.policy.days_late(due, submitted) if due and submitted else 0


def update_schedule(course: Course, gradebook: Gradebook, assignment: str) -> Schedule:
    """Store the settings' due date and extensions, where they differ from the gradebook's."""
    policy, db = read_policy(course), gradebook.db
    path = course.records / f"{assignment}.deadlines.json"
    noted = _read_note(path)
    this = assignments.c.name == assignment
    found = db.execute(select(assignments.c["id", "duedate"]).where(this)).first()
    row, stored_due = found or (None, None)
    due = _settle_due(policy, assignment, stored_due, noted.get("due"))
    granted = _granted(policy, assignment, due)
    ours = submissions.c.assignment_id == row
    concerned = submissions.c.extension.is_not(None) | submissions.c.student_id.in_(granted)
    query = select(submissions.c["student_id", "extension"]).where(ours, concerned)
    stored = dict(db.execute(query).all())
    by_hand = {s: e for s, e in stored.items() if e and str(e) != noted.get(f"extension {s}")}
    for student in sorted(by_hand.keys() & granted.keys()):
        if due and by_hand[student] != granted[student]:
            raise UserError(
                f"The extension of {assignment} for {student} is "
                f"{shown(due + granted[student], policy.zone)} in c.Deadlines.extensions, but "
                f"{shown(due + by_hand[student], policy.zone)} was set with nbgrader's own tools: "
                "make the two agree, or remove one."
            )
    schedule = Schedule(policy, due, by_hand | granted)
    if row is None:  # not built yet, so there is nowhere to store anything
        return schedule
    changes = [update(assignments).where(this).values(duedate=due)] if due != stored_due else []
    for student, extension in stored.items():
        if extension != (new := schedule.extensions.get(student)):
            theirs = submissions.c.student_id == student
            changes.append(update(submissions).where(ours, theirs).values(extension=new))
    if changes:
        for change in changes:
            db.execute(change)
        db.commit()
    note = {f"extension {s}": str(extension) for s, extension in granted.items() if s in stored}
    if assignment in policy.due:
        note["due"] = str(due)
    if note != noted:
        write_whole(path, json.dumps({"format": FORMAT, "dates": note}, indent=1))
    return schedule


def _read_note(path: Path) -> dict[str, str]:
    """Without a note, every stored value counts as set by hand, and so none is lost."""
    try:
        return json.loads(path.read_bytes())["dates"]
    except (FileNotFoundError, ValueError):
        return {}


def _settle_due(
    policy: Policy, assignment: str, stored: datetime | None, noted: str | None
) -> datetime | None:
    wanted, by_hand = policy.due.get(assignment), None if str(stored) == noted else stored
    if wanted and by_hand and wanted != by_hand:
        raise UserError(
            f"{assignment} is due {shown(wanted, policy.zone)} in c.Deadlines.due, but "
            f"{shown(by_hand, policy.zone)} was set with nbgrader's own tools: change or remove "
            f"the first, or clear the second with `nbgrader db assignment add {assignment}`."
        )
    return wanted or by_hand


def _granted(policy: Policy, assignment: str, due: datetime | None) -> dict[str, timedelta]:
    """The settings' extensions as nbgrader stores them: the time after the due date."""
    granted = {}
    for student, until in policy.extensions.get(assignment, {}).items():
        if due is None:
            raise UserError(
                f"{student} has an extension for {assignment}, which has no due date: "
                "add one to c.Deadlines.due, or remove the extension."
            )
        if until < due:
            raise UserError(
                f"The extension of {assignment} for {student} ends {shown(until, policy.zone)}, "
                f"before the due date, {shown(due, policy.zone)}: correct it or remove it."
            )
        granted[student] = until - due
    return granted
