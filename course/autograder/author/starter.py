"""Laying out a new course folder."""

import shutil
from pathlib import Path

import linreg
from autograder import hooks
from autograder.errors import UserError
from autograder.hooks import CONFIG_NAME


def init(folder: Path) -> None:
    if folder.exists() and not (folder.is_dir() and {f.name for f in folder.iterdir()} <= {".git"}):
        raise UserError(f"{folder} is not empty: choose a new folder for the course.")
    package = Path(__file__).parents[1]
    origin, data = package / "starter", Path(linreg.__file__).with_name("data")
    if not origin.is_dir():  # An editable install has no starter folder: copy from the checkout.
        origin, data = package.parents[1], package.parents[1] / "data"
    clutter = shutil.ignore_patterns(".*", "__pycache__")
    shutil.copytree(origin / "source", folder / "source", ignore=clutter)
    shutil.copytree(data, folder / "data", ignore=clutter)
    settings = (origin / CONFIG_NAME).read_text(encoding="utf-8")
    hooks.install(folder, settings.partition(hooks.GUARD_COMMENT)[0])
    (folder / "submitted").mkdir()
    shutil.copyfile(package / "author" / "templates" / "gitignore", folder / ".gitignore")
