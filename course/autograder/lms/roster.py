"""The class list, and the aliases that say which student a provisional ID stands for."""

import contextlib
import os
import shutil
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from autograder.course import Course
from autograder.lms.archives import Refused
from autograder.lms.downloads import PLAIN, Download
from autograder.lms.people import BRIGHTSPACE_PREFIX, checked_id, is_provisional, whole_number
from autograder.lms.sheet_rows import Matches, match, match_brightspace
from autograder.lms.sheets import Row, Sheet
from autograder.store.gradebook import Gradebook
from autograder.store.marks import Person
from autograder.store.records import (
    history_folder,
    read_aliases,
    read_record,
    record_path,
    write_aliases,
    write_record,
)
from autograder.store.removal import change_removed

CANVAS_PREVIEW = "Test Student"  # the account behind Canvas's Student View


class Roster:
    """The class as it will be after an import. Nothing is stored until `save`."""

    def __init__(self, course: Course, gradebook: Gradebook) -> None:
        self.course, self.gradebook = course, gradebook
        self.removed, self.aliases = gradebook.removed(), read_aliases(course)
        self.people = {student: Person(student) for student in self.removed} | gradebook.people()
        self.moves: dict[str, str] = {}  # from a provisional ID to the student's own
        self.found_by_name: list[str] = []
        self.rows: dict[str, Row] = {}  # of the sheet, by student
        self._assignments = course.assignment_ids()

    def known(self, sheet: Sheet | None) -> set[str]:
        """The IDs of the class and the sheet, in lower case."""
        listed = (row.person.id for row in sheet.rows) if sheet else ()
        return {student.casefold() for student in (*self.people, *listed)}

    def admit(self, download: Download, sheet: Sheet | None) -> dict[str, str]:
        """Add the students of a download and a sheet. Maps the download's IDs to the course's."""
        arrivals = download.people.values()
        known_ids, spellings = set(self.people), self._spellings()
        ids = {p.id: spellings.get(p.id.casefold(), p.id) for p in arrivals}
        ids |= {given: given for given in ids.keys() & known_ids}
        if download.system != PLAIN:
            ids |= self._known_by_other_ids(ids.keys(), sheet)
        for person in (p._replace(id=ids[p.id]) for p in arrivals):
            known = self.people.get(person.id)
            if is_provisional(person.id):
                self.people[person.id] = _merged(person, known)
            else:
                self.people[person.id] = _merged(known or person, person)
        if sheet:
            self._take(sheet)
        self._find_brightspace_students()
        for provisional in self.aliases.keys() & self.people.keys():
            person, student = self.people.pop(provisional), self.aliases[provisional]
            self.people[student] = _merged(self.people.get(student, Person(student)), person)
        self.moves = {old: new for old, new in self.aliases.items() if old in known_ids}
        self.removed |= {new for old, new in self.moves.items() if old in self.removed}
        ids = {given: self.aliases.get(student, student) for given, student in ids.items()}
        first: dict[str, str] = {}
        for given, student in ids.items():
            if (other := first.setdefault(student.casefold(), given)) != given:
                raise Refused(f"{other!r} and {given!r} may be one student or two: rename one")
        return ids

    def _known_by_other_ids(self, system_ids: Iterable[str], sheet: Sheet | None) -> dict[str, str]:
        """Maps a system's IDs to the course's, for students who are enrolled under another ID."""
        stable = {s: person for s, person in self.people.items() if not is_provisional(s)}
        unknown = [
            s for s in system_ids if s not in stable or stable[s].lms_user_id not in (None, s)
        ]
        students = {p.lms_user_id.casefold(): p.id for p in stable.values() if p.lms_user_id}
        if unknown and sheet and not sheet.is_worksheet:
            rows = match(sheet, [*stable.values()], self.aliases).rows
            students |= {row.person.id.casefold(): student for student, row in rows.items()}
        return {s: students[s.casefold()] for s in unknown if s.casefold() in students}

    def _spellings(self) -> dict[str, str]:
        """Each known student's ID, by their e-mail address and by that ID, both in lower case."""
        stable = [person for person in self.people.values() if not is_provisional(person.id)]
        by_email = {person.email.casefold(): person.id for person in stable if person.email}
        return by_email | {whole_number(person.id).casefold(): person.id for person in stable}

    def _take(self, sheet: Sheet) -> None:
        """Give each row a student: the one that it matches, or else a new one with its ID."""
        present = [p for p in self.people.values() if not p.id.startswith(BRIGHTSPACE_PREFIX)]
        matches = match(sheet, present, self.aliases)
        owners = {row: student for student, row in matches.rows.items()}
        keys = {row: row.identifiers.get(matches.heading, "") for row in sheet.rows}
        counts = Counter(key.casefold() for key in keys.values())
        spellings = self._spellings()
        for row, key in keys.items():
            student = owners.get(row, row.participant)
            if not student or is_provisional(student):
                if key and counts[key.casefold()] > 1 and not row.participant:
                    raise sheet.table.error(row.number, f"shares {key} with another row")
                if row.participant in self.aliases:
                    student = self.aliases[row.participant]
                elif key and counts[key.casefold()] == 1:
                    student = spellings.get(key.casefold()) or checked_id(key)
            if row.participant and student != row.participant:
                student = self._add_alias(row.participant, student)
            if student and (row in owners or row.person.name != CANVAS_PREVIEW):
                self.rows[student] = row
                person = row.person._replace(id=student)
                self.people[student] = _merged(person, self.people.get(student))

    def _find_brightspace_students(self) -> None:
        """Match Brightspace's numbers to the known students, as if those were a sheet's rows."""
        known = {
            person.id: Row(0, person, {"id": person.id, "lms": person.lms_user_id or person.id})
            for person in self.people.values()
            if not is_provisional(person.id)
        }
        matches = Matches({old: known[new] for old, new in self.aliases.items() if new in known})
        match_brightspace([*known.values()], [*self.people.values()], matches)
        for provisional, row in matches.rows.items():
            self._add_alias(provisional, row.person.id)
        self.found_by_name = [self.aliases[old] for old in matches.by_name if old in self.aliases]

    def _add_alias(self, provisional: str, student: str) -> str:
        if provisional not in self.aliases and not _clashes(
            self.course, self._assignments, provisional, student
        ):
            self.aliases[provisional] = student
        return self.aliases.get(provisional, provisional)

    def save(self) -> None:
        if self.aliases != read_aliases(self.course):
            write_aliases(self.course, self.aliases)
        deleted = self.gradebook.deleted()
        people = [_without_tags(p) for p in self.people.values() if p.id not in deleted]
        self.gradebook.save_people(people)
        rename(self.course, self.gradebook, self.moves)
        if moved := self.removed & self.moves.keys():
            change_removed(self.course, out=[self.moves[old] for old in moved], back=moved)


