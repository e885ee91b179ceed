"""What several test files share."""

import base64
import bz2
import io
import shutil
import subprocess
import sys
import zipfile
from contextlib import chdir, redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path

import pytest

import preloaded
from regression_lab import cli
from regression_lab.model.course import Course

ROOT = Path(__file__).resolve().parents[1]
SCRIPTS = Path(sys.executable).parent
COURSE = Course.built_in()
LESSON_NAMES = [lesson.name for lesson in COURSE.lessons]
FIRST = LESSON_NAMES[0]
HAS_SANDBOX = sys.platform == "linux"


def linux_only(reason):
    return pytest.mark.skipif(sys.platform != "linux", reason=f"only Linux has {reason}")


def for_this_system(*arguments):
    """The arguments of regression-lab, with what `grade` needs where there is no sandbox."""
    unconfined = arguments[:1] == ("grade",) and not HAS_SANDBOX
    return [*map(str, arguments), *["--no-sandbox"] * unconfined]


def main(arguments):
    cli.main(for_this_system(*arguments))


@cache
def exercises_of(name):
    return COURSE.lesson(name).load().exercises


def unpack(packed):
    """The files in a setup cell's pack."""
    with zipfile.ZipFile(io.BytesIO(bz2.decompress(base64.b64decode(packed)))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def run(*command, expect=0, **options):
    """Run a program of this environment, and return all that it printed.

    Ours is called in this process, which has its libraries loaded, unless it is given an `env`.
    """
    program, *arguments = command
    if program == "regression-lab" and options.keys() <= {"cwd"}:
        code, printed = _called(arguments, options.get("cwd", Path.cwd()))
    else:
        found = [shutil.which(program, path=SCRIPTS) or program]
        launch = preloaded.command(program) if program == "nbgrader" else found
        done = subprocess.run(
            [*launch, *for_this_system(*arguments)],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            timeout=500 if HAS_SANDBOX else 3000,  # There each hand-in starts a new Python.
            **options,
        )
        code, printed = done.returncode, done.stdout
    assert code == expect, printed
    return printed


def _called(arguments, folder):
    printed = io.StringIO()
    with chdir(folder), redirect_stdout(printed), redirect_stderr(printed):
        try:
            main(arguments)
        except SystemExit as end:
            if not isinstance(end.code, str):
                return end.code or 0, printed.getvalue()
            return 1, f"{printed.getvalue()}{end.code}\n"
    return 0, printed.getvalue()
