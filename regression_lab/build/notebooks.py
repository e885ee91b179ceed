"""Make a lesson's learner notebook and executed solution from its one source."""

import contextlib
import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

from regression_lab.build.compose import compose
from regression_lab.build.consistency import require_consistent
from regression_lab.build.glossary import glossary_file, glossary_text
from regression_lab.build.packing import setup_sources
from regression_lab.build.practice import practice_source, practice_text
from regression_lab.build.readme import with_links
from regression_lab.build.source import Part, read_source
from regression_lab.build.tracing import script_of, script_text
from regression_lab.errors import LabError
from regression_lab.files import write_if_changed
from regression_lab.model.assignment import Assignment
from regression_lab.model.course import PRACTICE, Course
from regression_lab.notebook.document import Notebook, notebook_text, read_notebook
from regression_lab.notebook.markers import draws_in


class Notebooks:
    """Both notebooks as the sources now describe them, before anything has run."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        declared = assignment.load(script={})
        self.parts = read_source(assignment, declared)
        self.script = script_of(assignment, declared, self.parts)
        self.lesson = assignment.load(self.script)
        if self.lesson.exam:  # Its outlines rest on the solutions' results.
            self._prove()
        setups = setup_sources(assignment, self.lesson, self.parts, self.script)
        self.learner, self.solution = (
            compose(assignment, self.lesson, self.parts, setup, solved)
            for setup, solved in zip(setups, (False, True), strict=True)
        )

    @property
    def sort(self) -> str:
        if self.lesson.exam:
            return "an exam, with no answers in its notebook"
        if self.lesson.is_public:
            return "a practice lesson, whose notebook holds its hints and solutions"
        return "homework, whose notebook gives verdicts and hints, and shows no solutions"

    def stale_files(self) -> list[Path]:
        solution = self.assignment.solution
        texts = self._texts().items()
        stale = [
            path for path, text in texts if not path.exists() or path.read_bytes() != text.encode()
        ]
        try:
            built = read_notebook(solution)
            current = built["metadata"]["regression_lab"].pop("seal") == self._seal(built)
        except (OSError, ValueError, KeyError, TypeError):
            current = False
        return stale if current else [*stale, solution]

    def write(self) -> None:
        from regression_lab.build.execution import run_blank, run_solution

        if not self.lesson.exam:
            self._prove()
        executed = run_solution(self.solution, self.parts).notebook
        # An exam's own checks pass nothing, so its blanks are tried against the full ones.
        run_blank(self.learner, setup_from=self.solution)
        self._tell_of_new_numbers()
        executed["metadata"]["regression_lab"]["seal"] = self._seal(executed)
        write_if_changed(self.assignment.solution, notebook_text(executed))
        for path, text in self._texts().items():
            write_if_changed(path, text)

    def _tell_of_new_numbers(self) -> None:
        with contextlib.suppress(OSError, ValueError, LookupError):
            old, new = map(_draws_in, (read_notebook(self.assignment.notebook), self.learner))
            if changed := [name for name in new if old.get(name, new[name]) != new[name]]:
                print(
                    f"{self.assignment.name}: students now get other numbers in "
                    f"{', '.join(changed)}. If the notebook is out already, undo that edit."
                )

    def _texts(self) -> dict[Path, str]:
        return {
            self.assignment.notebook: notebook_text(self.learner),
            self.assignment.script: script_text(self.script),
        }

    def _prove(self) -> None:
        require_consistent(self.lesson, self.parts, f"checks/lessons/{self.assignment.module.name}")

    def _seal(self, executed: Notebook) -> str:
        """Ties the outputs to the sources they came from, so drift shows without a run."""
        claims = [part.proof for part in self.parts]
        content = json.dumps([self.solution, claims, executed], sort_keys=True)
        return hashlib.sha256(content.encode()).hexdigest()


def _draws_in(notebook: Notebook) -> dict[str, str]:
    return draws_in("\n".join(cell["source"] for cell in notebook["cells"]))


def build(course: Course, names: list[str], check_only: bool) -> None:
    """Build the lessons with these names, or all."""
    drifted = []
    public: dict[str, list[Part]] = {}
    has_practice = practice_source(course).is_file()  # Otherwise a lesson may have that name.
    named = [course.lesson(name) for name in names if name != PRACTICE or not has_practice]
    for assignment in named if names else course.lessons:
        try:
            notebooks = Notebooks(assignment)
            stale = notebooks.stale_files()
            if stale and not check_only:
                notebooks.write()
        except LabError as error:
            raise LabError(f"{assignment.name}: {error}") from error
        public[assignment.name] = notebooks.parts if notebooks.lesson.is_public else []
        if check_only:
            drifted += [f"{path.parent.name}/{path.name}" for path in stale]
        state = "up to date" if not stale else "out of date" if check_only else "built"
        print(f"{assignment.name}: {state}" + f", as {notebooks.sort}" * (state == "built"))
    for path, text in _course_files(course, public):
        if not check_only:
            write_if_changed(path, text)
        elif not path.exists() or path.read_text("utf-8") != text:
            drifted.append(path.relative_to(course.root).as_posix())
    if drifted:
        raise LabError(f"{', '.join(drifted)} differ from the sources. Run regression-lab build.")


def _course_files(course: Course, public: dict[str, list[Part]]) -> Iterator[tuple[Path, str]]:
    """Only a course that has such a file, or its source, gets one: an author meets no surprise."""
    if (readme := course.root / "README.md").is_file():
        old = readme.read_text("utf-8")
        yield from [(readme, new)] if (new := with_links(old, course)) != old else []
    if (glossary := glossary_file(course)).is_file():
        yield glossary, glossary_text(course, public)
    if practice_source(course).is_file():
        yield course.practice, practice_text(course)
