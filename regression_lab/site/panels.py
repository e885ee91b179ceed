"""Find the gaps between a chart's panels, so that a phone can show one above the other."""

import itertools
import re

import numpy as np
from PIL import Image

NARROWEST_PANEL = 150  # pixels; a label or a colour bar is narrower
NARROWEST_GAP = 5  # Less is a space between the letters of a title over both panels.


class Ink:
    """The columns of pixels in which any of some pictures, all of one size, has a mark."""

    def __init__(self) -> None:
        self._marked = np.zeros(1, dtype=bool)

    def add(self, picture: Image.Image) -> "Ink":
        self._marked = self._marked | (np.asarray(picture.convert("L")).min(axis=0) < 240)
        return self

    def cuts(self) -> list[int]:
        columns = self._marked.tobytes()
        panels = re.finditer(rb"\x01{%d,}" % NARROWEST_PANEL, columns)
        cuts = []
        for left, right in itertools.pairwise(panels):
            between = columns[left.end() : right.start()]
            if b"\x00" * NARROWEST_GAP not in between:
                return []
            # An axis's label stands about as far from its numbers as from the panel before it.
            cuts.append(left.end() + min(4, len(between) - len(between.lstrip(b"\x00"))))
        return cuts
