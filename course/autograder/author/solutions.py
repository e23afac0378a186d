"""The solved notebook that a class may be shown, without hidden tests, rubrics or mark schemes."""

import shutil
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader import utils

from autograder.assignment import Assignment
from autograder.author.release import release_notebook, student_files
from autograder.course import Course
from autograder.exercises import split_sample
from autograder.files import write_whole
from autograder.source_notebook import SourceNotebook, drop_unused_attachments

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
    notebook, delimiters = release_notebook(assignment, source), assignment.delimiters
    for cell, whole in zip(notebook.cells, source.whole.cells, strict=True):
        if not utils.is_solution(whole):
            continue
        answer = delimiters.mark_scheme.remove(delimiters.hidden_tests.remove(whole.source))
        cell.source = delimiters.solution.unwrap(answer)
        if cell.cell_type == "markdown" and not assignment.plain:
            sample, _ = split_sample(cell.source)
            cell.source = sample or NO_SAMPLE
        if "attachments" in whole:
            cell.attachments = dict(whole.attachments)
            drop_unused_attachments(cell)
    return notebook
