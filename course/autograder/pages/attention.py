"""Who needs the instructor's attention in an assignment, for `status` and the class report."""

import contextlib
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from autograder.assignment import Assignment
from autograder.course import Course
from autograder.errors import NeedsPerson
from autograder.store.dates import shown
from autograder.store.deadlines import Schedule, late_without_time, read_schedule
from autograder.store.folders import submitted_at
from autograder.store.gradebook import Gradebook
from autograder.store.standing import Standing, State, standings


class Group(NamedTuple):
    title: str
    details: dict[str, str]  # by student; "" where the title says it all


@dataclass(frozen=True)
class Overview:
    course: Course
    assignment: Assignment
    schedule: Schedule
    standings: list[Standing]
    names: dict[str, str]  # by ID, where the gradebook has one
    removed: set[str]

    @classmethod
    def read(cls, course: Course, gradebook: Gradebook, assignment: Assignment) -> "Overview":
        schedule = read_schedule(course, gradebook, assignment.id)
        names = {student: person.name for student, person in gradebook.people().items()}
        found = standings(course, gradebook, assignment)
        return cls(course, assignment, schedule, found, names, gradebook.removed())

    def having(self, *states: State) -> list[Standing]:
        return [standing for standing in self.standings if standing.state in states]

    def label(self, student: str) -> str:
        return f"{name} [{student}]" if (name := self.names.get(student)) else student

    @property
    def submitted(self) -> list[Standing]:
        return [standing for standing in self.standings if standing.state is not State.MISSING]

    @property
    def due(self) -> str:
        due = self.schedule.due
        return f"due {shown(due, self.schedule.policy.zone)}" if due else "no due date"

    def groups(self) -> list[Group]:
        """The groups that have any students, the most pressing first."""

        def without_details(state: State) -> dict[str, str]:
            return {standing.student: "" for standing in self.having(state)}

        flagged = {s.student: s.cause for s in self.having(State.FLAGGED)}
        known = {standing.student for standing in self.standings}
        times = {s.student: self._time(s) for s in self.submitted if self.schedule.due}
        late = {s.student: self._lateness(s, times.get(s.student)) for s in self.submitted}
        extended = sorted(self.schedule.extensions.keys() - self.removed)
        until = {student: self._extension(student) for student in extended}
        marked_late = late_without_time(self.course, self.assignment.id, late)
        untimed = [student for student in times if not times[student]]
        groups = [
            Group("Flagged", flagged),
            Group("Extension for an unknown ID", {s: until[s] for s in until if s not in known}),
            Group("Not graded yet", without_details(State.UNGRADED)),
            Group("Waiting for manual marks", without_details(State.WAITING)),
            Group("Missing", without_details(State.MISSING)),
            Group("Late", {student: text for student, text in late.items() if text}),
            Group("LATE in Canvas, with no penalty here", dict.fromkeys(marked_late, "")),
            Group("Extended", {s: until[s] for s in until if s in known}),
            Group("No submission time, so no penalty", dict.fromkeys(untimed, "")),
        ]
        return [group for group in groups if group.details]

    def _time(self, standing: Standing) -> datetime | None:
        if standing.marks and standing.state is not State.UNGRADED:
            return standing.marks.timestamp
        with contextlib.suppress(NeedsPerson):  # grading will flag it
            return submitted_at(self.course.submitted(standing.student, self.assignment.id))
        return None

    def _lateness(self, standing: Standing, time: datetime | None) -> str:
        if not (days := self.schedule.days_late(standing.student, time)):
            return ""
        text = "1 day" if days == 1 else f"{days:,} days"
        if standing.marks and standing.marks.penalty and standing.state is not State.UNGRADED:
            text += f", penalty {standing.marks.penalty:g}"
        return text

    def _extension(self, student: str) -> str:
        due = self.schedule.due_from(student)
        return f"until {shown(due, self.schedule.policy.zone)}" if due else ""
