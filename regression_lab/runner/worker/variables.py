"""Notice that a cell has changed the lesson's variables, and keep it from doing so."""

import contextlib
import copy
import copyreg
import io
import os
import pickle
import random
import zlib
from collections.abc import Iterable
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from regression_lab.runner.worker.imports import when_imported

ABSENT = object()
_reducers: dict[type, Any] = dict(copyreg.dispatch_table)
_not_data: list[type] = [ModuleType, FunctionType, type]


def _leave_out_caches(pd: Any) -> None:
    """These fill a cache as they are read, which would pass for a change."""
    for kind in (pd.arrays.DatetimeArray, pd.arrays.TimedeltaArray, pd.arrays.PeriodArray):
        _reducers[kind] = lambda times: (tuple, ([times.asi8, str(times.dtype)],))
    _reducers[pd.Categorical] = lambda each: (tuple, ([each.codes, each.categories, each.ordered],))


when_imported("pandas", _leave_out_caches)
when_imported("matplotlib.artist", lambda module: _not_data.append(module.Artist))


class Changes:
    """Finds what a cell changed in place. Its state after one cell is that before the next."""

    def __init__(self, files: list[str], minds_chance: bool) -> None:
        self._files, self._minds_chance = files, minds_chance
        self._surroundings: object = None
        # The objects are held, since rebinding a name leaves the lesson's own object as it was.
        self._known: dict[int, tuple[object, object]] = {}
        self._watched: list[tuple[object, object]] = []

    def forget(self) -> None:
        self._surroundings = None
        self._known.clear()

    def watch(self, variables: dict[str, Any], names: Iterable[str]) -> None:
        self._surroundings = self._surroundings or self._around()
        values = {id(value): value for value in map(variables.get, names)}
        self._known |= {
            at: (v, fingerprint(v)) for at, v in values.items() if at not in self._known
        }
        self._watched = [self._known[at] for at in values]

    def found(self) -> bool:
        is_same = self._surroundings == self._around() and all(
            fingerprint(value) == before for value, before in self._watched
        )
        if not is_same:
            self.forget()
        return not is_same

    def _around(self) -> object:
        """What the lesson's cells rely on besides variables: their data files, and chance."""
        return files_as_they_are(self._files), self._minds_chance and _chance()


def _chance() -> object:
    _, key, *position = np.random.get_state()
    return np.asarray(key).tobytes(), position, random.getstate()


def files_as_they_are(files: list[str]) -> object:
    """The paths are relative, so a change of folder shows too."""
    try:
        return [(each.st_ino, each.st_size, each.st_mtime_ns) for each in map(os.stat, files)]
    except OSError:
        return None


class Loan:
    """A student's cell works on copies, while the lesson keeps the originals.

    That way round, the lesson's functions also keep their default arguments.
    """

    def __init__(self, variables: dict[str, Any], names: Iterable[str]) -> None:
        self._variables = variables
        self._originals = {name: variables.get(name, ABSENT) for name in names}
        self._chance = random.getstate(), np.random.get_state()
        modules = (value for value in self._originals.values() if isinstance(value, ModuleType))
        self._modules = {module: dict(vars(module)) for module in modules}
        shared: dict[int, Any] = {}  # Two names for one object stay so.
        for name, value in self._originals.items():
            if value is not ABSENT and _is_data(value):
                with contextlib.suppress(TypeError, copy.Error):  # such as a generator
                    variables[name] = copy.deepcopy(value, shared)

    def take_back(self) -> None:
        for name, value in self._originals.items():
            if value is ABSENT:
                self._variables.pop(name, None)
            else:
                self._variables[name] = value
        for module, contents in self._modules.items():
            vars(module).update(contents)
        random.setstate(self._chance[0])
        np.random.set_state(self._chance[1])


def _is_data(value: object) -> bool:
    if isinstance(value, np.ndarray) and value.dtype == object and value.size:
        value = value.flat[0]
    return not isinstance(value, tuple(_not_data))


def fingerprint(value: object) -> object:
    """Differs after any change to the value's contents, and rarely without one."""
    if not _is_data(value):
        return None
    arrays: list[pickle.PickleBuffer] = []
    outline = io.BytesIO()
    pickler = pickle.Pickler(outline, protocol=5, buffer_callback=arrays.append)
    pickler.dispatch_table = _reducers
    try:
        pickler.dump(value)
        return zlib.crc32(outline.getvalue()), [zlib.crc32(array.raw()) for array in arrays]
    except Exception:
        return object()  # Never equal, so what cannot be inspected counts as changed.
