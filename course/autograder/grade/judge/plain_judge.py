"""Scoring a plain assignment by nbgrader's own rule. Its tests run among the student's cells."""

from dataclasses import replace
from typing import Any

import nbformat
from nbgrader.utils import determine_grade

from autograder.code_names import analyse
from autograder.exercises import Exercise, Test
from autograder.grade.judge.verdicts import MOST_PLACES, Doubt, Judgement, Verdict, answered_twice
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
    steps, repeats = [*submission.steps], list[tuple[Exercise, list[Piece]]]()
    for exercise in (e for e in submission.exercises if e.tests):
        for cell in _second_answers(submission, exercise, judgement)[:MOST_PLACES]:
            copies = [replace(submission.test_piece(test.id)) for test in exercise.tests]
            steps[steps.index(cell) + 1 : steps.index(cell) + 1] = copies
            repeats.append((exercise, copies))
    if not repeats:
        return []
    (again := RunAll(bench, steps)).learn_from(tested)
    _finished(again, max(steps.index(copies[-1]) for _, copies in repeats) + 1)
    doubts = []
    for exercise, copies in repeats:
        pairs = zip(exercise.tests, copies, strict=True)
        later = sum(_score(test.points, again.ran[copy]) or 0 for test, copy in pairs)
        first = sum(judgement.verdicts[test.id].score or 0 for test in exercise.tests)
        if later > first or (later < first and not judgement.lost_points(exercise)):
            doubts.append(answered_twice(exercise.name))
    return doubts


def _second_answers(submission: Submission, exercise: Exercise, judged: Judgement) -> list[Piece]:
    """The student's cells below an exercise's test that may answer it again."""
    model = analyse(exercise.solution)
    # Another exercise may well use the same names for its own answer.
    others = (e for e in submission.exercises if e is not exercise)
    sharing = {other.name for other in others if analyse(other.solution).binds & model.binds}
    changes = submission.later_changes(exercise, submission.check_place(exercise)).values()
    cells = [
        c for c in changes if c.is_own and not (c.origin == "answer" and c.exercise in sharing)
    ]
    if judged.lost_points(exercise):
        return cells
    # Experiments with a right function are harmless, and so is using a variable again further on.
    values = model.binds - model.functions - model.imports
    tests = {submission.aligner.test_positions[test.id] for test in exercise.tests}
    likely = (cell for cell in cells if model.only_defines or cell.position in tests)
    return [cell for cell in likely if any(map(cell.answers, values))]
