"""The lessons' chart style, and charts with sliders."""

import base64
import inspect
import io
from collections.abc import Callable
from typing import Any

from checks.display import publish

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
PALETTE = ["#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9", "#000000"]
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def use_chart_style() -> None:
    """Give every later chart readable sizes and colour-blind-safe colours, "C0" to "C6"."""
    import matplotlib as mpl
    from cycler import cycler

    mpl.rcParams.update(
        {
            "axes.axisbelow": True,
            "axes.grid": True,
            "axes.prop_cycle": cycler(color=PALETTE),
            "axes.spines.right": False,
            "axes.spines.top": False,
            "axes.titlelocation": "left",
            "axes.titlesize": 11,
            "figure.dpi": 100,
            "figure.facecolor": "white",
            "figure.figsize": (7, 3.5),
            "grid.color": "#e6e6e6",
            "legend.frameon": False,
        }
    )


def explore(draw: Callable[..., None], panels: int = 1, **ranges: tuple[float, ...]) -> None:
    """Show `draw(ax, name=value, ...)` with a slider for each `name=(lowest, highest, step)`.

    Sliders start at the defaults of `draw`. Without widgets, that first picture stands still.
    """
    parameters = inspect.signature(draw).parameters
    defaults = {name: parameters[name].default for name in ranges}
    still = _picture(draw, panels, defaults)
    bundle: dict[str, Any] = {
        "image/png": base64.b64encode(still).decode(),
        "text/plain": "A chart with sliders",
    }
    try:
        import ipywidgets as widgets
    except ImportError:
        publish(bundle, {})
        print("No sliders here. To move the chart, change the numbers in the def line and rerun.")
        return
    image = widgets.Image(value=still, format="png")
    sliders: dict[str, Any] = {}

    def redraw(_change: object) -> None:
        image.value = _picture(draw, panels, {name: s.value for name, s in sliders.items()})

    for name, (lowest, highest, step) in ranges.items():
        whole = all(isinstance(number, int) for number in (lowest, highest, step))
        sliders[name] = (widgets.IntSlider if whole else widgets.FloatSlider)(
            value=defaults[name],
            min=lowest,
            max=highest,
            step=step,
            description=name.replace("_", " "),
            continuous_update=False,
            style={"description_width": "9em"},
            layout={"width": "32em", "max_width": "95%"},
        )
        sliders[name].observe(redraw, "value")
    box = widgets.VBox([*sliders.values(), widgets.Box([image])])
    # One output holds both, so a viewer that cannot run widgets shows the picture.
    view = {"version_major": 2, "version_minor": 0, "model_id": box.model_id}
    publish({**bundle, WIDGET_VIEW: view}, {})


def _picture(draw: Callable[..., None], panels: int, values: dict[str, float]) -> bytes:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5 + 2 * panels, 3.5), layout="constrained")
    draw(figure.subplots(1, panels), **values)
    png = io.BytesIO()
    figure.savefig(png, format="png")
    return png.getvalue()
