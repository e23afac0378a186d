"""Whether a lesson can be solved as it stands: by its own solutions, on its course's data."""

import builtins
import contextlib
import io
import os
import sys
import tempfile
import warnings
from ast import Module
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest import mock

import matplotlib

import linreg
from autograder.assignment import Assignment
from autograder.author.made_up import filled_in, model_answers
from autograder.code_names import analyse
from autograder.course import Course
from autograder.dropping import statements
from autograder.errors import UserError
from autograder.files import write_whole
from autograder.grade.assignment_grader import AssignmentGrader
from autograder.grade.judge.lesson_tests import LessonTests
from autograder.grade.run.launchers import Unconfined
from linreg.checks import latest
from linreg.checks.notices import Status

READS_NO_DATA = ("linreg.checks", "linreg.plots")


@contextlib.contextmanager
def current_data() -> Iterator[None]:
    """Import the lessons' helpers afresh for a while.

    They read data once, from the working folder. A process that lives long, as the formgrader's
    does, would otherwise go on using an earlier file or another course's.
    """
    matplotlib.use("agg")  # or a test that draws would open a window
    earlier = _forget_helpers()
    try:
        yield
    finally:
        _forget_helpers()
        sys.modules.update(earlier)
        vars(linreg).update({n.split(".")[1]: m for n, m in earlier.items() if n.count(".") == 1})


def _forget_helpers() -> dict[str, ModuleType]:
    names = [n for n in sys.modules if n.startswith("linreg.") and not n.startswith(READS_NO_DATA)]
    for name in names:
        vars(linreg).pop(name.split(".")[1], None)
    return {name: sys.modules.pop(name) for name in names}


def missing_names(assignment: Assignment) -> Iterator[str]:
    """A sentence for each name that a solution or a test uses, and that nothing gives it."""
    setup = analyse(assignment.test_setup)
    known = setup.binds.union(vars(builtins), assignment.exercises)
    users = {"A supplied function": assignment.supplied}
    for exercise in assignment.coded:
        known |= analyse(exercise.solution).binds
        users[f"The model solution of {exercise.name}"] = exercise.solution
        users |= {f"The test {test.id}": test.source for test in exercise.tests}
    for user, code in ((user, analyse(source)) for user, source in users.items()):
        for name in sorted(code.reads - code.binds - known):
            yield (
                f"{user} needs {name}, which the notebook does not define. If you dropped it, keep "
                "it as a supplied cell: its finished code, without the solution markers, in an "
                "ordinary code cell. Or drop what needs it too."
            )


def require_solvable(course: Course, assignment: Assignment) -> None:
    """Refuse an assignment in which a model solution loses points."""
    if (
        faults := _plain_faults(course, assignment)
        if assignment.plain
        else _lesson_faults(assignment)
    ):
        raise UserError("\n".join([f"{assignment.id} cannot be solved as it stands.", *faults]))


def _plain_faults(course: Course, assignment: Assignment) -> list[str]:
    # The code is the instructor's own, and releases can be built where nothing can be confined.
    failures = AssignmentGrader(course, assignment).model_failures(Unconfined(course.root))
    return [f"Its own solution fails {test}: {cause}" for test, cause in failures]


def _lesson_faults(assignment: Assignment) -> list[str]:
    try:
        tests = LessonTests(assignment)
        model = {e.name: tests.answer(e, e.solution) for e in assignment.coded}
        faults = [
            f"The model solution of {exercise.name} fails {failure.case!r}: {failure}"
            for exercise in assignment.coded
            if (failure := tests.first_failure(exercise, model[exercise.name]))
        ]
    except UserError as error:
        faults = [str(error)]
    return faults and ([*missing_names(assignment)] or faults)


def stalled_cells(assignment: Assignment, files: Mapping[str, bytes]) -> Iterator[str]:
    """A sentence for each cell of the solved release that crashes, or that is left waiting."""
    from matplotlib import pyplot

    namespace: dict[str, Any] = {"__name__": "__main__", "display": print}
    latest.checked.clear()
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            write_whole(Path(folder, name), content)
        for cell in filled_in(assignment, model_answers(assignment)).cells:
            if cell.cell_type == "code" and (fault := _run(cell.source, namespace, folder)):
                start = cell.source.strip().partition("\n")[0]
                yield f"With the model solutions, the cell that begins {start!r} {fault}"
            pyplot.close("all")


def _run(source: str, namespace: dict[str, Any], folder: str) -> str:
    with (
        mock.patch.dict(os.environ, NBGRADER_EXECUTION="validate"),
        contextlib.chdir(folder),
        contextlib.redirect_stdout(io.StringIO()) as printed,
        warnings.catch_warnings(action="ignore"),
    ):
        try:
            exec(compile(Module(statements(source), []), "cell", "exec"), namespace)
        except Exception as error:
            return f"crashes: {error!r}"
    _, waits, reason = printed.getvalue().partition(f"{Status.WAITING.value}. ")
    return waits and f"waits for ever: {reason.splitlines()[0]}"
