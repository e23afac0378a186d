"""Notebook 2's numbers, recomputed without its model solutions."""

import math
from fractions import Fraction
from pathlib import Path

import nbformat
import numpy as np
import pytest
from scipy.stats import zscore

from linreg import datasets
from linreg.examples import days, pencil
from linreg.explorers import render
from linreg.explorers import solvers as explorer
from linreg.figures import solvers as figures
from linreg.figures.solvers_bowl import FIVE_DAY_START, five_day_bowl, pencil_bowl, remaining

NOTEBOOK = nbformat.read(Path(__file__).parents[2] / "source/02-solvers/solvers.ipynb", 4)
PROSE = "\n".join(c.source for c in NOTEBOOK.cells if c.cell_type == "markdown").replace("−", "-")
PRINTED = "".join(o.get("text", "") for c in NOTEBOOK.cells for o in c.get("outputs", []))


def best(H, y):
    return np.linalg.lstsq(H, y, rcond=None)[0]


def with_ones(X):
    return np.c_[np.ones(len(X)), X]


def slopes(H, y, theta):
    return 2 * (H @ theta - y) @ H


def walk(H, y, start, rate, steps):
    path = [np.array(start, dtype=float)]
    for _ in range(steps):
        path.append(path[-1] - rate * slopes(H, y, path[-1]))
    return np.array(path)


def exact_fit(H, y):
    """Gauss-Jordan elimination in fractions, on the data as written in decimals."""
    table = np.array([[Fraction(str(value)) for value in row] for row in np.c_[H, y].tolist()])
    system = (table.T @ table)[:-1]
    for i in range(len(system)):
        pivot_row = system[i] / system[i, i]
        system -= np.outer(system[:, i], pivot_row)
        system[i] = pivot_row
    return system[:, -1]


def test_the_pencil_example_by_hand():
    x, y = pencil.x, pencil.y
    assert rf"$\sum x={x.sum():g}$, $\sum x^2={x @ x:g}$, $\sum y={y.sum():g}$" in PROSE
    assert rf"$\sum xy={x @ y:g}$" in PROSE
    intercept, slope = exact_fit(pencil.H, y)
    least = np.sum((y - float(intercept) - float(slope) * x) ** 2)
    assert rf"$\theta=({intercept},{slope})$, where RSS is {least:g}" in PROSE
    assert pencil_bowl().height([pencil.guess, [1, 1]]) == pytest.approx([11, least])
    assert "residuals are $({:g},{:g},{:g})$".format(*(y - 2 * x)) in PROSE
    assert "get $({:g},{:g})$".format(*slopes(pencil.H, y, pencil.guess)) in PROSE


def test_the_pencil_residuals_are_perpendicular_to_the_columns():
    misses = pencil.y - pencil.H @ [1, 1]
    assert r"{{pmatrix}}{:g}\\{:g}\\{:g}\end".format(*misses) in PROSE
    assert not (misses @ pencil.H).any()
    assert rf"(1,2,3)\cdot(1,2,3)={pencil.x @ pencil.x:g}$" in PROSE


def test_steps_on_the_pencil_example():
    path = walk(pencil.H, pencil.y, pencil.guess, 0.05, 300)
    lengths = [math.hypot(*slopes(pencil.H, pencil.y, point)) for point in path]
    steps = next(k for k, length in enumerate(lengths) if length < 0.001)
    assert f"{steps} steps, ending" in PRINTED
    assert f"needed {steps} steps" in PROSE


@pytest.mark.parametrize(
    ("rate", "low", "high"), [(0.0005, 7, 11), (0.05, 6, 6.1), (0.061, 99, 999)]
)
def test_the_three_rates_crawl_arrive_and_diverge(rate, low, high):
    path = walk(pencil.H, pencil.y, pencil.guess, rate, 60)
    assert pencil_bowl().path(pencil.guess, rate, 60) == pytest.approx(path)
    assert low < np.sum((pencil.y - pencil.H @ path[-1]) ** 2) < high


