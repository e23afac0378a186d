"""Made-up classes of any size, for the benchmarks."""

import copy
import os
import random
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell

from autograder.assignment import Assignment
from autograder.author.made_up import filled_in, hand_in, mixed_answers
from autograder.author.starter import init
from autograder.bank import read_bank
from autograder.course import Course
from autograder.grade.batch import grade
from autograder.store.folders import listing_digest
from autograder.store.gradebook import writing
from autograder.store.records import read_record
from autograder.store.saving import save

BIN = Path(sys.executable).parent
os.environ["PATH"] = os.pathsep.join([str(BIN), *os.get_exec_path()])  # nbgrader runs `alembic`
# Of every ten students, three have everything right, six have some of it, and one has nothing.
SKILLS = [1, 0.9, 0.75, 1, 0.6, None, 0.9, 1, 0.75, 0.4]


def student_id(number: int) -> str:
    return str(100_000 + number)


def new_course(folder: Path) -> Course:
    init(folder)
    return Course.open(folder)


def enrol(
    course: Course,
    lesson: Assignment,
    size: int,
    seed: int = 0,
    outputs: bool = True,
    skills: Sequence[float | None] = SKILLS,
) -> None:
    """Hand in `size` notebooks, no two alike. With `outputs`, each holds the lesson's figures."""
    bank, rng = read_bank(lesson), random.Random(f"{lesson.id} {seed}")
    stored = nbformat.read(lesson.path, 4).cells
    for number in range(size):
        student, skill = student_id(number), skills[number % len(skills)]
        answers = {} if skill is None else mixed_answers(lesson, bank, rng, skill)
        # A comment of its own in every answer, so that no cache can stand in for the work.
        for name in answers.keys() & {exercise.name for exercise in lesson.coded}:
            answers[name] += f"\n# by {student}"
        notebook = filled_in(lesson, answers)
        for cell, ran in zip(notebook.cells, stored, strict=True):
            if outputs and answers and "outputs" in cell:
                cell.outputs = copy.copy(ran.outputs)
        notebook.cells.append(new_code_cell(f"print('scratch work of {student}')"))
        hand_in(course, lesson, student, notebook)


def graded_class(course: Course, lesson: Assignment, size: int, distinct: int = 40) -> None:
    """Grade `distinct` students and give their results to the rest: for timing other commands."""
    assignment, distinct = lesson.id, min(distinct, size)
    enrol(course, lesson, distinct, outputs=False)
    grade(course, assignment)
    records = []
    for number in range(distinct, size):
        twin, student = student_id(number % distinct), student_id(number)
        for folder in (course.submitted, course.autograded):
            shutil.copytree(folder(twin, assignment), folder(student, assignment))
        submitted = course.submitted(student, assignment)
        files = {"listing_digest": listing_digest(submitted)}
        records.append(replace(read_record(course, assignment, twin), student=student, **files))
    with writing(course) as gradebook:
        save(course, gradebook, assignment, records)
    grade(course, assignment)  # writes their feedback


def timed(folder: Path, *command: object) -> float:
    """Seconds that a command of this environment takes, start-up included."""
    began = time.perf_counter()
    words = [str(BIN / str(command[0])), *map(str, command[1:])]
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{' '.join(words)} failed:\n{done.stdout}{done.stderr}")
    return time.perf_counter() - began
