"""The `linreg-course` command. Each command imports what it needs, so that --help is instant."""

import atexit
import gc
import io
import os
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.errors import GraderFault, UserError, for_each

if TYPE_CHECKING:
    from autograder.course import Course

PATH = click.Path(path_type=Path)
SHEET = "the system's exported gradebook or, for Moodle, the assignment's grading worksheet"


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="linreg-course", message="%(prog)s %(version)s")
def commands() -> None:
    """Release and grade the linear regression course.

    An ASSIGNMENT is written 01-features, 01 or features. Where it is optional, the default is all.
    """


def _chosen(assignment: str | None) -> tuple["Course", list[str]]:
    """The course in the working folder, and the named assignment or else all of them."""
    from autograder.course import Course

    course = Course.open(Path.cwd())
    return course, [course.find_assignment(assignment)] if assignment else course.assignment_ids()


@commands.command()
@click.argument("folder", metavar="DIR", type=PATH)
def init(folder: Path) -> None:
    """Lay out a course of your own."""
    from autograder.author.starter import init

    init(folder)
    print(f"Laid out a course in {folder}. In that folder, run `linreg-course build`.")


@commands.command()
@click.argument("assignment", required=False)
def build(assignment: str | None) -> None:
    """Generate the releases and their zips."""
    from autograder.author.build import build

    def build_one(assignment_id: str) -> None:
        archive = build(course, assignment_id)
        print(f"Built {os.path.relpath(archive.with_suffix(''))} and {archive.name}", flush=True)

    course, assignment_ids = _chosen(assignment)
    for_each(assignment_ids, build_one)


@commands.command()
@click.argument("assignment", required=False)
@click.option("--seeds", default=3, show_default=True, help="How many seeds to try.")
@click.option("--mutants", is_flag=True, help="Also mutate the model solutions.")
def verify(assignment: str | None, seeds: int, mutants: bool) -> int:
    """Prove the tests against known answers."""
    from autograder.author.verify import verify

    course, assignment_ids = _chosen(assignment)
    faults: list[str] = []

    def verify_one(assignment_id: str) -> None:
        print(proof := verify(course, assignment_id, max(seeds, 1), mutants), flush=True)
        faults.extend(proof.faults)

    for_each(assignment_ids, verify_one)
    return 1 if faults else 0


@commands.command()
@click.argument("folder", metavar="[DIR]", type=PATH, default="demo")
def demo(folder: Path) -> None:
    """Grade a small made-up class, in a folder of its own."""
    from autograder.author.demo import demo

    for line in demo(folder):
        print(line, flush=True)


@commands.command("import")
@click.argument("assignment")
@click.argument("download", metavar="ZIP_OR_FOLDER", type=PATH)
@click.option("--roster", metavar="SHEET.csv", type=PATH, help=f"The class list: {SHEET}.")
def import_(assignment: str, download: Path, roster: Path | None) -> None:
    """Take in an LMS's download, or a folder for each student."""
    from autograder.lms.import_summary import report_import
    from autograder.lms.importing import import_download

    course, (name,) = _chosen(assignment)
    print(report_import(course, import_download(course, name, download, roster)))


@commands.command()
@click.argument("assignment")
@click.argument("student")
@click.argument("attempt", required=False)
def restore(assignment: str, student: str, attempt: str | None) -> None:
    """Make an earlier imported attempt the one that counts.

    If there are several, it lists them. Importing the same download again does not undo this.
    """
    from autograder.lms.restoring import restore

    course, (name,) = _chosen(assignment)
    print(restore(course, name, student, attempt))


@commands.command()
@click.argument("assignment")
@click.argument("student")
@click.argument("date", nargs=-1)
@click.option("--undo", is_flag=True, help="Take the extension back.")
def extend(assignment: str, student: str, date: tuple[str, ...], undo: bool) -> None:
    """Give a student until DATE, such as 2030-02-04 17:00."""
    from autograder.lms.extending import extend

    if bool(date) == undo:
        raise click.UsageError("Give either a DATE or --undo.")
    course, (name,) = _chosen(assignment)
    print(extend(course, name, student, None if undo else " ".join(date)))


@commands.command()
@click.argument("student")
@click.option("--undo", is_flag=True, help="Put the student back.")
def remove(student: str, undo: bool) -> None:
    """Take a student who dropped out of the class. Their files and marks are kept."""
    from autograder.store.removal import remove_student
    from autograder.terminal import printable

    person = remove_student(_chosen(None)[0], student, undo)
    done = "is back in the class" if undo else "is out of the class. Add --undo to put them back"
    print(printable(f"{person} {done}."))


