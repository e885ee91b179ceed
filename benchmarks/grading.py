"""Time `regression-lab grade` beside stock nbgrader, on the same files in one run."""

import argparse
import ast
import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.classes import made_up_class
from benchmarks.otter import graded_by_otter
from benchmarks.stock import NBGRADER, scores_in, set_up_course, submit
from checks.kinds import Number
from regression_lab.files import write_if_changed
from regression_lab.model.assignment import Assignment
from regression_lab.model.course import Course
from regression_lab.model.options import CORES
from regression_lab.notebook.document import notebook_text
from regression_lab.paths import PACKAGE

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


def compare(scratch: Path, lesson: Assignment, options: argparse.Namespace) -> float:
    size, sample, seed = options.size, options.sample, options.seed
    peers = {
        "nbgrader": (stock(scratch / "stock", lesson, sample, seed), scores_in(scratch / "stock"))
    }
    hand_in(scratch / "ours", lesson, size, seed)
    seconds = ours(scratch / "ours").seconds
    if options.otter:
        peers["Otter"] = graded_by_otter(scratch / "otter", lesson, sample, seed)
    mine, notices = scores_in(scratch / "ours/graded/nbgrader"), _notices(scratch / "ours")
    print(f"{lesson.name}: {size} hand-ins in {seconds:.1f} s, {notices} worth a look")
    for peer, (each, theirs) in peers.items():
        if len(theirs) != sample or any(mine[student] != theirs[student] for student in theirs):
            sys.exit(f"The scores of {peer} differ on {lesson.name}.")
        print(f"  {peer}: {each:.2f} s each on {sample}; {each * size / seconds:.0f} times as long")
    floor = [
        sys.executable,
        "-m",
        "benchmarks.floor",
        str(lesson.course.root),
        lesson.name,
        str(seed),
    ]
    quiet = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MPLBACKEND": "agg"}
    least = (
        size * float(subprocess.check_output(floor, env=quiet, stderr=subprocess.DEVNULL)) / CORES
    )
    print(f"  the students' own code: {least:.1f} s; we take {seconds / least:.1f} times that")
    return seconds


def _notices(course: Path) -> int:
    return (course / "graded/grades.csv").read_text("utf-8").count("Worth a look")


def redeclared(lesson: Assignment, exercise: str, **details: str) -> str:
    """The checks file, with these expressions among the details of one exercise."""
    tree = ast.parse(lesson.module.read_bytes())
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    call = next(c for c in calls if ast.unparse(c).startswith(f"lesson.exercise({exercise!r},"))
    call.keywords = [each for each in call.keywords if each.arg not in details]
    for name, text in details.items():
        call.keywords.append(ast.keyword(name, ast.parse(text, mode="eval").body))
    return ast.unparse(tree)


def after_a_corrected_key(scratch: Path, lesson: Assignment, size: int, seed: int) -> None:
    """In a copy of the course, the first number that is asked for turns out to be another."""
    root = scratch / "course"
    for path in (lesson.source, lesson.solution, lesson.notebook, lesson.module, lesson.script):
        write_if_changed(root / path.relative_to(lesson.course.root), path.read_bytes())
    shutil.copytree(PACKAGE.parent / "data", root / "data")
    copy = Course.find(root).lesson(lesson.name)
    hand_in(scratch / "class", copy, size, seed)
    first = ours(scratch / "class").seconds
    exercises = (each for each in copy.load().exercises.values() if not each.rule)
    name = next(e.name for e in exercises if isinstance(getattr(e.kind, "returns", e.kind), Number))
    write_if_changed(copy.module, redeclared(copy, name, reference="'2 * answer + 1'"))
    before = scores_in(scratch / "class/graded/nbgrader")
    again = ours(scratch / "class").seconds
    after = scores_in(scratch / "class/graded/nbgrader")
    changed = sum(before[student] != after[student] for student in before)
    share = f"{again / first:.2f} of the first run's {first:.1f} s"
    print(f"  after a corrected key: {again:.1f} s, {share}; {changed} scores changed")


def in_depth(scratch: Path, lesson: Assignment, options: argparse.Namespace, first: float) -> None:
    size, seed = options.size, options.seed
    print(f"unchanged, again: {ours(scratch / 'ours').seconds:.2f} s")
    pair = stock(scratch / "pair", lesson, options.sample, seed, processes=2)
    print(f"two nbgrader processes: {pair:.2f} s each; {pair * size / first:.1f} times faster")
    hand_in(scratch / "one", lesson, 1, seed)
    alone = stock(scratch / "stock one", lesson, 1, seed)
    print(f"one notebook: {ours(scratch / 'one').seconds:.1f} s; nbgrader {alone:.1f} s")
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
    parser.add_argument("--otter", action="store_true", help="also Otter-Grader, on the sample")
    parser.add_argument("--key", action="store_true", help="also judging again for a corrected key")
    options = parser.parse_args()
    os.environ["PATH"] = f"{COMMAND.parent}{os.pathsep}{os.environ['PATH']}"
    for name in options.lessons or [*Course.built_in().built_lessons, HOMEWORK]:
        with tempfile.TemporaryDirectory() as folder:
            lesson = lesson_named(name, Path(folder))
            first = compare(Path(folder), lesson, options)
            if options.key and not lesson.is_seeded:
                after_a_corrected_key(Path(folder, "key"), lesson, options.size, options.seed)
            if options.deep:
                in_depth(Path(folder), lesson, options, first)


if __name__ == "__main__":
    main()
