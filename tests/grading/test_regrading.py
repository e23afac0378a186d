import contextlib
import os
import signal
import sqlite3
import subprocess
import time

import psutil
import pytest

import tiny
from autograder.grade.judge.lesson_judge import LessonJudge
from classwork import (
    FULL,
    add,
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


def test_manual_marks_refresh_feedback_without_grading(graded_course, cli):
    assert "0 graded, 4 unchanged, 0 feedback" in cli("grade")
    mark_by_hand(graded_course, "right", "why_ones", 15, "Good, but a < b")
    assert "0 graded, 4 unchanged, 1 feedback" in cli("grade")
    page = feedback_of(graded_course, "right")
    assert "<b>95</b> / 100" in page
    assert "Good, but a &lt; b" in page


def test_a_manual_mark_follows_the_answer_it_was_given_for(graded_course, lesson, cli):
    course = graded_course
    for student in ("right", "partly"):
        mark_by_hand(course, student, "why_ones", 15, "Good")
    mark_by_hand(course, "blank", "test-rss", 5)
    hand_in_files(course, "partly", {"tiny.ipynb": solved(lesson)})  # only the code has changed
    hand_in_files(course, "right", {"tiny.ipynb": solved(lesson, why_ones="Second thoughts.")})
    hand_in_files(course, "broken", {"tiny.ipynb": solved(lesson)})
    hand_in_files(course, "blank", {"tiny.ipynb": b"now unreadable"})
    assert "`why_ones` has changed since it was marked by hand. (right)" in cli("grade")
    partly, right, broken, blank = (
        marks_of(course, s) for s in ("partly", "right", "broken", "blank")
    )
    assert (partly.score, partly.waiting, partly.comments) == (95, [], {"why_ones": "Good"})
    assert (right.score, right.waiting, right.comments) == (80, ["why_ones"], {"why_ones": "Good"})
    assert (broken.score, broken.flagged) == (80, False)
    assert (blank.score, blank.flagged) == (0, True)

    hand_in_files(course, "right", {"tiny.ipynb": solved(lesson)})
    assert "1 graded, 3 unchanged" in cli("grade")
    assert (marks_of(course, "right").score, marks_of(course, "right").waiting) == (95, [])


def test_a_test_added_later_regrades_and_keeps_marks(graded_course, cli):
    mark_by_hand(graded_course, "right", "why_ones", 15)
    with editing(graded_course) as notebook:
        notebook.cells[0].source += "\n\nA sentence of prose changes no grade."
    assert "0 graded" in cli("grade")
    with editing(graded_course) as notebook:
        plain = "assert rss(np.ones((2, 1)), np.ones(2), np.zeros(1)) == 2"
        extra = tiny.checking_cell("test-rss-more", 7, plain, "nothing more", "pass")
        notebook.cells[place(notebook, "test-rss-one-row")] = extra
    cli("build")
    assert "4 graded" in cli("grade")
    assert marks_of(graded_course, "right").score == 95 - 10 + 7
    assert marks_of(graded_course, "partly").score == 40
    assert marks_of(graded_course, "right").waiting == []


def test_a_cell_with_manual_marks_cannot_vanish(graded_course, cli):
    mark_by_hand(graded_course, "right", "why_ones", 15)
    with editing(graded_course) as notebook:
        cell(notebook, "why_ones").metadata.nbgrader.grade_id = "renamed"
    assert "has manual marks" in cli("grade", status=1)
    assert marks_of(graded_course, "right").score == 95


def test_a_broken_test_is_not_charged_to_students(graded_course, cli):
    with editing(graded_course) as notebook:
        cell(notebook, "test-rss").source += "\nnp.no_such_function()"
    assert "its own solution fails test-rss" in cli("grade", status=1)
    assert marks_of(graded_course, "right").score == FULL


def test_a_fault_of_the_grader_is_flagged_and_tried_again(course, lesson, cli, monkeypatch):
    hand_in_files(course, "a", {"tiny.ipynb": add(solved(lesson), "unlucky = True")})
    judge = LessonJudge.judge

    def failing(self, bench, submission):
        if any("unlucky" in piece.cell.source for piece in submission.own):
            raise OSError("the disk hiccuped")
        return judge(self, bench, submission)

    with monkeypatch.context() as patch:
        patch.setattr(LessonJudge, "judge", failing)
        assert "NEEDS A PERSON: a: the grader failed" in cli("grade")
    assert "1 graded" in cli("grade")
    assert (marks_of(course, "a").score, marks_of(course, "a").flagged) == (FULL, False)


def test_a_second_run_is_refused(graded_course):
    with graded_course.lock():
        second = subprocess.run(["linreg-course", "grade"], capture_output=True, text=True)
    assert second.returncode == 1
    assert "Another command is working on this course" in second.stderr


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_leaves_nothing_behind_and_resumes(course, lesson, cli, stop):
    students = [f"student-{number:02}" for number in range(24)]
    for student in students:
        slow = add(solved(lesson), "import time\ntime.sleep(0.2)")
        hand_in_files(course, student, {"tiny.ipynb": slow})
    with subprocess.Popen(["linreg-course", "grade"], stderr=subprocess.PIPE) as run:
        while not list(course.records.glob("*/*.json")):
            assert run.poll() is None
            time.sleep(0.02)
        family = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(stop)
        assert b"Traceback" not in run.communicate()[1]
    alive = psutil.wait_procs(family, timeout=20, callback=None)[1]
    assert [p for p in alive if p.status() != psutil.STATUS_ZOMBIE] == []
    with contextlib.closing(sqlite3.connect(course.root / "gradebook.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    left = sum(record_of(course, student) is None for student in students)
    assert 0 < left < len(students)
    assert f": {left} graded" in cli("grade")
    assert {marks_of(course, student).score for student in students} == {FULL}


def test_a_folder_whose_name_is_not_text_does_not_stop_the_class(course, lesson, cli, caplog):
    for student in ("plain", os.fsdecode(b"caf\xe9")):
        hand_in_files(course, student, {"tiny.ipynb": solved(lesson)})
    assert "1 graded" in cli("grade")
    assert "the folder 'caf?' is skipped" in caplog.text
