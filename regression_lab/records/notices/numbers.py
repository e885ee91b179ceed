"""Wrong answers that are right for a classmate's numbers, beyond what chance would give."""

import bisect
import math
import statistics
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from regression_lab.model.run import OwnQuestion, Score
from regression_lab.records.notices.classmates import Hand, Notices, among

MOST_DIGITS = 10
MOST_STEPS = 10_000
LEAST_SPREAD = 0.5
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
        grain = statistics.median(_grain(key.right[0]) for key in keys[:: len(keys) // 20 + 1])
        spread = _spread([key.right[0] for key in keys])
        for hand, score, own in answers:
            if own.given and score.state == "wrong" and not score.has_cause:
                margins = [min(_margin(number), own.tolerance) for number in own.given]
                rounded += _chance(own.given, margins, grain, spread) > ROUNDED
                for key in _matching(own.given, margins, keys):
                    chance = _chance(own.given, margins, _grain(key.right[0]), spread)
                    match = Match(f"{name} is {own.given[0]:.10g}", chance)
                    matches[hand, key.hand] += [match] * (chance < 1)
    # The chances are overestimates. A large class, whose notices cost more to read, gets a low bar.
    bar = min(0.1, 2 / len(hands))
    for (hand, other), found in matches.items():
        by_chance = math.prod(each.chance for each in found) * len(hands) * max(1, rounded)
        if by_chance < bar and (whose := among(hand, [other])):
            listed = "; ".join(each.evidence for each in found)
            yield hand, f"Not right for its own numbers, but right for those of {whose}: {listed}."


def _spread(rights: list[float]) -> float:
    """How widely the class's right answers lie, as a share of their size."""
    logs = sorted(math.log(abs(each)) for each in rights if each) or [0]
    return max(LEAST_SPREAD, 2 * (logs[3 * len(logs) // 4] - logs[len(logs) // 4]))


def _chance(given: list[float], margins: list[float], grain: float, spread: float) -> float:
    distinct = dict(zip(given, margins, strict=True)).items()
    widths = (2 * max(margin, grain) / abs(number) for number, margin in distinct if number)
    return math.prod(min(1, width / spread) for width in widths)


def _grain(right: float) -> float:
    """A count, or a share of 50 rows, has few possible values, however many digits it shows."""
    fraction = Fraction(right).limit_denominator(MOST_STEPS)
    return 0.5 / fraction.denominator if math.isclose(fraction, right, rel_tol=1e-13) else 0


def _matching(given: list[float], margins: list[float], keys: list[Key]) -> Iterator[Key]:
    low, high = (
        bisect.bisect(keys, given[0] + side * margins[0], key=lambda key: key.right[0])
        for side in (-1, 1)
    )
    for key in keys[low:high]:
        pairs = zip(given, key.right, margins, strict=False)
        if len(key.right) == len(given) and all(abs(a - b) <= margin for a, b, margin in pairs):
            yield key


def _margin(number: float) -> float:
    """How far it may have been rounded, to judge by its last digit."""
    digits, _, power = f"{number:.{MOST_DIGITS - 1}e}".partition("e")
    return 0.51 * 10.0 ** min(0, int(power) - len(digits.rstrip("0").partition(".")[2]))
