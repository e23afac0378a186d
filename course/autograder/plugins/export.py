"""`nbgrader export`, with nbgrader's columns and options but no zero for work that has no mark."""

from collections.abc import Iterator
from pathlib import Path

from nbgrader.plugins import ExportPlugin

from autograder.course import Course
from autograder.errors import UserError
from autograder.lms.spreadsheet import write_csv
from autograder.plugins.opening import open_course
from autograder.store.deadlines import read_schedule
from autograder.store.gradebook import Gradebook, reading
from autograder.store.marks import Person
from autograder.store.outputs import require_free
from autograder.store.standing import Standing, State, standings
from autograder.terminal import printable, some_of

COLUMNS = (
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score"),
)
WARNINGS = {
    State.UNGRADED: "left blank, as they are not graded yet",
    State.FLAGGED: "left blank, as they need a person",
    State.WAITING: "only the points so far, as manual marks are still to come",
}


class SafeCsvExport(ExportPlugin):
    def export(self, gradebook: object) -> None:
        destination = Path(self.to or "grades.csv")
        try:
            course = open_course(self.config, self.parent.coursedir)
            require_free(course, destination)
            with reading(course) as stored:
                write_csv(destination, [COLUMNS, *self._rows(course, stored)])
        except (UserError, OSError) as error:
            self.parent.fail("%s", error)
        self.log.info("Exported grades to %s", destination)

    def _rows(self, course: Course, gradebook: Gradebook) -> Iterator[tuple[object, ...]]:
        people, due_dates = gradebook.people(), gradebook.due_dates()
        names = _chosen("assignment", self.assignment, [*due_dates])
        results = {name: _standings(course, gradebook, name) for name in names}
        enrolled = set(people).union(*results.values()) - gradebook.removed()
        everyone = _chosen("student", self.student, sorted(enrolled))
        for name in names:
            due, most = read_schedule(course, gradebook, name).due, gradebook.points(name)
            found = {s: results[name].get(s, Standing(s, State.MISSING)) for s in everyone}
            for student, standing in found.items():
                person = people.get(student, Person(student))
                about = student, person.last_name, person.first_name, person.email
                time = standing.marks and standing.marks.timestamp
                yield name, due, time, *about, *_scores(standing), most
            for state, warning in WARNINGS.items():
                if these := [student for student in found if found[student].state is state]:
                    self.log.warning("%s: %s: %s", name, warning, printable(some_of(these)))


def _chosen(kind: str, wanted: list[object], known: list[str]) -> list[str]:
    names = set(map(str, wanted))
    if unknown := names.difference(known):
        raise UserError(f"The gradebook has no {kind} {some_of(sorted(unknown))}.")
    return [name for name in known if name in names or not names]


def _standings(course: Course, gradebook: Gradebook, assignment_id: str) -> dict[str, Standing]:
    if not (course.submitters(assignment_id) or gradebook.marks(assignment_id)):
        return {}  # It may be a draft that cannot be read yet.
    if assignment_id in course.assignment_ids():
        return {
            s.student: s for s in standings(course, gradebook, course.assignment(assignment_id))
        }
    return {  # Its source is gone, but its marks remain.
        student: Standing(student, State.FLAGGED if marks.flagged else State.DONE, marks)
        for student, marks in gradebook.marks(assignment_id).items()
    }


def _scores(standing: Standing) -> list[float | None]:
    if standing.state in (State.FLAGGED, State.UNGRADED):
        return [None] * 3
    marks = standing.marks
    scores = (marks.raw_score, marks.penalty, marks.score) if marks else (0, 0, 0)
    return [round(float(score), 6) for score in scores]
