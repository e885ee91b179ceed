"""Questions on lesson 10."""

from typing import Any

import numpy as np
import pandas as pd

from checks.authoring import Function, Mistake, Number, Values
from checks.bank.shared import smallest_gap
from checks.bank.topic import Topic
from checks.seeded import Draw
from checks.seeded.fitting import Fit, fit
from checks.seeded.story import Story

topic = Topic("Regression tables and their assumptions")

# The rows, the target, and five features with the signs of their weights.
_FEATURE_SEARCHES = (
    ("cafés", "daily takings", {"seats": 1, "footfall": 1, "rivals": -1, "rating": 1, "wait": -1}),
    ("pupils", "exam marks", {"sleep": 1, "absences": -1, "books": 1, "commute": -1, "age": 1}),
    ("hives", "honey yields", {"clover": 1, "mites": -1, "frames": 1, "wind": -1, "sunshine": 1}),
    ("hotels", "room prices", {"stars": 1, "noise": -1, "staff": 1, "reviews": 1, "age": -1}),
)


def _fit_with_reference(s: Story, rows: int, noise: float = 1) -> Fit:
    """As a formula would fit it: the first level has no dummy."""
    sample = s.table(rows, z=True, group=True, noise=noise)
    groups = sample[s.group].to_numpy()
    dummies = {f"{s.group}[T.{level}]": pd.Series(groups == level) for level in s.levels[1:]}
    return fit({**sample, **dummies}, s.y, *dummies, s.x, s.z)


def _formula_in_words(s: Story, rows: int, group: bool = False) -> str:
    levels = " `{}` is {}, {} or {}.".format(s.group, *s.levels)
    return (
        f"{s.opening} The model `{s.y} ~ {f'{s.group} + ' * group}{s.x} + {s.z}` was fitted to "
        f"{rows} {s.rows}. `{s.y}` is the {s.y.words} in {s.y.unit}, `{s.x}` is the {s.x.words} "
        f"in {s.x.unit}, and `{s.z}` is the {s.z.words} in {s.z.unit}.{levels * group}"
    )


def _as_statsmodels_prints(numbers: Any) -> Any:
    """pandas would show a column of tiny p-values as 0.0."""
    cells = [[f"{number:.3f}" for number in row] for row in numbers.to_numpy()]
    return pd.DataFrame(cells, numbers.index, numbers.columns, dtype=object)


@topic.question("Test one weight", lesson=10)
def missing_p_value(q: Draw) -> None:
    from scipy.special import stdtr

    s = q.story()
    rows = q.whole(12, 18)
    model = _fit_with_reference(s, rows, noise=1.5)
    numbers = np.column_stack([model.weights, model.errors]).round(3)
    testable = [at for at in (1, 2, 4) if 1.3 < abs(numbers[at, 0] / numbers[at, 1]) < 2.8]
    q.require(testable)
    at, names = q.pick(testable), ["Intercept", *model.features]
    tails = stdtr([*range(rows - 5, rows + 1), 1e9], -abs(numbers[at, 0] / numbers[at, 1]))
    q.require(np.abs(tails[0] - 2 * tails[1:]).min() > 0.0003)
    q.ask(
        f"{_formula_in_words(s, rows, group=True)} A report prints only the two columns below.\n"
        f"What would `P>|t|` be in the row `{names[at]}`? Work from the printed numbers, round "
        "nothing on the way, and give at least 4 decimals.\n"
        "For scipy's tools, run `from scipy import stats`.",
        shown=_as_statsmodels_prints(pd.DataFrame(numbers, names, ["coef", "std err"])),
    )
    q.answer(
        Number(decimals=4),
        f"""
        from scipy import stats

        t = {numbers[at, 0]} / {numbers[at, 1]}
        df = {rows} - 5
        missing_p_value = 2 * stats.t.sf(abs(t), df)
        """,
        forms=["round(stats.f.sf(t**2, 1, df), 4)"],
        hints=[
            "How many standard errors is the weight from zero? And how many weights were fitted?",
            "The degrees of freedom are the rows minus all the weights. `stats.t.sf` gives the "
            "share of the t distribution above a value, and the p-value counts both sides.",
        ],
        mistakes=[
            Mistake(
                "one side only",
                "answer / 2",
                "This is one side of the t distribution. A t as far out on the other side counts "
                "too.",
            ),
            Mistake(
                "too many degrees of freedom",
                [f"2 * stats.t.sf(abs(t), df + {extra})" for extra in range(1, 6)],
                "This has too many degrees of freedom. Take one off the rows for every weight, "
                "including the intercept and each dummy.",
            ),
            Mistake(
                "normal curve",
                "2 * stats.norm.sf(abs(t))",
                "This comes from the normal curve. The standard error is an estimate, so use the "
                "t distribution.",
            ),
            Mistake(
                "the larger side doubled",
                "2 - answer",
                "This doubles the larger side of the bell, and a share cannot exceed 1. Drop the "
                "sign of t, and take the share above it.",
            ),
        ],
        takeaway="If the true weight were zero, this share of samples would give a t at least as "
        "far from zero.",
    )


