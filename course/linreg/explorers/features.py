"""Notebook 1's explorer: drag the weights, and watch the squares and their total."""

import math

import numpy as np
from matplotlib.figure import Figure

from linreg.examples import days
from linreg.explorers import Slider, explore
from linreg.figures import features as figures

SLIDERS = {
    "intercept": Slider("θ₀, intercept", 15_000, 12_000, 16_000, 25),
    "slope": Slider("θ₁, temperature", -50, -250, 0, 2),
    "gap": Slider("θ₂, business day", 1_000, 0, 4_500, 50),
}


def draw(intercept: float, slope: float, gap: float) -> Figure:
    theta = intercept, slope, gap
    figure = Figure(figsize=(7, 4.4))
    ax = figure.add_axes((0.12, 0.12, 0.85, 0.74))
    figures.draw_days(ax)
    ax.set(xlim=(-34, 12), ylim=(11_000, 23_000))
    ax.set(xticks=range(-30, 11, 10), yticks=range(12_000, 23_000, 3_000))
    figures.draw_two_lines(ax, theta)
    fitted = figures.heights(theta, *days.X.T)
    figures.draw_squares(ax, days.x, days.y, fitted)
    figures.legend(ax)
    area, least = math.dist(days.y, fitted) ** 2, np.linalg.lstsq(days.H, days.y, rcond=None)[1][0]
    figure.text(0.12, 0.94, f"RSS = {area:,.0f} MWh²", size=13, weight="bold")
    figure.text(0.12, 0.89, f"With all three weights free, the least possible is {least:,.0f}.")
    return figure


def drag_weights() -> None:
    explore(draw, "The five days, with a square on each residual and their total, RSS.", **SLIDERS)
