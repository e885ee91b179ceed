"""Random draws that one seed repeats on every numpy and every system."""

import hashlib
from collections.abc import Iterable
from typing import TypeVar

import numpy as np

from checks.kinds.comparison import Floats

Item = TypeVar("Item")


class RedrawError(Exception):
    """These numbers make a poor question, so it starts again with others."""


class Chance:
    """numpy promises never to change `RandomState`. It promises no such thing of `default_rng`."""

    def __init__(self, seed: str) -> None:
        digest = hashlib.sha256(seed.encode(errors="replace")).digest()
        self._state = np.random.RandomState(np.frombuffer(digest, "<u4"))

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
        listed = list(items)
        return listed[self.whole(0, len(listed) - 1)]

    def shuffled(self, items: Iterable[Item]) -> list[Item]:
        listed = list(items)
        return [listed[at] for at in np.argsort(self.uniform(0, 1, len(listed)))]

    def require(self, condition: object) -> None:
        if not condition:
            raise RedrawError
