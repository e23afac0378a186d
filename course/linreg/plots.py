"""What a check can see of a Matplotlib Axes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray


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


def describe(ax: Axes) -> Plot:
    grid = limits = None
    for artist in (*ax.images, *ax.collections):
        values = artist.get_array()
        if values is not None and values.ndim == 2:
            grid = np.ma.filled(values.astype(float), np.nan)
            limits = artist.get_clim()
    return Plot(
        title=ax.get_title() or ax.get_title("left"),
        x_label=ax.get_xlabel(),
        y_label=ax.get_ylabel(),
        x_ticks=[label.get_text() for label in ax.get_xticklabels()],
        y_ticks=[label.get_text() for label in ax.get_yticklabels()],
        texts=[(*text.get_position(), text.get_text()) for text in ax.texts],
        grid=grid,
        colour_limits=limits,
    )
