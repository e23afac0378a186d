"""Pictures for notebook 4, and the one split of the bike days that they all use."""

from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.polynomial import Polynomial
from numpy.typing import NDArray

from linreg import datasets
from linreg.examples import days
from linreg.figures import BLUE, GREEN, GREY, INK, ORANGE, RED, thousands

Array = NDArray[Any]

FEW = 30  # training days in the small experiments
DEGREES = range(1, 10)
TEMPERATURE = "Temperature (°C)"
TRAINING: dict[str, Any] = {"color": BLUE, "marker": "o"}
VALIDATION: dict[str, Any] = {"color": ORANGE, "marker": "^"}


def bike_split() -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """215 training days, 75 validation days and 75 test days, each part in shuffled order."""
    from sklearn.model_selection import train_test_split

    rest, test = train_test_split(datasets.bikes(), test_size=75, random_state=0)
    train, validation = train_test_split(rest, test_size=75, random_state=0)
    return train, validation, test


def spanning(train: pd.DataFrame, size: int) -> pd.DataFrame:
    """The coldest day, the warmest and the first of the others: `size` days that span them all."""
    ends = [train.temperature.idxmin(), train.temperature.idxmax()]
    return pd.concat([train.loc[ends], train.drop(ends)]).head(size)


def fit_curve(train: pd.DataFrame, degree: int) -> Polynomial:
    return Polynomial.fit(train.temperature.to_numpy(), train.hires.to_numpy(), degree)


def curve_error(curve: Polynomial, rows: pd.DataFrame) -> float:
    from sklearn.metrics import root_mean_squared_error

    return float(root_mean_squared_error(rows.hires.to_numpy(), curve(rows.temperature.to_numpy())))


def degree_errors(train: pd.DataFrame, scored: pd.DataFrame) -> Array:
    """The RMSE on `scored` of each degree from 1 to 9, fitted to `train`."""
    from sklearn.metrics import mean_squared_error

    t, y = train.temperature.to_numpy(), train.hires.to_numpy()
    t_new, y_new = scored.temperature.to_numpy(), scored.hires.to_numpy()
    predictions = np.transpose([Polynomial.fit(t, y, degree)(t_new) for degree in DEGREES])
    targets = np.broadcast_to(y_new[:, None], predictions.shape)
    return np.asarray(mean_squared_error(targets, predictions, multioutput="raw_values") ** 0.5)


def filling_in_error(rows: pd.DataFrame, start: int) -> float:
    """The cubic's RMSE on the days from `start` on, when each is left out of its own fit."""
    t, y, day = rows[["temperature", "hires", "day"]].to_numpy().T
    misses = [
        y[i] - Polynomial.fit(np.delete(t, i), np.delete(y, i), 3)(t[i])
        for i in np.flatnonzero(day >= start)
    ]
    return float(np.linalg.norm(misses) / np.sqrt(len(misses)))


def draw_curve(ax: Axes, curve: Polynomial, train: pd.DataFrame, validation: pd.DataFrame) -> None:
    t = np.linspace(-6, 33, 300)
    ax.plot(validation.temperature, validation.hires, ls="", ms=4, label="validation", **VALIDATION)
    ax.plot(train.temperature, train.hires, ls="", ms=4.5, label="training", **TRAINING)
    ax.plot(t, curve(t), color=INK)
    ax.set(xlim=(-6, 33), ylim=(-500, 7500), xlabel=TEMPERATURE)
    ax.set(xticks=[0, 10, 20, 30], yticks=[0, 2000, 4000, 6000])
    ax.yaxis.set_major_formatter(thousands())


def _score(y: Any, y_hat: Any) -> str:
    from sklearn.metrics import r2_score

    score = r2_score(y, y_hat)
    return f"{score:,.{2 if score > -10 else 0}f}".replace("-", "−")


