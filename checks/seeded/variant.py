"""One question as one seed draws it."""

import contextlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from checks.bench import AuthorError, Bench, defined, parsed
from checks.exercise import Exercise
from checks.kinds import Kind
from checks.mistakes import Mistake
from checks.question import Question
from checks.script import Script
from checks.seeded.chance import RedrawError
from checks.seeded.draw import Draw, Key, Posed

Seeded = Callable[[Draw], None]
MOST_DRAWS = 500
WAYS = ("reference", "starter", "forms", "also_right")


@dataclass(frozen=True)
class Variant:
    posed: Posed
    exercise: Exercise
    starter: str


def variant_of(
    question: Seeded, seed: str, answer: str = "", table: str = "table", form: Kind | None = None
) -> Variant:
    """`answer` and `table` name its two variables. An exam has a `form` in place of its key."""
    draw = _drawn(question, seed)
    key = draw.key or (form and Key(form, "", {}))
    if not draw.posed or not key:
        raise AuthorError(f"{draw.name} must call `ask`, and then `answer` or `choice`")
    names = _Names({draw.name: answer or draw.name, "table": table})
    name, solution = names.in_code(draw.name), names.in_code(key.solution)
    posed = names.in_posed(draw.posed)
    starter = f"{name} = ..."
    if function := defined(parsed(solution), name):
        starter = f"{solution.splitlines()[function.lineno - 1]}\n    return ..."
    exercise = (Question if key.labels else Exercise)(
        name, key.kind, **names.in_details(key.details)
    )
    cell = {"at": 1, "starter": posed.code or starter, "solution": solution}
    extras = {**question.__globals__, "pd": pd, "table": posed.table}
    exercise.attach(Bench(_OneTable(table, posed.table, {name: cell}), name, extras))
    if key.labels:  # A letter means something else to each student.
        exercise.mistakes = [replace(m, name=key.labels[m.name[-1]]) for m in exercise.mistakes]
    return Variant(posed, exercise, starter)


def _drawn(question: Seeded, seed: str) -> Draw:
    for attempt in range(MOST_DRAWS):
        draw = Draw(question.__name__, f"{attempt} {seed}")
        with contextlib.suppress(RedrawError):
            question(draw)
            return draw
    raise AuthorError(f"{question.__name__} met its `require` in none of {MOST_DRAWS} draws")


class _OneTable(Script):
    """A question's only variable, which no statement makes."""

    def __init__(self, name: str, table: Any, answers: dict[str, Any]) -> None:
        self._given = {} if table is None else {name: table}
        made = ("...", dict.fromkeys(self._given, "DataFrame"))
        super().__init__({"statements": [made], "answers": answers}, dict)

    def value(self, name: str, at: int) -> Any:
        return self._given[name]

    def beside_data(self) -> Any:
        return contextlib.nullcontext()


class _Names:
    """Puts the learner's names for the variables into an author's code and words."""

    def __init__(self, names: dict[str, str]) -> None:
        self._names = names
        self._pattern = re.compile(rf"(?<![\w.])({'|'.join(names)})\b")

    def in_code(self, way: Any) -> Any:
        if isinstance(way, str):
            return self._pattern.sub(lambda found: self._names[found[0]], way)
        if isinstance(way, Mapping):
            return {self.in_code(old): self.in_code(new) for old, new in way.items()}
        return list(map(self.in_code, way)) if isinstance(way, list | tuple) else way

    def in_words(self, words: Any) -> Any:
        if isinstance(words, str):
            return re.sub(r"`[^`]+`", lambda found: self.in_code(found[0]), words)
        if isinstance(words, Mapping):
            return {letter: self.in_words(text) for letter, text in words.items()}
        if isinstance(words, Mistake):
            message = self.in_words(words.message)
            return replace(words, compute=self.in_code(words.compute), message=message)
        return list(map(self.in_words, words)) if isinstance(words, list | tuple) else words

    def in_details(self, details: dict[str, Any]) -> dict[str, Any]:
        return {k: self.in_code(v) if k in WAYS else self.in_words(v) for k, v in details.items()}

    def in_posed(self, posed: Posed) -> Posed:
        text, options = self.in_words(posed.text), self.in_words(posed.options)
        return replace(posed, text=text, options=options, code=self.in_code(posed.code))
