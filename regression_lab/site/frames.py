"""Run a lesson's given cells, and draw the chart of each `explore` call at its sliders' stops."""

import inspect
import io
import itertools
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import matplotlib as mpl
import matplotlib.style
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
from regression_lab.files import digest_of
from regression_lab.site.painter import Painter
from regression_lab.site.panels import Ink
from regression_lab.site.stops import stops_of, text_near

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
    folder: str


class Layout(NamedTuple):
    """With no `places`, each figure finds its own."""

    places: list[Bbox]
    title_height: float | None


def folder_of(frames: list[bytes]) -> str:
    return f"charts/{digest_of(' '.join(map(digest_of, frames)))[:16]}"


def sliders_of(lesson: Lesson, parts: list[Part], most_frames: int) -> dict[int, list[Sliders]]:
    """By the part that shows them."""
    found: dict[int, list[Sliders]] = {}

    def explore(draw: Draw, panels: int = 1, **ranges: tuple[float, ...]) -> None:
        parameters = inspect.signature(draw).parameters
        start = {name: parameters[name].default for name in ranges}
        stops = stops_of(ranges, start, text_near(parts, at), most_frames)
        with unnoticed():
            found.setdefault(at, []).append(_drawn(draw, panels, stops, start))

    given = {at: part for at, part in enumerate(parts) if part.role == "given"}
    if not any("explore" in part.text for part in given.values()):
        return found
    variables = {**STAND_INS, "explore": explore, "use_chart_style": use_chart_style}
    variables["__name__"] = "lesson"
    mpl.use("agg")
    # The builder's own matplotlibrc has no say in the frames.
    with unnoticed(), matplotlib.style.context("default"), lesson.script.beside_data():
        for at in given:
            try:
                exec(without_magics(given[at].text), variables)
            except Exception as error:
                raise LabError(f"{given[at].place()}: this cell raises {error!r}.") from error
    return found


def _drawn(
    draw: Draw, panels: int, stops: dict[str, list[float]], start: dict[str, float]
) -> Sliders:
    ends = ({name: values[end] for name, values in stops.items()} for end in (0, -1))
    layout = _layout(draw, panels, [start, *ends])
    frames, titles, ink, painter = [], [], Ink(), Painter(_blank(panels))
    for values in itertools.product(*stops.values()):
        png, title = io.BytesIO(), ""
        with suppress(Exception):  # The page then says so, as the notebook does.
            figure = _figure(draw, panels, dict(zip(stops, values, strict=True)), layout)
            picture, title = painter.paint(figure), _title(figure)
            ink.add(picture)
            picture.quantize(128, Image.Quantize.FASTOCTREE).save(png, "PNG")
        frames.append(png.getvalue())
        titles.append(title)
    return Sliders(stops, start, frames, ink.cuts(), titles, folder_of(frames))


def _title(figure: Figure) -> str:
    titles = (panel.get_title(side) for panel in figure.axes for side in ("left", "center"))
    return " · ".join(" ".join(title.split()) for title in titles if title)


def _blank(panels: int) -> Figure:
    figure = Figure(figsize=(5 + 2 * panels, 3.5), dpi=100, facecolor="white")
    FigureCanvasAgg(figure)
    return figure


def _figure(draw: Draw, panels: int, values: Mapping[str, float], layout: Layout) -> Figure:
    figure = _blank(panels)
    figure.set_layout_engine("none" if layout.places else "constrained")
    with mpl.rc_context({"axes.titley": layout.title_height}):
        axes: Any = figure.subplots(1, panels)
        for panel, place in zip(figure.axes, layout.places, strict=False):
            panel.set_position(place)
        draw(axes, **values)
    return figure


def _layout(draw: Draw, panels: int, samples: list[dict[str, float]]) -> Layout:
    """One layout for all frames halves the time, and keeps the axes still under the slider."""
    free, extents, heights = Layout([], mpl.rcParams["axes.titley"]), [], []
    for values in (each for at, each in enumerate(samples) if each not in samples[:at]):
        with suppress(Exception):
            figure: Any = _figure(draw, panels, values, free)
            if len(figure.axes) != panels:  # A colour bar, say, needs a layout of its own.
                return free
            figure.get_layout_engine().execute(figure)
            extents.append([panel.get_position(original=True).extents for panel in figure.axes])
            heights += [panel.title.get_position()[1] for panel in figure.axes]
    if not extents:
        return free
    starts, ends = np.max(extents, axis=0)[:, :2], np.min(extents, axis=0)[:, 2:]
    return Layout([Bbox(corners) for corners in np.stack([starts, ends], axis=1)], max(heights))
