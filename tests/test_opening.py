"""Start and stop JupyterLab from a terminal."""

import os
import shutil
import sys
from contextlib import contextmanager

import nbformat
import pytest
from jupyterlab.labapp import LabApp

from lab_server import TOKEN, free_port, lab_environment, wait_for_kernel
from regression_lab.commands.lab_options import LAB_FLAGS, split_options
from support import COURSE, FIRST, ROOT, SCRIPTS

needs_pty = pytest.mark.skipif(os.name != "posix", reason="There is no pty.")
ONE_CELL = nbformat.v4.new_notebook(
    cells=[nbformat.v4.new_code_cell()],
    metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}},
)


@contextmanager
def terminal(command, folder, **variables):
    import pexpect

    program, *arguments = map(str, command)
    environment = {**lab_environment(folder), **variables}
    with pexpect.spawn(program, arguments, cwd=folder, env=environment, timeout=120) as screen:
        screen.expect("is running at")
        yield screen


def stop_with_ctrl_c(screen):
    import pexpect

    screen.sendintr()
    screen.expect("Press Ctrl.C again")
    screen.sendintr()
    screen.expect(pexpect.EOF)
    assert b"Traceback" not in screen.before
    assert screen.wait() == 0


@pytest.fixture
def clone(tmp_path):
    """A copy of the project whose .venv borrows this one's programs, and installs nothing."""
    folder = tmp_path / "clone"
    for name in ("checks", "data", "notebooks", "regression_lab", "solutions"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("pyproject.toml", "run.py"):
        shutil.copy(ROOT / name, folder)
    programs = folder / ".venv/bin"
    programs.mkdir(parents=True)
    (programs / "uv").symlink_to(shutil.which("true"))
    for name in ("python", "regression-lab"):
        (programs / name).symlink_to(SCRIPTS / name)
    return folder


@needs_pty
def test_run_py_from_another_folder_saves_the_last_keystroke(clone, browser, tmp_path):
    port, lesson = free_port(), COURSE.lesson("2").notebook.name
    command = [sys.executable, clone / "run.py", "--port", port, "--no-browser", "2"]
    with terminal(command, tmp_path, PYTHONPATH=str(clone)) as screen:
        assert (clone / "work" / lesson).exists()
        nbformat.write(ONE_CELL, clone / "work" / lesson)
        page = browser.new_page(viewport={"width": 800, "height": 500})
        page.goto(f"http://127.0.0.1:{port}/?token={TOKEN}")
        wait_for_kernel(page)
        page.locator(".jp-CodeCell .cm-content:visible").first.fill("my_last_words = 1")
        stop_with_ctrl_c(screen)
    assert "my_last_words" in (clone / "work" / lesson).read_text("utf-8")
    assert not (tmp_path / "work").exists()
    assert not list((tmp_path / "jupyter").rglob("*docmanager*"))


@needs_pty
def test_open_inside_work_makes_no_second_one(tmp_path):
    work = tmp_path / "work"
    work.mkdir()
    (work / f"{FIRST}.ipynb").write_text("mine")
    command = [SCRIPTS / "regression-lab", "open", "--no-browser", "--port", free_port()]
    with terminal(command, work) as screen:
        stop_with_ctrl_c(screen)
    assert not (work / "work").exists()
    assert (work / f"{FIRST}.ipynb").read_text() == "mine"


@pytest.mark.parametrize(
    ("line", "ours", "for_lab"),
    [
        ("open --port 8899", "open", "--port 8899"),
        ("open --port 8899 2", "open 2", "--port 8899"),
        ("open 2 --port=8899", "open 2", "--port=8899"),
        ("open --port=8899 2", "open 2", "--port=8899"),
        ("open --no-browser 2 --ip localhost", "open 2", "--no-browser --ip localhost"),
        ("open --ServerApp.port 1 --work w 2", "open --work w 2", "--ServerApp.port 1"),
        ("mark --port 8899 graded --course=c", "mark graded --course=c", "--port 8899"),
        ("mark -y graded -h", "mark graded -h", "-y"),
    ],
)
def test_an_option_keeps_its_value(line, ours, for_lab):
    assert split_options(line.split()) == (ours.split(), for_lab.split())


def test_every_flag_of_jupyterlab_is_known():
    assert {f"--{flag}" for flag in LabApp.flags} <= set(LAB_FLAGS)
