"""The bank's topics, and how a few questions are chosen from them."""

import difflib
import importlib
import itertools
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache

from checks.seeded.chance import Chance
from checks.seeded.variant import Seeded

# In the course's order. Each is a module of this package.
NAMES = (
    *("lines", "errors", "weights", "residuals", "forecasts", "features"),
    *("uncertainty", "tables", "validation", "descent", "preparation"),
)


class ChoiceError(ValueError):
    """A topic or a lesson that the bank does not have. The message lists those that it has."""


@dataclass(frozen=True)
class Entry:
    function: Seeded
    title: str
    topic: str
    lesson: int

    @property
    def name(self) -> str:
        return self.function.__name__


@dataclass
class Topic:
    summary: str
    entries: list[Entry] = field(default_factory=list)

    def question(self, title: str, lesson: int) -> Callable[[Seeded], Seeded]:
        def declare(function: Seeded) -> Seeded:
            topic = function.__module__.rpartition(".")[2]
            self.entries.append(Entry(function, title, topic, lesson))
            return function

        return declare


@cache
def topic_named(name: str) -> Topic:
    topic: Topic = importlib.import_module(f"checks.bank.{name}").topic
    return topic


def entries_in(wanted: Iterable[object] = NAMES) -> list[Entry]:
    """`wanted` has the names of topics, or the numbers of lessons."""
    everything = [entry for name in NAMES for entry in topic_named(name).entries]
    words = {re.sub(r"^0+(?=\d)", "", str(each).strip().lower()) for each in wanted}
    lessons = {str(entry.lesson) for entry in everything}
    for word in sorted(words - {*NAMES, *lessons}):
        nearest = difflib.get_close_matches(word, NAMES, n=1)
        guess = f" Did you mean {nearest[0]}?" if nearest else ""
        raise ChoiceError(
            f"There is no topic {word[:40]!r}.{guess} The topics are {', '.join(NAMES)}. "
            f"A lesson's number, from 1 to {len(lessons)}, also works."
        )
    return [entry for entry in everything if words & {entry.topic, str(entry.lesson)}]


@cache
def entries_by_name() -> dict[str, Entry]:
    return {entry.name: entry for entry in entries_in()}


def spread(entries: list[Entry], count: int, chance: Chance) -> list[Entry]:
    """As many from each lesson as can be, in the course's order."""
    mixed = chance.shuffled(entries)
    lessons = chance.shuffled(sorted({entry.lesson for entry in entries}))
    rounds = itertools.zip_longest(*([e for e in mixed if e.lesson == n] for n in lessons))
    chosen = [entry for entry in itertools.chain(*rounds) if entry][:count]
    return sorted(chosen, key=entries.index)
