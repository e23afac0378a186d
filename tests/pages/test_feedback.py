import pytest

import tiny
from autograder.author.made_up import hand_in
from autograder.course import Course
from autograder.grade.judge import lesson_judge
from autograder.grade.run.limits import Stop
from autograder.pages.feedback import page_path, stale_pages, write_feedback
from autograder.store.gradebook import reading
from autograder.store.records import read_record, write_record
from autograder.store.standing import standings
from browsing import open_page
from classwork import (
    add,
    cell,
    configure,
    editing,
    feedback_of,
    mark_by_hand,
    nbgraders_gradebook,
    place,
    solved,
)
from linreg.checks.notices import with_code

DUE = f"c.Deadlines.time_zone = 'Europe/Berlin'\nc.Deadlines.due = {{'{tiny.ASSIGNMENT}': '%s'}}"


def refreshed(course):
    """The students whose page was stale, and has now been written again."""
    course = Course.open(course.root)
    lesson = course.assignment(tiny.ASSIGNMENT)
    with reading(course) as gradebook:
        stale = stale_pages(course, lesson, standings(course, gradebook, lesson))
    for standing in stale:
        write_feedback(course, lesson, standing)
    return [standing.student for standing in stale]


def words_of(course, student):
    return " ".join(feedback_of(course, student).split())


def test_extra_credit_stands_beside_the_whole_loss(graded_course):
    with nbgraders_gradebook(graded_course) as gradebook:
        gradebook.find_grade("test-rss", "tiny", tiny.ASSIGNMENT, "partly").extra_credit = 2
        gradebook.db.commit()
    assert refreshed(graded_course) == ["partly"]
    page = words_of(graded_course, "partly")
    assert all(part in page for part in ("12 / 40", "−30.", "+2.</b> Extra credit"))


def test_a_zero_given_by_hand_is_not_called_not_started(graded_course):
    assert "No points" not in feedback_of(graded_course, "blank")
    for name in graded_course.assignment(tiny.ASSIGNMENT).graded_cells:
        mark_by_hand(graded_course, "broken", name, 0)
        mark_by_hand(graded_course, "blank", name, 0)
    assert refreshed(graded_course) == ["blank", "broken"]
    for page in (feedback_of(graded_course, student) for student in ("blank", "broken")):
        assert "No points" in page
        assert "Not started" not in page
        assert "not the right answer" not in page


def test_a_flagged_mark_is_not_final_until_the_flag_is_cleared(graded_course):
    mark_by_hand(graded_course, "right", "why_ones", 20)
    for flagged in (True, False):
        with nbgraders_gradebook(graded_course) as gradebook:
            gradebook.find_submission_notebook("tiny", tiny.ASSIGNMENT, "right").flagged = flagged
            gradebook.db.commit()
        assert refreshed(graded_course) == ["right"]
        assert ("not final" in feedback_of(graded_course, "right")) == flagged


def test_a_new_title_or_due_date_makes_every_page_stale(graded_course):
    with editing(graded_course) as notebook:
        question = notebook.cells[place(notebook, "why_ones") - 1]
        question.source = f"### Written answer 1: the ones\n\n{question.source}"
    assert len(refreshed(graded_course)) == 4
    assert "Written answer 1: the ones" in feedback_of(graded_course, "right")
    configure(graded_course.root, DUE % "2020-02-01 12:00")
    assert len(refreshed(graded_course)) == 4
    assert "Due 2020-02-01 12:00 CET" in feedback_of(graded_course, "right")
    assert refreshed(graded_course) == []


@pytest.mark.parametrize(
    "text",
    [
        lesson_judge.SYNTAX_ERROR,
        lesson_judge.UNFINISHED,
        *(stop.value for stop in Stop),
    ],
)
def test_what_the_grader_saw_is_not_hedged(graded_course, text):
    record = read_record(graded_course, tiny.ASSIGNMENT, "partly")
    record.outcomes["test-rss"].mistake = text
    write_record(graded_course, tiny.ASSIGNMENT, record)
    page_path(graded_course, graded_course.assignment(tiny.ASSIGNMENT), "partly").unlink()
    assert refreshed(graded_course) == ["partly"]
    page = words_of(graded_course, "partly")
    assert with_code(text) in page
    assert "Likely cause" not in page and "Hint" not in page


def test_a_late_page_on_a_phone(course, lesson, cli):
    long = " + ".join(f"x_{{{n}}}" for n in range(60))
    table = "|" + " heading |" * 20 + "\n|" + "---|" * 20 + "\n|" + " 1 |" * 20
    wide = f"$${long}$$\n\nSo ${long}$.\n\n- ${long}$\n\n{table}\n\n    {long}\n\n{'w' * 200}"
    notebook = add(solved(lesson, why_ones=wide, rss=tiny.MEAN), f"print('{'=' * 300}')")
    cell(notebook, "predict").source += f"  # {long}"
    hand_in(course, lesson, "wide", notebook)
    (course.submitted("wide", tiny.ASSIGNMENT) / "timestamp.txt").write_text("2020-02-02 13:00 UTC")
    configure(course.root, DUE % "2020-02-01 12:00")
    cli("grade")
    mark_by_hand(course, "wide", "why_ones", 5, f"Say **why** $\\theta_0$. <script>\n\n{wide}")
    refreshed(course)
    with open_page(viewport={"width": 360, "height": 800}) as page:
        page.goto(page_path(course, lesson, "wide").as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert page.locator(".answer math mi").first.bounding_box()["x"] > 0
        assert page.inner_text(".comment strong") == "why"
        assert page.locator(".comment math").first.text_content() == "θ0"
        assert page.locator("script").count() == 0
        assert "handed in 2020-02-02 14:00 CET, 2 days late" in page.inner_text("body")
        assert "Likely cause: That is the mean" in page.inner_text("body")
