"""`assign`, from the command to the scores, under each of the three graders."""

import json
import re
import secrets
import shutil

import numpy as np
import pytest

from benchmarks.classes import answered, own_answers
from benchmarks.stock import scores_in, set_up_course, submit
from checks.bank.topic import entries_in
from checks.kinds import Number
from checks.seeded.homework import normalised
from checks.seeded.variant import variant_of
from handins import Graded, write_files
from regression_lab.build.excerpts import posing_half
from regression_lab.build.execution import execute, verdicts
from regression_lab.build.homework import homework_sources
from regression_lab.build.variants import faults_over
from regression_lab.errors import LabError
from regression_lab.model.assignment import Assignment
from regression_lab.model.course import Course
from regression_lab.notebook import markers
from regression_lab.notebook.document import read_notebook
from running import flagged, lost, runs_of, score_of
from support import ROOT, main, run, unpack

pytestmark = pytest.mark.xdist_group("homework")
NUMBER, BUG, CHOICE = "size_of_misses", "mended_rmse", "score_reading"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("homework") / "my course"
    with pytest.MonkeyPatch.context() as patch:
        for name, *options in (["week_3"], ["test_3", "--exam"]):
            patch.setattr(secrets, "token_hex", lambda _, name=name: f"the secret of {name}")
            main(["assign", root, name, "--topics", "Errors", *options])
    return Course.find(root)


@pytest.fixture(scope="module")
def week(course):
    return course.lesson("week_3")


def handin(lesson, student, typed=None, **answers):
    line = f"student_id = {student!r}" if typed is None else typed
    return answered(lesson, {**own_answers(lesson, student), "student_id": line, **answers})


def right_number(lesson, student):
    return lesson.load().for_student(student).exercises[NUMBER].expected["values"][0]


def encoded(notebook):
    return json.dumps(notebook).encode()


def code(source):
    return {
        "cell_type": "code",
        "source": source,
        "metadata": {},
        "outputs": [],
        "execution_count": None,
    }


def printed(cells):
    return "\n".join(
        o.get("data", {}).get("text/plain", "") for c in cells for o in c.get("outputs", [])
    )


@pytest.fixture(scope="module")
def worked(week):
    """Ann's notebook after a Run All, with one mistake, a hint and a wish for the solution."""
    wrong = own_answers(week, "ann1")[NUMBER].replace(".abs()", "")
    notebook = handin(week, "ann1", typed='student_id = " Ann 1"', **{NUMBER: wrong})
    asking = code(f'hint("{NUMBER}"); hint("{NUMBER}"); solution("{NUMBER}")')
    return {**notebook, "cells": execute([*notebook["cells"], asking])}


def test_a_student_gets_verdicts_mistakes_and_hints_but_no_solution(week, worked):
    states, text = verdicts(worked["cells"]), printed(worked["cells"])
    assert states == {**dict.fromkeys(week.points, "right"), NUMBER: "wrong"}
    assert "kept their signs" in text
    assert "Hint 2 of 2" in text
    assert "Homework has no solutions" in text
    assert "solution(" not in text
    assert ".abs()" not in printed(worked["cells"][-1:])


def test_an_exam_holds_no_key_and_says_only_recorded(course):
    exam = course.lesson("test_3")
    notebook = handin(exam, "ann1", **{NUMBER: f"{NUMBER} = 1.5"})
    assert set(verdicts(execute(notebook["cells"])).values()) == {"recorded"}
    (packed,) = markers.PACKED.findall(json.dumps(read_notebook(exam.notebook)).replace("\\", ""))
    files = unpack(packed)
    assert not [name for name in files if "bank" in name or "scripts" in name]
    module = files["checks/lessons/test_3.py"].decode()
    assert f"def {NUMBER}" in module
    assert not [word for word in ("q.answer", "q.choice", "Mistake", "hints") if word in module]


def test_every_question_of_the_bank_can_be_copied_and_posed_without_its_key(tmp_path):
    lesson = Assignment(Course(tmp_path, tmp_path), "all")
    _, module = homework_sources(lesson, [], len(entries_in()), exam=True)
    whole, half = {}, {}
    exec(module, whole)
    exec(posing_half(module, whole["lesson"].questions), half)
    assert "Mistake" not in half
    for entry in entries_in():
        expected = variant_of(entry.function, "7")
        copied = variant_of(whole[entry.name], "7")
        posed = variant_of(half[entry.name], "7", form=copied.exercise.kind)
        assert expected.posed.digest == copied.posed.digest == posed.posed.digest
        assert copied.exercise.check(expected.exercise.solve()).state == "right"
        assert not posed.exercise.solve


