"""The pictures of notebook 5."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.polynomial import Polynomial

from linreg import datasets
from linreg.capstone import BANDS, FEATURES, fair_error, tracts
from linreg.checks.failures import Failure
from linreg.checks.notices import Notice, Status, show
from linreg.figures import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, RED
from linreg.predictions import Model

CAP = 50
LABELS = {
    "MEDV": "MEDV (thousands of dollars)",
    "LSTAT": "LSTAT (percent)",
    "RM": "RM (rooms per dwelling)",
    "INDUS": "INDUS (percent of acres)",
    "NOX": "NOX (parts per 10 million)",
    "RAD": "RAD (index of highway access)",
    "TAX": "TAX (dollars per 10,000 of value)",
}
RMSE_LABEL = "Validation RMSE (thousands of dollars)"
POINTER = {"arrowstyle": "->", "color": INK}


def _signed(value: float, decimals: int = 2) -> str:
    return f"{value:.{decimals}f}".replace("-", "−")


def _crowd() -> pd.Series:
    """Whether each tract is among the 132 that share one RAD and one TAX."""
    return tracts()["RAD"] == 24


def _dots(ax: Axes, x: pd.Series, y: pd.Series) -> None:
    """A scatter plot in which the tracts at the cap stand out."""
    capped = tracts()["MEDV"] == CAP
    ax.scatter(x[~capped], y[~capped], s=10, color=BLUE, alpha=0.45, linewidths=0)
    ax.scatter(x[capped], y[capped], s=24, color=RED, marker="^", linewidths=0, label="at the cap")


def b_parabola() -> None:
    """B against the share that it was made from."""
    share = np.linspace(0, 1, 201)
    parabola = 1000 * Polynomial.fromroots([0.63, 0.63])
    _, ax = plt.subplots(figsize=(6.5, 3.2), layout="constrained")
    ax.plot(share, parabola(share))
    twins = np.array([0.3, 0.96])
    ax.plot(twins, parabola(twins), "o--", color=RED)
    ax.text(0.63, 122, "shares of 0.30 and 0.96\nboth give B = 108.9", ha="center")
    ax.set(xlabel="Share of Black residents (not in the file)", ylabel="B (no unit)")
    ax.set_title("B cannot always be turned back into the share")
    plt.show()


def prices() -> None:
    """The histogram of MEDV, with its quartiles and its cap."""
    price = tracts()["MEDV"]
    _, ax = plt.subplots(figsize=(7, 3.6), layout="constrained")
    bins = np.arange(5, 52).tolist()
    ax.hist(price[price < CAP], bins, color=BLUE, edgecolor="white")
    ax.hist(price[price == CAP], bins, color=RED, edgecolor="white", hatch="///")
    low, median, high = price.quantile([0.25, 0.5, 0.75])
    ax.plot([low, median, high], [42] * 3, "|-", color=INK, markersize=9)
    ax.text(median, 44, f"quartiles {low:.1f}, {median:.1f}, {high:.1f}", ha="center")
    ax.annotate("exactly 50.0", (50.3, 16.5), (43, 26), arrowprops=POINTER, ha="center")
    ax.set(xlabel=LABELS["MEDV"], ylabel="Tracts", ylim=(0, 49))
    ax.set_title("Prices thin out, and then pile up")
    plt.show()


def correlation_gallery() -> None:
    """Made-up clouds of points with their correlations."""
    rng = np.random.default_rng(3)
    x = np.linspace(-1, 1, 120)
    noise = rng.normal(size=x.size)
    clouds = [x + 0.15 * noise, -x + 0.6 * noise, noise, x**2 + 0.06 * noise]
    _, axes = plt.subplots(1, 4, figsize=(8.5, 2.4), layout="constrained")
    for ax, y in zip(axes, clouds, strict=True):
        ax.scatter(x, y, s=9, alpha=0.7, linewidths=0)
        ax.set(xticks=[], yticks=[], xlabel="x (made up)", ylabel="y")
        ax.set_title(f"correlation {_signed(np.corrcoef(x, y)[0, 1])}")
    plt.show()


def overlaps() -> None:
    """Two strongly correlated pairs of features that look nothing alike."""
    table = tracts()
    _, axes = plt.subplots(1, 2, figsize=(8.5, 3.6), layout="constrained")
    for ax, (x, y) in zip(axes, [("INDUS", "NOX"), ("RAD", "TAX")], strict=True):
        spots = table.groupby([x, y]).size().reset_index(name="tracts")
        ax.scatter(spots[x], spots[y], s=8 * spots["tracts"], alpha=0.5, linewidths=0)
        ax.set(xlabel=LABELS[x], ylabel=LABELS[y])
        ax.set_title(f"{x} and {y}: correlation {_signed(table[x].corr(table[y]))}")
        ax.margins(0.1)
    crowd = f"{_crowd().sum()} tracts\non one spot"
    axes[1].annotate(crowd, (23, 620), (19, 440), arrowprops=POINTER, ha="center")
    plt.show()


def shapes() -> None:
    """Price against the two strongest features, each with a straight and a curved fit."""
    table = tracts()
    price = table["MEDV"]
    _, axes = plt.subplots(1, 2, figsize=(8.5, 3.9), sharey=True, layout="constrained")
    for ax, name in zip(axes, ["LSTAT", "RM"], strict=True):
        x = table[name]
        grid = np.linspace(x.min(), x.max(), 100)
        _dots(ax, x, price)
        ax.plot(grid, Polynomial.fit(x, price, 1)(grid), "--", color=INK, label="straight line")
        if name == "LSTAT":
            curve, label = Polynomial.fit(np.log(x), price, 1)(np.log(grid)), "with log LSTAT"
        else:
            curve, label = Polynomial.fit(x, price, 2)(grid), "with RM²"
        ax.plot(grid, curve, color=ORANGE, linewidth=2.5, label=label)
        ax.set(xlabel=LABELS[name], ylim=(-5, 60))
        ax.set_title(f"{name}: correlation {_signed(x.corr(price))}")
        ax.legend(loc="upper right" if name == "LSTAT" else "lower right", borderaxespad=0)
    axes[0].set_ylabel(LABELS["MEDV"])
    plt.show()


def split_scores(scores: Mapping[str, Sequence[float]]) -> None:
    """Each model's validation RMSE on each split, with a line joining the scores of one split."""
    table = pd.DataFrame(scores)
    places = np.arange(len(scores))
    _, ax = plt.subplots(figsize=(7, 3.9), layout="constrained")
    lines = ax.plot(places, table.T, "o-", color=BLUE, alpha=0.3, markersize=4, linewidth=0.8)
    means = ax.plot(places, table.mean(), "D-", color=RED, markersize=8, linewidth=2.5)
    ax.legend([lines[0], means[0]], ["one split", f"mean of {len(table)}"], loc="lower left")
    ax.set_xticks(places, list(scores))
    ax.set(ylabel=RMSE_LABEL, xlim=(-0.4, places[-1] + 0.4))
    ax.set_title("The split matters as much as the model")
    plt.show()


