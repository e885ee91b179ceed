"""Lesson 8: house prices in Ames."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression, Ridge

from checks.authoring import Function, Lesson, Mistake, Number, Plot, Points, Table, Values

lesson = Lesson(data=["ames.csv"])

NUMBERS = ["year_built", "condition", "basement_area", "bedrooms", "fireplaces", "garage_cars"]
YEARS = (2008, 2009)
TWIN_SALES, TWIN_OFFERS = 3, 8


@cache
def homes() -> Any:
    return lesson.read_csv("ames.csv")


def before(year: int) -> Any:
    return homes()[homes()["year_sold"] < year]


def during(year: int) -> Any:
    return homes()[homes()["year_sold"] == year]


def train() -> Any:
    return before(2009)


def valid() -> Any:
    return during(2009)


def mae(rows: Any, estimates: Any) -> Any:
    return np.abs(rows["price"].to_numpy() - np.asarray(estimates)).mean()


def features(rows: Any, known: Any, numbers: Sequence[str], categories: Sequence[str]) -> Any:
    dummies = [
        rows[name].to_numpy(dtype=str)[:, None] == np.unique(known[name].to_numpy(dtype=str))
        for name in categories
    ]
    return np.column_stack([np.log(rows["living_area"]), *(rows[n] for n in numbers), *dummies])


def estimate(
    sold: Any,
    for_sale: Any,
    numbers: Sequence[str] = (),
    categories: Sequence[str] = (),
    regression: Any = LinearRegression,
) -> Any:
    """Dollars, from a line through log area and these other columns."""
    model = regression().fit(features(sold, sold, numbers, categories), np.log(sold["price"]))
    logs = model.predict(features(for_sale, sold, numbers, categories))
    return pd.Series(np.exp(logs), index=for_sale.index)


by_location = partial(estimate, categories=["neighbourhood"])
by_everything = partial(estimate, numbers=NUMBERS, categories=["neighbourhood", "building"])


def _rates(rows: Any) -> Any:
    return rows["price"] / rows["living_area"]


def _thumb_mae(rate: float, rows: Any) -> Any:
    return mae(rows, rate * rows["living_area"])


def _thumb_residuals() -> Any:
    return valid()["price"] - _rates(train()).median() * valid()["living_area"]


lesson.exercise(
    "thumb_mae",
    Number(decimals=0),
    reference=lambda: _thumb_residuals().abs().mean(),
    also_right=[lambda: _thumb_mae(round(_rates(train()).median(), 2), valid())],
    hints=[
        "Divide one column of `train` by another, and take the `.median()`. That is the rate.",
        "Multiply the areas in `valid` by the rate, subtract the result from their prices, drop "
        "the signs and average.",
    ],
    mistakes=[
        Mistake(
            "rate from the validation year",
            lambda: _thumb_mae(_rates(valid()).median(), valid()),
            "This rate comes from the prices that it is meant to predict. Take it from `train`.",
        ),
        Mistake(
            "the rate alone",
            lambda: _rates(train()).median(),
            "This is the rate. Now price the homes in `valid` with it, and measure the misses.",
        ),
        Mistake(
            "rate from all years",
            lambda: _thumb_mae(_rates(homes()).median(), valid()),
            "This rate has seen 2009 and 2010. Take it from `train` alone.",
        ),
        Mistake(
            "mean rate",
            lambda: _thumb_mae(_rates(train()).mean(), valid()),
            "This uses the mean price per square foot. The rule takes the median.",
        ),
        Mistake(
            "ratio of medians",
            lambda: _thumb_mae(
                train()["price"].median() / train()["living_area"].median(), valid()
            ),
            "This divides one median by another. Divide home by home, then take the median.",
        ),
        Mistake(
            "scored on train",
            lambda: _thumb_mae(_rates(train()).median(), train()),
            "This scores the rule on the sales that set its rate. Measure its misses on `valid`.",
        ),
        Mistake(
            "signs kept",
            lambda: _thumb_residuals().mean(),
            "Misses above and below have cancelled. Take absolute values before you average.",
        ),
        Mistake(
            "median miss",
            lambda: _thumb_residuals().abs().median(),
            "This is the median miss. The rate is a median, but the MAE is a mean.",
        ),
    ],
    takeaway="That is the bar. A model earns its keep only by beating the agent's own rule.",
)


def _errors(actual: Any, predicted: Any) -> Any:
    return 100 * (actual - predicted) / actual


def _price_pair(rows: Any) -> tuple[Any, Any]:
    rows = rows.reset_index(drop=True)
    return rows["price"], 118.5 * rows["living_area"]


lesson.exercise(
    "typical_miss",
    Function(
        lambda: {
            "seven homes": _price_pair(homes().iloc[::450]),
            "thirty homes": _price_pair(homes().iloc[::100]),
        },
        Number(decimals=2),
    ),
    reference=lambda: lambda a, p: np.median(np.abs(_errors(a, p))),
    forms=[
        lambda: lambda a, p: round(100 * (p / a - 1).abs().median(), 2),
        lambda: lambda a, p: np.median([abs(_errors(a[i], p[i])) for i in range(len(a))]),
    ],
    hints=[
        "Work out every home's percentage error first. The formula works on a whole Series.",
        "`np.abs` drops the signs and `np.median` finds the middle value. Which comes first?",
    ],
    mistakes=[
        Mistake(
            "mean, not median",
            lambda: lambda a, p: np.mean(np.abs(_errors(a, p))),
            "This is the mean, which a few wild misses drag upwards. Take the median.",
        ),
        Mistake(
            "signs kept",
            lambda: lambda a, p: np.median(_errors(a, p)),
            "The errors kept their signs, so this says which way they lean. Drop the signs.",
        ),
        Mistake(
            "signs dropped too late",
            lambda: lambda a, p: abs(np.median(_errors(a, p))),
            "This drops the sign of the median. Drop each error's sign, then take the median.",
        ),
        Mistake(
            "divided by the prediction",
            lambda: lambda a, p: np.median(np.abs(_errors(p, a))),
            "This divides by the prediction. Measure each miss against the actual price.",
        ),
        Mistake(
            "a fraction, not a percentage",
            lambda: lambda a, p: np.median(np.abs(_errors(a, p))) / 100,
            "This is a fraction of the price. Multiply by 100 for a percentage.",
        ),
        Mistake(
            "dollars, not per cent",
            lambda: lambda a, p: np.median(np.abs(a - p)),
            "This is in dollars. Turn each miss into a percentage of its price first.",
        ),
    ],
    takeaway="Half of all estimates are closer than this, on cheap and dear homes alike.",
)


def _size_slope() -> Any:
    return np.polyfit(np.log(train()["living_area"]), np.log(train()["price"]), 1)[0]


lesson.exercise(
    "half_larger",
    Number(decimals=2),
    reference=lambda: 100 * (1.5 ** _size_slope() - 1),
    also_right=[lambda: 100 * (1.5 ** round(_size_slope(), 4) - 1)],
    hints=[
        "Multiplying the area by 1.5 adds `np.log(1.5)` to its log. What does the line then add "
        "to the log price?",
        "`np.exp` turns a step in log price into a factor. A factor of 1.2 is a rise of 20%.",
    ],
    mistakes=[
        Mistake(
            "slope times 50",
            lambda: 50 * _size_slope(),
            "Slope × percentage is a fair shortcut for a change of a few per cent, but not for "
            "one this large. Go through the logs.",
        ),
        Mistake(
            "still in logs",
            lambda: 100 * _size_slope() * np.log(1.5),
            "This is 100 times the step in log price. Turn the step into a factor with `np.exp`.",
        ),
        Mistake(
            "the factor",
            lambda: 1.5 ** _size_slope(),
            "This is the factor between the two prices. What percentage rise is that?",
        ),
        Mistake(
            "the whole, not the rise",
            lambda: 100 * 1.5 ** _size_slope(),
            "This includes the 100% that the smaller home costs. Give only the rise.",
        ),
        Mistake(
            "a fraction, not a percentage",
            lambda: 1.5 ** _size_slope() - 1,
            "This is the rise as a fraction. Multiply by 100.",
        ),
        Mistake(
            "half added to the log",
            lambda: 100 * (np.exp(0.5 * _size_slope()) - 1),
            "This adds 0.5 to the log area. Half as much area again adds the log of 1.5.",
        ),
    ],
    takeaway="Less than 50%: with a slope below 1, larger homes cost less per square foot.",
)


def _size_estimates(rows: Any) -> Any:
    return estimate(train(), rows)


def _log_residuals(rows: Any) -> Any:
    return np.log(rows["price"] / _size_estimates(rows))


lesson.exercise(
    "size_mae",
    # With no decimals, the starter could not be told from the slips that are also near 1.
    Number(decimals=2),
    reference=lambda: mae(valid(), _size_estimates(valid())),
    also_right=[
        lambda: round(mae(valid(), _size_estimates(valid()))),
        lambda: round(mae(valid(), _size_estimates(valid())), 1),
    ],
    starter=lambda: np.exp(_log_residuals(valid()).abs().mean()),
    hints=[
        "Follow the units line by line. What is `gaps` measured in?",
        "A difference of logs is a ratio, and `np.exp` cannot make dollars of it. Both things "
        "must be in dollars before you subtract.",
    ],
    mistakes=[
        Mistake(
            "error left in logs",
            lambda: _log_residuals(valid()).abs().mean(),
            "This is the MAE of the log prices. Turn the estimates into dollars, then subtract.",
        ),
        Mistake(
            "dollars minus logs",
            lambda: mae(valid(), np.log(_size_estimates(valid()))),
            "This subtracts log prices from prices in dollars. Undo the log on the estimates.",
        ),
        Mistake(
            "log undone on the residuals",
            lambda: np.exp(_log_residuals(valid()).abs()).mean(),
            "`np.exp` of a log residual is a ratio, not dollars. Undo the log before subtracting.",
        ),
        Mistake(
            "log undone on signed residuals",
            lambda: np.exp(_log_residuals(valid())).mean(),
            "`np.exp(gaps)` is each price over its estimate. Undo the log before subtracting.",
        ),
        Mistake(
            "signs kept",
            lambda: (valid()["price"] - _size_estimates(valid())).mean(),
            "The misses are in dollars now, but they cancel. Take absolute values first.",
        ),
        Mistake(
            "log undone twice",
            lambda: np.inf,
            "The result has overflowed. If the gaps are in dollars now, they need no `np.exp`.",
        ),
        Mistake(
            "scored on train",
            lambda: mae(train(), _size_estimates(train())),
            "The units are right, but these are the training sales. Score the model on `valid`.",
        ),
    ],
    takeaway="The colleague's figure was a ratio. Undo the log first, and subtract afterwards.",
)


def _by_age(heights: Any) -> Points:
    return Points(valid()["year_built"], heights)


lesson.exercise(
    "age_plot",
    Plot(),
    reference=lambda: _by_age(_log_residuals(valid())),
    hints=[
        "`size_model` takes the log of the area, as a table, and predicts the log of the price.",
        "Start with `fig, ax = plt.subplots()`. Draw with `ax.scatter(across, up)`, and name the "
        "axes with `ax.set(xlabel=..., ylabel=...)`.",
    ],
    mistakes=[
        Mistake(
            "predicted minus actual",
            lambda: _by_age(-_log_residuals(valid())),
            "The chart is upside down. A residual is actual − predicted.",
        ),
        Mistake(
            "residuals in dollars",
            lambda: _by_age(valid()["price"] - _size_estimates(valid())),
            "These residuals are in dollars, so dear homes swamp the rest. Keep them in logs.",
        ),
        Mistake(
            "dollars minus logs",
            lambda: _by_age(valid()["price"] - np.log(_size_estimates(valid()))),
            "The heights are prices in dollars, or nearly. Take the log of the price, then "
            "subtract the model's prediction.",
        ),
        Mistake(
            "area not logged",
            lambda: _by_age(
                _log_residuals(valid())
                - _size_slope() * (valid()["living_area"] - np.log(valid()["living_area"]))
            ),
            "The model was given square feet, but it learned from their log.",
        ),
        Mistake(
            "signs dropped",
            lambda: _by_age(_log_residuals(valid()).abs()),
            "These are the residuals' sizes. Keep the signs, to see which way the model misses.",
        ),
        Mistake(
            "the training sales",
            lambda: Points(train()["year_built"], _log_residuals(train())),
            "These are the training sales. Plot the homes in `valid`.",
        ),
    ],
    points=2,
    takeaway="Most old homes lie below zero and most new ones above: age belongs in the model.",
)


def _names(first_label: int, names: str) -> Any:
    return pd.Series(names.split(), index=range(first_label, first_label + len(names.split())))


def _matching(known: Any, new: Any, **options: Any) -> Any:
    return pd.get_dummies(new, dtype=int).reindex(columns=known.unique(), **options)


lesson.exercise(
    "matching_dummies",
    Function(
        lambda: {
            "a known name that is not in `new`": (
                _names(0, "Sawyer Gilbert Edwards Gilbert"),
                _names(4, "Gilbert Sawyer Sawyer"),
            ),
            "a name that is not in `known`": (
                _names(0, "Veenker Crawford Veenker"),
                _names(3, "Crawford Landmark Veenker Crawford"),
            ),
        },
        Table(),
    ),
    reference=lambda: partial(_matching, fill_value=0),
    forms=[
        lambda: lambda known, new: pd.DataFrame({name: new == name for name in sorted(set(known))}),
        lambda: lambda known, new: _matching(known, new).fillna(0).reset_index(drop=True),
    ],
    hints=[
        "The columns come from `known.unique()`, and the rows from `new`.",
        "Either build the table a column at a time, by comparing `new` with each name, or look "
        "up what a DataFrame's `reindex` does with `columns=` and `fill_value=`.",
    ],
    mistakes=[
        Mistake(
            "columns from the new rows",
            lambda: lambda known, new: pd.get_dummies(new),
            "These columns are the names in `new`. The model expects one for each name in `known`.",
        ),
        Mistake(
            "gaps left as NaN",
            lambda: _matching,
            "A known name that is not in `new` has a column of NaN. It should hold zeros.",
        ),
        Mistake(
            "columns from both",
            lambda: lambda known, new: pd.get_dummies(pd.concat([known, new])).iloc[len(known) :],
            "A name that is only in `new` has its own column, for which the model has no slope.",
        ),
        Mistake(
            "the training rows",
            lambda: lambda known, new: pd.get_dummies(known),
            "These are the rows of `known`. Keep its columns, but make a row for each of `new`.",
        ),
    ],
    takeaway="The training rows fix the columns, and a new name no longer breaks the model.",
)


def _address_gap() -> Any:
    pair = pd.DataFrame({"neighbourhood": ["Old_Town", "Stone_Brook"], "living_area": 1500})
    return np.log(by_location(train(), pair)).diff().iloc[1]


def _printed_slopes() -> Any:
    model = LinearRegression().fit(
        features(train(), train(), (), ["neighbourhood"]), np.log(train()["price"])
    )
    slopes = dict(zip(sorted(set(train()["neighbourhood"])), model.coef_[1:].round(4), strict=True))
    return slopes["Stone_Brook"], slopes["Old_Town"]


lesson.exercise(
    "address_premium",
    Number(decimals=2),
    reference=lambda: 100 * np.expm1(_address_gap()),
    also_right=[lambda: 100 * np.expm1(np.subtract(*_printed_slopes()))],
    hints=[
        "From one home to the other, one dummy turns off and another turns on. What happens to "
        "the log price?",
        "Subtract one slope from the other. Then turn that step in logs into a factor, and the "
        "factor into a percentage rise.",
    ],
    mistakes=[
        Mistake(
            "gap read as a percentage",
            lambda: 100 * _address_gap(),
            "A gap in logs is close to a percentage only when it is small. Use `np.exp` on it.",
        ),
        Mistake(
            "still in logs",
            _address_gap,
            "This is the gap in log price. Turn it into a factor, then a percentage.",
        ),
        Mistake(
            "compared the other way",
            lambda: 100 * np.expm1(-_address_gap()),
            "This is how far Old Town lies below Stone Brook. Start from Old Town.",
        ),
        Mistake(
            "factors subtracted",
            lambda: 100 * np.subtract(*np.exp(_printed_slopes())),
            "This subtracts one factor from another. Take the gap in logs first, then `np.exp`.",
        ),
        Mistake(
            "one slope alone",
            lambda: 100 * np.expm1(_printed_slopes()[0]),
            "This uses Stone Brook's slope alone. Old Town has a slope too: take the gap.",
        ),
        Mistake(
            "the factor",
            lambda: np.exp(_address_gap()),
            "This is the factor between the two prices. What percentage rise is that?",
        ),
        Mistake(
            "the whole, not the rise",
            lambda: 100 * np.exp(_address_gap()),
            "This includes the 100% that the Old Town home costs. Give only the rise.",
        ),
    ],
    takeaway="Not all of that is the address: Stone Brook's homes are also far newer.",
)

lesson.choice(
    "magic_feature",
    right="b",
    reasons={
        "a": "A split by time keeps later rows out of training. It cannot help when the trouble "
        "sits inside each row. How would you fill in this column for a home that is for sale?",
        "b": "Price per square foot times area is the price, so the answer has leaked into the "
        "features. A home that is still for sale has no such number.",
        "c": "Overfitting makes the validation error worse than the training error. This one is "
        "nearly zero, and one more column is not many.",
        "d": "It would do just as well on 2010, and on any table of finished sales. That is not "
        "the table that the agent will have.",
    },
)


def _report_case(step: int, column: str) -> tuple[Any, str]:
    rows = train().iloc[::step]
    return rows.assign(estimate=126.5 * rows["living_area"]), column


def _reporter(
    errors_of: Callable[[Any, Any], Any] = _errors,
    average: str = "median",
    sizes_first: bool = True,
) -> Callable[[Any, str], Any]:
    def report(table: Any, column: str) -> Any:
        errors = errors_of(table["price"], table["estimate"])
        lean, miss = (each.groupby(table[column]).agg(average) for each in (errors, errors.abs()))
        count = table[column].value_counts()
        return pd.DataFrame(
            {"count": count, "lean": lean, "miss": miss if sizes_first else lean.abs()}
        )

    return report


lesson.exercise(
    "group_report",
    Function(
        lambda: {
            "groups by building": _report_case(23, "building"),
            "groups by fireplaces": _report_case(41, "fireplaces"),
        },
        Table(decimals=2, labelled=True, extra_columns=True),
    ),
    reference=_reporter,
    forms=[
        lambda: lambda table, column: _reporter()(table, column).sort_values("miss").round(2),
        lambda: lambda table, column: _reporter()(table, column).sort_index().reset_index(),
    ],
    hints=[
        "Work out each home's percentage error from `price` and `estimate` before you group.",
        "`errors.groupby(table[column])` has `.size()` and `.median()`. Make three such Series, "
        "and put them in a DataFrame under the three names.",
    ],
    mistakes=[
        Mistake(
            "means, not medians",
            lambda: _reporter(average="mean"),
            "These are means, which one wild miss can drag far in a small group. Use medians.",
        ),
        Mistake(
            "predicted minus actual",
            lambda: _reporter(lambda a, p: -_errors(a, p)),
            "`lean` has the wrong sign. The error is price − estimate, over the price.",
        ),
        Mistake(
            "signs dropped too late",
            lambda: _reporter(sizes_first=False),
            "`miss` is only `lean` without its sign. Drop each home's sign before the median.",
        ),
        Mistake(
            "divided by the estimate",
            lambda: _reporter(lambda a, p: -_errors(p, a)),
            "These errors are percentages of the estimate. Divide by the actual price.",
        ),
        Mistake(
            "dollars, not per cent",
            lambda: _reporter(lambda a, p: a - p),
            "These errors are in dollars. Turn each into a percentage of its price.",
        ),
        Mistake(
            "fractions, not percentages",
            lambda: _reporter(lambda a, p: (a - p) / a),
            "These errors are fractions. Multiply by 100.",
        ),
    ],
    points=2,
    takeaway="Read `count` first: a lean in a handful of homes may be luck.",
)

lesson.choice(
    "bank_question",
    right="d",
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


def _market_shift(rows: Any) -> Any:
    """Another market's log prices, less those of Ames: all fall, and small homes the most."""
    return np.log(0.8) + 0.25 * np.log(rows["living_area"].to_numpy() / 1500)


