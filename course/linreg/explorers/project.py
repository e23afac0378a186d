"""Notebook 7's explorer: any column against the price, with its gaps."""

import functools

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from linreg.explorers import Choice, explore
from linreg.figures import BLUE, INK, RED, thousands

SCALES = ("dollars", "log dollars")


def draw(sales: pd.DataFrame, column: str, scale: str) -> Figure:
    values, gap = sales[column], sales[column].isna()
    price = sales["price"] if scale == SCALES[0] else pd.Series(np.log(sales["price"]))
    jitter = np.random.default_rng(0).uniform(-0.3, 0.3, len(sales))
    figure = Figure(figsize=(8, 3.9))
    ax = figure.add_axes((0.125, 0.22, 0.755, 0.69))
    if pd.api.types.is_numeric_dtype(values):
        ax.plot(values, price, ".", color=BLUE, alpha=0.35, markeredgewidth=0)
    else:
        medians = price.groupby(values).median().sort_values()
        places = medians.index.get_indexer(pd.Index(values))
        ax.plot((places + jitter)[~gap], price[~gap], ".", color=BLUE, alpha=0.35, mew=0)
        ax.plot(medians.to_numpy(), "_", color=INK, markersize=14, markeredgewidth=2)
        ax.set_xticks([])
        ax.set_title("dashes are medians", loc="right", y=1, weight="normal", size=9)
        # Plain text draws much faster than ticks.
        below, angle = ax.get_xaxis_transform(), 90 if len(medians) > 8 else 0
        for place, level in enumerate(medians.index):
            ax.text(place, -0.02, level, transform=below, rotation=angle, ha="center", va="top")
    ax.set_ylabel(f"Price ({scale})")
    if scale == SCALES[0]:
        ax.yaxis.set_major_formatter(thousands())
    ax.set_title(column, y=1)

    beside = figure.add_axes((0.9, 0.22, 0.08, 0.69))
    beside.plot(jitter[gap], price[gap], ".", color=RED, alpha=0.5, markeredgewidth=0)
    beside.set(xlim=(-0.5, 0.5), ylim=ax.get_ylim(), xticks=[], yticks=[])
    beside.set_xlabel(f"{gap.sum():,} gaps")
    return figure


def browse(sales: pd.DataFrame) -> None:
    explore(
        functools.partial(draw, sales),
        "The chosen column against the price, with the sales that have a gap there beside it.",
        column=Choice("Column", "Garage.Type", sorted(sales.columns.drop("price")), slider=True),
        scale=Choice("Price in", SCALES[0], SCALES),
    )
