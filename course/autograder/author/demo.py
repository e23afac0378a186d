"""A small made-up class, graded from end to end in a folder of its own."""

import random
import shutil
from collections.abc import Iterator
from pathlib import Path

from autograder.author.made_up import filled_in, hand_in, mixed_answers, model_answers
from autograder.author.starter import init
from autograder.bank import read_bank
from autograder.course import Course
from autograder.grade.batch import grade
from autograder.grade.run.launchers import obstacle_to_confinement
from autograder.hooks import CONFIG_NAME
from autograder.pages.class_report import write_report
from autograder.pages.feedback import page_path

MARKER = ".linreg-demo"
SKILLS = {"demo-mostly-right": 0.85, "demo-partly-right": 0.5}
STUDENTS = ["demo-right", *SKILLS, "demo-untouched"]


def demo(folder: Path) -> Iterator[str]:
    """The lines to print, as the work proceeds."""
    course = _lay_out(folder)
    if obstacle := obstacle_to_confinement():
        yield f"Grading our own submissions unconfined, since on this machine {obstacle}.\n"
        with (course.root / CONFIG_NAME).open("a", encoding="utf-8") as config:
            config.write("\n# Only for the demo's own submissions.\nc.Grading.confine = False\n")
        course = Course.open(folder)
    yield "Automatic points of a made-up class. Written answers wait for a person.\n"
    yield f"{'':<18}" + "".join(f"{student:>19}" for student in STUDENTS)
    for graded in (grade(course, each) for each in course.assignment_ids()):
        most = graded.assignment.automatic_points
        scores = {
            s.student: s.marks.score for s in graded.standings if s.marks and not s.marks.flagged
        }
        row = (f"{scores[s]:g} / {most:g}" if s in scores else "flagged" for s in STUDENTS)
        yield f"{graded.assignment.id:<18}" + "".join(f"{cell:>19}" for cell in row)
    reports = [write_report(course, assignment_id) for assignment_id in course.assignment_ids()]
    first = course.assignment(course.assignment_ids()[0])
    page = page_path(course, first, "demo-partly-right")
    yield f"\nEach student's feedback, such as {folder / page.relative_to(course.root)}"
    yield f"What the class misunderstood, such as {folder / reports[0].relative_to(course.root)}"


def _lay_out(folder: Path) -> Course:
    if (folder / MARKER).exists():
        shutil.rmtree(folder)
    init(folder)
    (folder / MARKER).touch()
    course = Course.open(folder)
    for assignment_id in course.assignment_ids():
        assignment = course.assignment(assignment_id)
        bank, rng = read_bank(assignment), random.Random(assignment_id)
        answers = {"demo-right": model_answers(assignment), "demo-untouched": {}}
        answers |= {
            name: mixed_answers(assignment, bank, rng, skill) for name, skill in SKILLS.items()
        }
        for student in STUDENTS:
            hand_in(course, assignment, student, filled_in(assignment, answers[student]))
    return course
