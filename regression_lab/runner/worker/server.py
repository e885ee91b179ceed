"""Import and warm up once, then run each hand-in in a process of its own.

This process never sees a hand-in: each child reads its own from a socket that only it holds.
Where there is no fork, the process runs a single hand-in itself.
"""

import ast
import contextlib
import gc
import importlib
import logging
import os
import pickle
import signal
import socket
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

import msgspec

from regression_lab.runner.messages import Code, Job, Report
from regression_lab.runner.settings import KINDS_FILE, SETTINGS_FILE, Kinds, Reach, Settings
from regression_lab.runner.worker.blank_chart import keep_blank_chart
from regression_lab.runner.worker.imports import load_for
from regression_lab.runner.worker.reuse import results, states_of
from regression_lab.runner.worker.session import Session, move_into
from regression_lab.runner.worker.shell import Shell, outputs
from regression_lab.runner.worker.tether import end_with

# What students commonly call, so that no child pays for a first import or a cold cache.
COMMON_WORK = """
import numpy as np, pandas as pd, matplotlib.pyplot as plt
import sklearn.compose, sklearn.metrics, sklearn.model_selection, sklearn.preprocessing
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
table = pd.DataFrame({"a": [1, 2, 1], "b": [1.0, 2.0, 4.0]})
model = make_pipeline(sklearn.preprocessing.StandardScaler(), LinearRegression())
model.fit(pd.get_dummies(table, columns=["a"]), table["b"])
print(model, table, table.groupby("a")["b"].mean(), np.polyfit(table["a"], table["b"], 1))
fig, ax = plt.subplots()
ax.scatter(table["a"], table["b"])
ax.set(xlabel="a", ylabel="b")
"""

_jobs = msgspec.json.Decoder(Job)


def main(mode: str, number: int) -> None:
    gc.disable()  # Loading libraries makes little garbage.
    if mode == "fork":
        _run_forks(socket.socket(fileno=number))
    end_with(grader=number)
    # Keep the two pipes for ourselves, and let stray writes to stdout go nowhere.
    orders, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    _silence(0, 1)
    _run_alone(orders, replies)


def _run_alone(orders: BinaryIO, replies: BinaryIO) -> NoReturn:
    settings, kinds = (_load(Path(name)) for name in (SETTINGS_FILE, KINDS_FILE))
    job = _jobs.decode(orders.readline())
    cells = [step for step in job.steps if isinstance(step, Code)]
    lessons = [cell.source for cell in cells if not cell.show and cell.source in settings.warm_up]
    others = [cell.source for cell in cells if cell.show or cell.source not in lessons]
    statements = load_for(lessons, others)
    shell = Shell.create()
    if any("google" in cell.source for cell in cells):
        shell.stand_in_for_colab()
    for source, body in statements.items():
        shell.precompile(source, body)
    shell.begin_notebook()
    gc.freeze()  # Or the collector's first pass would go through all that was loaded.
    _run_hand_in(shell, settings, kinds, job, replies, confine=lambda _folder: None)


def _run_forks(control: socket.socket) -> NoReturn:
    from regression_lab.runner.worker import forks

    for module in ("sklearn.linear_model", "pandas", "matplotlib.pyplot"):
        importlib.import_module(module)
    shell = Shell.create()
    shell.stand_in_for_colab()
    _warm_up(shell, [COMMON_WORK], {})
    home, control = forks.for_each_lesson(control)
    settings: Settings = _load(home / SETTINGS_FILE)
    confine = _confinement(settings)
    move_into(home, settings)
    _warm_up(shell, settings.warm_up, settings.reusable)
    shell.begin_notebook()
    outputs.pictures_left += 1
    keep_blank_chart()
    sys.modules["matplotlib"].rcdefaults()
    logging.disable()  # Once here, or each check would touch every logger.
    forks.await_first_order(control)
    kinds = _load(home / KINDS_FILE)
    gc.freeze()  # Or each child's collector would touch, and so copy, every shared page.
    try:
        channel = forks.for_each_hand_in(control)
        orders, replies = os.fdopen(channel, "rb"), os.fdopen(os.dup(channel), "wb")
        _run_hand_in(shell, settings, kinds, _jobs.decode(orders.readline()), replies, confine)
    except BaseException as error:
        os.write(2, f"{error!r}\n".encode())
    finally:
        os._exit(1)


def _load(path: Path) -> Any:
    return pickle.loads(path.read_bytes())


def _warm_up(shell: Shell, sources: list[str], reusable: dict[str, Reach]) -> None:
    shell.begin_notebook()
    for source in sources:
        with contextlib.suppress(SyntaxError):  # It has magics, and so needs IPython.
            shell.precompile(source, ast.parse(source).body)
        reach, shell.report = reusable.get(source), Report(0)
        inputs = states_of(reach.reads if reach else (), shell.user_ns)
        shell.run(source, show=source is COMMON_WORK)
        if reach and shell.report == Report(0):
            results.note(source, reach, inputs, shell.user_ns)
    results.drop_changed()
    states_of(shell.user_ns, shell.user_ns)


def _confinement(settings: Settings) -> Callable[[Path], None]:
    if not settings.sandbox:
        return lambda _folder: None
    from regression_lab.runner.worker.sandbox import Sandbox

    return Sandbox(settings.secrets).enter


def _run_hand_in(
    shell: Shell,
    settings: Settings,
    kinds: Kinds,
    job: Job,
    replies: BinaryIO,
    confine: Callable[[Path], None],
) -> NoReturn:
    gc.set_threshold(20_000)  # Fitting makes many objects, and little garbage.
    gc.enable()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Or it would pass for the cell's own error.
    move_into(Path(job.folder), settings)
    confine(Path(job.folder))
    _silence(2)
    Session(shell, settings, kinds, replies).run(job.steps)


def _silence(*descriptors: int) -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in descriptors:
        os.dup2(nowhere, descriptor)
    os.close(nowhere)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