def test_celsius_beside_fahrenheit():
    combined = f"{best(days.H, days.y)[1]:.2f} MWh per °C"
    assert combined in PROSE.replace("$", "")
    assert PRINTED.count(f"combined {combined}") == 2
    twice = np.c_[days.H, 1.8 * days.x + 32]
    assert twice @ [-32, -1.8, 0, 1] == pytest.approx(0, abs=1e-12)


def test_the_certified_weights_are_the_exact_ones():
    for H, y, certified in figures.hard_problems().values():
        assert exact_fit(H, y).astype(float) == pytest.approx(certified, rel=1e-14, abs=0)


def test_the_longley_figures():
    H, y, _ = figures.hard_problems()["Longley"]
    theta = exact_fit(H, y)
    assert rf"\theta_0={float(theta[0]):.8f}$ and $\theta_1={float(theta[1]):.13f}$" in PROSE
    misses = [
        sum(Fraction(str(h)) * weight for h, weight in zip(row, theta, strict=True)) - int(target)
        for row, target in zip(H.tolist(), y, strict=True)
    ]
    total = sum((int(target) - Fraction(int(y.sum()), len(y))) ** 2 for target in y)
    assert f"R^2={float(1 - sum(miss**2 for miss in misses) / total):.15f}" in PROSE


def test_the_digits_that_each_routine_keeps():
    longley, wampler, dollars = (
        figures.count_digits(lambda H, y: (H.T @ H, H.T @ y), *problem)
        for problem in figures.hard_problems().values()
    )
    assert "`solve` keeps about 7 digits and `lstsq` about 11" in PROSE
    assert "keep about 4, 6 and 9" in PROSE
    # The digits vary by BLAS, and the lesson warns of a digit or two.
    assert [longley["solve"], longley["lstsq"]] == pytest.approx([7, 11], abs=2.5)
    assert list(wampler.values()) == pytest.approx([4, 6, 9], abs=2.5)
    assert dollars["lstsq"] < 1 < 4 < dollars["solve"]


def test_the_bars_agree_with_numpy_s_own_routines():
    for H, y, exact in figures.hard_problems().values():
        A, b = H.T @ H, H.T @ y
        bars = figures.count_digits(lambda H, y: (H.T @ H, H.T @ y), H, y, exact)
        for name, weights in ("inv", np.linalg.inv(A) @ b), ("solve", np.linalg.solve(A, b)):
            # NumPy and SciPy may be built on different BLAS libraries.
            assert bars[name] == pytest.approx(-np.log10(abs(weights / exact - 1).max()), abs=2.5)


def test_rescaling_rescues_longley_in_dollars():
    H, y, exact = figures.hard_problems()["Longley, GNP in dollars"]
    sizes = H.max(axis=0)
    assert np.linalg.matrix_rank(H) < np.linalg.matrix_rank(H / sizes) == H.shape[1]
    assert best(H / sizes, y) / sizes == pytest.approx(exact, rel=1e-8, abs=0)


def test_the_five_days_standardised():
    mean, std, z = days.X.mean(axis=0), days.X.std(axis=0), zscore(days.X)
    assert f"mean {mean[0]:.2f} and standard deviation {std[0]:.2f}" in PROSE
    assert f"business day has {mean[1]:.1f} and {std[1]:.2f}" in PROSE
    assert f"-24.2 °C becomes {z[0, 0]:.2f}, and a business day's 1 becomes {z[0, 1]:.2f}" in PROSE


@pytest.mark.parametrize(
    ("standardised", "rate", "steps", "percent"), [(False, 0.0012, 30, 73), (True, 0.05, 7, 1)]
)
def test_the_pictured_paths_are_those_of_descent(standardised, rate, steps, percent):
    H = with_ones(zscore(days.x) if standardised else days.x)
    path, bowl = walk(H, days.y, FIVE_DAY_START, rate, steps), five_day_bowl(standardised)
    assert bowl.path(FIVE_DAY_START, rate, steps) == pytest.approx(path)
    assert round(remaining(bowl, path)[-1]) == percent


@pytest.mark.parametrize(("copies", "answer"), [(1, 0.1), (10, 0.01)])
def test_only_one_rate_arrives_in_one_step(copies, answer):
    H, y = with_ones(zscore(np.tile(days.x, copies))), np.tile(days.y, copies)
    ends = {rate: walk(H, y, FIVE_DAY_START, rate, 1)[-1] for rate in explorer.RATES}
    assert [rate for rate, end in ends.items() if np.allclose(end, best(H, y))] == [answer]


