"""Causes that show in the form of a result: its type, its parts and their order."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from linreg.checks.compare import as_numbers
from linreg.checks.encoding import Opaque, encode
from linreg.checks.failures import Example

NOT_DATA = {
    ("method", "builtin_function_or_method", "function"): (
        "It returns a function or method, not its result. A call needs round brackets."
    ),
    ("Figure", "FacetGrid", "ClusterGrid"): "It returns the whole figure, where its Axes belongs.",
    ("AxesImage", "QuadMesh", "PathCollection", "Line2D", "Text", "module"): (
        "It returns what a drawing command gave back, where the Axes belongs."
    ),
}


def wrong_kinds(example: Example) -> Iterator[str]:
    result, wanted = example.result, as_numbers(example.expected)
    for part in result[:4] if isinstance(result, tuple | list) else [result]:
        if isinstance(part, Opaque):
            yield from (text for types, text in NOT_DATA.items() if part.type_name in types)
    if wanted is None or isinstance(example.expected, tuple):
        return
    if wanted.size > 2 and any(encode(result) == encode(value) for value in example.inputs):
        yield "It returns one of its arguments unchanged: the work on it is not stored."
    if isinstance(result, str | list | np.ndarray) and _is_text(result):
        yield (
            "The result holds text where numbers belong. Quotes make text, and so does storing "
            "a number in an array of words."
        )


def _is_text(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return value.dtype.kind == "U"
    return bool(value) and all(isinstance(entry, str) for entry in value[:10])


def wrong_containers(example: Example, answered: Sequence[Example]) -> Iterator[str]:
    """Causes for results that hold the right values, in the wrong container or order."""
    result, expected = example.result, example.expected

    def mended_by(change: Any) -> bool:
        try:
            return all(e.accepts(change(e.result)) for e in answered)
        except (TypeError, LookupError, AttributeError):
            return False

    in_parts = isinstance(expected, tuple) or expected is None
    has_parts = isinstance(result, tuple | list) or isinstance(result, np.ndarray) and result.ndim
    if in_parts and has_parts:
        for order in itertools.permutations(range(len(result)) if 1 < len(result) < 5 else []):
            if order and mended_by(lambda parts, order=order: [parts[i] for i in order]):
                yield "The parts of the result are right, but in the wrong order."
    elif isinstance(result, tuple) and any(
        mended_by(lambda parts, i=i: parts[i]) for i in range(min(len(result), 4))
    ):
        yield "It returns several things, of which only one is wanted."
    if isinstance(result, pd.Series) and mended_by(lambda series: list(series.index)):
        yield "It returns the values of a pandas column, where its labels are wanted."
    if isinstance(expected, list) and _is_text(expected) and mended_by(lambda names: names[::-1]):
        yield "The names are right, but in reverse order."


def oddly_built(example: Example) -> Iterator[str]:
    """Signs of a mistake in a result that is checked by a rule, with no one right value."""
    result = example.result
    if example.expected is not None:
        return
    is_read = isinstance(result, pd.DataFrame) and example.files
    if is_read and (result.shape[1] == 1 or result.isna().all().any()):
        yield "The data is not split into its columns: look at the separator."
    parts = result if isinstance(result, tuple) and 1 < len(result) < 10 else ()
    are_rows = all(isinstance(p, np.ndarray) and p.dtype.kind == "i" and p.ndim for p in parts)
    if parts and are_rows and any(isinstance(v, np.random.Generator) for v in example.inputs):
        distinct = sum(len(np.unique(part)) for part in parts)
        if distinct < sum(map(len, parts)):
            yield "An entry comes twice in one part, as when drawing with replacement."
        elif len(np.unique(np.concatenate(parts))) < distinct:
            yield "The parts overlap: some entries are in more than one of them."
