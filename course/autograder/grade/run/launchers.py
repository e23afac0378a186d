"""The two ways to start a student's process: forked and confined, or plainly and unconfined."""

import atexit
import contextlib
import functools
import json
import os
import select
import shutil
import socket
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import psutil

from autograder.errors import GraderFault, UserError
from autograder.grade.run.interpreter import start_python


@dataclass(frozen=True)
class Child:
    process: psutil.Process
    requests: IO[bytes]
    replies: IO[bytes]
    scratch: Path

    def add_file(self, name: str, content: bytes) -> None:
        """Put a file into the working folder, before any student code has run."""
        path = self.scratch / name
        if not path.parent.resolve().is_relative_to(self.scratch.resolve()):
            raise GraderFault(f"{name} would lie outside the student's working folder")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)  # it may be a link to the course's data
        path.write_bytes(content)

    def kill(self) -> None:
        with contextlib.suppress(psutil.Error):
            self.process.kill()


def obstacle_to_confinement() -> str:
    """Why this machine cannot confine a process, or ""."""
    if sys.platform != "linux":
        return "it does not run Linux"
    try:
        import landlock
        import pyseccomp  # noqa: F401  (it raises where the C library is missing)

        landlock.landlock_abi_version()
    except (OSError, ValueError):  # its own message fails on a kernel version such as 6.1.85+
        return "its kernel does not offer Landlock"
    except (ImportError, RuntimeError) as error:
        return f"a library is missing ({error})"
    return ""


def require_confinement() -> None:
    if obstacle := obstacle_to_confinement():
        raise UserError(
            f"This machine cannot confine student code: {obstacle}. Grade on Linux 5.13 or later "
            "with libseccomp (a virtual machine or WSL 2 will do) or, if you trust every "
            "submission, set `c.Grading.confine = False` in nbgrader_config.py."
        )


@functools.cache
def fork_server() -> socket.socket:
    """Start the fork server, once for this process and its workers. It takes a second to load."""
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with theirs:
        # In a session of their own, its keepers outlive Ctrl-C for long enough to clean up.
        server = start_python(
            "forkserver", Path(__file__).parent, stdin=theirs, start_new_session=True, **quiet
        )
    atexit.register(_stop_server, ours, server)
    return ours


def _stop_server(requests: socket.socket, server: subprocess.Popen[bytes]) -> None:
    requests.close()
    server.kill()
    server.wait()


class Confined:
    def __init__(self, course: Path, memory: int) -> None:
        require_confinement()
        self._scratch = Path(tempfile.mkdtemp(prefix="linreg-"))
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        settings = {"course": str(course), "scratch": str(self._scratch), "memory": memory}
        settings["cores"] = sorted(os.sched_getaffinity(0))
        request = [json.dumps(settings).encode()], [theirs.fileno()]
        with theirs:
            if _is_closed(fork_server()):
                fork_server.cache_clear()
            socket.send_fds(fork_server(), *request)
        self.close = weakref.finalize(self, _stop_keeper, self._control)

    @contextlib.contextmanager
    def start(self) -> Iterator[Child]:
        ours, theirs = socket.socketpair()
        with ours:
            reply = b""
            try:
                with theirs, contextlib.suppress(OSError):  # the reply says what went wrong
                    socket.send_fds(self._control, [b"+"], [theirs.fileno()])
                process = psutil.Process(int(reply := self._control.recv(2**12)))
            except (OSError, ValueError, psutil.Error) as error:
                self.close()
                raise GraderFault(f"no process could be started: {reply.decode()}") from error
            try:
                yield Child(process, ours.makefile("wb"), ours.makefile("rb"), self._scratch)
            finally:
                with contextlib.suppress(OSError):
                    self._control.sendall(b"-")

    def healthy(self) -> bool:
        return self.close.alive and not _is_closed(self._control)


def _is_closed(connection: socket.socket) -> bool:
    """Between requests, the other end has nothing to say unless it is gone."""
    watch = select.poll()
    watch.register(connection, select.POLLIN)
    return bool(watch.poll(0))


def _stop_keeper(control: socket.socket) -> None:
    """Tell the keeper to end, and wait until it has removed its scratch folder."""
    with control, contextlib.suppress(OSError):
        control.shutdown(socket.SHUT_WR)
        while control.recv(2**12):
            pass


class Unconfined:
    def __init__(self, course: Path) -> None:
        self._data = course / "data"

    @contextlib.contextmanager
    def start(self) -> Iterator[Child]:
        with tempfile.TemporaryDirectory(prefix="linreg-", ignore_cleanup_errors=True) as folder:
            scratch, pipe = Path(folder), subprocess.PIPE
            if self._data.is_dir():
                shutil.copytree(self._data, scratch / "data")
            with (
                contextlib.suppress(BrokenPipeError),
                start_python("student", scratch, stdin=pipe, stdout=pipe) as python,
            ):
                assert python.stdin and python.stdout
                try:
                    yield Child(psutil.Process(python.pid), python.stdin, python.stdout, scratch)
                finally:
                    python.kill()

    def healthy(self) -> bool:
        return True

    def close(self) -> None:
        """Nothing outlives a submission."""


Launcher = Confined | Unconfined
