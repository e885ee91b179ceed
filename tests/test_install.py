"""The command works from a wheel and from a git address, far from this checkout."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from handins import FULL, RIGHT, Notebook, rows, write_files
from lab_server import serving
from support import HAS_SANDBOX, LESSON_NAMES, ROOT, SCRIPTS, run

PRYING = """
import checks, pathlib
site = pathlib.Path(checks.__file__).parents[1]
for secret in ("checks/lessons/regression_intuition.py", "regression_lab/bundled/pyproject.toml"):
    try:
        pattern = (site / secret).read_text()
    except PermissionError:
        pass
"""


def from_wheel(folder):
    run("uv", "build", "--wheel", "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def from_git(folder):
    """A repository of the files as they are now, committed or not."""
    ignored = shutil.ignore_patterns(".*", "__pycache__", "work", "graded", "_site", "dist")
    shutil.copytree(ROOT, folder, ignore=ignored)
    who = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for command in (["init"], ["add", "."], [*who, "commit", "-m", "All"]):
        run("git", *command, cwd=folder)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("source", [from_wheel, from_git])
def test_installed_command_opens_grades_exports_and_builds(tmp_path, source):
    environment = tmp_path / "environment"
    run("uv", "venv", "--python", sys.executable, environment)
    run("uv", "pip", "install", "--python", environment, source(tmp_path / "source"))
    command = environment / SCRIPTS.name / "regression-lab"
    paths = [p for p in os.environ["PATH"].split(os.pathsep) if Path(p) != SCRIPTS]
    bare = {name: os.environ[name] for name in ("SYSTEMROOT", "USERPROFILE") if name in os.environ}

    def lab(*arguments):
        return run(command, *arguments, cwd=tmp_path, env={**bare, "PATH": os.pathsep.join(paths)})

    sheet = b"Student,ID,Section,Lesson 1 (5)\nAnn Lee,7,A,\n"
    handin = Notebook(pattern=RIGHT["pattern"] + PRYING * HAS_SANDBOX)
    write_files(tmp_path, {"in/leeann_7_1_a.ipynb": handin, "canvas.csv": sheet})
    assert f"## {lab('--version').strip()}\n" in (ROOT / "CHANGELOG.md").read_text("utf-8")
    lab("grade", "in", "--out", "graded")
    lab("export", "graded", "canvas.csv")
    assert rows(tmp_path / "canvas-filled.csv")[0]["Lesson 1 (5)"] == f"{FULL}"
    lab("export", "--gradescope", "8")
    lab("new", "quiz")
    assert (tmp_path / "quiz/data/seedlings.csv").exists()
    if source is from_wheel:
        assert "week_1: built" in lab("assign", "quiz", "week_1", "--questions", "2")
        assert "out of date" not in lab("build", "--check")
    with serving([command, "open"], tmp_path):
        copies = sorted(path.stem for path in (tmp_path / "work").glob("*.ipynb"))
        assert copies == [*LESSON_NAMES, "practice"]
