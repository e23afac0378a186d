"""A person's mark stands until the student's answer changes."""

import contextlib
import copy
import shutil
import zipfile

import nbformat
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell

import tiny
from classwork import (
    FULL,
    cell,
    editing,
    feedback_of,
    hand_in_files,
    mark_by_hand,
    marks_of,
    place,
    record_of,
    solved,
)

A = tiny.ASSIGNMENT
BELOW = "The column of ones lets one product give every prediction, as the next lesson shows."


def hand_in(course, student, notebook):
    hand_in_files(course, student, {"tiny.ipynb": notebook})


def without_ids(notebook):
    notebook = copy.deepcopy(notebook)
    for each in notebook.cells:
        del each["id"]
    return notebook


def reword(course, version):
    """Give the question, and the paragraph under its answer, new words and new cells."""
    with editing(course) as notebook:
        at = place(notebook, "why_ones")
        end = at + 1 + (notebook.cells[at + 1].cell_type == "markdown")
        question = new_markdown_cell(f"Version {version}: why has $H$ a column that holds ones?")
        paragraph = new_markdown_cell(f"Version {version}. {BELOW}")
        notebook.cells[at - 1 : end] = [question, notebook.cells[at], paragraph]


def set_points(course, points):
    with editing(course) as notebook:
        cell(notebook, "why_ones").metadata.nbgrader.points = points


@pytest.fixture
def course(course, cli, inline_grading):
    reword(course, 0)
    cli("build")
    return course


def test_the_courses_old_words_never_pass_for_an_answer(course, cli):
    lesson = course.assignment(A)
    answered, blank = solved(lesson, why_ones="For the intercept."), solved(lesson, why_ones="")
    notebooks = {"a": answered, "b": without_ids(answered), "blank": without_ids(blank)}
    for student, notebook in notebooks.items():
        hand_in(course, student, notebook)
    cli("grade")
    for student in "ab":
        mark_by_hand(course, student, "why_ones", 15)
    reword(course, 1)
    cli("build")
    for student, notebook in notebooks.items():  # New files, with the same answer
        cell(notebook, "rss").source += "\n# Handed in again."
        hand_in(course, student, notebook)
    cli("grade")
    results = [(marks_of(course, s).score, marks_of(course, s).waiting) for s in notebooks]
    assert results == [(95, []), (95, []), (FULL, [])]
    assert not any("Version 0" in feedback_of(course, student) for student in notebooks)


@pytest.mark.parametrize("offset", [-1, 1])
@pytest.mark.parametrize("between", [" ", "\n\n"])
def test_an_answer_typed_into_a_lesson_cell_reaches_the_marker(course, cli, offset, between):
    lesson = course.assignment(A)
    notebook = solved(lesson, why_ones=lesson.exercises["why_ones"].stub)
    notebook.cells[place(notebook, "why_ones") + offset].source += f"{between}For the intercept."
    hand_in(course, "a", notebook)
    hand_in(course, "b", without_ids(notebook))
    cli("grade")
    for student in "ab":
        assert marks_of(course, student).waiting == ["why_ones"]
        assert "<p>For the intercept.</p>" in feedback_of(course, student)
        assert BELOW not in feedback_of(course, student)


def test_a_new_time_leaves_a_flagged_submissions_marks(graded_course, lesson, cli, inline_grading):
    for name in lesson.graded_cells:
        mark_by_hand(graded_course, "broken", name, 5)
    for time in ("2020-02-01 09:00:00 UTC", "not a time", "2020-02-03 09:00:00 UTC"):
        hand_in_files(graded_course, "broken", {"timestamp.txt": time.encode()})
        assert "1 graded" in cli("grade")
        marks = marks_of(graded_course, "broken")
        assert (marks.score, marks.waiting) == (25, [])
    assert marks.timestamp.day == 3


def test_without_records_only_a_changed_answer_is_marked_again(
    graded_course, lesson, cli, inline_grading
):
    course = graded_course
    for student in ("right", "partly", "blank"):
        mark_by_hand(course, student, "why_ones", 15)
    shutil.rmtree(course.records)
    shutil.rmtree(course.autograded("blank", A))  # Now nothing says what that mark was for.
    hand_in(course, "right", solved(lesson, why_ones="No idea."))
    for _ in range(2):
        cli("grade", "--force")
        marks = [marks_of(course, s).cells["why_ones"] for s in ("right", "partly", "blank")]
        assert [(m.manual, m.needs_person) for m in marks] == [
            (None, True),
            (15, False),
            (15, True),
        ]


def test_marks_follow_their_points(graded_course, lesson, cli, caplog, inline_grading):
    course = graded_course
    for student in ("right", "partly"):
        mark_by_hand(course, student, "why_ones", 15)
    shutil.rmtree(course.submitted("partly", A))  # so that no regrade can put it right
    set_points(course, 4)
    cli("export", A, "--allow-ungraded", status=1)
    cli("grade")
    assert "from 20 to 4 points, and its 2 manual marks were rescaled" in caplog.text
    assert [marks_of(course, s).score for s in ("right", "partly")] == [83, 53]
    set_points(course, 0)
    assert "which 0 points would erase" in cli("build", status=1)


