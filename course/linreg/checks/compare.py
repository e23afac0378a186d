"""Whether a result equals the expected one and, if not, a fixed sentence (a slip) on how."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from linreg.checks.messages import Kind, Slip

NOT_A_NUMBER = (
    "The result holds NaN. That comes from a gap in the data, from 0/0, or from the root or "
    "logarithm of a number that has none."
)
DIVERGED = "The numbers have blown up: some are infinite, or far too large."
COLUMN = Slip(
    "That is a column or row, shape (m, 1) or (1, m), where a vector, shape (m,), belongs.",
    Kind.CAUSE,
)
BOXED = Slip("That is an array holding one number, where the number itself belongs.", Kind.CAUSE)
NOT_REDUCED = "That is an array, where a single number belongs."
REDUCED = "That is a single number, where an array belongs."
SHAPE = "The result has the wrong shape."
WRONG_TYPE = "The result is not the kind of value that the docstring describes."
PARTS = "The result has the wrong number of parts."
LABELS = "The columns are not named as the docstring describes."


def as_numbers(value: Any) -> NDArray[np.float64] | None:
    """`value` as an array of floats, if it is a number or a regular table of numbers."""
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    return array.astype(float) if array.dtype.kind in "biuf" else None


def mismatch(result: Any, expected: Any, rtol: float, atol: float | None) -> str | None:
    """None if the two agree. Otherwise the slip, which is "" where no general one fits."""
    if isinstance(expected, pd.DataFrame):
        if not isinstance(result, pd.DataFrame):
            return WRONG_TYPE
        if list(result.columns) != list(expected.columns):
            return LABELS
    if isinstance(expected, str):
        return None if isinstance(result, str) and result == expected else ""
    wanted = None if isinstance(expected, tuple) else as_numbers(expected)
    if wanted is not None:
        got = as_numbers(result)
        return WRONG_TYPE if got is None else _numbers_mismatch(got, wanted, rtol, atol)
    if not isinstance(expected, tuple | list | np.ndarray):
        return None if result == expected else ""
    if not isinstance(result, tuple | list | np.ndarray | pd.Series):
        return WRONG_TYPE
    if getattr(result, "ndim", 1) == 0 or len(result) != len(expected):
        return PARTS
    slips = (mismatch(*pair, rtol, atol) for pair in zip(result, expected, strict=True))
    return next((slip for slip in slips if slip is not None), None)


def non_finite(result: Any) -> str:
    """The slip for a result that holds NaN or infinity, or ""."""
    values = as_numbers(result)
    if values is None or np.isfinite(values).all():
        return ""
    return DIVERGED if (np.abs(values) > 1e100).any() else NOT_A_NUMBER


def close(got: Any, wanted: NDArray[np.float64], rtol: float, atol: float | None) -> bool:
    """Whether two arrays of the same shape hold the same numbers."""
    finite = np.isfinite(wanted)
    # Rounding errors scale with the largest entry, so the small entries need that allowance.
    slack = 1e-3 * rtol * np.abs(wanted[finite]).max(initial=0) if atol is None else atol
    with np.errstate(all="ignore"):
        near = np.abs(got - wanted) <= slack + rtol * np.abs(wanted)
    return bool(np.where(finite, near, got == wanted).all())


def _numbers_mismatch(
    got: NDArray[np.float64], wanted: NDArray[np.float64], rtol: float, atol: float | None
) -> str | None:
    if got.shape == wanted.shape and close(got, wanted, rtol, atol):
        return None
    if slip := non_finite(got):
        return slip
    if np.abs(got).max(initial=0) > 1e12 * np.abs(wanted).max(initial=1):
        return DIVERGED
    return _shape_slip(got, wanted) if got.shape != wanted.shape else ""


def _shape_slip(got: NDArray[np.float64], wanted: NDArray[np.float64]) -> str:
    if wanted.ndim == 0:
        return BOXED if got.size == 1 else NOT_REDUCED
    if got.ndim == 0:
        return REDUCED
    if wanted.ndim == 1 and got.shape in ((wanted.size, 1), (1, wanted.size)):
        return COLUMN
    return SHAPE
