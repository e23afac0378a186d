"""Values as plain JSON data, so that a result is judged by what it holds and not by its methods."""

import base64
import itertools
import math
import numbers
from collections.abc import Iterator, KeysView, Mapping, ValuesView
from dataclasses import dataclass
from decimal import Decimal
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from linreg.plots import Plot, describe

MOST_ITEMS = 1_000_000  # taken from an iterator, which may never end
ARRAY_KINDS = "biufcU"


@dataclass(frozen=True)
class Opaque:
    """Stands for an object that is not data."""

    type_name: str

    def __repr__(self) -> str:
        return f"an object of type {self.type_name}"


def encode(value: Any) -> Any:
    """JSON data for `value`: a scalar as itself, anything else as `[tag, *parts]`."""
    if isinstance(value, np.ndarray):
        if value.dtype.kind not in ARRAY_KINDS:
            return encode(value.tolist())
        content = base64.b64encode(np.asarray(value).tobytes()).decode()
        return ["array", value.dtype.str, list(value.shape), content]
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, np.bool_):
        return bool(value)
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real | Decimal):
        return float(value)
    if isinstance(value, str | PurePath):
        return "".join(str(value))
    if value is ...:
        return ["ellipsis"]
    if isinstance(value, tuple):
        return ["tuple", *map(encode, value)]
    if isinstance(value, list | range | Iterator | KeysView | ValuesView):
        return ["list", *map(encode, itertools.islice(value, MOST_ITEMS))]
    if isinstance(value, set | frozenset):
        return ["set", *map(encode, value)]
    if isinstance(value, Mapping):
        return ["dict", *(encode(item) for item in value.items())]
    if isinstance(value, pd.DataFrame):
        labels = encode(value.index), encode(value.columns)
        if len(kinds := set(value.dtypes)) == 1 and kinds <= {np.dtype(float), np.dtype(int)}:
            return ["table", *labels, encode(value.to_numpy())]  # in one piece, which is quicker
        return ["frame", *labels, *(_column(column) for _, column in value.items())]
    if isinstance(value, pd.Series):
        return ["series", encode(value.index), encode(value.name), encode(value.to_numpy())]
    if isinstance(value, pd.Index | pd.api.extensions.ExtensionArray):
        return encode(value.to_numpy())
    if isinstance(value, np.random.Generator):
        return ["generator", encode(value.bit_generator.state)]
    if isinstance(value, Axes):
        return ["plot", encode(vars(describe(value)))]
    return ["opaque", type(value).__name__]


def _column(column: pd.Series) -> Any:
    """Text is sent as distinct values and codes, which is quick and keeps a blank column text."""
    values = np.asarray(column.array)
    if values.dtype != object or pd.api.types.infer_dtype(column) not in ("string", "empty"):
        return encode(values)
    codes, levels = pd.factorize(values)
    codes = codes.astype(np.min_scalar_type(-len(levels) - 1))
    return ["text", column.dtype == object, encode(levels), encode(codes)]


def decode(data: Any) -> Any:
    """The inverse of `encode`. It builds only the types named here, whoever wrote `data`."""
    match data:
        case None | bool() | int() | float() | str():
            return data
        case ["array", str(dtype), list(shape), str(content)]:
            # An empty array can claim any shape, and would fill memory as a nested list.
            if (
                np.dtype(dtype).kind not in ARRAY_KINDS
                or math.prod(int(n) or 1 for n in shape) > 1e7
            ):
                raise ValueError("an array of this kind or size cannot be checked")
            return np.frombuffer(base64.b64decode(content), dtype).reshape(shape).copy()
        case ["ellipsis"]:
            return ...
        case ["tuple", *items]:
            return tuple(map(decode, items))
        case ["list", *items]:
            return list(map(decode, items))
        case ["set", *items]:
            return frozenset(map(decode, items))
        case ["dict", *items]:
            return dict(map(decode, items))
        case ["table", index, names, ["array", *_] as values]:
            return pd.DataFrame(np.atleast_2d(decode(values)), decode(index), decode(names))
        case ["frame", index, names, *columns]:
            if any(column[0] not in ("array", "list", "text") for column in columns):
                raise ValueError("a frame's columns must be sequences")
            frame = pd.DataFrame(dict(enumerate(map(decode, columns))), index=decode(index))
            frame.columns = decode(names)
            return frame
        case ["text", bool(as_objects), ["list", *levels], ["array", *_] as codes]:
            texts = np.array([*map(str, levels), np.nan], object)[decode(codes)]  # a gap is -1
            return pd.Index(texts, dtype=object if as_objects else "str")
        case ["series", index, name, values]:
            return pd.Series(decode(values), index=decode(index), name=decode(name))
        case ["generator", state]:
            generator = np.random.default_rng(0)
            generator.bit_generator.state = decode(state)
            return generator
        case ["plot", fields]:
            return Plot(**decode(fields))
        case ["opaque", str(type_name)]:
            return Opaque(type_name)
    raise ValueError("not encoded data")
