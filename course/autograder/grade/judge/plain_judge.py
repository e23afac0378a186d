"""Scoring a plain assignment by nbgrader's own rule. Its tests run among the student's cells."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

import nbformat
from nbgrader.utils import determine_grade

from autograder.code_names import analyse
from autograder.exercises import Exercise, Test
from autograder.grade.judge.verdicts import Doubt, Judgement, Verdict, answered_twice
from autograder.grade.repair.pieces import Piece
from autograder.grade.repair.submission import Submission
from autograder.grade.run.kernel import Ran
from autograder.grade.run.run_all import Bench, RunAll
from autograder.store.records import NOT_STARTED

ONLY_STDERR = "text was printed to stderr, for which nbgrader gives a test 0"


class PlainJudge:
    def judge(self, bench: Bench, submission: Submission) -> Judgement:
        steps = submission.steps if submission.cells else []  # none, if it was not handed in
        shown = tested = _finished(RunAll(bench, steps, for_outputs=True), len(steps))
        if any(step.with_hidden_tests for step in steps):
            (tested := RunAll(bench, steps)).learn_from(shown)
            _finished(tested, len(steps))
        for step in steps:
            step.outputs = (shown if step.is_own else tested).ran[step].outputs
        judgement = Judgement(ran=tested.ran, notes=shown.notes + tested.notes)
        for exercise in submission.exercises:
            is_blank = exercise.stub and exercise.name not in submission.answers
            for test in exercise.tests:
                ran = tested.ran.get(submission.test_piece(test.id))
                verdict = _verdict(test, ran, NOT_STARTED if is_blank else "")
                judgement.verdicts[test.id] = verdict
                judgement.errors.setdefault(exercise.name, []).extend(ran.errors if ran else [])
                if verdict.detail == ONLY_STDERR:
                    cause = f"{test.id} failed only because {ONLY_STDERR}"
                    judgement.doubts.append(Doubt(cause, exercise.name))
        if steps:
            judgement.doubts += _answered_twice(bench, submission, judgement, tested)
        return judgement


def _finished(run: RunAll, steps: int) -> RunAll:
    with run:
        if steps:
            run.reach(steps)
    return run


def _verdict(test: Test, ran: Ran | None, mistake: str = "") -> Verdict:
    score = _score(test.points, ran) if ran else 0
    detail = "".join(f"{error.name}: {error.text}" for error in (ran.errors if ran else [])[:1])
    if ran and not detail and any(output.get("name") == "stderr" for output in ran.outputs):
        detail = ONLY_STDERR  # Jupyter shows such a test as passed.
    if score == test.points:
        return Verdict(not detail, score, detail=detail)
    return Verdict(False, score, f"the test `{test.id.rpartition('/')[2]}`", mistake, detail=detail)


def _score(points: float, ran: Ran) -> float | None:
    """None where the test gives more than its points, which nbgrader refuses."""
    cell: dict[str, Any] = {"cell_type": "code", "outputs": ran.outputs}
    cell["metadata"] = {"nbgrader": {"grade": True, "points": points}}
    try:
        return determine_grade(nbformat.from_dict(cell))[0]
    except (KeyError, ValueError):
        return None


def _answered_twice(
    bench: Bench, submission: Submission, judgement: Judgement, tested: RunAll
) -> list[Doubt]:
    """Run tests again below the added cells that may correct their answers.

    The new score is left to a person: a cell of the course may have given the answer away by then.
    """
    steps, repeats = [*submission.steps], dict[Piece, tuple[Exercise, Test]]()
    for exercise in (e for e in submission.exercises if e.tests):
        if below := _last_correction(submission, exercise, judgement):
            copies = {replace(submission.test_piece(t.id)): (exercise, t) for t in exercise.tests}
            steps[steps.index(below) + 1 : steps.index(below) + 1] = copies
            repeats |= copies
    if not repeats:
        return []
    (again := RunAll(bench, steps)).learn_from(tested)
    _finished(again, max(map(steps.index, repeats)) + 1)
    gains = defaultdict[str, float](float)
    for copy, (exercise, test) in repeats.items():
        score, first = _score(test.points, again.ran[copy]), judgement.verdicts[test.id].score
        gains[exercise.name] += (score or 0) - (first or 0)
    return [
        answered_twice(name)
        for name, gain in gains.items()
        if gain > 0 or gain < 0 and _has_passed(submission.assignment.exercises[name], judgement)
    ]


def _has_passed(exercise: Exercise, judgement: Judgement) -> bool:
    return all(judgement.verdicts[test.id].passed for test in exercise.tests)


def _last_correction(submission: Submission, exercise: Exercise, judged: Judgement) -> Piece | None:
    changes = submission.later_changes(exercise, submission.check_place(exercise)).values()
    # Another exercise may well use the same names for its own answer.
    cells = [c for c in changes if c.origin in ("added", "edited") or c.exercise == exercise.name]
    if _has_passed(exercise, judged):
        # Experiments with a right function are harmless, but a new value is a second answer.
        model = analyse(exercise.solution)
        values = model.binds - model.functions - model.imports if model.only_defines else ()
        cells = [c for c in cells if c.code.only_defines and any(map(c.answers, values))]
    return cells[-1] if cells else None
