"""The numbers and claims in notebook 1, recomputed without its solutions."""

import json
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.text import Text

from linreg import datasets
from linreg.explorers import features as explorer
from linreg.figures import features as figures

NOTEBOOK = Path(__file__).parents[2] / "source" / "01-features" / "features.ipynb"
CELLS = json.loads(NOTEBOOK.read_text(encoding="utf-8"))["cells"]
PROSE = "\n".join("".join(c["source"]) for c in CELLS if c["cell_type"] == "markdown")
PRINTED = "".join("".join(o.get("text", "")) for c in CELLS for o in c.get("outputs", []))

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


def model_answer(name):
    cell = next(c for c in CELLS if c["metadata"].get("nbgrader", {}).get("grade_id") == name)
    namespace = {}
    exec("".join(cell["source"]), namespace)
    return namespace[name]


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


def test_first_prediction():
    assert f"this line predicts {shown(np.polyval([-100, 15_000], -10))} MWh" in PROSE


def test_pencil_example(drawn):
    x, y = np.array([1, 2, 3]), np.array([1, 5, 3])
    (intercept, slope), rss = fit(np.c_[np.ones(3), x], y)
    dx, dy = (", ".join(f"{d:.0f}" for d in v - v.mean()) for v in (x, y))
    assert f"the means are {x.mean():.0f} and {y.mean():.0f}" in PROSE
    assert f"leaves $({dx})$ and $({dy})$" in PROSE
    assert f"= {slope:.0f}$, and the intercept is $3 - 1 \\times 2 = {intercept:.0f}$" in PROSE
    picture = drawn(figures.pencil_squares)
    assert f"θ = (0, 2)\nTotal area {sum((y - 2 * x) ** 2)}" in picture
    assert f"θ = ({intercept:.0f}, {slope:.0f})\nTotal area {rss:.0f}" in picture


def test_line_on_temperature_alone(drawn):
    theta, _ = fit(H[:, :2], DEMAND)
    misses = DEMAND - H[:, :2] @ theta
    assert theta.round(2).tolist() == [14_859.96, -168.85]
    assert misses.round().tolist() == [-818, 2_737, -1_634, -905, 621]
    assert f"intercept {theta[0]:,.2f} MWh, slope {theta[1]:.2f}" in PRINTED
    assert f"about {shown(-theta[1])} MWh more" in PROSE
    assert f"Day 2 is {shown(misses[1])} MWh above" in PROSE
    picture = drawn(figures.line_with_residuals)
    for day, miss in enumerate(misses, 1):
        assert f"day {day}\n{shown(miss, '+,.0f')}" in picture


def test_the_guess(drawn):
    predictions = H @ GUESS
    misses = DEMAND - predictions
    assert predictions.round().tolist() == [19_630, 17_635, 14_750, 14_000, 15_550]
    for day, prediction in enumerate(predictions, 1):
        assert f"day {day}: {shown(prediction)} MWh" in PRINTED
    assert f"falls {shown(misses[1])} MWh short" in PROSE
    assert np.abs(misses).argmax() == 1
    assert f"misses by only {shown(-misses[3])}" in PROSE
    assert f"RSS {misses @ misses:>10,.0f}" in PRINTED
    assert misses @ misses / fit(H[:, :2], DEMAND)[1] == pytest.approx(1 / 2, abs=0.03)
    assert f"total area {shown(misses @ misses)}" in drawn(figures.residual_squares)
    assert f"=  {shown(predictions[1])}" in drawn(figures.matrix_product)
    assert shown(GUESS[1] * TEMPERATURE[1], "+,.0f") in drawn(figures.waterfall)