@pytest.mark.parametrize("name", ["week_3", "test_3"])
def test_stock_nbgrader_gives_the_same_scores(course, tmp_path, name):
    lesson = course.lesson(name)
    set_up_course(tmp_path, lesson)
    release = read_notebook(tmp_path / "release" / name / lesson.solution.name)
    assert '"example"' not in json.dumps([cell["source"] for cell in release["cells"]])
    books = {
        "ann": handin(lesson, "ann1", **{NUMBER: f"{NUMBER} = {right_number(lesson, 'bo2')}"}),
        "cy": handin(lesson, "ann1", typed="student_id = ..."),
    }
    for student, book in books.items():
        submit(tmp_path, lesson, student, encoded(book))
    run("nbgrader", "autograde", name, cwd=tmp_path)
    full = dict.fromkeys(lesson.points, 1)
    expected = {"ann": {**full, NUMBER: 0}, "cy": dict.fromkeys(full, 0)}
    assert scores_in(tmp_path) == expected
    ours = Graded(tmp_path / "ours", tmp_path / "submitted", "--course", course.root)
    assert scores_in(ours.out / "nbgrader") == expected


def test_gradescope_scores_it(week, tmp_path):
    run(
        "regression-lab",
        "export",
        "--gradescope",
        week.name,
        "--course",
        week.course.root,
        cwd=tmp_path,
    )
    shutil.unpack_archive(tmp_path / "autograder.zip", tmp_path / "source")
    write_files(
        tmp_path / "submission", {"a.ipynb": encoded(handin(week, "ann1", **{BUG: "x = 1"}))}
    )
    autograder = "regression_lab.interop.gradescope.autograder"
    run("python", "-m", autograder, tmp_path, "--no-sandbox", cwd=tmp_path / "source")
    tests = json.loads((tmp_path / "results/results.json").read_text())["tests"]
    assert {test["name"]: test["score"] for test in tests} == {**week.points, BUG: 0}


def test_an_id_is_found_however_it_is_given_and_a_doubtful_one_is_flagged(week, worked):
    erased = json.loads(json.dumps(worked).replace(r"student_id = \" Ann 1\"", "student_id = ..."))
    swapped = json.loads(json.dumps(worked).replace(" Ann 1", "bo2"))
    changing = handin(week, "ann1")
    changing["cells"].insert(-2, code("student_id = 'bo2'"))
    last = list(week.points)[-1]
    stranger = next(
        n for n in "abcdef" if own_answers(week, n)[NUMBER] != own_answers(week, "ann1")[NUMBER]
    )
    runs = runs_of(
        week,
        {
            "number": handin(week, "20417", typed="student_id = 20417"),
            "computed": handin(week, "ann1", typed="name = 'ANN'\nstudent_id = name + str(1)"),
            "missing": handin(week, "ann1", typed="student_id = ..."),
            "untouched": answered(week, {}),
            "erased": erased,
            "swapped": swapped,
            "changing": changing,
            "retyped": handin(week, "ann1", **{NUMBER: own_answers(week, stranger)[NUMBER]}),
        },
    )
    for name, student in (("number", "20417"), ("computed", "ann1")):
        assert (runs[name].student, lost(runs[name]), flagged(runs[name])) == (student, set(), {})
    assert lost(runs["missing"]) == flagged(runs["missing"]).keys() == week.points.keys()
    assert (lost(runs["untouched"]), flagged(runs["untouched"])) == (week.points.keys(), {})
    assert (runs["erased"].student, lost(runs["erased"])) == ("ann1", {NUMBER})
    assert "ann1, which its saved outputs show" in flagged(runs["erased"])[NUMBER]
    assert "It was drawn for ann1" in flagged(runs["swapped"])[NUMBER]
    assert "which other ids get" in flagged(runs["retyped"])[NUMBER]
    assert flagged(runs["changing"]).keys() == {last}
    assert score_of(runs["number"], NUMBER).own.right == [right_number(week, "20417")]


def test_only_an_edit_that_changes_the_numbers_holds_an_answer(course, week, tmp_path):
    root = shutil.copytree(course.root, tmp_path / "edited")
    module = root / week.module.relative_to(course.root)
    text = module.read_text("utf-8").replace("What do they show?", "What do the scores show?")
    start = f"def {NUMBER}(q: Draw) -> None:\n"
    module.write_text(text.replace(start, f"{start}    q.whole(1, 2)\n"), "utf-8")
    wrong = {NUMBER: f"{NUMBER} = 1.5", CHOICE: f"{CHOICE} = 'z'"}
    book = handin(week, "ann1", **wrong)
    with pytest.raises(LabError, match="Run regression-lab build"):
        runs_of(Course.find(root).lesson(week.name), {"ann": book})
    assert f"other numbers in {NUMBER}." in run("regression-lab", "build", week.name, cwd=root)
    (result,) = runs_of(Course.find(root).lesson(week.name), {"ann": book}).values()
    assert (lost(result), flagged(result).keys()) == (wrong.keys(), {NUMBER})


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        (lambda q: q.ask(f"{np.random.normal():.5f}") or q.answer(Number(), "slip = 1"), "from q"),
        (lambda q: q.pick({"York", "Leeds"}), "Pick from a list"),
        (lambda q: q.ask("?", {"x": [1]}), "must be a DataFrame"),
        (lambda q: q.ask("?") or q.answer(Number(), "price = 1"), 'as in "slip = ..."'),
        (lambda q: q.ask("?") or q.answer(Number(), 1.5), "Python in quotes"),
    ],
)
def test_an_authors_slip_is_named(slip, cause):
    slip.__name__ = "slip"
    (fault,) = faults_over(slip, ["1"])
    assert cause in fault


