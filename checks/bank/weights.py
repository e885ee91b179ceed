"""Questions on lesson 4."""

from typing import Any

import numpy as np
import pandas as pd

from checks.authoring import Function, Mistake, Number, Values
from checks.bank.shared import smallest_gap
from checks.bank.topic import Topic
from checks.seeded import Draw, fit

topic = Topic("Weights: units, importance, collinearity and cause")

# A smaller unit and a larger one, each as one and as several, and how many make the larger.
_UNIT_PAIRS = {
    "inch": (("centimetre", "centimetres"), ("inch", "inches"), 2.54),
    "metre": (("foot", "feet"), ("metre", "metres"), 3.281),
    "mile": (("kilometre", "kilometres"), ("mile", "miles"), 1.609),
    "kilogram": (("pound", "pounds"), ("kilogram", "kilograms"), 2.205),
    "gallon": (("litre", "litres"), ("gallon", "gallons"), 4.546),
    "week": (("day", "days"), ("week", "weeks"), 7),
}

# The target and the feature, each with its units, and a likely weight in the smaller ones.
_CONVERTIBLE_LINES = (
    ("a tree's height", "metre", "the width of its trunk", "inch", 1.2),
    ("a plot's harvest", "kilogram", "the summer's rainfall", "inch", 16),
    ("the fuel that a ferry burns", "gallon", "the length of its trip", "mile", 14),
    ("a calf's mass", "kilogram", "its age", "week", 1.8),
    ("the fuel left in a boat's tank", "gallon", "the distance covered", "mile", -2.4),
    ("the water left in a tank", "gallon", "the time since it was filled", "week", -35),
)

# Rows, target, its unit and a small effect. Each feature has a mean, an SD and a weight's sign.
_FOUR_FEATURE_MODELS: tuple[tuple[Any, dict[str, Any]], ...] = (
    (
        ("flats", "rent", "euros", 40),
        {"area_m2": (70, 20, 1), "walk_minutes": (14, 6, -1)}
        | {"floor": (4, 2, 1), "building_age": (55, 25, -1)},
    ),
    (
        ("used cars", "price", "dollars", 500),
        {"age_years": (6, 2.5, -1), "thousand_km": (80, 35, -1)}
        | {"power_kw": (90, 22, 1), "owners": (2.2, 0.9, -1)},
    ),
    (
        ("deliveries", "delivery time", "minutes", 2.5),
        {"km": (14, 6, 1), "stops": (5, 2, 1), "load_kg": (130, 55, 1), "driver_age": (38, 9, -1)},
    ),
    (
        ("plots", "harvest", "kilograms", 15),
        {"rain_mm": (320, 70, 1), "compost_sacks": (10, 4, 1)}
        | {"weeds_per_m2": (32, 14, -1), "frost_nights": (6, 2.5, -1)},
    ),
)

# Rows, target, its unit, a likely weight, a dummy, its meaning, another dummy, another feature.
_CLAIMED_CAUSES = (
    ("flats", "rent", "euros", 60, "painted", "a fresh coat of paint", "new_floor", "floor area"),
    (
        "plots",
        "harvest",
        "kilograms",
        40,
        "netted",
        "a net against birds",
        "fenced",
        "soil quality",
    ),
    ("shops", "weekly income", "pounds", 300, "sign", "a lit sign", "awning", "floor area"),
    ("cars", "price", "dollars", 250, "polished", "a polish before sale", "new_mats", "mileage"),
    ("pupils", "exam score", "marks", 8, "tutored", "a tutor", "club", "attendance rate"),
)


