"""Questions on lessons 1 and 2."""

from typing import Any

import numpy as np
import pandas as pd

from checks.authoring import Function, Mistake, Number, Values
from checks.bank.shared import smallest_gap
from checks.bank.topic import Topic
from checks.mistakes import SIGNS_FLIPPED
from checks.seeded import Draw, fit

topic = Topic("Lines, residuals, test sets and least squares")

_COUNTING_FIRMS = {
    "loaves": "A bakery counts the loaves that it sells.",
    "loans": "A library counts its loans.",
    "visits": "A clinic counts its patients' visits.",
    "passengers": "A ferry company counts its passengers.",
    "parcels": "A warehouse counts the parcels that it sends.",
    "visitors": "A museum counts its visitors.",
    "meals": "A canteen counts the meals that it serves.",
    "calls": "A taxi firm counts the calls that it takes.",
}

# The feature and the target, each as a column and its meaning, then the curve and its sizes.
_BENDING_STORIES = (
    ("width", "a rug's width in feet", "price", "its price in euros", "{}²", 3, 12, 40, 6),
    ("wind", "the wind speed in knots", "watts", "a turbine's output", "{}³", 8, 22, 60, 0.2),
    ("height", "a tower's height in metres", "km", "the distance in view", "√{}", 5, 120, 1, 3.6),
    ("hours", "a typist's practice time", "pace", "their words a minute", "log({})", 2, 90, 15, 11),
    ("copies", "the size of a print run", "cents", "a copy's cost", "(1 / {})", 20, 200, 90, 9000),
    ("knots", "a ferry's speed", "minutes", "its crossing time", "(1 / {})", 8, 30, 12, 900),
)


def _line_in_words(intercept: float, *terms: tuple[float, object]) -> str:
    added = (f" {'-' if weight < 0 else '+'} {abs(weight):g} × {name}" for weight, name in terms)
    return f"{intercept:g}{''.join(added)}".replace("-", "−")


@topic.question("One row, one miss", lesson=1)
def one_row_residual(q: Draw) -> None:
    s = q.story()
    base, *others = s.levels
    steps = {level: round(s.shifts[level] - s.shifts[base], 1) for level in others}
    level = q.pick(others)
    x = s.column(s.x, 1)[0]
    intercept = round(s.intercept + s.shifts[base], 1)
    miss = q.pick([-1, 1]) * q.number(0.5, 2, 2) * s.scatter
    actual = s.y.rounded(intercept + s.slope * x + steps[level] + miss)
    q.require(actual > 0.5 * s.y.low and abs(intercept) > 1)
    sizes = np.abs([0, miss, 2 * miss, *steps.values()])
    q.require(smallest_gap(sizes) > 0.1 * s.scatter)
    terms = [(s.slope, s.x), *((step, f"is_{name.lower()}") for name, step in steps.items())]
    q.ask(
        f"{s.opening} A model gives the {s.y.words} in {s.y.unit} as\n"
        f"`{_line_in_words(intercept, *terms)}`\n"
        f"`{s.x}` is the {s.x.words} in {s.x.unit}. The other two features are dummies for "
        f"`{s.group}`, which is {base}, {others[0]} or {others[1]}.\n"
        f"For one {s.row}, `{s.x}` is {x:g} and `{s.group}` is {level}. The actual {s.y.words} is "
        f"{s.y.amount(actual)}. What is the residual? Give at least 2 decimals.",
    )
    flags = [int(name == level) for name in others]
    dummies = ", ".join(f"is_{name.lower()}" for name in others)
    setting = f"{dummies} = {flags[0]}, {flags[1]}"
    line = _line_in_words(intercept, (s.slope, f"{x:g}"), *terms[1:])
    q.answer(
        Number(decimals=2),
        f"""
        {setting}
        predicted = {line.replace("−", "-").replace("×", "*")}
        one_row_residual = {actual:g} - predicted
        """,
        hints=[
            f"First find the prediction. What is each dummy for this {s.row}: 0 or 1?",
            f"The dummy for {level} is 1 and the other is 0. A residual is actual − predicted.",
        ],
        mistakes=[
            SIGNS_FLIPPED,
            Mistake(
                "the prediction",
                "predicted",
                "This is the prediction. The residual is the actual value minus it.",
            ),
            Mistake(
                "no dummy counted",
                {setting: f"{dummies} = 0, 0"},
                f"This leaves out both dummies, as if `{s.group}` were {base}.",
            ),
            Mistake(
                "both dummies counted",
                {setting: f"{dummies} = 1, 1"},
                f"This counts both dummies. A {s.row} is in one category, so only one is 1.",
            ),
        ],
        takeaway=f"The residual is {'positive' if miss > 0 else 'negative'}, so the prediction "
        f"was too {'low' if miss > 0 else 'high'}. A dummy's slope counts only in its category.",
    )


