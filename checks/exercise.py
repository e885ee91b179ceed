"""An exercise, and the second half of a check: from plain data to a verdict."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from checks.kinds import Kind, Problem
from checks.observing import observe, unnoticed
from checks.plain import Observation

Computation = Callable[[], object]
State = Literal["blank", "wrong", "right", "recorded"]

UNREADABLE = "unreadable answer"


@dataclass(frozen=True)
class Mistake:
    """A wrong computation, a few words that name it in the class report, and what to say."""

    name: str
    compute: Computation
    message: str


@dataclass(frozen=True)
class Verdict:
    state: State
    message: str = ""
    mistake: str = ""
    detail: str = ""


@dataclass(eq=False)
class Exercise:
    """With no `reference`, as in an exam, only an answer's form is judged."""

    name: str
    kind: Kind
    reference: Computation | None = None
    points: float = 1
    hints: Sequence[str] = ()
    mistakes: Sequence[Mistake] = ()
    takeaway: str = ""
    forms: Sequence[Computation] = ()
    also_right: Sequence[Computation] = ()
    starter: Computation | None = None
    rule: Callable[[Any], str | None] | None = None
    _observed: dict[Computation, Observation] = field(default_factory=dict, init=False, repr=False)

    def check(self, answer: object) -> Verdict:
        return self.judge(observe(self.kind, answer))

    def judge(self, seen: Observation) -> Verdict:
        expected = self.observed(self.reference) if self.reference else None
        try:
            return self._judge(seen, expected)
        except Exception as error:
            message = f"The check could not make sense of this. The task asks for {self.kind.noun}."
            return Verdict("wrong", message, UNREADABLE, repr(error))

    def observed(self, compute: Computation) -> Observation:
        if compute not in self._observed:
            with unnoticed():
                self._observed[compute] = self.kind.observe(compute())
        return self._observed[compute]

    def _judge(self, seen: Observation, expected: Observation | None) -> Verdict:
        problem = self._problem(seen, expected, self.rule)
        if problem is None and expected is None:
            return Verdict("recorded", "It has the right form. It is marked after you hand in.")
        if problem is None or any(self._matches(seen, other) for other in self.also_right):
            return Verdict("right", self.takeaway)
        if problem.name == "blank":
            return Verdict("blank", problem.message)
        if self.starter and self._matches(seen, self.starter):
            return Verdict("blank", "This is what the code gave before. Find its bug and fix it.")
        by_rule = [m for m in self.mistakes if self.rule and m.name == problem.name]
        for mistake in by_rule or (m for m in self.mistakes if self._matches(seen, m.compute)):
            return Verdict("wrong", mistake.message, mistake.name)
        return Verdict("wrong", problem.message, problem.name, problem.detail)

    def _problem(
        self,
        seen: Observation,
        like: Observation | None,
        rule: Callable[[Any], str | None] | None = None,
    ) -> Problem | None:
        try:
            got = self.kind.read(seen, like)
            if rule:
                broken = rule(got)
                return Problem(broken, broken) if broken else None
            if like:
                self.kind.compare(got, self.kind.read(like, like))
        except Problem as problem:
            return problem
        return None

    def _matches(self, seen: Observation, compute: Computation) -> bool:
        other = self.observed(compute)
        if self._problem(other, other) is None:
            return self._problem(seen, other) is None
        # A result with no values to compare, such as an error, matches one that fails alike.
        return self._symptom(seen) == self._symptom(other)

    def _symptom(self, seen: Observation) -> tuple[str, str] | None:
        problem = self._problem(seen, self.observed(self.reference) if self.reference else None)
        return (problem.message, problem.detail[:40]) if problem else None


@dataclass(frozen=True)
class Written:
    """An answer in words, which an instructor marks."""

    name: str
    points: float
    guide: str
