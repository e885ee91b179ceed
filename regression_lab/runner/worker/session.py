"""Take one hand-in's steps, and report on each."""

import contextlib
import copy
import functools
import json
import mmap
import os
import pickle
import random
import sys
import tempfile
from numbers import Integral
from pathlib import Path
from types import FunctionType
from typing import Any, BinaryIO, NoReturn

import msgspec
import numpy as np

import checks
from checks.kinds import Function
from checks.observing import observe
from regression_lab.runner.messages import (
    STATEMENT,
    Code,
    Deal,
    Halt,
    Lend,
    Observe,
    Ready,
    Reply,
    Report,
    Step,
)
from regression_lab.runner.settings import MEMORY_BYTES, Kinds, Settings
from regression_lab.runner.worker.reuse import results
from regression_lab.runner.worker.shell import Shell, outputs
from regression_lab.runner.worker.variables import Changes, Loan, files_as_they_are

HEADROOM_BYTES = 100 * 2**20


def move_into(folder: Path, settings: Settings) -> None:
    os.chdir(folder)
    os.environ.update(HOME=str(folder), TMPDIR=str(folder))
    tempfile.tempdir = str(folder)
    for name, content in settings.data.items():
        path = Path("data", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


class Session:
    def __init__(self, shell: Shell, settings: Settings, kinds: Kinds, replies: BinaryIO) -> None:
        self._shell, self._settings, self._kinds, self._replies = shell, settings, kinds, replies
        self._folder = Path.cwd()
        self._files = [f"data/{name}" for name in settings.data]
        self._changes = Changes(self._files, settings.rests_on_chance)
        self._files_at_first = files_as_they_are(self._files)
        self._statements_begun = 0
        self._most_statements: int | None = None
        self._loan: Loan | None = None
        self._is_crowded = False
        # Taken now, since a student's code can replace what a module holds.
        self._as_json, self._encode = json.JSONEncoder().encode, msgspec.json.encode
        self._leave = os._exit
        shell.user_ns["example"] = checks.example = self._example
        shell.on_statement = self._begin_statement
        shell.on_exit = lambda: self._halt(Halt("EXIT"))
        shell.on_memory_error = self._halt_for_memory

    def run(self, steps: list[Step]) -> NoReturn:
        sys.path.insert(0, "")
        # So that an answer that forgot its seed gets the same score in every run.
        random.seed(0)
        np.random.seed(0)
        self._send(Ready())
        for number, step in enumerate(steps):
            self._shell.report = report = Report(number)
            match step:
                case Code():
                    self._run_cell(step, report)
                case Observe():
                    report.observation = self._observe(step.exercise)
                    report.student = self._student()
                case Deal():
                    self._deal(pickle.loads(step.questions))
                case Lend():
                    self._lend(step.names)
            self._require_headroom()
            self._send(report)
        self._leave(0)

    def _run_cell(self, step: Code, report: Report) -> None:
        self._statements_begun, self._most_statements = 0, step.statements
        if step.watched is None:
            self._changes.forget()
        else:
            self._changes.watch(self._shell.user_ns, step.watched)
        if self._may_reuse(step) and results.apply(step.source, self._shell.user_ns):
            return
        outputs.draws = step.draws
        self._shell.run(step.source, step.show)
        report.outputs, report.left_undrawn = outputs.so_far(), outputs.left_undrawn
        report.changed_in_place = step.watched is not None and self._changes.found()

    def _may_reuse(self, step: Code) -> bool:
        """Not once the data files have changed, or the folder, since the cell may read them."""
        is_whole = step.may_reuse and step.statements is None
        return is_whole and files_as_they_are(self._files) == self._files_at_first

    def _observe(self, name: str) -> str:
        if name not in self._shell.user_ns:
            return self._as_json({"is": "missing"})
        answer = self._shell.user_ns[name]
        if isinstance(answer, FunctionType):
            answer = self._noting_errors(answer)
        return self._as_json(observe(self._kinds[name], answer))

    def _deal(self, questions: dict[str, tuple[Any, Any]]) -> None:
        self._kinds |= {name: kind for name, (kind, _) in questions.items()}
        self._shell.user_ns["ask"] = lambda name: copy.copy(questions[name][1])

    def _student(self) -> str:
        typed = self._shell.user_ns.get("student_id")
        with contextlib.suppress(Exception):  # It may be anything.
            if isinstance(typed, str | Integral):
                return str(typed)[:500].encode(errors="replace").decode()
        return ""

    def _example(self, name: str) -> tuple[Any, ...]:
        kind = self._kinds.get(name)
        return kind.example("") if isinstance(kind, Function) else ()

    def _noting_errors(self, function: FunctionType) -> Any:
        """A check turns what a function raises into plain data, which no longer has its type."""

        @functools.wraps(function)
        def noting(*arguments: Any, **options: Any) -> Any:
            try:
                return function(*arguments, **options)
            except Exception as error:
                self._shell.note(error)
                raise

        return noting

    def _lend(self, names: tuple[str, ...] | None) -> None:
        if self._loan:
            self._loan.take_back()
            with contextlib.suppress(OSError):  # The lesson's cell that needs the file will tell.
                move_into(self._folder, self._settings)
                self._files_at_first = files_as_they_are(self._files)
        self._loan = None if names is None else Loan(self._shell.user_ns, names)

    def _begin_statement(self) -> bool:
        if self._statements_begun == self._most_statements:
            return False
        if self._statements_begun:
            os.write(self._replies.fileno(), STATEMENT)
        self._statements_begun += 1
        return True

    def _require_headroom(self) -> None:
        """A cell that fills the memory and survives must not make the next ones fail."""
        is_crowded = not _has_room(MEMORY_BYTES // 2)
        if is_crowded and not _has_room(HEADROOM_BYTES):
            self._halt_for_memory()
        self._is_crowded = is_crowded

    def _halt_for_memory(self) -> None:
        self._halt(Halt("CROWDED" if self._is_crowded else "MEMORY"))

    def _halt(self, halt: Halt) -> None:
        try:
            self._send(halt)
        finally:
            self._leave(1)

    def _send(self, reply: Reply) -> None:
        self._replies.write(self._encode(reply) + b"\n")
        self._replies.flush()


def _has_room(size: int) -> bool:
    try:
        mmap.mmap(-1, size).close()
    except (OSError, MemoryError):
        return False
    return True
