"""What a check sees of dots and lines, however they were drawn."""

import numpy as np
import pytest
import seaborn as sns
from matplotlib.figure import Figure

from linreg.checks.diagnosis import sketch
from linreg.checks.encoding import decode, encode

X, Y = np.array([1.0, 2.0, 4.0]), np.array([-3.0, 5.0, 2.0])

DOTS = {
    "scatter": lambda ax: ax.scatter(X, Y),
    "markers": lambda ax: ax.plot(X, Y, "o"),
    "one at a time": lambda ax: [ax.scatter(x, y) for x, y in zip(X, Y, strict=True)],
    "seaborn, with a legend": lambda ax: sns.scatterplot(x=X, y=Y, hue=["a", "b", "a"], ax=ax),
}
ZERO_LINES = {
    "axhline": lambda ax: ax.axhline(0, linestyle="--"),
    "axline": lambda ax: ax.axline((0, 0), slope=0),
    "hlines": lambda ax: ax.hlines(0, 1, 4),
    "plot": lambda ax: ax.plot(X, np.zeros(3)),
}


def seen(*drawings):
    ax = Figure().subplots()
    for draw in drawings:
        draw(ax)
    return decode(encode(ax))


@pytest.mark.parametrize("dots", DOTS.values(), ids=DOTS)
def test_dots_are_points_and_no_line(dots):
    plot = seen(dots)
    assert np.array_equal(plot.points, np.column_stack([X, Y]))
    assert plot.lines == []


@pytest.mark.parametrize("scale", [1e-6, 1, 1e9])
@pytest.mark.parametrize("line", ZERO_LINES.values(), ids=ZERO_LINES)
def test_a_zero_line_is_recognised_at_any_scale(line, scale):
    plot = seen(line, lambda ax: ax.scatter(X, scale * Y))
    assert plot.has_line_at(0)
    assert not plot.has_line_at(scale)
    assert len(plot.points) == 3


def test_other_lines_are_no_zero_line():
    plot = seen(lambda ax: ax.axvline(0), lambda ax: ax.axhline(1), lambda ax: ax.plot(X, Y))
    assert not plot.has_line_at(0)
    assert plot.points.shape == (0, 2)
    assert np.array_equal(plot.lines[2], np.column_stack([X, Y]))


def test_plots_are_told_apart_by_their_dots_and_not_by_how_they_were_drawn():
    scattered = sketch(seen(DOTS["scatter"]))
    assert scattered == sketch(seen(lambda ax: ax.plot(X[::-1], Y[::-1], "x")))
    assert scattered != sketch(seen(lambda ax: ax.scatter(X, -Y)))
    assert scattered != sketch(seen(DOTS["scatter"], ZERO_LINES["axhline"]))


TICKS = {
    "automatic": lambda ax: ax.plot(1e4 * X, Y),
    "logarithmic": lambda ax: ax.semilogx(X, Y),
    "categories": lambda ax: ax.bar(["a", "b", "c"], Y),
    "numbers as names": lambda ax: ax.set_xticks(X, [7, 8, 9]),
    "along the top": lambda ax: ax.matshow(np.eye(3)),
    "heatmap": lambda ax: sns.heatmap(np.eye(3), xticklabels=[*"abc"], ax=ax),
    "hidden": lambda ax: ax.tick_params(labelbottom=False),
    "none": lambda ax: ax.set_xticks([]),
}


@pytest.mark.parametrize("draw", TICKS.values(), ids=TICKS)
def test_tick_labels_are_those_that_matplotlib_shows(draw):
    draw(ax := Figure().subplots())
    assert decode(encode(ax)).x_ticks == [label.get_text() for label in ax.get_xticklabels()]
