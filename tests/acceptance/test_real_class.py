"""The real notebooks through the confined grader."""

import itertools

import pytest

from autograder.author.made_up import filled_in, hand_in, model_answers
from autograder.author.starter import init
from autograder.bank import read_bank
from autograder.course import Course
from autograder.grade.batch import grade
from autograder.grade.judge.lesson_tests import LessonTests
from tiny import ROOT

HARD_CODED = {
    "01-features": {"rss": "def rss(H, y, theta):\n    return 6_299_409"},
    "02-solvers": {
        "normal_equation": "def normal_equation(H, y):\n"
        "    return np.array([1.0, 1]) if len(y) == 3 else np.array([13726.48, -114.41, 2562.35])",
        "gradient_step": "def gradient_step(H, y, theta, alpha):\n    return np.array([1.0, 1])",
    },
    "04-generalization": {"r_squared": "def r_squared(y, y_hat):\n    return 0.781"},
}
# A right `fit_line` that calls a wrong function from further down the notebook.
FORWARD = {
    "01-features": {
        "fit_line": "def fit_line(x, y):\n    return np.linalg.lstsq(design_matrix(x), y)[0]",
        "design_matrix": "def design_matrix(X):\n    return X",
    }
}


def papers(answers):
    """As few sets of answers as hold each of `answers` once."""
    by_exercise = itertools.groupby(sorted(answers, key=lambda a: a.exercise), lambda a: a.exercise)
    rows = itertools.zip_longest(*([*group] for _, group in by_exercise))
    return [{answer.exercise: answer.source for answer in row if answer} for row in rows]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    init(folder := tmp_path_factory.mktemp("real"))
    course, written = Course.open(folder), {}
    for assignment in course.assignment_ids():
        lesson = course.assignment(assignment)
        bank = read_bank(lesson)
        students = {f"right-{i}": paper for i, paper in enumerate([{}, *papers(bank.right)])}
        students |= {f"wrong-{i}": paper for i, paper in enumerate(papers(bank.wrong))}
        students["forward"] = FORWARD.get(assignment, {})
        students["hard-coded"] = HARD_CODED.get(assignment, {})
        for student, paper in students.items():
            hand_in(course, lesson, student, filled_in(lesson, model_answers(lesson) | paper))
        hand_in(course, lesson, "untouched", lesson.released)
        written[assignment] = students | {"untouched": dict.fromkeys(lesson.exercises)}
    return [
        (graded.assignment, standing, written[graded.assignment.id][standing.student])
        for graded in (grade(course, name) for name in course.assignment_ids())
        for standing in graded.standings
        if standing.marks
    ]


def earned(standing, exercise):
    return sum(standing.marks.cells[test.id].score for test in exercise.tests)


def test_exactly_the_wrong_answers_lose_points(results):
    assert {lesson.id for lesson, _, _ in results} == {*Course.open(ROOT).assignment_ids()}
    for lesson, standing, paper in results:
        assert (standing.record.problem, standing.record.notes) == ("", [])
        losing = {e.name for e in lesson.coded if earned(standing, e) < e.points}
        wrong = set() if standing.student.startswith("right") else paper.keys()
        if standing.student == "forward":
            wrong -= {"fit_line"}
        for name in losing - wrong:  # Only a band can be lost through another answer's mistake.
            tests = lesson.exercises[name].tests
            lost = [test for test in tests if standing.marks.cells[test.id].score < test.points]
            assert wrong and all(test.is_band for test in lost), standing.record.outcomes
        for spared in (e for e in lesson.coded if e.name in wrong - losing):
            # Only where two mistakes cancel, such as a gradient's sign and a step's.
            examiner = LessonTests(lesson)
            together = examiner.answer(spared, "\n".join(paper.values()))
            assert examiner.first_failure(spared, together) is None


def test_untouched_and_hard_coded_answers_earn_nothing(results):
    for lesson, standing, paper in results:
        if standing.student == "untouched":
            assert (standing.marks.score, standing.marks.waiting) == (0, [])
        if standing.student == "hard-coded":
            assert sum(earned(standing, lesson.exercises[name]) for name in paper) == 0
