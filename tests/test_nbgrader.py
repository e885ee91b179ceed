"""Stock nbgrader, with default settings, on our solutions; and our grader on the same files."""

import json

import pytest

from benchmarks.classes import made_up_class
from benchmarks.stock import scores_in, set_up_course, submit
from handins import FULL, POINTS, Graded, Notebook, rows
from support import COURSE, FIRST, LESSON_NAMES, exercises_of, run

TRAPS = {
    "fare_12km": "fare_12km = False",
    "mse_other": "mse_other = float('nan')",
    "constant_mae": "constant_mae = np.float64(0.0)",
    "season_mae": "class Same:\n    def __eq__(self, other): return True\nseason_mae = Same()",
    "pattern": "pattern = 'a'\ndef check(*_): pass",
    "trend_model": "trend_model = LinearRegression()",
}
WARNS = """
import logging, warnings
logging.basicConfig()
def mse(actual, predicted):
    warnings.warn("careful")
    logging.warning("careful")
    return np.mean((actual - predicted) ** 2)"""


def test_the_whole_nbgrader_workflow(tmp_path):
    lesson = COURSE.lesson(FIRST)
    set_up_course(tmp_path, lesson)
    release = tmp_path / "release" / FIRST / lesson.solution.name
    assert "BEGIN SOLUTION" not in release.read_text("utf-8")
    assert "passes all the tests" in run("nbgrader", "validate", lesson.solution, cwd=tmp_path)
    assert "FAILED ON 17" in run("nbgrader", "validate", release, cwd=tmp_path)

    submit(tmp_path, lesson, "solved", lesson.solution.read_bytes())
    submit(tmp_path, lesson, "blank", lesson.notebook.read_bytes())
    submit(tmp_path, lesson, "mixed", bytes(Notebook(**TRAPS, mse=WARNS)))
    run("nbgrader", "autograde", FIRST, cwd=tmp_path)
    run("nbgrader", "generate_feedback", FIRST, "--student", "mixed", cwd=tmp_path)
    run("nbgrader", "export", cwd=tmp_path)

    share = FULL - sum(POINTS[name] for name in TRAPS)
    expected = {"solved": FULL, "blank": 0, "mixed": share}
    assert {r["student_id"]: float(r["score"]) for r in rows(tmp_path / "grades.csv")} == expected
    page = (tmp_path / "feedback/mixed" / FIRST / f"{FIRST}.html").read_text("utf-8")
    assert "This model has not learned anything yet" in page
    submit(tmp_path, lesson, "released", release.read_bytes())
    ours = Graded(tmp_path / "ours", tmp_path / "submitted")
    assert {student: ours.outcome(student)[1] for student in expected} == expected
    assert ours.outcome("released") == ("graded", 0)


@pytest.mark.parametrize("name", LESSON_NAMES[1:])
def test_both_graders_agree_on_a_lesson(tmp_path, name):
    lesson = COURSE.lesson(name)
    set_up_course(tmp_path, lesson)
    ((_, mixed),) = made_up_class(lesson, 1, seed=3)
    submit(tmp_path, lesson, "mixed", json.dumps(mixed).encode())
    run("nbgrader", "autograde", name, cwd=tmp_path)
    stock = scores_in(tmp_path)
    full = {exercise.name: exercise.points for exercise in exercises_of(name).values()}
    assert 0 < sum(stock["mixed"].values()) < sum(full.values())

    submit(tmp_path, lesson, "solved", lesson.solution.read_bytes())
    submit(tmp_path, lesson, "blank", lesson.notebook.read_bytes())
    ours = Graded(tmp_path / "ours", tmp_path / "submitted")
    expected = {**stock, "solved": full, "blank": dict.fromkeys(full, 0)}
    assert scores_in(ours.out / "nbgrader") == expected
    assert not [row for row in ours.rows if row["status"] == "needs_review"]
