"""A lesson's exercises and data."""

import importlib.util
import io
import types
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from checks.exercise import Exercise, Mistake, Written
from checks.kinds import Choice, Kind

# A lesson's files lie in a folder, or in the zip that a notebook's setup cell carries.
Location = Path | zipfile.Path


class Lesson:
    """`data` is handed to the learner; `hidden_data` is for the checks alone."""

    root: Location

    def __init__(
        self, data: Sequence[str] = (), hidden_data: Sequence[str] = (), exam: bool = False
    ) -> None:
        self.data = list(data)
        self.hidden_data = list(hidden_data)
        self.exam = exam
        self.exercises: dict[str, Exercise] = {}
        self.written_answers: dict[str, Written] = {}
        self.worked: dict[str, str] = {}

    def exercise(self, name: str, kind: Kind, **details: Any) -> None:
        """Declare a coded exercise. `details` are the fields of Exercise."""
        self._claim(name)
        self.exercises[name] = Exercise(name, kind, **details)

    def choice(self, name: str, right: str, reasons: Mapping[str, str], **details: Any) -> None:
        """Declare a multiple-choice question, with the reason for or against each letter."""
        mistakes = [
            Mistake(f"option {letter}", letter.lower, reason)
            for letter, reason in reasons.items()
            if letter != right
        ]
        self.exercise(
            name,
            Choice(sorted(reasons)),
            reference=right.lower,
            mistakes=mistakes,
            takeaway=reasons[right],
            **details,
        )

    def written(self, name: str, points: float, guide: str) -> None:
        """Declare an answer in words, with the guide that its marker follows."""
        self._claim(name)
        self.written_answers[name] = Written(name, points, guide)

    def read_csv(self, name: str, **options: Any) -> Any:
        """A pristine copy of a data file, whatever the learner has done to theirs."""
        import pandas as pd

        return pd.read_csv(io.BytesIO(data_file(self.root, name).read_bytes()), **options)

    def _claim(self, name: str) -> None:
        if not name.isidentifier():
            raise ValueError(f"{name!r} must be the name of the variable that holds the answer")
        if name in self.exercises or name in self.written_answers:
            raise ValueError(f"{name} is declared twice")


def data_file(root: Location, name: str) -> Location:
    """checks/data has the copies that nobody edits: the tickets, and all data once installed."""
    shipped = root / "checks" / "data" / name
    return shipped if shipped.exists() else root / "data" / name


def load(root: Location, module_name: str) -> Lesson:
    """Run checks/lessons/MODULE_NAME.py, which may belong to a course that is not installed."""
    path = f"checks/lessons/{module_name}.py"
    module = types.ModuleType(f"checks.lessons.{module_name}")
    source = importlib.util.decode_source((root / path).read_bytes())
    exec(compile(source, path, "exec"), vars(module))
    lesson: Lesson = module.lesson
    lesson.root = root
    return lesson
