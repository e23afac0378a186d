"""Checks for functions that use chance. Each judges by properties, so any use of `rng` can pass."""

import functools
import itertools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import default_rng
from numpy.typing import NDArray
from scipy import spatial, stats

from linreg.checks.compare import as_numbers, non_finite
from linreg.checks.expectations import call
from linreg.checks.failures import Failure
from linreg.checks.quoting import quote

Array = NDArray[Any]
Function = Callable[..., Any]

DAYS = 30  # in one run of noise
# So few rows that every possible resample can be listed, and then recognised by its weights.
EIGHT_H = np.vander([1, 4, 6, 11, 15, 22, 27, 37], 2, increasing=True)
EIGHT_Y = np.array([13, 41, 8, 57, 30, 96, 24, 71])


def follows_the_seed(function: Function, *args: Any) -> None:
    """`function(*args, rng)` repeats itself for one seed, and changes with the seed."""
    first, again, *others = (
        np.concatenate(call(function, *args, default_rng(seed)), axis=None) for seed in (1, 1, 2, 3)
    )
    if not np.array_equal(first, again) or all(np.array_equal(first, o) for o in others):
        raise Failure(
            f"The seed does not decide what `{function.__name__}` returns.",
            "Take all your randomness from the `rng` passed in, and none from `np.random`.",
        )


def resamples_rows(function: Function, n_resamples: int, seed: int = 0) -> None:
    """Each row of the result is the fit to a fair resample of eight rows."""
    weights = _table(function, (n_resamples, 2), EIGHT_H, EIGHT_Y, n_resamples, default_rng(seed))
    counts, fits = _every_resample()
    distances, nearest = fits.query(weights)
    if distances.max() > 1e-6:
        raise Failure(
            f"`{function.__name__}` gave the weights {quote(weights[distances.argmax()])} for a "
            "table of 8 rows. No resample of 8 of those rows has that least-squares fit.",
            "A resample has m rows, repeats included, and each row keeps its own target.",
        )
    _drawn_fairly(counts[nearest], "row")


def spreads_rightly(function: Function, H: Array, y: Array, seed: int = 0) -> None:
    """On a table of 60 rows or more, the weights scatter as theory says that a bootstrap's do."""
    weights = _table(function, (100, H.shape[1]), H, y, 100, default_rng(seed))
    influence = np.linalg.pinv(H)
    centre = influence @ y
    spread = np.linalg.norm(influence * (y - H @ centre), axis=1)
    # 100 resamples give the spread to about 7%, and the centre to a tenth of the spread.
    ratio = weights.std(axis=0) / spread
    if np.any((ratio < 0.55) | (ratio > 1.7) | (np.abs(weights.mean(axis=0) - centre) > spread)):
        raise Failure(
            f"For a table of {len(y)} rows, the weights have means {quote(weights.mean(axis=0))} "
            f"and spreads {quote(weights.std(axis=0))}; expected about {quote(centre)} and "
            f"{quote(spread)}.",
            "Let the arguments tell you how many rows to draw, and from how many.",
        )


def resamples_groups(function: Function, groups: Array, n_resamples: int, seed: int = 0) -> None:
    """Each resample holds whole groups, drawn fairly, and as many as the table has."""
    resamples = [
        np.asarray(rows) for rows in call(function, groups, n_resamples, default_rng(seed))
    ]
    if len(resamples) != n_resamples or not all(
        rows.ndim == 1 and rows.dtype.kind in "iu" and 0 <= rows.min() <= rows.max() < len(groups)
        for rows in resamples
    ):
        raise Failure(
            f"`{function.__name__}` gave {quote(resamples)}; expected {n_resamples} arrays.",
            "Each resample is a vector of row numbers, not of labels or of True and False.",
        )
    _, first_rows, group_of = np.unique(groups, return_index=True, return_inverse=True)
    row_counts = np.array([np.bincount(rows, minlength=len(groups)) for rows in resamples])
    counts = row_counts[:, first_rows]
    split = (row_counts != counts[:, group_of]).any(axis=1)
    miscounted = counts.sum(axis=1) != len(first_rows)
    for faulty, rule in [
        (split, "A group comes whole or not at all."),
        (miscounted, "A resample holds as many groups as the table, counting each repeat."),
    ]:
        if faulty.any():
            rows = resamples[faulty.argmax()].tolist()
            raise Failure(f"For the groups {groups.tolist()}, one resample is rows {rows}.", rule)
    _drawn_fairly(counts, "group")


