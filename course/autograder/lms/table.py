"""A delimited text file, which can be written again the way it was saved."""

import csv
import io
import itertools
import json
import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from autograder.errors import UserError

MOST_MEGABYTES = 50
MOST_TITLE_ROWS = 30
DELIMITERS = ",;\t|"


def heading(cell: str) -> str:
    return " ".join(re.split(r"[\s_]+", unicodedata.normalize("NFKC", cell).casefold())).strip()


class Table:
    def __init__(self, path: Path, known_headings: Collection[str]) -> None:
        """The header is the row, near the top, that has most of the known headings."""
        self.name = path.name
        text = self._read(path)
        csv.field_size_limit(MOST_MEGABYTES * 2**20)  # Moodle puts whole essays in a cell
        lines = list(io.StringIO(text, newline=""))
        scores = {
            (delimiter, number): sum(heading(cell) in known_headings for cell in row)
            for delimiter in DELIMITERS
            for number, row in enumerate(csv.reader(lines[:MOST_TITLE_ROWS], delimiter=delimiter))
        }
        self.delimiter, self.top = max(scores, key=scores.__getitem__, default=(",", 0))
        self.rows: list[list[str]] = []
        try:
            self.rows.extend(csv.reader(lines, delimiter=self.delimiter, strict=True))
        except csv.Error as error:
            raise self.error(len(self.rows), "has a quotation mark out of place") from error
        self.header = self.rows[self.top] if self.rows else []
        self._newline = "\r\n" if lines and lines[0].endswith("\r\n") else "\n"
        self._all_quoted = self.delimiter.join(f'"{cell}"' for cell in self.header) in text

    def _read(self, path: Path) -> str:
        if not path.is_file():
            raise UserError(f"There is no file {path}.")
        if path.stat().st_size > MOST_MEGABYTES * 2**20:
            raise UserError(f"{path.name} is larger than {MOST_MEGABYTES} MB.")
        content = path.read_bytes()
        self._encoding = json.detect_encoding(content)  # Blackboard's ".xls" is UTF-16
        try:
            return content.decode(self._encoding)
        except UnicodeError as error:
            raise UserError(f"{path.name} is not Unicode text: save it as “CSV UTF-8”.") from error

    @property
    def body(self) -> range:
        return range(self.top + 1, len(self.rows))

    def cell(self, row: int, column: int | None) -> str:
        cells = self.rows[row]
        return cells[column].strip() if column is not None and column < len(cells) else ""

    def put(self, row: int, column: int, text: str) -> None:
        cells = self.rows[row]
        cells.extend(itertools.repeat("", column + 1 - len(cells)))
        cells[column] = text

    def error(self, row: int, complaint: str) -> UserError:
        return UserError(f"Row {row + 1} of {self.name} {complaint}.")

    def to_bytes(self, rows: Iterable[int], columns: Sequence[int]) -> bytes:
        chosen = (self.rows[row] + [""] * len(self.header) for row in rows if self.rows[row])
        text = io.StringIO()
        csv.writer(
            text,
            delimiter=self.delimiter,
            lineterminator=self._newline,
            quoting=csv.QUOTE_ALL if self._all_quoted else csv.QUOTE_MINIMAL,
        ).writerows([cells[column] for column in columns] for cells in chosen)
        return text.getvalue().encode(self._encoding)
