"""Where a command may write a file that the user names."""

import os
from collections.abc import Iterable
from pathlib import Path

from autograder import hooks
from autograder.course import Course
from autograder.errors import UserError
from autograder.hooks import CONFIG_NAME


def require_free(course: Course, output: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse a path that leads to a file that the course keeps, or that the command reads."""
    if output.is_dir():
        raise UserError(f"{output} is a folder: give the name of a file.")
    for kept in (*inputs, *_kept(course)):
        inside = any(one.is_relative_to(other) for one in _forms(output) for other in _forms(kept))
        if inside or (output.exists() and kept.exists() and output.samefile(kept)):
            raise UserError(f"{output} would overwrite (part of) {kept}: pick another name.")


def _kept(course: Course) -> list[Path]:
    directory = course.directory
    names = (
        *(directory.submitted_directory, directory.autograded_directory),
        *(directory.feedback_directory, directory.solution_directory, "data", "backups"),
        *(CONFIG_NAME, hooks.FILE_NAME, ".git", ".gitignore", ".linreg.lock"),
        *(f"{course.database}{ending}" for ending in ("", "-journal", "-wal", "-shm")),
    )
    return [course.source, course.release, course.records, *(course.root / name for name in names)]


def _forms(path: Path) -> set[Path]:
    """With links followed and not. In lower case, since many file systems ignore case."""
    forms = os.path.normpath(path.absolute()), path.parent.resolve() / path.name, path.resolve()
    return {Path(str(form).casefold()) for form in forms}
