"""The feedback pages in one zip, named so that the system hands each to its student."""

from dataclasses import dataclass, field
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from autograder.course import Course
from autograder.files import replacing
from autograder.lesson import Lesson
from autograder.pages.feedback import page_path
from autograder.store.records import Imported, read_imported
from autograder.store.standing import Standing


@dataclass
class Pack:
    path: Path
    pages: int = 0
    systems: set[str] = field(default_factory=set)  # that can take the zip
    by_hand: list[str] = field(default_factory=list)  # students whose page no system will deliver


def pack_feedback(course: Course, lesson: Lesson, marked: list[Standing], path: Path) -> Pack:
    pack = Pack(path)
    with (
        replacing(path) as partial,
        ZipFile(partial, "w", ZIP_DEFLATED, compresslevel=1) as archive,
    ):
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
    return pack
