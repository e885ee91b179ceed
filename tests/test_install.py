"""The command works from a wheel and from a git address, far from this checkout."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from handins import FULL, RIGHT, Notebook, rows, write_files
from lab_server import serving
from support import FIRST, HAS_SANDBOX, LESSON_NAMES, ROOT, SCRIPTS, run

PRYING = """
import checks, pathlib
site = pathlib.Path(checks.__file__).parents[1]
for secret in ("checks/lessons/regression_intuition.py", "regression_lab/bundled/pyproject.toml"):
    try:
        pattern = (site / secret).read_text()
    except PermissionError:
        pass
"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run("uv", "build", "--wheel", "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_address(folder):
    """A repository of the files as they are now, committed or not."""
    ignored = shutil.ignore_patterns(".*", "__pycache__", "work", "graded", "_site", "dist")
    shutil.copytree(ROOT, folder, ignore=ignored)
    who = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for command in (["init"], ["add", "."], [*who, "commit", "-m", "All"]):
        run("git", *command, cwd=folder)
    return f"git+{folder.as_uri()}"


def installed_from(source, folder):
    """The files of our two packages, with none of the libraries."""
    run("uv", "pip", "install", "--python", sys.executable, "--no-deps", "--target", folder, source)
    packages = (*folder.glob("checks/**/*"), *folder.glob("regression_lab/**/*"))
    return {path.relative_to(folder): path.read_bytes() for path in packages if path.is_file()}


def test_a_git_address_installs_what_the_wheel_does(wheel, tmp_path):
    files = installed_from(git_address(tmp_path / "source"), tmp_path / "from git")
    assert files == installed_from(wheel, tmp_path / "from wheel")
    assert Path("regression_lab/bundled/notebooks/practice.ipynb") in files


def test_installed_command_opens_grades_exports_and_builds(wheel, tmp_path):
    environment = tmp_path / "environment"
    run("uv", "venv", "--python", sys.executable, environment)
    run("uv", "pip", "install", "--python", environment, wheel)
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
    assert "week_1: built" in lab("assign", "quiz", "week_1", "--questions", "2")
    assert f"{FIRST}: up to date" in lab("build", "--check", FIRST)
    with serving([command, "open"], tmp_path):
        copies = sorted(path.stem for path in (tmp_path / "work").glob("*.ipynb"))
        assert copies == [*LESSON_NAMES, "practice"]
