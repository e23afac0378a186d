"""Lost points that may be the grader's doing: it cannot do all that a student's machine can."""

from collections.abc import Iterator, Mapping

from autograder.assignment import Assignment
from autograder.exercises import Exercise
from autograder.grade.judge.verdicts import Verdict
from autograder.grade.repair.code import analyse
from autograder.grade.repair.rebuild import Submission
from autograder.grade.repair.skipping import Step
from autograder.grade.run.obstacles import obstacle
from autograder.grade.run.session import Session
from linreg.checks.sources import definition, digest
from linreg.checks.visible import VISIBLE

MOST_CHECKS = 20  # saved checks of one exercise that are compared with its code


def doubts(
    lesson: Assignment, submission: Submission, session: Session, verdicts: Mapping[str, Verdict]
) -> list[str]:
    """Why a person must confirm the scores. An ordinary wrong answer gives no cause."""
    affected: dict[str, list[str]] = {}
    for exercise in lesson.coded:
        if lost := [verdicts[test.id] for test in exercise.tests if not verdicts[test.id].passed]:
            cause = next(_obstacles(lesson, exercise, submission, session), "")
            cause = cause or _disagreement(exercise, submission, session, lost)
            if cause := cause or submission.rivals.get(exercise.name, ""):
                affected.setdefault(cause, []).append(f"`{exercise.name}`")
    return [f"{', '.join(names)} lost points, and {cause}" for cause, names in affected.items()]


def _obstacles(
    lesson: Assignment, exercise: Exercise, submission: Submission, session: Session
) -> Iterator[str]:
    """What stood in the way of the answer, or of a statement that goes into it."""
    name, crashes = exercise.name, session.crashes[exercise.name]
    yield from sorted(filter(None, map(obstacle, crashes)))
    at_stake = (submission.uses(name) | {name}) - analyse(lesson.setup).binds
    if name in session.undefined or any(crash.name == "NameError" for crash in crashes):
        at_stake.add("*")  # a failed `import *` may have been meant to give the missing name
    for step, error in session.errors():
        code = step.code
        fails_whole = code.error or code.has_magics or "await " in code.python
        names = code.binds if fails_whole else error.names
        cell = step.piece.cell
        if names & at_stake:
            yield from filter(None, [obstacle(error, cell.source, cell.saved)])


def _disagreement(
    exercise: Exercise, submission: Submission, session: Session, lost: list[Verdict]
) -> str:
    """A check that passed for the student fails here. Forging that earns a look, never a point."""
    answer = submission.answers.get(exercise.name)
    undefined = exercise.name in session.undefined
    failure = next((verdict for verdict in lost if undefined or verdict.case == VISIBLE), None)
    if not answer or not failure:
        return ""
    if undefined and answer.piece.cell.saved.errors & {"NameError", "SyntaxError"}:
        return ""  # The student saw it fail too.
    checked = [check.code for check in submission.passed if check.exercise == exercise.name]
    for code in checked[-MOST_CHECKS:]:
        if answer.code.error or not code:  # there is nothing to compare
            same = undefined
        else:
            same = all(_is_defined(name, each, submission.steps) for name, each in code.items())
        if same:
            here = " ".join((failure.detail or failure.mistake).split())[:200]
            return f"the saved notebook shows a check that passed on the same code (here: {here})"
    return ""


def _is_defined(name: str, wanted: str, steps: list[Step]) -> bool:
    """Whether a cell holds the definition of `name` that has this digest."""
    cells = (step.code.python for step in steps if name in step.code.binds)
    return any(digest(definition(cell, name)) == wanted for cell in cells)
