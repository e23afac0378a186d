"""One notebook of a submission: the code to run, and the cells that answer each exercise."""

from autograder.code_names import ANY_NAME, BUILT_IN, Statement
from autograder.exercises import Exercise
from autograder.grade.repair.aligning import Aligner
from autograder.grade.repair.dependencies import Dependencies
from autograder.grade.repair.pieces import Piece
from autograder.grade.repair.reading import Cell
from autograder.grade.repair.skipping import needed
from autograder.grade.repair.written import written_answers


class Submission:
    """Its `steps` are the code cells to run. A "place" is a number of steps that have run."""

    def __init__(self, aligner: Aligner, cells: list[Cell]) -> None:
        self.aligner, self.assignment = aligner, aligner.assignment
        self.exercises, self.cells = aligner.exercises, cells
        self.pieces, self.notes = aligner.align(cells)
        self.own = [piece for piece in self.pieces if piece.is_own]
        self._of_course = {p.position: p for p in reversed(self.pieces) if p.origin == "course"}
        self.files: dict[str, bytes] = {}  # the student's other files, by path from this notebook
        # By exercise, the cells that answer it. One that is surely unanswered has no entry.
        self.answers = written_answers(aligner, self.pieces) if cells else {}
        # A lesson's answer in words that was typed into a code cell is not run.
        in_words = set() if self.assignment.plain else self.answering
        code = [piece for piece in self.pieces if piece.is_code and piece not in in_words]
        to_run = needed(code, self.assignment)
        self.steps = [piece for piece in code if piece in to_run]
        self.course_imports = set[str]().union(*(p.code.imports for p in code if not p.is_own))
        self.modules = self.course_imports.union(*(step.code.imports for step in self.steps))
        self._dependencies = Dependencies(self.steps, self.modules)
        for exercise in (e for e in self.exercises if e.kind != "written"):
            if found := self._code_answer(exercise):
                self.answers[exercise.name] = found

    @property
    def answering(self) -> set[Piece]:
        return {piece for found in self.answers.values() for piece in found}

    @property
    def has_work(self) -> bool:
        """False for an untouched notebook, even one with a name or some scratch work in it."""
        tested = {ANY_NAME}.union(*self.aligner.tested_names.values()) - self.course_imports
        defining = {piece for piece in self.steps if piece.code.binds & tested}
        return any(piece.is_own for piece in self.answering | defining)

    def test_piece(self, test_id: str) -> Piece:
        return self._of_course[self.aligner.test_positions[test_id]]

    def check_place(self, exercise: Exercise) -> int:
        """The place of an exercise's first test."""
        return self._place_of(self.test_piece(exercise.tests[0].id) if exercise.tests else None)

    def last_place(self, exercise: Exercise) -> int:
        """The place after its last test and the last cell of its answer."""
        cells = [
            *self.answers.get(exercise.name, []),
            *(self.test_piece(t.id) for t in exercise.tests),
        ]
        if not cells:
            return 0
        last = max(cells, key=self.pieces.index)
        return self._place_of(last) + (last in self.steps)

    def names_behind(self, exercise: Exercise) -> set[str]:
        return self._dependencies.names_behind(self._names(exercise))

    def statements_behind(self, exercise: Exercise) -> set[Statement]:
        """Those that go into an answer, whoever wrote them."""
        names, places = self._names(exercise), {self.last_place(exercise)}
        if exercise.tests:
            places.add(self.check_place(exercise))
        return set().union(*(self._dependencies.statements_behind(names, at) for at in places))

    def own_statements_behind(self, exercise: Exercise) -> list[Statement]:
        behind = self.statements_behind(exercise)
        return [s for p in self.steps if p.is_own for s in p.code.statements if s in behind]

    def later_changes(self, exercise: Exercise, place: int) -> dict[int, Piece]:
        """The steps from `place` on that may complete or correct an answer, by the place after.

        Such a step defines a name that the answer uses and that was still undefined. Or it is the
        student's own, and changes the answer or defines one of those names again.
        """
        names = (self.names_behind(exercise) - BUILT_IN) | {ANY_NAME}
        undefined = names.difference(*(step.code.binds for step in self.steps[:place]))
        tested = self._names(exercise) - self.course_imports

        def is_change(step: Piece) -> bool:
            code = step.code
            if code.error or code.binds & undefined:
                return not code.error
            in_place = (statement.assigns | statement.may_change for statement in code.statements)
            redefined = (code.binds - code.imports) & names
            return step.is_own and bool(redefined or (tested - code.stubs) & set().union(*in_place))

        return {at: s for at, s in enumerate(self.steps[place:], place + 1) if is_change(s)}

    def definition(self, exercise: Exercise, place: int) -> Piece | None:
        """The cell whose definition of a lesson's answer holds at `place`, or else the last one."""
        name, above = exercise.name, set(self.steps[:place])

        def fitness(piece: Piece) -> tuple[bool, ...]:
            # `rss = rss(H, y, theta)` binds the name too, but defines no function.
            is_in_its_cell = piece.origin == "answer" and piece.exercise == name
            is_function = name in piece.code.functions or (is_in_its_cell and not piece.code.error)
            return exercise.kind == "function" and is_function, not piece.code.error, piece in above

        candidates = (p for p in reversed(self.steps) if p.origin not in ("course", "spare"))
        return max((p for p in candidates if name in p.code.binds), key=fitness, default=None)

    def _code_answer(self, exercise: Exercise) -> list[Piece]:
        """A lesson's is found by the name that it defines, and a plain one's by where it stands."""
        if self.assignment.plain:
            return [piece for piece in self.own if piece.exercise == exercise.name]
        found = self.definition(exercise, self.check_place(exercise))
        return [found] if found else []

    def _names(self, exercise: Exercise) -> set[str]:
        """Those that its tests read or, if a person marks it, that its own code does."""
        if exercise.kind != "written":
            return self.aligner.tested_names[exercise.name]
        code = (piece.code for piece in self.answers.get(exercise.name, []) if piece.is_code)
        return set().union(*(each.reads | each.binds for each in code))

    def _place_of(self, piece: Piece | None) -> int:
        """How many steps run before the cell. Without one, all of them."""
        above = self.pieces[: self.pieces.index(piece)] if piece else self.pieces
        return len({*above}.intersection(self.steps))