@topic.question("Score a forecast", lesson=1)
def held_back_score(q: Draw) -> None:
    unit, opening = q.pick(_COUNTING_FIRMS.items())
    size, held, measure = q.whole(24, 40), q.whole(5, 9), q.pick(["MAE", "RMSE"])
    week, cut = np.arange(1, size + 1), size - held
    slope = q.pick([-1, 1]) * q.number(3, 8)
    counts = np.round(q.whole(600, 1200) + slope * week + q.normal(size, q.whole(15, 40)))
    fair, leaky = (
        counts - np.polyval(np.polyfit(week[:n], counts[:n], 1), week) for n in (cut, size)
    )
    sets = (fair[cut:], leaky[cut:], fair[:cut], fair)
    scores = [np.mean(np.abs(each) ** power) ** (1 / power) for each in sets for power in (1, 2)]
    q.require(smallest_gap([*scores, abs(fair[cut:].mean())]) > 0.05)
    q.ask(
        f"{opening} `table` has {size} weeks, oldest first: `week` numbers them from 1, and "
        f"`{unit}` is each week's count.\nFit a least-squares line that predicts `{unit}` from "
        f"`week`, so that the last {held} weeks are a fair test and all the others are the "
        f"training set. What is its {measure} on the test set? Give at least 2 decimals.",
        pd.DataFrame({"week": week, unit: counts.astype(np.int64)}),
    )
    formulas = {"MAE": "residuals.abs().mean()", "RMSE": "(residuals**2).mean() ** 0.5"}
    other = "RMSE" if measure == "MAE" else "MAE"
    scoring = f'test["{unit}"] - model.predict(test[["week"]])'
    q.answer(
        Number(decimals=2),
        f"""
        from sklearn.linear_model import LinearRegression

        train, test = table.head({cut}), table.tail({held})
        model = LinearRegression().fit(train[["week"]], train["{unit}"])
        residuals = {scoring}
        held_back_score = {formulas[measure]}
        """,
        hints=[
            "Split first. The model must not see the test weeks while it learns.",
            f"Fit on the first {cut} rows, and predict the last {held}. Then take the {measure} of "
            "those residuals.",
        ],
        mistakes=[
            Mistake(
                "learned from the test set",
                {"train[": "table["},
                "This line learned from every week, the test weeks too. Fit on the others alone.",
            ),
            Mistake(
                "scored on training rows",
                [{scoring: scoring.replace("test", rows)} for rows in ("train", "table")],
                f"This score counts weeks that the line learned from. Score only the last {held}.",
            ),
            Mistake(
                "another measure",
                formulas[other],
                f"This is the {other}. The task asks for the {measure}.",
            ),
            Mistake(
                "MSE",
                "(residuals**2).mean()",
                f"This is the MSE, in squared {unit}. The task asks for the {measure}.",
            ),
            Mistake(
                "signs kept",
                "residuals.mean()",
                "This is the mean residual, in which misses above and below cancel.",
            ),
        ],
        takeaway="The line never saw these weeks, and they all come after those that it did see. "
        "A real forecast is in the same position.",
    )


