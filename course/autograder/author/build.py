"""Generating the releases, with nbgrader, without ever leaving half of one."""

import copy
import logging
import shutil
import zipfile
from pathlib import Path

from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory

from autograder.course import Course
from autograder.errors import UserError
from autograder.lesson import Lesson
from autograder.record.deadlines import apply_deadlines
from autograder.record.registry import register


def build(course: Course, assignments: list[str]) -> list[Path]:
    """Replace these releases, or none if any fails. Returns their zips."""
    with course.lock():
        staging = course.root / ".build-release"
        shutil.rmtree(staging, ignore_errors=True)
        try:
            lessons = [Lesson(course.source_notebook(assignment)) for assignment in assignments]
            for assignment in assignments:
                generate(course, assignment, staging)
            with course.gradebook() as gradebook:
                for lesson in lessons:
                    register(gradebook, lesson)
                    apply_deadlines(course, gradebook, lesson, {})
            course.release.mkdir(exist_ok=True)
            return [_publish(course, assignment, staging) for assignment in assignments]
        finally:
            shutil.rmtree(staging, ignore_errors=True)


class _Generate(GenerateAssignment):
    """Remembers why it failed, which nbgrader only logs."""

    cause = ""

    def convert_single_notebook(self, notebook_filename: str) -> None:
        try:
            super().convert_single_notebook(notebook_filename)
        except Exception as error:
            self.cause = str(error)
            raise


def generate(course: Course, assignment: str, folder: Path) -> None:
    """Write the release to `folder/assignment`, leaving the gradebook alone."""
    config = copy.deepcopy(course.config)  # the converter adds to it
    directory = CourseDirectory(
        config=config, assignment_id=assignment, release_directory=str(folder)
    )
    silent = logging.Logger(__name__, logging.CRITICAL)
    converter = _Generate(directory, config=config, no_database=True, log=silent)
    try:
        converter.start()
    except NbGraderException as error:
        raise UserError(f"{assignment} was not built. {converter.cause or error}") from error


def _publish(course: Course, assignment: str, staging: Path) -> Path:
    fresh, archive = staging / assignment, staging / f"{assignment}.zip"
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as bundle:
        for file in sorted(fresh.rglob("*")):
            bundle.write(file, file.relative_to(staging))
    if (old := course.release / assignment).exists():
        old.rename(staging / f"{assignment}.old")
    fresh.rename(old)
    return archive.replace(course.release / archive.name)
