"""`nbgrader export`, with nbgrader's columns and options but no zero for work that has no mark."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from nbgrader.api import Assignment, Gradebook
from nbgrader.plugins import ExportPlugin
from sqlalchemy import select

from autograder.course import Course
from autograder.errors import UserError
from autograder.lesson import Lesson
from autograder.record.marks import students
from autograder.record.standing import State, standings
from autograder.report.spreadsheet import write_csv
from autograder.report.summary import printable, some_of

COLUMNS = (
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score"),
)
WARNINGS = {
    State.UNGRADED: "left blank, as they are not graded yet",
    State.FLAGGED: "left blank, as they need a person",
    State.WAITING: "only the points so far, as manual marks are still to come",
}


class Result(NamedTuple):
    state: State = State.MISSING
    timestamp: datetime | None = None
    raw_score: float = 0.0
    penalty: float = 0.0

    @property
    def scores(self) -> tuple[float | None, ...]:
        if self.state in (State.FLAGGED, State.UNGRADED):
            return None, None, None
        scores = self.raw_score, self.penalty, max(0.0, self.raw_score - self.penalty)
        return tuple(round(float(score), 6) for score in scores)


class SafeCsvExport(ExportPlugin):
    def export(self, gradebook: Gradebook) -> None:
        destination = Path(self.to or "grades.csv")
        try:
            course = Course(self.config, self.parent.coursedir)
            with course.lock():
                write_csv(destination, [COLUMNS, *self._rows(course, gradebook)])
        except (UserError, OSError) as error:
            self.parent.fail("%s", error)
        self.log.info("Exported grades to %s", destination)

    def _rows(self, course: Course, gradebook: Gradebook) -> Iterator[tuple[object, ...]]:
        query = select(students.c["id", "last_name", "first_name", "email"])
        people = {row.id: tuple(row) for row in gradebook.db.execute(query)}
        stored = {assignment.name: assignment for assignment in gradebook.assignments}
        names = _chosen("assignment", self.assignment, [*stored])
        results = {name: _results(course, gradebook, stored[name]) for name in names}
        everyone = _chosen("student", self.student, sorted(set(people).union(*results.values())))
        for name in names:
            due, most = stored[name].duedate, stored[name].max_score
            found = {student: results[name].get(student, Result()) for student in everyone}
            for student, result in found.items():
                person = people.get(student, (student, None, None, None))
                yield name, due, result.timestamp, *person, *result.scores, most
            for state, warning in WARNINGS.items():
                if these := [student for student in found if found[student].state is state]:
                    self.log.warning("%s: %s: %s", name, warning, printable(some_of(these)))


def _chosen(kind: str, wanted: list[object], known: list[str]) -> list[str]:
    names = set(map(str, wanted))
    if unknown := names.difference(known):
        raise UserError(f"The gradebook has no {kind} {some_of(sorted(unknown))}.")
    return [name for name in known if name in names or not names]


def _results(course: Course, gradebook: Gradebook, assignment: Assignment) -> dict[str, Result]:
    if assignment.name not in course.assignments():  # its source is gone, but its marks remain
        return {
            each.student_id: Result(
                State.FLAGGED if any(sheet.flagged for sheet in each.notebooks) else State.DONE,
                each.timestamp,
                each.score,
                each.late_submission_penalty,
            )
            for each in assignment.submissions
        }
    lesson = Lesson(course.source_notebook(assignment.name))
    return {
        s.student: Result(s.state, s.marks.timestamp, s.marks.raw_score, s.marks.penalty or 0)
        if s.marks
        else Result(s.state)
        for s in standings(course, gradebook, lesson)
    }
