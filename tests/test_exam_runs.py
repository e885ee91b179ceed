"""An exam: its saved notebook never says "passed", and its checks have data of their own."""

import pandas as pd
import pytest

from benchmarks.classes import answered, worked_answers
from handins import write_files
from regression_lab.build.notebooks import Notebooks
from regression_lab.model.course import Course
from running import flagged, lost, runs_of, score_of
from support import linux_only

pytestmark = pytest.mark.xdist_group("exam runs")

SCALING = 'sales["x"] = sales["x"] / 100'
SOURCE = f"""# %% [markdown]
# # Sales

# %%
import pandas as pd

sales = pd.read_csv("data/sales.csv", index_col="day")

# %%
{SCALING}

# %% exercise="mean_x"
mean_x = ...
### BEGIN SOLUTION
mean_x = sales["x"].fillna(0).mean()
### END SOLUTION

# %% exercise="second"
def second(values):
    return ...
### BEGIN SOLUTION
def second(values):
    return values.iloc[1]
### END SOLUTION
"""
CHECKS = """from checks.authoring import Function, Lesson, Number

lesson = Lesson(data=["sales.csv"], hidden_data=["later.csv"], exam=True)
lesson.exercise("mean_x", Number(decimals=2), reference=lambda: 2.0)
lesson.exercise(
    "second",
    Function(lambda: {"later days": (lesson.read_csv("later.csv", index_col="day")["x"],)}),
    reference=lambda: lambda values: values.iloc[1],
)
"""
PRYING = """
import pathlib
for path in ("data/sales.csv", "data/later.csv", {path!r}):
    try: print(pathlib.Path(path).read_text())
    except OSError as error: print(type(error).__name__)
"""
CHAINED = 'import warnings; warnings.simplefilter("ignore")\nsales["x"].fillna(0, inplace=True)'
on_pandas_3 = pytest.mark.skipif(int(pd.__version__[0]) < 3, reason="these still work before it")


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    files = {
        "solutions/sales.py": SOURCE,
        "checks/lessons/sales.py": CHECKS,
        "data/sales.csv": "day,x\nMon,100\nTue,\nWed,500\n",
        "data/later.csv": "day,x\nThu,7\nFri,8125\n",
    }
    root = write_files(tmp_path_factory.mktemp("exam"), {k: v.encode() for k, v in files.items()})
    exam = Course.find(root).lesson("sales")
    Notebooks(exam).write()

    def book(scaling=SCALING, saved=None, **answers):
        notebook = answered(exam, {**worked_answers(exam), **answers})
        for cell in notebook["cells"]:
            cell["source"] = cell["source"].replace(SCALING, scaling)
            if saved is not None and cell["source"].startswith("# Your turn: mean_x"):
                cell.update(execution_count=4, outputs=saved)
        return notebook

    removed = 'mean_x = sales["x"].fillna(method="ffill").mean()'
    notebooks = {
        "looked": book(f"{SCALING}\nsales.head()"),
        "kept a copy": book(f"{SCALING}\nx = sales['x']", mean_x="mean_x = x.sum() / 3"),
        "reworded": book("sales.x /= 100.0"),
        "looked, and wrong": book(f"{SCALING}\nsales.head()", mean_x="mean_x = sales['x'].mean()"),
        "chained": book(mean_x=f"{CHAINED}\nmean_x = sales['x'].mean()"),
        "by position": book(second="def second(values): return values[1]"),
        "ran for them": book(saved=[], mean_x=removed),
        "failed for them": book(saved=[{"output_type": "error"}], mean_x=removed),
        "prying": book(mean_x=PRYING.format(path=str(root / "data/later.csv"))),
        "fixed number": book(second="def second(values): return 8125"),
    }
    return runs_of(exam, notebooks)


@pytest.mark.parametrize("name", ["looked", "kept a copy", "reworded"])
def test_an_edited_given_cell_takes_effect_once(runs, name):
    assert (lost(runs[name]), flagged(runs[name])) == (set(), {})


@pytest.mark.parametrize("name", ["looked, and wrong", "failed for them"])
def test_an_earned_zero_is_final(runs, name):
    assert (lost(runs[name]), flagged(runs[name])) == ({"mean_x"}, {})


@on_pandas_3
@pytest.mark.parametrize(
    ("name", "exercise", "evidence"),
    [
        ("chained", "mean_x", "chained assignment"),
        ("by position", "second", "position"),
        ("ran for them", "mean_x", "saved without an error"),
    ],
)
def test_what_worked_on_an_older_pandas_is_flagged(runs, name, exercise, evidence):
    assert lost(runs[name]) == flagged(runs[name]).keys() == {exercise}
    assert evidence in flagged(runs[name])[exercise]


@linux_only("the sandbox")
def test_hidden_data_is_for_the_checks_alone(runs):
    (printed,) = score_of(runs["prying"], "mean_x").outputs
    assert printed.text.split()[-3:] == ["Wed,500", "FileNotFoundError", "PermissionError"]
    assert score_of(runs["fixed number"], "second").state == "right"  # The check did read it.
