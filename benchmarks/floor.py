"""The lower limit: the students' own code, in one warm process, with nothing round it."""

import contextlib
import io
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from benchmarks.classes import made_up_class
from checks.lesson import Lesson
from checks.observing import observe
from regression_lab.grading.pruning import prune
from regression_lab.grading.reconcile import reconcile
from regression_lab.grading.slots import CODE_ROLES, Slot
from regression_lab.model.course import Course
from regression_lab.notebook.document import notebook_text
from regression_lab.notebook.handed import parse

SAMPLE = 40


def main(course: Path, name: str, seed: int) -> None:
    """Prints the CPU seconds of one hand-in's answers, with the calls that their checks make."""
    assignment = Course.find(course).lesson(name)
    programs = []
    for _, notebook in made_up_class(assignment, SAMPLE, seed):
        programs.append(
            slots := reconcile(parse(notebook_text(notebook).encode()), assignment).slots
        )
        prune(slots)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(Path(folder)):
        setup: dict[str, Any] = {}
        exec(assignment.setup, setup)
        with contextlib.redirect_stdout(io.StringIO()):
            lesson = assignment.load()
            seconds = [_run(each, lesson, dict(setup)) for each in (programs[0], *programs)]
    print(sum(seconds[1:]) / SAMPLE)


def _run(slots: list[Slot], lesson: Lesson, variables: dict[str, Any]) -> float:
    seconds = 0.0
    for slot in (each for each in slots if not each.skipped):
        if slot.role == "check":
            lesson.prepare(slot.name, variables)
        started = time.process_time()
        with contextlib.suppress(Exception):
            if slot.role in CODE_ROLES:
                exec(slot.source, variables)
            elif slot.role == "check":
                observe(lesson.exercises[slot.name].kind, variables[slot.name])
        seconds += 0 if slot.is_lessons else time.process_time() - started
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
    return seconds


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]))
