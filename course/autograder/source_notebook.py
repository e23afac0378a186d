"""One notebook in `source/`: `whole` with its solutions, and `released` as students get it."""

import contextlib
import copy
import functools
import json
import logging
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nbformat
from nbconvert.filters import strip_ansi
from nbformat import NotebookNode
from nbgrader import utils
from nbgrader.preprocessors import (
    ClearHiddenTests,
    ClearMarkScheme,
    ClearOutput,
    ClearSolutions,
    IncludeHeaderFooter,
    InstantiateTests,
)
from traitlets.config import Config

from autograder.delimiters import Delimiters
from autograder.dropping import leave_out_dropped
from autograder.errors import UserError

SETUP = "setup"  # the grade_id of the cell whose imports the tests may use
# An exercise's heading. Points that an author has typed into it are replaced by the true ones.
HEADING = re.compile(
    r"^### +(?=Exercise|Question|Written answer|.*points?\) *$)(.+?)(?: \([\d.]+ points?\))? *$",
    re.MULTILINE,
)


class SourceNotebook:
    def __init__(self, path: Path, config: Config, plain: bool, prefix: str) -> None:
        self.path, self.name = path, path.stem
        self.prefix = prefix
        self._config, self._plain = config, plain
        self._root = Path(config.get("CourseDirectory", {}).get("root", path.parents[2]))
        notebook = nbformat.v4.to_notebook_json(json.loads(path.read_bytes()))
        if plain:
            step = IncludeHeaderFooter(config=config)
            step.header = step.header and str(self._root / step.header)
            step.footer = step.footer and str(self._root / step.footer)
            notebook, _ = step.preprocess(notebook, {})
        self.whole: NotebookNode = ClearOutput().preprocess(notebook, {})[0]
        answers = [grade_id(cell) for cell in self.whole.cells if utils.is_solution(cell)]
        # Exercises that the instructor has deleted, though a `lab.ready` still names them.
        self.dropped = [] if plain else leave_out_dropped(self.whole.cells, answers)
        self.released = self.without_secrets(self.whole)

    def is_graded(self, cell: NotebookNode) -> bool:
        """A lesson's setup is not: it is marked as a test only so that it may hold hidden code."""
        return utils.is_grade(cell) and (self._plain or grade_id(cell) != SETUP)

    def without_secrets(self, notebook: NotebookNode) -> NotebookNode:
        notebook = copy.deepcopy(notebook)
        clear_answers = ClearSolutions if self._plain else ClearAnswers
        for step in (clear_answers, ClearHiddenTests, ClearMarkScheme):
            notebook, _ = step(config=self._config).preprocess(notebook, {})
        for cell in notebook.cells:
            drop_unused_attachments(cell)
        return notebook

    @functools.cached_property
    def with_autotests(self) -> NotebookNode:
        """The whole notebook with its AUTOTEST lines expanded, for which nbgrader runs it."""
        silent = logging.Logger(__name__, logging.CRITICAL)
        step = InstantiateTests(config=self._config, log=silent)
        try:
            # nbgrader looks for autotests.yml in the working folder.
            with contextlib.chdir(self._root), self._folder_to_run_in() as folder:
                resources = {"metadata": {"path": folder}}
                return step.preprocess(copy.deepcopy(self.whole), resources)[0]
        except Exception as error:  # nbgrader raises many kinds, Exception itself among them
            if step.kc:
                step.kc.shutdown()
            cause = strip_ansi(str(error)).strip().rpartition("\n")[2] or type(error).__name__
            raise UserError(f"{self.path}: its autotests cannot be made: {cause}") from error

    @contextlib.contextmanager
    def _folder_to_run_in(self) -> Iterator[str]:
        """A copy of the folder, so that files which a solution writes stay out of the release."""
        if not any("AUTOTEST" in cell.source for cell in self.whole.cells):
            yield str(self.path.parent)  # Nothing is run.
            return
        with tempfile.TemporaryDirectory(prefix=".", dir=self.path.parents[1]) as folder:
            yield shutil.copytree(self.path.parent, folder, dirs_exist_ok=True)


def cell_prefix(notebook: str, notebooks: int) -> str:
    """A grade_id is unique only in its notebook, so with several notebooks it gets a prefix."""
    return f"{notebook}/" if notebooks > 1 else ""


def drop_unused_attachments(cell: NotebookNode) -> None:
    """Remove pictures that the text no longer shows, since they may belong to a solution."""
    text = unquote(cell.source)
    for name in [*cell.get("attachments", {})]:
        if not re.search(rf"attachment:{re.escape(name)}(?![\w.-])", text):
            del cell.attachments[name]


class ClearAnswers(ClearSolutions):
    """Removes the solutions and hidden blocks, and states each exercise's points."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        self._hidden_tests = Delimiters.read(self.config).hidden_tests
        _state_points(nb.cells)
        return super().preprocess(nb, resources)

    def preprocess_cell(self, cell: Any, resources: Any, cell_index: int) -> tuple[Any, Any]:
        cell, resources = super().preprocess_cell(cell, resources, cell_index)
        if grade_id(cell) == SETUP or utils.is_grade(cell):
            cell.source = self._hidden_tests.remove(cell.source).lstrip("\n")
        if cell.cell_type == "code" and utils.is_solution(cell):
            # A concept question stays as `name = ...`, since a bare `raise` would stop Run All.
            stub = re.escape(self.code_stub["python"])
            cell.source = re.sub(rf"\n{stub}$", "", cell.source, flags=re.MULTILINE)
        return cell, resources


def grade_id(cell: NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def headings(cells: list[NotebookNode]) -> Iterator[tuple[str, NotebookNode, re.Match[str]]]:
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
    """Write each exercise's points into its heading."""
    points = {grade_id(c): float(c.metadata.nbgrader.points) for c in cells if utils.is_grade(c)}
    for name, cell, heading in headings(cells):
        own = (p for k, p in points.items() if k == name or k.split("-")[:2] == ["test", name])
        if total := sum(own):
            stated = f"### {heading[1]} ({total:g} point{'s' * (total != 1)})"
            cell.source = cell.source[: heading.start()] + stated + cell.source[heading.end() :]
