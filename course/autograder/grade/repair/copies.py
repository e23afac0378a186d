"""Copies of a test cell are the student's own cells, and do not move the test."""

from collections.abc import Iterable
from dataclasses import replace

from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_solution

from autograder.grade.repair.reading import Cell
from autograder.source_notebook import grade_id


class Tests:
    """Of several cells with a test's ID the last is the test, as in nbgrader.

    With `in_place`, it is the last of those that stand above the next marked cell of the source.
    """

    def __init__(self, source: list[NotebookNode], in_place: bool) -> None:
        self._positions = {grade_id(cell): i for i, cell in enumerate(source) if grade_id(cell)}
        self._ids = {grade_id(c) for c in source if is_grade(c) and not is_solution(c)}
        self._in_place = in_place

    def without_copies(self, cells: Iterable[Cell]) -> tuple[list[Cell], set[int]]:
        """The cells, and the positions of the tests among them, which no text may claim again."""
        kept, chosen, furthest = [*cells], dict[str, int](), 0
        for index, cell in enumerate(kept):
            position = self._positions.get(cell.grade_id, 0)
            out_of_place = self._in_place and position < furthest and cell.grade_id in chosen
            if cell.grade_id in self._ids and not out_of_place:
                chosen[cell.grade_id] = index
            furthest = max(furthest, position)
        for index, cell in enumerate(kept):
            if chosen.get(cell.grade_id, index) != index:
                kept[index] = replace(cell, grade_id="", id="")
        return kept, {self._positions[name] for name in chosen}
