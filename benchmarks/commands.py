"""Time the commands other than grade, as whole processes, on small and large inputs."""

import os
import tempfile
from pathlib import Path

from benchmarks.grading import COMMAND, hand_in, ours, timed
from regression_lab.model.course import Course


def main(scratch: Path) -> None:
    def report(label: str, *arguments: str, cwd: Path = scratch) -> None:
        print(f"{label}: {timed([COMMAND, *arguments], cwd=cwd).seconds:.2f} s", flush=True)

    report("--help", "--help")
    report("new", "new", "quiz")
    report("build, a new lesson", "build", "--course", "quiz")
    report("assign", "assign", "homework", "week_1")
    report("assign --exam, 60 questions", "assign", "exam", "final", "--exam", "--questions", "60")
    report("build --check", "build", "--check")
    report("export --gradescope", "export", "--gradescope", "1")
    for label in ("site", "site, again"):
        report(label, "site", "--out", "site")
    for size in (20, 2000):
        course = scratch / str(size)
        hand_in(course, Course.built_in().lesson("2"), size, seed=size)
        ours(course)
        students = (f"student{number:04},{number},A,\n" for number in range(size))
        (course / "canvas.csv").write_text("Student,ID,Section,Lesson 2 (1)\n" + "".join(students))
        report(f"export, {size} students", "export", "graded", "canvas.csv", cwd=course)
        print(f"report.html: {(course / 'graded/report.html').stat().st_size >> 10} KB")


if __name__ == "__main__":
    os.environ["PATH"] = f"{COMMAND.parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
