"""Limits count what a hand-in itself uses, and no hand-in can stall the grader."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
import time

import psutil
import pytest

from handins import LESSON, RIGHT, Notebook, write_files
from regression_lab.grading.pruning import prune
from regression_lab.grading.reconcile import reconcile
from regression_lab.notebook.handed import parse
from running import flagged, lost, runs_of, score_of
from support import SCRIPTS

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these rest on /proc and signals")

(ESSAY,) = LESSON.points.keys() - RIGHT.keys()
BURN = "import time\nend = time.process_time() + {}\nwhile time.process_time() < end: pass\n"


def book(**answers):
    return Notebook(**{ESSAY: "The trend model.", **answers})


@contextlib.contextmanager
def meddling(act):
    """Act again and again on this test's own worker, once it has made the file `here`."""
    done = threading.Event()

    def find_and_act():
        while not done.wait(0.01):
            for child in psutil.Process().children(recursive=True):
                with contextlib.suppress(psutil.Error, OSError):
                    if "here" in os.listdir(child.cwd()):  # noqa: PTH208
                        act(child)

    thread = threading.Thread(target=find_and_act)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def test_a_busy_machine_costs_no_marks():
    def starve(child):
        child.suspend()
        time.sleep(0.1)
        child.resume()

    timed = "import time\nopen('here', 'w').close()\nstarted = time.monotonic()\n"
    report = "import os; os.remove('here'); print(time.monotonic() - started)\n"
    slow = book(past=f"{timed}{BURN.format(0.7)}{report}{RIGHT['past']}")
    with meddling(starve):
        run = runs_of(LESSON, {"slow": slow}, cell_seconds=1.5)["slow"]
    assert (lost(run), run.interrupted) == (set(), False)
    assert float(score_of(run, "past").outputs[0].text) > 2


@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
def test_a_process_killed_from_outside_is_flagged_for_another_try(how):
    victim = book(past="if True:\n    open('here', 'w').close()\n    import time; time.sleep(20)")
    with meddling(lambda child: child.send_signal(getattr(signal, how))):
        run = runs_of(LESSON, {"victim": victim})["victim"]
    assert (lost(run), run.interrupted) == ({"past"}, True)
    assert flagged(run).keys() == {"past"}
    assert "killed from outside" in flagged(run)["past"]


HOLD = """import ctypes, os, time
kept = []
for n in range(6):
    f = open('f', 'w+b'); f.truncate(45 * 2**20); os.remove('f')
"""
MAP = "ctypes.CDLL(None).mmap(None, 4096, 1, 1, f.fileno(), 0); f.close()"
DEEP = "import os, time\nfor n in range(30):\n    os.mkdir('d' * 200); os.chdir('d' * 200)\n"
FILL = "for n in range(6): open(str(n), 'wb').truncate(45 * 2**20)\n"
HIDING = {
    "unlinked": f"{HOLD}    kept.append(f)\n",
    "unlinked and mapped": f"{HOLD}    {MAP}\n",
    "below a long path": DEEP + FILL,
}


def test_what_each_limit_costs():
    notebooks = {name: book(past=f"{code}time.sleep(20)") for name, code in HIDING.items()}
    notebooks["asleep"] = book(past="import time; time.sleep(600)")
    notebooks["endless"] = book(past="while True: pass")
    runs = runs_of(LESSON, notebooks, cell_seconds=2)
    assert all(lost(run) == {"past"} for run in runs.values())
    assert [
        name for name in HIDING if "wrote more" not in score_of(runs[name], "past").message
    ] == []
    assert {name for name, run in runs.items() if run.interrupted} == {"asleep"}
    assert {name for name, run in runs.items() if not flagged(run)} == {"endless"}


def test_too_little_address_space_is_refused(tmp_path):
    folder = write_files(tmp_path / "in", {"ann.ipynb": book()})
    command = [SCRIPTS / "regression-lab", "grade", folder, "--out", tmp_path / "out"]
    limited = ["sh", "-c", 'ulimit -v 600000; exec "$@"', "sh", *command]
    done = subprocess.run(limited, capture_output=True, text=True, timeout=100)
    assert done.returncode != 0
    assert "ulimit -v" in done.stderr


MANY = 100_000
HOSTILE_CELLS = {
    "spaces after a check": ['check("pattern", pattern)' + " " * 10 * MANY + "x"],
    "spaces in a check": ['check("pattern",' + " )" * MANY + "x", "check(" * MANY],
    "checks in one cell": ['check("pattern", pattern)\n' * MANY],
    "headings in one cell": ["# Your turn: retired\n" * MANY],
    "blank lines": ["#" + "\n" * 10 * MANY + "x", "# \n" * MANY, " " * 10 * MANY + "x"],
    "loops and names": ["".join(f"v{n}=0\nfor i in x:0\n" for n in range(4000))] * 3,
    "chain of functions": [f"def f{n}(): return f{n + 1}()" for n in range(1800)],
    "copies of a given cell": ["progress()"] * 1800,
}


@pytest.mark.parametrize("name", HOSTILE_CELLS)
def test_hostile_sizes_are_lined_up_like_any_notebook(name):
    """In quadratic time, most of these would take hours."""
    notebook = book()
    for source in HOSTILE_CELLS[name]:
        notebook.insert(notebook.check("pattern") + 1, source)
    plan = reconcile(parse(bytes(notebook)), LESSON)
    prune(plan.slots)
    answers = {name: place.answer.source for name, place in plan.places.items()}
    assert answers == {name: f"# Your turn: {name}\n{code}" for name, code in RIGHT.items()}
    assert len(plan.slots) < 2100
    assert plan.written == {ESSAY: "The trend model."}
