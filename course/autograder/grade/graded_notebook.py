"""The graded notebook that the formgrader shows: the student's work, without the lesson.

It is for instructors, and holds hidden tests and rubrics. Cells that a student may see again
are labelled with `WORK`.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from autograder.assignment import Assignment
from autograder.exercises import Exercise
from autograder.grade.judge.verdicts import Verdict
from autograder.grade.repair.rebuild import Submission
from autograder.pages.allowance import Allowance
from autograder.pages.markup import SECONDS, safe_html
from autograder.source_notebook import SourceNotebook, grade_id
from autograder.store.folders import DIGESTS, WORK
from autograder.store.records import Record

NotebookCell = dict[str, Any]


def new_cell(
    kind: str, source: str, metadata: Any = None, outputs: Iterable[Any] = ()
) -> NotebookCell:
    cell = {"cell_type": kind, "metadata": metadata or {}, "source": source}
    return cell | {"execution_count": None, "outputs": [*outputs]} if kind == "code" else cell


def for_the_marker(rubric: str) -> NotebookCell:
    lines = f"*For the marker only*\n\n{rubric}".splitlines()
    return new_cell("markdown", "".join(f"> {line}\n" for line in lines))


def notebook_text(source: SourceNotebook, cells: list[NotebookCell], record: Record) -> str:
    """The cells under the grader's notes."""
    notes = [f"**Needs a person:** {record.cause}."] * bool(record.cause) + record.notes
    if listing := "".join(f"\n- {note}" for note in notes):
        cells = [new_cell("markdown", safe_html(f"**Grader's notes**\n{listing}")), *cells]
    metadata = {
        "kernelspec": source.whole.metadata.get("kernelspec", {}),
        # A second copy of what the marks are for, in case the record is lost.
        DIGESTS: {"work": record.work_digest, "answers": record.answer_digests},
    }
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4})


def lesson_cells(
    assignment: Assignment, submission: Submission | None, verdicts: Mapping[str, Verdict]
) -> list[NotebookCell]:
    cells, allowance = [], Allowance(SECONDS)
    source = assignment.notebook.cells
    # What a person must mark comes first.
    for exercise in (e for e in assignment.exercises.values() if e.kind == "written"):
        cells += _answer(exercise, source[exercise.position].metadata, submission, allowance)
        cells.append(for_the_marker(assignment.delimiters.unwrap(exercise.solution)))
    added = _added_cells(submission, allowance) if submission else {}
    coded = {exercise.position: exercise for exercise in assignment.coded}
    tests = {test.id for exercise in assignment.coded for test in exercise.tests}
    cells += added.get(-1, [])
    for position, cell in enumerate(source):
        if position in coded:
            cells += _answer(coded[position], cell.metadata, submission, allowance)
        elif grade_id(cell) in tests:
            outputs = [_report(verdicts[name])] if (name := grade_id(cell)) in verdicts else []
            cells.append(new_cell(cell.cell_type, cell.source, cell.metadata, outputs))
        cells += added.get(position, [])
    return cells


def _added_cells(submission: Submission, allowance: Allowance) -> dict[int, list[NotebookCell]]:
    added = defaultdict(list)
    for piece in submission.prose:
        text = safe_html(piece.cell.source, piece.cell.attachments, allowance)
        added[piece.after].append(new_cell("markdown", text, {WORK: ""}))
    for step in submission.steps:
        untouched = step.piece.origin == "course" or step.code.stubs and not step.code.binds
        if not untouched and step not in submission.answers.values():
            cell = new_cell("code", step.piece.cell.source, {WORK: ""}, step.outputs)
            added[step.piece.after].append(cell)
    return added


def _answer(
    exercise: Exercise, metadata: Any, submission: Submission | None, allowance: Allowance
) -> list[NotebookCell]:
    labelled = {**metadata, WORK: exercise.name}
    question = new_cell("markdown", f"### {exercise.title}\n\n{exercise.task}")
    if exercise.kind != "written":
        if step := submission and submission.answers.get(exercise.name):
            return [question, new_cell("code", step.piece.cell.source, labelled, step.outputs)]
        return [question, new_cell("code", exercise.stub, metadata)]
    parts = submission.written.get(exercise.name) if submission else None
    if parts:
        text = "".join(safe_html(part.source, part.attachments, allowance) for part in parts)
        answer = new_cell("markdown", text, labelled)
    else:
        hint = "No answer." if parts is None else "Nothing here: look in the student's other cells."
        answer = new_cell("markdown", f"*{hint}*", metadata)
    return [question, answer]


def _report(verdict: Verdict) -> dict[str, Any]:
    borrowed = f"Ran with the model's {', '.join(verdict.borrowed)}." if verdict.borrowed else ""
    if verdict.passed:
        return {"output_type": "stream", "name": "stdout", "text": f"Passed. {borrowed}".strip()}
    lines = [
        verdict.case and f"Failed on {verdict.case}.",
        verdict.mistake,
        verdict.detail,
        borrowed,
    ]
    traceback = [*filter(None, lines)]
    return {"output_type": "error", "ename": "Failed", "evalue": "", "traceback": traceback}
