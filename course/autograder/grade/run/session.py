"""One submission's two runs: one that the tests reach into, and one whose outputs are kept.

A cell that runs after a test could print that test's inputs, or a model function that it was lent.
So outputs come only from a process that no test has touched.
"""

import functools
from typing import Any

from autograder.assignment import Assignment
from autograder.grade.repair.rebuild import Submission
from autograder.grade.repair.skipping import Step
from autograder.grade.run.channel import TIMED_OUT, Stopped
from autograder.grade.run.kernel import Error
from autograder.grade.run.launchers import Launcher
from autograder.grade.run.limits import STOPPED
from autograder.grade.run.proxy import Memory, Proxy
from autograder.grade.run.run_all import RunAll
from autograder.settings import Grading
from linreg.checks.encoding import decode
from linreg.checks.failures import Failure
from linreg.checks.messages import Kind, Slip

AFTER_A_HANG = 0.2  # the share of the time limit that is left to a function that has hung


class Undefined(Failure):
    """The run has not given the exercise's name an answer."""


class Session:
    def __init__(
        self, launcher: Launcher, settings: Grading, assignment: Assignment, submission: Submission
    ) -> None:
        self._settings, self._assignment, self._submission = settings, assignment, submission
        self._tested = RunAll(launcher, settings, assignment, submission)
        self._shown = RunAll(launcher, settings, assignment, submission)
        self._own = [step for step in submission.steps if step.is_own]
        self._place = 0
        self._hung: set[str] = set()
        self._memories: dict[tuple[str, ...], Memory] = {}  # by a function and those it borrowed
        # By exercise: each way in which a call of its function has raised or been stopped.
        self.crashes: dict[str, set[Error]] = {name: set() for name in assignment.exercises}
        self.undefined: set[str] = set()  # the exercises that had no answer when last asked for

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        self._tested.close()
        self._shown.close()

    def begin(self) -> None:
        """Take the outputs first where some are likely, so that a hang is waited for only once."""
        if not all(step.code.only_defines for step in self._own):
            self._take_outputs()
            self._tested.fatal.update({k: dict(v) for k, v in self._shown.fatal.items()})

    def finish(self) -> list[str]:
        """Give each of the student's steps its outputs, and return the notes on both runs."""
        if not self._shown.ran and self._has_work():
            self._tested.reach(len(self._submission.steps))
            if any(self._tested.ran[step].outputs for step in self._own):
                self._tested.close()
                self._take_outputs()
        runs = (self._shown, self._tested)
        causes = (cause for run in runs for each in run.fatal.values() for cause in each.values())
        return [f"A statement was left out. {cause}" for cause in causes]

    def go_to(self, place: int, afresh: bool = False) -> None:
        """The next answers are those in force after this many steps."""
        self._place, self._memories = place, {}
        if afresh:
            self._tested.close()

    def failed_its_check(self, name: str) -> None:
        self._tested.unready.add(name)

    def answer(self, name: str, borrow: list[str], model: str) -> Any:
        """A question's value or a function's proxy, with the functions `borrow` from `model`."""
        reply = self._request(name, "focus", model=model, borrow=borrow) if self._has_work() else {}
        self.undefined.discard(name)
        if not reply.get("defined"):
            self.undefined.add(name)
            if name in self._submission.answers:
                raise Undefined(f"`{name}` is not defined.", "Its cell fails before defining it.")
            slip = Slip(f"It needs your answer to `{name}`.", Kind.OBSERVATION)
            raise Undefined(f"`{name}` has no answer.", slip)
        if self._assignment.exercises[name].kind == "function":
            memory = self._memories.setdefault((name, *borrow), {})
            return Proxy(name, functools.partial(self._request, name, "call"), memory)
        try:
            return decode(reply["value"])
        except Exception as error:
            raise Failure(f"`{name}` is not plain data.") from error

    def has_hung(self, name: str) -> bool:
        return name in self._hung

    def errors(self) -> list[tuple[Step, Error]]:
        """Those of the cells that ran between the tests."""
        return [(step, error) for step, ran in self._tested.ran.items() for error in ran.errors]

    def _has_work(self) -> bool:
        return bool(self._submission.answers) or not all(s.code.only_defines for s in self._own)

    def _take_outputs(self) -> None:
        self._shown.unready = self._assignment.exercises.keys() - self._submission.answers.keys()
        self._shown.reach(self._submission.steps.index(self._own[-1]) + 1, draw=True)
        self._shown.close()
        for step in self._own:
            step.outputs = self._shown.ran[step].outputs

    def _request(self, name: str, action: str, **details: Any) -> dict[str, Any]:
        kernel = self._tested.reach(self._place)
        seconds = self._settings.seconds_per_call * (AFTER_A_HANG if name in self._hung else 1)
        try:
            reply = kernel.ask(action, seconds, name=name, **details)
        except Stopped as stop:
            self._tested.close()
            if str(stop) == TIMED_OUT:
                self._hung.add(name)
            self.crashes[name].add(Error(STOPPED, f"It {stop}.", frozenset()))
            raise Failure(f"`{name}` was stopped.", Slip(f"It {stop}.", Kind.OBSERVATION)) from stop
        if error := reply.get("error"):
            text = str(reply.get("error_text"))[:500]
            self.crashes[name].add(Error(str(error)[:100], text, frozenset()))
        return reply
