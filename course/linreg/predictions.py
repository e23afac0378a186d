"""Rules for a student's whole model: a function that learns from `train` and predicts `test`."""

import math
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
USES_OTHER_ROWS = (
    "A row's prediction must not depend on the other test rows. Take every mean, scale and list "
    "of categories from `train`. If your method draws random numbers, give it a fixed seed."
)


def predicted(model: Model, train: pd.DataFrame, test: pd.DataFrame) -> Array:
    """What `model` returns, which must be one finite number for each row of `test`."""
    result = call(model, train, test)
    if (slip := mismatch(result, np.ones(len(test)), rtol=0, atol=math.inf)) is not None:
        wanted = f"{len(test)} finite numbers, one for each row of `test`"
        raise Failure(f"Your model gave {quote(result)}; expected {wanted}.", slip)
    return np.asarray(result, dtype=float)


def rows_stand_alone(few: Array, among_all: Array) -> None:
    """`few`, predicted on their own, match the last rows of a whole table's predictions."""
    if not np.allclose(few, among_all[-len(few) :], rtol=1e-6, atol=0):
        detail = f"{len(few)} test rows got other predictions alone than among the rest."
        fail(Failure(detail, USES_OTHER_ROWS))
