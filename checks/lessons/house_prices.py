"""Lesson 8: house prices in Ames."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

from checks.authoring import Function, Lesson, Mistake, Number, Plot, Table, Values
from checks.bench import Edits
from checks.mistakes import LEFT_IN_LOGS, SIGNS_DROPPED, SIGNS_FLIPPED, SIGNS_KEPT

lesson = Lesson(data=["ames.csv"])

CANCELLED = Mistake("signs kept", [{".abs()": ""}, {".abs()": ".mul(-1)"}], SIGNS_KEPT.message)
FRACTION = Mistake("a fraction, not a percentage", "answer / 100", "Multiply this fraction by 100.")
NOT_A_RISE = [
    FRACTION,
    Mistake("the factor", "1 + answer / 100", "This is the factor. What percentage rise is that?"),
    Mistake("the whole, not the rise", "100 + answer", "Take off the first home's own 100%."),
]
MEDIANS_FIRST: Edits = {" / ": ".median() / ", ").median()": ".median())"}
AREA_NOT_LOGGED: Edits = {'np.log(valid[["living_area"]])': 'valid[["living_area"]]'}

lesson.exercise(
    "thumb_mae",
    Number(decimals=0),
    also_right=[{"rate *": "round(rate, 2) *"}],
    hints=[
        "Divide one column of `train` by another, and take the `.median()`. That is the rate.",
        "Multiply the areas in `valid` by the rate, subtract the result from their prices, drop "
        "the signs and average.",
    ],
    mistakes=[
        Mistake("rate from the validation year", {"train": "valid"}, "Take the rate from `train`."),
        Mistake("the rate alone", "rate", "This is the rate. Now measure its misses on `valid`."),
        Mistake("rate from all years", {"train": "homes"}, "This rate has seen 2009. Use `train`."),
        Mistake("mean rate", {"median": "mean"}, "This uses the mean rate. Take the median."),
        Mistake("ratio of medians", MEDIANS_FIRST, "Divide home by home, then take the median."),
        Mistake("scored on train", {"valid": "train"}, "Score the rule on `valid`, not `train`."),
        Mistake("median miss", {"mean": "median"}, "The rate is a median, but the MAE is a mean."),
        Mistake("rate rounded", {"rate *": "round(rate) *"}, "Do not round the rate."),
        CANCELLED,
    ],
    takeaway="That is the score to beat. A model is useful only if it beats the agent's own rule.",
)

PRICES = "homes[::{0}].reset_index().price, 118.5 * homes[::{0}].reset_index().living_area"
IN_DOLLARS: list[Edits] = [{" / actual": ""}, {" / actual": "", "100 * ": ""}]

lesson.exercise(
    "typical_miss",
    Function({"seven homes": PRICES.format(450), "thirty homes": PRICES.format(100)}, Number(2)),
    forms=["round(answer, 2)", "np.median([abs(errors[i]) for i in range(len(actual))])"],
    hints=[
        "Work out every home's percentage error first. The formula works on a whole Series.",
        "`np.abs` drops the signs and `np.median` finds the middle value. Which comes first?",
    ],
    mistakes=[
        Mistake("mean, not median", {"median": "mean"}, "This is the mean. Take the median."),
        Mistake("signs kept", ["errors.median()", "-errors.median()"], "Drop the signs first."),
        Mistake("signs dropped too late", "abs(errors.median())", "Drop signs before the median."),
        Mistake("divided by the prediction", {"/ actual": "/ predicted"}, "Divide by `actual`."),
        Mistake("dollars, not per cent", IN_DOLLARS, "Divide each miss by its price."),
        Mistake("brackets", {") / actual": " / actual)"}, "Put `actual - predicted` in brackets."),
        FRACTION,
    ],
    takeaway="Half of the estimates are closer than this. Every home counts the same in it.",
)

lesson.exercise(
    "half_larger",
    Number(decimals=2),
    also_right=[{"size_slope": "round(size_slope, 4)"}],
    hints=[
        "Multiplying the area by 1.5 adds `np.log(1.5)` to its log. What does the line then add "
        "to the log price?",
        "`np.exp` turns a step in log price into a factor. A factor of 1.2 is a rise of 20%.",
    ],
    mistakes=[
        Mistake(
            "slope times 50",
            ["50 * size_slope", "0.5 * size_slope"],
            "Slope × change is close only for a change of a few per cent. Go through the logs.",
        ),
        Mistake(
            "still in logs",
            ["100 * log_step", "log_step"],
            "This is still a step in log price. Turn the step into a factor with `np.exp`.",
        ),
        Mistake(
            "half added to the log",
            [{"np.log(1.5)": step} for step in ("0.5", "1.5", "np.log(0.5)", "np.log(50)")],
            "The step in log area is wrong. The area is multiplied by 1.5, so add the log of 1.5.",
        ),
        Mistake(
            "slope times the factor",
            ["1.5 * size_slope", "150 * size_slope", "150 * size_slope - 100"],
            "The slope multiplies a step in log area, not the factor 1.5 itself. Take its log.",
        ),
        *NOT_A_RISE,
    ],
    takeaway="Less than 50%: with a slope below 1, larger homes cost less per square foot.",
)

LOG_GAPS = "(np.log(valid['price']) - log_estimates)"
PRICE_LOGGED: Edits = {'valid["price"]': 'np.log(valid["price"])'}

lesson.exercise(
    "size_mae",
    # With no decimals, the starter could not be told from the slips that are also near 1.
    Number(decimals=2),
    also_right=["round(answer)", "round(answer, 1)"],
    hints=[
        "Follow the units line by line. What is `gaps` measured in?",
        "A difference of logs is a ratio, and `np.exp` cannot make dollars of it. Both things "
        "must be in dollars before you subtract.",
    ],
    mistakes=[
        Mistake(
            "error left in logs", f"abs({LOG_GAPS}).mean()", "This MAE is in logs, not dollars."
        ),
        Mistake("dollars minus logs", {"np.exp": ""}, LEFT_IN_LOGS.message),
        Mistake("logs minus dollars", PRICE_LOGGED, "The prices must be in dollars too, not logs."),
        Mistake(
            "log undone on the residuals",
            f"np.exp(abs({LOG_GAPS})).mean()",
            "`np.exp` of a log residual is a ratio, not dollars. Undo the log before subtracting.",
        ),
        Mistake(
            "log undone on signed residuals",
            [f"np.exp({LOG_GAPS}).mean()", f"np.exp({LOG_GAPS}.mean())"],
            "This is a ratio of price to estimate, not dollars. Undo the log before subtracting.",
        ),
        Mistake("log undone twice", "np.inf", "This overflowed: `np.exp` is used once too often."),
        Mistake(
            "no logs", {**AREA_NOT_LOGGED, "np.exp": ""}, "Keep the logs: the model needs them."
        ),
        Mistake("scored on train", {"valid": "train"}, "Score the model on `valid`, not `train`."),
        CANCELLED,
    ],
    takeaway="The colleague's figure was a ratio. Undo the log first, and subtract afterwards.",
)

UP = ", log_residuals"

lesson.exercise(
    "age_plot",
    Plot(),
    hints=[
        "`size_model` takes the log of the area, as a table, and predicts the log of the price.",
        "Start with `fig, ax = plt.subplots()`. Draw with `ax.scatter(across, up)`, and name the "
        "axes with `ax.set(xlabel=..., ylabel=...)`.",
    ],
    mistakes=[
        Mistake(SIGNS_FLIPPED.name, {UP: ", -log_residuals"}, SIGNS_FLIPPED.message),
        Mistake(SIGNS_DROPPED.name, {UP: ", abs(log_residuals)"}, SIGNS_DROPPED.message),
        Mistake(
            "residuals in dollars",
            {UP: ", valid['price'] * (1 - np.exp(-log_residuals))"},
            "These residuals are in dollars, so expensive homes hide the rest. Keep them in logs.",
        ),
        Mistake(
            "dollars minus logs",
            {'np.log(valid["price"])': "valid.price"},
            "The heights are prices in dollars, or nearly. Subtract from the log of the price.",
        ),
        Mistake("area not logged", AREA_NOT_LOGGED, "Give the model the log of the area."),
        Mistake("the training sales", {"valid": "train"}, "Plot `valid`, not the training sales."),
    ],
    points=2,
    takeaway="Most old homes lie below zero and most new ones above: age belongs in the model.",
)

KNOWN = pd.Series(["Sawyer", "Gilbert", "Edwards", "Gilbert"])
NEW = pd.Series(["Gilbert", "Sawyer", "Sawyer", "Landmark", "Edwards"], index=range(4, 9))
NAMES = {
    "a known name that is not in `new`": (KNOWN, NEW.head(3)),
    "a name that is not in `known`": (KNOWN, NEW),
}

lesson.exercise(
    "matching_dummies",
    Function(NAMES, Table()),
    forms=["pd.DataFrame({n: new == n for n in set(known)})", "answer.reset_index(drop=True)"],
    hints=[
        "The columns come from `known.unique()`, and the rows from `new`.",
        "Make the dummies of `new`. Then `reindex` them, with `columns=` and `fill_value=`.",
    ],
    mistakes=[
        Mistake("columns from the new rows", "pd.get_dummies(new)", "Take columns from `known`."),
        Mistake("gaps left as NaN", {", fill_value=0": ""}, "Fill the columns of NaN with zeros."),
        Mistake(
            "columns from both",
            "pd.get_dummies(pd.concat([known, new])).iloc[len(known) :]",
            "A name that is only in `new` has its own column, for which the model has no slope.",
        ),
        Mistake("the training rows", "pd.get_dummies(known)", "Take the rows from `new`."),
        Mistake("rows reindexed", {"columns=": ""}, "The names label the rows. Use `columns=`."),
        Mistake(
            "columns misnamed",
            "answer.sort_index(axis=1).add_prefix('x0_')",
            "These 0s and 1s are for the known names in alphabetical order. Name the columns in "
            "that order, with no prefix.",
        ),
    ],
    takeaway="The training rows fix the columns, and a new name no longer breaks the model.",
)

STONE, OLD = 'slopes["neighbourhood_Stone_Brook"]', 'slopes["neighbourhood_Old_Town"]'

lesson.exercise(
    "address_premium",
    Number(decimals=2),
    also_right=[{"slopes[": "slopes.round(4)["}],
    hints=[
        "From one home to the other, one dummy turns off and another turns on. What happens to "
        "the log price?",
        "Subtract one slope from the other. Then turn that step in logs into a factor, and the "
        "factor into a percentage rise.",
    ],
    mistakes=[
        Mistake("gap read as a percentage", "100 * log_gap", "A gap this large needs `np.exp`."),
        Mistake("still in logs", "log_gap", "This is the gap in logs. Turn it into a factor."),
        Mistake(
            "compared the other way",
            ["100 * np.expm1(-log_gap)", "-100 * np.expm1(-log_gap)"],
            "This is how far Old Town lies below Stone Brook. Start from Old Town.",
        ),
        Mistake(
            "factors subtracted",
            f"100 * (np.exp({STONE}) - np.exp({OLD}))",
            "This subtracts one factor from another. Take the gap in logs first, then `np.exp`.",
        ),
        Mistake("one slope alone", {f" - {OLD}": ""}, "Old Town has a slope too. Take the gap."),
        Mistake(
            "slopes divided",
            [f"{top} / {OLD}" for top in ("100 * log_gap", "-100 * log_gap", f"100 * {STONE}")],
            "This divides by a slope, but the slopes are not prices. Use `np.exp` on their gap.",
        ),
        *NOT_A_RISE,
    ],
    takeaway="Not all of that is the address: Stone Brook's homes are also far newer.",
)

lesson.choice(
    "magic_feature",
    reasons={
        "a": "A split by time keeps later rows out of training. It cannot help when the trouble "
        "sits inside each row. How would you fill in this column for a home that is for sale?",
        "b": "Price per square foot times area is the price, so the answer is in the features. "
        "This is called target leakage. A home that is still for sale has no such number.",
        "c": "Overfitting makes the validation error worse than the training error. This one is "
        "nearly zero, and one more column is not many.",
        "d": "It would do just as well on 2010, and on any table of finished sales. That is not "
        "the table that the agent will have.",
    },
)

SCORED = "train[::{0}].eval('estimate = 126.5 * living_area'), '{1}'"
GROUPS = {f"groups by {c}": SCORED.format(n, c) for n, c in ((23, "building"), (41, "fireplaces"))}

lesson.exercise(
    "group_report",
    Function(GROUPS, Table(decimals=2, labelled=True, extra_columns=True)),
    forms=["answer.sort_values('miss').round(2)", "answer.reset_index()"],
    hints=[
        "Work out each home's percentage error from `price` and `estimate` before you group.",
        "`errors.groupby(table[column])` has `.size()` and `.median()`. Make three such Series, "
        "and put them in a DataFrame under the three names.",
    ],
    mistakes=[
        Mistake("means, not medians", {"median": "mean"}, "These are means. Use medians."),
        Mistake(SIGNS_FLIPPED.name, {"100": "-100"}, "`lean` is flipped. Take price − estimate."),
        Mistake(
            "signs dropped too late",
            "answer.eval('miss = abs(lean)')",
            "`miss` is only `lean` without its sign. Drop each home's sign before the median.",
        ),
        Mistake("signs dropped", "answer.eval('lean = miss')", "Keep the signs for `lean`."),
        Mistake("one miss", {".abs().groupby(groups)": ".abs()"}, "Find `miss` group by group."),
        Mistake("divided by the estimate", {"/ price": "/ estimate"}, "Divide by the price."),
        Mistake(
            "dollars, not per cent", {"100 * ": "", " / price": ""}, "Give errors in per cent."
        ),
        Mistake("fractions, not percentages", {"100 * ": ""}, "Multiply these fractions by 100."),
    ],
    points=2,
    takeaway="Read `count` first: a lean in a few homes may be luck.",
)

lesson.choice(
    "bank_question",
    reasons={
        "a": "That figure is mostly made of normal sales. The bank's homes all belong to one "
        "small group, which has its own row in the chart.",
        "b": "The error is actual − predicted. Which of the two is larger when it is negative?",
        "c": "Leaving them out would improve the score and change no estimate. The bank would "
        "be just as wrong, with no warning.",
        "d": "The model learned mostly from normal sales, and prices every home as one. These "
        "errors lean one way, so they will not cancel over the bank's many homes.",
    },
)

YEARS = (2008, 2009)
NUMBERS = ["year_built", "condition", "basement_area", "garage_cars"]
UNSEEN = "Gilbert"  # Its prices are ordinary, so any fair stand-in for it comes close.


def _shift(rows: Any) -> Any:
    """Another market's log prices, less those of Ames: all fall, and small homes the most."""
    return np.log(0.8) + 0.25 * np.log(rows["living_area"].to_numpy() / 1500)


