"""Importing a download. Everything is unpacked and checked before anything is changed."""

import contextlib
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from autograder.course import Course
from autograder.errors import UserError
from autograder.lms.archives import Entry, Refused, is_clutter, opened
from autograder.lms.downloads import Attempt, read_download
from autograder.lms.history import Change, History, time_in
from autograder.lms.roster import Roster
from autograder.lms.sheets import Sheet
from autograder.lms.staging import Staged, stage, superseded
from autograder.lms.unpacking import CLUTTER, FileOutcome
from autograder.lms.worksheet import take_extensions
from autograder.store.gradebook import writing
from autograder.store.marks import Marks, Person
from autograder.store.saving import register


@dataclass(frozen=True)
class Arrival:
    """What the import did for one student."""

    person: Person
    change: Change
    latest: Attempt
    outcomes: list[FileOutcome]
    time_before: str
    time: str  # of the attempt that counts now; "" if it is unknown


@dataclass(frozen=True)
class Import:
    assignment_id: str
    system: str
    roster: Roster
    arrivals: list[Arrival]
    left: list[FileOutcome]  # files that belong to nobody in the class
    marks_before: dict[str, Marks]  # empty if no attempt was replaced
    remarks: list[str]


def import_download(
    course: Course, assignment_id: str, path: Path, sheet_path: Path | None
) -> Import:
    if not path.exists():
        raise UserError(f"There is no file or folder {path}.")
    if course.submitted("STUDENT", assignment_id).is_relative_to(path.resolve()):
        raise UserError(f"{path} holds the course's own submissions: name a download instead.")
    sheet = Sheet(sheet_path, assignment_id) if sheet_path else None
    with writing(course) as gradebook, _staging_folder(course) as folder:
        try:
            with opened(path) as entries:
                roster = Roster(course, gradebook)
                known = roster.known(sheet)
                _refuse_one_students_folder(path, entries, known)
                download = read_download(entries, assignment_id, course.assignment_ids(), known)
                ids = roster.admit(download, sheet)
                for given, attempts in download.attempts.items():
                    if (row := roster.rows.get(ids[given])) and row.participant == given:
                        attempts[-1].time = row.submitted.strip("-")  # Only Moodle's sheet has it.
                work = {ids[given]: attempts for given, attempts in download.attempts.items()}
                dropped = [work.pop(student) for student in roster.removed & work.keys()]
                staged = stage(course, assignment_id, download.system, work, folder)
        except Refused as cause:
            raise UserError(f"{path} was not imported: {cause}.") from cause
        register(course, gradebook, course.assignment(assignment_id))
        with gradebook.transaction():
            roster.save()
        remarks = take_extensions(course, gradebook, assignment_id, roster.rows)
        arrivals = [
            _place(History(course, s, assignment_id), roster.people[s], work[s][-1], staged[s])
            for s in work
        ]
        replaced = any(arrival.change == "replaced" for arrival in arrivals)
        marks = gradebook.marks(assignment_id) if replaced else {}
    left = [
        FileOutcome(entry.name, "left", CLUTTER if is_clutter(entry.parts) else "no student's file")
        for entry in download.strays
    ]
    left += [
        FileOutcome(entry.name, "left", "of a student who was removed from the class")
        for attempts in dropped
        for attempt in attempts
        for _, entry in attempt.files
    ]
    return Import(assignment_id, download.system, roster, arrivals, left, marks, remarks)


def _refuse_one_students_folder(path: Path, entries: list[Entry], students: set[str]) -> None:
    inner = (part.casefold() for entry in entries for part in entry.parts[:-1])
    if path.is_dir() and path.resolve().name.casefold() in students and students.isdisjoint(inner):
        raise Refused("it is one student's folder: put it in an empty one, and import that")


@contextlib.contextmanager
def _staging_folder(course: Course) -> Iterator[Path]:
    folder = course.records / ".importing"
    shutil.rmtree(folder, ignore_errors=True)  # A killed import may have left it.
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _place(history: History, person: Person, latest: Attempt, staged: list[Staged]) -> Arrival:
    time_before = time_in(history.submitted)
    changes = [history.offer(each.folder, each.imported) for each in staged]
    change = next((change for change in changes if change in ("new", "replaced")), changes[-1])
    outcomes = [FileOutcome(*outcome) for outcome in staged[-1].imported.outcomes]
    if change == "older":
        outcomes = superseded(outcomes)
    return Arrival(person, change, latest, outcomes, time_before, time_in(history.submitted))
