"""A function, judged by what it returns for inputs that the learner has not seen."""

import copy
import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from checks.kinds.base import Hidden, Kind, Problem
from checks.kinds.numeric import Number
from checks.plain import Observation, describe, failure


class Function(Kind):
    """`cases` gives the arguments of each call, under a few words that describe them."""

    noun = "a function: pass its name, with no `()` after it"

    def __init__(
        self,
        cases: Callable[[], Mapping[str, tuple[Any, ...]]] = dict,
        returns: Kind | None = None,
    ) -> None:
        self.cases = Hidden(cases)
        self.returns = returns or Number()

    def observe(self, answer: object) -> Observation:
        if not callable(answer) or isinstance(answer, type):
            return describe(answer)
        if not self.cases.value and _has_blank(answer):
            return {"is": "blank"}
        calls = [self._call(answer, arguments) for arguments in self.cases.value.values()]
        return {"is": "calls", "results": calls}

    def _call(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Observation:
        if not _accepts(function, arguments):
            return {"is": "signature", "arguments": len(arguments)}
        try:
            return self.returns.observe(function(*copy.deepcopy(arguments)))
        except (Exception, SystemExit) as error:
            return failure(error)

    def read(self, seen: Observation, like: Observation | None) -> list[Any]:
        self.expect(seen, "calls")
        results = seen["results"]
        likes = like["results"] if like else [None] * len(results)
        if _all_equal(results) and results[0]["is"] == "array" and like and not _all_equal(likes):
            raise Problem(
                "ignores its arguments",
                "Your function returns the same result whatever it is given. It must work from "
                "its own arguments, not from fixed numbers or the notebook's variables.",
            )
        readings = []
        for case, result, wanted in zip(self.cases.value, results, likes, strict=True):
            if result["is"] == "signature":
                raise Problem(
                    "wrong arguments",
                    f"The check calls your function with {result['arguments']} argument(s), and "
                    "it does not accept that. Keep the `def` line as it was given.",
                )
            if result["is"] == "none":
                raise Problem(
                    "no return",
                    "Your function returns nothing. It needs a `return` line: `print` only "
                    "shows a value.",
                )
            with _during(case):
                readings.append(self.returns.read(result, wanted))
        return readings

    def compare(self, got: list[Any], wanted: list[Any]) -> None:
        for case, result, right in zip(self.cases.value, got, wanted, strict=True):
            with _during(case):
                self.returns.compare(result, right)


class Parts(Kind):
    """Several results in a fixed order, as in `return train, test`."""

    def __init__(self, **parts: Kind) -> None:
        self.parts = parts
        self.noun = f"these, in this order: {', '.join(parts)}" if parts else "a tuple"

    def observe(self, answer: object) -> Observation:
        if not isinstance(answer, tuple | list) or len(self.parts) not in (0, len(answer)):
            return describe(answer)
        pairs = zip(self.parts.values(), answer, strict=False)
        return {"is": "parts", "parts": [kind.observe(part) for kind, part in pairs]}

    def read(self, seen: Observation, like: Observation | None) -> list[Any]:
        self.expect(seen, "parts")
        likes = like["parts"] if like else [None] * len(self.parts)
        return self._each("read", seen["parts"], likes)

    def compare(self, got: list[Any], wanted: list[Any]) -> None:
        self._each("compare", got, wanted)

    def _each(self, step: str, left: list[Any], right: list[Any]) -> list[Any]:
        results = []
        for (name, kind), *pair in zip(self.parts.items(), left, right, strict=True):
            with _introduced(f"Look at `{name}`. "):
                results.append(getattr(kind, step)(*pair))
        return results


@contextmanager
def _introduced(opening: str, closing: str = "") -> Iterator[None]:
    try:
        yield
    except Problem as problem:
        if problem.name == "blank":
            raise
        detail = f"{problem.detail}\n{closing}".strip()
        raise Problem(problem.name, opening + problem.message, detail) from None


def _during(case: str) -> Any:
    return _introduced("The check called your function on new data. ", f"The case: {case}.")


def _accepts(function: Callable[..., Any], arguments: tuple[Any, ...]) -> bool:
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError:
        return False
    except ValueError:  # Some built-in functions do not tell their signature.
        pass
    return True


def _has_blank(function: object) -> bool:
    constants = getattr(getattr(function, "__code__", None), "co_consts", ())
    return any(constant is ... for constant in constants)


def _all_equal(results: list[Any]) -> bool:
    return len(results) > 1 and all(result == results[0] for result in results)
