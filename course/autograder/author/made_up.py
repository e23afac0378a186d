"""Made-up submissions, from the model solutions and the bank."""

import copy
import json
import random
from collections.abc import Mapping

import nbformat
from nbformat import NotebookNode

from autograder.assignment import Assignment
from autograder.bank import Bank
from autograder.course import Course
from autograder.files import write_whole

WRITTEN = "A made-up student's answer would stand here, for you to mark."
MODEL_ID = "made-up-student"  # where a model answer types an ID, each student types their own


def model_answers(assignment: Assignment) -> dict[str, str]:
    unwrap = assignment.delimiters.solution.unwrap
    return {
        name: WRITTEN if exercise.kind == "written" else unwrap(exercise.solution).strip()
        for name, exercise in assignment.exercises.items()
    }


def mixed_answers(
    assignment: Assignment, bank: Bank, rng: random.Random, skill: float
) -> dict[str, str]:
    """Each answer is right, by any known method, with probability `skill`; else wrong or blank."""
    answers = model_answers(assignment)
    for name in (exercise.name for exercise in assignment.coded):
        right = [answers[name], *(a.source for a in bank.right if a.exercise == name)]
        wrong = [
            *(a.source for a in bank.wrong if a.exercise == name),
            assignment.exercises[name].stub,
        ]
        answers[name] = rng.choice(right if rng.random() < skill else wrong)
    return answers


def filled_in(assignment: Assignment, answers: Mapping[str, str]) -> NotebookNode:
    notebook = copy.deepcopy(assignment.released)
    for name, source in answers.items():
        notebook.cells[assignment.exercises[name].position].source = source
    return notebook


def hand_in(course: Course, assignment: Assignment, student: str, notebook: NotebookNode) -> None:
    path = course.submitted(student, assignment.id) / assignment.path.name
    write_whole(path, nbformat.v4.writes(notebook).replace(MODEL_ID, json.dumps(student)[1:-1]))
