"""Rules for notebook 5's exercises on correlations: a heatmap, pairs, and a table that misleads."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from linreg.checks.expectations import Expectation
from linreg.checks.failures import Failure, fail
from linreg.plots import Plot


def pairs_are(*expected: tuple[str, str]) -> Callable[[Any], bool]:
    """The rule that a result holds these pairs once each, in any order and either way round."""

    def tidy(pairs: Iterable[Iterable[str]]) -> list[list[str]]:
        return sorted(sorted(pair) for pair in pairs)

    return lambda result: tidy(result) == tidy(expected)


def shows(drawn: Expectation, names: Sequence[str], correlations: ArrayLike) -> None:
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


def is_complete(drawn: Expectation, names: Sequence[str], correlations: ArrayLike) -> None:
    """As `shows`, with the colours pinned and each value written in its cell."""
    wanted = np.asarray(correlations)

    def has_numbers(plot: Plot) -> bool:
        # Matplotlib centres a cell on whole numbers and seaborn on halves: both round down alike.
        written = {(math.floor(y), math.floor(x)): _two_decimals(text) for x, y, text in plot.texts}
        return all(abs(written.get(at, math.nan) - r) <= 0.0051 for at, r in np.ndenumerate(wanted))

    shows(drawn, names, correlations)
    drawn.to_satisfy(lambda plot: plot.colour_limits == (-1, 1), "colours that run from −1 to 1")
    drawn.to_satisfy(has_numbers, "each correlation written in its cell, to two decimals")


def _two_decimals(text: str) -> float:
    """The number in `text`, or NaN if it has more decimals. Trailing zeros are optional."""
    try:
        number = float(text.replace("−", "-"))
    except ValueError:
        return math.nan
    return number if number == round(number, 2) else math.nan


def misleads(made: Expectation, m: int, slack: float = 0) -> None:
    """The returned table has a column b that correlation would discard and a model needs.

    `slack` widens each limit, so that a table that passed the check does not then fail by luck.
    """
    made.to_satisfy(
        lambda table: isinstance(table, pd.DataFrame) and len(table) == m and {*table} == {*"aby"},
        f"a DataFrame of {m} rows, with the columns a, b and y",
    )
    (_, ab, ay), (_, _, by), _ = made.result[[*"aby"]].corr().to_numpy()
    if np.isnan(ab + ay) or not np.isfinite(made.result.to_numpy(float)).all():
        raise Failure("Your table has no correlations.", "Each column must be finite, and vary.")
    # The R² of two features, from the correlations. If b only repeats a, it adds nothing.
    both = ay**2 + ((by - ab * ay) ** 2 / (1 - ab**2) if 1 - ab**2 > 1e-12 else 0)
    for excess, measured, slip in [
        (abs(by) - 0.2, f"b's correlation with y is {by:.2f}", "b must correlate within ±0.2."),
        (ay**2 - 0.7, f"a alone has R² {ay**2:.2f}", "a alone must stay below 0.7."),
        (0.95 - both, f"a and b together have R² {both:.2f}", "Together they must exceed 0.95."),
    ]:
        if not excess < slack:
            fail(Failure(f"In your table, {measured}.", slip))
