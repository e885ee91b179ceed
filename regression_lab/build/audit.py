"""Watches a solution from inside its kernel. Sent there as text, so it imports nothing of ours."""

import json
import pickle
import random
import sys
import types
from pathlib import Path
from typing import Any

import joblib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

_before: dict[str, tuple[object, object]] = {}
_surroundings: list[object] = []
_effects: dict[str, list[str]] = {}
_unlabelled: set[str] = set()
_cell = [""]


def figure(quoted: str, value: Any, expression: str) -> None:
    """Fail unless `value` rounds to the figure that the prose quotes."""
    digits = quoted.replace("−", "-").replace(",", "")
    tolerance = 0.505 * 10.0 ** -len(digits.partition(".")[2])
    computed = np.asarray(value, dtype=float).item()
    if not abs(computed - float(digits)) <= tolerance:
        raise AssertionError(f"the text says {quoted}, but {expression} is {computed}")


def before(cell_id: str, variables: dict[str, Any]) -> None:
    _cell[0] = cell_id
    _before.clear()
    _before.update({name: (value, _digest(value)) for name, value in _own(variables).items()})
    _surroundings[:] = _outside_state()


def after(variables: dict[str, Any]) -> None:
    """Note the names that the cell bound, provided that it changed nothing else."""
    now = _own(variables)
    untouched = all(name in now and _digest(old) == was for name, (old, was) in _before.items())
    if untouched and _surroundings == _outside_state():
        bound = [name for name in now if name not in _before or now[name] is not _before[name][0]]
        _effects[_cell[0]] = bound
    _cell[0] = ""


def report() -> None:
    print(json.dumps({"only_binds": _effects, "unlabelled": sorted(_unlabelled - {""})}))


def _own(variables: dict[str, Any]) -> dict[str, Any]:
    supplied = ("In", "Out", "exit", "quit", "get_ipython")
    return {k: v for k, v in variables.items() if not k.startswith("_") and k not in supplied}


def _digest(value: Any) -> object:
    is_charts = isinstance(value, np.ndarray) and any(isinstance(v, Artist) for v in value.flat[:1])
    if is_charts or isinstance(value, types.ModuleType | types.FunctionType | type | Artist):
        return id(value)
    try:
        if isinstance(value, dict):
            return [(key, _digest(item)) for key, item in value.items()]
        if isinstance(value, list | tuple):
            return [_digest(item) for item in value]
        if isinstance(value, int | float | str):
            return repr(value)
        if hasattr(value, "to_csv"):  # By content, since pandas fills caches as it is read.
            return value.to_csv(), repr(value.dtypes)
        # joblib hashes the masked arrays of a grid search differently each time.
        return pickle.dumps(value) if hasattr(value, "cv_results_") else joblib.hash(value)
    except Exception:
        return object()  # Never equal, so what cannot be inspected counts as changed.


def _outside_state() -> list[object]:
    files = sorted((str(path), path.stat().st_mtime_ns) for path in Path().rglob("*"))
    sklearn = sys.modules.get("sklearn")
    settings = sklearn.get_config() if sklearn else None
    style = repr(dict.copy(sys.modules["matplotlib"].rcParams) | {"backend": 0, "interactive": 0})
    return [random.getstate(), joblib.hash(np.random.get_state()), files, settings, style]


def _draw_and_inspect(self: Figure, renderer: Any, draw: Any = Figure.draw) -> Any:
    for axes in self.axes:
        across = [other.get_xlabel() for other in axes.get_shared_x_axes().get_siblings(axes)]
        up = [other.get_ylabel() for other in axes.get_shared_y_axes().get_siblings(axes)]
        if axes.get_label() != "<colorbar>" and not (any(across) and any(up)):
            _unlabelled.add(_cell[0])
    return draw(self, renderer)


Figure.draw = _draw_and_inspect  # type: ignore[method-assign, assignment]
