"""Marks from the marking page: what is stored, and what is refused."""

import json
import shutil
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

import pytest
from marked_class import QUESTION, change, row_of

import tiny
from autograder.assignment import Assignment
from autograder.errors import UserError
from autograder.marking.desk import alias
from autograder.marking.flags import flagged_submission, settle
from autograder.marking.giving import CHANGED, TAKEN, Given, change_line, give
from autograder.marking.questions import read_rubric, related_code, written_exercises
from autograder.marking.similarity import similar_first
from autograder.store.records import record_path
from classwork import cell, editing, hand_in_files, mark_by_hand, marks_of, solved


def score_of(desk, student):
    return marks_of(desk.course, student).cells[QUESTION].manual


@pytest.mark.parametrize("path", sorted(tiny.ROOT.glob("source/*/*.ipynb")), ids=lambda p: p.stem)
def test_every_rubric_of_the_course_can_be_ticked(path):
    lesson = Assignment(path)
    for exercise in written_exercises(lesson).values():
        rubric = read_rubric(lesson, exercise)
        assert 0 < len(rubric.lines) <= 9
        assert rubric.score(dict.fromkeys(rubric.lines, 1), {}) == exercise.points
        assert "Sample answer" in rubric.guidance


def test_related_code_is_named_or_else_the_section_above(lesson):
    def related(question):
        return related_code(lesson, replace(lesson.exercises[QUESTION], question=question))

    assert related("Why does `predict(H, theta)` take `H`?") == ["predict"]
    assert related("Describe your model.") == ["rss"]
    assert related("Why predict?") == []


def test_similar_answers_come_together():
    texts = ["<p>cold days</p>", "", "<p>the intercept</p>", "on cold days", "an intercept", "?"]
    order = similar_first(texts)
    assert sorted(order) == [*range(6)]
    assert abs(order.index(0) - order.index(3)) == abs(order.index(2) - order.index(4)) == 1


def test_a_line_takes_its_marks_along_unless_the_formgrader_has_changed_them(desk):
    ticked = {"student-a": [1, 2], "student-c": [1], "student-d": [3]}
    assert give(desk, QUESTION, [change(desk, s, ticks=t) for s, t in ticked.items()]) == []
    assert [score_of(desk, student) for student in ticked] == [16, 10, 4]
    mark_by_hand(desk.course, "student-c", QUESTION, 8)
    assert row_of(desk, "student-c")["mark"]["ticks"] == {}
    first = next(iter(desk.rubrics[QUESTION].lines))
    for points, scores in {8: [14, 8, 4], 5: [11, 8, 4], 20: [20, 8, 4]}.items():
        assert change_line(desk, QUESTION, first, points) == 1
        assert [score_of(desk, student) for student in ticked] == scores


def test_two_markers_do_not_overwrite_each_other(desk):
    first, second = (change(desk, "student-a", score, comment="Why?") for score in (3, 5))
    assert give(desk, QUESTION, [first]) == give(desk, QUESTION, [first]) == []  # sent again
    [refusal] = give(desk, QUESTION, [second])
    assert (refusal.why, refusal.stored, score_of(desk, "student-a")) == (TAKEN, 3, 3)


def test_marking_during_grade_loses_nothing_and_stops_at_a_new_answer(desk):
    stale, latest = change(desk, "student-d", 1), [change(desk, "student-a", 0)]
    hand_in_files(
        desk.course, "student-d", {"tiny.ipynb": solved(desk.assignment, why_ones="New.")}
    )
    finished, refusals = threading.Event(), []

    def keep_marking():
        while not finished.wait(0.05):
            refusals.extend(give(desk, QUESTION, latest[-1:]))
            score = latest[-1].mark.score
            mark = Given(score + 0.001, {}, "")
            latest.append(replace(latest[-1], seen=(score, ""), mark=mark))

    (marker := threading.Thread(target=keep_marking)).start()
    try:
        command = [sys.executable, "-m", "autograder", "grade", "--force"]
        subprocess.run(command, check=True, capture_output=True)
    finally:
        finished.set()
        marker.join()
    assert (refusals, score_of(desk, "student-a")) == ([], latest[-2].mark.score)
    assert [refusal.why for refusal in give(desk, QUESTION, [stale])] == [CHANGED]
    assert marks_of(desk.course, "student-d").waiting == [QUESTION]


