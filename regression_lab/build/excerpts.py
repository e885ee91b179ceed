"""Take seeded questions out of a module, with the rest of it that they need."""

import ast
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from regression_lab.errors import LabError
from regression_lab.notebook.names import names_in


@dataclass(frozen=True)
class Statement:
    node: ast.stmt
    text: str

    @property
    def reads(self) -> set[str]:
        names = names_in(self.text)
        return names.reads | names.reads_later


class Module:
    def __init__(self, source: str) -> None:
        self._lines = source.split("\n")
        self.statements = [self._statement(node, node) for node in ast.parse(source).body]
        self._functions = {
            each.node.name: each.node
            for each in self.statements
            if isinstance(each.node, ast.FunctionDef)
        }

    def function(self, name: str) -> Statement:
        """Without its decorators."""
        node = self._functions[name]
        return Statement(node, "\n".join(self._lines[node.lineno - 1 : node.end_lineno]))

    def as_far_as_ask(self, name: str) -> Statement:
        node = self._functions.get(name)
        if not node or not (ask := next(filter(_is_ask, node.body), None)):
            raise LabError(
                f"An exam gets {name} only as far as its `ask`. So define it in the checks file "
                "itself, with its `ask` outside any `if` or loop."
            )
        return self._statement(node, ask)

    def needed_by(self, users: Iterable[Statement], but: Collection[str]) -> list[Statement]:
        """In the module's order. The names in `but` are not followed."""
        found: list[Statement] = []
        wanted = {name for each in users for name in each.reads}.difference(but)
        while more := [s for s in self.statements if s not in found and wanted & _set_by(s)]:
            found += more
            wanted |= {name for each in more for name in each.reads}.difference(but)
        return sorted(found, key=self.statements.index)

    def _statement(self, node: ast.stmt, last: ast.stmt) -> Statement:
        first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
        return Statement(node, "\n".join(self._lines[first - 1 : last.end_lineno]))


def posing_half(source: str, questions: Collection[str]) -> str:
    """A checks file with nothing in it but what poses these questions."""
    module = Module(source)
    kept = [each for each in module.statements if "lesson" in names_in(each.text).binds]
    kept += map(module.as_far_as_ask, questions)
    kept += module.needed_by(kept, but=["lesson", *questions])
    return "\n".join(each.text for each in sorted(kept, key=lambda each: each.node.lineno))


def _is_ask(step: ast.stmt) -> bool:
    called = getattr(step.value, "func", None) if isinstance(step, ast.Expr) else None
    return isinstance(called, ast.Attribute) and called.attr == "ask"


def _set_by(statement: Statement) -> set[str]:
    names = names_in(statement.text)
    if isinstance(statement.node, ast.FunctionDef):
        return names.binds
    # A declaration such as `lesson.exercise(..., np.mean(...))` alters nothing that it mentions.
    is_declaration = "lesson" in statement.reads
    return names.binds if is_declaration else names.binds | names.alters
