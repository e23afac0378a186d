"""The student's process: it runs statements and calls functions on request, one JSON line each.

Student code can change anything in here, so the grader believes none of it beyond the results.
"""

import ast
import base64
import builtins
import getpass
import io
import json
import os
import random
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import matplotlib.pyplot as plt
import numpy as np

from autograder.grade.run import limits
from linreg import lab
from linreg.checks.calls import try_call
from linreg.checks.encoding import decode, encode


class _Output(io.StringIO):
    def write(self, text: str) -> int:
        if (room := limits.OUTPUT_CHARACTERS - self.tell()) > 0:
            super().write(text[:room])
        return len(text)


class _NoShell:
    """Stands in for IPython, so that magics and shell lines do nothing."""

    def __getattr__(self, name: str) -> Callable[..., None]:
        return lambda *args, **kwargs: None


class Notebook:
    def __init__(self) -> None:
        self.variables: dict[str, Any] = {"__name__": "__main__"}
        self.final: dict[str, Any] = {}
        self.snapshots: dict[str, dict[str, Any]] = {}
        self.answers: dict[str, Any] = {}

    def run(
        self, python: str, keep: dict[str, bool], last: bool, figures: int = 0
    ) -> dict[str, Any]:
        """Run a statement. `keep` names the answers it may set, and whether each is a function."""
        sys.stdout = sys.stderr = output = _Output()
        error, pictures = "", []
        try:
            tree = ast.parse(python)
            if last and len(tree.body) == 1 and isinstance(tree.body[0], ast.Expr):
                if (value := eval(python, self.variables)) is not None:
                    print(repr(value))
            else:
                exec(compile(tree, "cell", "exec"), self.variables)
            if last:
                pictures = [_picture(number) for number in plt.get_fignums()[:figures]]
        except BaseException as failure:
            kind = MemoryError if isinstance(failure, MemoryError) else type(failure)
            error = f"{kind.__name__}: {str(failure)[:500]}"
        if last:
            plt.close("all")
        for name, is_function in keep.items():
            value = self.variables.get(name, ...)
            # A later `rss = rss(H, y, theta)` does not undo the answer.
            if callable(value) if is_function else value is not ...:
                self.answers[name] = value
        return {"output": output.getvalue(), "error": error, "pictures": pictures}

    def snapshot(self, names: list[str]) -> dict[str, Any]:
        self.snapshots |= dict.fromkeys(names, dict(self.variables))
        return {}

    def focus(self, name: str, model: str, borrow: list[str]) -> dict[str, Any]:
        """Get ready to test one answer, taking the functions in `borrow` from the code `model`."""
        self.final = self.final or dict(self.variables)
        lent: dict[str, Any] = {}
        exec(model, lent)
        self.variables.update(self.final | self.snapshots[name] | self.answers)
        self.variables.update({function: lent[function] for function in borrow})
        _seed()
        answer = self.answers.get(name)
        return {"defined": name in self.answers, "value": encode(answer)}

    def call(self, name: str, args: Any, kwargs: Any, files: dict[str, str]) -> dict[str, Any]:
        sys.stdout = sys.stderr = _Output()
        paths = {}
        for original, content in files.items():
            paths[original] = Path(os.environ["TMPDIR"], Path(original).name)
            paths[original].write_bytes(base64.b64decode(content))
        arguments = [paths.get(a, a) if isinstance(a, str) else a for a in decode(args)]
        return vars(try_call(self.answers[name], arguments, decode(kwargs)))


def _picture(number: int) -> str:
    picture = io.BytesIO()
    plt.figure(number).savefig(picture, format="png", dpi=80)
    return base64.b64encode(picture.getvalue()).decode()


def _seed() -> None:
    random.seed(0)
    np.random.seed(0)


def silence() -> None:
    """Point the standard streams at nothing, so that no print can reach the grader."""
    for descriptor in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)


def serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    warnings.simplefilter("ignore")
    vars(builtins).update(input=lambda prompt="": "", display=print, get_ipython=_NoShell)
    vars(getpass).update(getpass=input)
    vars(lab).update(ready=lambda *exercises: True)  # the checks run in another process
    sys.breakpointhook = lambda *args, **kwargs: None
    _seed()
    notebook = Notebook()
    dumps, loads = json.dumps, json.loads
    reply: dict[str, Any] = {"ready": True}
    while True:
        replies.write(dumps(reply).encode() + b"\n")
        replies.flush()
        if not (line := requests.readline()):
            return
        action, details = loads(line)
        reply = getattr(notebook, action)(**details)


if __name__ == "__main__":
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    silence()
    serve(*streams)
