"""A confined IPython shell, seen from outside: it runs cells, and answers requests about them."""

import base64
import contextlib
import shutil
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from autograder.errors import GraderFault
from autograder.grade.run import limits
from autograder.grade.run.channel import Channel, Stopped
from autograder.grade.run.launchers import Launcher
from autograder.grade.run.limits import Stop
from autograder.settings import Grading

Output = dict[str, Any]


@dataclass(frozen=True)
class Error:
    name: str  # of the exception's type
    text: str
    statement: int = 0  # its number in the cell, from 1; 0 if none was begun
    stop: Stop | None = None  # if it is no exception, but a limit that ended the process

    @classmethod
    def of_stop(cls, stop: Stop, statement: int = 0) -> "Error":
        return cls(limits.STOPPED, stop.value, statement, stop)


@dataclass(frozen=True)
class Ran:
    """What became of a cell. A process that was stopped is gone, and so are the cell's outputs."""

    outputs: list[Output] = field(default_factory=list)  # only text and PNG, so never a script
    errors: list[Error] = field(default_factory=list)
    stopped: Error | None = None


class Kernel:
    """Its working folder holds `files` by their relative paths, and usually the course's `data/`.

    A launcher serves one kernel at a time.
    """

    def __init__(
        self,
        launcher: Launcher,
        settings: Grading,
        files: Mapping[str, bytes] | None = None,
        course_data: bool = True,
    ) -> None:
        self._launcher, self._seconds = launcher, settings.seconds_per_call
        with contextlib.ExitStack() as stack:
            child = stack.enter_context(launcher.start())
            if not course_data:
                shutil.rmtree(child.scratch / "data", ignore_errors=True)
            for name, content in (files or {}).items():
                child.add_file(name, content)
            self._channel = Channel(child, settings.memory_megabytes)
            stack.callback(self._channel.close)
            self.close = stack.pop_all().close

    def __enter__(self) -> "Kernel":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def run(
        self,
        source: str,
        *,
        figures: int = limits.FIGURES,
        carry_on: bool = False,
        left_out: Mapping[int, Stop] | None = None,
        **details: Any,
    ) -> Ran:
        """Run a cell, and draw at most `figures` figures. With `carry_on`, no error ends it.

        `left_out` maps the numbers of statements to skip to the `Stop` that each is to report.
        """
        texts = {number: stop.value for number, stop in (left_out or {}).items()}
        details |= {"figures": figures, "carry_on": carry_on, "left_out": texts}
        try:
            reply = self.ask("run", source=source, **details)
        except Stopped as stop:
            return Ran(stopped=Error.of_stop(stop.cause, stop.statement))
        return _ran(reply.get("outputs"), figures, left_out or {})

    def ask(self, action: str, seconds: float = 0, **details: Any) -> dict[str, Any]:
        """The reply of a method of `student.Notebook`. After `Stopped`, the process is gone."""
        try:
            return self._channel.ask(action, seconds or self._seconds, **details)
        except Stopped as stop:
            self.close()
            if not self._launcher.healthy():
                raise GraderFault("the grader's fork server was stopped") from stop
            raise


def _ran(claimed: Any, figures: int, left_out: Mapping[int, Stop]) -> Ran:
    """Outputs in Jupyter's format, built afresh since student code can send anything."""
    ran, counts, written = Ran(), Counter[str](), Counter[str]()
    for output in claimed if isinstance(claimed, list) else []:
        match output:
            case {"ename": str(name), "evalue": str(text), "line": int(line), "number": int(at)}:
                if len(ran.errors) < limits.ERRORS:
                    error = Error(_valid(name, 100), _valid(text, 500), at, left_out.get(at))
                    ran.errors.append(error)
                    ran.outputs.append(_error_output(error, line))
            case {"text": str(text)} if counts[kind := _kind(output)] < limits.OUTPUTS:
                text = _valid(text, limits.OUTPUT_CHARACTERS - written[kind])
                png = _png(output.get("png")) if figures > 0 else ""
                counts[kind] += 1
                written[kind] += len(text)
                figures -= bool(png)
                ran.outputs.append(_output(kind, text, png))
    return ran


def _valid(text: str, most: int) -> str:
    return text[:most].encode(errors="replace").decode()


def _png(claimed: Any) -> str:
    with contextlib.suppress(ValueError, TypeError):
        if len(png := base64.b64decode(claimed)) < 2**20:
            return base64.b64encode(png).decode()
    return ""


def _error_output(error: Error, line: int) -> Output:
    place = f"Line {line}: " if line else ""
    details = {"ename": error.name, "evalue": error.text}
    return {"output_type": "error", **details, "traceback": [f"{place}{error.name}: {error.text}"]}


def _kind(claimed: Output) -> str:
    if claimed.get("name") in ("stdout", "stderr"):
        return claimed["name"]
    return "execute_result" if claimed.get("output_type") == "execute_result" else "display_data"


def _output(kind: str, text: str, png: str) -> Output:
    if kind in ("stdout", "stderr"):
        return {"output_type": "stream", "name": kind, "text": text}
    shown = {"data": {"text/plain": text} | ({"image/png": png} if png else {}), "metadata": {}}
    if kind == "execute_result":
        return {"output_type": kind, "execution_count": None, **shown}
    return {"output_type": kind, **shown}
