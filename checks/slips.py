"""Slips that nobody declared: the solution with one small thing changed, and what that is."""

import ast
import itertools
import time
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from checks.bench import Bench

SYMBOLS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//"},
    **{ast.Pow: "**", ast.BitXor: "^", ast.BitAnd: "&", ast.BitOr: "|", ast.MatMult: "@"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
}
# Each of these is taken for any other of its group.
CONFUSED = """
    +,- *,/ +,* /,// *,@ &,| <,<=,>,>= ==,!= mean,sum,median max,min,mean idxmax,idxmin,max,min
    argmin,argmax,min,max std,var head,tail log,log10,log1p,log2 exp,expm1 ceil,floor,round,rint
    loc,iloc count,size,sum maximum,minimum transform,fit_transform any,all
"""
MOST_STAND_INS = 6
cpu_seconds = getattr(time, "thread_time", time.monotonic)  # A browser has only the second.

Swaps = dict[Any, Any]  # from a node to the one that takes its place
Slip = tuple[Swaps, str]


def slips_of(bench: Bench) -> Iterator[tuple[str, str]]:
    """The source of each, and a clause that says what it does. The likeliest come first."""
    tree = ast.parse(bench.solution)
    nodes = list(ast.walk(tree))
    if any(isinstance(node, ast.While) for node in nodes):  # A slip could make it endless.
        return
    found = [
        *(slip for node in nodes for slip in arithmetic_slips(node)),
        *(slip for node in nodes for slip in call_slips(node)),
        *_names(bench, nodes),
        *_unfinished(bench, tree),
        *_constants(nodes),
    ]
    seen = {ast.unparse(tree)}
    for swaps, clause in found:
        if (source := ast.unparse(swapped(tree, swaps))) not in seen:
            seen.add(source)
            yield source, clause


def _confused_with(word: str) -> list[str]:
    groups = (group.split(",") for group in CONFUSED.split())
    return [other for group in groups if word in group for other in group if other != word]


def _operators(operator: ast.AST) -> Iterator[tuple[Any, str]]:
    right = SYMBOLS.get(type(operator), "")
    for kind, symbol in SYMBOLS.items():
        if symbol in _confused_with(right) or (right == "**" and symbol in "*^"):
            yield kind(), f"`{symbol}` is used where `{right}` belongs"


def arithmetic_slips(node: ast.AST) -> Iterator[Slip]:
    if isinstance(node, ast.Compare):
        for operator, clause in _operators(node.ops[0]):
            yield (
                {node: ast.Compare(node.left, [operator, *node.ops[1:]], node.comparators)},
                clause,
            )
    if isinstance(node, ast.UnaryOp):
        yield {node: node.operand}, f"the sign or `~` before {_shown(node.operand)} is left out"
    if not isinstance(node, ast.BinOp):
        return
    left, right, symbol = node.left, node.right, SYMBOLS.get(type(node.op))
    if symbol in ("-", "/"):
        what = "subtraction" if symbol == "-" else "division"
        clause = f"the {what} of {_shown(left)} and {_shown(right)} is the wrong way round"
        yield {node: ast.BinOp(right, node.op, left)}, clause
    for operator, clause in _operators(node.op):
        yield {node: ast.BinOp(left, operator, right)}, clause
    for part in (each for each in (left, right) if isinstance(each, ast.BinOp) and symbol):
        sides = (ast.unparse(s) if s is part else f"({ast.unparse(s)})" for s in (left, right))
        loose = ast.parse(f" {symbol} ".join(sides), mode="eval").body
        yield {node: loose}, f"the brackets around {_shown(part)} are missing"
    yield {node: left}, f"the step `{symbol} {_shown(right)[1:]} is left out"
    if symbol != "**":
        yield {node: right}, f"{_shown(left)} is left out"


