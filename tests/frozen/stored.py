"""Reading what the course in the working folder holds."""

import csv
from pathlib import Path

from autograder.course import Course
from autograder.store.gradebook import reading


def rows(path):
    with Path(path).open(encoding="utf-8", newline="") as table:
        return list(csv.DictReader(table))


def stored_marks():
    course = Course.open(Path.cwd())
    with reading(course) as gradebook:
        return {assignment: gradebook.marks(assignment) for assignment in course.assignment_ids()}
