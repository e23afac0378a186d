"""`linreg-course extend`: a later due date for one student."""

from autograder.course import Course
from autograder.errors import UserError
from autograder.store.dates import read_time, shown
from autograder.store.deadlines import read_schedule, store_deadlines
from autograder.store.extensions import set_extension
from autograder.store.gradebook import writing
from autograder.store.removal import find_student
from autograder.terminal import printable


def extend(course: Course, assignment_id: str, student: str, date: str | None) -> str:
    """Without a date, the extension is taken back."""
    with writing(course) as gradebook:
        person, until = find_student(course, gradebook, student), None
        if date is not None:
            schedule = read_schedule(course, gradebook, assignment_id)
            zone, due = schedule.policy.zone, schedule.due
            if not (zone and due):
                raise UserError(
                    f"{assignment_id} needs a due date first: set c.Deadlines.time_zone and "
                    "c.Deadlines.due in nbgrader_config.py."
                )
            if (until := read_time(date, zone, "The extension")) < due:
                raise UserError(f"That is before the due date, {shown(due, zone)}.")
        set_extension(course, assignment_id, person.id, until)
        store_deadlines(course, gradebook, assignment_id)
        schedule = read_schedule(course, gradebook, assignment_id)
    if due := schedule.due_from(person.id):
        return printable(
            f"{assignment_id} is due from {person} {shown(due, schedule.policy.zone)}."
        )
    return f"{assignment_id} has no due date."
