"""Start a lesson of one's own from a small one that works."""

import re
from pathlib import Path

from regression_lab.errors import LabError
from regression_lab.files import write_if_changed
from regression_lab.model.assignment import Assignment
from regression_lab.model.course import PRACTICE, Course

STARTER = Path(__file__).with_name("starter")


def vacant_lesson(folder: Path, name: str) -> Assignment:
    if not re.fullmatch(r"(\d+_)?[a-z0-9][a-z0-9_]{0,60}", name):
        raise LabError(f"{name!r} cannot name a lesson. Use small letters, digits and _.")
    assignment = Assignment(Course(folder, folder), name)
    if name in (PRACTICE, *(lesson.name for lesson in Course.built_in().lessons)):
        raise LabError(f"{name} is one of Regression Lab's own lessons. Choose another name.")
    for path in (assignment.source, assignment.module, assignment.solution, assignment.notebook):
        if path.exists():
            raise LabError(f"{path} exists already, so nothing was written. Choose another name.")
    return assignment


def start_lesson(folder: Path, name: str | None, exam: bool) -> None:
    name = name or re.sub(r"[^a-z0-9]+", "_", folder.resolve().name.lower()).strip("_") or "lesson"
    assignment = vacant_lesson(folder, name)
    module = (STARTER / "checks.py").read_text("utf-8")
    contents = {
        assignment.source: (STARTER / "solutions" / "lesson.py").read_text("utf-8"),
        assignment.module: module.replace("exam=False", f"exam={exam}"),
        folder / "data" / "seedlings.csv": (STARTER / "seedlings.csv").read_text("utf-8"),
    }
    for path, text in contents.items():
        if not path.exists():
            write_if_changed(path, text)
    print(f"The lesson is {assignment.source}, and its checks are {assignment.module}.")
    print(f"Edit them, then run: regression-lab build --course {folder}")
