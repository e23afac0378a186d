"""Causes that show in how wrong numbers relate to the right ones, on every example alike."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linreg.checks.compare import close

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Pair:
    """One example's result and the right one."""

    got: Array
    wanted: Array
    inputs: Sequence[Any]
    rtol: float
    atol: float | None

    def is_right(self, values: Any, wanted: Any = None) -> bool:
        wanted = self.wanted if wanted is None else np.asarray(wanted)
        return np.shape(values) == wanted.shape and close(values, wanted, self.rtol, self.atol)

    @property
    def starts_right(self) -> bool:
        """Whether the two differ in length, and agree as far as the shorter one goes."""
        if not (self.got.ndim and self.wanted.ndim) or len(self.got) == len(self.wanted):
            return False
        shared = min(len(self.got), len(self.wanted))
        return self.is_right(self.got[:shared], self.wanted[:shared])

    @property
    def rows(self) -> float:
        tables = (value for value in self.inputs if getattr(value, "ndim", 0))
        return np.float64(next(map(len, tables), np.nan))


# Each step turns a wrong result into the right one.
CORRECTIONS: dict[str, Callable[[Array], Any]] = {
    "The result is the square of the right one: a square root is missing.": np.sqrt,
    "The result is the square root of the right one: a square is missing, or a root is too "
    "many.": np.square,
    "The result is 1 minus the right one.": lambda got: 1 - got,
    "The result is on its side: rows and columns have changed places.": np.transpose,
    "The column that belongs first comes last.": lambda got: np.roll(got, 1, axis=1),
    "There is one row or entry too many, at the end.": lambda got: got[:-1],
    "There is one column too many, at the start.": lambda got: got[:, 1:],
    "The terms are right, but they are not added up.": np.sum,
    "The terms are right, but their mean is not taken.": np.mean,
    "The terms are right, but they are not added up along each row.": lambda got: got.sum(1),
    "The right result is only the last row or entry of what is returned.": lambda got: got[-1],
}
# Each step turns the right result into a wrong one, and cannot be undone.
LOSSES: dict[str, Callable[[Array], Any]] = {
    "Values that should be negative have lost their sign.": np.abs,
    "Values that should be negative are cut off at zero.": lambda w: np.maximum(w, 0),
    "The last row or entry is missing: something ends one step early.": lambda w: w[:-1],
    "The first row or entry is missing.": lambda wanted: wanted[1:],
    "The last column is missing.": lambda wanted: wanted[:, :-1],
    "The values are right, but the table has been flattened into one long vector.": np.ravel,
    "The columns are right, but joined end to end into one long vector.": lambda w: w.T.ravel(),
    "The entries are added up, where each should be returned.": np.sum,
    "The entries are averaged, where each should be returned.": np.mean,
    "Only the last row or entry is returned, where all of them belong.": lambda w: w[-1],
    "Only the first row or entry is returned, where all of them belong.": lambda w: w[0],
    "The fractions are lost, as with `//`, `int`, or storing in an array of integers.": np.trunc,
}
SQUARE = (
    "The result is a square table where a vector belongs. That happens when a column, shape "
    "(m, 1), is combined with a vector, shape (m,), or when `*` stands for `@`."
)
FACTORS = {
    1: "",
    2: "twice as large as it should be",
    0.5: "half as large as it should be",
    100: "100 times too large, like a percentage where a fraction belongs",
    0.01: "100 times too small, like a fraction where a percentage belongs",
}


