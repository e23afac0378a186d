"""Notebook 3's made-up spring, and the line that each loss fits to it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.polynomial.polynomial import polyfit, polyval, polyvander
from numpy.typing import ArrayLike, NDArray

from linreg.figures import BLUE, GREEN, INK, ORANGE, RED

Array = NDArray[Any]

LOADS = np.arange(11) + 0.5
LENGTHS = np.array([2.2, 3.6, 4.5, 5.5, 6.6, 7.8, 8.6, 9.6, 10.0, 11.7, 12.4])
STYLES: dict[str, dict[str, Any]] = {
    "squared": {"color": BLUE, "linestyle": "-", "linewidth": 2},
    "absolute": {"color": ORANGE, "linestyle": "--", "linewidth": 2},
    "Huber": {"color": GREEN, "linestyle": "-.", "linewidth": 2},
}


@dataclass(frozen=True)
class Readings:
    """Eleven good readings, then the stray or strays."""

    x: Array  # load, kg
    y: Array  # length, cm
    H: Array


def readings(stray_load: ArrayLike = 10, stray_length: ArrayLike = 1.8) -> Readings:
    x, y = np.append(LOADS, stray_load), np.append(LENGTHS, stray_length)
    arrays = x, y, polyvander(x, 1)
    for array in arrays:
        array.setflags(write=False)
    return Readings(*arrays)


def absolute_line(x: Array, y: Array) -> Array:
    """The intercept and slope of least absolute loss."""
    # Some such line always passes through two of the points, so try every pair.
    left, right = np.nonzero(x[:, None] < x)
    slopes = (y[right] - y[left]) / (x[right] - x[left])
    lines = np.array([y[left] - slopes * x[left], slopes])
    return np.asarray(lines[:, np.abs(polyval(x, lines) - y).sum(axis=1).argmin()])


def fitted_lines(data: Readings, delta: float) -> dict[str, Array]:
    """Intercept and slope, by loss."""
    from scipy.optimize import least_squares

    def misses(line: Array) -> Array:
        return polyval(data.x, line) - data.y

    absolute = absolute_line(data.x, data.y)
    huber = least_squares(
        misses, absolute, lambda _: data.H.copy(), loss="huber", f_scale=delta, ftol=1e-12
    )
    return {"squared": polyfit(data.x, data.y, 1), "absolute": absolute, "Huber": huber.x}


def draw_readings(ax: Axes, data: Readings) -> None:
    good = len(LOADS)
    ax.plot(data.x[:good], data.y[:good], "o", color=INK, markersize=5, zorder=3)
    ax.plot(data.x[good:], data.y[good:], "X", color=RED, markersize=10, zorder=3, clip_on=False)
    ax.set(xlabel="Load (kg)", ylabel="Length (cm)", xlim=(0, 11), ylim=(0, 14))


def draw_line(ax: Axes, line: Array, name: str, **style: Any) -> None:
    ends = np.array(ax.get_xlim())
    slope = f"{line[1]:z.2f}".replace("-", "−")
    ax.plot(ends, polyval(ends, line), label=f"{name}: {slope} cm per kg", **style)