def misleading(table: pd.DataFrame) -> None:
    """y against b, and against its predictions without b and with it."""
    from sklearn.linear_model import LinearRegression

    y = table["y"].astype(float)
    panels = [(table["b"], "b", f"b and y: correlation {_signed(y.corr(table['b']))}")]
    for inputs in table[["a"]], table[["a", "b"]]:
        fit, names = LinearRegression().fit(inputs, y), " and ".join(inputs)
        title = f"Fit on {names}: R² {fit.score(inputs, y):.2f}"
        panels.append((fit.predict(inputs), f"y as predicted from {names}", title))
    _, axes = plt.subplots(1, 3, figsize=(8.5, 2.9), sharey=True, layout="constrained")
    for ax, (across, label, title) in zip(axes, panels, strict=True):
        ax.scatter(across, y, s=10, alpha=0.45, linewidths=0)
        ax.set(xlabel=label, title=title)
    axes[0].set_ylabel("y")
    plt.show()


def new_towns(table: pd.DataFrame, models: Mapping[str, list[str]]) -> None:
    """Each model's RMSE with whole towns held out: in all, in the crowd, and elsewhere."""
    from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

    price, town, crowd = table["MEDV"], datasets.towns(), _crowd()
    folds = [*LeaveOneGroupOut().split(table, groups=town)]
    squares = pd.DataFrame()
    for name, columns in models.items():
        guesses = cross_val_predict(LinearRegression(), table[columns].to_numpy(), price, cv=folds)
        squares[name] = (price - guesses) ** 2
    panels = {
        f"All {len(folds)} towns": squares,
        f"The crowd of {crowd.sum()} tracts": squares[crowd],
        f"The other {len(folds) - 1} towns": squares[~crowd],
    }
    figure, axes = plt.subplots(
        1, 3, figsize=(8.5, 2.1), sharex=True, sharey=True, layout="constrained"
    )
    for ax, (title, part) in zip(axes, panels.items(), strict=True):
        ax.bar_label(ax.barh(list(models), part.mean() ** 0.5), fmt="%.1f", padding=3)
        ax.margins(x=0.2)
        ax.set_title(title)
    axes[0].invert_yaxis()
    figure.supxlabel("RMSE in a town that the fit has not seen (thousands of dollars)", size=10)
    plt.show()