def test_raw_bike_columns_need_over_a_million_steps():
    bikes = datasets.bikes()
    H, y = with_ones(bikes[["temperature", "humidity", "wind"]]), bikes.hires.to_numpy()
    values, vectors = np.linalg.eigh(H.T @ H)
    highest_stable_rate = 1 / values[-1]
    gentlest_slope = abs(vectors[:, 0] @ slopes(H, y, np.zeros(4)))
    assert gentlest_slope * (1 - 2 * highest_stable_rate * values[0]) ** 1_000_000 > 0.001
    assert "within a million steps" in PROSE


def test_july_on_its_own_scaler_averages_the_year():
    bikes, weather = datasets.bikes(), ["temperature", "humidity", "wind"]
    weights = best(with_ones(zscore(bikes[weather].to_numpy())), bikes.hires)
    july = bikes.loc[bikes.day.between(182, 212), weather].to_numpy()
    assert np.mean(with_ones(zscore(july)) @ weights) == pytest.approx(bikes.hires.mean())


def test_the_full_batch_overtakes_by_the_third_epoch():
    bikes = datasets.bikes()
    H = with_ones(zscore(bikes[["temperature", "humidity", "wind"]].to_numpy()))
    y, shuffler = bikes.hires.to_numpy(), np.random.default_rng(0)

    def distances(size, rate):
        theta = np.zeros(4)
        for _ in range(10):
            for rows in np.split(shuffler.permutation(len(y)), range(size, len(y), size)):
                theta = walk(H[rows], y[rows], theta, rate, 1)[-1]
            yield math.dist(theta, best(H, y))

    full, small = list(distances(365, 0.001)), list(distances(16, 0.005))
    assert np.less(full, small).tolist() == [False] * 2 + [True] * 8
    assert "overtakes them by epoch 3" in PROSE


def test_which_weights_share_the_trench_of_two_runs():
    x = np.array([1, 2, 4])
    H = np.c_[np.ones(3), 2 * x, 3 * x]
    y = H @ [2, 0, 4] + [2, -3, 1]
    assert not slopes(H, y, [2, 0, 4]).any()
    assert not slopes(H, y, [2, 6, 0]).any()
    options = {"a": (2, 3, 2), "b": (4, 6, 4), "c": (2, 12, -4), "d": (2, 0, 0)}
    assert all(f"**{letter}** {theta}" in PROSE for letter, theta in options.items())
    level = "".join(letter for letter, theta in options.items() if not slopes(H, y, theta).any())
    assert any(f'q_two_runs = "{level}"' in cell.source for cell in NOTEBOOK.cells)


def test_the_costs():
    def direct(m, n):
        return m * n**2 + Fraction(n**3, 3)

    assert f"about {round(direct(1_000, 10) / 1_000)} thousand operations" in PROSE
    assert f"take {2 * 1_000 * 10 * 200 / 1e6:.1f} million" in PROSE
    few, many = (max(n for n in range(999) if direct(m, n) <= 400 * m * n) for m in (10**3, 10**6))
    assert f"from {few} features to {many}" in PROSE
    tall, wide = direct(10**6, 10), direct(10**3, 10**5)
    assert f"about {round(tall / 10**6)} million operations" in PROSE
    assert wide > 10**6 * tall


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("rate", "steps", "temperature", "verdict"),
    [
        (min(explorer.RATES), 1, "standardised", "99.9% of"),
        (0.1, 1, "standardised", "0.0% of"),
        (0.2, explorer.MOST_STEPS, "standardised", "100.0% of"),
        (0.0014, 1, "raw", "Diverging"),
        (max(explorer.RATES), explorer.MOST_STEPS, "raw", "Diverging"),
    ],
)
def test_the_explorer_at_its_extremes(rate, steps, temperature, verdict):
    figure = explorer.draw(rate, steps, temperature)
    render(figure)
    assert figure.axes[1].get_title("left").startswith(verdict)
