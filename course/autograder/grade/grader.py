"""Grading one submission. `linreg-course grade`, `nbgrader autograde` and the formgrader all
come through `Grader.grade`."""

import dataclasses
import json
from pathlib import Path

from autograder.course import Course
from autograder.errors import GraderFault, NeedsPerson
from autograder.files import digest
from autograder.grade.finding import find_submission
from autograder.grade.graded_notebook import graded_notebook
from autograder.grade.judge.doubts import doubts
from autograder.grade.judge.verdicts import Judge, Verdict
from autograder.grade.repair.course_text import CourseText
from autograder.grade.repair.reading import read_cells
from autograder.grade.repair.rebuild import Rebuilder, Submission
from autograder.grade.run.launchers import Confined, Launcher, Unconfined
from autograder.grade.run.probe import probe
from autograder.grade.run.session import Session
from autograder.hidden import Submitter, current_submitter
from autograder.lesson import Lesson
from autograder.settings import Grading
from autograder.store.folders import DIGESTS, fingerprint, stamp, submitted_at, work_digest
from autograder.store.marks import Person
from autograder.store.records import Outcome, Record, read_releases
from autograder.store.standing import tests_digest


@dataclasses.dataclass(frozen=True)
class _Prepared:
    """What is prepared once for each lesson."""

    rebuilder: Rebuilder
    course_text: CourseText
    judge: Judge
    tests: str


class Grader:
    def __init__(self, course: Course) -> None:
        self._course = course
        self._settings = Grading(config=course.config)
        self._launcher = self._launch()
        self._prepared: dict[Path, _Prepared] = {}

    def grade(self, lesson: Lesson, person: Person) -> tuple[Record, dict[str, str]]:
        """The student's record, and the text of each graded notebook by its name."""
        prepared, student = self._prepare(lesson), person.id
        folder = self._course.submitted(student, lesson.assignment)
        stamped, work = stamp(folder), work_digest(folder)
        record = Record(student, stamped, fingerprint(folder, work), prepared.tests, work=work)
        never_had: list[str] = []
        submission: Submission | None = None
        verdicts: dict[str, Verdict] = {}
        submitter = Submitter(person.identifiers)
        outside_grading = current_submitter.set(submitter)
        try:
            if time := submitted_at(folder):
                record.submitted_at = time.isoformat()
            submission, never_had = find_submission(
                folder, prepared.rebuilder, prepared.course_text
            )
            verdicts = self._judge(prepared.judge, submission)
        except NeedsPerson as cause:
            record.problem = str(cause)
        except Exception as fault:
            record.problem = f"the grader failed, through no fault of the student's: {fault!r}"
            record.tests = ""  # so that the next run tries again
        finally:
            current_submitter.reset(outside_grading)
        record.doubts = [
            *dict.fromkeys(submitter.doubts + (submission.doubts if submission else []))
        ]
        record.notes = [*dict.fromkeys(submission.notes)] if submission else []
        if submission and not record.problem:
            _score(record, lesson, submission, verdicts)
            _leave_open(record, lesson, never_had)
        else:
            record.scores = dict.fromkeys(lesson.graded_cells)
            record.answers = dict.fromkeys(lesson.graded_cells, record.work)
        problem = [f"**Needs a person:** {record.cause}."] if record.cause else []
        notebook = graded_notebook(lesson, submission, verdicts, problem + record.notes)
        notebooks = {lesson.name: _labelled(notebook, record)}
        record.notebook = digest(*notebooks.values())
        return record, notebooks

    def close(self) -> None:
        self._launcher.close()

    def _launch(self) -> Launcher:
        if self._settings.confine:
            return Confined(self._course.root, self._settings.memory_megabytes)
        return Unconfined(self._course.root)

    def _judge(self, judge: Judge, submission: Submission) -> dict[str, Verdict]:
        if not self._launcher.healthy():
            self._launcher.close()
            self._launcher = self._launch()
        with Session(self._launcher, self._settings, judge.lesson, submission) as session:
            session.begin()
            verdicts = judge.verdicts(submission, session)
            submission.doubts += doubts(judge.lesson, submission, session, verdicts)
            session.finish()
        return verdicts

    def _prepare(self, lesson: Lesson) -> _Prepared:
        if lesson.path not in self._prepared:
            prepared = _Prepared(
                Rebuilder(lesson),
                CourseText(lesson, read_releases(self._course, lesson.assignment)),
                Judge(lesson),
                tests_digest(self._course, lesson),
            )
            probe(self._launcher, self._settings, secret=lesson.path)
            # Tests that the model solutions fail here would be failed by every student.
            model = prepared.rebuilder.rebuild(read_cells(lesson.path)[0])
            for test, verdict in self._judge(prepared.judge, model).items():
                if not verdict.passed:
                    raise GraderFault(
                        f"{lesson.assignment} was not graded, because its own solution fails "
                        f"{test}: {verdict.detail or verdict.mistake}"
                    )
            self._prepared[lesson.path] = prepared
        return self._prepared[lesson.path]


def _score(
    record: Record, lesson: Lesson, submission: Submission, verdicts: dict[str, Verdict]
) -> None:
    for name, exercise in lesson.exercises.items():
        if exercise.kind == "written":
            cells = submission.written.get(name)
            record.scores[name] = 0 if cells is None else None
            # An answer that was not found could be in any of the student's text cells.
            shown = cells or ([piece.cell for piece in submission.prose] if cells == [] else [])
            words = " ".join(word for cell in shown for word in cell.source.split())
            record.answers[name] = digest(
                words, *(str(c.attachments) for c in shown if c.attachments)
            )
            continue
        step = submission.answers.get(name)
        for test in exercise.tests:
            verdict = verdicts[test.id]
            record.scores[test.id] = test.points * verdict.passed
            record.answers[test.id] = digest(step.piece.cell.source.strip() if step else "")
            if not verdict.passed or verdict.borrowed:
                record.outcomes[test.id] = Outcome(verdict.case, verdict.mistake, verdict.borrowed)


def _leave_open(record: Record, lesson: Lesson, never_had: list[str]) -> None:
    """Nobody gets 0 for an exercise that they were never given."""
    for name in never_had:
        record.scores |= dict.fromkeys(lesson.exercises[name].graded_cells)
        record.doubts.append(
            f"their release had no {name}: take it out of the source or give it 0 points, "
            "have them hand in the new release, or mark it by hand"
        )


def _labelled(notebook: str, record: Record) -> str:
    """With a second copy of what the marks are for, in case the record is lost."""
    content = json.loads(notebook)
    content["metadata"][DIGESTS] = {"work": record.work, "answers": record.answers}
    return json.dumps(content)
