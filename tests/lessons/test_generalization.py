"""Notebook 4's numbers, recomputed without its solutions."""

import re
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from prose import Assignment
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.metrics import explained_variance_score, r2_score, root_mean_squared_error
from sklearn.pipeline import make_pipeline

from linreg import datasets, lab
from linreg.examples import days
from linreg.explorers import generalization as explorer
from linreg.explorers import render
from linreg.figures import generalization as figures

LESSON = Assignment("04-generalization")
TRAIN, VALIDATION, TEST = figures.bike_split()
KNOWN = pd.concat([TRAIN, VALIDATION])
FEW = figures.spanning(TRAIN, figures.FEW)


def predictions(fitted, scored, degree):
    weights = np.polyfit(fitted.temperature / 10, fitted.hires, degree)
    return np.polyval(weights, scored.temperature / 10)


def error(fitted, scored, degree):
    return root_mean_squared_error(scored.hires, predictions(fitted, scored, degree))


def five_fold(rows, degree):
    folds = [rows.iloc[start : start + 58] for start in range(0, 290, 58)]
    return np.mean([error(rows.drop(fold.index), fold, degree) for fold in folds])


def day_scores(n):
    """R² and adjusted R² of the five days on their first n features."""
    left = np.linalg.lstsq(days.H[:, : n + 1], days.y, rcond=None)[1][0]
    scores = 1 - left / 5 / days.y.var(), 1 - left / (4 - n) / days.y.var(ddof=1)
    return [f"{score:.3f}" for score in scores]


def test_sums_of_squares():
    total, left = (np.polyfit(days.x, days.y, degree, full=True)[1][0] for degree in (0, 1))
    assert round(total) == 25_237_335
    LESSON.section(1).states(f"{left:,.0f}", f"{left / total:.0%}", f"{1 - left / total:.0%}")
    LESSON.exercise("tss").states(1, 2, 3, 8, (1 - np.mean([1, 2, 3, 8])) ** 2)
    LESSON.exercise("q_from_rmse").states(300, 500)
    assert LESSON.answer("q_from_rmse") == pytest.approx(1 - 300**2 / 500**2)


def test_scores_that_only_go_up():
    scores = [*day_scores(1), *day_scores(2)]
    assert scores == ["0.523", "0.364", "0.781", "0.562"]
    fits = [np.polyfit(days.x, days.y, degree) for degree in (1, 2, 3, 4)]
    by_degree = [f"{r2_score(days.y, np.polyval(fit, days.x)):.2f}" for fit in fits]
    assert [np.polyval(fit, -30) < 0 for fit in fits] == [False, False, False, True]
    noise_columns = figures.noise_scores(runs=1).shape[1] - 1
    LESSON.section(2).states(*scores, by_degree[-1], -30, 4, figures.FEW, noise_columns)
    LESSON.section(2).prints(*scores, *by_degree)


def test_noise_raises_r_squared_but_not_its_adjusted_mean():
    scores, few = figures.noise_scores(runs=300), TRAIN.head(figures.FEW)
    m, width = len(few), scores.shape[1]
    assert scores[:, 0] == pytest.approx(r2_score(few.hires, predictions(few, few, 1)))
    assert (np.diff(scores) >= 0).all()
    assert scores[:, -1] == pytest.approx(1)
    unexplained = (1 - scores[:, :-1].mean(axis=0)) / (m - 1 - np.arange(1, width))
    assert unexplained == pytest.approx(unexplained[0], rel=0.2)  # a mean of only 300 runs


def test_the_supplied_split():
    assert [len(part) for part in (TRAIN, VALIDATION, TEST)] == [215, 75, 75]
    assert sorted([*KNOWN.day, *TEST.day]) == list(range(1, 366))
    assert set(datasets.bikes().month.tail(75)) == {"Oct", "Nov", "Dec"}
    LESSON.section(3).states(len(TEST), len(FEW), len(FEW) - 2)
    LESSON.exercise("negative_r_squared").states(-0.4, 1 + 0.4)


def test_the_few_days_span_the_training_range():
    assert FEW.day.nunique() == 30
    assert set(FEW.day) <= set(TRAIN.day)
    assert np.ptp(FEW.temperature) == np.ptp(TRAIN.temperature)


