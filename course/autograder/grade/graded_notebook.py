"""The graded notebook that the formgrader shows, in the student's order.

It is for instructors, and holds hidden tests and rubrics. Cells that a student may see again
are labelled with `WORK`. A lesson's own prose and figures are left out.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from autograder.exercises import Exercise
from autograder.grade.judge.verdicts import Verdict
from autograder.grade.repair.pieces import Piece
from autograder.grade.repair.submission import Submission
from autograder.pages.allowance import Allowance
from autograder.pages.markup import SECONDS, safe_html
from autograder.store.folders import DIGESTS, WORK
from autograder.store.records import Record

NotebookCell = dict[str, Any]


def graded_notebook(submission: Submission, verdicts: Mapping[str, Verdict], record: Record) -> str:
    cells = [*_Writer(submission, verdicts).cells()]
    notes = [f"**Needs a person:** {record.cause}."] * bool(record.cause) + record.notes
    if listing := "".join(f"\n- {note}" for note in notes):
        cells.insert(0, _new_cell("markdown", safe_html(f"**Grader's notes**\n{listing}")))
    metadata = {
        "kernelspec": submission.aligner.source.whole.metadata.get("kernelspec", {}),
        # If the record is lost, these still say which answers the manual marks were given for.
        DIGESTS: {"work": record.work_digest, "answers": record.answer_digests},
    }
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4})


class _Writer:
    def __init__(self, submission: Submission, verdicts: Mapping[str, Verdict]) -> None:
        self._submission, self._verdicts = submission, verdicts
        self._source, self._plain = submission.aligner.cells, submission.assignment.plain
        self._steps, self._allowance = {*submission.steps}, Allowance(SECONDS)
        self._tests = {at: test for test, at in submission.aligner.test_positions.items()}

    def cells(self) -> Iterator[NotebookCell]:
        """Each cell that nbgrader knows appears once, or the formgrader would refuse the page."""
        submission, shown = self._submission, set[int]()
        exercises = {e.position: e for e in submission.exercises if e.position not in self._tests}
        answering = submission.answering
        if not self._plain:  # What a person must mark comes first.
            for exercise in (e for e in exercises.values() if e.kind == "written"):
                shown.add(exercise.position)
                yield from self._exercise(exercise)
        for piece in submission.pieces:
            if piece.origin in ("added", "edited") or piece.position in shown:
                if piece.is_own and piece not in answering and piece.cell.source:
                    yield self._own(piece, {WORK: ""})
            elif piece.position in exercises and (piece.exercise or piece.origin == "course"):
                shown.add(piece.position)
                yield from self._exercise(exercises[piece.position])
                if piece.is_own and piece not in answering:  # replaced by another cell's answer
                    yield self._own(piece, {WORK: ""})
            elif piece.origin == "course" and (self._plain or piece.position in self._tests):
                shown.add(piece.position)
                yield self._course_cell(piece.position, piece.outputs)

    def _exercise(self, exercise: Exercise) -> Iterator[NotebookCell]:
        original, found = (
            self._source[exercise.position],
            self._submission.answers.get(exercise.name),
        )
        work, label = [piece for piece in found or [] if piece.is_own], {WORK: exercise.name}
        if not self._plain:
            yield _new_cell("markdown", f"### {exercise.title}\n\n{exercise.task}")
        # The formgrader puts its boxes at the one cell that has the source's metadata.
        fitting = [p for p in work if p.is_code == (original.cell_type == "code") and exercise.stub]
        first = next((p for p in fitting if p.origin == "answer"), next(iter(fitting), None))
        if not exercise.stub:  # a task
            yield self._course_cell(exercise.position, [])
        elif not first and original.cell_type == "code":
            yield _new_cell("code", exercise.stub, original.metadata)
        elif not first:
            hint = (
                "No answer."
                if found is None
                else "Nothing here: look in the student's other cells."
            )
            yield _new_cell("markdown", f"*{hint}*", original.metadata)
        for piece in work:
            yield self._own(piece, {**original.metadata, **label} if piece is first else label)
        if exercise.kind == "written" and exercise.stub:
            rubric = self._submission.assignment.delimiters.unwrap(exercise.solution)
            yield _for_the_marker(f"```\n{rubric}\n```" if original.cell_type == "code" else rubric)

    def _own(self, piece: Piece, metadata: Any) -> NotebookCell:
        cell = piece.cell
        if piece in self._steps:
            return _new_cell("code", cell.source, metadata, piece.outputs)
        text = safe_html(cell.source, cell.attachments, self._allowance)
        return _new_cell("markdown", text, metadata)

    def _course_cell(self, position: int, outputs: list[dict[str, Any]]) -> NotebookCell:
        cell, verdict = self._source[position], self._verdicts.get(self._tests.get(position, ""))
        if verdict and not self._plain:  # A lesson's tests ran outside the notebook.
            outputs = [_report(verdict)]
        return _new_cell(cell.cell_type, cell.source, cell.metadata, outputs)


def _new_cell(
    kind: str, source: str, metadata: Any = None, outputs: Iterable[Any] = ()
) -> NotebookCell:
    cell = {"cell_type": kind, "metadata": metadata or {}, "source": source}
    return cell | {"execution_count": None, "outputs": [*outputs]} if kind == "code" else cell


def _for_the_marker(rubric: str) -> NotebookCell:
    lines = f"*For the marker only*\n\n{rubric}".splitlines()
    return _new_cell("markdown", "".join(f"> {line}\n" for line in lines))


def _report(verdict: Verdict) -> dict[str, Any]:
    borrowed = f"Ran with the model's {', '.join(verdict.borrowed)}." if verdict.borrowed else ""
    if verdict.passed:
        return {"output_type": "stream", "name": "stdout", "text": f"Passed. {borrowed}".strip()}
    case = verdict.case and f"Failed on {verdict.case}."
    traceback = [*filter(None, [case, verdict.mistake, verdict.detail, borrowed])]
    return {"output_type": "error", "ename": "Failed", "evalue": "", "traceback": traceback}
