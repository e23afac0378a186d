"""A lesson's test cells, run on one answer at a time."""

import ast
import contextlib
import io
import os
from collections.abc import Iterator, Mapping
from types import CodeType
from typing import Any
from unittest import mock

from autograder.assignment import Assignment
from autograder.bank import Bank
from autograder.code_names import analyse
from autograder.errors import GraderFault, NeedsPerson, UserError
from autograder.exercises import Exercise, Test
from linreg.checks.diagnosis import Symptom, symptom
from linreg.checks.expectations import CHANGED, NO_RETURN
from linreg.checks.failures import Failure


class LessonTests:
    def __init__(self, lesson: Assignment) -> None:
        self.lesson, self._is_inside = lesson, False
        self._code = {test.id: _compile(test) for e in lesson.coded for test in e.tests}
        self._imports = self._execute({"__name__": "__main__"}, "setup", lesson.test_setup)
        # A supplied function is defined anew beside the solutions, since it may call one.
        sources = {"a supplied cell": lesson.supplied} | {e.name: e.solution for e in lesson.coded}
        self._solutions = {name: compile(code, name, "exec") for name, code in sources.items()}

    def model(self, last: str = "") -> dict[str, Any]:
        """A fresh namespace that holds the model solutions, as far as the one named `last`."""
        namespace = dict(self._imports)
        for name, solution in self._solutions.items():
            self._execute(namespace, name, solution)
            if name == last:
                break
        return namespace

    def answer(self, exercise: Exercise, source: str) -> Any:
        """What `source` defines, after the model's earlier answers. Only for trusted code."""
        return self._execute(self.model(exercise.name), exercise.name, source)[exercise.name]

    def run(
        self, exercise: Exercise, test: Test, answer: Any, given: Mapping[str, Any] | None = None
    ) -> Failure | None:
        """A test sees the setup cell's imports, its answer, and the `given` answers to questions.

        Without `given`, it sees the model's answers to those questions.
        """
        if given is None:
            given = {e.name: self.model(e.name)[e.name] for e in self.questions_in(exercise, test)}
        try:
            with self.as_grader():
                exec(self._code[test.id], {**self._imports, **given, exercise.name: answer})
        except Failure as failure:
            return failure
        except (GraderFault, NeedsPerson):
            raise
        except (OSError, MemoryError, ImportError) as error:
            raise GraderFault(f"{test.id} could not run: {error!r}") from error
        except Exception as error:  # a plain `assert`, or a result that the test cannot use
            return Failure(f"{type(error).__name__}: {error}")
        return None

    def questions_in(self, exercise: Exercise, test: Test) -> list[Exercise]:
        """The earlier questions whose answers the test uses."""
        earlier = (e for e in self.lesson.coded if e.position < exercise.position)
        return [e for e in earlier if e.kind == "question" and e.name in analyse(test.source).reads]

    def first_failure(self, exercise: Exercise, answer: Any) -> Failure | None:
        failures = (self.run(exercise, test, answer) for test in exercise.tests)
        return next((failure for failure in failures if failure is not None), None)

    def symptoms(self, bank: Bank, exercise: Exercise) -> list[Symptom]:
        """How each of the exercise's known mistakes first fails."""
        found = []
        for answer in bank.wrong:
            if answer.exercise == exercise.name:
                failure = self.first_failure(exercise, self.answer(exercise, answer.source))
                # These two slips leave no result by which to tell one mistake from another.
                if failure and failure.results and failure.slip not in (CHANGED, NO_RETURN):
                    found.append(symptom(failure, answer.text))
        return found

    def _execute(
        self, namespace: dict[str, Any], name: str, code: str | CodeType
    ) -> dict[str, Any]:
        try:
            with self.as_grader():
                exec(code, namespace)
        except Exception as error:
            raise UserError(f"{self.lesson.path}: the code of {name} fails: {error!r}") from error
        return namespace

    @contextlib.contextmanager
    def as_grader(self) -> Iterator[None]:
        """The surroundings that tests expect. Entering them once for many tests saves time."""
        if self._is_inside:
            yield
            return
        with (
            mock.patch.dict(os.environ, NBGRADER_EXECUTION="autograde"),
            mock.patch.object(self, "_is_inside", True),
            contextlib.chdir(self.lesson.path.parent),
            contextlib.redirect_stdout(io.StringIO()),
        ):
            yield


def _compile(test: Test) -> CodeType:
    try:
        tree = ast.parse(test.source, test.id)
    except SyntaxError as error:
        raise UserError(f"The test cell {test.id} is not plain Python: {error}.") from error
    if tree.body and isinstance(last := tree.body[-1], ast.Expr):
        # nbgrader gives full points to a cell that ends in False, -1 or np.float64(0).
        message = "a test cell must assert, not end in a value"
        tree.body[-1:] = ast.parse(f"assert ({ast.unparse(last)}) is None, {message!r}").body
    return compile(tree, test.id, "exec")
