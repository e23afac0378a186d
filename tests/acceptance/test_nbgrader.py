"""The course under nbgrader's own commands."""

import csv
import re
import shutil
import subprocess

import nbformat
import pytest

import tiny
from autograder.author.made_up import filled_in, hand_in, model_answers
from autograder.author.starter import init
from autograder.course import Course
from autograder.source_notebook import grade_id
from classwork import (
    FULL,
    add,
    cell,
    configure,
    editing,
    hand_in_files,
    marks_of,
    nbgraders_gradebook,
    solved,
)

DRAWS = re.compile(r"\bfigures\.|plt\.show")


def nbgrader(folder, *arguments):
    done = subprocess.run(["nbgrader", *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


def test_a_week_through_the_exchange(course, lesson, cli, tmp_path):
    exchange, home = tmp_path / "exchange", tmp_path / "student"
    exchange.mkdir(mode=0o777), home.mkdir()
    shared = f"c.Exchange.root = {str(exchange)!r}", f"c.Exchange.cache = {str(home / '.cache')!r}"
    configure(course.root, *shared)
    configure(home, "c.CourseDirectory.course_id = 'linreg'", *shared)

    nbgrader(course.root, "generate_assignment", tiny.ASSIGNMENT, "--force")
    nbgrader(course.root, "release_assignment", tiny.ASSIGNMENT)
    nbgrader(home, "fetch_assignment", tiny.ASSIGNMENT)
    path = home / tiny.ASSIGNMENT / "tiny.ipynb"
    assert (path.parent / "linreg" / "checks" / "manifest.json").is_file()
    assert "VALIDATION FAILED ON 4 CELL(S)" in nbgrader(home, "validate", path)
    notebook = nbformat.read(path, 4)
    for name, source in (model_answers(lesson) | {"q_unit": "q_unit = 'a'"}).items():
        cell(notebook, name).source = source
    nbformat.write(notebook, path)
    assert "Success!" in nbgrader(home, "validate", path)
    nbgrader(home, "submit", tiny.ASSIGNMENT)

    [genuine] = (exchange / "linreg" / "inbound").iterdir()
    student, _, rest = genuine.name.partition("+")
    genuine.with_name(f"linker+{rest}").mkdir()
    (genuine.with_name(f"linker+{rest}") / "tiny.ipynb").symlink_to(lesson.path)
    nbgrader(course.root, "collect", tiny.ASSIGNMENT)
    [refusal] = course.submitted("linker", tiny.ASSIGNMENT).iterdir()
    assert "because of a link" in refusal.name
    shutil.rmtree(refusal.parent)

    spy = f"print('stolen', open({str(lesson.path)!r}).read()[:0])"
    hand_in_files(course, "spy", {"tiny.ipynb": add(solved(lesson, predict=tiny.DOUBLED), spy)})
    hand_in_files(course, "broken", {"tiny.ipynb": b"{", "extra.html": b"<script></script>"})
    assert "broken NEEDS A PERSON" in nbgrader(course.root, "autograde", tiny.ASSIGNMENT)
    assert (marks_of(course, student).score, marks_of(course, "spy").score) == (FULL - 10, 50)
    assert marks_of(course, student).timestamp is not None

    nbgrader(course.root, "generate_feedback", tiny.ASSIGNMENT)
    assert "PermissionError" in (course.feedback("spy", tiny.ASSIGNMENT) / "tiny.html").read_text()
    assert not list(course.root.glob("feedback/*/*/extra.html"))
    assert "0 graded, 3 unchanged, 0 feedback" in cli("grade")

    assert "spy, who did not submit" in nbgrader(course.root, "release_feedback", tiny.ASSIGNMENT)
    nbgrader(home, "fetch_feedback", tiny.ASSIGNMENT)
    [page] = path.parent.glob("feedback/*/tiny.html")
    assert "squares its unit too" in page.read_text()
    assert tiny.RUBRIC not in page.read_text()

    nbgrader(course.root, "export")
    with (course.root / "grades.csv").open(encoding="utf-8-sig") as sheet:
        scores = {row["student_id"]: row["raw_score"] for row in csv.DictReader(sheet)}
    assert scores["broken"] == ""
    assert float(scores[student]) == FULL - 10


def test_the_sources_grade_correctly_with_a_blank_configuration(tmp_path):
    init(tmp_path)
    (tmp_path / "nbgrader_config.py").write_text("")
    (tmp_path / "nbgrader_config.json").unlink()
    course = Course.open(tmp_path)
    lessons = [course.assignment(name) for name in course.assignment_ids()]
    nbgrader(tmp_path, "generate_assignment", "*")
    for lesson in lessons:
        # The last function is left blank, which no other exercise depends on.
        blank = [exercise for exercise in lesson.coded if exercise.kind == "function"][-1]
        notebook = filled_in(lesson, model_answers(lesson) | {blank.name: blank.stub})
        # Pictures earn nothing and take most of the time. nbval draws them.
        notebook.cells = [c for c in notebook.cells if grade_id(c) or not DRAWS.search(c.source)]
        hand_in(course, lesson, "a", notebook)
    nbgrader(tmp_path, "autograde", "*")
    with nbgraders_gradebook(course) as gradebook:
        for lesson in lessons:
            blank = [exercise for exercise in lesson.coded if exercise.kind == "function"][-1]
            expected = sum(exercise.points for exercise in lesson.coded) - blank.points
            assert gradebook.find_submission(lesson.id, "a").score == expected


def test_nbval_fails_on_a_wrong_model_solution(course):
    with editing(course) as notebook:
        cell(notebook, "rss").source = cell(notebook, "rss").source.replace("np.sum", "np.mean")
    command = ["pytest", "--nbval", "--nbval-current-env", "-p", "no:cacheprovider", "source"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == pytest.ExitCode.TESTS_FAILED
    assert "1 failed" in done.stdout
