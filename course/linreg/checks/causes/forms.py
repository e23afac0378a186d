"""Causes that show in the form of a result: its type, its parts and their order."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from linreg.checks.compare import as_numbers
from linreg.checks.encoding import Opaque, encode
from linreg.checks.failures import Example
from linreg.plots import Plot

NOT_DATA = {
    ("method", "builtin_function_or_method", "function"): (
        "It returns a function or method, not its result. A call needs round brackets."
    ),
    ("Figure", "FacetGrid", "ClusterGrid"): "It returns the whole figure, where its Axes belongs.",
    ("AxesImage", "QuadMesh", "PathCollection", "Line2D", "Text", "module"): (
        "It returns what a drawing command gave back, where the Axes belongs."
    ),
}
SQUARE = (
    "The result is a square table where a vector belongs. That happens when a column, shape "
    "(m, 1), is combined with a vector, shape (m,), or when `*` stands for `@`."
)


def wrong_kinds(example: Example) -> Iterator[str]:
    result, wanted = example.result, as_numbers(example.expected)
    for part in result[:4] if isinstance(result, tuple | list) else [result]:
        if isinstance(part, Opaque):
            yield from (text for types, text in NOT_DATA.items() if part.type_name in types)
    if (
        isinstance(result, Plot)
        and result.grid is None
        and not (len(result.points) or result.lines)
    ):
        yield "The Axes that it returns holds no data: the drawing went elsewhere, or is not made."
    if isinstance(result, Plot) and result.grid is not None and np.isnan(result.grid).any():
        yield "Some cells of the picture are masked or hold NaN."
    if isinstance(example.expected, tuple):
        if isinstance(result, dict | frozenset):
            yield "It returns a dictionary or set, where the parts belong in a tuple, in order."
        elif isinstance(result, int | float):
            yield "It returns one number, where several results are wanted."
        return
    if wanted is None:
        return
    if wanted.size > 2 and any(encode(result) == encode(value) for value in example.inputs):
        yield "It returns one of its arguments unchanged: the work on it is not stored."
    if isinstance(result, str | list | np.ndarray) and _is_text(result):
        yield (
            "The result holds text where numbers belong. Quotes make text, and so does storing "
            "a number in an array of words."
        )
    got = as_numbers(result)
    if got is not None and wanted.ndim == 1 and wanted.size > 1 and got.shape == wanted.shape * 2:
        yield SQUARE


def _is_text(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return value.dtype.kind == "U"
    return bool(value) and all(isinstance(entry, str) for entry in value[:10])


def wrong_containers(example: Example, answered: Sequence[Example]) -> Iterator[str]:
    result, expected = example.result, example.expected

    def mended_by(change: Any) -> bool:
        try:
            return all(e.accepts(change(e.result)) for e in answered)
        except (TypeError, LookupError, AttributeError):
            return False

    in_parts = isinstance(expected, tuple) or expected is None
    if (
        in_parts
        and isinstance(result, tuple | list | np.ndarray)
        and getattr(result, "ndim", 1) > 0
    ):
        for order in itertools.permutations(range(len(result)) if 1 < len(result) < 5 else []):
            if order and mended_by(lambda parts, order=order: [parts[i] for i in order]):
                yield "The parts of the result are right, but in the wrong order."
    elif isinstance(result, tuple) and any(
        mended_by(lambda parts, i=i: parts[i]) for i in range(min(len(result), 4))
    ):
        yield "It returns several things, of which only one is wanted."
    if isinstance(result, pd.Series) and mended_by(lambda series: list(series.index)):
        yield "It returns the values of a pandas column, where its labels are wanted."
    if isinstance(expected, list) and _is_text(expected) and isinstance(result, list | np.ndarray):
        got, wanted = set(map(str, np.atleast_1d(np.array(result, object))[:100])), set(expected)
        if mended_by(lambda names: names[::-1]):
            yield "The names are right, but in reverse order."
        elif got > wanted:
            yield "The list holds a name that should be left out."
        elif got < wanted:
            yield "The list lacks a name that belongs in it."


def oddly_built(example: Example) -> Iterator[str]:
    """What is seldom meant in a result, for examples that state a rule and no one right value."""
    result = example.result
    if isinstance(result, pd.DataFrame) and example.expected is None:
        names = [str(name) for name in result.columns]
        if result.shape[1] == 1 or result.isna().all().any():
            yield "The data is not split into its columns: look at the separator."
        elif names == [str(number) for number in range(len(names))]:
            yield "The table's columns are numbered, not named."
        elif all(name.replace(".", "").isdigit() for name in names):
            yield "The first row of data has been taken for the column names."
        elif len(result) and all(isinstance(cell, str) for cell in result.iloc[0]):
            yield "The table's cells hold text, not numbers."
    if isinstance(result, tuple) and len(result) > 1 and example.expected is None:
        parts = [np.asarray(p) for p in result[:9] if isinstance(p, np.ndarray)]
        if len(parts) == len(result) and all(p.ndim == 1 and p.dtype.kind == "i" for p in parts):
            distinct = [len(np.unique(part)) for part in parts]
            if sum(distinct) < sum(map(len, parts)):
                yield "An entry comes twice in one part, as when drawing with replacement."
            elif len(np.unique(np.concatenate(parts))) < sum(distinct):
                yield "The parts overlap: some entries are in more than one of them."
