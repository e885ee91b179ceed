"""Open a learner's own copy of a lesson in JupyterLab."""

import contextlib
from argparse import Namespace
from pathlib import Path

from regression_lab.commands.jupyterlab import become_lab
from regression_lab.model.course import PRACTICE, Course


def run(options: Namespace) -> None:
    course = Course.find(options.course)
    if Path(options.lesson or "").stem == PRACTICE and course.practice.exists():
        notebook = course.practice
    else:
        notebook = (course.lesson(options.lesson) if options.lesson else course.lessons[0]).notebook
    work = (options.work or _usual_work(course, options.beside_course)).absolute()
    copy_lessons(course, work)
    print(
        f"Your notebooks are in {work}, and are saved every few seconds. "
        "Press Ctrl+C twice to stop JupyterLab.",
        flush=True,
    )
    become_lab(work, f"/lab/tree/{notebook.name}", options.for_lab)


def _usual_work(course: Course, beside_course: bool) -> Path:
    if beside_course:
        return course.root / "work"
    here = Path.cwd()
    holds_copies = any((here / lesson.notebook.name).exists() for lesson in course.lessons)
    return here if here.name == "work" and holds_copies else here / "work"


def copy_lessons(course: Course, work: Path) -> None:
    """Add the notebooks that `work` lacks. One that is there is the learner's, and stays."""
    work.mkdir(parents=True, exist_ok=True)
    notebooks = [lesson.notebook for lesson in course.lessons]
    for notebook in notebooks + [course.practice] * course.practice.exists():
        content = notebook.read_bytes()
        with contextlib.suppress(FileExistsError), (work / notebook.name).open("xb") as copy:
            copy.write(content)