@topic.question("A score for each group", lesson=1)
def score_by_group(q: Draw) -> None:
    s = q.story()
    measure = q.pick(["mean residual", "MAE", "MSE"])
    q.ask(
        f"{s.opening} Does the model do equally well in the groups {s.levels[0]}, "
        f"{s.levels[1]} and {s.levels[2]}?\nWrite a function that gets three Series with the same "
        f"rows: the actual values, the predicted ones, and each row's group. It returns the "
        f"{measure} of each group, unrounded, as a Series labelled by group.",
    )
    cases = {}
    for words, levels in {"three groups": s.levels, "two groups": s.levels[1:]}.items():
        groups = pd.Series(q.shuffled((levels * 7)[:13]), name=s.group)
        actual = pd.Series(q.uniform(s.y.low, s.y.high, 13))
        # One group leans down and the others up, and each has one miss the other way.
        sides = np.where(groups.duplicated() == (groups == levels[0]), -1, 1)
        cases[words] = (actual, actual + sides * s.scatter * q.uniform(0.7, 1.5, 13), groups)
    sizes = {"mean residual": "residuals", "MAE": "residuals.abs()", "MSE": "(residuals**2)"}
    q.answer(
        Function(cases, Values(labelled=True)),
        f"""
        def score_by_group(actual, predicted, groups):
            residuals = actual - predicted
            return {sizes[measure]}.groupby(groups).mean()
        """,
        hints=[
            f"Start with one residual for each row. What does the {measure} do with them?",
            "`values.groupby(labels).mean()` averages a Series within each group. If the measure "
            "drops signs or squares, do that before you group.",
        ],
        mistakes=[
            Mistake(
                "another measure",
                [f"{code}.groupby(groups).mean()" for m, code in sizes.items() if m != measure],
                f"The groups are right, but this is not their {measure}. The mean residual keeps "
                "each residual's sign, the MAE drops it, and the MSE squares the residual.",
            ),
            Mistake(
                "predicted minus actual",
                "(predicted - actual).groupby(groups).mean()",
                f"This averages predicted − actual. A residual is actual − predicted, and the task "
                f"asks for the {measure}.",
            ),
            Mistake(
                "size of the mean",
                [f"residuals.groupby(groups).mean(){last}" for last in (".abs()", " ** 2")],
                "This takes each group's mean residual, and only then drops its sign or squares "
                f"it. That is not the {measure}.",
            ),
            Mistake(
                "sum, not mean",
                {".mean()": ".sum()"},
                "This adds up within each group, so more rows give a larger result. Take the mean.",
            ),
        ],
        takeaway="One score for all the rows can hide a group that the model serves badly.",
    )


@topic.question("What do the bars say?", lesson=1)
def monthly_bars_reading(q: Draw) -> None:
    unit, opening = q.pick(_COUNTING_FIRMS.items())
    truth = q.pick(["growth", "decline", "season", "noise"])
    month, size, year = np.arange(1, 25), q.whole(8, 30), q.whole(2018, 2024)
    noise = q.normal(24)
    pairs = [(noise, month), (noise[1:], noise[:-1]), (noise[12:], noise[:12])]
    q.require(all(abs(np.corrcoef(*pair)[0, 1]) < 0.25 for pair in pairs))
    rise, wave = (month - 12.5) / 11.5, np.cos((month - q.whole(1, 12)) * np.pi / 6)
    pattern = {"growth": rise, "decline": -rise, "season": wave, "noise": 0 * month}[truth]
    bars = np.round(size * (pattern + 0.11 * (noise - noise.mean())), 1) + 0.0

    def chart(ax: Any) -> None:
        ax.bar(month, bars)
        ax.axhline(0, color="black", linewidth=0.8)
        ax.set(xlabel=f"Training month (1 is January {year})", xticks=[1, 6, 12, 18, 24])
        ax.set(ylabel=f"Mean residual ({unit})", ylim=(-1.4 * size, 1.4 * size))

    q.ask(
        f"{opening} A model of the daily count learned from {year} and {year + 1}. Its only "
        "feature is `is_weekend`. The chart shows its mean residual in each of those months, and "
        "`table` has the same numbers.\nWhat do the bars show?",
        pd.DataFrame({"month": month, "mean_residual": bars}),
        chart=chart,
        options={
            "growth": "The count is rising over time, so the model needs a trend.",
            "decline": "The count is falling over time, so the model needs a trend.",
            "season": "The count follows the time of year, so the model needs month dummies.",
            "noise": "The misses have no pattern, so they point to no missing feature.",
        },
    )
    seen = {
        "growth": "These bars climb from below zero to above it.",
        "decline": "These bars sink from above zero to below it.",
        "season": "These bars make a wave that repeats after 12 months.",
        "noise": "These bars are short, and fall on both sides of zero in no order.",
    }[truth]
    q.choice(
        truth,
        {
            "growth": f"A rising count leaves forecasts too high early and too low late. {seen}",
            "decline": f"A falling count leaves forecasts too low early and too high late. {seen}",
            "season": f"A missing season gives a month much the same bar in both years. {seen}",
            "noise": f"Noise has no steady drift, and does not repeat from year to year. {seen}",
        },
        hints=[
            "A bar above zero is a month in which the count was higher than the model said.",
            "Compare each month with the same month a year later. Is the later bar higher, lower, "
            "about the same, or unrelated?",
        ],
    )


