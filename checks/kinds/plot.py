"""A chart, judged by the points on it and not by how it looks."""

import sys
from dataclasses import dataclass
from typing import Any

import numpy as np

from checks.kinds.base import Kind, Problem
from checks.kinds.comparison import Floats
from checks.plain import MOST_VALUES, Observation, describe


@dataclass
class Points:
    """Stands for a labelled chart of these points, in a reference or a mistake."""

    x: Any
    y: Any


@dataclass
class Plot(Kind):
    """A matplotlib chart with both axes labelled. It may show more, such as a line at zero."""

    noun = "a chart: the `ax` that you drew on"

    def observe(self, answer: object) -> Observation:
        if isinstance(answer, Points):
            points = np.column_stack([answer.x, answer.y]).astype(float)
            return {"is": "plot", "panels": [{"layers": [points.tolist()], "labelled": True}]}
        panels = _axes_of(answer)
        if panels is None:
            return describe(answer)
        return {"is": "plot", "panels": [_panel(axes) for axes in panels]}

    def read(self, seen: Observation, like: Observation | None) -> list[tuple[Floats, bool]]:
        """Each set of points that could be the answer, and whether its axes are labelled."""
        self.expect(seen, "plot")
        candidates = []
        for panel in seen["panels"]:
            layers = [np.array(layer, dtype=float).reshape(-1, 2) for layer in panel["layers"]]
            finite = (layer[np.isfinite(layer).all(axis=1)] for layer in layers)
            candidates += [(points, panel["labelled"]) for points in finite if len(points)]
        if not candidates:
            raise Problem("empty chart", "Nothing is drawn on this chart yet.")
        return candidates

    def compare(self, got: list[tuple[Floats, bool]], wanted: list[tuple[Floats, bool]]) -> None:
        right = wanted[0][0]
        matches = [labelled for points, labelled in got if _same_points(points, right)]
        if any(matches):
            return
        if matches:
            raise Problem(
                "axes not labelled",
                "The points are right. Now label both axes, with `ax.set(xlabel=..., ylabel=...)`.",
            )
        if any(_same_points(points[:, ::-1], right) for points, _ in got):
            raise Problem("axes swapped", "The two axes are the wrong way round.")
        if any(_same_points(points * [1, -1], right) for points, _ in got):
            raise Problem("sign flipped", "The chart is upside down. Check your subtraction.")
        if all(len(points) != len(right) for points, _ in got):
            raise Problem("wrong shape", "The number of points is wrong. Which rows did you plot?")
        across = any(_same_points(points[:, :1], right[:, :1]) for points, _ in got)
        axis = "vertical" if across else "horizontal"
        raise Problem("wrong values", f"The {axis} axis does not show what the task asks for.")


def _axes_of(answer: Any) -> list[Any] | None:
    """The panels behind a Figure, an Axes, or what a plotting call returned."""
    artists = sys.modules.get("matplotlib.artist")
    items = list(answer[:20]) if isinstance(answer, list | tuple) else [answer]
    if isinstance(answer, np.ndarray):
        items = list(answer.flat[:20])
    if not artists or not items or not all(isinstance(item, artists.Artist) for item in items):
        return None
    found = (item.axes if isinstance(item.axes, list) else [item.axes] for item in items)
    return list(dict.fromkeys(axes for group in found for axes in group if axes))


def _panel(axes: Any) -> dict[str, Any]:
    clouds = [c.get_offsets() for c in axes.collections if type(c).__name__ == "PathCollection"]
    bars = [
        [(bar.get_x() + bar.get_width() / 2, bar.get_height()) for bar in group]
        for group in axes.containers
        if type(group).__name__ == "BarContainer"
    ]
    clouds += [line.get_xydata() for line in axes.lines if line.get_linestyle() == "None"]
    lines = [line.get_xydata() for line in axes.lines if line.get_linestyle() != "None"]
    # Groups of dots that were drawn one by one may be one answer.
    layers = [*clouds, *lines, *bars, *([np.ma.vstack(clouds)] if len(clouds) > 1 else [])]
    x_label = axes.get_xlabel() or axes.figure.get_supxlabel()
    y_label = axes.get_ylabel() or axes.figure.get_supylabel()
    return {
        "layers": [
            np.ma.filled(np.ma.asarray(layer, dtype=float), np.nan).tolist()
            for layer in layers
            if len(layer) < MOST_VALUES / 10
        ],
        "labelled": bool(x_label.strip(" .") and y_label.strip(" .")),
    }


def _same_points(got: Floats, wanted: Floats) -> bool:
    """Equal in any order, to a thousandth of the chart: finer than the eye can tell."""
    if got.shape != wanted.shape:
        return False
    span = np.ptp(wanted, axis=0) + 1e-9
    # Sorting each axis and a diagonal tolerates ties and rounding, yet notices a wrong pairing.
    views = [np.column_stack([p / span, (p / span).mean(axis=1)]) for p in (got, wanted)]
    return bool(np.abs(np.sort(views[0], axis=0) - np.sort(views[1], axis=0)).max() <= 1e-3)