def _without_tags(person: Person) -> Person:
    """Students can choose their own names, and the formgrader shows them without escaping HTML."""
    first, last = (
        name and name.replace("<", "‹") for name in (person.first_name, person.last_name)
    )
    return person._replace(first_name=first, last_name=last)


def _merged(person: Person, fallback: Person | None) -> Person:
    if fallback is None:
        return person
    named = person if person.name else fallback
    email, lms_user_id = person.email or fallback.email, person.lms_user_id or fallback.lms_user_id
    return Person(person.id, named.first_name, named.last_name, email, lms_user_id)


def _clashes(course: Course, assignment_ids: list[str], old: str, new: str) -> bool:
    """Whether both have handed in the same assignment, so that one's work would be lost."""
    return any(
        course.submitted(old, name).exists() and course.submitted(new, name).exists()
        for name in assignment_ids
    )


def rename(course: Course, gradebook: Gradebook, moves: dict[str, str]) -> None:
    """Move students to new IDs. The gradebook is last, so the next import can finish the job."""
    for assignment_id in course.assignment_ids():
        for old, new in moves.items():
            _move_files(course, assignment_id, old, new)
    gradebook.merge_students(moves)


def _move_files(course: Course, assignment_id: str, old: str, new: str) -> None:
    if not course.submitted(old, assignment_id).exists():
        return
    if record := read_record(course, assignment_id, old):
        write_record(course, assignment_id, replace(record, student=new))
        record_path(course, assignment_id, old).unlink()
    # The page names its student. `grade` and `export` write it again.
    shutil.rmtree(feedback := course.feedback(old, assignment_id), ignore_errors=True)
    with contextlib.suppress(OSError):
        feedback.parent.rmdir()
    for source, destination in (
        (history_folder(course, old, assignment_id), history_folder(course, new, assignment_id)),
        (course.autograded(old, assignment_id), course.autograded(new, assignment_id)),
        (course.submitted(old, assignment_id), course.submitted(new, assignment_id)),
    ):
        if source.exists():
            os.renames(source, destination)
