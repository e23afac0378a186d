"""Made-up submissions, from the model solutions and the bank."""

import copy
import json
import random
import re
from collections.abc import Mapping

import nbformat
from nbformat import NotebookNode

from autograder.bank import Bank
from autograder.course import Course
from autograder.files import write_whole
from autograder.lesson import Lesson

WRITTEN = "A made-up student's answer would stand here, for you to mark."
MODEL_ID = "made-up-student"  # where a model answer types an ID, each student types their own


def model_answers(lesson: Lesson) -> dict[str, str]:
    markers = re.compile(r"^ *### (BEGIN|END) SOLUTION\n?", re.MULTILINE)
    return {
        name: WRITTEN if exercise.kind == "written" else markers.sub("", exercise.solution).strip()
        for name, exercise in lesson.exercises.items()
    }


def mixed_answers(lesson: Lesson, bank: Bank, rng: random.Random, skill: float) -> dict[str, str]:
    """Each answer is right, by any known method, with probability `skill`; else wrong or blank."""
    answers = model_answers(lesson)
    for name in (exercise.name for exercise in lesson.coded):
        right = [answers[name], *(a.source for a in bank.right if a.exercise == name)]
        wrong = [*(a.source for a in bank.wrong if a.exercise == name), lesson.exercises[name].stub]
        answers[name] = rng.choice(right if rng.random() < skill else wrong)
    return answers


def filled_in(lesson: Lesson, answers: Mapping[str, str]) -> NotebookNode:
    notebook = copy.deepcopy(lesson.released)
    for name, source in answers.items():
        notebook.cells[lesson.exercises[name].position].source = source
    return notebook


def hand_in(course: Course, lesson: Lesson, student: str, notebook: NotebookNode) -> None:
    path = course.submitted(student, lesson.assignment) / lesson.path.name
    write_whole(path, nbformat.v4.writes(notebook).replace(MODEL_ID, json.dumps(student)[1:-1]))
