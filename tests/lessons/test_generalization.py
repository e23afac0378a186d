"""Notebook 4's numbers, recomputed without its solutions."""

import re
from pathlib import Path
from unittest import mock

import nbformat
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import explained_variance_score, r2_score, root_mean_squared_error

from linreg import datasets, lab
from linreg.examples import days
from linreg.explorers import generalization as explorer
from linreg.explorers import render
from linreg.figures import generalization as figures

NOTEBOOK = Path(__file__).parents[2] / "source/04-generalization/generalization.ipynb"
CELLS = nbformat.read(NOTEBOOK, 4).cells
PROSE = "\n".join(cell.source for cell in CELLS if cell.cell_type == "markdown")
CODE = "\n".join(cell.source for cell in CELLS if cell.cell_type == "code")
PRINTED = "".join(out.get("text", "") for cell in CELLS for out in cell.get("outputs", []))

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


def test_sums_of_squares():
    total = np.polyfit(days.x, days.y, 0, full=True)[1][0]
    left = np.polyfit(days.x, days.y, 1, full=True)[1][0]
    assert round(total) == 25_237_335
    assert f"{total:_.1f}" in CODE
    assert f"RSS of {left:,.0f}" in PROSE
    assert f"leaves {left / total:.0%}" in PROSE
    assert f"removes {1 - left / total:.0%}" in PROSE


@pytest.mark.parametrize(("p", "plain", "adjusted"), [(1, "0.523", "0.364"), (2, "0.781", "0.562")])
def test_scores_of_the_five_days(p, plain, adjusted):
    left = np.linalg.lstsq(days.H[:, : p + 1], days.y, rcond=None)[1][0]
    assert f"{1 - left / 5 / days.y.var():.3f}" == plain
    assert f"{1 - left / (4 - p) / days.y.var(ddof=1):.3f}" == adjusted
    assert f"R² {plain}, adjusted {adjusted}" in PRINTED
    assert plain in PROSE
    assert adjusted in PROSE


def test_the_quartic_scores_best_and_predicts_negative_demand():
    fits = [np.polyfit(days.x, days.y, degree) for degree in (1, 2, 3, 4)]
    scores = [f"{r2_score(days.y, np.polyval(fit, days.x)):.2f}" for fit in fits]
    assert scores == ["0.52", "0.57", "0.97", "1.00"]
    assert all(f"degree {d}: R² {score}" in PRINTED for d, score in enumerate(scores, 1))
    assert [np.polyval(fit, -30) < 0 for fit in fits] == [False, False, False, True]


def test_noise_raises_r_squared_but_not_its_adjusted_mean():
    scores, few = figures.noise_scores(runs=300), TRAIN.head(figures.FEW)
    m, width = len(few), scores.shape[1]
    assert scores[:, 0] == pytest.approx(r2_score(few.hires, predictions(few, few, 1)))
    assert (np.diff(scores) >= 0).all()
    assert scores[:, -1] == pytest.approx(1)
    assert f"{width - 1} columns of pure noise" in PROSE
    assert f"{width + 1} weights for {m} rows" in PROSE
    unexplained = (1 - scores[:, :-1].mean(axis=0)) / (m - 1 - np.arange(1, width))
    assert unexplained == pytest.approx(unexplained[0], rel=0.2)  # a mean of only 300 runs


def test_the_supplied_split():
    assert [len(part) for part in (TRAIN, VALIDATION, TEST)] == [215, 75, 75]
    assert sorted([*KNOWN.day, *TEST.day]) == list(range(1, 366))
    assert set(datasets.bikes().month.tail(75)) == {"Oct", "Nov", "Dec"}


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
    assert "30 training days: degree 3" in PRINTED
    assert 2 * inside[2] < inside[8] < unseen[8] / 2
    assert r2_score(VALIDATION.hires, predictions(FEW, VALIDATION, 9)) < -10


def test_more_days_raise_training_error_and_lower_validation_error():
    assert f"Compare {len(FEW)} training days with {len(TRAIN)}" in PROSE
    assert error(TRAIN, TRAIN, 9) > error(FEW, FEW, 9)
    assert error(TRAIN, VALIDATION, 9) < error(FEW, VALIDATION, 9)


