"""Answers to concept questions: each reader checks an answer's form and returns it tidied."""

import math
import re
from typing import Any

from linreg.checks.compare import as_numbers
from linreg.checks.encoding import decode, encode
from linreg.checks.failures import Failure, observe
from linreg.checks.quoting import quote

WRONG_FORM = "The answer does not have the form that the question asks for."


def choice(answer: Any, options: str) -> str:
    """One of the letters in `options`, in lower case."""
    letters = _letters(answer)
    if len(letters) != 1 or letters not in options:
        raise _wrong_form(answer, f"one letter in quotes, from {quote(list(options))}")
    observe(letters)
    return letters


def choices(answer: Any, options: str) -> str:
    """One or more of the letters in `options`, in lower case and in alphabetical order."""
    letters = _letters(answer)
    if not letters or not set(letters) <= set(options):
        raise _wrong_form(answer, f"letters in one pair of quotes, from {quote(list(options))}")
    observe(letters)
    return letters


def number(answer: Any) -> float:
    value = as_numbers(_given(answer))
    if value is None or value.ndim or not math.isfinite(value):
        raise _wrong_form(answer, "one number, without quotes, units or commas")
    observe(float(value))
    return float(value)


def _given(answer: Any) -> Any:
    if answer is ... or answer is None:
        raise Failure("Replace the three dots with your answer.", started=False)
    return decode(encode(answer))


def _letters(answer: Any) -> str:
    given = _given(answer)
    parts = given if isinstance(given, list | tuple | frozenset) else [given]
    if not all(isinstance(part, str) for part in parts):
        return ""
    text = re.sub(r"\band\b|[\s,.;()]", "", " ".join(parts).lower())
    return "".join(sorted(text)) if len(set(text)) == len(text) else ""


def _wrong_form(answer: Any, form: str) -> Failure:
    return Failure(f"Your answer is {quote(answer)}; expected {form}.", WRONG_FORM)