@cache
def _twins() -> Any:
    """Neighbourhoods from cheap to dear, with what the full table says of their prices."""
    logs = np.log(pd.DataFrame({"price": homes()["price"], "rate": _rates(homes())}))
    groups = logs.groupby(homes()["neighbourhood"])
    levels = groups.mean()[groups.size() >= TWIN_SALES + TWIN_OFFERS].sort_values("price")
    return levels.iloc[::2]


def _twin_market() -> tuple[Any, Any]:
    """The twins all get the same sales and the same offers, so `sold` cannot tell them apart."""
    sold = before(YEARS[0])
    ordinary = sold[(sold["sale"] == "Normal") & sold["price"].between(130_000, 220_000)]
    pattern = ordinary.iloc[::50].head(TWIN_SALES + TWIN_OFFERS)
    copies = [
        # Each keeps labels of its own rows, so that a look-up by label shows too.
        pattern.assign(neighbourhood=name).set_axis(
            homes().index[homes()["neighbourhood"] == name][: len(pattern)]
        )
        for name in _twins().index
    ]
    others = sold[~sold["neighbourhood"].isin(_twins().index)]
    sales = pd.concat([others, *(each.iloc[:TWIN_SALES] for each in copies)])
    offers = pd.concat([each.iloc[TWIN_SALES:] for each in copies])
    return sales.sort_index(), offers.drop(columns="price").assign(year_sold=YEARS[0])