@topic.question("Judge a colleague's test", lesson=1)
def trial_verdict(q: Draw) -> None:
    unit, opening = q.pick(_COUNTING_FIRMS.items())
    truth = q.pick(["seen days", "later days", "fair, wins", "fair, loses"])
    days, held, baseline = q.whole(40, 73) * 10, q.whole(5, 9) * 10, q.number(12, 40)
    ratio = q.number(1.2, 1.5, 2) if truth == "fair, loses" else q.number(0.5, 0.8, 2)
    method = {
        "seen days": f"all {days} days, and scores it on the last {held}",
        "later days": f"{days - held} days picked at random, and scores it on the other {held}",
    }.get(truth, f"the first {days - held} days, and scores it on the other {held}")
    q.ask(
        f"{opening} It has {days} days of counts, in date order, and wants to forecast the weeks "
        f"ahead. A colleague fits a model on {method}. Its MAE is {ratio * baseline:.1f} {unit}. "
        f"Always forecasting the training mean gives an MAE of {baseline:.1f} on the same days.\n"
        "What should you make of this test?",
        options={
            "seen days": "It is unfair: the model was scored on days that it had learned from.",
            "later days": "It is unfair: the test days were new, but the model saw later days.",
            "fair, wins": "It is fair, and the model beat the baseline on those days.",
            "fair, loses": "It is fair, and the baseline beat the model on those days.",
        },
    )
    seen = {
        "seen days": f"Here the last {held} days were among those that the model learned from.",
        "later days": "Here the test days were held back, but lie scattered among training days.",
    }.get(truth, "Here every test day comes after every training day.")
    seen += f" The {'baseline' if ratio > 1 else 'model'} has the lower MAE." * ("fair" in truth)
    q.choice(
        truth,
        {
            "seen days": f"A model tends to look good on the days that it learned from. {seen}",
            "later days": f"A random split holds days back, yet leaks the future. {seen}",
            "fair, wins": f"A win needs a test on later, unseen days, and a lower MAE. {seen}",
            "fair, loses": f"A loss needs a test on later, unseen days, and a higher MAE. {seen}",
        },
        hints=[
            "Which days did the model learn from, and where do the test days lie among them?",
            "A real forecast has seen neither the day itself nor any later one. If the test is "
            "like that, compare the two MAEs.",
        ],
    )


@topic.question("A line from four numbers", lesson=2)
def line_from_sums(q: Draw) -> None:
    s = q.story()
    size = q.whole(8, 20)
    x = s.column(s.x, size)
    y = s.line(x) + q.normal(size, s.scatter)
    x_mean, y_mean = round(x.mean(), 1), round(y.mean(), 1)
    top, bottom = round((x - x.mean()) @ (y - y.mean()), 1), round(size * x.var(), 1)
    new = q.pick([0, s.x.rounded(q.uniform(x.min(), x.max(), 1))[0]])
    q.require(bottom > 1 and abs(new - x_mean) > 0.3 * x.std())
    slope, gap = top / bottom, new - x_mean
    rivals = y_mean + np.array([slope * gap, gap / slope, slope * (new + x_mean), slope * new])
    q.require(smallest_gap([*rivals, slope, 0]) > 0.1)
    wanted = f"does the least-squares line predict when x is {new:g}"
    facts = f"The mean of x is {x_mean:.1f}, and the mean of y is {y_mean:.1f}. Over all the rows, "
    facts += f"(x − mean of x) × (y − mean of y) adds up to {top:.1f}, and (x − mean of x)² to "
    q.ask(
        f"{s.opening} For {size} {s.rows}, x is the {s.x.words} in {s.x.unit}, and y is the "
        f"{s.y.words} in {s.y.unit}.\n{facts.replace('-', '−')}{bottom:.1f}.\n"
        f"What {wanted if new else 'is the intercept of the least-squares line'}? Round nothing "
        "on the way, and give at least 2 decimals.",
    )
    q.answer(
        Number(decimals=2),
        f"""
        slope = {top:.1f} / {bottom:.1f}
        intercept = {y_mean:.1f} - slope * {x_mean:.1f}
        line_from_sums = intercept{f" + slope * {new:g}" if new else ""}
        """,
        hints=[
            "The two sums give the slope. Which goes on top, for a slope in y per unit of x?",
            "Divide the sum of products by the sum of squares. Then choose the intercept so that "
            "the mean of x predicts the mean of y.",
        ],
        mistakes=[
            Mistake(
                "fraction upside down",
                {f"{top:.1f} / {bottom:.1f}": f"{bottom:.1f} / {top:.1f}"},
                "The slope's fraction is upside down. The sum of squares goes underneath.",
            ),
            Mistake(
                "added, not subtracted",
                {"- slope": "+ slope"},
                "For the intercept, slope × mean of x was added to the mean of y. Subtract it.",
            ),
            Mistake(
                "mean as intercept",
                {f" - slope * {x_mean:.1f}": ""},
                "This takes the mean of y for the intercept. The line reaches that height at the "
                "mean of x, not at 0.",
            ),
            Mistake("the slope", "slope", "This is the slope, which is only the first step."),
        ],
        takeaway="The two sums set the slope, and the line passes through the point of the means.",
    )


