"""A lesson as the grader knows it, read from its built solution."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from regression_lab import markers
from regression_lab.course import PACKAGE, Course, LessonFiles, core_files
from regression_lab.errors import LabError
from regression_lab.files import Cell, read_notebook

COMMENT = re.compile(r"#.*")
Role = Literal["setup", "text", "given", "answer", "check", "written"]


@dataclass(frozen=True)
class MasterCell:
    role: Role
    source: str  # as the learner gets it
    name: str
    cell: Cell

    @property
    def only_binds(self) -> list[str] | None:
        """Its variables, where the build saw that running it changes nothing else."""
        binds: list[str] | None = self.cell["metadata"].get("regression_lab", {}).get("only_binds")
        return binds

    @cached_property
    def key(self) -> tuple[str, str]:
        return self.role, self.name or squeezed(self.source)


def squeezed(source: str) -> str:
    """Without the blank lines and trailing spaces that editors add and remove."""
    return "\n".join(filter(None, map(str.rstrip, source.split("\n"))))


class Master:
    def __init__(self, files: LessonFiles) -> None:
        self.files = files
        self.name = files.name
        self.notebook = read_notebook(files.solution)
        self.cells = [_master_cell(cell) for cell in self.notebook["cells"]]
        self.setup = next(cell.source for cell in self.cells if cell.role == "setup")
        self.title = self.cells[0].source.partition("\n")[0].lstrip("# ") or self.name
        self.keys = {cell.key for cell in self.cells}
        self.points: dict[str, float] = {
            cell.name: cell.cell["metadata"]["nbgrader"]["points"]
            for cell in self.cells
            if cell.role in ("check", "written")
        }
        self.given_texts = {squeezed(cell.source) for cell in self.cells}
        self.solved_cells = {squeezed(c.cell["source"]) for c in self.cells if c.role == "answer"}
        self.starters = {cell.name: cell.source for cell in self.cells if cell.role == "answer"}

    def is_untouched(self, name: str, source: str) -> bool:
        """Comments do not count as work."""
        theirs, ours = (squeezed(COMMENT.sub("", text)) for text in (source, self.starters[name]))
        return theirs == ours

    @cached_property
    def digest(self) -> str:
        """Changes with anything that could change a score: lesson, checks, data or grader."""
        data = self.notebook["metadata"]["regression_lab"]["data"]
        root = self.files.course.checks_root
        paths: list[Path] = [
            self.files.solution,
            self.files.module,
            *core_files(),
            *sorted([*PACKAGE.glob("grading/*.py"), *PACKAGE.glob("student/*.py")]),
            *(
                root / folder / name
                for name in (*data["given"], *data["hidden"])
                for folder in ("checks/data", "data")
            ),
        ]
        return hashlib.sha256(b"".join(p.read_bytes() for p in paths if p.exists())).hexdigest()


def masters_of(course: Course) -> dict[str, Master]:
    """The course's lessons, and ours, which every instructor can grade."""
    lessons = {files.name: files for each in (Course.built_in(), course) for files in each.lessons}
    masters = {name: Master(files) for name, files in lessons.items() if files.solution.exists()}
    if not any(master.files.course == course for master in masters.values()):
        raise LabError(f"No lesson in {course.root} is built yet. Run regression-lab build.")
    return masters


def _master_cell(cell: Cell) -> MasterCell:
    source, grading = cell["source"], cell["metadata"].get("nbgrader")
    is_code = cell["cell_type"] == "code"
    if not grading:
        return MasterCell("given" if is_code else "text", source, "", cell)
    if source.startswith(markers.SETUP_TITLE):
        return MasterCell("setup", source, "setup", cell)
    if answer := markers.ANSWER.match(source):
        return MasterCell("answer", source.partition(markers.BEGIN_SOLUTION)[0], answer[1], cell)
    if is_code:
        return MasterCell("check", source, grading["grade_id"], cell)
    return MasterCell("written", "", grading["grade_id"], cell)
