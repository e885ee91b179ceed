"""Have a student's process take some steps, and trust nothing that comes back."""

import contextlib
import re
import signal
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import msgspec

from regression_lab.errors import LabError
from regression_lab.model.run import Output
from regression_lab.runner import settings as limits
from regression_lab.runner.launch import Launcher, Process, scratch_folder
from regression_lab.runner.messages import STATEMENT, Code, Halt, Job, Ready, Reply, Report, Step
from regression_lab.runner.stops import BUILT_UP, Stop
from regression_lab.runner.watch import Allowance, Watch

MOST_REPLY_BYTES = 16 * 2**20
MOST_PICTURE_CHARACTERS = 500_000
MOST_STOPS = 40
# A process that crashes gets other signals, and a confined one can send none.
FROM_OUTSIDE = {
    -getattr(signal, name)
    for name in ("SIGKILL", "SIGTERM", "SIGINT", "SIGHUP", "SIGQUIT", "SIGXCPU")
    if hasattr(signal, name)
}

_replies = msgspec.json.Decoder(Reply)


@dataclass
class Outcome:
    """Of one step. A cell that was stopped also has a report, on its statements before that."""

    report: Report = field(default_factory=lambda: Report(0))
    stop: Stop | None = None
    statements: int | None = None  # how many run before the one that was stopped
    output_was_cut: bool = False
    verdict: dict[str, Any] | None = None  # on its observation, once the grader has judged that


def supervise(work: list[tuple[Step, Outcome]], launcher: Launcher, cell_seconds: float) -> None:
    """Fill in each step's outcome.

    When a step hangs or kills the process, all run again in a new one, with that step cut short at
    the statement where it stopped. So one bad cell costs only its own exercise.
    """
    notebook = Allowance(cell_seconds * limits.NOTEBOOK_LIMIT_IN_CELLS)
    code = "".join(step.source for step, _ in work if isinstance(step, Code))
    libraries = [name for name in limits.ON_DEMAND if name in code]
    for _ in range(MOST_STOPS):
        left = [(step, end) for step, end in work if isinstance(step, Code) or not end.stop]
        with scratch_folder(launcher.home) as folder:
            process = launcher.start(libraries)
            with Watch(process, folder) as watch:
                _begin(process, watch, Job(str(folder), [_cut(*each) for each in left]))
                finished = _follow(left, process, watch, notebook, cell_seconds)
        if finished or notebook.is_spent:
            return


def _cut(step: Step, outcome: Outcome) -> Step:
    if isinstance(step, Code) and outcome.stop:
        return msgspec.structs.replace(step, statements=outcome.statements)
    return step


def _begin(process: Process, watch: Watch, job: Job) -> None:
    with contextlib.suppress(OSError):  # Windows calls a broken pipe an invalid argument.
        process.orders.write(msgspec.json.encode(job) + b"\n")
        process.orders.flush()
    is_ready = _next_line(process).strip() == msgspec.json.encode(Ready())
    # One that was killed is found to be so at its first step.
    if not is_ready and _cause_of_death(process, watch) is not Stop.KILLED:
        raise LabError("A process for students' code could not be started or confined.")


def _follow(
    work: list[tuple[Step, Outcome]],
    process: Process,
    watch: Watch,
    notebook: Allowance,
    cell_seconds: float,
) -> bool:
    """Whether every step came to its end."""
    pictures = iter(range(limits.PICTURES))
    for number, (_, outcome) in enumerate(work):
        allowance = Allowance(cell_seconds)
        watch.begin_step(allowance, notebook)
        line = _next_line(process)
        body = line.lstrip(STATEMENT)
        reply = _understood(body, number)
        if isinstance(reply, Report):
            outcome.report = reply
            reply.outputs = list(_vetted(reply.outputs, outcome, pictures))
            continue
        stop = reply or _cause_of_death(process, watch)
        # Otherwise the time was that of the step before, which ended just as it was to be stopped.
        if stop is not Stop.TIME or allowance.is_spent:
            outcome.stop = stop
            outcome.statements = 0 if stop in BUILT_UP else len(line) - len(body)
        return False
    return True


def _next_line(process: Process) -> bytes:
    try:
        return process.replies.readline(MOST_REPLY_BYTES)
    except ConnectionError:
        return b""


def _understood(line: bytes, number: int) -> Report | Stop | None:
    """None if the process is gone."""
    if not line.endswith(b"\n") and len(line) < MOST_REPLY_BYTES // 2:
        return None
    with contextlib.suppress(ValueError, RecursionError, msgspec.DecodeError):
        reply = _replies.decode(line)
        if isinstance(reply, Halt):
            return Stop[reply.cause]
        if isinstance(reply, Report) and reply.step == number:
            return reply
    return Stop.GARBLED


def _cause_of_death(process: Process, watch: Watch) -> Stop:
    """Its channel closes a moment before it ends. If it lives on, the watch ends it in time."""
    code = None
    while not watch.breach and (code := process.exit_code()) is None:
        time.sleep(0.01)
    return watch.breach or (Stop.KILLED if code in FROM_OUTSIDE else Stop.EXIT)


def _vetted(outputs: list[Output], outcome: Outcome, pictures: Iterator[int]) -> Iterator[Output]:
    room = limits.CHARACTERS_A_CELL
    for output in outputs[: 3 * limits.PICTURES]:
        if output.kind == "error":
            yield Output("error", output.text[:500], output.name[:80])
        elif output.kind == "png":
            fits = len(output.text) < MOST_PICTURE_CHARACTERS and next(pictures, None) is not None
            if fits and re.fullmatch(r"[A-Za-z0-9+/=]+", output.text):
                yield Output("png", output.text)
        elif len(output.text) <= room:
            room -= len(output.text)
            yield Output("text", output.text)
        else:
            outcome.output_was_cut = True
            yield Output("text", output.text[:room] + "\n[output cut]")
            room = 0
