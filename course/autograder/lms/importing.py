"""Importing a download. Everything is unpacked and checked before anything is changed."""

import contextlib
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from autograder.course import Course
from autograder.errors import UserError
from autograder.lms.archives import Refused, is_clutter, opened
from autograder.lms.downloads import PLAIN, Attempt, Download, read_download
from autograder.lms.history import Change, History, content_digest, time_in
from autograder.lms.roster import Roster
from autograder.lms.sheets import Sheet
from autograder.lms.times import local_time
from autograder.lms.unpacking import CLUTTER, FileOutcome, Unpacker
from autograder.store.gradebook import writing
from autograder.store.marks import Person
from autograder.store.policy import read_policy
from autograder.store.records import Imported
from autograder.store.saving import register


@dataclass
class Arrival:
    """What the import did for one student."""

    person: Person
    change: Change
    has_notebook: bool
    timed: bool  # whether the attempt that counts has a time of submission
    written_time: str
    late: bool  # by Canvas's mark


@dataclass
class Import:
    assignment: str
    system: str
    outcomes: list[FileOutcome]
    arrivals: list[Arrival] = field(default_factory=list)
    listed: list[Person] = field(default_factory=list)  # on the roster
    found_by_name: list[Person] = field(default_factory=list)
    renamed: int = 0


@dataclass
class _Staged:
    attempt: Attempt
    folder: Path
    outcomes: list[FileOutcome]


def import_download(course: Course, assignment: str, path: Path, roster: Path | None) -> Import:
    if not path.exists():
        raise UserError(f"There is no file or folder {path}.")
    if course.submitted("STUDENT", assignment).is_relative_to(path.resolve()):
        raise UserError(f"{path} holds the course's own submissions: name a download instead.")
    zone, sheet = read_policy(course).zone, Sheet(roster, assignment) if roster else None
    with writing(course) as gradebook, _staging(course) as staging:
        try:
            with opened(path) as entries:
                download = read_download(entries, assignment, course.assignments())
                staged = _stage(course, assignment, download, staging)
        except Refused as cause:
            raise UserError(f"{path} was not imported: {cause}.") from cause
        with gradebook.transaction():
            people = Roster(course, gradebook)
            students = people.admit([*download.people.values()], sheet)
            register(course, gradebook, course.lesson(assignment))
            renamed = people.save()
        strays = [
            FileOutcome(
                entry.name, "left", CLUTTER if is_clutter(entry.parts) else "no student's file"
            )
            for entry in download.strays
        ]
        done = Import(assignment, download.system, strays, renamed=renamed)
        done.listed = [people.people[student] for student in people.rows]
        done.found_by_name = [people.people[student] for student in people.found_by_name]
        for given, attempts in staged.items():
            student = students[given]
            if (row := people.rows.get(student)) and row.participant == given:
                attempts[-1].attempt.time = row.submitted.strip("-")
            _place(course, people.people[student], attempts, zone, done)
    return done


@contextlib.contextmanager
def _staging(course: Course) -> Iterator[Path]:
    folder = course.records / ".importing"
    shutil.rmtree(folder, ignore_errors=True)  # left by a run that was killed
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        with contextlib.suppress(OSError):
            course.records.rmdir()


def _stage(
    course: Course, assignment: str, download: Download, staging: Path
) -> dict[str, list[_Staged]]:
    # In a system's download, a file called timestamp.txt is the student's own.
    unpacker = Unpacker(course, assignment, trust_receipts=download.system == PLAIN)
    staged, owners = defaultdict(list), Counter[str]()
    for number, (student, attempts) in enumerate(download.attempts.items()):
        for count, attempt in enumerate(attempts):
            folder = staging / f"{number}-{count}"
            staged[student].append(_Staged(attempt, folder, unpacker.unpack(attempt, folder)))
        owners.update({outcome.assignment for outcome in staged[student][-1].outcomes} - {""})
    for other, count in owners.most_common(1):
        if count > max(1, 4 * owners[assignment]):
            raise Refused(f"{count:,} of its students handed in {other}, not {assignment}")
    return staged


def _place(
    course: Course, person: Person, attempts: list[_Staged], zone: ZoneInfo | None, done: Import
) -> None:
    def imported(staged: _Staged) -> Imported:
        attempt, folder = staged.attempt, staged.folder
        time = _utc(local_time(attempt.time), zone) or time_in(folder)
        return Imported(done.system, content_digest(folder), attempt.order, time, attempt.return_to)

    history, latest = History(course, person.id, done.assignment), attempts[-1]
    change = history.offer(latest.folder, imported(latest))
    for staged in attempts[:-1]:
        history.keep(staged.folder, imported(staged))
    for staged in attempts:
        outcomes = [outcome._replace(student=person.id) for outcome in staged.outcomes]
        if staged is not latest or change == "older":
            outcomes = [
                FileOutcome(f.file, "superseded", "an earlier attempt", f.student) for f in outcomes
            ]
        done.outcomes += outcomes
    has_notebook = change == "older" or done.assignment in {f.assignment for f in latest.outcomes}
    timed = bool(history.current.time)
    done.arrivals.append(
        Arrival(person, change, has_notebook, timed, latest.attempt.time, latest.attempt.late)
    )


def _utc(local: datetime | None, zone: ZoneInfo | None) -> str:
    """In the hour that repeats when the clocks go back, the earlier reading is taken."""
    if not (local and zone):
        return ""
    return local.replace(tzinfo=zone).astimezone(UTC).replace(tzinfo=None).isoformat()
