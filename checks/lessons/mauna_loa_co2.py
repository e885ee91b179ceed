"""Lesson 7: season, trend and extrapolation in the Mauna Loa CO₂ record."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures
from sklearn.tree import DecisionTreeRegressor

from checks.authoring import Features, Function, Lesson, Mistake, Number, Plot, Points, Values

lesson = Lesson(data=["co2.csv"])

STARTS = (1990, 1993, 1997)
HORIZON = 5


@cache
def weeks() -> Any:
    table = lesson.read_csv("co2.csv", parse_dates=["date"])
    year = table["date"].dt.year + (table["date"].dt.day_of_year - 1) / 365.25
    return table.assign(year=year, t=year - 1970)


def before(year: int) -> Any:
    return weeks()[weeks()["year"] < year]


def measured(start: int, end: int) -> Any:
    return weeks()[weeks()["year"].between(start, end, inclusive="left")].dropna()


def train() -> Any:
    return measured(1958, 1980)


def validation() -> Any:
    return measured(1980, 1990)


def waves(t: Any, cycles: tuple[float, ...] = (1, 2)) -> Any:
    return np.column_stack([f(2 * np.pi * n * t) for n in cycles for f in (np.sin, np.cos)])


def features(rows: Any, powers: tuple[int, ...], seasonal: bool = True) -> Any:
    trend = [rows["t"] ** power for power in powers]
    return np.column_stack([*trend, waves(rows["t"])] if seasonal else trend)


def fitted(rows: Any, powers: tuple[int, ...], seasonal: bool = True) -> Any:
    return LinearRegression().fit(features(rows, powers, seasonal), rows["co2"])


def forecast(history: Any, future: Any, powers: tuple[int, ...], seasonal: bool = True) -> Any:
    return fitted(history.dropna(), powers, seasonal).predict(features(future, powers, seasonal))


def _gaps(rows: Any) -> Any:
    return rows["co2"].isna().groupby(rows["date"].dt.year)


lesson.exercise(
    "gaps_per_year",
    Values(labelled=True),
    reference=lambda: _gaps(before(1990)).sum(),
    also_right=[lambda: _gaps(before(1990)).sum().loc[lambda counts: counts > 0]],
    hints=[
        "`.isna()` marks each missing value as True, and a sum counts the Trues.",
        'The column `year` has fractions. Group by `record["date"].dt.year` instead.',
    ],
    mistakes=[
        Mistake(
            "measured weeks counted",
            lambda: _gaps(before(1990).dropna()).size(),
            "These are the weeks that do have a measurement: `count` skips NaN. Count the others.",
        ),
        Mistake(
            "all weeks counted",
            lambda: _gaps(before(1990)).size(),
            "These are all the weeks of each year. `count` counts False too; `sum` does not.",
        ),
        Mistake(
            "shares, not counts",
            lambda: _gaps(before(1990)).mean(),
            "These are the shares of weeks that are missing. The task asks how many.",
        ),
        Mistake(
            "no gap found",
            lambda: _gaps(before(1990)).sum() * 0,
            "This finds no gaps. NaN equals nothing, not even NaN, so `==` cannot find it.",
        ),
        Mistake(
            "gaps skipped by count",
            lambda: _gaps(before(1990)).sum().loc[lambda counts: counts > 0] * 0,
            "These are the right years, but `count` skips NaN. `size` counts every row.",
        ),
        Mistake(
            "years rounded",
            lambda: before(1990)["co2"].isna().groupby(before(1990)["year"].round()).sum(),
            "Rounding moves the second half of each year into the next. Use the date's own year.",
        ),
        Mistake(
            "labelled by dates",
            lambda: before(1990).set_index("date")["co2"].isna().resample("YE").sum(),
            "The counts are right, but their labels are dates. Label them with whole years.",
        ),
        Mistake(
            "grouped by fractional year",
            lambda: before(1990)["co2"].isna().groupby(before(1990)["year"]).sum(),
            "`year` has a fraction, so every week is a group of its own. Group by whole years.",
        ),
        Mistake(
            "one total",
            lambda: before(1990)["co2"].isna().sum(),
            "This is the total. Split it by calendar year.",
        ),
    ],
    takeaway="The gaps are not spread evenly: most are in the early years.",
)


def _slope(rows: Any) -> Any:
    return fitted(rows, (1,), seasonal=False).coef_[0]


lesson.exercise(
    "rise_per_year",
    Number(decimals=2),
    reference=lambda: _slope(train()),
    starter=lambda: _slope(before(1980).fillna(0)),
    hints=[
        "What does the first line claim about the air in a week with no measurement?",
        "A week with no target has nothing to teach the model. pandas can leave such rows out.",
    ],
    mistakes=[
        Mistake(
            "gaps filled with the mean",
            lambda: _slope(before(1980).fillna({"co2": train()["co2"].mean()})),
            "A typical value is too high for the early years, where most gaps are, so it "
            "flattens the line. Do not invent values.",
        ),
        Mistake(
            "gaps filled from neighbours",
            lambda: _slope(before(1980).ffill()),
            "Filling from nearby weeks comes close, but still treats guesses as measurements. "
            "Fit on the measured weeks alone.",
        ),
        Mistake(
            "validation years included",
            lambda: _slope(measured(1958, 1990)),
            "The gaps are dealt with, but this line has seen the 1980s. Start from `early`.",
        ),
        Mistake(
            "the intercept",
            lambda: fitted(train(), (1,), seasonal=False).intercept_,
            "This is the intercept, the line's level in 1970. The rise per year is its slope.",
        ),
    ],
    takeaway="A zero is a measurement. A few dozen false ones had more than tripled the slope.",
)


def _line(rows: Any) -> Any:
    return forecast(train(), rows, (1,), seasonal=False)


def _line_residuals(rows: Any) -> Any:
    return rows["co2"] - _line(rows)


lesson.exercise(
    "co2_residual_chart",
    Plot(),
    reference=lambda: Points(train()["year"], _line_residuals(train())),
    # matplotlib places a date at its number of days since 1970.
    also_right=[
        lambda: Points((train()["date"] - pd.Timestamp(0)).dt.days, _line_residuals(train()))
    ],
    hints=[
        "`line` was fitted on the column `t`, so it needs that column to predict. The chart's "
        "horizontal axis can still show `year`.",
        "`fig, co2_residual_chart = plt.subplots()` makes the chart. Draw on it with `.plot` or "
        "`.scatter`, and label it with `.set`.",
    ],
    mistakes=[
        Mistake(
            "predicted minus actual",
            lambda: Points(train()["year"], -_line_residuals(train())),
            "The chart is upside down: a residual is actual − predicted.",
        ),
        Mistake(
            "t across",
            lambda: Points(train()["t"], _line_residuals(train())),
            "The residuals are right. Put `year` across, so that a reader can see the dates.",
        ),
        Mistake(
            "predictions across",
            lambda: Points(_line(train()), _line_residuals(train())),
            "The predictions run across. Use `year`, to see when the line misses.",
        ),
        Mistake(
            "measurements, not residuals",
            lambda: Points(train()["year"], train()["co2"]),
            "These are the measurements. Subtract the line's predictions from them.",
        ),
        Mistake(
            "the validation years",
            lambda: Points(validation()["year"], _line_residuals(validation())),
            "These are the 1980s. Draw the weeks in `train`.",
        ),
    ],
    takeaway="That is no shapeless cloud. A high R² can hide a great deal.",
)

lesson.choice(
    "behind_the_swing",
    right="d",
    reasons={
        "a": "Compare the swings around 1960, 1968 and 1979. Are they centred at the same height?",
        "b": "A rise that slows would put the data below the line at both ends, and above it in "
        "the middle.",
        "c": "Least squares has already found the best slope. A wrong one would tilt the "
        "residuals from one end to the other, not bend them.",
        "d": "The data lies above the line at both ends and below it in the middle. So it starts "
        "flatter than the line and finishes steeper.",
    },
)

lesson.exercise(
    "season_waves",
    Function(
        lambda: {
            "times within two years": (np.linspace(0.03, 1.9, 17),),
            "times before and after 1970": (np.linspace(-11.3, 24.9, 23),),
        },
        Features(),
    ),
    reference=lambda: waves,
    forms=[
        lambda: lambda t: pd.DataFrame(waves(t % 1, (2, 1)), columns=list("abcd")),
        lambda: lambda t: waves(t + 1970).tolist(),
    ],
    hints=[
        "`np.sin` and `np.cos` repeat each time that their input grows by `2 * np.pi`. To repeat "
        "twice as often, the input must grow twice as fast.",
        "Make four arrays, and stand them side by side with `np.column_stack([...])` or "
        "`pd.DataFrame({...})`.",
    ],
    mistakes=[
        Mistake(
            "2π left out",
            lambda: lambda t: waves(t / (2 * np.pi)),
            "sin(t) takes more than six years to repeat. Scale `t` so that a year is a full turn.",
        ),
        Mistake(
            "a pair that takes two years",
            lambda: lambda t: waves(t / 2),
            "One pair takes two years to repeat. A full turn is 2π, and the second pair should "
            "turn twice as fast as the first, not half as fast.",
        ),
        Mistake(
            "only the yearly pair",
            lambda: lambda t: waves(t, (1,)),
            "There is only a once-a-year pair here. For the second pair, the angle inside the "
            "sine and cosine must turn twice as fast.",
        ),
        Mistake(
            "degrees, not radians",
            lambda: lambda t: waves(t * 360 / (2 * np.pi)),
            "numpy measures angles in radians, so a full turn is 2π and not 360.",
        ),
        Mistake(
            "waves as rows",
            lambda: lambda t: waves(t).T,
            "Each wave is a row here. Stand them up as columns, with one row for each time.",
        ),
    ],
    takeaway="Four columns draw a smooth season that a column for each month could not.",
)


def _learned_from_all_products(history: Any, future: Any) -> Any:
    model = make_pipeline(PolynomialFeatures(2), LinearRegression())
    return model.fit(features(history, (1,)), history["co2"]).predict(features(future, (1,)))


def _with_year_squared() -> Any:
    """What a solver makes of it if, like newer scikit-learn, it drops the faintest direction."""
    past, future = (features(r.assign(t=r["year"]), (1, 2)) for r in (train(), validation()))
    centre, level = past.mean(axis=0), train()["co2"].mean()
    slopes = np.linalg.lstsq(past - centre, train()["co2"] - level, rcond=1e-6)[0]
    return (future - centre) @ slopes + level


lesson.exercise(
    "eighties_forecast",
    Values(decimals=2),
    reference=lambda: forecast(train(), validation(), (1, 2)),
    hints=[
        "The model needs six columns, and `train` has five of them. Whatever you add to `train` "
        "you must add to `validation` too.",
        "`rows.assign(name=...)` gives a copy of a table with one more column. Fit on the six "
        "columns of one table, and predict from the same six of the other.",
    ],
    mistakes=[
        Mistake(
            "no bend",
            lambda: forecast(train(), validation(), (1,)),
            "This is the straight baseline again. Is the square among the columns? It is "
            "written `** 2`.",
        ),
        Mistake(
            "waves left out",
            lambda: forecast(train(), validation(), (1, 2), seasonal=False),
            "The trend is right, but there is no season. Keep the four waves.",
        ),
        Mistake(
            "square in place of t",
            lambda: forecast(train(), validation(), (2,)),
            "With the square alone, the trend must be flat in 1970. Keep `t` beside it.",
        ),
        Mistake(
            "waves squared too",
            lambda: _learned_from_all_products(train(), validation()),
            "This squares the waves too, and multiplies the columns in pairs. Square `t` alone.",
        ),
        Mistake(
            "fitted on validation",
            lambda: forecast(validation(), validation(), (1, 2)),
            "This model learned from the very weeks that it forecasts. Fit it on `train`.",
        ),
        Mistake(
            "fitted on all years",
            lambda: forecast(before(1990), validation(), (1, 2)),
            "This model has seen the 1980s, so it is not forecasting them. Fit it on `train`.",
        ),
        Mistake(
            "training years predicted",
            lambda: forecast(train(), train(), (1, 2)),
            "These are predictions for the training weeks. Predict those in `validation`.",
        ),
        Mistake(
            "year squared",
            _with_year_squared,
            "The solver could not tell `year` from its square, and lost the bend. Use `t`.",
        ),
    ],
    points=2,
    takeaway="That is ten years of weekly forecasts, from six slopes and an intercept.",
)


def _rise(t_step: float, square_step: float, decimals: int = 12) -> Any:
    return fitted(train(), (1, 2)).coef_[:2].round(decimals) @ [t_step, square_step]


lesson.exercise(
    "rise_in_1989",
    Number(decimals=2),
    reference=lambda: _rise(1, 20**2 - 19**2),
    also_right=[lambda: _rise(1, 20**2 - 19**2, decimals=4)],
    hints=[
        "What is `t` on each of the two dates? The waves are the same on both, so they cancel.",
        "Each column adds its slope times the amount by which that column changes. How much "
        "does `t` change, and how much does its square?",
    ],
    mistakes=[
        Mistake(
            "slope of t alone",
            lambda: _rise(1, 0),
            "That slope is the rate in 1970 only. When `t` grows, its square grows too.",
        ),
        Mistake(
            "slopes added",
            lambda: _rise(1, 1),
            "This lets the square grow by 1. Square `t` on each date, and then subtract.",
        ),
        Mistake(
            "square alone",
            lambda: _rise(0, 20**2 - 19**2),
            "This is what the square adds. The column `t` adds its share too.",
        ),
        Mistake(
            "year in place of t",
            lambda: _rise(1, 1990**2 - 1989**2),
            "The model's clock is `t`, the years since 1970, and not the year itself.",
        ),
        Mistake(
            "rise since 1970",
            lambda: _rise(20, 20**2),
            "This is the whole rise since 1970. Take away the part up to the start of 1989.",
        ),
        Mistake(
            "rate at the start of the year",
            lambda: _rise(1, 2 * 19),
            "Close: this is the rate as 1989 begins, but it goes on growing through the year.",
        ),
    ],
    takeaway="That is nearly twice the slope of the straight line through the training years.",
)


def _trends_at(t: float, rows: Any, degrees: tuple[int, ...] = (1, 2, 3, 4)) -> Any:
    return [np.polyval(np.polyfit(rows["t"], rows["co2"], degree), t) for degree in degrees]


def _in_2030(powers: tuple[int, ...]) -> Any:
    return forecast(train(), pd.DataFrame({"t": [60.0]}), powers, seasonal=False)


lesson.exercise(
    "forecasts_for_2030",
    Values(decimals=0),
    reference=lambda: _trends_at(60, train()),
    forms=[lambda: [_in_2030(tuple(range(1, degree + 1))) for degree in (1, 2, 3, 4)]],
    hints=[
        "The trends know only `t`. What is `t` at the start of 2030?",
        "Loop over the four degrees. For each, fit to the `t` and `co2` of `train`, work out the "
        "trend at that one time, and add the result to a list.",
    ],
    mistakes=[
        Mistake(
            "year in place of t",
            lambda: _trends_at(2030, train()),
            "These are for t = 2030, which is the year 4000. `t` counts from 1970.",
        ),
        Mistake(
            "counted from 1980",
            lambda: _trends_at(50, train()),
            "These are for 2020. `t` counts from 1970, not from the end of the training years.",
        ),
        Mistake(
            "counted from 2000",
            lambda: _trends_at(30, train()),
            "These are for the year 2000. `t` counts from 1970.",
        ),
        Mistake(
            "degrees 0 to 3",
            lambda: _trends_at(60, train(), (0, 1, 2, 3)),
            "These are degrees 0 to 3: `range(4)` starts at 0.",
        ),
        Mistake(
            "degree 4 missing",
            lambda: _trends_at(60, train(), (1, 2, 3)),
            "The last trend is missing: `range` stops before its second number.",
        ),
        Mistake(
            "lower powers left out",
            lambda: [_in_2030((degree,)) for degree in (1, 2, 3, 4)],
            "Each trend has only its highest power. Degree 3 needs t, t² and t³ together.",
        ),
        Mistake(
            "fitted on all years",
            lambda: _trends_at(60, measured(1958, 1990)),
            "These trends have seen the 1980s too. Fit them to `train`.",
        ),
    ],
    takeaway="Print them. The data and the method are the same, and they are hundreds apart.",
)

lesson.choice(
    "decades_ahead",
    right="b",
    reasons={
        "a": "One more power never makes the squared training error worse, so that proves "
        "nothing. And look at what degree 4 says about 2030.",
        "b": "Far from the data, the highest power takes over, and the data barely pins it down. "
        "A forecast for 2030 needs to know about causes, such as how much fuel is burned.",
        "c": "That was one success, up to ten years out. It is no test of fifty, and nothing "
        "obliges the air to follow a parabola.",
        "d": "Nothing makes these errors balance. Add a fifth degree and the mean would move by "
        "more than a thousand ppm.",
    },
)

lesson.written(
    "reply_to_journalist",
    points=3,
    guide="One point each: (1) says what was tested, with the validation MAE in ppm and how many "
    "years ahead it reached; (2) says that 2030 is far outside that, and that trends which fit "
    "the past equally well disagree widely there; (3) notes that the model knows only the date, "
    "so it assumes that the causes, such as emissions, carry on as before.",
)

_LIFT = 25
_FAR = 10
# Two forecasts climb alike if they differ by fewer ppm than this over the five years.
_SAME_RISE = 0.4
# Even a smooth curve fitted to the test weeks themselves misses them by more than this.
_TOO_GOOD = 0.2


@cache
def _futures() -> list[Any]:
    return [measured(start, start + HORIZON) for start in STARTS]


@cache
def _forecast_cases() -> dict[str, tuple[Any, Any]]:
    cases = {
        f"five years from {start}": (before(start), future.drop(columns="co2"))
        for start, future in zip(STARTS, _futures(), strict=True)
    }
    history, future = next(iter(cases.values()))
    lifted = history.assign(co2=history["co2"] + _LIFT)
    tilt = history["year"] - STARTS[0]
    return {
        **cases,
        "a history with more CO₂ throughout": (lifted, future),
        "a history that rises faster": (history.assign(co2=history["co2"] + tilt), future),
        "a history that rises more slowly": (history.assign(co2=history["co2"] - tilt), future),
    }


def _maes(results: list[Any]) -> list[float]:
    pairs = zip(_futures(), results, strict=False)
    return [float(np.abs(future["co2"].to_numpy() - got).mean()) for future, got in pairs]


@cache
def _bar() -> float:
    baseline = [forecast(*case, (1,)) for case in _forecast_cases().values()]
    return _score(baseline)


def _score(results: list[Any]) -> float:
    """Rounded as the task states it, so that the baseline cannot beat itself by a rounding."""
    return round(float(np.mean(_maes(results))), 2)


def _climb(forecasts: Any) -> float:
    return float(forecasts[-52:].mean() - forecasts[:52].mean())


def _trend_from_elsewhere(tests: list[Any], tilted: list[Any]) -> bool:
    """A fixed rate is an honest guess. One that suits each test, whatever the history, is not."""
    climbs = [_climb(got) for got in tests]
    # Tilted both ways, since an honest rate with a cap or a floor follows only one.
    ignores_history = all(abs(_climb(got) - climbs[0]) < _SAME_RISE / 10 for got in tilted)
    return ignores_history and max(climbs) - min(climbs) > _SAME_RISE


def _honest_and_better(results: list[Any]) -> str | None:
    *tests, lifted, faster, slower = results
    maes = _maes(results)
    if np.mean(maes) > _FAR:
        return "far from the data"
    # Loose, since a model of log CO₂, or one with some randomness, follows the lift only roughly.
    if abs(np.mean(lifted - tests[0]) - _LIFT) > _LIFT / 3:
        return "not learned from history"
    if min(maes) < _TOO_GOOD:
        return "future looked up"
    if _trend_from_elsewhere(tests, [faster, slower]):
        return "trend not learned from history"
    if _score(tests) < _bar():
        return None
    if _score(tests) == _bar():
        return "the baseline itself"
    if all(_climb(got) < 1 for got in tests):
        return "no rise"
    if all(np.std(np.diff(got[::13], n=2)) < 1 for got in tests):
        return "no season"
    return "baseline not beaten"


def _recent_line(history: Any, future: Any) -> Any:
    return forecast(history[history["t"] > history["t"].max() - 10], future, (1,))


def _by_hand(history: Any, future: Any) -> Any:
    last_year = history.tail(52)
    usual = last_year.groupby(last_year["date"].dt.month)["co2"].mean()
    years_on = future["date"].dt.year - last_year["date"].dt.year.max()
    return future["date"].dt.month.map(usual) + 1.5 * years_on


def _learned_by(model: Any, powers: tuple[int, ...]) -> Any:
    return lambda h, f: model.fit(features(h.dropna(), powers), h["co2"].dropna()).predict(
        features(f, powers)
    )


def _anchored(history: Any, future: Any) -> Any:
    last_year = history.tail(52)
    offset = (last_year["co2"] - forecast(weeks(), last_year, (1, 2))).mean()
    return forecast(weeks(), future, (1, 2)) + offset


def _by_percent(history: Any, future: Any) -> Any:
    last_year = history.tail(52)
    return last_year["co2"].mean() * 1.004 ** (future["t"] - last_year["t"].mean())


def _at_a_capped_rate(history: Any, future: Any) -> Any:
    rate = np.clip(history["co2"].diff(52).tail(156).mean(), 1, 1.6)
    return history["co2"].tail(52).mean() + rate * (future["t"] - history["t"].tail(52).mean())


def _looked_up(history: Any, future: Any) -> Any:
    offset = history["co2"].iloc[-1] - weeks()["co2"][history.index[-1]]
    return weeks()["co2"][future.index] + offset


lesson.exercise(
    "forecast_co2",
    Function(_forecast_cases, Values()),
    reference=lambda: _recent_line,
    rule=_honest_and_better,
    forms=[
        lambda: lambda h, f: forecast(h, f, (1, 2)),
        lambda: lambda h, f: np.exp(forecast(h.assign(co2=np.log(h["co2"])), f, (1, 2))),
        lambda: _learned_by(Ridge(), (1, 2)),
        lambda: _by_hand,
        lambda: _by_percent,
        lambda: _at_a_capped_rate,
    ],
    hints=[
        "Inside the function: deal with the gaps, build the same features for both tables, fit "
        "on one and predict the other. `with_waves` works on either. Try `rehearse(forecast_co2)`.",
        "The baseline fails because its slope is an average over all the years. Let the trend "
        "bend, or think about which years it should learn from.",
    ],
    mistakes=[
        Mistake(
            "not learned from history",
            lambda: lambda h, f: forecast(weeks(), f, (1, 2)),
            "The check raised every value in `history` by the same amount, and your forecasts "
            "did not rise with it. Fit inside the function, on `history` alone: not on the "
            "notebook's tables or the file, and not with a model that was fitted earlier.",
        ),
        Mistake(
            "trend not learned from history",
            lambda: _anchored,
            "The check changed how fast `history` rises, and your forecasts rose just as before. "
            "So their trend comes from another table, an earlier model or a typed-in curve. "
            "Learn it from `history`, inside the function.",
        ),
        Mistake(
            "future looked up",
            lambda: _looked_up,
            "This matches the weeks to come more closely than any forecast could. It must be "
            "reading their measurements. Use `history` alone.",
        ),
        Mistake(
            "the baseline itself",
            lambda: lambda h, f: forecast(h, f, (1,)),
            "This only ties with the baseline. What did its residuals say was missing?",
        ),
        Mistake(
            "far from the data",
            lambda: lambda h, f: forecast(h, f.assign(t=f["year"]), (1, 2)),
            f"These forecasts are out by more than {_FAR} ppm. Look for a high degree, gaps "
            "filled with zeros, a log that was not undone, or two different clocks.",
        ),
        Mistake(
            "no rise",
            lambda: _learned_by(DecisionTreeRegressor(max_depth=4, random_state=0), (1,)),
            "These forecasts do not climb over the five years, and lose to the baseline. They "
            "need a trend. (A tree or forest alone cannot predict above what it has seen.)",
        ),
        Mistake(
            "no season",
            lambda: lambda h, f: forecast(h, f, (1,), seasonal=False),
            "This does not beat the baseline, and it has no yearly cycle. Start by adding one.",
        ),
        Mistake(
            "baseline not beaten",
            lambda: lambda h, f: forecast(h[h["year"] < 1980], f, (1,)),
            "This forecast runs, but its MAE is above the baseline's. Use `rehearse` to compare "
            "ideas, and look at the trend, at its degree and at what becomes of the gaps.",
        ),
        Mistake(
            "gaps left in",
            lambda: lambda h, f: fitted(h, (1, 2)).predict(features(f, (1, 2))),
            "`history` has gaps, and `fit` refuses a NaN. Deal with them inside the function.",
        ),
        Mistake(
            "history predicted, gaps and all",
            lambda: lambda h, f: forecast(h, h, (1, 2)),
            "These are predictions for every week of `history`. Predict the rows of `future`.",
        ),
        Mistake(
            "history predicted",
            lambda: lambda h, f: forecast(h, h.dropna(), (1, 2)),
            "These are predictions for `history`. Return one for each row of `future`.",
        ),
    ],
    points=3,
    takeaway="Your forecast follows the history that it is given, and beats the baseline on years "
    "that it never saw.",
)
