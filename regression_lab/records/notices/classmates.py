"""One hand-in, among those that it is compared with."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from regression_lab.model.run import Run
from regression_lab.records.standing import Standing

MOST_NAMED = 3


@dataclass(eq=False)
class Hand:
    standing: Standing
    run: Run

    @cached_property
    def team(self) -> object:
        """The members of a group rightly hand in the same."""
        counting = self.standing.case.counting
        return (counting and counting.group) or self.standing.person


Notices = Iterator[tuple[Hand, str]]


def among(hand: Hand, hands: Iterable[Hand]) -> str:
    """The others, in words. Empty if there are none."""
    names = [each.standing.person.key for each in hands if each.team != hand.team]
    more = len(names) - MOST_NAMED
    return ", ".join(names[:MOST_NAMED]) + f" and {more} more" * (more > 0)