@topic.question("The same line in other units", lesson=4)
def converted_weight(q: Draw) -> None:
    target, y_pair, feature, x_pair, likely = q.pick(_CONVERTIBLE_LINES)
    weight = likely * q.number(0.7, 1.3, 3)
    units, facts = [], []
    for pair, power in ((y_pair, -1), (x_pair, 1)):
        small, large, factor = _UNIT_PAIRS[pair]
        starts_large = q.pick([True, False])
        weight *= factor ** (power * starts_large)
        units.append((large, small) if starts_large else (small, large))
        facts.append(f"{large[0]} is {factor} {small[1]}")
    (old_y, new_y), (old_x, new_x) = units
    q.ask(
        f"A least-squares line predicts {target} in {old_y[1]}, from {feature} in {old_x[1]}. Its "
        f"weight is {f'{weight:.2f}'.replace('-', '−')}.\nSomeone converts the target to "
        f"{new_y[1]} and the feature to {new_x[1]}, and fits the same rows again. What is the new "
        f"weight? Take it that one {facts[0]}, and one {facts[1]}. Give at least 3 decimals.",
    )
    y_small, _, y_factor = _UNIT_PAIRS[y_pair]
    x_small, _, x_factor = _UNIT_PAIRS[x_pair]
    x_step = f"weight {'*' if old_x == x_small else '/'} {x_factor}"
    y_step = f"per_new_unit {'/' if old_y == y_small else '*'} {y_factor}"
    x_back, y_back = (
        {step: step.translate(str.maketrans("*/", "/*"))} for step in (x_step, y_step)
    )
    q.answer(
        Number(decimals=3),
        f"""
        weight = {weight:.2f}  # {old_y[1]} per {old_x[0]}
        per_new_unit = {x_step}  # {old_y[1]} per {new_x[0]}
        converted_weight = {y_step}  # {new_y[1]} per {new_x[0]}
        """,
        hints=[
            f"Say the weight with its units: {old_y[1]} per {old_x[0]}. Change one unit at a time.",
            f"Is one {new_x[0]} a larger or a smaller step than one {old_x[0]}? Find the change in "
            f"{old_y[1]} over that step, then write it in {new_y[1]}.",
        ],
        mistakes=[
            Mistake(
                "feature converted backwards",
                x_back,
                "The feature's factor went the wrong way. A larger unit is a larger step, so it "
                "needs a larger weight.",
            ),
            Mistake(
                "target converted backwards",
                y_back,
                "The target's factor went the wrong way. The same change is a smaller number in a "
                "larger unit.",
            ),
            Mistake(
                "both converted backwards",
                x_back | y_back,
                "Both factors went the wrong way. A weight is in the target's units, divided by "
                "the feature's.",
            ),
            Mistake(
                "target not converted",
                "per_new_unit",
                f"This is in {old_y[1]} per {new_x[0]}. The target's unit changes too.",
            ),
            Mistake(
                "feature not converted",
                {x_step: "weight"},
                f"This is in {new_y[1]} per {old_x[0]}. The feature's unit changes too.",
            ),
        ],
        takeaway="The line is the same, yet its weight has changed. A weight's size means nothing "
        "without its units.",
    )


