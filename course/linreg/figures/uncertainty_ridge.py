"""Notebook 6's pictures of bias, variance and penalties. scikit-learn does their fitting."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import ArrayLike, NDArray

from linreg import datasets
from linreg.figures import BLUE, GREEN, GREY, INK, ORANGE, RED, thousands

Array = NDArray[Any]

FEW = 40  # training days
DEGREE = 12
X_POINTS = np.linspace(-1, 1, 15)  # where the noisy points lie
X_GRID = np.linspace(-1, 1, 141)  # where the fits are drawn and scored
TRUE_CURVE = np.sin(np.pi * X_GRID)


def weather_columns() -> tuple[Array, Array]:
    """`X` and `y` for shuffled bike days: three weather readings and their products to degree 3."""
    from sklearn.preprocessing import PolynomialFeatures

    # One day's humidity is recorded as 0, which cannot be true.
    days = datasets.bikes().query("humidity > 0").sample(frac=1, random_state=1)
    # Measured from a mild day, so that a reading and its square overlap less.
    weather = days[["temperature", "humidity", "wind"]].to_numpy() - [15, 60, 0.2]
    return PolynomialFeatures(3, include_bias=False).fit_transform(weather), days.hires.to_numpy()


def ridge_curves(lam: float) -> Array:
    """Ridge fits of a polynomial to 300 noisy samples of the true curve, a row for each."""
    from sklearn.linear_model import Ridge

    noise = np.random.default_rng(0).normal(0, 0.5, (150, len(X_POINTS)))
    # Each noise comes with its opposite, so that no luck in the average fit passes for bias.
    samples = np.sin(np.pi * X_POINTS) + np.vstack([noise, -noise])
    powers, grid_powers = (np.vander(x, DEGREE + 1)[:, :-1] for x in (X_POINTS, X_GRID))
    spreads = powers.std(axis=0)
    model = Ridge(lam, solver="svd").fit(powers / spreads, samples.T)
    return np.asarray(model.predict(grid_powers / spreads).T)


def bias_and_variance(lam: float) -> tuple[float, float]:
    """The squared bias and the variance, each averaged along the curve."""
    curves = ridge_curves(lam)
    return np.mean((curves.mean(axis=0) - TRUE_CURVE) ** 2), curves.var(axis=0).mean()


def three_penalties() -> None:
    figure, axes = plt.subplots(1, 3, figsize=(9.5, 3.5), sharey=True, layout="constrained")
    for ax, lam in zip(axes, (0, 0.1, 30), strict=True):
        curves = ridge_curves(lam)
        single, *_ = ax.plot(X_GRID, curves[:20].T, color=BLUE, lw=0.7, alpha=0.4)
        (mean,) = ax.plot(X_GRID, curves.mean(axis=0), color=ORANGE, lw=3)
        (true,) = ax.plot(X_GRID, TRUE_CURVE, color=INK, ls="--")
        ax.set(title=f"λ = {lam}", xlabel="x (no unit)", xticks=[-1, 0, 1], ylim=(-3, 3))
    axes[0].set_ylabel("y (no unit)")
    names = ["one sample's fit", "the average fit", "the truth"]
    figure.legend([single, mean, true], names, loc="outside lower center", ncols=3)
    plt.show()


def trade_off() -> None:
    lambdas = np.logspace(-7, 2, 28)
    bias, variance = np.transpose([bias_and_variance(lam) for lam in lambdas])
    _, ax = plt.subplots(figsize=(7, 3.4), layout="constrained")
    ax.semilogx(lambdas, bias + variance, color=INK, lw=2.5, label="their sum")
    ax.semilogx(lambdas, variance, color=BLUE, ls="--", label="variance")
    ax.semilogx(lambdas, bias, color=ORANGE, ls="-.", label="bias²")
    ax.legend(loc="upper center", ncols=3)
    ax.set(title="A little bias buys a lot of steadiness", xlabel="Penalty λ")
    ax.set(ylabel="Mean squared miss of the truth")
    plt.show()


def penalty_curve(lambdas: Sequence[float], errors: ArrayLike, best: float) -> None:
    _, ax = plt.subplots(figsize=(7, 3.3), layout="constrained")
    ax.semilogx(lambdas, errors, marker="o")
    ax.axvline(best, color=RED, ls="--", label=f"your choice: λ = {best:g}")
    ax.legend()
    ax.set(title=f"Cross-validation on {FEW} bike days", xlabel="Penalty λ")
    ax.set(ylabel="RMSE (hires a day)")
    ax.yaxis.set_major_formatter(thousands())
    plt.show()


def learning_errors(sizes: Sequence[int], lam: float) -> Array:
    """Median RMSE over 25 shuffles: a row for each size, holding training and held-out error."""
    from sklearn.linear_model import ridge_regression

    X, y = weather_columns()
    rng = np.random.default_rng(0)
    errors = np.zeros((25, len(sizes), 2))
    for shuffle in errors:
        order = rng.permutation(len(y))
        for pair, size in zip(shuffle, sizes, strict=True):
            seen, unseen = order[:size], order[-100:]
            Z, centred = (X - X[seen].mean(axis=0)) / X[seen].std(axis=0), y - y[seen].mean()
            weights = ridge_regression(Z[seen], centred[seen], lam, check_input=False)
            squares = (centred - Z @ weights) ** 2
            pair[:] = np.sqrt([squares[seen].mean(), squares[unseen].mean()])
    return np.asarray(np.median(errors, axis=0))


def learning_curves() -> None:
    sizes = [30, 40, 60, 90, 130, 190, 260]
    _, ax = plt.subplots(figsize=(7, 3.8), layout="constrained")
    for lam, name, colour, marker in [(0, "least squares", BLUE, "o"), (3, "ridge", GREEN, "s")]:
        seen, unseen = learning_errors(sizes, lam).T
        ax.plot(sizes, unseen, color=colour, marker=marker, label=f"{name}, held-out days")
        ax.plot(sizes, seen, color=colour, marker=marker, ms=3, ls=":", label=f"{name}, training")
    ax.legend()
    ax.set(title="Learning curves: the median of 25 shuffles", xlabel="Training days")
    ax.set(ylabel="RMSE (hires a day)", ylim=(0, None))
    ax.yaxis.set_major_formatter(thousands())
    plt.show()


def ridge_beside_lasso() -> None:
    """What each penalty does to one weight, when the columns are perpendicular."""
    plain = np.linspace(-3, 3, 121)
    shrunk = {
        "Ridge divides": plain / 2,
        "Lasso subtracts, and stops at zero": plain - np.clip(plain, -1, 1),
    }
    _, axes = plt.subplots(1, 2, figsize=(8, 3.2), sharey=True, layout="constrained")
    for ax, (title, weights) in zip(axes, shrunk.items(), strict=True):
        ax.axhline(0, color=GREY, lw=0.5)
        ax.plot(plain, plain, color=GREY, ls=":", label="no penalty")
        ax.plot(plain, weights, lw=2.5, label="with the penalty")
        ax.set(title=title, xlabel="Least-squares weight")
    axes[0].set_ylabel("Fitted weight")
    axes[0].legend()
    plt.show()
