"""Lesson 5: what a model's misses show, and how to mend it."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.metrics import r2_score
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from checks.authoring import Features, Function, Lesson, Mistake, Number, Plot, Points, Values

lesson = Lesson(data=["engel.csv"])

PARCEL = ["km", "kg"]
CENTRE = ["temp", "visitors", "pool"]
ENERGY_BAR = 35

Predictor = Callable[[Any, Any], Any]


@cache
def trips() -> Any:
    rng = np.random.default_rng(5)
    km = rng.uniform(1, 12, 200)
    table = pd.DataFrame({"km": km, "minutes": 10 + 3 * km + rng.normal(0, 4, 200)})
    train, test = train_test_split(table, test_size=0.25, random_state=0)
    return {"train": train, "test": test, "all": table}


@cache
def stops() -> Any:
    rng = np.random.default_rng(2)
    speed = rng.uniform(40, 130, 120)
    metres = 1.2 * speed - 20 + 0.009 * ((speed - 85) ** 2 - 675) + rng.normal(0, 3, 120)
    return pd.DataFrame({"speed": speed, "metres": metres})


@cache
def couriers() -> Any:
    rng = np.random.default_rng(3)
    km = rng.uniform(1, 12, 160)
    bike = rng.integers(0, 2, 160)
    minutes = np.where(bike, 4 + 4 * km, 14 + 2 * km) + rng.normal(0, 1.5, 160)
    return pd.DataFrame({"km": km, "bike": bike, "minutes": minutes})


@cache
def engel() -> Any:
    return lesson.read_csv("engel.csv")


def on_line(x: Any, y: Any) -> Any:
    return np.polyval(np.polyfit(x, y, 1), x)


def off_line(x: Any, y: Any) -> Any:
    return y - on_line(x, y)


def _trip_times(fitted_on: str = "train", scored_on: str = "test") -> tuple[Any, Any]:
    seen, scored = trips()[fitted_on], trips()[scored_on]
    return scored["minutes"], np.polyval(np.polyfit(seen["km"], seen["minutes"], 1), scored["km"])


lesson.exercise(
    "trips_r2",
    Number(decimals=3),
    reference=lambda: r2_score(*_trip_times()),
    hints=[
        "Two tables, two jobs: `fit` sees only `trips_train`, and the score only `trips_test`.",
        'Predict from `trips_test[["km"]]`, then give `r2_score` the real minutes and those.',
    ],
    mistakes=[
        Mistake(
            "scored on train",
            lambda: r2_score(*_trip_times(scored_on="train")),
            "This is the R² on the rows that the line learned from. Score it on `trips_test`.",
        ),
        Mistake(
            "fitted on test",
            lambda: r2_score(*_trip_times(fitted_on="test")),
            "This line seems to have learned from the test rows. Fit it on `trips_train`.",
        ),
        Mistake(
            "fitted on all rows",
            lambda: r2_score(*_trip_times(fitted_on="all")),
            "This line has seen all 200 rows, the test rows included. Fit it on `trips_train`.",
        ),
        Mistake(
            "arguments swapped",
            lambda: r2_score(*reversed(_trip_times())),
            "The order matters to `r2_score`: the actual values go first.",
        ),
    ],
    takeaway="A good score on unseen rows. It does not yet say whether a line is the right shape.",
)


def _braking(across: Callable[..., Any], up: Callable[..., Any]) -> Points:
    columns = stops()["speed"], stops()["metres"]
    return Points(across(*columns), up(*columns))


def _food(across: Callable[..., Any], up: Callable[..., Any]) -> Points:
    columns = engel()["income"], engel()["food"]
    return Points(across(*columns), up(*columns))


def _feature(x: Any, y: Any) -> Any:
    return x


def _target(x: Any, y: Any) -> Any:
    return y


lesson.exercise(
    "braking_plot",
    Plot(),
    reference=lambda: _braking(_feature, off_line),
    hints=[
        "First work out the residuals: the real `metres` minus what `braking` predicts.",
        "`ax.scatter(across, up)` draws the points, and `ax.set(xlabel=..., ylabel=...)` labels.",
    ],
    mistakes=[
        Mistake(
            "data, not residuals",
            lambda: _braking(_feature, _target),
            "This shows the stopping distances themselves. Subtract the predictions from them.",
        ),
        Mistake(
            "predicted minus actual",
            lambda: _braking(_feature, lambda x, y: -off_line(x, y)),
            "The plot is upside down. A residual is actual − predicted.",
        ),
        Mistake(
            "signs dropped",
            lambda: _braking(_feature, lambda x, y: off_line(x, y).abs()),
            "These are the sizes of the residuals. Keep the signs: the shape is in them.",
        ),
        Mistake(
            "against the predictions",
            lambda: _braking(on_line, off_line),
            "The residuals are right, but the predictions run along the bottom. Put `speed` there.",
        ),
        Mistake(
            "against the row number",
            lambda: _braking(lambda x, y: x.index, off_line),
            "The row numbers run along the bottom, which hides any pattern. Put `speed` there.",
        ),
    ],
    takeaway="With the line's climb taken away, you can see what the score hid.",
)

lesson.choice(
    "braking_warning",
    right="c",
    reasons={
        "a": "That would show as negative residuals, since a residual is actual − predicted. "
        "Which side of zero are the points at the right-hand end?",
        "b": "That is roughly so over all the speeds together. Look at the fastest cars alone.",
        "c": "At the highest speeds the residuals are well above zero. The line errs on the "
        "dangerous side, just where it matters most.",
        "d": "A steeper line would suit the fast cars and miss the slow ones by more. Both ends "
        "lie on the same side of zero, and no tilt can mend that.",
    },
)


def _with_column(make: Callable[[Any], Any]) -> Any:
    return couriers()[["km", "bike"]].assign(new=make(couriers()))


def _bike_km(table: Any) -> Any:
    return table["km"] * table["bike"]


lesson.exercise(
    "courier_features",
    Features(),
    reference=lambda: _with_column(_bike_km),
    forms=[
        lambda: _with_column(lambda t: t["km"].where(t["bike"] == 1, 0)),
        lambda: PolynomialFeatures(interaction_only=True).fit_transform(couriers()[["km", "bike"]]),
    ],
    hints=[
        "The new column must add nothing to a van's time. For a bike it must grow with distance.",
        "`bike` is 0 or 1. Which piece of arithmetic turns `km` off for a 0 and leaves it for a 1?",
    ],
    mistakes=[
        Mistake(
            "nothing new",
            lambda: _with_column(lambda t: t["km"] + t["bike"]),
            "This holds nothing beyond `km` and `bike`. A line can already add them up or scale "
            "them. It needs a column that is zero for vans and grows with distance for bikes.",
        ),
        Mistake(
            "a square, not a product",
            lambda: _with_column(lambda t: t["km"] ** 2),
            "A square bends the line for vans and bikes alike. The new column needs both features.",
        ),
        Mistake(
            "bike left out",
            lambda: _with_column(_bike_km).drop(columns="bike"),
            "The new column is right. Keep `bike` too, so each group has its own starting time.",
        ),
        Mistake(
            "km left out",
            lambda: _with_column(_bike_km).drop(columns="km"),
            "The new column is right. Keep `km` too, or distance costs a van nothing.",
        ),
        Mistake(
            "target among the features",
            lambda: couriers().assign(new=_bike_km),
            "The new column is right, but `minutes` is still here. The target must stay out.",
        ),
    ],
    takeaway="The model is still linear in its weights, yet each group now has its own line.",
)

lesson.exercise(
    "engel_plot",
    Plot(),
    reference=lambda: _food(on_line, off_line),
    hints=[
        "Keep the predictions in a variable. You need them twice.",
        "The predictions go along the bottom, and `food` minus the predictions up the side.",
    ],
    mistakes=[
        Mistake(
            "against the actual values",
            lambda: _food(_target, off_line),
            "The actual spending runs along the bottom. It contains the residual, so even a "
            "healthy model shows a slope against it. Use the predictions.",
        ),
        Mistake(
            "against the feature",
            lambda: _food(_feature, off_line),
            "This is the plot by feature. Put the predictions along the bottom, not `income`.",
        ),
        Mistake(
            "actual against predicted",
            lambda: _food(on_line, _target),
            "The actual spending runs up the side. Subtract the predictions from it.",
        ),
        Mistake(
            "predicted minus actual",
            lambda: _food(on_line, lambda x, y: -off_line(x, y)),
            "The signs are flipped, so the plot is upside down. Take actual − predicted.",
        ),
    ],
    takeaway="This one plot works for any model, however many features it has.",
)


def _food_misses() -> Any:
    return off_line(engel()["income"], engel()["food"])


def _line_without(rows: Any) -> Any:
    kept = engel().drop(rows)
    return np.polyfit(kept["income"], kept["food"], 1)


lesson.exercise(
    "slope_without_outlier",
    Number(decimals=3),
    reference=lambda: _line_without(_food_misses().abs().idxmax())[0],
    hints=[
        "On a Series, `.idxmax()` gives the label of the largest value. Mind the signs first.",
        "`engel.drop(label)` is the table without that row. A fitted model's slope is in `coef_`.",
    ],
    mistakes=[
        Mistake(
            "signs kept",
            lambda: _line_without(_food_misses().idxmax())[0],
            "You dropped the household furthest above the line. One below it is further away: "
            "compare the sizes of the residuals.",
        ),
        Mistake(
            "nothing dropped",
            lambda: _line_without([])[0],
            "This is the old slope. `.drop` returns a new table, and you must refit on that.",
        ),
        Mistake(
            "the intercept",
            lambda: _line_without(_food_misses().abs().idxmax())[1],
            "This is the new intercept. The slope is in `coef_`.",
        ),
        Mistake(
            "the change in slope",
            lambda: _line_without(_food_misses().abs().idxmax())[0] - _line_without([])[0],
            "This is how much the slope changed. Give the new slope itself.",
        ),
    ],
    takeaway="Fitting with and without a row shows how much your conclusion rests on it.",
)


def _log_predicted() -> Any:
    return on_line(np.log(engel()["income"]), np.log(engel()["food"]))


def _log_misses() -> Any:
    return np.log(engel()["food"]) - _log_predicted()


lesson.exercise(
    "food_mae",
    Number(decimals=1),
    reference=lambda: (engel()["food"] - np.exp(_log_predicted())).abs().mean(),
    starter=lambda: np.exp(_log_misses()).mean(),
    hints=[
        "A difference of two logs is the log of a ratio. So what does `np.exp` give back here?",
        "Turn the predictions back into francs first. Only then subtract them, from francs.",
    ],
    mistakes=[
        Mistake(
            "still in logs",
            lambda: _log_misses().abs().mean(),
            "This error is in logs, or is a share. Both sides of the subtraction must be francs.",
        ),
        Mistake(
            "converted last",
            lambda: np.exp(_log_misses().abs().mean()),
            "`np.exp` of a miss in logs is a ratio, not francs. Convert before you subtract.",
        ),
        Mistake(
            "francs minus logs",
            lambda: (engel()["food"] - _log_predicted()).abs().mean(),
            "One side of your subtraction is in francs and the other is still in logs.",
        ),
        Mistake(
            "logs minus francs",
            lambda: (np.log(engel()["food"]) - np.exp(_log_predicted())).abs().mean(),
            "The predictions are in francs now, but the actual values are still in logs.",
        ),
        Mistake(
            "signs kept",
            lambda: (engel()["food"] - np.exp(_log_predicted())).mean(),
            "The misses are in francs now, but they cancel. Take absolute values first.",
        ),
        Mistake(
            "the plain line",
            lambda: _food_misses().abs().mean(),
            "This is the MAE of `food_line`. Score the predictions of `log_line`.",
        ),
    ],
    takeaway="Go back to the target's own units first, and only then measure the misses.",
)


def _plots(seed: int, shape: Callable[[Any], Any]) -> tuple[Any, Any]:
    rng = np.random.default_rng(seed)
    dose = np.concatenate([np.linspace(0, 10, 12), rng.uniform(0, 10, 30)])
    table = pd.DataFrame({"dose": dose, "crop": shape(dose) + rng.normal(0, 2, 42)})
    return table[:12], table[12:]


def _degree_cases() -> dict[str, tuple[Any, ...]]:
    return {
        "a crop with one peak": (*_plots(1, lambda d: 15 + 8 * d - 0.7 * d**2), [1, 2, 8]),
        "a crop that rises, dips and rises": (
            *_plots(2, lambda d: 30 + 0.3 * (d - 1) * (d - 5) * (d - 9)),
            [9, 1, 2, 3],
        ),
        "a crop that rises steadily": (*_plots(3, lambda d: 20 + 2 * d), [1, 2, 8]),
        "a close call": (*_plots(46, lambda d: 20 + 3 * d - 0.12 * d**2), [1, 2, 4]),
    }


def _crop_misses(train: Any, scored: Any, degrees: list[int]) -> Any:
    curves = {d: np.polynomial.Polynomial.fit(train["dose"], train["crop"], d) for d in degrees}
    return pd.DataFrame({d: scored["crop"] - curve(scored["dose"]) for d, curve in curves.items()})


def _rmses(train: Any, scored: Any, degrees: list[int]) -> Any:
    return (_crop_misses(train, scored, degrees) ** 2).mean() ** 0.5


def _best_by_r2(train: Any, held_out: Any, degrees: list[int]) -> int:
    def score(degree: int) -> Any:
        model = make_pipeline(StandardScaler(), PolynomialFeatures(degree), LinearRegression())
        return model.fit(train[["dose"]], train["crop"]).score(held_out[["dose"]], held_out["crop"])

    return max(degrees, key=score)


lesson.exercise(
    "best_degree",
    Function(_degree_cases, Number()),
    reference=lambda: lambda t, h, d: _rmses(t, h, d).idxmin(),
    forms=[lambda: _best_by_r2],
    hints=[
        "Loop over `degrees`. Each time, fit a new model on one table and score it on the other.",
        "Keep the scores in a dict by degree. `pd.Series(scores).idxmin()` names the lowest.",
    ],
    mistakes=[
        Mistake(
            "scored on fitted rows",
            lambda: lambda t, h, d: _rmses(t, t, d).idxmin(),
            "This always picks the highest degree, as happens when a model is scored on rows "
            "that it was fitted on. Fit on `train` alone and score on `held_out`.",
        ),
        Mistake(
            "chosen by MAE",
            lambda: lambda t, h, d: _crop_misses(t, h, d).abs().mean().idxmin(),
            "This picks the lowest MAE, which can favour another degree. Square the residuals.",
        ),
        Mistake(
            "tables swapped",
            lambda: lambda t, h, d: _rmses(h, t, d).idxmin(),
            "The tables seem to have changed places. `fit` gets `train`, and the score comes from "
            "`held_out`.",
        ),
        Mistake(
            "position, not degree",
            lambda: lambda t, h, d: _rmses(t, h, d).argmin(),
            "This is the winner's position in the list. Return the degree at that position.",
        ),
        Mistake(
            "position plus one",
            lambda: lambda t, h, d: _rmses(t, h, d).argmin() + 1,
            "This assumes that the degrees run 1, 2, 3 and so on. Look the winner up in `degrees`.",
        ),
        Mistake(
            "the error, not the degree",
            lambda: lambda t, h, d: _rmses(t, h, d).min(),
            "This is the lowest RMSE. Return the degree that achieved it.",
        ),
        Mistake(
            "the worst degree",
            lambda: lambda t, h, d: _rmses(t, h, d).idxmax(),
            "This picks the degree that misses by the most. A lower RMSE is better.",
        ),
        Mistake(
            "lowest degree",
            lambda: lambda t, h, d: min(d),
            "This gives the same degree for every data set. `min` of a dict compares its keys, "
            "not its scores. Check too that you use the tables that the function is given.",
        ),
    ],
    points=2,
    takeaway="Rows held out to choose between models are called a validation set.",
)

lesson.choice(
    "degree_report",
    right="b",
    reasons={
        "a": "The winner was picked for doing well on those very plots, partly by luck. That "
        "score tends to flatter it.",
        "b": "Choosing is a kind of fitting. Train on one set, choose on a second, and keep a "
        "third for the final score.",
        "c": "The model was fitted to the training plots, so mixing them in flatters it further.",
        "d": "That mostly scores nine models which the grower will never use, some of them wild.",
    },
)


@cache
def _parcel_cases() -> dict[str, tuple[Any, ...]]:
    """The first four test rows are the same every time: only their company or `train` changes."""
    rng = np.random.default_rng(8)
    table = pd.DataFrame({"km": rng.uniform(1, 12, 40), "kg": rng.uniform(1, 20, 40)})
    table["minutes"] = 10 + 3 * table["km"] + 0.8 * table["kg"] + rng.normal(0, 2, 40)
    table.loc[1::5, "kg"] = np.nan
    train, test = table[:30], table[30:][PARCEL]
    return {
        "ordinary test rows": (train, test),
        "heavier parcels among the test rows": (train, pd.concat([test[:4], test[4:] * 4])),
        "other training rows": (train[8:].assign(minutes=train["minutes"] + 15), test),
    }


def _parcels(
    train: Any, test: Any, leaky: str = "", alpha: float = 5, ddof: int = 0, refit: bool = False
) -> Any:
    """The recipe by hand. `leaky` names a step that also learns from the test rows."""
    seen, unseen = train[PARCEL], test[PARCEL]
    both = pd.concat([seen, unseen])
    fill = (both if leaky in ("imputer", "both") else seen).mean()
    basis = (both if leaky in ("scaler", "both") else seen).fillna(fill)

    def ready(rows: Any, fill: Any, basis: Any) -> Any:
        return (rows.fillna(fill) - basis.mean()) / basis.std(ddof=ddof)

    model = Ridge(alpha=alpha).fit(ready(seen, fill, basis), train["minutes"])
    if refit:
        fill, basis = unseen.mean(), unseen.fillna(unseen.mean())
    return model.predict(ready(unseen, fill, basis))


def _parcel_pipeline(train: Any, test: Any) -> Any:
    model = make_pipeline(SimpleImputer(), StandardScaler(), Ridge(alpha=5))
    return model.fit(train[PARCEL], train["minutes"]).predict(test[PARCEL])


@cache
def _parcel_results(**recipe: Any) -> Any:
    return np.array([_parcels(*case, **recipe) for case in _parcel_cases().values()])


def _parcel_rule(results: list[Any]) -> str | None:
    def follows(**recipe: Any) -> bool:
        return bool(np.allclose(results, _parcel_results(**recipe), rtol=0, atol=0.0051))

    if follows() or follows(ddof=1):
        return None
    usual, in_other_company, _ = results
    if np.allclose(usual[:4], in_other_company[:4]):
        return "recipe changed"
    if follows(refit=True):
        return "steps refitted on test"
    leaky = (f"{step} fitted on all rows" for step in ("imputer", "scaler") if follows(leaky=step))
    return next(leaky, "test rows leak")


lesson.exercise(
    "parcel_predictions",
    Function(_parcel_cases, Values(decimals=2)),
    reference=lambda: _parcel_pipeline,
    forms=[lambda: _parcels, lambda: partial(_parcels, ddof=1)],
    starter=lambda: partial(_parcels, leaky="both"),
    rule=_parcel_rule,
    hints=[
        "Every `fit` and `fit_transform` learns something. Which rows does each of them see?",
        "`make_pipeline` takes any number of steps, in order, with the model last. Then there is "
        "just one `fit`, and no need to join the tables.",
    ],
    mistakes=[
        Mistake(
            "imputer fitted on all rows",
            lambda: partial(_parcels, leaky="imputer"),
            "The scaler is mended, but the gaps are still filled with a mean that includes the "
            "test rows.",
        ),
        Mistake(
            "scaler fitted on all rows",
            lambda: partial(_parcels, leaky="scaler"),
            "The imputer is mended, but the scaler still takes its mean and spread from the test "
            "rows too.",
        ),
        Mistake(
            "steps refitted on test",
            lambda: partial(_parcels, refit=True),
            "The test rows are filled and scaled by their own means, so the model gets them on a "
            "scale that it never learned. They need `transform`, not `fit_transform`.",
        ),
        Mistake(
            "test rows leak",
            lambda: lambda train, test: _parcels(train, test.fillna(test.mean())),
            "A row's prediction changed when other test rows changed, so some step is still "
            "learning from `test`. Every mean and spread must come from `train`.",
        ),
        Mistake(
            "recipe changed",
            lambda: partial(_parcels, alpha=1),
            "The test rows do not affect each other, but this is a different model. Fill gaps with "
            "the mean, then standardise, then fit `Ridge(alpha=5)`, all on the `train` passed in.",
        ),
    ],
    points=2,
    takeaway="Each row now gets the prediction that it would get if it arrived alone tomorrow.",
)


@cache
def _centre(base: float = 400) -> Any:
    """300 days to learn from and 150 to predict. Every centre has the same weather and crowds."""
    rng = np.random.default_rng(60)
    temp = rng.uniform(0, 30, 450).round(1)
    visitors = rng.integers(20, 220, 450)
    pool = rng.integers(0, 2, 450)
    kwh = base + 1.1 * (temp - 17) ** 2 + 0.5 * visitors + pool * (40 + 2.4 * visitors)
    noisy = (kwh + rng.normal(0, 20, 450)).round()
    return pd.DataFrame({"temp": temp, "visitors": visitors, "pool": pool, "kwh": noisy})


@cache
def _energy_trials() -> dict[str, tuple[Any, Any]]:
    here, there = _centre(), _centre(base=520)
    unseen = here[300:]
    return {
        "this centre": (here[:300], unseen),
        "a similar centre": (there[:300], there[300:]),
        "a cold spell": (here[:300], unseen[unseen["temp"] < 10]),
    }


def _energy_cases() -> dict[str, tuple[Any, ...]]:
    return {name: (train, new[CENTRE]) for name, (train, new) in _energy_trials().items()}


def _energy(curve: bool = True, interaction: bool = True, rescale: bool = False) -> Predictor:
    def features(table: Any) -> Any:
        squared, product = table["temp"] ** 2, table["pool"] * table["visitors"]
        made = table[CENTRE].assign(squared=squared * curve, product=product * interaction)
        return StandardScaler().fit_transform(made) if rescale else made

    return lambda train, new: (
        LinearRegression().fit(features(train), train["kwh"]).predict(features(new))
    )


def _energy_by(model: Any) -> Predictor:
    return lambda train, new: model.fit(train[CENTRE], train["kwh"]).predict(new)


def _energy_rule(results: list[Any]) -> str | None:
    days, *_ = unseen = [new for _, new in _energy_trials().values()]
    misses = [new["kwh"].to_numpy() - got for new, got in zip(unseen, results, strict=True)]
    here, there, cold = (np.abs(each).mean() for each in misses)
    # A random fit never repeats itself exactly, but it does not move with the centre either.
    unmoved = here < ENERGY_BAR and np.mean(results[1] - results[0]) < ENERGY_BAR
    if unmoved or np.allclose(results[0], results[1]):
        return "train ignored"
    # The cold days are among the first trial's. The margin allows for models with random fits.
    if cold > ENERGY_BAR + np.abs(misses[0][days["temp"] < 10]).mean():
        return "learns from the new rows"
    if max(here, there) < ENERGY_BAR:
        return None
    worse = misses[0] if here > there else misses[1]
    temp, visitors, pool = (days[name] - days[name].mean() for name in CENTRE)
    curve, interaction = (np.corrcoef(worse, x)[0, 1] > 0.4 for x in (temp**2, pool * visitors))
    if curve and interaction:
        return "both patterns missed"
    if curve or interaction:
        return "curve missed" if curve else "interaction missed"
    return "over the bar"


lesson.exercise(
    "energy_predictions",
    Function(_energy_cases, Values()),
    reference=_energy,
    forms=[
        lambda: _energy_by(make_pipeline(PolynomialFeatures(2), LinearRegression())),
        lambda: _energy_by(make_pipeline(StandardScaler(), PolynomialFeatures(3), Ridge())),
    ],
    rule=_energy_rule,
    hints=[
        "Plot the plain line's residuals against each feature in turn, with a marker for each "
        "value of `pool`. You have met both shapes in this lesson.",
        "Each shape calls for one new column. Write a small function that adds them to a table, "
        "and use it on both `train` and `new`.",
    ],
    mistakes=[
        Mistake(
            "both patterns missed",
            lambda: _energy(curve=False, interaction=False),
            "The MAE is over the bar, and the residuals hold two patterns. Plot them against each "
            "feature, with the pool days marked.",
        ),
        Mistake(
            "curve missed",
            lambda: _energy(curve=False),
            "The MAE is over the bar, and a pattern is left. Plot your residuals against `temp`.",
        ),
        Mistake(
            "interaction missed",
            lambda: _energy(interaction=False),
            "The MAE is over the bar, and a pattern is left. Plot your residuals against "
            "`visitors`, with the pool days marked.",
        ),
        Mistake(
            "train ignored",
            lambda: lambda train, new: _energy()(_centre()[:300], new),
            "Your predictions did not change with the centre. Fit inside the function, on the "
            "`train` that it is given, and not on `centre`.",
        ),
        Mistake(
            "learns from the new rows",
            lambda: _energy(rescale=True),
            "The same cold days were predicted far worse when they came alone, so some step "
            "learns from `new`. Take every mean and spread from `train`.",
        ),
        Mistake(
            "over the bar",
            lambda: lambda train, new: np.log(_energy()(train, new)),
            "The MAE on unseen days is over the bar. Hold out some rows of `centre` and score "
            "your function there. Is a feature missing, the model overfitted, or a log not undone?",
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
