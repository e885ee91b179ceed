"""Start the processes that students' code runs in."""

import contextlib
import os
import pickle
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import msgspec
import psutil

from regression_lab.errors import LabError
from regression_lab.paths import PACKAGE
from regression_lab.runner.messages import End, Fork, Poll
from regression_lab.runner.settings import MEMORY_BYTES, START_SECONDS, Settings, library_folders

CAN_FORK = sys.platform == "linux"  # macOS has fork, but its maths library does not survive one.
LEAST_ADDRESS_SPACE = 2 * MEMORY_BYTES


@dataclass
class Process:
    pid: int
    orders: IO[bytes]
    replies: IO[bytes]
    kill: Callable[[], None]
    exit_code: Callable[[], int | None]  # None while it runs; below zero for a signal


def require_address_space() -> None:
    """With too little, OpenBLAS retries a failed allocation for ever, and honest answers fail."""
    if sys.platform == "linux":
        import resource

        most = resource.getrlimit(resource.RLIMIT_AS)[0]
        if most != resource.RLIM_INFINITY and most < LEAST_ADDRESS_SPACE:
            raise LabError(
                f"This shell limits a process to {most >> 20} MB of address space, and grading "
                f"needs {LEAST_ADDRESS_SPACE >> 20} MB. Raise the limit with ulimit -v."
            )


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

    def __init__(self) -> None:
        self._cleanup = contextlib.ExitStack()
        self.home = self._cleanup.enter_context(scratch_folder(None))
        self._settings = b""
        self._lock = threading.Lock()
        self._running: set[subprocess.Popen[bytes]] = set()
        self._is_closed = False

    def configure(self, settings: Settings) -> None:
        self._settings = pickle.dumps(settings)

    def start(self, libraries: Iterable[str] = ()) -> Process:
        """`libraries` are the keys of ON_DEMAND that the hand-in names."""
        with self._lock:
            if self._is_closed:
                raise LabError("Grading has stopped.")
            process = self._spawn("alone", str(os.getpid()))
            self._running.add(process)
        assert process.stdin and process.stdout
        with contextlib.suppress(OSError):  # One that has died is found to be so at its first step.
            process.stdin.write(self._settings)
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

    def _spawn(self, *arguments: str, **options: Any) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "regression_lab.runner.worker.server", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=self.home,
            env=_bare_environment(self.home),
            start_new_session=True,
            **options,
        )


class ForkingLauncher(Launcher):
    """One warm interpreter, forked for each hand-in."""

    def __init__(self) -> None:
        super().__init__()
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._control.settimeout(START_SECONDS)
        with theirs:
            self._server = self._spawn("fork", str(theirs.fileno()), pass_fds=[theirs.fileno()])

    def configure(self, settings: Settings) -> None:
        assert self._server.stdin and self._server.stdout
        # A server that has stopped is reported when the first process is asked of it.
        with contextlib.suppress(BrokenPipeError), self._server.stdin, self._server.stdout:
            pickle.dump(settings, self._server.stdin)

    def start(self, libraries: Iterable[str] = ()) -> Process:
        ours, theirs = socket.socketpair()
        with ours, theirs:
            try:
                pid = self._ask(Fork(list(libraries)), theirs.fileno())
            except OSError as error:
                raise LabError("The process that runs the hand-ins has stopped.") from error
            orders, replies = ours.makefile("wb"), ours.makefile("rb")
        assert pid

        def kill() -> None:
            with contextlib.suppress(OSError):  # A server that has stopped ends its children.
                self._control.send(msgspec.json.encode(End(pid)))

        def exit_code() -> int | None:
            with contextlib.suppress(OSError):
                return self._ask(Poll(pid))
            return -signal.SIGKILL

        return Process(pid, orders, replies, kill, exit_code)

    def _ask(self, order: Fork | Poll, *descriptors: int) -> int | None:
        with self._lock:
            try:
                socket.send_fds(self._control, [msgspec.json.encode(order)], descriptors)
                answer = self._control.recv(32)
            except TimeoutError:
                self._server.kill()  # Its late answer would be taken for the next one.
                raise
        if not answer:
            raise ConnectionResetError
        number: int | None = msgspec.json.decode(answer, type=int | None)
        return number

    def close(self) -> None:
        self._control.shutdown(socket.SHUT_RDWR)
        self._control.close()
        if self._server.stdin and self._server.stdin.closed:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._server.wait(2)  # It ends its children's process groups first.
        self._server.kill()
        self._server.wait()
        super().close()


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
