"""The release as one file."""

import subprocess
import sys
from importlib import metadata

import nbformat
import pytest

import linreg
import tiny
from autograder.author.made_up import model_answers
from autograder.source_notebook import grade_id
from classwork import FULL, add, contents, editing, hand_in_files, marks_of, record_of

NAME = f"{tiny.ASSIGNMENT}-standalone.ipynb"
LOOK_AROUND = """
from pathlib import Path
from linreg import datasets, lab
print(lab.days.y.size, *sorted(file.name for file in datasets.path("bikes.csv").parent.iterdir()))
"""


def helpers_cell(course):
    return next(c for c in nbformat.read(course.release / NAME, 4).cells if c.cell_type == "code")


def run_in(folder, *cells):
    """As a kernel does, with the working folder on the path. Returns what was printed."""
    folder.mkdir(exist_ok=True)
    command = [sys.executable, "-B", "-"]
    done = subprocess.run(command, input="\n".join(cells).encode(), cwd=folder, capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode()


def test_it_is_the_release_with_one_folded_cell(course, cli):
    first, cell = (course.release / NAME).read_bytes(), helpers_cell(course)
    assert cell.source.startswith("# @title Course helpers")
    assert cell.metadata.tags == ["linreg-bundle"]
    assert (cell.metadata.jupyter.source_hidden, cell.metadata.cellView) == (True, "form")
    others = [other for other in nbformat.read(course.release / NAME, 4).cells if other != cell]
    assert others == nbformat.read(course.release / tiny.ASSIGNMENT / "tiny.ipynb", 4).cells
    cli("build")
    assert (course.release / NAME).read_bytes() == first

    subprocess.run(["git", "init", "--quiet"], check=True)
    assert b"standalone" not in subprocess.check_output(["git", "status", "--porcelain", "-uall"])


def test_it_neither_uses_nor_changes_the_students_own_folders(course, tmp_path):
    folder = tmp_path / "Downloads"
    for name in ("data/five_days.csv", "linreg/__init__.py", "linreg/lab.py"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("mine = 1")
    before, cell = contents(folder), helpers_cell(course).source
    again = "import linreg; helpers = linreg", cell, "import linreg; assert linreg is helpers"
    printed = run_in(folder, "import linreg", cell, *again, LOOK_AROUND)
    assert "5 README.md anscombe.csv bikes.csv" in printed  # ames.csv is large, and not named
    assert contents(folder) == before


@pytest.mark.parametrize("in_the_way", [None, "extra", "extra/notes.txt"])
def test_files_beside_the_notebook_come_along(course, cli, tmp_path, in_the_way):
    (course.source / tiny.ASSIGNMENT / "extra").mkdir()
    (course.source / tiny.ASSIGNMENT / "extra" / "notes.txt").write_text("the course's")
    with editing(course) as notebook:
        add(notebook, reading := 'print(open("extra/notes.txt").read(), open("data/bikes.csv"))')
    cli("build")
    if in_the_way:
        (own := tmp_path / "Downloads" / in_the_way).parent.mkdir(parents=True)
        own.write_text("mine")
    cell = helpers_cell(course).source
    printed = run_in(tmp_path / "Downloads", cell, cell, reading)
    assert "the course's" in printed
    assert printed.count("works in the temporary folder") == bool(in_the_way)
    assert not in_the_way or own.read_text() == "mine"


def test_it_is_graded_like_any_other(course, lesson, cli):
    notebook, answers = nbformat.read(course.release / NAME, 4), model_answers(lesson)
    for cell in notebook.cells:
        cell.source = answers.get(grade_id(cell), cell.source)
    hand_in_files(course, "browser", {NAME: notebook})
    cli("grade")
    assert marks_of(course, "browser").score == FULL
    assert (record_of(course, "browser").notes, record_of(course, "browser").cause) == ([], "")


def test_packages_that_are_too_old_are_named(course, monkeypatch):
    assert linreg.advice_on_versions() == ""
    versions = {"matplotlib": "3.7.5", "scikit-learn": "1.3.2", "scipy": "1.11.0", "numpy": "1.100"}
    monkeypatch.setattr(metadata, "version", lambda name: versions.get(name, "99"))
    assert linreg.advice_on_versions() == (
        "This notebook needs matplotlib 3.8 or later (you have 3.7.5) and scikit-learn 1.4 or "
        "later (you have 1.3.2): please upgrade, then restart the kernel."
    )
    for name in ("requirements.txt", "environment.yml"):
        assert "scipy>=1.11\n" in (course.release / tiny.ASSIGNMENT / name).read_text()
