"""One mistake costs one exercise, and a zero that is not plainly earned is flagged."""

import base64
import dataclasses
import json

import pytest

from benchmarks.classes import answered, made_up_class, worked_answers
from handins import LESSON, RIGHT, Notebook
from regression_lab.notebook import markers
from running import flagged, lost, runs_of, score_of
from support import COURSE, HAS_SANDBOX

pytestmark = pytest.mark.xdist_group("earned zeros")

(ESSAY,) = LESSON.points.keys() - RIGHT.keys()
PIXEL = base64.b64encode(b"\x89PNG" + bytes(90_000)).decode()
CASES = {}


def book(**answers):
    """With one plainly wrong answer at the end, which must be neither mended nor flagged."""
    return Notebook(**{ESSAY: "The trend model.", "which_split": "which_split = 'a'", **answers})


def case(name, notebook, loses=(), **doubts):
    CASES[name] = (notebook, {"which_split", *loses, *doubts}, doubts)


def above(name, *sources, **answers):
    notebook = book(**answers)
    for source in sources:
        notebook.insert(notebook.answer(name), source)
    return notebook


def below(name, *sources, **answers):
    notebook = book(**answers)
    for source in reversed(sources):
        notebook.insert(notebook.check(name) + 1, source)
    return notebook


def given_edited(old, new, **answers):
    notebook = book(**answers)
    cell = notebook.cells[notebook.at(old)]
    cell["source"] = cell["source"].replace(old, new)
    return notebook


def saved_as_passed(notebook, name, count=None):
    verdict = {"regression_lab": {"exercise": name, "state": "right"}}
    cell = notebook.cells[notebook.check(name)]
    cell.update(outputs=[{"metadata": verdict}], execution_count=count)
    return notebook


UNFITTED = {"week_model": "week_model = LinearRegression()"}
FIT = 'week_model.fit(week[["is_weekend"]], week["tickets"])'
CHECK = 'check("week_model", week_model)'
HELPED = {"mse": "def size(r): return abs(r)\ndef mse(a, p): return np.mean(size(a - p))"}

case("mend in place", below("week_model", f"{FIT}\n{CHECK}", **UNFITTED))
case("mend, then a check cell", below("week_model", FIT, CHECK, **UNFITTED))
case("mend on one line", below("week_model", f"{FIT}; {CHECK}", **UNFITTED))
case("mend unchecked", below("week_model", FIT, **UNFITTED), week_model="below its check")
case(
    "mend that fails",
    below("week_model", "week_model.n_jobs = 1", CHECK, **UNFITTED),
    ["week_model"],
)
ALIASED = {"week_model": "line = LinearRegression()\nweek_model = line"}
by_alias = below("week_model", FIT.replace("week_model", "line"), **ALIASED)
case("mend under another name", by_alias, week_model="below its check")
stub_kept = book(long_ride=f"{RIGHT['long_ride']}\nlong_ride = ...")
case("starter left below the answer", stub_kept, long_ride="more than once")
case("helper again", below("mse", 'def size(r): return r**2\ncheck("mse", mse)', **HELPED))
case("helper again, unchecked", below("mse", "size = np.square", **HELPED), mse="below its check")
went_back_up = saved_as_passed(below("week_model", FIT, **UNFITTED), "week_model", count=9)
went_back_up.cells[went_back_up.check("week_model") + 1]["execution_count"] = 8
case("mend, then the check above", went_back_up)
guesses = saved_as_passed(
    below("long_ride", *(f"long_ride = '{x}'" for x in "cd"), long_ride="long_ride = 'a'"),
    "long_ride",
    count=9,
)
for offset in (1, 2):
    guesses.cells[guesses.check("long_ride") + offset]["execution_count"] = offset
case("every option in turn", guesses, long_ride="changed before its last check")

