"""Write a lesson's script: its solutions, and what each statement of its given cells changes."""

import ast
import contextlib
import json
import random
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from checks.lesson import Lesson
from checks.quiet import unnoticed
from checks.script import CHANCE, STAND_INS
from regression_lab.build.source import Part
from regression_lab.errors import LabError
from regression_lab.files import digest_of
from regression_lab.model.assignment import Assignment

MAGIC = re.compile(r"(?m)^([ \t]*)[%!][%\w].*")


def script_of(assignment: Assignment, lesson: Lesson, parts: list[Part]) -> dict[str, Any]:
    """The given cells are run only if they, or the data, have changed since the last build."""
    try:
        data = {name: digest_of(content) for name, content in lesson.given_files().items()}
    except FileNotFoundError as error:
        raise LabError(f"The data file {error.filename} is missing.") from error
    code = [part for part in parts if part.role in ("given", "answer") and not part.is_seeded]
    basis = digest_of(repr((data, [part.name or part.text for part in code])))
    script: dict[str, Any] = {}
    with contextlib.suppress(OSError, ValueError):
        script = json.loads(assignment.script.read_bytes())
    if script.get("basis") != basis:
        script = {"basis": basis, **_traced(lesson, code)}
    for part in (part for part in code if part.name):
        # The solution starts below the cell's heading, its starter and the marker.
        _parsed(without_magics(part.solution), part, below=part.text.count("\n") + 2)
        script["answers"][part.name] |= {
            "starter": without_magics(part.text),
            "solution": without_magics(part.solution),
        }
    return script


def script_text(script: dict[str, Any]) -> str:
    return json.dumps(script, indent=1, ensure_ascii=False, sort_keys=True) + "\n"


def _traced(lesson: Lesson, parts: list[Part]) -> dict[str, Any]:
    from regression_lab.runner.worker.variables import fingerprint

    variables: dict[str, Any] = {"__name__": "lesson", **STAND_INS}
    statements: list[list[object]] = []
    answers = {}

    def state() -> dict[str, Any]:
        own = {name: value for name, value in variables.items() if not name.startswith("__")}
        found = {name: (value, fingerprint(value)) for name, value in own.items()}
        _, key, *place = np.random.get_state()
        return {**found, CHANCE: (None, (random.getstate(), np.asarray(key).tobytes(), place))}

    with unnoticed(), lesson.script.beside_data():
        before = state()
        for part in parts:
            if part.name:
                answers[part.name] = {"at": len(statements)}
                continue
            for line, source in _statements(part):
                try:
                    exec(source, variables)
                except Exception as error:
                    raise LabError(f"{part.place(line)}: this raises {error!r}.") from error
                after = state()
                changed = [
                    name
                    for name in sorted({*before, *after})
                    if name not in before
                    or name not in after
                    or _differ(before[name], after[name], source, name)
                ]
                if changed:
                    types = {name: _type_of(name, variables.get(name)) for name in changed}
                    statements.append([source, types])
                before = after
    return {"statements": statements, "answers": answers}


def _differ(
    before: tuple[object, object], after: tuple[object, object], source: str, name: str
) -> bool:
    """What cannot be fingerprinted is taken to change wherever it is named."""
    is_opaque = type(after[1]) is object
    has_changed = bool(re.search(rf"\b{name}\b", source)) if is_opaque else before[1] != after[1]
    return before[0] is not after[0] or has_changed


def _statements(part: Part) -> Iterator[tuple[int, str]]:
    """Cut from the text, since Python's versions do not write a syntax tree out alike."""
    text = without_magics(part.text)
    for node in _parsed(text, part).body:
        decorators = "".join(
            f"@{ast.unparse(each)}\n" for each in getattr(node, "decorator_list", ())
        )
        yield node.lineno, f"{decorators}{ast.get_source_segment(text, node)}"


def _parsed(text: str, part: Part, below: int = 0) -> ast.Module:
    try:
        return ast.parse(text)
    except SyntaxError as error:
        place = part.place(below + (error.lineno or 1))
        raise LabError(f"{place}: this is not Python ({error.msg}).") from error


def without_magics(text: str) -> str:
    """A line such as `%matplotlib inline` changes no variable."""
    with contextlib.suppress(SyntaxError):
        ast.parse(text)
        return text
    return MAGIC.sub(r"\1pass", re.sub(r"(?m)^([ \t]*)%time ", r"\1", text))


def _type_of(name: str, value: object) -> str:
    first = value.flat[0] if isinstance(value, np.ndarray) and value.size else value
    first = first[0] if isinstance(first, list | tuple) and first else first
    if name == CHANCE:
        return CHANCE
    is_chart = not isinstance(first, type) and type(first).__module__.startswith("matplotlib")
    return "chart" if is_chart else "type" if isinstance(value, type) else type(value).__name__
