"""Repair without running anything."""

import copy
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mishaps import strip
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.utils import compute_checksum

from autograder.author.made_up import WRITTEN, filled_in, model_answers
from autograder.grade.repair.aligning import Aligner
from autograder.grade.repair.reading import read_cells
from autograder.grade.repair.submission import Submission
from classwork import add, cell, place, solved


@pytest.fixture(scope="module")
def rebuild(lesson, tmp_path_factory):
    path, aligner = (
        tmp_path_factory.mktemp("rebuilt") / "tiny.ipynb",
        Aligner(lesson, lesson.notebooks[0]),
    )

    def run(notebook):
        path.write_text(json.dumps(notebook))
        return Submission(aligner, read_cells(path)[0])

    return run


def written(submission):
    cells = submission.answers.get("why_ones")
    return cells and [each.cell.source for each in cells]


def test_a_clean_notebook_has_no_notes_and_runs_no_lesson_cell(rebuild, lesson):
    submission = rebuild(solved(lesson))
    assert submission.notes == []
    assert [step.exercise for step in submission.steps] == ["predict", "rss", "q_unit"]


@pytest.mark.parametrize("body", ["pass", "...", "return", "return None", "return ..."])
def test_a_placeholder_is_no_attempt_and_so_earns_no_loan_of_the_model(rebuild, lesson, body):
    submission = rebuild(solved(lesson, rss=f"def rss(H, y, t):\n    {body}"))
    assert submission.answers.keys() == {"predict", "q_unit", "why_ones"}


def test_only_a_surely_blank_answer_is_left_without_a_person(rebuild, lesson):
    assert written(rebuild(filled_in(lesson, {}))) is None

    below = filled_in(lesson, {})
    below.cells.insert(place(below, "why_ones") + 1, new_markdown_cell("For the intercept."))
    assert written(rebuild(below)) == ["For the intercept."]

    in_code = add(filled_in(lesson, {}), "It is for the intercept.", before="why_ones")
    assert written(rebuild(in_code)) == ["It is for the intercept."]

    in_question = filled_in(lesson, {})
    in_question.cells[place(in_question, "why_ones") - 1].source += "\nFor the intercept."
    assert "For the intercept." in written(rebuild(in_question))[0]

    at_the_end = add(filled_in(lesson, {}), "For the intercept.", kind=new_markdown_cell)
    assert written(rebuild(at_the_end)) == []
    assert written(rebuild(add(filled_in(lesson, {}), "# For the intercept.", "predict"))) == []


@given(data=st.data())
def test_answers_survive_any_shuffle_deletion_and_duplication(rebuild, lesson, data):
    notebook = solved(lesson)
    answers = [cell(notebook, name) for name in lesson.exercises]
    others = data.draw(st.lists(st.sampled_from(notebook.cells), max_size=25))
    notebook.cells = [copy.deepcopy(c) for c in data.draw(st.permutations(answers + others))]
    if stripped := data.draw(st.booleans()):
        strip(notebook)
    submission = rebuild(notebook)
    found = {e.name: submission.answers[e.name][0].cell.source for e in lesson.coded}
    assert found | {"why_ones": WRITTEN} == model_answers(lesson)
    if stripped:  # its place is lost, so a person is asked to look
        assert WRITTEN in written(submission) + [piece.cell.source for piece in submission.own]
    else:
        assert WRITTEN in written(submission)


JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=20) | st.sampled_from(["code", "rss", "why_ones"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(
                ["cell_type", "source", "metadata", "nbgrader", "grade_id", "id", "tags"]
            ),
            inner,
        )
    ),
)


@given(junk=st.lists(JSON | st.builds(new_code_cell, st.text(max_size=30), id=st.just("x"))))
def test_junk_cells_do_not_hide_an_answer(rebuild, lesson, junk):
    notebook = {"cells": [*solved(lesson).cells, *junk], "metadata": junk}
    assert "q_unit" in rebuild(notebook).answers


def test_a_check_from_an_earlier_release_is_not_taken_for_an_edit(rebuild, lesson):
    notebook = solved(lesson)
    check = cell(notebook, "test-rss")
    check.source += "\n# since corrected"
    assert "not the course's" in rebuild(notebook).notes[0]
    check.metadata.nbgrader.checksum = compute_checksum(check)
    assert rebuild(notebook).notes == []