def test_an_exercise_that_a_student_never_had_gets_no_mark(course, cli):
    hand_in(course, "early", solved(course.assignment(A), why_ones=""))
    with editing(course) as notebook:
        test = tiny.checking_cell("test-twice", 5, "lab.expect(twice, 2).to_be(4)", "none", "pass")
        notebook.cells += [tiny.answer_cell("twice", "def twice(x):", "return 2 * x"), test]
    cli("build")
    lesson = course.assignment(A)
    hand_in(course, "late", solved(lesson, why_ones="", twice=lesson.exercises["twice"].stub))
    printed = cli("grade")
    assert "NEEDS A PERSON: early: their release had no twice" in printed
    assert "late" not in printed
    early, late = (marks_of(course, s).cells["test-twice"] for s in ("early", "late"))
    assert (early.auto, late.auto) == (None, 0)
    assert "1 flagged (early)" in cli("export", A, status=1)
    with editing(course) as notebook:
        del notebook.cells[-2:]
    assert "NEEDS" not in cli("grade")


def test_an_added_question_without_points_waits_for_nobody_who_never_had_it(course, cli):
    hand_in(course, "early", solved(course.assignment(A), why_ones="For the intercept."))
    with editing(course) as notebook:
        answer = tiny.graded(new_markdown_cell("So."), "more", solution=True, grade=True, points=0)
        notebook.cells += [new_markdown_cell("And what else?"), answer]
    assert "NEEDS" not in cli("grade")
    assert marks_of(course, "early").waiting == ["why_ones"]


def test_a_copy_from_before_a_withdrawal_restores_the_mark(
    graded_course, lesson, cli, inline_grading
):
    course = graded_course
    mark_by_hand(course, "right", "why_ones", 15)
    cli("grade", "--force")
    assert not list(course.root.glob("backups/*.zip"))
    hand_in(course, "right", solved(lesson, why_ones="No idea."))
    assert "right: 95 → 80, with marks still to give" in cli("grade")
    [backup] = course.root.glob("backups/*.zip")
    with zipfile.ZipFile(backup) as archive:
        archive.extractall(course.root)
    assert marks_of(course, "right").score == 95
    cli("grade")  # The copy knows which answer that mark was for.
    assert marks_of(course, "right").waiting == ["why_ones"]


def test_work_by_another_name_or_from_the_source_is_flagged(course, cli):
    lesson = course.assignment(A)
    untouched, work = lesson.released, solved(lesson)
    script = cell(work, "rss").source.encode("utf-16")
    hand_in_files(course, "json", {"tiny.ipynb": untouched, "mine.json": work})
    hand_in_files(course, "text", {"tiny.ipynb": untouched, "mine.txt": script})
    hand_in_files(course, "receipt", {"tiny.ipynb": untouched, "receipt.txt": b"Name: A"})
    hand_in(course, "copy", lesson.notebook)
    hand_in(course, "old", nbformat.convert(work, 3))
    cli("grade")
    flagged = {s: record_of(course, s).cause for s in course.submitters(A)}
    assert flagged == {
        "copy": "the notebook holds markers or hidden tests that only the instructor's source has",
        "json": "the notebook is untouched, but the work may be in mine.json",
        "text": "the notebook is untouched, but the work may be in mine.txt",
        "receipt": "",
        "old": "",
    }
    assert marks_of(course, "old").score == FULL


STEPS = st.one_of(
    st.tuples(st.just("import"), st.sampled_from(["One.", "Two."]), st.booleans()),
    st.tuples(st.just("mark"), st.sampled_from([0, 0.25, 1])),
    st.tuples(st.just("points"), st.sampled_from([4, 20, 40])),
    st.sampled_from([("reword",), ("build",), ("grade",), ("time",), ("lose records",)]),
)


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(steps=st.lists(STEPS, min_size=5, max_size=8))
def test_any_sequence_leaves_each_mark_with_its_answer(course, cli, tmp_path_factory, steps):
    folder = tmp_path_factory.mktemp("sequence")
    with contextlib.chdir(shutil.copytree(course.root, folder / "course")):
        course = type(course).open(folder / "course")
        given_out = [course.assignment(A)]
        shares, forgotten, answer = {}, set(), None
        for number, (step, *values) in enumerate([("import", "One.", True), ("mark", 0.5), *steps]):
            if step == "import":  # of the first release, or of the latest without its cells' IDs
                answer, first = values
                notebook = solved(given_out[0 if first else -1], why_ones=answer)
                notebook.cells.append(new_code_cell(f"# Attempt {number}"))
                (folder / "download" / "a").mkdir(parents=True, exist_ok=True)
                text = nbformat.v4.writes(notebook if first else without_ids(notebook))
                (folder / "download" / "a" / "tiny.ipynb").write_text(text)
                cli("import", A, folder / "download")
            elif step == "mark":
                cli("grade")
                shares[answer] = values[0]
                forgotten.discard(answer)
                points = course.assignment(A).graded_cells["why_ones"]
                mark_by_hand(course, "a", "why_ones", values[0] * points)
            elif step == "points":
                set_points(course, values[0])
            elif step == "reword":
                reword(course, number)
            elif step == "time":
                hand_in_files(course, "a", {"timestamp.txt": f"2020-01-{number} 09:00".encode()})
            elif step == "lose records":
                cli("grade")
                for record in course.records.glob("*/a.json"):
                    record.unlink()
                forgotten |= shares.keys() - {answer}  # Withdrawn marks go with the record.
            else:
                cli(step)
                given_out += [course.assignment(A)] if step == "build" else []
        cli("grade")
        mark = marks_of(course, "a").cells["why_ones"]
        if answer in shares.keys() - forgotten:
            points = course.assignment(A).graded_cells["why_ones"]
            assert (mark.manual, mark.needs_person) == (shares[answer] * points, False)
        else:
            assert (mark.manual, mark.needs_person) == (None, True)