def test_one_split_barely_separates_the_degrees():
    errors = [error(TRAIN, VALIDATION, degree) for degree in range(1, 10)]
    assert f"215 training days: degree {1 + np.argmin(errors)}" in PRINTED
    assert f"degree {1 + np.argmin(errors)} wins" in PROSE
    assert " ".join(f"{value:.1f}" for value in errors) in PRINTED
    assert f"degrees 3 to 6 are within {np.ceil(np.ptp(errors[2:6])):.0f} hires" in PROSE


def test_the_luck_of_a_split():
    held = [KNOWN.sample(75, random_state=seed) for seed in range(200)]
    errors = np.array([figures.degree_errors(KNOWN.drop(rows.index), rows) for rows in held])
    assert errors[:, 2].min() < 700 < 950 < errors[:, 2].max()
    assert "from below 700 to above 950" in PROSE
    wins, gap = np.bincount(errors.argmin(axis=1)), errors[:, 8] - errors[:, 2]
    assert 40 < wins[8] <= wins.max() < 100
    assert gap.min() > -30
    assert gap.max() > 200


def test_the_visible_check_points_a_global_shuffle_to_rng():
    def split_rows(m, n_validation, n_test, rng):
        rows = np.random.permutation(m)
        return tuple(np.split(rows, [m - n_validation - n_test, m - n_test]))

    # Its results differ from run to run, so the bank cannot hold this mistake.
    (cell,) = (
        c for c in CELLS if c.metadata.get("nbgrader", {}).get("grade_id") == "test-split_rows"
    )
    shown = []
    with mock.patch("linreg.checks.visible.show", shown.append):
        exec(
            cell.source.partition("### BEGIN")[0], {"lab": lab, "np": np, "split_rows": split_rows}
        )
    assert "Shuffle with the `rng` passed in" in repr(shown[0])


def test_cross_validation_chooses_the_cubic():
    errors = {degree: five_fold(KNOWN, degree) for degree in range(1, 10)}
    assert sorted(errors, key=errors.get)[:3] == [3, 4, 5]
    assert all(f"degree {d}: RMSE {value:.0f}" in PRINTED for d, value in errors.items())
    assert f"cross-validation's {errors[3]:.0f}" in PROSE


def test_leaks():
    assert (KNOWN.casual + KNOWN.registered == KNOWN.hires).all()
    by_date = five_fold(KNOWN.sort_values("day"), 3)
    assert by_date > five_fold(KNOWN, 3)
    assert f"stretches of days: RMSE {by_date:.0f}" in PRINTED
    printed = re.search(r"RMSE (.+)\npicked on all.*RMSE (.+)\npicked on.*RMSE (.+)", PRINTED)
    mean, leaky, honest = (int(value.replace(",", "")) for value in printed.groups())
    assert leaky < mean < honest


def test_the_mean_residual_behind_two_scores():
    y = np.array([-1000, 1000])
    y_hat = y - np.sqrt(0.1) * y - 836.66
    assert (explained_variance_score(y, y_hat), r2_score(y, y_hat)) == pytest.approx(
        (0.9, 0.2), 1e-4
    )
    assert f"q_two_scores = {round(np.mean(y - y_hat), -1):.0f}\n" in CODE


def test_metrics():
    assert f"is {(11 - 1) / 1:,.0%} wrong" in PROSE
    shifted = predictions(TRAIN, VALIDATION, 3) + 1000
    scores = (score(VALIDATION.hires, shifted) for score in (r2_score, explained_variance_score))
    assert "+ 1,000: R² {:.2f}, explained variance {:.2f}".format(*scores) in PRINTED


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_anscombe(number):
    x, y = datasets.anscombe()[[f"x{number}", f"y{number}"]].to_numpy().T
    slope, intercept = np.polyfit(x, y, 1)
    score = r2_score(y, intercept + slope * x)
    assert f"${intercept:.2f} + {slope:.3f}x$, and the same R², {score:.2f}" in PROSE


def test_the_result():
    baseline = error(KNOWN, TEST, 0)
    assert f"RMSE of {error(KNOWN, TEST, 3):.0f} hires a day, against {baseline:,.0f}" in PROSE


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("degree", [1, 9])
@pytest.mark.parametrize("size", [explorer.SIZES[0], explorer.SIZES[-1]])
def test_the_explorer_at_its_extremes(degree, size):
    figure, rows = explorer.draw(degree, size), figures.spanning(TRAIN, size)
    assert figure.axes[1].texts[0].get_text() == f"{error(rows, rows, degree):,.0f}"
    assert render(figure).startswith(b"\x89PNG")
