"""The housing table of notebook 5, and the splits on which its final model is scored."""

import functools
import itertools
import math
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from linreg import datasets
from linreg.checks.expectations import Expectation, expect
from linreg.checks.failures import Failure, fail

Array = NDArray[np.float64]
Model = Callable[[pd.DataFrame, pd.DataFrame], Any]
Split = tuple[pd.DataFrame, pd.DataFrame, Array]  # train, test, and the test rows' prices

FEATURES = [
    *("CRIM", "ZN", "INDUS", "CHAS", "NOX", "RM"),
    *("AGE", "DIS", "RAD", "TAX", "PTRATIO", "LSTAT"),
]
SECRET_FEATURES = ["RM", "DIS", "PTRATIO"]
BANDS = (5.2, 4.6, 3.8)  # mean RMSE, in thousands of dollars
TOO_GOOD = 2.5  # far below what the features can explain
CLEAR = 0.5  # so far from a limit, a mean of five splits is on the same side as the mean of ten
MISSES_THE_SECRET = (
    "Fit MEDV itself, on `train` alone, with an intercept and the plain columns RM, DIS and "
    "PTRATIO. If you standardise, use the training rows' statistics for both tables."
)


@functools.cache
def _numbers() -> Array:
    column_b = 11
    return np.delete(np.loadtxt(datasets.path("housing.txt")), column_b, axis=1)


def tracts() -> pd.DataFrame:
    """The 506 tracts, with the twelve features and MEDV but without B."""
    return pd.DataFrame(_numbers(), columns=[*FEATURES, "MEDV"], copy=True)


def on_first_lines(loader: Callable[[Path], Any], count: int) -> Expectation:
    """Call `loader` on another file, which holds only the first `count` tracts."""
    lines = datasets.path("housing.txt").read_text().splitlines(keepends=True)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "first_lines.txt")
        path.write_text("".join(lines[:count]))
        return expect(loader, path)


def _secret(rng: np.random.Generator) -> Array:
    """For each tract, a random constant plus random multiples of the secret's features."""
    used = _numbers()[:, [FEATURES.index(name) for name in SECRET_FEATURES]]
    mix = used @ (rng.choice([-1, 1], 3) * rng.uniform(1, 2, 3) / used.std(axis=0))
    # A spread of 8 leaves the file's own prices outside every band, whatever is added to them all.
    return 8 * (mix - mix.min()) / mix.std() + rng.uniform(20, 30)


def _splits(prices: Array, rng: np.random.Generator) -> Iterator[Split]:
    """Five 80/20 splits, which between them test every tract once."""
    from sklearn.model_selection import KFold

    # Shuffled, and so with row labels that say nothing of a tract's place in the file.
    rows = rng.permutation(np.column_stack([_numbers()[:, :-1], prices]))
    for fitted, held in KFold(5).split(rows):
        held = rng.permutation(held)
        train = pd.DataFrame(rows[fitted], index=fitted, columns=[*FEATURES, "MEDV"])
        yield train, pd.DataFrame(rows[held, :-1], index=held, columns=FEATURES), rows[held, -1]


def _error(model: Model, split: Split) -> float:
    train, test, prices = split
    predicted = expect(model, train, test)
    predicted.to_be(prices, atol=math.inf)  # any finite values, but one for each row
    return math.dist(predicted.result, prices) / math.sqrt(len(prices))


def learns_from_train(model: Model, rng: np.random.Generator, rmse_below: float) -> None:
    """Where the prices are the secret alone, with no noise, `model` comes close to them.

    Least squares is exact here. The allowance leaves room for a penalty on the weights.
    """
    error = _error(model, next(_splits(_secret(rng), rng)))
    if error >= rmse_below:
        detail = (
            f"On made-up prices that are exactly linear in RM, DIS and PTRATIO, your model's RMSE "
            f"is {error:,.1f}; expected less than {rmse_below:g}."
        )
        fail(Failure(detail, MISSES_THE_SECRET))


def split_errors(model: Model, rng: np.random.Generator) -> Iterator[float]:
    """The test RMSE on each of ten splits, with a secret added to the real prices."""
    for _ in range(2):  # with one round, luck would move the mean too far for the bands
        for split in _splits(_numbers()[:, -1] + _secret(rng), rng):
            yield _error(model, split)


def in_band(model: Model, rng: np.random.Generator, below: float) -> bool:
    """Whether the mean RMSE of ten splits is under `below`, and not too good to be true.

    The first five splits test every tract once, and settle all but the close cases.
    """
    errors = split_errors(model, rng)
    mean = np.mean([*itertools.islice(errors, 5)])
    if min(abs(mean - TOO_GOOD), abs(mean - below)) < CLEAR:
        mean = (mean + np.mean([*errors])) / 2
    return bool(TOO_GOOD < mean < below)
