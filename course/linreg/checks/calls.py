"""One call of a student's function, with everything about it that a check needs to know."""

import contextlib
import copy
import io
import linecache
import re
import traceback
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any
from unittest import mock

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from linreg.checks.encoding import encode
from linreg.checks.quoting import kind_of


@dataclass(frozen=True)
class CallResult:
    result: Any = None  # as `encode` gives it
    changed_argument: bool = False
    error: str = ""  # the name of the exception's type, if there was one
    error_text: str = ""
    raised_in: str = ""  # the innermost of the student's own functions
    line: str = ""
    values: str = ""  # the kinds and shapes of the variables in that line

    @classmethod
    def from_reply(cls, reply: Mapping[str, Any]) -> "CallResult":
        """Rebuild one that the student's process has sent, without trusting its types or sizes."""
        texts = {f.name: str(reply.get(f.name, ""))[:500] for f in fields(cls) if f.type is str}
        return cls(reply.get("result"), bool(reply.get("changed_argument")), **texts)


class Remote(ABC):
    """A function that lives in another process."""

    __name__: str

    @abstractmethod
    def try_call(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> CallResult: ...


def try_call(
    function: Callable[..., Any], args: Sequence[Any], kwargs: Mapping[str, Any]
) -> CallResult:
    """Call `function` on copies of the arguments, and close any figure that it opens."""
    if isinstance(function, Remote):
        return function.try_call(args, kwargs)
    args, kwargs = [*map(copy.deepcopy, args)], copy.deepcopy(kwargs)
    changed = _watch([*args, *kwargs.values()])
    figures = set(plt.get_fignums())
    try:
        # Stock nbgrader scores a cell zero for anything on stderr, even a harmless warning.
        with warnings.catch_warnings(), contextlib.redirect_stderr(io.StringIO()), _no_showing():
            warnings.simplefilter("ignore")
            result = encode(function(*args, **kwargs))
        return CallResult(result, changed_argument=changed())
    except (Exception, SystemExit) as error:
        return _crash(function, error)
    finally:
        for number in set(plt.get_fignums()) - figures:
            plt.close(number)


def _watch(arguments: Sequence[Any]) -> Callable[[], bool]:
    """A function that tells whether any argument has changed. Generators are allowed to."""
    # Comparing a wide table with its copy is much quicker than encoding it twice.
    tables = [(a, a.copy()) for a in arguments if isinstance(a, pd.DataFrame)]
    others = [a for a in arguments if not isinstance(a, pd.DataFrame | np.random.Generator)]
    before = encode(others)
    return lambda: encode(others) != before or not all(old.equals(now) for now, old in tables)


@contextlib.contextmanager
def _no_showing() -> Iterator[None]:
    """Disable `plt.show()`, which closes the figure and would leave a later `plt.gca()` blank.

    Nobody sees the figure, so it is not painted either: that is most of a seaborn heatmap's time.
    """

    def nothing(*args: Any, **kwargs: Any) -> None:
        pass

    with mock.patch.object(plt, "show", nothing), mock.patch.object(Figure, "draw", nothing):
        yield


def _crash(function: Callable[..., Any], error: BaseException) -> CallResult:
    notebook = getattr(function, "__globals__", None)
    raised_in = line = values = ""
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_globals is notebook:
            raised_in = frame.f_code.co_qualname.partition(".")[0]
            text = linecache.getline(frame.f_code.co_filename, number).strip()
            line = f"line {number}: `{text}`" if text else f"line {number}"
            values = _values_in(text, {**frame.f_globals, **frame.f_locals})
    kind = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
    return CallResult(None, False, kind, str(error)[:500], raised_in, line, values)


def _values_in(line: str, variables: Mapping[str, Any]) -> str:
    names = dict.fromkeys(re.findall(r"(?<![\w.\"'])[^\W\d]\w*", line.partition("#")[0]))
    kinds = {name: kind_of(variables[name]) for name in names if name in variables}
    return ", ".join([f"`{name}` is {kind}" for name, kind in kinds.items() if kind][:6])