@topic.question("Predict along a curve", lesson=2)
def curve_prediction(q: Draw) -> None:
    x_name, x_words, y_name, y_words, term, low, high, p, weight = q.pick(_BENDING_STORIES)
    power = {"{}²": 2, "{}³": 3, "√{}": 0.5, "(1 / {})": -1}.get(term)
    points = np.array(q.shuffled(range(low, high + 1))[: q.whole(8, 10)])
    bent = np.log(points) if power is None else points ** float(power)
    exact = q.number(0.8, 1.2, 2) * (p + weight * bent)
    y = np.round(exact * (1 + q.normal(len(points), 0.04)), 1)[1:]
    new, x = points[0], points[1:]
    q.require(x.min() < new < x.max())
    columns = np.column_stack([np.ones(len(points)), bent, points])
    fits = [columns[:, kept] for kept in ([0, 1], [0, 2], [1], [0, 1, 2])]
    rivals = [each[0] @ np.linalg.lstsq(each[1:], y, rcond=None)[0] for each in fits]
    q.require(smallest_gap(rivals) > 0.03)
    q.ask(
        f"In `table`, `{x_name}` is {x_words}, and `{y_name}` is {y_words}. The points bend, so "
        f"fit this model by least squares:\n`prediction = p + q × {term.format(x_name)}`\n"
        f"What does it predict when `{x_name}` is {new}? Keep the coefficients unrounded, and give "
        "at least 2 decimals.",
        pd.DataFrame({x_name: np.sort(x), y_name: y[np.argsort(x)]}),
    )
    code = {None: "np.log({})", 0.5: "np.sqrt({})", -1: "1 / {}"}.get(power, f"{{}}**{power}")
    column, value = code.format("x"), code.format(new)
    q.answer(
        Number(decimals=2),
        f"""
        x, y = table["{x_name}"], table["{y_name}"]
        design = np.column_stack([np.ones(len(x)), {column}])
        coefficients = np.linalg.lstsq(design, y, rcond=None)[0]
        curve_prediction = [1, {value}] @ coefficients
        """,
        forms=[f"np.polyval(np.polyfit({column}, y, 1), {value})"],
        hints=[
            "The model is linear in p and q. Which column does each of them multiply?",
            f"Give the solver a column of ones and a column of `{term.format(x_name)}`. Build the "
            "new row in the same way.",
        ],
        mistakes=[
            Mistake(
                "straight line",
                f"np.polyval(np.polyfit(x, y, 1), {new})",
                f"This is a straight line in `{x_name}`. Fit the model's own column instead.",
            ),
            Mistake(
                "no column of ones",
                {"np.ones(len(x)), ": "", "[1, ": "["},
                "This fit has no p. Give the design matrix a column of ones.",
            ),
            Mistake(
                "new row left raw",
                f"[1, {new}] @ coefficients",
                f"The fit is right, but q was multiplied by {new} itself. The new row needs the "
                "same calculation as the column.",
            ),
            Mistake(
                "extra column",
                {f"{column}])": f"{column}, x])", f"{value}] @": f"{value}, {new}] @"},
                f"This fit also has a plain `{x_name}` column. The model has only p and q.",
            ),
        ],
        takeaway="The column bends, but the model is linear in p and q, so the solver fits it.",
    )