SPLIT = "from sklearn.model_selection import train_test_split\ntrain, test = train_test_split(data)"
case("rebound", book(trend_model=f"{SPLIT}\n{RIGHT['trend_model']}"), ["trend_model"])
case("shuffled", book(past="tickets = tickets.sample(frac=1)\npast = tickets[:669]"), ["past"])
case("sorted in place", above("past", "tickets.sort_values('tickets', inplace=True)"))
case("through an alias", above("season_mae", "mine = [SEASON]", "mine[0].remove('is_weekend')"))
case("through a view", above("guess_residuals", "some = fare[:3]", "some[0] = 0"))
case("through a function", above("past", "def f():\n    tickets['tickets'] *= 2", "f()"))
case("global", above("constant_mae", "def f():\n    global test\n    test = train", "f()"))
case("deleted", above("constant_mae", "del train"))
case("library rebound", above("mse", "np = LinearRegression = 5"))
case("library patched", above("mse", "np.mean = 5"))
case(
    "built-in rebound",
    book(fare_12km="sum = 25.6\nfare_12km = sum", mse_other="mse_other = sum([7])"),
)
case("data overwritten", above("fare_12km", "open('data/daily_tickets.csv', 'w').write('date')"))
case("another folder", above("fare_12km", "%cd data"))
case("given cell edited", given_edited("tickets.head(7)", "tickets.head(14)"))
case(
    "harm, and a cell that prepares",
    above(
        "constant_mae",
        "train = train.assign(n=train['tickets'])",
        past=f"{RIGHT['past']}\ntickets['tickets'] = 0",
        constant_mae="constant_mae = (test['tickets'] - train['n'].mean()).abs().mean()",
    ),
)
case(
    "harm, and an earlier answer that prepares",
    book(
        past=f"{RIGHT['past']}\ntickets['n'] = tickets['tickets']\ntickets = tickets[::-1]",
        constant_mae="constant_mae = (test['n'] - train['n'].mean()).abs().mean()",
    ),
    constant_mae="an earlier cell changed",
)
case(
    "stopped before it filled a list",
    above(
        "fare_12km",
        "rates = []\ndef fill(): rates.append(1.8)",
        "exit()\nfill()",
        fare_12km="fare_12km = 4 + sum(rates) * 12",
    ),
    fare_12km="ended the Python process",
)
case("awaits", book(past=f"import asyncio\nawait asyncio.sleep(0)\n{RIGHT['past']}"))
case(
    "harm, and a wrong answer",
    above("constant_mae", "test = train", constant_mae="constant_mae = test['tickets'].mean()"),
    ["constant_mae"],
)
case(
    "harm within the answer",
    book(constant_mae=f"test = train\n{RIGHT['constant_mae']}", past=f"{RIGHT['past']}\ndel km"),
    ["constant_mae"],
)
case(
    "builds on a wrong answer",
    book(mse="def mse(a, p): return 1", mse_other="mse_other = mse(actual, 33 - 22 * weekend)"),
    ["mse"],
    mse_other="builds on the answer to mse",
)

OLS = "smf.ols('tickets ~ is_weekend', week).fit().params.iloc[0]"
case(
    "statsmodels",
    book(fare_12km="import statsmodels.api as sm\nfare_12km = sm.add_constant([25.6, 0])[0, 1]"),
)
case("formula", book(mse_other=f"import statsmodels.formula.api as smf\nmse_other = {OLS} - 25"))
case("seaborn", book(past=f"import seaborn as sns\nsns.regplot(x=km, y=fare)\n{RIGHT['past']}"))
case("name in a string", book(long_ride="long_ride = 'abc'[len(pd.eval('ends'))]"))
case("user's name", book(past=f"import getpass\nme = getpass.getuser()\n{RIGHT['past']}"))
case("a million prints", book(past=f"for n in range(10**6): print(n)\n{RIGHT['past']}"))
case(
    "surrogates",
    book(past="print('\\ud800'); raise ValueError('\\udfff')", pattern="pattern = '\\ud800'"),
    ["past", "pattern"],
)
case("command's output", book(past=f"files = !ls\nfiles[0]\n{RIGHT['past']}"), past="shell command")
case("command alone", book(past="!pip install x\npast = tickets"), ["past"])
case("keyboard", book(fare_12km="fare_12km = 4 + 1.8 * float(input())"), fare_12km="input()")
for name, halfway in {
    "module": "import not_installed\nrate = not_installed.rate",
    "path": "rate = float(open('/content/rate.txt').read())",
    "colab": "from google.colab import userdata\nrate = float(userdata.get('rate'))",
    "exit": "exit()\nrate = 1.8",
}.items():
    notebook = above(
        "fare_12km", f"rate = 1\n{halfway}", "price = rate", fare_12km="fare_12km = 4 + price * 12"
    )
    case(f"own cell stops at {name}", notebook, fare_12km="depends on the cell 'rate = 1'")
