"""Notebook 2's numbers, recomputed without its model solutions."""

import math
from fractions import Fraction

import numpy as np
import pytest
from prose import Assignment
from scipy.optimize import minimize_scalar
from scipy.stats import zscore

from linreg import datasets
from linreg.examples import days, pencil
from linreg.explorers import render
from linreg.explorers import solvers as explorer
from linreg.figures import solvers as figures
from linreg.figures.solvers_bowl import FIVE_DAY_START, five_day_bowl, pencil_bowl, remaining

LESSON = Assignment("02-solvers")
FACTOR = -2  # in every derivative of RSS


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
    theta = exact_fit(pencil.H, y).astype(float)
    misses = y - pencil.H @ theta
    assert not (misses @ pencil.H).any()
    assert pencil_bowl().height([pencil.guess, theta]) == pytest.approx([11, misses @ misses])
    sums = [x.sum(), x @ x, y.sum(), x @ y]
    # The sums come once alone and once in the equations, where Σx is in both.
    values = [*x, *y, *sums, *sums, x.sum(), x @ x, *theta, misses @ misses, misses[-1], FACTOR]
    LESSON.section(1).states(*(f"{value:g}" for value in values))
    at_the_guess = [*pencil.guess, *(y - 2 * x), *slopes(pencil.H, y, pencil.guess), FACTOR]
    LESSON.exercise("rss_gradient").states(*(f"{value:g}" for value in at_the_guess))


def test_steps_on_the_pencil_example():
    path = walk(pencil.H, pencil.y, pencil.guess, 0.05, 300)
    lengths = [math.hypot(*slopes(pencil.H, pencil.y, point)) for point in path]
    steps = next(k for k, length in enumerate(lengths) if length < 0.001)
    LESSON.exercise("gradient_descent").states(0.001)
    LESSON.section(4).states(60, steps, FACTOR)
    LESSON.section(4).prints(steps)


def test_halving_every_step_blows_up_and_then_freezes():
    theta, scores = pencil.guess, []
    for step in range(300):
        theta = walk(pencil.H, pencil.y, theta, 0.5**step, 1)[-1]
        scores.append(np.sum((pencil.y - pencil.H @ theta) ** 2))
    assert max(scores) > 1e8
    assert scores[60] == pytest.approx(scores[-1])
    LESSON.section(4).prints(f"{scores[0]:,.1f}", f"{scores[-1]:,.1f}")


@pytest.mark.parametrize(
    ("rate", "low", "high"), [(0.0005, 7, 11), (0.05, 6, 6.1), (0.061, 99, 999)]
)
def test_the_three_rates_crawl_arrive_and_diverge(rate, low, high):
    path = walk(pencil.H, pencil.y, pencil.guess, rate, 60)
    assert pencil_bowl().path(pencil.guess, rate, 60) == pytest.approx(path)
    assert low < np.sum((pencil.y - pencil.H @ path[-1]) ** 2) < high


def test_celsius_beside_fahrenheit():
    combined = f"{best(days.H, days.y)[1]:.2f}"
    LESSON.section(2).states(1.8, 1.8, 1.8, 32, 32, combined)
    LESSON.section(4).prints(combined, combined)
    twice = np.c_[days.H, 1.8 * days.x + 32]
    assert twice @ [-32, -1.8, 0, 1] == pytest.approx(0, abs=1e-12)


def test_the_certified_weights_are_the_exact_ones():
    for H, y, certified in figures.hard_problems().values():
        assert exact_fit(H, y).astype(float) == pytest.approx(certified, rel=1e-14, abs=0)


def test_the_digits_that_each_routine_keeps():
    H, y, _ = figures.hard_problems()["Longley"]
    theta = exact_fit(H, y)
    misses = [
        sum(Fraction(str(h)) * weight for h, weight in zip(row, theta, strict=True)) - int(target)
        for row, target in zip(H.tolist(), y, strict=True)
    ]
    total = sum((int(target) - Fraction(int(y.sum()), len(y))) ** 2 for target in y)
    r_squared = float(1 - sum(miss**2 for miss in misses) / total)
    on_longley, on_wampler = [7, 11], [4, 6, 9]
    LESSON.section(3).states(16, 20, f"{r_squared:.15f}", *on_longley, *on_wampler)
    LESSON.section(3).prints(f"{float(theta[0]):.8f}", f"{float(theta[1]):.13f}")

    longley, wampler, dollars = (
        figures.count_digits(lambda H, y: (H.T @ H, H.T @ y), *problem)
        for problem in figures.hard_problems().values()
    )
    # The digits vary by BLAS, as the lesson warns.
    assert [longley["solve"], longley["lstsq"]] == pytest.approx(on_longley, abs=2.5)
    assert list(wampler.values()) == pytest.approx(on_wampler, abs=2.5)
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
    sizes = np.abs(H).max(axis=0)
    assert np.linalg.matrix_rank(H) < np.linalg.matrix_rank(H / sizes) == H.shape[1]
    assert best(H / sizes, y) / sizes == pytest.approx(exact, rel=1e-8, abs=0)