def tss_beside_rss() -> None:
    _, axes = plt.subplots(1, 2, figsize=(9, 3.6), sharey=True, layout="constrained")
    t = np.array([-28, 7])
    for ax, degree, title in zip(axes, (0, 1), ("The mean: TSS", "The line: RSS"), strict=True):
        line, (squares, *_) = Polynomial.fit(days.x, days.y, degree, full=True)
        ax.plot(t, line(t), color=INK)
        ax.vlines(days.x, line(days.x), days.y, color=RED, lw=2.5)
        ax.plot(days.x, days.y, ls="", **TRAINING)
        for x, y in zip(days.x, days.y, strict=True):
            miss = y - line(x)
            label = f"{miss:+,.0f}".replace("-", "−")
            # The three warm days are close together, so their labels lean apart.
            offset = (np.clip(3 * x, -9, 9), 7 if miss > 0 else -15)
            ax.annotate(label, (x, y), offset, textcoords="offset points", ha="center", size=9)
        ax.set(title=f"{title} = {np.sum(squares):,.0f} MWh²", xlabel=TEMPERATURE)
    axes[0].set(ylabel="Demand (MWh)", ylim=(13_000, 20_300))
    axes[0].yaxis.set_major_formatter(thousands())
    plt.show()


def four_polynomials() -> None:
    figure, axes = plt.subplots(2, 2, figsize=(9, 6), sharex=True, sharey=True)
    figure.set_layout_engine("constrained")
    t = np.linspace(-30, 6, 200)
    for degree, ax in enumerate(axes.flat, start=1):
        curve = Polynomial.fit(days.x, days.y, degree)
        ax.axhspan(-35_000, 0, color="#f2f2f2", zorder=0)
        ax.plot(t, curve(t), color=INK)
        ax.plot(days.x, days.y, ls="", **TRAINING)
        ax.plot(-30, curve(-30), "X", color=RED, ms=9)
        label = f"{curve(-30):,.0f} MWh at −30 °C".replace("-", "−")
        ax.annotate(
            label, (-30, curve(-30)), (10, -22 if degree < 3 else 0), textcoords="offset points"
        )
        ax.text(6, -32_000, "negative demand", color=GREY, ha="right")
        ax.set(title=f"Degree {degree}: training R² = {_score(days.y, curve(days.x))}")
        ax.set(ylim=(-35_000, 32_000), xlabel=TEMPERATURE, ylabel="Demand (MWh)")
        ax.yaxis.set_major_formatter(thousands())
        ax.label_outer()
    plt.show()


def noise_scores(runs: int) -> Array:
    """Training R² on a few days: a row for each run, a column for 0, 1, 2 … columns of noise."""
    few = bike_split()[0].head(FEW)
    columns = np.random.default_rng(0).normal(size=(runs, FEW, FEW))
    columns[:, :, 0], columns[:, :, 1] = 1, few.temperature
    # Once the columns are made perpendicular, each adds a share of its own to the fit.
    shares = (few.hires.to_numpy() @ np.linalg.qr(columns)[0])[:, 1:] ** 2
    return shares.cumsum(axis=1) / shares.sum(axis=1, keepdims=True)


def noise_columns(adjust: Callable[[float, int, int], float] | None = None) -> None:
    """Training R² as noise columns are added or, given `adjust(r2, m, n)`, its adjusted form."""
    scores, name = noise_scores(runs=300), "Training R²"
    if adjust is not None:
        # With as many weights as rows, the adjustment divides by zero.
        scores = np.array([[adjust(r2, FEW, n) for n, r2 in enumerate(s[:-1], 1)] for s in scores])
        name = "Adjusted R²"
    _, ax = plt.subplots(figsize=(7, 3.6), layout="constrained")
    single, *_ = ax.plot(scores[:8].T, color=GREY, lw=0.8, alpha=0.7)
    (mean,) = ax.plot(scores.mean(axis=0), lw=2.5, **TRAINING)
    ax.legend([single, mean], ["one run", f"mean of {len(scores)} runs"], loc="lower left")
    ax.set(title=f"{name} on {FEW} days of bike hires", ylabel=name)
    ax.set_ylim(min(0, scores[:8].min() - 0.05), 1.03)
    ax.set(xlabel="Columns of random numbers beside temperature", xticks=range(0, FEW, 4))
    plt.show()


