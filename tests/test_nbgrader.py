"""Stock nbgrader, with default settings, on our solutions; and our grader on the same files."""

import json
import sqlite3
from contextlib import closing

import pytest

from benchmarks.classes import made_up_class
from benchmarks.stock import scores_in, set_up_course, submit
from handins import FULL, POINTS, Graded, Notebook, rows, write_files
from regression_lab.interop.nbgrader.schema import TABLES, create_gradebook
from running import flagged, runs_of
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


def layout(gradebook):
    """Of the tables that we write. SQLite makes no difference between VARCHAR and TEXT."""
    with closing(sqlite3.connect(gradebook)) as db:

        def ask(pragma, name):
            return db.execute(f"PRAGMA {pragma}({name})").fetchall()

        return db.execute("SELECT * FROM alembic_version, course").fetchall(), {
            table: (
                [
                    (name, "TEXT" if "CHAR" in kind else kind, *rest)
                    for _, name, kind, *rest in ask("table_info", table)
                ],
                {row[2:] for row in ask("foreign_key_list", table)},
                sorted(ask("index_info", row[1]) for row in ask("index_list", table)),
            )
            for table in TABLES
        }


def test_the_whole_nbgrader_workflow(tmp_path):
    lesson = COURSE.lesson(FIRST)
    set_up_course(tmp_path, lesson)
    create_gradebook(tmp_path / "ours.db")
    assert layout(tmp_path / "ours.db") == layout(tmp_path / "gradebook.db")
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


@pytest.mark.parametrize("names", [LESSON_NAMES[1::2], LESSON_NAMES[2::2]], ids=["even", "odd"])
def test_both_graders_agree_on_each_lesson(tmp_path, names):
    """As the notebooks of one assignment, so that nbgrader starts only once."""
    lessons = [COURSE.lesson(name) for name in names]
    mixed = {each: next(made_up_class(each, 1, seed=3))[1] for each in lessons}
    for lesson in lessons:
        file, handed = lesson.solution.name, json.dumps(mixed[lesson]).encode()
        files = {"source/all": lesson.solution.read_bytes(), "submitted/mixed/all": handed}
        write_files(tmp_path, {f"{folder}/{file}": content for folder, content in files.items()})
    for command in ("generate_assignment", "autograde"):
        run("nbgrader", command, "all", cwd=tmp_path)
    stock = scores_in(tmp_path)["mixed"]
    for lesson in lessons:
        full = {name: each.points for name, each in exercises_of(lesson.name).items()}
        theirs = {name: stock[name] for name in full}
        assert 0 < sum(theirs.values()) < sum(full.values())
        files = {"solved": lesson.solution.read_bytes(), "blank": lesson.notebook.read_bytes()}
        runs = runs_of(lesson, {"mixed": mixed[lesson], **files})
        assert {
            key: {each.exercise: each.automatic for each in result.scores if each.exercise in full}
            for key, result in runs.items()
        } == {"mixed": theirs, "solved": full, "blank": dict.fromkeys(full, 0)}
        assert not any(map(flagged, runs.values()))
