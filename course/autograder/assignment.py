"""An assignment in `source/`, read into its exercises, tests and written questions.

A lesson is one notebook whose tests use this course's check library. Any other assignment is
plain: it may have several notebooks and every kind of cell that nbgrader knows.
"""

import functools
import glob
import json
import re
from pathlib import Path

from traitlets.config import Config

from autograder.delimiters import Delimiters
from autograder.dropping import supplied_code
from autograder.errors import UserError
from autograder.exercises import Exercise, read_exercises
from autograder.files import digest
from autograder.source_notebook import SETUP, SourceNotebook, cell_prefix, grade_id

USES_CHECKS = re.compile(rb"\blab\.(check|expect|call)\(|@hidden\(")
IMPORTS_KIT = re.compile(r"^\s*(from|import) linreg\b", re.MULTILINE)


class Assignment:
    """With several notebooks, `path`, `name`, `notebook` and `released` are the first's."""

    def __init__(self, path: Path, config: Config | None = None) -> None:
        self.config = config or Config()
        self.delimiters = Delimiters.read(self.config)
        self.id = path.parent.name
        paths = sorted(path.parent.glob("[!.]*.ipynb"))
        self.plain = not any(USES_CHECKS.search(each.read_bytes()) for each in paths)
        if len(paths) > 1 and not self.plain:
            names = ", ".join(each.name for each in paths)
            raise UserError(f"{path.parent} must hold one notebook; it has {names}.")
        self.notebooks: list[SourceNotebook] = []
        self.exercises: dict[str, Exercise] = {}
        for each in paths:
            prefix = cell_prefix(each.stem, len(paths))
            try:
                self.notebooks.append(
                    source := SourceNotebook(each, self.config, self.plain, prefix)
                )
                self.exercises |= {e.name: e for e in read_exercises(source, self.plain)}
            except Exception as error:  # nbformat and nbgrader raise many kinds
                raise UserError(f"{each}: {error}") from error
        first = self.notebooks[0]
        self.path, self.name = first.path, first.name
        self.notebook, self.released = first.whole, first.released
        cells = self.notebook.cells
        setup = next((cell.source for cell in cells if grade_id(cell) == SETUP), "")
        # The code in the lesson's other cells that the model solutions and the tests need.
        self.supplied = "" if self.plain else supplied_code(cells, setup)
        self.test_setup = setup + self.supplied
        self.setup = self.delimiters.hidden_tests.remove(self.test_setup)  # as in the release
        heading = re.match(r"# +(.+)", cells[0].source) if cells else None
        self.title = heading[1].strip() if heading and len(paths) == 1 else self.id
        self.bank_path = path.parent.with_name(f"{self.id}.bank.py")
        self.standalone_name = f"{self.id}-standalone.ipynb"

    @functools.cached_property
    def uses_kit(self) -> bool:
        """Whether its release needs the course's `linreg` and data."""
        cells = (cell for source in self.notebooks for cell in source.released.cells)
        has_its_own = (self.path.parent / "linreg.py").exists()
        imports = any(IMPORTS_KIT.search(cell.source) for cell in cells)
        return not self.plain or imports and not has_its_own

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
        """A digest of all that can change a mark. Editing the prose regrades nobody."""
        cells = (cell for source in self.notebooks for cell in source.whole.cells)
        code = [cell.source for cell in cells if cell.cell_type == "code"]
        answers = [exercise.solution for exercise in self.exercises.values()]
        # The bank, and any secret data that the tests keep beside it.
        beside = sorted(self.bank_path.parent.glob(f"{glob.escape(self.id)}.*"))
        return digest(
            *code,
            *answers,
            json.dumps(self.graded_cells),
            *(f.read_bytes() for f in beside if f.is_file()),
        )
