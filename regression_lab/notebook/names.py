"""Which variables a code cell reads, binds and alters."""

import ast
import contextlib
import re
import warnings
from dataclasses import dataclass, field
from functools import lru_cache

from regression_lab.notebook.document import MOST_REMEMBERED_CHARACTERS

ANY = "*"  # among the names: any variable at all
# With any of these, code can reach a variable without naming it.
LOOKUPS = {"globals", "locals", "vars", "dir", "eval", "exec", "get_ipython", "__main__"}
INDIRECT = LOOKUPS | {"_", "__", "Out"}
ASSIGNMENT = re.compile(r"^(?:def ++(\w++)|(?:%time ++)?(\w++) *+=)", re.MULTILINE)
WORD = re.compile(r"\w+")
# IPython's own lines: the indent, what takes the result, and the command.
MAGIC = re.compile(r"^([ \t]*+)(\w++ *+= *+)?(%%?+[a-z].*|![^=\n].*)", re.MULTILINE)
RUNS_OTHER_CODE = ("%run", "%store", "%load ", "%reset", "%pylab", "%xdel")
MOST_PARSED_CHARACTERS = 100_000  # A syntax tree takes a hundred times the memory of its text.

Scopes = tuple[set[str], ...]  # what is certainly bound by now, innermost last


@dataclass
class Names:
    reads: set[str] = field(default_factory=set)  # before the cell itself binds them
    reads_later: set[str] = field(default_factory=set)  # whenever its functions are called
    binds: set[str] = field(default_factory=set)
    surely_binds: set[str] = field(default_factory=set)
    imports: set[str] = field(default_factory=set)
    alters: set[str] = field(default_factory=set)  # by the look of it: `x[0] = 1`, `x.sort()`
    sets_attribute_of: set[str] = field(default_factory=set)
    declares_global: set[str] = field(default_factory=set)
    quotes: set[str] = field(default_factory=set)  # words in strings, which a formula may look up
    parses: bool = True


def names_in(source: str) -> Names:
    """Errs towards reading too much: code that does not parse reads every word in it."""
    return (_remembered if len(source) < MOST_REMEMBERED_CHARACTERS else _names_in)(source)


def seemingly_bound(source: str) -> set[str]:
    """A quick guess, for text that need not be valid Python."""
    return {"".join(found) for found in re.findall(ASSIGNMENT, source)}


def _names_in(source: str) -> Names:
    if len(source) < MOST_PARSED_CHARACTERS:
        names = _scan(source) or _scan(MAGIC.sub(_as_python, source))
        if names:
            return names
    words = set(WORD.findall(source))
    return Names(reads_later=words, binds=seemingly_bound(source), parses=False)


_remembered = lru_cache(maxsize=1024)(_names_in)


def _as_python(line: re.Match[str]) -> str:
    """A statement that reads and binds what the magic may."""
    indent, target, command = line[1], line[2] or "", line[3]
    if command.startswith("%time "):
        return f"{indent}{target}{command.removeprefix('%time').lstrip()}"
    if command.startswith(RUNS_OTHER_CODE):
        return f"{indent}from elsewhere import *"
    return f"{indent}{target}{' '.join(WORD.findall(command))!r}"


def _scan(source: str) -> Names | None:
    with (
        contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError),
        warnings.catch_warnings(action="ignore"),
    ):
        names = Names()
        for statement in ast.parse(source).body:
            _visit(statement, names, (names.surely_binds,), top=True)
        return names
    return None


def _visit(node: ast.AST, names: Names, bound: Scopes, top: bool = False) -> None:
    """The innermost scope of `bound` grows if `node` is certain to run."""
    stored: set[str] = set()
    match node:
        case ast.Name(id=name, ctx=context):
            if not isinstance(context, ast.Load):
                names.binds.add(name)
            if not isinstance(context, ast.Store):
                _read(name, names, bound)
            return
        case ast.Constant(value=text):
            if isinstance(text, str):
                names.quotes.update(WORD.findall(text))
                for name in re.findall(r"@(\w+)", text):  # pandas reads "@name" from the notebook.
                    _read(name, names, bound)
            return
        case ast.Subscript(value=table, slice=key, ctx=context):
            if not isinstance(context, ast.Load):
                names.alters.update(_root(table))
            if isinstance(key, ast.Constant):  # A column's name is no variable's.
                _visit(table, names, bound)
                return
        case ast.Attribute(value=owner, ctx=ast.Store() | ast.Del()):
            names.alters.update(_root(owner))
            names.sets_attribute_of.update(_root(owner))
        case ast.Expr(value=ast.Call(func=ast.Attribute() as method)):
            names.alters.update(_root(method))
        case ast.AugAssign(target=ast.Name(id=name)):
            _read(name, names, bound)
        case ast.Import() | ast.ImportFrom():
            stored = {(alias.asname or alias.name).split(".")[0] for alias in node.names}
            names.imports |= stored
        case ast.Assign(targets=targets):
            stored = _stored(*targets)
        case ast.For(target=target, iter=items):
            _visit(items, names, bound)
            names.binds |= _stored(target)
            inside = (*bound, _stored(target))
            for statement in node.body:
                _visit(statement, names, inside, top=True)
            for statement in node.orelse:
                _visit(statement, names, bound)
            return
        case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
            _visit_comprehension(node, node.generators, names, bound)
            return
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda() | ast.ClassDef():
            _visit_definition(node, names, bound)
            if not isinstance(node, ast.Lambda):
                names.binds.add(node.name)
                bound[-1].update([node.name] if top else [])
            return
        case ast.Global(names=declared):
            names.declares_global.update(declared)
    for child in ast.iter_child_nodes(node):
        _visit(child, names, bound)
    names.binds |= stored
    bound[-1].update(stored if top else [])


def _read(name: str, names: Names, bound: Scopes) -> None:
    if not any(name in scope for scope in bound):
        names.reads.add(name)


def _visit_comprehension(
    node: ast.AST, loops: list[ast.comprehension], names: Names, bound: Scopes
) -> None:
    inside = (*bound, _stored(*(loop.target for loop in loops)))
    for number, loop in enumerate(loops):
        _visit(loop.iter, names, inside if number else bound)
        for condition in loop.ifs:
            _visit(condition, names, inside)
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.comprehension):
            _visit(child, names, inside)


def _visit_definition(node: ast.AST, names: Names, bound: Scopes) -> None:
    inner = Names(quotes=names.quotes)
    local: set[str] = set()
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
        _visit(node.args, names, bound)
        parts = ast.iter_child_nodes(node.args)
        local = {part.arg for part in parts if isinstance(part, ast.arg)}
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.arguments):
            _visit(child, inner, (local,), top=True)
    names.reads_later |= inner.reads | (inner.reads_later - local) | inner.declares_global
    names.declares_global |= inner.declares_global


def _root(node: ast.AST) -> list[str]:
    """The variable at the start of `x.a[0].b()`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return [node.id] if isinstance(node, ast.Name) else []


def _stored(*targets: ast.AST) -> set[str]:
    nodes = (node for target in targets for node in ast.walk(target))
    return {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
