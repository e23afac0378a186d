"""Values written briefly, for a check's message."""

from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from linreg.plots import Plot

MOST_ENTRIES = 16


def quote(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return str(bool(value))
    if isinstance(value, int | np.integer):
        return f"{value:,}" if abs(int(value)) < 10**30 else "a huge whole number"
    if isinstance(value, float | np.floating):
        return f"{value:,.8g}"
    if isinstance(value, pd.DataFrame):
        names = quote(list(value.columns))
        return f"a DataFrame of shape {value.shape} with columns {names}"
    if isinstance(value, np.ndarray | pd.Series):
        if value.size > MOST_ENTRIES:
            return f"an array of shape {value.shape} starting {quote(np.ravel(value)[:3])}"
        shape = f" (shape {value.shape})" if value.ndim > 1 else ""
        return quote(value.tolist()) + shape
    if isinstance(value, list | tuple | frozenset):
        # Inside a list, commas already separate the entries.
        entries = [
            quote(entry).replace(",", "") if isinstance(entry, int | float) else quote(entry)
            for entry in list(value)[:MOST_ENTRIES]
        ]
        text = ", ".join(entries) + (", …" if len(value) > MOST_ENTRIES else "")
        return f"({text})" if isinstance(value, tuple) else f"[{text}]"
    if isinstance(value, np.random.Generator):
        return "rng"
    if isinstance(value, Plot):
        return "a plot"
    return repr(value.name if isinstance(value, PurePath) else value)[:200]


def kind_of(value: Any) -> str:
    """What sort of data `value` is, with its shape, or "" for a function, module or model."""
    if isinstance(value, np.ndarray):
        entries = {"i": " of integers", "b": " of True and False", "U": " of text"}
        return f"an array{entries.get(value.dtype.kind, '')} of shape {value.shape}"
    if isinstance(value, pd.Series | pd.DataFrame):
        return f"a {type(value).__name__} of shape {value.shape}"
    if isinstance(value, list | tuple | set | dict):
        return f"a {type(value).__name__} of length {len(value)}"
    if value is None or isinstance(value, int | float | str | np.number | np.bool_):
        return quote(value)
    return ""
