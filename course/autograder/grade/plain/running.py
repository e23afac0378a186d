"""Running a notebook's cells in a confined shell, as Run All would."""

import time
from collections.abc import Mapping

from autograder.errors import NeedsPerson
from autograder.grade.run import limits
from autograder.grade.run.kernel import Kernel, Ran
from autograder.grade.run.launchers import Launcher
from autograder.settings import Grading

# nbgrader gives no points to a test that writes to stderr, which a harmless warning would do.
# A filter would not do: packages add their own, and a test may need to catch a warning.
SILENCE_WARNINGS = "__import__('warnings').showwarning = lambda *args, **kwargs: None"


def run_cells(
    launcher: Launcher, settings: Grading, files: Mapping[str, bytes], cells: list[str], draw: bool
) -> list[Ran]:
    """After a statement that kills the process, the run starts again and that statement fails."""
    deadline = time.monotonic() + settings.seconds_per_notebook
    fatal: list[dict[int, str]] = [{} for _ in cells]
    while True:
        results: list[Ran] = []
        figures = limits.FIGURES * draw
        with Kernel(launcher, settings, files) as kernel:
            kernel.run(SILENCE_WARNINGS, counted=False)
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
