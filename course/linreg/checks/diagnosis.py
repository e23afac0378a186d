"""Recognising a known mistake by the results that it gives."""

import math
import re
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, TypedDict

import numpy as np
import pandas as pd

from linreg.checks.compare import as_numbers
from linreg.checks.failures import Failure
from linreg.plots import Plot

Sketch = list[str | float]
ENOUGH_BITS = 13  # at which a match is a coincidence only about once in 8,000 tries
SAMPLE = 20  # values kept from each end of a long array


class Symptom(TypedDict):
    """The results that a known wrong answer gives on one kind of input, and what to say of it."""

    case: str
    results: Sketch
    message: str


def symptom(failure: Failure, message: str) -> Symptom:
    return {"case": failure.case, "results": sketch(failure.results), "message": message}


def diagnose(failure: Failure, known: Iterable[Symptom]) -> str:
    """The message of the known mistake that gives the same results, or ""."""
    seen = sketch(failure.results)
    for candidate in known:
        if candidate["case"] == failure.case and _alike(seen, candidate["results"]):
            return candidate["message"]
    return ""


def resembled(wrong: Any, case: str, known: Iterable[Symptom]) -> str:
    """The message of the one known mistake that gives these wrong numbers among its results."""
    numbers = [entry for entry in sketch(wrong) if not isinstance(entry, str)]
    if not any(math.isfinite(number) and not _is_simple(number) for number in numbers):
        return ""  # simple numbers agree by chance
    messages = {
        candidate["message"]
        for candidate in known
        if candidate["case"] == case
        for start in range(len(candidate["results"]))
        if _alike([*numbers], candidate["results"][start : start + len(numbers)])
    }
    return messages.pop() if len(messages) == 1 else ""


def is_distinctive(values: Any) -> bool:
    """Whether a match on these values is evidence. A few small whole numbers match by chance."""
    bits = 0.0
    for entry in sketch(values):
        if isinstance(entry, str):
            bits += 0 if re.fullmatch(r"\(.*\)|\d+ parts", entry) else 2
        elif math.isfinite(entry):
            fraction = 8 if entry == round(entry, 2) else ENOUGH_BITS
            bits += 1 + math.log2(1 + abs(entry)) if entry.is_integer() else fraction
    return bits >= ENOUGH_BITS


def sketch(value: Any) -> Sketch:
    """A short list that is the same for equal values, whatever container holds them."""
    if isinstance(value, pd.DataFrame):
        return [*map(str, value.columns), *sketch(value.to_numpy())]
    if isinstance(value, Plot) and len(value.points):
        dots = sorted(value.points.tolist())
        return sketch([dots, value.has_line_at(0), bool(value.x_label), bool(value.y_label)])
    if isinstance(value, Plot):
        return sketch(
            [value.x_ticks, value.y_ticks, value.grid, value.colour_limits, len(value.texts)]
        )
    if (numbers := as_numbers(value)) is not None:
        flat = numbers.ravel()
        if flat.size > 2 * SAMPLE:
            with np.errstate(all="ignore"):
                flat = np.array([*flat[:SAMPLE], *flat[-SAMPLE:], np.abs(flat).sum()])
        return [str(numbers.shape), *flat.tolist()]
    if isinstance(value, frozenset):
        value = sorted(value, key=str)
    if isinstance(value, np.ndarray | pd.Series):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [f"{len(value)} parts", *(t for part in value[: 2 * SAMPLE] for t in sketch(part))]
    return [str(value)[:200]]


def _is_simple(number: float) -> bool:
    """Whether it is a fraction such as 0.35 or 2/3, which small examples often give."""
    return math.isclose(number, Fraction(number).limit_denominator(100), rel_tol=1e-12)


def _alike(first: Sketch, second: Sketch) -> bool:
    def same(a: str | float, b: str | float) -> bool:
        if isinstance(a, str) or isinstance(b, str) or math.isnan(a):
            return str(a) == str(b)
        return math.isclose(a, b, rel_tol=1e-6, abs_tol=1e-9)

    return len(first) == len(second) and all(map(same, first, second))
