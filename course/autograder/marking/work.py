"""A student's work as HTML for the marking page."""

import html
import re
from collections.abc import Callable
from typing import Any

from autograder.assignment import Assignment
from autograder.course import Course
from autograder.errors import UserError
from autograder.exercises import Exercise
from autograder.files import digest
from autograder.marking.questions import related_code
from autograder.pages.allowance import Allowance
from autograder.pages.markup import SECONDS, code_html
from autograder.store.folders import WORK, notebook_is_whole, own_cells
from autograder.store.marks import Person
from autograder.store.records import Record

Cell = dict[str, Any]


def recorded_cells(course: Course, assignment: Assignment, record: Record) -> list[Cell]:
    """The student's graded cells. Refuses while `grade` has written them but not their record."""
    try:
        cells = own_cells(course, assignment, record.student)
        if notebook_is_whole(course, assignment, record):
            return cells
    except (FileNotFoundError, ValueError):
        pass
    raise UserError(
        "This notebook is being graded again, or its graded copy has changed. "
        f"If it does not appear in a moment, run `linreg-course grade {assignment.id}`."
    )


def labelled(cells: list[Cell], *names: str) -> list[Cell]:
    return [cell for cell in cells if cell["metadata"][WORK] in names]


def answer_text(cells: list[Cell], exercise: Exercise) -> str:
    """Text by which to compare answers. Empty if the answer has no cell of its own."""
    return " ".join(
        "".join(cell["source"]) + (f" {digest(str(cell['outputs']))}" if "outputs" in cell else "")
        for cell in labelled(cells, exercise.name)
    )


def shown_answer(
    assignment: Assignment, exercise: Exercise, cells: list[Cell], person: Person
) -> dict[str, Any]:
    hide = _name_hider(person)
    answer = labelled(cells, exercise.name)
    # Shown if the answer has no cell: it may be in an added one, or the task may be about others.
    elsewhere = cells if assignment.plain else labelled(cells, "")
    return {
        "found": bool(answer),
        "html": cells_html(answer or elsewhere, hide),
        "code": cells_html(labelled(cells, *related_code(assignment, exercise)), hide),
    }


def cells_html(cells: list[Cell], hide: Callable[[str], str] = str) -> str:
    parts, allowance = [], Allowance(SECONDS)
    for cell in cells:
        source = "".join(cell["source"])
        if cell["cell_type"] == "code":
            parts.append(code_html(hide(source), allowance))
        else:  # A student's Markdown is stored as sanitised HTML.
            parts.append(re.sub(r"(?<=>)[^<]+", lambda text: _hidden_in(text[0], hide), source))
        for output in cell.get("outputs", []):
            if picture := output.get("data", {}).get("image/png"):
                address = html.escape(f"data:image/png;base64,{picture}")
                parts.append(f'<img alt="A figure from this cell" src="{address}">')
            elif text := "".join(output.get("text", "")):
                parts.append(f'<pre class="output">{html.escape(hide(text))}</pre>')
    return "".join(parts)


def _hidden_in(escaped: str, hide: Callable[[str], str]) -> str:
    return html.escape(hide(html.unescape(escaped)), quote=False)


def _name_hider(person: Person) -> Callable[[str], str]:
    """A function that hides the student's name and IDs, so that marking is anonymous.

    Very short ones are left, and a first or last name counts only with its capital, since
    otherwise they are more often ordinary words.
    """
    in_any_case = [text for text in person.identifiers if len(text) > 3]
    in_any_case += [person.name] * (" " in person.name)
    patterns = [f"(?i:{re.escape(text)})" for text in sorted(in_any_case, key=len, reverse=True)]
    patterns += [re.escape(part) for part in person.name.split() if len(part) > 2]
    signature = re.compile(rf"(?<!\w)({'|'.join(patterns)})(?!\w)")
    return lambda text: signature.sub("[name]", text) if patterns else text
