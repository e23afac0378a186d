import re
import zipfile

import pytest
from nbformat.v4 import new_code_cell

import tiny
from classwork import add, cell, configure, contents, editing


def test_a_release_has_its_helpers_and_no_secret(course):
    with zipfile.ZipFile(course.release / "01-tiny.zip") as archive:
        files = {name: archive.read(name).decode() for name in archive.namelist()}
    for name in ("tiny.ipynb", "README.md", "requirements.txt", "environment.yml", "linreg/lab.py"):
        assert f"01-tiny/{name}" in files
    everything = "\n".join(files.values())
    assert "mean of the squares" in everything
    bank_code, wrong_option = "np.mean((y - predict", "squares its unit too"
    for secret in (tiny.RUBRIC, tiny.HIDDEN_INPUT, "import autograder", bank_code, wrong_option):
        assert secret not in everything


def unclosed_solution(course):
    with editing(course) as notebook:
        cell(notebook, "rss").source = cell(notebook, "rss").source.replace("### END", "#")
    return "no end solution"


def hidden_test_in_a_lesson_cell(course):
    with editing(course) as notebook:
        add(notebook, "### BEGIN HIDDEN TESTS\npass\n### END HIDDEN TESTS")
    return "non-grade cell"


def solution_in_a_lesson_cell(course):
    with editing(course) as notebook:
        add(notebook, "total = np.sum((y - predict(H, theta)) ** 2)")
    return "a line of the answer to rss"


def text_copy_beside_the_notebook(course):
    path = course.source_notebook(tiny.ASSIGNMENT)
    path.with_suffix(".py").write_bytes(path.read_bytes())
    return "tiny.py holds BEGIN SOLUTION"


def second_notebook(course):
    (course.source / tiny.ASSIGNMENT / "tiny-Copy1.ipynb").write_text("{}")
    return "must hold one notebook"


@pytest.mark.parametrize(
    "spoil",
    [
        unclosed_solution,
        hidden_test_in_a_lesson_cell,
        solution_in_a_lesson_cell,
        text_copy_beside_the_notebook,
        second_notebook,
    ],
)
def test_a_failed_build_leaves_the_release_whole(course, cli, spoil):
    before = contents(course.release)
    words = spoil(course)
    assert words in cli("build", status=1)
    assert contents(course.release) == before


def test_verify_counts_what_it_proved(course, cli):
    assert "wrong answers caught: 3 of 3" in cli("verify")
    assert "'y - predict(H, theta) -> predict(H, theta) - y' earns" in cli(
        "verify", "--mutants", status=1
    )


@pytest.mark.parametrize(
    ("test", "source", "fault"),
    [
        ("test-rss-one-row", "pass", "test-rss-one-row passes the untouched answer"),
        ("test-rss-one-row", "rss(np.eye(1), np.ones(1), np.ones(1)) == 5", "not end in a value"),
        ("test-predict", "lab.call(predict, np.eye(2), np.ones(2))\npass", "despite: Every pred"),
        ("test-predict", "assert predict(np.eye(1), np.ones(1)) == 2", "the model solution) fails"),
    ],
)
def test_verify_finds_a_weak_test(course, cli, test, source, fault):
    with editing(course) as notebook:
        cell(notebook, test).source = source
    assert fault in cli("verify", status=1)


def test_verify_finds_mistakes_that_cannot_be_told_apart(course, cli):
    with (course.source / "01-tiny.bank.py").open("a") as bank:
        bank.write(f'@wrong("Something else.")\n{tiny.DOUBLED}')
    assert "two mistakes give the same results" in cli("verify", status=1)


def test_mistakes_on_the_command_line_get_one_sentence(course, cli, monkeypatch, tmp_path):
    assert "choose from 01-tiny" in cli("grade", "tinny", status=1)
    assert "is not empty" in cli("init", ".", status=1)
    assert "is not empty" in cli("demo", ".", status=1)
    assert "Nothing to grade" in cli("grade", "tiny")
    (course.root / "gradebook.db").write_text("not a database")
    assert "gradebook" in cli("build", status=1)
    configure(course.root, "c.Grading.workers = 'many'")
    assert "A setting in nbgrader_config.py is wrong" in cli("grade", status=1)
    configure(course.root, "c.Grading.confine = flase")
    assert "cannot be read" in cli("grade", status=1)
    monkeypatch.chdir(tmp_path)
    assert "linreg-course init" in cli("grade", status=1)


def test_the_guides_exercise_works_as_printed(course, cli):
    guide = (tiny.ROOT / "docs" / "exercises.md").read_text()
    answer, test, known = re.findall(r"```python\n(.*?)```", guide, re.DOTALL)
    with editing(course) as notebook:
        notebook.cells += [
            tiny.graded(new_code_cell(answer), "mean_residual", solution=True),
            tiny.graded(new_code_cell(test), "test-mean_residual", grade=True, points=5),
        ]
    with (course.source / "01-tiny.bank.py").open("a") as bank:
        bank.write(known)
    assert "wrong answers caught: 5 of 5" in cli("verify")
    assert "mean_residual: the mutant" not in cli("verify", "--mutants", status=1)
    cli("build")
    assert "mean_residual" in (course.release / "01-tiny" / "tiny.ipynb").read_text()
