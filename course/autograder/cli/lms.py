"""`import` and `export`."""

from argparse import Namespace
from pathlib import Path

from autograder.cli.commands import Commands, chosen


def add(commands: Commands) -> None:
    text = "take in a Canvas, Moodle, Blackboard or Brightspace download, or a folder a student"
    importer = commands.add("import", _import, text, "required")
    importer.add_argument("download", type=Path, metavar="ZIP_OR_FOLDER")
    text = "the system's exported gradebook or, for Moodle, the assignment's grading worksheet"
    importer.add_argument("--roster", type=Path, metavar="SHEET.csv", help=text)

    exporter = commands.add("export", _export, "write the marks and pack the feedback", "required")
    text += " (default: write a plain table of marks by exercise)"
    exporter.add_argument("--into", type=Path, metavar="GRADEBOOK.csv", help=text)
    text = "default: ASSIGNMENT-upload.csv or, without --into, ASSIGNMENT-marks.csv"
    exporter.add_argument("--output", type=Path, metavar="UPLOAD.csv", help=text)
    exporter.add_argument("--column", help="the column to fill: its heading, part of it, or its ID")
    text = "export while written answers are unmarked; flagged submissions get no mark"
    exporter.add_argument("--allow-ungraded", action="store_true", help=text)


def _import(arguments: Namespace) -> None:
    from autograder.collect.importing import import_download
    from autograder.report.import_summary import import_summary, write_file_list

    course, (assignment,) = chosen(arguments)
    done = import_download(course, assignment, arguments.download, arguments.roster)
    print(import_summary(course, done, write_file_list(course, done)))


def _export(arguments: Namespace) -> None:
    from autograder.report.export_summary import export_summary
    from autograder.report.exporting import export

    course, (assignment,) = chosen(arguments)
    options = arguments.into, arguments.output, arguments.column, arguments.allow_ungraded
    print(export_summary(export(course, assignment, *options)))
