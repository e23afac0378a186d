"""The cells of a plain assignment's graded notebook, in the student's order."""

from nbgrader.utils import is_solution

from autograder.assignment import Assignment
from autograder.grade.graded_notebook import NotebookCell, for_the_marker, new_cell
from autograder.grade.plain.arranging import Arranger, Placed
from autograder.pages.allowance import Allowance
from autograder.pages.markup import SECONDS, safe_html
from autograder.store.folders import WORK


def graded_cells(
    assignment: Assignment, arranger: Arranger, cells: list[Placed]
) -> list[NotebookCell]:
    here = (e for e in assignment.exercises.values() if e.notebook == arranger.source.name)
    exercises = {exercise.position: exercise for exercise in here}
    shown, allowance = [], Allowance(SECONDS)
    for cell in cells:
        original = None if cell.position is None else arranger.cells[cell.position]
        metadata = dict(original.metadata) if original else {}
        if cell.own:
            metadata[WORK] = "" if cell.exercise is None else exercises[cell.exercise].name
        if cell.kind == "code":
            shown.append(new_cell("code", cell.source, metadata, cell.outputs))
        elif original and not cell.own and not is_solution(original):
            shown.append(new_cell(original.cell_type, original.source, metadata))
        else:
            text = safe_html(cell.source, cell.attachments, allowance)
            shown.append(new_cell("markdown", text, metadata))
        exercise = exercises.get(-1 if cell.position is None else cell.position)
        if exercise and original and exercise.kind == "written" and is_solution(original):
            solution = assignment.delimiters.unwrap(exercise.solution)
            shown.append(
                for_the_marker(f"```\n{solution}\n```" if cell.kind == "code" else solution)
            )
    return shown
