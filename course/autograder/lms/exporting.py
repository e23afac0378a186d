"""Exporting an assignment's marks and feedback pages, or the marks of the whole term."""

import os
from collections.abc import Iterator
from pathlib import Path

from autograder.course import Course
from autograder.errors import UserError
from autograder.files import write_whole
from autograder.grade.batch import refresh_feedback
from autograder.grade.workers import Workers
from autograder.lms.feedback_pack import pack_feedback
from autograder.lms.filling import fill
from autograder.lms.marks_table import MARKED, marks_table, term_table
from autograder.lms.sheet_rows import match
from autograder.lms.sheets import Sheet
from autograder.lms.spreadsheet import write_csv
from autograder.lms.worksheet import flag_outdated, take_extensions
from autograder.store.deadlines import late_without_time, read_schedule, store_deadlines
from autograder.store.gradebook import reading, writing
from autograder.store.outputs import require_free
from autograder.store.policy import read_policy
from autograder.store.records import read_aliases
from autograder.store.standing import Standing, State, standings
from autograder.terminal import counted, indented, some_of


def export(
    course: Course,
    assignment_id: str,
    into: Path | None = None,
    output: Path | None = None,
    column: str | None = None,
    allow_ungraded: bool = False,
) -> str:
    """Returns the summary."""
    if column and not into:
        raise UserError("--column names a column of the sheet that --into gives: add --into.")
    sheet = Sheet(into, assignment_id) if into else None
    output = output or course.root / f"{assignment_id}-{'upload' if into else 'marks'}.csv"
    pack = output.parent / f"{output.stem}-feedback.zip"
    for path in (output, pack):
        require_free(course, path, [into] if into else [])
    assignment, place, lines = course.assignment(assignment_id), os.path.relpath(output), []
    with writing(course) as gradebook:
        people, aliases = gradebook.people(), read_aliases(course)
        rows = {}
        if sheet and sheet.is_worksheet:  # It may be newer than the one that was imported.
            submitters = [people[s] for s in course.submitters(assignment_id) if s in people]
            rows = match(sheet, submitters, aliases).rows
            lines += take_extensions(course, gradebook, assignment_id, rows)
        schedule = read_schedule(course, gradebook, assignment_id)
        found = [
            flag_outdated(course, assignment_id, schedule, standing, rows.get(standing.student))
            for standing in standings(course, gradebook, assignment)
        ]
        if not _in_state(found, *set(State) - {State.MISSING}):
            raise UserError(
                f"Nobody has submitted {assignment_id}: run `linreg-course import` first."
            )
        _require_marks(assignment_id, found, allow_ungraded)
        store_deadlines(course, gradebook, assignment_id, (s.marks for s in found if s.marks))
        scores = {
            people[s.student]: s.marks.score if s.state in MARKED else None
            for s in found
            if s.marks
        }
        filled = fill(sheet, assignment, scores, aliases, column) if sheet else None
        marked = [standing for standing in found if standing.state in MARKED]
        with Workers(course, assignment, len(marked)) as workers:
            refresh_feedback(course, assignment, marked, workers)
        if filled:
            write_whole(output, filled.upload)
            first = f"{counted(filled.count, 'mark')} in the column {filled.header!r} of {place}"
            lines += filled.summary(assignment.points)
        else:
            write_csv(output, marks_table(assignment, found, people))
            first = f"marks by exercise for {counted(len(found), 'student')} in {place}"
        lines += [*_warnings(course, assignment_id, found)]
        lines += pack_feedback(course, assignment, marked, pack)
    return indented(f"{assignment_id}: {first}", lines)


def export_term(course: Course, output: Path | None = None, allow_ungraded: bool = False) -> str:
    """Returns the summary."""
    require_free(course, output := output or course.root / "marks.csv")
    results, lines = {}, []
    with course.lock(), reading(course) as gradebook:
        for assignment_id in course.assignment_ids():
            try:
                assignment = course.assignment(assignment_id)
                results[assignment] = standings(course, gradebook, assignment)
            except UserError as error:
                if course.submitters(assignment_id) or gradebook.marks(assignment_id):
                    raise  # The totals would be wrong without it.
                lines.append(f"{assignment_id} has no submissions, and is left out: {error}")
        people = gradebook.people()
    if not any(standing.marks for found in results.values() for standing in found):
        raise UserError("Nothing has been graded yet: `linreg-course status` says what to run.")
    for assignment, found in results.items():
        _require_marks(assignment.id, found, allow_ungraded)
        lines += [f"{assignment.id}: {w}" for w in _warnings(course, assignment.id, found)]
    write_csv(output, table := [*term_table(results, people)])
    students = counted(len(table) - 1, "student")
    return indented(f"The marks of {students}: {os.path.relpath(output)}", lines)


def _in_state(found: list[Standing], *states: State) -> list[str]:
    return [standing.student for standing in found if standing.state in states]


def _require_marks(assignment_id: str, found: list[Standing], allow_ungraded: bool) -> None:
    # No option lets these through: whatever mark they have is for other work or other tests.
    if ungraded := _in_state(found, State.UNGRADED):
        raise UserError(
            f"Some submissions are new or have changed ({some_of(ungraded)}): "
            f"run `linreg-course grade {assignment_id}` first."
        )
    open_cases = [
        f"{len(students):,} {state.value} ({some_of(students)})"
        for state in (State.WAITING, State.FLAGGED)
        if (students := _in_state(found, state))
    ]
    if open_cases and not allow_ungraded:
        first = (
            f"{assignment_id} has {' and '.join(open_cases)}: "
            f"run `linreg-course mark {assignment_id}`, "
            "or export the marks so far with --allow-ungraded."
        )
        raise UserError(indented(first, [f"{s.student}: {s.doubt}" for s in found if s.doubt]))


def _warnings(course: Course, assignment_id: str, found: list[Standing]) -> Iterator[str]:
    if waiting := _in_state(found, State.WAITING):
        yield f"Given the marks so far, since written answers are unmarked: {some_of(waiting)}"
    if flagged := _in_state(found, State.FLAGGED):
        yield f"Flagged, so given no mark and no feedback: {some_of(flagged)}"
    if late := late_without_time(course, assignment_id, _in_state(found, *MARKED)):
        yield f"LATE in Canvas, with no penalty here, so use Canvas's policy: {', '.join(late)}"
    marked = [standing for standing in found if standing.state in MARKED]
    untimed = [s.student for s in marked if s.timing.due and not s.timing.handed_in]
    if untimed and read_policy(course).percent_per_day:
        yield f"No time of submission, so no late penalty: {some_of(untimed)}"
