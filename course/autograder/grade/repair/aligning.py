"""Lining up a student's cells with the source's, whatever happened to them or their metadata."""

import functools
from collections import Counter
from dataclasses import replace

from nbgrader.utils import is_locked, is_task

from autograder.assignment import Assignment
from autograder.code_names import COMMENT, analyse
from autograder.grade.repair.mending import mended
from autograder.grade.repair.pieces import Origin, Piece
from autograder.grade.repair.reading import Cell
from autograder.source_notebook import SourceNotebook, grade_id


class Aligner:
    """For one notebook of an assignment."""

    def __init__(self, assignment: Assignment, source: SourceNotebook) -> None:
        self.assignment, self.source = assignment, source
        self.cells, self._released = source.whole.cells, source.released.cells
        if assignment.plain:
            self.cells = source.with_autotests.cells
            self._released = source.without_secrets(source.with_autotests).cells
        self.exercises = [e for e in assignment.exercises.values() if e.notebook == source.name]
        self._by_grade_id = {grade_id(c): i for i, c in enumerate(self.cells) if grade_id(c)}
        self._by_id = {c.id: i for i, c in enumerate(self.cells) if "id" in c}
        self.test_positions = {
            test.id: self._by_grade_id[test.id.removeprefix(source.prefix)]
            for exercise in self.exercises
            for test in exercise.tests
        }
        self._tests = {*self.test_positions.values()}
        self._answers = {
            e.position: e
            for e in self.exercises
            if e.position not in self._tests and not is_task(self.cells[e.position])
        }
        self._by_text: dict[str, list[int]] = {}
        for position, (released, whole) in enumerate(zip(self._released, self.cells, strict=True)):
            forms = [released] if position in self._answers else [released, whole]
            for text in {_tidied(cell.source) for cell in forms}:
                self._by_text.setdefault(text, []).append(position)
        self._by_text.pop("", None)  # or any blank cell would pass for a test that is all hidden
        self.tested_names = {e.name: self._names_under_test(e.name) for e in self.exercises}

    @functools.cached_property
    def signs(self) -> set[str]:
        """The IDs, texts and names by which a file is known to be this notebook."""
        if not self.assignment.plain:
            return {*self.assignment.exercises}
        return {*self._by_grade_id, *(cell.source.strip() for cell in self._released)} - {""}

    def align(self, cells: list[Cell]) -> tuple[list[Piece], list[str]]:
        """The cells in the student's order with the missing ones put back, and notes on that."""
        pieces: list[Piece] = []
        seen, notes, last = Counter[int](), list[str](), -1
        cells = self._without_copied_tests(cells)
        claimed = {self._by_grade_id.get(cell.grade_id) for cell in cells}
        for cell in cells:
            same_text = self._by_text.get(_tidied(cell.source), [])
            if (position := self._position(cell, same_text, claimed, last)) is not None:
                seen[last := position] += 1
                is_untouched = position in same_text or cell.as_released
                pieces += self._known(cell, position, is_untouched, seen[position] > 1, notes)
            elif stubs := self._answers.keys() & same_text:
                # A stray copy of a stub is dropped, or running it would overwrite the answer.
                pieces += [] if stubs <= claimed else [Piece(cell, last, "stub")]
            elif cell.source.strip():
                pieces.append(Piece(cell, last, "added"))
        kinds = {e.name: self.cells[at].cell_type for at, e in self._answers.items()}
        pieces = mended(pieces, kinds, self.tested_names, notes)
        if sum(c.tagged_to_skip for c in cells) > sum(piece.put_aside for piece in pieces):
            notes.append("A `skip-execution` tag was ignored.")
        self._restore(pieces)
        self._attach(pieces)
        return pieces, notes + self._damage(seen)

    def _names_under_test(self, name: str) -> set[str]:
        if not self.assignment.plain:
            return {name}
        tests = self.assignment.exercises[name].tests
        code = [analyse(self.cells[self.test_positions[test.id]].source) for test in tests]
        return set().union(*(each.reads - each.imports for each in code))

    def _without_copied_tests(self, cells: list[Cell]) -> list[Cell]:
        """Of several cells with a test's ID, the test is the last that stands in the right order.

        The others lose their IDs, and so become the student's own.
        """
        chosen, furthest = dict[str, int](), 0
        for index, cell in enumerate(cells):
            position = self._by_grade_id.get(cell.grade_id, -1)
            if position in self._tests and (position >= furthest or cell.grade_id not in chosen):
                chosen[cell.grade_id] = index
            furthest = max(furthest, position)
        return [
            cell if chosen.get(cell.grade_id, index) == index else replace(cell, grade_id="", id="")
            for index, cell in enumerate(cells)
        ]

    def _position(
        self, cell: Cell, same_text: list[int], claimed: set[int | None], last: int
    ) -> int | None:
        """Which of the source's cells it is: by nbgrader's ID, its text, or Jupyter's ID."""
        if cell.grade_id in self._by_grade_id:
            return self._by_grade_id[cell.grade_id]
        # Untouched answers all read alike, so their text does not say which one this is.
        fitting = [at for at in same_text if at not in self._answers]
        fitting = [at for at in fitting if cell.kind != "code" or at not in claimed]
        if fitting:
            return next((position for position in fitting if position > last), fitting[0])
        position = self._by_id.get(cell.id)
        return None if position in self._tests and position in claimed else position

    def _known(
        self, cell: Cell, position: int, is_untouched: bool, is_copy: bool, notes: list[str]
    ) -> list[Piece]:
        """The pieces that replace a student's cell which is the source's cell at `position`."""
        original = self.cells[position]
        if exercise := self._answers.get(position):
            if not cell.source.strip() or is_untouched and is_copy:
                return []
            return [Piece(cell, position, "stub" if is_untouched else "answer", exercise.name)]
        if grade_id(original) and (not is_untouched or cell.kind != original.cell_type):
            notes.append(f"`{grade_id(original)}` was not the course's; it was restored.")
        if is_untouched and cell.kind == original.cell_type or not cell.source.strip():
            return [self._course_piece(position, was_kept=is_untouched)]
        restored = self._course_piece(position, was_kept=False)
        if is_untouched:
            return [restored]
        edit = Piece(cell, position, "edited")
        if restored.origin == "course" and restored.is_code and edit.is_code:
            edit = _additions(edit, restored)
        # An answer typed into a test cell must run before that test.
        return [edit, restored] if position in self._tests else [restored, edit]

    def _course_piece(self, position: int, was_kept: bool) -> Piece:
        whole, released = self.cells[position], self._released[position]
        cell = Cell(released.cell_type, released.source, grade_id(released))
        origin: Origin = "course" if was_kept or is_locked(whole) or is_task(whole) else "spare"
        hidden = whole.source if self.assignment.plain and whole.source != cell.source else ""
        return Piece(cell, position, origin, with_hidden_tests=hidden)

    def _restore(self, pieces: list[Piece]) -> None:
        """Put back missing code cells and cells with a grade_id. Answers come back empty."""
        present = {p.position for p in pieces if p.origin in ("course", "spare") or p.exercise}
        for position, cell in enumerate(self.cells):
            if position in present or cell.cell_type != "code" and not grade_id(cell):
                continue
            if exercise := self._answers.get(position):
                piece = Piece(Cell(cell.cell_type, ""), position, "stub", exercise.name)
            else:
                piece = self._course_piece(position, was_kept=False)
            later = (i for i, other in enumerate(pieces) if other.position >= position)
            pieces.insert(next(later, len(pieces)), piece)

    def _attach(self, pieces: list[Piece]) -> None:
        """An added cell belongs to the answer or task right above it, or else right below it."""
        owners = {e.position: e.name for e in self.exercises if e.position not in self._tests}
        for direction in (pieces, pieces[::-1]):
            owner = ""
            for piece in direction:
                if piece.origin == "added" or piece.origin == "stub" and not piece.exercise:
                    piece.exercise = piece.exercise or owner
                elif piece.origin != "spare" or not piece.is_code:
                    owner = owners.get(piece.position, "")

    def _damage(self, seen: Counter[int]) -> list[str]:
        marked = self._by_grade_id.items()
        # An answer that has lost its metadata is still there, as an added cell.
        missing = ", ".join(name for name, at in marked if not seen[at] and at not in self._answers)
        repeated = ", ".join(name for name, at in marked if seen[at] > 1)
        found = {
            f"Cells that the notebook lacks were restored: {missing}.": missing,
            f"Cells were duplicated or split: {repeated}.": repeated,
            "Cells were moved; they ran in the student's order.": [*seen] != sorted(seen),
        }
        return [note for note, applies in found.items() if applies]


@functools.lru_cache(maxsize=1024)  # Most cells are the course's, and so the same for everyone.
def _tidied(text: str) -> str:
    """Without blank lines or spaces at the ends of lines. In code, indentation matters."""
    return "\n".join(line.rstrip() for line in text.strip().split("\n") if line.strip())


def _additions(edit: Piece, locked: Piece) -> Piece:
    """What a student added to a locked cell, less what reassigns that cell's own variables."""
    if edit.code.error:
        return edit
    original, lines = analyse(locked.cell.source), edit.cell.source.split("\n")
    known = {statement.text for statement in original.statements}
    new = [statement for statement in edit.code.statements if statement.text not in known]
    clashing = [s for s in new if s.assigns & (original.binds - original.imports)]
    comments = [c for line in lines for c in COMMENT.findall(line) if c not in locked.cell.source]
    source = "\n".join([*comments, *(s.text for s in new if s not in clashing)])
    overruled = frozenset().union(*(statement.assigns for statement in clashing))
    return Piece(replace(edit.cell, source=source), edit.position, "edited", overruled=overruled)
