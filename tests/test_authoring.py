"""An author's own lessons: the guide word for word, the exam build, and what the build refuses."""

import contextlib
import json
import os
import re
import shlex
import signal
import subprocess
import time
import zipfile

import pytest

from benchmarks.classes import answered
from benchmarks.stock import scores_in, set_up_course, submit
from handins import Graded, rows, write_files
from regression_lab.build.execution import execute, verdicts
from regression_lab.build.notebooks import Notebooks, build
from regression_lab.build.packing import code_of
from regression_lab.build.readme import with_links
from regression_lab.build.scaffold import start_lesson
from regression_lab.errors import LabError
from regression_lab.model.course import Course
from regression_lab.notebook import markers
from regression_lab.notebook.document import read_notebook
from support import ROOT, SCRIPTS, linux_only, main, run, unpack

STEP = re.compile(r"```sh\n(.*?)```|Save this as `(.*?)`:\n\n```\w+\n(.*?)```", re.DOTALL)
SECRETS = ["np.polyfit(", "np.abs(actual", "2.67", "817.25", "multiplies the", "degrees a cup"]
SLIPS = {"cups_a_degree": "cups_a_degree = 0.37", "worst_miss": "worst_miss = lambda a, p: 0"}
on_the_quiz = pytest.mark.xdist_group("quiz")


@pytest.fixture(scope="module")
def quiz(tmp_path_factory):
    home = tmp_path_factory.mktemp("author")
    for commands, path, content in STEP.findall((ROOT / "docs/authoring.md").read_text("utf-8")):
        for program, *arguments in map(shlex.split, commands.splitlines()):
            assert program == "regression-lab"
            with contextlib.chdir(home):
                main(arguments)
        if path:
            write_files(home, {path: content.encode()})
    return Course.find(home / "my_course").lesson("lemonade")


def all_text_in(path):
    cells = read_notebook(path)["cells"]
    packs = [unpack(found) for cell in cells for found in markers.PACKED.findall(cell["source"])]
    members = {name: content.decode() for pack in packs for name, content in pack.items()}
    return members, markers.PACKED.sub("", "\n".join(map(str, cells)))


@on_the_quiz
def test_the_guide_ends_with_the_scores_that_it_promises(quiz):
    home = quiz.course.root.parent
    for folder, score in (("trial_solved", "3"), ("trial_blank", "0")):
        (row,) = rows(home / folder / "grades.csv")
        assert (row["status"], row["score"], row["max_score"]) == ("graded", score, "3")


@on_the_quiz
def test_an_exam_ships_no_secret(quiz):
    members, visible = all_text_in(quiz.notebook)
    own = {
        name: text
        for name, text in members.items()
        if code_of("", "kinds").get(name) != text.encode()
    }
    assert own.keys() == {"lesson.json", "data/lemonade.csv"}
    outlines = json.loads(own["lesson.json"])["outlines"]
    assert [(each["kind"], points) for each, points in outlines.values()] == [
        ("Number", 1),
        ("Function", 2),
    ]
    assert [secret for secret in SECRETS if secret in f"{visible}{own}"] == []
    assert sum(secret in str(all_text_in(quiz.solution)) for secret in SECRETS) >= 5


@on_the_quiz
def test_an_exams_checks_judge_only_the_form(quiz):
    untouched = read_notebook(quiz.notebook)["cells"]
    cells = answered(quiz, {**SLIPS, "cups_a_degree": "cups_a_degree = [1, 2]"})["cells"]
    ran = execute([*untouched, *({**cell, "id": f"again-{at}"} for at, cell in enumerate(cells))])
    assert verdicts(ran[: len(untouched)])["worst_miss"] == "blank"
    assert verdicts(ran[len(untouched) :]) == {"cups_a_degree": "wrong", "worst_miss": "recorded"}


@on_the_quiz
def test_an_exam_is_graded_in_full_by_both_graders(quiz, tmp_path):
    set_up_course(tmp_path, quiz)
    released = all_text_in(tmp_path / "release/lemonade/lemonade.ipynb")
    assert [secret for secret in SECRETS if secret in str(released)] == []
    answers = {**SLIPS, "worst_miss": "worst_miss = lambda a, p: max(abs(a - p))"}
    submit(tmp_path, quiz, "ann", json.dumps(answered(quiz, answers)).encode())
    run("nbgrader", "autograde", "lemonade", cwd=tmp_path)
    assert scores_in(tmp_path) == {"ann": {"cups_a_degree": 0, "worst_miss": 2}}
    ours = Graded(tmp_path / "ours", tmp_path / "submitted", cwd=quiz.course.root)
    assert scores_in(ours.out / "nbgrader") == scores_in(tmp_path)
    assert ours.exercises["ann", "cups_a_degree"]["mistake"] == "axes swapped"
    assert "--course" in Graded(tmp_path / "lost", tmp_path / "submitted").rows[0]["notes"]


@pytest.fixture
def starter(tmp_path):
    start_lesson(tmp_path, "plants", exam=False)
    return Course.find(tmp_path).lesson("plants")


