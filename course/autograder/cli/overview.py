"""`status` and `report`."""

from argparse import Namespace
from pathlib import Path

from autograder.cli.commands import Commands, chosen


def add(commands: Commands) -> None:
    text = "show who is missing, late, flagged or waiting, and what to run next"
    status = commands.add("status", _status, text, "optional")
    status.add_argument("--all", action="store_true", help="list every name, one to a line")
    report = commands.add("report", _report, "write a page on how the class did", "required")
    report.add_argument(
        "--output", type=Path, metavar="PAGE.html", help="default: reports/ASSIGNMENT.html"
    )


def _status(arguments: Namespace) -> None:
    from autograder.report.status import status

    print("\n\n".join(status(*chosen(arguments), everyone=arguments.all)))


def _report(arguments: Namespace) -> None:
    from autograder.report.class_report import write_report

    course, (assignment,) = chosen(arguments)
    print(f"Wrote {write_report(course, assignment, arguments.output)}")
