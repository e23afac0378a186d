"""Exporting an assignment: its marks, and its feedback pages."""

from dataclasses import dataclass
from pathlib import Path

from autograder.course import Course
from autograder.errors import UserError
from autograder.files import write_whole
from autograder.lesson import Lesson
from autograder.lms.filling import Filled, fill
from autograder.lms.people import Person
from autograder.lms.roster import read_people, read_ties
from autograder.lms.sheets import Sheet
from autograder.record.standing import Standing, State, standings
from autograder.report.feedback_pack import Pack, pack_feedback, refresh_pages
from autograder.report.marks_table import MARKED, marks_table
from autograder.report.spreadsheet import write_csv
from autograder.report.summary import some_of


@dataclass(frozen=True)
class Export:
    lesson: Lesson
    standings: list[Standing]
    output: Path
    filled: Filled | None
    pack: Pack


def export(
    course: Course,
    assignment: str,
    into: Path | None = None,
    output: Path | None = None,
    column: str | None = None,
    allow_ungraded: bool = False,
) -> Export:
    if column and not into:
        raise UserError("--column names a column of the sheet that --into gives: add --into.")
    sheet = Sheet(into, assignment) if into else None
    output = output or course.root / f"{assignment}-{'upload' if into else 'marks'}.csv"
    if output.is_dir():
        raise UserError(f"{output} is a folder: give --output the name of a file.")
    if into and output.exists() and output.samefile(into):
        raise UserError(f"--output would overwrite {into}: give it another name.")
    lesson = Lesson(course.source_notebook(assignment))
    with course.lock():
        with course.gradebook() as gradebook:
            found, enrolled = standings(course, gradebook, lesson), read_people(gradebook)
        _require_marks(assignment, found, allow_ungraded)
        people = {s.student: enrolled[s.student] for s in found}
        scores = _scores(found, people)
        filled = fill(sheet, lesson, scores, read_ties(course), column) if sheet else None
        marked = [standing for standing in found if standing.state in MARKED]
        refresh_pages(course, lesson, marked)
        if sheet:
            write_whole(output, sheet.table.to_bytes())
        else:
            write_csv(output, marks_table(lesson, found, people))
        pack = pack_feedback(
            course, lesson, marked, output.with_name(f"{output.stem}-feedback.zip")
        )
    return Export(lesson, found, output, filled, pack)


def in_state(found: list[Standing], state: State) -> list[str]:
    return [standing.student for standing in found if standing.state is state]


def _require_marks(assignment: str, found: list[Standing], allow_ungraded: bool) -> None:
    if all(standing.state is State.MISSING for standing in found):
        raise UserError(f"Nobody has submitted {assignment}: run `linreg-course import` first.")
    # No option lets these through: whatever mark they have is for other work or other tests.
    if ungraded := in_state(found, State.UNGRADED):
        raise UserError(
            f"Some submissions are new or have changed ({some_of(ungraded)}): "
            f"run `linreg-course grade {assignment}` first."
        )
    open_cases = [
        f"{len(students):,} {state.value} ({some_of(students)})"
        for state in (State.WAITING, State.FLAGGED)
        if (students := in_state(found, state))
    ]
    if open_cases and not allow_ungraded:
        raise UserError(
            f"{assignment} has {' and '.join(open_cases)}: mark them in the formgrader, "
            "or export the marks so far with --allow-ungraded."
        )


def _scores(found: list[Standing], people: dict[str, Person]) -> dict[Person, float | None]:
    return {
        people[s.student]: s.marks.score if s.state in MARKED else None for s in found if s.marks
    }