def edit(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("source", 'slope_unit = "b"', 'slope_unit = "e"', "slope_unit picks none of its options"),
        (
            "source",
            "slope_unit = ...",
            'slope_unit = "b"',
            "slope_unit: its starter already passes",
        ),
        ("source", "{{7 =", "{{8 =", "line 13.* the text says 8"),
        ("source", "progress()", "growth_model.coef_", "line 48"),
        ("source", "seedlings\n\n", "seedling\n\n", "line 11: this raises NameError"),
        ("source", 'exercise="slope_unit"', 'exercise="slope_unt"', "Did you mean slope_unit"),
        ("source", "# %%\nprogress()", "# %% prof=true\nprogress()", "line 47: .* Use proof"),
        ("source", "# %%\nprogress()", "# %% proof\nprogress()", "line 47: .* not understood"),
        ("source", "# %%\nprogress()", "# %% proof=True\nprogress()", "not understood"),
        ("source", "# %%\nprogress()", "# % % proof=true\nprogress()", "spaced just so"),
        ("source", "[markdown] written", "[markdwn] written", "not understood"),
        ("source", "[markdown] written", "written", "a code cell has no option written"),
        ("source", "progress()", "### BEGIN HIDDEN TESTS\nassert 1", "line 48: .* hides nothing"),
        ("source", "# Would you", "# ### BEGIN SOLUTION\n# Would you", "hides nothing"),
        ("source", "# Would you", "# === BEGIN MARK SCHEME ===\n# Would", "in its guide"),
        ("source", "slope_unit = ...", "## begin solution\nslope_unit = ...", "just so"),
        ("module", 'Model("seedlings")', "Model", r"line 8: growth_model: write Model\(\)"),
        ("module", "    hints=", "    reference=10.23,\n    hints=", "line 8: .* Leave it out"),
        ("module", "    hints=", "    hint=", "no option hint. Use hints"),
        ("module", "    reasons=", '    right="e",\n    reasons=', "'e' is none of the options"),
        ("module", "    reasons=", '    right="a",\n    reasons=', "solution to slope_unit fails"),
        ("module", '{"water_ml": "height_cm", ', '{"water": "a", "ml_": "b", ', "has no 'ml_'"),
        (
            "module",
            '{"water_ml": "height_cm", "height_cm": "water_ml"}',
            '"answer"',
            "line 8: .* passes",
        ),
        ("module", '{"water_ml": "height_cm", "height_cm": "water_ml"}', '"1 / 0"', "raises Zero"),
        (
            "module",
            '{"water_ml": "height_cm", "height_cm": "water_ml"}',
            "NO_INTERCEPT.compute",
            "collides",
        ),
        ("module", 'data=["seedlings.csv"]', 'data=["gone.csv"]', "gone.csv is missing"),
    ],
)
def test_build_refuses_and_names_the_fault(starter, file, old, new, message):
    edit(getattr(starter, file), old, new)
    with pytest.raises(LabError, match=message):
        build(starter.course, [], check_only=False)
    assert not starter.notebook.exists()


def test_build_is_repeatable_and_every_drift_is_caught(starter, monkeypatch):
    build(starter.course, [], check_only=False)
    built = {path: path.read_bytes() for path in (starter.notebook, starter.solution)}
    # That run has just passed, and nothing of it is written.
    monkeypatch.setattr("regression_lab.build.execution.run_blank", lambda *_, **__: None)
    Notebooks(starter).write()
    assert {path: path.read_bytes() for path in built} == built
    for path, old, new in [
        (starter.source, "made-up", "invented"),
        (starter.module, "upside down", "inverted"),
        (starter.course.root / "data/seedlings.csv", "6.1", "6.2"),
        (starter.notebook, "made-up", "invented"),
        (starter.solution, "Check passed", "Check failed"),
    ]:
        edit(path, old, new)
        with pytest.raises(LabError, match="differ from the sources"):
            build(starter.course, [], check_only=True)
        edit(path, new, old)
    build(starter.course, [], check_only=True)


@linux_only("a Ctrl+C that a test can send")
def test_an_interrupted_build_ends_quietly_and_leaves_nothing(starter, tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    command = [SCRIPTS / "regression-lab", "build", "--course", starter.course.root]
    environment = {**os.environ, "TMPDIR": str(temporary)}
    with subprocess.Popen(command, stderr=subprocess.PIPE, env=environment) as process:
        while not any(temporary.glob("*/*/plants.zip")):  # Its setup cell has run.
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == (b"", 130)
    assert not any(temporary.iterdir())
    assert not starter.solution.exists()


def test_lessons_written_to_the_first_guide_still_build(tmp_path, capsys):
    with zipfile.ZipFile(ROOT / "tests/stored/guide_1.0.0.zip") as stored:
        stored.extractall(tmp_path)
    build(Course.find(tmp_path), [], check_only=False)
    lemonade, plants = capsys.readouterr().out.splitlines()
    assert ("as an exam" in lemonade, "as a practice lesson" in plants) == (True, True)


def test_an_authors_own_lesson_may_be_named_practice(starter):
    for path in (starter.source, starter.module):
        path.rename(path.with_stem("practice"))
    with pytest.raises(LabError, match=r"notebooks/practice\.ipynb.* differ from the sources"):
        build(starter.course, ["practice"], check_only=True)


def test_new_overwrites_nothing(starter):
    starter.source.write_text("mine")
    with pytest.raises(LabError, match="exists already"):
        start_lesson(starter.course.root, "plants", exam=True)
    assert starter.source.read_text() == "mine"


def test_links_appear_once_the_repository_is_set(starter):
    assert "colab.research" not in str(Notebooks(starter).learner)
    settings = '[tool.regression-lab]\nrepository = "https://github.com/me/plants"'
    (starter.course.root / "pyproject.toml").write_text(settings)
    path = "me/plants/blob/main/notebooks/plants.ipynb"
    assert f"(https://colab.research.google.com/github/{path})" in str(Notebooks(starter).learner)
    assert f"welcome?src=https://github.com/{path})" in str(Notebooks(starter).learner)
    assert path in with_links((ROOT / "README.md").read_text("utf-8"), starter.course)
