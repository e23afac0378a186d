"""Notebook 6's pictures of samples and intervals, and the made-up town that they come from."""

from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray
from scipy import stats

from linreg import chance, datasets
from linreg.figures import BLUE, GREY, INK, ORANGE, RED, SKY, thousands

Array = NDArray[Any]

TRUE_WEIGHTS = np.array([14_000, -150, 2_000])
NOISE = 1_000  # MWh, the standard deviation
TEMPERATURE = "Temperature (°C)"
DEMAND = "Demand (MWh)"
SLOPE = "Temperature weight (MWh per °C)"


def town(m: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """`H` and `y` for m days in the made-up town. The columns are 1, °C and business day."""
    # Five days in seven are business days, spread out so that even five days hold both kinds.
    H = np.transpose([np.ones(m), rng.uniform(-25, 5, m), np.arange(m) * 2 % 7 < 5])
    return H, rng.normal(H @ TRUE_WEIGHTS, NOISE)


def our_sample() -> tuple[Array, Array]:
    """The 40 days that the lesson treats as the only ones on record."""
    return town(40, np.random.default_rng(15))


def bike_days(target: str) -> tuple[Array, Array]:
    """`H` and `y` for the year of bike hires, in date order: 1, °C and working day."""
    bikes = datasets.bikes()
    H = np.transpose([np.ones(len(bikes)), bikes.temperature, bikes.working_day == "yes"])
    return H, bikes[target].to_numpy()


def _fit(H: Array, y: Array) -> Array:
    return np.asarray(np.linalg.pinv(H) @ y)


def sampled_weights() -> Array:
    """The weights fitted to each of 2,000 samples of 40 days."""
    rng = np.random.default_rng(0)
    return np.array([_fit(*town(40, rng)) for _ in range(2000)])


def many_samples() -> None:
    weights = sampled_weights()
    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3.5), layout="constrained")
    ends = np.array([[1, -25, 1], [1, 5, 1]])
    fitted, *_ = left.plot(ends[:, 1], ends @ weights[:40].T, color=BLUE, lw=0.8, alpha=0.4)
    (true,) = left.plot(ends[:, 1], ends @ TRUE_WEIGHTS, color=INK, lw=2, ls="--")
    left.legend([fitted, true], ["one sample's fit", "the truth"])
    left.set(title="Business days: 40 of the fits", xlabel=TEMPERATURE, ylabel=DEMAND)
    left.yaxis.set_major_formatter(thousands())
    right.hist(weights[:, 1], bins=35, edgecolor="white")
    right.axvline(TRUE_WEIGHTS[1], color=INK, lw=2, ls="--")
    title = f"All {len(weights):,} fits: standard deviation {weights[:, 1].std():.0f}"
    right.set(title=title, xlabel=SLOPE, ylabel="Samples")
    plt.show()


def three_resamples() -> None:
    H, y = our_sample()
    rng = np.random.default_rng(0)
    figure, axes = plt.subplots(1, 3, figsize=(9.5, 3.5), sharey=True, layout="constrained")
    for ax in axes:
        counts = rng.multinomial(len(y), np.full(len(y), 1 / len(y)))
        out = counts == 0
        ax.scatter(H[out, 1], y[out], 22, GREY, marker="x", lw=0.8, label="left out")
        ax.scatter(H[:, 1], y, 30 * counts, BLUE, alpha=0.6, lw=0, label="drawn (area: how often)")
        slope = _fit(H.repeat(counts, axis=0), y.repeat(counts))[1]
        ax.set(title=f"Temperature weight {slope:.0f}".replace("-", "−"), xlabel=TEMPERATURE)
    axes[0].set_ylabel(DEMAND)
    axes[0].yaxis.set_major_formatter(thousands())
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    plt.show()


