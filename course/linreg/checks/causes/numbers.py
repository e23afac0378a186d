"""Causes that show in how wrong numbers relate to the right ones, on every example alike."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linreg.checks.compare import close

Array = NDArray[np.float64]
Relation = Callable[[Array, Array], Any]


@dataclass(frozen=True)
class Pair:
    got: Array
    wanted: Array
    inputs: dict[str, Any]  # by the argument's name
    rtol: float
    atol: float | None

    def is_right(self, values: Any, wanted: Any = None) -> bool:
        wanted = self.wanted if wanted is None else np.asarray(wanted)
        return np.shape(values) == wanted.shape and close(values, wanted, self.rtol, self.atol)

    @property
    def rows(self) -> float:
        tables = (value for value in self.inputs.values() if getattr(value, "ndim", 0))
        return np.float64(next(map(len, tables), np.nan))


# Each undoes a mistake in the result.
UNDOINGS: dict[str, Callable[[Array], Any]] = {
    "The result is the square of the right one: a square root is missing.": np.sqrt,
    "The result is the square root of the right one: a square is missing, or a root is too "
    "many.": np.square,
    "The size is right, but some values are negative that should not be.": np.abs,
    "The result is 1 minus the right one.": lambda got: 1 - got,
    "The result is 1 over the right one: a fraction is upside down.": lambda got: 1 / got,
    "The result is 1 too large.": lambda got: got - 1,
    "The result is 1 too small.": lambda got: got + 1,
    "The result is on its side: rows and columns have changed places.": np.transpose,
    "The entries are right, but in reverse order.": lambda got: got[::-1],
    "The columns are right, but in reverse order.": lambda got: got[:, ::-1],
    "The entry or column that belongs first comes last.": lambda got: np.roll(got, 1, -1),
    "There is one row or entry too many, at the end.": lambda got: got[:-1],
    "There is one row or entry too many, at the start.": lambda got: got[1:],
    "There is one column too many, at the end.": lambda got: got[:, :-1],
    "There is one column too many, at the start.": lambda got: got[:, 1:],
    "The terms are right, but they are not added up.": np.sum,
    "The terms are right, but their mean is not taken.": np.mean,
    "The terms are right, but they are not added up along each row.": lambda got: got.sum(1),
    "The terms are right, but they are not added up down each column.": lambda got: got.sum(0),
    "The right result is only the last row or entry of what is returned.": lambda got: got[-1],
}
# Each makes a mistake in the right result.
SPOILINGS: dict[str, Callable[[Array], Any]] = {
    "Values that should be negative have lost their sign.": np.abs,
    "Values that should be negative are cut off at zero.": lambda w: np.maximum(w, 0),
    "The last row or entry is missing: something ends one step early.": lambda w: w[:-1],
    "The first row or entry is missing.": lambda wanted: wanted[1:],
    "The last column is missing.": lambda wanted: wanted[:, :-1],
    "The first column is missing.": lambda wanted: wanted[:, 1:],
    "The values are right, but the table has been flattened into one long vector.": np.ravel,
    "The entries are added up, where each should be returned.": np.sum,
    "The entries are averaged, where each should be returned.": np.mean,
    "Only the last row or entry is returned, where all of them belong.": lambda w: w[-1],
    "Only the first row or entry is returned, where all of them belong.": lambda w: w[0],
    "The values are sorted, and so no longer in their own order.": np.sort,
    "The fractions are rounded down, as `//` does.": np.floor,
}
FACTORS = {
    1: "",
    2: "twice as large as it should be",
    0.5: "half as large as it should be",
    4: "four times too large",
    0.25: "four times too small",
    100: "100 times too large, like a percentage where a fraction belongs",
    0.01: "100 times too small, like a fraction where a percentage belongs",
}


def related(pairs: Sequence[Pair]) -> Iterator[str]:
    yield from _factors(pairs)
    # A slip that changes the shape may leave a small example as it is.
    if any(pair.got.shape != pair.wanted.shape for pair in pairs):
        pairs = [pair for pair in pairs if not pair.is_right(pair.got)]
        if all(pair.got.size == pair.wanted.size == 1 for pair in pairs):
            return  # one number is its own sum, mean, first and last
    for text, undo in UNDOINGS.items():
        if _holds(pairs, lambda pair, undo=undo: pair.is_right(undo(pair.got))):
            yield text
    for text, spoil in SPOILINGS.items():
        if _holds(pairs, lambda pair, spoil=spoil: pair.is_right(pair.got, spoil(pair.wanted))):
            yield text
    for digits in range(7):
        if _holds(pairs, lambda p, n=digits: np.array_equal(p.got, p.wanted.round(n))):
            yield "The result is rounded. Return it with all its digits."
    yield from _arguments(pairs)


def loosely_related(pairs: Sequence[Pair]) -> Iterator[str]:
    """Patterns that narrow the search, without naming the mistake."""
    wrong = [pair for pair in pairs if not pair.is_right(pair.got)]
    if not wrong:
        return
    if any(pair.got.shape != pair.wanted.shape for pair in wrong):
        yield from _shapes(wrong)
        return
    varied = [pair for pair in wrong if len(np.unique(pair.wanted)) > 1]
    if varied and _holds(wrong, lambda p: p.is_right(p.got - np.mean(p.got - p.wanted))):
        yield "Every entry is off by the same amount: a term is missing, extra or added twice."
    if varied and _holds(wrong, lambda p: p.is_right(p.got / _ratio(p))):
        yield "Every entry is off by the same factor: look at what multiplies or divides them all."
    if _holds(wrong, lambda p: np.abs(p.got - p.wanted).max() < 0.01 * np.abs(p.wanted).min()):
        yield (
            "The result is near the right one, as after rounding, a coarse search, a count that "
            "is slightly off, or a loop that stops too soon."
        )
    if not varied:
        return
    for words, rest in ("first", np.s_[1:]), ("last", np.s_[:-1]):
        if _holds(wrong, lambda p, rest=rest: p.is_right(p.got[rest], p.wanted[rest])):
            yield f"Only the {words} row or entry is wrong: look at how that one is worked out."
    if _holds(wrong, lambda p: p.is_right(np.sort(p.got, None), np.sort(p.wanted, None))):
        yield "The values are right, but not in the right places."


def _shapes(wrong: Sequence[Pair]) -> Iterator[str]:
    def start_alike(pair: Pair) -> bool:
        shared = min(len(pair.got), len(pair.wanted))
        return shared > 0 and pair.is_right(pair.got[:shared], pair.wanted[:shared])

    got, wanted = wrong[0].got, wrong[0].wanted
    if _holds(wrong, start_alike):
        if len(got) < len(wanted):
            yield "The result starts right and ends too soon: look at what stops it."
        elif got[len(wanted) :].any():
            yield "The result starts right and goes on too long: look at what should stop it."
        else:
            yield "The result starts right, and ends in unused zeros that are not cut off."
    elif got.ndim and wanted.ndim and got.ndim != wanted.ndim:
        has, needs = (("a plain vector", "a table")[array.ndim > 1] for array in (got, wanted))
        if has != needs:
            yield f"The result is {has}, where {needs} belongs."
    elif got.ndim == wanted.ndim == 2 and len(got) == len(wanted):
        yield f"The result has too {'many' if got.size > wanted.size else 'few'} columns."
    elif got.ndim == wanted.ndim == 1:
        yield f"The result has too {'many' if got.size > wanted.size else 'few'} entries."


def _holds(pairs: Sequence[Pair], test: Callable[..., Any]) -> bool:
    try:
        return all(test(pair) for pair in pairs)
    except (ValueError, IndexError, TypeError):  # such as asking a number for its columns
        return False


def _ratio(pair: Pair) -> float:
    return np.sum(pair.got * pair.wanted) / np.sum(pair.wanted**2)


def _by_rows(m: float) -> dict[str, float]:
    """By the words for it, each factor that a wrong use of the number of rows brings in."""
    return {
        "": 1,
        "multiplied by the number of rows, like a sum where a mean belongs": m,
        "divided by the number of rows, like a mean where a sum belongs": 1 / m,
        "divided by one less than the number of rows": 1 / (m - 1),
        "too large by m / (m − 1), for m rows: something is divided by m − 1, not m": m / (m - 1),
        "too small by (m − 1) / m, for m rows: m and m − 1 are mixed up": (m - 1) / m,
        "too large by m / (m − 2), for m rows: something is divided by m − 2, not m": m / (m - 2),
        "too large by the root of m / (m − 1), for m rows, like a sample's standard deviation "
        "(`ddof=1`, the default in pandas)": np.sqrt(m / (m - 1)),
        "too large by the root of the number of rows: under the root, nothing divides by it": m
        ** 0.5,
        "too small by the root of the number of rows: look at where it divides by it": m**-0.5,
    }


def _factors(pairs: Sequence[Pair]) -> Iterator[str]:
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


def _arguments(pairs: Sequence[Pair]) -> Iterator[str]:
    """The result is off by exactly one of the arguments."""
    ways: dict[str, Relation] = {
        "The result lacks a factor of `{}`, or is divided by it once too often.": np.multiply,
        "The result is not divided by `{}`, or is multiplied by it once too often.": np.divide,
        "The result is too small by exactly `{}`.": np.add,
        "The result is too large by exactly `{}`.": np.subtract,
    }
    for name in pairs[0].inputs:
        for text, way in ways.items():
            if _holds(pairs, lambda p, w=way, n=name: p.is_right(w(p.got, _data(p.inputs.get(n))))):
                yield text.format(name)


def _data(value: Any) -> Any:
    if not isinstance(value, int | float | np.ndarray | np.number):
        raise TypeError("not numbers")
    return value
