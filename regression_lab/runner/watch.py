"""Hold a student's process to its limits."""

import contextlib
import sys
import threading
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

from regression_lab.runner import settings as limits
from regression_lab.runner.disk import is_overfull
from regression_lab.runner.launch import Process
from regression_lab.runner.stops import Stop

POLL_SECONDS = 0.25


@dataclass
class Allowance:
    """Limits count CPU time, so that a busy machine costs no marks. The clock is a backstop."""

    seconds: float
    cpu: float = 0
    waited: float = 0

    def spend(self, cpu: float, clock: float) -> None:
        self.cpu += cpu
        self.waited += clock / limits.BACKSTOP_IN_LIMITS if cpu else clock

    @property
    def is_spent(self) -> bool:
        return max(self.cpu, self.waited) > self.seconds

    def breach(self, of_cpu: Stop) -> Stop | None:
        if self.cpu > self.seconds:
            return of_cpu
        return Stop.BACKSTOP if self.is_spent else None


class Watch(threading.Thread):
    """Kills a process that passes a limit, which also ends the wait for its reply."""

    def __init__(self, process: Process, folder: Path) -> None:
        super().__init__(daemon=True)
        self.breach: Stop | None = None
        self._process = process
        self._folder = folder
        self._finished = threading.Event()
        self._allowances = (Allowance(limits.START_SECONDS), Allowance(limits.START_SECONDS))
        self._last_poll = (self._allowances, 0.0, time.monotonic())

    def __enter__(self) -> "Watch":
        self.start()
        return self

    def __exit__(self, *_error: object) -> None:
        self._finished.set()
        self.join()
        for stream in (self._process.orders, self._process.replies):
            with contextlib.suppress(OSError):
                stream.close()

    def begin_step(self, step: Allowance, notebook: Allowance) -> None:
        self._allowances = (step, notebook)

    def run(self) -> None:
        while not self.breach and not self._finished.wait(POLL_SECONDS):
            with contextlib.suppress(psutil.Error):
                self.breach = self._find_breach()
        self._process.kill()

    def _find_breach(self) -> Stop | None:
        process = psutil.Process(self._process.pid)
        # Unconfined it may have children, and on Windows the real Python is one.
        uses = [_use_of(process)]
        for child in process.children(recursive=True):
            with contextlib.suppress(psutil.Error):  # One that has ended must not hide the rest.
                uses.append(_use_of(child))
        seconds, memory, threads = zip(*uses, strict=True)
        if stop := self._charge(sum(seconds)):
            return stop
        # The libraries' own memory comes on top of the student's.
        if max(memory) > 1.5 * limits.MEMORY_BYTES:
            return Stop.MEMORY
        if max(threads) > limits.THREADS:
            return Stop.THREADS
        return Stop.FILES if is_overfull(self._folder, process.pid) else None

    def _charge(self, cpu: float) -> Stop | None:
        allowances, now = self._allowances, time.monotonic()
        earlier, earlier_cpu, then = self._last_poll
        self._last_poll = (allowances, cpu, now)
        step, notebook = allowances
        # A step pays only for the time between two polls that both saw it.
        for allowance in allowances if allowances is earlier else [notebook]:
            allowance.spend(max(cpu - earlier_cpu, 0), now - then)
        return step.breach(Stop.TIME) or notebook.breach(Stop.NOTEBOOK_TIME)


def _use_of(process: psutil.Process) -> tuple[float, int, int]:
    """CPU seconds, bytes and threads."""
    memory = process.memory_info()
    # Windows sets memory aside when it is asked for, and runs out though none of it is touched.
    taken = max(memory.rss, memory.vms) if sys.platform == "win32" else memory.rss
    return sum(process.cpu_times()[:4]), taken, process.num_threads()
