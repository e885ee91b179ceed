"""Fork each hand-in's process from a warm one.

One process loads the libraries, once for all lessons. A fork of it warms up on one lesson, and that
is forked for each hand-in.
"""

import atexit
import contextlib
import os
import signal
import socket
import subprocess
from collections.abc import Iterable

import msgspec

from regression_lab.errors import LabError
from regression_lab.runner import launch
from regression_lab.runner.launch import Launcher, Process, scratch_folder, spawn
from regression_lab.runner.messages import End, Fork, Poll
from regression_lab.runner.settings import (
    MEMORY_BYTES,
    START_SECONDS,
    Settings,
    library_folders,
)

LEAST_ADDRESS_SPACE = 2 * MEMORY_BYTES


def warm_up() -> None:
    """Have the libraries loaded meanwhile, for a caller who will soon need a launcher."""
    if launch.CAN_FORK:
        _require_address_space()
        _libraries()


def launcher_for(settings: Settings) -> Launcher:
    warm_up()
    return ForkingLauncher(settings) if launch.CAN_FORK else Launcher(settings)


class Libraries:
    """The process that has them loaded. It lasts as long as this one."""

    def __init__(self) -> None:
        self._cleanup = contextlib.ExitStack()
        self.home = self._cleanup.enter_context(scratch_folder(None))
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            number, nothing = theirs.fileno(), subprocess.DEVNULL
            self.process = spawn(
                self.home, "fork", str(number), pass_fds=[number], stdin=nothing, stdout=nothing
            )
        atexit.register(self._close)

    def _close(self) -> None:
        self.control.close()
        if self.process.returncode is None:  # With it goes any fork that is stuck in warming up.
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
        self._cleanup.close()


_started: dict[tuple[str, ...], Libraries] = {}


def _libraries() -> Libraries:
    folders = tuple(library_folders())
    if folders not in _started or _started[folders].process.poll() is not None:
        _started[folders] = Libraries()
    return _started[folders]


class ForkingLauncher(Launcher):
    def __init__(self, settings: Settings) -> None:
        libraries = _libraries()
        super().__init__(settings, libraries.home)
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._control.settimeout(START_SECONDS)
        # A process that has stopped is reported when the first fork is asked of it.
        with theirs, contextlib.suppress(ConnectionError):
            socket.send_fds(libraries.control, [bytes(self.home)], [theirs.fileno()])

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
            except TimeoutError:  # Its late answer would be taken for the next one.
                self._control.shutdown(socket.SHUT_RDWR)
                raise
        if not answer:
            raise ConnectionResetError
        number: int | None = msgspec.json.decode(answer, type=int | None)
        return number

    def close(self) -> None:
        with self._control, contextlib.suppress(OSError):
            self._control.shutdown(socket.SHUT_WR)
            self._control.settimeout(2)
            try:
                while self._control.recv(32):  # It ends its children's process groups first.
                    pass
            finally:
                self._control.shutdown(socket.SHUT_RD)
        super().close()


def _require_address_space() -> None:
    """With too little, OpenBLAS retries a failed allocation for ever, and honest answers fail."""
    import resource

    most = resource.getrlimit(resource.RLIMIT_AS)[0]
    if most != resource.RLIM_INFINITY and most < LEAST_ADDRESS_SPACE:
        raise LabError(
            f"This shell limits a process to {most >> 20} MB of address space, and grading "
            f"needs {LEAST_ADDRESS_SPACE >> 20} MB. Raise the limit with ulimit -v."
        )
