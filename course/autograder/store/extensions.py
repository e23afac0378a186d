"""The extensions that are kept in `records/`, where git does not see students' IDs."""

from collections.abc import Mapping
from datetime import datetime

from autograder.course import Course
from autograder.store.records import Extensions, read_aliases, read_extensions, write_extensions


def stored_extensions(course: Course, assignment_id: str) -> Extensions:
    """By current student ID. A date replaces a Moodle status that could not be understood."""
    stored, aliases = read_extensions(course, assignment_id), read_aliases(course)
    latest_last = sorted(stored.until.items(), key=lambda item: item[1])
    until = {aliases.get(student, student): time for student, time in latest_last}
    unread = {aliases.get(student, student): text for student, text in stored.unread.items()}
    return Extensions(until, {s: text for s, text in unread.items() if s not in until})


def set_extension(course: Course, assignment_id: str, student: str, until: datetime | None) -> None:
    stored = stored_extensions(course, assignment_id)
    stored.until.pop(student, None)
    if until:
        stored.until[student] = until.isoformat()
    write_extensions(course, assignment_id, stored)


def add_extensions(course: Course, assignment_id: str, found: Mapping[str, datetime | str]) -> None:
    """Store each date or unclear status. The later date wins, since a worksheet may be old."""
    stored = stored_extensions(course, assignment_id)
    for student, granted in found.items():
        if isinstance(granted, str):
            stored.unread[student] = granted
        else:
            stored.until[student] = max(granted.isoformat(), stored.until.get(student, ""))
    if found:
        write_extensions(course, assignment_id, stored)
