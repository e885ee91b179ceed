"""Windows Python, under Wine, gives the scores that Linux gives.

It takes many minutes, so it runs only when asked: WINE_TESTS=1 pytest tests/test_windows.py
It needs wine and micromamba, and keeps what it installs in .cache/windows.
"""

import os
import shutil
import subprocess
import sys

import pytest

from handins import rows
from support import LESSON_NAMES, ROOT, run

pytestmark = [
    pytest.mark.skipif(
        not os.environ.get("WINE_TESTS") or sys.platform != "linux",
        reason="set WINE_TESTS=1, on Linux, to run Windows Python under Wine",
    ),
    pytest.mark.xdist_group("wine"),
]

HOME = ROOT / ".cache" / "windows"
PYTHON = HOME / "venv/Scripts/python.exe"
TOOLS = {"wine": "apt install wine wine64", "micromamba": "see mamba.readthedocs.io"}
# Later releases of these, and Python 3.12, call functions of Windows that Wine 8 lacks.
OLDER = ["nh3==0.2.15", "rpds-py==0.17.1", "referencing==0.35.1", "jsonschema==4.23.0"]
FOR_TESTS = ["editables", "hatchling", "hypothesis", "pip", "playwright", "pytest", "pytest-xdist"]
WINE = {
    "WINEPREFIX": str(HOME / "prefix"),
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "ucrtbase=n,b;winedbg.exe=d;mscoree=;mshtml=",
}


def on_drive(path):
    return f"Z:{path}".replace("/", "\\")


def finish(*command, cwd=ROOT, **variables):
    done = subprocess.run(
        command,
        cwd=cwd,
        env={**os.environ, **WINE, "PYTHONPATH": "", "LC_ALL": "C.UTF-8", **variables},
        input=b"",  # Python under Wine starts only if its three streams are pipes or a terminal.
        capture_output=True,
        timeout=3000,
    )
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")


@pytest.fixture(scope="module")
def windows():
    """In a venv, as run.py has it, whose python.exe starts the real Python as a child."""
    if missing := [f"{tool} ({how})" for tool, how in TOOLS.items() if not shutil.which(tool)]:
        pytest.fail(f"Install {' and '.join(missing)}.", pytrace=False)
    HOME.mkdir(parents=True, exist_ok=True)
    if not PYTHON.exists():
        base = ["-p", HOME / "python", "-c", "conda-forge", "--platform", "win-64"]
        run("micromamba", "create", "--yes", *base, "python=3.11")
        finish("wine", "winecfg", "-v", "win10")
        venv = ["-m", "venv", "--without-pip", on_drive(HOME / "venv")]
        finish("wine", HOME / "python/python.exe", *venv)
    (HOME / "older.txt").write_text("\n".join(OLDER), "utf-8")
    system = ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", "3.11"]
    wanted = ["-r", ROOT / "pyproject.toml", "--override", HOME / "older.txt", *FOR_TESTS]
    run("uv", "pip", "install", *system, "--target", HOME / "venv/Lib/site-packages", *wanted)
    offline = ["--no-index", "--no-deps", "--no-build-isolation"]
    finish("wine", PYTHON, "-m", "pip", "install", *offline, "--editable", on_drive(ROOT))


@pytest.fixture(scope="module")
def folders(windows, tmp_path_factory):
    linux, wine = (tmp_path_factory.mktemp(name) / "José's 课程" for name in ("linux", "wine"))
    script = ROOT / "tests/whole_course.py"
    for folder, command, root in (
        (linux, [sys.executable, script], str(ROOT)),
        (wine, ["wine", PYTHON, on_drive(script)], on_drive(ROOT)),
    ):
        folder.mkdir()
        finish(*command, cwd=folder, PYTHONPATH=root, PYTHONIOENCODING="utf-8")
    return linux, wine


@pytest.mark.parametrize("graded", ["quiz graded", "lessons", "class"])
@pytest.mark.parametrize("table", ["grades.csv", "exercises.csv"])
def test_scores_and_messages_are_the_same(folders, graded, table):
    linux, wine = (rows(folder / graded / table) for folder in folders)
    assert wine == linux
    assert len({row["score"] for row in wine}) > 1


def test_an_endless_loop_costs_the_same(folders):
    """Wine 8 does not tell another process's CPU time, so the limit that is named may differ."""
    linux, wine = ([row["score"] for row in rows(f / "endless/exercises.csv")] for f in folders)
    assert wine == linux
    assert wine.count("0") == 2  # with the written answer, which is blank


def test_every_lesson_was_graded(folders):
    graded = {row["lesson"] for row in rows(folders[1] / "lessons/grades.csv") if row["score"]}
    assert graded == set(LESSON_NAMES)


def test_marks_reach_the_feedback_and_the_same_sheet(folders):
    linux, wine = folders
    assert (wine / "filled.csv").read_bytes() == (linux / "filled.csv").read_bytes()
    pages = (wine / "class/feedback").rglob("*.html")
    assert any("Très bien ✓" in page.read_text("utf-8") for page in pages)


def test_what_is_particular_to_windows(windows):
    finish("wine", PYTHON, "-m", "pytest", "-p", "no:cacheprovider", "tests/test_other_systems.py")
