"""Due dates, extensions and penalties, as they reach nbgrader's gradebook."""

from datetime import datetime, timedelta

import pytest
from lateness import enrol, extension, scores, set_deadlines, submitted

import tiny
from autograder.author.made_up import hand_in
from autograder.errors import UserError
from autograder.store.deadlines import penalised_marks, store_deadlines
from autograder.store.gradebook import writing
from classwork import contents, feedback_of, mark_by_hand, marks_of, nbgraders_gradebook, solved


@pytest.fixture
def late(graded_course):
    """`right` is two days late, and `partly` has no submission time."""
    submitted(graded_course, right="2020-02-02 13:00")
    return set_deadlines(graded_course)


def stored(course):
    """What nbgrader itself reads: the due date, and the extension and penalty of `right`."""
    with nbgraders_gradebook(course) as gradebook:
        work = gradebook.find_submission(tiny.ASSIGNMENT, "right")
        return work.assignment.duedate, work.extension, work.late_submission_penalty


def test_a_penalty_follows_manual_marks_extensions_and_their_removal(late, lesson):
    due = datetime(2020, 2, 1, 12)
    assert scores(late, lesson) == {"right": 64, "partly": 50, "blank": 0, "broken": 0}
    assert stored(late) == (due, None, 16)
    mark_by_hand(late, "right", "why_ones", 20)
    assert scores(late, lesson)["right"] == 80
    extended = set_deadlines(late, extensions=extension("right", "2020-02-02 12:00"))
    assert scores(extended, lesson)["right"] == 90
    assert stored(late) == (due, timedelta(days=1), 10)
    assert scores(set_deadlines(late, cap_percent=15), lesson)["right"] == 85
    assert stored(late) == (due, None, 15)
    assert scores(set_deadlines(late, due={}), lesson)["right"] == 100
    assert stored(late) == (None, None, 0)


def test_an_extension_keeps_its_date_when_the_due_date_moves(late, lesson):
    granted = extension("right", "2020-02-02 12:00")
    for due in ("2020-02-01 12:00", "2020-01-20 12:00"):
        moved = set_deadlines(late, due={"tiny": due}, extensions=granted)
        assert scores(moved, lesson)["right"] == 72


def test_an_extension_can_come_first_and_feedback_follows_it(graded_course, lesson, cli):
    set_deadlines(graded_course, extensions=extension("newcomer", "2020-02-03 12:00"))
    assert "unknown ID (1):\n    newcomer: until 2020-02-03 12:00 UTC" in cli("status")
    hand_in(graded_course, lesson, "newcomer", solved(lesson))
    folder = graded_course.submitted("newcomer", tiny.ASSIGNMENT)
    (folder / "timestamp.txt").write_text("2020-02-03 13:00:00 UTC")
    assert "newcomer: 1 day\n" in cli("status")
    cli("grade")
    assert "Late penalty: −8." in feedback_of(graded_course, "newcomer")
    set_deadlines(graded_course, extensions=extension("newcomer", "2020-02-03"))
    assert "0 graded, 5 unchanged, 1 feedback" in cli("grade")
    assert "Late penalty" not in feedback_of(graded_course, "newcomer")


def test_one_students_marks_leave_the_others_alone(late, lesson):
    submitted(late, partly="2020-02-01 13:00")
    with writing(late) as gradebook:
        store_deadlines(late, gradebook, tiny.ASSIGNMENT)
        assert stored(late) == (datetime(2020, 2, 1, 12), None, 0)
        for student, penalty in (("right", 16), ("partly", 5)):
            marks = penalised_marks(late, gradebook, tiny.ASSIGNMENT, student)
            store_deadlines(late, gradebook, tiny.ASSIGNMENT, marks.values())
            assert marks[student].penalty == penalty
    assert marks_of(late, "right").penalty == 16


def test_nothing_is_written_when_nothing_has_changed(late, lesson):
    late = set_deadlines(late, extensions=extension("right", "2020-02-02 12:00"))
    scores(late, lesson)
    files = late.records / f"{tiny.ASSIGNMENT}.deadlines.json", late.root / "gradebook.db"
    written = [file.stat().st_mtime_ns for file in files]
    scores(late, lesson)
    assert [file.stat().st_mtime_ns for file in files] == written


def test_reading_never_writes(late, cli, tmp_path):
    before = contents(late.root)
    assert "right: 2 days, penalty 16" in cli("status")
    cli("report", "tiny", "--output", tmp_path)
    assert contents(late.root) == before


def test_dates_set_with_nbgraders_tools_count_and_stay(late, lesson):
    late = set_deadlines(late, due={})
    with nbgraders_gradebook(late) as gradebook:
        gradebook.update_or_create_assignment(tiny.ASSIGNMENT, duedate="2020-01-30 12:00:00 UTC")
        gradebook.grant_extension(tiny.ASSIGNMENT, "right", days=1)
    for _ in range(2):
        assert scores(late, lesson)["right"] == 56
    assert stored(late) == (datetime(2020, 1, 30, 12), timedelta(days=1), 24)


def test_two_due_dates_are_refused_until_one_is_cleared(late, lesson):
    scores(late, lesson)
    with nbgraders_gradebook(late) as gradebook:
        gradebook.update_or_create_assignment(tiny.ASSIGNMENT, duedate="2020-02-05 12:00:00 UTC")
    with pytest.raises(UserError, match="2020-02-01 12:00 UTC .* but 2020-02-05 12:00 UTC"):
        scores(late, lesson)
    assert scores(set_deadlines(late, due={}), lesson)["right"] == 80
    assert stored(late)[0] == datetime(2020, 2, 5, 12)
    with nbgraders_gradebook(late) as gradebook:
        gradebook.update_or_create_assignment(tiny.ASSIGNMENT, duedate=None)
    assert scores(set_deadlines(late), lesson)["right"] == 64


def test_two_extensions_are_refused_until_they_agree(late, lesson):
    with nbgraders_gradebook(late) as gradebook:
        gradebook.grant_extension(tiny.ASSIGNMENT, "right", days=3)
    with pytest.raises(UserError, match="but 2020-02-04 12:00 UTC was set with nbgrader"):
        scores(set_deadlines(late, extensions=extension("right", "2020-02-02")), lesson)
    agreed = set_deadlines(late, extensions=extension("right", "2020-02-04 12:00"))
    assert scores(agreed, lesson)["right"] == 80


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"extensions": extension("Rihgt", "2099-01-01")}, "is it 'right'?"),
        ({"extensions": extension(4711, "2020-02-05")}, "no student has that ID"),
        ({"extensions": extension("right", "2019-02-05")}, "before the due date"),
        ({"extensions": extension("right", "2020-02-05"), "due": {}}, "has no due date"),
    ],
)
def test_a_mistaken_extension_is_refused_and_costs_nothing(late, cli, settings, cause):
    set_deadlines(late, **settings)
    assert cause in cli("grade", status=1)
    assert marks_of(late, "right").penalty == 0


def test_an_extension_may_wait_for_its_student(late, lesson):
    running = set_deadlines(late, extensions=extension("newcomer", "2099-01-01"))
    assert scores(running, lesson)["right"] == 64
    enrol(late, "newcomer")
    expired = set_deadlines(late, extensions=extension("newcomer", "2020-02-05"))
    assert scores(expired, lesson)["right"] == 64
