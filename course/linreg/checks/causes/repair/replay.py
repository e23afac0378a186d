"""Runs versions of a student's function on a check's examples, within a budget of time."""

import ast
import contextlib
import copy
import io
import math
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np
import pandas as pd

from linreg.checks.causes.code import Code
from linreg.checks.compare import as_numbers
from linreg.checks.encoding import decode, encode
from linreg.checks.failures import Example
from linreg.checks.sources import Namespace

# A changed copy of code with such a word could draw, wait, or harm a file.
EFFECTS = {
    *("plt", "sns", "plot", "display", "input", "sleep", "get_ipython", "exec", "eval"),
    *("os", "shutil", "subprocess", "unlink", "write", "writelines", "write_text", "write_bytes"),
    *("save", "savez", "savetxt", "dump", "to_csv", "to_json", "to_pickle", "to_excel"),
}
FEW_LINES = 150  # a call that runs no more than this is not looping
SECONDS_A_CALL = 0.004  # A looping call gets this, plus three times the student's own time.

Change = Callable[[list[Any]], list[Any]]


class _Abandoned(BaseException):
    """Not an `Exception`, so that the student's own `except` lets it through."""


def is_safe(code: Code) -> bool:
    catches_all = any(handler.type is None for handler in code.all(ast.ExceptHandler))
    return not (code.words & EFFECTS or catches_all and code.all(ast.While))


def _is_finite(variables: dict[str, Any]) -> bool:
    """`variables` are those of NumPy's `lstsq` or `svd`, which call their arrays a and b."""
    arrays = (as_numbers(variables.get(name, 0)) for name in "ab")
    return all(array is None or (np.abs(array) < 1e150).all() for array in arrays)


class Replay:
    def __init__(self, name: str, notebook: Namespace, deadline: float) -> None:
        self._name, self._notebook = name, notebook
        self._deadline = deadline  # in this thread's processor time
        self.scratch = {**notebook, "_np": np}  # where the changed versions are defined
        self._own_seconds = 0.0  # what one call of the student's own version takes
        self._stop = 0.0  # when to abandon the present call
        self.own_result: Any = None  # what the student's own version gave when run again
        self._lines = 0  # run so far in the present call
        self._originals: dict[Code, Any] = {}
        self._files: dict[Path, Path] = {}

    @property
    def has_time(self) -> bool:
        return time.thread_time() + self._own_seconds < self._deadline

    @contextlib.contextmanager
    def prepared(self, codes: Sequence[Code], examples: Sequence[Example]) -> Iterator[None]:
        """Nothing that runs inside this prints, warns or changes the notebook's variables."""
        with contextlib.ExitStack() as stack:
            for quiet in contextlib.redirect_stdout, contextlib.redirect_stderr:
                stack.enter_context(quiet(io.StringIO()))
            stack.enter_context(warnings.catch_warnings(action="ignore"))
            for path, content in (item for e in examples for item in e.files.items()):
                folder = stack.enter_context(tempfile.TemporaryDirectory())
                self._files[path] = Path(folder, path.name)
                self._files[path].write_bytes(content)
            for code in codes:
                for name in {read.id for read in code.outside} & self.scratch.keys():
                    self.scratch[name] = self._copy(self.scratch[name])
            for code in codes:
                self.define(code.source)
                self._originals[code] = self.scratch.get(code.name)
            yield

    def restore(self, code: Code) -> None:
        """Go back to the student's own version of a function."""
        self.scratch[code.name] = self._originals[code]

    def define(self, source: str | bytes) -> bool:
        try:
            exec(compile(source, "<repair>", "exec", dont_inherit=True), self.scratch)
        except Exception:
            return False
        return True

    def result(self, example: Example, change: Change = list, patient: bool = False) -> Any:
        """What the function now returns, or None if it crashes or takes too long.

        `change` alters the inputs first. A `patient` call may take all the time that is left.
        """
        values = change([*map(self._copy, example.inputs)])
        args, named = values[: len(example.args)], values[len(example.args) :]
        self._lines = 0
        allowed = math.inf if patient else SECONDS_A_CALL + 3 * self._own_seconds
        self._stop = min(time.thread_time() + allowed, self._deadline)
        tracer = sys.gettrace()
        sys.settrace(self._on_call)
        try:
            result = self.scratch[self._name](
                *args, **dict(zip(example.kwargs, named, strict=True))
            )
            return decode(encode(result))
        except (Exception, SystemExit, _Abandoned):
            return None
        finally:
            sys.settrace(tracer)

    def set_pace(self, example: Example) -> None:
        """Time the student's own version, to know how long to allow the changed ones."""
        start = time.thread_time()
        self.own_result = self.result(example, patient=True)
        self._own_seconds = time.thread_time() - start

    def passes(self, examples: Sequence[Example], change: Change = list) -> bool:
        return all(e.accepts(self.result(e, change, patient=True)) for e in examples)

    def _copy(self, value: Any) -> Any:
        if isinstance(value, Path):
            return self._files.get(value, value)
        if isinstance(value, np.ndarray | pd.DataFrame | pd.Series | list | dict | set):
            return value.copy()
        return copy.deepcopy(value) if isinstance(value, np.random.Generator) else value

    def _on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        if frame.f_code.co_name in ("lstsq", "svd") and not _is_finite(frame.f_locals):
            raise _Abandoned  # LAPACK would complain on the terminal, or never return
        # Otherwise only the student's own lines are stopped: a library could be left half changed.
        own = frame.f_globals is self.scratch or frame.f_globals is self._notebook
        return self._on_line if own else None

    def _on_line(self, frame: FrameType, event: str, arg: Any) -> Any:
        self._lines += 1
        if self._lines > FEW_LINES and self._lines % 16 == 0 and time.thread_time() > self._stop:
            raise _Abandoned
        return self._on_line
