"""Flagged submissions: showing one, and settling it."""

import contextlib
import os
from collections.abc import Mapping

from autograder.errors import UserError
from autograder.files import digest
from autograder.marking.desk import Desk, Json
from autograder.marking.giving import require_within
from autograder.marking.submitted_files import submitted_files
from autograder.marking.work import cells_html, recorded_cells
from autograder.store.marks import Mark, Marks
from autograder.store.records import Record
from autograder.store.standing import Standing, State, left_to_a_person


def _version(record: Record, marks: Marks) -> str:
    """Changes with anything that a marker's decision rests on."""
    return digest(record.submission_digest, record.cause, repr(sorted(marks.cells.items())))


def flagged_submission(desk: Desk, student: str) -> Json:
    name, assignment = desk.students[student], desk.assignment
    with desk.gradebook() as gradebook:
        record, marks = desk.record(name), gradebook.marks(desk.assignment_id, name)[name]
    folder, cells = desk.course.submitted(name, desk.assignment_id), []
    with contextlib.suppress(UserError):  # The submitted files are shown in any case.
        cells = recorded_cells(desk.course, assignment, record)
    lateness = desk.unclear_lateness.get(name, "")
    cause = Standing(name, State.FLAGGED, marks, record, lateness).cause
    if (doubted := desk.doubted_tests(marks)) and not (record.cause or marks.flagged):
        cause = f"{', '.join(doubted)} had a score by hand, and the work may have changed since"
    return {
        "who": str(desk.people.get(name, name)),
        "folder": os.path.relpath(folder, desk.course.root),
        "cause": cause,
        "lateness": lateness,
        "notes": record.notes,
        "unscored": bool(record.problem),
        "version": _version(record, marks),
        "html": cells_html(cells),
        "files": submitted_files(folder, assignment),
        "exercises": [
            {
                "title": exercise.title.replace("`", ""),
                "cells": [
                    {"name": cell, "points": points} | marks.cells.get(cell, Mark())._asdict()
                    for cell, points in exercise.graded_cells.items()
                ],
            }
            for exercise in assignment.exercises.values()
            if exercise.graded_cells
        ],
    }


def settle(
    desk: Desk, student: str, version: str, scores: Mapping[str, float | None], settled: bool
) -> str | None:
    """Store these cells' manual scores, and clear the flag or raise it again. Returns the new
    version, or None if the marker's was out of date and nothing was stored."""
    name = desk.students[student]
    with desk.gradebook() as gradebook, gradebook.transaction():
        record, marks = desk.record(name), gradebook.marks(desk.assignment_id, name)[name]
        if version != _version(record, marks):
            return None
        to_confirm = marks.waiting if record.problem else desk.doubted_tests(marks)
        confirmed = {cell: marks.cells[cell].manual for cell in to_confirm if settled}
        for cell, score in {**confirmed, **scores}.items():
            if score is not None:
                require_within(score, desk.assignment.graded_cells[cell])
            waits = score is None and marks.cells[cell].auto is None
            given = Mark(manual=score, needs_person=waits)
            gradebook.set_manual_scores(desk.assignment_id, cell, {name: given})
        gradebook.set_flag(desk.assignment_id, name, not settled)
        marks = gradebook.marks(desk.assignment_id, name)[name]
        if settled and (unmarked := left_to_a_person(desk.assignment, record, marks)):
            whole = "This submission has no scores: mark every exercise, or give a total."
            raise UserError(whole if record.problem else f"Give a mark for {', '.join(unmarked)}.")
        return _version(record, marks)
