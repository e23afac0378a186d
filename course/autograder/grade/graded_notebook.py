"""The graded notebook that the formgrader shows: the student's work, without the lesson.

It is for instructors, and holds hidden tests and rubrics. Cells that a student may see again
are labelled with `WORK`.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from nbgrader.utils import is_grade, is_solution

from autograder.grade.judge.verdicts import Verdict
from autograder.grade.repair.rebuild import Submission
from autograder.lesson import Exercise, Lesson, grade_id
from autograder.pages.markup import safe_html
from autograder.store.folders import WORK

NotebookCell = dict[str, Any]


def _cell(
    kind: str, source: str, metadata: Any = None, outputs: Iterable[Any] = ()
) -> NotebookCell:
    cell = {"cell_type": kind, "metadata": metadata or {}, "source": source}
    return cell | {"execution_count": None, "outputs": [*outputs]} if kind == "code" else cell


def graded_notebook(
    lesson: Lesson,
    submission: Submission | None,
    verdicts: Mapping[str, Verdict],
    notes: list[str],
) -> str:
    added = _added_cells(submission) if submission else {}
    listing = "".join(f"\n- {note}" for note in notes)
    cells = [_cell("markdown", safe_html(f"**Grader's notes**\n{listing}"))] if notes else []
    source = lesson.notebook.cells
    # What a person must mark comes first.
    for exercise in (e for e in lesson.exercises.values() if e.kind == "written"):
        cells += _answer(exercise, source[exercise.position].metadata, submission)
    coded = {exercise.position: exercise for exercise in lesson.coded}
    cells += added.get(-1, [])
    for position, cell in enumerate(source):
        if position in coded:
            cells += _answer(coded[position], cell.metadata, submission)
        elif is_grade(cell) and not is_solution(cell):
            outputs = [_report(verdicts[name])] if (name := grade_id(cell)) in verdicts else []
            cells.append(_cell(cell.cell_type, cell.source, cell.metadata, outputs))
        cells += added.get(position, [])
    metadata = {"kernelspec": lesson.notebook.metadata.get("kernelspec", {})}
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4})


def _added_cells(submission: Submission) -> dict[int, list[NotebookCell]]:
    added = defaultdict(list)
    for piece in submission.prose:
        text = safe_html(piece.cell.source, piece.cell.attachments)
        added[piece.after].append(_cell("markdown", text, {WORK: ""}))
    for step in submission.steps:
        untouched = step.piece.origin == "course" or step.code.stubs and not step.code.binds
        if not untouched and step not in submission.answers.values():
            cell = _cell("code", step.piece.cell.source, {WORK: ""}, step.outputs)
            added[step.piece.after].append(cell)
    return added


def _answer(exercise: Exercise, metadata: Any, submission: Submission | None) -> list[NotebookCell]:
    labelled = {**metadata, WORK: exercise.name}
    question = _cell("markdown", f"### {exercise.title}\n\n{exercise.task}")
    if exercise.kind != "written":
        if step := submission and submission.answers.get(exercise.name):
            return [question, _cell("code", step.piece.cell.source, labelled, step.outputs)]
        return [question, _cell("code", exercise.stub, metadata)]
    parts = submission.written.get(exercise.name) if submission else None
    if parts:
        text = "".join(safe_html(part.source, part.attachments) for part in parts)
        answer = _cell("markdown", text, labelled)
    else:
        hint = "No answer." if parts is None else "Nothing here: look in the student's other cells."
        answer = _cell("markdown", f"*{hint}*", metadata)
    rubric = re.sub(r".*(BEGIN|END) (SOLUTION|MARK SCHEME).*\n?", "", exercise.solution)
    quoted = "".join(f"> {line}\n" for line in f"*For the marker only*\n\n{rubric}".splitlines())
    return [question, answer, _cell("markdown", quoted)]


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
