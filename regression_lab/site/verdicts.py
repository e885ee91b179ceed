"""Ask the real judge for its verdicts at build time, so that a page only looks one up."""

import bisect
import copy
import itertools
import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from checks.bench import Computation
from checks.display import LOOKS, as_html
from checks.exercise import Exercise
from checks.kinds import Choice, Number
from checks.kinds.comparison import rounding_of
from checks.learner import TITLES
from checks.plain import Observation

# Every set of ticks is judged, and their number doubles with each option.
MOST_TICKED_OPTIONS = 8


class Reply(NamedTuple):
    state: str
    title: str
    html: str


class Ranges(NamedTuple):
    """A number with `n` of the `edges` at or below it gets `replies[picks[n]]`."""

    edges: list[float]
    picks: list[int]
    replies: list[Reply]


def reply_to(exercise: Exercise, answer: object) -> Reply:
    verdict = exercise.check(answer)
    title = f"{LOOKS[verdict.state][0]} {TITLES[verdict.state]}"
    return Reply(verdict.state, title, as_html(verdict.message))


def option_replies(exercise: Exercise, kind: Choice) -> dict[str, Reply]:
    if kind.pick_all and len(kind.letters) > MOST_TICKED_OPTIONS:
        return {}
    sizes = range(1, len(kind.letters) + 1) if kind.pick_all else [1]
    picks = (each for size in sizes for each in itertools.combinations(kind.letters, size))
    return {"".join(letters): reply_to(exercise, ", ".join(letters)) for letters in picks}


def number_ranges(exercise: Exercise) -> Ranges | None:
    """None where the verdict need not go by ranges, as under an author's own rule."""
    kind = exercise.kind
    if type(kind) is not Number or exercise.rule:
        return None
    ways = [*exercise.other_right, *itertools.chain(*exercise.ways.values())]
    ways += [exercise.unmended] if exercise.unmended else []
    rights = list(_numbers([exercise.expected]))
    if not rights:
        return None
    declared = {*rights, *_numbers([_tried(exercise, way) for way in ways])}
    slips = [(value, slip) for slip in exercise.slips for value in _numbers([slip[1]])]
    # The judge's time goes on trying every slip, so this copy holds only those within reach.
    judge = copy.copy(exercise)
    judge.slips = []
    ask = _asker(judge, kind.decimals)
    edges, replies = _broad(ask, sorted(_near_edges(rights[0], declared, kind.decimals)))
    for value, reach in _spots({*declared, *(result for result, _ in slips)}):
        judge.slips = [slip for result, slip in slips if math.isclose(result, value, rel_tol=0.01)]
        low, high = (bisect.bisect_right(edges, value + side * reach) for side in (-1, 1))
        cuts = [value - reach, *edges[low:high], value + reach]
        asked = [(a + b) / 2 for a, b in itertools.pairwise(cuts)] if high > low else [value]
        if (found := [ask(each) for each in asked]) != replies[low : high + 1]:
            replies[low : high + 1] = [replies[low], *found, replies[high]]
            edges[low:high] = cuts
    distinct = list(dict.fromkeys(replies))
    return Ranges(edges, [distinct.index(reply) for reply in replies], distinct)


def _asker(judge: Exercise, decimals: int | None) -> Callable[[float], Reply]:
    """Likewise, the judge is shown only the mistakes whose results are near the number."""
    every, room = judge.ways, 2 * rounding_of(decimals) + 1e-6
    results = {way: [*_numbers([_tried(judge, way)])] for way in itertools.chain(*every.values())}

    def ask(number: float) -> Reply:
        is_near = partial(math.isclose, number, rel_tol=0.01, abs_tol=room)
        judge.ways = {
            mistake: [way for way in ways if all(map(is_near, results[way]))]
            for mistake, ways in every.items()
        }
        return reply_to(judge, number)

    return ask


def _tried(exercise: Exercise, way: Computation) -> Observation | None:
    try:
        return exercise.observed(way)
    except Exception:  # A starter's bug may be that it raises.
        return None


def _numbers(results: list[Observation | None]) -> Iterator[float]:
    for values in (each.get("values", ()) for each in results if each):
        if len(values) == 1 and isinstance(values[0], float) and abs(values[0]) < 1e300:
            yield values[0]


def _hair(value: float) -> float:
    return 1e-11 * (1 + abs(value))


def _near_edges(right: float, declared: set[float], decimals: int | None) -> Iterator[float]:
    """Where to ask: on each side of where a tolerance should end, and well beyond it.

    These guesses only save halvings. The replies alone decide where an edge is.
    """

    def reach(value: float, places: int | None = decimals) -> float:
        rounding = rounding_of(places) or 1e-6 * abs(value)
        return rounding + 1e-9 * (1 + abs(value))

    bands = {(value, reach(value)) for value in (*declared, -right)}
    for factor in (10, 100, 1000):
        bands.add((right * factor, min(reach(right), 0.02 * abs(right)) * factor))
        bands.add((right / factor, min(reach(right / factor), 0.02 * abs(right) / factor)))
    coarse = (round(right, places) for places in range(6 if decimals is None else decimals))
    bands |= {(value, reach(value, None)) for value in coarse}
    for (middle, half), side in itertools.product(bands, (-1, 1)):
        edge = middle + side * half
        yield from (edge - _hair(edge), edge + _hair(edge), edge + side * (half + 1e-6 * abs(edge)))


def _broad(ask: Callable[[float], Reply], asked: list[float]) -> tuple[list[float], list[Reply]]:
    """Wherever two neighbours get different replies, halve the gap until the edge is found."""
    edges: list[float] = []
    replies = [ask(asked[0])]

    def reach(low: float, high: float, reply: Reply) -> None:
        if reply == replies[-1]:
            return
        middle = (low + high) / 2
        if high - low <= 3 * _hair(middle):
            edges.append(middle)
            replies.append(reply)
        else:
            reach(low, middle, ask(middle))
            reach(middle, high, reply)

    for low, high in itertools.pairwise(asked):
        reach(low, high, ask(high))
    return edges, replies


def _spots(results: set[float]) -> Iterator[tuple[float, float]]:
    """A slip is named only for its own result, whole or rounded. The narrower come last."""
    for value in sorted(results):
        yield value, 1e-7 * abs(value) + 1e-10 * max(1, abs(value))
    rounded = {
        round(value, places)
        for value, places in itertools.product(results, range(7))
        if abs(round(value, places)) >= 10.0 ** (3 - places)
        and not math.isclose(round(value, places), value, rel_tol=1e-7)
    }
    for value in sorted(rounded):
        yield value, 1e-10 * max(1, abs(value))
    yield 0.0, 1e-300  # The judge takes no 0 for a rounding.
