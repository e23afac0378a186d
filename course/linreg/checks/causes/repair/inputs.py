"""Causes confirmed by giving the student's own function the same inputs in another form."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from linreg.checks.causes.code import Cause, Code
from linreg.checks.causes.repair.replay import Replay
from linreg.checks.diagnosis import is_distinctive
from linreg.checks.failures import Example


def _as_floats(value: Any) -> Any:
    whole = isinstance(value, np.ndarray) and value.dtype.kind == "i"
    return value.astype(float) if whole else value


def _relabelled(value: Any) -> Any:
    is_labelled = isinstance(value, pd.Series | pd.DataFrame)
    if is_labelled and not value.index.equals(pd.RangeIndex(len(value))):
        return value.reset_index(drop=True)
    return value


def _as_column(value: Any) -> Any:
    return value[:, None] if isinstance(value, np.ndarray) and value.ndim == 1 else value


FORMS: dict[str, Callable[[Any], Any]] = {
    "It is right for floats, and wrong for integers. An array of integers, and any copy of it, "
    "cuts off fractions and overflows on large values.": _as_floats,
    "It is right only when the rows are labelled 0, 1, 2, … pandas looks up and matches rows by "
    "label, not by position: use `.iloc`, or arrays.": _relabelled,
    "It is right for a table, and wrong for a plain vector of shape (m,), which has only one "
    "axis.": _as_column,
}


def wrong_for_a_form(replay: Replay, examples: Sequence[Example]) -> Iterator[Cause]:
    """The failed example comes first."""
    for text, convert in FORMS.items():
        if convert is _as_column and all(np.ndim(e.inputs[0]) < 2 for e in examples if e.inputs):
            continue  # this exercise is never given a table
        differs = any(convert(value) is not value for value in examples[0].inputs)

        def change(values: list[Any], convert: Callable[[Any], Any] = convert) -> list[Any]:
            return [*map(convert, values)]

        if differs and replay.has_time and replay.passes(examples, change):
            yield Cause(text)


def exchanged_arguments(code: Code, replay: Replay, examples: Sequence[Example]) -> Iterator[Cause]:
    if not is_distinctive([e.expected for e in examples if e.expected is not None]):
        return
    count = min(len(code.arguments), *(len(example.args) for example in examples))
    for i, j in itertools.combinations(range(count), 2):

        def exchange(values: list[Any], i: int = i, j: int = j) -> list[Any]:
            values[i], values[j] = values[j], values[i]
            return values

        alike = np.ndim(examples[0].args[i]) == np.ndim(examples[0].args[j])
        if alike and replay.has_time and replay.passes(examples, exchange):
            first, second = code.arguments[i], code.arguments[j]
            yield Cause(f"`{first}` and `{second}` have changed places: each is used as the other.")
