import re

import pytest
from lateness import enrol, set_deadlines, submitted

import tiny
from autograder.author.made_up import hand_in
from autograder.pages import class_report_figures as figures
from autograder.pages.class_report import write_report
from autograder.store.gradebook import reading
from autograder.store.standing import State, standings
from browsing import open_page
from classwork import mark_by_hand, solved

MEAN = "That is the mean of the squares: RSS is their sum."


def marked(course, lesson):
    with reading(course) as gradebook:
        everyone = standings(course, gradebook, lesson)
    return [s for s in everyone if s.state in (State.DONE, State.WAITING)]


def tallies(course, lesson):
    return {t.exercise.name: t for t in figures.tally(lesson, marked(course, lesson))}


def test_results_by_exercise(graded_course, lesson):
    found = tallies(graded_course, lesson)
    assert found["predict"].results == {"full": 2, "blank": 1}
    assert found["rss"].results == {"full": 1, "partly": 1, "blank": 1}
    assert found["rss"].pass_rate == 1 / 3
    assert found["why_ones"].results == {"waiting": 2, "blank": 1}
    assert found["why_ones"].pass_rate is None
    sections = figures.by_section(lesson, [*found.values()])
    assert [(s.title, s.struggled) for s in sections] == [("1. Predictions", 0), ("2. Errors", 1)]


def test_a_mistake_counts_once_however_many_tests_it_fails(graded_course, lesson):
    [partly] = [s for s in marked(graded_course, lesson) if s.student == "partly"]
    partly.record.outcomes["test-rss-one-row"] = partly.record.outcomes["test-rss"]
    partly.marks.cells["test-rss-one-row"] = partly.marks.cells["test-rss"]
    found = figures.commonest_mistakes(figures.tally(lesson, [partly, partly]))
    assert found == [(2, MEAN, lesson.exercises["rss"])]


def test_manual_marks_overrule_the_tests(graded_course, lesson):
    mark_by_hand(graded_course, "partly", "test-rss", 30)
    rss = tallies(graded_course, lesson)["rss"]
    assert (rss.results["full"], rss.mistakes) == (2, {})


def test_written_answers_join_the_distribution_once_all_are_marked(graded_course, lesson):
    submitted(graded_course, right="2020-02-02 13:00")
    course = set_deadlines(graded_course)
    mark_by_hand(course, "right", "why_ones", 20)
    assert figures.distribution(lesson, marked(course, lesson)).scores == [0, 50, 80]
    mark_by_hand(course, "partly", "why_ones", 10)
    whole = figures.distribution(lesson, marked(course, lesson))
    assert (whole.scores, whole.most, whole.median) == ([0, 60, 100], 100, 60)
    assert whole.bins == [1, 0, 0, 0, 0, 0, 1, 0, 0, 1]


def test_sections_are_weighed_by_the_points_lost(graded_course, lesson):
    for student in ("right", "partly"):
        mark_by_hand(graded_course, student, "test-predict", 29.5)
    page = write_report(graded_course, tiny.ASSIGNMENT).read_text(encoding="utf-8")
    assert page.index("<b>2. Errors") < page.index("<b>1. Predictions")


def test_a_zero_given_by_hand_was_tried(graded_course, lesson):
    mark_by_hand(graded_course, "blank", "why_ones", 0)
    assert tallies(graded_course, lesson)["why_ones"].results == {"waiting": 2, "wrong": 1}


def test_stale_pages_are_not_linked(graded_course, lesson):
    def linked():
        page = write_report(graded_course, tiny.ASSIGNMENT).read_text(encoding="utf-8")
        return set(re.findall(r'href="\.\./feedback/(\w+)', page))

    assert linked() == {"right", "partly", "blank", "broken"}
    mark_by_hand(graded_course, "blank", "test-rss", 1)
    hand_in(graded_course, lesson, "partly", solved(lesson))
    assert linked() == {"right", "broken"}


def test_copies_are_listed(course, lesson, cli):
    answer = " ".join(f"word{n}" for n in range(30))
    for student, text in {"one": answer, "two": answer, "three": f"{answer} more"}.items():
        hand_in(course, lesson, student, solved(lesson, why_ones=text))
    cli("grade")
    page = " ".join(write_report(course, tiny.ASSIGNMENT).read_text(encoding="utf-8").split())
    assert 'Identical notebooks</b> <span class="quiet">(2)' in page
    assert 'Near-identical answers</b> <span class="quiet">(3)' in page


def test_the_page_in_a_browser(graded_course, cli):
    name = "<script>document.title = 'ran'</script>"
    enrol(graded_course, "broken", first_name="Tëst", last_name=name)
    path = graded_course.root / "reports" / "01-tiny.html"
    assert str(path) in cli("report", "tiny")
    with open_page() as page:
        page.goto(path.as_uri())
        assert page.locator("script").count() == 0
        revisit = " ".join(page.inner_text("#revisit").split())
        assert "10.0 points 2. Errors 1 of 3, most in rss" in revisit
        assert "Median 50 of 80" in page.inner_text("#marks")
        row = page.locator(".mistakes td").all_inner_texts()
        assert row == ["1 33%", "", "rss", MEAN, "2. Errors"]
        assert "67%" in page.inner_text("#exercise-predict")
        full, blank = (
            page.locator(f"#exercise-predict .{key}").bounding_box()["width"]
            for key in ("full", "blank")
        )
        assert full == pytest.approx(2 * blank, abs=1)
        assert f"Tëst {name} [broken] tiny.ipynb is not a notebook" in page.inner_text("#look")
        page.set_viewport_size({"width": 390, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        page.get_by_role("link", name="partly").click()
        assert "Feedback for partly" in page.inner_text("body")
        assert page.refused == []


def test_a_class_in_which_only_a_flagged_submission_is_current(graded_course, lesson, tmp_path):
    for student in ("right", "partly", "blank"):
        hand_in(graded_course, lesson, student, solved(lesson, q_unit="q_unit = 'c'"))
    page = write_report(graded_course, tiny.ASSIGNMENT, tmp_path).read_text(encoding="utf-8")
    assert "4 flagged or not graded" in page
    assert "Median" not in page


def test_mistakes_on_the_command_line(course, lesson, cli):
    assert "run `linreg-course import`" in cli("report", "tiny", status=1)
    hand_in(course, lesson, "early", solved(lesson))
    assert "run `linreg-course grade`" in cli("report", "tiny", status=1)
    assert "ends in .html" in cli("report", "tiny", "--output", "gradebook.db", status=1)
    assert not (course.root / "reports").exists()
