"""Made-up exercises, each defined by its right answer, and a notebook in which to answer them."""

import linecache
import re
from unittest import mock

import numpy as np
import pandas as pd
import pytest

from linreg import lab
from linreg.checks import latest, visible
from linreg.checks.causes.reasoning import likely_cause
from linreg.checks.failures import Failure, trial

A, B = np.array([3.1, -1.5, 8.25, 2.0, -4.6]), np.array([1.3, 2.5, 4.0, 7.0, 0.7])
X = np.array([[1.5, -2.0], [0.25, 4.0], [3.0, 7.5], [-1.1, 0.3], [6.2, 2.4]])
# By name, an argument's value in each of two examples.
INPUTS = {
    "a": (A, A[:4] * 1.7),
    "b": (B, B[:4] + 0.4),
    "X": (X, X[:4] * 0.9),
    "w": (np.array([0.7, -1.9]), np.array([2.3, 0.6])),
    "k": (2, 3),
    "n": (np.array([1, 7, 4]), np.array([9, 2, 5, 3])),
    "s": (pd.Series(A, index=range(7, 12)), pd.Series(B)),
    "word": ("sum", "mean"),
    "x_train": (A, B),
    "y_train": (B, A * 3),
    "x_test": (A[:3], B[:2]),
    "y_test": (B[2:], A[3:]),
    "rng": (np.random.default_rng(1), np.random.default_rng(2)),
}


class Exercise:
    """In a body, "; " joins lines, and the last one gets its `return` if none has one."""

    def __init__(self, right, rule=None, arguments=""):
        used = re.findall(r"\w+", right)
        self.arguments = arguments.split() or [name for name in INPUTS if name in used]
        self._right, self._rule = self.function(right), rule

    def cell(self, body):
        *lines, last = body.split("; ")
        lines.append(last if "return" in body or last.startswith("pass") else f"return {last}")
        return "\n    ".join([f"def answer({', '.join(self.arguments)}):", *lines]) + "\n"

    def function(self, body, **variables):
        source, file = self.cell(body), f"<{self.arguments}: {body}>"
        linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
        notebook = {"np": np, "pd": pd, "lab": lab, "examples": self.examples, **variables}
        exec(compile(source, file, "exec"), notebook)
        return notebook["answer"]

    def examples(self, function):
        for inputs in zip(*(INPUTS[name] for name in self.arguments), strict=True):
            if self._rule:
                lab.expect(function, *inputs).to_satisfy(self._rule, "something else")
            else:
                lab.expect(function, *inputs).to_be(self._right(*inputs))

    def message(self, body, **variables):
        """What the visible check says of an answer."""
        notebook, shown = self.function(body, **variables).__globals__, []
        latest.checked.clear()
        with mock.patch.object(visible, "show", shown.append):
            exec("with lab.check('answer'):\n    examples(answer)", notebook)
        return repr(shown[0])

    def cause(self, body, **variables):
        return self.message(body, **variables).partition("\nLikely cause: ")[2]

    def failure(self, function):
        with pytest.raises(Failure) as caught, trial(visible.VISIBLE, keep_going=True):
            self.examples(function)
        return caught.value

    def feedback(self, body, known=()):
        return likely_cause(self.failure(self.function(body)), known, "answer", self.cell(body))


GAP = "np.mean((a - b) ** 2)"
HALVING = "path = [a]; for _ in range(k):; "
HALVINGS = HALVING + "    path.append(path[-1] / 2); np.array(path)"
