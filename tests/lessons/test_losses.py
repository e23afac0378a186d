"""Notebook 3's numbers, recomputed without its model solutions or its figures' fits."""

import itertools
import json
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
from scipy.optimize import linprog, minimize
from scipy.special import huber
from scipy.stats import poisson
from sklearn.linear_model import HuberRegressor

from linreg import datasets, lab
from linreg.explorers import losses as explorer
from linreg.figures import losses as figures
from linreg.figures.losses_spring import fitted_lines, readings

NOTEBOOK = Path(__file__).parents[2] / "source" / "03-losses" / "losses.ipynb"
CELLS = json.loads(NOTEBOOK.read_text(encoding="utf-8"))["cells"]
TEXT = "\n".join("".join(cell["source"]) for cell in CELLS)
PRINTED = " ".join(
    word
    for cell in CELLS
    for output in cell.get("outputs", [])
    for word in "".join(output.get("text") or output["data"]["text/plain"]).split()
)
SPRING = figures.spring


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


def test_the_spring_slopes():
    H, y = SPRING.H, SPRING.y
    clean, tilted = least_squares(H[:-1], y[:-1]), least_squares(H, y)
    assert f"from {clean[1]:.2f} to {tilted[1]:.2f} cm per kg" in TEXT
    assert f'"tilted line", [{tilted[1]:.2f}, {tilted[0]:.2f}]' in TEXT
    assert clean == pytest.approx([2, 1], abs=0.0051)
    absolute, robust = least_absolute(H, y)[1], least_huber(H, y, 1)[1]
    assert f"Absolute loss gives {absolute:.2f} and Huber loss {robust:.2f}" in TEXT


def test_a_miss_of_2_4(monkeypatch):
    assert {"5.76", "2.40", "1.90"} <= set(labels(figures.losses_and_pulls, monkeypatch))
    assert f"2.4 - 0.5 = {huber(1, 2.4):.2f}" in TEXT


def test_the_five_day_errors(monkeypatch):
    theta = least_squares(lab.days.H, lab.days.y)
    fitted = lab.days.H @ theta
    r = lab.days.y - fitted
    assert ", ".join(f"{value:.3f}" for value in fitted) in TEXT
    assert f"RSS of {r @ r:,.0f} MWh²" in TEXT
    assert f"about {np.sqrt(r @ r / 5):,.0f} MWh" in TEXT
    assert f"MSE {r @ r / 5:,.0f} MWh² RMSE 1,051 MWh MAE {np.abs(r).mean():.0f}" in PRINTED
    assert labels(figures.same_minimum, monkeypatch) == [f"least at −{-theta[1]:.2f}"] * 3


def test_the_mean_and_the_median(monkeypatch):
    y = lab.days.y
    shown = labels(figures.mean_and_median, monkeypatch)
    assert {f"mean: {y.mean():,.0f}", f"median: {np.median(y):,.0f}"} <= set(shown)
    assert 3 < (y * [1, 10, 1, 1, 1]).mean() / y.mean() < 4
    assert np.median(y) < y.mean()
    assert f"q_median_shift = {np.median(y + [0, 0, 10_000, 0, 0]) - np.median(y):.0f}" in TEXT


def test_the_load_at_which_the_absolute_line_tips():
    tables = {load: readings(stray_load=load) for load in range(10, 51)}
    downhill = [load for load, t in tables.items() if least_absolute(t.H, t.y)[1] < 0]
    assert downhill == list(range(downhill[0], 51))
    assert f"q_leverage = {downhill[0]}\n" in TEXT
    assert downhill == [load for load, t in tables.items() if fitted_lines(t, 1)["absolute"][1] < 0]


def test_the_absolute_line_holds_and_then_snaps():
    before, after = (readings(stray_load=load) for load in (35, 36))
    assert least_absolute(before.H, before.y)[1] > 0.8
    assert after.H[-1] @ least_absolute(after.H, after.y) == pytest.approx(after.y[-1])
    assert least_huber(after.H, after.y, 1)[1] < 0


def test_a_level_line_has_no_minus_sign():
    legend = explorer.draw(1.8, 27, 1).legends[0]
    assert legend.get_texts()[0].get_text() == "squared: 0.00 cm per kg"


