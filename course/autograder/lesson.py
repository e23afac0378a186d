"""A source notebook, read into its exercises, tests and written questions."""

import ast
import copy
import functools
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import nbformat
from nbformat import NotebookNode
from nbgrader import utils
from nbgrader.preprocessors import ClearHiddenTests, ClearOutput, ClearSolutions
from traitlets.config import Config

from autograder.errors import UserError
from autograder.files import digest

SETUP = "setup"  # the grade_id of the cell whose imports the tests may use
# An exercise's heading. Points that an author has typed into it are replaced by the true ones.
HEADING = re.compile(
    r"^### +(?=Exercise|Question|Written answer|.*points?\) *$)(.+?)(?: \([\d.]+ points?\))? *$",
    re.MULTILINE,
)
HIDDEN_BLOCK = re.compile(r"\s*^.*BEGIN HIDDEN TESTS(?s:.*?)END HIDDEN TESTS.*", re.MULTILINE)


@dataclass(frozen=True)
class Test:
    id: str
    points: float
    source: str


@dataclass(frozen=True)
class Exercise:
    """An answer cell. Its grade_id is `name`, which a code cell also defines in Python."""

    name: str
    kind: Literal["function", "question", "written"]
    title: str  # its heading as the student sees it, less the points; or else its name
    section: str  # the title of the section that it is in
    position: int  # among the notebook's cells
    solution: str
    stub: str
    manual_points: float = 0
    tests: list[Test] = field(default_factory=list)

    @property
    def points(self) -> float:
        return self.manual_points + sum(test.points for test in self.tests)

    @property
    def graded_cells(self) -> dict[str, float]:
        """Points by grade_id."""
        if self.kind == "written":
            return {self.name: self.manual_points}
        return {test.id: test.points for test in self.tests}


class ClearAnswers(ClearSolutions):
    """Removes the solutions and hidden blocks, and states each exercise's points."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        _state_points(nb.cells)
        return super().preprocess(nb, resources)

    def preprocess_cell(self, cell: Any, resources: Any, cell_index: int) -> tuple[Any, Any]:
        cell, resources = super().preprocess_cell(cell, resources, cell_index)
        if grade_id(cell) == SETUP or utils.is_grade(cell):
            cell.source = HIDDEN_BLOCK.sub("", cell.source).lstrip("\n")
        if cell.cell_type == "code" and utils.is_solution(cell):
            # A concept question stays as `name = ...`, since a bare `raise` would stop Run All.
            stub = re.escape(self.code_stub["python"])
            cell.source = re.sub(rf"\n{stub}$", "", cell.source, flags=re.MULTILINE)
        return cell, resources


def grade_id(cell: NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def _headings(cells: list[NotebookNode]) -> Iterator[tuple[str, NotebookNode, re.Match[str]]]:
    """Each answer cell's ID, with the last exercise heading since the answer before it."""
    latest = None
    for cell in cells:
        if utils.is_solution(cell):
            if latest:
                yield grade_id(cell), *latest
            latest = None
        elif cell.cell_type == "markdown" and (found := [*HEADING.finditer(cell.source)]):
            latest = cell, found[-1]


def _state_points(cells: list[NotebookNode]) -> None:
    points = {grade_id(c): float(c.metadata.nbgrader.points) for c in cells if utils.is_grade(c)}
    for name, cell, heading in _headings(cells):
        own = (p for k, p in points.items() if k == name or k.split("-")[:2] == ["test", name])
        if total := sum(own):
            stated = f"### {heading[1]} ({total:g} point{'s' * (total != 1)})"
            cell.source = cell.source[: heading.start()] + stated + cell.source[heading.end() :]


class Lesson:
    def __init__(self, path: Path, config: Config | None = None) -> None:
        self.path, self.config = path, config or Config()
        self.assignment = path.parent.name
        self.name = path.stem
        try:
            notebook = nbformat.v4.to_notebook_json(json.loads(path.read_bytes()))
            self.notebook: NotebookNode = ClearOutput().preprocess(notebook, {})[0]
            released = copy.deepcopy(self.notebook)
            for step in (ClearAnswers, ClearHiddenTests):
                released, _ = step(config=self.config).preprocess(released, {})
            self.released: NotebookNode = released
            self.exercises = self._read_exercises()
        except (ValueError, RuntimeError, SyntaxError, AttributeError, KeyError) as error:
            raise UserError(f"{path}: {error}") from error
        cells = self.notebook.cells
        self.test_setup = next((cell.source for cell in cells if grade_id(cell) == SETUP), "")
        self.setup = HIDDEN_BLOCK.sub("", self.test_setup)  # as students have it
        heading = re.match(r"# +(.+)", cells[0].source) if cells else None
        self.title = heading[1].strip() if heading else self.assignment
        self.bank_path = path.parent.with_name(f"{self.assignment}.bank.py")

    @property
    def coded(self) -> list[Exercise]:
        """The exercises that tests grade, in the notebook's order."""
        return [exercise for exercise in self.exercises.values() if exercise.kind != "written"]

    @property
    def points(self) -> float:
        return sum(exercise.points for exercise in self.exercises.values())

    @property
    def automatic_points(self) -> float:
        return sum(exercise.points for exercise in self.coded)

    @functools.cached_property
    def graded_cells(self) -> dict[str, float]:
        """Points by grade_id."""
        return {k: v for e in self.exercises.values() for k, v in e.graded_cells.items()}

    @functools.cached_property
    def digest(self) -> str:
        """Changes with whatever can change a result, and not with the prose."""
        code = [cell.source for cell in self.notebook.cells if cell.cell_type == "code"]
        answers = [exercise.solution for exercise in self.exercises.values()]
        bank = self.bank_path.read_bytes() if self.bank_path.exists() else b""
        return digest(*code, *answers, json.dumps(self.graded_cells), bank)

    def _read_exercises(self) -> dict[str, Exercise]:
        exercises: dict[str, Exercise] = {}
        titles = {name: heading[1] for name, _, heading in _headings(self.notebook.cells)}
        section = ""
        for position, cell in enumerate(self.notebook.cells):
            name = grade_id(cell)
            points = float(cell.metadata.get("nbgrader", {}).get("points", 0))
            if utils.is_task(cell):
                raise ValueError(f"{name} is a task cell; use a manually graded Markdown answer.")
            if utils.is_solution(cell):
                if name in exercises:
                    raise ValueError(f"two answer cells have the ID {name}.")
                stub = self.released.cells[position].source
                manual = points if utils.is_grade(cell) else 0
                title = titles.get(name, f"`{name}`")
                exercises[name] = Exercise(
                    name, _kind(cell), title, section, position, cell.source, stub, manual
                )
            elif utils.is_grade(cell):
                prefix, owner, *_ = *name.split("-"), ""
                if prefix != "test" or owner not in exercises or exercises[owner].kind == "written":
                    raise ValueError(
                        f"the test cell {name} needs the ID test-NAME or test-NAME-MORE, "
                        "where NAME is the ID of a code answer above it."
                    )
                exercises[owner].tests.append(Test(name, points, cell.source))
            elif cell.cell_type == "markdown":
                section = [section, *re.findall(r"^## +(.+)", cell.source, re.MULTILINE)][-1]
        return exercises


def _kind(cell: NotebookNode) -> Literal["function", "question", "written"]:
    name = grade_id(cell)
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
