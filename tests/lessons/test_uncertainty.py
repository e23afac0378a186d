"""Notebook 6's numbers, recomputed without its solutions, and its checks of random functions."""

import numpy as np
import pytest
from prose import Assignment
from scipy import optimize, stats
from sklearn.linear_model import Ridge
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from linreg import chance, datasets
from linreg.checks.failures import Failure
from linreg.examples import days, pencil
from linreg.explorers import render
from linreg.explorers import uncertainty as explorer
from linreg.figures import uncertainty as figures
from linreg.figures import uncertainty_ridge as ridge_figures

LESSON = Assignment("06-uncertainty")
SAMPLE = figures.our_sample()
SAMPLED = figures.sampled_weights()
TOMORROW = np.array([1, -15, 1])


def fit(H, y):
    """The weights and their covariance, from SciPy."""
    start = np.zeros(H.shape[1])
    return optimize.curve_fit(lambda H, *theta: H @ theta, H, y, start, jac=lambda H, *_: H)


def forecast(H, y, H_new):
    """Each new row's prediction, and its 95% margin."""
    theta, covariance = fit(H, y)
    variance = np.var(y - H @ theta, ddof=len(theta)) + np.sum(H_new @ covariance * H_new, axis=-1)
    return H_new @ theta, stats.t.isf(0.025, len(y) - len(theta)) * np.sqrt(variance)


def covered(H, y, seen, held):
    centres, margins = forecast(H[seen], y[seen], H[held])
    return f"{np.mean(np.abs(y[held] - centres) <= margins):.0%}"


FORECAST, MARGIN = forecast(days.H, days.y, TOMORROW)
ROUNDED = f"{round(FORECAST, -2):,.0f}", f"{round(MARGIN, -2):,.0f}"


def test_the_opening_forecast():
    assert (round(FORECAST), round(MARGIN)) == (18_005, 8_407)
    assert FORECAST - MARGIN + 2000 < days.y.min() < days.y.max() < FORECAST + MARGIN - 2000
    LESSON.section(0).states(ROUNDED[0], 100, "10,000")
    LESSON.section(5).prints(f"{FORECAST:,.0f}", f"{MARGIN:,.0f}")
    LESSON.exercise("reply_to_manager").states(10, ROUNDED[1], "9,000")


def test_the_towns_weights_centre_on_the_truth():
    spread = SAMPLED.std(axis=0)
    assert np.all(np.abs(SAMPLED.mean(axis=0) - figures.TRUE_WEIGHTS) < 0.1 * spread)
    recipe = (f"{abs(number):,}" for number in (*figures.TRUE_WEIGHTS, figures.NOISE))
    m = len(SAMPLE[1])
    LESSON.section(1).states(*recipe, m, m, f"{len(SAMPLED):,}", f"{spread[1]:.0f}")


def test_one_sample_estimates_the_spread():
    theta, covariance = fit(*SAMPLE)
    errors = np.sqrt(np.diag(covariance))
    assert errors[1] == pytest.approx(SAMPLED[:, 1].std(), rel=0.1)
    LESSON.section(2).states(f"{theta[1]:.0f}", 95)
    line = stats.linregress(pencil.x, pencil.y)
    assert np.linalg.pinv(pencil.H)[1] == pytest.approx([-0.5, 0, 0.5])
    by_hand = f"{np.sum((pencil.y - line.intercept - line.slope * pencil.x) ** 2):.0f}"
    worked = by_hand, by_hand, f"{line.stderr:.2f}"
    LESSON.section(3).states(-1, *worked, f"{errors[1]:.0f}")  # −1 is the power in the inverse
    LESSON.section(3).prints(*(f"{error:.0f}" for error in errors))


def test_the_explorer_shows_the_answers_to_its_questions():
    few, many = (explorer.fitted_weights(m, 1000, 0).std(axis=0) for m in (40, 640))
    assert few / many == pytest.approx([4, 4], rel=0.15)
    LESSON.exercise("q_days_needed").states(50, 24, 8)
    assert LESSON.answer("q_days_needed") == 50 * (24 / 8) ** 2

    apart, together = (explorer.fitted_weights(40, 1000, overlap) for overlap in (0, 0.95))
    assert np.all(together.std(axis=0) > 2.5 * apart.std(axis=0))
    assert together.sum(axis=1).std() < apart.sum(axis=1).std()
    LESSON.exercise("q_overlap").states(0.95)
    assert LESSON.answer("q_overlap") == "c"


@pytest.mark.parametrize("controls", [(10, 2000, 0.95), (640, 250, 0)])
def test_the_explorer_draws_at_its_limits(controls):
    assert render(explorer.draw(*controls)).startswith(b"\x89PNG")


def test_the_business_day_interval():
    theta, covariance = fit(days.H, days.y)
    errors = np.sqrt(np.diag(covariance))
    assert errors.round(1).tolist() == [1194.5, 85.0, 1669.9]
    ends = [f"{end:,.0f}" for end in stats.t.interval(0.95, 2, theta[2], errors[2])]
    multipliers = [f"{stats.t.isf(0.025, freedom):.2f}" for freedom in (np.inf, 37, 2)]
    LESSON.section(4).states(*multipliers, 40, f"{theta[2]:,.0f}", *ends, 0.05, *[95] * 4)
    LESSON.section(4).prints(*ends)
    LESSON.exercise("weight_intervals").states(95, (1 + 0.95) / 2)
    LESSON.exercise("q_false_alarms").states(120, 95)
    assert LESSON.answer("q_false_alarms") == 120 * 5 / 100


