"""Rules for a student's whole model: a function that learns from `train` and predicts `test`."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from linreg.checks.compare import mismatch
from linreg.checks.expectations import call
from linreg.checks.failures import Failure, fail
from linreg.checks.quoting import quote

Array = NDArray[np.float64]
Model = Callable[[pd.DataFrame, pd.DataFrame], Any]

FEW_ROWS = 3
ANY_FINITE = 1e100  # as a tolerance, so that only a result's form is compared
USES_OTHER_ROWS = (
    "A row's prediction must not depend on the other test rows. Take every mean, scale and list "
    "of categories from `train`. If your method draws random numbers, give it a fixed seed."
)


def predicted(model: Model, train: pd.DataFrame, test: pd.DataFrame) -> Array:
    """What `model` returns, which must be one finite number for each row of `test`."""
    result = call(model, train, test)
    if (slip := mismatch(result, np.ones(len(test)), rtol=0, atol=ANY_FINITE)) is not None:
        wanted = f"{len(test)} finite numbers, one for each row of `test`"
        raise Failure(f"Your model gave {quote(result)}; expected {wanted}.", slip)
    return np.asarray(result, dtype=float)


def intervals(model: Model, train: pd.DataFrame, test: pd.DataFrame) -> Array:
    """A table of the lower and upper ends, which `model` must return as two arrays."""
    result, ones = call(model, train, test), np.ones(len(test))
    if (slip := mismatch(result, (ones, ones), rtol=0, atol=ANY_FINITE)) is not None:
        wanted = f"(low, high): two arrays of {len(test)} finite numbers"
        raise Failure(f"Your model gave {quote(result)}; expected {wanted}.", slip)
    low, high = np.asarray(result, dtype=float)
    if (low > high).any():
        raise Failure("An interval ends below its start.", "Return the lower ends first.")
    return np.column_stack([low, high])


def rows_stand_alone(few: Array, among_all: Array) -> None:
    """`few`, predicted on their own, match the last rows of a whole table's predictions."""
    if not np.allclose(few, among_all[-len(few) :], rtol=1e-6, atol=0):
        detail = f"{len(few)} test rows got other predictions alone than among the rest."
        fail(Failure(detail, USES_OTHER_ROWS))
