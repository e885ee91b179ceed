"""Lesson 4: what a weight says, and what it does not."""

from collections.abc import Callable
from functools import cache
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from checks.authoring import Function, Lesson, Mistake, Model, Number, Values

lesson = Lesson(data=["longley.csv"])

FEET_PER_METRE = 10.764
FLAT = ["bedrooms", "km", "sauna"]
ECONOMY = ["prices", "gnp", "population", "year"]
FAIR = ["garden", "km", "bedrooms"]


@cache
def flats() -> Any:
    rng = np.random.default_rng(4)
    bedrooms = rng.integers(1, 5, 200)
    km = rng.uniform(1, 15, 200).round(1)
    sauna = (rng.random(200) < 0.1).astype(int)
    rent = 8000 + 250 * bedrooms - 120 * km + 350 * sauna + rng.normal(0, 100, 200)
    return pd.DataFrame({"bedrooms": bedrooms, "km": km, "sauna": sauna, "rent": rent.round()})


@cache
def town() -> Any:
    rng = np.random.default_rng(7)
    bedrooms = rng.integers(1, 5, 300)
    km = rng.uniform(1, 15, 300).round(1)
    garden = (km + bedrooms + rng.normal(0, 2, 300) > 11).astype(int)
    rent = (8000 + 250 * bedrooms - 120 * km + 200 * garden + rng.normal(0, 100, 300)).round()
    return pd.DataFrame(
        {"bedrooms": bedrooms, "km": km, "garden": garden, "deposit": 2 * rent, "rent": rent}
    )


@cache
def longley() -> Any:
    return lesson.read_csv("longley.csv")


def fit_weights(features: Any, target: Any, model: Any = None) -> Any:
    model = LinearRegression() if model is None else model
    return pd.Series(model.fit(features, target).coef_, index=features.columns)


lesson.exercise(
    "square_metre_weight",
    Number(decimals=0),
    reference=lambda: 250 * FEET_PER_METRE,
    hints=[
        "The new weight is the gap in predicted price between houses one square metre apart.",
        "How many square feet apart are those houses, and what does each square foot add?",
    ],
    mistakes=[
        Mistake(
            "divided, not multiplied",
            lambda: 250 / FEET_PER_METRE,
            "This makes a square metre cheaper than a square foot, but it is the larger of the "
            "two. The areas get smaller numbers, so the weight must get a larger one.",
        ),
        Mistake(
            "weight unchanged",
            lambda: 250,
            "This is still the price of a square foot. A weight changes with its feature's units.",
        ),
        Mistake(
            "intercept added",
            lambda: 50_000 + 250 * FEET_PER_METRE,
            "This is the price of a house of one square metre. A weight leaves the intercept out.",
        ),
        Mistake(
            "conversion squared",
            lambda: 250 * FEET_PER_METRE**2,
            "The conversion is already between areas, so it does not need squaring.",
        ),
    ],
    takeaway="Same houses, same predictions, and a weight over ten times the size.",
)

lesson.choice(
    "house_intercept",
    right="b",
    reasons={
        "a": "That is a tempting story, but no empty plot is among the sales. Nothing shows that "
        "the line still holds below 800 square feet.",
        "b": "The intercept is the prediction at zero, far outside the data. The line needs it "
        "to pass through the sales, but it need not mean anything by itself.",
        "c": "The line only has to fit from 800 to 1,800 square feet. Forcing it through zero "
        "would make it fit those sales worse.",
        "d": "The misses are the gaps between the points and the line, and all are far smaller "
        "than that. The intercept is part of every prediction.",
    },
)

_BEDROOMS, _KM = np.array([1, 3]), np.array([3, 10])

lesson.exercise(
    "rent_quotes",
    Values(),
    reference=lambda: 8000 + 250 * _BEDROOMS - 120 * _KM,
    hints=[
        "Put each flat's two numbers into the line, one flat at a time.",
        "Start at the intercept, add the bedrooms' part and take off the distance's part.",
    ],
    mistakes=[
        Mistake(
            "distance's sign lost",
            lambda: 8000 + 250 * _BEDROOMS + 120 * _KM,
            "Here distance raises the rent. Its weight is negative: each kilometre takes some off.",
        ),
        Mistake(
            "features swapped",
            lambda: 8000 + 250 * _KM - 120 * _BEDROOMS,
            "Bedrooms and kilometres have changed places. Each weight has its own feature.",
        ),
        Mistake(
            "intercept left out",
            lambda: 250 * _BEDROOMS - 120 * _KM,
            "These are only the features' parts. Every prediction starts from the intercept.",
        ),
        Mistake(
            "distance left out",
            lambda: 8000 + 250 * _BEDROOMS,
            "These are the rents right in the centre. Allow for each flat's distance too.",
        ),
    ],
    takeaway="A prediction is the intercept plus one part for each feature.",
)


