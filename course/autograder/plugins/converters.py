"""nbgrader's three `generate_…` commands and `autograde`, and their buttons.

nbgrader's loop over the students deletes earlier results before it converts anything, follows
links, and drops a notebook that was renamed. Its exporter is made before that loop begins, so
each of these exporters puts this package's own step in the loop's place.
"""

import contextlib
import functools
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from typing import Any

from nbconvert.exporters import Exporter
from nbgrader.converters import NbGraderException

from autograder.assignment import Assignment
from autograder.author.build import build
from autograder.author.solutions import write_solutions
from autograder.course import Course
from autograder.errors import UserError, for_each
from autograder.grade.batch import grade_students
from autograder.grade.grader import Grader
from autograder.pages.feedback import write_feedback
from autograder.plugins.opening import open_course
from autograder.store.gradebook import Gradebook, reading, writing
from autograder.store.marks import Person
from autograder.store.records import Record
from autograder.store.standing import is_graded, standings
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
            named = _matching(course.assignment_ids(), course.directory.assignment_id)
            for_each(named, functools.partial(self._run_with_hooks, course))
        except (UserError, OSError) as error:
            self.log.error("%s", error)
            raise NbGraderException(str(error)) from None

    def _run_with_hooks(self, course: Course, assignment_id: str) -> None:
        self.converter.run_pre_convert_hook()
        self.run(course, assignment_id)
        self.converter.run_post_convert_hook()

    def chosen(self, course: Course, gradebook: Gradebook, assignment_id: str) -> set[str]:
        """The students whose submissions the command names."""
        students = {*_matching(course.submitters(assignment_id), course.directory.student_id)}
        if removed := students & gradebook.removed():
            self.log.warning("Skipping those removed from the class: %s", some_of(sorted(removed)))
        return students - removed


class ReleaseExporter(_Step):
    def run(self, course: Course, assignment_id: str) -> None:
        if (course.release / assignment_id).exists() and not self.converter.force:
            self.log.info("Skipping %s, which has a release: --force replaces it.", assignment_id)
        else:
            self.log.info("Built %s and its folder.", build(course, assignment_id))


class SolutionExporter(_Step):
    def run(self, course: Course, assignment_id: str) -> None:
        folder = course.root / course.directory.solution_directory / assignment_id
        if folder.exists() and not self.converter.force:
            self.log.info("Skipping %s, which has solutions: --force replaces them.", assignment_id)
        else:
            write_solutions(course, course.assignment(assignment_id), folder)
            self.log.info("Wrote %s.", folder)


class GradingExporter(_Step):
    """Grades one student at a time, since it is not safe to fork the formgrader's server."""

    def run(self, course: Course, assignment_id: str) -> None:
        assignment, force = course.assignment(assignment_id), self.converter.force
        grade_each = functools.partial(self._grade_each, course, assignment)
        with writing(course) as gradebook:
            students = self.chosen(course, gradebook, assignment_id)
            graded = grade_students(course, gradebook, assignment, students, force, grade_each)
        for student in sorted(students - graded.graded_now):
            self.log.info("Skipping %s, whose work has not changed.", student)

    def _grade_each(
        self, course: Course, assignment: Assignment, people: list[Person]
    ) -> Iterator[Record]:
        with contextlib.closing(Grader(course, assignment)) as grader:
            for record in map(grader.grade, people):
                self.converter.set_permissions(assignment.id, student := record.student)
                self.log.info("Graded %s for %s.", assignment.id, student)
                for note in record.notes:
                    self.log.warning("%s: %s", student, printable(note))
                if record.cause:
                    self.log.warning("%s NEEDS A PERSON: %s", student, printable(record.cause))
                yield record


class FeedbackExporter(_Step):
    def run(self, course: Course, assignment_id: str) -> None:
        assignment, ungraded = course.assignment(assignment_id), []
        with course.lock(), reading(course) as gradebook:
            students = self.chosen(course, gradebook, assignment_id)
            for standing in standings(course, gradebook, assignment):
                if standing.student not in students:
                    continue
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