def call_slips(node: ast.AST) -> Iterator[Slip]:
    if isinstance(node, ast.Attribute):
        for other in _confused_with(node.attr):
            renamed = ast.Attribute(node.value, other, node.ctx)
            yield {node: renamed}, f"`{other}` is used where `{node.attr}` belongs"
    if not isinstance(node, ast.Call):
        return
    function, arguments = node.func, node.args
    name = getattr(function, "attr", getattr(function, "id", ""))
    is_library = ast.unparse(function) in (name, f"np.{name}")
    if isinstance(function, ast.Name) and name in ("max", "min"):
        other = "min" if name == "max" else "max"
        clause = f"the {'smallest' if name == 'max' else 'largest'} is taken, not the other extreme"
        yield {function: ast.Name(other, ast.Load())}, clause
    # Without its `len`, `np.ones(len(x))` would fill the memory.
    if (arguments or not is_library) and name != "len":
        bare = arguments[0] if is_library else getattr(function, "value", function)
        yield {node: bare}, f"the step `{name}` is left out"
    if len(arguments) > 1:
        swapped_call = ast.Call(
            function, [arguments[1], arguments[0], *arguments[2:]], node.keywords
        )
        yield {node: swapped_call}, f"the first two arguments of `{name}` have changed places"
    for keyword in node.keywords:
        others = [each for each in node.keywords if each is not keyword]
        yield (
            {node: ast.Call(function, arguments, others)},
            f"`{name}` is given no `{keyword.arg}=`",
        )


def _names(bench: Bench, nodes: list[ast.AST]) -> Iterator[Slip]:
    types = bench.script.types(bench.at)
    parameters = [each.arg for each in bench.function.args.args] if bench.function else []
    for scope in (node for node in nodes if isinstance(node, ast.Module | ast.stmt | ast.Call)):
        uses: defaultdict[str, list[ast.AST]] = defaultdict(list)
        for node in ast.walk(scope):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                uses[node.id].append(node)
        for name, places in uses.items():
            kind = types.get(name, "module")
            alike = [n for n in reversed(types) if types[n] == kind and kind != "module"]
            others = parameters if name in parameters else alike[: MOST_STAND_INS + 1]
            for other in (other for other in others if other != name and kind != "type"):
                swaps: Swaps = dict.fromkeys(places, ast.Name(other, ast.Load()))
                yield swaps, f"`{other}`, or something made from it, is used where `{name}` belongs"


def _unfinished(bench: Bench, tree: ast.Module) -> Iterator[Slip]:
    last = (bench.function or tree).body[-1]
    steps = [each for each in (bench.function or tree).body if isinstance(each, ast.Assign)]
    if isinstance(last, ast.Return | ast.Assign) and last.value:
        parts = (part for step in (last, *steps) if step.value for part in ast.walk(step.value))
        for part in (part for part in parts if isinstance(part, ast.BinOp | ast.Call)):
            yield {last.value: part}, f"you stop at {_shown(part)}, which is a step on the way"


def _constants(nodes: list[ast.AST]) -> Iterator[Slip]:
    constants: list[Any] = [node for node in nodes if isinstance(node, ast.Constant)]
    for node in constants:
        others = [
            c.value for c in constants if isinstance(c.value, str) == isinstance(node.value, str)
        ]
        if type(node.value) is int and abs(node.value) < 10_000:
            others = [node.value - 1, node.value + 1, *others]
        for other in itertools.islice(dict.fromkeys(others), MOST_STAND_INS):
            yield {node: ast.Constant(other)}, f"`{other!r}` is used where `{node.value!r}` belongs"
    for node in (node for node in nodes if isinstance(node, ast.List) and len(node.elts) > 1):
        for item in node.elts:
            shorter = ast.List([each for each in node.elts if each is not item], ast.Load())
            yield {node: shorter}, f"{_shown(item)} is missing from a list"


def _shown(node: ast.AST) -> str:
    return f"`{shortened(code_of(node))}`"


def code_of(node: ast.AST) -> str:
    return ast.unparse(node).replace("'", '"')


def shortened(text: str, most: int = 50) -> str:
    return text if len(text) < most else f"{text[: most // 2 - 3]} ... {text[3 - most // 2 :]}"


def swapped(tree: ast.Module, swaps: Swaps) -> ast.Module:
    copy: ast.Module = _copy(tree, swaps)
    return ast.fix_missing_locations(copy)


def _copy(node: Any, swaps: Swaps) -> Any:
    if isinstance(node, list):
        return [_copy(each, swaps) for each in node]
    if not isinstance(node, ast.AST) or node in swaps:
        return swaps[node] if isinstance(node, ast.AST) else node
    return type(node)(**{field: _copy(value, swaps) for field, value in ast.iter_fields(node)})