def test_the_five_days_standardised():
    mean, std, z = days.X.mean(axis=0), days.X.std(axis=0), zscore(days.X)
    LESSON.exercise("fit_scaler").states(f"{mean[0]:.2f}", f"{mean[1]:.1f}", *std.round(2))
    LESSON.exercise("standardize").states(days.x[0], *z[0].round(2))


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


def test_the_one_step_question_asks_about_ten_copies():
    LESSON.exercise("q_rate").states(10, 10 * len(days.y))
    assert LESSON.answer("q_rate") == 0.01


def test_raw_bike_columns_need_over_a_million_steps():
    bikes = datasets.bikes()
    H, y = with_ones(bikes[["temperature", "humidity", "wind"]]), bikes.hires.to_numpy()
    values, vectors = np.linalg.eigh(H.T @ H)
    highest_stable_rate = 1 / values[-1]
    gentlest_slope = abs(vectors[:, 0] @ slopes(H, y, np.zeros(4)))
    assert gentlest_slope * (1 - 2 * highest_stable_rate * values[0]) ** 1_000_000 > 0.001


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
    LESSON.section(6).states(
        16, 16, len(y), len(y), round(len(y) / 16), np.less(full, small).argmax() + 1
    )


@pytest.mark.parametrize(("start", "finds_the_year"), [(4, True), (14, False), (20, False)])
def test_only_one_wave_finds_the_seasons(start, finds_the_year):
    bikes = datasets.bikes()
    years, degrees = (bikes.day.to_numpy() - 15) / 365, bikes.temperature.to_numpy()

    def least_rss(speed):
        return np.linalg.lstsq(with_ones(np.cos(speed * years)), degrees, rcond=None)[1][0]

    nearest = minimize_scalar(least_rss, bracket=(start, start + 0.1))
    LESSON.section(7).prints(start, f"{nearest.fun:,.0f}")
    assert (abs(nearest.x - 2 * np.pi) < 0.3) == finds_the_year


def test_which_weights_share_the_trench_of_two_runs():
    x = np.array([1, 2, 4])
    H = np.c_[np.ones(3), 2 * x, 3 * x]
    y = H @ [2, 0, 4] + [2, -3, 1]
    assert not slopes(H, y, [2, 0, 4]).any()
    assert not slopes(H, y, [2, 6, 0]).any()
    question = LESSON.exercise("q_two_runs").prose.replace("−", "-")
    options = {"a": (2, 3, 2), "b": (4, 6, 4), "c": (2, 12, -4), "d": (2, 0, 0)}
    assert all(f"**{letter}** {theta}" in question for letter, theta in options.items())
    level = "".join(letter for letter, theta in options.items() if not slopes(H, y, theta).any())
    assert LESSON.answer("q_two_runs") == level


def test_the_costs():
    def direct(m, n):
        return m * n**2 + Fraction(n**3, 3)

    few, many = (max(n for n in range(999) if direct(m, n) <= 400 * m * n) for m in (10**3, 10**6))
    solving, descending = round(direct(1_000, 10) / 1_000), 2 * 1_000 * 10 * 200 / 1e6
    LESSON.section(8).states("1,000", 10, solving, 200, f"{descending:.1f}", few, many)
    assert many == pytest.approx(2 * 200, rel=0.01)  # the recap's "twice the steps"
    tall, wide = direct(10**6, 10), direct(10**3, 10**5)
    gigabytes = 8 * (10**5) ** 2 // 10**9
    LESSON.exercise("wide_and_tall").states(
        10, *[11] * 3, *["1,000", "100,000"] * 3, gigabytes, round(tall / 10**6)
    )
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
