"""Drive Otter-Grader, in an environment of its own, with our checks as its tests."""

import json
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.classes import made_up_class
from regression_lab.files import write_if_changed
from regression_lab.model.assignment import Assignment
from regression_lab.notebook.document import Notebook, notebook_text
from regression_lab.paths import PACKAGE

HOME = PACKAGE.parent / ".cache" / "otter"
OTTER = HOME / "bin" / "otter"
TEST = """\
from otter.test_files import test_case

OK_FORMAT = False
name, points = {name!r}, {points}


@test_case()
def test_answer(env):
    from checks.learner import current_lesson

    lesson = current_lesson()
    assert not lesson.prepare({name!r}, env)
    assert lesson.exercises[{name!r}].check(env.get({name!r}, ...)).state == "right"
"""


def graded_by_otter(
    folder: Path, lesson: Assignment, size: int, seed: int
) -> tuple[float, dict[str, dict[str, float]]]:
    """Seconds a hand-in for `otter run`, and the scores by student and exercise."""
    _install()
    for name in lesson.starters:
        test = TEST.format(name=name, points=lesson.points[name])
        write_if_changed(folder / "tests" / f"{name}.py", test)
    _run(OTTER, "generate", "--no-requirements", cwd=folder)
    seconds, scores = 0.0, {}
    for student, notebook in made_up_class(lesson, size, seed):
        write_if_changed(folder / "work.ipynb", notebook_text(_with_tests(notebook, lesson)))
        started = time.perf_counter()
        _run(OTTER, "run", "work.ipynb", cwd=folder)
        seconds += time.perf_counter() - started
        tests = json.loads((folder / "results.json").read_bytes())["tests"]
        scores[student] = {each["name"]: each["score"] for each in tests if "score" in each}
    return seconds / size, scores


def _with_tests(notebook: Notebook, lesson: Assignment) -> Notebook:
    """Each check cell gives way to Otter's test, so that no answer is checked twice."""
    for cell in notebook["cells"]:
        name = cell["metadata"].get("nbgrader", {}).get("grade_id")
        if name in lesson.starters:
            cell["source"], cell["metadata"] = "pass", {"otter": {"tests": [name]}}
    return notebook


def _install() -> None:
    if not OTTER.exists():
        _run("uv", "venv", "--clear", "--python", sys.executable, HOME)
        _run("uv", "pip", "install", "--python", HOME, "otter-grader", PACKAGE.parent)


def _run(*command: str | Path, cwd: Path | None = None) -> None:
    if (done := subprocess.run(command, cwd=cwd, capture_output=True, text=True)).returncode:
        sys.exit(f"{command} failed: {done.stdout}{done.stderr}")
