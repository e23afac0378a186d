"""One page on how the class did in an assignment, for planning the next class."""

import contextlib
import functools
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from autograder.assignment import Assignment
from autograder.course import Course
from autograder.errors import UserError
from autograder.files import write_whole
from autograder.pages import class_report_figures as figures
from autograder.pages.attention import Group, Overview
from autograder.pages.feedback import page_path, stale_pages
from autograder.pages.likeness import find_alike
from autograder.pages.rendering import templates
from autograder.store.folders import own_cells
from autograder.store.gradebook import reading
from autograder.store.outputs import require_free
from autograder.store.standing import Standing, State


def write_report(course: Course, assignment_id: str, output: Path | None = None) -> Path:
    output = output or course.root / "reports" / f"{assignment_id}.html"
    if output.is_dir():
        output /= f"{assignment_id}.html"
    if output.suffix.lower() not in (".html", ".htm"):
        raise UserError(f"The report is a web page: give {output} a name that ends in .html.")
    require_free(course, output)
    assignment = course.assignment(assignment_id)
    with reading(course) as gradebook:
        overview = Overview.read(course, gradebook, assignment)
    if not overview.having(State.DONE, State.WAITING, State.FLAGGED):
        step = "grade" if overview.submitted else "import"
        raise UserError(
            f"{assignment_id} has no up-to-date marks to report on: run `linreg-course {step}`."
        )
    write_whole(output, _page(overview, output.parent.resolve()))
    return output


def _page(overview: Overview, folder: Path) -> str:
    assignment, marked = overview.assignment, overview.having(State.DONE, State.WAITING)
    tallies = figures.tally(assignment, marked)
    graded = {s.student: s for s in overview.having(State.DONE, State.WAITING, State.FLAGGED)}
    stale = {s.student for s in stale_pages(overview.course, assignment, [*graded.values()])}

    @functools.cache
    def feedback_link(student: str) -> str:
        if student in stale or student not in graded or not graded[student].record:
            return ""
        page = page_path(overview.course, assignment, student)
        if page.drive != folder.drive:
            return page.as_uri()
        return quote(Path(os.path.relpath(page, folder)).as_posix())

    return templates.get_template("report.html").render(
        assignment=assignment,
        overview=overview,
        size=len(marked),
        missing=len(overview.having(State.MISSING)),
        marks=figures.distribution(assignment, marked),
        tallies=tallies,
        sections=figures.by_section(assignment, tallies),
        mistakes=figures.commonest_mistakes(tallies),
        results={k: v for k, v in figures.RESULTS.items() if any(t.results[k] for t in tallies)},
        groups=[*overview.groups(), *_worth_a_look(assignment, marked)],
        alike=find_alike(assignment, _work(overview, graded)),
        stale=len(stale),
        feedback_link=feedback_link,
    )


def _work(overview: Overview, students: Iterable[str]) -> Iterator[tuple[str, list[Any]]]:
    for student in students:
        with contextlib.suppress(FileNotFoundError, ValueError):  # `grade` will write it again
            yield student, own_cells(overview.course, overview.assignment, student)


def _worth_a_look(assignment: Assignment, marked: list[Standing]) -> list[Group]:
    most = assignment.automatic_points
    scores = sorted(
        (figures.automatic_score(assignment, s.marks), s.student) for s in marked if s.marks
    )
    low = {student: f"{score:g} of {most:g}" for score, student in scores if score < most / 2}
    notes = {s.student: " ".join(s.record.notes) for s in marked if s.record and s.record.notes}
    groups = Group("Under half of the automatic points", low), Group("Graded with a note", notes)
    return [group for group in groups if group.details]