@topic.question("Mend the prediction", lesson=2)
def mended_line_fit(q: Draw) -> None:
    s = q.story()
    bug = q.pick(["centre", "order", "ones", "swap"])
    solve = "coefficients = np.linalg.lstsq(design, y, rcond=None)[0]"
    lines = {
        "centre": ["design = np.column_stack([np.ones(len(x)), x - x.mean()])", solve],
        "order": ["design = np.column_stack([x, np.ones(len(x))])", solve],
        "ones": ["design = np.column_stack([np.zeros(len(x)), x])", solve],
        "swap": ["intercept, slope = np.polyfit(x, y, deg=1)"],
    }[bug]
    last = "intercept + slope * new_x" if bug == "swap" else "[1, new_x] @ coefficients"
    code = "\n    ".join(["def mended_line_fit(x, y, new_x):", *lines, f"return {last}"])
    q.ask(
        f"{s.opening} This function gets two numpy arrays: `x` has the {s.x.words} of each "
        f"{s.row}, and `y` the {s.y.words}. It should return what their least-squares line "
        "predicts at the number `new_x`, unrounded. It runs, but its predictions are wrong.",
        code=code,
    )
    old, new, cause = {
        "centre": ("new_x]", "new_x - x.mean()]", "The column was centred, but not the new row."),
        "order": ("[1, new_x]", "[new_x, 1]", "The new row was not in the order of the columns."),
        "ones": ("np.zeros", "np.ones", "The intercept's column held zeros, where it needs ones."),
        "swap": ("intercept, slope", "slope, intercept", "`np.polyfit` gives the slope first."),
    }[bug]
    swapped = Mistake(
        "slope and intercept swapped",
        "np.polyfit(x, y, 1) @ [1, new_x]",
        "The intercept is multiplied by `new_x`, and the slope is added. Mind their order.",
    )
    cases = {}
    for size in (12, 5):
        *x, new_x = q.uniform(s.x.low, s.x.high, size + 1)
        y = s.line(np.array(x)) + q.normal(size, s.scatter)
        cases[f"{size} {s.rows}"] = (np.array(x), y, float(new_x))
    q.answer(
        Function(cases),
        code.replace(old, new),
        forms=["np.polyval(np.polyfit(x, y, 1), new_x)"],
        hints=[
            "Try it on points that you know: x = 1, 2, 3 and y = 12, 14, 16 should give 18 at 4.",
            "Print the two coefficients. Are they those of your line, and does the last line "
            "multiply each by the right thing?",
        ],
        mistakes=[
            Mistake(
                "intercept left out",
                "np.polyfit(x, y, 1)[0] * new_x",
                "This is the slope × `new_x` alone. The prediction needs the intercept too.",
            ),
            Mistake(
                "feature and target swapped",
                "np.polyval(np.polyfit(y, x, 1), new_x)",
                "This line predicts `x` from `y`. The feature goes first, and the target second.",
            ),
            *[swapped] * (bug not in ("order", "swap")),
            Mistake(
                "only the new row centred",
                "np.polyval(np.polyfit(x, y, 1), new_x - x.mean())",
                "The mean was taken off `new_x`, but the line was fitted to `x` as it came. Centre "
                "both, or neither.",
            ),
        ],
        takeaway=f"{cause} Points on a line that you know make a quick test of any fit.",
    )


