"""Running a notebook's cells in a confined shell, as Run All would."""

import time
from collections.abc import Mapping
from typing import NamedTuple

from autograder.errors import NeedsPerson
from autograder.grade.run import limits
from autograder.grade.run.kernel import Kernel, Ran
from autograder.grade.run.launchers import Launcher
from autograder.settings import Grading

# nbgrader gives no points to a test that writes to stderr, which a harmless warning would do.
# A filter would not do: packages add their own, and a test may need to catch a warning.
SILENCE_WARNINGS = "__import__('warnings').showwarning = lambda *args, **kwargs: None"
# Packages are loaded here beforehand. In Jupyter a module beside the notebook would hide one, and
# `linreg` would not have set the style of plots. The seed is none that a task would ask for.
AS_IN_A_NEW_KERNEL = """import matplotlib, numpy, os, random, sys
matplotlib.rc_file_defaults()
random.seed(736_194_058), numpy.random.seed(736_194_058)
own = [n for n in os.listdir() if n.endswith(".py") or os.path.isfile(f"{n}/__init__.py")]
own = {name.removesuffix(".py") for name in own} - sys.stdlib_module_names | {"linreg"}
for name in [name for name in sys.modules if name.partition(".")[0] in own]:
    del sys.modules[name]
sys.path.insert(sys.path.index(os.path.dirname(os.__file__)) + 1, "")"""


class Folder(NamedTuple):
    """What a run finds in its working folder."""

    files: Mapping[str, bytes]
    course_data: bool


def run_cells(
    launcher: Launcher, settings: Grading, folder: Folder, cells: list[str], draw: bool
) -> list[Ran]:
    """After a statement that kills the process, the run starts again and that statement fails."""
    deadline = time.monotonic() + settings.seconds_per_notebook
    fatal: list[dict[int, str]] = [{} for _ in cells]
    while True:
        results: list[Ran] = []
        figures = limits.FIGURES * draw
        with Kernel(launcher, settings, *folder) as kernel:
            kernel.run(f"{SILENCE_WARNINGS}\nexec({AS_IN_A_NEW_KERNEL!r}, {{}})", counted=False)
            for source, left_out in zip(cells, fatal, strict=True):
                if time.monotonic() > deadline:
                    raise NeedsPerson(f"it runs for over {settings.seconds_per_notebook:g} seconds")
                ran = kernel.run(source, figures=figures, left_out=left_out)
                if ran.stopped and ran.statement in left_out:
                    raise NeedsPerson(f"outside any one statement, its code {ran.stopped}")
                if ran.stopped:
                    left_out[ran.statement] = f"It {ran.stopped}."
                    break
                figures -= sum("image/png" in output.get("data", {}) for output in ran.outputs)
                results.append(ran)
            else:
                return results