@cache
def _twins() -> Any:
    """Neighbourhoods from cheap to expensive, with their log price and rate in the full table."""
    homes = lesson.given("value_homes").homes.eval("rate = price / living_area")
    groups = np.log(homes[["price", "rate"]]).groupby(homes["neighbourhood"])
    return groups.mean()[groups.size() >= 11].sort_values("price").iloc[::2]


def _twin_market(homes: Any, sold: Any) -> tuple[Any, Any]:
    """Each twin gets the same 3 sales and 8 offers, so `sold` cannot tell the twins apart."""
    pattern = sold.query("sale == 'Normal' and 130_000 <= price <= 220_000")[::50].head(11)
    # Each keeps labels of its own rows, so that a look-up by label shows too.
    labels = homes.groupby("neighbourhood").groups
    copies = [pattern.assign(neighbourhood=n).set_axis(labels[n][:11]) for n in _twins().index]
    others = sold[~sold["neighbourhood"].isin(_twins().index)]
    sales = pd.concat([others, *(each[:3] for each in copies)]).sort_index()
    return sales, pd.concat([each[3:] for each in copies]).assign(year_sold=YEARS[0])


def _markets() -> dict[str, tuple[Any, Any]]:
    homes = lesson.given("value_homes").homes
    real = [(homes[homes["year_sold"] < y], homes[homes["year_sold"] == y]) for y in YEARS]
    sold, coming = real[0]
    cheaper = (sold["price"] * np.exp(_shift(sold))).round().astype(int)
    markets = {f"the sales of {year}": pair for year, pair in zip(YEARS, real, strict=True)}
    markets["neighbourhoods with few sales"] = _twin_market(homes, sold)
    # One market serves two tests, since every market costs each hand-in a fit.
    lacking = sold.assign(price=cheaper)[sold["neighbourhood"] != UNSEEN]
    markets["a cheaper market, with a neighbourhood that `sold` lacks"] = lacking, coming
    return {case: (old, new.drop(columns="price")) for case, (old, new) in markets.items()}


