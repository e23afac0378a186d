"""The pictures of notebook 7."""

import contextlib
import time
from collections.abc import Iterator

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from linreg import datasets, project
from linreg.checks.failures import Failure
from linreg.checks.notices import Notice, Status, show
from linreg.figures import BLUE, GREEN, GREY, INK, ORANGE, RED, thousands
from linreg.predictions import Model

PRICE = "Price (dollars)"
SLOW = 10  # seconds: a third of the limit, since grading has more rows and another machine


def timeline() -> None:
    """Sales by month, and the sealed year that follows them."""
    months = datasets.ames().groupby(["Yr.Sold", "Mo.Sold"]).size().reset_index(name="sales")
    _, ax = plt.subplots(figsize=(7.5, 2.8), layout="constrained")
    ax.bar(months["Yr.Sold"] + (months["Mo.Sold"] - 0.5) / 12, months["sales"], width=0.07)
    ax.axvspan(2010, 2010 + 7 / 12, color=ORANGE, alpha=0.3, linewidth=0)
    ax.text(2010.29, 60, "2010:\nsealed", ha="center", va="center")
    ax.set(xticks=range(2006, 2011), xlabel="Date of sale", ylabel="Sales a month")
    ax.set_title("Learn from four years, and predict the next")
    plt.show()


def gaps(sales: pd.DataFrame) -> None:
    """The share of rows with a gap, in the columns that have most."""
    shares = 100 * sales.isna().mean().nlargest(16)
    _, ax = plt.subplots(figsize=(7, 4), layout="constrained")
    bars = ax.barh(shares.index, shares)
    ax.bar_label(bars, fmt="%.1f", padding=3)
    ax.set(xlabel="Sales with a gap (percent)", xlim=(0, 108), ylim=(len(shares) - 0.4, -0.6))
    ax.set_title(f"Dropping rows with gaps would leave {len(sales.dropna())} of {len(sales):,}")
    plt.show()


def scales(sales: pd.DataFrame) -> None:
    """The histogram of the prices, and of their logarithms."""
    _, (left, right) = plt.subplots(1, 2, figsize=(8.5, 3), layout="constrained")
    left.hist(sales["price"], 40, edgecolor="white", linewidth=0.3)
    left.set(xlabel=PRICE, ylabel="Sales", title="Dollars", xticks=range(0, 800_000, 200_000))
    left.xaxis.set_major_formatter(thousands())
    right.hist(np.log(sales["price"]), 40, edgecolor="white", linewidth=0.3)
    right.set(xlabel="Natural logarithm of the price", title="Log dollars")
    plt.show()


def by_area(sales: pd.DataFrame) -> None:
    """Price against living area, with the huge houses marked."""
    huge = sales["area"] > project.HUGE
    _, ax = plt.subplots(figsize=(7, 3.8), layout="constrained")
    ax.scatter("area", "price", data=sales[~huge], s=10, alpha=0.4, linewidths=0)
    ax.scatter("area", "price", data=sales[huge], s=45, color=RED, marker="^", linewidths=0)
    ax.axvline(project.HUGE, color=GREY, linestyle="--", linewidth=1)
    ax.set(xlabel="Living area (square feet)", ylabel=PRICE)
    ax.yaxis.set_major_formatter(thousands())
    ax.set_title("A few huge houses stand apart")
    plt.show()


@contextlib.contextmanager
def _timed() -> Iterator[None]:
    began = time.perf_counter()
    yield
    if (seconds := time.perf_counter() - began) > SLOW:
        print(f"That call took {seconds:.0f} seconds. Grading may stop it: make it quicker.")


def estimate_band(model: Model) -> None:
    """Rehearse the grading of the prices on 2009, and show the result among the bands."""
    try:
        with _timed():
            error = project.rehearsal().log_rmse(model)
    except Failure as failure:
        show(Notice(Status.WRONG, (str(failure),)))
        return
    expected, bands = error + project.HARDER, project.BANDS
    reached = sum(expected < limit for limit in bands)
    print(f"RMSE of log price in 2009: {error:.3f}. Expect about {expected:.3f} in 2010.")
    print(f"That would reach {reached} of the {len(bands)} bands.")
    _, ax = plt.subplots(figsize=(7, 2.3), layout="constrained")
    for number, limit in enumerate(bands, 1):
        ax.axvspan(0, limit, color=GREEN, alpha=0.1, linewidth=0)
        ax.axvline(limit, color=GREY, linewidth=1)
        ax.text(limit - 0.002, 0.95, f"band {number}\nbelow {limit:.2f}", ha="right", va="top")
    ax.plot([error, expected], [0.35, 0.35], ":", color=INK)
    for value, label, face in (error, "2009", "white"), (expected, "2010?", INK):
        ax.plot(value, 0.35, "o", color=INK, markerfacecolor=face)
        ax.text(value, 0.12, label, ha="center")
    ax.set(xlim=(min(0.1, error - 0.01), max(0.235, expected + 0.02)), ylim=(0, 1), yticks=[])
    ax.set(xlabel="RMSE of log price", title="Your model among the bands")
    ax.spines["left"].set_visible(False)
    plt.show()


def rehearse_intervals(model: Model) -> None:
    """Rehearse the grading of the intervals on 2009, and show which prices they miss."""
    year = project.rehearsal()
    try:
        with _timed():
            ends = year.intervals(model)
    except Failure as failure:
        show(Notice(Status.WRONG, (str(failure),)))
        return
    covered, width = year.covered(ends), np.diff(ends).mean()
    print(f"In 2009: coverage {covered.mean():.0%}, mean width {round(width, -2):,.0f} dollars.")
    covers = covered.mean() >= project.LEAST_COVERAGE
    reached = sum(covers and width < limit for limit in project.WIDTHS)
    print(f"The same in 2010 would reach {reached} of the {len(project.WIDTHS)} bands.")
    order = np.argsort(ends.mean(axis=1))
    ends, prices, covered = ends[order], year.prices[order], covered[order]
    places, held = np.arange(len(order)), covered == 1
    _, (left, right) = plt.subplots(
        1, 2, figsize=(8.5, 3.6), width_ratios=(2.2, 1), layout="constrained"
    )
    left.fill_between(places, *ends.T, color=BLUE, alpha=0.25, linewidth=0, label="your interval")
    left.scatter(places[held], prices[held], s=5, color=BLUE, linewidths=0, label="price inside")
    left.scatter(places[~held], prices[~held], s=14, color=RED, marker="x", label="price outside")
    left.set(xlabel="Sales of 2009, in order of predicted price", ylabel=PRICE)
    left.yaxis.set_major_formatter(thousands())
    left.legend(loc="upper left")
    left.set_title("Which prices escape?")
    thirds = [100 * third.mean() for third in np.array_split(covered, 3)]
    bars = right.bar(["cheap", "middle", "dear"], thirds, color=BLUE)
    right.bar_label(bars, fmt="%.0f", label_type="center", color="white")
    right.axhline(90, color=INK, linestyle="--", linewidth=1)
    right.set(xlabel="Predicted price, in thirds", ylabel="Coverage (percent)", ylim=(0, 100))
    right.set_title("Is it 90% for all?")
    plt.show()
