import shutil

import nbformat
import pytest
from mishaps import CASES, DOUBTS

import tiny
from autograder.course import Course
from autograder.grade.batch import grade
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


@pytest.fixture(scope="module")
def course(built_folder, lesson, tmp_path_factory):
    folder = shutil.copytree(built_folder, tmp_path_factory.mktemp("mishaps") / "course")
    configure(folder, "c.Grading.seconds_per_call = 1.5")
    course = Course.open(folder)
    for name, (change, _, _) in CASES.items():
        notebook = solved(lesson)
        hand_in_files(course, name, change(notebook) or {"tiny.ipynb": notebook})
    hand_in_files(course, LONGEST_NAME, {"tiny.ipynb": solved(lesson)})
    linked = course.submitted("linked", tiny.ASSIGNMENT)
    linked.mkdir(parents=True)
    (linked / "tiny.ipynb").symlink_to(course.source_notebook(tiny.ASSIGNMENT))
    before = contents(folder / "submitted")
    grade(course, tiny.ASSIGNMENT)
    assert contents(folder / "submitted") == before
    return course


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
    nbformat.validate(nbformat.reads(graded_notebook_of(course, name), 4))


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


def test_what_was_typed_in_a_lesson_cell_reaches_the_marker(course):
    notebook = graded_notebook_of(course, "draws_in_a_lesson_cell")
    assert all(part in notebook for part in ("plt.plot([1, two])", "image/png", "my words"))
