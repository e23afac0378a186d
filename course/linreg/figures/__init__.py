"""The lessons' pictures, one module a notebook. Importing this package sets the course's style."""

import matplotlib as mpl
from cycler import cycler
from matplotlib import pyplot as plt
from matplotlib.ticker import FuncFormatter

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
BLUE = "#0072b2"
ORANGE = "#e69f00"
GREEN = "#009e73"
RED = "#d55e00"
PURPLE = "#cc79a7"
SKY = "#56b4e9"
GREY = "#6b6b6b"
INK = "#222222"


def thousands() -> FuncFormatter:
    """Tick labels such as 14,000."""
    return FuncFormatter(lambda value, _: f"{value:,.0f}".replace("-", "−"))


# With matplotlib 3.8, a notebook shows no figure until the cell after the backend has loaded.
if mpl.__version_info__ < (3, 9):
    plt.switch_backend(mpl.get_backend())

mpl.rcParams.update(
    {
        "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREEN, RED, PURPLE, SKY]),
        "axes.axisbelow": True,
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlelocation": "left",
        "axes.titlesize": 11,
        "axes.titleweight": "bold",
        "figure.dpi": 100,
        # Opaque, so that the labels read in a dark theme too.
        "figure.facecolor": "white",
        "figure.figsize": (7, 4),
        "font.size": 10,
        "grid.color": "#e6e6e6",
        "legend.frameon": False,
    }
)
