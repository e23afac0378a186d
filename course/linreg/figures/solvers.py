"""The pictures of notebook 2."""

from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from linreg import datasets
from linreg.examples import Array, days, pencil
from linreg.figures import BLUE, GREEN, GREY, INK, ORANGE, RED, SKY
from linreg.figures.solvers_bowl import (
    FIVE_DAY_START,
    RING,
    Bowl,
    draw_five_day_descent,
    five_day_bowl,
    pencil_bowl,
    remaining,
)

System = Callable[[Array, Array], tuple[Array, Array]]

# As certified by NIST's Statistical Reference Datasets.
LONGLEY_WEIGHTS = (
    -3482258.63459582,
    15.0618722713733,
    -0.0358191792925910,
    -2.02022980381683,
    -1.03322686717359,
    -0.0511041056535807,
    1829.15146461355,
)
WHITE_BOX = {"facecolor": "white", "edgecolor": "none", "pad": 1}


def _pencil_map(ax: Axes, bowl: Bowl) -> None:
    bowl.draw(ax, [0.35, 1, 2, 3, 4, 5, 6, 7])
    ax.set(xlim=(-1, 2.6), ylim=(-0.2, 2.8), aspect="equal")
    ax.set(xlabel="intercept θ₀", ylabel="slope θ₁", xticks=[-1, 0, 1, 2], yticks=[0, 1, 2])


def bowl_and_slices() -> None:
    bowl = pencil_bowl()
    figure, (above, *sides) = plt.subplots(
        1, 3, figsize=(10, 3.5), width_ratios=[1.5, 1, 1], layout="constrained"
    )
    _pencil_map(above, bowl)
    above.set_title("The bowl from above")
    above.plot(*pencil.guess, "s", color=INK)
    above.text(0, 2.15, "guess: RSS 11", ha="center", bbox=WHITE_BOX)
    above.text(1.12, 1.15, "best: RSS 6", bbox=WHITE_BOX)
    above.axhline(1, color=BLUE)
    above.axvline(1, color=RED, linestyle="--")
    values = np.linspace(-0.5, 2.5, 101)
    slices = [
        ("Solid slice: θ₁ = 1", "intercept θ₀", BLUE, "-"),
        ("Dashed slice: θ₀ = 1", "slope θ₁", RED, "--"),
    ]
    for ax, along, (title, label, colour, dashes) in zip(sides, np.eye(2), slices, strict=True):
        points = bowl.bottom + np.outer(values - 1, along)
        ax.plot(values, bowl.height(points), dashes, color=colour)
        ax.plot([0.3, 1.7], [6, 6], color=INK, linewidth=1)
        ax.plot(1, 6, "*", color=INK, markeredgecolor="white", markersize=15)
        ax.text(1, 4.8, "level here", ha="center", va="top")
        ax.set(title=title, xlabel=label, ylabel="RSS", ylim=(0, 25))
    plt.show()


def three_pieces() -> None:
    """The shapes in the normal equation, for a short table and a taller one."""
    _, ax = plt.subplots(figsize=(8, 3.9), layout="constrained")

    def block(left: float, top: float, rows: int, columns: int, name: str, colour: str) -> None:
        for i, j in np.ndindex(rows, columns):
            ax.add_patch(Rectangle((left + j, top + i), 1, 1, facecolor=colour, edgecolor="white"))
        ax.text(left + columns / 2, top - 0.3, name, ha="center", va="bottom", fontsize=12)

    for left, rows in (0, 5), (18, 12):
        ax.text(left, -2.4, f"{rows} rows, 2 features", weight="bold", fontsize=11)
        block(left, 0, rows, 3, "H", SKY)
        block(left + 3.6, 0, rows, 1, "y", ORANGE)
        ax.text(left + 5.7, 1.5, "→", ha="center", va="center", fontsize=16)
        block(left + 6.8, 0, 3, 3, "HᵀH", BLUE)
        block(left + 10.2, 0, 3, 1, "θ", GREY)
        ax.text(left + 12, 1.5, "=", ha="center", va="center", fontsize=14)
        block(left + 12.8, 0, 3, 1, "Hᵀy", RED)
        ax.text(left + 10.3, 4.3, "3 equations, 3 unknowns", ha="center")
    ax.set(xlim=(-0.3, 33), ylim=(12.3, -3.4), aspect="equal")
    ax.axis("off")
    plt.show()


