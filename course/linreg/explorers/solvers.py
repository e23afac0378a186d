"""Notebook 2's explorer: gradient descent on the five days, raw or standardised."""

import numpy as np
from matplotlib.figure import Figure

from linreg.explorers import Choice, Slider, explore
from linreg.figures import BLUE, GREY, RED
from linreg.figures.solvers_bowl import (
    FIVE_DAY_START,
    draw_five_day_descent,
    five_day_bowl,
    remaining,
)

SMALL_RATES = (0.0001, 0.0005, 0.001, 0.0013, 0.0014, 0.002, 0.005)
RATES = (*SMALL_RATES, 0.01, 0.02, 0.05, 0.08, 0.1, 0.12, 0.15, 0.18, 0.2, 0.22)
MOST_STEPS = 60


def draw(rate: float, steps: int, temperature: str) -> Figure:
    standardised = temperature == "standardised"
    bowl = five_day_bowl(standardised)
    path = bowl.path(FIVE_DAY_START, rate, steps)
    left = remaining(bowl, path)
    first, last = bowl.height(path[[0, -1]].clip(-1e100, 1e100))  # the squares must not overflow
    diverging = last > 1.001 * first
    colour = RED if diverging else BLUE

    figure = Figure(figsize=(9, 3.7))
    contours = figure.add_axes((0.11, 0.14, 0.47, 0.76))
    draw_five_day_descent(contours, standardised, path, colour)
    contours.set_title(f"{temperature.capitalize()}, α = {rate:g}", y=1)

    progress = figure.add_axes((0.68, 0.14, 0.3, 0.76))
    progress.axhline(100, color=GREY, linestyle=":", linewidth=1)
    progress.plot(np.minimum(left, 1e4), "o-", color=colour, markersize=3)
    progress.set(
        xlim=(-0.03 * steps, 1.03 * steps), ylim=(-5, 150), xticks=[0, steps], yticks=[0, 50, 100]
    )
    progress.set(xlabel="step", ylabel="distance left (% of the start's)")
    verdict = "Diverging: RSS is rising" if diverging else f"{left[-1]:.1f}% of the distance left"
    progress.set_title(verdict, y=1)
    return figure


def descent() -> None:
    explore(
        draw,
        "The path of gradient descent on the five days, and its distance from the best weights.",
        rate=Choice("learning rate α", 0.001, RATES, slider=True),
        steps=Slider("steps", 20, 1, MOST_STEPS, 1),
        temperature=Choice("temperature", "raw", ["raw", "standardised"]),
    )
