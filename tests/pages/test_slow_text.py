"""Text that parsers are slow on neither holds up grading nor costs a point."""

import contextlib

import pytest
from nbformat.v4 import new_markdown_cell

from autograder.author.made_up import hand_in
from autograder.grade import assignment_grader
from autograder.pages.allowance import Allowance, OutOfTime
from classwork import FULL, add, feedback_of, marks_of, record_of, solved

MAGICS = "% done a b c\n"


def test_slow_text_is_shown_and_slow_code_goes_to_a_person(course, lesson, cli, monkeypatch):
    monkeypatch.setattr(assignment_grader, "READING_SECONDS", 1)
    text = add(solved(lesson), f"predict\n{MAGICS * 40_000}", kind=new_markdown_cell)
    hand_in(course, lesson, "text", text)
    hand_in(course, lesson, "code", add(solved(lesson), MAGICS * 20_000))
    cli("grade")
    assert marks_of(course, "text").score == FULL
    assert feedback_of(course, "text").count("% done") == 40_000
    assert "far longer to read" in record_of(course, "code").problem


def test_the_limit_holds_if_its_first_interruption_is_swallowed():
    def stubborn():
        with contextlib.suppress(OutOfTime):
            while True:
                pass
        for _ in range(10**9):
            pass

    with pytest.raises(OutOfTime), Allowance(0.01).spending():
        stubborn()
