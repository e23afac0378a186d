"""Copies of the marking page for assistants, each with its share of the unmarked answers."""

import json
import os

from autograder.errors import UserError
from autograder.files import digest, write_whole
from autograder.marking.desk import Desk, Json
from autograder.marking.page import marking_page
from autograder.terminal import counted


def share(desk: Desk, copies: int) -> str:
    """Write the copies, and say what is in each."""
    outline = desk.outline()
    if outline["ungraded"]:
        raise UserError(
            f"Answers may be out of date: run `linreg-course grade {desk.assignment_id}` first."
        )
    # Dealt out in order of question, so that each question has as few markers as possible.
    groups = [(q, rows) for q in outline["questions"] for rows in _unmarked(desk, q)]
    if not groups:
        raise UserError(f"{desk.assignment_id} has no answers left to mark.")
    if len(groups) < copies:
        raise UserError(
            f"{desk.assignment_id} has {counted(len(groups), 'different answer')} left to mark, "
            f"which is too few to share among {copies:,}."
        )
    lines = []
    for number in range(1, copies + 1):
        own = groups[len(groups) * (number - 1) // copies : len(groups) * number // copies]
        name = f"{desk.assignment_id}-share-{number}-of-{copies}"
        path = desk.course.root / "reports" / f"{name}.html"
        write_whole(path, marking_page(_copy(desk, outline, own) | {"name": name}))
        titles = ", ".join(dict.fromkeys(question["title"] for question, _ in own))
        lines.append(f"{os.path.relpath(path)}: {len(own):,} to mark in {titles}")
    merge = f"`linreg-course mark {desk.assignment_id} --merge FILE...`"
    return "\n".join([*lines, f"Send each assistant one. {merge} takes in what they send back."])


def _unmarked(desk: Desk, question: Json) -> list[list[Json]]:
    """The unmarked rows in groups of identical answers, with similar groups side by side."""
    rows, groups = {row["student"]: row for row in question["rows"]}, dict[str, list[Json]]()
    for student in desk.order(question["name"]):
        if (row := rows[student])["mark"]["score"] is None:
            groups.setdefault(row["twins"], []).append(row)
    return [*groups.values()]


def _copy(desk: Desk, outline: Json, groups: list[tuple[Json, list[Json]]]) -> Json:
    questions: dict[str, Json] = {}
    for question, rows in groups:
        questions.setdefault(question["name"], question | {"rows": []})["rows"] += rows
    work = {
        name: {row["student"]: desk.work(name, row["student"]) for row in question["rows"]}
        for name, question in questions.items()
    }
    outline = outline | {"questions": [*questions.values()], "flags": []}
    return {"outline": outline, "work": work, "id": digest(json.dumps(outline))}
