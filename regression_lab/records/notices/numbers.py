"""Wrong answers that are right for a classmate's numbers, beyond what chance would give."""

import bisect
import math
import statistics
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from regression_lab.model.run import OwnQuestion, Score
from regression_lab.records.notices.classmates import Hand, Notices, among

FALSE_NOTICES = 0.01  # the most that chance alone is expected to give, in one lesson
MOST_DIGITS = 10
ROUNDED = 1e-6  # A number that may match by a greater chance than this was probably typed.


class Key(NamedTuple):
    right: list[float]
    hand: Hand


class Match(NamedTuple):
    evidence: str
    chance: float  # that this answer is any one classmate's by accident


def on_numbers(hands: list[Hand]) -> Notices:
    """Rounded numbers often agree by chance, so in a large class it takes several."""
    by_exercise: defaultdict[str, list[tuple[Hand, Score, OwnQuestion]]] = defaultdict(list)
    for hand in hands:
        for score in hand.run.scores:
            if score.own and score.own.right:
                by_exercise[score.exercise].append((hand, score, score.own))
    matches: defaultdict[tuple[Hand, Hand], list[Match]] = defaultdict(list)
    rounded = 0
    for name, answers in by_exercise.items():
        keys = sorted((Key(own.right, hand) for hand, _, own in answers), key=lambda k: k.right)
        # Where right answers are whole numbers, say, more decimals make a match no rarer.
        grain = statistics.median(_margin(key.right[0]) for key in keys)
        for hand, _, own in (
            each for each in answers if each[1].state == "wrong" and each[2].given
        ):
            margins = [min(_margin(number), own.tolerance) for number in own.given]
            pairs = dict(zip(own.given, margins, strict=True)).items()
            chance = math.prod(min(1, 4 * max(margin, grain) / abs(n)) for n, margin in pairs if n)
            rounded += chance > ROUNDED
            for other in _whose(own.given, margins, keys) if chance < 1 else ():
                matches[hand, other].append(Match(f"{name} is {own.given[0]:.10g}", chance))
    for (hand, other), found in matches.items():
        by_chance = math.prod(each.chance for each in found) * len(hands) * max(1, rounded)
        if by_chance < FALSE_NOTICES and (whose := among(hand, [other])):
            listed = "; ".join(each.evidence for each in found)
            yield hand, f"Not right for its own numbers, but right for those of {whose}: {listed}."


def _whose(given: list[float], margins: list[float], keys: list[Key]) -> Iterator[Hand]:
    low, high = (
        bisect.bisect(keys, given[0] + side * margins[0], key=lambda key: key.right[0])
        for side in (-1, 1)
    )
    for right, hand in keys[low:high]:
        pairs = zip(given, right, margins, strict=False)
        if len(right) == len(given) and all(abs(a - b) <= margin for a, b, margin in pairs):
            yield hand


def _margin(number: float) -> float:
    """How far it may have been rounded, to judge by its last digit."""
    digits, _, power = f"{number:.{MOST_DIGITS - 1}e}".partition("e")
    return 0.51 * 10.0 ** min(0, int(power) - len(digits.rstrip("0").partition(".")[2]))
