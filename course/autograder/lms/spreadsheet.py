"""Writing CSV files that are safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from autograder.files import write_whole

FORMULA_STARTS = ("=", "+", "-", "@")


def as_text(value: object) -> object:
    """Put an apostrophe before text that a spreadsheet would compute. Numbers stay numbers."""
    if isinstance(value, str) and value.lstrip().startswith(FORMULA_STARTS):
        return f"'{value}"
    return value


def write_csv(path: Path, rows: Iterable[Sequence[object]]) -> None:
    """Writes UTF-8, with None as a blank cell. Pass numbers as numbers: the string "-1" is text."""
    text = io.StringIO()
    # All text is quoted, so that it stays in one cell where Excel also splits at semicolons.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(as_text, row) for row in rows)
    write_whole(path, text.getvalue())
