"""The `linreg-course` command. Each handler imports what it needs, so that --help is instant."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from autograder.cli import authoring, grading, lms, overview
from autograder.cli.commands import Commands
from autograder.errors import GraderFault, UserError


def _spare_needless_work() -> None:
    # The matrices are small, and every core already has a notebook of its own.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Half of nbgrader's import goes on a grammar of web addresses that jsonschema can do without.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    gc.set_threshold(100_000)  # and a third of the rest on searching new modules for garbage


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="linreg-course", description="Release and grade the linear regression course."
    )
    commands = Commands(parser)
    for group in (authoring, grading, lms, overview):
        group.add(commands)
    arguments = parser.parse_args(argv)
    # nbgrader runs `alembic` to create a gradebook, also from an environment that is not active.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    _spare_needless_work()
    if isinstance(sys.stdout, io.TextIOWrapper):  # not every terminal has every name's letters
        sys.stdout.reconfigure(errors="replace")
    try:
        return arguments.handler(arguments) or 0
    except (UserError, GraderFault, OSError) as error:
        print(f"linreg-course: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("linreg-course: interrupted. Run the same command to finish.", file=sys.stderr)
        return 130
