"""Running a notebook's cells in order, and starting again whenever their code kills the process."""

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from autograder.assignment import Assignment
from autograder.errors import GraderFault, NeedsPerson
from autograder.grade.repair.pieces import Piece
from autograder.grade.run import limits
from autograder.grade.run.channel import Stopped
from autograder.grade.run.kernel import Error, Kernel, Ran
from autograder.grade.run.launchers import Launcher
from autograder.grade.run.limits import Stop
from autograder.settings import Grading

SETUP_SECONDS = 60
WHOLE_CELL = 0  # statements are numbered from 1


@dataclass(frozen=True)
class Bench:
    """Where a notebook runs."""

    launcher: Launcher
    settings: Grading
    assignment: Assignment
    files: Mapping[str, bytes]  # in its working folder, by their paths there


class RunAll:
    """Like Jupyter's Run All. An error ends its cell or, in a lesson, only its own statement.

    A run is either `for_outputs`, and draws figures, or for the tests. Only the second kind has a
    plain assignment's hidden tests, since a later cell could print them.
    """

    def __init__(self, bench: Bench, steps: Sequence[Piece], for_outputs: bool = False) -> None:
        self._bench, self._steps, self._for_outputs = bench, steps, for_outputs
        self._deadline = time.monotonic() + bench.settings.seconds_per_notebook
        self._kernel: Kernel | None = None
        self._done = 0  # steps
        self.ran: dict[Piece, Ran] = {}
        self.fatal: dict[Piece, dict[int, Stop]] = defaultdict(dict)  # what killed a process
        self.unready: set[str] = set()  # the exercises for which `lab.ready` is false

    def __enter__(self) -> "RunAll":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def reach(self, place: int) -> Kernel:
        """A process that has run `place` steps, skipping statements that killed an earlier one."""
        if self._done > place:
            self.close()
        while True:
            if time.monotonic() > self._deadline:
                most = self._bench.settings.seconds_per_notebook
                raise NeedsPerson(f"it runs for over {most:g} seconds")
            self._kernel = self._kernel or self._start()
            if self._done == place:
                return self._kernel
            self._run_next(self._kernel)

    def learn_from(self, other: "RunAll") -> None:
        """Leave out what killed another run, so that a hang is waited for only once."""
        same = (step for step in other.fatal if not step.with_hidden_tests)
        self.fatal.update({step: dict(other.fatal[step]) for step in same})

    def close(self) -> None:
        """End the process. The next one starts from the top."""
        if self._kernel:
            self._kernel.close()
        self._kernel, self._done = None, 0

    @property
    def notes(self) -> list[str]:
        stops = (stop for each in self.fatal.values() for stop in each.values())
        return [f"A statement was left out. {stop.value}" for stop in stops]

    def _start(self) -> Kernel:
        bench, assignment = self._bench, self._bench.assignment
        kernel = Kernel(bench.launcher, bench.settings, bench.files, assignment.uses_kit)
        self._kernel = kernel  # so that it is closed even if what follows fails
        try:
            if assignment.plain:
                kernel.ask("begin_plain", SETUP_SECONDS)
                return kernel
            exercises = {e.name: e.kind == "function" for e in assignment.coded}
            kernel.ask("begin_lesson", SETUP_SECONDS, exercises=exercises)
        except Stopped as stop:
            raise GraderFault(f"the student's process did not start. {stop}") from stop
        ran = kernel.run(assignment.setup, counted=False, seconds=SETUP_SECONDS)
        if error := ran.stopped or next(iter(ran.errors), None):
            raise GraderFault(f"the setup cell failed for the student ({error.name}: {error.text})")
        return kernel

    def _run_next(self, kernel: Kernel) -> None:
        step, plain = self._steps[self._done], self._bench.assignment.plain
        fatal, is_shown = self.fatal[step], self._for_outputs and (step.is_own or plain)
        if WHOLE_CELL in fatal:
            ran = Ran(errors=[Error.of_stop(fatal[WHOLE_CELL])])
        else:
            ran = kernel.run(
                not self._for_outputs and step.with_hidden_tests or step.cell.source,
                figures=self._figures_left() if is_shown else 0,
                carry_on=not plain,
                left_out=fatal,
                unready=[*self.unready],
            )
        if (error := ran.stopped) and error.stop:
            culprit = WHOLE_CELL if error.statement in fatal else error.statement
            if plain and culprit == WHOLE_CELL:  # Then the results of its tests cannot be trusted.
                raise NeedsPerson(f"its code was stopped outside any one statement. {error.text}")
            fatal[culprit] = error.stop
            self.close()
        else:
            self.ran[step] = ran
            self._done += 1

    def _figures_left(self) -> int:
        earlier = (self.ran[step] for step in self._steps[: self._done])
        drawn = sum("image/png" in each.get("data", {}) for ran in earlier for each in ran.outputs)
        return limits.FIGURES - drawn
