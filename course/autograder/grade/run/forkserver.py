"""The parent of every confined process.

It has imported the scientific libraries, and never sees a solution, a test or a submission:
those go straight from the grader to the child.
"""

import gc
import importlib
import json
import os
import signal
import socket
import sys
import uuid
from pathlib import Path

from autograder.grade.run import student
from autograder.grade.run.shell import Shell

PRELOADED = [
    "linreg.figures",
    "scipy.optimize",
    "scipy.stats",
    "seaborn",
    "sklearn.linear_model",
    "sklearn.metrics",
    "sklearn.model_selection",
    "sklearn.pipeline",
    "sklearn.preprocessing",
]


def _warm_up() -> Shell:
    """Do once what libraries put off until first use, or every child would do it again."""
    gc.disable()
    import numpy as np
    import pandas as pd

    seaborn = [importlib.import_module(name) for name in PRELOADED][PRELOADED.index("seaborn")]
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(9, 2)), columns=["a", "b"])
    np.linalg.lstsq(table, table, rcond=None)
    shell = student.new_shell()
    seaborn.heatmap(table.corr(), annot=True)
    cell = "%matplotlib inline\nprint()\n1 / 0\n__import__('pandas').DataFrame([1.5])"
    shell.run(cell, counted=False, left_out={}, carry_on=True, figures=1)
    shell.reset()
    gc.collect()
    gc.freeze()  # or a child's first collection would copy every page
    gc.enable()
    return shell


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
            entry.rmdir()


def main() -> None:
    """Each request on standard input brings a socket to serve. The next message ends the child."""
    settings = json.loads(sys.argv.pop())
    scratch, control = Path.cwd(), socket.socket(fileno=os.dup(0))
    try:
        from autograder.grade.run.confinement import Confinement

        data = Path(settings["data"])
        confinement = Confinement(scratch, [data], [Path(settings["course"])], settings["memory"])
        shell = _warm_up()
        _empty(scratch)
        while descriptors := socket.recv_fds(control, 1, 1)[1]:
            _link_data(data, scratch)
            if (pid := os.fork()) == 0:
                try:
                    student.silence()
                    confinement.enter(keep=descriptors[0])
                    student.serve(shell, *(os.fdopen(descriptors[0], m) for m in ("rb", "wb")))
                finally:
                    os._exit(0)
            try:
                os.close(descriptors[0])
                control.sendall(pid.to_bytes(4))
                control.recv(1)  # returns, too, if the grader dies
            finally:
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, 0)
                _empty(scratch)
    finally:
        _empty(scratch)
        scratch.rmdir()


if __name__ == "__main__":
    main()
    os._exit(0)  # unloading the libraries would only keep the grader waiting
