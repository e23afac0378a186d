"""The numbers and claims in notebook 1, recomputed without its solutions."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text
from prose import Assignment
from scipy import stats

from linreg import datasets
from linreg.explorers import features as explorer
from linreg.figures import features as figures

LESSON = Assignment("01-features")

TEMPERATURE = np.array([-24.2, -10.9, -5, 0, 3])
BUSINESS = np.array([1, 1, 0, 0, 1])
DEMAND = np.array([18_128, 19_437, 14_070, 13_955, 14_974])
H = np.c_[np.ones(5), TEMPERATURE, BUSINESS]
GUESS = np.array([14_000, -150, 2_000])


def fit(H, y):
    theta, (rss,), *_ = np.linalg.lstsq(H, y, rcond=None)
    return theta, rss


def shown(value, spec=",.0f"):
    return format(value, spec).replace("-", "−")


def words_in(figure):
    return "\n".join(text.get_text() for text in figure.findobj(Text))


@pytest.fixture
def drawn(monkeypatch):
    """All the text in the picture that a function draws."""
    monkeypatch.setattr(plt, "show", lambda: None)

    def draw(function, *args):
        function(*args)
        return words_in(plt.gcf())

    yield draw
    plt.close("all")


@pytest.fixture(scope="module")
def bikes():
    table = datasets.bikes()
    design = np.c_[np.ones(len(table)), table.temperature, table.working_day == "yes"]
    return design, table.casual.to_numpy()


def test_the_opening_forecast_and_its_interval():
    theta, rss = fit(H, DEMAND)
    tomorrow = np.array([1, -15, 1])
    spread = np.sqrt(rss / 2 * (1 + tomorrow @ np.linalg.solve(H.T @ H, tomorrow)))
    forecast, margin = (
        shown(round(v, -2)) for v in (theta @ tomorrow, stats.t.ppf(0.975, 2) * spread)
    )
    LESSON.section(0).states(tomorrow[1], len(DEMAND))
    LESSON.section(1).states(tomorrow[1], 99.8, 92.5)  # the last two are quoted, for MNIST
    LESSON.section(11).states(tomorrow[1], forecast, forecast, margin, 95)


def test_first_prediction():
    prediction = shown(np.polyval([-100, 15_000], -10))
    LESSON.section(2).states(*["15,000"] * 3, 100, -100, -100, -10, prediction)


def test_pencil_example(drawn):
    x, y = np.array([1, 2, 3]), np.array([1, 5, 3])
    (intercept, slope), rss = fit(np.c_[np.ones(3), x], y)
    picture = drawn(figures.pencil_squares)
    assert f"θ = (0, 2)\nTotal area {sum((y - 2 * x) ** 2)}" in picture
    assert f"θ = ({intercept:.0f}, {slope:.0f})\nTotal area {rss:.0f}" in picture


def test_line_on_temperature_alone(drawn):
    theta, _ = fit(H[:, :2], DEMAND)
    misses = DEMAND - H[:, :2] @ theta
    assert theta.round(2).tolist() == [14_859.96, -168.85]
    assert misses.round().tolist() == [-818, 2_737, -1_634, -905, 621]
    x, y = np.array([1, 2, 3]), np.array([1, 5, 3])
    by_hand = map(shown, [*x, *y, x.mean(), y.mean(), *(x - x.mean()), *(y - y.mean())])
    LESSON.section(3).states(*by_hand, shown(-theta[1]), shown(misses[1]))
    LESSON.section(3).prints(*(shown(weight, ",.2f") for weight in theta))
    picture = drawn(figures.line_with_residuals)
    for day, miss in enumerate(misses, 1):
        assert f"day {day}\n{shown(miss, '+,.0f')}" in picture


def test_the_guess(drawn):
    predictions = H @ GUESS
    misses = DEMAND - predictions
    line_rss = fit(H[:, :2], DEMAND)[1]
    assert predictions.round().tolist() == [19_630, 17_635, 14_750, 14_000, 15_550]
    LESSON.section(4).states(*map(shown, GUESS), TEMPERATURE[1], 21)  # 21 is a subscript
    LESSON.section(4).prints(*map(shown, predictions))
    LESSON.section(6).states(shown(misses[1]))
    LESSON.section(6).prints(shown(misses @ misses), shown(line_rss))
    LESSON.exercise("why_ones").states(shown(DEMAND[3]))
    assert np.abs(misses).argmax() == 1
    assert misses @ misses / line_rss == pytest.approx(1 / 2, abs=0.03)
    assert f"total area {shown(misses @ misses)}" in drawn(figures.residual_squares)
    assert f"=  {shown(predictions[1])}" in drawn(figures.matrix_product)
    assert shown(GUESS[1] * TEMPERATURE[1], "+,.0f") in drawn(figures.waterfall)


def test_the_calendar_cuts_the_slope_by_a_third_and_its_weight_is_in_doubt(drawn):
    (_, alone), _ = fit(H[:, :2], DEMAND)
    theta, rss = fit(H, DEMAND)
    error = np.sqrt(rss / 2 * np.linalg.inv(H.T @ H)[2, 2])
    assert theta.round(2).tolist() == [13_726.48, -114.41, 2_562.35]
    LESSON.section(7).states(f"{alone:.2f}", f"{theta[1]:.2f}", *map(shown, [-theta[1], error]))
    LESSON.section(7).prints(*(shown(weight, ",.2f") for weight in theta))
    assert theta[2] < 2 * error
    assert 1 - theta[1] / alone == pytest.approx(1 / 3, abs=0.02)
    assert BUSINESS[TEMPERATURE.argsort()[:2]].all()
    assert f"θ₂ = {shown(theta[2])}" in drawn(figures.one_line_or_two)


def test_theta_2_against_the_gap_between_averages():
    theta, _ = fit(H, DEMAND)
    gap, warmer = (v[BUSINESS == 1].mean() - v[BUSINESS == 0].mean() for v in (DEMAND, TEMPERATURE))
    means = (f"{TEMPERATURE[flag == BUSINESS].mean():.1f}" for flag in (1, 0))
    LESSON.exercise("theta_2_meaning").states(
        f"{theta[2]:,.2f}",
        f"{-theta[1]:.2f}",
        shown(-theta[1]),
        *means,
        *[f"{-warmer:.1f}"] * 3,
        *map(shown, [theta[2], round(gap, -2), gap - theta[2]] * 2),
    )
    assert gap - theta[2] == pytest.approx(theta[1] * warmer)


def test_only_the_model_answer_survives_recoding():
    recoded = np.c_[H[:, :2], 1 - BUSINESS]
    weights, _ = fit(recoded, H @ GUESS)
    option = f"({', '.join(map(shown, weights))})"
    question = LESSON.exercise("q_coding").prose
    assert f"**{LESSON.answer('q_coding')}** {option}" in question
    assert question.count(option) == 1


def test_wherever_the_sliders_come_to_rest_is_close_enough():
    intercepts, slopes, gaps = (
        np.arange(slider.low, slider.high + 1, slider.step) for slider in explorer.SLIDERS.values()
    )
    assert 4_000 in gaps
    rest = DEMAND - 4_000 * BUSINESS
    rss = ((rest - intercepts[:, None, None] - slopes[:, None] * TEMPERATURE) ** 2).sum(axis=2)
    _, resting = np.nonzero((rss == rss.min(axis=0)) & (rss == rss.min(axis=1, keepdims=True)))
    (_, best), _ = fit(H[:, :2], rest)
    LESSON.exercise("q_slope").states("4,000", 10)
    assert LESSON.answer("q_slope") == round(best)
    assert np.abs(slopes[resting] - best).max() <= 10


@pytest.mark.parametrize("theta", [GUESS, (12_000, 0, 0), (16_000, -250, 4_500)])
def test_explorer_reports_rss(theta):
    picture = words_in(explorer.draw(*theta))
    assert f"RSS = {shown(sum((DEMAND - H @ theta) ** 2))}" in picture
    assert f"least possible is {shown(fit(H, DEMAND)[1])}" in picture


def test_bike_fits(bikes, drawn):
    design, casual = bikes
    (one, rss_one), (two, rss_two) = fit(design[:, :2], casual), fit(design, casual)
    scores = [f"{1 - rss / (len(casual) * casual.var()):.3f}" for rss in (rss_one, rss_two)]
    assert scores == ["0.338", "0.662"]
    LESSON.section(8).states(2011, *scores)
    LESSON.exercise("q_steady").states(f"{one[1]:.1f}", f"{two[1]:.1f}")
    picture = drawn(figures.bike_lines, datasets.bikes())
    assert f"slope {one[1]:.1f} hires per °C, R² = {scores[0]}" in picture
    assert f"slope {two[1]:.1f} hires per °C, R² = {scores[1]}" in picture
    assert two[2] < 0
    # The question rests on the two features being nearly unrelated.
    assert abs(np.corrcoef(design[:, 1], design[:, 2])[0, 1]) < 0.05


def test_the_calendar_nearly_halves_rss_on_later_months(bikes):
    design, casual = bikes
    later = datasets.bikes().month.isin(["Oct", "Nov", "Dec"]).to_numpy()
    scores = []
    for columns in (2, 3):
        theta, _ = fit(design[~later, :columns], casual[~later])
        scores.append(sum((casual[later] - design[later, :columns] @ theta) ** 2))
    LESSON.section(8).prints(*(f"{score / 1e6:.1f}" for score in scores))
    assert 0.5 < scores[1] / scores[0] < 0.6


def test_the_casual_residuals_fan_out_and_bend(bikes):
    design, casual = bikes
    fitted = design @ fit(design, casual)[0]
    low, middle, high = np.array_split((casual - fitted)[fitted.argsort()], 3)
    assert high.std() > 2 * low.std()
    assert middle.mean() < 0 < min(low.mean(), high.mean())
    assert fitted.min() < 0
    slopes = (fit(design[rows, :2], casual[rows])[0][1] for rows in design[:, 2] == [[0], [1]])
    LESSON.section(9).states(*map(shown, slopes))


def test_what_the_residuals_of_all_hires_support(bikes):
    design, table = bikes[0][:, :2], datasets.bikes()
    misses = table.hires - design @ fit(design, table.hires)[0]
    by_month = misses.groupby(table.month).mean()
    holds = {
        "a": misses[table.temperature.nlargest(10).index].mean() > 0,
        "b": by_month["Nov"] > by_month["Feb"],
        "c": -misses.min() > misses.max(),
        "d": abs(misses.autocorr()) < 0.2,
    }
    assert LESSON.answer("q_patterns") == "".join(filter(holds.get, holds))


def test_a_holiday_is_much_like_a_weekend(bikes):
    design, casual = bikes
    weekend = pd.date_range("2011-01-01", "2011-12-31").day_of_week >= 5
    working = design[:, 2] == 1
    levels = np.c_[~weekend & ~working, weekend, working]
    (slope, *heights), _ = fit(np.c_[design[:, 1], levels], casual)
    right = 20 * slope + np.array(heights)
    numbered, _ = fit(np.c_[design[:, :2], levels.argmax(axis=1)], casual)
    wrong = [numbered @ [1, 20, code] for code in range(3)]
    LESSON.section(10).prints(*map(shown, [*wrong, wrong[0], *right, right[1]]))
    LESSON.exercise("forecast_by_kind").states(20)
    assert 0.85 < right[0] / right[1] < 1