@topic.question("Four spots on a map", lesson=2)
def loss_map_reading(q: Draw) -> None:
    s = q.story()
    table = s.table(10)
    x, y = (table[str(each)].to_numpy(dtype=float) for each in (s.x, s.y))
    q.require(x.mean() < 2.4 * x.std())
    best = fit(table, s.y, s.x)
    lowest, step = np.mean(best.residuals**2), s.scatter
    # The best spot lies along the valley, and a worse one looks nearer, across it.
    turns = np.array([0.25, 0, q.pick([0.2, 0.3]), q.pick([0.05, 0.45])])
    turns += [q.pick([0, 0.5]) for _ in turns]
    reach = step * np.array([1.5, 2.5, 2.65, 3.6])
    tilts = reach * np.sin(2 * np.pi * turns) / x.std()
    lifts = reach * np.cos(2 * np.pi * turns) - tilts * x.mean()
    lines = [[float(f"{n:.4g}") for n in best.weights + by] for by in np.c_[lifts, tilts]]
    spots = dict(zip(q.shuffled("1234"), lines, strict=True))
    q.require(np.abs(lines).min() > 0.01)

    def chart(ax: Any) -> None:
        span = np.linspace(-3.3, 3.3, 150) * step / x.std()
        across, up = np.meshgrid(span * np.hypot(x.mean(), x.std()), span)
        heights = lowest + (across + up * x.mean()) ** 2 + (up * x.std()) ** 2
        levels = lowest + (step * np.arange(4)) ** 2
        surface = (across + best.weights[0], up + best.weights[1], heights)
        ax.contourf(*surface, levels, colors=["#8fbfe0", "#bcd9ec", "#e6f1f8"])
        ax.contour(*surface, levels[1:], colors="C0", linewidths=0.8)
        for name, spot in spots.items():
            ax.plot(*spot, "o", color="C1", markeredgecolor="black", markersize=5)
            ax.annotate(name, spot, (5, 4), textcoords="offset points", weight="bold")
        ax.set(xlabel=f"Intercept ({s.y.unit})", ylabel="Slope")
        ax.use_sticky_edges = False
        ax.grid(False)

    q.ask(
        f"{s.about(table)}\nThe chart is the loss surface for lines that predict `{s.y}` from "
        f"`{s.x}`. All the spots on one ring have the same MSE. Which of the four marked lines "
        f"fits these {s.rows} best?",
        table,
        chart=chart,
        options={
            f"spot {name}": f"Spot {name}, the line `{_line_in_words(a, (b, s.x))}`"
            for name, (a, b) in spots.items()
        },
    )
    places = [
        "outside only the innermost ring: far along the valley, but low down",
        "outside two rings: near the centre, but up the valley's steep side",
        "outside two rings: in the valley, but too far along it",
        "outside all three rings, the highest of the four spots",
    ]
    q.choice(
        f"spot {next(iter(spots))}",
        {
            f"spot {name}": f"It is {place}. Its MSE is {np.mean((y - a - b * x) ** 2):,.1f}."
            for (name, (a, b)), place in zip(spots.items(), places, strict=True)
        },
        hints=[
            "The surface is a bowl. Its lowest point is in the middle of the smallest ring.",
            "Distance on the page misleads. Count the rings between the middle and each spot, or "
            "work out each line's MSE from `table`.",
        ],
    )


@topic.question("Which models suit the solver?", lesson=2)
def solver_suits(q: Draw) -> None:
    s = q.story()
    plain = ["p + q × x²", "p + q × √x", "p + q / x", "p × x + q × x³", "p + q × log(x + 5)"]
    plain += ["p × √x + q / x", "p + q × x / (x + 2)", "p × x + q × log(x)"]
    tangled = ["p + x^q", "p + q^x", "p × x / (x + q)", "p + log(x + q)", "p + √(x + q)"]
    tangled += ["p + 1 / (x + q)", "p × x^q"]
    wants_linear = q.pick([True, False])
    odd, usual = (plain, tangled) if wants_linear else (tangled, plain)
    models = [q.pick(odd), *q.shuffled(usual)[:3]]
    q.ask(
        f"{s.opening} In each of these models, x is the {s.x.words}, p and q are the coefficients "
        "to be found, and ^ is a power.\nAs they stand, "
        f"{'only one can' if wants_linear else 'all but one can'} be fitted by giving "
        f"`np.linalg.lstsq` a design matrix. Which one {'can' if wants_linear else 'cannot'}?",
        options={model: f"prediction = {model}" for model in models},
    )
    columns = ["ones and x²", "ones and √x", "ones and 1 / x", "x and x³", "ones and log(x + 5)"]
    columns += ["√x and 1 / x", "ones and x / (x + 2)", "x and log(x)"]
    places = ["is a power", "is raised to the power x", "is under the division"]
    places += ["is inside the log", "is inside the root", "is under the division", "is a power"]
    reasons = {
        model: f"{model} is linear in p and q. Its columns, {pair}, are known before the fit."
        for model, pair in zip(plain, columns, strict=True)
    }
    reasons |= {
        model: f"In {model}, q {place}. It does not just multiply a column, so this is not linear."
        for model, place in zip(tangled, places, strict=True)
    }
    q.choice(
        models[0],
        reasons,
        hints=[
            "Whether the graph bends does not matter. Look at where p and q stand.",
            "Try to write each model as p × one column + q × another, where you can work out both "
            "columns without knowing p or q.",
        ],
    )
