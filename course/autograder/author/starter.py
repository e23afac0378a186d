"""Laying out a new course folder."""

import shutil
from pathlib import Path

import linreg
from autograder.course import CONFIG_NAME
from autograder.errors import UserError

IGNORED = """\
# Students' work and marks
/submitted/
/autograded/
/feedback/
/records/
/reports/
/gradebook.db*
/*.csv
/*.zip

# Made by `linreg-course build`
/release/*/*
!/release/*/*.ipynb
/release/*.zip

__pycache__/
.ipynb_checkpoints/
.linreg.lock
.nbgrader.log
"""


def init(folder: Path) -> None:
    if folder.exists() and not (folder.is_dir() and {f.name for f in folder.iterdir()} <= {".git"}):
        raise UserError(f"{folder} is not empty: choose a new folder for the course.")
    package = Path(__file__).parents[1]
    origin, data = package / "starter", Path(linreg.__file__).with_name("data")
    if not origin.is_dir():  # an editable install, where the checkout is the starter
        origin, data = package.parents[1], package.parents[1] / "data"
    clutter = shutil.ignore_patterns(".*", "__pycache__")
    shutil.copytree(origin / "source", folder / "source", ignore=clutter)
    shutil.copytree(data, folder / "data", ignore=clutter)
    shutil.copyfile(origin / CONFIG_NAME, folder / CONFIG_NAME)
    (folder / "submitted").mkdir()
    (folder / ".gitignore").write_text(IGNORED, encoding="utf-8")
