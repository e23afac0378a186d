import shutil

from lateness import enrol, extension, set_deadlines, submitted

import tiny
from autograder.author.made_up import hand_in
from classwork import editing, mark_by_hand, solved


def test_a_fresh_course_is_told_to_build(tmp_path, monkeypatch, cli):
    tiny.lay_out(tmp_path)
    monkeypatch.chdir(tmp_path)
    assert cli("status").endswith("0 submitted\n  Next: `linreg-course build 01-tiny`\n")


def test_the_next_step_before_grading(course, lesson, cli):
    enrol(course, "absent")
    assert "Next: `linreg-course import 01-tiny" in (printed := cli("status"))
    assert "Missing" not in printed
    with editing(course) as notebook:
        notebook.cells[0].source += "\n\nA new sentence."
    assert "Next: `linreg-course build 01-tiny`" in cli("status")
    hand_in(course, lesson, "early", solved(lesson))
    assert cli("status", "tiny").endswith(
        "  Not graded yet (1): early\n  Missing (1): absent\n"
        "  Next: `linreg-course grade 01-tiny`\n"
    )


def test_the_next_step_after_grading(graded_course, lesson, cli):
    assert "mark 01-tiny`, to mark by hand and settle the flags" in cli("status")
    for name in lesson.graded_cells:
        mark_by_hand(graded_course, "broken", name, 5)
    assert "Next: `linreg-course mark 01-tiny`, to mark by hand;" in cli("status")
    for student in ("right", "partly"):
        mark_by_hand(graded_course, student, "why_ones", 20)
    assert "Next: `linreg-course grade 01-tiny`, to bring the feedback" in cli("status")
    cli("grade")
    assert "4 fully marked\n  Next: `linreg-course export 01-tiny" in cli("status")
    shutil.rmtree(graded_course.root / "submitted")
    assert "Next: `linreg-course export 01-tiny" in cli("status")


def test_it_says_who_needs_attention_and_why(graded_course, cli):
    enrol(graded_course, "absent", first_name="Tëst", last_name="O'Stüdent\x1b[2J\nNext")
    submitted(graded_course, right="2020-02-02 13:00", partly="2020-02-02 13:00")
    set_deadlines(
        graded_course, time_zone="Europe/Berlin", extensions=extension("partly", "2020-02-02")
    )
    printed = cli("status")
    for part in (
        "01-tiny: due 2020-02-01 12:00 CET; 4 submitted, 1 fully marked\n",
        "Flagged (1):\n    broken: tiny.ipynb is not a notebook",
        "Waiting for manual marks (2): partly, right\n",
        "Missing (1): Tëst O'Stüdent?[2J Next [absent]\n",
        "Late (1):\n    right: 2 days, penalty 16\n",
        "Extended (1):\n    partly: until 2020-02-02 23:59 CET\n",
        "No submission time, so no penalty (2): blank, broken\n",
    ):
        assert part in printed


def test_long_lists_are_cut_unless_all_is_given(graded_course, cli):
    absent = [f"absent-{number}" for number in range(8)]
    enrol(graded_course, *absent)
    printed = cli("status")
    assert "absent-4 and 3 more" in printed
    assert "status --all" in printed
    assert set(absent) <= set(cli("status", "--all").split())
