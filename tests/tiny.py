"""A one-notebook course, small enough to grade in every test. It is worth 100 points."""

import shutil
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

ROOT = Path(__file__).parents[1]
QUICK_IMPORTS = ROOT / "tests" / "quick_imports"
ASSIGNMENT = "01-tiny"
RUBRIC = "Full marks for mentioning the walrus-shaped intercept."
HIDDEN_INPUT = "7351.25"
SETUP = """import numpy as np

from linreg import lab

### BEGIN HIDDEN TESTS
from autograder.hidden import hidden, problems
### END HIDDEN TESTS"""


def graded(cell, grade_id, **flags):
    plain = {"grade": False, "solution": False, "locked": False, "task": False}
    cell.metadata.nbgrader = plain | {"schema_version": 3, "grade_id": grade_id} | flags
    return cell


def answer_cell(name, header, solution):
    indent = "    " if header.startswith("def") else ""
    lines = ["### BEGIN SOLUTION", solution, "### END SOLUTION"]
    source = "\n".join([header, *(indent + line for line in lines)])
    return graded(new_code_cell(source), name, solution=True)


def checking_cell(grade_id, points, visible, case, *hidden):
    lines = [visible, "### BEGIN HIDDEN TESTS"]
    lines += [f"@hidden({case!r})", "def _(rng):", *(f"    {line}" for line in hidden)]
    source = "\n".join([*lines, "### END HIDDEN TESTS"])
    return graded(new_code_cell(source), grade_id, grade=True, locked=True, points=points)


def notebook():
    cells = [
        new_markdown_cell("# A tiny lesson\n\n## 1. Predictions"),
        graded(new_code_cell(SETUP), "setup", grade=True, locked=True, points=0),
        new_code_cell("from math import fsum\n\ntwo = 2"),
        answer_cell(
            "predict", 'def predict(H, theta):\n    """Predictions."""', "return H @ theta"
        ),
        checking_cell(
            "test-predict",
            30,
            'with lab.check("predict"):\n'
            "    lab.expect(predict, lab.pencil.H, lab.pencil.guess).to_be([2, 4, 6])",
            "other shapes",
            "for H, _, theta in problems(rng):",
            "    lab.expect(predict, H, theta).to_be(np.einsum('ij,j', H, theta))",
        ),
        new_markdown_cell("## 2. Errors"),
        answer_cell(
            "rss",
            'def rss(H, y, theta):\n    """The residual sum of squares."""',
            "return np.sum((y - predict(H, theta)) ** 2)",
        ),
        checking_cell(
            "test-rss",
            30,
            'with lab.check("rss"):\n'
            "    lab.expect(rss, lab.pencil.H, lab.pencil.y, lab.pencil.guess).to_be(11)",
            "other shapes",
            "for H, y, theta in problems(rng):",
            "    lab.expect(rss, H, y, theta).to_be(np.linalg.norm(y - H @ theta) ** 2)",
        ),
        checking_cell(
            "test-rss-one-row",
            10,
            "# At grading, this cell tries a single row.",
            "a single row",
            f"H, y = np.ones((1, 1)), np.array([{HIDDEN_INPUT}])",
            "lab.expect(rss, H, y, y - 3).to_be(9)",
        ),
        new_code_cell(
            'if lab.ready("rss"):\n    print(rss(lab.days.H, lab.days.y, lab.days.guess))'
        ),
        new_markdown_cell("What is the unit of RSS? **a** MWh, **b** MWh², **c** none"),
        answer_cell("q_unit", "q_unit = ...", 'q_unit = "b"'),
        checking_cell(
            "test-q_unit",
            10,
            'with lab.check("q_unit", form_only=True):\n    lab.choice(q_unit, "abc")',
            "your choice",
            'assert lab.choice(q_unit, "abc") == "b"',
        ),
        new_markdown_cell("Why does $H$ have a column of ones?"),
        graded(
            new_markdown_cell(f"### BEGIN SOLUTION\n{RUBRIC}\n### END SOLUTION"),
            "why_ones",
            grade=True,
            solution=True,
            points=20,
        ),
        new_code_cell("lab.progress()"),
    ]
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


PLAIN_TESTS = {
    "test-predict": (
        "assert np.allclose(predict(lab.pencil.H, lab.pencil.guess), [2, 4, 6])",
        "assert np.allclose(predict(np.eye(3, 4), np.arange(4)), [0, 1, 2])",
    ),
    "test-rss": (
        "assert np.allclose(rss(lab.pencil.H, lab.pencil.y, lab.pencil.guess), 11)",
        "assert np.allclose(rss(np.eye(2), np.array([4.0, 5]), np.ones(2)), 25)",
    ),
    "test-rss-one-row": (
        "# At grading, this cell tries a single row.",
        f"assert np.allclose(rss(np.eye(1), np.array([{HIDDEN_INPUT}]), np.array([7348.25])), 9)",
    ),
    "test-q_unit": ('assert q_unit in ("a", "b", "c")', 'assert q_unit == "b"'),
}


def plain_notebook():
    """The same exercises as an ordinary nbgrader assignment, with asserts for tests."""
    plain = notebook()
    for cell in plain.cells:
        if tests := PLAIN_TESTS.get(cell.metadata.get("nbgrader", {}).get("grade_id")):
            cell.source = "{}\n### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS".format(*tests)
    plain.cells[1].source = SETUP.partition("\n\n###")[0]
    graded(plain.cells[1], "setup", locked=True)
    plain.cells[9].source = "print(rss(lab.days.H, lab.days.y, lab.days.guess))"
    del plain.cells[-1]
    return plain


DOUBLED = "def predict(H, theta):\n    return 2 * H @ theta"
MEAN = "def rss(H, y, theta):\n    return np.mean((y - predict(H, theta)) ** 2)"
BANK = f"""
@wrong("Every prediction is twice too large.")
{DOUBLED}

@wrong("That is the mean of the squares: RSS is their sum.")
{MEAN}

q_unit = wrong("a", "Squaring a residual squares its unit too.")
"""


def lay_out(folder, plain=False):
    (folder / "source" / ASSIGNMENT).mkdir(parents=True)
    source = plain_notebook() if plain else notebook()
    nbformat.write(source, folder / "source" / ASSIGNMENT / "tiny.ipynb")
    if not plain:
        (folder / "source" / f"{ASSIGNMENT}.bank.py").write_text(BANK)
    shutil.copytree(ROOT / "data", folder / "data")
    for settings in ROOT.glob("nbgrader_config.*"):
        shutil.copy(settings, folder)
