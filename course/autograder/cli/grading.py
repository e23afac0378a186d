"""`demo` and `grade`."""

import os
from argparse import Namespace
from pathlib import Path

from autograder.cli.commands import Commands, chosen


def add(commands: Commands) -> None:
    demo = commands.add("demo", _demo, "grade a small made-up class, in a folder of its own")
    demo.add_argument("folder", nargs="?", type=Path, default="demo", metavar="DIR")
    grade = commands.add("grade", _grade, "grade what has changed, and write feedback", "optional")
    grade.add_argument("--force", action="store_true", help="grade unchanged submissions too")


def _demo(arguments: Namespace) -> None:
    from autograder.demo import demo

    for line in demo(arguments.folder):
        print(line, flush=True)


def _grade(arguments: Namespace) -> None:
    from autograder.batch import grade
    from autograder.report.summary import summary

    course, assignments = chosen(arguments)
    if not any(map(course.submitters, assignments)):
        assignment = assignments[0] if arguments.assignment else "ASSIGNMENT"
        place = os.path.relpath(course.submitted("STUDENT", assignment))
        print(f"Nothing to grade. `linreg-course import` puts submissions in {place}.")
    for graded in grade(course, assignments, arguments.force):
        print(summary(course, graded), flush=True)
