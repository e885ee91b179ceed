"""Questions on lessons 6 and 7."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from checks.authoring import Features, Function, Mistake, Number, Values
from checks.bank.shared import calm_noise, left_by_a_line, smallest_gap
from checks.bank.topic import Topic
from checks.mistakes import SIGNS_KEPT
from checks.seeded import Draw

topic = Topic("Backtests, intervals, seasons and trends")

# A seller, and what it sells, in the singular and the plural.
_DAILY_SELLERS = (
    ("bakery", "loaf", "loaves"),
    ("hospital canteen", "lunch", "lunches"),
    ("florist", "bouquet", "bouquets"),
    ("station café", "sandwich", "sandwiches"),
    ("market stall", "pie", "pies"),
    ("salad bar", "salad", "salads"),
    ("pizzeria", "pizza", "pizzas"),
    ("coffee van", "pastry", "pastries"),
)
# An opening, the column, its words and unit, a typical level, and a typical rise in a year.
_LONG_RECORDS = (
    ("An observatory samples the air.", "methane", "methane level", "ppb", 1750, 8),
    ("A port keeps a tide gauge.", "sea_level", "sea level", "millimetres", 1400, 5),
    ("A city meters its water.", "water", "daily water use", "megalitres", 300, 6),
    ("An island records the load on its power grid.", "load", "mean load", "megawatts", 500, 12),
    ("A harbour weighs the cargo that it handles.", "cargo", "daily cargo", "tonnes", 900, 25),
    ("A county weighs what it recycles.", "recycled", "weekly amount", "tonnes", 400, 10),
)
# What is predicted, the unit of time, the cycle, and its length in that unit.
_REPEATING_CYCLES = (
    ("the traffic on a bridge", "hours", "day", 24),
    ("the temperature in a greenhouse", "hours", "day", 24),
    ("the calls to a help line", "days", "week", 7),
    ("the load on a web server", "hours", "week", 168),
    ("the level of a reservoir", "months", "year", 12),
    ("the crowd on a station platform", "minutes", "hour", 60),
    ("the output of a solar roof", "minutes", "day", 1440),
)


def _daily_seller(q: Draw) -> tuple[str, str, str]:
    seller, item, items = q.pick(_DAILY_SELLERS)
    return f"A {seller} forecasts how many {items} its customers will want each day.", item, items


def _daily_demand(q: Draw, size: int) -> tuple[Any, Any]:
    """Forecasts with a weekly rhythm, and misses that have a long upper tail."""
    level = q.whole(80, 240)
    forecast = level * (np.resize(q.uniform(0.75, 1.25, 7), size) + q.normal(size, 0.02))
    return np.round(forecast, 1), 0.12 * level * (np.exp(calm_noise(q, size, 0.6)) - 1)


def _whole_counts(values: Any) -> Any:
    return np.round(values).astype(np.int64)


def _yearly_swing(q: Draw, t: Any) -> Any:
    return np.sin(2 * np.pi * (t + q.number(0, 1, 2)))


def _residuals_in_time(rows: Any, time: str, unit: str) -> Callable[[Any], None]:
    def chart(ax: Any) -> None:
        ax.plot(rows[time], rows["residual"], "o-", markersize=3, linewidth=0.7)
        ax.axhline(0, color="black", linewidth=0.8)
        ax.locator_params(axis="x", integer=True)
        ax.set(xlabel=time.capitalize(), ylabel=f"Residual ({unit})")

    return chart


@topic.question("Score a baseline", lesson=6)
def weekday_baseline_mae(q: Draw) -> None:
    opening, _, items = _daily_seller(q)
    weeks, total = q.whole(2, 4), q.whole(6, 8)
    counts = _whole_counts(np.add(*_daily_demand(q, 7 * total)))
    grid = counts.reshape(total, 7)
    recent = grid[-weeks - 1 : -1]
    others = [grid[-weeks:].mean(axis=0), grid[:-1].mean(axis=0), recent.mean()]
    misses = grid[-1] - recent.mean(axis=0)
    rivals = [np.abs(misses).mean(), abs(misses.mean()), np.sqrt((misses**2).mean())]
    rivals += [np.abs(grid[-1] - each).mean() for each in others]
    q.require(smallest_gap(rivals) > 0.06)
    days = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"] * total
    table = pd.DataFrame({"week": np.arange(7 * total) // 7 + 1, "weekday": days, items: counts})
    q.ask(
        f"{opening} `table` has the counts of weeks 1 to {total}, oldest day first.\n"
        f"A baseline expects each day to be like the mean of the latest {weeks} known days with "
        f"the same `weekday`. Stand at the end of week {total - 1}, and forecast week {total} "
        f"with it. What is its MAE on that week, in {items}? Give at least 2 decimals.",
        table,
    )
    q.answer(
        Number(decimals=2),
        f"""
        history, future = table[table["week"] < {total}], table[table["week"] == {total}]
        recent = history.tail({7 * weeks})
        forecast = future["weekday"].map(recent.groupby("weekday")["{items}"].mean())
        residuals = future["{items}"] - forecast
        weekday_baseline_mae = residuals.abs().mean()
        """,
        forms=[
            f"counts = table['{items}']\n"
            f"(counts - sum(counts.shift(7 * n) for n in range(1, {weeks + 1})) / {weeks})"
            ".tail(7).abs().mean()"
        ],
        hints=[
            f"Split the rows first. The forecast may use nothing from week {total}.",
            f"Take the last {weeks} weeks of the history, and their mean for each weekday. "
            "Compare each day of the new week with the mean for its own weekday.",
        ],
        mistakes=[
            Mistake(
                "own week in the mean",
                {"history.tail": "table.tail"},
                f"The means include week {total} itself, so each day helped to forecast itself.",
            ),
            Mistake(
                "whole history",
                {"recent.groupby": "history.groupby"},
                f"These means use every earlier week. The baseline uses only the latest {weeks}.",
            ),
            Mistake(
                "weekday ignored",
                f"(future['{items}'] - recent['{items}'].mean()).abs().mean()",
                "This gives all seven days the same forecast. Each weekday needs its own mean.",
            ),
            Mistake(
                "RMSE",
                "(residuals**2).mean() ** 0.5",
                "This is the RMSE. The MAE is the mean size of the residuals, with no squares.",
            ),
            SIGNS_KEPT,
        ],
        takeaway="A model earns its place only by beating a baseline like this one, on days "
        "that neither has seen.",
    )


@topic.question("Does the interval hold?", lesson=6)
def delivered_coverage(q: Draw) -> None:
    opening, _, items = _daily_seller(q)
    percent, known, tested = q.pick([70, 80, 90]), q.whole(56, 64), q.whole(45, 56)
    forecast, misses = _daily_demand(q, known + tested)
    misses[known:] *= q.number(1.4, 1.9)
    actual = _whole_counts(forecast + misses)
    old, new = np.split(actual - forecast, [known])
    tail = (100 - percent) / 200
    ends, narrow = np.quantile(old, [[tail, 1 - tail], [2 * tail, 1 - 2 * tail]])
    pairs = [ends, narrow, -ends[::-1]]
    rivals = [((low <= new) & (new <= high)).mean() for low, high in pairs]
    q.require(np.abs(new[:, None] - np.ravel(pairs)).min() > 0.011)
    q.require(smallest_gap(rivals) > 0.015 and max(rivals) < percent / 100 - 0.055)
    parts = ["validation"] * known + ["test"] * tested
    table = pd.DataFrame({"part": parts, "forecast": forecast, items: actual})
    q.ask(
        f"{opening} `table` has each day's `forecast`, and the actual number of `{items}`. "
        f'`part` is `"validation"` for the first {known} days, and `"test"` for the other '
        f"{tested}.\n"
        f"Build a prediction interval from the middle {percent}% of the validation residuals, "
        "using `quantile` with its default settings. What coverage does it deliver in the test? "
        "Give a share between 0 and 1, to at least 3 decimals.",
        table,
    )
    levels = f"{tail:g}, {1 - tail:g}"
    q.answer(
        Number(decimals=3),
        f"""
        residuals = table["{items}"] - table["forecast"]
        below, above = residuals[table["part"] == "validation"].quantile([{levels}])
        test = table[table["part"] == "test"]
        inside = test["{items}"].between(test["forecast"] + below, test["forecast"] + above)
        delivered_coverage = inside.mean()
        """,
        forms=[f"((residuals[{known}:] > below) & (residuals[{known}:] < above)).sum() / {tested}"],
        hints=[
            "The validation days set the interval, and the test days judge it.",
            f"The middle {percent}% leaves equal shares out at both ends. Add those two quantiles "
            "to each test forecast, and find the share of actual values between them.",
        ],
        mistakes=[
            Mistake(
                "built and judged on the same days",
                [{'== "validation"': '== "test"'}, {'== "test"': '== "validation"'}],
                "This is what comes out when the same days set the interval and judge it. Take "
                "the quantiles on the validation days, and the coverage on the test days.",
            ),
            Mistake(
                "tails too large",
                {levels: f"{2 * tail:g}, {1 - 2 * tail:g}"},
                f"This is what comes out when {100 - percent}% is left out at each end. That "
                "share is for both ends together.",
            ),
            Mistake(
                "ends mirrored",
                {"+ below": "- above", "+ above": "- below"},
                "This is what comes out when the interval is mirrored round the forecast. Take "
                "residuals as actual − forecast, and add their quantiles to the forecast.",
            ),
        ],
        takeaway=f"The interval promised {percent}% and delivered less. Report that: an "
        "interval that is widened to suit these days has not been tested.",
    )


@topic.question("From forecast to plan", lesson=6)
def cheapest_stock(q: Draw) -> None:
    opening, item, items = _daily_seller(q)
    short, spare = q.shuffled(range(2, 10))[:2]
    money = q.pick(["euros", "dollars", "pounds"])
    forecast, misses = _daily_demand(q, q.whole(50, 80))
    actual, tomorrow = _whole_counts(forecast + misses), round(forecast[-7])
    residuals, level = actual - forecast, short / (short + spare)
    margins = np.quantile(residuals, [level, 1 - level])
    rivals = [*margins, -margins[1], np.quantile(np.abs(residuals), level), 0]
    q.require(smallest_gap(rivals) > 0.1501)  # Some gaps are exactly 0.15.
    table = pd.DataFrame({"forecast": forecast, items: actual})
    q.ask(
        f"{opening} `table` has a backtest of {len(table)} days: the `forecast`, and the number "
        f"of `{items}` that were wanted.\n"
        f"Each {item} that is left over costs {spare} {money}. Each {item} that a customer wants "
        f"but cannot get costs {short} {money}. Tomorrow's forecast is {tomorrow}.\n"
        f"By the newsvendor rule, how many {items} should be ready? Use `quantile` with its "
        f"default settings. Do not round to whole {items}: give at least 1 decimal.",
        table,
    )
    q.answer(
        Number(decimals=1),
        f"""
        residuals = table["{items}"] - table["forecast"]
        level = {short} / ({short} + {spare})
        margin = residuals.quantile(level)
        cheapest_stock = {tomorrow} + margin
        """,
        forms=[f"{tomorrow} - np.percentile(-residuals, 100 * {spare} / {short + spare})"],
        hints=[
            "Plan for the forecast plus a margin. Which is dearer here, too few or too many?",
            "The margin is a quantile of the residuals, actual − forecast. Its level is the "
            "short cost divided by the sum of the two costs.",
        ],
        mistakes=[
            Mistake(
                "costs swapped",
                f"{tomorrow} + residuals.quantile(1 - level)",
                "The costs have changed places. The level has the cost of running short on top.",
            ),
            Mistake("margin alone", "margin", "This is the margin. Add tomorrow's forecast to it."),
            Mistake(
                "no margin",
                f"{tomorrow}",
                "This is the forecast itself. The two costs differ, so the plan needs a margin.",
            ),
            Mistake(
                "forecast minus actual",
                f"{tomorrow} + (-residuals).quantile(level)",
                "This margin comes from forecast − actual. A residual is actual − forecast.",
            ),
            Mistake(
                "signs dropped",
                f"{tomorrow} + residuals.abs().quantile(level)",
                "This margin comes from the sizes of the residuals. Keep their signs: too many "
                "and too few cost different amounts.",
            ),
        ],
        takeaway=f"{'Running short' if short > spare else 'A leftover'} costs more here, so the "
        f"margin lies {'above' if short > spare else 'below'} the median residual.",
    )


@topic.question("Mend the backtest", lesson=6)
def replayed_forecasts(q: Draw) -> None:
    opening, _, _ = _daily_seller(q)
    window = q.whole(3, 8)
    template = (
        "def replayed_forecasts(counts, first, lead):\n"
        "    forecasts = []\n"
        "    for day in range(first, len(counts)):\n"
        "        history = counts[: {}]\n"
        f"        forecasts.append(history[-{window}:].mean())\n"
        "    return forecasts"
    )
    bug = q.pick(["day + 1", "day", "day + lead", "first - lead + 1"])
    q.ask(
        f"{opening} Each forecast is the mean of the {window} newest counts that are known. It is "
        "made `lead` days ahead, after closing time: with `lead=2`, Friday's forecast is made on "
        "Wednesday evening, when Wednesday's count is known.\n"
        "`counts` is a numpy array of daily counts, oldest first. This function should return "
        "the forecast that would have been made for each day, from position `first` to the end. "
        "There are always enough earlier counts. It runs, but does not replay the real job.",
        code=template.format(bug),
    )
    counts = _whole_counts(np.add(*_daily_demand(q, 28)))
    cases = {"a lead of 3 days": (counts, 14, 3), "a lead of 1 day": (counts[4:], 12, 1)}
    too_new = [end for end in ("day + 1", "day", "day + lead", "day - lead + 2") if end != bug]
    q.answer(
        Function(cases, Values()),
        template.format("day - lead + 1"),
        forms=[f"pd.Series(counts).shift(lead).rolling({window}).mean()[first:]"],
        hints=[
            "Try `day = 10` and `lead = 2`. At which position is the newest count that is known?",
            "`history` must end with the count from `lead` days before `day`. A slice stops just "
            "before the position that you give it.",
        ],
        mistakes=[
            Mistake(
                "counts not yet known",
                [template.format(end) for end in too_new],
                "Some forecasts use a count that was not yet known when they were made. The "
                "newest known count is `lead` days before the day that is forecast.",
            ),
            Mistake(
                "newest count left out",
                [template.format(end) for end in ("day - lead", "day - lead - 1")],
                "Nothing leaks, but the history stops too soon. The count of the day on which "
                "the forecast is made is known, and a slice leaves out its end.",
            ),
            Mistake(
                "whole history",
                {f"history[-{window}:]": "history"},
                f"This averages every known count. The forecast uses only the newest {window}.",
            ),
        ],
        takeaway="A backtest moves its origin along, and at each step uses just what was known "
        "then. Ask of every number: on what day would I have it?",
    )


@topic.question("Watch the residuals", lesson=6)
def monitoring_verdict(q: Draw) -> None:
    opening, _, items = _daily_seller(q)
    truth = q.pick(["more", "less", "wider", "one day"])
    size, recent, side = q.whole(70, 90), q.whole(22, 28), q.pick([-1, 1])
    misses = calm_noise(q, size)
    q.require(max(abs(misses[-recent:].mean()), abs(misses[:-recent].mean())) < 0.15)
    q.require(0.85 < misses[-recent:].std() / misses[:-recent].std() < 1.2)
    misses[-recent:] *= 3.5 if truth == "wider" else 1
    misses[-recent:] += {"more": 3, "less": -3}.get(truth, 0)
    misses[-q.whole(14, 20)] += 7 * side * (truth == "one day")
    residuals = np.round(q.number(3, 7) * misses, 1) + 0.0
    table = pd.DataFrame({"day": np.arange(1, size + 1), "residual": residuals})
    q.ask(
        f"{opening} Its model has been in use for {size} days, with a prediction interval of "
        "fixed width that held well at first. The chart shows the residuals, actual − forecast, "
        "and `table` has the same points.\nWhat should you report?",
        table,
        chart=_residuals_in_time(table, "day", items),
        options={
            "more": "Demand now runs above the forecast. Plan from a recent baseline for a while.",
            "less": "Demand now runs below the forecast. Plan from a recent baseline for a while.",
            "wider": "The forecast shows no bias, but its interval has become too narrow.",
            "one day": "One day was unusual, but the forecast and its interval still hold.",
        },
    )
    since = f"Here, from day {size - recent + 1} on, the residuals"
    seen = {
        "more": f"{since} stay above zero.",
        "less": f"{since} stay below zero.",
        "wider": f"{since} are much larger, but on both sides of zero.",
        "one day": "Here one residual stands out, and those after it are like those before.",
    }[truth]
    q.choice(
        truth,
        {
            "more": f"Demand above the forecast gives a run of positive residuals. {seen}",
            "less": f"Demand below the forecast gives a run of negative residuals. {seen}",
            "wider": f"Misses that grow, yet still cancel, spoil only the interval. {seen}",
            "one day": f"A single miss that does not recur is no sign of drift. {seen}",
        },
        hints=[
            "Compare the latest two weeks with the first few. Is their mean still near zero?",
            "If it is not, its sign says which way the forecast is off. If it is, compare how "
            "widely the points scatter.",
        ],
    )


@topic.question("Mend the yearly rise", lesson=7)
def rise_despite_gaps(q: Draw) -> None:
    opening, column, words, unit, level, rise = q.pick(_LONG_RECORDS)
    start, size, gap = q.whole(1995, 2012), 12 * q.whole(6, 9), q.whole(9, 14)
    t = np.round(np.arange(size) / 12, 3)
    values = np.round(level + rise * (q.number(0.7, 1.3, 2) * t + q.normal(size, 0.4)), 1)
    is_gap = q.uniform(0, 1, size) < 0.05
    is_gap[q.whole(4, 14) + np.arange(gap)] = True
    is_gap[[0, -1]] = False
    kept, rows = np.flatnonzero(~is_gap), np.arange(size)
    fillings = [np.where(is_gap, each, values) for each in (0, values[kept].mean())]
    fillings += [values[kept[np.searchsorted(kept, rows, "right") - 1]]]
    fillings += [np.interp(rows, kept, values[kept])]
    rivals = [np.polyfit(each, values[kept], 1)[0] for each in (t[kept], rows[: len(kept)] / 12)]
    rivals += list(np.polyfit(t, np.transpose(fillings), 1)[0])
    q.require(smallest_gap(rivals) > 0.01)
    table = pd.DataFrame({"t": t, column: np.where(is_gap, np.nan, values)})
    template = (
        "from sklearn.linear_model import LinearRegression\n\nusable = table.{}\n"
        f'rise_despite_gaps = LinearRegression().fit(usable[["t"]], usable["{column}"]).coef_[0]'
    )
    guesses = ["fillna(0)", "fillna(table.mean())", "ffill()", "interpolate()"]
    bug = q.pick(guesses[:3])
    q.ask(
        f"{opening} `table` has a row for each month: `t` is the years since the start of "
        f"{start}, and `{column}` is the {words} in {unit}. {is_gap.sum()} months have no "
        "measurement.\n"
        f"By how many {unit} a year does a straight line through the measurements rise? This code "
        "runs, but its answer is wrong. Give at least 3 decimals.",
        table,
        code=template.format(bug),
    )
    q.answer(
        Number(decimals=3),
        template.format("dropna()"),
        forms=[f"table['t'].cov(table['{column}']) / usable['t'].var()"],
        hints=[
            "Look at `usable`. Which of its values did nobody measure?",
            "A regression does not need evenly spaced rows, so it can do without those months.",
        ],
        mistakes=[
            Mistake(
                "gaps filled",
                [template.format(each) for each in guesses if each != bug],
                "This fills the gaps in another way. Any filling invents values of the target, "
                "and the line then learns from them.",
            ),
            Mistake(
                "rows renumbered",
                f"np.polyfit(np.arange(len(usable)) / 12, usable['{column}'], 1)[0]",
                "This counts time by the rows that are left, as if the gaps took no time. Keep "
                "each row's own `t`.",
            ),
        ],
        takeaway="Leave out a row whose target is missing. The other rows keep their own times, "
        "so nothing has to be invented.",
    )


@topic.question("Columns for a cycle", lesson=7)
def cycle_columns(q: Draw) -> None:
    subject, unit, cycle, length = q.pick(_REPEATING_CYCLES)
    pairs = q.whole(2, 3)
    how_often = "once and twice" if pairs == 2 else "once, twice and three times"
    q.ask(
        f"A linear model is to predict {subject}, which follows the same pattern every {cycle}.\n"
        f"Write `cycle_columns`. It gets a numpy array `t` of times in {unit}, which need not be "
        f"whole. It returns an array or DataFrame with a row for each time and {2 * pairs} "
        f"columns, in any order: the harmonics that repeat {how_often} each {cycle}. Do not round."
    )
    waves = ", ".join(
        f"np.{wave}({angle})"
        for angle in ["angle", "2 * angle", "3 * angle"][:pairs]
        for wave in ("sin", "cos")
    )
    times = np.round(np.sort(q.uniform(0, 3 * length, 30)), 3)
    q.answer(
        Function({f"30 times, over three {cycle}s": (times,)}, Features()),
        f"""
        def cycle_columns(t):
            angle = 2 * np.pi * t / {length}
            return np.column_stack([{waves}])
        """,
        forms=[
            f"pd.DataFrame({{f'{{f.__name__}}{{k}}': f(k * (t % {length}) * np.pi / {length / 2}) "
            f"for f in (np.cos, np.sin) for k in range(1, {pairs + 1})}})"
        ],
        hints=[
            f"Each harmonic is a pair: a sine and a cosine. How many {unit} make one {cycle}?",
            f"Make an angle that grows by one full turn, 2π, in one {cycle}. Twice that angle "
            "repeats twice as often.",
        ],
        mistakes=[
            Mistake(
                "cycle's length left out",
                {f" / {length}": ""},
                f"These waves repeat each time `t` grows by 1. Divide `t` by the number of {unit} "
                f"in one {cycle}.",
            ),
            Mistake(
                "half a turn",
                {"2 * np.pi": "np.pi"},
                f"The slowest of these waves takes two {cycle}s to repeat. A full turn is 2π.",
            ),
            Mistake(
                "not in radians",
                [{"2 * np.pi": "360"}, {"2 * np.pi * ": ""}],
                "numpy takes angles in radians, so one cycle must add 2π to the angle.",
            ),
            Mistake(
                "slower, not faster",
                {"2 * angle": "angle / 2", **({"3 * angle": "angle / 3"} if pairs == 3 else {})},
                "Dividing the angle makes a wave repeat less often. Multiply it.",
            ),
        ],
        takeaway="The two slopes of a pair set its amplitude and its phase. The faster pairs let "
        "the cycle rise and fall at different speeds.",
    )


@topic.question("How much will it change?", lesson=7)
def modelled_change(q: Draw) -> None:
    opening, column, words, unit, level, rise = q.pick(_LONG_RECORDS)
    years, start, ahead = q.whole(7, 10), q.whole(2000, 2014), q.whole(1, 3)
    moments = {0.25: "a quarter of the way", 0.5: "halfway", 0.75: "three quarters of the way"}
    part, when = q.pick(moments.items())
    t = np.round(np.arange(12 * years) / 12, 4)
    trend = q.number(0.7, 1.2, 2) * t + q.pick([-0.3, 1]) * q.number(0.03, 0.08, 3) * t**2
    values = np.round(level + rise * (trend + _yearly_swing(q, t) + q.normal(len(t), 0.2)), 1)
    times = np.r_[t, years, years + ahead + part]
    turn = 2 * np.pi * times
    design = np.column_stack([times**0, times, times**2, np.sin(turn), np.cos(turn)])
    rivals = []
    for kept in (design, design[:, :3], design[:, [0, 1, 3, 4]]):
        terms = (kept[-1] - kept[-2]) * np.linalg.lstsq(kept[:-2], values)[0]
        rivals += [terms.sum(), *([terms[1], terms[:3].sum()] if kept is design else [])]
    q.require(smallest_gap(rivals) > 0.05 and rivals[0] > 1)
    table = pd.DataFrame({"t": t, column: values})
    q.ask(
        f"{opening} `table` has a row for each month from {start} to {start + years - 1}: `t` is "
        f"the years since the start of {start}, and `{column}` is the {words} in {unit}.\n"
        "Fit a linear regression to all the rows, on four columns: `t`, its square, and a sine "
        "and a cosine that repeat once a year.\n"
        f"By how many {unit} does its forecast rise from the start of {start + years} to "
        f"{when} through {start + years + ahead}? Give at least 2 decimals.",
        table,
    )
    q.answer(
        Number(decimals=2),
        f"""
        from sklearn.linear_model import LinearRegression


        def columns_at(t):
            return np.column_stack([t, t**2, np.sin(2 * np.pi * t), np.cos(2 * np.pi * t)])


        model = LinearRegression().fit(columns_at(table["t"].to_numpy()), table["{column}"])
        times = np.array([{years}, {years + ahead + part}])
        before, after = model.predict(columns_at(times))
        modelled_change = after - before
        """,
        forms=[{"[t, t**2,": "[t - 4, (t - 4) ** 2,"}],
        hints=[
            f"Turn both dates into values of `t`. The middle of {start + 1} would be 1.5.",
            "Make the same four columns for those two times as for the training rows. Predict "
            "at both, and subtract.",
        ],
        mistakes=[
            Mistake(
                "slope of t alone",
                "model.coef_[0] * (times[1] - times[0])",
                "This uses only the slope of `t`. With a square and waves in the model, no "
                "single slope is the rise per year.",
            ),
            Mistake(
                "waves left out",
                [
                    {", np.sin(2 * np.pi * t), np.cos(2 * np.pi * t)": ""},
                    "model.coef_[:2] @ np.diff(columns_at(times)[:, :2], axis=0)[0]",
                ],
                "This is the rise of a trend without its waves. The two dates fall at different "
                "times of year, so the waves do not cancel.",
            ),
            Mistake(
                "square left out",
                {" t**2,": ""},
                "This comes from a model with a straight trend. It needs the square of `t` too.",
            ),
            Mistake(
                "forecast, not change",
                "after",
                "This is the forecast for the later date. Subtract that for the earlier one.",
            ),
        ],
        takeaway="Squares and waves are just more columns. They all move with `t`, so read such "
        "a model by comparing its forecasts, not by one slope.",
    )


@topic.question("What the straight line leaves", lesson=7)
def record_reading(q: Draw) -> None:
    opening, _, words, unit, _, rise = q.pick(_LONG_RECORDS)
    start, pace = q.whole(1990, 2014), q.pick(["faster", "slower", "steady"])
    has_cycle = pace == "steady" or q.pick([True, False])
    t = np.arange(120) / 12
    noise = calm_noise(q, 120, 0.1 if has_cycle else 0.15)
    q.require(abs(np.polyfit(t, noise, 2)[0]) < 0.001)
    shape = {"faster": 0.07, "slower": -0.07, "steady": 0}[pace] * (t - 5) ** 2 + noise
    shape += has_cycle * q.number(0.45, 0.6, 2) * _yearly_swing(q, t)
    residuals = np.round(rise * left_by_a_line(t, shape), 1) + 0.0
    table = pd.DataFrame({"year": np.round(start + t, 3), "residual": residuals})
    rises = {"faster": "is speeding up", "slower": "is slowing down", "steady": "is steady"}
    cycles = {"cycle": "there is a yearly cycle", "no cycle": "there is no yearly cycle"}
    q.ask(
        f"{opening} The {words} rose over the ten years from {start}, and a straight line was "
        "fitted to the monthly figures. The chart shows its residuals, and `table` has the same "
        "points.\nWhat do they say about the record?",
        table,
        chart=_residuals_in_time(table, "year", unit),
        options={
            f"{speed}, {season}": f"The rise {rises[speed]}, and {cycles[season]}."
            for speed in rises
            for season in cycles
        },
    )
    middles = {"faster": "makes a U", "slower": "makes an arch", "steady": "stays at zero"}
    swings = {"cycle": "swing up and down once a year", "no cycle": "have no regular swing"}
    looks = {
        f"{speed}, {season}": f"{swings[season]}, and their middle {middles[speed]}."
        for speed in rises
        for season in cycles
    }
    truth = f"{pace}, {'cycle' if has_cycle else 'no cycle'}"
    reasons = {
        label: f"That is when the residuals {look} Here they {looks[truth]}"
        for label, look in looks.items()
    }
    q.choice(
        truth,
        {**reasons, truth: f"The residuals {looks[truth]}"},
        hints=[
            "Look for a swing that repeats every year. Then ignore it, and follow the middle.",
            "Sketch a curve that gets steeper, and a straight line through it. Where is the curve "
            "above the line, and where below?",
        ],
    )


@topic.question("Choose a trend", lesson=7)
def trend_for_the_job(q: Draw) -> None:
    opening, _, words, unit, _, rise = q.pick(_LONG_RECORDS)
    now, near, far = q.whole(2015, 2026), q.whole(2, 3), q.pick([8, 10, 12])
    ahead = q.pick([near, far, far, 10 * q.whole(4, 6)])
    best_near, best_far = q.pick([(2, 1), (3, 1), (3, 2)])
    degrees = np.arange(1, 5)
    training = 0.3 * rise * np.cumprod(q.uniform(0.85, 0.95, 4))
    soon = training[0] * (1.2 + np.abs(degrees - best_near) * q.uniform(0.3, 0.5, 4))
    growth = 2.0 ** np.maximum(degrees - best_far, 0)
    later = soon.max() * (1.5 + np.abs(degrees - best_far) * growth * q.uniform(0.5, 0.8, 4))
    scores = {"training years": training, f"{near} years on": soon, f"{far} years on": later}
    q.ask(
        f"{opening} Four polynomial trends for the {words} were backtested from several starting "
        f"years. Here are their MAEs in {unit}, on the years that they learned from and at two "
        "distances beyond.\n"
        f"The record now ends in {now}, and you need a forecast for {now + ahead}. Which "
        "conclusion do the scores support?",
        shown=pd.DataFrame(scores, [f"degree {degree}" for degree in degrees]).round(2),
        options={
            **{f"degree {d}": f"Degree {d} has the best record for this job." for d in degrees},
            "untested": "No degree has a record for this job.",
        },
    )
    job = f"The job is to forecast {ahead} years ahead"
    winner = {near: best_near, far: best_far}.get(ahead)
    records = {
        1: "Degree 1 is the simplest, but that is no test.",
        2: "Degree 2 can bend, but that is no test.",
        3: "Degree 3 can bend twice, but that is no test.",
        4: "Degree 4 fits the training years best, but that is no test.",
        best_near: f"Degree {best_near} did best {near} years on.",
        best_far: f"Degree {best_far} did best {far} years on.",
    }
    reasons = {f"degree {degree}": f"{record} {job}." for degree, record in records.items()}
    reasons["untested"] = f"{job}, and the backtests " + (
        "have a score at just that distance."
        if winner
        else f"stop at {far}. Trends that agree on the past can be far apart by then."
    )
    q.choice(
        f"degree {winner}" if winner else "untested",
        reasons,
        hints=[
            "How many years beyond the record is the forecast that you need?",
            "A score speaks only for the distance at which it was measured. Is there a column "
            "for yours?",
        ],
    )
