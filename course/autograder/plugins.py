"""The exporters through which `nbgrader autograde`, `nbgrader generate_feedback` and the
formgrader's buttons reach this package. Both read files themselves: nbgrader would fail on a
damaged notebook before any preprocessor saw it."""

import functools
import shutil
from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter
from traitlets import default

from autograder.collect.finding import RECEIPTS
from autograder.course import Course
from autograder.errors import UserError
from autograder.grader import Grader
from autograder.lesson import Lesson
from autograder.record.deadlines import apply_deadlines
from autograder.record.freshness import in_gradebook
from autograder.record.marks import Marks, read_marks
from autograder.record.records import read_record
from autograder.record.saving import Scribe
from autograder.report.feedback import feedback_page


class _CourseExporter(Exporter):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.course = course = Course(self.config, kwargs["parent"].coursedir)
        self.lesson = functools.cache(lambda name: Lesson(course.source_notebook(name)))

    def marks(self, lesson: Lesson, student: str) -> Marks | None:
        with self.course.gradebook() as gradebook:
            found = read_marks(gradebook, lesson.assignment, student)
            apply_deadlines(self.course, gradebook, lesson, found)
        return found.get(student)


class GradingExporter(_CourseExporter):
    @default("file_extension")
    def _notebook_extension(self) -> str:
        return ".ipynb"

    @functools.cached_property
    def _grader(self) -> Grader:
        return Grader(self.course)

    def from_filename(self, filename: str, resources: Any = None, **kw: Any) -> tuple[Any, Any]:
        student, assignment = (resources["nbgrader"][key] for key in ("student", "assignment"))
        resources["output_extension"] = self.file_extension
        folder, lesson = self.course.autograded(student, assignment), self.lesson(assignment)
        if Path(filename).resolve().parent == folder.resolve():
            # nbgrader exports twice, to tidy and then to run. The first time did both.
            return Path(filename).read_text(encoding="utf-8"), resources
        # nbgrader has copied the student's other files here, and would hand them on as feedback.
        for stray in (file for file in folder.glob("*") if file.name not in RECEIPTS):
            shutil.rmtree(stray) if stray.is_dir() else stray.unlink()
        with self.course.lock():
            record, notebook = self._grader.grade(lesson, student)
            with self.course.gradebook() as gradebook:
                Scribe(self.course, gradebook, lesson).save([record])
            self.marks(lesson, student)
        for note in record.notes:
            self.log.warning("%s: %s", student, note)
        if record.problem:
            self.log.warning("%s NEEDS A PERSON: %s", student, record.problem)
        return notebook, resources


class FeedbackExporter(_CourseExporter):
    @default("file_extension")
    def _page_extension(self) -> str:
        return ".html"

    def from_filename(self, filename: str, resources: Any = None, **kw: Any) -> tuple[Any, Any]:
        student, assignment = (resources["nbgrader"][key] for key in ("student", "assignment"))
        resources["output_extension"] = self.file_extension
        lesson = self.lesson(assignment)
        record, marks = read_record(self.course, assignment, student), self.marks(lesson, student)
        if not (record and marks and in_gradebook(record, marks)):
            raise UserError(f"Grade {assignment} for {student} again before making feedback.")
        return feedback_page(self.course, lesson, record, marks), resources
