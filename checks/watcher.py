"""Follow the cells that a learner runs, and explain the errors that they raise."""

import ast
import contextlib
import linecache
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from checks.bench import bound_in, parsed
from checks.causes import cause_of
from checks.changes import Changes, changes_in, read_in
from checks.display import show
from checks.errors import Crash
from checks.lesson import Lesson
from checks.repair import repair

HEADING = re.compile(r"#\s*Your turn:\s*(\w+)")
CHECKED = re.compile(r"""check\(\s*["'](\w+)["']\s*,\s*\1\s*\)""")
SETTING = re.compile(r"^(?:def (\w+)|(\w+) *=)", re.MULTILINE)
COLOURS = re.compile(r"\x1b\[[\d;]*m")
RUN_ABOVE = "Run the cells above it first: in JupyterLab, choose Run, Run All Above Selected Cell."


@dataclass
class CellRun:
    """The last run of a cell that answers an exercise."""

    source: str
    crash: Crash | None = None  # if it ended before it had set the answer
    left: object = None  # what the variable held then
    is_unset: bool = False


class Watcher:
    def __init__(self, shell: Any, lesson: Callable[[], Lesson], names: Callable[[], Any]) -> None:
        self.runs: dict[str, CellRun] = {}
        self.changes: Changes | None = None  # what `restore` puts back
        self.variables: dict[str, Any] = shell.user_ns
        self._lesson, self._names = lesson, names
        self._source, self._answering = "", list[str]()
        shell.events.register("pre_run_cell", self._begin)
        # Every kernel, Colab's and Pyodide's too, sends its tracebacks through this method.
        self._send, shell._showtraceback = shell._showtraceback, self._explain

    def _begin(self, info: Any) -> None:
        self._source = source = info.raw_cell
        names = _set_in(source)
        self._answering = [name for name in self._names() if name in names]
        self.runs |= {name: CellRun(source) for name in self._answering}
        # A check of a variable that does not exist would raise before it could say why.
        for name in (
            set(CHECKED.findall(source)) & set(self._names()) - names - self.variables.keys()
        ):
            self.variables[name] = ...
            run = self.runs.get(name, CellRun(""))
            self.runs[name] = CellRun(run.source, run.crash, ..., is_unset=True)

    def _explain(self, kind: Any, error: Any, lines: Any) -> None:
        with contextlib.suppress(Exception):  # Then IPython's own traceback shows.
            if isinstance(error, Exception) and isinstance(lines, list):
                crash = Crash.of(error)
                for name in self._answering:
                    if not _was_set(name, crash):
                        self.runs[name] = CellRun(self._source, crash, self.variables.get(name))
                self._show(crash, COLOURS.sub("", "\n".join(lines)))
                lines = [f"{kind.__name__}: {crash.text.partition(chr(10))[0][:200]}"]
        self._send(kind, error, lines)

    def _show(self, crash: Crash, trace: str) -> None:
        text = self.cause(crash, self._source)
        script, at = self._lesson().script, self._place(crash)
        names = read_in(self._source) - bound_in(parsed(self._source))
        if changes := changes_in(script, at, names, self.variables):
            self.changes, text = changes, f"{text}\n{changes.note()}"
        title = f"This cell stopped with {type(crash.error).__name__}"
        show("wrong", title, text, code={"The line": crash.line}, folded={"Full traceback": trace})

    def cause(self, crash: Crash, source: str) -> str:
        if (blank := crash.blank) is not None:
            return (
                f"`{blank}` is still blank. Finish it first." if blank else "A `...` is left here."
            )
        missing = crash.error.name if type(crash.error) is NameError else None
        lesson = self._lesson()
        if missing in lesson.script.types(self._place(crash)) and not self._is_letter(missing):
            where = "in a cell that has not run yet, or that stopped with an error"
            return f"The lesson makes `{missing}` {where}. {RUN_ABOVE}"
        if missing in lesson.exercises and missing not in self._answering:
            return f"`{missing}` is the answer to another exercise, whose cell has not run yet."
        cause = cause_of(crash)
        said = cause[1] if cause else f"Python says: {crash.text[:300] or 'nothing more.'}"
        for name in sorted(_set_in(source) & lesson.exercises.keys())[:1]:
            if change := repair(lesson.exercises[name], source, self.variables):
                return f"{said}\n{change}"
        return said

    @staticmethod
    def _is_letter(name: str | None) -> bool:
        return name in tuple("abcdef")

    def _place(self, crash: Crash) -> int:
        """Where in the lesson the running cell stands, as far as its text shows."""
        script = self._lesson().script
        places = [script.answers[name]["at"] for name in self._answering if name in script.answers]
        places += [at for at, (text, _) in enumerate(script.statements) if text in self._source]
        reached = [script.answers[name]["at"] for name in self.runs if name in script.answers]
        return int(places[0] if places else max(reached, default=len(script.statements)))


def _set_in(source: str) -> set[str]:
    """The variables that a cell is meant to set, even if Python cannot read it."""
    tree = parsed(source)
    functions = (step for step in tree.body if isinstance(step, ast.FunctionDef))
    inner = {name for step in functions for name in bound_in(step) - {step.name}}
    seeming = () if tree.body else map("".join, SETTING.findall(source))
    return {*HEADING.findall(source), *seeming, *(bound_in(tree) - inner)}


def _targets(step: ast.stmt) -> set[str]:
    """With the tables to which it adds a column."""
    owners = (getattr(target, "value", None) for target in getattr(step, "targets", ()))
    return bound_in(step) | {each.id for each in owners if isinstance(each, ast.Name)}


def _was_set(name: str, crash: Crash) -> bool:
    """Whether the statements that set the variable had all run before the error."""
    for frame, number in crash.frames[:1]:
        body = parsed("".join(linecache.getlines(frame.f_code.co_filename))).body
        ends = [step.end_lineno or 0 for step in body if name in _targets(step)]
        return bool(ends) and max(ends) < number
    return False
