"""Notebook 3's numbers, recomputed without its model solutions or its figures' fits."""

import contextlib
import itertools

import matplotlib.pyplot as plt
import numpy as np
import pytest
from prose import Assignment
from scipy.optimize import linprog, minimize
from scipy.special import huber
from scipy.stats import poisson
from sklearn.linear_model import HuberRegressor

from linreg import datasets, lab
from linreg.checks.failures import Failure
from linreg.explorers import losses as explorer
from linreg.figures import losses as figures
from linreg.figures import losses_rules as rules
from linreg.figures.losses_spring import absolute_line, fitted_lines, readings

LESSON = Assignment("03-losses")
SPRING = figures.spring
CLEAN = np.linalg.lstsq(SPRING.H[:-1], SPRING.y[:-1], rcond=None)[0]


def least_squares(H, y):
    return np.linalg.lstsq(H, y, rcond=None)[0]


def least_absolute(H, y):
    m, k = H.shape
    costs = np.r_[np.zeros(k), np.ones(2 * m)]
    bounds = [(None, None)] * k + [(0, None)] * (2 * m)
    return linprog(costs, A_eq=np.c_[H, np.eye(m), -np.eye(m)], b_eq=y, bounds=bounds).x[:k]


def least_huber(H, y, delta):
    return minimize(lambda theta: huber(delta, y - H @ theta).sum(), least_squares(H, y)).x


def poisson_fit(H, y):
    """The predictions of least Poisson loss, by Newton's method."""
    theta = least_squares(H, np.log(y))
    for _ in range(20):
        fitted = np.exp(H @ theta)
        theta += np.linalg.solve(H.T * fitted @ H, H.T @ (y - fitted))
    return np.exp(H @ theta)


def labels(draw, monkeypatch):
    """Every annotation and legend entry in a figure."""
    monkeypatch.setattr(plt, "show", lambda: None)
    draw()
    axes = plt.gcf().axes
    plt.close()
    notes = [text.get_text() for ax in axes for text in ax.texts]
    return notes + [name for ax in axes for name in ax.get_legend_handles_labels()[1]]


def test_the_spring():
    tilted = least_squares(SPRING.H, SPRING.y)
    rows, load, length = len(SPRING.y), SPRING.x[-1], SPRING.y[-1]
    LESSON.section(0).states(rows)
    LESSON.section(1).states(
        rows, f"{load:g}", length, length + 10, f"{CLEAN[1]:.2f}", f"{tilted[1]:.2f}"
    )
    for line in (CLEAN.round(1), tilted.round(2)):
        r = SPRING.y - SPRING.H @ line
        LESSON.section(1).prints(f"{r @ r:.1f}", f"{np.abs(r).sum():.1f}")


def test_the_five_day_errors(monkeypatch):
    theta = least_squares(lab.days.H, lab.days.y)
    r = lab.days.y - lab.days.H @ theta
    rmse = f"{np.sqrt(r @ r / 5):,.0f}"
    LESSON.section(2).states(f"{r @ r:,.0f}", rmse)
    LESSON.section(2).prints(f"{r @ r / 5:,.0f}", rmse, f"{np.abs(r).mean():.0f}")
    assert labels(figures.same_minimum, monkeypatch) == [f"least at −{-theta[1]:.2f}"] * 3


def test_the_mean_and_the_median(monkeypatch):
    y = lab.days.y
    shown = labels(figures.mean_and_median, monkeypatch)
    assert {f"mean: {y.mean():,.0f}", f"median: {np.median(y):,.0f}"} <= set(shown)
    assert 3 < (y * [1, 10, 1, 1, 1]).mean() / y.mean() < 4
    assert np.median(y) < y.mean()
    LESSON.section(3).states(-1, len(y))
    mistyped = y + [0, 0, 10_000, 0, 0]
    LESSON.exercise("q_median_shift").states(3, *(f"{v:,.0f}" for v in [*y, mistyped[2]]))
    assert LESSON.answer("q_median_shift") == np.median(mistyped) - np.median(y)


def test_huber_loss_and_how_the_lines_give_way(monkeypatch):
    assert {"5.76", "2.40", "1.90"} <= set(labels(figures.losses_and_pulls, monkeypatch))
    before = readings(stray_load=LESSON.answer("q_leverage") - 1)
    slopes = [CLEAN[1]]
    for table in (SPRING, before):
        slopes += [least_absolute(table.H, table.y)[1], least_huber(table.H, table.y, 1)[1]]
    sliders = 20, 40, SPRING.y[-1], 10, 0.1
    LESSON.section(4).states(2.4, 0.5, *(f"{v:.2f}" for v in [huber(1, 2.4), *slopes]), *sliders)


