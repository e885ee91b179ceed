"""Collect what a cell shows, as text and small pictures, up to a limit."""

import base64
import contextlib
import io
import sys
from typing import Any

from regression_lab.model.run import Output
from regression_lab.notebook.handed import encodable
from regression_lab.runner.settings import CHARACTERS_A_CELL, PICTURES


class Outputs(io.TextIOBase):
    """Stands in for stdout and stderr as well."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self.pictures_left = PICTURES
        self.draws = True
        self.begin(wanted=False)

    def begin(self, wanted: bool) -> None:
        self.wanted, self.left_undrawn = wanted, False
        self._items: list[Output] = []
        self._printed: list[str] = []
        self._room = CHARACTERS_A_CELL + 1  # One more than is kept, so that the cut shows.

    def write(self, text: str) -> int:
        if self.wanted and self._room > 0 and text:
            self._printed.append(encodable(text[: self._room]))
            self._room -= len(text)
        return len(text)

    def close(self) -> None:
        """A student may close stdout; later cells still print."""

    def so_far(self) -> list[Output]:
        if self._printed:
            self._items.append(Output("text", "".join(self._printed)))
            self._printed = []
        return self._items

    def add(self, output: Output) -> None:
        self.so_far().append(output)

    def flush_figures(self) -> None:
        """Show and close the open figures, as a notebook does after each cell."""
        if not (plt := sys.modules.get("matplotlib.pyplot")):
            return
        for number in plt.get_fignums():
            self.left_undrawn = self.wanted and not self.draws
            if self.wanted and self.draws and self.pictures_left > 0:
                self.pictures_left -= 1
                figure, png = plt.figure(number), io.BytesIO()
                with contextlib.suppress(Exception):  # A chart that fails to draw costs no marks.
                    dpi = min(70, 800 / max(figure.get_size_inches()))
                    figure.savefig(png, format="png", dpi=dpi, bbox_inches=_with_labels(figure))
                    self.add(Output("png", base64.b64encode(png.getvalue()).decode()))
            plt.close(number)


def _with_labels(figure: Any) -> Any:
    """A fixed margin, since finding a tight one draws the figure twice."""
    return figure.bbox_inches.padded(0.2)
