"""Before any student is graded: whether confinement opens what it should, and nothing else."""

from pathlib import Path

from autograder.errors import GraderFault, UserError
from autograder.grade.run.kernel import Kernel
from autograder.grade.run.launchers import Launcher
from autograder.settings import Grading

READ_DATA = """import os
for folder, _, names in os.walk("data"):
    for name in names:
        open(os.path.join(folder, name), "rb").close()"""


def probe(launcher: Launcher, settings: Grading, secret: Path) -> None:
    """A confined cell must read every file in `data/`, and fail to read `secret`."""
    if not settings.confine:
        return
    with Kernel(launcher, settings) as kernel:
        data, reading = (
            kernel.run(READ_DATA),
            kernel.run(f"open({str(secret.resolve())!r}).close()"),
        )
    if stopped := data.stopped or reading.stopped:
        raise GraderFault(f"a trial of confinement was stopped. {stopped.text}")
    if data.errors:
        raise UserError(
            f"Nothing was graded, because confined code cannot read data/ ({data.errors[0].text}). "
            "It must hold files, not links to them, on a Linux file system: under WSL 2, move the "
            "course out of /mnt/c."
        )
    if [error.name for error in reading.errors] != ["PermissionError"]:
        raise UserError(
            f"Nothing was graded, because confinement does not close {secret} to student code. "
            "Move the course to an ordinary folder on a Linux file system."
        )
