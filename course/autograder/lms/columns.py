"""The column of a sheet that an assignment's marks belong in, and how numbers are written there."""

import re
from dataclasses import dataclass

from autograder.assignment import Assignment
from autograder.errors import UserError
from autograder.lms.sheets import GRADE, KNOWN, MAXIMUM, REQUIRED, Sheet
from autograder.lms.table import heading

# How Blackboard, Brightspace, Canvas and Moodle's gradebook head a column of marks.
MARK_HEADINGS = [
    r"(?P<title>.+) \[(?!.*up to)[^\]\d]*(?P<maximum>\d[\d.,]*)[^\]]*\] ?\|(?P<id>\d+)",
    r"(?P<title>.+) points grade( <.*?(max ?points: ?(?P<maximum>\d[\d.,]*).*)?>)?",
    r"(?P<title>.+) \((?P<id>\d+)\)",
    r"\w+: (?P<title>.+) \(real\)",
]
NOT_POINTS = re.compile(
    r".*\d (percentage|letter|text|complete/incomplete)\] ?\|\d+|.*grade symbol"
)

# Words that a heading may add to the assignment's name. Any other may mean another task, as in
# "Quiz on solvers".
PLAIN_WORDS = """lab laboratory assignment homework hw notebook nb week problem set ps pset exercise
    exercises sheet project part unit module optional linear regression linreg
    programming coding python jupyter graded points pts"""
COURSE_CODE = re.compile(r"\b[a-z]{2,5}\d{3,}[a-z]?\b")
SCALE = [*map(heading, ("Scale", "Escala", "Scala", "Skala", "Bewertungsskala", "Barème"))]


@dataclass(frozen=True)
class Column:
    index: int
    header: str
    title: str
    id: str = ""
    maximum: str = ""  # if the header states one


def choose_column(sheet: Sheet, assignment: Assignment, wanted: str | None) -> Column:
    columns = _mark_columns(sheet)
    if wanted:
        text = heading(wanted)
        found = [c for c in columns if text in (heading(c.header), c.title, c.id)]
        # "Lab 2" is no part of "Lab 21" or "Prelab 2".
        start = r"(?<![^\W_])" if text[:1].isalpha() else r"(?<!\d)"
        part = re.compile(rf"{start}{re.escape(text)}(?!\d)")
        found = found or [c for c in columns if part.search(heading(c.header))]
    else:
        found = [column for column in columns if _mentions(column.title, assignment)]
        if len(found) == 1 and _names_something_else(found[0].title, assignment):
            found = []
        if sheet.is_worksheet or [heading(c.header) in GRADE for c in columns] == [True]:
            found = columns
    name, subject = sheet.table.name, repr(wanted) if wanted else assignment.id
    if not columns:
        raise UserError(f"{name} has no column for marks: export it again with the assignment's.")
    if len(found) != 1:
        raise UserError(
            f"{name} has {len(found) or 'no'} columns that fit {subject}; pick one with --column: "
            f"{', '.join(repr(column.header) for column in found or columns)}."
        )
    on_a_scale = sheet.is_worksheet and sheet.column(SCALE) is not None
    if on_a_scale or NOT_POINTS.fullmatch(heading(found[0].header)):
        raise UserError(f"The column {found[0].header!r} does not hold points: set it to do so.")
    return found[0]


def _mark_columns(sheet: Sheet) -> list[Column]:
    header = [cell.strip() for cell in sheet.table.header]
    if sheet.is_worksheet:
        index = sheet.column(GRADE)
        return [] if index is None else [Column(index, header[index], "")]
    for pattern in MARK_HEADINGS:
        found = (re.fullmatch(pattern, text[:1000]) for text in sheet.headings)
        if columns := [Column(i, header[i], **m.groupdict("")) for i, m in enumerate(found) if m]:
            return columns
    others = KNOWN - {*GRADE} | {"", *REQUIRED}
    return [
        Column(i, header[i], text) for i, text in enumerate(sheet.headings) if text not in others
    ]


def _spaced(text: str) -> str:
    return re.sub(r"[\W_]+", " ", f" {text.casefold()} ")


def _mentions(title: str, assignment: Assignment) -> bool:
    """Whether the title holds the assignment's name or its notebook's heading, less the number."""
    names = (re.sub(r"^\d+\W+", "", name) for name in (assignment.id, assignment.title))
    return any(_spaced(name) in _spaced(title) for name in names)


def _names_something_else(title: str, assignment: Assignment) -> bool:
    known = _spaced(f"{assignment.id} {assignment.title} {PLAIN_WORDS}").split()
    return any(word not in known for word in re.findall(r"[^\W\d_]+", COURSE_CODE.sub("", title)))


def _stated_maxima(sheet: Sheet, column: Column) -> set[str]:
    table = sheet.table
    if column.maximum:
        return {column.maximum}
    if (index := sheet.column(MAXIMUM)) is not None:
        return {table.cell(row.number, index) for row in sheet.rows} - {""}
    return {table.cell(number, column.index) for number in maximum_rows(sheet, column)} - {""}


def maximum_rows(sheet: Sheet, column: Column) -> list[int]:
    """Canvas's "Points Possible" row, found by that label or by its place above the students."""
    table = sheet.table
    rows = [n for n in table.body if "points possible" in map(heading, table.rows[n])]
    above = range(table.top + 1, sheet.rows[0].number)
    return rows or [n for n in above if table.cell(n, column.index)[:1].isdigit()]


def maximum(sheet: Sheet, column: Column) -> float | None:
    values = {_number(text, sheet, column) for text in _stated_maxima(sheet, column)}
    if len(values) > 1 or 0 in values:
        stated = " and ".join(f"{value:g}" for value in sorted(values))
        raise UserError(f"The column {column.header!r} is out of {stated}: correct its maximum.")
    return next(iter(values), None)


def _number(text: str, sheet: Sheet, column: Column) -> float:
    found = re.fullmatch(r"(\d+|\d{1,3}(?:[,.'\s]\d{3})+)(?:([.,])(\d+))?", text)
    # 1,000 may be one or a thousand, and so may 1.000 where commas are decimal.
    doubtful = r"[1-9]\d{0,2}[.,]\d{3}" if sheet.table.delimiter == ";" else r"[1-9]\d{0,2},\d{3}"
    if not found or re.fullmatch(doubtful, text):
        raise UserError(
            f"The maximum of {column.header!r} is {text!r}: write a plain number, such as 100."
        )
    whole = re.sub(r"\D", "", found[1])
    return float(f"{whole}.{found[3] or 0}")


def decimal_sign(sheet: Sheet, column: Column) -> str:
    """The point or comma that the sheet uses, since its system expects the same in an upload."""
    table = sheet.table
    columns = [column.index, sheet.column(MAXIMUM), *(c.index for c in _mark_columns(sheet))]
    for cell in (table.cell(row, index) for index in columns for row in table.body):
        if found := re.fullmatch(r"\d+([.,])(\d\d?|\d{4,})", cell):
            return found[1]
    return "," if table.delimiter == ";" else "."
