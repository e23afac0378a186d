"""The pictures of notebook 3, on choosing a loss."""

from collections import Counter
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from numpy.polynomial.polynomial import polyfit, polyval
from numpy.typing import ArrayLike

from linreg import datasets
from linreg.examples import days
from linreg.figures import GREY, INK, PURPLE, RED, thousands
from linreg.figures.losses_spring import (
    LENGTHS,
    LOADS,
    STYLES,
    Array,
    absolute_line,
    draw_line,
    draw_readings,
    fitted_lines,
    readings,
)

spring = readings()
POISSON: dict[str, Any] = {"color": PURPLE, "linestyle": "--", "linewidth": 2.5}
GUIDE: dict[str, Any] = {"color": GREY, "linestyle": ":", "linewidth": 1.5}


def _panels(count: int, height: float = 3.6, **options: Any) -> Any:
    return plt.subplots(1, count, figsize=(9, height), layout="constrained", **options)[1]


def _label(ax: Axes, text: str, x: float, y: float, dx: float, dy: float) -> None:
    """Text at an offset, in points, from (x, y), and running away from it."""
    side = "center" if dx == 0 else "left" if dx > 0 else "right"
    ax.annotate(text, (x, y), (dx, dy), textcoords="offset points", ha=side, va="center")


def one_stray() -> None:
    """Least squares with and without the stray, and each row's share of the RSS."""
    left, right = _panels(2, 3.8)
    line = polyfit(spring.x, spring.y, 1)
    draw_readings(left, spring)
    draw_line(left, polyfit(spring.x[:-1], spring.y[:-1], 1), "without the stray", **GUIDE)
    draw_line(left, line, "with it", **STYLES["squared"])
    _label(left, "the stray", spring.x[-1], spring.y[-1], -10, 0)
    left.set_title("One reading tilts the line")
    left.legend(loc="upper left")

    squares = np.square(polyval(spring.x, line) - spring.y)
    shares = 100 * squares / squares.sum()
    right.bar(spring.x[:-1], shares[:-1], 0.4, color=GREY)
    right.bar(spring.x[-1], shares[-1], 0.4, color=RED)
    _label(right, f"the stray: {shares[-1]:.0f}%", spring.x[-1], shares[-1], -10, -6)
    right.set(xlabel="Load (kg)", ylabel="Share of the RSS (%)", xlim=(0, 11))
    right.set_title("The stray is most of the tilted line's RSS")
    plt.show()


def _loss_curves(ax: Axes, r: Array, curves: dict[str, Array]) -> None:
    """The curves, each with its value marked at a miss of 2.4."""
    for name, loss in curves.items():
        ax.plot(r, loss, label=name, **STYLES[name])
        cost = float(np.interp(2.4, r, loss))
        ax.plot(2.4, cost, "o", color=STYLES[name]["color"])
        offset = (8, -8) if name == "Huber" else (-7, 7)
        _label(ax, f"{cost:.2f}", 2.4, cost, *offset)
    ax.set(xlabel="Residual r (units of y)", ylabel="Loss", ylim=(0, 7), xlim=(-3.2, 3.2))
    ax.legend(loc="upper center", handlelength=3)


def two_losses() -> None:
    r = np.linspace(-3.2, 3.2, 641)
    _, ax = plt.subplots(figsize=(6.5, 3.6), layout="constrained")
    _loss_curves(ax, r, {"squared": np.square(r), "absolute": np.abs(r)})
    ax.set_title("Two prices for a miss of 2.4")
    plt.show()