def three_parts() -> None:
    _, ax = plt.subplots(figsize=(9, 2.2), layout="constrained")
    parts = bike_split()
    names = ("Training", "Validation", "Test")
    ax.eventplot([part.day for part in parts], colors=[BLUE, ORANGE, GREEN], linelengths=0.7, lw=1)
    ax.set_yticks(range(3), [f"{n}: {len(p)} days" for n, p in zip(names, parts, strict=True)])
    ax.set(title="One split: each day is in exactly one part", xlabel="Day of 2011", xlim=(0, 366))
    ax.invert_yaxis()
    plt.show()


def three_fits() -> None:
    train, validation, _ = bike_split()
    few = spanning(train, FEW)
    figure, axes = plt.subplots(1, 3, figsize=(9.5, 3.9), sharey=True, layout="constrained")
    for ax, degree in zip(axes, (1, 3, 9), strict=True):
        curve = fit_curve(few, degree)
        draw_curve(ax, curve, few, validation)
        seen, unseen = (_score(rows.hires, curve(rows.temperature)) for rows in (few, validation))
        ax.set_title(f"Degree {degree}\nR²: training {seen}, validation {unseen}", size=10)
    axes[0].set_ylabel("Hires a day")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    plt.show()


def error_by_degree() -> None:
    train, validation, _ = bike_split()
    few, top = spanning(train, FEW), 1800
    within = validation[validation.temperature.between(*few.temperature.agg(["min", "max"]))]
    degrees = [0, *DEGREES]
    curves = [fit_curve(few, degree) for degree in degrees]
    seen, unseen, inside = (
        [curve_error(curve, rows) for curve in curves] for rows in (few, validation, within)
    )
    _, ax = plt.subplots(figsize=(7.5, 4.6), layout="constrained")
    ax.plot(degrees, unseen, ls="--", label="validation", zorder=3, **VALIDATION)
    label = f"validation: the {len(within)} days within the training range"
    ax.plot(degrees, inside, ls=":", marker="s", ms=4, color=GREY, label=label)
    ax.plot(degrees, seen, label="training", **TRAINING)
    ax.legend(loc="upper left", handlelength=3)
    ax.text(7.9, top - 10, f"to {unseen[-1]:,.0f} ↑", ha="right", va="top", size=9)
    ax.text(8.6, top - 10, f"↑ to {inside[-1]:,.0f}", va="top", size=9)
    ax.text(0, 540, "← underfits", color=GREY, style="italic")
    ax.text(9, 540, "overfits →", color=GREY, style="italic", ha="right")
    best = int(np.argmin(unseen))
    ax.annotate(
        f"lowest: {unseen[best]:,.0f}",
        (degrees[best], unseen[best]),
        (degrees[best], unseen[best] + 180),
        ha="center",
        arrowprops={"arrowstyle": "->", "shrinkB": 6},
    )
    ax.set(title=f"Polynomials fitted to {FEW} days", xlabel="Degree", ylabel="RMSE (hires a day)")
    ax.set(xlim=(-0.4, 9.9), ylim=(500, top), xticks=degrees)
    ax.yaxis.set_major_formatter(thousands())
    plt.show()


