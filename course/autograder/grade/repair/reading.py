"""A submitted file as a list of cells. Outputs are never shown, and most metadata is ignored."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.utils import compute_checksum

from autograder.code_names import seems_to_define
from autograder.errors import NeedsPerson
from autograder.store.folders import MOST_MEGABYTES

MOST_CELLS = 2_000
MOST_CODE = 300_000  # characters


@dataclass(frozen=True)
class Saved:
    """What a cell's saved outputs claim. They can be forged, so they bear only on flags."""

    ran: bool = False
    errors: frozenset[str] = frozenset()  # by the names of their types
    # Each check that passed: its exercise, and a digest for each function that it ran.
    passed: tuple[tuple[str, dict[str, Any]], ...] = ()


@dataclass(frozen=True)
class Cell:
    kind: str  # "code", "markdown" or "raw"
    source: str
    grade_id: str = ""
    id: str = ""
    attachments: dict[str, Any] = field(default_factory=dict)
    as_released: bool = False  # it fits its own checksum, so the student has not changed it
    tagged_to_skip: bool = False
    saved: Saved = Saved()


def read_cells(path: Path) -> tuple[list[Cell], list[str]]:
    """The cells, and notes on what was odd about the file."""
    if path.is_symlink() or not path.is_file():
        raise NeedsPerson(f"{path.name} is a link or a folder, not a file")
    if path.stat().st_size > MOST_MEGABYTES * 2**20:
        raise NeedsPerson(f"{path.name} is larger than {MOST_MEGABYTES} MB")
    content = path.read_bytes()
    try:
        notebook = json.loads(content)
    except (ValueError, RecursionError) as error:
        cause = f"is not a notebook, or is cut short ({error})" if content.strip() else "is empty"
        raise NeedsPerson(f"{path.name} {cause}") from error
    if _get(notebook, list, "worksheets"):
        notebook = _from_format_3(path, notebook)
    raw = _get(notebook, list, "cells")
    if not raw:
        raise NeedsPerson(f"{path.name} has no cells in Jupyter's format")
    if len(raw) > MOST_CELLS:
        raise NeedsPerson(f"{path.name} has more than {MOST_CELLS:,} cells")
    cells = [_cell(cell) for cell in raw if not _is_bundle(cell)]
    if sum(len(cell.source) for cell in cells if cell.kind == "code") > MOST_CODE:
        raise NeedsPerson(f"{path.name} has more than {MOST_CODE:,} characters of code")
    kernel = _get(notebook, str, "metadata", "kernelspec", "name")
    oddities = {
        "The file starts with a byte-order mark, which was skipped.": content[0] in b"\xef\xfe\xff",
        "The notebook names another kernel; it ran on the course's.": kernel not in ("", "python3"),
        "Cell metadata was missing; cells were recognised by their content.": not any(
            cell.grade_id for cell in cells
        ),
    }
    return cells, [note for note, found in oddities.items() if found]


def signs_of(cells: list[Cell]) -> set[str]:
    """The IDs, texts and defined names by which a file is known to be one of the course's."""
    names = seems_to_define("\n".join(cell.source for cell in cells))
    return {*names, *(sign for cell in cells for sign in (cell.grade_id, cell.source.strip()))}


def _from_format_3(path: Path, notebook: Any) -> Any:
    try:
        return nbformat.v4.upgrade(nbformat.v3.to_notebook_json(notebook))
    except Exception as error:  # nbformat raises whatever a malformed part happens to cause
        raise NeedsPerson(f"{path.name} is in an old format, and is damaged") from error


def _text(raw: Any) -> str:
    return _get(raw, str, "source") or "".join(map(str, _get(raw, list, "source")))


def _is_bundle(raw: Any) -> bool:
    """Whether it is the cell in which a standalone notebook carries `linreg` and the data."""
    tagged = "linreg-bundle" in _get(raw, list, "metadata", "tags")
    return tagged or _text(raw).startswith("# @title Course helpers")


def _cell(raw: Any) -> Cell:
    text, metadata = _text(raw), _get(raw, dict, "metadata")
    return Cell(
        kind=_get(raw, str, "cell_type"),
        source=text.replace("\r\n", "\n").encode(errors="replace").decode(),
        grade_id=_get(metadata, str, "nbgrader", "grade_id"),
        id=_get(raw, str, "id") or _get(metadata, str, "id"),  # Colab's place for it
        attachments=_get(raw, dict, "attachments"),
        as_released="nbgrader" in metadata and _has_its_checksum(raw, text),
        tagged_to_skip="skip-execution" in _get(metadata, list, "tags"),
        saved=_saved(raw),
    )


def _saved(raw: Any) -> Saved:
    errors, passed = set(), []
    for output in _get(raw, list, "outputs"):
        match output:
            case {"ename": str(name)}:
                errors.add(name)
            case {"metadata": {"linreg": {"passed": True, "exercise": str(n), "code": dict(code)}}}:
                passed.append((n, code))
    return Saved(bool(_get(raw, int, "execution_count")), frozenset(errors), tuple(passed))


def _has_its_checksum(raw: Any, text: str) -> bool:
    marks = _get(raw, dict, "metadata", "nbgrader")
    try:
        cell = NotebookNode(raw, source=text, metadata=NotebookNode(nbgrader=marks))
        return marks["checksum"] == compute_checksum(cell)
    except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
        return False


def _get(data: Any, kind: type, *keys: str) -> Any:
    """The value under `keys` if it is of this kind, and otherwise an empty one."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, kind) else kind()
