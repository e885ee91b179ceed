"""What Windows and macOS do differently. Linux takes their path here too, where it can."""

import os
import subprocess
import sys
import time

import psutil
import pytest

from benchmarks.classes import answered, worked_answers
from handins import FULL, LESSON, Graded, Notebook, write_files
from regression_lab.errors import LabError
from regression_lab.runner import confinement, launch
from regression_lab.runner.worker.imports import load_for
from running import lost, runs_of, score_of
from support import COURSE, ROOT, run

SECOND = COURSE.lesson("2")
# In two halves, since a library that is named counts as used.
LOADED = "import sys; print({*sys.modules} & {'matplot' + 'lib', 'pan' + 'das', 'sk' + 'learn'})"
CHART = "import pandas; ax = pandas.Series([1, 2]).plot(); print(ax.get_axisbelow())"
PYPLOT = "plt.switch_backend('agg'); plt.plot([1]); plt.show(); print('after')"


@pytest.fixture
def no_fork(monkeypatch):
    monkeypatch.setattr(launch, "CAN_FORK", False)


def test_a_hand_in_loads_only_the_libraries_that_it_uses(no_fork):
    answers = worked_answers(SECOND)
    name = next(iter(answers))
    extras = {"plain": LOADED, "chart": CHART, "plt": PYPLOT}
    notebooks = {
        key: answered(SECOND, {**answers, name: f"{answers[name]}\n{extra}"})
        for key, extra in extras.items()
    }
    runs = runs_of(SECOND, notebooks, sandbox=False)
    assert all(lost(each).isdisjoint(answers) for each in runs.values())
    plain, chart, plt = (score_of(runs[key], name).outputs for key in extras)
    assert plain[0].text == "set()\n"
    assert (chart[0].text, chart[1].kind) == ("True\n", "png")  # in the lesson's style
    assert [output.kind for output in plt] == ["png", "text"]


@pytest.mark.parametrize(
    ("statement", "code", "is_kept"),
    [
        ("import matplotlib.pyplot as plt", "x = 1", False),
        ("from scipy import linalg, stats", "x = 1", False),
        ("from scipy import linalg, stats", "stats.norm", True),
        ("import matplotlib.pyplot as plt", "%time plt.plot()", True),
        ("import matplotlib.pyplot as plt", "mpl.pyplot.plot()", True),
        ("import matplotlib.pyplot as plt", "globals()['p' + 'lt']", True),
        ("from sklearn.experimental import enable_iterative_imputer", "x = 1", True),
        ("from scipy.constants import *", "x = 1", True),
        ("import scipy, own_module", "x = 1", True),
    ],
)
def test_an_import_is_left_out_only_if_nothing_can_need_it(statement, code, is_kept):
    (kept,) = load_for([statement], [code])[statement]
    assert type(kept).__name__.startswith("Import") == is_kept


def test_a_hand_in_ends_when_its_grader_is_killed(tmp_path):
    sign = tmp_path / "pid"
    loop = f"import os, pathlib\npathlib.Path({str(sign)!r}).write_text(str(os.getpid()))"
    write_files(tmp_path, {"ann.ipynb": Notebook(past=f"{loop}\nwhile True: pass")})
    program = (
        "import os; print(os.getpid(), flush=True)\n"
        "from regression_lab import cli; from regression_lab.runner import launch\n"
        "launch.CAN_FORK = False; cli.main('grade ann.ipynb --out out --no-sandbox'.split())"
    )
    environment = {**os.environ, **dict.fromkeys(["TMPDIR", "TEMP"], str(tmp_path))}
    with subprocess.Popen(
        [sys.executable, "-c", program], cwd=tmp_path, env=environment, stdout=subprocess.PIPE
    ) as started:
        grader = psutil.Process(int(started.stdout.readline()))
        while not (sign.exists() and sign.read_bytes()):
            assert started.poll() is None
            time.sleep(0.05)
        worker = psutil.Process(int(sign.read_bytes()))
        grader.kill()
    _, alive = psutil.wait_procs([worker], timeout=5)
    survivors = [each for each in alive if each.status() != psutil.STATUS_ZOMBIE]
    for each in survivors:
        each.kill()
    assert survivors == []


@pytest.mark.parametrize(
    ("system", "route"), [("win32", confinement.WSL), ("darwin", confinement.CONTAINER)]
)
def test_the_refusal_gives_the_route_that_the_docs_give(no_fork, monkeypatch, system, route):
    with monkeypatch.context() as patch, pytest.raises(LabError, match="--no-sandbox") as refusal:
        patch.setattr(sys, "platform", system)
        confinement.require_sandbox()
    assert route in str(refusal.value)
    assert route in (ROOT / "docs/sandbox.md").read_text("utf-8")


def test_a_process_that_is_not_forked_does_not_pass_for_confined(no_fork):
    with pytest.raises(LabError, match="cannot be confined"):
        runs_of(LESSON, {"ann": Notebook()}, sandbox=True)


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows holds on to an open file")
def test_a_table_that_is_open_elsewhere_is_named_and_nothing_is_lost(tmp_path):
    write_files(tmp_path, {"ann.ipynb": Notebook(), "bo.ipynb": b"%PDF"})
    out = Graded(tmp_path / "out", tmp_path / "ann.ipynb").out
    with (out / "grades.csv").open("rb"):
        said = run("regression-lab", "grade", tmp_path / "bo.ipynb", "--out", out, expect=1)
    assert "grades.csv cannot be replaced. If it is open in Excel" in said
    assert Graded(out).grades.keys() == {"ann", "bo"}


def test_a_name_that_the_terminal_cannot_show_stops_nothing(tmp_path):
    sheet = "Student,ID,Section,Lesson 1 (5)\nAnn Lee,7,A,\n王伟,8,A,\n".encode()
    handin = Notebook()
    write_files(tmp_path, {"in/leeann_7_1_a.ipynb": handin, "王.csv": sheet})
    options = {"cwd": tmp_path, "env": {**os.environ, "PYTHONIOENCODING": "ascii"}}
    assert Graded(tmp_path / "out", "in", **options).rows[0]["score"] == f"{FULL}"
    assert "\\u738b" in run("regression-lab", "export", "out", "王.csv", **options)