@commands.command()
@click.argument("assignment", required=False)
@click.option("--force", is_flag=True, help="Grade unchanged submissions too.")
def grade(assignment: str | None, force: bool) -> None:
    """Grade what has changed, and write feedback."""
    from autograder.grade.run.launchers import fork_server

    if sys.platform == "linux":
        fork_server()  # It loads its libraries while this process loads nbgrader.
    from autograder.grade.batch import grade
    from autograder.grade.summary import summary

    course, assignment_ids = _chosen(assignment)
    if not (handed_in := [*filter(course.submitters, assignment_ids)]):
        place = course.submitted("STUDENT", assignment_ids[0] if assignment else "ASSIGNMENT")
        print(f"Nothing to grade. `linreg-course import` fills {os.path.relpath(place)}.")
    for_each(handed_in, lambda each: print(summary(course, grade(course, each, force)), flush=True))


@commands.command()
@click.argument("assignment")
@click.argument("files", metavar="[FILE]...", nargs=-1, type=PATH)
@click.option("--share", metavar="N", type=click.IntRange(1), help="Write N copies for assistants.")
@click.option("--merge", is_flag=True, help="Take in the FILEs that assistants have sent back.")
@click.option("--overwrite", is_flag=True, help="With --merge: in a conflict, the file wins.")
@click.option("--port", default=0, type=click.IntRange(0, 65535), help="Default: a free one.")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
def mark(
    assignment: str,
    files: tuple[Path, ...],
    share: int | None,
    merge: bool,
    overwrite: bool,
    port: int,
    no_browser: bool,
) -> None:
    """Mark written answers and settle flags, in a browser."""
    from autograder.marking import merging, server, sharing
    from autograder.marking.desk import Desk

    if merge != bool(files) or merge and share or overwrite and not merge:
        raise click.UsageError("Give --share N, or --merge FILE... [--overwrite], or neither.")
    course, (name,) = _chosen(assignment)
    desk = Desk(course, name)
    if share:
        print(sharing.share(desk, share))
        return
    if merge:
        for report in merging.merge(desk, [*files], overwrite):
            print(report, flush=True)
    else:
        server.serve(desk, port, browser=not no_browser)
    print(desk.what_is_left())


@commands.command()
@click.argument("assignment", required=False)
@click.option("--all", "everyone", is_flag=True, help="List every name, one to a line.")
def status(assignment: str | None, everyone: bool) -> None:
    """Show who is missing, late, flagged or waiting, and what to run next."""
    from autograder.pages.status import status

    print("\n\n".join(status(*_chosen(assignment), everyone)))


@commands.command()
@click.argument("assignment")
@click.option("--output", metavar="PAGE.html", type=PATH, help="Default: reports/ASSIGNMENT.html.")
def report(assignment: str, output: Path | None) -> None:
    """Write a page on how the class did."""
    from autograder.pages.class_report import write_report

    course, (name,) = _chosen(assignment)
    print(f"Wrote {write_report(course, name, output)}")


@commands.command()
@click.argument("assignment", required=False)
@click.option("--into", metavar="GRADEBOOK.csv", type=PATH, help=f"The sheet to fill: {SHEET}.")
@click.option("--output", metavar="UPLOAD.csv", type=PATH, help="The file to write.")
@click.option("--column", help="The column to fill: its heading, part of it, or its ID.")
@click.option("--allow-ungraded", is_flag=True, help="Export while answers wait for a person.")
def export(
    assignment: str | None,
    into: Path | None,
    output: Path | None,
    column: str | None,
    allow_ungraded: bool,
) -> None:
    """Write the marks and pack the feedback.

    With --into it writes ASSIGNMENT-upload.csv, and otherwise a table of marks by exercise,
    ASSIGNMENT-marks.csv. Without an assignment it writes marks.csv, with every assignment's mark
    and the total. A flagged submission gets no mark.
    """
    from autograder.lms.exporting import export, export_term

    if not assignment and (into or column):
        raise click.UsageError("--into and --column fill one assignment's column: name it.")
    course, names = _chosen(assignment)
    if assignment:
        print(export(course, names[0], into, output, column, allow_ungraded))
    else:
        print(export_term(course, output, allow_ungraded))


def _prepare_process() -> None:
    # nbgrader runs `alembic` to create a gradebook, also from an environment that is not active.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    # The matrices are small, and every core already has a notebook of its own.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Three savings at start-up. jsonschema loads this optional grammar of web addresses if it can,
    # which doubles the time to import nbgrader. None makes that import fail at once.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    # Loading libraries makes many objects and no garbage, so Python should seldom look for any,
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # and not at all as it exits.
    if isinstance(sys.stdout, io.TextIOWrapper):  # Not every terminal has every name's letters.
        sys.stdout.reconfigure(errors="replace")


def main(argv: Sequence[str] | None = None) -> int:
    _prepare_process()
    try:
        return commands.main(argv, "linreg-course", standalone_mode=False) or 0
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except (UserError, GraderFault, OSError) as error:
        print(f"linreg-course: {error}", file=sys.stderr)
        return 1
    except click.Abort:
        print("linreg-course: interrupted. Run the same command to finish.", file=sys.stderr)
        return 130
