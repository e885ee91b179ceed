"""Give a hand-in what one of the lesson's cells made while warming up, if its inputs are the same.

Each hand-in is a fork, so whatever it does to those objects stays its own.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from regression_lab.runner.settings import Reach
from regression_lab.runner.worker.variables import ABSENT, fingerprint


@dataclass
class Result:
    inputs: dict[str, object]
    values: dict[str, Any]
    states: dict[str, object]


class Results:
    def __init__(self) -> None:
        self._by_source: dict[str, Result] = {}

    def note(self, source: str, reach: Reach, before: dict[str, object], after: Any) -> None:
        values = {name: after[name] for name in reach.binds if name in after}
        self._by_source[source] = Result(before, values, states_of(values, values))

    def drop_changed(self) -> None:
        """Those that a later cell has altered, or that cannot be inspected."""
        for source, result in list(self._by_source.items()):
            if states_of(result.values, result.values) != result.states:
                del self._by_source[source]

    def apply(self, source: str, variables: dict[str, Any]) -> bool:
        result = self._by_source.get(source)
        if not result or states_of(result.inputs, variables) != result.inputs:
            return False
        variables.update(result.values)
        return True


def states_of(names: Iterable[str], variables: dict[str, Any]) -> dict[str, object]:
    return {name: _state(variables.get(name, ABSENT)) for name in names}


def _state(value: object) -> object:
    if isinstance(value, FunctionType) and value.__module__ == "__main__":
        return value.__code__, fingerprint((value.__defaults__, value.__closure__))
    return id(value) if value is ABSENT else fingerprint(value) or id(value)


results = Results()
