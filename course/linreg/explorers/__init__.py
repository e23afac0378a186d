"""Pictures with controls, one module a notebook."""

import importlib.util
import io
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.figure import Figure

from linreg.checks.notices import grading


@dataclass(frozen=True)
class Slider:
    label: str
    value: float
    low: float
    high: float
    step: float


@dataclass(frozen=True)
class Choice:
    """One of several options, on buttons or, for a long scale, on a slider."""

    label: str
    value: Any
    options: Sequence[Any]
    slider: bool = False


@dataclass(frozen=True)
class Ticks:
    """Any number of options. The picture receives the ticked ones as a list."""

    label: str
    value: Sequence[str]
    options: Sequence[str]


Control = Slider | Choice | Ticks


def render(figure: Figure) -> bytes:
    picture = io.BytesIO()
    figure.savefig(picture, format="png", pil_kwargs={"compress_level": 1})
    return picture.getvalue()


def explore(draw: Callable[..., Figure], caption: str, **controls: Control) -> None:
    """Show `draw(**values)` under its controls. Where widgets do not run, the picture stays."""
    if grading():
        return
    from IPython.display import display

    still = render(draw(**{name: control.value for name, control in controls.items()}))
    # Stored notebooks are run with LINREG_STILL set: a widget does not outlive its kernel.
    if importlib.util.find_spec("ipywidgets") and not os.environ.get("LINREG_STILL"):
        from linreg.explorers.widgets import outputs

        bundles = outputs(lambda **values: render(draw(**values)), still, caption, controls)
    else:
        bundles = [{"text/plain": caption, "image/png": still}]
    for bundle in bundles:
        display(bundle, raw=True)
