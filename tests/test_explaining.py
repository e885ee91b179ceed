"""What a learner is told in a real kernel, on the newest IPython and on Colab's."""

import pytest

from benchmarks.answers import code_cell, play, words_in
from benchmarks.classes import worked_answers
from regression_lab.build.execution import execute, verdicts
from regression_lab.notebook import markers
from support import COURSE, FIRST

pytestmark = pytest.mark.xdist_group("explaining")

LESSON = COURSE.lesson(FIRST)
RIGHT = worked_answers(LESSON)
FIT = "week_model = LinearRegression().fit"
# Each raises, at an exercise of lesson 1, and must be told this.
ERRORS = [
    ("long_ride", "long_ride = c", 'needs quotes: `"c"`'),
    ("fare_12km", "fare_12km = 4 + 1.8 × 12", "does not know `×`"),
    ("fare_12km", "fare_12km = (4 + 1.8 * 12", "brackets do not pair up"),
    ("fare_12km", "fare_12km = 4 + 1.8(12)", "To multiply, write `*`"),
    ("guess_residuals", "guess_residuals = fares - 4", "Did you mean `fare`?"),
    ("guess_residuals", "guess_residuals = fare - (4 + 1.8 * [2, 3])", "plain list"),
    ("guess_residuals", "guess_residuals = fare - km[:3]", "shape (6,) and the other (3,)"),
    ("mse_other", "mse_other = ((actual - 33.5) ^ 2).mean()", "`^` is not a power"),
    ("mse_other", "mse_other = mean(actual)", "numpy has `np.mean`"),
    ("mse_other", "mse_other = actual.mean - 3", "Put `()` after its name"),
    ("mse_other", "mse_other = is_weekend * 2", "is a column, not a variable"),
    ("week_model", f'{FIT}(week["is_weekend"], actual)', "two pairs of brackets"),
    ("week_model", f'{FIT}(week[["weekday"]], actual)', "column of text"),
    ("week_model", f'{FIT}(tickets[["is_weekend"]], actual)', "730 rows and the other 7"),
    ("week_model", f'{FIT}(week[["Is_Weekend"]], actual)', "Did you mean `is_weekend`?"),
    ("week_model", f'{FIT}(week["is_weekend", "month"], actual)', "two pairs of brackets"),
    ("week_model", 'week_model = LinearRegression.fit(week[["month"]], actual)', "is the class"),
    ("week_model", "week_model = LinearRegression().coef_", "until it is fitted"),
    ("past", 'past = tickets[tickets["month"] < 5 and tickets["month"] > 1]', "use `&` or `|`"),
    ("past", 'past = tickets[tickets["date"] < 2026]', "Write it in quotes"),
    ("constant_mae", 'constant_mae = test["tickets"][0]', "use `.iloc`"),
    ("constant_mae", 'constant_mae = test["tickets"].to_numpy().abs()', "Use `np.abs(...)`"),
    ("season_features", 'season_features = train.drop("tickets")', 'drop(columns="tickets")'),
    ("by_month", "by_month = season.predict(test[MONTHS])", "that it was fitted on"),
    ("trend_model", 'trend_model = train[SEASON + "days"]', "Put the name in one too"),
    ("recent_means", 'def recent_means(history):\n    return history["ticket"]', "mean `tickets`?"),
    (
        "mse",
        "def mse(actual, predicted):\n    miss = actual - predicted\nreturn miss",
        "indentation",
    ),
    ("yearly_growth", 'yearly_growth = slopes["days"](365)', "To multiply"),
    ("constant_mae", "constant_mae = abs(test.tickets - train.tickets.mean).mean()", "One change"),
]
RESULTS = [
    ("mse", "def mse(actual, predicted):\n    return actual - predicted", "square these"),
    ("mse_other", "mse_other = ((actual - (33 - 22 * weekend)) ^ 2).mean()", "^"),
    ("past", 'past = tickets[tickets["date"] > "2026-05-01"]', "after the cut-off"),
    ("mse_other", "mse_other = mse(actual, 33 - 22 * actual)", "is used where `weekend` belongs"),
    (
        "yearly_growth",
        'yearly_growth = slopes[["is_weekend", "days"]] * 365',
        'One change makes your code pass: write `slopes["days"]` in place of',
    ),
    (
        "by_month",
        "by_month = (test.tickets - season.predict(test[SEASON])).groupby(test.is_weekend).mean()",
        "is_weekend",
    ),
    (
        "mse",
        "def mse(a, p):\n    for x, y in zip(a, p):\n        return (x - y) ** 2",
        "`return` is inside the loop",
    ),
    ("recent_means", "def recent_means(history):\n    return test.tickets", "notebook's `test`"),
]
PASSES = [
    (
        "week_model",
        "import statsmodels.api as sm\nweek_model = sm.OLS(actual, sm.add_constant(weekend)).fit()",
    ),
    (
        "week_model",
        "import statsmodels.formula.api as smf\n"
        "week_model = smf.ols('tickets ~ is_weekend', week).fit()",
    ),
    (
        "trend_model",
        'trend_model = LinearRegression().fit(train[["days", *SEASON[::-1]]].values, '
        "train.tickets)",
    ),
    ("past", f"{RIGHT['past']}.reset_index()"),
    ("pattern", 'pattern = "B. The shop is getting busier"'),
]


