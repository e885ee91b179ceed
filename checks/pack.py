"""Open the zip that a notebook's setup cell carries."""

import json
import zipfile
from functools import cached_property
from pathlib import Path

from checks import kinds
from checks.lesson import Lesson, data_file, load

MANIFEST = "lesson.json"


class Pack:
    def __init__(self, archive: Path) -> None:
        self.root = zipfile.Path(archive)
        self.manifest = json.loads((self.root / MANIFEST).read_bytes())

    def unpack_data(self) -> list[Path]:
        """Write the data files that are missing, and return those that the learner has changed."""
        changed = []
        for name in self.manifest["data"]:
            content, target = data_file(self.root, name).read_bytes(), Path("data", name)
            if not target.exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(content)
            elif target.read_bytes() != content:
                changed.append(target)
        return changed

    @cached_property
    def lesson(self) -> Lesson:
        if "module" in self.manifest:
            lesson = load(self.root, self.manifest["module"])
            lesson.worked = self.manifest["worked"]
            return lesson
        lesson = Lesson(exam=True)
        for name, (kind, outline, points) in self.manifest["outlines"].items():
            lesson.exercise(name, getattr(kinds, kind)(**outline), points=points)
        return lesson
