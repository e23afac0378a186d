"""One notebook of a submission: the code to run, its answers, and what each depends on."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePath

from autograder.code_names import ANY_NAME, BUILT_IN, Statement
from autograder.exercises import Exercise
from autograder.grade.repair.aligning import Aligner
from autograder.grade.repair.pieces import Piece
from autograder.grade.repair.reading import Cell
from autograder.grade.repair.skipping import needed


class Submission:
    def __init__(self, aligner: Aligner, cells: list[Cell]) -> None:
        self.aligner, self.assignment = aligner, aligner.assignment
        self.exercises, self.cells = aligner.exercises, cells
        self.pieces, self.notes = aligner.align(cells)
        self.own = [piece for piece in self.pieces if piece.is_own]
        self.files: dict[str, bytes] = {}  # the student's other files, by path from this notebook
        # By exercise: the cells that answer it. One that is surely unanswered has no entry, and
        # an empty list means that a person must look for the written answer.
        self.answers = {e.name: found for e in self._written if (found := self._beside(e))}
        for exercise in self._written:
            if exercise.name not in self.answers and self._may_be_elsewhere(exercise):
                self.answers[exercise.name] = self._in_prose_nearby(exercise)
        # A lesson's answer in words that was typed into a code cell is not run.
        words = {p for found in self.answers.values() for p in found if p.is_text}
        code = [p for p in self.pieces if p.is_code and (self.assignment.plain or p not in words)]
        to_run = needed(code, self.assignment)
        # The code cells to run, in order. A "place" is a number of steps that have run.
        self.steps = [piece for piece in code if piece in to_run]
        self._index = {piece: index for index, piece in enumerate(self.pieces)}
        for exercise in (e for e in self.exercises if e.kind != "written"):
            if (
                found := self._beside(exercise)
                if self.assignment.plain
                else self._defined(exercise)
            ):
                self.answers[exercise.name] = found

    @property
    def has_work(self) -> bool:
        """False for an untouched notebook, even one with a name or some scratch work in it."""
        tested = {ANY_NAME}.union(*self.aligner.tested_names.values())
        tested -= self.modules_of_course
        answers = (piece for found in self.answers.values() for piece in found)
        return any(piece.is_own for piece in answers) or any(
            piece.is_own and piece.code.binds & tested for piece in self.steps
        )

    @functools.cached_property
    def modules_of_course(self) -> set[str]:
        """The names that the course's own cells import."""
        cells = (piece for piece in self.pieces if piece.is_code and piece.origin == "course")
        return set().union(*(piece.code.imports for piece in cells))

    @functools.cached_property
    def modules(self) -> set[str]:
        return self.modules_of_course.union(*(step.code.imports for step in self.steps))

    def test_piece(self, test_id: str) -> Piece:
        position = self.aligner.test_positions[test_id]
        return next(p for p in self.pieces if (p.position, p.origin) == (position, "course"))

    def place_of(self, piece: Piece) -> int:
        """How many steps run before it."""
        return sum(self._index[step] < self._index[piece] for step in self.steps)

    def names_behind(self, exercise: Exercise) -> set[str]:
        """The global names that go into an answer, directly or not, and its own."""
        found, fresh = set[str](), {*self.aligner.tested_names[exercise.name]}
        if exercise.kind == "written":
            code = (piece.code for piece in self.answers.get(exercise.name, []) if piece.is_code)
            fresh = set().union(*(each.reads | each.binds for each in code))
        followed = set[Statement]()
        while fresh:
            found |= fresh
            statements = {s for name in fresh for s in self._changing.get(name, ())} - followed
            followed |= statements
            fresh = set[str]().union(*(statement.uses for statement in statements)) - found
        return found

    def all_behind(self, exercise: Exercise) -> set[Statement]:
        """The statements that go into an answer, whoever wrote them."""
        names = self.names_behind(exercise) | {ANY_NAME}
        return {statement for name in names for statement in self._changing.get(name, ())}

    def statements_behind(self, exercise: Exercise) -> list[Statement]:
        """The student's own statements that go into an answer, in the notebook's order."""
        behind = self.all_behind(exercise)
        return [s for p in self.steps if p.is_own for s in p.code.statements if s in behind]

    def later_changes(self, exercise: Exercise, place: int) -> dict[int, Piece]:
        """By their places, the steps from `place` on that may complete or correct an answer.

        Such a step defines a name that the answer uses and that was still undefined, or it is
        the student's own and defines that name again. A step's key is the place just after it.
        """
        names = self.names_behind(exercise) - BUILT_IN | {ANY_NAME}
        undefined = names.difference(*(step.code.binds for step in self.steps[:place]))
        return {
            later: step
            for later, step in enumerate(self.steps[place:], place + 1)
            if step.code.binds
            & (names - step.code.imports | undefined if step.is_own else undefined)
            and not step.code.error
        }

    def definition(self, exercise: Exercise, place: int) -> Piece | None:
        """The cell whose definition of a lesson's answer holds at `place`, or else the last one."""
        name, above = exercise.name, set(self.steps[:place])

        def fitness(piece: Piece) -> tuple[bool, ...]:
            # `rss = rss(H, y, theta)` binds the name too, but defines no function.
            is_in_its_cell = piece.origin == "answer" and piece.exercise == name
            is_function = name in piece.code.functions or is_in_its_cell and not piece.code.error
            return exercise.kind == "function" and is_function, not piece.code.error, piece in above

        candidates = (p for p in self.steps if p.origin not in ("course", "spare"))
        return max(
            reversed([p for p in candidates if name in p.code.binds]), key=fitness, default=None
        )

    def check_place(self, exercise: Exercise) -> int:
        """How many steps run before an exercise's first test."""
        if not exercise.tests:
            return len(self.steps)
        return self.place_of(self.test_piece(exercise.tests[0].id))

    @functools.cached_property
    def _written(self) -> list[Exercise]:
        return [exercise for exercise in self.exercises if exercise.kind == "written"]

    @functools.cached_property
    def _changing(self) -> dict[str, list[Statement]]:
        """By name, the statements that assign it or may change the object behind it."""
        found = defaultdict(list)
        for statement in (each for step in self.steps for each in step.code.statements):
            # Calling a module's function, as in `np.sum(…)`, does not change the module.
            changed = (statement.may_change | statement.changes_when_called) - self.modules
            for name in statement.assigns | changed:
                found[name].append(statement)
        return found

    def _defined(self, exercise: Exercise) -> list[Piece]:
        found = self.definition(exercise, self.check_place(exercise))
        return [found] if found else []

    def _beside(self, exercise: Exercise) -> list[Piece]:
        """The student's cells at an exercise. A lesson's written answers are only text."""
        here = (piece for piece in self.own if piece.exercise == exercise.name)
        return [piece for piece in here if self.assignment.plain or piece.is_text]

    def _in_prose_nearby(self, exercise: Exercise) -> list[Piece]:
        """Text that was typed into the question, or into the paragraph below the answer's cell."""
        places = (exercise.position - 1, exercise.position + 1)
        taken = {piece for found in self.answers.values() for piece in found}
        near = (p for p in self.own if p.position in places and p.position >= 0 and p not in taken)
        source = self.aligner.cells
        return [p for p in near if not p.is_code and source[p.position].cell_type == "markdown"]

    def _may_be_elsewhere(self, exercise: Exercise) -> bool:
        """Whether a person should look for a written answer that is not in its place."""
        if not exercise.stub and self.cells:  # a task, which may be done anywhere
            return True
        answers = {piece for found in self.answers.values() for piece in found}
        others = [p for p in self.own if p.origin != "answer" and p not in answers]
        if self.assignment.plain:
            # Its answers may be code, and its first cells often take the student's name.
            above = (e.position for e in self.exercises if e.position < exercise.position)
            start = max(above, default=-2)
            others = [
                p for p in others if p.position > start and not (p.origin == "edited" and p.is_code)
            ]
        else:
            near = range(exercise.position - 1, exercise.position + 2)
            others = [p for p in others if p.position in near or p.origin == "added" and p.is_text]
        if others:
            return True
        # If its cell is gone, it may have been merged into another answer.
        is_there = any(p.exercise == exercise.name and p.cell.source for p in self.pieces)
        return bool(answers) and not is_there


def words_in(statements: Iterable[Statement]) -> set[str]:
    return set().union(*(statement.words for statement in statements))


def names_file(words: set[str], file: str) -> bool:
    """Whether code that has these words in its strings and imports may open the file."""
    parts = set(re.findall(r"\w+", PurePath(file).stem))
    return bool(parts) and parts <= words
