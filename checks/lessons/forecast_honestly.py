"""Lesson 6: backtests, leakage, intervals and a rota for the help desk."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from checks.authoring import Function, Lesson, Mistake, Number, Parts, Plot, Points, Table, Values

lesson = Lesson(data=["daily_tickets.csv"])

SEASON = ["is_weekend", *(f"month_{month}" for month in range(1, 13))]
TREND = [*SEASON, "days"]
VALIDATION_START, TEST_START = "2025-08", "2026-05"
TO_TWO_DECIMALS = Values(decimals=2)


@cache
def tickets() -> Any:
    table = lesson.read_csv("daily_tickets.csv", parse_dates=["date"])
    table = table.assign(period=table["date"].dt.strftime("%Y-%m"), days=table.index)
    return table.join(pd.get_dummies(table["month"], prefix="month", dtype=int))


def known() -> Any:
    return tickets()[tickets()["period"] < TEST_START]


def predicted(learn_from: Any, rows: Any, columns: list[str] = TREND) -> Any:
    return LinearRegression().fit(learn_from[columns], learn_from["tickets"]).predict(rows[columns])


def month_forecast(table: Any, month: str, columns: list[str] = TREND) -> Any:
    return predicted(table[table["period"] < month], table[table["period"] == month], columns)


@cache
def backtest() -> Any:
    rows = tickets()[tickets()["period"] >= VALIDATION_START]
    forecast = np.concatenate([month_forecast(tickets(), m) for m in rows["period"].unique()])
    return rows.assign(forecast=forecast, residual=rows["tickets"] - forecast)


def replay() -> Any:
    return backtest()[backtest()["period"] < TEST_START]


def test() -> Any:
    return backtest()[backtest()["period"] >= TEST_START]


def _differ(one: Any, other: Any) -> bool:
    return not np.allclose(one, other, equal_nan=True)


@cache
def _splits() -> dict[str, tuple[Any, int]]:
    return {
        "a winter, with 10 days held out": (tickets().iloc[150:210], 10),
        "a summer, with 28 days held out": (tickets().iloc[330:403], 28),
    }


def _hold_out(table: Any, n_days: int) -> Any:
    return table.iloc[:-n_days], table.iloc[-n_days:]


def _split_by_time(results: list[Any]) -> str | None:
    for (learn, held), (table, _) in zip(results, _splits().values(), strict=True):
        if set(learn["date"]) & set(held["date"]):
            return "held-out days also learned from"
        if max(held["date"]) < min(learn["date"]):
            return "oldest days held out"
        if min(held["date"]) < max(learn["date"]):
            return "random split"
        if sorted(learn["days"] + held["days"]) != table["days"].tolist():
            return "rows of another table"
    return None


lesson.exercise(
    "hold_out",
    Function(
        _splits, Parts(learn_from=Table(extra_columns=True), held_out=Table(extra_columns=True))
    ),
    reference=lambda: lambda t, n: _hold_out(t[["date", "days"]], n),
    starter=lambda: lambda t, n: train_test_split(t, test_size=n, random_state=0),
    rule=_split_by_time,
    forms=[
        lambda: _hold_out,
        lambda: lambda t, n: train_test_split(t, test_size=n, shuffle=False),
        lambda: lambda t, n: (t.head(-n), t.nlargest(n, "date").reset_index(drop=True)),
    ],
    hints=[
        "Try `hold_out(all_days, 5)[1]` and read the dates. Could a real forecast have learned "
        "from the days around them?",
        "Every held-out day must come after every day that is learned from. Slice the table by "
        "position, or look up what `train_test_split` does by default.",
    ],
    mistakes=[
        Mistake(
            "random split",
            lambda: lambda t, n: train_test_split(t, test_size=n, random_state=1),
            "The held-out days lie among the others, as in a random split, so a model would "
            "learn from their future. They must all come last.",
        ),
        Mistake(
            "oldest days held out",
            lambda: lambda t, n: (t.iloc[n:], t.iloc[:n]),
            "This holds out the oldest days, so a model would predict the past from the future.",
        ),
        Mistake(
            "held-out days also learned from",
            lambda: lambda t, n: (t.iloc[n:], t.tail(n)),
            "Some days are in both tables, so a model would be fitted on its own test rows.",
        ),
        Mistake(
            "nothing taken out",
            lambda: lambda t, n: (t, t.tail(n)),
            "The first table still has every row. Take the held-out days out of it.",
        ),
        Mistake(
            "tables swapped",
            lambda: lambda t, n: _hold_out(t, n)[::-1],
            "The cut is right, but return the rows to learn from first.",
        ),
        Mistake(
            "counted from the start",
            lambda: lambda t, n: (t.iloc[:n], t.iloc[n:]),
            "This learns from `n_days` rows and holds out all the rest. Count from the end.",
        ),
        Mistake(
            "labels taken for positions",
            lambda: lambda t, n: (t.loc[: len(t) - n - 1], t.loc[len(t) - n :]),
            "The first table is empty. The row labels and `days` need not start at 0, so cut by "
            "position, with `iloc`.",
        ),
        Mistake(
            "rows of another table",
            lambda: lambda t, n: _hold_out(tickets().head(len(t)), n),
            "These are not the rows that the function was given. Split `table` itself.",
        ),
    ],
    takeaway="`train_test_split` shuffles unless told not to. A forecast needs a split by time.",
)


def _copied_misses(lag: int, start: str = VALIDATION_START, table: Any = None) -> Any:
    table = known() if table is None else table
    return (table["tickets"] - table["tickets"].shift(lag))[table["period"] >= start]


lesson.exercise(
    "last_year_mae",
    Number(decimals=2),
    reference=lambda: _copied_misses(364).abs().mean(),
    hints=[
        "To land on the same day of the week, go back a whole number of weeks.",
        'Shift first, on all of `known`. Subtract the result from `validation["tickets"]`: pandas '
        "pairs the rows by their labels, and `.mean()` skips those with no partner.",
    ],
    mistakes=[
        Mistake(
            "365 days back",
            lambda: _copied_misses(365).abs().mean(),
            "365 days is not a whole number of weeks, so each Monday gets a Sunday's count.",
        ),
        Mistake(
            "365 days back, on all known days",
            lambda: _copied_misses(365, start="2024").abs().mean(),
            "365 days is not a whole number of weeks. And score the days of `validation` alone.",
        ),
        Mistake(
            "a week too far back",
            lambda: _copied_misses(371).abs().mean(),
            "The day of the week is right, but another number of weeks comes nearer to a year.",
        ),
        Mistake(
            "a week too recent",
            lambda: _copied_misses(357).abs().mean(),
            "The day of the week is right, but this stops more than a week short of a year.",
        ),
        Mistake(
            "last week, not last year",
            lambda: _copied_misses(7).abs().mean(),
            "This copies last week. Go back about a year.",
        ),
        Mistake(
            "weeks taken for rows",
            lambda: _copied_misses(52).abs().mean(),
            "This goes back 52 rows, and a row is a day, not a week.",
        ),
        Mistake(
            "signs kept",
            lambda: _copied_misses(364).mean(),
            "The residuals kept their signs, so some cancelled. Take absolute values first.",
        ),
        Mistake(
            "scored on all known days",
            lambda: _copied_misses(364, start="2024").abs().mean(),
            "This also scores days from before August 2025. Score `validation` alone.",
        ),
        Mistake(
            "sealed days scored",
            lambda: _copied_misses(364, table=tickets()).abs().mean(),
            "This includes May and June, which are sealed. Score `validation` alone.",
        ),
        Mistake(
            "no day a year earlier",
            lambda: _copied_misses(-364).abs().mean(),
            "The result is NaN: no validation day found a partner. Shift the counts of `known`, "
            "which reaches back far enough, and by a positive number.",
        ),
    ],
    takeaway="This baseline knows the week and the season. A model has to do better than that.",
)

_MONTH = "2025-10"


@cache
def _altered_tables() -> dict[str, tuple[Any, str]]:
    table = tickets()[tickets()["period"] <= "2025-12"]
    period = table["period"]
    changes = {
        "the counts as they are": 0,
        "that month's counts changed": 30 * (period == _MONTH),
        "later counts changed": 30 * (period > _MONTH),
        "earlier counts changed": table["days"] % 11 * (period < _MONTH),
    }
    return {
        case: (table.assign(tickets=table["tickets"] + change), _MONTH)
        for case, change in changes.items()
    }


@cache
def _month_forecasts() -> list[Any]:
    return [month_forecast(*case) for case in _altered_tables().values()]


def _blind_to_the_future(results: list[Any]) -> str | None:
    plain, month_changed, later_changed, _ = results
    if _differ(plain, month_changed):
        return "fitted on test rows"
    if _differ(plain, later_changed):
        return "fitted on later months"
    for got, wanted in zip(results, _month_forecasts(), strict=True):
        TO_TWO_DECIMALS.compare(got, wanted)
    return None


def _scaled_forecast(table: Any, month: str) -> Any:
    history, future = table.query("period < @month"), table.query("period == @month")
    model = make_pipeline(StandardScaler(), LinearRegression())
    return model.fit(history[TREND], history[["tickets"]]).predict(future[TREND]).round(2)


lesson.exercise(
    "backtest_month",
    Function(_altered_tables, TO_TWO_DECIMALS),
    reference=lambda: month_forecast,
    rule=_blind_to_the_future,
    forms=[lambda: _scaled_forecast],
    hints=[
        "You need two sets of rows from `table`: those to learn from, and those to predict.",
        'Months written like "2025-11" sort in time order, so you can compare `table["period"]` '
        "with `month`. Fit on one set of rows and return `predict` for the other.",
    ],
    mistakes=[
        Mistake(
            "fitted on test rows",
            lambda: lambda t, m: predicted(t[t["period"] <= m], t[t["period"] == m]),
            "The check changed that month's own tickets, and your forecasts changed too. On the "
            "evening before, nobody knew them: keep them out of the fit and out of the result.",
        ),
        Mistake(
            "fitted on later months",
            lambda: lambda t, m: predicted(t[t["period"] != m], t[t["period"] == m]),
            "The check changed the tickets of later months, and your forecasts changed too. "
            "Leaving the month out is not enough: what follows it was unknown as well.",
        ),
        Mistake(
            "days left out",
            lambda: lambda t, m: month_forecast(t, m, SEASON),
            "The rows are right, but this is the season model. Use the `TREND` columns.",
        ),
        Mistake(
            "every later month forecast",
            lambda: lambda t, m: predicted(t[t["period"] < m], t[t["period"] >= m]),
            "This forecasts to the end of the table. Return that one month alone.",
        ),
        Mistake(
            "history predicted",
            lambda: lambda t, m: predicted(t[t["period"] < m], t[t["period"] < m]),
            "These are predictions for the days learned from. Predict the days of `month`.",
        ),
        Mistake(
            "origin never moves",
            lambda: lambda t, m: predicted(t[t["period"] < VALIDATION_START], t[t["period"] == m]),
            "This always stops learning in July 2025. Learn from every day before `month`.",
        ),
    ],
    points=2,
    takeaway="The check rewrote the future, and your forecasts did not move, so they never saw it.",
)

_LEADS = (1, 10)
# The counts jump from this row on: never, in mid-series, and before the first full window.
_JUMPS = (40, 22, 3)


@cache
def _altered_counts() -> dict[str, tuple[Any, int]]:
    counts = tickets()["tickets"].iloc[200:240]
    return {
        f"lead {lead}, with the first {jump} of 40 counts unchanged": (
            counts + 50 * (np.arange(40) >= jump),
            lead,
        )
        for lead in _LEADS
        for jump in _JUMPS
    }


def _recent_level(counts: Any, lead: int) -> Any:
    return counts.shift(lead).rolling(7).mean()


def _known_in_time(results: list[Any]) -> str | None:
    def leaks(lead: int, jump: int) -> bool:
        too_soon = slice(jump, jump + lead)
        plain = _LEADS.index(lead) * len(_JUMPS)
        altered = results[plain + _JUMPS.index(jump)]
        return _differ(results[plain][too_soon], altered[too_soon])

    if leaks(lead=1, jump=22):
        return "leaking feature"
    if leaks(lead=10, jump=22):
        return "lead ignored"
    if any(leaks(lead, jump=3) for lead in _LEADS):
        return "first days filled from later ones"
    for got, case in zip(results, _altered_counts().values(), strict=True):
        wanted = _recent_level(*case).to_numpy()
        TO_TWO_DECIMALS.compare(got[np.isfinite(wanted)], wanted[np.isfinite(wanted)])
    return None


lesson.exercise(
    "recent_level",
    Function(_altered_counts, TO_TWO_DECIMALS),
    reference=lambda: _recent_level,
    starter=lambda: lambda c, lead: c.rolling(7).mean(),
    rule=_known_in_time,
    forms=[
        lambda: lambda c, lead: c.rolling(7, min_periods=1).mean().shift(lead).fillna(0),
        lambda: lambda c, lead: c.rolling(7, closed="left").mean().shift(lead - 1),
        lambda: lambda c, lead: list(np.mean([c.shift(lead + n) for n in range(7)], axis=0)),
    ],
    hints=[
        "`rolling(7)` takes each row together with the six before it. Which of those seven "
        "counts is the very one that you are trying to forecast?",
        "The window has the right length, but it ends too late. You met a method that moves a "
        "Series down its rows in the baseline exercise.",
    ],
    mistakes=[
        Mistake(
            "leaking feature",
            lambda: lambda c, lead: _recent_level(c, lead - 1),
            "The check changed the counts from one day onwards, and that day's own feature "
            "changed too. It still holds a count that is not known in time.",
        ),
        Mistake(
            "lead ignored",
            lambda: lambda c, lead: _recent_level(c, 1),
            "This is safe for a lead of one day, but leaks with a longer one. Use `lead`.",
        ),
        Mistake(
            "first days filled from later ones",
            lambda: lambda c, lead: _recent_level(c, lead).bfill(),
            "The first days are filled in from later counts, which is a small leak of its own. "
            "Leave them as NaN.",
        ),
        Mistake(
            "shifted the wrong way",
            lambda: lambda c, lead: _recent_level(c, -lead),
            "A negative shift pulls later counts back in time, so the leak is now worse.",
        ),
        Mistake(
            "centred window",
            lambda: lambda c, lead: c.rolling(7, center=True).mean(),
            "A centred window holds the day itself and the three after it, so it leaks more.",
        ),
        Mistake(
            "always a week back",
            lambda: lambda c, lead: _recent_level(c, 7),
            "This always steps back a week. How far to step back depends on `lead`.",
        ),
        Mistake(
            "one count, not a mean",
            lambda: lambda c, lead: c.shift(lead),
            "Nothing leaks, but this is a single day's count. Keep the mean of seven.",
        ),
        Mistake(
            "one day too cautious",
            lambda: lambda c, lead: _recent_level(c, lead + 1),
            "Nothing leaks, but the window ends a day early. With `lead=1`, use yesterday too.",
        ),
        Mistake(
            "first days dropped",
            lambda: lambda c, lead: _recent_level(c, lead).dropna(),
            "The values are right, but the first days have gone. Keep a row for every day.",
        ),
    ],
    points=2,
    takeaway="Each day's feature now holds only what was known when its forecast was made.",
)


def _ends(*levels: float) -> Any:
    return np.quantile(replay()["residual"], levels)


def _counted_ends(neighbour: str) -> Any:
    return replay()["residual"].quantile([0.1, 0.9], interpolation=neighbour)


lesson.exercise(
    "interval_ends",
    Values(decimals=2),
    reference=lambda: _ends(0.1, 0.9),
    forms=[lambda: replay()["residual"].quantile([0.1, 0.9])],
    # Counting along the sorted residuals gives a neighbour of the interpolated value.
    also_right=[partial(_counted_ends, neighbour) for neighbour in ("lower", "nearest", "higher")],
    hints=[
        "If 80% of the residuals lie in the middle, what share is left on each side?",
        "`quantile` also takes a list of two shares, each counted up from the lowest residual.",
    ],
    mistakes=[
        Mistake(
            "middle 60%",
            lambda: _ends(0.2, 0.8),
            "This leaves 20% out on each side, so it holds 60%. The two sides share the 20%.",
        ),
        Mistake(
            "middle 90%",
            lambda: _ends(0.05, 0.95),
            "These hold the middle 90% of the residuals. The task asks for 80%.",
        ),
        Mistake(
            "middle half",
            lambda: _ends(0.25, 0.75),
            "These hold the middle half of the residuals. The task asks for 80%.",
        ),
        Mistake(
            "forecasts, not residuals",
            lambda: replay()["forecast"].quantile([0.1, 0.9]),
            "These are quantiles of the forecasts. Use the column of residuals.",
        ),
        Mistake(
            "lowest 80%",
            lambda: _ends(0, 0.8),
            "These hold the lowest 80%. Leave out as many residuals below as above.",
        ),
        Mistake(
            "shares given as percentiles",
            lambda: _ends(0.001, 0.009),
            "`np.percentile` counts from 0 to 100, and `quantile` from 0 to 1.",
        ),
        Mistake(
            "signs dropped",
            lambda: replay()["residual"].abs().quantile([0.1, 0.9]),
            "Keep the residuals' signs: the interval must reach below the forecast too.",
        ),
    ],
    takeaway="They come from real forecasts. Training residuals tend to promise too much.",
)

lesson.choice(
    "two_intervals",
    right="b",
    reasons={
        "a": "More days pin down the mean. Would they make one Wednesday any more like the next?",
        "b": "More data removes doubt about the mean, but not the scatter of single days round "
        "it. A rota has to cope with single days, so it needs the prediction interval.",
        "c": "A single day is uncertain for two reasons: doubt about its mean, and its own "
        "scatter. So its interval cannot be the narrower of the two.",
        "d": "80% says how often an interval should hold, not how wide it is. Refits on far more "
        "days would agree with each other far better.",
    },
)


def _rota_cases() -> dict[str, tuple[Any, ...]]:
    # Lopsided, and tied round each level asked for, so that every kind of quantile agrees.
    residuals = np.repeat([-9.0, -4.0, -1.0, 2.0, 7.0, 15.0], [6, 8, 8, 6, 7, 5])
    residuals = np.random.default_rng(0).permutation(residuals)
    forecasts = np.array([31.3, 12.4, 44.6, 27.2, 18.7, 38.9, 22.1, 35.6])
    return {
        "a missed ticket costs more": (forecasts, residuals, 4, 1),
        "a spare place costs more": (forecasts[:6] + 3, residuals, 2, 6),
        "forecasts near and below zero": (np.array([9.4, -14.2, -5.3, 20.6]), residuals, 3, 2),
    }


def _planner(
    level: Callable[[float, float], float] | None = lambda short, spare: short / (short + spare),
    whole: Callable[[Any], Any] = np.round,
    fewest: float = 1,
    per_agent: int = 6,
) -> Any:
    def plan(forecasts: Any, residuals: Any, short: float, spare: float) -> Any:
        margin = np.quantile(residuals, level(short, spare)) if level else 0
        return np.maximum(whole((forecasts + margin) / per_agent), fewest)

    return plan


def _plan_day_by_day(forecasts: Any, residuals: Any, short: float, spare: float) -> list[int]:
    margin = sorted(residuals)[int(len(residuals) * short / (short + spare))]
    return [max(1, round((forecast + margin) / 6)) for forecast in forecasts]


lesson.exercise(
    "plan_agents",
    Function(_rota_cases, Values()),
    reference=_planner,
    forms=[
        lambda: _plan_day_by_day,
        lambda: lambda f, *rest: _planner()(np.maximum(f, 0), *rest),
    ],
    hints=[
        "Work in steps: the quantile's level from the costs, the margin from the residuals, the "
        "tickets to plan for, and then the agents.",
        "`np.quantile(values, level)`, `np.round` and `np.maximum` all work on arrays. Python's "
        "own `max` does not compare element by element.",
    ],
    mistakes=[
        Mistake(
            "no margin",
            lambda: _planner(level=None),
            "This books for the forecast alone, as if both mistakes cost the same. Add a margin.",
        ),
        Mistake(
            "costs swapped",
            lambda: _planner(lambda short, spare: spare / (short + spare)),
            "The costs have changed places: the dearer a missed ticket, the fewer agents this "
            "books.",
        ),
        Mistake(
            "level fixed at 80%",
            lambda: _planner(lambda *_: 0.8),
            "This is right for costs of 4 and 1 only. Work the level out from the arguments.",
        ),
        Mistake(
            "share given as a percentile",
            lambda: _planner(lambda short, spare: short / (short + spare) / 100),
            "`np.percentile` counts from 0 to 100. For a level from 0 to 1, use `np.quantile`.",
        ),
        Mistake(
            "margin typed in",
            lambda: lambda f, *rest: _planner(level=None)(f + 5, *rest),
            "This always adds the chart's margin. Work it out from the residuals and the costs.",
        ),
        Mistake(
            "max of an array",
            lambda: lambda *case: max(_planner()(*case), 1),
            "Python's `max` and `if` cannot handle a whole array. `np.maximum` can.",
        ),
        Mistake(
            "level used as the margin",
            lambda: lambda f, r, a, b: _planner(level=None)(f + a / (a + b), r, a, b),
            "This adds the level itself. The margin is the residuals' quantile at that level.",
        ),
        Mistake(
            "signs dropped",
            lambda: lambda f, r, *costs: _planner()(f, np.abs(r), *costs),
            "The margin comes from the sizes of the residuals. Keep their signs: only a positive "
            "one leaves you short.",
        ),
        Mistake(
            "rounded up",
            lambda: _planner(whole=np.ceil),
            "Rounding up adds a second margin on top of the first. Round to the nearest agent.",
        ),
        Mistake(
            "rounded down",
            lambda: _planner(whole=np.floor),
            "This rounds down, as `//` and `int` do. Round to the nearest agent.",
        ),
        Mistake(
            "fractions of an agent",
            lambda: _planner(whole=np.asarray),
            "Agents come whole. Round after you divide.",
        ),
        Mistake(
            "negative agents",
            lambda: _planner(fewest=-np.inf),
            "A forecast below zero books a negative number of agents. Put a floor under the plan.",
        ),
        Mistake(
            "nobody comes in",
            lambda: _planner(fewest=0),
            "On a very quiet day this books nobody. At least one agent must come in.",
        ),
        Mistake(
            "tickets, not agents",
            lambda: _planner(per_agent=1),
            "These are the tickets to plan for. How many agents does it take to handle them?",
        ),
    ],
    points=2,
    takeaway="The forecast says what is likely. The costs say what to do about it.",
)


def _inside(rows: Any) -> Any:
    return rows["residual"].between(*_ends(0.1, 0.9))


lesson.exercise(
    "measured_coverage",
    Number(decimals=2),
    reference=lambda: _inside(test()).mean(),
    hints=[
        "For each day, ask whether `tickets` is at least `low` and also at most `high`.",
        "Join two comparisons with `&`, each in brackets. The mean of True and False values is "
        "the share that are True.",
    ],
    mistakes=[
        Mistake(
            "a count, not a share",
            lambda: _inside(test()).sum(),
            "This is the number of days inside. What share of the test days is that?",
        ),
        Mistake(
            "a percentage",
            lambda: 100 * _inside(test()).mean(),
            "This is a percentage. Give the share as a number between 0 and 1.",
        ),
        Mistake(
            "share outside",
            lambda: 1 - _inside(test()).mean(),
            "This is the share of days outside the interval. Coverage counts those inside.",
        ),
        Mistake(
            "upper end only",
            lambda: (test()["residual"] <= _ends(0.9)[0]).mean(),
            "This tests `high` alone. A day below `low` is outside the interval too.",
        ),
        Mistake(
            "lower end only",
            lambda: (test()["residual"] >= _ends(0.1)[0]).mean(),
            "This tests `low` alone. A day above `high` is outside the interval too.",
        ),
        Mistake(
            "always inside",
            lambda: 1.0,
            "Every day counts as inside. Compare `tickets`, not `forecast`, and join the two "
            "comparisons with `&`, not `|`.",
        ),
        Mistake(
            "promised, not measured",
            lambda: 0.8,
            "This is what the interval promised. Count how often it really held in `test`.",
        ),
        Mistake(
            "measured on validation",
            lambda: _inside(replay()).mean(),
            "On the validation days the interval holds by design. Measure it on `test`.",
        ),
    ],
    takeaway="That is less than was promised, and it is the figure to report.",
)

lesson.exercise(
    "spread_chart",
    Plot(),
    reference=lambda: Points(replay()["forecast"], replay()["residual"]),
    hints=[
        "`replay` already has both columns. `scatter` takes the horizontal one first.",
        "Draw with `spread_chart.scatter(x, y)`, then `spread_chart.set(xlabel=..., ylabel=...)`.",
    ],
    mistakes=[
        Mistake(
            "actual counts across",
            lambda: Points(replay()["tickets"], replay()["residual"]),
            "The actual counts run across. A residual contains its actual count, so that chart "
            "slopes even for a good model. Use the forecast.",
        ),
        Mistake(
            "actual counts up",
            lambda: Points(replay()["forecast"], replay()["tickets"]),
            "The vertical axis shows the actual counts. Show the residuals.",
        ),
        Mistake(
            "the test days",
            lambda: Points(test()["forecast"], test()["residual"]),
            "These are the test days. Look for the warning in `replay`.",
        ),
        Mistake(
            "signs dropped",
            lambda: Points(replay()["forecast"], replay()["residual"].abs()),
            "These are the sizes of the residuals. Keep their signs, to see both sides of zero.",
        ),
    ],
    takeaway="Compare the height of the cloud on the left with its height on the right.",
)

lesson.choice(
    "second_look",
    right="c",
    reasons={
        "a": "It was adjusted until it reached 80% on those days, so it could not have failed. "
        "A test has to be able to fail.",
        "b": "Its ends were chosen to hold 80% of the validation residuals, so that figure is no "
        "evidence. The only fair measurement came out lower.",
        "c": "Widening may be wise, but May and June have now been used to choose, so they have "
        "become validation days. Report the first result, and test the new interval on July.",
        "d": "An interval that holds a little less often than promised still says far more than "
        "a bare number, provided that you say how often it held.",
    },
)

lesson.choice(
    "after_the_alarm",
    right="a",
    reasons={
        "a": "The baseline remembers only the latest weeks, which now helps. That makes it a good "
        "fallback until the model has a column for the chatbot and has been backtested again.",
        "b": "It won in a world that has gone. One new month is outvoted by nineteen old ones, so "
        "retraining alone leaves the forecasts far too high.",
        "c": "The misses are not just larger: they lean one way. A wider interval would still be "
        "centred on the wrong level.",
        "d": "It copies days from before the chatbot, so it would run too high for a whole year.",
    },
)

lesson.written(
    "handover_note",
    points=4,
    guide="One point each: (1) quotes the test MAE in tickets a day, not the lower one from "
    "validation; (2) gives the interval's measured coverage and says that it fell short of 80%; "
    "(3) books above the forecast, because a missed ticket costs more than a spare place; "
    "(4) names a sign of drift to watch for, and a fallback.",
)
