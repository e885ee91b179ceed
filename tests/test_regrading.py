"""Nothing is lost: across reruns, kills, rival runs and changed checks."""

import os
import shutil
import signal
import sqlite3
import subprocess
import time
from contextlib import closing, suppress

import psutil
import pytest
from nbgrader.api import Gradebook

from handins import FULL, Graded, Notebook, rows, write_files
from regression_lab.grading import digest
from support import FIRST, ROOT, SCRIPTS, for_this_system, linux_only, run

ESSAY = {"advice": "Use the trend model."}
EXAMPLE = ROOT / "examples/submissions.zip"
TICKETS = "data/daily_tickets.csv"
SHEET = b"Student,ID,SIS Login ID,Lesson 1 (5)\nAnn Lee,7,ann,\n"


def mark(out, student, exercise, points, comment=None):
    with Gradebook(f"sqlite:///{out}/nbgrader/gradebook.db") as book:
        book.find_grade(exercise, FIRST, FIRST, student).manual_score = points
        if comment:
            book.find_comment(exercise, FIRST, FIRST, student).manual_comment = comment
        book.db.commit()


def start(*arguments):
    command = [SCRIPTS / "regression-lab", *for_this_system("grade", *arguments)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def test_reruns_grade_only_what_changed_and_keep_marks(tmp_path):
    files = {"ann.ipynb": Notebook(**ESSAY), "bo.ipynb": Notebook(**ESSAY, pattern="pattern = 'a'")}
    folder, out = write_files(tmp_path / "in", files), tmp_path / "in" / "graded"
    assert Graded(out, folder).outcome("ann") == ("awaiting_marks", FULL)

    mark(out, "ann", "advice", 2.5, "Name a <b>limit</b>.")
    mark(out, "bo", "advice", 1)
    second = Graded(out, folder)
    assert "Judged 0 hand-ins" in second.printed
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
    late = write_files(tmp_path / "late", {"cy.ipynb": b"%PDF", "ann.pdf": b"%PDF"})
    fourth = Graded(out, late)
    assert [row["status"] for row in fourth.rows] == ["graded", "graded", "unreadable"]
    assert fourth.outcome("ann") == ("graded", FULL + 3)
    assert "ann.pdf" in fourth.printed


def test_a_mark_outside_its_range_and_formgraders_flag_hold_a_score_back(tmp_path):
    files = {f"{name}.ipynb": Notebook(advice=f"{name} says so.") for name in ("ann", "bo", "cy")}
    out = Graded(tmp_path / "out", write_files(tmp_path / "in", files)).out
    mark(out, "ann", "advice", 30)
    mark(out, "bo", "advice", 3)
    with Gradebook(f"sqlite:///{out}/nbgrader/gradebook.db") as book:
        book.find_submission_notebook(FIRST, FIRST, "bo").flagged = True
        grade = book.find_grade("advice", FIRST, FIRST, "cy")
        grade.manual_score, grade.extra_credit = 3, 2
        book.db.commit()
    graded = Graded(out)
    assert [row["status"] for row in graded.rows] == ["needs_review", "needs_review", "graded"]
    assert graded.outcome("cy")[1] == FULL + 5
    assert "not between 0 and 3" in graded.printed


def test_whatever_is_deleted_is_made_again_and_the_record_is_never_guessed_at(tmp_path):
    out = Graded(tmp_path / "out", write_files(tmp_path, {"ann.ipynb": Notebook(**ESSAY)})).out
    record, gradebook = out / ".regression-lab/results.db", out / "nbgrader/gradebook.db"

    def outputs():
        return {
            p: p.read_bytes() for p in out.rglob("*") if p.suffix in (".csv", ".html", ".ipynb")
        }

    mark(out, "ann", "advice", 2, "Not yet in the record.")
    gradebook.unlink()
    assert Graded(out).outcome("ann") == ("graded", FULL + 2)
    before = outputs()
    for path in (*before, out / ".regression-lab/gradebook.db"):
        path.unlink()
    gradebook.write_bytes(b"damaged")
    assert "Judged 0" in Graded(out).printed
    assert outputs() == before
    with Gradebook(f"sqlite:///{gradebook}") as book:
        assert book.find_submission(FIRST, "ann").score == FULL + 2
        assert book.find_comment("advice", FIRST, FIRST, "ann").comment == "Not yet in the record."

    with closing(sqlite3.connect(record)) as db, pytest.raises(sqlite3.IntegrityError):
        db.execute("DELETE FROM marks")
    whole = record.read_bytes()
    for content in (whole[: len(whole) // 2], b"damaged" * 100, b"", None):
        record.unlink() if content is None else record.write_bytes(content)
        assert "results.db" in run("regression-lab", "grade", "--out", out, expect=1)
        assert outputs() == before


def test_a_corrected_key_reaches_every_command_and_a_lost_course_stops_the_export(tmp_path):
    course, out = tmp_path / "course", tmp_path / "out"
    module = "checks/lessons/regression_intuition.py"
    script = "checks/scripts/regression_intuition.json"
    for path in (module, script, f"solutions/{FIRST}.py", f"solutions/{FIRST}.ipynb", TICKETS):
        write_files(course, {path: (ROOT / path).read_bytes()})
    files = {"in/ann.ipynb": Notebook(**ESSAY, pattern="pattern = 'a'"), "canvas.csv": SHEET}
    write_files(tmp_path, files)
    assert Graded(out, tmp_path / "in", "--course", course).lost("ann") == {"pattern"}
    mark(out, "ann", "advice", 2)
    checks = (course / module).read_text("utf-8")
    (course / module).write_text(checks.replace('right="b"', 'right="a"'), "utf-8")
    shutil.rmtree(tmp_path / "in")
    export = ("regression-lab", "export", out, tmp_path / "canvas.csv")
    run(*export)
    assert rows(tmp_path / "canvas-filled.csv")[0]["Lesson 1 (5)"] == f"{FULL + 2}"

    (tmp_path / "canvas-filled.csv").unlink()
    broken = "lesson.exercises['mse'].mistakes = [Mistake('m', {'absent': ''}, 'No.')]"
    for path, addition, cause in (
        (course / f"solutions/{FIRST}.py", "train = test", "changed. Run regression-lab build"),
        (course / module, broken, "has no 'absent' to replace"),
    ):
        text = path.read_text("utf-8")
        path.write_text(f"{text}\n{addition}\n", "utf-8")
        assert cause in run(*export, expect=1)
        path.write_text(f"{text}\n# Prose changes no score.\n", "utf-8")
    assert Graded(out).outcome("ann") == ("graded", FULL + 2)
    course.rename(tmp_path / "moved")
    assert "--course" in run(*export, expect=1)
    assert not (tmp_path / "canvas-filled.csv").exists()
    assert Graded(out, expect=1).outcome("ann") == ("needs_review", FULL + 2)
    found = Graded(out, "--course", tmp_path / "moved")
    assert (found.outcome("ann"), "Judged 0" in found.printed) == (("graded", FULL + 2), True)

    for path in (tmp_path / "moved" / name for name in (module, f"solutions/{FIRST}.ipynb")):
        path.write_text(path.read_text("utf-8").replace('"advice"', '"counsel"'), "utf-8")
    assert "no longer has advice, so 1 mark(s)" in Graded(out).printed


@linux_only("a sandbox to turn off")
def test_a_library_or_an_option_runs_it_again_and_lost_marks_are_flagged(tmp_path):
    libraries, out = tmp_path / "site-packages", tmp_path / "out"
    write_files(libraries, {"other.py": b""})
    handin = Notebook(pattern="import letters\npattern = letters.SECOND")
    options = {"env": {**os.environ, "PYTHONPATH": str(libraries)}}
    first = Graded(out, write_files(tmp_path / "in", {"ann.ipynb": handin}), **options)
    assert first.outcome("ann") == ("needs_review", FULL - 1)

    write_files(libraries, {"letters.py": b"SECOND = 'b'"})
    assert Graded(out, **options).outcome("ann") == ("graded", FULL)

    write_files(libraries, {"letters.py": b"SECOND = 'c'  # a later release"})
    last = Graded(out, "--no-sandbox", **options)
    assert last.outcome("ann") == ("needs_review", FULL - 1)
    assert "earned these marks before" in last.printed


@pytest.mark.parametrize("module", ["notebook/names.py", "notebook/handed.py", "grading/slots.py"])
def test_any_change_of_the_grader_changes_its_digest(tmp_path, monkeypatch, module):
    shutil.copytree(ROOT / "regression_lab", tmp_path / "copy")
    monkeypatch.setattr(digest, "PACKAGE", tmp_path / "copy")
    before = digest.code_digest.__wrapped__()
    (tmp_path / "copy" / module).write_text("")
    assert digest.code_digest.__wrapped__() != before


def test_a_rival_file_is_settled_by_decide_or_in_formgrader_and_marks_follow(tmp_path):
    files = {
        f"{name}/{n}.ipynb": Notebook(
            advice=f"{name}'s words, take {n}.", pattern=f"pattern = '{p}'"
        )
        for name in ("ann", "bo")
        for n, p in enumerate("ab")
    }
    graded = Graded(tmp_path / "out", write_files(tmp_path / "in", files))
    assert [row["status"] for row in graded.rows] == ["needs_review"] * 2
    (counting, other) = sorted(rows(graded.out / "attempts.csv")[:2], key=lambda r: not r["counts"])
    assert f"[{other['id']}]" in graded.printed
    mark(graded.out, "ann", "advice", 3)
    mark(graded.out, "bo", "fare_12km", 1)

    def decided(attempt):
        run("regression-lab", "decide", graded.out, "--accept", attempt["id"])
        return [(row["status"], row["file"]) for row in rows(graded.out / "grades.csv")]

    ann, bo = decided(other)
    assert (ann, bo[0]) == (("needs_review", other["file"]), "awaiting_marks")
    mark(graded.out, "ann", "advice", 1)
    assert decided(counting)[0] == ("graded", counting["file"])
    assert Graded(graded.out).exercises["ann", "advice"]["score"] == "3"


def test_a_mark_follows_its_file_to_its_owner_and_a_stale_page_gives_none(tmp_path):
    files = {"in/leeann_101_5001_a.ipynb": Notebook(**ESSAY), "hw.ipynb": Notebook(advice="Mine.")}
    write_files(tmp_path, files)
    out = Graded(tmp_path / "out", tmp_path / "in", tmp_path / "hw.ipynb").out
    mark(out, "leeann_101", "advice", 1, "On Canvas.")
    mark(out, "hw", "advice", 3, "By email.")

    def box_on_the_page():
        with Gradebook(f"sqlite:///{out}/nbgrader/gradebook.db") as book:
            return book.find_grade("advice", FIRST, FIRST, "leeann_101").id

    stale, id_ = box_on_the_page(), rows(out / "attempts.csv")[0]["id"]
    run("regression-lab", "decide", out, "--give", id_, "101", "--accept", id_)
    graded = Graded(out)
    assert [(row["status"], float(row["score"])) for row in graded.rows] == [("graded", FULL + 3)]
    assert "By email." in graded.feedback("leeann_101")
    assert box_on_the_page() != stale


@pytest.mark.skipif(os.name != "posix", reason="Windows sends no Ctrl+C to one process")
def test_an_early_interrupt_prints_no_traceback(tmp_path):
    command = [SCRIPTS / "regression-lab", *for_this_system("grade", EXAMPLE, "--out", "o")]
    for delay in (0.15, 0.3, 0.6, 1.2):
        process = subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, process_group=0)
        time.sleep(delay)
        os.killpg(process.pid, signal.SIGINT)
        assert b"Traceback" not in process.communicate()[1]
        assert process.returncode in (130, -signal.SIGINT)


def test_killed_and_rival_runs_leave_a_whole_folder(tmp_path):
    files = {f"s{n}.ipynb": Notebook(pattern=f"pattern = '{'ab'[n % 2]}'") for n in range(24)}
    files["s0.ipynb"] = Notebook(pattern="import time; time.sleep(3); pattern = 'a'")
    folder, out = write_files(tmp_path / "in", files), tmp_path / "out"
    for sign_of_progress in (
        ".regression-lab/results.db",
        "nbgrader/source",
        "nbgrader/autograded/s5",
        "feedback",
    ):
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