@topic.question("Compare like with like", lesson=4)
def like_for_like(q: Draw) -> None:
    s = q.story()
    size, z_span = q.whole(30, 50), s.z.high - s.z.low
    x = s.column(s.x, size)
    along = (x - s.x.low) / (s.x.high - s.x.low)
    z = s.z.rounded(s.z.low + z_span * (0.5 * along + q.uniform(0, 0.5, size)))
    y = s.y.rounded(s.line(x) + s.z_slope * (z - z.mean()) + q.normal(size, s.scatter / 2))
    table = pd.DataFrame({s.x.column: x, s.z.column: z, s.y.column: y})
    step = max(2, round(z_span * q.number(0.15, 0.35, 2)))
    _, x_weight, z_weight = fit(table, s.y, s.x, s.z).weights
    alone = np.polyfit(z, y, 1)[0]
    rivals = [0, z_weight, *(step * np.array([z_weight, -z_weight, x_weight, alone])), alone]
    q.require(y.min() > 0.3 * s.y.low and smallest_gap(rivals) > 0.05)
    q.require(z_weight * s.z_slope > 0)
    q.ask(
        f"{s.about(table)}\nTwo {s.rows} have the same `{s.x}`, but `{s.z}` is higher by "
        f"{s.z.amount(step)} for the second. Fit a linear regression that suits this comparison, "
        "on all the rows, with no columns of your own making. What is its prediction for the "
        "second, minus that for the first? Give at least 2 decimals.",
        table,
    )
    q.answer(
        Number(decimals=2),
        f"""
        from sklearn.linear_model import LinearRegression

        model = LinearRegression().fit(table[["{s.z}", "{s.x}"]], table["{s.y}"])
        like_for_like = model.coef_[0] * {step}
        """,
        hints=[
            "A weight holds fixed only what is in the model. Which features must yours have?",
            f"Fit on both features. The weight of `{s.z}` is the change for one {s.z.one}.",
        ],
        mistakes=[
            Mistake(
                "nothing held fixed",
                [f'np.polyfit(table["{s.z}"], table["{s.y}"], 1)[0] * {n}' for n in (step, 1)],
                f"This model has `{s.z}` alone, so it does not hold `{s.x}` fixed. The two rise "
                "together here, and the one weight carries both.",
            ),
            Mistake(
                "one unit only",
                "model.coef_[0]",
                f"This is the change for one {s.z.one}, but the two differ by {step}.",
            ),
            Mistake(
                "the other weight",
                {"coef_[0]": "coef_[1]"},
                f"This uses the weight of `{s.x}`. `coef_` is in the order of your columns.",
            ),
            Mistake(
                "sign flipped",
                "-answer",
                "The size is right, but not the sign. Take the second minus the first.",
            ),
        ],
        takeaway=f"With `{s.x}` in the model, the weight of `{s.z}` compares {s.rows} with the "
        f"same `{s.x}`. Without it, that weight would carry the effects of both.",
    )


@topic.question("Rank the features", lesson=4)
def feature_ranking(q: Draw) -> None:
    (rows, target, unit, small), features = q.pick(_FOUR_FEATURE_MODELS)
    wanted = q.pick(["most", "least"])
    means, sds, signs = np.array(list(features.values())).T
    means, sds = (np.round(each * q.uniform(0.9, 1.1, 4), 1) for each in (means, sds))
    sizes = small * q.uniform(0.95, 1.05, 4) * q.shuffled([1, 1.6, 2.4, 3.5])
    weights = np.round(signs * sizes / sds, 2)
    find = np.argmax if wanted == "most" else np.argmin
    q.require(find(np.abs(weights)) != find(sizes) and len(set(np.abs(weights))) == 4)
    q.ask(
        f"A linear regression predicts the {target} in {unit} for {q.whole(12, 40)}0 {rows}. Here "
        "are its weights, with each feature's mean and standard deviation (SD).\nAllowing for how "
        f"much each feature varies among these {rows}, which one does the {wanted} to make one "
        "prediction differ from another?",
        shown=pd.DataFrame({"weight": weights, "mean": means, "SD": sds}, list(features)),
        options={name: f"`{name}`" for name in features},
    )
    effects = np.abs(weights * sds)
    ranks = ["the least", "the second least", "the second most", "the most"]
    q.choice(
        list(features)[find(effects)],
        {
            name: f"A step of one SD in `{name}` moves the prediction by about {effect:,.1f} "
            f"{unit}, which is {ranks[(effects < effect).sum()]} of the four."
            for name, effect in zip(features, effects, strict=True)
        },
        hints=[
            "Each weight is in different units, so their sizes cannot be compared as they stand.",
            "Find how far the prediction moves when each feature rises by one SD. A fall counts "
            "as much as a rise.",
        ],
    )


