"""What a hand-in costs where there is no fork, beside a Python that only imports its libraries.

All is CPU time, which a busy machine changes least. It runs on Linux and macOS.
"""

import argparse
import ast
import os
import subprocess
import sys

from benchmarks.classes import made_up_class
from regression_lab.grading.grader import grade_notebooks
from regression_lab.grading.pruning import prune
from regression_lab.grading.reconcile import reconcile
from regression_lab.grading.slots import CODE_ROLES
from regression_lab.model.assignment import Assignment
from regression_lab.model.course import Course
from regression_lab.model.options import Options
from regression_lab.notebook.document import notebook_text
from regression_lab.notebook.handed import parse
from regression_lab.runner import launch

THREADS = dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1")


def children_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def imports_of(lesson: Assignment, notebook: bytes) -> tuple[list[str], list[str]]:
    """The import statements of the cells that are run: all, and those whose names are read."""
    slots = reconcile(parse(notebook), lesson).slots
    prune(slots)
    cells = [slot for slot in slots if slot.role in CODE_ROLES and not slot.skipped]
    read = {name for cell in cells for name in cell.names.reads | cell.names.reads_later}
    every, used = [], []
    for statement in (each for cell in cells for each in ast.parse(cell.source).body):
        if isinstance(statement, ast.Import | ast.ImportFrom):
            every.append(ast.unparse(statement))
            if any((name.asname or name.name.split(".")[0]) in read for name in statement.names):
                used.append(every[-1])
    return every, used


def bare(imports: list[str]) -> float:
    """As cheaply as Python can: with no collector and no tidying up."""
    program = "\n".join(["import gc, os", "gc.disable()", *imports, "os._exit(0)"])
    before = children_seconds()
    subprocess.run([sys.executable, "-c", program], check=True)
    return children_seconds() - before


def compare(lesson: Assignment, size: int, seed: int) -> None:
    made = made_up_class(lesson, size, seed)
    notebooks = [(student, notebook_text(notebook).encode()) for student, notebook in made]
    list(grade_notebooks(lesson, notebooks[:1], Options(sandbox=False)))  # Fills every cache.
    theirs = every = used = 0.0
    for notebook in notebooks:  # In turns, so that a change in the load meets all three alike.
        before = children_seconds()
        list(grade_notebooks(lesson, [notebook], Options(jobs=1, sandbox=False)))
        theirs += children_seconds() - before
        written, needed = imports_of(lesson, notebook[1])
        every += bare(written)
        used += bare(needed)
    print(
        f"{lesson.name}: {1000 * theirs / size:.0f} ms a hand-in; the imports that it uses "
        f"{1000 * used / size:.0f} ms, and all that it lists {1000 * every / size:.0f} ms",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", help="default: all")
    parser.add_argument("--size", type=int, default=10, help="hand-ins of each lesson")
    parser.add_argument("--seed", type=int, default=2027)
    options = parser.parse_args()
    os.environ.update(THREADS, MPLBACKEND="agg")
    launch.CAN_FORK = False
    course = Course.built_in()
    for lesson in [course.lesson(name) for name in options.lessons] or course.lessons:
        compare(lesson, options.size, options.seed)


if __name__ == "__main__":
    main()
