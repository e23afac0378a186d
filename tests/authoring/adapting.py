"""An instructor's edits to a source notebook."""

import re

import nbformat
from nbformat.v4 import new_code_cell

from autograder.author.made_up import model_answers
from autograder.source_notebook import grade_id


def drop(course, assignment, name, supply=False):
    """Delete an exercise's heading, answer and tests. With `supply`, keep its finished code."""
    lesson = course.assignment(assignment)
    notebook = nbformat.read(lesson.path, 4)
    cells = notebook.cells
    place = [*map(grade_id, cells)].index(name)
    heading = re.match(r"### (Exercise|Question|Written)", cells[place - 1].source)
    cells[place - bool(heading) : place + 1] = [new_code_cell(model_answers(lesson)[name])] * supply
    cells[:] = [cell for cell in cells if grade_id(cell).split("-")[:2] != ["test", name]]
    nbformat.write(notebook, lesson.path)