def test_a_mean_against_one_day():
    of_mean = round((SAMPLED @ TOMORROW).std(), -1)
    of_day = round(np.hypot(of_mean, figures.NOISE), -1)
    spreads = (f"{spread:,.0f}" for spread in (of_mean, of_mean, figures.NOISE, of_day))
    LESSON.section(5).states(-15, -1, *spreads, *ROUNDED)


def test_coverage_of_the_bike_days():
    H, y = figures.bike_days("casual")
    seen, held = np.split(np.random.default_rng(0).permutation(365), [180])
    kinds = held, held[H[held, 2] == 1], held[H[held, 2] == 0]
    shares = [covered(H, y, seen, rows) for rows in kinds]
    H, y = figures.bike_days("hires")
    assert datasets.bikes().month[[180, 181]].tolist() == ["June", "July"]
    shares.append(covered(H, y, slice(181), slice(181, None)))
    by_formula = f"{np.sqrt(fit(H, y)[1][1, 1]):.0f}"
    LESSON.section(6).states(95, *shares, 4, 5, by_formula, 3, len(y), len(y))
    LESSON.section(6).prints(*shares)
    LESSON.exercise("misleading_noise").states(chance.DAYS, 95, 80)


def test_months_triple_the_standard_error():
    H, y = figures.bike_days("hires")
    months = datasets.bikes().month.factorize()[0]
    rng = np.random.default_rng(1)

    def spread(groups):
        size = groups.max() + 1
        counts = rng.multinomial(size, np.full(size, 1 / size), 500)[:, groups]
        return np.std([np.linalg.solve(H.T * c @ H, H.T * c @ y)[1] for c in counts])

    by_day = spread(np.arange(len(y)))
    assert 4 < by_day < 5
    assert round(spread(months) / by_day) == 3


def test_the_best_penalty_is_biased():
    none, some, much = (ridge_figures.bias_and_variance(lam) for lam in (0, 0.1, 30))
    assert none[0] < some[0] < much[0]
    assert none[1] > some[1] > much[1]
    assert sum(some) < min(sum(none), sum(much))
    LESSON.section(7).states(len(ridge_figures.X_POINTS), ridge_figures.DEGREE)


def test_the_chosen_penalty():
    X, y = ridge_figures.weather_columns()
    few = ridge_figures.FEW
    model = make_pipeline(StandardScaler(), Ridge(0))
    grid = {"ridge__alpha": [0.1, 1, 3, 10, 100]}
    search = GridSearchCV(model, grid, scoring="neg_root_mean_squared_error", cv=5)
    plain, tuned = (
        root_mean_squared_error(y[few:], m.fit(X[:few], y[:few]).predict(X[few:]))
        for m in (model, search)
    )
    assert -search.best_score_ < tuned
    scores = f"{plain:,.0f}", f"{tuned:,.0f}"
    LESSON.section(8).states(few, X.shape[1], search.best_params_["ridge__alpha"], *scores)
    LESSON.section(8).prints(*scores)


def test_ridge_matters_most_when_rows_are_scarce():
    plain, ridge = (ridge_figures.learning_errors([40, 260], lam)[:, 1] for lam in (0, 3))
    assert ridge[0] < 0.8 * plain[0]
    assert ridge[1] == pytest.approx(plain[1], rel=0.05)


def bootstrap(draw):
    def bootstrap_weights(H, y, n_resamples, rng):
        resamples = (draw(len(y), rng) for _ in range(n_resamples))
        return [np.linalg.lstsq(H[rows], y[rows], rcond=None)[0] for rows in resamples]

    return bootstrap_weights


def test_luck_does_not_fail_a_fair_bootstrap():
    fair = bootstrap(lambda m, rng: rng.choice(m, m))
    for seed in range(20):
        chance.resamples_rows(fair, 150, seed)
        chance.spreads_rightly(fair, *figures.town(70, np.random.default_rng(seed)), seed)


@pytest.mark.parametrize(
    ("draw", "advice"),
    [
        (lambda m, rng: rng.permutation(m), "fresh draw"),
        (lambda m, rng: rng.integers(1, m, m), "same chance"),
        (lambda m, rng: rng.permutation(m)[: m // 2], "as many rows"),
        (lambda m, rng: rng.integers(m, size=m - 1), "has m rows"),
    ],
)
def test_an_unfair_bootstrap_is_told_the_rule_that_it_breaks(draw, advice):
    with pytest.raises(Failure, match=advice):
        chance.resamples_rows(bootstrap(draw), 150)


def test_the_slope_intervals_are_the_usual_ones():
    noise = np.random.default_rng(0).normal(size=(3, chance.DAYS))
    lines = [stats.linregress(np.arange(chance.DAYS), run) for run in noise]
    usual = [stats.t.interval(0.95, chance.DAYS - 2, line.slope, line.stderr) for line in lines]
    np.testing.assert_allclose(np.transpose(chance.slope_intervals(noise)), usual)


def test_rounding_alone_does_not_count_as_misleading():
    with pytest.raises(Failure, match=r"100\.0%"):
        chance.misleads(lambda n, rng: rng.normal(size=(n, 1)) * np.ones(chance.DAYS), 0.8)


@pytest.mark.parametrize(("power", "advice"), [(0, "keep their promise"), (1, "idea further")])
def test_noise_that_falls_short_is_told_whether_it_is_on_the_right_track(power, advice):
    spread = np.abs(np.linspace(-1, 1, chance.DAYS)) ** power
    with pytest.raises(Failure, match=advice):
        chance.misleads(lambda n, rng: rng.normal(0, spread, (n, chance.DAYS)), 0.8)
