"""Grading one submission. `linreg-course grade`, `nbgrader autograde` and the formgrader all
come through `Grader.grade`."""

from pathlib import Path
from typing import Any, Protocol, TypeVar

from autograder.assignment import Assignment
from autograder.course import Course
from autograder.errors import GraderFault, NeedsPerson
from autograder.files import digest
from autograder.grade.graded_notebook import NotebookCell, notebook_text
from autograder.grade.lesson_grading import LessonGrader
from autograder.grade.plain.grading import PlainGrader
from autograder.grade.run.launchers import Confined, Launcher, Unconfined
from autograder.grade.run.probe import probe
from autograder.hidden import Submitter, current_submitter
from autograder.pages.allowance import Allowance, OutOfTime
from autograder.settings import Grading
from autograder.store.folders import listing_digest, submission_digest, submitted_at, work_digest
from autograder.store.marks import Person
from autograder.store.records import Record
from autograder.store.standing import tests_digest

Work = TypeVar("Work")
READING_SECONDS = 5  # of processor time, to find and repair the cells of one submission


class AssignmentGrader(Protocol[Work]):
    """How one kind of assignment is graded. `read` and `score` fill in the record."""

    def model_failures(self, launcher: Launcher) -> dict[str, str]: ...
    def read(self, folder: Path, record: Record) -> Work: ...
    def score(self, launcher: Launcher, work: Work, record: Record) -> None: ...
    def cells(self, work: Work | None) -> dict[str, list[NotebookCell]]: ...


class Grader:
    def __init__(self, course: Course) -> None:
        self._course = course
        self._settings = Grading(config=course.config)
        self._launcher = self._launch()
        self._prepared: dict[Path, tuple[AssignmentGrader[Any], str]] = {}

    def grade(self, assignment: Assignment, person: Person) -> tuple[Record, dict[str, str]]:
        """The student's record, and the text of each graded notebook by its name."""
        grader, tests = self._prepare(assignment)
        folder = self._course.submitted(person.id, assignment.id)
        stamped, content = listing_digest(folder), work_digest(folder)
        record = Record(
            person.id, stamped, submission_digest(folder, content), tests, work_digest=content
        )
        work, submitter = None, Submitter(person.identifiers)
        outside_grading = current_submitter.set(submitter)
        try:
            if time := submitted_at(folder):
                record.submitted_at = time.isoformat()
            with Allowance(READING_SECONDS).spending():
                work = grader.read(folder, record)
            launcher = self._healthy_launcher()
            with Allowance(self._settings.seconds_per_notebook).spending():
                grader.score(launcher, work, record)
            _leave_open(record, assignment)
        except NeedsPerson as cause:
            record.problem = str(cause)
        except OutOfTime:
            record.problem = "its cells take far longer to read than ordinary text and code do"
        except Exception as fault:
            record.problem = f"the grader failed, through no fault of the student's: {fault!r}"
            record.tests_digest = ""  # so that the next run tries again
        finally:
            current_submitter.reset(outside_grading)
        record.doubts = [*dict.fromkeys(submitter.doubts + record.doubts)]
        record.notes = [*dict.fromkeys(record.notes)]
        if record.problem:
            record.scores = dict.fromkeys(assignment.graded_cells)
            record.answer_digests = dict.fromkeys(assignment.graded_cells, record.work_digest)
        cells = grader.cells(work)
        notebooks = {n.name: notebook_text(n, cells[n.name], record) for n in assignment.notebooks}
        record.graded_digest = digest(*notebooks.values())
        return record, notebooks

    def close(self) -> None:
        self._launcher.close()

    def _launch(self) -> Launcher:
        if self._settings.confine:
            return Confined(self._course.root, self._settings.memory_megabytes)
        return Unconfined(self._course.root)

    def _healthy_launcher(self) -> Launcher:
        if not self._launcher.healthy():
            self._launcher.close()
            self._launcher = self._launch()
        return self._launcher

    def _prepare(self, assignment: Assignment) -> tuple[AssignmentGrader[Any], str]:
        """The assignment's grader, and the digest of its tests."""
        if assignment.path not in self._prepared:
            grader = (PlainGrader if assignment.plain else LessonGrader)(self._course, assignment)
            probe(self._healthy_launcher(), self._settings, secret=assignment.path)
            # Tests that the model solutions fail here would be failed by every student.
            for test, cause in grader.model_failures(self._launcher).items():
                raise GraderFault(
                    f"{assignment.id} was not graded, because its own solution fails "
                    f"{test}: {cause}"
                )
            self._prepared[assignment.path] = grader, tests_digest(self._course, assignment)
        return self._prepared[assignment.path]


def _leave_open(record: Record, assignment: Assignment) -> None:
    """Nobody loses points for an exercise that they were never given."""
    for name in record.never_had:
        exercise = assignment.exercises[name]
        record.scores |= dict.fromkeys(exercise.graded_cells, None if exercise.points else 0)
        if not exercise.points:
            continue
        record.doubts.append(
            f"their release had no {name}: take it out of the source or give it 0 points, "
            "have them hand in the new release, or mark it by hand"
        )
