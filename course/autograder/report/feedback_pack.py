"""The feedback pages in one zip, named so that the system hands each to its student."""

import zipfile
from dataclasses import dataclass, field
from pathlib import Path

from autograder.collect.history import Imported, read_imported
from autograder.course import Course
from autograder.errors import UserError
from autograder.lesson import Lesson
from autograder.record.freshness import notebook_is_whole
from autograder.record.standing import Standing
from autograder.report.feedback import is_current, page_path
from autograder.workers import Workers, feedback_job


@dataclass
class Pack:
    path: Path
    pages: int = 0
    systems: set[str] = field(default_factory=set)  # that can take the zip
    by_hand: list[str] = field(default_factory=list)  # students whose page no system will deliver


def refresh_pages(course: Course, lesson: Lesson, marked: list[Standing]) -> None:
    """A page must show the mark that is exported, also straight after marking by hand."""
    stale = [
        (lesson.assignment, s.record, s.marks)
        for s in marked
        if s.record and s.marks and not is_current(course, lesson, s.record, s.marks)
    ]
    for _, record, _ in stale:
        if not notebook_is_whole(course, lesson, record):
            raise UserError(
                f"The graded notebook of {record.student} is missing or has changed: "
                f"run `linreg-course grade {lesson.assignment}` first."
            )
    with Workers(course, [lesson], len(stale)) as workers:
        list(workers.map(feedback_job, stale))


def pack_feedback(course: Course, lesson: Lesson, marked: list[Standing], path: Path) -> Pack:
    pack, partial = Pack(path), path.with_name(f".{path.name}.partial")
    try:
        with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for student in (standing.student for standing in marked if standing.record):
                imported = read_imported(course, student, lesson.assignment) or Imported()
                start = imported.return_to or f"{student}/"
                page = page_path(course, lesson, student).read_bytes()
                archive.writestr(f"{start}{lesson.name}-feedback.html", page)
                pack.pages += 1
                if imported.return_to:
                    pack.systems.add(imported.system)
                else:
                    pack.by_hand.append(student)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    return pack