def test_few_days_overfit_with_and_without_extrapolation():
    within = VALIDATION[VALIDATION.temperature >= FEW.temperature.min()]
    assert len(within) == len(VALIDATION) - 1
    assert within.temperature.max() <= FEW.temperature.max()
    seen, unseen, inside = (
        [error(FEW, rows, d) for d in range(1, 10)] for rows in (FEW, VALIDATION, within)
    )
    assert figures.degree_errors(FEW, VALIDATION) == pytest.approx(unseen)
    assert seen == sorted(seen, reverse=True)
    assert np.argmin(unseen) == np.argmin(inside) == 2
    LESSON.section(4).prints(len(FEW), 1 + np.argmin(unseen))
    assert 2 * inside[2] < inside[8] < unseen[8] / 2
    assert r2_score(VALIDATION.hires, predictions(FEW, VALIDATION, 9)) < -10


def test_choosing_the_degree():
    gaps = [error(FEW, VALIDATION, d) - error(FEW, FEW, d) for d in range(10)]
    assert max(gaps[:2]) < min(gaps[2:])
    errors = [error(TRAIN, VALIDATION, degree) for degree in range(1, 10)]
    winner, spread = 1 + np.argmin(errors), int(np.ceil(np.ptp(errors[2:6])))
    sizes = len(FEW), len(TRAIN), len(VALIDATION)
    LESSON.section(4).states(*sizes, 0, 9, f"{round(gaps[3], -1):.0f}", winner, 3, 6, spread)
    LESSON.section(4).prints(*(f"{value:.1f}" for value in errors))


def test_more_days_raise_training_error_and_lower_validation_error():
    LESSON.exercise("q_more_days").states(9, len(FEW), len(TRAIN))
    assert error(TRAIN, TRAIN, 9) > error(FEW, FEW, 9)
    assert error(TRAIN, VALIDATION, 9) < error(FEW, VALIDATION, 9)


def test_the_luck_of_a_split_and_cross_validation():
    rng = np.random.default_rng(0)
    decks = [KNOWN.iloc[rng.permutation(len(KNOWN))] for _ in range(200)]
    errors = np.array([figures.degree_errors(deck[:-75], deck[-75:]) for deck in decks])
    assert errors[:, 2].min() < 700 < 950 < errors[:, 2].max()
    wins, gap = np.bincount(errors.argmin(axis=1)), errors[:, 8] - errors[:, 2]
    assert wins.max() < 100
    assert -30 < gap.min() < 200 < gap.max()
    assert np.mean(gap > 0) > 0.55
    assert np.median(np.abs(gap)) < 20
    extrapolates = [np.ptp(deck.temperature[:-75]) < np.ptp(KNOWN.temperature) for deck in decks]
    assert np.array(extrapolates)[gap > 100].all()
    most, next_most = 1 + np.argsort(-wins)[:2]

    folded = {degree: five_fold(KNOWN, degree) for degree in range(1, 10)}
    best_three = sorted(folded, key=folded.get)[:3]
    LESSON.section(5).states(
        len(KNOWN), len(TRAIN), 75, len(decks), most, next_most, 700, 950, *best_three
    )
    LESSON.section(5).prints(*(f"{value:.0f}" for value in folded.values()))
    LESSON.exercise("cross_validated_rmse").states(len(KNOWN))


def test_the_folded_scikit_learn_example_gives_the_same_score():
    *setup, last = re.search(r"```python\n(.*?)\n```", LESSON.section(5).prose, re.S)[1].split("\n")
    names = {"known": KNOWN, "LinearRegression": LinearRegression}
    exec("\n".join(setup), names)
    assert eval(last, names) == pytest.approx(five_fold(KNOWN, 3))


def test_the_visible_check_points_a_global_shuffle_to_rng():
    def split_rows(m, n_validation, n_test, rng):
        rows = np.random.permutation(m)
        return tuple(np.split(rows, [m - n_validation - n_test, m - n_test]))

    # Its results differ from run to run, so the bank cannot hold this mistake.
    check, shown = LESSON.source("test-split_rows").partition("### BEGIN")[0], []
    with mock.patch("linreg.checks.visible.show", shown.append):
        exec(check, {"lab": lab, "np": np, "split_rows": split_rows})
    assert "`rng`" in repr(shown[0])


