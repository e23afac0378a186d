"""Causes that show in the results. They quote no number, since the inputs may be secret."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from linreg.checks.causes.code import Cause
from linreg.checks.causes.forms import oddly_built, wrong_containers, wrong_kinds
from linreg.checks.causes.numbers import Pair, exact_relations, loose_relations
from linreg.checks.compare import as_numbers, mismatch
from linreg.checks.diagnosis import is_distinctive, sketch
from linreg.checks.failures import Example

LARGEST = 20_000  # entries; a larger result would take too long to analyse
ORDINALS = ("first", "second", "third", "fourth")


def result_causes(example: Example, examples: Sequence[Example]) -> Iterator[Cause]:
    """`example` is the one that failed."""
    yield from map(Cause, wrong_kinds(example))
    yield from map(Cause, oddly_built(example))
    answered = [e for e in examples if e.result is not None and e.rules]
    if example not in answered:
        return
    yield from map(Cause, wrong_containers(example, answered))
    which_part, pairs = _pairs(example, [e for e in answered if e.expected is not None])
    if pairs and is_distinctive([pair.wanted for pair in pairs]):
        yield from (Cause(which_part + text) for text in exact_relations(pairs))


def result_symptoms(example: Example, examples: Sequence[Example]) -> Iterator[str]:
    answered = [e for e in examples if e.result is not None and e.expected is not None]
    if example not in answered:
        return
    results = {str(sketch(e.result)) for e in answered}
    if len(results) == 1 and len({str(sketch(e.expected)) for e in answered}) > 1:
        yield "It gives the same result for different inputs."
    which_part, pairs = _pairs(example, answered)
    yield from (which_part + text for text in loose_relations(pairs))
    if which_part:
        yield which_part.strip()


def stops_elsewhere(examples: Sequence[Example]) -> bool:
    """Whether each wrong result only ends too soon or too late, which many mistakes can cause."""
    wrong = [e for e in examples if e.expected is not None and not e.accepts(e.result)]
    pairs = _pairs(wrong[0], wrong)[1] if wrong else []
    return bool(pairs) and all(pair.starts_right for pair in pairs)


def wrong_parts(example: Example) -> list[Any]:
    """The result, or those parts of a tuple, that have the right shape and wrong values."""
    result, expected = example.result, example.expected
    pairs = [] if expected is None else [(result, expected)]
    if isinstance(expected, tuple) and isinstance(result, tuple | list):
        pairs = list(zip(result, expected, strict=False))
    return [got for got, wanted in pairs if mismatch(got, wanted, example.rtol, example.atol) == ""]


def _pairs(example: Example, answered: Sequence[Example]) -> tuple[str, list[Pair]]:
    """A sentence on which part of a tuple is wrong, if only one is, and the numbers to compare."""
    if example.expected is None:
        return "", []
    words, values = "", [(e.result, e.expected) for e in answered]
    if isinstance(example.expected, tuple):
        count = len(example.expected)
        sized = (tuple, list, np.ndarray)
        if count > len(ORDINALS) or any(
            not isinstance(v, sized) or getattr(v, "ndim", 1) == 0 or len(v) != count
            for both in values
            for v in both
        ):
            return "", []
        wrong = [
            i
            for i in range(count)
            if any(
                mismatch(e.result[i], e.expected[i], e.rtol, e.atol) is not None for e in answered
            )
        ]
        if len(wrong) > 1:
            values = [tuple(_joined(v) for v in both) for both in values]
        elif wrong:
            words = f"Only the {ORDINALS[wrong[0]]} part of the result is wrong. "
            values = [(got[wrong[0]], wanted[wrong[0]]) for got, wanted in values]
    pairs = []
    for e, (result, expected) in zip(answered, values, strict=True):
        got, wanted = as_numbers(result), as_numbers(expected)
        if got is None or wanted is None or got.size > LARGEST:
            return "", []
        pairs.append(Pair(got, wanted, e.inputs, e.rtol, e.atol))
    return (words, pairs) if any(not pair.is_right(pair.got) for pair in pairs) else ("", [])


def _joined(parts: Any) -> Any:
    numbers = [as_numbers(part) for part in parts]
    return None if any(n is None for n in numbers) else np.concatenate(numbers, axis=None)  # type: ignore[arg-type]
