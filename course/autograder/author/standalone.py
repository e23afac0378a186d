"""A release as one notebook, which carries its helpers and data in a folded cell."""

import base64
import copy
import io
import re
import string
import zipfile
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from autograder.files import digest

TAG = "linreg-bundle"
TEMPLATE = Path(__file__).with_name("templates") / "helpers_cell.txt"
FOR_INSTALLING = {"README.md", "requirements.txt", "environment.yml"}
LARGE = 100_000  # bytes. A larger data file goes only with a notebook that names it.
LINE = 4_000  # characters of packed text: editors slow down on much longer lines


def standalone_notebook(release: NotebookNode, files: Mapping[str, bytes]) -> NotebookNode:
    """`files` are those of the release's folder, by their path within it."""
    text = "\n".join(cell.source for cell in release.cells)
    carried = {name: files[name] for name in sorted(files) if _is_needed(name, files[name], text)}
    # `linreg` finds its own data. Only files that the notebook opens by path must lie beside it.
    need_no_path = ("linreg/",) if re.search(r"""["'/]data["'/]""", text) else ("linreg/", "data/")
    packed = base64.b64encode(_zipped(carried)).decode()
    source = string.Template(TEMPLATE.read_text("utf-8")).substitute(
        digest=digest(packed)[:8],
        packed="\n".join(packed[start : start + LINE] for start in range(0, len(packed), LINE)),
        opened_by_path=[name for name in carried if not name.startswith(need_no_path)],
    )
    folded = {"jupyter": {"source_hidden": True}, "cellView": "form"}  # in JupyterLab, and in Colab
    cell = new_code_cell(source.rstrip(), id=TAG, metadata={"tags": [TAG], **folded})
    notebook = copy.deepcopy(release)
    if notebook.nbformat_minor < 5:  # Cell IDs came with nbformat 4.5.
        del cell["id"]
    notebook.cells.insert([each.cell_type for each in notebook.cells].index("code"), cell)
    return notebook


def _is_needed(name: str, content: bytes, text: str) -> bool:
    if name.startswith("data/") and len(content) > LARGE:
        stem = re.escape(PurePosixPath(name).stem)
        return bool(re.search(rf"(?<![a-z]){stem}", text, re.IGNORECASE))
    return name not in FOR_INSTALLING


def _zipped(files: Mapping[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            # A bare ZipInfo has a fixed date, so that the same files give the same bytes.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
