"""Taking in the files of marks that assistants send back."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from autograder.errors import UserError
from autograder.marking.desk import Desk
from autograder.marking.giving import CHANGED, TAKEN, Change, Refusal, give
from autograder.store.marks import rescaled
from autograder.terminal import counted, indented

FORMAT = 1  # of the files that static/sources.js writes


def merge(desk: Desk, paths: list[Path], overwrite: bool = False) -> Iterator[str]:
    """Store the marks in these files, and yield a report on each."""
    desk.look_again()
    # Every file is read before any is taken in, so that a wrong one leaves all marks unchanged.
    for path, by_question in [(path, _read(desk, path)) for path in paths]:
        refused = [
            (question, refusal)
            for question, changes in by_question.items()
            for refusal in give(desk, question, changes, overwrite)
        ]
        left_out = [_explain(desk, question, refusal) for question, refusal in refused]
        taken = sum(map(len, by_question.values())) - len(left_out)
        heading = f"{path.name}: {counted(taken, 'mark')} taken in, {len(left_out):,} left out"
        if any(refusal.why == TAKEN for _, refusal in refused):
            left_out.append("To take the file's marks instead, merge it again with --overwrite.")
        yield indented(heading, left_out)


def _read(desk: Desk, path: Path) -> dict[str, list[Change]]:
    try:
        returned = json.loads(path.read_bytes())
        if returned["format"] != FORMAT:
            raise UserError(f"it has format {returned['format']!r}, and needs a newer version.")
        if returned["assignment"] != desk.assignment_id:
            raise UserError(f"it holds marks for {returned['assignment']!r}.")
        found = {}
        for name, question in returned["questions"].items():
            if name not in desk.rubrics:
                raise UserError(f"{desk.assignment_id} no longer has the question {name!r}.")
            then, now = question["points"], desk.rubrics[name].points
            changes = [Change.read(change, then) for change in question["changes"]]
            found[name] = [_rescaled(change, then, now) for change in changes]
        return found
    except UserError as error:
        raise UserError(f"{path} cannot be merged: {error}") from error
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise UserError(
            f"{path} is not a file of marks: ask for the one that the page's "
            "'Download marks' button saves."
        ) from error


def _rescaled(change: Change, then: float, now: float) -> Change:
    score = rescaled(change.mark.score, then, now)
    if score is None or then == now:
        return change
    score = min(now, round(score, 2))  # The marking page works in hundredths.
    return replace(change, mark=replace(change.mark, score=score))


def _explain(desk: Desk, question: str, refusal: Refusal) -> str:
    def shown(score: float | None) -> str:
        return "no mark" if score is None else f"{score:g}"

    student = desk.students.get(refusal.student)
    where = f"{student or 'a student who is gone'}, {desk.questions[question].title}"
    if refusal.why == CHANGED:
        return f"CHANGED: {where}: the answer is not the one that was given {shown(refusal.wanted)}"
    comment = " with another comment" * (refusal.stored == refusal.wanted)
    return (
        f"CONFLICT: {where}: the file has {shown(refusal.wanted)}, "
        f"and the gradebook keeps {shown(refusal.stored)}{comment}"
    )
