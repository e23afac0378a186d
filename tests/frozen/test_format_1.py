"""A course that version 1.0.0 made opens with today's code, and gives the same marks.

`format-1.tar.xz` must never change. It holds a course folder made with commit 21a148c, the Moodle
download and worksheet that it last imported, and the tables of marks that it exported. The course
has a roster, an earlier attempt, a deadline, an extension, manual marks, a withdrawn mark and
comments. To keep it small, the source notebooks have no outputs and the releases no zips.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from stored import rows, stored_marks

from autograder import hooks
from classwork import contents

RUN_ALL = """
import sys, nbformat
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
for path in sys.argv[1:]:
    shell.reset()
    for cell in nbformat.read(path, 4).cells:
        if cell.cell_type == "code":
            shell.run_cell(cell.source).raise_error()
    shell.run_cell("import matplotlib.pyplot; matplotlib.pyplot.close('all')")
"""


@pytest.fixture
def frozen(tmp_path, monkeypatch):
    shutil.unpack_archive(Path(__file__).with_name("format-1.tar.xz"), tmp_path, filter="data")
    monkeypatch.chdir(tmp_path / "course")
    return tmp_path


def test_every_command_keeps_the_marks(frozen, cli):
    marks, files = stored_marks(), contents(frozen)
    assert marks["01-features"]["late@example.org"].comments == {"why_ones": "A comment for late."}
    assert "Run `linreg-course build` once" in cli("status")
    assert contents(frozen) == files

    assert "5 unchanged" in cli("import", "01", "../download.zip", "--roster", "../worksheet.csv")
    cli("build")
    cli("verify", "01", "--seeds", 1)
    cli("grade", "--force")
    assert stored_marks() == marks
    autograde = ["nbgrader", "autograde", "01-features", "--force"]
    subprocess.run(autograde, check=True, capture_output=True)
    assert stored_marks() == marks
    cli("report", "01")
    for assignment in marks:
        cli("export", assignment, "--allow-ungraded")
        assert rows(f"{assignment}-marks.csv") == rows(frozen / f"{assignment}-marks.csv")
    cli("export", "01", "--into", "../worksheet.csv")
    given = {row["Identifier"]: row["Grade"] for row in rows("01-features-upload.csv")}
    assert given["Participant 101"] == "101"

    settings = Path("nbgrader_config.py").read_text()
    assert [line for line in settings.split("\n") if "autograder." in line] == hooks.GUARDS
    assert "c.Deadlines.percent_per_day = 10\n" in settings
    assert "once" not in cli("status")
    earlier = [path for path in files if "imports" in path.parts and path.suffix == ".ipynb"]
    assert earlier
    assert all(path.read_bytes() == files[path] for path in earlier)


def test_its_source_notebooks_still_run(frozen):
    notebooks = sorted(Path().glob("source/*/*.ipynb"))
    assert len(notebooks) == 5
    # As under nbgrader, a check that fails stops its cell.
    settings = os.environ | {"MPLBACKEND": "agg", "NBGRADER_EXECUTION": "validate"}
    command = [sys.executable, "-c", RUN_ALL, *notebooks]
    done = subprocess.run(command, env=settings, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
