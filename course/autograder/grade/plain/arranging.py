"""A submitted notebook with the source's tests and locked cells in their places."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from nbformat import NotebookNode
from nbgrader import utils

from autograder.grade.repair.copies import Tests
from autograder.grade.repair.reading import Cell
from autograder.grade.repair.saved import Saved
from autograder.source_notebook import SourceNotebook, grade_id


@dataclass(eq=False)
class Placed:
    kind: str
    source: str  # with any hidden tests
    visible: str  # without them
    position: int | None = None  # of the source's cell that it is
    own: bool = False  # whether the student wrote it or changed it
    attachments: dict[str, Any] = field(default_factory=dict)
    saved: Saved | None = None  # of the student's own
    exercise: int | None = None  # the position of the answer or task cell that it belongs to
    outputs: list[dict[str, Any]] = field(default_factory=list)


class Arranger:
    def __init__(self, source: SourceNotebook) -> None:
        self.source = source
        self.cells: list[NotebookNode] = source.with_autotests.cells
        self._released = source.without_secrets(source.with_autotests).cells
        self._by_grade_id = {grade_id(c): i for i, c in enumerate(self.cells) if grade_id(c)}
        self._tests = Tests(self.cells, in_place=False)
        self._by_id = {c.id: i for i, c in enumerate(self.cells) if "id" in c}
        self._by_text: dict[str, list[int]] = {}
        for position, cell in enumerate(self._released):
            if text := cell.source.strip():  # or any blank cell would pass for a hidden test
                self._by_text.setdefault(text, []).append(position)
        self.signs = {*self._by_grade_id, *self._by_text}

    def arrange(self, cells: Iterable[Cell]) -> tuple[list[Placed], list[str]]:
        """The cells in the student's order, and the IDs of those that had to be restored."""
        placed: list[Placed] = []
        seen: set[int] = set()
        cells, taken = self._tests.without_copies(cells)
        for cell in cells:
            position = self._position(cell, seen | taken)
            if position is not None and position not in seen:
                seen.add(position)
                placed.append(self._known(cell, position))
            elif (text := cell.source.strip()) and text not in self._by_text:
                placed.append(_own(cell, cell.kind, None))
            elif text and cell.kind == "code" and not self._is_stub(text):
                # A copy of the course's code runs again, as when it reloads the data.
                placed.append(Placed("code", cell.source, cell.source))
        missing = {name: at for name, at in self._by_grade_id.items() if at not in seen}
        for position in missing.values():
            later = (i for i, cell in enumerate(placed) if (cell.position or 0) > position)
            placed.insert(next(later, len(placed)), self._restored(position))
        self._attach(placed)
        # An answer without its metadata is still there, as a cell of the student's own.
        return placed, [k for k, at in missing.items() if not utils.is_solution(self.cells[at])]

    def name_of(self, cell: Placed) -> str:
        """As the gradebook has it, or "" for a cell that the student added."""
        if cell.position is None:
            return ""
        return self.source.prefix + grade_id(self.cells[cell.position])

    def _is_stub(self, text: str) -> bool:
        return any(utils.is_solution(self.cells[at]) for at in self._by_text[text])

    def _attach(self, placed: list[Placed]) -> None:
        """An added cell belongs to the answer or task right above it, or else right below it."""
        for cells in (placed, placed[::-1]):
            exercise = None
            for cell in cells:
                if cell.position is not None:
                    original = self.cells[cell.position]
                    answerable = utils.is_solution(original) or utils.is_task(original)
                    exercise = cell.position if answerable else None
                if cell.exercise is None:
                    cell.exercise = exercise

    def _position(self, cell: Cell, seen: set[int]) -> int | None:
        if cell.grade_id in self._by_grade_id:
            return self._by_grade_id[cell.grade_id]
        if cell.id in self._by_id:
            return self._by_id[cell.id]
        # Untouched answers all read alike, so the text says nothing of which one this is.
        same_text = self._by_text.get(cell.source.strip(), [])
        unseen = (at for at in same_text if at not in seen)
        return next((at for at in unseen if not utils.is_solution(self.cells[at])), None)

    def _known(self, cell: Cell, position: int) -> Placed:
        original = self.cells[position]
        if utils.is_locked(original) or utils.is_task(original):
            return self._restored(position)
        kind = original.cell_type if utils.is_solution(original) else cell.kind
        if cell.as_released or cell.source.strip() == self._released[position].source.strip():
            return Placed(kind, cell.source, cell.source, position, attachments=cell.attachments)
        return _own(cell, kind, position)

    def _restored(self, position: int) -> Placed:
        original, released = self.cells[position], self._released[position]
        if utils.is_solution(original):  # Its stub could undo an answer given in another cell.
            return Placed(original.cell_type, "", "", position)
        return Placed(original.cell_type, original.source, released.source, position)


def _own(cell: Cell, kind: str, position: int | None) -> Placed:
    return Placed(kind, cell.source, cell.source, position, True, cell.attachments, cell.saved)
