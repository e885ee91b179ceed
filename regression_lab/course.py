"""Where a course keeps its lessons: this project, its installed copy, or an author's folder."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from regression_lab.errors import LabError

if TYPE_CHECKING:
    from checks.lesson import Lesson

PACKAGE = Path(__file__).resolve().parent
CHECKS = PACKAGE.parent / "checks"


@dataclass(frozen=True)
class Course:
    root: Path
    checks_root: Path

    @classmethod
    def built_in(cls) -> "Course":
        bundled = PACKAGE / "bundled"
        return cls(bundled if bundled.is_dir() else PACKAGE.parent, PACKAGE.parent)

    @classmethod
    def find(cls, folder: Path | None) -> "Course":
        """The course in `folder`; by default the one in the current folder, or else ours."""
        root = (folder or Path()).resolve()
        if (root / "solutions").is_dir() and (root / "checks" / "lessons").is_dir():
            return cls(root, root)
        if folder:
            raise LabError(f"{folder} is not a course: it needs solutions/ and checks/lessons/.")
        return cls.built_in()

    @property
    def lessons(self) -> list["LessonFiles"]:
        sources = sorted((self.root / "solutions").glob("[!._]*.py"))
        return [LessonFiles(self, source.stem) for source in sources]

    def lesson(self, name: str) -> "LessonFiles":
        lessons = {lesson.name: lesson for lesson in self.lessons}
        return lessons[pick_lesson(name, list(lessons))]

    @property
    def repository(self) -> str:
        """OWNER/REPO on GitHub, or nothing while the course has no public address."""
        settings = self.root / "pyproject.toml"
        tools = tomllib.loads(settings.read_text("utf-8")) if settings.exists() else {}
        address = tools.get("tool", {}).get("regression-lab", {}).get("repository", "")
        match = re.fullmatch(r"https://github\.com/([\w.-]+/[\w.-]+?)(\.git)?/?", address)
        if address and not match:
            raise LabError(f"repository in {settings} must be https://github.com/OWNER/REPO.")
        return match[1] if match else ""


@dataclass(frozen=True)
class LessonFiles:
    course: Course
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

    def load(self) -> "Lesson":
        from checks.lesson import load

        try:
            return load(self.course.checks_root, self.module_name)
        except Exception as error:
            raise LabError(f"{self.module} does not load: {error!r}") from error


def pick_lesson(wanted: str, names: list[str]) -> str:
    """The lesson that a user means by its name, its file or its number."""
    stem = Path(wanted).stem
    matches = [name for name in names if name == stem or name.startswith(f"{stem.zfill(2)}_")]
    if len(matches) != 1:
        raise LabError(f"There is no lesson {wanted}. The lessons are: {', '.join(names)}.")
    return matches[0]


def core_files() -> list[Path]:
    """The part of `checks` that all lessons share."""
    return sorted(path for path in CHECKS.rglob("*.py") if path.parent != CHECKS / "lessons")
