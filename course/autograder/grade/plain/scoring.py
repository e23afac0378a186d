"""What one cell of a plain assignment earns."""

from typing import Any

import nbformat
from nbgrader.utils import determine_grade

from autograder.exercises import Exercise
from autograder.files import digest
from autograder.grade.plain.arranging import Placed
from autograder.grade.run.kernel import Ran


def answer_digest(cells: list[Placed]) -> str:
    own = [cell for cell in cells if cell.own]
    # In code, a change of indentation is a change of answer.
    texts = (c.source.strip() if c.kind == "code" else " ".join(c.source.split()) for c in own)
    return digest(" ".join(texts), *(str(cell.attachments) for cell in own if cell.attachments))


def only_stderr(ran: Ran) -> str:
    """Why a test that raised no error earns nothing, or "". Jupyter shows it as passed."""
    if ran.errors or not any(output.get("name") == "stderr" for output in ran.outputs):
        return ""
    return "text was printed to stderr, for which nbgrader gives a test 0"


def test_score(points: float, ran: Ran) -> float | None:
    """By nbgrader's own rule. None where the test gives more than its points, which it refuses."""
    cell: dict[str, Any] = {"cell_type": "code", "outputs": ran.outputs}
    cell["metadata"] = {"nbgrader": {"grade": True, "points": points}}
    try:
        return determine_grade(nbformat.from_dict(cell))[0]
    except (KeyError, ValueError):
        return None


def may_be_answered(exercise: Exercise, cells: list[Placed], written: list[Exercise]) -> bool:
    """Its answer may be in any added cell or edited text below the exercise before it."""
    here = next(i for i, cell in enumerate(cells) if cell.position == exercise.position)
    earlier = (i for i in range(here) if cells[i].exercise not in (None, exercise.position))
    others = {each.position for each in written if each is not exercise}
    return any(
        cell.own and cell.exercise not in others and (cell.position is None or cell.kind != "code")
        for cell in cells[max(earlier, default=-1) + 1 :]
    )
