"""A few exercises that no lesson has, and a notebook in which to answer them."""

import linecache
from unittest import mock

import numpy as np
import pandas as pd

from linreg import lab
from linreg.checks import standing

X = np.array([[1.5, -2.0], [0.25, 4.0], [3.0, 7.5]])
A, B = np.array([3.0, -1.5, 8.25, 2.0]), np.array([1.0, 2.5, 4.0, 7.0])
COLUMN = pd.Series([4.5, 1.25, 9.0], index=[7, 8, 9])

# By name: the arguments, then each example's inputs and expected result.
EXERCISES = {
    "gap": ("a, b", [((A, B), np.mean((A - B) ** 2)), ((A[:3], B[:3]), 38.0625 / 3)]),
    "ratios": ("a, b", [((A, B), A / B), ((np.array([1, 7]), np.array([2, 4])), [0.5, 1.75])]),
    "spread": ("X", [((X,), (X.mean(0), X.std(0))), ((X.T,), (X.mean(1), X.std(1)))]),
    "halvings": (
        "x, steps",
        [((A, 2), [A, A / 2, A / 4]), ((B, 3), [B, B / 2, B / 4, B / 8])],
    ),
    "centred": ("column", [((COLUMN,), COLUMN.to_numpy() - COLUMN.mean())]),
    "is_tall": ("X", [((X,), True), ((X.T,), False)]),
}


def cell(name, body):
    lines = "".join(f"    {line}\n" for line in body.split("; "))
    return f"def {name}({EXERCISES[name][0]}):\n{lines}"


def examples(name, function):
    for inputs, expected in EXERCISES[name][1]:
        lab.expect(function, *inputs).to_be(expected)


def message(name, body, **variables):
    """What the visible check says of an answer, whose lines are joined by "; "."""
    notebook = {"np": np, "pd": pd, "lab": lab, "examples": examples, **variables}
    source, file = cell(name, body), f"<{name}: {body}>"
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    exec(compile(source, file, "exec"), notebook)
    shown = []
    standing.checked.clear()
    with mock.patch("linreg.checks.visible.show", shown.append):
        exec(f"with lab.check({name!r}):\n    examples({name!r}, {name})", notebook)
    return repr(shown[0])
