"""The pages of a plain assignment: the example in nbgrader's own user guide."""

import shutil
from pathlib import Path

import nbgrader

GUIDE = Path(nbgrader.__file__).parent / "docs" / "source" / "user_guide"


def test_one_whole_page_under_each_notebooks_name(course, cli):
    for folder in ("source/ps1", "submitted/bitdiddle/ps1"):
        shutil.copytree(GUIDE / folder, course.root / folder)
    cli("grade", "ps1")
    first, second = sorted(course.feedback("bitdiddle", "ps1").glob("*.html"))
    page = first.read_text(encoding="utf-8")
    assert page == second.read_text(encoding="utf-8")
    assert "Lost in the test <code>correct_squares</code>." in page
    assert "It computes the fibonnaci sequence." in page
    assert "right answer" not in page
    second.unlink()
    assert "1 feedback page written" in cli("grade", "ps1")
    cli("report", "ps1")
    assert "problem1: Part A" in (course.root / "reports" / "ps1.html").read_text(encoding="utf-8")
