"""Reading a source notebook's cells into exercises."""

import ast
import re
from dataclasses import dataclass, field
from typing import Literal

from nbformat import NotebookNode
from nbgrader import utils

from autograder.source_notebook import HEADING, SourceNotebook, grade_id, headings

Kind = Literal["function", "question", "code", "written"]
_SAMPLE = re.compile(r"^\W*Sample answer(?s:.*?)(?=^\W*Rubric|\Z)", re.MULTILINE)


@dataclass(frozen=True)
class Test:
    id: str
    points: float
    source: str

    @property
    def is_band(self) -> bool:
        """Whether it gives points for reaching a score. Its ID then begins `test-NAME-band`."""
        return bool(re.match(r"test-\w+-band", self.id))


@dataclass(frozen=True)
class Exercise:
    """An answer cell with its tests. `name` is its notebook's prefix, then its grade_id.

    In a lesson, a "function" or a "question" also defines that name in Python. A plain nbgrader
    assignment has "code" in their place. Whatever a person marks is "written".
    """

    name: str
    kind: Kind
    title: str  # its heading without the points, or its name if it has no heading
    section: str  # the title of the section that it is in
    question: str  # the Markdown that sets the task
    notebook: str  # the name of its notebook
    position: int  # among that notebook's cells
    solution: str
    stub: str  # the answer cell as students get it
    manual_points: float = 0
    tests: list[Test] = field(default_factory=list)

    @property
    def points(self) -> float:
        return self.manual_points + sum(test.points for test in self.tests)

    @property
    def task(self) -> str:
        """The question without its heading, and without the lesson's prose above that."""
        return HEADING.split(self.question)[-1].strip()

    @property
    def graded_cells(self) -> dict[str, float]:
        """Points by grade_id."""
        if self.kind == "written":
            return {self.name: self.manual_points}
        return {test.id: test.points for test in self.tests}


def split_sample(solution: str) -> tuple[str, str]:
    """A written solution's sample answer, or "", and the rest, which is for markers only.

    The sample runs from a line that begins "Sample answer" to one that begins "Rubric", if any.
    """
    if found := _SAMPLE.search(solution):
        return found[0], solution[: found.start()] + solution[found.end() :]
    return "", solution


def read_exercises(source: SourceNotebook, plain: bool) -> list[Exercise]:
    cells = source.whole.cells
    titles = {name: heading[1] for name, _, heading in headings(cells)}
    found: dict[str, Exercise] = {}
    section = question = ""
    for position, (cell, released) in enumerate(zip(cells, source.released.cells, strict=True)):
        name, is_task = grade_id(cell), utils.is_task(cell)
        points = float(cell.metadata.get("nbgrader", {}).get("points", 0))
        is_test = source.is_graded(cell) and not utils.is_solution(cell) and not is_task
        if cell.cell_type == "markdown" and not utils.is_solution(cell):
            if sections := re.findall(r"^## +(.+)", released.source, re.MULTILINE):
                section = sections[-1]
            question = released.source
        owner = _exercise_tested_by(name, found, plain) if is_test else None
        if utils.is_solution(cell) or is_task or (is_test and not owner):
            if name in found:
                raise ValueError(f"two answer cells have the ID {name}.")
            kind = _plain_kind(cell) if plain else _lesson_kind(cell)
            owner = found[name] = Exercise(
                name=source.prefix + name,
                kind=kind,
                title=titles.get(name, f"`{source.prefix}{name}`"),
                section=section,
                question=question,
                notebook=source.name,
                position=position,
                solution="" if is_test else cell.source,
                stub="" if is_test else released.source,
                manual_points=points if kind == "written" else 0,
            )
            question = ""
        if is_test and owner:
            owner.tests.append(Test(source.prefix + name, points, cell.source))
    return [*found.values()]


def _exercise_tested_by(test: str, found: dict[str, Exercise], plain: bool) -> Exercise | None:
    """The exercise that a test cell grades, among those `found` above it.

    In a lesson, the test's ID names it. In a plain assignment it is the nearest code answer, and
    a test that has none above it becomes an exercise of its own.
    """
    coded = {name: exercise for name, exercise in found.items() if exercise.kind != "written"}
    if plain:
        return next(reversed(coded.values()), None)
    name = test.removeprefix("test-").partition("-")[0]
    if not test.startswith("test-") or name not in coded:
        raise ValueError(
            f"the test cell {test} needs the ID test-NAME or test-NAME-MORE, "
            "where NAME is the ID of a code answer above it."
        )
    return coded[name]


def _plain_kind(cell: NotebookNode) -> Kind:
    by_hand = utils.is_task(cell) or (utils.is_solution(cell) and utils.is_grade(cell))
    return "written" if by_hand else "code"


def _lesson_kind(cell: NotebookNode) -> Kind:
    name = grade_id(cell)
    if utils.is_task(cell):
        raise ValueError(f"{name} is a task cell; use a manually graded Markdown answer.")
    if cell.cell_type == "markdown" and utils.is_grade(cell):
        return "written"
    if cell.cell_type != "code" or utils.is_grade(cell):
        raise ValueError(f"{name} must be an autograded code answer or a graded Markdown answer.")
    for statement in ast.parse(cell.source, name).body:
        match statement:
            case ast.FunctionDef(name=defined) if defined == name:
                return "function"
            case ast.Assign(targets=[ast.Name(id=defined)]) if defined == name:
                return "question"
    raise ValueError(f"the answer cell {name} must define a function or a variable of that name.")
