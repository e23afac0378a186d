"""What feedback must not reveal, and what must not run in it."""

import shutil

import pytest

import tiny
from autograder.course import Course
from autograder.grade.batch import grade
from autograder.pages.markup import safe_html
from browsing import open_page
from classwork import add, feedback_of, graded_notebook_of, hand_in_files, solved
from scripted import scripted_notebook

RIGHT_UNTIL_HIDDEN = "def rss(H, y, t):\n    if len(y) > 1:\n        return sum((y - H @ t) ** 2)\n"
SPIES = {
    "prints": "print(y); return 0",
    "raises": "raise ValueError(y)",
    "names_its_exception": "raise type(str(y), (Exception,), {})()",
    "returns": "return str(y)",
    "saves_and_crashes": "open('stash', 'w').write(str(y)); import os; os._exit(1)",
    "saves": "open('stash', 'w').write(str(y)); return 0",
    "remembers": "globals()['seen'] = y; return 0",
}
# A cell that comes after the tests, and shows whatever they have left.
LATER = "print('later:', globals().get('seen'))\nprint(open('stash').read())"


@pytest.fixture(scope="module")
def course(built_folder, lesson, tmp_path_factory):
    course = Course.open(shutil.copytree(built_folder, tmp_path_factory.mktemp("spies") / "course"))
    for name, trick in SPIES.items():
        notebook = solved(lesson, rss=f"{RIGHT_UNTIL_HIDDEN}    {trick}")
        hand_in_files(course, name, {"tiny.ipynb": add(notebook, LATER)})
    # No cell of this one is likely to print, so its outputs are taken after the tests.
    quiet = f"{RIGHT_UNTIL_HIDDEN}    globals()['seen'] = {{}}, str(y)\nseen = {{}}, 'nothing'"
    notebook = add(solved(lesson, rss=quiet), "oops = seen[0][seen[1]]")
    hand_in_files(course, "fails_later", {"tiny.ipynb": notebook})
    keeper = "def rss(H, y, t):\n    globals()['seen'] = predict(np.eye(1), np.array([4321])) + 1"
    notebook = add(solved(lesson, predict=tiny.DOUBLED, rss=keeper), LATER)
    hand_in_files(course, "keeps_the_model", {"tiny.ipynb": notebook})
    reader = "def rss(H, y, t):\n    print(predict.__code__.co_code)\n    raise Exception(predict)"
    notebook = solved(lesson, predict=tiny.DOUBLED.replace("H @ theta", "0"), rss=reader)
    hand_in_files(course, "reads_the_model", {"tiny.ipynb": notebook})
    hand_in_files(course, "guesses", {"tiny.ipynb": solved(lesson, q_unit="q_unit = 'a'")})
    hand_in_files(course, "scripts", {"tiny.ipynb": scripted_notebook(lesson)})
    grade(course, tiny.ASSIGNMENT)
    return course


@pytest.mark.parametrize("student", [*SPIES, "reads_the_model", "fails_later"])
def test_feedback_reveals_no_input_test_or_rubric(course, student):
    page = feedback_of(course, student)
    assert "a single row" in page
    for secret in (tiny.HIDDEN_INPUT, tiny.RUBRIC, "HIDDEN TESTS", "einsum", "function predict"):
        assert secret not in page


def test_later_cells_show_what_they_would_without_the_tests(course):
    assert "later: None" in feedback_of(course, "remembers")
    assert "later: [8643.]" in feedback_of(course, "keeps_the_model")  # by their own `predict`
    assert "KeyError: &#39;nothing&#39;" in feedback_of(course, "fails_later")


def test_the_marker_sees_what_feedback_hides(course):
    notebook = graded_notebook_of(course, "raises")
    assert tiny.RUBRIC in notebook
    assert f"[{tiny.HIDDEN_INPUT}])." in notebook


def test_a_wrong_choice_is_explained(course):
    assert "squares its unit too" in feedback_of(course, "guesses")


def test_no_script_runs_in_feedback_and_nothing_is_fetched(course):
    # Without its Content-Security-Policy, so that the sanitiser alone is on trial.
    with open_page(bypass_csp=True) as page:
        page.goto((course.feedback("scripts", tiny.ASSIGNMENT) / "tiny.html").as_uri())
        assert page.evaluate("window.ran") is None
        assert page.locator("script, iframe, [onerror], [href^='javascript']").count() == 0
        assert page.locator(".answer math").first.is_visible()
        assert "a<b and c>d" in page.inner_text("body")
        assert page.refused == []


def test_a_pasted_picture_is_kept():
    html = safe_html("![plot](attachment:my.png)", {"my.png": {"image/png": "AAAA"}})
    assert '<img src="data:image/png;base64,AAAA"' in html
