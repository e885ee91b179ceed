"""What every kind of answer has in common."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from checks.plain import Observation, describe


class Problem(Exception):
    """Why an answer is not right. `detail` may quote hidden cases, so feedback leaves it out."""

    def __init__(self, name: str, message: str, detail: str = "") -> None:
        super().__init__(message)
        self.name = name
        self.message = message
        self.detail = detail


class Hidden:
    """Inputs made on first use. Pickled, it carries them and none of the lesson's code."""

    def __init__(self, make: Callable[[], Any]) -> None:
        self._make = make

    @cached_property
    def value(self) -> Any:
        return self._make()

    def __getstate__(self) -> dict[str, Any]:
        return {"value": self.value}


class Kind:
    noun = "an answer"

    def observe(self, answer: object) -> Observation:
        """Runs beside the learner's code, and knows nothing of the right answer."""
        return describe(answer)

    def read(self, seen: Observation, like: Observation | None) -> Any:
        """The values in `seen`, arranged as in `like`. Raises Problem on kind, shape or labels."""
        raise NotImplementedError

    def compare(self, got: Any, wanted: Any) -> None:
        """Raises Problem unless two readings agree."""
        raise NotImplementedError

    def outline(self) -> dict[str, Any]:
        """Arguments that remake this kind with no hidden case in it."""
        return {}

    def expect(self, seen: Observation, form: str) -> None:
        """Raises the Problem that says what came instead of `form`."""
        found = seen["is"]
        if found == form:
            return
        if found == "blank":
            raise Problem("blank", "Replace each `...` with your own code, then run both cells.")
        if found == "error":
            message = f"Trying your answer raised `{seen['name']}`."
            raise Problem("raises an error", message, seen["text"])
        advice = {
            "none": "This is `None`, which is what `print(...)` and methods that work in place "
            "give back.",
            "text": "This is text. Leave out the quotes and any formatting.",
            "truth": "This is `True` or `False`, the result of a comparison.",
            "class": f"This is the class `{seen.get('name')}` itself. Add `()` to make one.",
            "function": "This is a function that was never called. Are its `()` missing?",
            "array": "This holds plain values.",
        }.get(found, f"This is of type `{seen.get('name')}`, which the check cannot use.")
        raise Problem("wrong kind of answer", f"{advice} The task asks for {self.noun}.")


def listed(names: list[str], most: int = 5) -> str:
    shown = ", ".join(f"`{name}`" for name in names[:most])
    return f"{shown} and {len(names) - most} more" if len(names) > most else shown
