"""Notebook 6's explorer: how two weights scatter, by sample size, noise and overlap."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from linreg.explorers import Choice, Slider, explore
from linreg.figures import BLUE, GREEN, INK, ORANGE

TRUE_WEIGHT = -75  # MWh per °C, for each of the two thermometers
TALLEST = 100  # a bar stops here, and its label gives the true figure


def fitted_weights(days: int, noise: float, correlation: float) -> NDArray[Any]:
    """The two thermometers' weights in each of 500 samples, shape (500, 2)."""
    rng = np.random.default_rng(0)
    # Columns that are centred and perpendicular can be mixed to exactly this correlation.
    columns = rng.normal(size=(days, 2))
    basis = np.linalg.qr(columns - columns.mean(axis=0))[0] * np.sqrt(days)
    readings = 8 * basis @ np.linalg.cholesky([[1, correlation], [correlation, 1]]).T
    errors = np.linalg.pinv(readings) @ rng.normal(0, noise, (days, 500))
    return np.asarray(TRUE_WEIGHT + errors.T)


def draw(days: int, noise: float, correlation: float) -> Figure:
    weights = fitted_weights(days, noise, correlation)
    figure = Figure(figsize=(8, 3.9))
    left = figure.add_axes((0.1, 0.14, 0.42, 0.76))
    left.plot(*weights.T, ".", color=BLUE, ms=4, alpha=0.4)
    left.plot(TRUE_WEIGHT, TRUE_WEIGHT, "+", color=INK, ms=14, mew=2)
    left.set(title="500 samples; the cross is the truth", xlim=(-275, 125), ylim=(-275, 125))
    left.set(xlabel="Town weight (MWh per °C)", ylabel="Airport weight (MWh per °C)")
    left.set(xticks=[-200, -100, 0, 100], yticks=[-200, -100, 0, 100])

    spreads = [*weights.std(axis=0), weights.sum(axis=1).std()]
    right = figure.add_axes((0.6, 0.14, 0.38, 0.76))
    bars = right.bar(range(3), np.minimum(spreads, TALLEST), color=[BLUE, ORANGE, GREEN])
    right.bar_label(bars, [f"{'↑ ' * int(spread > TALLEST)}{spread:.0f}" for spread in spreads])
    right.set(title="Standard error (MWh per °C)", ylim=(0, 1.1 * TALLEST), yticks=[])
    right.set_xticks(range(3), ["town", "airport", "their sum"])
    right.spines["left"].set_visible(False)
    return figure


def two_thermometers() -> None:
    explore(
        draw,
        "The weights of two thermometers in 500 samples, and their standard errors.",
        days=Choice("Days", 40, (10, 20, 40, 80, 160, 320, 640), slider=True),
        noise=Slider("Noise (MWh)", 1000, 250, 2000, 250),
        correlation=Slider("Correlation", 0.0, 0.0, 0.95, 0.05),
    )
