"""An explorer's controls as ipywidgets, and what stays of them when their kernel has gone."""

import base64
import gc
import html
from collections.abc import Callable, Mapping
from typing import Any

import ipywidgets as widgets
import traitlets

from linreg.explorers import Choice, Control, Slider, Ticks

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
ASLEEP = "This explorer is asleep. To wake it, run the cells from the top down to this one."
# Shown with the widget. It hides the saved picture, and swaps dead controls for the advice.
WITH_WIDGET = """<style>
.still-{id}, .linreg-explorer:not(.jupyter-widgets-disconnected) .linreg-asleep,
.linreg-explorer.jupyter-widgets-disconnected .linreg-controls,
.linreg-explorer.jupyter-widgets::before, .linreg-explorer .widget-html::before {{ display: none }}
</style><p class="linreg-asleep">{asleep}</p>"""
# Saved in the notebook. It hides the "model not found" that JupyterLab shows for a lost widget.
SAVED = """<style>
.jp-OutputArea:has(.still-{id}) .jp-OutputArea-output.jupyter-widgets {{ display: none }}
</style><div class="still-{id}"><p>{asleep}</p>
<img alt="{caption}" style="max-width:100%" src="data:image/png;base64,{picture}"></div>"""


def outputs(
    picture: Callable[..., bytes], still: bytes, caption: str, controls: Mapping[str, Control]
) -> list[dict[str, Any]]:
    """Two outputs, of which the student sees one: the live panel, or else the saved picture."""
    panel = _panel(picture, still, controls)
    view = {"version_major": 2, "version_minor": 0, "model_id": panel.model_id}
    saved = SAVED.format(
        id=panel.model_id,
        asleep=ASLEEP,
        caption=html.escape(caption),
        picture=base64.b64encode(still).decode(),
    )
    return [{WIDGET_VIEW: view, "text/plain": caption}, {"text/html": saved, "text/plain": ASLEEP}]


def _panel(picture: Callable[..., bytes], still: bytes, controls: Mapping[str, Control]) -> Any:
    inputs = {name: _widget(control) for name, control in controls.items()}
    image = widgets.Image(value=still, format="png", layout={"max_width": "98%"})

    def redraw(_change: object) -> None:
        image.value = picture(**{name: widget.value for name, widget in inputs.items()})

    for widget in inputs.values():
        widget.observe(redraw, "value")
        widget.add_class("linreg-controls")
    panel = widgets.VBox(layout={"align_items": "flex-start"}).add_class("linreg-explorer")
    advice = widgets.HTML(WITH_WIDGET.format(id=panel.model_id, asleep=ASLEEP))
    panel.children = [advice, *inputs.values(), image]
    # Otherwise the garbage collector stalls a drag now and then, to search every library.
    gc.collect()
    gc.freeze()
    return panel


def _widget(control: Control) -> Any:
    if isinstance(control, Ticks):
        return _ticks(control)
    common = {
        "description": control.label,
        "value": control.value,
        "style": {"description_width": "13em"},
        "layout": {"width": "min(42em, 98%)"},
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
    rows = widgets.Box(boxes, layout={"flex_flow": "row wrap"})
    group = widgets.VBox([widgets.Label(control.label), rows], layout={"width": "min(52em, 98%)"})
    group.add_traits(value=traitlets.List(list(control.value)))

    def collect(_change: object) -> None:
        group.value = [box.description for box in boxes if box.value]

    for box in boxes:
        box.observe(collect, "value")
    return group
