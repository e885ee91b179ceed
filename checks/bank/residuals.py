"""Questions on lesson 5."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from checks.authoring import Function, Mistake, Number, Table
from checks.bank.shared import calm_noise, left_by_a_line, smallest_gap
from checks.bank.topic import Topic
from checks.seeded import Draw

topic = Topic("Residual plots, logs, overfitting and leaks")

# A row, the feature and the target with their words, the target's unit, and typical values.
_POWER_LAWS = (
    ("shop", "area", "floor area in square metres", "sales", "weekly sales", "euros", 150, 9000),
    ("farm", "hectares", "area in hectares", "diesel", "yearly diesel use", "litres", 60, 5000),
    ("office", "staff", "number of staff", "power", "daily power use", "kilowatt-hours", 40, 350),
    ("boat", "kilowatts", "engine power in kilowatts", "price", "sale price", "euros", 80, 9000),
    ("hotel", "rooms", "number of rooms", "laundry", "weekly laundry", "kilograms", 50, 700),
    ("warehouse", "shelves", "number of shelves", "rent", "monthly rent", "dollars", 120, 4000),
)


def _residual_plot(
    rows: Any, across: str, label: str, unit: str, group: str = ""
) -> Callable[[Any], None]:
    def chart(ax: Any) -> None:
        if group:
            for (level, part), marker in zip(rows.groupby(group), "o^", strict=True):
                ax.scatter(part[across], part["residual"], s=18, marker=marker, label=level)
            ax.legend(loc="lower left", bbox_to_anchor=(0, 0.98), ncols=2)
        else:
            ax.scatter(rows[across], rows["residual"], s=14)
        for _, row in rows[rows["mark"] != ""].iterrows() if "mark" in rows else ():
            place = row[across], row["residual"]
            ax.annotate(row["mark"], place, (5, 3), textcoords="offset points", weight="bold")
        ax.axhline(0, color="black", linewidth=0.8)
        ax.margins(y=0.12)
        ax.set(xlabel=label, ylabel=f"Residual ({unit})")

    return chart


@topic.question("What would you do next?", lesson=5)
def residual_remedy(q: Draw) -> None:
    s = q.story()
    truth, side = q.pick(["band", "curve", "fan", "outlier"]), q.pick([-1, 1])
    along = (np.arange(90) + q.uniform(0, 1, 90)) / 90
    ends = sorted([s.line(s.x.low), s.line(s.x.high)])
    predicted = np.round(ends[0] + along * (ends[1] - ends[0]), 1)
    misses = calm_noise(q, 90)
    thirds = misses.reshape(3, 30)
    spreads, bend = thirds.std(axis=1), thirds.mean(axis=1) @ [0.5, -1, 0.5]
    q.require(np.ptp(spreads) < 0.15 and abs(bend) < 0.2)
    misses *= 0.1 + 1.9 * along**1.5 if truth == "fan" else 0.7
    if truth == "curve":
        misses += side * 14 * (along - 0.5) ** 2
    if truth == "outlier":
        misses[q.whole(25, 70)] = side * q.number(4.5, 6)
    residuals = np.round(s.scatter * left_by_a_line(along, misses), 1) + 0.0
    q.require((predicted + residuals).min() > 0.3 * s.y.low)
    table = pd.DataFrame({"predicted": predicted, "residual": residuals})
    q.ask(
        f"{s.opening} A line predicts the {s.y.words} from the {s.x.words}. The chart shows its "
        f"residuals on the 90 training {s.rows}, and `table` has the same points.\n"
        "Which next step does the chart call for?",
        table,
        chart=_residual_plot(table, "predicted", f"Predicted {s.y.words} ({s.y.unit})", s.y.unit),
        options={
            "band": "Leave the model as it is, and plot the residuals another way.",
            "curve": f"Add the square of the {s.x.words} as a column, and fit again.",
            "fan": f"Try a model of the log of the {s.y.words}, and compare the errors.",
            "outlier": f"Check the record of one {s.row}, and fit with and without it.",
        },
    )
    seen = {
        "band": "Here the points form a level band, about equally wide all along.",
        "curve": f"Here the points form {'a U' if side > 0 else 'an arch'}.",
        "fan": "Here the points stay centred on zero, and open out to the right.",
        "outlier": f"Here one point lies far {'above' if side > 0 else 'below'} all the rest.",
    }[truth]
    q.choice(
        truth,
        {
            "band": f"A view has nothing more to tell when it shows no pattern. {seen}",
            "curve": f"A squared column lets a model follow a curve. {seen}",
            "fan": f"Logs can even out misses that grow with the prediction. {seen}",
            "outlier": f"A row deserves a check when its miss stands alone. {seen}",
        },
        hints=[
            "Follow the middle of the cloud from left to right. Does it stay at zero?",
            "Then compare the height of the cloud at its two ends, and look for a lone point.",
        ],
    )


@topic.question("Two groups, one line", lesson=5)
def subgroup_reading(q: Draw) -> None:
    s = q.story()
    one, other = q.shuffled(s.levels)[:2]
    truth = q.pick(["first steeper", "second steeper", "first higher", "second higher"])
    x = s.x.rounded(s.x.low + (np.arange(60) + q.uniform(0, 1, 60)) / 60 * (s.x.high - s.x.low))
    misses = 0.6 * s.scatter * calm_noise(q, 60)
    for start in (0, 1):  # No group may tilt by chance.
        misses[start::2] = left_by_a_line(x[start::2], misses[start::2])
    favoured = np.resize([1, -1] if "first" in truth else [-1, 1], 60)
    misses += favoured * (0.5 * s.slope * (x - x.mean()) if "steeper" in truth else 1.5 * s.scatter)
    q.require((s.line(x) + misses).min() > 0.3 * s.y.low)
    residuals = np.round(left_by_a_line(x, misses), 1) + 0.0
    table = pd.DataFrame({s.x.column: x, s.group: [one, other] * 30, "residual": residuals})
    moves = "rises" if s.slope > 0 else "falls"
    q.ask(
        f"{s.opening} One line was fitted to 60 {s.rows}, with the {s.x.words} as its only "
        f"feature. It says that the {s.y.words} {moves} as the {s.x.words} goes up.\n"
        f"The chart marks its residuals by `{s.group}`, and `table` has the same points. What "
        f"do they show about the {s.y.words}?",
        table,
        chart=_residual_plot(table, s.x.column, s.x.label, s.y.unit, s.group),
        options={
            "first steeper": f"It {moves} faster in the {one} group than in the {other} group.",
            "second steeper": f"It {moves} faster in the {other} group than in the {one} group.",
            "first higher": f"It {moves} alike in both, but is higher in the {one} group.",
            "second higher": f"It {moves} alike in both, but is higher in the {other} group.",
        },
    )
    leader = one if "first" in truth else other
    tilt = "climb" if s.slope > 0 else "fall"
    seen = f"Here both groups are level, with {leader} above zero: add a 0/1 column for the group."
    if "steeper" in truth:
        seen = f"Here they form an X in which those of {leader} {tilt}: that is an interaction."
    steeper = f"Where it {moves} faster than the line says, the residuals {tilt} to the right."
    higher = "A group that is only higher has a level band of residuals above zero."
    q.choice(
        truth,
        {
            "first steeper": f"{steeper} So those of {one} would {tilt}. {seen}",
            "second steeper": f"{steeper} So those of {other} would {tilt}. {seen}",
            "first higher": f"{higher} That would be {one}. {seen}",
            "second higher": f"{higher} That would be {other}. {seen}",
        },
        hints=[
            "Look at one kind of marker at a time. Is its band level, or does it tilt?",
            "Actual = predicted + residual. So a group's own slope is the line's slope plus the "
            "tilt of its residuals. Mind the sign of each.",
        ],
    )


@topic.question("Which row pulls hardest?", lesson=5)
def strongest_pull(q: Draw) -> None:
    s = q.story()
    pulling, central, harmless = marks = q.shuffled("PQR")
    end, side = q.pick([0, 1]), q.pick([-1, 1])
    along = np.r_[end, 0.5, 1 - end, q.uniform(0.3, 0.7, 37)]
    x = s.x.rounded(s.x.low + along * (s.x.high - s.x.low))
    misses = np.r_[side * q.number(5, 6), q.pick([-1, 1]) * q.number(6, 7), 0, calm_noise(q, 37)]
    misses[2] = np.polyval(np.polyfit(np.delete(x, 2), np.delete(misses, 2), 1), x[2])
    misses *= 0.6 * s.scatter
    q.require((s.line(x) + misses).min() > 0.3 * s.y.low)
    residuals = np.round(left_by_a_line(x, misses), 1) + 0.0
    q.require(1.2 * abs(residuals[0]) < abs(residuals[1]))
    q.require(abs(residuals[0]) > 1.3 * np.abs(residuals[2:]).max())
    order = np.argsort(x, kind="stable")
    columns = {s.x.column: x, "residual": residuals, "mark": np.array(marks + [""] * 37)}
    table = pd.DataFrame({name: values[order] for name, values in columns.items()})
    q.ask(
        f"{s.opening} A line was fitted to 40 {s.rows}. It says that the {s.y.words} "
        f"{'rises' if s.slope > 0 else 'falls'} as the {s.x.words} goes up. The chart shows its "
        "residuals, and `table` has the same points.\n"
        f"You fit the line again without one of the three marked {s.rows}. Which one changes "
        "the slope most, and how?",
        table,
        chart=_residual_plot(table, s.x.column, s.x.label, s.y.unit),
        options={
            f"{role} {change}": f"Without {mark}, the line gets {change}."
            for role, mark in zip(("far miss", "central miss", "far hit"), marks, strict=True)
            for change in ("steeper", "flatter")
        },
    )
    right, wrong = ("flatter", "steeper")[:: 1 if side * (end - 0.5) * s.slope > 0 else -1]
    pull = (
        f"{pulling} has both high leverage and a large miss. It pulls the "
        f"{'right' if end else 'left'} end of the line {'up' if side > 0 else 'down'}"
    )
    reasons = {
        f"far miss {right}": f"{pull}, so without it the line gets {right}.",
        f"far miss {wrong}": f"{pull}, so the line is {wrong} with it than without it.",
    }
    for change in (right, wrong):
        reasons[f"central miss {change}"] = (
            f"{central} has the largest miss, but a middling {s.x.words}. With so little "
            f"leverage, it shifts the whole line, which gets hardly any {change} without it."
        )
        reasons[f"far hit {change}"] = (
            f"{harmless} has high leverage, but it lies where the other {s.rows} would put the "
            f"line anyway. So the line gets no {change} without it."
        )
    q.choice(
        f"far miss {right}",
        reasons,
        hints=[
            "To turn the line, a row needs leverage as well as a miss.",
            "A row pulls its end of the line towards itself. Sketch the line, rising or falling, "
            "and let that end spring back.",
        ],
    )


@topic.question("There and back by logs", lesson=5)
def smeared_prediction(q: Draw) -> None:
    row, feature, feature_words, target, words, unit, usual_x, usual_y = q.pick(_POWER_LAWS)
    size = q.whole(30, 50)
    x = np.round(usual_x * np.exp(q.uniform(-1.2, 1.2, size))).astype(np.int64)
    scatter = np.exp(q.normal(size, q.number(0.2, 0.3, 2)))
    y = np.round(usual_y * (x / usual_x) ** q.number(0.65, 0.95, 2) * scatter).astype(np.int64)
    new = round(usual_x * q.number(0.6, 2.2, 2))
    rivals = []
    for across, at in ((np.log(x), np.log(new)), (x, new)):
        line = np.polyfit(across, np.log(y), 1)
        factor = np.exp(np.log(y) - np.polyval(line, across)).mean()
        rivals += [np.exp(np.polyval(line, at)) * each for each in (1, factor)]
    q.require(smallest_gap(rivals) > 1)
    table = pd.DataFrame({feature: x, target: y})
    q.ask(
        f"`table` has {size} {row}s: `{feature}` is the {feature_words}, and `{target}` is the "
        f"{words} in {unit}. Large {row}s tend to vary more than small ones.\n"
        f"Fit a log-log model to all the rows. Predict the {words}, in {unit}, of a new {row} "
        f"with `{feature}` = {new}, and correct that prediction with the smearing estimate. "
        "Give at least 1 decimal, and do not round along the way.",
        table,
    )
    q.answer(
        Number(decimals=1),
        f"""
        from sklearn.linear_model import LinearRegression

        log_x = np.log(table[["{feature}"]].to_numpy())
        log_y = np.log(table["{target}"].to_numpy())
        model = LinearRegression().fit(log_x, log_y)
        residuals = log_y - model.predict(log_x)
        in_logs = model.predict(np.log([[{new}]]))[0]
        smeared_prediction = np.exp(in_logs) * np.exp(residuals).mean()
        """,
        forms=[
            f"b, a = np.polyfit(np.log10(table['{feature}']), np.log10(table['{target}']), 1)\n"
            f"{new} ** b * (table['{target}'] / table['{feature}'] ** b).mean()"
        ],
        hints=[
            f"Take logs of both columns, and of the new {row}'s value too. The model then "
            "predicts a log, which `np.exp` turns back.",
            "For the smearing estimate, take `np.exp` of each training residual in logs. "
            "Multiply the prediction by the mean of those.",
        ],
        mistakes=[
            Mistake(
                "left in logs",
                ["in_logs", "in_logs * np.exp(residuals).mean()"],
                f"The prediction is still a log. Turn it back into {unit} with `np.exp`, and "
                "then correct it.",
            ),
            Mistake(
                "no correction",
                "np.exp(in_logs)",
                "This is the prediction with no correction. Multiply it by the mean of "
                "`np.exp(residual)`. Take `np.exp` before the mean, or the factor is just 1.",
            ),
            Mistake(
                "feature not in logs",
                {"log_x = np.log(": "log_x = (", "np.log([[": "([["},
                f"Only `{target}` is in logs here. A log-log model takes the log of `{feature}` "
                "too.",
            ),
        ],
        takeaway="Turned back with `np.exp`, a prediction in logs aims at a geometric mean, "
        "which is below the ordinary mean. The smearing estimate makes up the gap.",
    )


@topic.question("A flexible curve", lesson=5)
def held_out_gap(q: Draw) -> None:
    s = q.story()
    degree, seen, unseen = q.whole(4, 6), q.whole(9, 11), q.whole(12, 18)
    along = np.r_[(np.arange(seen) + q.uniform(0, 0.6, seen)) / seen, q.uniform(0.06, 0.9, unseen)]
    x = s.x.rounded(s.x.low + along * (s.x.high - s.x.low))
    y = s.y.rounded(s.line(x) + q.normal(len(x), s.scatter))
    q.require(y.min() > 0.3 * s.y.low and len(set(x[:seen])) == seen)
    powers = np.vander((x - x.mean()) / x.std(), degree + 1)
    honest, leaky = (y - powers @ np.linalg.lstsq(powers[:n], y[:n])[0] for n in (seen, None))
    (old, new), (leaky_old, leaky_new) = (
        [np.sqrt((part**2).mean()) for part in np.split(each, [seen])] for each in (honest, leaky)
    )
    in_mae = np.abs(honest[seen:]).mean() - np.abs(honest[:seen]).mean()
    rivals = [new - old, new, new**2 - old**2, in_mae, leaky_new - leaky_old, 0]
    q.require(new > 1.6 * old and smallest_gap(rivals) > 0.05)
    parts = ["train"] * seen + ["held out"] * unseen
    table = pd.DataFrame({s.x.column: x, s.y.column: y, "part": parts})
    q.ask(
        f'{s.about(table)} `part` is `"train"` for the first {seen}, and `"held out"` for the '
        "rest.\n"
        f"Fit a polynomial of degree {degree} in `{s.x}` to the training {s.rows}. Rescale the "
        "feature before you make its powers, as the lesson's pipeline does.\n"
        f"By how many {s.y.unit} is its RMSE on the held-out {s.rows} larger than its RMSE on "
        f"the training {s.rows}? Give at least 2 decimals.",
        table,
    )
    q.answer(
        Number(decimals=2),
        f"""
        from sklearn.linear_model import LinearRegression
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import PolynomialFeatures, StandardScaler

        X, y = table[["{s.x}"]].to_numpy(), table["{s.y}"].to_numpy()
        is_train = (table["part"] == "train").to_numpy()
        model = make_pipeline(StandardScaler(), PolynomialFeatures({degree}), LinearRegression())
        residuals = y - model.fit(X[is_train], y[is_train]).predict(X)
        train_rmse = np.sqrt(np.mean(residuals[is_train] ** 2))
        held_out_rmse = np.sqrt(np.mean(residuals[~is_train] ** 2))
        held_out_gap = held_out_rmse - train_rmse
        """,
        forms=[
            {
                "model.fit(X[is_train], y[is_train]).predict(X)": "np.polyval("
                f"np.polyfit(X[is_train, 0], y[is_train], {degree}), X[:, 0])"
            }
        ],
        hints=[
            "Fit once, on the training rows alone. Score that one model on each part.",
            "Chain `StandardScaler` and `PolynomialFeatures`, both from `sklearn.preprocessing`, "
            "with a `LinearRegression`. `make_pipeline` is in `sklearn.pipeline`.",
        ],
        mistakes=[
            Mistake(
                "fitted on all rows",
                {"X[is_train], y[is_train]": "X, y"},
                "The curve learned from the held-out rows too, so they no longer test it.",
            ),
            Mistake(
                "held-out RMSE alone",
                "held_out_rmse",
                "This is the held-out RMSE. Subtract the training RMSE from it.",
            ),
            Mistake(
                "square roots missing",
                "held_out_rmse**2 - train_rmse**2",
                "This is the gap between the two MSEs. Take the root of each before you subtract.",
            ),
            Mistake(
                "MAE",
                "abs(residuals[~is_train]).mean() - abs(residuals[is_train]).mean()",
                "This is the gap between the two MAEs. For an RMSE, square the residuals, take "
                "their mean, and then its root.",
            ),
        ],
        takeaway=f"With {degree + 1} numbers to choose and only {seen} {s.rows}, the curve "
        "learns their noise. That is overfitting, and only held-out rows can show it.",
    )


@topic.question("Mend the preparation", lesson=5)
def ready_test_rows(q: Draw) -> None:
    s = q.story()
    template = (
        "from sklearn.impute import SimpleImputer\n"
        "from sklearn.preprocessing import StandardScaler\n\n\n"
        "def ready_test_rows(train, test):\n"
        "    filler = SimpleImputer().fit({})\n"
        "    scaler = StandardScaler().fit(filler.transform({}))\n"
        "    return scaler.transform(filler.transform(test))"
    )
    sources = list(itertools.product(["train", "test", "np.vstack([train, test])"], repeat=2))
    bug = q.pick(sources[1:])
    q.ask(
        f"{s.opening} `train` and `test` are numpy arrays with a row for each {s.row}, and two "
        f"columns: the {s.x.words} and the {s.z.words}. Both have gaps.\n"
        "This function should fill each gap with a mean, rescale the filled columns with "
        "`StandardScaler`, and return the test rows, ready for an honest test of a model. It "
        "runs, but it leaks.",
        code=template.format(*bug),
    )
    rows = np.column_stack([s.column(s.x, 20), s.column(s.z, 20)]).astype(float)
    rows[[1, 15], 0] = rows[[4, 7, 17], 1] = np.nan

    def leaks(in_filler: bool, in_scaler: bool) -> list[str]:
        return [
            template.format(*pair)
            for pair in sources
            if pair != bug and (pair[0] != "train", pair[1] != "train") == (in_filler, in_scaler)
        ]

    q.answer(
        Function({f"14 training {s.rows} and 6 others": (rows[:14], rows[14:])}, Table()),
        template.format("train", "train"),
        forms=[
            "means = np.nanmean(train, axis=0)\n"
            "np.nan_to_num(test - means) / np.nan_to_num(train - means).std(axis=0)"
        ],
        hints=[
            "A row's result must not depend on the test rows beside it.",
            "Each `fit` learns something: means for the gaps, or means and spreads. Look at "
            "which rows each one is given.",
        ],
        mistakes=[
            Mistake(
                "filler learns from the test",
                leaks(True, False),
                "The means that fill the gaps depend on the test rows. Learn them from `train`.",
            ),
            Mistake(
                "scaler learns from the test",
                leaks(False, True),
                "The gaps are filled fairly, but the scaler learns from the test rows.",
            ),
            Mistake(
                "both learn from the test",
                leaks(True, True),
                "Both steps learn from the test rows. Those rows should only be transformed.",
            ),
            Mistake(
                "scaler fitted before filling",
                {"fit(filler.transform(train))": "fit(train)"},
                "Nothing leaks now, but the scaler learned from rows that still had gaps. It "
                "should rescale the filled columns.",
            ),
        ],
        takeaway="Preparation is fitting too. Every step learns from the training rows alone, "
        "and a pipeline sees to that for the steps inside it.",
    )
