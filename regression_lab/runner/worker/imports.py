"""Where each hand-in starts a new Python, load no library that its code never uses."""

import ast
import contextlib
import re
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from regression_lab.notebook.names import LOOKUPS

# Slow to import, and imported only for the names that they give. That is not so of seaborn, which
# adds colour maps, or of sklearn.experimental.
LIBRARY = re.compile(r"(matplotlib|pandas|scipy|sklearn|statsmodels)\b(?!\.experimental)")

_waiting: dict[str, list[Callable[[Any], object]]] = {}


def when_imported(name: str, action: Callable[[Any], object]) -> None:
    """Call `action` with the module: now if it is loaded, or else as soon as it is."""
    if name in sys.modules:
        action(sys.modules[name])
        return
    if _Announcer not in sys.meta_path:
        sys.meta_path.insert(0, _Announcer)
    _waiting.setdefault(name, []).append(action)


class _Announcer:
    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in _waiting or not (spec := PathFinder.find_spec(name, path, target)):
            return None
        loader: Any = spec.loader
        load = loader.exec_module

        def load_and_announce(module: ModuleType) -> None:
            load(module)
            for action in _waiting.pop(name, ()):
                action(module)

        loader.exec_module = load_and_announce
        return spec


def load_for(lessons: list[str], others: list[str]) -> dict[str, list[ast.stmt]]:
    """Make those imports of the lesson's cells that any code uses, so that no cell pays for them.

    Returns each cell's statements, in which an import that nothing uses binds its names to None.
    """
    cells: dict[str, list[ast.stmt]] = {}
    for source in lessons:
        with contextlib.suppress(SyntaxError):  # It has magics, and is left as it is.
            cells[source] = ast.parse(source).body
    rest = [ast.unparse(each) for cell in cells.values() for each in cell if not _words_of(each)]
    unparsed = [source for source in lessons if source not in cells]
    words = set(re.findall(r"\w+", "\n".join([*rest, *unparsed, *others])))
    for cell in cells.values():
        for at, statement in enumerate(cell):
            if not (found := _words_of(statement)):
                continue
            names, ways = found
            if words.isdisjoint({*names, *ways, *LOOKUPS}):
                (cell[at],) = ast.parse(" = ".join([*names, "None"])).body
            else:
                with contextlib.suppress(Exception):  # The cell's own import then says why.
                    exec(compile(ast.Module([statement], []), "<lesson>", "exec"), {})
    return cells


def _words_of(statement: ast.stmt) -> tuple[list[str], list[str]] | None:
    """Of an import of libraries alone: the names that it binds, and the parts of their paths."""
    match statement:
        case ast.Import(names=aliases):
            modules = [alias.name for alias in aliases]
        case ast.ImportFrom(module=module, names=aliases, level=0) if aliases[0].name != "*":
            modules = [f"{module}.{alias.name}" for alias in aliases]
        case _:
            return None
    if not all(map(LIBRARY.match, modules)):
        return None
    names = [alias.asname or alias.name.partition(".")[0] for alias in aliases]
    return names, ".".join(modules).split(".")
