"""Putting marks into the instructor's own sheet, and nothing else."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from autograder.errors import UserError
from autograder.lesson import Lesson
from autograder.lms.columns import choose_column, decimal_sign, maximum
from autograder.lms.sheet_rows import match
from autograder.lms.sheets import Sheet
from autograder.store.marks import Person

EXCUSED = {"ex", "excused", "exempt", "n/a"}  # a mark would undo the instructor's decision


@dataclass
class Filled:
    header: str
    maximum: float | None
    count: int = 0
    # Students, by what is to be said of them
    remarks: dict[str, list[Person]] = field(default_factory=dict)

    def remark(self, text: str, person: Person) -> None:
        self.remarks.setdefault(text, []).append(person)


def fill(
    sheet: Sheet,
    lesson: Lesson,
    scores: Mapping[Person, float | None],
    aliases: Mapping[str, str],
    wanted_column: str | None,
) -> Filled:
    """`scores` holds everyone who has submitted, with None where there is no mark to give."""
    table, column = sheet.table, choose_column(sheet, lesson, wanted_column)
    filled, sign = Filled(column.header, maximum(sheet, column)), decimal_sign(sheet, column)
    matches = match(sheet, [*scores], aliases)
    if not matches.rows:
        raise UserError(
            f"None of the students who submitted, such as {next(iter(scores))}, is in "
            f"{table.name}: it needs a column with their IDs (for Brightspace, also their names)."
        )
    by_name, scale = set(matches.by_name), filled.maximum / lesson.points if filled.maximum else 1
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
            filled.count += 1
            if _has_digits(old) and old.replace(",", ".") not in (
                _written(mark, "."),
                f"{mark:.2f}",
            ):
                filled.remark("The sheet had another mark, which was replaced", person)
            if filled.maximum and mark > filled.maximum:
                filled.remark("Above the maximum, which Moodle skips", person)
        elif _has_digits(old):
            filled.remark("Flagged, and left with the mark that the sheet had", person)
    claimed = set(matches.rows.values())
    for row in (row for row in sheet.rows if row not in claimed):
        filled.remark("On the sheet with no submission here, and left alone", row.person)
    return filled


def _has_digits(text: str) -> bool:
    return any(map(str.isdigit, text))


def _written(mark: float, sign: str) -> str:
    return f"{mark:.2f}".rstrip("0").rstrip(".").replace(".", sign)
