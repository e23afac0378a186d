"""`nbgrader generate_solution`, and pictures that belong to a solution."""

import subprocess

import nbformat
from nbclient import NotebookClient

import tiny
from classwork import cell, contents, editing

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