def bootstrap_beside_truth(resampled_slopes: Array) -> None:
    _, ax = plt.subplots(figsize=(7, 3.4), layout="constrained")
    bins = np.arange(-220, -49, 5).tolist()
    histograms: list[tuple[Array, str, dict[str, Any]]] = [
        (sampled_weights()[:, 1], "new samples", {"color": SKY}),
        (resampled_slopes, "your resamples", {"color": RED, "histtype": "step", "lw": 2}),
    ]
    for slopes, name, style in histograms:
        shares = np.full(len(slopes), 100 / len(slopes))
        ax.hist(slopes, bins, weights=shares, label=f"{name}: spread {slopes.std():.0f}", **style)
    ax.axvline(TRUE_WEIGHTS[1], ymax=0.85, color=INK, ls="--", label="the truth")
    ax.legend(loc="upper center", ncols=3, columnspacing=1)
    ax.set(title="One sample imitates many", xlabel=SLOPE, ylabel="Fits (%)", ylim=(0, 15))
    plt.show()


def two_views() -> None:
    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3.3), layout="constrained")
    left.fill([0, 7, 10, 3], [0, 0, 2.6, 2.6], color=SKY, alpha=0.3, lw=0)
    origin, shadow, target = (2, 0.9), (6.5, 1.6), (6.5, 5.5)
    for start, end, colour in [
        (origin, target, INK),
        (origin, shadow, BLUE),
        (shadow, target, RED),
    ]:
        arrow = {"arrowstyle": "-|>", "color": colour, "lw": 2, "shrinkA": 0, "shrinkB": 0}
        left.annotate("", end, start, arrowprops=arrow)
    left.plot([6.05, 6.05, 6.5], [1.53, 1.98, 2.05], color=GREY, lw=1)
    left.text(4.3, 3.7, "targets y", ha="right")
    left.text(6.7, 3.7, "residuals", color=RED)
    left.text(6.7, 1.5, "fit ŷ", color=BLUE)
    left.text(1.3, 0.2, "every possible Hθ", color=GREY)
    left.set(title="A projection", xlim=(0, 10), ylim=(-0.3, 5.8))
    left.axis("off")

    noise = np.linspace(-3, 3, 80)
    right.plot([-27, 7], [20_050, 14_950], color=INK)
    for t, miss in [(-23, 0.4), (-15, -1.7), (-7, 0.9), (1, -0.3)]:
        mean = TRUE_WEIGHTS @ [1, t, 1]
        bell = t + 5 * np.exp(-(noise**2) / 2)
        right.fill_betweenx(mean + NOISE * noise, t, bell, color=SKY, alpha=0.4, lw=0)
        right.plot([t, t + 5 * np.exp(-(miss**2) / 2)], [mean + NOISE * miss] * 2, color=RED, lw=2)
        right.plot(t, mean + NOISE * miss, "o", color=BLUE)
    right.set(title="A likelihood: multiply the four bars")
    right.set(xlabel=TEMPERATURE, ylabel=DEMAND)
    right.yaxis.set_major_formatter(thousands())
    plt.show()


def t_curves() -> None:
    x = np.linspace(-6, 6, 300)
    _, axes = plt.subplots(1, 2, figsize=(9, 2.8), sharey=True, layout="constrained")
    for ax, m in zip(axes, (40, 5), strict=True):
        curve = stats.t(m - len(TRUE_WEIGHTS))
        t = curve.isf(0.025)
        middle = np.linspace(-t, t, 200)
        ax.fill_between(middle, curve.pdf(middle), color=SKY, alpha=0.5, lw=0)
        ax.plot(x, curve.pdf(x), color=BLUE, label="Student's t")
        ax.plot(x, stats.norm.pdf(x), color=INK, ls=":", label="normal")
        ax.vlines([-t, t], 0, 0.1, RED)
        ax.set(title=f"{m} days: 95% lies within ± {t:.2f}", ylim=(0, None))
        ax.set(xlabel="A weight's miss, in standard errors")
    axes[0].set_ylabel("Density")
    axes[1].legend()
    plt.show()


def _draw_intervals(ax: Axes, low: Array, high: Array, truth: float) -> None:
    missed = (low > truth) | (high < truth)
    runs = np.arange(1, len(low) + 1)
    ax.vlines(runs, low, high, np.where(missed, RED, SKY).tolist(), lw=2)
    ax.plot(runs[missed], (low + high)[missed] / 2, "o", color=RED, ms=3.5)
    ax.axhline(truth, color=INK, ls="--", lw=1)
    ax.set(title=f"{np.sum(~missed)} of {len(low)} intervals hold the truth")


