"""A submission as the code to run and the answers to mark."""

from dataclasses import dataclass, field

from nbgrader.utils import is_grade, is_solution

from autograder.errors import NeedsPerson
from autograder.grade.repair.code import Code, analyse
from autograder.grade.repair.matching import Matcher, Piece
from autograder.grade.repair.reading import Cell
from autograder.grade.repair.written import split_written
from autograder.lesson import SETUP, Exercise, Lesson, grade_id


@dataclass(eq=False)
class Step:
    """A cell to run."""

    piece: Piece
    code: Code
    outputs: list[dict[str, object]] = field(default_factory=list)


@dataclass
class Submission:
    steps: list[Step]
    answers: dict[str, Step]  # the cell that counts for each attempted exercise
    # Each exercise is tested with the variables as they stood after this step, as in Run All.
    tested_after: dict[str, Step]
    written: dict[str, list[Cell]]  # no entry: certainly unanswered
    prose: list[Piece]  # the student's other text cells
    notes: list[str]
    doubts: list[str] = field(default_factory=list)  # why a person must confirm the scores

    def uses(self, name: str) -> set[str]:
        """The global names that an answer may depend on."""
        return _closure([self.answers[name]], self.steps, set())[1]

    @property
    def work(self) -> list[str]:
        """What a mark depends on. It is empty for an untouched notebook."""
        code = [s.piece.cell.source for s in self.steps if s.piece.origin != "course"]
        text = [cell.source for cells in self.written.values() for cell in cells]
        return code + text if self.answers or text else []


class Rebuilder:
    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self._matcher = Matcher(lesson)
        cells = lesson.released.cells
        self._first_test = {
            e.name: next(i for i, cell in enumerate(cells) if grade_id(cell) == e.tests[0].id)
            for e in lesson.coded
            if e.tests
        }
        self._lesson_cells = [
            Piece(Cell("code", cell.source), position, "course")
            for position, cell in enumerate(cells)
            if cell.cell_type == "code" and not (is_grade(cell) or is_solution(cell))
            if grade_id(cell) != SETUP
        ]
        self._always_defined = analyse(lesson.setup).binds | lesson.exercises.keys()

    def rebuild(self, cells: list[Cell]) -> Submission:
        match = self._matcher.match(cells)
        written, others = split_written(self.lesson, match.pieces)
        steps = [Step(p, analyse(p.cell.source)) for p in self._complete(others)]
        own = [step for step in steps if self._is_work(step)]
        named = set().union(*(step.code.binds | step.code.stubs for step in own))
        if not named & self.lesson.exercises.keys():
            raise NeedsPerson(f"it has none of the exercises of {self.lesson.assignment}")
        # The course's own cells mostly draw. One runs only if the student uses what it defines.
        needed = set(_closure(own, steps, set(self._always_defined))[0])
        answers, tested_after = {}, {}
        for exercise in self.lesson.coded:
            test = self._first_test.get(exercise.name)
            end = next((i for i, s in enumerate(steps) if s.piece.after == test), len(steps))
            if answer := _chosen(exercise, own, set(steps[:end])):
                answers[exercise.name] = answer
                reached = steps[: max(end, steps.index(answer) + 1)]
                tested_after[exercise.name] = next(s for s in reversed(reached) if s in needed)
        prose = [p for p in others if p.cell.kind != "code" and p.origin == "student"]
        notes = match.notes + _remarks(cells, own, answers)
        steps = [step for step in steps if step in needed]
        return Submission(steps, answers, tested_after, written, prose, notes)

    def _is_work(self, step: Step) -> bool:
        answers = step.code.binds & self.lesson.exercises.keys()
        return step.piece.origin == "student" or step.piece.origin == "edited" and bool(answers)

    def _complete(self, pieces: list[Piece]) -> list[Piece]:
        """The code cells, with deleted lesson cells back in their places."""
        code = [piece for piece in pieces if piece.cell.kind == "code"]
        present = {piece.after for piece in code if piece.origin == "course"}
        for missing in (piece for piece in self._lesson_cells if piece.after not in present):
            later = (i for i, piece in enumerate(code) if piece.after >= missing.after)
            code.insert(next(later, len(code)), missing)
        return code


def _chosen(exercise: Exercise, own: list[Step], before_test: set[Step]) -> Step | None:
    """The definition in force at the exercise's check or, if there is none, the last one."""
    name = exercise.name
    return max(
        reversed([step for step in own if name in step.code.binds]),
        key=lambda step: (
            (
                name in step.code.functions or step.piece.answers == name and not step.code.error,
                not step.code.error,
                step in before_test,
            )
            if exercise.kind == "function"
            else (not step.code.error, step in before_test)
        ),
        default=None,
    )


def _closure(start: list[Step], steps: list[Step], given: set[str]) -> tuple[list[Step], set[str]]:
    """`start` with every step that binds what they read, directly or not, and the names read."""
    found, names = set(start), set[str]()
    while fresh := set().union(*(step.code.reads for step in found)) - names - given:
        names |= fresh
        found |= {step for step in steps if step.code.binds & fresh}
    return [step for step in steps if step in found], names


def _remarks(cells: list[Cell], own: list[Step], answers: dict[str, Step]) -> list[str]:
    notes = []
    if elsewhere := [name for name, step in answers.items() if step.piece.answers != name]:
        notes.append(f"Answers were found outside their own cells: {', '.join(elsewhere)}.")
    if any(step.code.has_magics for step in own):
        notes.append("Magics and shell lines, such as `%pip`, were skipped.")
    if any("input" in step.code.reads for step in own):
        notes.append("`input()` was answered with an empty line.")
    if any("BEGIN SOLUTION" in cell.source or "BEGIN HIDDEN" in cell.source for cell in cells):
        notes.append("The notebook holds markers that only the instructor's source has.")
    return notes
