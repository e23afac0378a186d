"""Changing a course's data, and dropping its exercises."""

import shutil
import subprocess

import nbformat
import pytest
from adapting import drop
from nbformat.v4 import new_code_cell

import tiny
from autograder.author.made_up import filled_in, hand_in, model_answers
from autograder.author.starter import init
from autograder.course import Course
from classwork import add, cell, contents, editing, marks_of


@pytest.fixture
def real_course(tmp_path, monkeypatch):
    init(tmp_path / "course")
    monkeypatch.chdir(tmp_path / "course")
    return Course.open(tmp_path / "course")


def released_code(course, assignment=tiny.ASSIGNMENT):
    [path] = (course.release / assignment).glob("*.ipynb")
    return [each.source for each in nbformat.read(path, 4).cells if each.cell_type == "code"]


def test_data_on_which_the_solution_fails_is_refused(real_course, cli):
    cli("build", "01")
    before, data = contents(real_course.release), real_course.root / "data" / "five_days.csv"
    original = data.read_text()
    data.write_text(original.rstrip() + "1\n")
    assert "01-features cannot be solved as it stands" in cli("build", "01", status=1)
    command = ["nbgrader", "generate_assignment", "01-features", "--force"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode and "The model solution of" in done.stderr
    assert contents(real_course.release) == before
    data.write_text(original)
    cli("build", "01")


def test_a_dropped_exercise_leaves_nothing_waiting(real_course, cli):
    drop(real_course, "01-features", "encode_yes_no")
    printed = cli("verify", "01", "--seeds", 1)
    assert "there is no exercise encode_yes_no: its entries in 01-features.bank.py" in printed
    cli("build", "01")
    assert not [code for code in released_code(real_course, "01-features") if "yes_no(" in code]


def test_only_the_code_that_needs_a_dropped_exercise_is_left_out(course, cli):
    with editing(course) as notebook:
        notebook.cells += map(
            new_code_cell,
            [
                'H = lab.pencil.H\nif lab.ready("predict", "rss"):\n    %time pass\n    best = 1',
                'if lab.ready("predict"):\n    best = best + 1',
                'if lab.ready("predict"):\n    best = 3\n    print(best, H)',
            ],
        )
    drop(course, tiny.ASSIGNMENT, "rss")
    assert "leaves out the code that waits for it" in cli("verify")
    cli("build")
    assert released_code(course)[-3:] == [
        "lab.progress()",
        "H = lab.pencil.H",
        'if lab.ready("predict"):\n    best = 3\n    print(best, H)',
    ]


def test_a_function_that_others_need_stays_as_a_supplied_cell(course, cli, tmp_path):
    with editing(course) as notebook:
        add(notebook, 'if lab.ready("predict", "rss"):\n    print(predict(np.eye(1), [1]))')
    path = course.source_notebook(tiny.ASSIGNMENT)
    shutil.copy(path, tmp_path / "whole.ipynb")
    drop(course, tiny.ASSIGNMENT, "predict")
    for command in ("build", "verify"):
        printed = cli(command, status=1)
        assert "The model solution of rss needs predict" in printed
        assert "keep it as a supplied cell" in printed

    shutil.copy(tmp_path / "whole.ipynb", path)
    drop(course, tiny.ASSIGNMENT, "predict", supply=True)
    cli("verify")
    cli("build")
    assert released_code(course)[-1].startswith('if lab.ready("rss"):')
    lesson = course.assignment(tiny.ASSIGNMENT)
    hand_in(course, lesson, "right", filled_in(lesson, model_answers(lesson)))
    cli("grade")
    assert marks_of(course, "right").score == lesson.automatic_points == 50


def test_a_supplied_function_waits_for_the_exercises_that_it_calls(course, cli):
    drop(course, tiny.ASSIGNMENT, "rss", supply=True)
    cli("verify")
    cli("build")
    assert [code for code in released_code(course) if 'if lab.ready("predict"):' in code]


def test_verify_finds_lesson_cells_that_crash_or_wait(course, cli):
    with editing(course) as notebook:
        add(notebook, 'if lab.ready("rss"):\n    pass', before="rss")
        add(notebook, 'if lab.ready("predict"):\n    print(three)')
    printed = cli("verify", status=1)
    assert "'if lab.ready(\"rss\"):' waits for ever" in printed
    assert "'if lab.ready(\"predict\"):' crashes: NameError" in printed


def test_a_line_that_a_supplied_function_shares_with_a_solution_is_no_leak(course, cli):
    with editing(course) as notebook:
        for name in ("predict", "rss"):
            marker, shared = "### BEGIN SOLUTION", "theta = np.asarray(theta, dtype=float)"
            answer = cell(notebook, name)
            answer.source = answer.source.replace(marker, f"{marker}\n    {shared}")
    drop(course, tiny.ASSIGNMENT, "predict", supply=True)
    cli("build")
