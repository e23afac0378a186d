"""The two ways to start a student's process: forked and confined, or plainly and unconfined."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import psutil

from autograder.errors import GraderFault, UserError

PASSED_ON = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "SYSTEMROOT")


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


def _python(module: str, scratch: Path, *arguments: str, **options: Any) -> subprocess.Popen[bytes]:
    """Start a fresh interpreter that knows nothing of the instructor's environment."""
    import matplotlib as mpl

    environment = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
    environment |= dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP"], str(scratch))
    environment |= dict.fromkeys(
        ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"
    )
    environment |= {
        "JOBLIB_MULTIPROCESSING": "0",
        "MALLOC_ARENA_MAX": "1",  # or each thread would reserve 64 MB of addresses
        "MPLBACKEND": "agg",
        "MPLCONFIGDIR": mpl.get_cachedir(),  # or it would list the fonts anew
        "NBGRADER_EXECUTION": "autograde",
        "PYTHONHASHSEED": "0",
        "PYTHONPATH": os.pathsep.join(_import_path()),
        "PYTHONUTF8": "1",
    }
    command = [sys.executable, "-B", "-P", "-m", f"autograder.grade.run.{module}", *arguments]
    return subprocess.Popen(command, cwd=scratch, env=environment, **options)


def _import_path() -> list[str]:
    """Where this process found its packages: with another HOME, the child would miss some."""
    packages = [entry for entry in sys.path if Path(entry).name.endswith("-packages")]
    standard = [entry for entry in sys.path if Path(entry).is_relative_to(Path(os.__file__).parent)]
    return [*(e for e in standard if e not in packages), str(Path(__file__).parents[3]), *packages]


class Confined:
    def __init__(self, course: Path, memory: int) -> None:
        require_confinement()
        self._scratch = Path(tempfile.mkdtemp(prefix="linreg-"))
        self._control, theirs = socket.socketpair()
        settings = {"course": str(course), "data": str(course / "data"), "memory": memory}
        with theirs:
            # In a session of its own, it outlives Ctrl-C for long enough to clean up.
            self._server = _python(
                "forkserver",
                self._scratch,
                json.dumps(settings),
                stdin=theirs,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )
        self.close = weakref.finalize(self, _stop, self._control, self._server)

    @contextlib.contextmanager
    def start(self) -> Iterator[Child]:
        ours, theirs = socket.socketpair()
        with ours:
            try:
                with theirs:
                    socket.send_fds(self._control, [b"+"], [theirs.fileno()])
                pid = self._control.recv(4, socket.MSG_WAITALL)
                process = psutil.Process(int.from_bytes(pid) if pid else -1)
            except (OSError, ValueError, psutil.Error) as error:
                raise GraderFault(f"no process could be started: {self.close()}") from error
            try:
                yield Child(process, ours.makefile("wb"), ours.makefile("rb"), self._scratch)
            finally:
                with contextlib.suppress(OSError):
                    self._control.sendall(b"-")

    def healthy(self) -> bool:
        return self._server.poll() is None


def _stop(control: socket.socket, server: subprocess.Popen[bytes]) -> str:
    """End the fork server, and return its last words."""
    control.close()
    return server.communicate()[1].decode(errors="replace").strip().rpartition("\n")[2]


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
                _python("student", scratch, stdin=pipe, stdout=pipe) as python,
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
