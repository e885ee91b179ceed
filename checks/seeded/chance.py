"""Random draws that one seed repeats on every numpy and every system."""

import hashlib
from collections.abc import Iterable
from typing import TypeVar

import numpy as np

from checks.bench import AuthorError
from checks.kinds.comparison import Floats

Item = TypeVar("Item")


class RedrawError(Exception):
    """These numbers make a poor question, so it starts again with others."""


class Chance:
    """numpy promises never to change `RandomState`. It promises no such thing of `default_rng`."""

    def __init__(self, seed: str) -> None:
        digest = hashlib.sha256(seed.encode(errors="replace")).digest()
        self._state = np.random.RandomState(np.frombuffer(digest, "<u4"))
        self.picked: list[object] = []

    def whole(self, low: int, high: int) -> int:
        """Both ends are possible."""
        return low + int(self._state.random_sample() * (high - low + 1))

    def number(self, low: float, high: float, decimals: int = 1) -> float:
        return round(float(self._state.uniform(low, high)), decimals)

    def uniform(self, low: float, high: float, size: int) -> Floats:
        return self._state.uniform(low, high, size)

    def normal(self, size: int, spread: float = 1) -> Floats:
        return self._state.normal(0, spread, size)

    def pick(self, items: Iterable[Item]) -> Item:
        listed = _in_order(items)
        self.picked.append(item := listed[self.whole(0, len(listed) - 1)])
        return item

    def shuffled(self, items: Iterable[Item]) -> list[Item]:
        listed = _in_order(items)
        mixed = [listed[at] for at in np.argsort(self.uniform(0, 1, len(listed)))]
        self.picked.append(tuple(mixed))
        return mixed

    def require(self, condition: object) -> None:
        if not condition:
            raise RedrawError


def _in_order(items: Iterable[Item]) -> list[Item]:
    if isinstance(items, set | frozenset):
        raise AuthorError("a set has another order in each Python. Pick from a list")
    return list(items)