@cache
def _year(year: int) -> tuple[Any, float]:
    """Its sales, and the baseline's MAE on them."""
    given = lesson.given("value_homes")
    return given.homes[given.homes["year_sold"] == year], given.rehearse(given.baseline, year)


def _knows_the_twins(logs: Any) -> bool:
    """Whether the estimates rank the twins by their real prices, which `sold` did not show."""
    levels = logs.reshape(len(_twins()), -1).mean(axis=1)
    steps = np.diff(np.sort(levels))
    # Spare the noise of a random fit, and a tier or two of streets picked by local knowledge.
    if steps.sum() < 0.03 or (steps > 0.03 * steps.sum()).sum() < 3:
        return False
    return any(np.corrcoef(levels, real)[0, 1] > 0.85 for real in _twins().to_numpy().T)


def _judge_valuations(estimates: list[Any]) -> str | None:
    if np.median(estimates[0]) < 100:
        return "left in logs"
    years = zip(estimates, map(_year, YEARS), strict=False)
    shares = [abs(rows["price"] - each).mean() / to_beat for each, (rows, to_beat) in years]
    if min(shares) < 0.4:  # Forests and boosted trees stop at about two thirds.
        return "prices looked up"
    if max(shares) > 2:
        return "far off"
    # A line fitted in dollars can go below zero.
    ordinary, _, twins, cheaper = (np.log(np.maximum(e, 10_000)) for e in estimates)
    rows = _year(YEARS[0])[0]
    is_new = (rows["neighbourhood"] == UNSEEN).to_numpy()
    shift, moved = _shift(rows)[~is_new], (cheaper - ordinary)[~is_new]
    if np.median(moved) / np.median(shift) <= 0.85 or np.polyfit(shift, moved, 1)[0] <= 0.25:
        return "not learned from sold"
    if _knows_the_twins(twins):
        return "feature from the full table"
    # A little over double, since the homes that stand in for them have moved by other amounts.
    if abs(np.median((cheaper - ordinary - _shift(rows))[is_new])) > np.log(2.3):
        return "new neighbourhood mispriced"
    if max(shares) <= 0.99:
        return None
    return "one year only" if min(shares) <= 0.99 else "baseline not beaten"