def test_noise_beats_the_mean_only_with_a_leak():
    assert (KNOWN.casual + KNOWN.registered == KNOWN.hires).all()
    y, rng = TRAIN.hires.to_numpy()[:60], np.random.default_rng(0)
    X = rng.normal(size=(60, 1000))
    X[rng.random(X.shape) < 0.05] = np.nan

    def score(rows_seen):
        prepare = make_pipeline(SimpleImputer(), SelectKBest(f_regression, k=10))
        kept = prepare.fit(X[:rows_seen], y[:rows_seen]).transform(X)
        model = LinearRegression().fit(kept[:40], y[:40])
        return root_mean_squared_error(y[40:], model.predict(kept[40:]))

    leaky, mean, honest = score(60), np.sqrt(np.mean((y[40:] - y[:40].mean()) ** 2)), score(40)
    assert leaky < mean < honest
    LESSON.section(6).prints(*(f"{value:,.0f}" for value in (leaky, mean, honest)))


def test_forecasts():
    t, y, day = KNOWN.temperature.to_numpy() / 10, KNOWN.hires.to_numpy(), KNOWN.day.to_numpy()

    def score(degree, usable):
        rows = np.flatnonzero(day >= 91)
        fits = (np.polyfit(t[usable(day[i])], y[usable(day[i])], degree) for i in rows)
        return root_mean_squared_error(y[rows], list(map(np.polyval, fits, t[rows])))

    assert datasets.bikes().query("month == 'April'").day.min() == 91
    ahead = [lambda today: day < today, lambda today: day + 30 <= today]
    line, cubic = ([score(degree, usable) for usable in ahead] for degree in (1, 3))
    scores = [score(3, lambda today: day != today), *cubic]
    assert scores == sorted(scores)
    assert np.less(cubic, line).all()
    noise_table, folded = (60, "1,000", 40, 20), five_fold(KNOWN, 3)
    assert figures.filling_in_error(KNOWN, 1) == pytest.approx(folded, rel=0.02)
    rounded = (f"{value:,.0f}" for value in [*scores, folded])
    LESSON.section(6).states(*noise_table, -1, 2011, 30, *rounded)  # −1 is a correlation
    LESSON.section(6).prints(*(f"{value:,.0f}" for value in line + scores))


def test_the_mean_residual_behind_two_scores():
    y = np.array([-1000, 1000])
    y_hat = y - np.sqrt(0.1) * y - 836.66
    scores = (f"{score(y, y_hat):.2f}" for score in (explained_variance_score, r2_score))
    LESSON.exercise("q_two_scores").states(*scores, f"{y.std():,.0f}", 10)
    assert LESSON.answer("q_two_scores") == round(np.mean(y - y_hat), -1)


def test_metrics():
    LESSON.section(7).states(11, 1, 11 - 1, f"{(11 - 1) / 1:,.0%}")
    shifted = predictions(TRAIN, VALIDATION, 3) + 1000
    scores = (score(VALIDATION.hires, shifted) for score in (r2_score, explained_variance_score))
    LESSON.section(7).prints(*(f"{score:.2f}" for score in scores))


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_anscombe(number):
    x, y = datasets.anscombe()[[f"x{number}", f"y{number}"]].to_numpy().T
    slope, intercept = np.polyfit(x, y, 1)
    score = r2_score(y, intercept + slope * x)
    LESSON.section(8).states(1973, f"{intercept:.2f}", f"{slope:.3f}", f"{score:.2f}")


def test_the_result():
    errors = error(KNOWN, TEST, 3), error(KNOWN, TEST, 0), five_fold(KNOWN, 3)
    LESSON.section(9).states(2011, len(KNOWN), len(TEST), *(f"{value:,.0f}" for value in errors))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("degree", [1, 9])
@pytest.mark.parametrize("size", [explorer.SIZES[0], explorer.SIZES[-1]])
def test_the_explorer_at_its_extremes(degree, size):
    figure, rows = explorer.draw(degree, size), figures.spanning(TRAIN, size)
    assert figure.axes[1].texts[0].get_text() == f"{error(rows, rows, degree):,.0f}"
    assert render(figure).startswith(b"\x89PNG")
