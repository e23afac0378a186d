"""A lesson's two runs: one that the tests reach into, and one whose outputs are kept.

A cell that runs after a test could print that test's inputs, or a model function that it was lent.
So outputs come only from a process that no test has touched.
"""

import functools
from typing import Any

from autograder.grade.repair.submission import Submission
from autograder.grade.run.channel import Stopped
from autograder.grade.run.kernel import Error
from autograder.grade.run.limits import Stop
from autograder.grade.run.proxy import Memory, Proxy
from autograder.grade.run.run_all import Bench, RunAll
from linreg.checks.encoding import decode
from linreg.checks.failures import Failure
from linreg.checks.messages import Kind, Slip

AFTER_A_HANG = 0.2  # the share of the time limit that is left to a function that has hung


class Undefined(Failure):
    """The run has not given the exercise's name an answer."""

    def __init__(self, name: str, was_attempted: bool) -> None:
        missing = Slip(f"It needs your answer to `{name}`.", Kind.OBSERVATION)
        slip = "Its cell fails before defining it." if was_attempted else missing
        super().__init__(f"`{name}` is not defined.", slip)
        self.name = name


class Session:
    def __init__(self, bench: Bench, submission: Submission) -> None:
        self._bench, self._submission = bench, submission
        self.tested = RunAll(bench, submission.steps)
        self._shown = RunAll(bench, submission.steps, for_outputs=True)
        self._own = [step for step in submission.steps if step.is_own]
        self._may_print = not all(step.code.only_defines for step in self._own)
        self._has_code = self._may_print or submission.has_work or bool(submission.answers)
        self._place = 0
        self._memories: dict[tuple[str, ...], Memory] = {}  # by a function and those it borrowed
        # By exercise: each way in which asking for its answer, or calling it, has failed.
        self.errors: dict[str, list[Error]] = {e.name: [] for e in bench.assignment.coded}

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        self.tested.close()
        self._shown.close()

    def begin(self) -> None:
        """If the code may print, run it for its outputs now. The tests' run skips what hung."""
        if self._may_print:
            self._take_outputs()
            self.tested.learn_from(self._shown)

    def finish(self) -> list[str]:
        """Give each of the student's steps its outputs, and return the notes on both runs."""
        if self._has_code and not self._may_print:  # Even a definition can show an error.
            self.tested.reach(len(self._submission.steps))
            if any(self.tested.ran[step].outputs for step in self._own):
                self.tested.close()
                self._take_outputs()
        return self._shown.notes + self.tested.notes

    def go_to(self, place: int, afresh: bool = False) -> None:
        """Make `answer` see the notebook after `place` steps; with `afresh`, in a new process."""
        self._place, self._memories = place, {}
        if afresh:
            self.tested.close()

    def answer(self, name: str, borrow: list[str], model: str) -> Any:
        """A question's value or a function's proxy, with the functions `borrow` from `model`."""
        reply = self._request(name, "focus", model=model, borrow=borrow) if self._has_code else {}
        if not reply.get("defined"):
            self.errors[name].append(Error("NameError", name))
            raise Undefined(name, was_attempted=name in self._submission.answers)
        if self._bench.assignment.exercises[name].kind == "function":
            memory = self._memories.setdefault((name, *borrow), {})
            return Proxy(name, functools.partial(self._request, name, "call"), memory)
        try:
            return decode(reply["value"])
        except Exception as error:
            raise Failure(f"`{name}` is not plain data.") from error

    def has_hung(self, name: str) -> bool:
        return any(error.stop is Stop.TIME for error in self.errors[name])

    def _take_outputs(self) -> None:
        self._shown.unready = self.errors.keys() - self._submission.answers.keys()
        self._shown.reach(self._submission.steps.index(self._own[-1]) + 1)
        self._shown.close()
        for step in self._own:
            step.outputs = self._shown.ran[step].outputs

    def _request(self, name: str, action: str, **details: Any) -> dict[str, Any]:
        kernel, share = self.tested.reach(self._place), AFTER_A_HANG if self.has_hung(name) else 1
        try:
            reply = kernel.ask(
                action, self._bench.settings.seconds_per_call * share, name=name, **details
            )
        except Stopped as stop:
            self.tested.close()
            self.errors[name].append(Error.of_stop(stop.cause))
            slip = Slip(stop.cause.value, Kind.OBSERVATION)
            raise Failure(f"`{name}` was stopped.", slip) from stop
        if error := reply.get("error"):
            self.errors[name].append(Error(str(error)[:100], str(reply.get("error_text"))[:500]))
        return reply
