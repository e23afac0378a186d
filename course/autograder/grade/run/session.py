"""One submission's process, brought back to the same state whenever its code kills it."""

import base64
import contextlib
import functools
import time
from typing import Any

from autograder.errors import GraderFault, NeedsPerson
from autograder.grade.repair.code import Statement, analyse
from autograder.grade.repair.rebuild import Step, Submission
from autograder.grade.run import limits
from autograder.grade.run.channel import TIMED_OUT, Channel, Stopped
from autograder.grade.run.launchers import Confined, Unconfined
from autograder.grade.run.proxy import Memory, Proxy
from autograder.lesson import Lesson
from autograder.settings import Grading
from linreg.checks.encoding import decode
from linreg.checks.failures import Failure

AFTER_A_HANG = 0.2  # the share of the time limit that is left to code that has already hung
SETUP_SECONDS = 60


class Session:
    def __init__(
        self,
        launcher: Confined | Unconfined,
        settings: Grading,
        lesson: Lesson,
        submission: Submission,
    ) -> None:
        self._launcher, self._settings = launcher, settings
        self._lesson, self._submission = lesson, submission
        self._deadline = time.monotonic() + settings.seconds_per_notebook
        self._stack = contextlib.ExitStack()
        self._channel: Channel | None = None
        self._fatal: dict[tuple[Step, Statement], str] = {}
        self._hung: set[str] = set()  # exercises, and "" for the notebook's own statements
        self._outputs_taken = False
        self._memory: Memory = {}
        self._memory_of: tuple[str, ...] = ()  # the function, and those that it borrowed

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def load(self) -> Channel:
        """Run the notebook, leaving out each statement that has killed the process."""
        while self._channel is None:
            child = self._stack.enter_context(self._launcher.start())
            self._channel = Channel(child, self._settings.memory_megabytes)
            self._stack.callback(self._channel.close)
            self._set_up(self._channel)
            with contextlib.suppress(Stopped):
                self._run_steps()
        # What is printed later could come from a hidden input, so it is never kept.
        self._outputs_taken = True
        return self._channel

    def answer(self, name: str, borrow: list[str], model: str) -> Any:
        """A question's value or a function's proxy, with the functions `borrow` from `model`."""
        if name not in self._submission.answers:
            raise Failure(f"`{name}` has no answer.", f"It needs your answer to `{name}`.")
        self.load()
        exercise = self._lesson.exercises[name]
        reply = self._request(name, "focus", model=model, borrow=borrow)
        if not reply.get("defined"):
            raise Failure(f"`{name}` is not defined.", "Its cell fails before defining it.")
        if exercise.kind == "function":
            if self._memory_of != (name, *borrow):
                self._memory_of, self._memory = (name, *borrow), {}
            return Proxy(name, functools.partial(self._request, name, "call"), self._memory)
        try:
            return decode(reply["value"])
        except Exception as error:
            raise Failure(f"`{name}` is not plain data.") from error

    def _request(self, name: str, action: str, **details: Any) -> dict[str, Any]:
        try:
            return self._ask(name, action, name=name, **details)
        except Stopped as stop:
            raise Failure(f"`{name}` was stopped.", f"It {stop}.") from stop

    def forget(self) -> None:
        """End the process. The next answer comes from a fresh one."""
        self._stack.close()
        self._channel = None

    def has_hung(self, name: str) -> bool:
        return name in self._hung

    @property
    def notes(self) -> list[str]:
        causes = dict.fromkeys(self._fatal.values())
        return [f"A statement was left out because it {cause}." for cause in causes]

    def _ask(self, culprit: str, action: str, /, **details: Any) -> dict[str, Any]:
        if time.monotonic() > self._deadline:
            raise NeedsPerson(f"it runs for over {self._settings.seconds_per_notebook:g} seconds")
        if self._channel is None:
            raise Stopped("had already been stopped")
        seconds = self._settings.seconds_per_call * (AFTER_A_HANG if culprit in self._hung else 1)
        try:
            return self._channel.ask(action, seconds, **details)
        except Stopped as stop:
            self.forget()
            if not self._launcher.healthy():
                raise GraderFault("the grader's fork server was stopped") from stop
            if str(stop) == TIMED_OUT:
                self._hung.add(culprit)
            raise

    def _set_up(self, channel: Channel) -> None:
        python = "\n".join(s.python for s in analyse(self._lesson.setup).statements)
        try:
            error = channel.ask("run", SETUP_SECONDS, python=python, keep={}, last=False)["error"]
        except Stopped as stop:
            error = f"it {stop}"
        if error:
            raise GraderFault(f"the setup cell failed in the student's process: {error}")

    def _run_steps(self) -> None:
        submission, figures = self._submission, limits.FIGURES
        for step in submission.steps:
            outputs = self._run_step(step, figures * (step.piece.origin != "course"))
            figures -= sum(output["output_type"] == "display_data" for output in outputs)
            if not self._outputs_taken:
                step.outputs = outputs
            if names := [name for name, last in submission.tested_after.items() if last is step]:
                try:
                    self._ask("", "snapshot", names=names)
                except Stopped as stop:
                    raise NeedsPerson(f"between two cells, its code {stop}") from stop

    def _run_step(self, step: Step, figures: int) -> list[dict[str, Any]]:
        keep = {
            name: self._lesson.exercises[name].kind == "function"
            for name, answer in self._submission.answers.items()
            if answer is step
        }
        statements = step.code.statements
        text, errors, pictures = "", [step.code.error], []
        for statement in statements:
            if cause := self._fatal.get((step, statement)):
                errors.append(f"Line {statement.line} {cause}.")
                continue
            last = statement is statements[-1]
            try:
                reply = self._ask(
                    "", "run", python=statement.python, keep=keep, last=last, figures=figures
                )
            except Stopped as stop:
                self._fatal[step, statement] = str(stop)
                raise
            text = (text + str(reply.get("output")))[: limits.OUTPUT_CHARACTERS]
            if error := reply.get("error"):
                errors.append(f"Line {statement.line}: {str(error)[:600]}")
            pictures = found[:figures] if isinstance(found := reply.get("pictures"), list) else []
        return _outputs(text, [*filter(None, errors)][:10], pictures)


def _outputs(text: str, errors: list[str], pictures: list[Any]) -> list[dict[str, Any]]:
    """A cell's outputs in Jupyter's format: only ever text and PNG, so never a script."""
    outputs: list[dict[str, Any]] = [
        {"output_type": "stream", "name": name, "text": content}
        for name, content in (("stdout", text), ("stderr", "\n".join(errors)))
        if content
    ]
    for picture in pictures:
        with contextlib.suppress(ValueError):
            if len(png := base64.b64decode(str(picture))) < 2**20:
                data = {"image/png": base64.b64encode(png).decode()}
                outputs.append({"output_type": "display_data", "data": data, "metadata": {}})
    return outputs
