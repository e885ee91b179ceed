"""Open the zip that a notebook's setup cell carries."""

import json
import zipfile
from functools import cached_property
from pathlib import Path

from checks.kinds import from_outline
from checks.lesson import Lesson, data_file, declared, load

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
        module = self.manifest.get("module")
        if "outlines" not in self.manifest:
            return load(self.root, module)
        # An exam has a module only for the halves of its seeded questions that pose them.
        lesson = (
            declared(self.root, module)[0] if module else Lesson(self.manifest["data"], exam=True)
        )
        for name, (outline, points) in self.manifest["outlines"].items():
            lesson.exercise(name, from_outline(outline), points=points)
        for name, points in self.manifest["written"].items():
            lesson.written(name, points, guide="")
        lesson.attach(self.root, self.manifest["script"], {})
        return lesson
