"""The RSS of a model with two weights, as a shape to draw on."""

import functools
from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike

from linreg.examples import Array, days, pencil
from linreg.figures import INK

RING = "#c4c4c4"
FIVE_DAY_START = (8_000, 2_500)


class Bowl:
    """Known by its lowest point, its principal directions and its steepness along each."""

    def __init__(self, H: Array, y: Array) -> None:
        self.bottom, (self.floor,), *_ = np.linalg.lstsq(H, y, rcond=None)
        _, self.steepness, self.directions = np.linalg.svd(H, full_matrices=False)

    def height(self, points: ArrayLike) -> Array:
        offsets = (np.asarray(points) - self.bottom) @ self.directions.T
        return self.floor + np.square(offsets) @ np.square(self.steepness)

    def path(self, start: ArrayLike, rate: float, steps: int) -> Array:
        """Where descent goes, without running it: each principal offset is a geometric sequence."""
        ratios = 1 - 2 * rate * self.steepness**2
        offsets = self.directions @ (np.asarray(start) - self.bottom)
        return self.bottom + np.vander(ratios, steps + 1, True).T * offsets @ self.directions

    def ring(self, radius: float) -> Array:
        """The contour that lies `radius` squared above the floor."""
        angles = np.linspace(0, 2 * np.pi, 241)
        circle = radius * np.stack([np.cos(angles), np.sin(angles)], axis=1)
        return self.bottom + circle / self.steepness @ self.directions

    def draw(self, ax: Axes, radii: Iterable[float]) -> None:
        rings = LineCollection([self.ring(r) for r in radii], colors=RING, linewidths=0.8, zorder=1)
        ax.add_collection(rings, autolim=False)
        ax.plot(*self.bottom, "*", color=INK, markeredgecolor="white", markersize=15, zorder=5)


def pencil_bowl() -> Bowl:
    return Bowl(pencil.H, pencil.y)


@functools.cache
def five_day_bowl(standardised: bool) -> Bowl:
    """Demand on temperature alone."""
    H = days.H[:, :2]
    if standardised:
        # With one feature, standardising makes the columns perpendicular and of length √m.
        Q, R = np.linalg.qr(H)
        H = Q * np.sign(R.diagonal()) * np.sqrt(len(H))
    return Bowl(H, days.y)


def draw_five_day_descent(ax: Axes, standardised: bool, path: Array, colour: str) -> None:
    """Both axes have one scale, so that the shapes of the contours are true."""
    radii = np.arange(1, 9) * 3_000 if standardised else 4_000 * 1.7 ** np.arange(7)
    five_day_bowl(standardised).draw(ax, radii)
    # Far points only have to lie off the picture, and huge ones overflow the renderer.
    shown = path[np.abs(path).max(axis=1) < 1e8]
    ax.plot(*shown.T, "o-", color=colour, markersize=3.5, linewidth=1.2)
    ax.plot(*path[0], "s", color=INK)
    ax.annotate("start", path[0], (-5, -9), textcoords="offset points", ha="right")
    unit = "standard deviation" if standardised else "°C"
    ax.set(xlim=(6_500, 19_500), ylim=(-4_500, 4_000), aspect="equal")
    ax.set(xlabel="intercept (MWh)", ylabel=f"slope (MWh per {unit})")
    ax.set_xticks([8_000, 12_000, 16_000], ["8,000", "12,000", "16,000"])
    ax.set_yticks([-3_000, 0, 3_000], ["−3,000", "0", "3,000"])


def remaining(bowl: Bowl, path: Array) -> Array:
    """Each point's distance from the bottom, as a percentage of the first point's."""
    distances = np.hypot(*(path - bowl.bottom).T)
    return 100 * distances / distances[0]
