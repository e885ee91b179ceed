"""One exam with every kind of answer: what it says of their form, and what both graders give."""

import json
import re

import pytest

from benchmarks.answers import words_in
from benchmarks.classes import answered
from benchmarks.stock import scores_in, set_up_course, submit
from handins import Graded, write_files
from importers import members
from regression_lab.build.execution import execute, verdicts
from regression_lab.build.notebooks import build
from regression_lab.model.course import Course
from regression_lab.notebook import markers
from support import run, unpack

pytestmark = pytest.mark.xdist_group("exam")

FIT = "LinearRegression().fit"
CHART = "fig, ax = plt.subplots()\nax.scatter(shop.x, shop.y)\n{}\nchart = ax"
SOLUTIONS = {
    "means": 'means = shop.groupby("side")[["x", "y"]].mean()',
    "model": f'model = {FIT}(shop[["x", "z"]], shop.y)',
    "chart": CHART.format('ax.set(xlabel="Size", ylabel="Price");'),
    "line": "def line(x, y):\n    b, a = np.polyfit(x, y, 1)\n    return a, b",
    "spread": "spread = (shop.y - shop.y.mean()).abs().mean()",
    "either": 'either = "a"',
    "both": 'both = "a, c"',
}
OPENING = """\
# %% [markdown]
# # Shop
# Give the mean `x` and `y` of each side, and so on.

# %%
%matplotlib inline
import matplotlib.pyplot as plt, numpy as np, pandas as pd
from sklearn.linear_model import LinearRegression
np.random.seed(3)
shop = pd.DataFrame({"x": np.random.rand(12), "z": np.random.rand(12), "side": ["n", "s"] * 6})
shop["y"] = 3 * shop.x + np.random.rand(12)
"""
CHECKS = """\
import numpy as np
from checks.authoring import Function, Lesson, Mistake, Model, Number, Parts, Plot, Table
from checks.mistakes import MEDIAN_NOT_MEAN

lesson = Lesson(exam=True)
SECRET = {"a secret": (np.array([1.0, 2.0, 4.0, 7.0]), np.array([817.25, 903.5, 1001.0, 1313.0]))}
REASONS = {"a": "Yes.", "b": "No.", "c": "Also."}
lesson.exercise("means", Table())
lesson.exercise("model", Model("shop"))
lesson.exercise("chart", Plot())
lesson.exercise(
    "line", Function(SECRET, Parts(intercept=Number(), slope=Number())), points=2,
    part_credit={"slope": 0.75},
)
lesson.exercise("spread", Number(), points=3, mistakes=[MEDIAN_NOT_MEAN.worth(1 / 3)])
lesson.choice("either", right=["A", "c"], reasons=REASONS, credit={"b": 0.5})
lesson.choice("both", reasons=REASONS, pick_all=True)
"""
OTHER_FORMS = {
    **SOLUTIONS,
    "means": f"{SOLUTIONS['means']}.reset_index()",
    "model": f'model = {FIT}(shop[["z", "x"]].to_numpy(), shop.y)',
    "either": 'either = "c"',
    "both": 'both = ["c", "a"]',
}
PARTLY = {
    "means": 'means = shop.groupby("side")[["x", "y"]].sum()',
    "model": "import statsmodels.api as sm\n"
    "model = sm.OLS(shop.y, sm.add_constant(shop[['x', 'z']])).fit()",
    "chart": SOLUTIONS["chart"].replace("shop.y", "shop.z"),
    "line": "def line(x, y):\n    return 0, np.polyfit(x, y, 1)[0]",
    "spread": "spread = (shop.y - shop.y.mean()).abs().median()",
    "either": 'either = "b"',
    "both": 'both = "a"',
}
BAD_FORMS = {
    "means": ('means = shop.groupby("side")[["x"]].mean()', "missing: `y`"),
    "model": ("model = LinearRegression()", "not learned anything"),
    "chart": (CHART.format(""), "label both axes"),
    "line": ("def line(x, y):\n    return np.polyfit(x, y, 1)[0]", "intercept, slope"),
    "spread": ("spread = shop.y - 1", "one number"),
    "either": ('either = "a, c"', "just one"),
}


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    cells = (
        f'# %% exercise="{name}"\n{name} = ...\n### BEGIN SOLUTION\n{code}\n### END SOLUTION\n'
        for name, code in SOLUTIONS.items()
    )
    files = {"solutions/shop.py": "\n".join([OPENING, *cells]), "checks/lessons/shop.py": CHECKS}
    folder = write_files(tmp_path_factory.mktemp("exam"), {k: v.encode() for k, v in files.items()})
    build(Course.find(folder), [], check_only=False)
    return Course.find(folder).lesson("shop")