case(
    "function needs a module",
    book(mse="def mse(a, p):\n    import not_installed\n    return not_installed.mse(a, p)"),
    mse="ModuleNotFoundError",
)
case(
    "set further down",
    below("fare_12km", "rate = 1.8", fare_12km="fare_12km = 4 + rate * 12"),
    fare_12km="`rate`",
)
case("typo", book(fare_12km="fare_12km = 4 + rate * 12"), ["fare_12km"])
case(
    "saved as passed", saved_as_passed(book(past="past = tickets"), "past"), past="saved as passed"
)
case("blank in a sum", book(fare_12km="rate = ...\nfare_12km = 4 + rate * 12"), ["fare_12km"])
case(
    "talk of an ellipsis",
    book(fare_12km="raise ValueError('ellipsis')", pattern="pattern = 'MemoryError'"),
    ["fare_12km", "pattern"],
)
case(
    "memory held by an earlier cell",
    above(
        "past",
        "hoard = np.empty(800 * 2**20, 'b')",
        past=f"np.empty(400 * 2**20, 'b')\n{RIGHT['past']}",
    ),
    past="earlier cells held",
)
if not HAS_SANDBOX:  # Elsewhere memory is polled, and what is never touched is not seen.
    del CASES["memory held by an earlier cell"]

pictured = book(
    **{ESSAY: f"![a](attachment:my%20chart.png) ![b](data:image/png;base64,{PIXEL}) $x$"}
)
pictured.cells[pictured.at("**Your answer**")]["attachments"] = {
    "my chart.png": {"image/png": PIXEL}
}
case("pictures", pictured)


@pytest.fixture(scope="module")
def runs():
    return runs_of(LESSON, {name: notebook for name, (notebook, _, _) in CASES.items()})


@pytest.mark.parametrize("name", CASES)
def test_what_is_lost_and_what_is_flagged(runs, name):
    _, loses, doubts = CASES[name]
    found = flagged(runs[name])
    assert (lost(runs[name]), found.keys()) == (loses, doubts.keys()), (found, runs[name].notes)
    assert all(doubts[exercise] in doubt for exercise, doubt in found.items()), found
    assert not runs[name].interrupted


def test_causes_do_not_rest_on_words(runs):
    assert score_of(runs["blank in a sum"], "fare_12km").state == "blank"
    assert "ValueError" in score_of(runs["talk of an ellipsis"], "fare_12km").message
    assert runs["talk of an ellipsis"].notes == []


def test_a_mended_score_says_so(runs):
    assert any("yearly_growth is right on the lesson's own" in n for n in runs["rebound"].notes)


def test_no_lone_surrogate_comes_out(runs):
    text = json.dumps(dataclasses.asdict(runs["surrogates"]), ensure_ascii=False)
    assert "ValueError" in text.encode().decode()


def test_written_answer_carries_its_pictures_whole(runs):
    address = f"data:image/png;base64,{PIXEL}"
    assert score_of(runs["pictures"], ESSAY).answer == f"![a]({address}) ![b]({address}) $x$"


def test_chart_mended_in_place():
    lesson, name = next(
        (lesson, name)
        for lesson in COURSE.lessons
        for name, exercise in lesson.load().exercises.items()
        if type(exercise.kind).__name__ == "Plot"
    )
    answers = worked_answers(lesson)
    bare = answered(lesson, {**answers, name: f"{answers[name]}\n{name}.set(xlabel='')"})
    at = next(i for i, c in enumerate(bare["cells"]) if c["source"] == markers.check_source(name))
    mend = {"cell_type": "code", "source": f"{name}.set(xlabel='x')\n{markers.check_source(name)}"}
    mended = {**bare, "cells": [*bare["cells"][: at + 1], mend, *bare["cells"][at + 1 :]]}
    runs = runs_of(lesson, {"bare": bare, "mended": mended})
    assert [score_of(runs[key], name).state for key in ("bare", "mended")] == ["wrong", "right"]
    assert flagged(runs["mended"]) == {}


def test_two_lessons_in_one_notebook_score_as_each_alone():
    lessons = [LESSON, COURSE.lesson("6")]
    alone = [next(made_up_class(lesson, 1, seed=5))[1] for lesson in lessons]
    first, second = (notebook["cells"] for notebook in alone)
    no_setup = [cell for cell in second if not markers.is_setup(cell["source"])]
    joined = {"in order": first + second, "reversed": second + first, "one setup": first + no_setup}
    for lesson, notebook in zip(lessons, alone, strict=True):
        notebooks = {key: {**notebook, "cells": cells} for key, cells in joined.items()}
        runs = runs_of(lesson, {"alone": notebook, **notebooks})
        assert 0 < len(lost(runs["alone"])) < len(lesson.points)
        assert all(run.scores == runs["alone"].scores for run in runs.values())
