"""What `linreg-course import` prints, and its CSV of what became of each file."""

import os
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator

from autograder.course import Course
from autograder.lms.downloads import PLAIN
from autograder.lms.importing import Arrival, Import
from autograder.lms.people import is_provisional
from autograder.lms.spreadsheet import write_csv
from autograder.lms.times import local_time
from autograder.lms.unpacking import FileOutcome
from autograder.terminal import counted, indented, some_of

MOST_FILES = 8  # shown for each reason


def report_import(course: Course, done: Import) -> str:
    """Write the list of files, and return the summary."""
    owned = [(outcome, a.person.id) for a in done.arrivals for outcome in a.outcomes]
    owned = sorted(owned + [(outcome, "") for outcome in done.left])
    file_list = course.root / "reports" / f"{done.assignment_id}-import.csv"
    rows = ((outcome.file, student, outcome.result, outcome.reason) for outcome, student in owned)
    write_csv(file_list, [("file", "student", "result", "reason"), *rows])
    changes = Counter(arrival.change for arrival in done.arrivals)
    results = Counter(outcome.result for outcome, _ in owned)
    source = "a folder for each student" if done.system == PLAIN else f"a {done.system} download"
    lines = [
        f"Students: {changes['new']:,} new, {changes['replaced']:,} with a newer attempt, "
        f"{changes['unchanged']:,} unchanged, {changes['older']:,} older than what is here",
        f"Files: {results['taken']:,} taken, {results['superseded']:,} superseded, "
        f"{results['left']:,} left (all listed in {os.path.relpath(file_list)})",
        *_files([outcome for outcome, _ in owned]),
        *_replaced(done),
        *_people(done),
        *_times(done),
        *done.remarks,
    ]
    name = shlex.quote(done.assignment_id)
    if results["superseded"] or changes["replaced"]:
        lines.append(f"`linreg-course restore {name} STUDENT` brings an earlier attempt back")
    lines.append(f"Next: linreg-course grade {name}")
    return indented(f"{done.assignment_id}: imported from {source}", lines)


def _files(outcomes: list[FileOutcome]) -> Iterator[str]:
    groups = defaultdict(list)
    for outcome in outcomes:
        groups[outcome.trouble, outcome.result, outcome.reason].append(outcome.file)
    for (trouble, kind, reason), files in sorted(groups.items(), key=lambda g: g[0][0]):
        yield f"{kind.capitalize()}, {reason}: {len(files):,}"
        shown = files if trouble else files[:MOST_FILES]
        yield from (f"    {file}" for file in shown)
        if more := len(files) - len(shown):
            yield f"    and {more:,} more"


def _replaced(done: Import) -> Iterator[str]:
    for arrival in (arrival for arrival in done.arrivals if arrival.change == "replaced"):
        marks = done.marks_before.get(arrival.person.id)
        mark = f"{marks.score:g}" if marks and not marks.flagged else "no mark"
        yield f"Newer attempt: {arrival.person}, who had {mark}{_doubt_of_time(arrival)}"
    same_files = (a for a in done.arrivals if a.change == "unchanged" and a.time_before)
    if retimed := [str(a.person) for a in same_files if a.time != a.time_before]:
        yield (
            f"The same files, with another time of submission: {some_of(retimed)}. "
            "If they have resubmitted, download the submissions again"
        )


def _doubt_of_time(arrival: Arrival) -> str:
    if not arrival.time_before or arrival.time not in ("", arrival.time_before):
        return ""
    if arrival.time:
        return "; its time is that of the earlier one, so a worksheet may be out of date"
    return "; its time of submission does not carry over"


def _people(done: Import) -> Iterator[str]:
    roster, arrived = done.roster, {arrival.person.id for arrival in done.arrivals}
    listed = roster.rows.keys() - roster.removed
    if listed:
        yield f"Roster: {counted(len(listed), 'student')}"
    groups = {
        "On the roster, but not in this download": listed - arrived,
        "In this download, but not on the roster": arrived - listed if listed else set(),
        "Found on the roster by a name that nobody else has": roster.found_by_name,
        "NO NOTEBOOK to grade, so `grade` will flag them": {
            a.person.id
            for a in done.arrivals
            if a.change != "older"
            and all(f.assignment_id != done.assignment_id for f in a.outcomes)
        },
    }
    for text, students in groups.items():
        if students:
            yield f"{text}: {some_of([str(roster.people[s]) for s in sorted(students)])}"
    if roster.moves:
        yield f"{len(roster.moves):,} moved from a provisional ID to their own, with their marks"
    if count := sum(map(is_provisional, arrived)):
        moodle = done.system == "Moodle"
        sheet = "grading worksheet, with addresses," if moodle else "grades export, with names,"
        advice = f"The {sheet} names them: give it as --roster"
        if listed and not moodle:
            advice = "Match each with `nbgrader db student add ID --lms-user-id ORG_DEFINED_ID`"
        yield f"Provisional IDs: {count:,}. {advice}"
    if any(student.startswith("anonymous-") for student in arrived):
        yield "Anonymous IDs are on no sheet: to export, import a download that shows the names"


def _times(done: Import) -> Iterator[str]:
    untimed = [arrival for arrival in done.arrivals if not arrival.time]
    for cause, count in Counter(_why_untimed(a.latest.time) for a in untimed).items():
        yield f"No time of submission for {count:,}, and so no late penalty: {cause}"
    if late := [str(arrival.person) for arrival in untimed if arrival.latest.late]:
        yield f"Marked LATE by Canvas, which does not say how late: {some_of(late)}"


def _why_untimed(written: str) -> str:
    if local_time(written):
        return "set c.Deadlines.time_zone in nbgrader_config.py, and import again"
    if written:
        return "their dates need the month's name, or the form 2030-02-01 23:59"
    return "the download gives none"
