"""Copies of a test cell are the student's own cells, and do not move the test."""

from collections.abc import Iterable
from dataclasses import replace

from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_solution

from autograder.grade.repair.reading import Cell
from autograder.source_notebook import grade_id


class Tests:
    def __init__(self, source: list[NotebookNode]) -> None:
        tests = ((i, c) for i, c in enumerate(source) if is_grade(c) and not is_solution(c))
        self._positions = {grade_id(cell): position for position, cell in tests}

    def without_copies(self, cells: Iterable[Cell]) -> tuple[list[Cell], set[int]]:
        """The cells, and the positions of the tests among them, which no text may claim again.

        Of several with a test's ID only the last keeps it, as in nbgrader.
        """
        kept, present = [], set()
        for cell in reversed([*cells]):
            position = self._positions.get(cell.grade_id)
            kept.append(replace(cell, grade_id="", id="") if position in present else cell)
            if position is not None:
                present.add(position)
        return kept[::-1], present
