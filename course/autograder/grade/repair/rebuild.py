"""A submission as the code to run and the answers to mark."""

import builtins
import functools
import itertools
import re
from collections import defaultdict
from dataclasses import dataclass, field

from nbgrader.utils import is_solution

from autograder.assignment import Assignment
from autograder.errors import NeedsPerson
from autograder.exercises import Exercise
from autograder.grade.repair.code import Names, analyse
from autograder.grade.repair.matching import Matcher, Piece
from autograder.grade.repair.reading import Cell
from autograder.grade.repair.saved import PassedCheck
from autograder.grade.repair.skipping import Step, needed
from autograder.grade.repair.written import split_written
from autograder.source_notebook import grade_id

SHELL_LINE = re.compile(r"(^|=)[ \t]*(!|%pip|%conda)", re.MULTILINE)


@dataclass
class Submission:
    steps: list[Step]  # the cells to run
    answers: dict[str, Step]  # the cell that is shown for each attempted exercise
    places: dict[str, int]  # how many steps run before each exercise is tested
    written: dict[str, list[Cell]]  # no entry: certainly unanswered
    prose: list[Piece]  # the student's other text cells
    notes: list[str]
    passed: list[PassedCheck]  # by its saved outputs
    doubts: list[str] = field(default_factory=list)  # why a person must confirm the scores
    rivals: dict[str, str] = field(default_factory=dict)  # by exercise: a doubt, should it fail

    @functools.cached_property
    def _inputs(self) -> dict[str, set[Names]]:
        merged = defaultdict[str, set[Names]](set)
        for step in self.steps:
            for name, inputs in step.code.inputs.items():
                merged[name] |= inputs
        return merged

    def uses(self, name: str) -> set[str]:
        """The global names that go into an answer, directly or not."""
        found, fresh = set[str](), {name}
        while fresh:
            inputs = {names for each in fresh for names in self._inputs.get(each, ())}
            fresh = set[str]().union(*inputs) - found
            found |= fresh
        return found

    def code_behind(self, name: str) -> list[str]:
        """The student's cells that define an answer, or anything that it uses."""
        names = self.uses(name) | {name}
        return [
            s.piece.cell.source.strip() for s in self.steps if s.is_own and s.code.binds & names
        ]

    def place_with_all_it_uses(self, name: str) -> int:
        """Later than the exercise's place, if its answer or what that uses is defined below it."""
        names = self.uses(name) - vars(builtins).keys()
        firsts = _first_bindings(self.steps)
        own = self.steps.index(self.answers[name]) + 1 if name in self.answers else 0
        return max([self.places[name], own, *(firsts.get(each, 0) for each in names)])

    @property
    def work(self) -> list[str]:
        """What a mark depends on. It is empty for an untouched notebook."""
        code = [s.piece.cell.source for s in self.steps if s.is_own]
        text = [cell.source for cells in self.written.values() for cell in cells]
        return code + text if self.answers or text else []


class Rebuilder:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self._matcher = Matcher(assignment)
        cells = assignment.released.cells
        self._first_test = {
            e.name: next(i for i, cell in enumerate(cells) if grade_id(cell) == e.tests[0].id)
            for e in assignment.coded
            if e.tests
        }
        self._course_cells = [
            Piece(Cell("code", cell.source), position, "course")
            for position, cell in enumerate(cells)
            if cell.cell_type == "code" and not is_solution(cell)
        ]
        self._always_defined = analyse(assignment.setup).binds | assignment.exercises.keys()

    def rebuild(self, cells: list[Cell]) -> Submission:
        match = self._matcher.match(cells)
        written, others = split_written(self.assignment, match.pieces)
        steps = self._complete(others)
        own = [step for step in steps if self._is_work(step)]
        named = set().union(*(step.code.binds | step.code.stubs for step in own))
        if not named & self.assignment.exercises.keys():
            raise NeedsPerson(f"it has none of the exercises of {self.assignment.id}")
        to_run = needed(steps, self._always_defined)
        answers, places, rivals, firsts = {}, {}, {}, _first_bindings(steps)
        for exercise in self.assignment.coded:
            name = exercise.name
            end = self._end_of_check(name, steps)
            if answer := _chosen(exercise, own, set(steps[:end])):
                answers[name] = answer
                if firsts.get(name, 0) > end:  # nothing above the check assigns it
                    end = steps.index(answer) + 1
                if _is_answered_and_checked_again(name, steps[end:]):
                    rivals[name] = "it is answered and checked again further down"
            places[name] = len(to_run.intersection(steps[:end]))
        prose = [p for p in others if p.cell.kind != "code" and p.origin == "student"]
        notes = match.notes + _remarks(own, answers)
        passed = [check for cell in cells for check in cell.saved.passed]
        steps = [step for step in steps if step in to_run]
        return Submission(steps, answers, places, written, prose, notes, passed, rivals=rivals)

    def _end_of_check(self, name: str, steps: list[Step]) -> int:
        """How many steps come before the first check of an exercise, with any edit of it."""
        position = self._first_test.get(name)
        found = (i for i, step in enumerate(steps) if step.piece.after == position)
        index = next(found, len(steps))
        following = [(s.piece.after, s.piece.origin) for s in steps[index + 1 : index + 2]]
        return index + 2 if following == [(position, "edited")] else index

    def _is_work(self, step: Step) -> bool:
        answers = step.code.binds & self.assignment.exercises.keys()
        return step.piece.origin == "student" or step.piece.origin == "edited" and bool(answers)

    def _complete(self, pieces: list[Piece]) -> list[Step]:
        """The code cells, with the course's deleted cells back in their places."""
        edited = {piece.after for piece in pieces if piece.origin == "edited"}
        steps = [
            Step(p, analyse(p.cell.source), restored=p.origin == "course" and p.after in edited)
            for p in pieces
            if p.cell.kind == "code"
        ]
        present = {step.piece.after for step in steps if not step.is_own}
        for lost in (piece for piece in self._course_cells if piece.after not in present):
            later = (i for i, step in enumerate(steps) if step.piece.after >= lost.after)
            steps.insert(next(later, len(steps)), Step(lost, analyse(lost.cell.source), True))
        return steps


def _first_bindings(steps: list[Step]) -> dict[str, int]:
    """How many steps run until each name is first assigned."""
    last_first = reversed([*enumerate(steps, 1)])
    return {name: i for i, step in last_first if not step.code.error for name in step.code.binds}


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


def _is_answered_and_checked_again(name: str, later: list[Step]) -> bool:
    rest = itertools.dropwhile(lambda step: name not in step.code.binds, later)
    return any(step.is_own and f'check("{name}"' in step.piece.cell.source for step in rest)


def _remarks(own: list[Step], answers: dict[str, Step]) -> list[str]:
    notes = []
    if elsewhere := [name for name, step in answers.items() if step.piece.answers != name]:
        notes.append(f"Answers were found outside their own cells: {', '.join(elsewhere)}.")
    if any(SHELL_LINE.search(s.piece.cell.source) for s in own if s.code.has_magics):
        notes.append("Magics and shell lines that start a program, such as `%pip`, were skipped.")
    if any("input" in step.code.reads for step in own):
        notes.append("`input()` was answered with an empty line.")
    return notes
