"""Run a lesson's given cells, and draw the chart of each `explore` call at its sliders' stops."""

import gc
import inspect
import io
import itertools
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PIL import Image

from checks.charts import use_chart_style
from checks.lesson import Lesson
from checks.quiet import unnoticed
from checks.script import STAND_INS
from regression_lab.build.source import Part
from regression_lab.build.tracing import without_magics
from regression_lab.errors import LabError
from regression_lab.site.panels import Ink
from regression_lab.site.stops import numbers_near, stops_of

Draw = Callable[..., None]


class Sliders(NamedTuple):
    """`frames` has a PNG for each mix of stops, the last slider's changing fastest.

    A frame is empty where `draw` raised. `cuts` are the columns that part the panels.
    `titles` has each frame's, since they often hold a score and are too small on a phone.
    """

    stops: dict[str, list[float]]
    start: dict[str, float]
    frames: list[bytes]
    cuts: list[int]
    titles: list[str]


def sliders_of(lesson: Lesson, parts: list[Part], most_frames: int) -> dict[int, list[Sliders]]:
    """By the part that shows them."""
    found: dict[int, list[Sliders]] = {}

    def explore(draw: Draw, panels: int = 1, **ranges: tuple[float, ...]) -> None:
        parameters = inspect.signature(draw).parameters
        start = {name: parameters[name].default for name in ranges}
        stops = stops_of(ranges, start, numbers_near(parts, at), most_frames)
        gc.freeze()  # Each figure sets off a collection, which need not walk the libraries.
        with unnoticed():
            found.setdefault(at, []).append(_drawn(draw, panels, stops, start))
        gc.unfreeze()

    given = {at: part for at, part in enumerate(parts) if part.role == "given"}
    if not any("explore" in part.text for part in given.values()):
        return found
    variables = {**STAND_INS, "explore": explore, "use_chart_style": use_chart_style}
    variables["__name__"] = "lesson"
    mpl.use("agg")
    with unnoticed(), mpl.rc_context(), lesson.script.beside_data():
        for at in given:
            try:
                exec(without_magics(given[at].text), variables)
            except Exception as error:
                raise LabError(f"{given[at].place()}: this cell raises {error!r}.") from error
    return found


def _drawn(
    draw: Draw, panels: int, stops: dict[str, list[float]], start: dict[str, float]
) -> Sliders:
    figure_at = partial(_figure, draw, panels)
    ends = ({name: values[end] for name, values in stops.items()} for end in (0, -1))
    places = _places(figure_at, panels, [start, *ends])
    frames, titles, ink = [], [], Ink()
    # A renderer remembers the size of each text, so the frames share one.
    canvas: Any = _blank(panels).canvas
    renderer = canvas.get_renderer()
    for values in itertools.product(*stops.values()):
        png, title = io.BytesIO(), ""
        with suppress(Exception):  # The page then says so, as the notebook does.
            renderer.clear()
            figure = figure_at(dict(zip(stops, values, strict=True)), places)
            figure.draw(renderer)
            title = _title(figure)
            picture = Image.fromarray(np.asarray(renderer.buffer_rgba())).convert("RGB")
            ink.add(picture)
            picture.quantize(128, Image.Quantize.FASTOCTREE).save(png, "PNG")
        frames.append(png.getvalue())
        titles.append(title)
    return Sliders(stops, start, frames, ink.cuts(), titles)


def _title(figure: Figure) -> str:
    titles = (panel.get_title(side) for panel in figure.axes for side in ("left", "center"))
    return " · ".join(" ".join(title.split()) for title in titles if title)


def _blank(panels: int) -> Figure:
    figure = Figure(figsize=(5 + 2 * panels, 3.5), dpi=100, facecolor="white")
    FigureCanvasAgg(figure)
    return figure


def _figure(draw: Draw, panels: int, values: Mapping[str, float], places: list[Bbox]) -> Figure:
    figure = _blank(panels)
    figure.set_layout_engine("none" if places else "constrained")
    axes: Any = figure.subplots(1, panels)
    for panel, place in zip(figure.axes, places, strict=False):
        panel.set_position(place)
    draw(axes, **values)
    return figure


def _places(
    figure_at: Callable[..., Figure], panels: int, samples: list[dict[str, float]]
) -> list[Bbox]:
    """One layout for all frames halves the time, and keeps the axes still under the slider."""
    layouts = []
    for values in samples:
        with suppress(Exception):
            figure: Any = figure_at(values, [])
            if len(figure.axes) != panels:  # A colour bar, say, needs a layout of its own.
                return []
            figure.get_layout_engine().execute(figure)
            layouts.append([panel.get_position(original=True).extents for panel in figure.axes])
    return [
        Bbox.from_extents(max(lefts), max(bottoms), min(rights), min(tops))
        for lefts, bottoms, rights, tops in (
            zip(*panel, strict=True) for panel in zip(*layouts, strict=True)
        )
    ]
