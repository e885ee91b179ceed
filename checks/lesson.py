"""A lesson's exercises and data."""

import importlib.util
import io
import json
import sys
import types
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from checks.bench import AuthorError, Bench
from checks.declarations import require_sound, require_sound_question
from checks.exercise import Exercise, Written
from checks.kinds import Choice, Kind
from checks.question import Question
from checks.script import Script, Variables

# A lesson's files lie in a folder, or in the zip that a notebook's setup cell carries.
Location = Path | zipfile.Path


class Lesson:
    """`data` is handed to the learner; `hidden_data` is for the checks alone."""

    root: Location
    script: Script
    is_public = True  # unless it is an exam. It may then show its solutions.

    def __init__(
        self, data: Sequence[str] = (), hidden_data: Sequence[str] = (), exam: bool = False
    ) -> None:
        if isinstance(data, str) or isinstance(hidden_data, str):
            raise AuthorError('data files go in a list, as in data=["sales.csv"]')
        if both := set(data) & set(hidden_data):
            raise AuthorError(f"{min(both)} is in data=, so it is not hidden. Take it out of one")
        if not isinstance(exam, bool):
            raise AuthorError("write exam=True or exam=False, with no quotes")
        self.data = list(data)
        self.hidden_data = list(hidden_data)
        self.exam = exam
        self.is_public &= not exam
        self.exercises: dict[str, Exercise] = {}
        self.written_answers: dict[str, Written] = {}

    def exercise(self, name: str, kind: Kind, **details: Any) -> None:
        """Declare a coded exercise. `details` are the fields of Exercise."""
        require_sound(name, kind, details)
        self._add(Exercise(name, kind, **details))

    def choice(
        self,
        name: str,
        right: str | Sequence[str] = (),
        reasons: Mapping[str, str] = {},
        pick_all: bool = False,
        credit: Mapping[str, float] = {},
        **details: Any,
    ) -> None:
        """Declare a multiple-choice question, with the reason for or against each letter."""
        kind = Choice(sorted(str(letter).lower() for letter in reasons), pick_all)
        require_sound(name, kind, details)
        reasons = {str(letter).lower(): reason for letter, reason in reasons.items()}
        letters = require_sound_question(name, right, reasons, credit)
        self._add(Question(name, kind, reasons=reasons, right=letters, credit=credit, **details))

    def written(self, name: str, points: float, guide: str) -> None:
        """Declare an answer in words, with the guide that its marker follows."""
        require_sound(name, Kind(), {"points": points})
        self._claim(name)
        self.written_answers[name] = Written(name, points, guide)

    def given(self, exercise: str) -> Variables:
        """Copies of the lesson's variables as they are at an exercise, as in `given(...).train`."""
        return self.exercises[exercise].bench.variables()

    def read_csv(self, name: str, **options: Any) -> Any:
        """A pristine copy of a data file, whatever the learner has done to theirs."""
        import pandas as pd

        return pd.read_csv(io.BytesIO(data_file(self.root, name).read_bytes()), **options)

    def prepare(self, name: str, variables: Mapping[str, Any]) -> str:
        """Get an exercise ready to be checked in a notebook, or say why it cannot be yet."""
        return ""

    def call(self, function: str, name: str) -> str:
        """As the learner would type it."""
        return f'{function}("{name}")'

    def attach(self, root: Location, script: Mapping[str, Any], extras: Mapping[str, Any]) -> None:
        self.root = root
        self.script = Script(script, self.given_files)
        for name, exercise in self.exercises.items():
            exercise.attach(Bench(self.script, name, extras))

    def given_files(self) -> dict[str, bytes]:
        return {name: data_file(self.root, name).read_bytes() for name in self.data}

    def _add(self, exercise: Exercise) -> None:
        self._claim(exercise.name)
        exercise.line = sys._getframe(2).f_lineno
        self.exercises[exercise.name] = exercise

    def _claim(self, name: str) -> None:
        if name in self.exercises or name in self.written_answers:
            raise AuthorError(f"{name} is declared twice. Give each exercise a name of its own")


def data_file(root: Location, name: str) -> Location:
    """checks/data has the copies that nobody edits: the tickets, and all data once installed."""
    shipped = root / "checks" / "data" / name
    return shipped if shipped.exists() else root / "data" / name


def script_path(module_name: str) -> str:
    """Where the build leaves a lesson's given code and solutions, for its checks to run."""
    return f"checks/scripts/{module_name}.json"


def load(root: Location, module_name: str, script: Mapping[str, Any] | None = None) -> Lesson:
    lesson, names = declared(root, module_name)
    if script is None:
        built = root / script_path(module_name)
        script = json.loads(built.read_bytes()) if built.exists() else {}
    lesson.attach(root, script, names)
    return lesson


def declared(root: Location, module_name: str) -> tuple[Lesson, dict[str, Any]]:
    """Run checks/lessons/MODULE_NAME.py, which may belong to a course that is not installed."""
    path = f"checks/lessons/{module_name}.py"
    module = types.ModuleType(f"checks.lessons.{module_name}")
    module.__package__ = "checks.lessons"
    source = importlib.util.decode_source((root / path).read_bytes())
    exec(compile(source, path, "exec"), vars(module))
    if not isinstance(lesson := getattr(module, "lesson", None), Lesson):
        raise AuthorError("it must start with a line such as lesson = Lesson(data=[...])")
    return lesson, vars(module)
