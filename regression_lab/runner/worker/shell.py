"""An IPython shell with no kernel around it, in which nothing installs and nobody types."""

import ast
import builtins
import contextlib
import getpass
import re
import sys
import warnings
from collections.abc import Callable
from types import CodeType
from typing import Any, NoReturn

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

import checks
from regression_lab.model.run import Output
from regression_lab.runner.messages import Obstacle, Report, Withheld
from regression_lab.runner.worker.failures import (
    NoKeyboardError,
    failure_of,
    is_position_among_labels,
    obstacle_of,
)
from regression_lab.runner.worker.imports import when_imported
from regression_lab.runner.worker.outputs import Outputs

SETUP = "import base64, pathlib, sys, tempfile, numpy\nfrom checks import *"
COMMAND_MAGICS = ("pip", "conda", "mamba", "micromamba", "uv")
SCRIPT_MAGICS = ("bash", "sh", "script", "shell", "sx", "system", "!")
IPYTHON_SYNTAX = re.compile(r"[%!?]|\A\s|^[ \t]*([,;/]|>>>|In \[)", re.MULTILINE)

outputs = Outputs()


class _Results(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def quiet(self) -> bool:
        return isinstance(self.shell, Shell) and self.shell.ends_quietly

    def compute_format_data(self, result: Any) -> Any:
        return super().compute_format_data(result) if outputs.wanted else ({}, {})

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        outputs.write(f"{format_dict.get('text/plain', '')}\n")


class _Displays(DisplayPublisher):
    def publish(self, data: Any, *_args: Any, **_options: Any) -> None:
        outputs.write(f"{data.get('text/plain', '')}\n")

    def clear_output(self, wait: bool = False) -> None:
        pass


class Shell(InteractiveShell):
    on_statement: Callable[[], bool] = staticmethod(lambda: True)  # False ends the cell there
    on_exit: Callable[[], None] = staticmethod(sys.exit)
    on_memory_error: Callable[[], None] = staticmethod(sys.exit)
    report = Report(0)  # of the step that is running
    ends_quietly = False
    _colab_calls: list[Any]
    _compiled: dict[str, list[CodeType]]
    _depth = 0
    _excused = False

    @classmethod
    def create(cls) -> "Shell":
        config = Config({"HistoryManager": {"enabled": False}})
        shell = cls.instance(config=config, displayhook_class=_Results, display_pub_class=_Displays)
        formatter: Any = shell.display_formatter
        formatter.active_types = ["text/plain"]
        for kind, names in (("line", COMMAND_MAGICS), ("cell", SCRIPT_MAGICS)):
            for name in names:
                shell.register_magic_function(lambda *_: shell.system(""), kind, name)
        for name in ("matplotlib", "load_ext"):
            shell.register_magic_function(lambda _: None, "line", name)
        for name in ("check", "explore", "hint", "progress", "restore", "solution", "start"):
            setattr(checks, name, lambda *_args, **_options: None)
        style = checks.use_chart_style
        checks.use_chart_style = lambda: when_imported("matplotlib", lambda _: style())
        when_imported("matplotlib.pyplot", lambda plt: setattr(plt, "show", _show))
        shell._colab_calls, shell._compiled = [], {}
        shell._notice_chained_assignment()
        builtins.input = getpass.getpass = _no_keyboard
        return shell

    def init_completer(self) -> None:
        """Nobody presses Tab, and it is slow to load."""

    def stand_in_for_colab(self) -> None:
        from unittest.mock import MagicMock

        colab = MagicMock()
        self._colab_calls = colab.mock_calls
        sys.modules.setdefault("google", MagicMock(colab=colab))
        for part in ("", ".data_table", ".drive", ".files", ".output", ".patches", ".userdata"):
            sys.modules[f"google.colab{part}"] = colab

    def begin_notebook(self) -> None:
        self.reset(new_session=False)
        exec(SETUP, self.user_ns)

    def run(self, source: str, show: bool) -> None:
        outputs.begin(wanted=show)
        sys.stdout = sys.stderr = outputs
        self.ends_quietly = source.rstrip().endswith(";")
        if not show and source in self._compiled:
            self._run_compiled(self._compiled[source])
        else:
            self.run_cell(source)  # With history on, IPython spends 100 ms on each traceback.
        outputs.flush_figures()
        if self._colab_calls:
            self._colab_calls.clear()
            self.withhold(Obstacle.COLAB, "google.colab, which does nothing here")

    def precompile(self, source: str, statements: list[ast.stmt]) -> None:
        """One of the lesson's cells, which then runs without IPython's work on it."""
        steps = (ast.Module([step], []) for step in statements)
        with contextlib.suppress(SyntaxError):  # such as an await, which only IPython allows there
            self._compiled[source] = [compile(step, "<lesson>", "exec") for step in steps]

    def _run_compiled(self, statements: list[CodeType]) -> None:
        with self.builtin_trap:
            for code in statements:
                try:  # Nothing in it awaits, so it ends at its first step.
                    self.run_code(code).send(None)
                except StopIteration as end:
                    if end.value:
                        return

    def transform_cell(self, raw_cell: str) -> str:
        """Tokenising every cell in search of IPython's syntax costs more than running most."""
        if "\n" in raw_cell.strip() and not IPYTHON_SYNTAX.search(raw_cell):
            return raw_cell
        return str(super().transform_cell(raw_cell))

    def should_run_async(self, raw_cell: str, **options: Any) -> bool:
        """IPython finds out by compiling the cell one more time."""
        may_be = "await" in raw_cell or "async" in raw_cell
        return may_be and bool(super().should_run_async(raw_cell, **options))

    def _tee(self, channel: str) -> Any:
        """IPython would keep every line that is printed."""
        return contextlib.nullcontext()

    async def run_code(self, code_obj: Any, result: Any = None, *, async_: bool = False) -> bool:
        if self._depth == 0 and not self.on_statement():
            return True
        self._depth += 1
        self._excused = False
        try:
            return (
                bool(await super().run_code(code_obj, result, async_=async_)) and not self._excused
            )
        finally:
            self._depth -= 1

    def showtraceback(self, *_args: Any, **_options: Any) -> None:
        if error := sys.exception():
            if isinstance(error, SystemExit):
                self.on_exit()
            # The student had that module, file, magic or keyboard, so the rest of the cell runs.
            self._excused = self.note(error)

    showsyntaxerror = showindentationerror = showtraceback

    def note(self, error: BaseException) -> bool:
        """Put an exception in the report, and say whether it is none of the student's doing."""
        if isinstance(error, MemoryError):
            self.on_memory_error()
        self.report.failure = failure = failure_of(error)
        outputs.add(Output("error", failure.text, failure.name))
        if obstacle := obstacle_of(error):
            self.withhold(obstacle, f"{failure.name}: {failure.text}"[:200])
        elif is_position_among_labels(error):
            detail = "a position used as a Series' label, which pandas refuses from version 3"
            self.withhold(Obstacle.OLDER_PANDAS, detail)
        return obstacle is not None

    def withhold(self, obstacle: Obstacle, detail: str) -> None:
        self.report.withheld = self.report.withheld or Withheld(obstacle, detail)

    def ask_exit(self) -> NoReturn:
        raise SystemExit

    def system(self, cmd: str) -> None:
        self.report.skipped_command = True

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> SList:
        self.system(cmd)
        self.withhold(Obstacle.COMMAND_OUTPUT, "a shell command, which was not run")
        return SList()

    def _notice_chained_assignment(self) -> None:
        """At the source of the warning, since students and checks alike filter warnings out."""
        warn = warnings.warn

        def noticing(
            message: Any, category: Any = None, stacklevel: int = 1, *a: Any, **k: Any
        ) -> None:
            if getattr(category, "__name__", "") == "ChainedAssignmentError":
                detail = "a chained assignment, which pandas ignores from version 3"
                self.withhold(Obstacle.OLDER_PANDAS, detail)
            warn(message, category, max(stacklevel, 1) + 1, *a, **k)

        warnings.warn = noticing


def _show(*_args: Any, **_options: Any) -> None:
    """Not a method, since pyplot sets an attribute on its `show` as it chooses a backend."""
    outputs.flush_figures()


def _no_keyboard(*_args: Any, **_options: Any) -> NoReturn:
    raise NoKeyboardError("nobody is there to answer input()")
