"""Exporting an assignment: its marks, and its feedback pages."""

import os
from dataclasses import dataclass
from pathlib import Path

from autograder.course import Course
from autograder.errors import UserError
from autograder.files import write_whole
from autograder.grade.batch import refresh_feedback
from autograder.grade.workers import Workers
from autograder.lesson import Lesson
from autograder.lms.feedback_pack import Pack, pack_feedback
from autograder.lms.filling import Filled, fill
from autograder.lms.marks_table import MARKED, marks_table
from autograder.lms.sheets import Sheet
from autograder.lms.spreadsheet import write_csv
from autograder.store.deadlines import store_deadlines
from autograder.store.gradebook import writing
from autograder.store.marks import Person
from autograder.store.records import read_aliases
from autograder.store.standing import Standing, State, standings
from autograder.terminal import indented, some_of

STATES = {
    State.WAITING: "Given the marks so far, since written answers are unmarked",
    State.FLAGGED: "Flagged, so given no mark and no feedback",
}
UPLOAD = {
    "Canvas": "In Canvas, use “Re-Upload Submissions”. It may show a page under the name of the "
    "student's own file, which then opens once it is renamed to end in .html",
    "Moodle": "In Moodle, use “Upload multiple feedback files in a zip”",
    "Brightspace": "In Brightspace, use “Add Feedback Files”",
}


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
    lesson = course.lesson(assignment)
    with writing(course) as gradebook:
        found, enrolled = standings(course, gradebook, lesson), gradebook.people()
        _require_marks(assignment, found, allow_ungraded)
        store_deadlines(course, gradebook, assignment, (s.marks for s in found if s.marks))
        people = {s.student: enrolled[s.student] for s in found}
        scores = _scores(found, people)
        filled = fill(sheet, lesson, scores, read_aliases(course), column) if sheet else None
        marked = [standing for standing in found if standing.state in MARKED]
        with Workers(course, [lesson], len(marked)) as workers:
            refresh_feedback(course, lesson, marked, workers)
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


def export_summary(done: Export) -> str:
    lesson, filled, pack = done.lesson, done.filled, done.pack
    place, lines = os.path.relpath(done.output), []
    if filled:
        first = f"{filled.count:,} marks in the column {filled.header!r} of {place}"
        if filled.maximum is None:
            lines.append(f"Out of {lesson.points:g}, since the sheet states no maximum")
        elif filled.maximum != lesson.points:
            lines.append(f"Scaled from {lesson.points:g} to {filled.maximum:g} points")
        # In full: this is the only list of those whose mark did not arrive.
        lines += [f"{text}: {', '.join(map(str, who))}" for text, who in filled.remarks.items()]
    else:
        first = f"marks by exercise for {len(done.standings):,} students in {place}"
    for state, text in STATES.items():
        if students := in_state(done.standings, state):
            lines.append(f"{text}: {some_of(students)}")
    lines.append(f"Feedback: {pack.pages:,} pages in {os.path.relpath(pack.path)}")
    lines += [UPLOAD[system] for system in sorted(pack.systems)]
    if pack.by_hand:
        who = some_of(pack.by_hand) if pack.systems else "each student"
        lines.append(f"Hand the page to {who} yourself, and do not post the whole zip")
    return indented(f"{lesson.assignment}: {first}", lines)
