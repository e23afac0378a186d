import contextlib
import os
import shutil
import sys
import types
from pathlib import Path

import pytest
from hypothesis import settings

import tiny
from autograder.assignment import Assignment
from autograder.author.build import build
from autograder.author.made_up import filled_in, hand_in, model_answers
from autograder.cli import main
from autograder.course import Course
from autograder.grade import batch
from autograder.grade.batch import grade
from autograder.grade.grader import Grader
from autograder.grade.run.launchers import Confined
from autograder.pages.feedback import write_feedback

os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def built_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    tiny.lay_out(folder)
    build(Course.open(folder), tiny.ASSIGNMENT)
    return folder


@pytest.fixture(scope="session")
def plain_folder(tmp_path_factory):
    """The same exercises, as a plain assignment."""
    folder = tmp_path_factory.mktemp("plain")
    tiny.lay_out(folder, plain=True)
    build(Course.open(folder), tiny.ASSIGNMENT)
    return folder


@pytest.fixture(scope="session")
def lesson(built_folder):
    return Assignment(built_folder / "source" / tiny.ASSIGNMENT / "tiny.ipynb")


@pytest.fixture(scope="session")
def graded_folder(built_folder, lesson, tmp_path_factory):
    folder = shutil.copytree(built_folder, tmp_path_factory.mktemp("graded") / "course")
    course, model = Course.open(folder), model_answers(lesson)
    hand_in(course, lesson, "right", filled_in(lesson, model))
    hand_in(course, lesson, "partly", filled_in(lesson, model | {"rss": tiny.MEAN}))
    hand_in(course, lesson, "blank", filled_in(lesson, {}))
    hand_in(course, lesson, "broken", filled_in(lesson, {}))
    (course.submitted("broken", tiny.ASSIGNMENT) / "tiny.ipynb").write_text('{"cells": [')
    grade(course, tiny.ASSIGNMENT)
    return folder


def _enter_copy(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(folder, tmp_path / "my cöurse"))
    return Course.open(Path.cwd())


@pytest.fixture
def course(built_folder, tmp_path, monkeypatch):
    """The tiny course, built, as the working folder."""
    return _enter_copy(built_folder, tmp_path, monkeypatch)


@pytest.fixture(params=["built_folder", "plain_folder"], ids=["lesson", "plain"])
def either_course(request, tmp_path, monkeypatch):
    """The tiny course as the working folder: once as a lesson, and once as a plain assignment."""
    return _enter_copy(request.getfixturevalue(request.param), tmp_path, monkeypatch)


@pytest.fixture
def graded_course(graded_folder, tmp_path, monkeypatch):
    """The same with four students: right (80) and partly (50), whose written answers wait for
    a mark, blank (0), and broken, which needs a person."""
    return _enter_copy(graded_folder, tmp_path, monkeypatch)


@pytest.fixture
def cli(capsys):
    """Runs `linreg-course` in this process, checks its exit status, and returns what it printed."""

    def run(*arguments, status=0):
        found = main([str(argument) for argument in arguments])
        printed = "".join(capsys.readouterr())
        assert found == status, printed
        return printed

    return run


@pytest.fixture(scope="session")
def launcher(built_folder):
    launcher = Confined(built_folder, memory=512)
    yield launcher
    launcher.close()


@pytest.fixture
def inline_grading(launcher, monkeypatch):
    """`grade` runs in this process and shares one fork server, which saves seconds each time."""

    @contextlib.contextmanager
    def in_this_process(course, assignment, jobs):
        yield types.SimpleNamespace(
            grade=lambda people: map(Grader(course, assignment).grade, people),
            write_feedback=lambda found: (write_feedback(course, assignment, s) for s in found),
        )

    monkeypatch.setattr(Grader, "_launch", lambda self: launcher)
    monkeypatch.setattr(batch, "Workers", in_this_process)