@topic.question("Compare with another category", lesson=10)
def rebased_weights(q: Draw) -> None:
    s = q.story()
    rows = q.whole(45, 90)
    summary = _fit_with_reference(s, rows).summary()
    intercept, *weights = summary["coef"].tolist()[:3]
    q.require(smallest_gap([0, *weights]) > 0.5)
    new = q.pick(s.levels[1:])
    others = [level for level in s.levels if level != new]
    q.ask(
        f"{_formula_in_words(s, rows, group=True)}\n"
        f"Suppose that it is fitted again with {new} as the reference category. Work out three of "
        "the new weights from its regression table below. Give a list in this order, with at "
        f"least 2 decimals: the intercept, the weight of {others[0]}, the weight of {others[1]}.",
        shown=_as_statsmodels_prints(summary),
    )
    old = dict(zip(s.levels, [0, *weights], strict=True))
    q.answer(
        Values(decimals=2),
        f"""
        intercept, reference = {intercept}, {old[new]}
        first, second = {old[others[0]]}, {old[others[1]]}
        rebased_weights = [intercept + reference, first - reference, second - reference]
        """,
        forms=[
            "np.round(np.array([intercept, first, second]) - [-reference, *[reference] * 2], 2)"
        ],
        hints=[
            "One category has no row. What is its weight now?",
            f"No prediction may change. So the intercept takes in the weight of {new}, and each "
            f"other weight becomes a difference from {new}.",
        ],
        mistakes=[
            Mistake(
                "intercept kept",
                {"intercept + reference": "intercept"},
                f"The intercept is still that of {s.levels[0]}. It belongs to the reference, so "
                "it moves too.",
            ),
            Mistake(
                "intercept moved the wrong way",
                {"intercept + reference": "intercept - reference"},
                f"The intercept moved the wrong way. {new} loses its dummy, so the intercept must "
                "take in that weight.",
            ),
            Mistake(
                "one weight kept",
                {"second - reference": "second"},
                f"The weight of {others[1]} is still its difference from {s.levels[0]}.",
            ),
            Mistake(
                "differences reversed",
                "[answer[0], -answer[1], -answer[2]]",
                "Both differences have the wrong sign. A weight is its category minus the "
                "reference.",
            ),
        ],
        takeaway="A category's weight is a difference from the reference. A new reference changes "
        "the comparisons, but no prediction.",
    )


