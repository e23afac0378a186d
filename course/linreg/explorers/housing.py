"""Notebook 5's explorer: tick features, and watch the training and validation errors."""

import functools
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from linreg.capstone import FEATURES, tracts
from linreg.explorers import Choice, Ticks, explore
from linreg.figures import BLUE, GREY, ORANGE

SPLITS = 20
TRAINING_ROWS = (30, 60, 120, 404)


@functools.cache
def _splits() -> list[tuple[NDArray[np.intp], NDArray[np.intp]]]:
    from sklearn.model_selection import ShuffleSplit

    return list(ShuffleSplit(SPLITS, test_size=0.2, random_state=0).split(tracts()))


def scores(ticked: Sequence[str], rows: int) -> tuple[float, float, NDArray[np.float64]]:
    """The training RMSE, the validation RMSE and the standardised weights: means over splits."""
    table = tracts()
    inputs, price = table[list(ticked)].to_numpy(), table["MEDV"].to_numpy()
    errors, weights = [], []
    for available, held in _splits():
        fitted = available[:rows]
        centred, level = inputs - inputs[fitted].mean(axis=0), price - price[fitted].mean()
        slopes = np.linalg.lstsq(centred[fitted], level[fitted], rcond=None)[0]
        misses = level - centred.dot(slopes)
        errors.append([np.linalg.norm(misses[part]) / len(part) ** 0.5 for part in (fitted, held)])
        weights.append(slopes * inputs.std(axis=0))
    training, validation = np.mean(errors, axis=0)
    return training, validation, np.mean(weights, axis=0)


def draw(ticked: Sequence[str], rows: int) -> Figure:
    training, validation, weights = scores(ticked, rows)
    figure = Figure(figsize=(8, 3.6))
    left = figure.add_axes((0.08, 0.15, 0.32, 0.75))
    right = figure.add_axes((0.55, 0.15, 0.43, 0.75))

    bars = left.bar(["training", "validation"], [training, validation], color=[BLUE, ORANGE])
    left.bar_label(bars, fmt="%.2f", padding=2)
    left.set(ylim=(0, max(11, 1.15 * validation)), yticks=[0, 5, 10])
    left.set_ylabel("RMSE (thousands of dollars)")
    left.set_title(f"Mean error over {SPLITS} splits", y=1)

    places = [FEATURES.index(name) for name in ticked]
    right.hlines(places, 0, weights, color=BLUE, linewidth=10)
    right.axvline(0, color=GREY, linewidth=0.8)
    # Plain text draws much faster than twelve ticks.
    beside = right.get_yaxis_transform()
    for place, name in enumerate(FEATURES):
        weight = "bold" if name in ticked else "normal"
        right.text(-0.02, place, name, transform=beside, ha="right", va="center", weight=weight)
    reach = max(8, 1.05 * np.abs(weights).max(initial=0))
    right.set(xlim=(-reach, reach), xticks=[-5, 0, 5], ylim=(len(FEATURES) - 0.4, -0.6), yticks=[])
    right.set_xlabel("Thousands of dollars per standard deviation")
    right.set_title("Mean weights", y=1)
    return figure


def choose_features() -> None:
    explore(
        draw,
        "Training and validation error, and the weights, for the ticked features.",
        ticked=Ticks("Features", ["RM", "LSTAT"], FEATURES),
        rows=Choice("Training rows", TRAINING_ROWS[-1], TRAINING_ROWS, slider=True),
    )
