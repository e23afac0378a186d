"""Requests to a student's process, under a watch on its time, memory, threads and disk.

A request is a pickle. A reply is a line of JSON, since loading a pickle can run its author's code.
"""

import contextlib
import json
import pickle
import sys
import threading
import time
from typing import Any

import psutil

from autograder.errors import GraderFault
from autograder.grade.run import limits
from autograder.grade.run.launchers import Child
from autograder.grade.run.limits import Stop

TICK = 0.05  # seconds
START_SECONDS = 120
STARVED = "the machine was too busy to run the student's code"


class Stopped(Exception):
    """The student's code crashed its process, or passed a limit and was killed."""

    def __init__(self, cause: Stop, line: bytes) -> None:
        super().__init__(cause.value)
        self.cause = cause
        # The reply to a cell begins with a space for each statement that was begun.
        self.statement = len(line) - len(line.lstrip(b" "))


class _Clock:
    """Times a request. Waiting for a busy machine's processor is not charged to the student."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._began = seconds, time.monotonic()
        self._spent = 0.0
        self._busy: float | None = None
        self.starved = False

    def has_run_out(self, process: psutil.Process) -> bool:
        """Called once a tick."""
        busy, passed = sum(process.cpu_times()[:2]), time.monotonic() - self._began
        self._spent += max(TICK * _sleeps(process), 0 if self._busy is None else busy - self._busy)
        self._busy, self.starved = busy, passed > 60 * self._seconds
        # Only Linux tells a sleeping process from one that waits for a processor.
        return self.starved or (self._spent if sys.platform == "linux" else passed) > self._seconds


def _sleeps(process: psutil.Process) -> bool:
    """Whether none of its threads wants a processor. The main one sleeps while others work."""
    if process.status() == psutil.STATUS_RUNNING:
        return False
    for thread in process.threads() if sys.platform == "linux" else []:
        with contextlib.suppress(psutil.Error):  # The thread has just ended.
            if psutil.Process(thread.id).status() == psutil.STATUS_RUNNING:
                return False
    return True


class Channel:
    def __init__(self, child: Child, memory: int) -> None:
        self._child = child
        self._memory = float("inf")
        self._given = limits.disk_use(child.scratch)
        self._request: _Clock | None = None
        self._cause: Stop | None = None
        self._closed = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()
        try:
            self._exchange(b"", START_SECONDS)
            self._memory = child.process.memory_info().rss + memory * 2**20
        except (Stopped, psutil.Error) as error:
            self.close()
            raise GraderFault("the student's process did not start") from error

    def ask(self, action: str, seconds: float, **details: Any) -> dict[str, Any]:
        return self._exchange(pickle.dumps((action, details)), seconds)

    def close(self) -> None:
        self._closed.set()
        self._watcher.join()
        for stream in (self._child.requests, self._child.replies):
            with contextlib.suppress(OSError):
                stream.close()

    def _exchange(self, message: bytes, seconds: float) -> dict[str, Any]:
        clock = self._request = _Clock(seconds)
        line = b""
        try:
            self._child.requests.write(message)
            self._child.requests.flush()
            line = self._child.replies.readline(limits.REPLY_MEGABYTES * 2**20)
            if isinstance(reply := json.loads(line), dict):
                if reply.get("error") != "MemoryError":
                    return reply
                self._cause = Stop.MEMORY  # what it still holds would starve the other answers
        except (OSError, ValueError, RecursionError):
            pass
        finally:
            self._request = None
        if clock.starved:
            raise GraderFault(STARVED)
        raise Stopped(self._cause or (Stop.RESULT if line.strip() else Stop.CRASH), line)

    def _watch(self) -> None:
        process = self._child.process
        with contextlib.suppress(psutil.Error):
            while not self._cause and not self._closed.wait(TICK):
                with process.oneshot():
                    late = (clock := self._request) and clock.has_run_out(process)
                    self._cause = Stop.TIME if late else self._excess()
            if self._cause:
                for descendant in process.children(recursive=True):  # only if unconfined
                    descendant.kill()
        self._child.kill()  # also if it can no longer be watched

    def _excess(self) -> Stop | None:
        if self._child.process.memory_info().rss > self._memory:
            return Stop.MEMORY
        if self._child.process.num_threads() > limits.THREADS:
            return Stop.THREADS
        return Stop.DISK if limits.overfull(self._child.scratch, self._given) else None
