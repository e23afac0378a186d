"""Each release on a student's machine, where neither nbgrader nor this package can be imported."""

import shutil
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from autograder.author.build import build
from autograder.author.starter import init
from autograder.course import Course
from tiny import QUICK_IMPORTS, ROOT

ASSIGNMENTS = Course.open(ROOT).assignment_ids()
WITHOUT_THE_PACKAGE = "import sys; sys.modules.update(autograder=None, nbgrader=None)"
# Only a release's own copy of the helpers has a manifest.
ITS_OWN_HELPERS = "from linreg.checks.manifest import manifest; assert manifest()"
FINDS_THE_LARGE_FILE = "from linreg import datasets; assert len(datasets.ames())"


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    init(folder := tmp_path_factory.mktemp("instructor"))
    course, downloads = Course.open(folder), tmp_path_factory.mktemp("Zoë's downloads")
    for archive in (build(course, name) for name in course.assignment_ids()):
        with zipfile.ZipFile(archive) as release:
            release.extractall(downloads)
    for file in course.release.glob("*.ipynb"):
        assert file.stat().st_size < 600_000
        shutil.copy(file, downloads)
    return downloads


# The last lesson's standalone notebook is the one that must find a large data file.
@pytest.mark.parametrize(
    "pattern", [*(f"{a}/*.ipynb" for a in ASSIGNMENTS), f"{ASSIGNMENTS[-1]}-standalone.ipynb"]
)
def test_an_untouched_release_runs_to_the_end(downloads, pattern, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(QUICK_IMPORTS))  # Anything else could hide the helpers.
    [path] = downloads.glob(pattern)
    notebook = nbformat.read(path, 4)
    notebook.cells.insert(0, new_code_cell(WITHOUT_THE_PACKAGE))
    notebook.cells.append(new_code_cell(ITS_OWN_HELPERS))
    if "standalone" in pattern:
        notebook.cells.append(new_code_cell(FINDS_THE_LARGE_FILE))
    NotebookClient(notebook, resources={"metadata": {"path": path.parent}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output for output in outputs if output.get("name") == "stderr"] == []
    shown = [output.data for output in outputs if "data" in output]
    notices = [data["text/plain"] for data in shown if data["text/plain"][0] in "✓✗○"]
    assert notices and all(text.startswith("○") and "\n" not in text for text in notices)
    assert "\n0 of " in shown[-1]["text/plain"]
    # The project's explorer stands under `lab.ready`, and waits for the student's ID.
    explorers = sum(cell.source.startswith("explorer.") for cell in notebook.cells)
    assert sum("application/vnd.jupyter.widget-view+json" in data for data in shown) == explorers
