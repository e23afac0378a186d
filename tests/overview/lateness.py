"""Giving the tiny course deadlines and submission times, without grading it again."""

from datetime import datetime

from sqlalchemy import update

import tiny
from autograder.course import Course
from autograder.record.marks import submissions
from autograder.record.standing import standings

DUE = {tiny.ASSIGNMENT: "2020-02-01 12:00"}


def set_deadlines(course, **settings):
    """Replace the course's deadline settings, and return it opened afresh."""
    settings = {"time_zone": "UTC", "due": DUE, "percent_per_day": 10} | settings
    lines = [f"c.Deadlines.{name} = {value!r}\n" for name, value in settings.items()]
    original = (tiny.ROOT / "nbgrader_config.py").read_text()
    (course.root / "nbgrader_config.py").write_text("".join([original, *lines]))
    return Course.open(course.root)


def extension(student, until):
    return {tiny.ASSIGNMENT: {student: until}}


def submitted(course, **times):
    with course.gradebook() as gradebook:
        for student, time in times.items():
            theirs = update(submissions).where(submissions.c.student_id == student)
            gradebook.db.execute(theirs.values(timestamp=datetime.fromisoformat(time)))
        gradebook.db.commit()


def scores(course, lesson):
    with course.gradebook() as gradebook:
        return {s.student: s.marks.score for s in standings(course, gradebook, lesson) if s.marks}


def enrol(course, *students, **details):
    with course.gradebook() as gradebook:
        for student in students:
            gradebook.update_or_create_student(student, **details)