def _markets() -> dict[str, tuple[Any, Any]]:
    markets = {f"the sales of {y}": (before(y), during(y).drop(columns="price")) for y in YEARS}
    sold, for_sale = markets[f"the sales of {YEARS[0]}"]
    cheaper = sold.assign(price=(sold["price"] * np.exp(_market_shift(sold))).round().astype(int))
    return {
        **markets,
        "a cheaper market": (cheaper, for_sale),
        "neighbourhoods with few sales": _twin_market(),
    }


def _log_dollars(estimates: Any) -> Any:
    """A line fitted in dollars can go below zero."""
    return np.log(np.maximum(estimates, 10_000))


def _follows_the_market(ordinary: Any, cheaper: Any) -> bool:
    shift, moved = _market_shift(during(YEARS[0])), _log_dollars(cheaper) - _log_dollars(ordinary)
    return bool(
        np.median(moved) / np.median(shift) > 0.85 and np.polyfit(shift, moved, 1)[0] > 0.25
    )


def _knows_the_twins(estimates: Any) -> bool:
    """Whether the estimates rank the twins by their real prices, which `sold` did not show."""
    levels = _log_dollars(estimates).reshape(len(_twins()), -1).mean(axis=1)
    steps = np.diff(np.sort(levels))
    # Spare the noise of a random fit, and a tier or two of streets picked by local knowledge.
    if steps.sum() < 0.03 or (steps > 0.03 * steps.sum()).sum() < 3:
        return False
    return any(np.corrcoef(levels, real)[0, 1] > 0.85 for real in _twins().to_numpy().T)


