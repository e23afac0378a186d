"""What a check can see of a Matplotlib Axes."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import LineCollection, PathCollection, PolyCollection, QuadMesh
from numpy.typing import NDArray

NOT_DRAWN = ("None", "none", "", " ")  # Matplotlib's words for no marker and for no line


@dataclass(frozen=True)
class Plot:
    title: str
    x_label: str
    y_label: str
    x_ticks: list[str]
    y_ticks: list[str]
    texts: list[tuple[float, float, str]]  # x, y and text of each annotation
    grid: NDArray[Any] | None  # a heatmap's values, NaN where masked
    colour_limits: tuple[float, float] | None
    points: NDArray[Any]  # x and y of every dot or other marker, shape (k, 2)
    lines: list[NDArray[Any]]  # the corners of each line, shape (k, 2), in the units of the data

    def has_line_at(self, height: float) -> bool:
        """Whether a level line is drawn at this height, by `axhline`, `hlines` or `plot`."""
        # The ends of an `axhline` are worked out from the screen, with some rounding.
        sizes = np.abs(self.points[:, 1])
        slack = 1e-9 * sizes.max(where=np.isfinite(sizes), initial=abs(height)) or 1e-9
        return any(
            np.ptp(x) > 0 and np.allclose(y, height, rtol=0, atol=slack)
            for x, y in map(np.transpose, self.lines)
        )


def describe(ax: Axes) -> Plot:
    grid = limits = None
    for artist in (*ax.images, *ax.collections):
        values = artist.get_array()
        if values is not None and isinstance(artist, QuadMesh | PolyCollection) and values.ndim < 2:
            # Before Matplotlib 3.8, a mesh holds its values in one flat run.
            side = math.isqrt(values.size)
            values = values.reshape(side, side) if side**2 == values.size else values
        if values is not None and values.ndim == 2:
            grid = np.ma.filled(values.astype(float), np.nan)
            limits = artist.get_clim()
    return Plot(
        title=ax.get_title() or ax.get_title("left"),
        x_label=ax.get_xlabel(),
        y_label=ax.get_ylabel(),
        x_ticks=_tick_labels(ax.xaxis),
        y_ticks=_tick_labels(ax.yaxis),
        texts=[(*text.get_position(), text.get_text()) for text in ax.texts],
        grid=grid,
        colour_limits=limits,
        points=_points(ax),
        lines=_lines(ax),
    )


def _tick_labels(axis: Axis) -> list[str]:
    """From the formatter, since making a tick for each label is slow."""
    first = axis.get_major_ticks(1)[0]
    if not (first.label1.get_visible() or first.label2.get_visible()):
        return []
    return [*map(str, axis.get_major_formatter().format_ticks([*axis.get_majorticklocs()]))]


def _points(ax: Axes) -> NDArray[Any]:
    scattered = [dots.get_offsets() for dots in ax.collections if isinstance(dots, PathCollection)]
    marked = [line.get_xydata() for line in ax.lines if line.get_marker() not in NOT_DRAWN]
    return np.vstack([np.empty((0, 2)), *map(np.asarray, scattered + marked)])


def _lines(ax: Axes) -> list[NDArray[Any]]:
    ax.get_xlim()  # settles the limits, which the ends of an `axhline` depend on
    lines = [
        (line.get_transform() - ax.transData).transform(line.get_xydata())
        for line in ax.lines
        if line.get_linestyle() not in NOT_DRAWN
    ]
    for collection in ax.collections:
        if isinstance(collection, LineCollection):
            lines += map(np.asarray, collection.get_segments())
    return [line for line in lines if len(line) > 1]
