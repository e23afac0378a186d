"""A student's feedback page. It is made from stored results, without running anything."""

import functools
from collections import defaultdict
from pathlib import Path
from typing import Any

from markupsafe import Markup

from autograder.assignment import Assignment
from autograder.course import Course
from autograder.files import digest, write_whole
from autograder.pages.allowance import Allowance
from autograder.pages.feedback_items import Item
from autograder.pages.markup import CODE_STYLE, SECONDS, code_html, safe_html
from autograder.pages.rendering import templates
from autograder.store.folders import WORK, copy_receipts, own_cells
from autograder.store.standing import Standing, State


def page_path(course: Course, assignment: Assignment, student: str) -> Path:
    return _page_paths(course, assignment, student)[0]


def _page_paths(course: Course, assignment: Assignment, student: str) -> list[Path]:
    """The same page goes under each notebook's name, since nbgrader returns it by notebook."""
    folder = course.feedback(student, assignment.id)
    return [folder / f"{notebook.name}.html" for notebook in assignment.notebooks]


@functools.lru_cache(maxsize=16)
def _layout_digest(assignment: Assignment) -> str:
    """A digest of what every page shows of the lesson, and of the code that lays it out."""
    shown = [(e.title, e.section, e.task, e.graded_cells) for e in assignment.exercises.values()]
    folder = Path(__file__).parent
    code = sorted([*folder.glob("*.py"), *folder.glob("templates/*.html")])
    return digest(assignment.title, repr(shown), *map(Path.read_bytes, code))


def _page_digest(assignment: Assignment, standing: Standing) -> str:
    """A digest of all that the page shows. It is kept in the page, to tell when that is stale."""
    record, marks = standing.record, standing.marks
    assert record and marks
    graded = record.graded_digest, record.submission_digest, record.tests_digest, record.problem
    given = sorted(marks.cells.items()), sorted(marks.comments.items())
    state = given, marks.penalty, standing.timing, standing.state is State.FLAGGED
    return digest(_layout_digest(assignment), *graded, repr(state))


def stale_pages(course: Course, assignment: Assignment, found: list[Standing]) -> list[Standing]:
    """The graded students whose feedback page is missing or out of date."""
    return [s for s in found if s.record and s.marks and not _is_current(course, assignment, s)]


def _is_current(course: Course, assignment: Assignment, standing: Standing) -> bool:
    wanted = _page_digest(assignment, standing).encode()
    return all(
        wanted in _first_bytes(path) for path in _page_paths(course, assignment, standing.student)
    )


def _first_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as page:
            return page.read(200)
    except FileNotFoundError:
        return b""


def write_feedback(course: Course, assignment: Assignment, standing: Standing) -> None:
    page = _page(course, assignment, standing)
    paths = _page_paths(course, assignment, standing.student)
    copy_receipts(course.submitted(standing.student, assignment.id), paths[0].parent)
    for path in paths:
        write_whole(path, page)


def _page(course: Course, assignment: Assignment, standing: Standing) -> str:
    record, marks = standing.record, standing.marks
    assert record and marks
    work, allowance = defaultdict(list), Allowance(SECONDS)
    for cell in own_cells(course, assignment, standing.student):
        work[cell["metadata"][WORK]].append(_shown(cell, allowance))
    items = (Item(exercise, marks, record) for exercise in assignment.exercises.values())
    return templates.get_template("feedback.html").render(
        assignment=assignment,
        record=record,
        marks=marks,
        timing=standing.timing,
        flagged=standing.state is State.FLAGGED,
        made_from=_page_digest(assignment, standing),
        code_style=Markup(CODE_STYLE),
        markdown=_instructors_html,
        unmarked=sum(assignment.graded_cells[name] for name in marks.waiting),
        items=[*items],
        work=work,
    )


@functools.lru_cache(maxsize=1_000)
def _instructors_html(markdown: str) -> Markup:
    """Cached, since many pages show the same questions and comments."""
    return Markup(safe_html(markdown))


def _shown(cell: dict[str, Any], allowance: Allowance) -> dict[str, Any]:
    # A student's Markdown is stored as sanitised HTML.
    source, is_code = "".join(cell["source"]), cell["cell_type"] == "code"
    html = code_html(source, allowance) if is_code else source
    return {"html": Markup(html), "is_code": is_code, "outputs": cell.get("outputs", [])}
