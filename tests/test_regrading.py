"""Nothing is lost: across reruns, kills, rival runs and changed checks."""

import shutil
import sqlite3
import subprocess
import time
import zipfile
from contextlib import closing, suppress

import psutil
import pytest
from nbgrader.api import Gradebook

from handins import FULL, Graded, Notebook, rows, write_files
from support import FIRST, ROOT, SCRIPTS, run

ESSAY = {"advice": "Use the trend model."}


def mark(out, student, exercise, points, comment=None):
    with Gradebook(f"sqlite:///{out}/nbgrader/gradebook.db") as book:
        book.find_grade(exercise, FIRST, FIRST, student).manual_score = points
        if comment:
            book.find_comment(exercise, FIRST, FIRST, student).manual_comment = comment
        book.db.commit()


def start(*arguments):
    command = [SCRIPTS / "regression-lab", "grade", *arguments]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def test_reruns_grade_only_what_changed_and_keep_marks(tmp_path):
    files = {"ann.ipynb": Notebook(**ESSAY), "bo.ipynb": Notebook(**ESSAY, pattern="pattern = 'a'")}
    folder, out = write_files(tmp_path / "in", files), tmp_path / "in" / "graded"
    assert Graded(out, folder).outcome("ann") == ("awaiting_marks", FULL)

    mark(out, "ann", "advice", 2.5, "Name a <b>limit</b>.")
    mark(out, "bo", "advice", 1)
    second = Graded(out, folder)
    assert "Ran 0 hand-ins" in second.printed
    assert second.outcome("ann") == ("graded", FULL + 2.5)
    assert "Name a &lt;b&gt;limit" in second.feedback("ann")

    write_files(
        folder, {"ann.ipynb": Notebook(advice="Other words."), "bo.ipynb": Notebook(**ESSAY)}
    )
    (out / "grades.csv").write_text("my own marks")
    third = Graded(out, folder)
    assert third.outcome("ann") == ("needs_review", FULL + 2.5)
    assert third.outcome("bo") == ("graded", FULL + 1)
    assert (out / "grades-edited-1.csv").read_text() == "my own marks"

    mark(out, "ann", "advice", 3)
    late = write_files(tmp_path / "late", {"cy.ipynb": b"%PDF"})
    fourth = Graded(out, late)
    assert [fourth.outcome(name)[0] for name in ("ann", "bo", "cy")] == [
        "graded",
        "graded",
        "unreadable",
    ]


def test_an_older_download_does_not_undo_a_resubmission(tmp_path):
    new = write_files(tmp_path / "new", {"leeann_11_601_a-1.ipynb": Notebook()})
    old = write_files(tmp_path / "old", {"leeann_11_501_a.ipynb": Notebook.untouched()})
    Graded(tmp_path / "out", new)
    assert Graded(tmp_path / "out", old).outcome("leeann (11)") == ("graded", FULL)


def test_changed_checks_regrade_everybody_and_keep_marks(tmp_path):
    course, out = tmp_path / "course", tmp_path / "out"
    module = "checks/lessons/regression_intuition.py"
    for path in (
        module,
        f"solutions/{FIRST}.py",
        f"solutions/{FIRST}.ipynb",
        "data/daily_tickets.csv",
    ):
        write_files(course, {path: (ROOT / path).read_bytes()})
    folder = write_files(tmp_path / "in", {"ann.ipynb": Notebook(**ESSAY, pattern="pattern = 'a'")})
    assert Graded(out, folder, "--course", course).lost("ann") == {"pattern"}
    mark(out, "ann", "advice", 2)
    checks = (course / module).read_text("utf-8")
    (course / module).write_text(checks.replace('right="b"', 'right="a"'), "utf-8")
    shutil.rmtree(folder)
    assert Graded(out, "--course", course).outcome("ann") == ("graded", FULL + 2)


def test_killed_and_rival_runs_leave_a_whole_folder(tmp_path):
    files = {f"s{n}.ipynb": Notebook(pattern=f"pattern = '{'ab'[n % 2]}'") for n in range(24)}
    files["s0.ipynb"] = Notebook(pattern="import time; time.sleep(3); pattern = 'a'")
    folder, out = write_files(tmp_path / "in", files), tmp_path / "out"
    for sign_of_progress in (".regression-lab/results.db", "nbgrader/autograded/s5", "feedback"):
        process = start(folder, "--out", out, "--jobs", "2")
        while process.poll() is None and not (out / sign_of_progress).exists():
            time.sleep(0.01)
        children = []
        with suppress(psutil.NoSuchProcess):
            children = psutil.Process(process.pid).children(recursive=True)
        process.kill()
        process.wait()
        _, alive = psutil.wait_procs(children, timeout=30)
        assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
    shutil.rmtree(out / "nbgrader/autograded/s1")
    rivals = [start(folder, "--out", out) for _ in range(2)]
    assert [rival.wait() for rival in rivals] == [0, 0]
    scores = {row["student"]: float(row["score"]) for row in rows(out / "grades.csv")}
    assert scores == {f"s{n}": FULL - 1 + n % 2 for n in range(24)}
    assert len(list(out.glob("nbgrader/autograded/*/*/*.ipynb"))) == 24
    with closing(sqlite3.connect(out / "nbgrader/gradebook.db")) as book:
        assert book.execute("SELECT sum(auto_score) FROM grade").fetchone()[0] == sum(
            scores.values()
        )


def test_folder_of_format_1_opens_with_its_marks(tmp_path):
    with zipfile.ZipFile(ROOT / "tests/stored/format_1.zip") as stored:
        stored.extractall(tmp_path)
    graded = Graded(tmp_path)
    assert graded.exercises["ann", "advice"]["score"] == "2"
    assert graded.exercises["ann", "mse_other"]["score"] == "1"
    assert graded.exercises["ann", "pattern"]["score"] == "0"
    assert "Say what could go wrong." in graded.feedback("ann")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "does not exist"),
        ({"in/notes.md": b"x"}, "no hand-ins"),
        ({"in/ann.ipynb": b"", "out/grades.csv": b"mine"}, "choose another --out"),
    ],
)
def test_bad_arguments_name_their_cause_and_change_nothing(tmp_path, files, cause):
    write_files(tmp_path, files)
    assert cause in run("regression-lab", "grade", "in", "--out", "out", cwd=tmp_path, expect=1)
    assert {name: (tmp_path / name).read_bytes() for name in files} == files
