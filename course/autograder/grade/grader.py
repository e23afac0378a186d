"""Grading submissions one after another, so that none can stop the rest.

`linreg-course grade`, `nbgrader autograde` and the formgrader all come through `Grader.grade`.
"""

from dataclasses import replace

from autograder.assignment import Assignment
from autograder.course import Course
from autograder.errors import GraderFault, NeedsPerson
from autograder.files import digest
from autograder.grade.assignment_grader import AssignmentGrader
from autograder.grade.run.launchers import Confined, Launcher, Unconfined
from autograder.grade.run.probe import probe
from autograder.hidden import submitted_by
from autograder.pages.allowance import OutOfTime
from autograder.settings import Grading
from autograder.store import folders
from autograder.store.marks import Person
from autograder.store.records import Record
from autograder.store.standing import tests_digest


class Grader:
    def __init__(self, course: Course, assignment: Assignment) -> None:
        self._course, self._assignment = course, assignment
        self._settings = Grading(config=course.config)
        self._launcher = self._launch()
        self._grader = AssignmentGrader(course, assignment)
        self._tests_digest = tests_digest(course, assignment)
        probe(self._launcher, self._settings, secret=assignment.path)
        # Tests that the model solutions fail here would be failed by every student.
        for test, cause in self._grader.model_failures(self._launcher):
            raise GraderFault(
                f"{assignment.id} was not graded, because its own solution fails {test}: {cause}"
            )

    def grade(self, person: Person) -> Record:
        """Write the student's graded notebooks, and return the record that is to be saved."""
        folder = self._course.submitted(person.id, self._assignment.id)
        listing, work = folders.listing_digest(folder), folders.work_digest(folder)
        whole = folders.submission_digest(folder, work)
        record = Record(person.id, listing, whole, self._tests_digest, work_digest=work)
        try:
            if time := folders.submitted_at(folder):
                record.submitted_at = time.isoformat()
            with submitted_by(person.identifiers):
                notebooks = self._grader.grade(self._healthy_launcher(), folder, record)
        except (Exception, OutOfTime) as error:
            record = self._without_scores(record, error)
            notebooks = self._grader.unscored(record)
        record.graded_digest = digest(*notebooks.values())
        folders.write_graded(self._course, self._assignment.id, person.id, notebooks)
        return record

    def close(self) -> None:
        self._launcher.close()

    def _without_scores(self, record: Record, error: BaseException) -> Record:
        cells = self._assignment.graded_cells
        record = replace(record, doubts=[], never_had=[], outcomes={}, problem=str(error))
        record.scores = dict.fromkeys(cells)
        record.answer_digests = dict.fromkeys(cells, record.work_digest)
        if isinstance(error, OutOfTime):
            record.problem = "its cells take far longer to read than ordinary text and code do"
        elif not isinstance(error, NeedsPerson):
            record.problem = f"the grader failed, through no fault of the student's: {error!r}"
            record.tests_digest = ""  # so that the next run tries again
        return record

    def _launch(self) -> Launcher:
        if self._settings.confine:
            return Confined(self._course.root, self._settings.memory_megabytes)
        return Unconfined(self._course.root)

    def _healthy_launcher(self) -> Launcher:
        if not self._launcher.healthy():
            self._launcher.close()
            self._launcher = self._launch()
        return self._launcher
