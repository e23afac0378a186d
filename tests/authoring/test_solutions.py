"""`nbgrader generate_solution`, and pictures that belong to a solution."""

import subprocess

import nbformat
from nbclient import NotebookClient

import tiny
from classwork import cell, configure, contents, editing

PICTURES = {"task": "VEFTSw==", "rubric": "UlVCUklD", "sample": "U0FNUExF"}


def with_pictures(course):
    with editing(course) as notebook:
        answer = cell(notebook, "why_ones")
        answer.attachments = {f"{k}.png": {"image/png": v} for k, v in PICTURES.items()}
        answer.source = (
            f"![](attachment:task.png)\n### BEGIN SOLUTION\n**Rubric**\n\n{tiny.RUBRIC}\n"
            "![](attachment:rubric.png)\n\n**Sample answer.** The ones carry the intercept.\n"
            "![](attachment:sample.png)\n### END SOLUTION"
        )


def test_a_picture_in_a_solution_block_is_not_released(course, cli):
    with_pictures(course)
    cli("build")
    for path in course.release.rglob("*.ipynb"):
        assert [name for name, data in PICTURES.items() if data in path.read_text()] == ["task"]


def test_solutions_run_and_hold_no_hidden_test_or_rubric(course, monkeypatch):
    with_pictures(course)
    subprocess.run(["nbgrader", "generate_solution", tiny.ASSIGNMENT], check=True)
    folder = course.root / "solution" / tiny.ASSIGNMENT
    everything = b"".join(contents(folder).values()).decode()
    for secret in (tiny.RUBRIC, tiny.HIDDEN_INPUT, "BEGIN ", "import hidden", PICTURES["rubric"]):
        assert secret not in everything
    for shown in ("return H @ theta", "The ones carry the intercept.", PICTURES["sample"]):
        assert shown in everything

    monkeypatch.delenv("PYTHONPATH", raising=False)
    notebook = nbformat.read(folder / "tiny.ipynb", 4)
    NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
    assert "3 of 3 checks pass" in notebook.cells[-1].outputs[0].data["text/plain"]


def test_a_mark_scheme_with_delimiters_of_ones_own_is_left_out(course):
    configure(
        course.root,
        "c.ClearMarkScheme.begin_mark_scheme_delimeter = 'BEGIN KEY'",
        "c.ClearMarkScheme.end_mark_scheme_delimeter = 'END KEY'",
    )
    text = nbformat.v4.new_markdown_cell("Air.\nBEGIN KEY\nFor the marker\nEND KEY")
    essay = tiny.graded(text, "essay", grade=True, solution=True, points=1)
    (course.source / "own").mkdir()
    nbformat.write(nbformat.v4.new_notebook(cells=[essay]), course.source / "own" / "own.ipynb")
    subprocess.run(["nbgrader", "generate_solution", "own"], check=True)
    solved = (course.root / "solution" / "own" / "own.ipynb").read_text()
    assert "Air." in solved and "For the marker" not in solved
