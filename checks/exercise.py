"""An exercise, and the second half of a check: from plain data to a verdict."""

import ast
import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Literal

from checks.bench import AuthorError, Bench, Computation, Way, bound_in, parsed
from checks.kinds import Difference, Kind, Problem
from checks.likeness import alike, is_telling
from checks.mistakes import Mistake, Shared
from checks.observing import observe
from checks.plain import Observation
from checks.quiet import hushed, unnoticed
from checks.remarks import remarks_on
from checks.script import Script
from checks.slips import cpu_seconds, slips_of

State = Literal["blank", "wrong", "right", "recorded"]

UNREADABLE = "unreadable answer"
SLIP_SECONDS = 0.6  # of CPU time, spent once, on trying slips that nobody declared


@dataclass(frozen=True)
class Verdict:
    """`detail` may quote hidden cases, so feedback leaves it out."""

    state: State
    message: str = ""
    mistake: str = ""
    detail: str = ""
    credit: float = 0  # the share of the points that a wrong answer earns
    case: str = ""  # on which a function went wrong
    has_cause: bool = True  # and not only a symptom
    is_general: bool = False  # Its cause is told in general words, not in the learner's own.


UNMENDED = Verdict("blank", "This is what the code gave before. Find its bug and fix it.")


@dataclass(eq=False)
class Exercise:
    """With no `reference` and no solution cell, as in an exam, only an answer's form is judged."""

    name: str
    kind: Kind
    reference: Way | None = None
    points: float = 1
    hints: Sequence[str] = ()
    mistakes: Sequence[Mistake] = ()
    takeaway: str = ""
    forms: Sequence[Way] = ()
    also_right: Sequence[Way] = ()
    starter: Way | None = None
    rule: Callable[[Any], str | None] | None = None
    part_credit: Mapping[str, float] = field(default_factory=dict)
    line: int = field(default=0, init=False)  # where it is declared
    tries_slips: bool = field(default=True, init=False)
    _observed: dict[Computation, Observation] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        self.bench = Bench(Script({}, dict), self.name, {})

    def attach(self, bench: Bench) -> None:
        self.bench = bench
        self.kind.attach(bench.evaluate, lambda: self.expected)

    @cached_property
    def solve(self) -> Computation | None:
        if self.reference is None:
            return self.bench.solve if self.bench.solution else None
        return self.bench.computations(self.reference)[0]

    @property
    def expected(self) -> Observation | None:
        return self.observed(self.solve) if self.solve else None

    @cached_property
    def other_right(self) -> list[Computation]:
        return self.bench.computations(list(self.also_right))

    @cached_property
    def unmended(self) -> Computation | None:
        """A starter with no blank in it has a bug to find."""
        if self.starter:
            return self.bench.computations(self.starter)[0]
        source = self.bench.starter
        is_whole = self.solve and "..." not in source and self.name in bound_in(parsed(source))
        return partial(self.bench.run, source) if is_whole else None

    @cached_property
    def ways(self) -> dict[Mistake, list[Computation]]:
        found = {}
        for each in self.mistakes:
            try:
                found[each] = self.bench.computations(each.compute, not isinstance(each, Shared))
            except AuthorError as error:
                raise AuthorError(f"for the mistake {each.name!r}, {error}") from None
        return found

    def check(self, answer: object, source: str = "") -> Verdict:
        return self.with_remarks(self.judge(observe(self.kind, answer)), source)

    def judge(self, seen: Observation) -> Verdict:
        expected = self.expected
        try:
            return self._judge(seen, expected)
        except AuthorError:
            raise
        except Exception as error:
            message = f"The check could not make sense of this. The task asks for {self.kind.noun}."
            return Verdict("wrong", message, UNREADABLE, repr(error))

    def with_remarks(self, verdict: Verdict, source: str) -> Verdict:
        """`source` is the learner's code, which may show the cause that the values do not."""
        unedited = (ast.dump(parsed(text)) for text in (self.bench.starter, ""))
        if verdict == UNMENDED and ast.dump(parsed(source)) not in unedited:
            message = "Your change makes no difference: the result is what the code gave before."
            verdict = Verdict("wrong", message, "bug still there", is_general=True)
        is_declared = any(each.name == verdict.mistake for each in self.mistakes)
        for remark in remarks_on(source, self.bench) if verdict.state == "wrong" else ():
            if remark.explains_all:
                return replace(verdict, message=remark.text, mistake=remark.name, has_cause=True)
            if not is_declared:
                name = verdict.mistake if verdict.has_cause else remark.name
                message = f"{verdict.message} {remark.text}"
                return replace(verdict, message=message, mistake=name, has_cause=True)
        return verdict

    def observed(self, compute: Computation) -> Observation:
        if compute not in self._observed:
            with unnoticed():
                self._observed[compute] = self.kind.observe(compute())
        return self._observed[compute]

    def is_right(self, seen: Observation) -> bool:
        is_like = self._problem(seen, self.expected, self.rule) is None
        return is_like or any(self._matches(seen, other) for other in self.other_right)

    def _judge(self, seen: Observation, expected: Observation | None) -> Verdict:
        problem = self._problem(seen, expected, self.rule)
        if expected is None and problem is None:
            return Verdict("recorded", "It has the right form. It is marked after you hand in.")
        if problem is None or any(self._matches(seen, other) for other in self.other_right):
            # A form that passes by default is still refused where the task rules it out.
            is_unusual = expected and self.kind.tidied(seen, expected) is not seen
            return (is_unusual and self._named(seen, self._is_exactly)) or self._passed(seen)
        if problem.name == "blank":
            earned = self._earned_by_parts(seen)
            if earned:
                return Verdict("wrong", problem.message, "a part left blank", credit=earned)
            return Verdict("blank", problem.message)
        if self.unmended and self._matches(seen, self.unmended):
            return UNMENDED
        found = Verdict("wrong", problem.message, problem.name, problem.detail, case=problem.case)
        if expected is None:
            return found
        is_symptom = isinstance(problem, Difference)
        by_rule = [m for m in self.mistakes if self.rule and m.name == problem.name]
        named = (
            (_verdict_on(by_rule[0]) if by_rule else None)
            or self._named(seen, self._is_exactly)
            or (self._slipped(seen) if is_symptom and not self.rule else None)
            or self._named(seen, self._matches)
        )
        found = replace(found, has_cause=not is_symptom, is_general=is_symptom or problem.is_error)
        verdict = found
        if named:  # Many slips give a 0, a 1 or a NaN, and many break a rule in the same way.
            is_general = named.is_general or bool(self.rule) or not is_telling(seen)
            verdict = replace(named, case=problem.case, is_general=is_general)
        return replace(verdict, credit=max(verdict.credit, self._earned_by_parts(seen)))

    def _earned_by_parts(self, seen: Observation) -> float:
        parts = (
            self.kind.right_parts(seen, self.expected) if self.part_credit and self.expected else ()
        )
        return sum(self.part_credit.get(part, 0) for part in parts)

    def _passed(self, seen: Observation) -> Verdict:
        return Verdict("right", self.takeaway)

    def _problem(
        self,
        seen: Observation,
        like: Observation | None,
        rule: Callable[[Any], str | None] | None = None,
    ) -> Problem | None:
        try:
            got = self.kind.read(seen, like)
            if rule and like:
                broken = rule(self.kind.values(got, like))
                return Problem(broken, broken) if broken else None
            if like:
                self.kind.compare(got, self.kind.read(like, like))
        except Problem as problem:
            return problem
        return None

    def _named(
        self, seen: Observation, test: Callable[[Observation, Computation], bool]
    ) -> Verdict | None:
        found = (each for each, ways in self.ways.items() if any(test(seen, way) for way in ways))
        return next(map(_verdict_on, found), None)

    def _is_exactly(self, seen: Observation, compute: Computation) -> bool:
        return alike(seen, self.observed(compute))

    def _matches(self, seen: Observation, compute: Computation) -> bool:
        """As a right answer would: in any of its forms, and within the kind's tolerance."""
        other = self.observed(compute)
        if self._problem(other, other) is None:
            return self._problem(seen, other) is None
        return alike(seen, other)

    def _slipped(self, seen: Observation) -> Verdict | None:
        for clause, other in self.slips if is_telling(seen) else ():
            if alike(seen, other):
                message = f"Your result is what comes out when {clause}."
                return Verdict("wrong", message, clause.replace("`", ""), is_general=True)
        return None

    @cached_property
    def slips(self) -> list[tuple[str, Observation]]:
        with hushed():
            return list(self._try_slips()) if self.tries_slips and self.reference is None else []

    def _try_slips(self) -> Iterator[tuple[str, Observation]]:
        end = cpu_seconds() + SLIP_SECONDS
        for source, clause in slips_of(self.bench):
            found = None
            with contextlib.suppress(Exception), unnoticed():  # Most slips simply raise.
                found = self.kind.observe(self.bench.run(source))
            if found:
                yield clause, found
            if cpu_seconds() > end:
                return


def _verdict_on(mistake: Mistake) -> Verdict:
    return Verdict("wrong", mistake.message, mistake.name, credit=mistake.credit)


@dataclass(frozen=True)
class Written:
    """An answer in words, which an instructor marks."""

    name: str
    points: float
    guide: str
