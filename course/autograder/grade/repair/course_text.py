"""Telling what a student typed from the course's own text, in whichever release they had."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from nbgrader.utils import is_solution

from autograder.assignment import Assignment
from autograder.exercises import Exercise
from autograder.grade.repair.reading import Cell
from autograder.source_notebook import grade_id
from autograder.store.records import Releases

START = 30  # A line is looked up by this many characters, since a student may have added to it.
MOST_OF_IT = 0.6  # A cell with this share of a course cell's text is taken for an edit of it.


def _lines(text: str) -> list[str]:
    return [" ".join(line.split()) for line in text.split("\n") if line.strip()]


class CourseText:
    def __init__(self, assignment: Assignment, releases: Releases) -> None:
        self._assignment, self._asks = assignment, releases.texts
        cells = (cell for source in assignment.notebooks for cell in source.released.cells)
        prose = [cell for cell in cells if cell.cell_type == "markdown"]
        self._current = {cell.source for cell in prose}
        answers = {grade_id(cell) for cell in prose if is_solution(cell)}
        self._not_answers = {grade_id(cell) for cell in prose} - answers | {""}
        self._by_id = {cell.id: cell.source for cell in prose if "id" in cell}
        stubs = {exercise.stub for exercise in assignment.exercises.values()}
        self._lines = {text: _lines(text) for text in {*self._current, *self._asks} - stubs}
        self._by_start: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for text, lines in sorted(self._lines.items()):
            for line in lines:
                self._by_start[line[:START]].append((line, text))
        self._in_every_release = releases.cells

    def separate(self, cells: list[Cell]) -> Iterator[Cell]:
        """The same cells, with the course's text as it is today and the student's on its own."""
        for cell in cells:
            is_prose = (
                cell.kind == "markdown"
                and cell.grade_id in self._not_answers
                and not cell.as_released
            )
            original = self._original(cell) if is_prose and cell.source not in self._current else ""
            if not original:
                yield cell
                continue
            if today := self._today(original, cell):
                yield replace(cell, source=today, attachments={})
            if typed := self._typed(cell.source, self._lines[original]):
                yield Cell("markdown", typed, attachments=cell.attachments)

    def never_had(self, cells: list[Cell]) -> list[str]:
        """The exercises that an earlier release lacked, and of which these cells show no trace."""
        if self._in_every_release is None:
            return []
        names = {cell.grade_id for cell in cells if cell.grade_id}

        def is_present(exercise: Exercise) -> bool:
            if exercise.name.rpartition("/")[2] in names:
                return True
            if exercise.kind == "written":  # Without metadata, look for its question's text.
                return not names and any(cell.source == exercise.question for cell in cells)
            defines = re.compile(rf"^(def )?{re.escape(exercise.name)} *[(=]", re.MULTILINE)
            return any(defines.search(cell.source) for cell in cells)

        newer = self._assignment.exercises.keys() - self._in_every_release
        added = (e for e in self._assignment.exercises.values() if e.name in newer)
        return [exercise.name for exercise in added if not is_present(exercise)]

    def _original(self, cell: Cell) -> str:
        """The course's text that this cell began as, or ""."""
        if cell.source in self._lines:
            return cell.source
        kept: dict[str, set[str]] = defaultdict(set)
        for line in _lines(cell.source):
            for known, text in self._by_start.get(line[:START], []):
                if line.startswith(known):
                    kept[text].add(known)
        sizes = {text: sum(map(len, lines)) for text, lines in kept.items()}
        shares = {text: size / sum(map(len, {*self._lines[text]})) for text, size in sizes.items()}
        likely = [text for text in kept if shares[text] >= MOST_OF_IT]
        by_id = self._by_id.get(cell.id, "")
        return max(
            likely,
            key=lambda text: (sizes[text], shares[text]),
            default=by_id if by_id in self._lines else "",
        )

    def _today(self, original: str, cell: Cell) -> str:
        """What stands in that text's place now, or "" if it is gone."""
        if exercise := self._assignment.exercises.get(self._asks.get(original, "")):
            return exercise.question
        return original if original in self._current else self._by_id.get(cell.id, "")

    @staticmethod
    def _typed(text: str, original: list[str]) -> str:
        starts = {line[:START]: line for line in original if len(line) >= START}
        typed = []
        for line in text.split("\n"):
            words = " ".join(line.split())
            if words not in original:
                known = starts.get(words[:START], "")
                typed.append(words.removeprefix(known) if known else line)
        return "\n".join(typed).strip()
