"""The two small examples that run through the course, as arrays that cannot be changed."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from linreg import datasets

Array = NDArray[Any]


@dataclass(frozen=True)
class Example:
    x: Array  # the first feature alone, shape (m,)
    X: Array  # every feature, shape (m, n)
    H: Array  # shape (m, n + 1)
    y: Array
    guess: Array  # plausible weights that are not the best ones


def _fixed(values: ArrayLike) -> Array:
    array = np.array(values, dtype=float)
    array.setflags(write=False)
    return array


def _example(rows: list[tuple[float, ...]], y: ArrayLike, guess: ArrayLike) -> Example:
    H = _fixed(rows)
    return Example(x=_fixed(H[:, 1]), X=_fixed(H[:, 1:]), H=H, y=_fixed(y), guess=_fixed(guess))


_table = datasets.five_days()
days = _example(
    [(1, t, day == "yes") for t, day in zip(_table.temperature, _table.business_day, strict=True)],
    y=_table.demand,
    guess=[14_000, -150, 2_000],
)
pencil = _example([(1, 1), (1, 2), (1, 3)], y=[1, 5, 3], guess=[0, 2])
