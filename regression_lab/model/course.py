"""Where a course keeps its lessons: this project, its installed copy, or an author's folder."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from regression_lab.errors import LabError
from regression_lab.model.assignment import Assignment
from regression_lab.paths import PACKAGE

PRACTICE = "practice"  # a notebook that is no lesson


@dataclass(frozen=True)
class Course:
    root: Path
    checks_root: Path

    @classmethod
    def built_in(cls) -> "Course":
        bundled = PACKAGE / "bundled"
        return cls(bundled if bundled.is_dir() else PACKAGE.parent, PACKAGE.parent)

    @classmethod
    def at(cls, folder: Path) -> "Course | None":
        root = folder.resolve()
        is_course = (root / "solutions").is_dir() and (root / "checks" / "lessons").is_dir()
        return cls(root, root) if is_course else None

    @classmethod
    def find(cls, folder: Path | None) -> "Course":
        """The course in `folder`; by default the one in the current folder, or else ours."""
        course = cls.at(folder or Path())
        if folder and not course:
            raise LabError(f"{folder} is not a course: it needs solutions/ and checks/lessons/.")
        return course or cls.built_in()

    @property
    def built_lessons(self) -> dict[str, Assignment]:
        built = (each for each in self.lessons if each.solution.exists() and each.module.exists())
        return {each.name: each for each in built}

    @property
    def lessons(self) -> list[Assignment]:
        sources = sorted((self.root / "solutions").glob("[!._]*.py"))
        return [Assignment(self, source.stem) for source in sources]

    @property
    def practice(self) -> Path:
        return self.root / "notebooks" / f"{PRACTICE}.ipynb"

    def lesson(self, name: str) -> Assignment:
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


def pick_lesson(wanted: str, names: list[str]) -> str:
    """The lesson that a user means by its name, its file or its number."""
    stem = Path(wanted).stem
    matches = [name for name in names if name == stem or name.startswith(f"{stem.zfill(2)}_")]
    if len(matches) != 1:
        raise LabError(f"There is no lesson {wanted}. The lessons are: {', '.join(names)}.")
    return matches[0]
