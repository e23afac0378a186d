"""Giving the tiny course deadlines and submission times, without grading it again."""

from datetime import datetime

from sqlalchemy import update

import tiny
from autograder.course import Course
from autograder.store.deadlines import store_deadlines
from autograder.store.gradebook import submissions, writing
from autograder.store.standing import standings
from classwork import nbgraders_gradebook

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
    with nbgraders_gradebook(course) as gradebook:
        for student, time in times.items():
            theirs = update(submissions).where(submissions.c.student_id == student)
            gradebook.db.execute(theirs.values(timestamp=datetime.fromisoformat(time)))
        gradebook.db.commit()


def scores(course, lesson):
    """As `grade` and `export` work them out and store them."""
    with writing(course) as gradebook:
        marks = {s.student: s.marks for s in standings(course, gradebook, lesson) if s.marks}
        store_deadlines(course, gradebook, lesson.id, marks.values())
    return {student: each.score for student, each in marks.items()}


def enrol(course, *students, **details):
    with nbgraders_gradebook(course) as gradebook:
        for student in students:
            gradebook.update_or_create_student(student, **details)
