"""The solved notebook that a class may be shown, without hidden tests, rubrics or mark schemes."""

import re
import shutil
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader import utils
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, ClearSolutions

from autograder.assignment import Assignment
from autograder.author.release import release_notebook, student_files
from autograder.course import Course
from autograder.files import write_whole
from autograder.source_notebook import SourceNotebook, drop_unused_attachments

SAMPLE = re.compile(r"^\W*Sample answer(?s:.*?)(?=^\W*Rubric|\Z)", re.MULTILINE)
NO_SAMPLE = "*This answer is marked by a person, and has no model solution.*"


def write_solutions(course: Course, assignment: Assignment, folder: Path) -> None:
    """Replace `folder` with the solved notebooks, and all that they need in order to run."""
    solved = {
        s.path.name: nbformat.writes(_solved(assignment, s)) + "\n" for s in assignment.notebooks
    }
    files = student_files(course, assignment)
    shutil.rmtree(folder, ignore_errors=True)
    for name, content in {**files, **solved}.items():
        write_whole(folder / name, content)


def _solved(assignment: Assignment, source: SourceNotebook) -> NotebookNode:
    """The release, with each answer filled in."""
    notebook, settings = (
        release_notebook(assignment, source),
        ClearSolutions(config=assignment.config),
    )
    markers = settings.begin_solution_delimeter, settings.end_solution_delimeter
    for cell, whole in zip(notebook.cells, source.whole.cells, strict=True):
        if not utils.is_solution(whole):
            continue
        lines = _without_secrets(assignment, whole.source).split("\n")
        cell.source = "\n".join(line for line in lines if not any(m in line for m in markers))
        if cell.cell_type == "markdown" and not assignment.plain:
            # In a lesson, all else in a written answer's block is for the marker.
            cell.source = sample[0] if (sample := SAMPLE.search(cell.source)) else NO_SAMPLE
        if "attachments" in whole:
            cell.attachments = dict(whole.attachments)
            drop_unused_attachments(cell)
    return notebook


def _without_secrets(assignment: Assignment, text: str) -> str:
    tests, scheme = (
        ClearHiddenTests(config=assignment.config),
        ClearMarkScheme(config=assignment.config),
    )
    for begin, end in [
        (tests.begin_test_delimeter, tests.end_test_delimeter),
        (scheme.begin_mark_scheme_delimeter, scheme.end_mark_scheme_delimeter),
    ]:
        text = re.sub(rf"(?m)^.*{re.escape(begin)}(?s:.*?){re.escape(end)}.*\n?", "", text)
    return text
