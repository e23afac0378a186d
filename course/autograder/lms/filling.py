"""Making the upload from the instructor's own sheet, so that it changes nothing but the marks."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from autograder.assignment import Assignment
from autograder.errors import UserError
from autograder.lms.columns import choose_column, decimal_sign, maximum, maximum_rows
from autograder.lms.people import whole_number
from autograder.lms.sheet_rows import match
from autograder.lms.sheets import Sheet
from autograder.store.marks import Person

EXCUSED = {"ex", "excused", "exempt", "n/a"}  # These cells are never overwritten with a mark.


@dataclass
class Filled:
    header: str
    maximum: float | None
    count: int = 0
    upload: bytes = b""
    # Each remark for the instructor, with the students that it is about.
    remarks: dict[str, list[Person]] = field(default_factory=dict)

    def remark(self, text: str, person: Person) -> None:
        self.remarks.setdefault(text, []).append(person)

    def summary(self, points: float) -> Iterator[str]:
        if self.maximum is None:
            yield f"Out of {points:g}, since the sheet states no maximum"
        elif self.maximum != points:
            yield f"Scaled from {points:g} to {self.maximum:g} points"
        # Everyone is named, since nothing else lists those whose mark did not arrive.
        yield from (f"{text}: {', '.join(map(str, who))}" for text, who in self.remarks.items())


def fill(
    sheet: Sheet,
    assignment: Assignment,
    scores: Mapping[Person, float | None],
    aliases: Mapping[str, str],
    wanted_column: str | None,
) -> Filled:
    """`scores` holds everyone who has submitted, with None where there is no mark to give."""
    table, column = sheet.table, choose_column(sheet, assignment, wanted_column)
    filled, sign = Filled(column.header, maximum(sheet, column)), decimal_sign(sheet, column)
    matches = match(sheet, [*scores], aliases)
    if not matches.rows:
        raise UserError(
            f"None of the students who submitted, such as {next(iter(scores))}, is in "
            f"{table.name}: it needs a column with their IDs (for Brightspace, also their names)."
        )
    by_name, scale = (
        set(matches.by_name),
        filled.maximum / assignment.points if filled.maximum else 1,
    )
    given = []
    for person, score in scores.items():
        if not (row := matches.rows.get(person.id)):
            filled.remark("NOT ON THE SHEET, so their marks are not in it", person)
            continue
        old = table.cell(row.number, column.index)
        if person.id in by_name:
            filled.remark("Found on the sheet by a name that nobody else has", person)
        if old.casefold() in EXCUSED:
            filled.remark(f"Submitted, but left as {old}", person)
        elif score is not None:
            mark = round(score * scale, 2)
            table.put(row.number, column.index, _written(mark, sign))
            for index in sheet.identifiers.values():
                table.put(row.number, index, whole_number(table.cell(row.number, index)))
            given.append(row.number)
            same = old.replace(",", ".") in (_written(mark, "."), f"{mark:.2f}")
            if _has_digits(old) and not same:
                filled.remark("The sheet had another mark, which was replaced", person)
            if row.submitted == "-":
                filled.remark("Moodle shows no submission, but the imported one has a mark", person)
            if filled.maximum and mark > filled.maximum:
                filled.remark("Above the maximum, which Moodle skips", person)
        elif _has_digits(old):
            filled.remark("Flagged, and left with the mark that the sheet had", person)
    claimed = set(matches.rows.values())
    for row in (row for row in sheet.rows if row not in claimed):
        filled.remark("On the sheet with no submission here, and left alone", row.person)
    filled.count = len(given)
    if sheet.is_worksheet:  # It can go back whole: Moodle skips rows that have changed since.
        filled.upload = table.to_bytes([table.top, *table.body], range(len(table.header)))
    else:  # Only our marks go back: other cells would undo what was entered since the export.
        rows = [table.top, *maximum_rows(sheet, column), *sorted(given)]
        filled.upload = table.to_bytes(rows, sorted({*sheet.naming_columns(), column.index}))
    return filled


def _has_digits(text: str) -> bool:
    return any(map(str.isdigit, text))


def _written(mark: float, sign: str) -> str:
    return f"{mark:.2f}".rstrip("0").rstrip(".").replace(".", sign)