def luck_of_splits(errors: Array) -> None:
    """`errors` has a row for each split, holding the validation RMSE of degrees 1 to 9."""
    _, (left, middle, right) = plt.subplots(1, 3, figsize=(9.5, 3), layout="constrained")
    left.bar(DEGREES, np.bincount(errors.argmin(axis=1), minlength=len(DEGREES)))
    left.set(title="Which degree wins?", xlabel="Degree", ylabel="Splits", xticks=DEGREES)
    gaps = errors[:, 8] - errors[:, 2]
    bins = (25 * np.arange(gaps.min() // 25, gaps.max() // 25 + 2)).tolist()
    middle.hist(gaps[gaps < 0], bins, color=ORANGE, ec="white", label="degree 9 is better")
    middle.hist(gaps[gaps >= 0], bins, color=BLUE, ec="white", label="the cubic is better")
    middle.legend()
    middle.set(title="Degree 9 against the cubic", xlabel="Degree 9's extra RMSE (hires)")
    right.hist(errors[:, 2], bins=20, edgecolor="white")
    right.set(title="What does the cubic score?", xlabel="Validation RMSE (hires)")
    plt.show()


def folds(m: int = 290, k: int = 5) -> None:
    _, ax = plt.subplots(figsize=(8, 2.7), layout="constrained")
    width = m / k
    for turn, fold in np.ndindex(k, k):
        held = turn == fold
        ax.barh(turn, width, left=fold * width, color=ORANGE if held else BLUE, ec="white")
        style: dict[str, Any] = {"color": INK, "weight": "bold"} if held else {"color": "white"}
        ax.text(
            (fold + 0.5) * width,
            turn,
            "score" if held else "fit",
            ha="center",
            va="center",
            **style,
        )
    ax.set_yticks(range(k), [f"Round {turn + 1}" for turn in range(k)])
    ax.set(title=f"{k}-fold cross-validation", xlabel="Row", xlim=(0, m))
    ax.set_xticks(np.linspace(0, m, k + 1))
    ax.invert_yaxis()
    plt.show()


def forecasts() -> None:
    """Which days may take part in the fit, for a few forecasts in a row."""
    lead, targets = 3, range(8, 13)
    figure, ax = plt.subplots(figsize=(8, 3), layout="constrained")
    target, day = np.meshgrid(targets, range(1, 13), indexing="ij")
    roles = [
        ("fit", day <= target - lead, BLUE),
        ("not known yet", (day > target - lead) & (day != target), "#e6e6e6"),
        ("forecast and score", day == target, ORANGE),
    ]
    for name, cells, colour in roles:
        ax.barh(target[cells], 1, left=day[cells] - 0.5, color=colour, ec="white", label=name)
    ax.set_yticks(targets, [f"For day {number}" for number in targets])
    ax.set(title=f"Forecasts made {lead} days ahead", xlabel="Day", xticks=day[0], xlim=(0.5, 12.5))
    ax.invert_yaxis()
    figure.legend(loc="outside lower center", ncols=3)
    plt.show()


def percentage_misses(y: Any, y_hat: Any) -> None:
    _, axes = plt.subplots(1, 2, figsize=(9, 3.4), layout="constrained")
    misses = np.abs(np.subtract(y, y_hat))
    panels = [(misses, "in hires", "hires"), (misses / y * 100, "in percent", "% of actual hires")]
    for ax, (values, title, unit) in zip(axes, panels, strict=True):
        ax.plot(y, values, ls="", ms=5, clip_on=False, **VALIDATION)
        ax.set(title=f"Misses {title}", xlabel="Actual hires that day", ylabel=f"Miss ({unit})")
        ax.set(xlim=(0, None), ylim=(0, None))
        ax.xaxis.set_major_formatter(thousands())
        ax.yaxis.set_major_formatter(thousands())
    plt.show()


def quartet() -> None:
    table = datasets.anscombe()
    _, axes = plt.subplots(2, 2, figsize=(8, 5.4), sharex=True, sharey=True, layout="constrained")
    ends = np.array([3, 20])
    for number, ax in enumerate(axes.flat, start=1):
        x, y = table[f"x{number}"], table[f"y{number}"]
        line = Polynomial.fit(x, y, 1).convert()
        ax.plot(ends, line(ends), color=INK)
        ax.plot(x, y, ls="", **TRAINING)
        formula = f"ŷ = {line.coef[0]:.2f} + {line.coef[1]:.3f}x"
        ax.set(title=f"Set {number}: {formula}, R² = {_score(y, line(x))}")
        ax.set(xlabel="x (no unit)", ylabel="y (no unit)", xticks=[5, 10, 15, 20])
        ax.label_outer()
    plt.show()
