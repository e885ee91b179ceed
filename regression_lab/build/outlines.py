"""What an exam's notebook knows of each exercise: the form of its answer, and nothing more.

A function or a model shows its form only when it is tried, so the notebook gets made-up inputs of
the same build as the hidden ones. They are written as expressions, which any pandas can read.
"""

import contextlib
import re
from typing import Any

import numpy as np
import pandas as pd

from checks.bench import Bench
from checks.exercise import Exercise
from checks.kinds import Choice, Function, Kind, Model, Parts, Plot, Table, from_outline
from checks.plain import Observation
from checks.quiet import unnoticed

MOST_ROWS = 120
PANDAS = '__import__("pandas")'


def outline_of(exercise: Exercise, task: str, public: str) -> dict[str, Any]:
    """`task` is the text that asks for it, and `public` all that the notebook holds anyway."""
    assert exercise.expected and exercise.solve
    with contextlib.suppress(Exception):
        outline = _Outliner(task, public, with_inputs=True).of(exercise.kind, exercise.expected)
        trial = Exercise(exercise.name, from_outline(outline))
        trial.attach(Bench(exercise.bench.script, "decoy", {}))
        with unnoticed():
            if trial.check(exercise.solve()).state == "recorded":
                return outline
    # The solution itself does not work on made-up inputs.
    return bare_outline(exercise, task, public)


def bare_outline(exercise: Exercise, task: str = "", public: str = "") -> dict[str, Any]:
    """With no inputs. A seeded question gives no `task` either, since its column names vary."""
    assert exercise.expected
    return _Outliner(task, public, with_inputs=False).of(exercise.kind, exercise.expected)


class _Outliner:
    def __init__(self, task: str, public: str, with_inputs: bool) -> None:
        self._task, self._public, self._with_inputs = task, public, with_inputs
        self._chance = np.random.RandomState(0)

    def of(self, kind: Kind, right: Observation) -> dict[str, Any]:
        arguments: dict[str, Any] = {}
        kinds = {}
        if isinstance(kind, Choice):
            arguments = {"letters": kind.letters, "pick_all": kind.pick_all}
        elif isinstance(kind, Table):
            # Columns that the task does not name may be the very thing that it asks.
            named = [
                c for c in right["columns"] or () if re.search(rf"\b{re.escape(c)}\b", self._task)
            ]
            columns = named if named == right["columns"] else []
            arguments = {"columns": columns, "extra_columns": kind.extra_columns}
        elif isinstance(kind, Plot):
            arguments = {"marks": kind.marks or kind.read(right, right)[0].marks}
        elif isinstance(kind, Parts):
            pairs = zip(kind.parts.items(), right["parts"], strict=True)
            kinds = {name: self.of(part, wanted) for (name, part), wanted in pairs}
        elif isinstance(kind, Model) and self._with_inputs and kind.rows.value is not None:
            arguments = {"rows": self._decoy(kind.rows.value)}
        elif isinstance(kind, Function) and kind.cases.value:
            first = next(iter(kind.cases.value.values()))
            arguments = {"arguments": len(first)}
            kinds = {"returns": self.of(kind.returns, right["results"][0])}
            if self._with_inputs:
                arguments["cases"] = {"made up": ", ".join(map(self._decoy, first))}
        return {"kind": type(kind).__name__, "arguments": arguments, "kinds": kinds}

    def _decoy(self, value: Any) -> str:
        if isinstance(value, pd.DataFrame):
            columns = ", ".join(f"{name!r}: {self._decoy(value[name])}" for name in value)
            return f"{PANDAS}.DataFrame({{{columns}}})"
        if isinstance(value, pd.Series):
            return f"{PANDAS}.Series({self._column(value.to_numpy())}, name={value.name!r})"
        if isinstance(value, np.ndarray) and value.ndim == 2:
            return f"np.column_stack([{', '.join(map(self._column, value.T))}])"
        if isinstance(value, np.ndarray):
            return self._column(value)
        if isinstance(value, list | tuple | range):
            is_names = all(isinstance(each, str) and each in self._public for each in value)
            return repr(list(value)) if is_names else f"{self._column(np.array(value))}.tolist()"
        if isinstance(value, str | bool | None):
            return repr(value if not isinstance(value, str) or value in self._public else "a")
        return "3" if isinstance(value, int | np.integer) else "0.5"

    def _column(self, values: Any) -> str:
        size = min(len(values), MOST_ROWS)
        if values.dtype.kind == "M":
            return f'{PANDAS}.date_range("2020-01-06", periods={size}).to_numpy()'
        levels = list(dict.fromkeys(values.tolist()))
        if values.dtype.kind not in "biuf":
            levels = [each for each in levels if str(each) in self._public][:12] or ["a", "b"]
        elif len(levels) > 12 or len(values) < 3 * len(levels):  # measurements, not categories
            whole = self._chance.permutation(size) + 2
            levels = (whole if values.dtype.kind != "f" else whole + 0.5).tolist()
        levels = [each for each in levels if each == each]
        return f"np.resize(np.array({sorted(levels) if len(levels) < size else levels!r}), {size})"
