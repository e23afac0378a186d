"""The class list in nbgrader's student table, and the ties from provisional IDs to students."""

import json
from collections import Counter

from nbgrader.api import Gradebook
from sqlalchemy import bindparam, insert, select, update

from autograder.course import Course
from autograder.files import write_whole
from autograder.lms.matching import Matches, match, match_brightspace
from autograder.lms.people import BRIGHTSPACE_PREFIX, Person, checked_id, is_provisional
from autograder.lms.renaming import clashes, rename
from autograder.lms.sheets import Row, Sheet
from autograder.record.marks import students

FORMAT = 1
TIES = "imports/ties.json"
CANVAS_PREVIEW = "Test Student"  # the account behind Canvas's Student View


def read_people(gradebook: Gradebook) -> dict[str, Person]:
    return {
        row.id: Person(*row) for row in gradebook.db.execute(select(students.c[Person._fields]))
    }


def read_ties(course: Course) -> dict[str, str]:
    path = course.records / TIES
    return json.loads(path.read_bytes())["ties"] if path.exists() else {}


class Roster:
    """The class as it will be after an import. Nothing is stored until `save`."""

    def __init__(self, course: Course, gradebook: Gradebook) -> None:
        self.course, self.gradebook = course, gradebook
        self.people, self.ties = read_people(gradebook), read_ties(course)
        self.tied_by_name: list[str] = []
        self.rows: dict[str, Row] = {}  # of the sheet, by student
        self._assignments = course.assignments()

    def admit(self, arrivals: list[Person], sheet: Sheet | None) -> dict[str, str]:
        """Add a download's students and a sheet's. Returns the student for each arrival's ID."""
        spellings = self._spellings()
        ids = {p.id: spellings.get(p.id.casefold(), p.id) for p in arrivals}
        for person in (p._replace(id=ids[p.id]) for p in arrivals):
            known = self.people.get(person.id)
            if is_provisional(person.id):
                self.people[person.id] = _merged(person, known)
            else:
                self.people[person.id] = _merged(known or person, person)
        if sheet:
            self._take(sheet)
        self._tie_to_known()
        for provisional in self.ties.keys() & self.people.keys():
            person, student = self.people.pop(provisional), self.ties[provisional]
            self.people[student] = _merged(self.people.get(student, Person(student)), person)
        return {given: self.ties.get(student, student) for given, student in ids.items()}

    def _spellings(self) -> dict[str, str]:
        """The student whom an address or an ID stands for, whatever its letter case."""
        stable = [person for person in self.people.values() if not is_provisional(person.id)]
        by_email = {person.email.casefold(): person.id for person in stable if person.email}
        return by_email | {person.id.casefold(): person.id for person in stable}

    def _take(self, sheet: Sheet) -> None:
        present = [p for p in self.people.values() if not p.id.startswith(BRIGHTSPACE_PREFIX)]
        matches = match(sheet, present, self.ties)
        owners = {row: student for student, row in matches.rows.items()}
        keys = {row: row.identifiers.get(matches.heading, "") for row in sheet.rows}
        counts = Counter(key.casefold() for key in keys.values())
        spellings = self._spellings()
        for row, key in keys.items():
            student = owners.get(row, row.participant)
            if not student or is_provisional(student):
                if key and counts[key.casefold()] > 1 and not row.participant:
                    raise sheet.table.error(row.number, f"shares {key} with another row")
                if row.participant in self.ties:
                    student = self.ties[row.participant]
                elif key and counts[key.casefold()] == 1:
                    student = spellings.get(key.casefold()) or checked_id(key)
            if row.participant and student != row.participant:
                student = self._tie(row.participant, student)
            if student and (row in owners or row.person.name != CANVAS_PREVIEW):
                self.rows[student] = row
                person = row.person._replace(id=student)
                self.people[student] = _merged(person, self.people.get(student))

    def _tie_to_known(self) -> None:
        """Find Brightspace's numbers on the class list, whichever import brought that list."""
        known = {
            person.id: Row(0, person, {"id": person.id, "lms": person.lms_user_id or person.id})
            for person in self.people.values()
            if not is_provisional(person.id)
        }
        matches = Matches({old: known[new] for old, new in self.ties.items() if new in known})
        match_brightspace([*known.values()], [*self.people.values()], matches)
        for provisional, row in matches.rows.items():
            self._tie(provisional, row.person.id)
        self.tied_by_name = [self.ties[old] for old in matches.by_name if old in self.ties]

    def _tie(self, provisional: str, student: str) -> str:
        if provisional not in self.ties and not clashes(
            self.course, self._assignments, provisional, student
        ):
            self.ties[provisional] = student
        return self.ties.get(provisional, provisional)

    def save(self) -> int:
        """Returns how many students moved from a provisional ID to their own."""
        if self.ties != read_ties(self.course):
            text = json.dumps({"format": FORMAT, "ties": self.ties}, indent=0, sort_keys=True)
            write_whole(self.course.records / TIES, text)
        db, stored = self.gradebook.db, read_people(self.gradebook)
        people = [*map(_without_tags, self.people.values())]
        if new := [p._asdict() for p in people if p.id not in stored]:
            db.execute(insert(students), new)
        changed = (p for p in people if stored.get(p.id, p) != p)
        if rows := [person._asdict() | {"row": person.id} for person in changed]:
            db.execute(update(students).where(students.c.id == bindparam("row")), rows)
        moves = {old: new for old, new in self.ties.items() if old in stored}
        rename(self.course, self.gradebook, moves)
        db.commit()
        return len(moves)


def _without_tags(person: Person) -> Person:
    """The formgrader puts names into its page as they are, and students can choose their own."""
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
