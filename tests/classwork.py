"""Making submissions to the tiny course, and reading what became of them."""

import contextlib
import json

import nbformat
from nbformat.v4 import new_code_cell
from nbgrader.api import Gradebook

import tiny
from autograder.author.made_up import filled_in, model_answers
from autograder.source_notebook import grade_id
from autograder.store.gradebook import reading
from autograder.store.records import read_record

FULL = 80  # the automatic points


def solved(lesson, **answers):
    return filled_in(lesson, model_answers(lesson) | answers)


def place(notebook, name):
    return next(i for i, cell in enumerate(notebook.cells) if grade_id(cell) == name)


def cell(notebook, name):
    return notebook.cells[place(notebook, name)]


def add(notebook, source, before=None, kind=new_code_cell):
    notebook.cells.insert(place(notebook, before) if before else len(notebook.cells), kind(source))
    return notebook


def hand_in_files(course, student, files):
    for name, content in files.items():
        path = course.submitted(student, tiny.ASSIGNMENT) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())


def marks_of(course, student):
    with reading(course) as gradebook:
        return gradebook.marks(tiny.ASSIGNMENT, student)[student]


def record_of(course, student):
    return read_record(course, tiny.ASSIGNMENT, student)


def feedback_of(course, student):
    return (course.feedback(student, tiny.ASSIGNMENT) / "tiny.html").read_text(encoding="utf-8")


def graded_notebook_of(course, student):
    return (course.autograded(student, tiny.ASSIGNMENT) / "tiny.ipynb").read_text(encoding="utf-8")


def nbgraders_gradebook(course):
    """The gradebook as nbgrader's own tools see it."""
    return Gradebook(course.directory.db_url, course.directory.course_id)


def mark_by_hand(course, student, name, score, comment=None):
    """As the formgrader does."""
    with nbgraders_gradebook(course) as gradebook:
        grade = gradebook.find_grade(name, "tiny", tiny.ASSIGNMENT, student)
        grade.manual_score, grade.needs_manual_grade = score, False
        if comment:
            gradebook.find_comment(name, "tiny", tiny.ASSIGNMENT, student).manual_comment = comment
        gradebook.db.commit()


def configure(folder, *lines):
    with (folder / "nbgrader_config.py").open("a") as config:
        config.write("\n".join(["", *lines, ""]))


@contextlib.contextmanager
def editing(course):
    path = course.source_notebook(tiny.ASSIGNMENT)
    notebook = nbformat.read(path, 4)
    yield notebook
    nbformat.write(notebook, path)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
