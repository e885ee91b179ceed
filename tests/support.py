"""What several test files share."""

import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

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


def run(*command, expect=0, **options):
    """Run a program of this environment, and return all that it printed."""
    program = shutil.which(command[0], path=SCRIPTS) or command[0]
    done = subprocess.run(
        [program, *for_this_system(*command[1:])],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        timeout=500 if HAS_SANDBOX else 3000,  # There each hand-in starts a new Python.
        **options,
    )
    assert done.returncode == expect, done.stdout
    return done.stdout
