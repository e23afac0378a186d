"""A small graded class whose written question has a rubric. The answers are model-written."""

import contextlib
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
from nbformat.v4 import new_markdown_cell

import tiny
from autograder.author.build import build
from autograder.course import Course
from autograder.grade.batch import grade
from autograder.marking.desk import Desk
from autograder.marking.giving import Change, Given
from autograder.store.gradebook import writing
from autograder.store.marks import Person
from autograder.store.records import write_record
from classwork import cell, editing, hand_in_files, place, record_of, solved
from scripted import scripted_notebook

QUESTION = "why_ones"
# The lines add up to 10, and the question is worth 20.
RUBRIC = """### BEGIN SOLUTION
**Rubric (10 points)**

- 5: the ones multiply $\\theta_0$.
- 3: every row gets it.
- 2: it is the intercept.

**Sample answer (model-written).** A walrus.
### END SOLUTION"""
ANSWERS = {
    "student-a": "The ones carry the intercept.",
    "student-b": "The ones  carry\nthe intercept.",
    "student-c": "Each one multiplies $\\theta_0$. Signed, Zebedee Madeup (student-c)",
    "student-d": "No idea, sorry.",
}


@pytest.fixture(scope="session")
def marking_folder(built_folder, tmp_path_factory):
    """`ANSWERS`, and the students scripts, blank, broken (no scores) and doubted (provisional)."""
    course = Course.open(shutil.copytree(built_folder, tmp_path_factory.mktemp("mark") / "course"))
    with editing(course) as source:
        cell(source, QUESTION).source = RUBRIC
        task = "Prose.\n\n### Written answer 1\n\nWhy does `predict` need a column of ones?"
        source.cells[place(source, QUESTION) - 1] = new_markdown_cell(task)
    build(course, tiny.ASSIGNMENT)
    lesson = course.assignment(tiny.ASSIGNMENT)
    notebooks = {student: solved(lesson, why_ones=text) for student, text in ANSWERS.items()}
    notebooks["blank"] = notebooks["doubted"] = lesson.released
    notebooks["scripts"] = scripted_notebook(lesson)
    notebooks["broken"] = b'{"cells": [{"source": ["<b>kept</b>\\n", "too"]}, {"source": ["lo'
    for student, notebook in notebooks.items():
        hand_in_files(course, student, {"tiny.ipynb": notebook})
    grade(course, tiny.ASSIGNMENT)
    write_record(course, tiny.ASSIGNMENT, replace(record_of(course, "doubted"), doubts=["a doubt"]))
    with writing(course) as gradebook, gradebook.transaction():
        gradebook.set_flag(tiny.ASSIGNMENT, "doubted", True)
        gradebook.save_people([Person("student-c", "Zebedee", "Madeup")])
    return course.root


@pytest.fixture
def desk(marking_folder, tmp_path, monkeypatch):
    monkeypatch.chdir(folder := shutil.copytree(marking_folder, tmp_path / "course"))
    desk = Desk(Course.open(folder), tiny.ASSIGNMENT)
    desk.look_again()
    return desk


def row_of(desk, student):
    [question] = desk.outline()["questions"]
    return next(row for row in question["rows"] if desk.students[row["student"]] == student)


def change(desk, student, score=None, ticks=(), comment=""):
    """What a page that is opened now would send. `ticks` has the lines' numbers, from 1."""
    row, lines = row_of(desk, student), [*desk.rubrics[QUESTION].lines]
    mark = Given(score, {lines[number - 1]: 1 for number in ticks}, comment)
    seen = row["mark"]["score"], row["mark"]["comment"]
    return Change(row["student"], row["answer"], seen, mark)


@contextlib.contextmanager
def served(desk):
    """The address of the page, as the command serves it."""
    command = [sys.executable, "-m", "autograder", "mark", "01", "--no-browser"]
    with subprocess.Popen(command, cwd=desk.course.root, stdout=subprocess.PIPE, text=True) as run:
        try:
            yield run.stdout.readline().split()[-1]
        finally:
            run.terminate()
            run.communicate()
