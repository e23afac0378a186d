"""What notebook 7's functions must do. Each rule accepts any method that has the properties."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from linreg import datasets, project, residual_plots
from linreg.checks.compare import as_numbers
from linreg.checks.expectations import call, expect
from linreg.checks.failures import Failure, fail
from linreg.checks.quoting import quote
from linreg.predictions import FEW_ROWS, Array, Model, rows_stand_alone

Function = Callable[..., Any]
WIDEST = 250_000  # dollars: wider than an interval that ignores the house
NOT_FINITE = (
    "Any numeric column can have gaps to fill. If you standardise, a column that is constant in "
    "`train` has no spread to divide by."
)


def homes(rng: np.random.Generator, levels: Sequence[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A small table of one year, and four new rows. The last two have new values and a new gap."""
    m = 6 * len(levels)
    train = pd.DataFrame(
        {
            "street": rng.permutation([*levels] * 6),
            "area": rng.uniform(900, 2500, m).round(),
            "fence": rng.permutation(np.resize(np.array(["wood", "wire", np.nan], object), m)),
            "frontage": np.where(np.arange(m) % 5, rng.uniform(40, 90, m).round(), np.nan),
            "rooms": rng.integers(3, 9, m),
            "year": 2006,
        },
        index=rng.permutation(m),
    )
    train = datasets.with_plain_text(train)
    new = train.dropna().iloc[:4].copy()
    new.loc[new.index[2], "street"], new.loc[new.index[3], "area"] = "Newly Built", np.nan
    new.loc[new.index[2], "year"] = 2007
    return train, new


def encodes(encode: Function, train: pd.DataFrame, new: pd.DataFrame) -> None:
    """Least squares on the encoded columns can learn all that `homes` holds, and apply it."""
    known, asked = (_numbers(encode, train, table) for table in (train, new))
    if known.shape[1] != asked.shape[1]:
        detail = f"You made {known.shape[1]} columns for `train`, {asked.shape[1]} for new rows."
        raise Failure(detail, "`train` alone must decide which columns there are.")
    if not np.allclose(_numbers(encode, train, new[3:]), asked[3:]):
        detail = "A row with a gap was encoded differently alone than among other rows."
        raise Failure(detail, "Take every filling and scale from `train`, not from `table`.")
    for name, column in train.items():
        is_text = not pd.api.types.is_numeric_dtype(column)
        # Whether a column can be learnt shows in a fit whose target is that column.
        target = pd.get_dummies(column, dummy_na=True) if is_text else column.to_frame()
        present = target.notna().all(axis=1).to_numpy()
        wanted = target.to_numpy(float)[present]
        weights = np.linalg.lstsq(known[present], wanted, rcond=None)[0]
        if not np.allclose(known[present] @ weights, wanted, atol=1e-3):
            slip = "Each level, and the gap, needs a weight of its own: one 0/1 column a level."
            detail = f"A linear model on your columns cannot tell the values of `{name}` apart."
            raise Failure(detail, slip if is_text else "Keep the numeric columns.")
        if not np.allclose(asked[:2] @ weights, target.loc[new.index[:2]], atol=1e-3):
            detail = f"Rows copied from `train` got another encoding of `{name}` as new rows."
            raise Failure(detail, "A column must mean the same for every table.")
        if name == "area" and not column.min() < (filled := (asked[3] @ weights)[0]) < column.max():
            detail = f"A gap in `area` acts as {filled:,.0f} square feet."
            raise Failure(detail, "Fill a numeric gap with a typical value from `train`.")


def _numbers(encode: Function, train: pd.DataFrame, table: pd.DataFrame) -> Array:
    """The encoded table, behind a column of ones."""
    result = call(encode, train, table)
    # A frame that mixes True and False with numbers is as good as numbers.
    values = as_numbers(result * 1 if isinstance(result, pd.DataFrame) else result)
    if values is None or values.ndim != 2 or len(values) != len(table):
        detail = f"You gave {quote(result)}; expected numbers, with {len(table)} rows."
        raise Failure(detail, "Return a dense table of numbers, with a row for each in `table`.")
    if not np.isfinite(values).all():
        raise Failure("Your table holds NaN or infinity.", NOT_FINITE)
    return np.column_stack([np.ones(len(values)), values])


def splits_are(*expected: tuple[Sequence[int], Sequence[int]]) -> Callable[[Any], bool]:
    """The rule that a result holds these pairs in this order, each part in any order."""

    def tidy(splits: Any) -> list[list[list[int]]]:
        return [[sorted(part) for part in split] for split in splits]

    return lambda result: tidy(result) == tidy(expected)


def draws_residuals(draw: Function, actual: Array, predicted: Array) -> None:
    drawn = expect(draw, actual, predicted)
    residual_plots.shows(drawn, predicted, np.log(actual / predicted), kind="log residual")


@functools.cache
def _small_year() -> project.Year:
    """A part of the rehearsal. Its last rows hold new levels, and every gap that the file has."""
    whole = project.rehearsal()
    test = whole.test[::16].copy()
    test.loc[test.index[-1], ["Neighborhood", "Kitchen.Qual"]] = ["NewEstate", "Po"]
    test.loc[test.index[-2], test.columns[whole.train[test.columns].isna().any()]] = np.nan
    return project.Year(whole.train[::3], test, whole.prices[::16])


@functools.cache
def _last_rows() -> project.Year:
    year = _small_year()
    return project.Year(year.train, year.test[-FEW_ROWS:], year.prices[-FEW_ROWS:])


def check_prices(model: Model) -> None:
    year = _small_year()
    predictions = year.predictions(model)
    # Medians, since so few training rows can give a sound method one wild miss.
    miss = np.median(np.abs(np.log(year.prices / predictions)))
    baseline = np.median(np.abs(np.log(year.prices / year.train["price"].median())))
    if miss > 0.9 * baseline:
        detail = f"Your typical log miss is {miss:.2f}; one price for all misses by {baseline:.2f}."
        fail(Failure(detail, "Use the features, and return dollars, in the order of `test`."))
    rows_stand_alone(_last_rows().predictions(model), predictions)


def check_intervals(model: Model) -> None:
    year = _small_year()
    ends = year.intervals(model)
    coverage, width = year.covered(ends).mean(), np.median(np.diff(ends))
    if coverage < 0.5 or width > WIDEST:
        detail = f"Your intervals hold {coverage:.0%} of the prices, and are {width:,.0f} wide."
        fail(Failure(detail, "Aim to hold 90% of the prices, in dollars, and no more."))
    rows_stand_alone(_last_rows().intervals(model), ends)
