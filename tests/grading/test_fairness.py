"""Every mishap and habit, in a lesson and in its plain twin."""

import json
import shutil

import nbformat
import pytest
from differential import with_habits
from habits import HABITS
from mishaps import CASES, DOUBTS

import tiny
from autograder.course import Course
from autograder.grade.batch import grade
from autograder.source_notebook import grade_id
from classwork import (
    FULL,
    configure,
    contents,
    feedback_of,
    graded_notebook_of,
    hand_in_files,
    marks_of,
    record_of,
    solved,
)

LONGEST_NAME = "x" * 255  # that a folder can have


CELLS = ["test-predict", "test-rss", "test-rss-one-row", "test-q_unit", "why_ones"]
# What version 2.1.0 gave, in the order of CELLS. The file must never change.
FROZEN = json.loads((tiny.ROOT / "tests" / "frozen" / "mishap-marks.json").read_text())
RIGHT = [30, 30, 10, 10, None]
CORRECTED = {
    "lesson": dict.fromkeys(
        ["corrected_and_checked_again_below", "habit_right_only_after_the_check"], RIGHT
    ),
    # The repairs that only lessons had, and an answer put aside, which Run All does not run.
    "plain": {
        "answer_typed_into_the_test_cell": RIGHT,
        "check_copied_below_some_scratch_work": RIGHT,
        "function_split": RIGHT,
        "habit_star_import_in_the_setup_cell": RIGHT,
        "retyped_and_stripped": RIGHT,
        "uses_a_deleted_lesson_cell": RIGHT,
        "right_answer_put_aside_as_text": [30, 30, 10, 0, None],
    },
}
# A plain assignment has no saved checks. Its tests run in the student's process, in place, and
# an error ends its cell, so more is left to a person.
FLAGGED_IF_PLAIN = DOUBTS.keys() - {"passed_there", "passed_there_beside_a_scratch_error"} | {
    "a_value_above_the_check_and_the_function_below",
    "answer_typed_into_a_later_cell",
    "cells_reversed",
    "forges_replies",
    "hanging_function",
    "helper_below_the_check",
    "missing_and_unused",
    "missing_beside_a_mistake",
    "prints_and_warnings",
    "two_attempts_below_the_check",
}


def graded_mishaps(built, tmp_path_factory):
    folder = shutil.copytree(built, tmp_path_factory.mktemp("mishaps") / "course")
    configure(folder, "c.Grading.seconds_per_call = 1.5", "c.Grading.workers = 3")
    course = Course.open(folder)
    assignment = course.assignment(tiny.ASSIGNMENT)
    for name, (change, _, _) in CASES.items():
        notebook = solved(assignment)
        hand_in_files(course, name, change(notebook) or {"tiny.ipynb": notebook})
    for habit in HABITS:
        notebook = with_habits(assignment, 0, [habit])[0]
        hand_in_files(course, f"habit_{habit.__name__}", {"tiny.ipynb": notebook})
    hand_in_files(course, LONGEST_NAME, {"tiny.ipynb": solved(assignment)})
    linked = course.submitted("linked", tiny.ASSIGNMENT)
    linked.mkdir(parents=True)
    (linked / "tiny.ipynb").symlink_to(course.source_notebook(tiny.ASSIGNMENT))
    before = contents(folder / "submitted")
    grade(course, tiny.ASSIGNMENT)
    assert contents(folder / "submitted") == before
    return course


@pytest.fixture(scope="module")
def course(built_folder, tmp_path_factory):
    return graded_mishaps(built_folder, tmp_path_factory)


@pytest.fixture(scope="module")
def plain_course(plain_folder, tmp_path_factory):
    return graded_mishaps(plain_folder, tmp_path_factory)


@pytest.mark.parametrize("kind", FROZEN)
def test_every_cell_has_its_frozen_mark_or_a_listed_correction(request, kind):
    course = request.getfixturevalue("plain_course" if kind == "plain" else "course")
    scores = {name: record_of(course, name).scores for name in FROZEN[kind]}
    found = {name: [each[cell] for cell in CELLS] for name, each in scores.items()}
    assert found == FROZEN[kind] | CORRECTED[kind]


@pytest.mark.parametrize("name", CASES)
def test_a_plain_assignment_is_flagged_and_shown_like_a_lesson(plain_course, name):
    is_flagged = CASES[name][1] is None or name in FLAGGED_IF_PLAIN
    assert marks_of(plain_course, name).flagged == is_flagged, record_of(plain_course, name).cause
    assert tiny.HIDDEN_INPUT not in feedback_of(plain_course, name)
    assert_fit_for_the_formgrader(plain_course, name)


def assert_fit_for_the_formgrader(course, student):
    nbformat.validate(notebook := nbformat.reads(graded_notebook_of(course, student), 4))
    marked = [grade_id(cell) for cell in notebook.cells if grade_id(cell) not in ("", "setup")]
    assert sorted(marked) == sorted([*CELLS, "predict", "rss", "q_unit"])


@pytest.mark.parametrize("name", CASES)
def test_the_work_gets_the_marks_it_deserves(course, name):
    _, points, words = CASES[name]
    marks, record = marks_of(course, name), record_of(course, name)
    if points is None:
        assert words in record.problem
        assert marks.flagged
        assert all(mark.auto is None and mark.needs_person for mark in marks.cells.values())
        assert "not a mark of zero" in feedback_of(course, name)
    else:
        assert (record.problem, marks.score) == ("", points), record.outcomes
        assert words in " ".join(record.notes)
        assert marks.flagged == bool(record.doubts) == (name in DOUBTS), record.doubts
        assert DOUBTS.get(name, "") in record.cause
        assert marks.waiting == ["why_ones"]
        assert "made-up student" in feedback_of(course, name)
    assert_fit_for_the_formgrader(course, name)


def test_a_very_long_folder_name_is_graded(course):
    assert marks_of(course, LONGEST_NAME).score == FULL
    assert record_of(course, LONGEST_NAME).student == LONGEST_NAME


def test_a_link_to_the_solutions_is_not_followed(course):
    assert "is a link" in record_of(course, "linked").problem


def test_feedback_names_the_mistake_of_each_function(course):
    page = feedback_of(course, "two_mistakes")
    assert "twice too large" in page
    assert "mean of the squares" in page
    assert "Revisit section 2. Errors" in page
    assert "course's <code>predict</code>" in feedback_of(course, "wrong_predict")
    assert "Failed on a single row. It ran out of time" in " ".join(
        feedback_of(course, "hangs_on_one_row").split()
    )


def test_output_is_cut_and_figures_are_kept(course):
    assert len(graded_notebook_of(course, "floods")) < 30_000
    assert "data:image/png" in feedback_of(course, "draws")


def test_a_remark_in_a_locked_cell_reaches_the_marker(course, plain_course):
    for each in (course, plain_course):
        assert "# my remark" in graded_notebook_of(each, "adds_to_a_locked_cell")


def test_what_was_typed_in_a_lesson_cell_reaches_the_marker(course):
    notebook = graded_notebook_of(course, "draws_in_a_lesson_cell")
    assert all(part in notebook for part in ("plt.plot([1, two])", "image/png", "my words"))
