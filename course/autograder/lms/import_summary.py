"""What `linreg-course import` prints, and the list of every file that it writes."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from autograder.course import Course
from autograder.lms.downloads import PLAIN
from autograder.lms.importing import Import
from autograder.lms.people import is_provisional
from autograder.lms.spreadsheet import write_csv
from autograder.lms.times import local_time
from autograder.lms.unpacking import FileOutcome
from autograder.store.records import history_folder
from autograder.terminal import indented, some_of

MOST_FILES = 8  # shown for each reason


def write_file_list(course: Course, done: Import) -> Path:
    path = course.root / "reports" / f"{done.assignment}-import.csv"
    rows = [
        (outcome.file, outcome.student, outcome.result, outcome.reason) for outcome in done.outcomes
    ]
    write_csv(path, [("file", "student", "fate", "reason"), *sorted(rows)])
    return path


def import_summary(course: Course, done: Import, file_list: Path) -> str:
    changes = Counter(arrival.change for arrival in done.arrivals)
    outcomes = Counter(outcome.result for outcome in done.outcomes)
    source = "a folder for each student" if done.system == PLAIN else f"a {done.system} download"
    lines = [
        f"Students: {changes['new']:,} new, {changes['replaced']:,} with a newer attempt, "
        f"{changes['unchanged']:,} unchanged, {changes['older']:,} older than what is here",
        f"Files: {outcomes['taken']:,} taken, {outcomes['superseded']:,} superseded, "
        f"{outcomes['left']:,} left (all listed in {os.path.relpath(file_list)})",
        *_files(done.outcomes),
    ]
    if outcomes["superseded"] or changes["replaced"]:
        kept = os.path.relpath(history_folder(course, "STUDENT", done.assignment))
        lines.append(f"Earlier attempts are kept in {kept}")
    lines += [*_people(done), *_times(done), f"Next: linreg-course grade {done.assignment}"]
    return indented(f"{done.assignment}: imported from {source}", lines)


def _files(outcomes: list[FileOutcome]) -> Iterator[str]:
    groups = defaultdict(list)
    for outcome in sorted(outcomes):
        groups[outcome.trouble, outcome.result, outcome.reason].append(outcome.file)
    for (trouble, kind, reason), files in sorted(groups.items(), key=lambda g: g[0][0]):
        yield f"{kind.capitalize()}, {reason}: {len(files):,}"
        shown = files if trouble else files[:MOST_FILES]
        yield from (f"    {file}" for file in shown)
        if more := len(files) - len(shown):
            yield f"    and {more:,} more"


def _people(done: Import) -> Iterator[str]:
    arrived = {arrival.person.id: arrival.person for arrival in done.arrivals}
    listed = {person.id: person for person in done.listed}
    if listed:
        yield f"Roster: {len(listed):,} students"
    unlisted = [person for student, person in arrived.items() if listed and student not in listed]
    groups = {
        "On the roster, but not in this download": [
            person for student, person in listed.items() if student not in arrived
        ],
        "In this download, but not on the roster": unlisted,
        "Found on the roster by a name that nobody else has": done.found_by_name,
        "NO NOTEBOOK to grade, so `grade` will flag them": [
            arrival.person for arrival in done.arrivals if not arrival.has_notebook
        ],
    }
    for text, people in groups.items():
        if people:
            yield f"{text}: {some_of([*map(str, people)])}"
    if done.renamed:
        yield f"{done.renamed:,} moved from a provisional ID to their own, with their marks"
    if count := sum(map(is_provisional, arrived)):
        moodle = done.system == "Moodle"
        sheet = "grading worksheet, with addresses," if moodle else "grades export, with names,"
        yield f"Provisional IDs: {count:,}. The {sheet} names them: give it as --roster"
    if any(student.startswith("anonymous-") for student in arrived):
        yield "Anonymous IDs are on no sheet: to export, import a download that shows the names"


def _times(done: Import) -> Iterator[str]:
    untimed = Counter(_why_untimed(a.written_time) for a in done.arrivals if not a.timed)
    for cause, count in untimed.items():
        yield f"No time of submission for {count:,}, and so no late penalty: {cause}"
    if late := [str(arrival.person) for arrival in done.arrivals if arrival.late]:
        yield f"Marked LATE by Canvas, which does not say how late: {some_of(late)}"


def _why_untimed(written: str) -> str:
    if local_time(written):
        return "set c.Deadlines.time_zone in nbgrader_config.py, and import again"
    if written:
        return "their dates need the month's name, or the form 2030-02-01 23:59"
    return "the download gives none"
