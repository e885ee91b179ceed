"""Start the processes that students' code runs in."""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import psutil

from regression_lab.errors import LabError
from regression_lab.paths import PACKAGE
from regression_lab.runner.settings import (
    KINDS_FILE,
    SETTINGS_FILE,
    Kinds,
    Settings,
    library_folders,
)

CAN_FORK = sys.platform == "linux"  # macOS has fork, but its maths library does not survive one.


@dataclass
class Process:
    pid: int
    orders: IO[bytes]
    replies: IO[bytes]
    kill: Callable[[], None]
    exit_code: Callable[[], int | None]  # None while it runs; below zero for a signal


@contextlib.contextmanager
def scratch_folder(parent: Path | None) -> Iterator[Path]:
    folder = tempfile.TemporaryDirectory("", "regression-lab-", parent, ignore_cleanup_errors=True)
    try:
        yield Path(folder.name).resolve()
    finally:
        with contextlib.suppress(RecursionError):  # A student can nest folders past any depth.
            folder.cleanup()


class Launcher:
    """A fresh interpreter for each hand-in."""

    def __init__(self, settings: Settings, parent: Path | None = None) -> None:
        self._cleanup = contextlib.ExitStack()
        self.home = self._cleanup.enter_context(scratch_folder(parent))
        (self.home / SETTINGS_FILE).write_bytes(pickle.dumps(settings))
        self._lock = threading.Lock()
        self._running: set[subprocess.Popen[bytes]] = set()
        self._is_closed = False

    def equip(self, kinds: Kinds) -> None:
        """Before the first start. Their inputs are slow to make, so warming up does not wait."""
        (self.home / KINDS_FILE).write_bytes(pickle.dumps(kinds))

    def start(self, libraries: Iterable[str] = ()) -> Process:
        """`libraries` are the keys of ON_DEMAND that the hand-in names."""
        with self._lock:
            if self._is_closed:
                raise LabError("Grading has stopped.")
            pipe = subprocess.PIPE
            process = spawn(self.home, "alone", str(os.getpid()), stdin=pipe, stdout=pipe)
            self._running.add(process)
        assert process.stdin and process.stdout
        return Process(
            process.pid, process.stdin, process.stdout, lambda: self._end(process), process.poll
        )

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        for process in list(self._running):
            self._end(process)
        self._cleanup.close()

    def _end(self, process: "subprocess.Popen[bytes]") -> None:
        children = []
        if process.poll() is None:
            with contextlib.suppress(psutil.Error):
                children = psutil.Process(process.pid).children(recursive=True)
        for child in children:
            with contextlib.suppress(psutil.Error):
                child.kill()
        if sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.wait()
        if sys.platform == "win32":  # It removes no folder that a process is still in.
            with contextlib.suppress(psutil.Error):
                psutil.wait_procs(children, timeout=5)
        self._running.discard(process)


def spawn(home: Path, *arguments: str, **options: Any) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "regression_lab.runner.worker.server", *arguments],
        cwd=home,
        env=_bare_environment(home),
        start_new_session=True,
        **options,
    )


def _bare_environment(home: Path) -> dict[str, str]:
    """None of the instructor's variables, but where Windows is, which its programs rely on."""
    ones = [f"{name}_NUM_THREADS" for name in ("OPENBLAS", "OMP", "MKL")]
    ones += ["VECLIB_MAXIMUM_THREADS", "LOKY_MAX_CPU_COUNT"]
    root = os.environ.get("SYSTEMROOT") if sys.platform == "win32" else None
    return {
        **({"SYSTEMROOT": root, "WINDIR": root, "PATH": rf"{root}\System32"} if root else {}),
        **dict.fromkeys([*ones, "MALLOC_ARENA_MAX", "PIP_NO_INDEX", "PYTHONUTF8"], "1"),
        **dict.fromkeys(["HOME", "USERPROFILE", "IPYTHONDIR"], str(home)),
        **dict.fromkeys(["USER", "USERNAME"], "student"),
        "JOBLIB_MULTIPROCESSING": "0",
        "MPLBACKEND": "agg",
        "MPLCONFIGDIR": str(Path.home() / ".cache" / "matplotlib"),  # its list of fonts
        "PYTHONHASHSEED": "0",
        "PYTHONPATH": os.pathsep.join([*library_folders(), str(PACKAGE.parent)]),
    }
