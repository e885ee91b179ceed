"""What a learner has tried, in a file that is only added to, a line of JSON at a time."""

import contextlib
import json
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path

from checks.display import show

FILE = "practice_history.jsonl"


@dataclass(frozen=True)
class Event:
    """`what` is "drawn", "tried" or "helped" of a question, or "begun" or "ended" of a sitting."""

    what: str
    question: str = ""
    seed: str = ""
    sitting: str = ""
    is_right: bool = False
    source: str = ""  # an answer's cell, or the arguments of a mock
    message: str = ""
    plan: str = ""  # a sitting's questions, with spaces between
    lesson: int = 0  # that a set closes
    minutes: float = 0.0  # that a mock allows
    at: float = field(default_factory=time.time)


class History:
    def __init__(self, folder: Path) -> None:
        self.path = folder.absolute() / FILE
        self.events = _read(self.path)
        self._has_warned = False

    def add(self, *events: Event) -> None:
        self.events += events
        # Each starts on a new line, in case a crash cut the last one short.
        lines = "".join(f"\n{json.dumps(_filled(each))}" for each in events)
        try:
            with self.path.open("a", encoding="ascii") as file:
                file.write(lines)
        except OSError as error:
            if not self._has_warned:
                advice = 'Name another folder with `keep_history("folder")`.'
                show("wrong", "Your history is not being saved", f"{error}. {advice}")
            self._has_warned = True

    def joined_in(self, folder: Path) -> "History":
        """The history in `folder`, with what it lacked of this one added."""
        other = History(folder)
        known = set(other.events)
        other.add(*(each for each in self.events if each not in known))
        other.events.sort(key=lambda each: each.at)
        return other


def _filled(event: Event) -> dict[str, object]:
    return {name: value for name, value in asdict(event).items() if value}


def _read(path: Path) -> list[Event]:
    lines = path.read_bytes().splitlines() if path.is_file() else []
    return sorted(dict.fromkeys(_events(lines)), key=lambda each: each.at)


def _events(lines: list[bytes]) -> Iterator[Event]:
    """A damaged line costs only itself, and a later release's new fields are passed over."""
    types = {each.name: type(getattr(Event(""), each.name)) for each in fields(Event)}
    for line in lines:
        with contextlib.suppress(ValueError, TypeError, AttributeError, ArithmeticError):
            found = json.loads(line)
            yield Event(**{name: types[name](found[name]) for name in found.keys() & types})
