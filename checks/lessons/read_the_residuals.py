"""Lesson 5: what a model's misses show, and how to fix it."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge

from checks.authoring import Features, Function, Lesson, Mistake, Number, Plot, Values
from checks.mistakes import LEFT_IN_LOGS, SIGNS_KEPT

lesson = Lesson(data=["engel.csv"])

lesson.exercise(
    "trips_r2",
    Number(decimals=3),
    hints=[
        "Two tables, two jobs: `fit` sees only `trips_train`, and the score only `trips_test`.",
        'Predict from `trips_test[["km"]]`, then give `r2_score` the real minutes and those.',
    ],
    mistakes=[
        Mistake(
            "scored on train",
            {"trips_test": "trips_train"},
            "This is the R² on the rows that the line learned from. Score it on `trips_test`.",
        ),
        Mistake(
            "fitted on test",
            {"trips_train": "trips_test"},
            "This is the R² of a line fitted to the test rows, which is also their squared "
            "correlation. Fit on `trips_train`, and score that line's predictions.",
        ),
        Mistake(
            "fitted on all rows",
            {"trips_train": "make_trips(5)"},
            "This line has seen all 200 rows, the test rows included. Fit it on `trips_train`.",
        ),
        Mistake(
            "arguments swapped",
            'r2_score(trips_line.predict(trips_test[["km"]]), trips_test.minutes)',
            "The order matters to `r2_score`: the actual values go first.",
        ),
        Mistake(
            "feature scored",
            ["r2_score(trips_test.km, trips_test.minutes)", {"trips_line.predict": ""}],
            "This compares `km` with `minutes`. `r2_score` needs the line's predictions.",
        ),
        Mistake(
            "feature and target swapped",
            {'"km"': '"minutes"', '"minutes"': '"km"'},
            "This line predicts `km` from `minutes`. The feature goes first in `fit`.",
        ),
    ],
    takeaway="A good score on unseen rows. It does not yet say whether a line is the right shape.",
)

SPEED, MINUS = '(stops["speed"],', 'stops["metres"] - braking.predict(stops[["speed"]])'
UPSIDE_DOWN = "The plot is upside down. A residual is actual − predicted."
ACTUAL = "The actual values run along the bottom. They contain the residuals, so even a healthy \
model shows a slope against them."

lesson.exercise(
    "braking_plot",
    Plot(),
    hints=[
        "First work out the residuals: the real `metres` minus what `braking` predicts.",
        "`ax.scatter(across, up)` draws the points, and `ax.set(xlabel=..., ylabel=...)` labels.",
    ],
    mistakes=[
        Mistake(
            "data, not residuals",
            [{MINUS: "stops.metres"}, {'stops["metres"] - ': ""}],
            "This shows stopping distances, real or predicted. Plot real minus predicted.",
        ),
        Mistake("predicted minus actual", {MINUS: f"-({MINUS})"}, UPSIDE_DOWN),
        Mistake("signs dropped", {MINUS: f"abs({MINUS})"}, "Plot residuals with their signs."),
        Mistake(
            "against the predictions",
            {SPEED: '(braking.predict(stops[["speed"]]),'},
            "The residuals are right, but the predictions run along the bottom. Put `speed` there.",
        ),
        Mistake(
            "against the row number",
            {SPEED: "(stops.index,"},
            "The row numbers run along the bottom, which hides any pattern. Put `speed` there.",
        ),
        Mistake("against the actual values", {SPEED: "(stops.metres,"}, f"{ACTUAL} Use `speed`."),
    ],
    takeaway="With the line's climb taken away, you can see what the score hid.",
)

lesson.choice(
    "braking_warning",
    reasons={
        "a": "That would show as negative residuals, since a residual is actual − predicted. "
        "Which side of zero are the points at the right-hand end?",
        "b": "That is roughly so over all the speeds together. Look at the fastest cars alone.",
        "c": "At the highest speeds the residuals are well above zero. The line is wrong on the "
        "dangerous side, just where it matters most.",
        "d": "A steeper line would suit the fast cars and miss the slow ones by more. Both ends "
        "lie on the same side of zero, and no tilt can fix that.",
    },
)

lesson.exercise(
    "courier_features",
    Features(),
    forms=[
        "answer.assign(bike_km=couriers.km.where(couriers.bike == 1, 0))",
        'PolynomialFeatures(interaction_only=True).fit_transform(couriers[["km", "bike"]])',
    ],
    hints=[
        "The new column must add nothing to a van's time. For a bike it must grow with distance.",
        "`bike` is 0 or 1. Which piece of arithmetic turns `km` off for a 0 and leaves it for a 1?",
    ],
    mistakes=[
        Mistake(
            "nothing new",
            {"*": "+"},
            "This holds nothing beyond `km` and `bike`. A line can already add them up or scale "
            "them. It needs a column that is zero for vans and grows with distance for bikes.",
        ),
        Mistake(
            "a square, not a product",
            {'couriers["bike"]': "couriers.km"},
            "A square bends the line for vans and bikes alike. The new column needs both features.",
        ),
        Mistake(
            "bike left out",
            ['answer.drop(columns="bike")', 'answer[["bike_km"]]'],
            "The new column is right. Keep `km` and `bike` too: `bike` gives each group its own "
            "starting time.",
        ),
        Mistake(
            "km left out",
            'answer.drop(columns="km")',
            "The new column is right. Keep `km` too, or distance costs a van nothing.",
        ),
        Mistake(
            "target among the features",
            [{'[["km", "bike"]]': ""}, {'["km"]': '["minutes"]'}, {'["bike"]': '["minutes"]'}],
            "One column is `minutes`, or is made from it. The target must stay out.",
        ),
    ],
    takeaway="The model is still linear in its weights, yet each group now has its own line.",
)

PREDICTED, MISSES = "(expected_food,", 'engel["food"] - expected_food'

lesson.exercise(
    "engel_plot",
    Plot(),
    hints=[
        "Keep the predictions in a variable. You need them twice.",
        "The predictions go along the bottom, and `food` minus the predictions up the side.",
    ],
    mistakes=[
        Mistake(
            "against the actual values", {PREDICTED: "(engel.food,"}, f"{ACTUAL} Use predictions."
        ),
        Mistake(
            "against the feature",
            {PREDICTED: "(engel.income,"},
            "This is the plot by feature. Put the predictions along the bottom, not `income`.",
        ),
        Mistake(
            "actual against predicted",
            [{MISSES: "engel.food"}, {PREDICTED: "(engel.food,", MISSES: "expected_food"}],
            "This shows actual and predicted spending. Their difference goes up the side.",
        ),
        Mistake("predicted minus actual", {MISSES: f"-({MISSES})"}, UPSIDE_DOWN),
    ],
    takeaway="This one plot works for any model, however many features it has.",
)

lesson.exercise(
    "slope_without_outlier",
    Number(decimals=3),
    hints=[
        "On a Series, `.idxmax()` gives the label of the largest value. Mind the signs first.",
        "`engel.drop(label)` is the table without that row. A fitted model's slope is in `coef_`.",
    ],
    mistakes=[
        SIGNS_KEPT.saying(
            "The household that you dropped lies far above the line, but one below is further: "
            "compare the sizes of actual − predicted."
        ),
        Mistake(
            "nothing dropped",
            "food_line.coef_[0]",
            "This is the old slope. Fit again on the table that `.drop` returns, and check that "
            "the largest miss is gone from it.",
        ),
        Mistake("the intercept", {"coef_[0]": "intercept_"}, "This is the intercept. Use `coef_`."),
        Mistake(
            "the change in slope",
            ["answer - food_line.coef_[0]", "food_line.coef_[0] - answer"],
            "This is how much the slope changed. Give the new slope itself.",
        ),
        Mistake(
            "feature and target swapped",
            'LinearRegression().fit(others[["food"]], others.income).coef_[0]',
            "This line predicts `income` from `food`. The feature goes first in `fit`.",
        ),
    ],
    takeaway="Fitting with and without a row shows how much your conclusion rests on it.",
)

lesson.exercise(
    "food_mae",
    Number(decimals=1),
    hints=[
        "A difference of two logs is the log of a ratio. So what does `np.exp` give back here?",
        "Turn the predictions back into francs first. Only then subtract them, from francs.",
    ],
    mistakes=[
        Mistake(
            "still in logs",
            {"engel": "logs", "np.exp": ""},
            "This error is in logs, or is a share. Both sides of the subtraction must be francs.",
        ),
        Mistake(
            "converted last",
            "np.exp((logs.food - log_predicted).abs().mean())",
            "`np.exp` of a miss in logs is a ratio, not francs. Convert before you subtract.",
        ),
        LEFT_IN_LOGS,
        Mistake("logs minus francs", {"engel": "logs"}, "The actual values are still in logs."),
        SIGNS_KEPT,
        Mistake(
            "the plain line",
            {"log_line": "food_line", "logs": "engel", "np.exp": ""},
            "This is the MAE of `food_line`. Score the predictions of `log_line`.",
        ),
        Mistake(
            "RMSE", {".abs().mean()": ".pow(2).mean() ** 0.5"}, "This is the RMSE, not the MAE."
        ),
    ],
    takeaway="Go back to the target's own units first, and only then measure the misses.",
)


def crops(seed: int, weights: list[float]) -> tuple[Any, Any]:
    """Training and held-out plots, on a polynomial with these weights."""
    rng = np.random.default_rng(seed)
    dose = np.concatenate([np.linspace(0, 10, 12), rng.uniform(0, 10, 30)])
    table = pd.DataFrame({"dose": dose, "crop": np.polyval(weights, dose) + rng.normal(0, 2, 42)})
    return table[:12], table[12:]


CROPS = {
    "a crop with one peak": "*crops(1, [-0.7, 8, 15]), [1, 2, 8]",
    "a crop that rises, dips and rises": "*crops(2, [0.3, -4.5, 17.7, 16.5]), [9, 1, 2, 3]",
    "a crop that rises steadily": "*crops(3, [2, 20]), [1, 2, 8]",
    "a close call": "*crops(46, [-0.12, 3, 20]), [1, 2, 4]",
}

lesson.exercise(
    "best_degree",
    Function(CROPS),
    forms=[{"np.sqrt(np.mean(misses**2))": '-model.score(held_out[["dose"]], held_out.crop)'}],
    hints=[
        "Loop over `degrees`. Each time, fit a new model on one table and score it on the other.",
        "Keep the scores in a dict by degree. `pd.Series(scores).idxmin()` names the lowest.",
    ],
    mistakes=[
        Mistake(
            "scored on fitted rows",
            {"held_out[": "train["},
            "This always picks the highest degree. That happens when a model is scored on rows "
            "that it was fitted on, or when `max` compares the degrees and not their scores.",
        ),
        Mistake("chosen by MAE", {"misses**2": "abs(misses)"}, "This picks by MAE, not by RMSE."),
        Mistake(
            "tables swapped",
            {"held_out[": "train[", "train[": "held_out["},
            "The tables seem to have changed places. Fit on `train`, and score on `held_out`.",
        ),
        Mistake(
            "position, not degree",
            "degrees.index(answer)",
            "This is the winner's position in the list. Return the degree at that position.",
        ),
        Mistake(
            "position plus one",
            "degrees.index(answer) + 1",
            "This assumes that the degrees run 1, 2, 3 and so on. Look the winner up in `degrees`.",
        ),
        Mistake(
            "the error, not the degree",
            ["errors[answer]", "errors[answer] ** 2"],
            "This is the lowest error. Return the degree that achieved it.",
        ),
        Mistake(
            "the worst degree",
            {"min(": "max("},
            "This picks the worst degree. A lower RMSE is better, but for `.score`, which is R², "
            "higher is better.",
        ),
        Mistake(
            "lowest degree",
            "min(errors)",
            "This always picks the lowest degree. Compare the scores: `min` of a dict or of "
            "(degree, score) pairs compares the degrees.",
        ),
        Mistake(
            "first or last degree",
            ["degrees[0]", "degrees[-1]"],
            "This always picks the same end of the list. Check that each degree gets its own "
            "model and score, and that you keep the best.",
        ),
    ],
    points=2,
    takeaway="Rows held out to choose between models are called a validation set.",
)

lesson.choice(
    "degree_report",
    reasons={
        "a": "The winner was picked for doing well on those very plots, partly by luck. That "
        "score tends to look too good.",
        "b": "Choosing is a kind of fitting. Train on one set, choose on a second, and keep a "
        "third for the final score.",
        "c": "The model was fitted to the training plots, so with them it looks better still.",
        "d": "That mostly scores nine models which the grower will never use, some of them wild.",
    },
)


@cache
def parcel_cases() -> dict[str, tuple[Any, ...]]:
    """The first four test rows are the same every time: only their company or `train` changes."""
    train, test = lesson.given("parcel_predictions").make_parcels(8)
    return {
        "ordinary test rows": (train, test),
        "heavier parcels among the test rows": (train, pd.concat([test[:4], test[4:] * 4])),
        "other training rows": (train[8:].assign(minutes=train["minutes"] + 15), test),
    }


def by_hand(train: Any, test: Any, slip: str = "", ddof: int = 0) -> Any:
    """The three steps, with the slip of that name."""
    seen, unseen = train[["km", "kg"]], test[["km", "kg"]]
    both = pd.concat([seen, unseen])
    fill = (both if slip == "imputer fitted on all rows" else seen).mean()
    basis = (both if slip == "scaler fitted on all rows" else seen).fillna(fill)
    model = Ridge(alpha=1 if slip == "default alpha" else 5)
    model.fit((seen.fillna(fill) - basis.mean()) / basis.std(ddof=ddof), train["minutes"])
    if slip == "steps refitted on test":
        basis = unseen.fillna(fill := unseen.mean())
    return model.predict((unseen.fillna(fill) - basis.mean()) / basis.std(ddof=ddof))


@cache
def parcel_results(slip: str, ddof: int) -> Any:
    return [by_hand(train, test, slip, ddof) for train, test in parcel_cases().values()]


PARCEL_SLIPS = {
    "imputer fitted on all rows": "The gaps are still filled with a mean that includes test rows.",
    "scaler fitted on all rows": "The scaler still learns its mean and spread from test rows too.",
    "steps refitted on test": "The test rows are filled and scaled by their own means, which the "
    "model never learned. They need `transform`, not `fit_transform`.",
    "default alpha": "The leak is gone, but `Ridge` has lost its setting. Keep `alpha=5`.",
}


def parcel_rule(results: list[Any]) -> str | None:
    for slip in ("", *PARCEL_SLIPS):
        if any(np.allclose(results, parcel_results(slip, ddof), 0, 0.0051) for ddof in (0, 1)):
            return slip or None
    usual, in_other_company, _ = results
    return "recipe changed" if np.allclose(usual[:4], in_other_company[:4]) else "test rows leak"


lesson.exercise(
    "parcel_predictions",
    Function(parcel_cases, Values(decimals=2)),
    forms=["by_hand(train, test)", "by_hand(train, test, ddof=1)"],
    rule=parcel_rule,
    hints=[
        "Every `fit` and `fit_transform` learns something. Which rows does each of them see?",
        "`make_pipeline` takes any number of steps, in order, with the model last. Then there is "
        "just one `fit`, and no need to join the tables.",
    ],
    mistakes=[
        *(Mistake(n, f"by_hand(train, test, {n!r})", text) for n, text in PARCEL_SLIPS.items()),
        Mistake(
            "test rows leak",
            {"test[columns]": "test.fillna(test.mean())"},
            "A row's prediction changed when other test rows changed, so some step is still "
            "learning from `test`. Every mean and spread must come from `train`.",
        ),
        Mistake(
            "recipe changed",
            [{"StandardScaler(), ": ""}, {"train[": "parcels_train["}],
            "The test rows do not affect each other, but the predictions differ. Fill gaps with "
            "the mean, standardise, then fit `Ridge(alpha=5)`, all on the `train` passed in. Put "
            "the `test` passed in through the same steps.",
        ),
    ],
    points=2,
    takeaway="Each row now gets the prediction that it would get if it arrived alone tomorrow.",
)

BAR = 35


@cache
def centres() -> dict[str, tuple[Any, Any]]:
    """Days to learn from and days to predict. Both centres have the same weather and crowds."""
    here = lesson.given("energy_predictions").make_centre(60, days=450)
    there, unseen = here.assign(kwh=here["kwh"] + 120), here[300:]
    return {
        "this centre": (here[:300], unseen),
        "a similar centre": (there[:300], there[300:]),
        "a cold spell": (here[:300], unseen[unseen["temp"] < 10]),
    }


def energy_rule(results: list[Any]) -> str | None:
    days, *_ = unseen = [new for _, new in centres().values()]
    misses = [new["kwh"].to_numpy() - got for new, got in zip(unseen, results, strict=True)]
    here, there, cold = (np.abs(each).mean() for each in misses)
    # A random fit never repeats itself exactly, but it does not move with the centre either.
    if (here < BAR and np.mean(results[1] - results[0]) < BAR) or np.allclose(*results[:2]):
        return "train ignored"
    if np.abs(np.log(days["kwh"]) - results[0]).mean() < 0.5:
        return LEFT_IN_LOGS.name
    # The cold days are among the first trial's. The margin allows for models with random fits.
    if cold > BAR + np.abs(misses[0][days["temp"] < 10]).mean():
        return "learns from the new rows"
    if max(here, there) < BAR:
        return None
    worse, centred = misses[0] if here > there else misses[1], days - days.mean()
    shapes = {"curve": centred["temp"] ** 2, "interaction": centred["pool"] * centred["visitors"]}
    left = [name for name, shape in shapes.items() if np.corrcoef(worse, shape)[0, 1] > 0.4]
    return f"{'both patterns' if len(left) > 1 else left[0]} missed" if left else "over the bar"


OVER = f"The MAE is over {BAR} kWh."

lesson.exercise(
    "energy_predictions",
    Function(
        lambda: {k: (t, new.drop(columns="kwh")) for k, (t, new) in centres().items()}, Values()
    ),
    forms=[
        f'{model}.fit(train.drop(columns="kwh"), train.kwh).predict(new)'
        for model in ("polynomial(2)", "polynomial(3).set_params(linearregression=Ridge())")
    ],
    rule=energy_rule,
    hints=[
        "Plot the plain line's residuals against each feature in turn, with a marker for each "
        "value of `pool`. You have met both shapes in this lesson.",
        "Each shape calls for one new column. Write a small function that adds them to a table, "
        "and use it on both `train` and `new`.",
    ],
    mistakes=[
        Mistake(
            "both patterns missed",
            {"** 2": "", "] * ": "] + "},
            f"{OVER} Two patterns are left. Plot residuals by each feature, marking pool days.",
        ),
        Mistake("curve missed", {"** 2": ""}, f"{OVER} Plot your residuals against `temp`."),
        Mistake(
            "interaction missed",
            {"] * ": "] + "},
            f"{OVER} Plot your residuals against `visitors`, with the pool days marked.",
        ),
        Mistake(
            "train ignored",
            {"(train), train": "(centre), centre"},
            "Your predictions did not change with the centre. Fit inside the function, on the "
            "`kwh` of the `train` that it is given, and not on `centre`.",
        ),
        Mistake(
            "learns from the new rows",
            {
                "known.assign": "StandardScaler().fit_transform(known.assign",
                '"visitors"])': '"visitors"]))',
            },
            "The same cold days were predicted far worse when they came alone, so some step "
            "learns from `new`. Take every mean and spread from `train`.",
        ),
        Mistake(LEFT_IN_LOGS.name, "np.log(answer)", LEFT_IN_LOGS.message),
        Mistake(
            "over the bar",
            "answer + 45",
            f"{OVER} Hold out some rows of `centre`, and plot the residuals there. Is a feature "
            "missing, is the model overfitted, or is `new` prepared differently from `train`?",
        ),
    ],
    points=3,
    takeaway="You went from a plot to a diagnosis to a better model, and it holds on unseen days.",
)

lesson.written(
    "residual_diagnosis",
    points=3,
    guide="One point each: (1) describes a pattern in the residuals and what it means, such as the "
    "U against temperature or the X against visitors; (2) links a change in the model to that "
    "pattern; (3) compares the old and the new model on rows that neither was fitted on.",
)
