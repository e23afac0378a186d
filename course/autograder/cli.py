"""The `linreg-course` command. Each handler imports what it needs, so that --help is instant."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.errors import GraderFault, UserError

if TYPE_CHECKING:
    from autograder.course import Course

Handler = Callable[[argparse.Namespace], int | None]


def _course(arguments: argparse.Namespace) -> tuple["Course", list[str]]:
    """The course in the working folder, and the named assignment or else all of them."""
    from autograder.course import Course

    course = Course.open(Path.cwd())
    name = arguments.assignment
    return course, [course.assignment(name)] if name else course.assignments()


def _build(arguments: argparse.Namespace) -> None:
    from autograder.author.build import build

    for archive in build(*_course(arguments)):
        print(f"Built {os.path.relpath(archive.with_suffix(''))} and {archive.name}")


def _verify(arguments: argparse.Namespace) -> int:
    from autograder.author.verify import verify

    course, assignments = _course(arguments)
    faults = 0
    for assignment in assignments:
        proof = verify(course, assignment, max(arguments.seeds, 1), arguments.mutants)
        print(proof, flush=True)
        faults += len(proof.faults)
    return 1 if faults else 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="linreg-course", description="Release and grade the linear regression course."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, handler: Handler, text: str) -> argparse.ArgumentParser:
        subparser = commands.add_parser(name, help=text, description=text)
        subparser.set_defaults(handler=handler)
        return subparser

    def any_assignment(subparser: argparse.ArgumentParser) -> argparse.ArgumentParser:
        subparser.add_argument("assignment", nargs="?", metavar="ASSIGNMENT", help="default: all")
        return subparser

    any_assignment(command("build", _build, "generate the releases and their zips"))
    verify = any_assignment(command("verify", _verify, "prove the tests against known answers"))
    verify.add_argument("--seeds", type=int, default=3, help="how many seeds to try (default: 3)")
    verify.add_argument("--mutants", action="store_true", help="also mutate the model solutions")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    # nbgrader runs `alembic` to create a gradebook, also from an environment that is not active.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    try:
        return arguments.handler(arguments) or 0
    except (UserError, GraderFault, OSError) as error:
        print(f"linreg-course: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("linreg-course: interrupted. Run the same command to finish.", file=sys.stderr)
        return 130
