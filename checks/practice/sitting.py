"""A lesson's closing set or a timed mock, as the history has it."""

import math
import time
from dataclasses import dataclass
from functools import cached_property

from checks.bank.topic import Entry, entries_by_name
from checks.practice.history import Event, History


@dataclass
class Sitting:
    begun: Event
    history: History

    @property
    def id(self) -> str:
        return self.begun.sitting

    @property
    def is_mock(self) -> bool:
        return bool(self.begun.minutes)

    @cached_property
    def entries(self) -> list[Entry]:
        bank = entries_by_name()
        return [bank[name] for name in self.begun.plan.split() if name in bank]

    @property
    def events(self) -> list[Event]:
        return [each for each in self.history.events if each.sitting == self.id]

    @property
    def is_ended(self) -> bool:
        return any(each.what == "ended" for each in self.events)

    @property
    def minutes_left(self) -> int:
        """Rounded up, and by the clock, so that a restart does not stop it."""
        return max(0, math.ceil(self.begun.minutes - (time.time() - self.begun.at) / 60))

    @property
    def is_overdue(self) -> bool:
        return self.is_mock and not self.minutes_left

    @property
    def results(self) -> dict[str, Event]:
        """By question: in a mock the last answer, and otherwise the first try or help."""
        done = [each for each in self.events if each.what in ("tried", "helped")]
        return {each.question: each for each in (done if self.is_mock else reversed(done))}

    @property
    def counted(self) -> list[Event]:
        """For readiness. In a mock that was really sat, a question seen and left is a miss."""
        if not self.is_mock:
            return list(self.results.values())
        seen = {each.question: each for each in self.events if each.what == "drawn"}
        return list((seen | self.results).values()) if self.is_ended and self.results else []

    def next_after(self, last: Entry | None, may_stay: bool) -> Entry | None:
        """One that was skipped comes round again."""
        start = self.entries.index(last) + (not may_stay) if last in self.entries else 0
        answered = {each.question for each in self.events if each.what == "tried" or each.message}
        waiting = (*self.entries[start:], *self.entries[:start])
        return next((each for each in waiting if each.name not in answered), None)


def sittings_in(history: History) -> list[Sitting]:
    return [Sitting(each, history) for each in history.events if each.what == "begun"]