def _rent_cases() -> dict[str, tuple[Any, ...]]:
    return {
        "another line": (flats().iloc[:4], 7500, pd.Series({"bedrooms": 310.0, "km": -95.0})),
        "three features in another order": (
            flats().iloc[40:46].assign(sauna=[0, 1, 0, 0, 1, 1]),
            8200,
            pd.Series({"sauna": 400.0, "km": -130.0, "bedrooms": 180.0}),
        ),
    }


def _parts(table: Any, weights: Any) -> Any:
    return table[weights.index] @ weights


lesson.exercise(
    "rent_residuals",
    Function(_rent_cases, Values(decimals=2)),
    reference=lambda: lambda t, i, w: t["rent"] - (i + _parts(t, w)),
    forms=[
        lambda: lambda t, i, w: t["rent"] - i - sum(t[name] * w[name] for name in w.index),
        lambda: lambda t, i, w: (t["rent"] - i - (t * w).sum(axis=1)).tolist(),
    ],
    hints=[
        "`weights.index` works as a list of column names, so it can pick columns from `table`.",
        "Combine those columns with `weights` by `@`, add the intercept, and compare with `rent`.",
    ],
    mistakes=[
        Mistake(
            "predicted minus actual",
            lambda: lambda t, i, w: i + _parts(t, w) - t["rent"],
            "Every sign is flipped. A residual is actual − predicted.",
        ),
        Mistake(
            "predictions, not residuals",
            lambda: lambda t, i, w: i + _parts(t, w),
            "These are the predictions. Now find how far each real rent lies from them.",
        ),
        Mistake(
            "intercept left out",
            lambda: lambda t, i, w: t["rent"] - _parts(t, w),
            "The predictions are missing the intercept.",
        ),
        Mistake(
            "the agent's intercept",
            lambda: lambda t, i, w: t["rent"] - 8000 - _parts(t, w),
            "This always starts from 8000. Use the `intercept` that the function is given.",
        ),
        Mistake(
            "brackets missing",
            lambda: lambda t, i, w: t["rent"] - i + _parts(t, w),
            "Only the intercept was subtracted. Put brackets round the whole prediction.",
        ),
        Mistake(
            "fixed column names",
            lambda: lambda t, i, w: t["rent"] - i - _parts(t, w[["bedrooms", "km"]]),
            "This uses only `bedrooms` and `km`. Use every column that `weights.index` names: "
            "they change from call to call.",
        ),
        Mistake(
            "two columns, three weights",
            lambda: lambda t, i, w: t["rent"] - i - t[["bedrooms", "km"]] @ w,
            "This works only when the features are `bedrooms` and `km`. Pick the columns that "
            "`weights.index` names.",
        ),
        Mistake(
            "every column used",
            lambda: lambda t, i, w: t["rent"] - i - t @ w,
            "`@` needs exactly one column for each weight. Pick them from `table` first.",
        ),
        Mistake(
            "the agent's weights",
            lambda: lambda t, i, w: t["rent"] - i - 250 * t["bedrooms"] + 120 * t["km"],
            "This always uses the agent's weights. Use the `weights` that the function is given.",
        ),
    ],
    takeaway="That is all that `predict` does, with 2 features or with 2,000.",
)

_STREET = np.array([7700, 7850, 8150])


def _street_misses() -> Any:
    return _STREET - np.polyval(np.polyfit([1, 2, 3], _STREET, 1), [1, 2, 3])


