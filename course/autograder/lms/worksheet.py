"""What Moodle's grading worksheet says of extensions, and of work that has come in since."""

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime

from autograder.course import Course
from autograder.lms.marks_table import MARKED
from autograder.lms.sheets import Row
from autograder.lms.times import utc_time
from autograder.store.deadlines import Schedule
from autograder.store.extensions import add_extensions
from autograder.store.gradebook import Gradebook
from autograder.store.policy import read_policy
from autograder.store.records import Imported, read_imported
from autograder.store.standing import Standing, State
from autograder.terminal import some_of

# A status is several phrases in the site's language. Only that of an extension holds a date.
MAY_BE_EXTENSION = re.compile(r"\d{4}|\d[:/.]\d|exten", re.IGNORECASE)
OUTDATED = (
    "the worksheet has a time of submission that was not imported: download the submissions "
    "again, and import them with this worksheet as --roster"
)


def take_extensions(
    course: Course, gradebook: Gradebook, assignment_id: str, rows: Mapping[str, Row]
) -> list[str]:
    """Store the extensions that these rows show, and return what to tell the instructor."""
    policy, found = read_policy(course), dict[str, datetime | str]()
    due = policy.due.get(assignment_id) or gradebook.due_dates().get(assignment_id)
    for student, row in rows.items():
        if until := utc_time(row.due, policy.zone):
            if due and until > due.isoformat():
                found[student] = datetime.fromisoformat(until)
        elif MAY_BE_EXTENSION.search(row.due) and utc_time(row.submitted, policy.zone):
            found[student] = row.due[:200]
        for phrase in filter(MAY_BE_EXTENSION.search, re.split(r"\s-\s|\n", row.status)):
            until = utc_time(phrase.partition(": ")[2].strip("- "), policy.zone)
            found[student] = datetime.fromisoformat(until) if until else phrase.strip()[:200]
    add_extensions(course, assignment_id, found)
    unread = [student for student in found if isinstance(found[student], str)]
    groups = {
        "Extensions granted in Moodle": sorted(found.keys() - unread),
        "Moodle's status could not be read, so they are flagged if late": unread,
    }
    return [f"{text}: {some_of(students)}" for text, students in groups.items() if students]


def flag_outdated(
    course: Course, assignment_id: str, schedule: Schedule, standing: Standing, row: Row | None
) -> Standing:
    """Withhold a mark that is for an earlier attempt, or that lacks its late penalty."""
    time = utc_time(row.submitted, schedule.policy.zone) if row else ""
    if not time or standing.state not in MARKED:
        return standing
    imported = read_imported(course, standing.student, assignment_id) or Imported()
    if imported.time:
        outdated = time > imported.time
    else:
        days = schedule.days_late(standing.student, datetime.fromisoformat(time))
        outdated = bool(days and schedule.policy.percent_per_day and not standing.timing.handed_in)
    if outdated and imported.system == "Moodle":
        return replace(standing, state=State.FLAGGED, doubt=OUTDATED)
    return standing