def slope_intervals(noise: Array) -> tuple[Array, Array]:
    """The ends of each run's 95% interval for the slope, when the true slope is 0."""
    (slopes, _), covariance = np.polyfit(np.arange(DAYS), noise.T, 1, cov=True)
    # The last term keeps rounding from deciding, in a run whose days are all equal.
    margins = stats.t.isf(0.025, DAYS - 2) * covariance[0, 0] ** 0.5 + 1e-12 * abs(noise).max(1)
    return slopes - margins, slopes + margins


def misleads(function: Function, coverage_below: float, seed: int = 0) -> None:
    """The noise averages zero on every day, and yet too few intervals hold the true slope."""
    noise = _table(function, (1000, DAYS), 1000, default_rng(seed))
    # Over 1,000 runs, a fifth of a standard deviation is more than six standard errors.
    excess = np.abs(noise.mean(axis=0)) - 0.2 * noise.std(axis=0)
    if excess.max() > 0:
        day = excess.argmax()
        raise Failure(
            f"Over 1,000 runs, the noise in column {day} averages {noise[:, day].mean():.3g}.",
            "Each day's noise must average zero over the runs, or the true line has changed.",
        )
    low, high = slope_intervals(noise)
    covered = np.mean((low <= 0) & (high >= 0))
    if covered >= coverage_below:
        # Luck alone does not take a true 95% below 92% in 1,000 runs.
        advice = (
            "This noise does break the promise of 95%, but not by enough. Push the idea further."
            if covered < 0.92
            else "The intervals keep their promise with this noise, or nearly. Break an assumption "
            "that matters, and break it hard."
        )
        raise Failure(
            f"The intervals hold the true slope in {covered:.1%} of 1,000 runs; "
            f"expected under {coverage_below:.0%}.",
            advice,
        )


def _table(function: Function, shape: tuple[int, int], *args: Any) -> Array:
    """What `function` returns, once it is known to be a table of numbers with this shape."""
    result = call(function, *args)
    table = as_numbers(result)
    if table is None or table.shape != shape:
        got = quote(result) if table is None else f"an array of shape {table.shape}"
        raise Failure(
            f"`{function.__name__}` gave {got}; expected an array of shape {shape}.",
            "The result does not have the shape that the docstring describes.",
        )
    if slip := non_finite(table):
        raise Failure(f"`{function.__name__}` gave {quote(table)}.", slip)
    return table


@functools.cache
def _every_resample() -> tuple[Array, Any]:
    """How often each resample holds each of the eight rows, and a search tree of their fits."""
    rows = np.array([*itertools.combinations_with_replacement(range(8), 8)])
    rows = rows[rows[:, 0] != rows[:, -1]]  # eight copies of one row have no single fit
    x, y = EIGHT_H[rows, 1], EIGHT_Y[rows]
    slopes = np.mean((x - x.mean(axis=1, keepdims=True)) * y, axis=1) / x.var(axis=1)
    fits = np.transpose([y.mean(axis=1) - slopes * x.mean(axis=1), slopes])
    return np.eye(8)[rows].sum(axis=1), spatial.KDTree(fits)


def _drawn_fairly(counts: Array, unit: str) -> None:
    """`counts` has a row for each resample, and says how often it drew each row or group.

    Every limit is over six standard errors away, so luck does not fail a fair draw.
    """
    n_resamples, size = counts.shape
    if (counts == counts[0]).all():
        raise Failure(
            f"All {n_resamples} resamples hold the same {unit}s.",
            "Each resample needs a fresh draw, with replacement.",
        )
    means = counts.mean(axis=0)
    if np.abs(means - 1).max() > 6.5 / np.sqrt(n_resamples):
        raise Failure(
            f"On average a resample holds the {unit}s {quote(means.round(1))} times; "
            "expected about once each.",
            f"Every {unit} must have the same chance in every draw.",
        )
    absent, usual = np.mean(counts == 0), (1 - 1 / size) ** size
    if abs(absent - usual) > 2.4 / np.sqrt(counts.size):
        raise Failure(
            f"On average a resample leaves out {absent:.0%} of the {size} {unit}s; "
            f"expected about {usual:.0%}.",
            f"Draw as many {unit}s as the table has, with replacement.",
        )
