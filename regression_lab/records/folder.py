"""The layout of a grading folder, and the right to write to it."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from regression_lab.errors import LabError

OUTPUTS = ("grades.csv", "exercises.csv", "report.html", "feedback", "nbgrader")


@dataclass(frozen=True)
class Folder:
    root: Path

    @property
    def state(self) -> Path:
        return self.root / ".regression-lab"

    @property
    def scratch(self) -> Path:
        return self.state / "unpacked"

    @property
    def roster(self) -> Path:
        return self.state / "roster.csv"

    @property
    def course(self) -> Path:
        return self.root / "nbgrader"

    @property
    def gradebook(self) -> Path:
        return self.course / "gradebook.db"

    def notebook(self, step: str, student_id: str, lesson: str) -> Path:
        return self.course / step / student_id / lesson / f"{lesson}.ipynb"

    def require_graded(self) -> None:
        if not self.state.is_dir():
            raise LabError(f"Nothing has been graded into {self.root} yet.")

    @contextmanager
    def locked(self) -> Iterator[None]:
        foreign = [name for name in OUTPUTS if (self.root / name).exists()]
        if foreign and not self.state.is_dir():
            raise LabError(
                f"{self.root} holds {', '.join(foreign)}, but not the {self.state.name} folder "
                "that grading leaves there. To keep those files safe, choose another --out."
            )
        self.state.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.state / "lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            print(f"Waiting for another run that is using {self.root}.", file=sys.stderr)
            lock.acquire()
        try:
            self.scratch.mkdir(exist_ok=True)
            yield
        finally:
            shutil.rmtree(self.scratch, ignore_errors=True)
            lock.release()
