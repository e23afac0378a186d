"""What a student waits for: a check, an explorer's redraw, and a whole solved notebook.

python benchmarks/student.py
"""

import json
import statistics
import tempfile
import time
from datetime import datetime
from pathlib import Path

from classroom import new_course
from nbclient import NotebookClient
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from autograder.assignment import Assignment
from autograder.author.build import build
from autograder.author.made_up import filled_in, model_answers

# Runs in the student's kernel. It moves each control through its range, as a hand would.
MOVE_CONTROLS = """
import json, time
import ipywidgets
import numpy as np
seconds = []
for widget in list(ipywidgets.widgets.widget._instances.values()):
    if isinstance(widget, ipywidgets.Checkbox):
        values = [not widget.value]
    elif hasattr(widget, "options"):
        values = widget.options
    elif hasattr(widget, "step"):
        values = [type(widget.value)(v) for v in np.linspace(widget.min, widget.max, 9)]
    else:
        values = []
    for value in values:
        if value != widget.value:
            began = time.perf_counter()
            widget.value = value
            seconds.append(time.perf_counter() - began)
print(json.dumps(seconds))
"""


def seconds_of(cell: NotebookNode) -> float:
    times = cell.metadata.execution
    began, ended = (datetime.fromisoformat(times[f"iopub.status.{s}"]) for s in ("busy", "idle"))
    return (ended - began).total_seconds()


def measure(folder: Path, lesson: Assignment) -> str:
    notebook = filled_in(lesson, model_answers(lesson))
    notebook.cells.append(probe := new_code_cell(MOVE_CONTROLS))
    began = time.perf_counter()
    NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
    whole = time.perf_counter() - began - seconds_of(probe)
    checks = [seconds_of(cell) for cell in notebook.cells if "with lab.check(" in cell.source]
    redraws = json.loads(probe.outputs[0].text)
    spreads = (
        f"{1000 * statistics.median(s):.0f} / {1000 * max(s):.0f} ms" for s in (checks, redraws)
    )
    return f"| {lesson.id} | {' | '.join(spreads)} | {whole:.1f} s |"


def main() -> None:
    print("| Notebook | Check, median / slowest | Redraw, median / slowest | Whole notebook |")
    print("|---" * 4 + "|")
    with tempfile.TemporaryDirectory() as folder:
        course = new_course(Path(folder))
        for name in course.assignment_ids():
            build(course, name)
        for name in course.assignment_ids():
            print(measure(course.release / name, course.assignment(name)), flush=True)


if __name__ == "__main__":
    main()