lesson.exercise(
    "street_error",
    Number(decimals=0),
    reference=lambda: (_street_misses() ** 2).sum(),
    hints=[
        "Fit a `LinearRegression` that predicts `rent` from `bedrooms`, then predict those flats.",
        "Score its predictions just as the cell above scores the agent's.",
    ],
    mistakes=[
        Mistake(
            "mean, not total",
            lambda: (_street_misses() ** 2).mean(),
            "This is the mean of the squared residuals. The task asks for their sum.",
        ),
        Mistake(
            "root taken",
            lambda: (_street_misses() ** 2).mean() ** 0.5,
            "This is the root of the mean square. The task asks for the plain sum of the squares.",
        ),
        Mistake(
            "not squared",
            lambda: _street_misses().sum(),
            "This is zero. Square the residuals before you add them, or they cancel. Check too "
            "that `rent` is not among the features.",
        ),
        Mistake(
            "sizes, not squares",
            lambda: np.abs(_street_misses()).sum(),
            "This adds up the sizes of the residuals. Square each one first.",
        ),
        Mistake(
            "the agent's line",
            lambda: ((_STREET - (7400 + 250 * np.arange(1, 4))) ** 2).sum(),
            "This is the agent's score. Fit a line of your own to these three flats.",
        ),
        Mistake(
            "distance alone",
            lambda: ((_STREET - _STREET.mean()) ** 2).sum(),
            "This is the score of the mean. Is `bedrooms` among your model's features?",
        ),
    ],
    takeaway="No line does better on these three flats. On others, the agent's still might.",
)


@cache
def _flat_weights() -> Any:
    return fit_weights(flats()[FLAT], flats()["rent"])


lesson.exercise(
    "typical_effects",
    Values(decimals=0, labelled=True),
    reference=lambda: _flat_weights() * flats()[FLAT].std(),
    also_right=[
        lambda: _flat_weights() * flats()[FLAT].std(ddof=0),
        lambda: (_flat_weights() * flats()[FLAT].std()).astype(int),
        lambda: _flat_weights().round() * flats()[FLAT].std(),
        lambda: _flat_weights().round() * flats()[FLAT].std(ddof=0),
    ],
    hints=[
        "A weight is the change for a step of 1. What is the change for a step of another size?",
        "`.std()` on the three feature columns gives a Series with the same labels as the weights.",
    ],
    mistakes=[
        Mistake(
            "divided by the spread",
            lambda: _flat_weights() / flats()[FLAT].std(),
            "This divides by the standard deviation. A longer step changes the rent more, not "
            "less.",
        ),
        Mistake(
            "rent included",
            lambda: _flat_weights() * flats().std(),
            "There is a fourth entry, probably a NaN for `rent`, which has no weight. Take the "
            "standard deviations of the three features only.",
        ),
        Mistake(
            "signs dropped",
            lambda: _flat_weights().abs() * flats()[FLAT].std(),
            "The sizes are right. Keep the signs, which say whether the rent rises or falls.",
        ),
        Mistake(
            "mean, not spread",
            lambda: _flat_weights() * flats()[FLAT].mean(),
            "This uses each feature's mean. What sets flats apart is how much a feature varies.",
        ),
        Mistake(
            "variance, not spread",
            lambda: _flat_weights() * flats()[FLAT].var(),
            "This uses the variance, which is the standard deviation squared.",
        ),
        Mistake(
            "weights alone",
            _flat_weights,
            "These are the changes for a step of 1. Each feature needs a step of its own size.",
        ),
        Mistake(
            "spreads alone",
            lambda: flats()[FLAT].std(),
            "These are the steps themselves. Use the weights to turn them into kronor.",
        ),
    ],
    takeaway="All three are now in kronor for a typical step, so they can be compared.",
)

lesson.exercise(
    "twin_weight",
    Number(decimals=2),
    reference=lambda: (-120 - 300) / 1000,
    hints=[
        "Move a flat one kilometre further out. By how much does each of the two columns rise?",
        "The `km` part adds 300. The `metres` part must bring the total change back to −120.",
    ],
    mistakes=[
        Mistake(
            "the joker's weight ignored",
            lambda: -120 / 1000,
            "This would be right if `km` had no weight. It must also undo the joker's +300.",
        ),
        Mistake(
            "per kilometre",
            lambda: -120 - 300,
            "That is what `metres` must take off over a whole kilometre. Its weight is per metre.",
        ),
        Mistake(
            "weights added",
            lambda: (300 - 120) / 1000,
            "With this, both columns raise the rent. Together they must take 120 off a kilometre.",
        ),
        Mistake(
            "only cancels",
            lambda: -300 / 1000,
            "This cancels the +300 and leaves distance with no effect. Rent must still fall.",
        ),
        Mistake(
            "distance's sign lost",
            lambda: (120 - 300) / 1000,
            "With this, each kilometre adds 120 kronor. It should take 120 off.",
        ),
    ],
    takeaway="The predictions are the same, so no data could tell the two lines apart.",
)