@cache
def _baseline_mae(year: int) -> Any:
    return mae(during(year), by_location(before(year), during(year)))


def _judge_valuations(estimates: list[Any]) -> str | None:
    ordinary, *_, cheaper, twins = estimates
    if np.median(ordinary) < 100:
        return "left in logs"
    shares = [mae(during(y), e) / _baseline_mae(y) for y, e in zip(YEARS, estimates, strict=False)]
    # No column explains so much: forests and boosted trees stop at about two thirds.
    if min(shares) < 0.4:
        return "prices looked up"
    if max(shares) > 2:
        return "far off"
    if not _follows_the_market(ordinary, cheaper):
        return "not learned from sold"
    if _knows_the_twins(twins):
        return "feature from the full table"
    if max(shares) <= 0.99:
        return None
    return "one year only" if min(shares) <= 0.99 else "baseline not beaten"


def _by_neighbours(sold: Any, for_sale: Any) -> Any:
    """No regression at all: the rate of the ten most similar sales."""
    columns = ["living_area", *NUMBERS]
    old, new = ((rows[columns] / sold[columns].std()).to_numpy() for rows in (sold, for_sale))
    nearest = np.argsort((old**2).sum(axis=1) - 2 * new @ old.T, axis=1)[:, :10]
    return _rates(sold).to_numpy()[nearest].mean(axis=1) * for_sale["living_area"]


