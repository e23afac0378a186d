"""An explorer's controls as ipywidgets."""

import gc
from collections.abc import Callable, Mapping
from typing import Any

import ipywidgets as widgets
import traitlets

from linreg.explorers import Choice, Control, Slider, Ticks


def panel(picture: Callable[..., bytes], still: bytes, controls: Mapping[str, Control]) -> Any:
    inputs = {name: _widget(control) for name, control in controls.items()}
    image = widgets.Image(value=still, format="png", layout={"max_width": "100%"})

    def redraw(_change: object) -> None:
        image.value = picture(**{name: widget.value for name, widget in inputs.items()})

    for widget in inputs.values():
        widget.observe(redraw, "value")
    # Otherwise the garbage collector stalls a drag now and then, to search every library.
    gc.collect()
    gc.freeze()
    return widgets.VBox([*inputs.values(), image], layout={"align_items": "flex-start"})


def _widget(control: Control) -> Any:
    if isinstance(control, Ticks):
        return _ticks(control)
    common = {
        "description": control.label,
        "value": control.value,
        "style": {"description_width": "13em"},
        "layout": {"width": "min(42em, 100%)"},
    }
    if isinstance(control, Choice):
        kind = widgets.SelectionSlider if control.slider else widgets.RadioButtons
        return kind(options=control.options, **common)
    assert isinstance(control, Slider)
    whole = all(isinstance(n, int) for n in (control.value, control.low, control.step))
    kind = widgets.IntSlider if whole else widgets.FloatSlider
    return kind(min=control.low, max=control.high, step=control.step, **common)


def _ticks(control: Ticks) -> Any:
    boxes = [
        widgets.Checkbox(o in control.value, description=o, indent=False, layout={"width": "8em"})
        for o in control.options
    ]
    grid = widgets.GridBox(boxes, layout={"grid_template_columns": "repeat(6, auto)"})
    group = widgets.VBox([widgets.Label(control.label), grid])
    group.add_traits(value=traitlets.List(list(control.value)))

    def collect(_change: object) -> None:
        group.value = [box.description for box in boxes if box.value]

    for box in boxes:
        box.observe(collect, "value")
    return group