def exact_relations(pairs: Sequence[Pair]) -> Iterator[str]:
    yield from _factors(pairs)
    # A mistake that changes the shape may still get a small example right: leave those out.
    if any(pair.got.shape != pair.wanted.shape for pair in pairs):
        pairs = [pair for pair in pairs if not pair.is_right(pair.got)]
        if all(pair.got.size == pair.wanted.size == 1 for pair in pairs):
            return  # one number is its own sum, mean, first and last
    if all(pair.got.size > 1 and np.ptp(pair.got) == 0 for pair in pairs):
        return  # and equal numbers are all their own mean, first and last
    for text, undo in CORRECTIONS.items():
        if _holds(pairs, lambda pair, undo=undo: pair.is_right(undo(pair.got))):
            yield text
    if all(np.isin(pair.got, (0, 1)).all() for pair in pairs):
        return  # many mistakes give nothing but zeros and ones
    for text, spoil in LOSSES.items():
        if _holds(pairs, lambda pair, spoil=spoil: pair.is_right(pair.got, spoil(pair.wanted))):
            yield text
    for digits in range(7):
        if _holds(pairs, lambda p, n=digits: np.array_equal(p.got, p.wanted.round(n))):
            yield "The result is rounded. Return it with all its digits."
    if _holds(pairs, lambda p: p.wanted.ndim == 1 and p.got.shape == p.wanted.shape * 2) and (
        len({pair.wanted.size for pair in pairs}) > 1  # With only one size, it may be chance.
    ):
        yield SQUARE


def loose_relations(pairs: Sequence[Pair]) -> Iterator[str]:
    """Patterns that narrow the search, without naming the mistake."""
    wrong = [pair for pair in pairs if not pair.is_right(pair.got)]
    # Two numbers are too few to show a pattern.
    if any(len(np.unique(pair.wanted)) > 2 for pair in wrong):
        if _holds(wrong, lambda p: p.is_right(p.got - np.mean(p.got - p.wanted))):
            yield "Every entry is off by the same amount."
        if _holds(wrong, lambda p: p.is_right(p.got / _ratio(p))):
            yield "Every entry is off by the same factor."
        if all(pair.starts_right for pair in wrong):
            yield "The result starts right, and ends too soon or too late."


def _holds(pairs: Sequence[Pair], test: Callable[..., Any]) -> bool:
    try:
        return all(test(pair) for pair in pairs)
    except (ValueError, IndexError, TypeError):  # such as asking a number for its columns
        return False


def _ratio(pair: Pair) -> float:
    return np.sum(pair.got * pair.wanted) / np.sum(pair.wanted**2)


def _by_rows(m: float) -> dict[str, float]:
    """The factors by which a misuse of the `m` rows can scale a result, keyed by their wording."""
    return {
        "": 1,
        "multiplied by the number of rows, like a sum where a mean belongs": m,
        "divided by the number of rows, like a mean where a sum belongs": 1 / m,
        "too large by m / (m − 1), for m rows: something is divided by m − 1, not m": m / (m - 1),
        "too small by (m − 1) / m, for m rows: m and m − 1 are mixed up": (m - 1) / m,
        "too large by m / (m − 2), for m rows: something is divided by m − 2, not m": m / (m - 2),
        "too large by the root of m / (m − 1), for m rows, like a sample's standard deviation "
        "(`ddof=1`, the default in pandas)": np.sqrt(m / (m - 1)),
        "too large by the root of the number of rows: nothing divides by it": m**0.5,
        "too small by the root of the number of rows: look at where it divides by it": m**-0.5,
    }


def _factors(pairs: Sequence[Pair]) -> Iterator[str]:
    """Causes for results that are off by a sign, a constant or a function of the number of rows."""
    first = next(pair for pair in pairs if not pair.is_right(pair.got))
    if first.got.shape != first.wanted.shape:
        return
    ratio = _ratio(first)
    for by_rows, factor in _by_rows(first.rows).items():
        for constant, words in FACTORS.items():
            signed = np.sign(ratio) * constant
            if abs(ratio / (signed * factor) - 1) < 0.01 and all(
                pair.is_right(pair.got / (signed * each))
                for pair in pairs
                if np.isfinite(each := _by_rows(pair.rows)[by_rows]) and each
            ):
                parts = filter(None, ["of the wrong sign" if ratio < 0 else "", words, by_rows])
                yield f"The result is {', and '.join(parts)}."