def _by_local_mean(sold: Any, for_sale: Any, source: Any = None) -> Any:
    """With each neighbourhood's mean price, in `source` or else in `sold`, as a feature."""
    means = (sold if source is None else source).groupby("neighbourhood")["price"].mean()
    old, new = (
        rows.assign(local=np.log(rows["neighbourhood"].map(means).fillna(means.mean())))
        for rows in (sold, for_sale)
    )
    return estimate(old, new, numbers=[*NUMBERS, "local"])


lesson.exercise(
    "value_homes",
    Function(_markets, Values()),
    reference=lambda: by_everything,
    rule=_judge_valuations,
    forms=[
        lambda: partial(by_location, numbers=["year_built"]),
        lambda: partial(estimate, numbers=NUMBERS, regression=Ridge),
        lambda: _by_neighbours,
        lambda: _by_local_mean,
    ],
    hints=[
        "Start from the location model's recipe, fitted on `sold` inside your function. Which "
        "columns did your residual plot and your group reports point to?",
        'A column transformer passes numbers on as they are with `("passthrough", [names])`. '
        "Fit on the log of the price, and undo the log on the predictions.",
    ],
    mistakes=[
        Mistake(
            "left in logs",
            lambda: lambda sold, for_sale: np.log(by_everything(sold, for_sale)),
            "These estimates are far too small to be dollars. If they are logs, undo the log.",
        ),
        Mistake(
            "prices looked up",
            lambda: lambda sold, for_sale: homes()["price"][for_sale.index],
            "These estimates are too good to be true: the function has seen the prices that it "
            "should predict. Use `sold`, and none of the notebook's tables.",
        ),
        Mistake(
            "not learned from sold",
            lambda: lambda sold, for_sale: by_everything(homes(), for_sale),
            "When the prices in `sold` changed, your estimates did not keep up. Fit inside the "
            "function on `sold`, not on `homes` or `train`, and use no model fitted earlier.",
        ),
        Mistake(
            "feature from the full table",
            lambda: partial(_by_local_mean, source=homes()),
            "Your function knows which neighbourhoods are dear even when `sold` does not show it. "
            "A mean or a model made from `homes` or `train` holds prices that it should predict. "
            "Work out every such feature inside the function, from `sold`.",
        ),
        Mistake(
            "far off",
            lambda: lambda sold, for_sale: by_everything(sold, for_sale).to_numpy()[::-1],
            "The MAE is over twice the baseline's. Are the estimates in the order of `for_sale`, "
            "and are both tables prepared alike? `rehearse(value_homes, 2009)` shows the MAE.",
        ),
        Mistake(
            "one year only",
            lambda: (
                lambda sold, for_sale: (
                    by_everything if sold["year_sold"].max() < YEARS[0] else by_location
                )(sold, for_sale)
            ),
            "This beats the baseline by 1% in only one of the two years, which may be luck. "
            "Rehearse both, and give the model more to go on.",
        ),
        Mistake(
            "baseline not beaten",
            lambda: by_location,
            "This works, but its MAE is not yet 1% below the baseline's. Tell it something that "
            "the baseline does not know about each home.",
        ),
    ],
    points=3,
    takeaway="It learns from the past alone, and beats the baseline in two years running.",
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
