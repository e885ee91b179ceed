"""Time `regression-lab grade` beside stock nbgrader, on the same files in one run."""

import argparse
import contextlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.classes import made_up_class
from benchmarks.stock import NBGRADER, scores_in, set_up_course, submit
from regression_lab.model.assignment import Assignment
from regression_lab.model.course import Course
from regression_lab.notebook.document import notebook_text

COMMAND = Path(sys.executable).with_name("regression-lab")
HOMEWORK = "homework"


@dataclass
class Timing:
    seconds: float
    megabytes: float = 0


def timed(*commands: Sequence[str | Path], cwd: Path, watch_memory: bool = False) -> Timing:
    """Whole processes, started together. Memory is the peak proportional set size of them all."""
    started, peak = time.perf_counter(), 0
    quiet = subprocess.DEVNULL
    running = [subprocess.Popen(c, cwd=cwd, stdout=quiet, stderr=quiet) for c in commands]
    while watch_memory and running[0].poll() is None:
        with contextlib.suppress(psutil.Error, subprocess.TimeoutExpired):
            family = psutil.Process().children(recursive=True)
            peak = max(peak, sum(process.memory_full_info().pss for process in family))
            running[0].wait(0.5)
    if any(process.wait() for process in running):
        sys.exit(f"Failed: {commands}")
    return Timing(time.perf_counter() - started, peak / 2**20)


def lesson_named(name: str, scratch: Path) -> Assignment:
    """The homework is a fresh one, as `assign` makes it by default."""
    if name != HOMEWORK:
        return Course.built_in().lesson(name)
    timed([COMMAND, "assign", "course", name], cwd=scratch)
    return Course.find(scratch / "course").lesson(name)


def hand_in(course: Path, lesson: Assignment, size: int, seed: int) -> None:
    for student, notebook in made_up_class(lesson, size, seed):
        submit(course, lesson, student, notebook_text(notebook).encode())


def ours(course: Path, watch_memory: bool = False) -> Timing:
    command: list[str | Path] = [COMMAND, "grade", "submitted", "--out", "graded"]
    command += ["--course", own] if (own := course.with_name("course")).exists() else []
    return timed(command, cwd=course, watch_memory=watch_memory)


def stock(course: Path, lesson: Assignment, size: int, seed: int, processes: int = 1) -> float:
    """Seconds a hand-in. Each process takes the students with certain last digits."""
    set_up_course(course, lesson)
    hand_in(course, lesson, size, seed)
    shares = ["0123456789"[first::processes] for first in range(processes)]
    autograde = [*NBGRADER, "autograde", lesson.name, "--student"]
    return timed(*([*autograde, f"*[{share}]"] for share in shares), cwd=course).seconds / size


def compare(scratch: Path, lesson: Assignment, size: int, sample: int, seed: int) -> float:
    each = stock(scratch / "stock", lesson, sample, seed)
    hand_in(scratch / "ours", lesson, size, seed)
    seconds = ours(scratch / "ours").seconds
    theirs, mine = scores_in(scratch / "stock"), scores_in(scratch / "ours/graded/nbgrader")
    if len(theirs) != sample or any(mine[student] != theirs[student] for student in theirs):
        sys.exit(f"The scores differ on {lesson.name}.")
    print(
        f"{lesson.name}: {size} hand-ins in {seconds:.1f} s; nbgrader {each:.2f} s each "
        f"on {sample}; {each * size / seconds:.1f} times faster, with the same scores"
    )
    return seconds


def in_depth(scratch: Path, lesson: Assignment, options: argparse.Namespace, first: float) -> None:
    size, seed = options.size, options.seed
    print(f"unchanged, again: {ours(scratch / 'ours').seconds:.2f} s")
    pair = stock(scratch / "pair", lesson, options.sample, seed, processes=2)
    print(f"two nbgrader processes: {pair:.2f} s each; {pair * size / first:.1f} times faster")
    hand_in(scratch / "one", lesson, 1, seed)
    alone = stock(scratch / "stock one", lesson, 1, seed)
    print(f"one notebook: {ours(scratch / 'one').seconds:.1f} s; nbgrader {alone:.1f} s")
    floor = [sys.executable, "-m", "benchmarks.floor", lesson.name, str(size), str(seed)]
    subprocess.run(floor, check=True)
    hand_in(scratch / "large", lesson, 10 * size, seed + 1)
    large = ours(scratch / "large", watch_memory=True)
    print(
        f"{10 * size} hand-ins: {large.seconds:.0f} s, {large.seconds / first:.1f} times as long, "
        f"{large.megabytes:.0f} MB; again: {ours(scratch / 'large').seconds:.1f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", help="or homework (default: all, and homework)")
    parser.add_argument("--size", type=int, default=200, help="hand-ins in the class")
    parser.add_argument("--sample", type=int, default=20, help="how many nbgrader grades")
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--deep", action="store_true", help="also regrading, 1 and 2,000 hand-ins")
    options = parser.parse_args()
    os.environ["PATH"] = f"{COMMAND.parent}{os.pathsep}{os.environ['PATH']}"
    for name in options.lessons or [*Course.built_in().built_lessons, HOMEWORK]:
        with tempfile.TemporaryDirectory() as folder:
            lesson = lesson_named(name, Path(folder))
            first = compare(Path(folder), lesson, options.size, options.sample, options.seed)
            if options.deep:
                in_depth(Path(folder), lesson, options, first)


if __name__ == "__main__":
    main()
