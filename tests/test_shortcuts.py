"""What the grader does to save time changes no score."""

import shutil
from dataclasses import replace

import pytest

from benchmarks.classes import answered, made_up_class, worked_answers
from handins import LESSON, RIGHT, Notebook
from regression_lab.grading import grader
from regression_lab.model.course import Course
from regression_lab.model.options import Options
from regression_lab.notebook.document import notebook_text
from regression_lab.runner.launch import CAN_FORK
from running import lost, runs_of, score_of
from support import COURSE, ROOT


@pytest.fixture
def started(monkeypatch):
    """The work of each process that is started for a hand-in."""
    works, supervise = [], grader.supervise
    monkeypatch.setattr(
        grader, "supervise", lambda w, *rest: (works.append(w), supervise(w, *rest))
    )
    return works


def with_checks(folder, addition):
    for path in (LESSON.source, LESSON.solution, LESSON.module, LESSON.script):
        (target := folder / path.relative_to(ROOT)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, target)
    shutil.copytree(ROOT / "data", folder / "data")
    lesson = Course.find(folder).lesson(LESSON.name)
    lesson.module.write_text(f"{LESSON.module.read_text('utf-8')}\n{addition}\n", "utf-8")
    return lesson


def graded(lesson, books, earlier={}):  # noqa: B006
    fetchers = {key: lambda run=run: run for key, run in earlier.items()}
    return dict(grader.grade_notebooks(lesson, books.items(), Options(sandbox=CAN_FORK), fetchers))


def test_a_corrected_key_runs_no_code_unless_its_inputs_changed(tmp_path, started):
    books = {key: notebook_text(book).encode() for key, book in made_up_class(LESSON, 6, seed=1)}
    books["ahead"] = bytes(Notebook(fare_12km=f"{RIGHT['fare_12km']} + 1"))
    first = graded(LESSON, books)
    corrected = with_checks(
        tmp_path / "key", 'lesson.exercises["fare_12km"].reference = "answer + 1"'
    )
    started.clear()
    replayed = graded(corrected, books, first)
    assert started == []
    assert lost(first["ahead"]) - lost(replayed["ahead"]) == {"fare_12km"}
    assert {key: replace(run, trials={}) for key, run in replayed.items()} == {
        key: replace(run, trials={}) for key, run in graded(corrected, books).items()
    }
    cases = 'lesson.exercises["mse"].kind = Function({"new": "np.ones(3), np.arange(3.0)"})'
    started.clear()
    graded(with_checks(tmp_path / "cases", cases), {"ahead": books["ahead"]}, first)
    assert len(started) == 1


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
