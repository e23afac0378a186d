"""A student's feedback page. It is made from stored results, without running anything."""

import functools
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from autograder.course import Course
from autograder.files import digest, write_whole
from autograder.lesson import Exercise, Lesson
from autograder.pages.markup import safe_html
from autograder.pages.rendering import templates
from autograder.store.folders import WORK, copy_receipts, own_cells
from autograder.store.marks import Marks
from autograder.store.records import Record
from autograder.store.standing import Standing

_FORMATTER, _LEXER = HtmlFormatter(style="default", nobackground=True), PythonLexer()
_CODE_STYLE = Markup("\n".join(_FORMATTER.get_token_style_defs(".highlight")))
_question_html = functools.cache(safe_html)


@dataclass
class Loss:
    mistake: str
    points: float = 0
    cases: list[str] = field(default_factory=list)


@dataclass
class Item:
    exercise: Exercise
    score: float
    waiting: bool
    adjusted: bool
    losses: list[Loss]
    borrowed: list[str]
    comment: str
    question: Markup
    work: dict[str, Any] | None

    @property
    def full(self) -> bool:
        return not self.waiting and self.score >= self.exercise.points

    @property
    def result(self) -> str:
        if self.waiting:
            return "✎ Waiting to be marked by hand"
        if self.full:
            return "✓ Full marks"
        if self.score:
            return "◐ Partly right"
        return "✗ No points" if self.work else "○ Not started"


def page_path(course: Course, lesson: Lesson, student: str) -> Path:
    return course.feedback(student, lesson.assignment) / f"{lesson.name}.html"


def _made_from(record: Record, marks: Marks) -> str:
    state = sorted(marks.cells.items()), sorted(marks.comments.items()), marks.penalty
    return digest(record.notebook, record.fingerprint, record.tests, repr(state))


def stale_pages(
    course: Course, lesson: Lesson, found: list[Standing]
) -> list[tuple[Record, Marks]]:
    """The results whose feedback page is missing, or was made from other results."""
    results = ((s.record, s.marks) for s in found if s.record and s.marks)
    return [result for result in results if not _is_current(course, lesson, *result)]


def _is_current(course: Course, lesson: Lesson, record: Record, marks: Marks) -> bool:
    try:
        with page_path(course, lesson, record.student).open("rb") as page:
            return _made_from(record, marks).encode() in page.read(200)
    except FileNotFoundError:
        return False


def write_feedback(course: Course, lesson: Lesson, record: Record, marks: Marks) -> None:
    path = page_path(course, lesson, record.student)
    copy_receipts(course.submitted(record.student, lesson.assignment), path.parent)
    write_whole(path, feedback_page(course, lesson, record, marks))


def feedback_page(course: Course, lesson: Lesson, record: Record, marks: Marks) -> str:
    own = own_cells(course, lesson, record.student)
    answers = {cell["metadata"][WORK]: cell for cell in own}
    return templates.get_template("feedback.html").render(
        lesson=lesson,
        record=record,
        marks=marks,
        made_from=_made_from(record, marks),
        code_style=_CODE_STYLE,
        unmarked=sum(lesson.graded_cells[name] for name in marks.waiting),
        items=[
            _item(lesson, e, record, marks, answers.get(n)) for n, e in lesson.exercises.items()
        ],
        added=[_shown(cell) for cell in own if not cell["metadata"][WORK]],
    )


def _item(
    lesson: Lesson, exercise: Exercise, record: Record, marks: Marks, answer: dict[str, Any] | None
) -> Item:
    cells = [marks.cells[name] for name in exercise.graded_cells]
    outcomes = [(t, record.outcomes[t.id]) for t in exercise.tests if t.id in record.outcomes]
    losses: dict[str, Loss] = {}
    for test, outcome in outcomes:
        if answer and (lost := test.points - marks.cells[test.id].score) > 0:
            loss = losses.setdefault(outcome.mistake, Loss(outcome.mistake))
            loss.points += lost
            loss.cases += [outcome.case] if outcome.case else []
    written = exercise.kind == "written"
    return Item(
        exercise,
        score=sum(mark.score for mark in cells),
        waiting=any(mark.needs_person for mark in cells),
        adjusted=not written and any(mark.manual is not None or mark.extra for mark in cells),
        losses=[*losses.values()],
        borrowed=sorted({name for _, outcome in outcomes for name in outcome.borrowed}),
        comment=marks.comments.get(exercise.name, ""),
        question=Markup(_question_html(exercise.question) if exercise.kind != "function" else ""),
        work=answer and _shown(answer),
    )


def _shown(cell: dict[str, Any]) -> dict[str, Any]:
    # A student's Markdown is stored as sanitised HTML.
    source = "".join(cell["source"])
    html = highlight(source, _LEXER, _FORMATTER) if cell["cell_type"] == "code" else source
    return {"html": Markup(html), "outputs": cell.get("outputs", [])}