def hundred_intervals(weight_intervals: Callable[..., Any]) -> None:
    rng = np.random.default_rng(2)
    ends = np.array([weight_intervals(*town(40, rng), 0.95) for _ in range(100)])
    _, ax = plt.subplots(figsize=(9, 3.3), layout="constrained")
    _draw_intervals(ax, ends[:, 0, 1], ends[:, 1, 1], TRUE_WEIGHTS[1])
    ax.set(xlabel="Sample", ylabel=SLOPE)
    plt.show()


def two_doubts() -> None:
    """By simulation: how far a fit lands from the true mean, and from one new day's demand."""
    rng = np.random.default_rng(0)
    tomorrow = np.array([1, -15, 1])
    forecasts = sampled_weights() @ tomorrow
    mean = TRUE_WEIGHTS @ tomorrow
    _, axes = plt.subplots(1, 2, figsize=(9, 3), sharex=True, sharey=True, layout="constrained")
    aims = {"the true mean": mean, "one new day": rng.normal(mean, NOISE, len(forecasts))}
    for ax, (name, aim) in zip(axes, aims.items(), strict=True):
        misses = aim - forecasts
        ax.hist(misses, np.arange(-3500, 3501, 125).tolist())
        ax.set(title=f"Aiming at {name}: spread {misses.std():,.0f}", xlabel="Miss (MWh)")
        ax.set_xticks([-2000, 0, 2000])
        ax.xaxis.set_major_formatter(thousands())
    axes[0].set_ylabel("Samples of 40 days")
    plt.show()


def forecast_bands(
    prediction_interval: Callable[..., Any], samples: dict[str, tuple[Array, Array]]
) -> None:
    t = np.linspace(-45, 20, 66)
    business_days = np.transpose([np.ones_like(t), t, np.ones_like(t)])
    figure, axes = plt.subplots(1, 2, figsize=(9, 3.9), sharey=True, layout="constrained")
    for ax, (title, (H, y)) in zip(axes, samples.items(), strict=True):
        low, high = np.asarray(prediction_interval(H, y, business_days, 0.95))
        ax.fill_between(t, low, high, color=SKY, alpha=0.35, lw=0, label="95% prediction interval")
        ax.plot(t, (low + high) / 2, color=INK, label="forecast")
        ax.plot(H[H[:, 2] == 1, 1], y[H[:, 2] == 1], "o", ms=4, label="business days on record")
        ax.vlines(-15, low[t == -15], high[t == -15], RED, lw=2, label="tomorrow")
        ax.set(title=title, xlabel=TEMPERATURE)
    axes[0].set_ylabel(DEMAND)
    axes[0].yaxis.set_major_formatter(thousands())
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    plt.show()


def noise_and_intervals(noise: ArrayLike) -> None:
    runs = np.asarray(noise, dtype=float)
    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3.2), layout="constrained")
    left.plot(runs[:4].T, marker=".", lw=1)
    left.set(title="Four runs of your noise", xlabel="Day", ylabel="Noise")
    _draw_intervals(right, *chance.slope_intervals(runs), truth=0)
    right.set(xlabel="Run", ylabel="Fitted less true slope")
    plt.show()


def two_failures() -> None:
    _, (left, right) = plt.subplots(1, 2, figsize=(9.5, 3.6), layout="constrained")
    H, y = bike_days("casual")
    fitted = H @ _fit(H, y)
    for working, name, style in [(1, "working days", "o"), (0, "days off", "^")]:
        rows = H[:, 2] == working
        colour = BLUE if working else ORANGE
        left.plot(fitted[rows], (y - fitted)[rows], style, ms=3.5, color=colour, label=name)
    left.legend(loc="upper left")
    left.set(title="Casual hires: uneven noise", xlabel="Predicted hires")
    left.set_xticks([0, 500, 1000, 1500])
    H, y = bike_days("hires")
    right.plot(np.arange(1, len(y) + 1), y - H @ _fit(H, y), marker=".", ms=3, lw=0.6)
    right.set(title="All hires: days that follow one another", xlabel="Day of 2011")
    for ax in (left, right):
        ax.axhline(0, color=INK, lw=1)
        ax.set_ylabel("Residual (hires)")
        ax.xaxis.set_major_formatter(thousands())
        ax.yaxis.set_major_formatter(thousands())
    plt.show()