def diagnostics(actual: pd.Series, predicted: Mapping[str, Sequence[float]]) -> None:
    """For each model, a column: actual against predicted prices, and the residuals below."""
    figure, axes = plt.subplots(
        2,
        len(predicted),
        figsize=(8.5, 7.4),
        height_ratios=(1, 1.8),
        sharex=True,
        sharey="row",
        layout="constrained",
    )
    for (top, bottom), (name, values) in zip(axes.T, predicted.items(), strict=True):
        guess = pd.Series(values, index=actual.index)
        miss = actual.sub(guess)
        _dots(top, guess, actual)
        top.plot([0, CAP], [0, CAP], "--", color=INK, linewidth=1, label="perfect prediction")
        top.set_title(name)
        _dots(bottom, guess, miss)
        bottom.axhline(0, linestyle="--", color=GREY, linewidth=1)
        tenths = pd.qcut(guess, 10, labels=False)
        trend = guess.groupby(tenths).mean(), miss.groupby(tenths).mean()
        (line,) = bottom.plot(*trend, "o-", color=INK, markerfacecolor=ORANGE, markersize=5)
        bottom.set_xlabel("Predicted MEDV (thousands of dollars)")
    axes[0, 0].set_ylabel("Actual MEDV\n(thousands of dollars)")
    axes[1, 0].set_ylabel("Residual (thousands of dollars)")
    marks, names = axes[0, 0].get_legend_handles_labels()
    names.append("mean residual of each tenth of the tracts")
    figure.legend([*marks, line], names, loc="outside upper center", ncols=3)
    plt.show()


def interaction() -> None:
    """The slopes of RM and of LSTAT, for the crowd of tracts and for the rest."""
    table, crowd = tracts(), _crowd()
    groups = [
        (table[~crowd], "other tracts", BLUE, "o", "-"),
        (table[crowd], "the crowd, with TAX 666", RED, "x", "--"),
    ]
    _, (left, right) = plt.subplots(1, 2, figsize=(8.5, 4), sharey=True, layout="constrained")
    for group, name, colour, marker, dashes in groups:
        rooms, status, price = group["RM"], group["LSTAT"], group["MEDV"]
        both = np.column_stack([np.ones(len(group)), rooms, status])
        per_room = np.linalg.lstsq(both, price, rcond=None)[0][1]
        at_six_rooms = price - per_room * (rooms - 6)
        for ax, x, y in (left, rooms, price), (right, status, at_six_rooms):
            ax.scatter(x, y, s=10, color=colour, marker=marker, alpha=0.55, linewidths=0.9)
            line = Polynomial.fit(x, y, 1)
            label = f"{name}: slope {_signed(line.deriv()(0), 1)}"
            ax.plot(*line.linspace(2), dashes, color=colour, linewidth=2.5, label=label)
    left.set(xlabel=LABELS["RM"], ylabel=LABELS["MEDV"], ylim=(-3, 66))
    left.set_title("One feature, two slopes")
    left.legend(loc="upper left")
    right.set(xlabel=LABELS["LSTAT"], ylabel="MEDV, adjusted to six rooms")
    right.set_title("LSTAT, with RM held fixed")
    right.legend(loc="upper right")
    plt.show()