def test_notices_give_their_evidence_and_change_nothing(week, tmp_path):
    """A small, round number could be anybody's, so Bo copies one that is neither."""
    numbers = ((f"ann{n}", right_number(week, f"ann{n}")) for n in range(500))
    ann = next(name for name, number in numbers if number > 50 and len(f"{number:.9g}") > 8)
    copied = f"{NUMBER} = {right_number(week, ann)}"
    books = {
        ann: handin(week, ann, typed=f"student_id = ' {ann.upper()}'"),
        "bo2": handin(week, "bo2", **{NUMBER: copied}),
        "cy3": handin(week, ann),
        "di4": handin(week, "pair"),
        "ed5": handin(week, "pair"),
        "flo6": answered(week, {}),
        "gus7": handin(week, "an id of his own"),
    }
    folder = write_files(tmp_path / "in", {f"{n}.ipynb": encoded(b) for n, b in books.items()})
    graded = Graded(tmp_path / "out", folder, "--course", week.course.root)
    notes = {student: row["notes"] for student, row in graded.grades.items()}
    assert notes[ann] == ""
    assert f"right for those of {ann}: {NUMBER} is " in notes["bo2"]
    assert f"The id in it, {ann}, is that of {ann}" in notes["cy3"]
    assert "also in the hand-in of ed5" in notes["di4"]
    assert "No student id" in notes["flo6"]
    assert "Worth a look" not in notes["gus7"]
    full = len(week.points)
    assert [graded.outcome(s) for s in ("bo2", "cy3", "di4")] == [
        ("graded", full - 1),
        ("graded", full),
        ("graded", full),
    ]
    assert "worth a look" in (graded.out / "report.html").read_text("utf-8")
    page = (graded.out / "feedback/week_3/bo2.html").read_text("utf-8")
    assert "does the model miss" in page
    assert ann not in page
    assert ".abs()" not in page


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["new", "--topics", "erors"], "Did you mean errors?"),
        (["new", "--topics", "3", "--questions", "50"], "The bank has only"),
        (["week_3"], "exists already"),
        (["Week 4"], "cannot name a lesson"),
    ],
)
def test_a_bad_request_writes_nothing(course, arguments, cause):
    before = {path: path.read_bytes() for path in course.root.rglob("*.*")}
    assert cause in run("regression-lab", "assign", course.root, *arguments, expect=1)
    assert {path: path.read_bytes() for path in course.root.rglob("*.*")} == before


def test_the_guides_own_question_works_beside_the_banks(course, tmp_path):
    root = shutil.copytree(course.root, tmp_path / "my_course")
    guide = (ROOT / "docs/homework.md").read_text("utf-8")
    for path, text in re.findall(
        r"Add this to `(.*?)`[\w, ]*:\n\n```python\n(.*?)```", guide, re.DOTALL
    ):
        (tmp_path / path).write_text(f"{(tmp_path / path).read_text('utf-8')}\n\n{text}", "utf-8")
    run("regression-lab", "build", "week_3", cwd=root)
    week = Course.find(root).lesson("week_3")
    own = own_answers(week, "ann1")["extra_time"]
    assert 'ovens["weight"]' in own
    books = {"ann": handin(week, "ann1"), "bo": handin(week, "ann1", extra_time=f"{own} + 9")}
    runs = runs_of(week, books)
    assert (week.points["extra_time"], lost(runs["ann"]), lost(runs["bo"])) == (
        2,
        set(),
        {"extra_time"},
    )


def test_the_site_publishes_neither(course, tmp_path):
    said = run("regression-lab", "site", "--course", course.root, "--out", tmp_path / "s", expect=1)
    assert "week_3: homework, so left out" in said
    assert "test_3: an exam, so left out" in said


@pytest.mark.parametrize("typed", ["ab12", " AB12\n", "Ab 12", "ａｂ１２", "ab\u00a012\u200b"])
def test_case_and_spaces_make_no_other_id(typed):
    assert normalised(typed) == "ab12"


@pytest.mark.parametrize("typed", [..., "...", "", "  ", None, 1.5, ["ab12"]])
def test_what_is_no_id(typed):
    assert normalised(typed) == ""