def same_minimum() -> None:
    """RSS, MSE and RMSE of the five-day model as its temperature weight varies."""
    from sklearn.linear_model import LinearRegression
    from sklearn.metrics import mean_squared_error

    model = LinearRegression().fit(days.X, days.y)
    best, shifts = model.coef_[0], np.linspace(-130, 130, 131)
    predictions = model.predict(days.X)[:, None] + np.outer(days.x, shifts)
    targets = np.broadcast_to(days.y[:, None], predictions.shape)
    means = mean_squared_error(targets, predictions, multioutput="raw_values")
    scores = [
        ("RSS", "million MWh²", len(days.y) * means / 1e6, 20),
        ("MSE", "million MWh²", means / 1e6, 20),
        ("RMSE", "MWh", np.sqrt(means), 2000),
    ]
    for ax, (name, unit, values, top) in zip(_panels(3, 3), scores, strict=True):
        ax.plot(best + shifts, values, **STYLES["squared"])
        ax.plot(best, values.min(), "o", color=INK)
        _label(ax, f"least at {best:.2f}".replace("-", "−"), best, 0.94 * top, 0, 0)
        ax.vlines(best, 0, 0.88 * top, **GUIDE)
        ax.set(title=name, xlabel="θ₁ (MWh per °C)", ylabel=unit, ylim=(0, top))
        ax.locator_params(axis="y", nbins=4)
        ax.yaxis.set_major_formatter(thousands())
    plt.show()


def mean_and_median() -> None:
    """The training error of every constant prediction for the five days."""
    from sklearn.metrics import mean_absolute_error, mean_squared_error

    constants = np.union1d(np.arange(13_000, 20_001, 20), [*days.y, days.y.mean()])
    grids = np.broadcast_arrays(days.y[:, None], constants)
    panels = [
        ("squared", "mean", mean_squared_error, 1e6, "MSE (million MWh²)"),
        ("absolute", "median", mean_absolute_error, 1, "MAE (MWh)"),
    ]
    for ax, (name, centre, metric, unit, label) in zip(_panels(2), panels, strict=True):
        errors = metric(*grids, multioutput="raw_values") / unit
        best = constants[errors.argmin()]
        ax.plot(constants, errors, **STYLES[name])
        ax.plot(best, errors.min(), "o", color=INK)
        ax.vlines(best, 0, errors.min(), **GUIDE)
        _label(ax, f"{centre}: {best:,.0f}", best, errors.min(), 6, -14)
        ax.plot(days.y, np.zeros(5), "^", color=INK, clip_on=False, label="the five demands")
        ax.set(xlabel="Constant prediction c (MWh)", ylabel=label, ylim=(0, None))
        ax.set_title(f"{name.capitalize()} loss is least at the {centre}")
        ax.locator_params(nbins=5)
        ax.xaxis.set_major_formatter(thousands())
        ax.yaxis.set_major_formatter(thousands())
        ax.legend(loc="upper left")
    plt.show()


def losses_and_pulls() -> None:
    """Three losses, and the slope of each."""
    from scipy.special import huber

    r = np.linspace(-3.2, 3.2, 641)
    curves = {"squared": np.square(r), "absolute": np.abs(r), "Huber": huber(1, r)}
    left, right = _panels(2, 3.8)
    _loss_curves(left, r, curves)
    left.set_title("The loss (δ = 1 for Huber)")
    for name, loss in curves.items():
        right.plot(r, np.gradient(loss, r), **STYLES[name])
    _label(right, "squared: no limit", 1.25, 2.5, -8, 0)
    _label(right, "absolute: ±1", -0.1, 1, -4, 0)
    _label(right, "Huber: r, capped at ±δ", 0.5, 0.3, 4, -4)
    right.set(
        xlabel="Residual r (units of y)",
        ylabel="Pull (positive is upwards)",
        xlim=(-3.2, 3.2),
        ylim=(-3, 3),
    )
    right.set_title("Its slope: how hard the row pulls")
    plt.show()


def three_fits() -> None:
    _, ax = plt.subplots(layout="constrained")
    draw_readings(ax, spring)
    for name, line in fitted_lines(spring, delta=1).items():
        draw_line(ax, line, "Huber, δ = 1 cm" if name == "Huber" else name, **STYLES[name])
    _label(ax, "the stray", spring.x[-1], spring.y[-1], -10, 0)
    ax.set_title("The same readings, three losses")
    ax.legend(loc="upper left", handlelength=3)
    plt.show()


