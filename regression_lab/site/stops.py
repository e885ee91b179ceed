"""Choose the values at which a slider's chart is drawn, since every step would be too many.

A reader must be able to reach what the text names, and yet not find an answer by its odd stop.
"""

import itertools
import re
from collections.abc import Mapping
from typing import NamedTuple

from regression_lab.build.source import Part
from regression_lab.site.prose import HEADING

NUMBER = re.compile(r"(?<![\w.])([-−] ?)?(\d+(?:\.\d+)?)(?!,?\d|%)")
CAPTION = re.compile(r"^\*Chart:.*", re.MULTILINE)  # It tells only of the starting picture.
FOLD = re.compile(r"<details>.*?</details>", re.DOTALL)
ROUND_STRIDES = [first * 10**power for power in range(9) for first in (1, 2, 3, 4, 5)]
COVER = 4  # steps on each side of a threshold


class Near(NamedTuple):
    shown: str
    folded: str


def text_near(parts: list[Part], at: int) -> Near:
    """The two paragraphs above a cell, then those below it, down to the next heading."""
    above = next((part.text for part in reversed(parts[:at]) if part.role == "text"), "")
    before = HEADING.split(above)[-1].strip().split("\n\n")[-2:]
    below = "\n".join(part.text for part in parts[at:] if part.role == "text")
    after = CAPTION.sub("", HEADING.split(below)[0])
    return Near(" ".join([*before, FOLD.sub("", after)]), " ".join(FOLD.findall(after)))


def stops_of(
    ranges: Mapping[str, tuple[float, ...]],
    defaults: Mapping[str, float],
    near: Near,
    most_frames: int,
) -> dict[str, list[float]]:
    every = {name: _steps(*limits) for name, limits in ranges.items()}
    stops = {}
    room = most_frames if len(every) > 1 else max(2, most_frames // 2)
    # A slider with few steps leaves the more for the others.
    for done, name in enumerate(sorted(every, key=lambda name: len(every[name]))):
        steps, left = every[name], len(every) - done
        share = max(2, int(room ** (1 / left) + 1e-9))
        named = _named(steps, near.shown)
        wanted = list(dict.fromkeys([defaults[name], *named, *_cover(steps, named)]))
        if len(wanted) > len({defaults[name], *named}):
            share = max(share, min(len(wanted) + 2, room // 3 ** (left - 1)))
        # Where a fold names several sliders, each one's value follows its name.
        own = "".join(re.split(rf"\b{name}\b", near.folded, maxsplit=1)[1:])
        answer = next(iter(_named(steps, f"{own} {near.folded}")), None)
        stops[name] = _thinned(steps, wanted[: max(1, share - 2)], answer, share)
        room //= len(stops[name])
    return {name: stops[name] for name in ranges}


def _steps(lowest: float, highest: float, step: float) -> list[float]:
    count = int((highest - lowest) / step + 1e-9) + 1
    return [round(lowest + at * step, 10) + 0 for at in range(count)]


def _named(steps: list[float], text: str) -> list[float]:
    offered = {value: value for value in steps}  # A whole-number slider gives no 3.0.
    numbers = (-float(digits) if minus else float(digits) for minus, digits in NUMBER.findall(text))
    return [offered[value] for value in numbers if value in offered]


def _cover(steps: list[float], named: list[float]) -> list[float]:
    """One step and then the next, as in "at 24 it holds, at 25 it fails", hide among others."""
    for low, high in itertools.pairwise(map(steps.index, named)):
        if high == low + 1:
            return steps[max(0, low - COVER) : high + COVER + 1]
    return []


def _thinned(steps: list[float], kept: list[float], answer: float | None, most: int) -> list[float]:
    """`kept`, and the finest even row that fits: through the answer, or else of round values."""
    if answer is None:
        kept = list(dict.fromkeys([*kept, steps[-1], steps[0]]))[:most]
        step = steps[1] - steps[0] if len(steps) > 1 else 1
        rows = ([v for v in steps if round(v / step) % stride == 0] for stride in ROUND_STRIDES)
    else:
        at = steps.index(answer)
        rows = (steps[at % stride :: stride] for stride in range(1, len(steps) + 1))
    fitting = (stops for row in rows if len(stops := {*kept, *row}) <= most)
    return sorted(next(fitting, kept))
