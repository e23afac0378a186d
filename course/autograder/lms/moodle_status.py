"""The extensions that Moodle writes into the Status column of a grading worksheet."""

import re
from collections.abc import Mapping
from datetime import datetime

from autograder.course import Course
from autograder.lms.sheets import Row
from autograder.lms.times import utc_time
from autograder.store.extensions import add_extensions
from autograder.store.policy import read_policy
from autograder.terminal import some_of

# A status is several phrases in the site's language. Only that of an extension holds a date.
MAY_BE_EXTENSION = re.compile(r"\d{4}|\d[:/.]\d|exten", re.IGNORECASE)


def take_extensions(course: Course, assignment: str, rows: Mapping[str, Row]) -> list[str]:
    """Store those of these students' rows, and return what to tell the instructor."""
    zone, found = read_policy(course).zone, dict[str, datetime | str]()
    for student, row in rows.items():
        for phrase in filter(MAY_BE_EXTENSION.search, re.split(r"\s-\s|\n", row.status)):
            until = utc_time(phrase.partition(": ")[2].strip("- "), zone)
            found[student] = datetime.fromisoformat(until) if until else phrase.strip()[:200]
    add_extensions(course, assignment, found)
    unread = [student for student in found if isinstance(found[student], str)]
    groups = {
        "Extensions granted in Moodle": sorted(found.keys() - unread),
        "Moodle's status could not be read, so they are flagged if late": unread,
    }
    return [f"{text}: {some_of(students)}" for text, students in groups.items() if students]