def test_the_scale_and_the_delta_in_millimetres():
    H, y = SPRING.H[:-1], SPRING.y[:-1]
    assert f"good readings is {np.std(y - H @ least_squares(H, y)):.2f} cm" in TEXT
    refit = HuberRegressor(epsilon=1.35, alpha=0).fit(SPRING.x[:, None], 10 * SPRING.y)
    assert f"q_millimetres = {1.35 * refit.scale_:.1f}\n" in TEXT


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
    trust = np.ones(3)
    for round_ in (1, 2, 3):
        theta = np.polyfit(lab.pencil.x, lab.pencil.y, 1, w=np.sqrt(trust))[::-1]
        r = lab.pencil.y - lab.pencil.H @ theta
        columns = [", ".join(f"{v:g}" for v in part.round(3)) for part in (trust, theta, r)]
        assert f"| {round_} | {' | '.join(columns)} |".replace("-", "−") in TEXT
        trust = np.minimum(1, 1 / np.abs(r))
    assert least_huber(lab.pencil.H, lab.pencil.y, 1) == pytest.approx([0.5, 1], abs=1e-4)


@pytest.mark.parametrize(
    ("H", "y", "delta", "reference", "atol"),
    [
        (lab.pencil.H, lab.pencil.y, 1, [0.5, 1], 0.11),
        (SPRING.H, SPRING.y, 0.5, [2.062, 0.980], 0.07),
        (
            np.array([[1, -2, 0], [1, -1, 1], [1, 0, -1], [1, 0, 1], [1, 1, -1], [1, 2, 0]]),
            np.array([1, 2, 5, 23, 6, 7]),
            2,
            [4.667, 1.667, 0.333],
            0.18,
        ),
    ],
)
def test_the_visible_check_admits_every_fit_within_the_promised_loss(H, y, delta, reference, atol):
    assert f"atol={atol}" in TEXT
    best = least_huber(H, y, delta)
    assert best == pytest.approx(reference, abs=1e-3)
    allowed = 1.001 * huber(delta, y - H @ best).sum()
    # The loss is convex, so it is enough that no point on the edge of the box is allowed.
    for j, side in itertools.product(range(len(best)), (-atol, atol)):
        others, rest = np.delete(H, j, axis=1), y - H[:, j] * (reference[j] + side)
        assert huber(delta, rest - others @ least_huber(others, rest, delta)).sum() > allowed


def test_stack_loss():
    plant = datasets.stack_loss()
    y = plant.pop("stack_loss").to_numpy()
    H = np.c_[np.ones(21), plant]
    squared, absolute = least_squares(H, y), least_absolute(H, y)
    assert squared.round(2).tolist() == [-39.92, 0.72, 1.30, -0.15]
    assert absolute.round(2).tolist() == [-39.69, 0.83, 0.57, -0.06]
    for name, a, b in zip(["intercept", *plant], squared, absolute, strict=True):
        assert f"{name} {a:.2f} {b:.2f}" in PRINTED
    assert f"falls from {squared[2]:.2f} to {absolute[2]:.2f}" in TEXT
    assert sorted(np.argsort(np.abs(y - H @ absolute))[-4:] + 1) == [1, 3, 4, 21]
    first, second = (np.linalg.norm(y - H @ theta) / np.sqrt(21) for theta in (squared, absolute))
    assert f"{first:.2f} against {second:.2f}" in TEXT


def test_bike_hires():
    bikes = datasets.bikes()
    H = np.c_[np.ones(365), bikes.temperature, bikes.working_day == "yes"]
    assert f"negative hires on {np.sum(H @ least_squares(H, bikes.casual) < 0)} days" in TEXT
    counts = bikes.casual.to_numpy()
    strays = np.where(counts == counts.max(), 10 * counts, counts)
    squared = np.abs(H @ least_squares(H, strays - counts)).max()
    worst = np.abs(poisson_fit(H, strays) - poisson_fit(H, counts)).max()
    average = 9 * counts.max() / 365
    for name, shift in [("squared", squared), ("Poisson", worst)]:
        assert f"{name} average moves by {average:.0f}, worst by {shift:,.0f}" in PRINTED
    assert "absolute average moves by 0, worst by 0" in PRINTED
    assert f"moves by {worst:,.0f} hires, against {squared:.0f}" in TEXT
    fitted = poisson_fit(H, counts)
    assert round(np.sqrt(np.mean((counts - fitted) ** 2 / fitted))) == 11
    assert "about eleven times as widely" in TEXT


def test_poisson_prices(monkeypatch):
    def extra(count, prediction):
        return poisson.logpmf(count, count) - poisson.logpmf(count, prediction)

    assert labels(figures.poisson_curves, monkeypatch) == [
        f"40 too {side}: {extra(count, count + miss):.1f}"
        for count in (50, 500)
        for side, miss in [("low", -40), ("high", 40)]
    ]
    options = {"a": (10, 20), "b": (1000, 950), "c": (20, 10), "d": (1000, 1050)}
    for letter, (count, prediction) in options.items():
        assert f"**{letter}** {count:,} hires, predicted as {prediction:,}." in TEXT
    assert f'q_dearest_miss = "{max(options, key=lambda k: extra(*options[k]))}"' in TEXT
