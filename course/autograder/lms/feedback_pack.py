"""The feedback pages in one zip, named so that the system hands each to its student."""

import os
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from autograder.assignment import Assignment
from autograder.course import Course
from autograder.files import replacing
from autograder.pages.feedback import page_path
from autograder.store.records import Imported, read_imported
from autograder.store.standing import Standing
from autograder.terminal import counted, some_of

UPLOAD = {
    "Canvas": "In Canvas, use “Re-Upload Submissions”. It may show a page under the name of the "
    "student's own file, which then opens once it is renamed to end in .html",
    "Moodle": "In Moodle, upload the marks FIRST, with “Upload grading worksheet”, and only then "
    "the zip, with “Upload multiple feedback files in a zip”. Otherwise it skips the marks",
    "Brightspace": "In Brightspace, use “Add Feedback Files”",
}


def pack_feedback(
    course: Course, assignment: Assignment, marked: list[Standing], path: Path
) -> list[str]:
    """Write the zip, and return what to tell the instructor."""
    students = [standing.student for standing in marked if standing.record]
    systems, by_hand = set(), []
    with replacing(path) as partial, ZipFile(partial, "w", ZIP_DEFLATED, compresslevel=1) as pack:
        for student in students:
            imported = read_imported(course, student, assignment.id) or Imported()
            start = imported.return_to or f"{student}/"
            page = page_path(course, assignment, student).read_bytes()
            pack.writestr(f"{start}{assignment.name}-feedback.html", page)
            if imported.return_to:
                systems.add(imported.system)
            else:
                by_hand.append(student)
    lines = [f"Feedback: {counted(len(students), 'page')} in {os.path.relpath(path)}"]
    lines += [UPLOAD[system] for system in sorted(systems)]
    if by_hand:
        who = some_of(by_hand) if systems else "each student"
        lines.append(f"Hand the page to {who} yourself, and do not post the whole zip")
    return lines
