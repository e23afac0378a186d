"""Keeps a `print` left in a student's function from flooding the notebook."""

import contextlib
import sys
from collections.abc import Collection
from typing import Any

MOST_LINES = 20
ADVICE = (
    f"… and so on: only the first {MOST_LINES} lines are shown. "
    "Take the `print` out of `{}` once you no longer need it.\n"
)


class _Limited:
    def __init__(self, stream: Any, functions: Collection[str]) -> None:
        self._stream, self._functions = stream, functions
        self._lines = 0

    def write(self, text: str) -> int:
        writer = sys._getframe(1).f_code.co_qualname.partition(".")[0]
        if writer not in self._functions:
            return self._stream.write(text)
        if self._lines < MOST_LINES:
            self._stream.write(text)
            self._lines = min(self._lines + text.count("\n"), MOST_LINES)
        elif self._lines == MOST_LINES:
            self._stream.write(ADVICE.format(writer))
            self._lines += 1
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def limited_printing(functions: Collection[str]) -> contextlib.AbstractContextManager[Any]:
    """Within this, the named functions print only their first lines. Other code prints freely."""
    stream: Any = _Limited(sys.stdout, functions)
    return contextlib.redirect_stdout(stream)
