"""A course that version 2.1.0 made opens with today's code, and keeps every decision.

`format-2.tar.xz` must never change. It holds a course folder made with commit 16178e6, and the
tables of marks that it exported. Its made-up students handed in notebook 1, notebook 7 and the
plain assignment `ps1`. They have rubric ticks, part scores on tests, an extension, settled flags
and an earlier attempt with marks of its own. The source notebooks have no outputs, and the
releases no zips or standalone notebooks.
"""

import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell
from stored import rows, stored_marks

from autograder.course import Course
from autograder.marking.desk import Desk

BOTH = ["01-features", "ps1"]


@pytest.fixture
def frozen(tmp_path, monkeypatch):
    shutil.unpack_archive(Path(__file__).with_name("format-2.tar.xz"), tmp_path, filter="data")
    monkeypatch.chdir(tmp_path / "course")
    return tmp_path


def ticks_of(student):
    desk = Desk(Course.open(Path.cwd()), "01-features")
    question = next(q for q in desk.outline()["questions"] if q["name"] == "why_ones")
    return next(
        r["mark"]["ticks"] for r in question["rows"] if desk.students[r["student"]] == student
    )


def test_only_borrowed_bands_change_and_an_earlier_attempt_comes_back(frozen, cli):
    before, ticks = stored_marks(), ticks_of("demo-right")
    assert len(ticks) == 2
    for assignment in BOTH:
        cli("build", assignment)
    printed = cli("grade")
    assert "NEEDS A PERSON" not in printed
    assert "demo-line: 59 → 47" in printed
    after = stored_marks()
    line = after.pop("07-project")["demo-line"].cells
    assert [mark.auto for cell, mark in line.items() if "intervals-band" in cell] == [0, 0]
    assert after == {name: marks for name, marks in before.items() if name != "07-project"}
    assert ticks_of("demo-right") == ticks
    for assignment in BOTH:
        cli("export", assignment, "--allow-ungraded")
        assert rows(f"{assignment}-marks.csv") == rows(frozen / f"{assignment}-marks.csv")
        cli("restore", assignment, "demo-twice")
    cli("grade")
    restored = [stored_marks()[assignment]["demo-twice"].cells for assignment in BOTH]
    assert [cells["test-rss"].manual for cells in restored] == [1, 1]
    assert [cells["why_ones"].manual for cells in restored] == [2, 12]


def test_work_handed_in_again_before_the_first_regrade(frozen, cli):
    for path in Path().glob("submitted/*/ps1/*.ipynb"):
        notebook = nbformat.read(path, 4)
        notebook.cells.insert(0, new_markdown_cell("By a made-up student"))
        for cell in notebook.cells:
            cell.source = cell.source.replace("np.mean(r**2)", "np.sum(r**2)")
        nbformat.write(notebook, path)
    cli("grade", "ps1")
    marks = stored_marks()["ps1"]
    assert marks["demo-right"].score == 102
    assert marks["demo-helper"].cells["test-rss"].score == 30
    assert marks["demo-settled"].cells["test-rss"].score == 2
    assert not marks["demo-settled"].flagged
