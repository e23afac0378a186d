"""A submission's cells, run in order and brought back whenever their code kills the process."""

import time
from collections import defaultdict

from autograder.assignment import Assignment
from autograder.errors import GraderFault, NeedsPerson
from autograder.grade.repair.rebuild import Submission
from autograder.grade.repair.skipping import Step
from autograder.grade.run import limits
from autograder.grade.run.channel import Stopped
from autograder.grade.run.kernel import Error, Kernel, Ran
from autograder.grade.run.launchers import Launcher
from autograder.settings import Grading

SETUP_SECONDS = 60
WHOLE_CELL = 0  # statements are numbered from 1


class RunAll:
    """Like Jupyter's Run All, except that an error costs only its own statement."""

    def __init__(
        self, launcher: Launcher, settings: Grading, assignment: Assignment, submission: Submission
    ) -> None:
        self._launcher, self._settings = launcher, settings
        self._assignment, self._submission = assignment, submission
        self._deadline = time.monotonic() + settings.seconds_per_notebook
        self._kernel: Kernel | None = None
        self._done = 0  # steps
        self.ran: dict[Step, Ran] = {}
        self.fatal: dict[Step, dict[int, str]] = defaultdict(dict)  # causes, by statement
        self.unready: set[str] = set()  # the exercises for which `lab.ready` is false

    def reach(self, place: int, draw: bool = False) -> Kernel:
        """A process that has run this many steps, less each statement that has killed one."""
        if self._done > place:
            self.close()
        while True:
            if time.monotonic() > self._deadline:
                most = self._settings.seconds_per_notebook
                raise NeedsPerson(f"it runs for over {most:g} seconds")
            self._kernel = self._kernel or self._start()
            if self._done == place:
                return self._kernel
            self._run_next(self._kernel, draw)

    def close(self) -> None:
        """End the process. The next one starts from the top."""
        if self._kernel:
            self._kernel.close()
        self._kernel, self._done = None, 0

    def _start(self) -> Kernel:
        kernel = self._kernel = Kernel(self._launcher, self._settings)
        exercises = {e.name: e.kind == "function" for e in self._assignment.coded}
        try:
            kernel.ask("follow", SETUP_SECONDS, exercises=exercises)
        except Stopped as stop:
            raise GraderFault(f"the student's process {stop} before any cell ran") from stop
        ran = kernel.run(self._assignment.setup, counted=False, seconds=SETUP_SECONDS)
        if cause := ran.stopped or "".join(f"{e.name}: {e.text}" for e in ran.errors):
            raise GraderFault(f"the setup cell failed in the student's process: {cause}")
        return kernel

    def _run_next(self, kernel: Kernel, draw: bool) -> None:
        step = self._submission.steps[self._done]
        fatal = self.fatal[step]
        if WHOLE_CELL in fatal:
            ran = Ran(errors=[Error(limits.STOPPED, fatal[WHOLE_CELL], step.code.binds)])
        else:
            ran = kernel.run(
                step.piece.cell.source,
                figures=self._figures_left() if draw and step.is_own else 0,
                carry_on=True,
                left_out=fatal,
                checked=[k for k, place in self._submission.places.items() if place <= self._done],
                unready=[*self.unready],
            )
        if ran.stopped:
            fatal[WHOLE_CELL if ran.statement in fatal else ran.statement] = f"It {ran.stopped}."
            self.close()
        else:
            self.ran[step] = ran
            self._done += 1

    def _figures_left(self) -> int:
        earlier = (self.ran[step] for step in self._submission.steps[: self._done])
        drawn = sum("image/png" in each.get("data", {}) for ran in earlier for each in ran.outputs)
        return limits.FIGURES - drawn
