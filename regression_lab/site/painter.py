"""Paint many like figures. Ticks are half of a figure's cost, so each axis is painted once."""

from functools import partial
from typing import Any, cast

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from PIL import Image


class Painter:
    def __init__(self, like: Figure) -> None:
        # A renderer remembers the size of each text, so the figures share these.
        size = *map(round, like.bbox.size), like.dpi
        self._sheet, self._film = (cast(Any, RendererAgg)(*size) for _ in range(2))
        self._painted: dict[str, np.ndarray] = {}

    def paint(self, figure: Figure) -> Image.Image:
        panels: list[Any] = [panel for panel in figure.axes if panel.name == "rectilinear"]
        for axis in (axis for panel in panels for axis in (panel.xaxis, panel.yaxis)):
            axis.draw = partial(self._paste, axis)
        self._sheet.clear()
        figure.draw(self._sheet)
        return Image.fromarray(np.asarray(self._sheet.buffer_rgba())).convert("RGB")

    def _paste(self, axis: Any, sheet: Any) -> None:
        if (look := _look_of(axis)) not in self._painted:
            self._film.clear()
            type(axis).draw(axis, self._film)
            self._painted[look] = np.asarray(self._film.buffer_rgba())[::-1].copy()
        sheet.draw_image(sheet.new_gc(), 0, 0, self._painted[look])


def _look_of(axis: Any) -> str:
    """What decides its pixels. Only a tick that exists already can have a style of its own."""
    panel = axis.axes
    look = [axis.axis_name, axis.get_visible(), panel.bbox.bounds, axis.get_scale()]
    look += [axis.get_view_interval().tolist(), axis.get_label_position(), axis.labelpad]
    spines = (spine for spine in panel.spines.values() if spine.axis is axis)
    look += [spine.get_spine_transform().transform((0, 0)).tolist() for spine in spines]
    for which, ticker in (("major", axis.major), ("minor", axis.minor)):
        places = list(ticker.locator())
        look += [places, ticker.formatter.format_ticks(places), ticker.formatter.get_offset()]
        look.append(axis.get_tick_params(which))
    for text in (axis.label, *(tick.label1 for tick in axis.majorTicks)):
        look += [text.get_text(), text.get_color(), text.get_alpha(), text.get_visible()]
        look += [text.get_rotation(), text.get_horizontalalignment(), text.get_position()]
        look.append(hash(text.get_fontproperties()))
    for line in (tick.gridline for tick in axis.majorTicks):
        look += [line.get_visible(), line.get_color(), line.get_linewidth(), line.get_linestyle()]
    return repr(look)