def test_the_load_at_which_the_absolute_line_snaps():
    tables = {load: readings(stray_load=load) for load in range(10, 51)}
    downhill = [load for load, t in tables.items() if least_absolute(t.H, t.y)[1] < 0]
    assert downhill == list(range(LESSON.answer("q_leverage"), 51))
    assert downhill == [load for load, t in tables.items() if absolute_line(t.x, t.y)[1] < 0]
    LESSON.exercise("q_leverage").states(SPRING.y[-1])
    squared = [least_squares(t.H, t.y)[1] for t in tables.values()]
    assert np.abs(np.diff(squared)).max() < 0.1


@pytest.mark.parametrize("good", [rules.good_readings, rules.falling_rows])
def test_the_rule_for_strays_agrees_with_a_linear_program(good):
    def slope(x, y):
        return least_absolute(np.c_[np.ones(len(x)), x - x.mean()], y)[1]

    verdicts = set()
    for count, x, y in itertools.product(
        [2, len(good.x) // 2],
        [good.x.min(), good.x.mean(), good.x.max()],
        [good.y.min(), good.y.max()],
    ):
        strays = [x] * count, [y] * count
        after = slope(np.append(good.x, strays[0]), np.append(good.y, strays[1]))
        verdicts.add(verdict := good.reversed_by(strays))
        assert verdict == (after * slope(good.x, good.y) < 0)
    assert verdicts == {True, False}


@pytest.mark.parametrize(
    "strays",
    [([10.5] * 6, [3] * 6), ([11], [3]), ([5], [2]), ([5], [np.nan]), ([5, 6], [3]), (5, 3)],
)
def test_strays_that_are_not_allowed(strays):
    assert not rules.good_readings.allow(strays)


def test_strays_split_between_two_corners_are_told_their_slope():
    x_new, y_new = [10.5] * 3 + [0.5] * 2, [2.2] * 3 + [12.4] * 2
    table = readings(x_new, y_new)
    with pytest.raises(Failure, match=f"to {least_absolute(table.H, table.y)[1]:.2f};"):
        rules.good_readings.expect_reversal(lambda x, y: (x_new, y_new), on="the spring")


def test_the_picture_counts_strays_that_share_a_place(monkeypatch):
    shown = labels(lambda: figures.with_strays([9, 9, 9, 2], [3, 3, 3, 12]), monkeypatch)
    assert [label for label in shown if label[0].isdigit()] == ["3 strays"]


def test_a_level_line_has_no_minus_sign():
    legend = explorer.draw(1.8, 27, 1).legends[0]
    assert legend.get_texts()[0].get_text() == "squared: 0.00 cm per kg"


def test_what_the_explorer_invites_students_to_see():
    near, far = (fitted_lines(readings(stray_length=length), 1) for length in (20, 40))
    assert [name for name in near if abs(near[name][1] - far[name][1]) > 1e-3] == ["squared"]
    for delta, twin in [(10, "squared"), (0.1, "absolute")]:
        lines = fitted_lines(SPRING, delta)
        assert lines["Huber"][1] == pytest.approx(lines[twin][1], abs=0.015)


@pytest.mark.parametrize(
    ("length", "load", "delta"), list(itertools.product([0.0, 40.0], [0, 50], [0.1, 10.0]))
)
def test_the_explorer_finds_each_fit_at_its_extremes(length, load, delta):
    table = readings(load, length)
    H, y, lines = table.H, table.y, fitted_lines(table, delta)
    least = np.abs(y - H @ least_absolute(H, y)).sum()
    assert np.abs(y - H @ lines["absolute"]).sum() == pytest.approx(least)
    least = huber(delta, y - H @ least_huber(H, y, delta)).sum()
    assert huber(delta, y - H @ lines["Huber"]).sum() == pytest.approx(least)
    assert len(explorer.draw(length, load, delta).legends[0].get_texts()) == 3


def test_the_table_of_rounds():
    trust, table = np.ones(3), []
    for _ in range(3):
        theta = np.polyfit(lab.pencil.x, lab.pencil.y, 1, w=np.sqrt(trust))[::-1]
        r = lab.pencil.y - lab.pencil.H @ theta
        table += [*trust, *theta, *r]
        trust = np.minimum(1, 1 / np.abs(r))
    best = least_huber(lab.pencil.H, lab.pencil.y, 1)
    in_formulas = -2, 10, -6
    values = [*lab.pencil.x, *lab.pencil.y, *best, *table]
    LESSON.section(5).states(*(f"{round(v, 3):g}" for v in values), *in_formulas, "1,000")
    LESSON.exercise("fit_huber").states("0.1%")


def test_the_check_on_the_pencil_example_admits_every_fit_within_the_promised_loss():
    H, y, best, atol = lab.pencil.H, lab.pencil.y, [0.5, 1], 0.11
    assert f"atol={atol}" in LESSON.source("test-fit_huber")
    allowed = 1.001 * huber(1, y - H @ best).sum()
    # The loss is convex, so it is enough that no point on the edge of the box is allowed.
    for j, side in itertools.product((0, 1), (-atol, atol)):
        other, rest = np.delete(H, j, axis=1), y - H[:, j] * (best[j] + side)
        assert huber(1, rest - other @ least_huber(other, rest, 1)).sum() > allowed


def test_every_reference_for_fit_huber_has_the_least_loss(monkeypatch):
    references = []
    monkeypatch.setattr(rules, "as_good_as", lambda *case: references.append(case) or np.size)
    names = {"np": np, "lab": lab, "rules": rules, "figures": figures, "fit_huber": least_huber}
    names["hidden"] = lambda _case: lambda test: test(np.random.default_rng(0))
    monkeypatch.setattr(lab, "check", lambda _name: contextlib.nullcontext())
    for cell in ("test-fit_huber", "test-fit_huber-edges"):
        exec(LESSON.source(cell), names)
    assert len(references) > 10
    for best, H, y, delta in references:
        given, least = (huber(delta, y - H @ t).sum() for t in (best, least_huber(H, y, delta)))
        assert given <= 1.00001 * least


def test_stack_loss_and_the_scale():
    plant = datasets.stack_loss()
    y = plant.pop("stack_loss").to_numpy()
    H = np.c_[np.ones(len(y)), plant]
    squared, absolute = least_squares(H, y), least_absolute(H, y)
    assert squared.round(2).tolist() == [-39.92, 0.72, 1.30, -0.15]
    assert absolute.round(2).tolist() == [-39.69, 0.83, 0.57, -0.06]
    LESSON.section(6).prints(*(f"{weight:.2f}" for weight in [*squared, *absolute]))
    odd_days = np.argsort(np.abs(y - H @ absolute))[-4:] + 1
    noise = np.std(SPRING.y[:-1] - SPRING.H[:-1] @ CLEAN)
    computed = (f"{value:.2f}" for value in (squared[2], absolute[2], noise))
    LESSON.section(6).states(0.5, len(y), 1965, *odd_days, *computed)
    errors = (np.linalg.norm(y - H @ theta) / np.sqrt(len(y)) for theta in (squared, absolute))
    LESSON.exercise("fair_contest").states(len(y), *(f"{error:.2f}" for error in errors))


def test_the_delta_in_millimetres():
    refit = HuberRegressor(epsilon=1.35, alpha=0).fit(SPRING.x[:, None], 10 * SPRING.y)
    LESSON.exercise("q_millimetres").states(refit.epsilon)
    assert LESSON.answer("q_millimetres") == round(refit.epsilon * refit.scale_, 1)


def test_bike_hires():
    bikes = datasets.bikes()
    H = np.c_[np.ones(365), bikes.temperature, bikes.working_day == "yes"]
    counts = bikes.casual.to_numpy()
    negative_days = np.sum(H @ least_squares(H, counts) < 0)
    fitted = poisson_fit(H, counts)
    scatter = round(np.sqrt(np.mean((counts - fitted) ** 2 / fitted)))
    strays = np.where(counts == counts.max(), 10 * counts, counts)
    shifts = H @ least_squares(H, strays - counts), poisson_fit(H, strays) - fitted
    worst = [f"{np.abs(shift).max():,.0f}" for shift in shifts]
    LESSON.section(7).states(2011, negative_days, scatter, 10, *worst)
    LESSON.section(7).prints(*worst, *(f"{shift.mean():.0f}" for shift in shifts))
    LESSON.section(7).prints(f"{np.exp(10 * least_squares(H, np.log(fitted))[1]):.2f}")


def test_poisson_prices(monkeypatch):
    def extra(count, prediction):
        return poisson.logpmf(count, count) - poisson.logpmf(count, prediction)

    assert labels(figures.poisson_curves, monkeypatch) == [
        f"40 too {side}: {extra(count, count + miss):.1f}"
        for count in (50, 500)
        for side, miss in [("low", -40), ("high", 40)]
    ]
    options = {"a": (10, 20), "b": (1000, 950), "c": (20, 10), "d": (1000, 1050)}
    LESSON.exercise("q_dearest_miss").states(*(f"{v:,}" for pair in options.values() for v in pair))
    assert LESSON.answer("q_dearest_miss") == max(options, key=lambda k: extra(*options[k]))
