"""Give the learner their own copies of the lessons, and open one in JupyterLab."""

import contextlib
import os
import subprocess
import sys
from pathlib import Path

from regression_lab.course import Course


def copy_lessons(course: Course, work: Path) -> None:
    """Add the notebooks that `work` lacks. One that is there is the learner's, and stays."""
    work.mkdir(parents=True, exist_ok=True)
    for lesson in course.lessons:
        content = lesson.notebook.read_bytes()
        with contextlib.suppress(FileExistsError), (work / lesson.notebook.name).open("xb") as copy:
            copy.write(content)


def open_lesson(course: Course, name: str | None, work: Path, lab_options: list[str]) -> int:
    lesson = course.lesson(name) if name else course.lessons[0]
    copy_lessons(course, work)
    print(f"Your notebooks are in {work}. Press Ctrl+C twice to stop JupyterLab.", flush=True)
    command = [
        *(sys.executable, "-m", "jupyterlab"),
        f"--ServerApp.root_dir={work.resolve()}",
        f"--LabApp.default_url=/lab/tree/{lesson.notebook.name}",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.news_url=None",
        *(["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
        *lab_options,
    ]
    if os.name == "posix":  # Become JupyterLab, so that Ctrl+C and kill reach it alone.
        os.execv(sys.executable, command)
    return subprocess.call(command)