def test_adding_the_calendar_cuts_the_slope_by_a_third(drawn):
    (_, alone), _ = fit(H[:, :2], DEMAND)
    theta, _ = fit(H, DEMAND)
    assert theta.round(2).tolist() == [13_726.48, -114.41, 2_562.35]
    assert "   ".join(f"θ{j} = {weight:,.2f}" for j, weight in enumerate(theta)) in PRINTED
    assert f"from {shown(alone, '.2f')} to {shown(theta[1], '.2f')}" in PROSE
    assert f"gets {shown(-theta[1])} MWh more" in PROSE
    assert 1 - theta[1] / alone == pytest.approx(1 / 3, abs=0.02)
    assert BUSINESS[TEMPERATURE.argsort()[:2]].all()
    assert f"θ₂ = {shown(theta[2])}" in drawn(figures.one_line_or_two)
    assert f"says about {shown(round(theta @ [1, -15, 1], -2))} MWh" in PROSE


def test_theta_2_against_the_gap_between_averages():
    theta, _ = fit(H, DEMAND)
    gap, warmer = (v[BUSINESS == 1].mean() - v[BUSINESS == 0].mean() for v in (DEMAND, TEMPERATURE))
    assert f"is {theta[2]:,.2f}." in PROSE
    assert f"about {shown(round(gap, -2))} MWh more than" in PROSE
    assert f"{-warmer:.1f} °C colder" in PROSE
    business, off = (shown(TEMPERATURE[flag == BUSINESS].mean(), ".1f") for flag in (1, 0))
    assert f"({business} against {off})" in PROSE
    assert f"remaining {shown(gap - theta[2])} MWh" in PROSE
    assert gap - theta[2] == pytest.approx(theta[1] * warmer)


def test_only_the_model_answer_survives_recoding():
    recoded = np.c_[H[:, :2], 1 - BUSINESS]
    weights, _ = fit(recoded, H @ GUESS)
    option = f"({', '.join(map(shown, weights))})"
    assert f"**{model_answer('q_coding')}** {option}" in PROSE
    assert PROSE.count(option) == 1


def test_wherever_the_sliders_come_to_rest_is_close_enough():
    intercepts, slopes, gaps = (
        np.arange(slider.low, slider.high + 1, slider.step) for slider in explorer.SLIDERS.values()
    )
    assert 4_000 in gaps
    rest = DEMAND - 4_000 * BUSINESS
    rss = ((rest - intercepts[:, None, None] - slopes[:, None] * TEMPERATURE) ** 2).sum(axis=2)
    _, resting = np.nonzero((rss == rss.min(axis=0)) & (rss == rss.min(axis=1, keepdims=True)))
    (_, best), _ = fit(H[:, :2], rest)
    assert model_answer("q_slope") == round(best)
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
    assert f"from {scores[0]} to {scores[1]}" in PROSE
    assert f"from {one[1]:.1f} to {two[1]:.1f} hires" in PROSE
    picture = drawn(figures.bike_lines, datasets.bikes())
    assert f"slope {one[1]:.1f} hires per °C, R² = {scores[0]}" in picture
    assert f"slope {two[1]:.1f} hires per °C, R² = {scores[1]}" in picture
    assert two[2] < 0
    assert (design @ two).min() < 0
    # The last question rests on the two features being nearly unrelated.
    assert abs(np.corrcoef(design[:, 1], design[:, 2])[0, 1]) < 0.05


def test_days_off_climb_faster(bikes):
    design, casual = bikes
    off, working = (
        fit(design[rows, :2], casual[rows])[0][1] for rows in (design[:, 2] == 0, design[:, 2] == 1)
    )
    assert f"days off gain {off:.0f} hires per °C and working days only {working:.0f}" in PROSE


def test_the_calendar_helps_on_unseen_days(bikes):
    design, casual = bikes
    scores = []
    for columns in (2, 3):
        theta, _ = fit(design[::2, :columns], casual[::2])
        scores.append(sum((casual[1::2] - design[1::2, :columns] @ theta) ** 2))
        assert f"unseen days {scores[-1] / 1e6:.1f} million" in PRINTED
    assert scores[1] < scores[0]
