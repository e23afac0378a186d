"""Pictures for notebook 1, from one feature to many."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from numpy.polynomial.polynomial import polyval2d
from numpy.typing import ArrayLike

from linreg.examples import Array, days, pencil
from linreg.figures import BLUE, GREEN, GREY, INK, ORANGE, RED, thousands

Weights = Sequence[float] | Array


@dataclass(frozen=True)
class DayKind:
    flag: int
    label: str
    colour: str
    marker: str
    dashes: str


KINDS = (DayKind(1, "business day", BLUE, "o", "-"), DayKind(0, "day off", ORANGE, "^", "--"))


def heights(theta: Weights, x: ArrayLike, flag: ArrayLike = 0) -> Array:
    """The height at `x` of the line for this kind of day. Two weights make a single line."""
    gap = theta[2] if len(theta) > 2 else 0
    x, flag = np.broadcast_arrays(x, flag)
    return np.asarray(polyval2d(x, flag, [[theta[0], gap], [theta[1], 0]]))


def number(value: float, spec: str = ",.0f") -> str:
    return format(value, spec).replace("-", "−")


def draw_days(ax: Axes) -> None:
    for kind in KINDS:
        rows = days.X[:, 1] == kind.flag
        ax.scatter(
            days.x[rows],
            days.y[rows],
            45,
            kind.colour,
            marker=kind.marker,
            label=kind.label,
            zorder=3,
        )
    ax.set(xlabel="Temperature (°C)", ylabel="Demand (MWh)", xlim=(-28, 8), ylim=(12_500, 21_000))
    ax.yaxis.set_major_formatter(thousands())


def draw_two_lines(ax: Axes, theta: Weights) -> None:
    ends = ax.get_xlim()
    for kind in KINDS:
        ax.plot(ends, heights(theta, ends, kind.flag), kind.dashes, color=kind.colour)


def draw_squares(ax: Axes, x: Array, y: Array, fitted: Array) -> None:
    """A square on each miss, on the side that a falling line leaves free. Set the limits first."""
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    x_per_y = (right - left) / (top - bottom) * ax.bbox.height / ax.bbox.width
    for position, start, end in zip(x, fitted, y, strict=True):
        side = end - start
        ax.add_patch(Rectangle((position, start), side * x_per_y, side, fc=(RED, 0.2), ec=RED))
    ax.vlines(x, fitted, y, RED, linewidth=2.5)


def legend(ax: Axes, corner: Literal["upper right", "lower left"] = "upper right") -> None:
    """Framed, so that its markers are not taken for days."""
    ax.legend(loc=corner, frameon=True, framealpha=1)


def _fit(y: Array, *columns: Array) -> tuple[Array, float]:
    """Least-squares weights and their R²."""
    from sklearn.linear_model import LinearRegression

    table = np.transpose(columns)
    model = LinearRegression().fit(table, y)
    return np.array([model.intercept_, *model.coef_]), model.score(table, y)


def pencil_squares() -> None:
    _, axes = plt.subplots(1, 2, figsize=(8, 4.6), sharey=True)
    lines = {"A guess": pencil.guess, "The best line": np.polyfit(pencil.x, pencil.y, 1)[::-1]}
    for ax, (name, theta) in zip(axes, lines.items(), strict=True):
        fitted = heights(theta, pencil.x)
        for x, y, height in zip(pencil.x, pencil.y, fitted, strict=True):
            side = height - y
            ax.add_patch(Rectangle((x, y), side, side, fc=(RED, 0.2), ec=RED))
            ax.text(x + side / 2, y + side / 2, f"{side**2:.0f}", ha="center", va="center")
        ax.vlines(pencil.x, fitted, pencil.y, RED, linewidth=2.5)
        ax.plot([0, 3.4], heights(theta, [0, 3.4]), color=INK)
        ax.scatter(pencil.x, pencil.y, 45, BLUE, zorder=3)
        area = math.dist(pencil.y, fitted) ** 2
        ax.set_title(f"{name}, θ = ({theta[0]:.0f}, {theta[1]:.0f})\nTotal area {area:.0f}")
        ax.set(xlim=(-0.3, 6.3), ylim=(0, 7), xlabel="x", aspect="equal")
    axes[0].set_ylabel("y")
    plt.show()


def line_with_residuals() -> None:
    _, ax = plt.subplots()
    draw_days(ax)
    theta = np.polyfit(days.x, days.y, 1)[::-1]
    fitted = heights(theta, days.x)
    ax.plot(ax.get_xlim(), heights(theta, ax.get_xlim()), color=INK)
    ax.vlines(days.x, fitted, days.y, RED, linewidth=2, label="residual (MWh)")
    for day, (x, y, height) in enumerate(zip(days.x, days.y, fitted, strict=True), 1):
        above = y > height
        ax.annotate(
            f"day {day}\n{number(y - height, '+,.0f')}",
            (x, y),
            (0, 8 if above else -8),
            textcoords="offset points",
            ha="center",
            va="bottom" if above else "top",
        )
    ax.set_title("The least-squares line, and what it misses")
    legend(ax)
    plt.show()


def _grid(ax: Axes, left: float, top: float, values: Array, marked: Array, spec: str) -> None:
    """A table of numbers in unit cells, with the marked ones shaded and in bold."""
    for (row, column), value in np.ndenumerate(values):
        on = marked[row, column]
        corner = left + column, top + row
        ax.add_patch(Rectangle(corner, 1, 1, fc=(BLUE, 0.22) if on else "white", ec=GREY))
        ax.text(
            corner[0] + 0.5,
            corner[1] + 0.53,
            number(value, spec),
            ha="center",
            va="center",
            weight="bold" if on else "normal",
        )


def row_column_cell() -> None:
    _, axes = plt.subplots(1, 3, figsize=(8.6, 2.7))
    parts: dict[str, Any] = {
        "A row: one day\n$x_2$ is X[1]": np.s_[1],
        "A column: one feature\n$x_{:1}$ is X[:, 0]": np.s_[:, 0],
        "A cell: one value\n$x_{21}$ is X[1, 0]": np.s_[1, 0],
    }
    for ax, (title, part) in zip(axes, parts.items(), strict=True):
        marked = np.zeros(days.X.shape, dtype=bool)
        marked[part] = True
        _grid(ax, 0, 0, days.X, marked, "g")
        for column, name in enumerate(["°C", "business"]):
            ax.text(column + 0.5, -0.25, name, ha="center", color=GREY)
        for row in range(len(days.X)):
            ax.text(-0.08, row + 0.53, f"day {row + 1}", ha="right", va="center", color=GREY)
        ax.set(title=title, xlim=(-0.65, 2.1), ylim=(5.1, -1))
        ax.axis("off")
    plt.show()


def waterfall() -> None:
    _, ax = plt.subplots(figsize=(7, 3))
    (temperature, flag), theta = days.X[1], days.guess
    totals = [0, *heights(theta, [0, temperature, temperature], [0, 0, flag])]
    labels = [
        "Intercept",
        f"Temperature\n{number(theta[1])} × {number(temperature, 'g')}",
        f"Business day\n{number(theta[2])} × {flag:g}",
        "Prediction",
    ]
    steps = np.diff(totals)
    bars = ax.barh(
        labels, [*steps, totals[-1]], 0.6, left=[*totals[:-1], 0], color=[GREY, BLUE, BLUE, GREEN]
    )
    amounts = [number(steps[0]), *(number(step, "+,.0f") for step in steps[1:]), number(totals[-1])]
    ax.bar_label(bars, amounts, padding=5)
    ax.vlines(totals[1:], np.arange(3) + 0.3, np.arange(3) + 0.7, INK, linewidth=1)
    ax.set(title="Day 2, one term at a time", xlabel="Demand (MWh)", xlim=(0, 20_500))
    ax.set_xticks(range(0, 20_001, 5_000))
    ax.xaxis.set_major_formatter(thousands())
    ax.invert_yaxis()
    plt.show()


def matrix_product() -> None:
    _, ax = plt.subplots(figsize=(7.5, 3.4))
    fitted = heights(days.guess, *days.X.T)
    day_2 = np.arange(len(fitted))[:, None] == 1
    _grid(ax, 0, 0, days.H, day_2.repeat(3, axis=1), "g")
    _grid(ax, 3.8, 1, days.guess[:, None], np.full((3, 1), True), ",.0f")
    _grid(ax, 5.6, 0, fitted[:, None], day_2, ",.0f")
    for x, name in [(0.5, "ones"), (1.5, "°C"), (2.5, "business"), (6.1, "MWh")]:
        ax.text(x, -0.2, name, ha="center", color=GREY)
    for x, name in [(1.5, "H, shape (5, 3)"), (4.3, "θ, shape (3,)"), (6.1, "ŷ, shape (5,)")]:
        ax.text(x, -1, name, ha="center", weight="bold", size=11)
    for x, sign in [(3.4, "@"), (5.2, "=")]:
        ax.text(x, 2.5, sign, ha="center", va="center", size=16)
    pairs = zip(days.H[1], days.guess, strict=True)
    terms = "  +  ".join(f"({number(h, 'g')} × {number(weight)})" for h, weight in pairs)
    ax.text(3.3, 5.9, f"Day 2:  {terms}  =  {number(fitted[1])}", ha="center")
    ax.set(xlim=(-0.1, 6.8), ylim=(6.2, -1.6))
    ax.axis("off")
    plt.show()


def residual_squares() -> None:
    _, ax = plt.subplots(figsize=(7.5, 4.4))
    draw_days(ax)
    ax.set_xlim(-34, 9)
    draw_two_lines(ax, days.guess)
    fitted = heights(days.guess, *days.X.T)
    draw_squares(ax, days.x, days.y, fitted)
    # In points, each chosen to keep its label clear of the lines.
    offsets = [(25, -2), (24, 17), (-42, -3), (-6, -19), (22, -14)]
    for row, offset in enumerate(offsets):
        ax.annotate(
            f"day {row + 1}\n{number(days.y[row] - fitted[row], '+,.0f')}",
            (days.x[row], days.y[row]),
            offset,
            textcoords="offset points",
            ha="center",
            va="center",
            size=9,
        )
    area = math.dist(days.y, fitted) ** 2
    ax.set_title(f"The guess's residuals as squares: total area {area:,.0f} MWh²")
    legend(ax)
    plt.show()


def one_line_or_two() -> None:
    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3.8), sharey=True)
    (one, _), (two, _) = _fit(days.y, days.x), _fit(days.y, *days.X.T)
    draw_days(left)
    left.plot(left.get_xlim(), heights(one, left.get_xlim()), color=INK)
    left.set_title(f"Temperature alone\nslope {number(one[1], '.2f')} MWh per °C")
    legend(left, "lower left")
    draw_days(right)
    draw_two_lines(right, two)
    low, high = heights(two, -17, [0, 1])
    right.annotate("", (-17, low), (-17, high), arrowprops={"arrowstyle": "<->", "color": INK})
    right.text(-16.3, (low + high) / 2 - 400, f"θ₂ = {number(two[2])}")
    right.set(title=f"With business day\nslope {number(two[1], '.2f')} MWh per °C", ylabel="")
    plt.show()


def bike_lines(bikes: pd.DataFrame) -> None:
    _, (left, right) = plt.subplots(1, 2, figsize=(9.5, 4), sharey=True)
    x, y = bikes["temperature"].to_numpy(), bikes["casual"].to_numpy()
    working = pd.get_dummies(bikes["working_day"])["yes"].to_numpy()
    ends = x.min(), x.max()
    one, two = _fit(y, x), _fit(y, x, working)
    left.scatter(x, y, 12, GREY, alpha=0.5, linewidths=0)
    left.plot(ends, heights(one[0], ends), color=INK)
    for kind, label in zip(KINDS, ["working day", "day off"], strict=True):
        rows = working == kind.flag
        right.scatter(
            x[rows], y[rows], 16, kind.colour, marker=kind.marker, alpha=0.7, lw=0, label=label
        )
        right.plot(ends, heights(two[0], ends, kind.flag), kind.dashes, color=INK)
    right.legend(loc="upper left", frameon=True, markerscale=1.6, reverse=True)
    for ax, name, (theta, r2) in [
        (left, "Temperature alone", one),
        (right, "With working day", two),
    ]:
        ax.axhline(0, color=GREY, linewidth=0.6)
        ax.set_title(f"{name}\nslope {theta[1]:.1f} hires per °C, R² = {r2:.3f}")
        ax.set_xlabel("Temperature (°C)")
    left.set_ylabel("Casual hires per day")
    left.yaxis.set_major_formatter(thousands())
    plt.show()


def residuals_of_all_hires(bikes: pd.DataFrame) -> None:
    _, (left, right) = plt.subplots(1, 2, figsize=(9.5, 3.8), sharey=True, layout="constrained")
    x, y = bikes["temperature"].to_numpy(), bikes["hires"].to_numpy()
    fitted = heights(_fit(y, x)[0], x)
    for ax, along in (left, fitted), (right, bikes["day"]):
        ax.scatter(along, y - fitted, 14, BLUE, alpha=0.7, linewidths=0)
        ax.axhline(0, color=INK, linewidth=1)
    left.set(title="Against the prediction", xlabel="Predicted hires", ylabel="Residual (hires)")
    left.xaxis.set_major_formatter(thousands())
    left.yaxis.set_major_formatter(thousands())
    months = bikes.groupby("month", sort=False)["day"]
    for first, last in months.agg(["min", "max"]).to_numpy()[1::2]:
        right.axvspan(first - 0.5, last + 0.5, color=GREY, alpha=0.12, linewidth=0, zorder=0)
    middles = months.mean()
    right.set_xticks(middles, [month[:3] for month in middles.index], size=9)
    right.set(title="Against time", xlabel="Day in 2011", xlim=(-2, 368))
    plt.show()
