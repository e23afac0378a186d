"""The grader beside Run All in a real kernel, on notebooks with random habits."""

import contextlib
import os
import random
import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from habits import HABITS, Draft
from jupyter_client.manager import start_new_kernel

from autograder.author.made_up import hand_in
from autograder.grade.batch import grade
from autograder.source_notebook import grade_id
from autograder.store.records import read_record
from classwork import solved

# Starting a kernel takes seconds, so one is put back as it was for each notebook.
RESET = """
import gc, importlib, os, sys
os.chdir({folder!r})
import matplotlib.pyplot as plt
from linreg import lab
from linreg.checks import latest
for name in [name for name in sys.modules if name.startswith("helpers_")]:
    del sys.modules[name]
importlib.invalidate_caches()
plt.close("all")
latest.checked.clear()
vars(lab.pencil).pop("adjusted", None)
get_ipython().compile.reset_compiler_flags()
gc.freeze()  # or resetting would search every library for garbage
get_ipython().reset()
"""
# The whole test, in a namespace of its own, so that the notebook's stays as Run All leaves it.
TEST = "exec({code!r}, {{k: v for k, v in globals().items() if k in {names!r}}})"


@dataclass
class Comparison:
    habits: list[str]
    in_kernel: set[str]  # the tests that pass
    in_grader: set[str]
    complete: bool  # whether every test passes in the kernel
    cause: str  # of a flag

    @property
    def agrees(self):
        """They differ only where a question is answered again, which a person then sees."""
        twice = re.findall(r"`(\w+)` is answered again", self.cause)
        expected = self.in_kernel | {f"test-{name}" for name in twice}
        corrections = self.habits.count("right_only_after_the_check")
        causes = len(self.cause.split("; ")) if self.cause else 0
        return self.in_grader == expected and causes == len(twice) <= corrections


def with_habits(lesson, seed, habits=None):
    rng = random.Random(f"{lesson.id} {seed}")
    draft = Draft(lesson, solved(lesson), rng)
    habits = habits or rng.sample(HABITS, rng.randint(2, 5))
    for habit in habits:
        habit(draft)
    return draft.notebook, [habit.__name__ for habit in habits]


@contextlib.contextmanager
def real_kernel():
    """A function that runs code there, and tells whether it ran without an error."""
    environment = os.environ | {"NBGRADER_EXECUTION": "validate", "MPLBACKEND": "agg"}
    manager, client = start_new_kernel(env=environment)

    def run(code, silent=False):
        options = {"store_history": not silent, "silent": silent, "stop_on_error": False}
        reply = client.execute_interactive(code, output_hook=lambda _: None, **options)
        return reply["content"]["status"] == "ok"

    try:
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def passed_in_kernel(run, course, lesson, notebook):
    tests = {test.id: test for exercise in lesson.coded for test in exercise.tests}
    passed = set()
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(course.root / "data", Path(folder, "data"))
        assert run(RESET.format(folder=folder), silent=True)
        for cell in notebook.cells:
            if test := tests.get(grade_id(cell)):
                code = f"{lesson.test_setup}\n{test.source}"
                if run(TEST.format(code=code, names=[*lesson.exercises]), silent=True):
                    passed.add(test.id)
            if cell.cell_type == "code":
                run(cell.source)
    return passed


def compare(run, course, lesson, notebooks):
    """`notebooks` are pairs from `with_habits`."""
    for number, (notebook, _) in enumerate(notebooks):
        hand_in(course, lesson, str(number), notebook)
    grade(course, lesson.id)
    tests = {test.id for exercise in lesson.coded for test in exercise.tests}
    for number, (notebook, habits) in enumerate(notebooks):
        record = read_record(course, lesson.id, str(number))
        # A test that passes only with the model's help has not passed as it stands.
        in_grader = {test for test in tests if record.scores[test] and test not in record.outcomes}
        in_kernel = passed_in_kernel(run, course, lesson, notebook)
        yield Comparison(habits, in_kernel, in_grader, in_kernel == tests, record.cause)