@topic.question("An interval round a prediction", lesson=10)
def forecast_limit(q: Draw) -> None:
    from scipy.special import stdtrit

    s = q.story()
    rows = q.whole(12, 20)
    sample = s.table(rows, z=True)
    model = fit(sample, s.y, s.x, s.z)
    x, z = s.column(s.x, 1).item(), s.column(s.z, 1).item()
    design = np.column_stack([np.ones(rows), sample[s.x.column], sample[s.z.column]])
    noise_sd = round(float(np.sqrt(model.residuals @ model.residuals / (rows - 3))), 2)
    share = float(np.linalg.norm([1, x, z] @ np.linalg.pinv(design)))
    mean_se = round(noise_sd * share, 2)
    q.require(mean_se > 2 and share < 0.6 and model.weights @ [1, x, z] > 5 * noise_sd)
    q.require(abs(stdtrit(rows - 3, 0.975) * noise_sd - 1.96 * np.hypot(mean_se, noise_sd)) > 0.6)
    is_single, end = q.pick([True, False]), q.pick(["lower", "upper"])
    of_all = f"the true mean {s.y.words} over all such {s.rows}"
    wanted = f"one such {s.row}'s {s.y.words}" if is_single else of_all
    summary = model.summary()
    q.ask(
        f"{_formula_in_words(s, rows)} Its regression table is below, and its residual SD is "
        f"{noise_sd}.\n"
        f"Where `{s.x}` is {x} and `{s.z}` is {z}, the prediction has a `mean_se` of {mean_se}. "
        f"What is the {end} end of the 95% interval for {wanted}? Work from the printed "
        "numbers with the t distribution, round nothing on the way, and give at least 2 decimals.\n"
        "For scipy's tools, run `from scipy import stats`.",
        shown=_as_statsmodels_prints(summary),
    )
    both, sign = "np.sqrt(mean_se**2 + noise_sd**2)", "-" if end == "lower" else "+"
    spread, multiplier = both if is_single else "mean_se", f"stats.t.ppf(0.975, {rows} - 3)"
    why = (
        f"One {s.row} also misses the line by its own noise, so the two errors' squares add."
        if is_single
        else "For a mean, only the doubt about the line counts, and `mean_se` measures that."
    )
    q.answer(
        Number(decimals=2),
        f"""
        from scipy import stats

        predicted = np.dot({summary["coef"].tolist()}, [1, {x}, {z}])
        mean_se, noise_sd = {mean_se}, {noise_sd}
        spread = {spread}
        forecast_limit = predicted {sign} {multiplier} * spread
        """,
        forms=[f"stats.t.interval(0.95, {rows - 3}, predicted, spread)[{int(end == 'upper')}]"],
        hints=[
            "Get the prediction from `coef`. Then ask what it can miss by: the place of the line, "
            f"the noise of one {s.row}, or both?",
            f"{why} The t multiplier's degrees of freedom are the rows minus all the weights.",
        ],
        mistakes=[
            Mistake(
                "mean and single case confused",
                {f"spread = {spread}": f"spread = {'mean_se' if is_single else both}"},
                f"This is the interval for {'the mean' if is_single else f'one {s.row}'}. {why}",
            ),
            Mistake(
                "errors added",
                {f"spread = {spread}": "spread = mean_se + noise_sd"},
                f"This adds the residual SD to `mean_se`. {why}",
            ),
            Mistake(
                "noise alone",
                {f"spread = {spread}": "spread = noise_sd"},
                "This uses the residual SD alone, and leaves out the doubt about the line.",
            ),
            Mistake(
                "normal multiplier",
                {multiplier: "1.96"},
                "This uses 1.96, which is too small for so few rows. Use the t distribution.",
            ),
            Mistake(
                "too many degrees of freedom",
                [{f"{rows} - 3)": f"{rows} - {weights})"} for weights in (1, 2)],
                "This has too many degrees of freedom. The model fitted three weights.",
            ),
        ],
        takeaway=f"{why} More rows would shrink `mean_se` towards zero, but not the noise.",
    )


