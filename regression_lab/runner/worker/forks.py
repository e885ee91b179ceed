"""Fork as the grader orders. Each of the loops returns only in a child."""

import contextlib
import gc
import importlib
import os
import signal
import socket
import sys
from collections.abc import Iterator
from pathlib import Path

import msgspec

from regression_lab.runner.messages import End, Order, Poll
from regression_lab.runner.settings import ON_DEMAND
from regression_lab.runner.worker.limits import limit_resources

_orders = msgspec.json.Decoder(Order)


def for_each_lesson(control: socket.socket) -> tuple[Path, socket.socket]:
    """Returns the lesson's folder, and where its orders come from."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # So that they need no reaping.
    for home, (channel,) in _messages(control):
        if not os.fork():
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            control.close()
            return Path(os.fsdecode(home)), socket.socket(fileno=channel)
        os.close(channel)
    os._exit(0)


def await_first_order(control: socket.socket) -> None:
    with contextlib.suppress(ConnectionError):
        if control.recv(1, socket.MSG_PEEK):
            return
    os._exit(0)


def for_each_hand_in(control: socket.socket) -> int:
    """Returns the only descriptor that is left open, besides the standard three."""
    running: set[int] = set()
    ended: set[int] = set()
    with contextlib.suppress(ConnectionError):
        for message, channels in _messages(control):
            order = _orders.decode(message)
            if isinstance(order, End):
                running.remove(order.child)
                ended.add(order.child)
                _end(order.child)
            elif isinstance(order, Poll):
                code = _exit_code(order.child) if order.child in running else -signal.SIGKILL
                control.send(msgspec.json.encode(code))
            elif child := _fork(order.libraries):
                os.close(channels[0])
                running.add(child)
                control.send(b"%d" % child)
            else:
                os.setsid()
                os.closerange(3, channels[0])
                os.closerange(channels[0] + 1, 1024)
                limit_resources()
                return channels[0]
            # Only these are reaped, so a number that the grader holds is never reused.
            ended = {child for child in ended if not os.waitpid(child, os.WNOHANG)[0]}
    for child in running:
        _end(child)
    os._exit(0)


def _messages(control: socket.socket) -> Iterator[tuple[bytes, list[int]]]:
    while (received := socket.recv_fds(control, 8192, 1))[0]:
        yield received[:2]


def _fork(libraries: list[str]) -> int:
    for module in (module for library in libraries for module in ON_DEMAND[library]):
        if module not in sys.modules:
            with contextlib.suppress(Exception):  # The hand-in's own import then says why.
                importlib.import_module(module)
            gc.freeze()
    return os.fork()


def _exit_code(child: int) -> int | None:
    if not (end := os.waitid(os.P_PID, child, os.WEXITED | os.WNOHANG | os.WNOWAIT)):
        return None
    return end.si_status if end.si_code == os.CLD_EXITED else -end.si_status


def _end(child: int) -> None:
    for kill in (os.kill, os.killpg):
        with contextlib.suppress(ProcessLookupError):
            kill(child, signal.SIGKILL)
