"""A function, judged by what it returns for inputs that the learner has not seen."""

import contextlib
import copy
import inspect
from collections.abc import Callable, Collection, Mapping
from typing import Any

from checks.errors import failure, is_blank
from checks.kinds.base import Difference, Evaluate, Expected, Hidden, Kind, Problem, raised
from checks.kinds.numeric import Number
from checks.kinds.parts import introduced
from checks.plain import Observation, describe
from checks.quiet import Printed

Cases = Mapping[str, tuple[Any, ...] | str]
OPENING = "The check called your function on new data. "


class Function(Kind):
    """`cases` has the arguments of each call, under a few words that describe them.

    With no cases, as in some exams, it can only ask for `arguments` arguments.
    """

    noun = "a function itself, not what a call of it returns"

    def __init__(
        self,
        cases: Cases | Callable[[], Cases] = dict,
        returns: Kind | None = None,
        arguments: int = -1,
    ) -> None:
        if isinstance(returns, type):
            raise TypeError(f"write {returns.__name__}() with its parentheses")
        self.cases = Hidden(cases)
        self.returns = returns or Number()
        self.arguments = arguments
        # What the learner's function printed and raised in each case, for their eyes alone.
        self.last_calls: dict[str, tuple[str, BaseException | None]] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "last_calls": {}}

    def attach(self, evaluate: Evaluate, expected: Expected) -> None:
        self.cases.evaluate = evaluate
        self.returns.attach(evaluate, lambda: (expected() or {"results": [None]})["results"][0])

    def example(self, case: str) -> tuple[Any, ...]:
        cases = self.cases.value
        return tuple(copy.deepcopy(cases.get(case) or next(iter(cases.values()), ())))

    def observe(self, answer: object) -> Observation:
        # The solution and its mistakes are observed too, and leave no trace.
        home = getattr(answer, "__globals__", {}) if inspect.isfunction(answer) else {}
        calls = self.last_calls if home.get("__name__") == "__main__" else {}
        calls.clear()
        if not callable(answer) or isinstance(answer, type):
            return describe(answer)
        if not self.cases.value:
            if is_blank(answer):
                return {"is": "blank"}
            if self.arguments >= 0 and not _accepts(answer, (None,) * self.arguments):
                return {"is": "signature", "arguments": self.arguments}
        results = []
        for case, arguments in self.cases.value.items():
            if not _accepts(answer, arguments):
                return {"is": "signature", "arguments": len(arguments)}
            printed, error = Printed(), None
            try:
                with contextlib.redirect_stdout(printed):
                    results.append(self.returns.observe(answer(*copy.deepcopy(arguments))))
            except (Exception, SystemExit) as caught:
                results.append(failure(error := caught))
            calls[case] = (printed.text, error)
        return {"is": "calls", "results": results}

    def tidied(self, seen: Observation, like: Observation) -> Observation:
        pairs = list(zip(seen.get("results", ()), like.get("results", ()), strict=False))
        is_usual = all(self.returns.tidied(result, wanted) is result for result, wanted in pairs)
        return seen if is_usual else dict(seen)

    def read(self, seen: Observation, like: Observation | None) -> list[Any]:
        if seen["is"] == "signature":
            raise Problem(
                "wrong arguments",
                f"The check calls your function with {seen['arguments']} argument(s), and it does "
                "not accept that. Keep the `def` line as it was given.",
            )
        self.expect(seen, "calls")
        results = seen["results"]
        likes = like["results"] if like else [None] * len(results)
        if _all_equal(results) and results[0]["is"] == "array" and like and not _all_equal(likes):
            problem = Difference(
                "always the same result",
                "Your function gave the same result on each of the inputs that it was tried on, "
                "but the right results differ.",
            )
            problem.case = next(iter(self.cases.value))
            raise problem
        readings = []
        for case, result, wanted in zip(self.cases.value, results, likes, strict=True):
            with introduced("", case):
                if result["is"] == "error":
                    raise raised(result, "Your function")
                if result["is"] == "none":
                    raise Problem(
                        "no return",
                        "Your function gives back `None`. It needs a `return` with the result: "
                        "`print` only shows a value.",
                    )
            with introduced(OPENING, case):
                readings.append(self.returns.read(result, wanted))
        return readings

    def values(self, reading: list[Any], like: Observation) -> list[Any]:
        return list(map(self.returns.values, reading, like["results"]))

    def compare(self, got: list[Any], wanted: list[Any]) -> None:
        problems = []
        for case, result, right in zip(self.cases.value, got, wanted, strict=True):
            try:
                with introduced(OPENING, case):
                    self.returns.compare(result, right)
            except Problem as problem:
                problems.append(problem)
        # A sign that is flipped in one case alone is a coincidence, and no cause.
        if len({each.name for each in problems}) > 1 or 0 < len(problems) < len(got):
            some = "It is right on some of them, but not on all." * (len(problems) < len(got))
            found = Difference("wrong value", OPENING + (some or "Its results are not right."))
            found.case = problems[0].case
            raise next(
                (each for each in problems if isinstance(each, Difference) and not some), found
            )
        if problems:
            raise problems[0]

    def part_names(self) -> Collection[str]:
        return self.returns.part_names()

    def right_parts(self, seen: Observation, like: Observation) -> set[str]:
        pairs = zip(seen.get("results", [{}]), like["results"], strict=False)
        return set.intersection(*(self.returns.right_parts(*pair) for pair in pairs))


def _accepts(function: Callable[..., Any], arguments: tuple[Any, ...]) -> bool:
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError:
        return False
    except ValueError:  # Some built-in functions do not tell their signature.
        pass
    return True


def _all_equal(results: list[Any]) -> bool:
    return len(results) > 1 and all(result == results[0] for result in results)
