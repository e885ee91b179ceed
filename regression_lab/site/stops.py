"""Choose the values at which a slider's chart is drawn, since every step would be too many."""

import re
from collections.abc import Mapping

from regression_lab.build.source import Part
from regression_lab.site.prose import HEADING

NUMBER = re.compile(r"(?<![\w.])([-−] ?)?(\d+(?:\.\d+)?)(?!,?\d|%)")
CAPTION = re.compile(r"^\*Chart:.*", re.MULTILINE)  # It tells only of the starting picture.
STRIDES = [first * 10**power for power in range(9) for first in (1, 2, 3, 4, 5)]


def numbers_near(parts: list[Part], at: int) -> list[float]:
    """Those in the two paragraphs above a cell, then those below it, down to the next heading."""
    above = next((part.text for part in reversed(parts[:at]) if part.role == "text"), "")
    below = "\n".join(part.text for part in parts[at:] if part.role == "text")
    before = HEADING.split(above)[-1].strip().split("\n\n")[-2:]
    found = NUMBER.findall(" ".join([*before, CAPTION.sub("", HEADING.split(below)[0])]))
    return [-float(digits) if minus else float(digits) for minus, digits in found]


def stops_of(
    ranges: Mapping[str, tuple[float, ...]],
    defaults: Mapping[str, float],
    named: list[float],
    most_frames: int,
) -> dict[str, list[float]]:
    """Each slider has its start, then what the text names, then its ends and round values."""
    steps = {name: _steps(*limits) for name, limits in ranges.items()}
    stops = {}
    room = most_frames if len(steps) > 1 else max(2, most_frames // 2)
    # A slider with few steps leaves the more for the others.
    for done, name in enumerate(sorted(steps, key=lambda name: len(steps[name]))):
        share = max(2, int(room ** (1 / (len(steps) - done)) + 1e-9))
        stops[name] = _thinned(steps[name], defaults[name], named, share)
        room //= len(stops[name])
    return {name: stops[name] for name in ranges}


def _steps(lowest: float, highest: float, step: float) -> list[float]:
    count = int((highest - lowest) / step + 1e-9) + 1
    return [round(lowest + at * step, 10) + 0 for at in range(count)]


def _thinned(steps: list[float], start: float, named: list[float], most: int) -> list[float]:
    offered = {value: value for value in steps}  # A whole-number slider gives no 3.0.
    wanted = [start, *(offered[value] for value in named if value in offered)]
    kept = list(dict.fromkeys(wanted))[: max(1, most - 2)]
    kept = list(dict.fromkeys([*kept, steps[-1], steps[0]]))[:most]
    step = steps[1] - steps[0] if len(steps) > 1 else 1
    for stride in STRIDES:
        stops = {*kept, *(value for value in steps if round(value / step) % stride == 0)}
        if len(stops) <= most:
            return sorted(stops)
    return sorted(kept)
