"""What holds for every notebook of the course."""

import json
import re

import nbformat
import pytest

from autograder.author.build import generate
from autograder.author.release import leaks
from autograder.author.verify import verify
from autograder.bank import read_bank
from autograder.course import Course
from tiny import ROOT

COURSE = Course.open(ROOT)


@pytest.fixture(scope="module", params=COURSE.assignment_ids())
def lesson(request):
    return COURSE.assignment(request.param)


def test_points_and_kinds_of_exercise(lesson):
    kinds = [exercise.kind for exercise in lesson.exercises.values()]
    assert lesson.points == 100
    assert sum(exercise.points for exercise in lesson.coded) >= 80
    assert kinds.count("question") >= 3
    assert kinds.count("written") in (1, 2)


def test_each_heading_states_its_exercises_points(lesson):
    prose = "\n".join(cell.source for cell in lesson.released.cells)
    stated = re.findall(r"^### .*\((\d+) points\)", prose, re.MULTILINE)
    assert [*map(float, stated)] == [exercise.points for exercise in lesson.exercises.values()]


def test_the_source_is_stored_executed_with_its_figures(lesson):
    cells = [cell for cell in nbformat.read(lesson.path, 4).cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    outputs = [output for cell in cells for output in cell.outputs]
    assert sum("image/png" in output.get("data", {}) for output in outputs) > 7
    assert not [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"]


def test_the_committed_release_is_current(lesson, tmp_path):
    generate(COURSE, lesson, tmp_path)
    fresh, committed = (
        json.loads((folder / lesson.id / lesson.path.name).read_bytes())
        for folder in (tmp_path, COURSE.release)
    )
    assert fresh == committed, "run `linreg-course build`"
    assert not re.search("BEGIN |autograder|Rubric", json.dumps(committed))


def test_the_bank_covers_every_function(lesson):
    bank = read_bank(lesson)
    for name in (exercise.name for exercise in lesson.coded if exercise.kind == "function"):
        assert sum(answer.exercise == name for answer in bank.wrong) >= 3
        assert sum(answer.exercise == name for answer in bank.right) >= 2


def test_the_tests_are_proven(lesson):
    proof = verify(COURSE, lesson.id, seeds=2, mutate=True)
    assert proof.faults == []
    assert proof.counts["named"] >= 0.9 * proof.counts["wrong functions"]


def test_no_release_gives_away_another_notebooks_answers(lesson):
    releases = {
        path.name: "\n".join(cell.source for cell in nbformat.read(path, 4).cells)
        for path in COURSE.release.glob("*/*.ipynb")
    }
    assert len(releases) == len(COURSE.assignment_ids())
    assert list(leaks(lesson, releases)) == []