def test_a_mark_that_must_be_confirmed_waits_until_it_is(desk, cli):
    give(desk, QUESTION, [change(desk, "student-a", 7)])
    mark_by_hand(desk.course, "student-a", "test-rss", 12)
    record_path(desk.course, tiny.ASSIGNMENT, "student-a").unlink()
    shutil.rmtree(desk.course.autograded("student-a", tiny.ASSIGNMENT))
    cli("grade")
    row = row_of(desk, "student-a")
    assert (row["mark"]["score"], row["unconfirmed"]) == (None, 7)
    assert {"student": row["student"], "settled": False} in desk.outline()["flags"]
    give(desk, QUESTION, [change(desk, "student-a", 7)])
    assert settle(
        desk, row["student"], flagged_submission(desk, row["student"])["version"], {}, True
    )
    marks = marks_of(desk.course, "student-a")
    assert (marks.waiting, marks.score) == ([], 80 - 18 + 7)


def test_a_flag_is_not_settled_without_scores_or_from_a_stale_page(desk):
    student = alias(marks_of(desk.course, "broken"))
    version = flagged_submission(desk, student)["version"]
    with pytest.raises(UserError, match="mark every exercise"):
        settle(desk, student, version, {QUESTION: 3}, True)
    mark_by_hand(desk.course, "broken", "test-rss", 5)
    assert (
        settle(desk, student, version, dict.fromkeys(desk.assignment.graded_cells, 0), True) is None
    )
    marks = marks_of(desk.course, "broken")
    assert (marks.flagged, marks.score) == (True, 5)


def test_shared_copies_hold_no_name_test_or_other_solution(desk, cli):
    assert "share-2-of-2.html: 2 to mark in Written answer 1" in cli("mark", "01", "--share", 2)
    pages = "".join(path.read_text() for path in Path("reports").glob("*share*.html"))
    assert "Signed, [name] ([name])" in pages
    for secret in ("student-", "Zebedee", "broken", tiny.HIDDEN_INPUT, "einsum", "q_unit", "rss"):
        assert secret not in pages
    assert "too few to share among 5" in cli("mark", "01", "--share", 5, status=1)


# What the page's first version saves. Every later version must take it in.
RETURNED_1 = """{"format": 1, "assignment": "01-tiny", "questions": {"why_ones": {"points": 10,
"changes": [{"student": "STUDENT", "answer": "ANSWER", "seen": {"score": null, "ticks": {},
"comment": ""}, "mark": {"score": 4, "ticks": {}, "comment": "Say why."}}]}}}"""


def returned(desk, student, **others):
    row = row_of(desk, student) | others
    text = RETURNED_1.replace("STUDENT", row["student"]).replace("ANSWER", row["answer"])
    (path := Path(f"{student}.json")).write_text(text)
    return path


def test_merge_rescales_and_lists_conflicts_and_changed_answers(desk, cli):
    files = [returned(desk, "student-a"), returned(desk, "student-c")]
    files.append(returned(desk, "student-d", answer="an earlier one"))
    mark_by_hand(desk.course, "student-c", QUESTION, 1)
    printed = cli("mark", "01", "--merge", *files)
    assert "CONFLICT: student-c, Written answer 1: the file has 8, and the gradebook" in printed
    assert "CHANGED: student-d" in printed
    assert [score_of(desk, f"student-{letter}") for letter in "acd"] == [8, 1, None]
    assert marks_of(desk.course, "student-a").comments == {QUESTION: "Say why."}
    assert "CONFLICT" not in cli("mark", "01", "--merge", "--overwrite", *files)
    assert [score_of(desk, f"student-{letter}") for letter in "acd"] == [8, 8, None]


def test_one_wrong_file_stops_a_merge(desk, cli):
    good = returned(desk, "student-a")
    wrong = {
        "<html>": "is not a file of marks",
        json.dumps({"format": 2}): "needs a newer version",
        RETURNED_1.replace("01-tiny", "02-other"): "holds marks for '02-other'",
        RETURNED_1.replace('"score": 4', '"score": 11'): "11 is not a number from 0 to 10",
        RETURNED_1.replace('"score": 4', '"score": NaN'): "nan is not a number",
    }
    for text, complaint in wrong.items():
        Path("wrong.json").write_text(text)
        assert complaint in cli("mark", "01", "--merge", good, "wrong.json", status=1)
    assert score_of(desk, "student-a") is None


def test_nothing_is_marked_out_of_other_points_than_the_gradebook_has(desk, cli):
    with editing(desk.course) as source:
        cell(source, QUESTION).metadata.nbgrader.points = 4
    assert "run `linreg-course grade 01-tiny`" in cli("mark", "01", status=1)