@topic.question("Leave one out", lesson=4)
def near_copy_swing(q: Draw) -> None:
    s = q.story()
    table = s.table(q.whole(7, 10))
    x, y, size = table[s.x.column].to_numpy(), table[s.y.column].to_numpy(), len(table)
    estimate = s.x.rounded(x + q.normal(size, 0.05 * (s.x.high - s.x.low)))
    q.require(estimate.min() > 0 and (estimate != x).sum() > 4)
    name, other = q.shuffled([s.x.column, "estimate"])
    table.insert(1, "estimate", estimate)
    design = np.column_stack([np.ones(size), table[name], table[other]])
    kept = np.array([np.delete(np.arange(size), row) for row in range(size)])
    q.require(np.linalg.cond(design[kept]).max() < 1e6)
    both, alone, no_ones = (
        (np.linalg.pinv(columns[kept]) @ y[kept, None])[..., 0]
        for columns in (design, design[:, :2], design[:, 1:])
    )
    rivals = [0, *np.ptp(both, axis=0), np.ptp(alone[:, 1]), np.ptp(no_ones[:, 0])]
    q.require(smallest_gap(rivals) > 0.03)
    q.ask(
        f"{s.about(table)} `estimate` is someone's guess at `{s.x}`, so the two are near copies.\n"
        f"A linear regression predicts `{s.y}` from both, unscaled. Leave out each row in turn, "
        f"and refit. What is the swing of the weight of `{name}`: its highest value in those "
        f"{size} fits, minus its lowest? Give at least 2 decimals.",
        table,
    )
    q.answer(
        Number(decimals=2),
        f"""
        design = np.column_stack([np.ones(len(table)), table["{name}"], table["{other}"]])
        target = table["{s.y}"].to_numpy()
        weights = []
        for row in range(len(table)):
            kept = np.arange(len(table)) != row
            weights.append(np.linalg.lstsq(design[kept], target[kept], rcond=None)[0][1])
        near_copy_swing = max(weights) - min(weights)
        """,
        hints=[
            "Loop over the rows. `table.drop(row)` gives the others, and leaves `table` whole.",
            f"Fit on both features each time, and add the weight of `{name}` to a list. Then take "
            "the list's largest value minus its smallest.",
        ],
        mistakes=[
            Mistake(
                "near copy left out",
                {f', table["{other}"]': ""},
                f"These fits have `{name}` alone. The model has `{other}` as well.",
            ),
            Mistake(
                "another coefficient",
                [{"[0][1]": f"[0][{at}]"} for at in (0, 2)],
                f"This is the swing of another coefficient. Check which one belongs to `{name}`.",
            ),
            Mistake(
                "no intercept",
                {"np.ones(len(table)), ": "", "[0][1]": "[0][0]"},
                "These fits have no intercept. A solver needs a column of ones for it.",
            ),
        ],
        takeaway="Near copies can trade weight with little change in the predictions, so a single "
        "row can decide how they share it.",
    )


@topic.question("Mend the ridge weights", lesson=4)
def mended_ridge(q: Draw) -> None:
    s = q.story()
    z_scores = "(features - features.mean()) / features.std()"
    pieces = {"scaled": z_scores, "fit": "Ridge(alpha=alpha).fit(scaled, target)", "tail": ""}
    bugs = {
        "variance": {"scaled": z_scores.replace("std", "var")},
        "brackets": {"scaled": "features - features.mean() / features.std()"},
        "late": {"fit": "Ridge(alpha=alpha).fit(features, target)", "tail": " * features.std()"},
        "twice": {"tail": " * features.std()"},
    }
    bug = q.pick(bugs)
    code = """
        from sklearn.linear_model import Ridge

        def mended_ridge(features, target, alpha):
            scaled = {scaled}
            model = {fit}
            return pd.Series(model.coef_, index=features.columns){tail}
        """
    q.ask(
        f"{s.opening} This function gets a DataFrame of features, such as `{s.x}` and `{s.z}`, a "
        f"target Series and `alpha`. It should return ridge's weights in {s.y.unit} per standard "
        "deviation, with every feature charged alike, as an unrounded Series labelled by feature. "
        "A standard deviation is what pandas' `.std()` gives. It runs, but its weights are wrong.",
        code=code.format_map(pieces | bugs[bug]),
    )
    cases = {}
    for size, alpha in ((30, 5), (12, 0.5)):
        x, z = s.column(s.x, size), s.column(s.z, size)
        target = pd.Series(s.line(x) + s.z_slope * (z - z.mean()) + q.normal(size, s.scatter))
        features = pd.DataFrame({s.x.column: x, s.z.column: z})
        cases[f"{size} {s.rows}, alpha {alpha}"] = (features, target, alpha)
    cause = {
        "variance": "It divided by `.var()`, which is the square of the standard deviation.",
        "brackets": "With no brackets, only the mean was divided, so nothing was scaled.",
        "late": "It scaled after the fit, so the charge fell on weights in different units.",
        "twice": "The weights were already per standard deviation, and it scaled them again.",
    }[bug]
    q.answer(
        Function(cases, Values(labelled=True)),
        code.format_map(pieces),
        hints=[
            "Ridge charges for the size of each weight, and that size depends on the units.",
            "Follow the units. Does every column that reaches `fit` have an SD of 1? If so, what "
            "is still to be done to `coef_`?",
        ],
        mistakes=[
            Mistake(
                "no charge",
                {"alpha=alpha": "alpha=0"},
                "These are the least-squares weights. Ridge needs the `alpha` that was passed in.",
            ),
            Mistake(
                "alpha fixed at 1",
                {"alpha=alpha": "alpha=1"},
                "This always uses an alpha of 1. Give `Ridge` the `alpha` that was passed in.",
            ),
            Mistake(
                "another standard deviation",
                {"std()": "std(ddof=0)"},
                "This uses the standard deviation of numpy and scikit-learn, which is a little "
                "smaller. The task asks for pandas' `.std()`.",
            ),
            Mistake(
                "per unit",
                "answer / features.std()",
                "These weights are per unit of each feature. Leave them per standard deviation.",
            ),
        ],
        takeaway=f"{cause} Standardise, then fit, and the weights need nothing more.",
    )