def estimate_band(model: Model, rounds: int = 4) -> None:
    """Score `model` as the hidden tests do, on practice splits, and show it among the bands."""
    rng = np.random.default_rng(5)
    try:
        means = [fair_error(model, rng) for _ in range(rounds)]
    except Failure as failure:
        show(Notice(Status.WRONG, (str(failure),)))
        return
    mean = float(np.mean(means))
    reached = sum(mean < limit for limit in BANDS)
    print(f"Mean validation RMSE {mean:.2f}: that reaches {reached} of the {len(BANDS)} bands.")
    _, ax = plt.subplots(figsize=(7, 2.1), layout="constrained")
    for number, limit in enumerate(BANDS, 1):
        ax.axvspan(0, limit, color=GREEN, alpha=0.1, linewidth=0)
        ax.axvline(limit, color=GREY, linewidth=1)
        ax.text(limit - 0.04, 0.95, f"band {number}\nbelow {limit}", ha="right", va="top")
    ax.scatter(means, np.linspace(0.12, 0.5, rounds), color=INK, zorder=3)
    ax.set(xlabel="Mean validation RMSE (thousands of dollars)", ylim=(0, 1), yticks=[])
    ax.set_xlim(min(3, *means) - 0.1, max(BANDS[0], *means) + 0.4)
    ax.spines["left"].set_visible(False)
    ax.set_title("Your model: a dot for each set of five splits")
    plt.show()


def every_product() -> None:
    """Least squares and ridge on every square and product, with many training rows and few."""
    from sklearn.linear_model import LinearRegression, Ridge
    from sklearn.model_selection import ShuffleSplit
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import PolynomialFeatures, StandardScaler

    table = tracts()
    inputs, price = table[FEATURES].to_numpy(), table["MEDV"].to_numpy()
    fits = {"least squares": LinearRegression(), "ridge, λ = 10": Ridge(10)}
    expand = make_pipeline(
        StandardScaler(), PolynomialFeatures(include_bias=False), StandardScaler()
    )
    _, axes = plt.subplots(1, 2, figsize=(8.5, 2), sharex=True, sharey=True, layout="constrained")
    for ax, rows in zip(axes, (404, 120), strict=True):
        errors = []
        for available, held in ShuffleSplit(20, test_size=0.2, random_state=0).split(inputs):
            fitted = available[:rows]
            known, asked = expand.fit_transform(inputs[fitted]), expand.transform(inputs[held])
            guesses = [fit.fit(known, price[fitted]).predict(asked) for fit in fits.values()]
            errors.append(np.linalg.norm(price[held] - guesses, axis=1) / len(held) ** 0.5)
        bars = ax.barh(list(fits), np.mean(errors, axis=0), color=[ORANGE, BLUE])
        ax.bar_label(bars, fmt="%.1f", padding=3)
        ax.margins(x=0.12)
        ax.set_xlabel(RMSE_LABEL)
        ax.set_title(f"90 columns, {rows} training rows")
    axes[0].invert_yaxis()
    plt.show()


def penalties() -> None:
    """The twelve standardised weights as an L2 and an L1 penalty grow."""
    from sklearn.linear_model import Ridge, lasso_path
    from sklearn.preprocessing import scale

    table = tracts()
    scaled, price = scale(table[FEATURES]), scale(table["MEDV"], with_std=False)
    ridge_strengths, lasso_strengths = np.logspace(0, 5, 30), np.logspace(4, 0, 60)
    ridge = [Ridge(strength).fit(scaled, price).coef_ for strength in ridge_strengths]
    # scikit-learn's lasso divides the RSS by 2m.
    lasso = lasso_path(scaled, price, alphas=lasso_strengths / (2 * len(table)))[1]
    panels = [
        ("Ridge (L2): weights fade towards zero", ridge_strengths, np.transpose(ridge)),
        ("Lasso (L1): weights drop to zero", lasso_strengths, lasso),
    ]
    named = {"RM": (BLUE, "-"), "PTRATIO": (GREEN, "-."), "DIS": (PURPLE, ":")}
    named["LSTAT"] = RED, "--"
    _, axes = plt.subplots(1, 2, figsize=(8.5, 3.7), sharey=True, layout="constrained")
    for ax, (title, strengths, paths) in zip(axes, panels, strict=True):
        for name, path in zip(FEATURES, paths, strict=True):
            if name in named:
                colour, dashes = named[name]
                ax.plot(strengths, path, dashes, color=colour, linewidth=2, label=name)
            else:
                ax.plot(strengths, path, color=GREY, alpha=0.5, linewidth=0.8, zorder=1)
        ax.set(xscale="log", xlabel="Strength of the penalty, λ")
        ax.set_title(title)
    axes[0].set_ylabel("Weight (thousands of dollars\nper standard deviation)")
    axes[0].legend(loc="lower right")
    plt.show()
