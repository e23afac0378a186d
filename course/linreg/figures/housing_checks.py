"""Inputs and rules for the checks of notebook 5, and the splits on which the capstone is scored."""

import functools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from linreg import datasets
from linreg.expectations import Expectation, expect
from linreg.plots import Plot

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


@functools.cache
def _numbers() -> Array:
    column_b = 11
    return np.delete(np.loadtxt(datasets.path("housing.txt")), column_b, axis=1)


def tracts() -> pd.DataFrame:
    """The 506 tracts, with the twelve features and MEDV but without B."""
    return pd.DataFrame(_numbers(), columns=[*FEATURES, "MEDV"], copy=True)


def pairs_are(*expected: tuple[str, str]) -> Callable[[Any], bool]:
    """The rule that a result holds these pairs once each, in any order and either way round."""

    def tidy(pairs: Iterable[Iterable[str]]) -> list[list[str]]:
        return sorted(sorted(pair) for pair in pairs)

    return lambda result: tidy(result) == tidy(expected)


def heatmap_shows(drawn: Expectation, names: Sequence[str], correlations: ArrayLike) -> None:
    """The returned Axes holds these correlations, with these names along both sides."""
    wanted = np.asarray(correlations)

    def has_cells(plot: Plot) -> bool:
        if plot.grid is None or plot.grid.shape != wanted.shape:
            return False
        return np.allclose(plot.grid, wanted, rtol=0, atol=0.0051)  # they may be rounded first

    def has_names(plot: Plot) -> bool:
        return all([*filter(None, ticks)] == [*names] for ticks in (plot.x_ticks, plot.y_ticks))

    drawn.to_satisfy(lambda result: isinstance(result, Plot), "the Axes that holds the heatmap")
    drawn.to_satisfy(has_cells, f"a cell for each correlation among {', '.join(names)}, in order")
    drawn.to_satisfy(has_names, "the columns' names along both axes")


def heatmap_is_complete(drawn: Expectation, names: Sequence[str], correlations: ArrayLike) -> None:
    """As `heatmap_shows`, with the colours pinned and each value written in its cell."""
    wanted = np.asarray(correlations)

    def has_numbers(plot: Plot) -> bool:
        # Matplotlib centres a cell on whole numbers and seaborn on halves: both round down alike.
        written = {(math.floor(y), math.floor(x)): _number(text) for x, y, text in plot.texts}
        return all(abs(written.get(at, math.nan) - r) <= 0.0051 for at, r in np.ndenumerate(wanted))

    heatmap_shows(drawn, names, correlations)
    drawn.to_satisfy(lambda plot: plot.colour_limits == (-1, 1), "colours that run from −1 to 1")
    drawn.to_satisfy(has_numbers, "each correlation written in its cell, to two decimals")


def _number(text: str) -> float:
    try:
        return float(text.replace("−", "-"))
    except ValueError:
        return math.nan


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


def _predict(model: Model, split: Split) -> tuple[Expectation, float]:
    train, test, prices = split
    predicted = expect(model, train, test)
    predicted.to_be(prices, atol=math.inf)  # any finite values, but one for each row
    return predicted, math.dist(predicted.result, prices) / math.sqrt(len(prices))


def learns_from_train(model: Model, rng: np.random.Generator, rmse_below: float) -> None:
    """Where the prices are the secret alone, with no noise, `model` comes close to them.

    Least squares is exact here. The allowance leaves room for a penalty on the weights.
    """
    predicted, error = _predict(model, next(_splits(_secret(rng), rng)))
    predicted.to_satisfy(
        lambda _: error < rmse_below,
        f"an RMSE below {rmse_below:g}, not {error:,.1f}",
        on="made-up prices that are exactly linear in RM, DIS and PTRATIO",
    )


def split_errors(model: Model, rng: np.random.Generator) -> Iterator[float]:
    """The test RMSE on each of ten splits, with a secret added to the real prices."""
    for _ in range(2):  # with one round, luck would move the mean too far for the bands
        for split in _splits(_numbers()[:, -1] + _secret(rng), rng):
            yield _predict(model, split)[1]
