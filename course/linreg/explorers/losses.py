"""Notebook 3's explorer: one stray reading against three losses."""

from matplotlib.figure import Figure

from linreg.explorers import Slider, explore
from linreg.figures.losses_spring import STYLES, draw_line, draw_readings, fitted_lines, readings


def draw(length: float, load: float, delta: float) -> Figure:
    data = readings(load, length)
    figure = Figure(figsize=(7, 4.2))
    ax = figure.add_axes((0.09, 0.12, 0.88, 0.69))
    draw_readings(ax, data)
    ax.set(xlim=(0, max(11, load + 1)), ylim=(0, max(14, length + 2)))
    ax.locator_params(nbins=5)
    for name, line in fitted_lines(data, delta).items():
        label = f"Huber, δ = {delta:.1f} cm" if name == "Huber" else name
        draw_line(ax, line, label, **STYLES[name])
    figure.legend(loc="upper left", bbox_to_anchor=(0.08, 1), handlelength=3)
    figure.text(0.97, 0.935, f"The stray: {load:g} kg, {length:.1f} cm", ha="right")
    return figure


def move_the_stray() -> None:
    explore(
        draw,
        "The spring's readings with the lines of least squared, absolute and Huber loss.",
        length=Slider("Stray's length (cm)", 1.8, 0.0, 40.0, 0.2),
        load=Slider("Stray's load (kg)", 10, 0, 50, 1),
        delta=Slider("δ (cm)", 1.0, 0.1, 10.0, 0.1),
    )
