"""One call of a student's function, with everything about it that a check needs to know."""

import contextlib
import copy
import io
import linecache
import traceback
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from linreg.checks.encoding import encode


@dataclass(frozen=True)
class CallResult:
    result: Any = None  # encoded
    changed_argument: bool = False
    error: str = ""  # the name of the exception's type, if there was one
    error_text: str = ""
    raised_in: str = ""  # the innermost of the student's own functions
    line: str = ""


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
    data = [a for a in (*args, *kwargs.values()) if not isinstance(a, np.random.Generator)]
    before = encode(data)
    figures = set(plt.get_fignums())
    try:
        # Stock nbgrader scores a cell zero for anything on stderr, even a harmless warning.
        with warnings.catch_warnings(), contextlib.redirect_stderr(io.StringIO()), _no_showing():
            warnings.simplefilter("ignore")
            result = encode(function(*args, **kwargs))
        return CallResult(result, changed_argument=encode(data) != before)
    except (Exception, SystemExit) as error:
        return _crash(function, error)
    finally:
        for number in set(plt.get_fignums()) - figures:
            plt.close(number)


@contextlib.contextmanager
def _no_showing() -> Iterator[None]:
    """In a notebook `plt.show()` closes the figure, so a later `plt.gca()` would be blank."""
    show = plt.show
    vars(plt)["show"] = lambda *args, **kwargs: None
    try:
        yield
    finally:
        vars(plt)["show"] = show


def _crash(function: Callable[..., Any], error: BaseException) -> CallResult:
    notebook = getattr(function, "__globals__", None)
    raised_in = line = ""
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_globals is notebook:
            raised_in = frame.f_code.co_qualname.partition(".")[0]
            text = linecache.getline(frame.f_code.co_filename, number).strip()
            line = f"line {number}: `{text}`" if text else f"line {number}"
    kind = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
    return CallResult(error=kind, error_text=str(error)[:500], raised_in=raised_in, line=line)
