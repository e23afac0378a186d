"""The exporters through which `nbgrader autograde`, `nbgrader generate_feedback` and the
formgrader's buttons reach this package. Both read files themselves: nbgrader would fail on a
damaged notebook before any preprocessor saw it."""

import functools
import shutil
from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter
from traitlets import default

from autograder.course import Course
from autograder.errors import UserError
from autograder.grade.grader import Grader
from autograder.pages.feedback import feedback_page
from autograder.store.deadlines import penalised_marks, store_deadlines
from autograder.store.folders import RECEIPTS
from autograder.store.gradebook import reading, writing
from autograder.store.marks import Person
from autograder.store.records import read_record
from autograder.store.saving import register, save
from autograder.store.standing import in_gradebook


class _CourseExporter(Exporter):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.course = Course(self.config, kwargs["parent"].coursedir)
        self.lesson = functools.cache(self.course.lesson)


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
        with writing(self.course) as gradebook:
            person = gradebook.people().get(student, Person(student))
            record, notebooks = self._grader.grade(lesson, person)
            with gradebook.transaction():
                register(self.course, gradebook, lesson)
            save(self.course, gradebook, assignment, [record])
            marks = penalised_marks(self.course, gradebook, assignment, student)
            store_deadlines(self.course, gradebook, assignment, marks.values())
        for note in record.notes:
            self.log.warning("%s: %s", student, note)
        if record.cause:
            self.log.warning("%s NEEDS A PERSON: %s", student, record.cause)
        return notebooks[resources["nbgrader"]["notebook"]], resources


class FeedbackExporter(_CourseExporter):
    @default("file_extension")
    def _page_extension(self) -> str:
        return ".html"

    def from_filename(self, filename: str, resources: Any = None, **kw: Any) -> tuple[Any, Any]:
        student, assignment = (resources["nbgrader"][key] for key in ("student", "assignment"))
        resources["output_extension"] = self.file_extension
        lesson = self.lesson(assignment)
        record = read_record(self.course, assignment, student)
        with reading(self.course) as gradebook:
            marks = penalised_marks(self.course, gradebook, assignment, student).get(student)
        if not (record and marks and in_gradebook(record, marks)):
            raise UserError(f"Grade {assignment} for {student} again before making feedback.")
        return feedback_page(self.course, lesson, record, marks), resources
