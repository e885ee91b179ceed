"""What a question's function is given: chance, and the calls that pose it and answer it."""

import hashlib
import re
import string
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from checks.bench import AuthorError, bound_in, parsed
from checks.declarations import require_sound
from checks.kinds import Choice, Kind
from checks.seeded.chance import Chance
from checks.seeded.story import Story

NUMBER = re.compile(r"\d[\d.]*\d|\d")


@dataclass(frozen=True)
class Posed:
    """All that a learner sees."""

    text: str
    table: Any = None  # a DataFrame for their code
    shown: Any = None  # a DataFrame to read
    chart: Callable[[Any], object] | None = None  # draws on an Axes
    code: str = ""  # with a bug in it
    options: Mapping[str, str] = field(default_factory=dict)  # by letter
    pick_all: bool = False
    picked: Sequence[object] = ()

    @property
    def digest(self) -> str:
        """Of all that was drawn, whichever libraries drew it. Its wording is no part of that."""
        tables = (each for each in (self.table, self.shown) if each is not None)
        data = [each.to_csv(float_format="%.8g", lineterminator="\n") for each in tables]
        numbers = NUMBER.findall(" ".join([self.text, *self.options.values()]))
        content = repr((numbers, self.code, data, _plain(self.picked)))
        return hashlib.sha256(content.encode()).hexdigest()[:12]


@dataclass(frozen=True)
class Key:
    kind: Kind
    solution: str
    details: dict[str, Any]
    labels: Mapping[str, str] = field(default_factory=dict)  # of a choice's options, by letter


class Draw(Chance):
    """An exam's notebook gets a question's function only as far as its `ask`."""

    def __init__(self, name: str, seed: str) -> None:
        super().__init__(f"{name} {seed}")
        self.name = name
        self.posed: Posed | None = None
        self.key: Key | None = None
        self._labels: dict[str, str] = {}

    def story(self) -> Story:
        return Story(self)

    def require(self, condition: object) -> None:
        if self.posed and not condition:
            raise AuthorError("it must be settled before its `ask`, so move each `require` up")
        super().require(condition)

    def ask(
        self,
        text: str,
        table: Any = None,
        *,
        shown: Any = None,
        chart: Callable[[Any], object] | None = None,
        code: str = "",
        options: Mapping[str, str] = {},
        pick_all: bool = False,
    ) -> None:
        """`options` has each one's words under a short label. They get their letters by chance."""
        if not all(each is None or isinstance(each, pd.DataFrame) for each in (table, shown)):
            raise AuthorError(f"{self.name}: a table must be a DataFrame, as in pd.DataFrame(...)")
        self._labels = dict(zip(string.ascii_lowercase, self.shuffled(options), strict=False))
        lettered = {letter: options[label] for letter, label in self._labels.items()}
        self.posed = Posed(
            text, table, shown, chart, _cell(code), lettered, pick_all, (*self.picked,)
        )

    def answer(self, kind: Kind, solution: str, **details: Any) -> None:
        """`details` are as for `Lesson.exercise`."""
        require_sound(self.name, kind, details)
        if not isinstance(solution, str) or self.name not in bound_in(parsed(_cell(solution))):
            raise AuthorError(f'the solution must be Python in quotes, as in "{self.name} = ..."')
        self.key = Key(kind, _cell(solution), details)

    def choice(
        self, right: str | Sequence[str], reasons: Mapping[str, str], **details: Any
    ) -> None:
        """Options are named by their labels."""
        wanted = {right} if isinstance(right, str) else set(right)
        offered = set(self._labels.values())
        if not self.posed or not wanted or not wanted <= offered <= reasons.keys():
            raise AuthorError("`choice` needs a right option, and a reason for each one of `ask`")
        kind = Choice(list(self._labels), self.posed.pick_all)
        require_sound(self.name, kind, details)
        letters = [letter for letter, label in self._labels.items() if label in wanted]
        details["reasons"] = {letter: reasons[label] for letter, label in self._labels.items()}
        picked = ", ".join(letters if kind.pick_all else letters[:1])
        self.key = Key(
            kind, f'{self.name} = "{picked}"', {**details, "right": letters}, self._labels
        )


def _cell(code: str) -> str:
    return textwrap.dedent(code).strip()


def _plain(picked: object) -> object:
    """Only words and whole numbers, which every Python writes alike."""
    if isinstance(picked, list | tuple):
        return list(map(_plain, picked))
    return picked if type(picked) in (str, int, bool) else None