def with_strays(loads: ArrayLike, lengths: ArrayLike) -> None:
    """The good readings and these strays, with the line of least absolute loss."""
    data = readings(loads, lengths)
    figure, ax = plt.subplots(figsize=(7, 4), layout="constrained")
    draw_readings(ax, data)
    draw_line(ax, absolute_line(LOADS, LENGTHS), "without the strays", **GUIDE)
    draw_line(ax, absolute_line(data.x, data.y), "with them", **STYLES["absolute"])
    for (x, y), count in Counter(zip(np.ravel(loads), np.ravel(lengths), strict=True)).items():
        if count > 1:
            _label(ax, f"{count} strays", x, y, 0, -14)
    ax.set_title("The line of least absolute loss")
    figure.legend(loc="outside lower center", ncols=2, handlelength=3)
    plt.show()


def trust() -> None:
    """The rows' trust under the least-squares line and under the Huber line, for δ = 1."""
    lines = fitted_lines(spring, delta=1)
    titles = {"squared": "Least squares: the first round", "Huber": "Huber: the last round"}
    for ax, (name, title) in zip(_panels(2, 3.8), titles.items(), strict=True):
        draw_readings(ax, spring)
        draw_line(ax, lines[name], "slope", **STYLES[name])
        ends = np.array(ax.get_xlim())
        centre = polyval(ends, lines[name])
        band = "within δ = 1 cm: trust 1"
        ax.fill_between(ends, centre - 1, centre + 1, color=GREY, alpha=0.15, lw=0, label=band)
        for x, y, fitted in zip(spring.x, spring.y, polyval(spring.x, lines[name]), strict=True):
            if (miss := abs(y - fitted)) > 1:
                ax.vlines(x, y, fitted, color=GREY, linewidth=0.8)
                _label(ax, f"{1 / miss:.2f}", x, y, 0, 11 if y > fitted else -13)
        ax.set_title(title)
        ax.legend(loc="upper left", handlelength=3)
    plt.show()


def bike_fits() -> None:
    """Casual hires, with the fits of least squared and least Poisson loss."""
    from sklearn.linear_model import LinearRegression, PoissonRegressor

    bikes = datasets.bikes()
    working = (bikes.working_day == "yes").to_numpy()
    X = np.column_stack([bikes.temperature, working])
    squared = LinearRegression().fit(X, bikes.casual)
    poisson = PoissonRegressor(alpha=0, solver="newton-cholesky").fit(X, bikes.casual)
    panels = _panels(2, 3.8, sharey=True, sharex=True)
    for ax, flag, title in zip(panels, (1, 0), ("Working days", "Days off"), strict=True):
        rows = bikes[working == flag]
        t = np.linspace(rows.temperature.min(), rows.temperature.max())
        grid = np.column_stack([t, np.full_like(t, flag)])
        ax.plot(rows.temperature, rows.casual, ".", color=GREY, alpha=0.6, markersize=5)
        ax.plot(t, squared.predict(grid), label="squared loss", **STYLES["squared"])
        ax.plot(t, poisson.predict(grid), label="Poisson loss", **POISSON)
        ax.axhspan(-450, 0, color=RED, alpha=0.1, lw=0)
        ax.text(32, -230, "impossible: below zero", ha="right", va="center")
        ax.set(title=title, xlabel="Temperature (°C)", ylim=(-450, 3200))
    panels[0].set_ylabel("Casual hires a day")
    panels[0].yaxis.set_major_formatter(thousands())
    panels[0].legend(loc="upper left", handlelength=3)
    plt.show()


def poisson_curves() -> None:
    """What a miss adds to the Poisson loss, on a quiet day and on a busy one."""
    from scipy.special import kl_div

    panels = _panels(2, 3.4, sharey=True)
    for ax, count, day in zip(panels, (50, 500), ("quiet", "busy"), strict=True):
        predictions = count + np.linspace(-49, 50, 200)
        ax.plot(predictions, kl_div(count, predictions), **POISSON)
        ax.axvline(count, **GUIDE)
        for prediction in (count - 40, count + 40):
            extra = kl_div(count, prediction)
            ax.plot(prediction, extra, "o", color=INK)
            side = "low" if prediction < count else "high"
            text = f"40 too {side}: {extra:.1f}"
            _label(ax, text, prediction, extra, 6 if side == "low" else -2, 12)
        ax.set(title=f"A {day} day: y = {count}", xlabel="Prediction ŷ (hires)", ylim=(0, 50))
    panels[0].set_ylabel("Loss above that of ŷ = y")
    plt.show()
