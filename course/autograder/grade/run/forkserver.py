"""The ancestor of every confined process.

It imports the scientific libraries once, and forks a keeper for each grader. A keeper owns a
scratch folder, and forks one student's process at a time. Neither ever sees a solution, a test or a
submission: those go straight from the grader to the child.
"""

import contextlib
import gc
import itertools
import json
import os
import signal
import socket
import uuid
from pathlib import Path
from typing import Any

from autograder.grade.run.warming import preload, warm_up

WARM_UP_AT = 10  # processes: with fewer, it takes longer than it saves


def _link_data(data: Path, scratch: Path) -> None:
    """The folders are the student's to write in, while the files are the course's."""
    for folder, _, names in os.walk(data):
        (copy := scratch / "data" / Path(folder).relative_to(data)).mkdir()
        for name in names:
            (copy / name).symlink_to(Path(folder, name))


def _empty(folder: Path) -> None:
    """Delete the contents without recursion, however deeply they are nested."""
    while entries := list(folder.iterdir()):
        for entry in entries:
            if entry.is_symlink() or not entry.is_dir():
                entry.unlink()
                continue
            entry.chmod(0o700)
            for child in entry.iterdir():
                if child.is_dir() and not child.is_symlink():
                    child.chmod(0o700)
                    child.rename(folder / uuid.uuid4().hex)
                else:
                    child.unlink()
            entry.rmdir()


def _keep(control: socket.socket, scratch: Path, settings: dict[str, Any]) -> None:
    """Each request brings a socket for a child to serve. The next message ends that child."""
    preload()
    from autograder.grade.run import student
    from autograder.grade.run.confinement import Confinement

    os.chdir(scratch)
    os.sched_setaffinity(0, settings["cores"])  # those of the grader that it serves
    course = Path(settings["course"])
    confinement = Confinement(scratch, [course / "data"], [course], settings["memory"])
    shell = student.new_shell()
    for number in itertools.count():
        _empty(scratch)
        _link_data(course / "data", scratch)
        if number == WARM_UP_AT:
            warm_up(shell)
        gc.freeze()  # or a child's first collection would copy every page
        if not (descriptors := socket.recv_fds(control, 1, 1)[1]):
            return
        if (pid := os.fork()) == 0:
            try:
                student.silence()
                confinement.enter(keep=descriptors[0])
                gc.enable()
                student.serve(shell, *(os.fdopen(descriptors[0], m) for m in ("rb", "wb")))
            finally:
                os._exit(0)
        try:
            os.close(descriptors[0])
            control.sendall(str(pid).encode())
            control.recv(1)  # returns, too, if the grader dies
        finally:
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)


def _keeper(control: socket.socket, settings: dict[str, Any]) -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    scratch = Path(settings["scratch"])
    try:
        _keep(control, scratch, settings)
    except Exception as error:
        control.sendall(repr(error).encode())
    finally:
        _empty(scratch)
        scratch.rmdir()


def main() -> None:
    """Each request on standard input brings a keeper's settings and its socket."""
    gc.disable()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # nobody waits for a keeper
    with contextlib.suppress(Exception):  # a keeper meets the same error, and reports it
        preload()
    requests = socket.socket(fileno=0)
    while (request := socket.recv_fds(requests, 2**16, 1))[1]:
        with socket.socket(fileno=request[1][0]) as control:
            if os.fork() == 0:
                try:
                    os.dup2(os.open(os.devnull, os.O_RDONLY), requests.fileno())
                    _keeper(control, json.loads(request[0]))
                finally:
                    os._exit(0)


if __name__ == "__main__":
    main()
    os._exit(0)  # unloading the libraries takes long
