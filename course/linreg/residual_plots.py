"""Rules for checking a plot of residuals against predictions."""

import numpy as np
from numpy.typing import ArrayLike

from linreg.checks.compare import mismatch
from linreg.checks.expectations import Expectation
from linreg.plots import Plot


def shows(
    drawn: Expectation,
    predictions: ArrayLike,
    residuals: ArrayLike,
    kind: str = "target minus prediction",
) -> None:
    """The returned Axes has these dots, in any order, a line at zero and two labels."""
    wanted = np.column_stack([predictions, residuals])
    wanted = wanted[wanted[:, 0].argsort()]

    def has_coordinates(plot: Plot, axis: int) -> bool:
        dots = plot.points[plot.points[:, 0].argsort()]
        return mismatch(dots[:, axis], wanted[:, axis], rtol=1e-6, atol=None) is None

    drawn.to_satisfy(lambda result: isinstance(result, Plot), "the Axes that holds the plot")
    drawn.to_satisfy(
        lambda plot: len(plot.points) == len(wanted), f"{len(wanted)} dots, one for each row"
    )
    drawn.to_satisfy(lambda plot: has_coordinates(plot, 0), "the predictions along the bottom")
    drawn.to_satisfy(lambda plot: has_coordinates(plot, 1), f"each row's {kind} up the side")
    drawn.to_satisfy(lambda plot: plot.has_line_at(0), "a level line at zero")
    drawn.to_satisfy(lambda plot: plot.x_label and plot.y_label, "a label on each axis")
