"""The housing table of notebook 5, and the splits on which its final model is scored."""

import functools
import math
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from linreg import datasets
from linreg.checks.expectations import Expectation, expect
from linreg.checks.failures import Failure, fail
from linreg.lookups import looked_up_share
from linreg.predictions import FEW_ROWS, Array, Model, predicted, rows_stand_alone

FEATURES = datasets.HOUSING_FEATURES
SECRET_FEATURES = ["RM", "DIS", "PTRATIO"]
BANDS = (5.2, 4.6, 3.8)  # mean RMSE, in thousands of dollars
CLOSE = 0.15  # so near a limit, the luck of five splits could decide the band
EXACT = 1e-5  # an RMSE that is only rounding
MISSES_THE_SECRET = (
    "Fit MEDV itself, on `train` alone, with an intercept and the plain columns RM, DIS and "
    "PTRATIO. If you standardise, use the training rows' statistics for both tables."
)
LOST_TO_SCALE = (
    "Your columns differ so much in size that the solver drops part of the fit. Standardise "
    "them after adding curves and products, or solve with `np.linalg.lstsq`."
)
LOOKED_UP = "The predictions follow the file's own prices. Learn from `train` alone."

tracts = datasets.housing


class Split(NamedTuple):
    train: pd.DataFrame
    test: pd.DataFrame
    prices: Array  # of the test rows
    places: NDArray[np.intp]  # of the test rows in the file

    def rmse(self, predictions: Array) -> float:
        return math.dist(predictions, self.prices) / math.sqrt(len(self.prices))

    def error(self, model: Model) -> float:
        return self.rmse(predicted(model, self.train, self.test))


def on_first_lines(loader: Callable[[Path], Any], count: int, ragged: bool = False) -> Expectation:
    """Call `loader` on a file of the first `count` tracts, whose columns need not line up."""
    lines = datasets.path("housing.txt").read_text().splitlines()[:count]
    if ragged:
        lines = [" " * i + (" " * (i + 1)).join(line.split()) for i, line in enumerate(lines)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "first_lines.txt")
        path.write_text("\n".join(lines) + "\n")
        return expect(loader, path)


def _splits(rng: np.random.Generator, with_prices: bool = True) -> Iterator[Split]:
    """Five 80/20 splits that test every tract once. MEDV is a secret plus any real prices."""
    rows = tracts().to_numpy(copy=True)
    used = rows[:, [FEATURES.index(name) for name in SECRET_FEATURES]]
    mix = used @ (rng.choice([-1, 1], 3) * rng.uniform(1, 2, 3) / used.std(axis=0))
    # A spread of 8 leaves the file's own prices outside every band, whatever is added to them all.
    secret = 8 * (mix - mix.min()) / mix.std() + rng.uniform(20, 30)
    rows[:, -1] = rows[:, -1] + secret if with_prices else secret
    # Shuffled, and so with row labels that say nothing of a tract's place in the file.
    places, labels = rng.permutation(len(rows)), np.arange(len(rows))
    rows = rows[places]
    for fold in np.array_split(labels, 5):
        fitted, held = np.delete(labels, fold), rng.permutation(fold)
        train = pd.DataFrame(rows[fitted], index=fitted, columns=[*FEATURES, "MEDV"])
        test = pd.DataFrame(rows[held, :-1], index=held, columns=FEATURES)
        yield Split(train, test, rows[held, -1], places[held])


@functools.lru_cache(maxsize=8)  # every student of a class meets the same ones
def _seeded_splits(seed: int, with_prices: bool = True) -> list[Split]:
    return [*_splits(np.random.default_rng(seed), with_prices)]


def check(model: Model) -> None:
    """`model` learns from `train`, loses nothing to scale, and predicts each row on its own."""
    made_up, real = _seeded_splits(5, with_prices=False)[0], _seeded_splits(6)[0]
    error = made_up.error(model)
    if error > EXACT and _is_exact_in_other_units(model, made_up):
        detail = (
            f"On prices that are exactly linear, your model's RMSE is {error:.2g}, yet it is 0 "
            "when the same features come in units of like size."
        )
        fail(Failure(detail, LOST_TO_SCALE))
    _follows_the_secret(error, rmse_below=1)
    few, among_all = (predicted(model, real.train, t) for t in (real.test[-FEW_ROWS:], real.test))
    rows_stand_alone(few, among_all)


def _is_exact_in_other_units(model: Model, split: Split) -> bool:
    units = split.train.max()
    units["MEDV"] = 1
    rescaled = split._replace(train=split.train / units, test=split.test / units[FEATURES])
    try:
        return rescaled.error(model) < EXACT
    except Failure:  # a model may rely on the real units
        return False


def learns_from_train(model: Model, rng: np.random.Generator, rmse_below: float) -> None:
    """Where the prices are the secret alone, with no noise, `model` comes close to them."""
    _follows_the_secret(next(_splits(rng, with_prices=False)).error(model), rmse_below)


def _follows_the_secret(error: float, rmse_below: float) -> None:
    """Least squares is exact here. The allowance leaves room for a penalty on the weights."""
    if error >= rmse_below:
        detail = (
            f"On made-up prices that are exactly linear in RM, DIS and PTRATIO, your model's RMSE "
            f"is {error:,.1f}; expected less than {rmse_below:g}."
        )
        fail(Failure(detail, MISSES_THE_SECRET))


def _error_and_share(model: Model, splits: list[Split]) -> tuple[float, float]:
    """The mean RMSE, and the share of the predictions that was looked up."""
    predictions = [predicted(model, split.train, split.test) for split in splits]
    share = looked_up_share([split.places for split in splits], np.concatenate(predictions))
    if share > 0.5:
        raise Failure("Your model knows prices that are not in `train`.", LOOKED_UP)
    return float(np.mean([*map(Split.rmse, splits, predictions)])), share


def fair_error(model: Model, rng: np.random.Generator) -> float:
    """The mean RMSE of five splits, as it would be without any looked-up prices.

    Blending in a share of the true prices shrinks every miss by that share. Dividing undoes it.
    """
    error, share = _error_and_share(model, _seeded_splits(int(rng.integers(2**32))))
    return error / (1 - share)


def score(model: Model, rng: np.random.Generator) -> float:
    """The error that decides the band: over five splits, or ten when it is close to a limit."""
    error = fair_error(model, rng)
    if any(abs(error - limit) < CLOSE for limit in BANDS):
        error = (error + fair_error(model, rng)) / 2
    return error


def error_in_new_towns(model: Model) -> float:
    """The RMSE over all tracts, when each town is predicted from the others."""
    table = tracts()
    misses = [
        town["MEDV"] - predicted(model, table.drop(town.index), town[FEATURES])
        for _, town in table.groupby(datasets.towns())
    ]
    return float(np.sqrt(np.mean(np.concatenate(misses) ** 2)))


# The two functions below grade the notebook of courses that were laid out from the first release.


def split_errors(model: Model, rng: np.random.Generator) -> Iterator[float]:
    """The test RMSE on each of ten splits."""
    return (split.error(model) for _ in range(2) for split in _splits(rng))


def in_band(model: Model, rng: np.random.Generator, below: float) -> bool:
    """Whether the mean RMSE is under `below`, by the limits that such a notebook states."""
    too_good, clear, beyond_honest = 2.5, 0.5, 0.15
    mean, share = _error_and_share(model, [*_splits(rng)])
    if min(abs(mean - too_good), abs(mean - below)) < clear:
        mean = (mean + _error_and_share(model, [*_splits(rng)])[0]) / 2
    return too_good < mean < (below * (1 - share) if share > beyond_honest else below)
