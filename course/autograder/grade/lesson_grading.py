"""The marks for one submission to a lesson, whose tests run outside the student's process."""

import dataclasses
from pathlib import Path

from autograder.assignment import Assignment
from autograder.course import Course
from autograder.files import digest
from autograder.grade.finding import find_submission
from autograder.grade.graded_notebook import NotebookCell, lesson_cells
from autograder.grade.judge.doubts import doubts
from autograder.grade.judge.verdicts import Judge, Verdict
from autograder.grade.repair.course_text import CourseText
from autograder.grade.repair.reading import read_cells
from autograder.grade.repair.rebuild import Rebuilder, Submission
from autograder.grade.run.launchers import Launcher
from autograder.grade.run.session import Session
from autograder.settings import Grading
from autograder.store.records import Outcome, Record, read_releases


@dataclasses.dataclass
class Work:
    submission: Submission
    verdicts: dict[str, Verdict] = dataclasses.field(default_factory=dict)


class LessonGrader:
    def __init__(self, course: Course, assignment: Assignment) -> None:
        self._assignment, self._settings = assignment, Grading(config=course.config)
        self._rebuilder, self._judge = Rebuilder(assignment), Judge(assignment)
        self._course_text = CourseText(assignment, read_releases(course, assignment.id))

    def model_failures(self, launcher: Launcher) -> dict[str, str]:
        """Why the model solutions fail each test that they fail."""
        model = self._rebuilder.rebuild(read_cells(self._assignment.path)[0])
        with Session(launcher, self._settings, self._assignment, model) as session:
            verdicts = self._judge.verdicts(model, session).items()
        return {test: v.detail or v.mistake for test, v in verdicts if not v.passed}

    def read(self, folder: Path, record: Record) -> Work:
        submission, record.never_had = find_submission(folder, self._rebuilder, self._course_text)
        record.notes += submission.notes
        record.doubts += submission.doubts
        return Work(submission)

    def score(self, launcher: Launcher, work: Work, record: Record) -> None:
        submission = work.submission
        with Session(launcher, self._settings, self._assignment, submission) as session:
            session.begin()
            verdicts = self._judge.verdicts(submission, session)
            record.doubts += doubts(self._assignment, submission, session, verdicts)
            record.notes += session.finish()
        work.verdicts = verdicts
        _score(record, self._assignment, submission, verdicts)

    def cells(self, work: Work | None) -> dict[str, list[NotebookCell]]:
        submission, verdicts = (work.submission, work.verdicts) if work else (None, {})
        return {self._assignment.name: lesson_cells(self._assignment, submission, verdicts)}


def _score(
    record: Record, assignment: Assignment, submission: Submission, verdicts: dict[str, Verdict]
) -> None:
    for name, exercise in assignment.exercises.items():
        if exercise.kind == "written":
            cells = submission.written.get(name)
            record.scores[name] = 0 if cells is None else None
            # An answer that was not found could be in any of the student's text cells.
            shown = cells or ([piece.cell for piece in submission.prose] if cells == [] else [])
            words = " ".join(word for cell in shown for word in cell.source.split())
            record.answer_digests[name] = digest(
                words, *(str(c.attachments) for c in shown if c.attachments)
            )
            continue
        step = submission.answers.get(name)
        for test in exercise.tests:
            verdict = verdicts[test.id]
            record.scores[test.id] = test.points * verdict.passed
            record.answer_digests[test.id] = digest(step.piece.cell.source.strip() if step else "")
            if not verdict.passed or verdict.borrowed:
                record.outcomes[test.id] = Outcome(verdict.case, verdict.mistake, verdict.borrowed)
