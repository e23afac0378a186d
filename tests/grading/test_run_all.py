"""What passes in Jupyter passes here. `benchmarks/agreement.py` tries many more notebooks."""

import shutil

import pytest
from differential import compare, real_kernel, with_habits
from habits import HABITS

import tiny

CORRECTION = "right_only_after_the_check"
LOSING = {"right_def_then_wrong_lambda", CORRECTION}


@pytest.fixture(scope="module")
def kernel():
    with real_kernel() as run:
        yield run


def test_each_habit_alone_and_some_together(kernel, course, lesson):
    notebooks = [with_habits(lesson, 0, [habit]) for habit in HABITS]
    notebooks += [with_habits(lesson, seed) for seed in range(8)]
    found = [*compare(kernel, course, lesson, notebooks)]
    assert [each for each in found if not each.agrees] == []
    assert {each.habits[0] for each in found[: len(HABITS)] if not each.complete} == LOSING
    assert all(each.cause for each in found if each.habits == [CORRECTION])


def test_habits_together_in_notebook_1(kernel, course):
    shutil.copytree(tiny.ROOT / "source" / "01-features", course.source / "01-features")
    lesson = course.assignment("01-features")
    found = [*compare(kernel, course, lesson, [with_habits(lesson, seed) for seed in range(2)])]
    assert [each for each in found if not each.agrees] == []
    assert any(each.complete for each in found)