@topic.question("Judge the whole model", lesson=10)
def whole_model_number(q: Draw) -> None:
    s = q.story()
    is_f = q.pick([True, False])
    q.ask(
        f"{s.opening} Several least-squares models have been fitted, each with an intercept. "
        f"Write a function that gives a model's {'F statistic' if is_f else 'adjusted R²'}, as "
        "one unrounded number.\n"
        f"`actual` and `predicted` are numpy arrays with the {s.y.words} and the prediction for "
        f"each {s.row} that it was fitted to. `k` is its number of features, which counts each "
        "dummy but not the intercept."
    )
    cases = {}
    for words, (rows, k) in {"two features": (30, 2), "many features, few rows": (14, 6)}.items():
        design = np.column_stack([np.ones(rows), q.normal(rows * k).reshape(rows, k)])
        actual = s.y.rounded(q.uniform(s.y.low, s.y.high, rows))
        design[:, 1] += actual / actual.std()
        cases[words] = (actual * 1.0, design @ np.linalg.lstsq(design, actual)[0], k)
    result = "(r2 / k) / ((1 - r2) / df)" if is_f else "1 - (1 - r2) * (len(actual) - 1) / df"
    q.answer(
        Function(cases),
        f"""
        def whole_model_number(actual, predicted, k):
            r2 = 1 - np.sum((actual - predicted) ** 2) / np.sum((actual - actual.mean()) ** 2)
            df = len(actual) - k - 1
            return {result}
        """,
        forms=[
            "noise = np.sum((actual - predicted) ** 2) / df\n"
            + (
                "np.sum((predicted - actual.mean()) ** 2) / k / noise"
                if is_f
                else "1 - noise / np.var(actual, ddof=1)"
            )
        ],
        hints=[
            "Start from the squared residuals and the degrees of freedom: the rows minus all the "
            "fitted weights.",
            "F is the share explained per feature, divided by the share left per degree of "
            "freedom. The share explained is R²."
            if is_f
            else "Adjusted R² is 1 − (residual SD ÷ SD of the target)². The first SD divides by "
            "the degrees of freedom, and the second by rows − 1.",
        ],
        mistakes=[
            Mistake("plain R²", "r2", "This is plain R², which makes no allowance for `k`."),
            Mistake(
                "intercept not counted",
                {"- k - 1": "- k"},
                "This has one degree of freedom too many. The intercept is a fitted weight too.",
            ),
            Mistake(
                "wrong divisor",
                {"r2 / k": "r2 / (k + 1)"} if is_f else {"(len(actual) - 1)": "len(actual)"},
                "The share explained is divided by `k + 1`. The intercept explains none of it."
                if is_f
                else "The SD of the target divides by the rows here, as `np.std` does. It should "
                "divide by rows − 1.",
            ),
        ],
        takeaway="Even useless features raise R². With only those, "
        + ("F varies round 1." if is_f else "adjusted R² averages zero."),
    )


@topic.question("The best rows of many", lesson=10)
def surviving_features(q: Draw) -> None:
    from scipy.special import stdtrit

    rows, target, signs = q.pick(_FEATURE_SEARCHES)
    size, tests = q.whole(120, 300), q.whole(9, 22)
    level, passing = 0.05 / tests, q.whole(1, 3)
    drawn = [*q.uniform(0.0001, level, passing), *q.uniform(level, 0.0095, 1)]
    p = np.array(q.shuffled([*drawn, *q.uniform(0.011, 0.045, 4 - passing)]))
    q.require(np.abs(p.round(3) - level).min() > 0.0006)
    errors, freedom = q.uniform(0.04, 0.06, 5).round(3), size - tests - 1
    t = stdtrit(freedom, 1 - p / 2) * list(signs.values())
    numbers = {"coef": t * errors, "std err": errors, "t": t, "P>|t|": p}
    q.ask(
        f"An analyst models the {target} of {size} {rows} with {tests} features, and tests the "
        "weight of each. Every column is standardised. The report shows only the five rows with "
        "the smallest p-values.\n"
        "You want the chance of any false positive in this search to be at most 5%. Which "
        "features are significant after the Bonferroni correction?",
        shown=_as_statsmodels_prints(pd.DataFrame(numbers, list(signs))),
        options={name: f"`{name}`" for name in signs},
        pick_all=True,
    )
    p_values = dict(zip(signs, p, strict=True))
    q.choice(
        [name for name in signs if p_values[name] < level],
        {
            name: f"The p-value of `{name}`, {value:.3f}, is below 0.05 ÷ {tests}."
            if value < level
            else f"The p-value of `{name}`, {value:.3f}, would pass as a single test. It is too "
            "large once every test is counted, whether the report shows it or not."
            for name, value in p_values.items()
        },
        hints=[
            "How many tests were run? That need not be the number of rows that you are shown.",
            "Divide 0.05 by the number of tests, and compare each p-value with that level.",
        ],
    )


