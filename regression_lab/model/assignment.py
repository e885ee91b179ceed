"""A lesson of a course: where its files are, and what its cells hold."""

import builtins
import hashlib
import keyword
import re
import traceback
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from regression_lab.errors import LabError
from regression_lab.files import digest_of
from regression_lab.notebook import markers
from regression_lab.notebook.document import Cell, Notebook, Role, read_notebook, squeezed
from regression_lab.notebook.names import WORD

if TYPE_CHECKING:
    from checks.lesson import Lesson
    from regression_lab.model.course import Course

COMMENT = re.compile(r"#.*")
TURN = re.compile(r"^#+ (?:Your turn:? *|(?=Question \d))(.*)", re.MULTILINE)
TITLE = re.compile(r"\A# .*")


@dataclass(frozen=True)
class LessonCell:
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


class Task(NamedTuple):
    title: str
    text: str  # Markdown


@dataclass(frozen=True)
class Assignment:
    """Its checks, the `Lesson`, come from `load`. The rest is read from its built solution."""

    course: "Course"
    name: str

    @property
    def source(self) -> Path:
        return self.course.root / "solutions" / f"{self.name}.py"

    @property
    def solution(self) -> Path:
        return self.source.with_suffix(".ipynb")

    @property
    def notebook(self) -> Path:
        return self.course.root / "notebooks" / f"{self.name}.ipynb"

    @property
    def module_name(self) -> str:
        return re.sub(r"^\d+_", "", self.name)

    @property
    def module(self) -> Path:
        return self.course.checks_root / "checks" / "lessons" / f"{self.module_name}.py"

    @property
    def script(self) -> Path:
        return self.module.parents[1] / "scripts" / f"{self.module_name}.json"

    @property
    def links(self) -> dict[str, str]:
        """Where the learner notebook opens online, by service."""
        if not (repository := self.course.repository):
            return {}
        path = f"{repository}/blob/main/notebooks/{self.name}.ipynb"
        return {
            "Colab": f"https://colab.research.google.com/github/{path}",
            "Kaggle": f"https://kaggle.com/kernels/welcome?src=https://github.com/{path}",
        }

    @property
    def markdown_links(self) -> str:
        return " · ".join(f"[Open in {name}]({url})" for name, url in self.links.items())

    def load(self, script: dict[str, Any] | None = None) -> "Lesson":
        """With the script of its last build, unless another is given."""
        from checks.bench import AuthorError
        from checks.lesson import load

        try:
            return load(self.course.checks_root, self.module_name, script)
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [each.lineno for each in frames if each.filename.endswith(self.module.name)]
            lines += [error.lineno] if isinstance(error, SyntaxError) else []
            where = f"{self.module}, line {lines[-1]}" if lines else self.module
            cause = error if isinstance(error, AuthorError) else f"{type(error).__name__}: {error}"
            raise LabError(f"{where}: {cause}.") from error

    @cached_property
    def built(self) -> Notebook:
        return read_notebook(self.solution)

    @cached_property
    def cells(self) -> list[LessonCell]:
        return [_lesson_cell(cell) for cell in self.built["cells"]]

    @cached_property
    def setup(self) -> str:
        return next(cell.source for cell in self.cells if cell.role == "setup")

    @cached_property
    def abridged_setup(self) -> str:
        return markers.abridged(self.setup)

    @cached_property
    def title(self) -> str:
        return self.cells[0].source.partition("\n")[0].lstrip("# ") or self.name

    @cached_property
    def is_exam(self) -> bool:
        """Only an exam's setup cell is a test, which lets nbgrader cut the checks out of it."""
        setup = next(cell.cell for cell in self.cells if cell.role == "setup")
        return bool(setup["metadata"]["nbgrader"]["grade"])

    @cached_property
    def tasks(self) -> dict[str, Task]:
        """Each is the text from its "Your turn" heading on, or else the last text above it."""
        found, text, is_under_heading = {}, "", False
        for cell in self.cells:
            if cell.role == "text" and cell.source != markers.RESUMING:
                is_more = is_under_heading and not TURN.search(cell.source)
                text = f"{text}\n\n{cell.source}" if is_more else cell.source
                is_under_heading = bool(TURN.search(text))
            elif cell.role in ("answer", "written"):
                *earlier, words = TURN.split(text)
                title = (earlier[-1] if earlier else "") or cell.name
                title = title if title == cell.name else title[0].upper() + title[1:]
                found[cell.name] = Task(title, TITLE.sub("", words).strip())
                is_under_heading = False
        return found

    @cached_property
    def keys(self) -> set[tuple[str, str]]:
        return {cell.key for cell in self.cells}

    @cached_property
    def points(self) -> dict[str, float]:
        marked = (cell for cell in self.cells if cell.role in ("check", "written"))
        return {cell.name: cell.cell["metadata"]["nbgrader"]["points"] for cell in marked}

    @cached_property
    def given_texts(self) -> set[str]:
        return {squeezed(cell.source) for cell in self.cells}

    @cached_property
    def prose_words(self) -> set[str]:
        return self._words_in("text")

    @cached_property
    def code_words(self) -> set[str]:
        """With its solutions' and Python's own."""
        return {*self._words_in("given", "answer"), *keyword.kwlist, *vars(builtins)}

    def _words_in(self, *roles: Role) -> set[str]:
        texts = (cell.cell["source"] for cell in self.cells if cell.role in roles)
        return set(WORD.findall("\n".join(texts)))

    @cached_property
    def is_seeded(self) -> bool:
        return any(cell.role == "id" for cell in self.cells)

    @cached_property
    def solved_cells(self) -> set[str]:
        return {squeezed(cell.cell["source"]) for cell in self.cells if cell.role == "answer"}

    @cached_property
    def model_answers(self) -> dict[str, str]:
        """Code, or for a written answer, Markdown."""
        solved = (cell for cell in self.cells if cell.role in ("answer", "written"))
        return {cell.name: markers.solution_in(cell.cell["source"]) for cell in solved}

    @cached_property
    def starters(self) -> dict[str, str]:
        return {cell.name: cell.source for cell in self.cells if cell.role == "answer"}

    def is_untouched(self, name: str, source: str) -> bool:
        """Comments do not count as work."""
        theirs, ours = (squeezed(COMMENT.sub("", text)) for text in (source, self.starters[name]))
        return theirs == ours

    @property
    def checks_digest(self) -> str:
        return digest_of(self.module.read_text("utf-8-sig"))

    @property
    def has_unproved_key(self) -> bool:
        """A seeded question's solution is in the checks file, and only a build tries it."""
        built = self.built["metadata"]["regression_lab"].get("checks")
        return bool(built) and built != self.checks_digest

    @cached_property
    def digest(self) -> str:
        """Changes with the lesson's cells, its checks or its data."""
        data = self.built["metadata"]["regression_lab"]["data"]
        paths = [
            self.solution,
            self.module,
            self.script,
            *(
                self.course.checks_root / folder / name
                for name in (*data["given"], *data["hidden"])
                for folder in ("checks/data", "data")
            ),
        ]
        return hashlib.sha256(b"".join(p.read_bytes() for p in paths if p.exists())).hexdigest()


def _lesson_cell(cell: Cell) -> LessonCell:
    source, grading = cell["source"], cell["metadata"].get("nbgrader")
    is_code = cell["cell_type"] == "code"
    if not grading:
        return LessonCell("given" if is_code else "text", source, "", cell)
    if source.startswith(markers.SETUP_TITLE):
        return LessonCell("setup", source, "setup", cell)
    if answer := markers.ANSWER.match(source):
        return LessonCell("answer", source.partition(markers.BEGIN_SOLUTION)[0], answer[1], cell)
    if grading["grade_id"] == markers.ID_NAME:
        return LessonCell("id", markers.ID_CELL, markers.ID_NAME, cell)
    if is_code:
        return LessonCell("check", source, grading["grade_id"], cell)
    return LessonCell("written", "", grading["grade_id"], cell)
