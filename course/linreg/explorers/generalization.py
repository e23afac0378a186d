"""Notebook 4's explorer: a polynomial's degree against the number of days that it learns from."""

import functools

from matplotlib.figure import Figure

from linreg.explorers import Choice, Slider, explore
from linreg.figures import BLUE, ORANGE
from linreg.figures.generalization import (
    DEGREES,
    FEW,
    bike_split,
    curve_error,
    draw_curve,
    fit_curve,
    spanning,
)

SIZES = (10, 15, 20, FEW, 50, 100, 215)
TALLEST = 2000  # hires: a bar stops here, and its label gives the true figure

_split = functools.cache(bike_split)


def draw(degree: float, training_days: int) -> Figure:
    train, validation, _ = _split()
    train = spanning(train, training_days)
    curve = fit_curve(train, int(degree))
    errors = [curve_error(curve, rows) for rows in (train, validation)]

    figure = Figure(figsize=(8, 3.8))
    left = figure.add_axes((0.1, 0.14, 0.59, 0.76))
    draw_curve(left, curve, train, validation)
    left.set(title=f"Degree {degree:.0f}, {training_days} training days", ylabel="Hires a day")
    figure.legend(
        loc="upper right", bbox_to_anchor=(0.71, 1), ncols=2, handletextpad=0, columnspacing=0.5
    )

    right = figure.add_axes((0.74, 0.14, 0.24, 0.76))
    bars = right.bar([0, 1], [min(error, TALLEST) for error in errors], color=[BLUE, ORANGE])
    right.bar_label(bars, [f"{'↑ ' * (error > TALLEST)}{error:,.0f}" for error in errors])
    right.set(title="RMSE (hires a day)", ylim=(0, 1.1 * TALLEST), yticks=[])
    right.set_xticks([0, 1], ["training", "validation"])
    right.spines["left"].set_visible(False)
    return figure


def degree_and_days() -> None:
    explore(
        draw,
        "A polynomial fitted to bike hires, with its training and validation RMSE.",
        degree=Slider("Degree", 3, DEGREES[0], DEGREES[-1], 1),
        training_days=Choice("Training days", FEW, SIZES, slider=True),
    )