@pytest.fixture(scope="module")
def told(python):
    answers = [case[:2] for case in (*ERRORS, *RESULTS, *PASSES)]
    return dict(zip(answers, play(FIRST, answers, python), strict=True))


@pytest.mark.parametrize(("name", "source", "cause"), ERRORS, ids=range(len(ERRORS)))
def test_an_error_gets_its_cause_and_the_learners_own_line(told, name, source, cause):
    found = told[name, source]
    assert (found.state, cause in found.words) == ("wrong", True), found.words
    assert source.split("\n")[-1].strip() in found.words
    assert len(found.words.rpartition("This cell stopped")[2].split("\n")) < 12


@pytest.mark.parametrize(("name", "source", "cause"), RESULTS, ids=range(len(RESULTS)))
def test_a_wrong_result_gets_a_true_cause(told, name, source, cause):
    found = told[name, source]
    assert (found.state, cause in found.words) == ("wrong", True), found.words
    assert "These are the squares" not in found.words


@pytest.mark.parametrize("answer", PASSES, ids=range(len(PASSES)))
def test_another_form_of_the_right_answer_passes(told, answer):
    assert told[answer].state == "right", told[answer].words


def test_a_session_with_its_stumbles(python):
    def answer(name, source):
        return f"{markers.answer_heading(name)}\n{source}"

    def given_before(name):
        cells = LESSON.cells[: [cell.name for cell in LESSON.cells].index(name)]
        return [c.source for c in cells if c.role == "given" and "ax" not in c.source]

    check = markers.check_source
    grow = (
        'SEASON.append("days")\ntrend_model = LinearRegression().fit(train[SEASON], train.tickets)'
    )
    noisy = "def mse(actual, predicted):\n    print('mine', len(actual))\n    return actual.abs()"
    steps = {
        "setup": [LESSON.setup],
        "too early": [answer("guess_residuals", RIGHT["guess_residuals"])],
        "given": given_before("trend_model"),
        "never run": [check("long_ride")],
        "passed": [answer("fare_12km", RIGHT["fare_12km"]), 'check("fare_12km")'],
        "stale": [answer("fare_12km", "fare_12km = 4 + oops"), check("fare_12km")],
        "unreadable": ["fare_12km = 25.6", "fare_12km = 4 + 1.8 12", check("fare_12km")],
        "set first": [answer("fare_12km", "fare_12km = 25.6\noops"), check("fare_12km")],
        "skipped": [
            LESSON.starters["mse"],
            answer("mse_other", "mse_other = mse(actual, 33 - 22 * weekend)"),
            check("mse_other"),
        ],
        "function": [answer("mse", noisy), check("mse")],
        "example": ['print([type(each).__name__ for each in example("mse")])'],
        "once": [answer("trend_model", grow), check("trend_model")],
        "twice": [answer("trend_model", grow), answer("trend_model", RIGHT["trend_model"])],
        "changed": [check("trend_model")],
        "restored": [
            "restore()",
            answer("trend_model", RIGHT["trend_model"]),
            check("trend_model"),
        ],
        "rebound": [
            "train = data",
            answer("trend_model", RIGHT["trend_model"]),
            check("trend_model"),
        ],
        "progress": ["progress()"],
    }
    sources = [source for each in steps.values() for source in each]
    ran = iter(execute([{**code_cell(s), "id": f"c{n}"} for n, s in enumerate(sources)], python))
    cells = {step: [next(ran) for _ in each] for step, each in steps.items()}
    said = {step: (*verdicts(each).values(), words_in(each)) for step, each in cells.items()}
    for step, state, words in [
        ("too early", None, "in a cell that has not run yet"),
        ("never run", "blank", "Run the cell with your answer first"),
        ("passed", "right", "Check passed"),
        ("stale", "wrong", "no new value"),
        ("unreadable", "wrong", "no new value"),
        ("set first", "right", "Check passed"),
        ("skipped", "blank", "uses `mse`, which is still blank"),
        ("function", "wrong", "at `return actual.abs()`"),
        ("function", "wrong", "Your function printed:\nmine "),
        ("function", "wrong", 'mse(*example("mse"))'),
        ("example", None, "['ndarray', 'ndarray']"),
        ("once", "right", "`SEASON` is not as the lesson has it"),
        ("restored", "right", "Back as the lesson made them: `SEASON`"),
        ("rebound", "wrong", "`train` is not as the lesson has it"),
        ("progress", None, "After a restart"),
        ("progress", None, "1 to write in words"),
    ]:
        assert words in said[step][-1], (step, said[step])
        assert said[step][:-1] == ((state,) if state else ()), (step, said[step])
    # Older releases of scikit-learn can fit on a repeated column, and then the answer is right.
    assert "`SEASON` is not as the lesson has it" in said["changed"][-1]
    assert "has seen May and June" not in said["rebound"][-1]
    box, error = cells["stale"][0]["outputs"]
    assert "Traceback" in box["data"]["text/html"].partition("<details")[2]
    assert error["traceback"] == ["NameError: name 'oops' is not defined"]


def test_the_search_for_a_slip_prints_nothing():
    (told,) = play(
        "7", [("forecasts_for_2030", "forecasts_for_2030 = [400.5, 401.5, 402.5, 403.5]")]
    )
    assert told.state == "wrong" and told.words.strip().startswith("Not right yet")
    assert "DLASCL" not in told.words
