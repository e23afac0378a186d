"""The files that students get for an assignment, and the check that they hold no secret."""

from collections.abc import Iterator, Mapping

from nbformat import NotebookNode, ValidationError
from nbgrader.preprocessors import CheckCellMetadata, ComputeChecksums, LockCells

from autograder.assignment import Assignment
from autograder.author.kit import kit
from autograder.author.solvable import current_data, require_solvable
from autograder.course import Course
from autograder.errors import UserError
from autograder.source_notebook import SourceNotebook
from autograder.store.folders import files_beside

PYTHON_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
SHORTEST = 24  # characters of a solution's line, less spaces; a shorter one may recur by chance


def release_notebook(assignment: Assignment, source: SourceNotebook) -> NotebookNode:
    notebook = source.without_secrets(source.with_autotests)
    try:
        for step in (LockCells, ComputeChecksums, CheckCellMetadata):
            notebook, _ = step(config=assignment.config).preprocess(notebook, {})
    except ValidationError as error:
        raise UserError(f"{source.path}: {error.message}") from error
    # What one machine's kernel recorded would make the release differ from machine to machine.
    kernel = notebook.metadata.get("kernelspec", PYTHON_KERNEL)
    notebook.metadata = {"kernelspec": kernel, "language_info": {"name": "python"}}
    return notebook


def student_files(course: Course, assignment: Assignment) -> dict[str, bytes]:
    """The files that go beside the notebook. Refuses if it cannot be solved, or a secret leaks."""
    files = files_beside(course, assignment)
    notebooks = {
        source.path.name: "\n".join(cell.source for cell in source.released.cells)
        for source in assignment.notebooks
    }
    with current_data():
        require_solvable(course, assignment)
        if assignment.uses_kit:
            files |= kit(assignment, course.data_files())
    texts = {name: content.decode(errors="replace") for name, content in files.items()}
    if found := list(leaks(assignment, texts | notebooks)):
        raise UserError(f"The release of {assignment.id} would leak: {'; '.join(found)}.")
    return files


def _without_spaces(text: str) -> str:
    return "".join(text.split())


def leaks(assignment: Assignment, files: Mapping[str, str]) -> Iterator[str]:
    """A sentence for each delimiter, solution line or rubric line in `files` (texts by name)."""
    secrets = {}
    # A plain assignment's own tests and examples often share lines with its solutions.
    for exercise in () if assignment.plain else assignment.exercises.values():
        given = _without_spaces(exercise.stub + assignment.supplied)
        for line in exercise.solution.split("\n"):
            secret = _without_spaces(line.strip().removeprefix("return "))
            if len(secret) >= SHORTEST and secret not in given and "import " not in line:
                secrets[secret] = f"a line of the answer to {exercise.name}: {line.strip()}"
    for name, text in files.items():
        yield from (f"{name} holds {begin}" for begin in assignment.delimiters.found_in(text))
        squeezed = _without_spaces(text)
        yield from (f"{name} holds {what}" for line, what in secrets.items() if line in squeezed)