def trench() -> None:
    """RSS over the weights of °C and °F, with the other two weights at their best."""
    bowl = Bowl(days.H, days.y)
    slope = bowl.bottom[1]
    _, ax = plt.subplots(figsize=(7, 3.8), layout="constrained")
    celsius = np.array([-500, 400])
    for offset in 100 * np.r_[-6:0, 1:9]:
        ax.plot(celsius, (slope + offset - celsius) / 1.8, color=RING, linewidth=0.8)
    ax.plot(celsius, (slope - celsius) / 1.8, color=BLUE, linewidth=2.5)
    for fahrenheit in 100, 0, -100:
        point = slope - 1.8 * fahrenheit, fahrenheit
        ax.plot(*point, "*", color=INK, markeredgecolor="white", markersize=15)
        text = f"({point[0]:.2f}, {fahrenheit}): RSS {bowl.floor:,.0f}".replace("-", "−")
        ax.annotate(text, point, (9, 6), textcoords="offset points", bbox=WHITE_BOX)
    ax.set(xlim=(-420, 360), ylim=(-190, 190), title="A trench: every point on its floor is best")
    ax.set(xlabel="weight of °C (MWh per °C)", ylabel="weight of °F (MWh per °F)")
    plt.show()


def hard_problems() -> dict[str, tuple[Array, Array, Array]]:
    """H, y and the exact weights, by name."""
    longley = datasets.longley()
    H = longley.assign(employed=1).to_numpy(float)  # the ones take the target's place
    y, exact = longley.employed.to_numpy(float), np.array(LONGLEY_WEIGHTS)
    powers = np.vander(np.arange(21.0), 6, increasing=True)
    units = np.array([1, 1, 1e6, 1, 1, 1, 1])
    return {
        "Longley": (H, y, exact),
        "Wampler1": (powers, powers.sum(axis=1), np.ones(6)),
        "Longley, GNP in dollars": (H * units, y, exact / units),
    }


def count_digits(system: System, H: Array, y: Array, exact: Array) -> dict[str, float]:
    """How many digits of its worst weight each routine gets right."""
    from scipy.linalg import lu_factor, lu_solve

    matrix, vector = map(np.asarray, system(H, y))
    # NumPy's `inv` and `solve` are this one elimination, on the identity and on the vector.
    factors = lu_factor(matrix)
    found = {
        "inv": lu_solve(factors, np.eye(len(vector))) @ vector,
        "solve": lu_solve(factors, vector),
        "lstsq": np.linalg.lstsq(H, y, rcond=None)[0],
    }
    errors = {name: np.abs(weights / exact - 1).max() for name, weights in found.items()}
    return {name: abs(float(np.log10(np.clip(error, 1e-16, 1)))) for name, error in errors.items()}


def correct_digits(system: System) -> None:
    _, axes = plt.subplots(1, 3, figsize=(9, 2.5), sharey=True, layout="constrained")
    for ax, (name, problem) in zip(axes, hard_problems().items(), strict=True):
        digits = count_digits(system, *problem)
        bars = ax.barh(list(digits), list(digits.values()), color=[ORANGE, BLUE, GREEN])
        ax.bar_label(bars, fmt="%.0f", padding=3)
        ax.set(title=name, xlim=(0, 16), xticks=[0, 5, 10, 15])
        ax.set_xlabel("correct digits in the worst weight")
    axes[0].invert_yaxis()
    plt.show()


def downhill_arrows() -> None:
    bowl = pencil_bowl()
    _, ax = plt.subplots(figsize=(5.6, 4.5), layout="constrained")
    _pencil_map(ax, bowl)
    starts = [(0, 2), (1, 2.2), (2, 1.9), (1.6, 1.2), (-0.6, 0.6), (0.4, 0.1), (0.5, 0.8)]
    for start in starts:
        _, end = bowl.path(start, 0.02, 1)
        ax.plot(*start, "o", color=BLUE, markersize=4)
        arrow = {"arrowstyle": "-|>", "color": BLUE, "linewidth": 1.6, "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", end, start, arrowprops=arrow)
    ax.plot(*pencil.guess, "s", color=INK)
    ax.annotate("guess", (0, 2), (-8, 6), textcoords="offset points", ha="right", bbox=WHITE_BOX)
    ax.set_title("Minus the gradient: longer where it is steeper")
    plt.show()


