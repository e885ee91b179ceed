"""In HTML: what a solution comes to, and the numbers that a reader needs to work one out."""

import ast
import html
import inspect
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from checks.display import as_html
from checks.exercise import Exercise
from checks.kinds import Function, Number
from checks.plain import describe
from checks.slips import code_of

MOST_BY_HAND = 12
MOST_ROWS = 12
FROM_ELSEWHERE = re.compile(r"\b(?:read_\w+|load\w*|open)\(|random")


class Givens(NamedTuple):
    by_hand: bool
    html: str


def value_of(exercise: Exercise) -> str:
    """Nothing for a chart, which the page has already."""
    answer = exercise.bench.solve()
    if not isinstance(kind := exercise.kind, Function):
        if isinstance(kind, Number):
            return _line(exercise.name, _passing(exercise, describe(answer)["values"][0]))
        return _named(exercise.name, answer)
    if not (callable(answer) and kind.cases.value):
        return ""
    # The smallest case is the easiest to follow, unless it only comes to 0.
    cases = sorted(kind.cases.value, key=lambda each: sum(map(_size, kind.example(each))))
    results = ((each, describe(answer(*kind.example(each))).get("values")) for each in cases)
    case = next((each for each, values in results if values != [0]), cases[0])
    arguments = inspect.signature(answer).bind(*kind.example(case)).arguments
    inputs = "".join(_named(name, value, most_rows=6) for name, value in arguments.items())
    result = _named(f"{exercise.name}({', '.join(arguments)})", answer(*kind.example(case)))
    opening = f"<p>For example, on one of the check's cases ({as_html(case)}):</p>"
    return result and f"{opening}{inputs}{result}"


def givens_of(exercise: Exercise) -> Givens:
    """By hand means that the solution reads nothing longer than a dozen numbers."""
    bench = exercise.bench
    bench.solve()
    used, fresh, tree = bench.inputs[0].fetched, bench.variables(), ast.parse(bench.solution)
    data = {name for name in used if not (callable(fresh[name]) or inspect.ismodule(fresh[name]))}
    needed = {name: fresh[name] for name in sorted(data) if _size(fresh[name]) <= MOST_BY_HAND}
    long = data - needed.keys()
    uses = list(_uses(tree, long))
    unresolved = long - {name for name, _ in uses}
    for name, chain in uses:
        if figure := _first_figure(exercise, chain):
            needed[figure[0]] = figure[1]
        else:
            unresolved.add(name)
    if unresolved or FROM_ELSEWHERE.search(bench.solution):
        return Givens(False, "")
    return Givens(True, "".join(_named(name, value) for name, value in needed.items()))


def _uses(tree: ast.Module, names: set[str]) -> Iterator[tuple[str, list[ast.expr]]]:
    """Each use of one of the names, as in `a`, `a["b"]`, `a["b"].std`, `a["b"].std()`."""
    outer = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
    for node in outer:
        if isinstance(node, ast.Name) and node.id in names:
            chain: list[ast.expr] = [node]
            while _only_reads(step := outer[chain[-1]], chain[-1]):
                assert isinstance(step, ast.expr)
                chain.append(step)
            yield node.id, chain


def _only_reads(node: ast.AST, inner: ast.expr) -> bool:
    if isinstance(node, ast.Call):
        return node.func is inner and not (node.args or node.keywords)
    if isinstance(node, ast.Subscript):
        return node.value is inner and isinstance(node.slice, ast.Constant)
    return isinstance(node, ast.Attribute)


def _first_figure(exercise: Exercise, chain: list[ast.expr]) -> tuple[str, object] | None:
    """One number from a long column, such as its SD, unless that is the answer itself."""
    for source in map(code_of, chain):
        with suppress(Exception):  # It may rest on an earlier line of the solution.
            value = exercise.bench.evaluate(source)
            if _size(value) == 1 and exercise.check(value).state != "right":
                return source, value
    return None


def _size(value: object) -> float:
    seen = describe(value)
    return len(seen["values"]) if seen["is"] == "array" else 1 if seen["is"] == "text" else np.inf


def _passing(exercise: Exercise, value: float) -> str:
    """Short, but with enough digits that the check accepts it as it is shown."""
    shorter = (float(f"{value:.{digits}g}") for digits in range(6, 17))
    passing = next((each for each in shorter if exercise.check(each).state == "right"), value)
    return repr(passing).removesuffix(".0")


def _line(name: str, text: str) -> str:
    return text and f'<p class="value"><code>{html.escape(name)}</code> = {html.escape(text)}</p>'


def _named(name: str, value: Any, most_rows: int = MOST_ROWS) -> str:
    is_labelled = isinstance(value, pd.Series) and list(value.index) != list(range(len(value)))
    if is_labelled or getattr(value, "ndim", 0) == 2:
        table = value.to_frame(value.name or "") if is_labelled else pd.DataFrame(value)
        is_cut = len(table) > most_rows
        markup = table.to_html(border=0, float_format=_number, max_rows=4 if is_cut else None)
        size = f" has {len(table):,} rows" if is_cut else " is"
        return f'<p><code>{html.escape(name)}</code>{size}:</p><div class="result">{markup}</div>'
    if isinstance(value, tuple) and any(hasattr(part, "columns") for part in value):
        return "".join(_named(f"{name}[{at}]", part, 6) for at, part in enumerate(value))
    if hasattr(last := value[-1] if hasattr(value, "named_steps") else value, "coef_"):
        fitted = {"intercept_": last.intercept_, "coef_": last.coef_}
        step = name if last is value else f"{name}[-1]"
        return "".join(_named(f"{step}.{key}", part) for key, part in fitted.items())
    if isinstance(getattr(value, "params", None), pd.Series):
        return _named(f"{name}.params", value.params)
    return _line(name, _text(value))


def _text(value: Any) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return ", ".join(f"{key}: {_text(part)}" for key, part in value.items())
    if isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) > 0:
        shown = [_text(part) or str(part)[:40] for part in list(value)[:MOST_BY_HAND]]
        rest = f", and {len(value) - len(shown):,} more" * (len(value) > len(shown))
        return f"[{', '.join(shown)}{rest}]"
    if isinstance(value, float):
        return _number(value)
    return f'"{value}"' if isinstance(value, str) else str(value) * isinstance(value, int)


def _number(value: float) -> str:
    return f"{value:.0f}" if 1e6 <= abs(value) < 1e15 else f"{round(value, 12) + 0:.7g}"
