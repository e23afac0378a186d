"""A limit on the processor time that the grader itself spends parsing a student's text.

The parsers of Markdown, LaTeX and IPython's syntax all have inputs that take them minutes.
"""

import contextlib
import signal
import sys
import threading
import time
from collections.abc import Iterator

REPEAT_SECONDS = 0.2


class OutOfTime(BaseException):
    """Not an `Exception`, which the interrupted library might catch."""


class Allowance:
    """Seconds that several pieces of work share. Waiting for a busy processor uses none."""

    def __init__(self, seconds: float) -> None:
        self._left = seconds

    @contextlib.contextmanager
    def spending(self) -> Iterator[None]:
        """Raises `OutOfTime`. On Windows and in threads, work that has begun runs to its end."""
        if self._left <= 0:
            raise OutOfTime
        began = time.thread_time()
        try:
            with _interrupted_after(self._left):
                yield
        except OutOfTime:
            self._left = 0
            raise
        finally:
            self._left -= time.thread_time() - began


@contextlib.contextmanager
def _interrupted_after(seconds: float) -> Iterator[None]:
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(signal.SIGPROF, _interrupt)
    try:
        # The signal repeats, since Python ignores an exception in a finaliser or a callback.
        signal.setitimer(signal.ITIMER_PROF, seconds, REPEAT_SECONDS)
        yield
        # Also stopped here, since a signal during `finally` would leave the timer running.
        signal.setitimer(signal.ITIMER_PROF, 0)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _interrupt(*_: object) -> None:
    raise OutOfTime