@topic.question("Before you quote the weights", lesson=10)
def diagnostics_advice(q: Draw) -> None:
    s = q.story()
    rows, truth = q.whole(70, 110), q.pick(["runs", "overlap", "one row", "skew"])
    across, beside, noise = q.uniform(0, 1, rows), q.uniform(0, 1, rows), q.normal(rows)
    if truth == "runs":
        noise = np.convolve(q.normal(rows + 7), np.ones(8) / 8**0.5, "valid")
    elif truth == "overlap":
        beside = 0.88 * across + 0.12 * beside
    elif truth == "one row":
        at = q.whole(0, rows - 1)
        beside[at], noise[at] = 2.6, -4.5 * np.sign(s.z_slope)
    else:
        noise = -np.log(q.uniform(0, 1, rows)) - 1
    x, z = (m.low + (m.high - m.low) * share for m, share in [(s.x, across), (s.z, beside)])
    y = s.line(x) + s.z_slope * (z - z.mean()) + s.scatter * noise
    model = fit({str(m): pd.Series(v) for m, v in [(s.x, x), (s.z, z), (s.y, y)]}, s.y, s.x, s.z)
    misses, design = model.residuals, np.column_stack([np.ones(rows), x, z])
    leverage = (design * np.linalg.pinv(design).T).sum(axis=1)
    cooks = misses**2 * leverage / (1 - leverage) ** 2 / (3 * misses.var(ddof=3))
    watson = np.sum(np.diff(misses) ** 2) / np.sum(misses**2)
    vif = 1 / (1 - np.corrcoef(x, z)[0, 1] ** 2)
    skew, cook = np.mean(misses**3) / misses.std() ** 3, cooks.max()
    q.require(watson < 0.8 if truth == "runs" else abs(watson - 2) < 0.25)
    q.require(vif > 15 if truth == "overlap" else vif < 1.5)
    q.require(cook > 1.5 if truth == "one row" else cook < 0.3)
    q.require(skew > 1.5 if truth == "skew" else 0.01 < abs(skew) < 0.35)
    skewed = f"{skew:.2f}".replace("-", "−")
    q.ask(
        f"{_formula_in_words(s, rows)} The rows are in the order in which they were recorded.\n"
        f"Its regression table is below. `Durbin-Watson` is {watson:.2f} and `Skew` is {skewed}. "
        f"Both features have a VIF of {vif:.2f}, and the largest Cook's distance is {cook:.2f}.\n"
        "Which advice do these numbers call for?",
        shown=_as_statsmodels_prints(model.summary()),
        options={
            "runs": "The standard errors are probably too small. Fit again with HAC errors.",
            "overlap": "The features are hard to tell apart. Expect wide intervals for both.",
            "one row": "One row may decide the fit. Check it, and fit with and without it.",
            "skew": f"The noise is far from normal. Distrust an interval for one {s.row}.",
        },
    )
    q.choice(
        truth,
        {
            "runs": "HAC errors are for neighbouring residuals that are alike, which pulls "
            f"`Durbin-Watson` from 2 towards 0. Here it is {watson:.2f}.",
            "overlap": f"Features that overlap have a VIF above 5 or 10. Here it is {vif:.2f}.",
            "one row": "An influential row has a Cook's distance near 1 or above. Here the "
            f"largest is {cook:.2f}.",
            "skew": "A long tail on one side takes `Skew` far from 0, and spoils prediction "
            f"intervals. Here it is {skewed}.",
        },
        hints=[
            "What would each of the four checks be if nothing were wrong?",
            "In a healthy fit, `Durbin-Watson` is near 2, `Skew` near 0, a VIF near 1, and every "
            "Cook's distance well below 1.",
        ],
    )