@topic.question("Believe the weight?", lesson=4)
def weight_claim_verdict(q: Draw) -> None:
    rows, target, unit, likely, dummy, thing, twin, other = q.pick(_CLAIMED_CAUSES)
    truth = q.pick(["confounder", "near copy", "no variation", "experiment"])
    size = q.whole(20, 60) * 10
    weight = 0 if truth == "no variation" else round(likely * q.number(0.7, 1.4, 2))
    side = "low" if other == "mileage" else "high"
    alone = f"The model's only feature is `{dummy}`."
    facts = {
        "confounder": f"About half have a 1, mostly those whose {other} is {side}. {alone}",
        "experiment": f"A coin toss decided which of them had it. {alone}",
        "near copy": f"About half have a 1. The model also has the {other}, and a dummy `{twin}`, "
        f"which equals `{dummy}` in all but {q.whole(2, 4)} rows.",
        "no variation": f"The column's mean is exactly 1. The model also has the {other}.",
    }[truth]
    effect = f"raises the {target} by about {weight} {unit}" if weight else "makes no difference"
    q.ask(
        f"A linear regression predicts the {target} for {size} {rows}. The {other} is known to "
        f"affect it. `{dummy}` is 1 for {rows} that had {thing}, and otherwise 0. {facts}\n"
        f"The weight of `{dummy}` is {weight}, so a colleague says that {thing} {effect}. Which "
        "verdict do these facts support?",
        options={
            "confounder": f"Doubt it: the weight also carries the effect of the {other}.",
            "near copy": "Doubt it: a near copy in the model makes the weight unstable.",
            "no variation": "Doubt it: the feature never varies, so the model cannot weigh it.",
            "experiment": f"Accept it as an estimate: only chance decided which {rows} had it.",
        },
    )
    seen = {
        "confounder": f"Here `{dummy}` varies with the {other}, which the model leaves out.",
        "near copy": f"Here the {other} is held fixed, but `{twin}` nearly copies `{dummy}`.",
        "no variation": f"Here a mean of 1 shows that `{dummy}` is 1 in every row.",
        "experiment": f"Here a coin set `{dummy}`, so any other difference is luck.",
    }[truth]
    q.choice(
        truth,
        {
            "confounder": f"A confounder goes with the feature, and misleads if left out. {seen}",
            "near copy": f"A near copy is a second feature that moves with the first. {seen}",
            "no variation": f"A model fails to weigh a column if all its values are equal. {seen}",
            "experiment": f"A weight shows a cause when chance has set the feature. {seen}",
        },
        hints=[
            f"The weight compares {rows} that have a 1 with those that have a 0. Who is in each "
            "group?",
            "Ask what else differs between the two groups, and whether the model has rows from "
            "which to tell that apart.",
        ],
    )
