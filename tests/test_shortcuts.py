"""What the grader does to save time changes no score."""

import json
import shutil
from dataclasses import replace

import pytest

from benchmarks.classes import answered, made_up_class, worked_answers
from benchmarks.grading import redeclared
from checks.exercise import Exercise
from checks.lesson import load
from handins import LESSON, RIGHT, Notebook, write_files
from regression_lab.grading import grader, workshop
from regression_lab.grading.keys import Keys
from regression_lab.model.course import Course
from regression_lab.model.options import Options
from regression_lab.notebook.document import notebook_text
from regression_lab.runner.launch import CAN_FORK
from running import lost, runs_of, score_of
from support import COURSE, ROOT

CHECKS = LESSON.module.read_text("utf-8")


@pytest.fixture
def started(monkeypatch):
    """The work of each process that is started for a hand-in."""
    works, supervise = [], workshop.supervise
    monkeypatch.setattr(
        workshop, "supervise", lambda w, *rest: (works.append(w), supervise(w, *rest))
    )
    return works


def with_checks(folder, source):
    for path in (LESSON.source, LESSON.solution, LESSON.module, LESSON.script):
        (target := folder / path.relative_to(ROOT)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, target)
    shutil.copytree(ROOT / "data", folder / "data")
    lesson = Course.find(folder).lesson(LESSON.name)
    lesson.module.write_text(source, "utf-8")
    return lesson


def graded(lesson, books, earlier={}):  # noqa: B006
    fetchers = {key: lambda run=run: run for key, run in earlier.items()}
    return dict(grader.grade_notebooks(lesson, books.items(), Options(sandbox=CAN_FORK), fetchers))


def without_trials(runs):
    return {key: replace(run, trials={}) for key, run in runs.items()}


@pytest.fixture(scope="module")
def first_run():
    books = {key: notebook_text(book).encode() for key, book in made_up_class(LESSON, 6, seed=1)}
    books["ahead"] = bytes(Notebook(fare_12km=f"{RIGHT['fare_12km']} + 1"))
    return books, graded(LESSON, books)


@pytest.mark.parametrize(
    "source",
    [
        redeclared(LESSON, "fare_12km", reference="'answer + 1'"),
        redeclared(LESSON, "fare_12km", also_right="['answer + 1']"),
        f"{CHECKS}\nlesson.exercises['fare_12km'].reference = 'answer + 1'",
        f"{CHECKS}\nlesson.exercises['fare_12km'].kind = Number(decimals=-1)",
    ],
    ids=["reference", "also right", "from outside", "tolerance"],
)
def test_a_corrected_key_runs_no_code(tmp_path, first_run, started, source):
    (books, first), corrected = first_run, with_checks(tmp_path, source)
    replayed = graded(corrected, books, first)
    assert started == []
    assert lost(first["ahead"]) - lost(replayed["ahead"]) == {"fare_12km"}
    assert without_trials(replayed) == without_trials(graded(corrected, books))
    assert without_trials(graded(LESSON, books, replayed)) == without_trials(first)


def test_only_the_corrected_exercise_is_judged_again(tmp_path, first_run, monkeypatch):
    judged, judge = set(), Exercise.judge
    monkeypatch.setattr(Exercise, "judge", lambda e, seen: (judged.add(e.name), judge(e, seen))[1])
    graded(with_checks(tmp_path, redeclared(LESSON, "mse", reference="'answer + 1'")), *first_run)
    assert judged == {"mse"}


def test_new_inputs_run_the_code_again(tmp_path, first_run, started):
    books, first = first_run
    cases = 'lesson.exercises["mse"].kind = Function({"new": "np.ones(3), np.arange(3.0)"})'
    graded(with_checks(tmp_path, f"{CHECKS}\n{cases}"), {"ahead": books["ahead"]}, first)
    assert len(started) == 1


TWO = """
from checks.authoring import *
lesson, SHARED = Lesson(), 1
lesson.exercise("a", Number(), hints=["Think."], mistakes=[Mistake("m", str(5), "No.")])
lesson.exercise("b", Number(), reference=lambda: SHARED)
"""