def _swing_cases() -> dict[str, tuple[Any, ...]]:
    first, later = flats().iloc[:6], flats().iloc[50:57].reset_index(drop=True)
    return {
        "six flats": (first[["bedrooms", "km"]], first["rent"]),
        "seven other flats": (later[["km", "bedrooms"]], later["rent"]),
        "a column that does not matter": (
            first[["km"]].assign(floor=[2, 5, 1, 4, 3, 6]),
            first["rent"] - 250 * first["bedrooms"],
        ),
    }


def _refits(features: Any, target: Any) -> Any:
    design = np.column_stack([np.ones(len(features)), features])
    kept = ~np.eye(len(design), dtype=bool)
    weights = [np.linalg.lstsq(design[rows], target.to_numpy()[rows])[0][1:] for rows in kept]
    return pd.DataFrame(weights, columns=features.columns)


def _swings(summary: Callable[[Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda features, target: summary(_refits(features, target))


def _swings_by_loop(features: Any, target: Any) -> Any:
    refits = [fit_weights(features.drop(row), target.drop(row)) for row in features.index]
    return np.ptp(refits, axis=0)


lesson.exercise(
    "weight_swings",
    Function(_swing_cases, Values(decimals=2, labelled=True)),
    reference=lambda: _swings(lambda refits: refits.max() - refits.min()),
    forms=[lambda: _swings_by_loop],
    hints=[
        "Loop over `features.index`. `.drop(row)` gives a table or a Series without that row.",
        "Collect each refit's weights in a list. `pd.DataFrame(that_list)` has a row for each "
        "refit and a column for each feature.",
    ],
    mistakes=[
        Mistake(
            "no row left out",
            lambda: _swings(lambda refits: refits.max() * 0),
            "Every swing is zero, so you compared a fit with itself. `.drop` returns a new table: "
            "fit on that, and keep the weights of every refit.",
        ),
        Mistake(
            "standard deviation",
            lambda: _swings(lambda refits: refits.std()),
            "This is the standard deviation of the weights. A swing is highest minus lowest.",
        ),
        Mistake(
            "signs dropped",
            lambda: _swings(lambda refits: refits.abs().max() - refits.abs().min()),
            "This compares the sizes of the weights. Keep the signs: a weight can cross zero.",
        ),
        Mistake(
            "highest alone",
            lambda: _swings(lambda refits: refits.max()),
            "These are the highest weights. Subtract the lowest.",
        ),
        Mistake(
            "across the features",
            lambda: _swings(lambda refits: refits.max(axis=1) - refits.min(axis=1)),
            "This has one value for each refit. You need one for each feature: take the highest "
            "and lowest along the other axis.",
        ),
        Mistake(
            "features standardised",
            lambda: lambda features, target: _swings_by_loop(features / features.std(), target),
            "These swings are per standard deviation. Fit on the features just as they come.",
        ),
    ],
    points=2,
    takeaway="Try this on any model before you tell a story about one of its weights.",
)

lesson.choice(
    "collinear_trust",
    right="d",
    reasons={
        "a": "Standardising makes the units match, but the sizes still change when one year is "
        "left out. The data cannot share out the credit.",
        "b": "The weights' errors cancel only while the features move together. Pull them "
        "apart, and the prediction rests on each shaky weight alone.",
        "c": "Not even the signs are safe: leaving out 1962 turned one of them round.",
        "d": "What one weight gains another loses, so the total stays steady as long as the "
        "features keep moving together.",
    },
)


def _ridge(model: Any, scale: bool = True, ddof: int = 1) -> Any:
    features = longley()[ECONOMY]
    if scale:
        features = (features - features.mean()) / features.std(ddof=ddof)
    return fit_weights(features, longley()["employed"], model)


lesson.exercise(
    "ridge_weights",
    Values(decimals=0, labelled=True),
    reference=lambda: _ridge(Ridge(alpha=1)),
    also_right=[lambda: _ridge(Ridge(alpha=1), ddof=0)],
    starter=lambda: _ridge(Ridge(alpha=1), scale=False) * longley()[ECONOMY].std(),
    hints=[
        "Ridge charges for the size of a weight. What did that size depend on, at the start of "
        "this lesson?",
        "`gnp` runs to hundreds of thousands, so its raw weight is tiny and almost free. The "
        "features need a common scale before the fit, not after it.",
    ],
    mistakes=[
        Mistake(
            "scaled twice",
            lambda: _ridge(Ridge(alpha=1)) * longley()[ECONOMY].std(),
            "The fit is right now, and its weights are already per standard deviation. Do not "
            "convert them again.",
        ),
        Mistake(
            "raw units",
            lambda: _ridge(Ridge(alpha=1), scale=False),
            "This is the same fit, with its weights left in raw units. Change what ridge is "
            "fitted on.",
        ),
        Mistake(
            "no charge",
            lambda: _ridge(LinearRegression()),
            "These are the least-squares weights. Keep `Ridge`, with `alpha=1`.",
        ),
    ],
    takeaway="Standardise before ridge, or the units decide which weights get shrunk.",
)


def _town_model(columns: list[str], model: Any = None) -> Any:
    table = town().join(pd.get_dummies(town()["bedrooms"], prefix="bedrooms", dtype=int))
    return (LinearRegression() if model is None else model).fit(table[columns], table["rent"])


lesson.exercise(
    "garden_model",
    Model(lambda: town().iloc[::10], layouts=list(permutations(FAIR))),
    reference=lambda: _town_model(FAIR),
    forms=[
        lambda: LinearRegression().fit(town()[sorted(FAIR)].to_numpy(), town()["rent"]),
        lambda: _town_model(FAIR, make_pipeline(StandardScaler(), LinearRegression())),
    ],
    also_right=[lambda: _town_model(["garden", "km", "bedrooms_2", "bedrooms_3", "bedrooms_4"])],
    hints=[
        "A weight holds fixed only the features that are in the model. In what other ways might "
        "flats with a garden differ?",
        "Ask of each column: does it help to set the rent, or does it follow from the rent?",
    ],
    mistakes=[
        Mistake(
            "garden alone",
            lambda: _town_model(["garden"]),
            "This still compares suburban gardens with central flats. Add what must be held fixed.",
        ),
        Mistake(
            "bedrooms left out",
            lambda: _town_model(["garden", "km"]),
            "Distance is held fixed, but there is a second confounder. Flats with a garden also "
            "tend to be larger, and the garden is getting the credit.",
        ),
        Mistake(
            "distance left out",
            lambda: _town_model(["garden", "bedrooms"]),
            "Size is held fixed, but the garden still takes the blame for being far out.",
        ),
        Mistake(
            "garden left out",
            lambda: _town_model(["km", "bedrooms"]),
            "This model has no weight for `garden`, which is what the landlord asked about.",
        ),
        Mistake(
            "rent given away",
            lambda: _town_model([*FAIR, "deposit"]),
            "This model is perfect, because it can read the rent from `deposit` or from `rent` "
            "itself. Hold that fixed and a garden can add nothing. Leave it out.",
        ),
    ],
    points=2,
    takeaway="Look at `garden_model.coef_`: the garden's weight has changed sign.",
)

lesson.choice(
    "dishwasher_cause",
    right="a",
    reasons={
        "a": "A coin knows nothing about the flats, so the two groups differ only by chance, "
        "even in ways that nobody recorded. That is an experiment.",
        "b": "More rows make a weight more precise, but not more causal. If dishwashers come "
        "with new kitchens, they will in the larger sample too.",
        "c": "Ridge steadies weights. It knows nothing of what is missing from the table, such "
        "as the state of the kitchen.",
        "d": "A dishwasher can be a good sign of a smart flat without making it one. The model "
        "would predict well either way.",
    },
)

lesson.written(
    "landlord_note",
    points=3,
    guide="One point each: (1) explains the negative weight by gardens being far from the centre, "
    "where rents are low; (2) gives the second weight in kronor a month, for flats with the same "
    "distance and bedrooms; (3) does not promise that rise, and says why, such as a confounder "
    "that was not recorded or the lack of an experiment.",
)