def three_rates() -> None:
    bowl = pencil_bowl()
    rates = [("Too small", 0.0005, ORANGE), ("About right", 0.05, BLUE), ("Too large", 0.061, RED)]
    _, axes = plt.subplots(
        2, 3, figsize=(9.5, 5.2), height_ratios=[1.4, 1], sharey="row", layout="constrained"
    )
    for (above, below), (verdict, rate, colour) in zip(axes.T, rates, strict=True):
        path = bowl.path(pencil.guess, rate, 60)
        _pencil_map(above, bowl)
        # Later steps of a diverging path would paint over the map.
        shown = path[bowl.height(path) < 20]
        above.plot(*shown.T, "o-", color=colour, markersize=2.5, linewidth=0.7)
        above.plot(*path[0], "s", color=INK)
        above.set_title(f"{verdict}: α = {rate}")
        below.plot(bowl.height(path), color=colour, linewidth=2)
        below.axhline(bowl.floor, color=GREY, linestyle=":")
        below.text(60, 5.7, "least RSS: 6", color=GREY, ha="right", va="top")
        below.set(xlabel="step", ylabel="RSS", xlim=(0, 60), ylim=(4, 16))
    plt.show()


def raw_and_standardised() -> None:
    _, axes = plt.subplots(1, 2, figsize=(10, 3.7), layout="constrained")
    runs = [("Raw", False, 0.0012, 30), ("Standardised", True, 0.05, 7)]
    for ax, (name, standardised, rate, steps) in zip(axes, runs, strict=True):
        bowl = five_day_bowl(standardised)
        path = bowl.path(FIVE_DAY_START, rate, steps)
        draw_five_day_descent(ax, standardised, path, BLUE)
        left = remaining(bowl, path)[-1]
        ax.set_title(f"{name}, α = {rate}\n{left:.0f}% of the distance left after {steps} steps")
    plt.show()


def landscapes() -> None:
    """Three losses over two weights, each with its level points marked."""
    a, b = np.meshgrid(np.linspace(-1.6, 1.6, 33), np.linspace(-1.6, 1.6, 33))
    # The wells of a⁴ − 2.6a² + 0.6a are the outer roots of its slope.
    deep, _, shallow = np.sort(np.roots([4, 0, -5.2, 0.6]))
    shapes: list[tuple[str, Callable[[Any, Any], Any], dict[str, float]]] = [
        (
            "Two minima",
            lambda a, b: a**4 - 2.6 * a**2 + 0.6 * a + 0.3 * b**2,
            {"global": deep, "local": shallow},
        ),
        ("A saddle", lambda a, b: a**2 - 0.6 * b**2, {"level": 0}),
        ("A convex bowl", lambda a, b: a**2 + b**2, {"global": 0}),
    ]
    options = {"projection": "3d", "computed_zorder": False}
    figure, axes = plt.subplots(1, 3, figsize=(10, 3.5), subplot_kw=options)
    figure.subplots_adjust(left=0, right=0.96, bottom=0.02, top=0.9, wspace=0.05)
    for ax, (title, loss, marks) in zip(axes, shapes, strict=True):
        ax.plot_surface(a, b, loss(a, b), color=SKY, alpha=0.35, edgecolor=BLUE, linewidth=0.15)
        for text, place in marks.items():
            height = loss(place, 0)
            ax.plot([place], [0], [height], "o", color=INK, zorder=5)
            ax.text(place, 0, height + 0.5, text, ha="center", bbox=WHITE_BOX, zorder=6)
        ax.view_init(30, -65)
        ax.set(xticks=[], yticks=[], zticks=[])
        ax.set_title(title, loc="center", y=1.02)
        for axis, label in (ax.xaxis, "θ₀"), (ax.yaxis, "θ₁"), (ax.zaxis, "loss"):
            axis.set_label_text(label)
            axis.labelpad = -12
    plt.show()


def cost_curves() -> None:
    """Operations against features, for 200 steps of descent."""
    n = np.geomspace(1, 10_000, 200)
    _, axes = plt.subplots(1, 2, figsize=(9.5, 3.8), sharey=True, layout="constrained")
    for ax, m in zip(axes, (1_000, 1_000_000), strict=True):
        ax.loglog(n, np.polyval([1 / 3, m, 0, 0], n), color=BLUE, label="normal equation")
        ax.loglog(n, 400 * m * n, "--", color=RED, label="200 steps of descent")
        ax.set(title=f"{m:,} rows", xlabel="features n (log scale)", xlim=(1, 10_000))
        ax.set_xticks([1, 10, 100, 1_000, 10_000], ["1", "10", "100", "1,000", "10,000"])
        ax.minorticks_off()
        ax.grid()
    axes[0].set_yticks([1e3, 1e6, 1e9, 1e12], ["thousand", "million", "billion", "trillion"])
    axes[0].set_ylabel("operations (log scale)")
    axes[0].legend(loc="upper left")
    plt.show()
