"""Notice that one of the lesson's variables is no longer as the lesson made it."""

import ast
import contextlib
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from types import FunctionType
from typing import Any

import numpy as np

from checks.bench import bound_in, parsed
from checks.exercise import Exercise
from checks.kinds.base import listed
from checks.observing import observe
from checks.quiet import unnoticed
from checks.script import CHANCE, Script, Variables, own_copy

# Those that are no data, or that the lesson makes anew each time that it draws.
UNWATCHED = ("module", "chart", CHANCE)


@dataclass
class Changes:
    script: Script
    at: int
    names: list[str]
    is_cause: bool = False  # With these as they are, even the solution is wrong.

    def note(self, must_rerun: bool = True) -> str:
        verb, them = ("are", "them") if len(self.names) > 1 else ("is", "it")
        effect = ", and with that no answer here can be right" if self.is_cause else ""
        again = ", then run your cell again" if must_rerun else ""
        return (
            f"{listed(self.names)} {verb} not as the lesson has {them} at this point{effect}. "
            f"Run `restore()` in a new cell to put {them} back{again}."
        )

    def undo(self, namespace: dict[str, Any]) -> None:
        for name in self.names:
            namespace[name] = own_copy(self.script.value(name, self.at), namespace, {})


def changes_in(
    script: Script, at: int, names: Iterable[str], namespace: dict[str, Any]
) -> Changes | None:
    """A table that has only gained columns, or that a later cell has set anew, is passed over."""
    found = [
        name
        for name in _differing(script, at, names, namespace)
        if not any(
            _is_same(namespace[name], script.value(name, maker + 1), or_wider=True)
            for maker in script.makers(name)
            if maker >= max(each for each in script.makers(name) if each < at)
        )
    ]
    return Changes(script, at, found) if found else None


def changes_at(
    exercise: Exercise, source: str, namespace: dict[str, Any], is_right: bool
) -> Changes | None:
    bench = exercise.bench
    own = bound_in(parsed(source)).union(re.findall(r"\b(\w+)\.fit\(", source))
    solved_with = bench.inputs[0].fetched if bench.inputs else set()
    solved_with = (
        solved_with - bound_in(parsed(bench.solution)) | solved_with & read_in(source) - own
    )
    differing = [] if is_right else _differing(bench.script, bench.at, solved_with, namespace)
    if differing:
        theirs = bench.variables()
        theirs |= {name: own_copy(namespace[name], theirs, {}) for name in differing}
        if not _is_solved_with(exercise, theirs):
            return Changes(bench.script, bench.at, differing, is_cause=own.isdisjoint(differing))
    names = solved_with if is_right else solved_with | (read_in(source) - own)
    return changes_in(bench.script, bench.at, names, namespace)


def read_in(source: str) -> set[str]:
    return {node.id for node in ast.walk(parsed(source)) if isinstance(node, ast.Name)}


def _is_solved_with(exercise: Exercise, variables: Variables) -> bool:
    with contextlib.suppress(Exception), unnoticed():
        answer = exercise.bench.run(exercise.bench.solution, variables)
        return exercise.is_right(observe(exercise.kind, answer))
    return False


def _differing(
    script: Script, at: int, names: Iterable[str], namespace: dict[str, Any]
) -> list[str]:
    types = script.types(at)
    watched = (
        n for n in sorted(names) if n in namespace and types.get(n, "module") not in UNWATCHED
    )
    return [name for name in watched if not _is_same(namespace[name], script.value(name, at))]


def _is_same(theirs: Any, ours: Any, or_wider: bool = False) -> bool:
    """What cannot be compared counts as the same, since a false alarm is worse than none."""
    pandas = sys.modules.get("pandas")
    if type(theirs).__name__ != type(ours).__name__:
        return False
    if isinstance(ours, FunctionType):
        return bool(theirs.__code__.co_names == ours.__code__.co_names)
    if pandas and isinstance(ours, pandas.DataFrame | pandas.Series | pandas.Index):
        is_wider = or_wider and ours.ndim == 2 and set(ours.columns) < set(theirs.columns)
        return bool((theirs[list(ours.columns)] if is_wider else theirs).equals(ours))
    if isinstance(ours, np.ndarray | float) and np.asarray(ours).dtype.kind == "f":
        is_numeric = np.shape(theirs) == np.shape(ours) and np.asarray(theirs).dtype.kind in "fiu"
        return is_numeric and bool(np.allclose(theirs, ours, rtol=1e-7, equal_nan=True))
    if isinstance(ours, np.ndarray):
        return bool(np.array_equal(theirs, ours))
    if isinstance(ours, list | tuple):
        return len(theirs) == len(ours) and all(map(_is_same, theirs, ours))
    if isinstance(ours, dict):
        return theirs.keys() == ours.keys() and all(_is_same(theirs[k], ours[k]) for k in ours)
    if hasattr(ours, "get_params") and not isinstance(ours, type):
        # A search also keeps how long each fit took.
        public = (key for key in vars(ours) if not re.search("^_|_time_|cv_results_", key))
        return all(_is_same(getattr(theirs, key, None), getattr(ours, key)) for key in public)
    return not isinstance(ours, str | int | np.generic) or bool(theirs == ours)