def test_the_notebook_holds_no_hidden_case_and_no_solution(exam):
    (packed,) = markers.PACKED.findall(exam.notebook.read_text("utf-8").replace('\\"', '"'))
    manifest = unpack(packed)["lesson.json"].decode()
    assert not [word for word in ("817", "903", "secret", "polyfit", "Also") if word in manifest]


@pytest.mark.parametrize("answers", [OTHER_FORMS, PARTLY], ids=["right", "wrong"])
def test_an_answer_of_a_good_form_is_recorded_right_or_wrong(exam, answers):
    assert set(verdicts(execute(answered(exam, answers)["cells"])).values()) == {"recorded"}


def test_what_would_be_refused_for_its_form_is_said_during_the_exam(exam):
    ran = execute(answered(exam, {name: code for name, (code, _) in BAD_FORMS.items()})["cells"])
    for name, (_, reason) in BAD_FORMS.items():
        (cell,) = (cell for cell in ran if cell["source"] == markers.check_source(name))
        assert (verdicts([cell])[name], reason in words_in([cell])) == ("wrong", True), name


def test_both_graders_accept_the_forms_and_give_the_same_partial_credit(exam, tmp_path):
    set_up_course(tmp_path, exam)
    for student, answers in (("forms", OTHER_FORMS), ("partly", PARTLY)):
        submit(tmp_path, exam, student, json.dumps(answered(exam, answers)).encode())
    run("nbgrader", "autograde", "shop", cwd=tmp_path)
    ours = Graded(tmp_path / "ours", tmp_path / "submitted", "--course", exam.course.root)
    partly = {
        "means": 0,
        "model": 1,
        "chart": 0,
        "line": 1.5,
        "spread": 1,
        "either": 0.5,
        "both": 0,
    }
    assert scores_in(tmp_path) == {"forms": exam.points, "partly": partly}
    assert scores_in(ours.out / "nbgrader") == scores_in(tmp_path)
    assert ours.outcome("partly") == ("graded", 4)


def test_feedback_gives_only_the_total_until_it_is_released(exam, tmp_path):
    half_done = "def line(x, y):\n    return ..., np.polyfit(x, y, 1)[0]"
    handed = json.dumps(answered(exam, {**PARTLY, "line": half_done})).encode()
    sheet = b"Student,ID,Section,Shop (5)\nAnn Lee,101,A,\n"
    write_files(tmp_path, {"in/leeann_101_7_a.ipynb": handed, "sheet.csv": sheet})
    out = tmp_path / "out"
    graded = Graded(out, tmp_path / "in", "--course", exam.course.root)
    assert graded.outcome("leeann (101)") == ("graded", 4)

    def sent_back():
        run("regression-lab", "export", out, tmp_path / "sheet.csv")
        page = (out / "feedback/shop/leeann_101.html").read_text("utf-8")
        return page, *members(tmp_path / "sheet-feedback.zip").values()

    for text in sent_back():
        assert "4 of" in text and not re.search("Passed|Not right|either|polyfit", text)
    run("regression-lab", "decide", out, "--release", "shop")
    assert all("Passed" in text and "polyfit" in text for text in sent_back())