@pytest.mark.parametrize(
    ("source", "old", "new", "touched"),
    [
        (TWO, "Think.", "Guess.", "a"),
        (TWO, '"b", ', '"b",\n    # remark\n', ""),
        (TWO, "x = 1", "x = 2", "ab"),
        (TWO, "b = 3", "b = 4", "b"),
        (TWO, ", 1\n", ", 2\n", "ab"),
        (TWO, "str(5)", "str(6)", "ab"),
        (TWO.replace(": SHARED", ": lesson.exercises['a'].hints"), "Think.", "Guess.", "ab"),
        (TWO.replace(": SHARED", ": getattr(lesson, 'script')"), "b = 3", "b = 4", "ab"),
    ],
    ids=["own", "layout", "given", "solution", "shared", "call", "reached", "reached unseen"],
)
def test_a_change_touches_each_key_that_could_feel_it(tmp_path, source, old, new, touched):
    answers = {name: {"at": 1, "solution": f"{name} = 3"} for name in "ab"}
    script = json.dumps({"statements": [["x = 1", {"x": "int"}]], "answers": answers})

    def digests(source, script):
        write_files(tmp_path, {"checks/lessons/two.py": source.encode()})
        return Keys(load(tmp_path, "two", json.loads(script)), source.encode()).digests

    assert old in source + script
    before = digests(source, script)
    after = digests(source.replace(old, new), script.replace(old, new))
    assert "".join(name for name in before if before[name] != after[name]) == touched


def test_a_chart_made_ahead_is_as_good_as_a_new_one():
    look = "fig, ax = plt.subplots()\nprint(plt.gca() is ax, plt.get_fignums(), ax.get_facecolor())"

    def shown(*cells):
        book = Notebook()
        for cell in cells:
            book.insert(len(book.cells), cell)
        cells = runs_of(LESSON, {"": book})[""].cells[-len(cells) :]
        return [cell.outputs for cell in cells]

    ahead, new = shown(look, look)
    assert ahead == new
    assert [output.kind for output in ahead] == ["text", "png"]
    ((text, _),) = shown(f"plt.rcParams['axes.facecolor'] = 'red'\n{look}")
    assert text.text == "True [1] (1.0, 0.0, 0.0, 1.0)\n"


def test_a_given_cell_sees_what_a_student_changed_above_it():
    def ending(*changes):
        book = Notebook()
        for change in changes:
            book.insert(book.at("dummies = pd.get_dummies"), change)
        return book.insert(len(book.cells), "print(len(train), train['tickets'].max() > 5000)")

    runs = runs_of(
        LESSON,
        {
            "clean": ending(),
            "in place": ending("tickets['tickets'] *= 1000"),
            "rebound": ending("tickets = tickets.iloc[10:]"),
            "clean again": ending(),
        },
    )
    shown = {key: run.cells[-1].outputs[0].text.split() for key, run in runs.items()}
    rows, is_large = shown["clean"]
    assert (is_large, shown["clean again"]) == ("False", shown["clean"])
    assert shown["in place"] == [rows, "True"]
    assert shown["rebound"] == [str(int(rows) - 10), "False"]


def test_only_an_unexplained_chart_is_drawn_and_it_has_its_helpers(started):
    lesson = COURSE.lesson("3")
    right = worked_answers(lesson)
    wrong = answered(lesson, {**right, "miss_chart": "miss_chart = sketch()"})
    helper = "def sketch():\n    plt.gca().set(xlabel='a', ylabel='b')\n    plt.plot([1, 2], 'o')"
    helper += "\n    return plt.gca()"
    wrong["cells"].insert(6, {"cell_type": "code", "metadata": {}, "source": helper})
    runs = runs_of(lesson, {"right": answered(lesson, right), "wrong": wrong})
    kinds = {
        key: [o.kind for o in score_of(run, "miss_chart").outputs] for key, run in runs.items()
    }
    assert (kinds["right"].count("png"), kinds["wrong"].count("png")) == (0, 1)
    assert lost(runs["wrong"]) - lost(runs["right"]) == {"miss_chart"}
    assert len(started) == 3
