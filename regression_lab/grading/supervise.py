"""Run a plan in a student's process, and trust nothing that comes back."""

import contextlib
import json
import os
import re
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import psutil

from regression_lab.errors import LabError
from regression_lab.grading.launch import Launcher, Process
from regression_lab.grading.reconcile import Plan
from regression_lab.grading.slots import CODE_ROLES, Slot
from regression_lab.student import settings as limits

MOST_REPLY_BYTES = 16 * 2**20
MOST_PICTURE_CHARACTERS = 500_000
MOST_STOPS = 40
START_SECONDS = 120


def execute(plan: Plan, launcher: Launcher, cell_seconds: float) -> None:
    """Fill in each slot's outputs or observation.

    When a slot hangs or kills the process, the notebook runs again in a new one, with that slot
    cut short at the statement where it stopped. So one bad cell costs only its own exercise.
    """
    runnable = (*CODE_ROLES, "check", "second look")
    slots = [slot for slot in plan.slots if slot.role in runnable and not slot.skipped]
    cut_at: dict[Slot, int] = {}
    seconds_left = cell_seconds * limits.NOTEBOOK_LIMIT_IN_CELLS
    while seconds_left > 0 and len(cut_at) < MOST_STOPS:
        steps = [slot for slot in slots if slot.role in CODE_ROLES or slot not in cut_at]
        with (
            tempfile.TemporaryDirectory(dir=launcher.home, ignore_cleanup_errors=True) as folder,
            _Watch(launcher.start(), Path(folder)) as watch,
        ):
            watch.begin([_step(slot, cut_at.get(slot, -1)) for slot in steps])
            for slot in steps:
                started = time.monotonic()
                statements, stop = _follow(slot, watch, min(cell_seconds, seconds_left), plan)
                seconds_left -= time.monotonic() - started
                if stop and seconds_left > 0:
                    slot.stop = stop
                    cut_at[slot] = 0 if stop in limits.BUILT_UP else max(statements - 1, 0)
                if stop:
                    break
            else:
                return


def _step(slot: Slot, statements: int) -> dict[str, Any]:
    if slot.role in CODE_ROLES:
        return {"run": slot.source, "show": slot.role != "given", "statements": statements}
    return {"observe": slot.name}


def _follow(slot: Slot, watch: "_Watch", seconds: float, plan: Plan) -> tuple[int, str]:
    """How many of the slot's statements began, and why it was stopped, if it was."""
    line = watch.next_line(seconds)
    body = line.lstrip(b".")
    statements = len(line) - len(body)
    try:
        reply = json.loads(body)
        if "stop" in reply:
            is_memory = reply["stop"] == limits.OUT_OF_MEMORY
            return statements, limits.OUT_OF_MEMORY if is_memory else limits.EXITED
        if slot.role in CODE_ROLES:
            slot.outputs = list(_vetted(reply["outputs"], plan))
            slot.obstacle = _text(reply["obstacle"], 200)
            plan.notes += ["Its install or shell commands were not run."] * bool(reply["command"])
        else:
            slot.observation = str(reply["observation"])
    except (ValueError, TypeError, LookupError, RecursionError):
        return statements, watch.breach or limits.EXITED
    return statements, ""


def _vetted(items: list[dict[str, str]], plan: Plan) -> Iterator[dict[str, str]]:
    room = limits.CHARACTERS_A_CELL
    for item in items[: 3 * limits.PICTURES]:
        if "error" in item:
            yield {"error": _text(item["error"], 80), "message": _text(item["message"], 500)}
        elif "png" in item:
            shown = sum("png" in output for slot in plan.slots for output in slot.outputs)
            fits = len(item["png"]) < MOST_PICTURE_CHARACTERS and shown < limits.PICTURES
            if fits and re.fullmatch(r"[A-Za-z0-9+/=]+", item["png"]):
                yield {"png": item["png"]}
        elif len(item["text"]) <= room:
            room -= len(item["text"])
            yield {"text": _text(item["text"], limits.CHARACTERS_A_CELL)}
        else:
            plan.notes.append("Long output was cut.")
            yield {"text": _text(item["text"], room) + "\n[output cut]"}
            room = 0


def _text(value: object, most: int) -> str:
    return str(value)[:most].encode(errors="replace").decode()


class _Watch(threading.Thread):
    """Kills a process that passes a limit, which also ends the wait for its reply."""

    def __init__(self, process: Process, folder: Path) -> None:
        super().__init__(daemon=True)
        self.breach = ""
        self._process = process
        self._folder = folder
        self._finished = threading.Event()
        self._clock = (time.monotonic(), float(START_SECONDS))

    def __enter__(self) -> "_Watch":
        self.start()
        return self

    def __exit__(self, *_error: object) -> None:
        self._finished.set()
        self.join()
        for stream in (self._process.orders, self._process.replies):
            with contextlib.suppress(OSError):
                stream.close()

    def begin(self, steps: list[dict[str, Any]]) -> None:
        job = {"folder": str(self._folder), "steps": steps}
        self._process.orders.write(json.dumps(job).encode() + b"\n")
        self._process.orders.flush()
        if b"ready" not in self.next_line(START_SECONDS):
            raise LabError("A process for students' code could not be started or confined.")

    def next_line(self, seconds: float) -> bytes:
        self._clock = (time.monotonic(), seconds)
        try:
            return self._process.replies.readline(MOST_REPLY_BYTES)
        except ConnectionError:
            return b""

    def run(self) -> None:
        while not self.breach and not self._finished.wait(0.25):
            with contextlib.suppress(psutil.Error, OSError):
                self.breach = self._find_breach()
        self._process.kill()

    def _find_breach(self) -> str:
        since, seconds = self._clock
        if time.monotonic() - since > seconds:
            return f"ran for more than {seconds:.0f} seconds"
        process = psutil.Process(self._process.pid)
        # The libraries' own memory comes on top of the student's.
        if process.memory_info().rss > 1.5 * limits.MEMORY_BYTES:
            return limits.OUT_OF_MEMORY
        if process.num_threads() > limits.THREADS:
            return limits.TOO_MANY_THREADS
        size = count = 0
        for folder, subfolders, names in os.walk(self._folder):
            count += len(subfolders) + len(names)
            size += sum(Path(folder, name).lstat().st_size for name in names[: limits.FILES])
            if size > limits.FOLDER_BYTES or count > limits.FILES:
                return limits.TOO_MANY_FILES
        return ""
