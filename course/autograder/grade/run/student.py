"""The student's process: it runs cells and calls functions on request.

Student code can change anything in here, so the grader believes none of it beyond the results.
"""

import contextlib
import dis
import json
import os
import pickle
import random
import sys
import tempfile
import warnings
from pathlib import Path
from types import CodeType
from typing import IO, Any

import matplotlib
import numpy as np

from autograder.grade.run.shell import Shell
from linreg import lab
from linreg.checks.calls import try_call
from linreg.checks.encoding import encode

UNUSUAL_SEED = 736_194_058  # With 0, an answer that forgot to set the seed 0 would pass.


class Notebook:
    """Each public method is a request."""

    def __init__(self, shell: Shell) -> None:
        self._shell, self._variables = shell, shell.user_ns
        self._exercises: dict[str, bool] = {}  # whether each is a function
        self._answers: dict[str, Any] = {}
        self._unready: set[str] = set()
        self._test = contextlib.ExitStack()  # gives back the names that a test has replaced
        self._generators: tuple[Any, Any] | None = None  # their states before the tests

    def begin_lesson(self, exercises: dict[str, bool]) -> dict[str, Any]:
        """Keep track of these answers. Their checks run in another process."""
        _prefer_own_modules(keep={"linreg"})
        self._exercises = exercises
        vars(lab).update(ready=lambda *names: self._unready.isdisjoint(names))
        warnings.simplefilter("ignore")
        return {}

    def begin_plain(self) -> dict[str, Any]:
        """Become like a new kernel, which has not loaded `linreg` and its style of plots."""
        _prefer_own_modules(keep=set())
        _forget_modules({"linreg"})
        matplotlib.rc_file_defaults()
        _seed(UNUSUAL_SEED)
        # nbgrader gives 0 to a test that writes to stderr, as a harmless warning would. A filter
        # is not enough: packages add their own, and a test may need to catch a warning.
        vars(warnings).update(showwarning=lambda *args, **kwargs: None)
        return {}

    def run(self, unready: list[str] | None = None, **cell: Any) -> dict[str, Any]:
        """Run a cell. `unready` are the exercises for which `lab.ready` is false."""
        self._test.close()
        if self._generators:
            random.setstate(self._generators[0])
            np.random.set_state(self._generators[1])
            self._generators = None
        self._unready = set(unready or [])
        reply = self._shell.run(**cell)
        self.note_answers()
        return reply

    def note_answers(self) -> None:
        """Remember each answer, so that a later stub or `rss = rss(H, y, theta)` cannot undo it."""
        for name in self._exercises:
            if self._is_answer(name):
                self._answers[name] = self._variables[name]

    def focus(self, name: str, model: str, borrow: list[str]) -> dict[str, Any]:
        """Get ready to test one answer, taking the functions in `borrow` from the code `model`."""
        self._test.close()
        lent: dict[str, Any] = {}
        exec(model, lent)
        kept = {k: v for k, v in self._answers.items() if k == name or not self._is_answer(k)}
        for each, value in (kept | {function: lent[function] for function in borrow}).items():
            self._test.callback(self._variables.update, {each: self._variables.get(each, ...)})
            self._variables[each] = value
        self._generators = self._generators or (random.getstate(), np.random.get_state())
        _seed()
        return {"defined": name in self._answers, "value": encode(self._answers.get(name))}

    def call(self, name: str, inputs: bytes) -> dict[str, Any]:
        args, kwargs, files = pickle.loads(inputs)
        copies = {original: Path(os.environ["TMPDIR"], original.name) for original in files}
        for original, content in files.items():
            copies[original].write_bytes(content)
        arguments = [copies[a] if isinstance(a, Path) else a for a in args]
        return vars(try_call(self._answers[name], arguments, kwargs))

    def _is_answer(self, name: str) -> bool:
        value = self._variables.get(name, ...)
        if not self._exercises[name]:
            return value is not ...
        return callable(value) and not _is_stub(getattr(value, "__code__", None))


def _is_stub(code: object) -> bool:
    """Whether all it can do is raise. An answer may still have that line, below its `return`."""
    if not isinstance(code, CodeType) or code.co_names != ("NotImplementedError",):
        return False
    return not any(step.opname.startswith("RETURN") for step in dis.get_instructions(code))


def _seed(seed: int = 0) -> None:
    random.seed(seed)
    np.random.seed(seed)


def _prefer_own_modules(keep: set[str]) -> None:
    """Unload the preloaded modules that a file beside the notebook would shadow in Jupyter."""
    beside = {file.stem for file in Path().glob("*.py")}
    beside |= {file.parent.name for file in Path().glob("*/__init__.py")}
    if hidden := beside - sys.stdlib_module_names - keep:
        _forget_modules(hidden)
    sys.path.insert(sys.path.index(str(Path(os.__file__).parent)) + 1, "")


def _forget_modules(packages: set[str]) -> None:
    for name in [name for name in sys.modules if name.partition(".")[0] in packages]:
        del sys.modules[name]


def silence() -> None:
    """Point the standard streams at nothing, so that no print can reach the grader."""
    for descriptor in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)


def new_shell() -> Shell:
    """One whose home and temporary folder are the working folder."""
    os.environ.update(dict.fromkeys(["HOME", "TMPDIR"], str(Path.cwd())))
    tempfile.tempdir = None
    shell = Shell.instance()
    shell.take_over()
    return shell


def serve(shell: Shell, requests: IO[bytes], replies: IO[bytes]) -> None:
    shell.take_streams()
    _seed()
    notebook = Notebook(shell)
    dumps, load, write = json.dumps, pickle.load, os.write

    def before_statement() -> None:
        notebook.note_answers()
        write(replies.fileno(), b" ")  # counted to find the statement that kills the process

    shell.before_statement = before_statement
    reply: dict[str, Any] = {"ready": True}
    while True:
        replies.write(dumps(reply).encode() + b"\n")
        replies.flush()
        try:
            action, details = load(requests)
        except EOFError:
            return
        reply = getattr(notebook, action)(**details)


if __name__ == "__main__":
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    silence()
    serve(new_shell(), *streams)
