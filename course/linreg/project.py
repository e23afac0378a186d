"""Notebook 7's house sales: each student's own sample, and the scores of a model."""

import functools
import hashlib
import re
import unicodedata
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from linreg import datasets
from linreg.checks.failures import Failure
from linreg.checks.quoting import quote
from linreg.predictions import Array, Model, intervals, predicted

SAMPLE_SIZE = 1500
HUGE = 4000  # square feet
BANDS = (0.22, 0.17, 0.14)  # RMSE of log price in 2010
HARDER = 0.015  # by so much does that RMSE usually exceed the one in 2009
LEAST_COVERAGE = 0.84
WIDTHS = (100_000, 70_000)  # the intervals' bands: mean width in dollars
WORST_MISS = 0.5  # uncapped, two odd sales of 2010 would decide the band


def tidy_id(student_id: Any) -> str:
    """The ID as it picks a sample: capitals, spaces and stray marks make no difference."""
    if student_id is ... or student_id is None:
        raise Failure("Replace the three dots with your ID, in quotes.", started=False)
    if isinstance(student_id, bool) or not isinstance(student_id, str | int):
        raise Failure(f"Your ID is {quote(student_id)}; expected text.", "Put the ID in quotes.")
    if not (tidy := _plain(str(student_id))):
        raise Failure("Type your ID between the quotes.", started=False)
    return tidy


def _plain(name: str) -> str:
    # Spreadsheets drop a number's leading zeros, so they cannot count either.
    plain = re.sub(r"[^\w@.-]", "", unicodedata.normalize("NFKC", name).casefold())[:100]
    return re.sub(r"^0+(?=\d+$)", "", plain)


def is_among(student_id: Any, names: Collection[str]) -> bool:
    return tidy_id(student_id) in map(_plain, names)


def sample(student_id: Any) -> pd.DataFrame:
    """This student's sales. Every sample holds the huge houses, so that all meet the same trap."""
    try:
        return _sample(tidy_id(student_id)).copy()
    except Failure as no_id:
        raise Failure(no_id.detail, "Without your ID there is no sample to compare with.") from None


@functools.lru_cache(maxsize=2)
def _sample(student_id: str) -> pd.DataFrame:
    sales = datasets.ames()
    # A hash, since NumPy does not promise the same random numbers in every version.
    lots = np.frombuffer(hashlib.shake_256(student_id.encode()).digest(8 * len(sales)), "<u8")
    drawn = np.lexsort([lots, sales["area"] < HUGE])[:SAMPLE_SIZE]
    return sales.iloc[np.sort(drawn)].reset_index(drop=True)


def log_rmse(actual: ArrayLike, predicted: ArrayLike) -> float:
    """The score of the bands: the RMSE of the log residuals, each clipped to ±WORST_MISS."""
    ratios = np.asarray(actual, float) / np.maximum(np.asarray(predicted, float), 1)
    return float(np.sqrt(np.mean(np.log(ratios).clip(-WORST_MISS, WORST_MISS) ** 2)))


class Year(NamedTuple):
    """One year's sales, to be predicted from the earlier ones."""

    train: pd.DataFrame
    test: pd.DataFrame
    prices: Array

    def predictions(self, model: Model) -> Array:
        # A model of plain dollars can predict a negative price, which has no logarithm.
        return np.maximum(predicted(model, self.train, self.test), 1)

    def log_rmse(self, model: Model) -> float:
        return log_rmse(self.prices, self.predictions(model))

    def intervals(self, model: Model) -> Array:
        return intervals(model, self.train, self.test)

    def covered(self, ends: Array) -> Array:
        return np.asarray((ends[:, 0] <= self.prices) & (self.prices <= ends[:, 1]), dtype=float)

    def coverage_and_width(self, model: Model) -> tuple[float, float]:
        ends = self.intervals(model)
        return float(self.covered(ends).mean()), float(np.diff(ends).mean())


def last_year(sales: pd.DataFrame) -> Year:
    """The last year of `sales`, set apart."""
    last = sales["Yr.Sold"] == sales["Yr.Sold"].max()
    test = sales[last].drop(columns="price")
    return Year(sales[~last], test, sales.loc[last, "price"].to_numpy(float))


def rehearsal() -> Year:
    """Grading's procedure, one year earlier: the whole file's 2009 from 2006 to 2008."""
    return last_year(datasets.ames())


def sealed_year(path: Path) -> Year:
    """The sales in the instructor's file at `path`, from all the sales that students have."""
    earlier = datasets.ames()
    # Without the types, a text column with nothing but gaps would be read as numbers.
    later = pd.read_csv(path, dtype=earlier.dtypes.to_dict())
    return last_year(pd.concat([earlier, later], ignore_index=True))
