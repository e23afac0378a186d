"""Telling a student's own cells from the course's, whatever happened to their metadata."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Literal

from autograder.assignment import Assignment
from autograder.exercises import Exercise
from autograder.grade.repair.code import analyse, seems_to_define
from autograder.grade.repair.copies import Tests
from autograder.grade.repair.reading import Cell
from autograder.source_notebook import grade_id

LONGEST_REVIVED = 20_000  # characters of a text cell that may turn out to be code


@dataclass(frozen=True)
class Piece:
    """A code cell of the submission, or a Markdown cell that the student wrote."""

    cell: Cell
    after: int  # the position of the source cell that it is, or follows
    origin: Literal["course", "edited", "student"]
    answers: str = ""  # the exercise in whose answer cell it stands


@dataclass
class Match:
    pieces: list[Piece] = field(default_factory=list)
    seen: list[int] = field(default_factory=list)  # source positions, in the submission's order
    notes: list[str] = field(default_factory=list)


def _squeezed(text: str) -> str:
    return " ".join(text.split())


class Matcher:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self._cells = assignment.released.cells
        self._exercises = {
            exercise.position: exercise for exercise in assignment.exercises.values()
        }
        self._by_grade_id = {grade_id(c): i for i, c in enumerate(self._cells) if grade_id(c)}
        self._tests = Tests(self._cells, in_place=True)
        self._by_id = {c.id: i for i, c in enumerate(self._cells) if "id" in c}
        self._by_text: dict[str, list[int]] = {}
        for position, pair in enumerate(zip(self._cells, assignment.notebook.cells, strict=True)):
            if position not in self._exercises:
                for cell in pair:
                    self._by_text.setdefault(_squeezed(cell.source), []).append(position)

    def match(self, cells: list[Cell]) -> Match:
        match, after = Match(), -1
        cells, taken = self._tests.without_copies(cells)
        # A text cell that defines one of these again is an attempt that the student put aside.
        code = (analyse(cell.source) for cell in cells if cell.kind == "code")
        live = set[str]().union(*(each.binds for each in code if not each.error))
        for cell in cells:
            same_text = self._by_text.get(_squeezed(cell.source), []) if cell.source.strip() else []
            position = self._position(cell, [at for at in same_text if at not in taken], after)
            if position is not None:
                match.seen.append(after := position)
            if not cell.source.strip():
                continue
            if position is None:
                self._add(match, Piece(self._revived(match, cell, live), after, "student"))
            elif exercise := self._exercises.get(position):
                self._add(match, self._answer(match, cell, exercise, live))
            else:
                edited = position not in same_text and not cell.as_released
                self._course_cell(match, cell, position, edited)
        match.notes += self._damage(match)
        return match

    def _position(self, cell: Cell, same_text: list[int], after: int) -> int | None:
        if cell.grade_id in self._by_grade_id:
            return self._by_grade_id[cell.grade_id]
        if same_text:
            return next((position for position in same_text if position > after), same_text[0])
        return self._by_id.get(cell.id)

    def _answer(self, match: Match, cell: Cell, exercise: Exercise, live: set[str]) -> Piece:
        if cell.kind != "code" and exercise.name in live and exercise.kind != "written":
            return Piece(cell, exercise.position, "student")
        kind = "markdown" if exercise.kind == "written" else "code"
        if cell.kind != kind:
            match.notes.append(f"The answer cell of `{exercise.name}` was turned back to {kind}.")
        return Piece(replace(cell, kind=kind), exercise.position, "student", exercise.name)

    def _revived(self, match: Match, cell: Cell, live: set[str]) -> Cell:
        """An unmarked text cell that is nothing but code for an exercise was a code cell."""
        if cell.kind == "code" or len(cell.source) > LONGEST_REVIVED:
            return cell
        unanswered = self.assignment.exercises.keys() - live
        if seems_to_define(cell.source).isdisjoint(unanswered):
            return cell
        code = analyse(cell.source)
        if code.error or not code.binds & unanswered:
            return cell
        match.notes.append("A text cell that holds an answer's code was run as code.")
        return replace(cell, kind="code")

    def _course_cell(self, match: Match, cell: Cell, position: int, edited: bool) -> None:
        original = self._cells[position]
        if original.cell_type == "code":
            match.pieces.append(Piece(Cell("code", original.source), position, "course"))
        if edited:
            match.pieces.append(Piece(cell, position, "edited"))
        if (edited or cell.kind != original.cell_type) and grade_id(original):
            match.notes.append(f"`{grade_id(original)}` was not the course's; it was restored.")

    def _add(self, match: Match, piece: Piece) -> None:
        last = match.pieces[-1] if match.pieces else None
        if last and last.origin == "student" and _was_split(last.cell, piece.cell):
            joined = replace(last.cell, source=f"{last.cell.source}\n{piece.cell.source}")
            match.pieces[-1] = replace(last, cell=joined)
            match.notes.append("A cell that was split inside a function was joined again.")
        else:
            match.pieces.append(piece)

    def _damage(self, match: Match) -> list[str]:
        counts = Counter(match.seen)
        marked = self._by_grade_id.items()
        # Without its metadata an answer cell is known only by what it defines.
        expected = [(name, i) for name, i in marked if i not in self._exercises]
        missing = [name for name, position in expected if not counts[position]]
        repeated = [name for name, position in marked if counts[position] > 1]
        notes = (
            [f"Cells that the notebook lacks were restored: {', '.join(missing)}."]
            if missing
            else []
        )
        notes += [f"Cells were duplicated or split: {', '.join(repeated)}."] if repeated else []
        if list(counts) != sorted(counts):
            notes.append("Cells were moved; they ran in the student's order.")
        return notes


def _was_split(first: Cell, second: Cell) -> bool:
    if not first.kind == second.kind == "code" or "def " not in first.source:
        return False
    indented = second.source.lstrip("\n")[0] in " \t"
    if not (indented or analyse(first.source).error and analyse(second.source).error):
        return False
    # An indented cell that runs alone, after a finished function, is a cell of its own.
    is_whole = "return" not in second.source or second.source.lstrip().startswith("def ")
    alone = is_whole and not analyse(second.source).error
    if alone and "return " in first.source.rpartition('"""')[2]:
        return False
    return not analyse(f"{first.source}\n{second.source}").error
