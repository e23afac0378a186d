"""nbgrader's three `generate_…` commands and `autograde`, and their buttons.

nbgrader's loop over the students deletes earlier results before it converts anything, follows
links, and drops a notebook that was renamed. Its exporter is made before that loop begins, so
each of these exporters puts this package's own step in the loop's place.
"""

import contextlib
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import Any

from nbconvert.exporters import Exporter
from nbgrader.converters import NbGraderException

from autograder.assignment import Assignment
from autograder.author.build import build
from autograder.author.solutions import write_solutions
from autograder.course import Course
from autograder.errors import GraderFault, UserError
from autograder.grade.grader import Grader
from autograder.pages.feedback import write_feedback
from autograder.plugins.opening import open_course
from autograder.store.deadlines import penalised_marks, store_deadlines
from autograder.store.folders import write_graded
from autograder.store.gradebook import Gradebook, reading, writing
from autograder.store.marks import Person
from autograder.store.saving import recover_records, register, save
from autograder.store.standing import Standing, is_graded, needs_grading, standings
from autograder.terminal import printable, some_of


def _matching(names: Iterable[str], pattern: str) -> list[str]:
    return [name for name in names if name == pattern or fnmatchcase(name, pattern)]


class _Step(Exporter):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.converter = kwargs["parent"]
        self.converter.convert_notebooks = self._run

    def run(self, course: Course, assignment_id: str) -> None:
        raise NotImplementedError

    def _run(self) -> None:
        try:
            course = open_course(self.config, self.converter.coursedir)
            for assignment_id in _matching(course.assignment_ids(), course.directory.assignment_id):
                self.converter.run_pre_convert_hook()
                self.run(course, assignment_id)
                self.converter.run_post_convert_hook()
        except (UserError, GraderFault, OSError) as error:
            self.log.error("%s", error)
            raise NbGraderException(str(error)) from None

    def chosen(
        self, course: Course, gradebook: Gradebook, assignment: Assignment
    ) -> list[Standing]:
        """The submissions that the command names."""
        students = {*_matching(course.submitters(assignment.id), course.directory.student_id)}
        if removed := sorted(students & gradebook.removed()):
            self.log.warning("Skipping those removed from the class: %s", some_of(removed))
        return [s for s in standings(course, gradebook, assignment) if s.student in students]


class ReleaseExporter(_Step):
    def run(self, course: Course, assignment_id: str) -> None:
        if (course.release / assignment_id).exists() and not self.converter.force:
            self.log.info("Skipping %s, which has a release: --force replaces it.", assignment_id)
        else:
            self.log.info("Built %s and its folder.", *build(course, [assignment_id]))


class SolutionExporter(_Step):
    def run(self, course: Course, assignment_id: str) -> None:
        folder = course.root / course.directory.solution_directory / assignment_id
        if folder.exists() and not self.converter.force:
            self.log.info("Skipping %s, which has solutions: --force replaces them.", assignment_id)
        else:
            write_solutions(course, course.assignment(assignment_id), folder)
            self.log.info("Wrote %s.", folder)


class GradingExporter(_Step):
    """One student at a time, since the formgrader's server is no safe process to fork."""

    def run(self, course: Course, assignment_id: str) -> None:
        assignment = course.assignment(assignment_id)
        with writing(course) as gradebook, contextlib.closing(Grader(course)) as grader:
            register(course, gradebook, assignment)
            people, chosen = gradebook.people(), self.chosen(course, gradebook, assignment)
            recover_records(course, assignment, chosen)
            for standing in chosen:
                student = standing.student
                if not (self.converter.force or needs_grading(course, assignment, standing)):
                    self.log.info("Skipping %s, whose work has not changed.", student)
                    continue
                record, notebooks = grader.grade(assignment, people.get(student, Person(student)))
                write_graded(course, assignment_id, student, notebooks)
                self.converter.set_permissions(assignment_id, student)
                save(course, gradebook, assignment_id, [record])
                self.log.info("Graded %s for %s.", assignment_id, student)
                for note in record.notes:
                    self.log.warning("%s: %s", student, printable(note))
                if record.cause:
                    self.log.warning("%s NEEDS A PERSON: %s", student, printable(record.cause))
            marks = penalised_marks(course, gradebook, assignment_id)
            store_deadlines(course, gradebook, assignment_id, marks.values())


class FeedbackExporter(_Step):
    def run(self, course: Course, assignment_id: str) -> None:
        assignment, ungraded = course.assignment(assignment_id), []
        with course.lock(), reading(course) as gradebook:
            for standing in self.chosen(course, gradebook, assignment):
                if standing.marks and is_graded(course, assignment, standing):
                    write_feedback(course, assignment, standing)
                    self.converter.set_permissions(assignment_id, standing.student)
                    self.log.info(
                        "Wrote the feedback on %s for %s.", assignment_id, standing.student
                    )
                else:
                    ungraded.append(standing.student)
        if ungraded:
            raise UserError(
                f"Grade {assignment_id} for {some_of(ungraded)} before making feedback."
            )
