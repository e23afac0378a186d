"""The students on a system's own sheet: a gradebook export, or Moodle's grading worksheet."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import UserError
from autograder.lms.people import moodle_id, named, whole_number
from autograder.lms.table import Table, heading
from autograder.store.marks import Person


def _headings(text: str) -> list[str]:
    return [heading(name) for name in text.split(",")]


# Moodle writes its headings in the teacher's language.
PARTICIPANT = _headings("Identifier, Identifiant, Identificador, Identificativo, ID")
GRADE = _headings(
    "Grade, Bewertung, Note, Calificación, Valutazione, Avaliação, Nota, Qualificació"
)
STATUS = _headings("Status, Statut, Estado, Estatus, Stato, Estat")
DUE = _headings(
    """Due date, Fälligkeitsdatum, Date de remise, Fecha de entrega, Termine consegne,
    Data de entrega, Data de venciment"""
)
MAXIMUM = _headings(
    """Maximum grade, Bestwertung, Note maximale, Calificación máxima, Valutazione massima,
    Nota máxima, Qualificació màxima"""
)
EMAIL = _headings(
    """Email address, Email, E-mail, E-Mail-Adresse, Adresse de courriel, Dirección de correo,
    Dirección Email, Indirizzo email, Endereço de email, Endereço de e-mail, Adreça electrònica"""
)
FULL_NAME = _headings(
    """Student, Full name, Name, Vollständiger Name, Nom complet, Nombre completo, Nome completo,
    Nome"""
)
FIRST_NAME, LAST_NAME = (
    _headings("First name, FirstName"),
    _headings("Last name, LastName, Surname"),
)
ORG_DEFINED = _headings("OrgDefinedId, Org Defined ID")
# The first of these that a sheet has gives new students their IDs.
IDENTIFIERS = [
    *_headings("ID, Username"),
    *ORG_DEFINED,
    *EMAIL,
    *_headings("SIS Login ID, SIS User ID, Student ID, ID number"),
]
KNOWN = {*PARTICIPANT, *GRADE, *MAXIMUM, *FULL_NAME, *FIRST_NAME, *LAST_NAME, *IDENTIFIERS}
# Canvas and Brightspace refuse an upload without these.
REQUIRED = _headings("Section, Integration ID, Root Account, End-of-Line Indicator")
SUMMARY_ROWS = _headings("Total, Sum, Average, Mean")
SUBMITTED = re.compile(
    r".* \((submission|abgabe|travail remis|entrega|env[ií]o|consegna|submissão|tramesa)\)"
)


@dataclass(frozen=True, eq=False)
class Row:
    number: int
    person: Person  # whose ID is the first of the row's identifiers
    identifiers: dict[str, str]  # by heading
    participant: str = ""  # Moodle's, as a provisional ID
    submitted: str = ""  # Moodle's "Last modified (submission)"
    status: str = ""  # Moodle's
    due: str = ""  # Moodle's, if the assignment has overrides


class Sheet:
    def __init__(self, path: Path, assignment_id: str) -> None:
        self.table = table = Table(path, KNOWN)
        self.headings = [heading(cell) for cell in table.header]
        self.assignment_id = assignment_id
        self._participant = self._participant_column()
        self.is_worksheet = self._participant is not None
        found = {name: self.column([name]) for name in IDENTIFIERS}
        self.identifiers = {k: at for k, at in found.items() if at not in (None, self._participant)}
        if not self.identifiers and not self.is_worksheet:
            raise UserError(
                f"{path.name} has no column that identifies students, such as ID, Username, "
                "OrgDefinedId, Identifier or Email."
            )
        self._names = [self.column(names) for names in (FULL_NAME, FIRST_NAME, LAST_NAME, EMAIL)]
        timing = [*filter(SUBMITTED.fullmatch, self.headings)], STATUS, DUE
        self._timing = [self.column(names) for names in timing if self.is_worksheet]
        self.rows = [row for number in table.body if (row := self._row(number))]
        if not self.rows:
            raise UserError(f"{path.name} lists no students.")

    def column(self, headings: list[str]) -> int | None:
        return next((self.headings.index(name) for name in headings if name in self.headings), None)

    def naming_columns(self) -> set[int]:
        """The columns by which a system finds the students in an upload."""
        found = (self.column([name]) for name in (*IDENTIFIERS, *REQUIRED))
        return {column for column in (*self._names, *found) if column is not None}

    def _participant_column(self) -> int | None:
        column = self.column(PARTICIPANT)
        # Any sheet may have an "ID" column, so it takes another of Moodle's headings to be sure.
        certain = self.column(PARTICIPANT[:-1] + MAXIMUM) is not None
        first = next(filter(None, (self.table.cell(row, column) for row in self.table.body)), "")
        return column if certain and re.fullmatch(r"\D+\d+", first) else None

    def _row(self, number: int) -> Row | None:
        table = self.table
        # Brightspace puts # before an identifier, and Excel users write ="007" to keep its zeros.
        identifiers = {
            name: whole_number(re.sub(r"""^[#']|^="(.*)"$""", r"\1", value))
            for name, column in self.identifiers.items()
            if (value := unicodedata.normalize("NFC", table.cell(number, column)))
            if heading(value) != name and any(map(str.isalnum, value))
        }
        digits = re.search(r"\d+$", table.cell(number, self._participant))
        participant = moodle_id(digits[0], self.assignment_id) if digits else ""
        if not identifiers and not participant:
            return None
        if any(cell.strip() for cell in table.rows[number][len(table.header) :]):
            raise table.error(number, "has more cells than the header")
        student = next(iter(identifiers.values()), participant)
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+", student):
            raise table.error(number, f"has the ID {student}, which a spreadsheet has rounded")
        full, first, last, email = (table.cell(number, column) for column in self._names)
        if heading(student) in SUMMARY_ROWS and not (full or first or last):
            return None
        person = (
            Person(student, first or None, last or None) if first else named(student, full or last)
        )
        own = next(
            filter(None, map(identifiers.get, ORG_DEFINED)), None if participant else student
        )
        person = person._replace(email=email or None, lms_user_id=own)
        timing = (table.cell(number, column) for column in self._timing)
        return Row(number, person, identifiers, participant, *timing)