def _by_means(sold: Any, for_sale: Any, source: Any, fill: float = 12) -> Any:
    """With each neighbourhood's mean log price in `source` as a feature."""
    means = np.log(source["price"]).groupby(source["neighbourhood"]).mean()
    tables = (t.assign(local=t["neighbourhood"].map(means)) for t in (sold, for_sale))
    old, new = (t[["local", "living_area", *NUMBERS]].fillna(fill) for t in tables)
    return np.exp(LinearRegression().fit(old, np.log(sold["price"])).predict(new))


RETURN = "def value_homes(sold, for_sale): return "  # A whole cell, so the solution is not fitted.
NOT_YET = "The MAE is not yet 1% below the baseline's. Tell the model more about each home."
NEAREST_SALES = """from sklearn.neighbors import KNeighborsRegressor
old, new = (t[numbers] / sold[numbers].std() for t in (sold, for_sale))
KNeighborsRegressor(10).fit(old, sold.price / sold.living_area).predict(new) * for_sale.living_area
"""

lesson.exercise(
    "value_homes",
    Function(_markets, Values()),
    rule=_judge_valuations,
    forms=[
        {", numbers)": ', ["year_built"])', ', "building"': ""},
        {"LinearRegression": "Ridge", "def ": "from sklearn.linear_model import Ridge\ndef "},
        NEAREST_SALES,
        "_by_means(sold, for_sale, sold)",
    ],
    hints=[
        "Start from the location model's recipe, fitted on `sold` inside your function. Which "
        "columns did your residual plot and your group reports point to?",
        'A column transformer passes numbers on as they are with `("passthrough", [names])`. '
        "Fit on the log of the price, and undo the log on the predictions.",
    ],
    mistakes=[
        LEFT_IN_LOGS.saying("These are too small to be dollars. If they are logs, undo the log."),
        Mistake(
            "prices looked up",
            RETURN + "homes['price'][for_sale.index]",
            "These estimates are too good to be true: the function has seen the prices that it "
            "should predict. Use `sold`, and none of the notebook's tables.",
        ),
        Mistake(
            "not learned from sold",
            RETURN + "_by_means(homes, for_sale, homes)",
            "When the prices in `sold` changed, your estimates did not follow. Fit inside the "
            "function on `sold`, not on `homes` or `train`, and use no model fitted earlier.",
        ),
        Mistake(
            "feature from the full table",
            RETURN + "_by_means(sold, for_sale, homes)",
            "Your function knows which neighbourhoods are expensive even when `sold` does not "
            "show it. Work out every feature from `sold`, not from `homes` or `train`.",
        ),
        Mistake(
            "new neighbourhood mispriced",
            RETURN + "_by_means(sold, for_sale, sold, fill=0)",
            "When `sold` lacks a neighbourhood, your estimates for it more than halve or double. "
            "Give a new name an ordinary value, such as the mean of the whole town.",
        ),
        Mistake(
            "far off",
            RETURN + "_by_means(sold, for_sale, sold)[::-1]",
            "The MAE is over twice the baseline's. Are the estimates in the order of `for_sale`, "
            "and are both tables prepared alike? `rehearse(value_homes, 2009)` shows the MAE.",
        ),
        Mistake(
            "one year only",
            RETURN + "_by_means(sold, for_sale, sold) * (1.2 if len(sold) > 1500 else 1)",
            "This beats the baseline by 1% in only one of the two years, which may be luck. "
            "Rehearse both, and give the model more columns.",
        ),
        Mistake("baseline not beaten", "value_homes = baseline", NOT_YET),
    ],
    points=3,
    takeaway="It learns from the past alone, and beats the baseline in both years.",
)

lesson.written(
    "use_statement",
    points=4,
    guide="One point each: (1) says what the model is for, such as a first estimate for ordinary "
    "sales in Ames; (2) gives its error on 2010 in dollars or per cent, and says what that means; "
    "(3) names a group that it misprices, with the evidence or the direction, such as "
    "foreclosures valued too high; (4) names a use that the data cannot support, such as another "
    "town, a later market, very large homes, or deciding loans or taxes.",
)
