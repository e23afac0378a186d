"""What the subcommands have in common."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from autograder.course import Course

Handler = Callable[[argparse.Namespace], int | None]


class Commands:
    def __init__(self, parser: argparse.ArgumentParser) -> None:
        self._subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(
        self,
        name: str,
        handler: Handler,
        text: str,
        assignment: Literal["required", "optional", None] = None,
    ) -> argparse.ArgumentParser:
        parser = self._subparsers.add_parser(name, help=text, description=text)
        parser.set_defaults(handler=handler)
        if assignment:
            nargs, default = ("?", " (default: all)") if assignment == "optional" else (None, "")
            text = f"such as 01-features, 01 or features{default}"
            parser.add_argument("assignment", nargs=nargs, metavar="ASSIGNMENT", help=text)
        return parser


def chosen(arguments: argparse.Namespace) -> tuple["Course", list[str]]:
    """The course in the working folder, and the named assignment or else all of them."""
    from autograder.course import Course

    course = Course.open(Path.cwd())
    name = arguments.assignment
    return course, [course.assignment(name)] if name else course.assignments()
