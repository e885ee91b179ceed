"""Questions on lesson 3."""

import numpy as np
import pandas as pd

from checks.authoring import Function, Mistake, Number
from checks.bank.shared import smallest_gap
from checks.bank.topic import Topic
from checks.mistakes import MEDIAN_NOT_MEAN, SIGNS_KEPT, SUM_NOT_MEAN
from checks.seeded import Draw

topic = Topic("MAE, RMSE, mean error and R²")


@topic.question("How large are the misses?", lesson=3)
def size_of_misses(q: Draw) -> None:
    s = q.story()
    table = s.table(q.whole(7, 11))
    table["predicted"] = np.round(s.line(table[s.x.column]), 1)
    misses = (table[s.y.column] - table["predicted"]).to_numpy()
    mae, rmse = np.abs(misses).mean(), np.sqrt((misses**2).mean())
    rivals = [rmse, abs(misses.mean()), np.median(np.abs(misses)), np.sqrt(np.median(misses**2))]
    q.require(min(abs(mae - each) for each in rivals) > 0.1 and abs(misses.mean()) > 0.1)
    q.ask(
        f"{s.about(table)} `predicted` is what a model gave for the {s.y.words}.\n"
        f"On average, by how many {s.y.unit} does the model miss, in either direction? "
        "Give at least 2 decimals.",
        table,
    )
    q.answer(
        Number(decimals=2),
        f"""
        residuals = table["{s.y}"] - table["predicted"]
        size_of_misses = residuals.abs().mean()
        """,
        hints=[
            "Start with each row's residual: actual minus predicted.",
            "A miss above must not cancel a miss below. Drop the signs, then average.",
        ],
        mistakes=[
            SIGNS_KEPT,
            SUM_NOT_MEAN,
            MEDIAN_NOT_MEAN,
            Mistake(
                "RMSE",
                "(residuals**2).mean() ** 0.5",
                "This is the RMSE, which gives large misses extra weight. The plain average of "
                "the misses needs no squares.",
            ),
        ],
        takeaway=f"This is the MAE. It is in {s.y.unit}, like the {s.y.words} itself.",
    )


@topic.question("Mend the error measure", lesson=3)
def mended_rmse(q: Draw) -> None:
    s = q.story()
    bugs = [
        "np.sqrt(residuals**2).mean()",
        "np.sqrt(residuals.mean() ** 2)",
        "np.sqrt((residuals**2).sum()) / len(actual)",
    ]
    bug = q.pick(bugs)
    opening = "def mended_rmse(actual, predicted):\n    residuals = actual - predicted\n    return "
    q.ask(
        f"{s.opening} This function should give a model's RMSE in {s.y.unit}, unrounded, from "
        "two numpy arrays. It runs, but its results are too small.",
        code=opening + bug,
    )
    explanations = [
        ("root before the mean", "A root that comes before the mean only undoes each square."),
        ("mean before the squares", "A mean that comes before the squares lets misses cancel."),
        ("divided after the root", "The division by the number of rows belongs inside the root."),
    ]
    causes = dict(zip(bugs, explanations, strict=True))
    actual = q.uniform(s.y.low, s.y.high, 12)
    q.answer(
        Function(
            {
                "small misses": (actual, actual + q.normal(12, s.scatter)),
                "one large miss": (
                    actual[:5],
                    actual[:5] + s.scatter * np.array([1, -1, 9, 1, -2]),
                ),
            }
        ),
        opening + "np.sqrt((residuals**2).mean())",
        hints=[
            "Read the name from right to left: errors, squared, their mean, its root.",
            "Follow the brackets of the last line. In which order do its steps run?",
        ],
        mistakes=[
            Mistake("square root missing", "answer**2", "This is the MSE. Take its root last."),
            *(Mistake(name, way, said) for way, (name, said) in causes.items() if way != bug),
            SUM_NOT_MEAN,
            MEDIAN_NOT_MEAN,
        ],
        takeaway=f"{causes[bug][1]} Square, then average, then take the root.",
    )


@topic.question("Read the scores", lesson=3)
def score_reading(q: Draw) -> None:
    s = q.story()
    truth = q.pick(["too high", "too low", "a few large", "even"])
    misses = s.scatter * q.uniform(0.7, 1.3, 40) * np.resize([1, -1], 40)
    if truth == "a few large":
        misses[:2] *= q.whole(12, 16)
    misses += {"too high": -2.5, "too low": 2.5}.get(truth, 0) * s.scatter
    scores = [misses.mean(), np.abs(misses).mean(), np.sqrt((misses**2).mean())]
    q.require(abs(scores[0]) > 0.01)
    q.ask(
        f"{s.opening} Here are a model's scores on 40 test {s.rows}, in {s.y.unit}. The mean "
        "error is the mean of actual − predicted.\nWhat do they show?",
        shown=pd.DataFrame([np.round(scores, 2)], ["model"], ["mean error", "MAE", "RMSE"]),
        options={
            "too high": "Its predictions are nearly always too high.",
            "too low": "Its predictions are nearly always too low.",
            "a few large": "It leans neither way, and a few misses are far larger than the rest.",
            "even": "It leans neither way, and its misses are all of about the same size.",
        },
    )
    mean = f"The mean error, {scores[0]:.2f}, is".replace("-", "−")
    seen = f"{mean} nearly as large as the MAE, so the misses share its sign."
    if truth in ("a few large", "even"):
        ratio = scores[2] / scores[1]
        seen = f"{mean} small beside the MAE, and the RMSE is {ratio:.1f} times the MAE."
    q.choice(
        truth,
        {
            "too high": f"High predictions make actual − predicted negative. {seen}",
            "too low": f"Low predictions make actual − predicted positive. {seen}",
            "a few large": f"A few large misses lift the RMSE far above the MAE. {seen}",
            "even": f"Even misses on both sides cancel, and keep the RMSE near the MAE. {seen}",
        },
        hints=[
            "Compare the size of the mean error with the MAE. When would the two be equal?",
            "Then compare the RMSE with the MAE. Which of them does one large miss lift more?",
        ],
    )


@topic.question("Score the test rows", lesson=3)
def held_out_r2(q: Draw) -> None:
    s = q.story()
    table = s.table(q.whole(7, 11))
    actual, line = table[s.y.column].to_numpy(), s.line(table[s.x.column].to_numpy())
    lean = q.pick([q.number(-0.7, 0.7, 2), q.number(1, 1.5, 2)]) * actual.std()
    predicted = np.round(line.mean() + q.number(0.6, 0.9, 2) * (line - line.mean()) + lean, 1)
    training_mean = round(predicted.mean() + q.number(-1, 1, 2) * s.scatter, 1)
    mse = np.mean((actual - predicted) ** 2)
    left = mse / np.array([actual.var(), predicted.var(), np.mean((actual - training_mean) ** 2)])
    rivals = [*(1 - left), left[0], 1 - left[0] ** 0.5, np.corrcoef(actual, predicted)[0, 1] ** 2]
    rivals += [1 - mse / actual.var(ddof=1), 0]
    q.require(predicted.min() > 0.3 * s.y.low and smallest_gap(rivals) > 0.011)
    table["predicted"] = predicted
    q.ask(
        f"{s.about(table)} These are test rows, and `predicted` is what a model gave for them. On "
        f"its training rows, the mean {s.y.words} was {s.y.amount(training_mean)}.\n"
        "What is the model's R² on the test rows? Give at least 3 decimals.",
        table,
    )
    q.answer(
        Number(decimals=3),
        f"""
        actual, predicted = table["{s.y}"], table["predicted"]
        model_mse = ((actual - predicted) ** 2).mean()
        rival_mse = ((actual - actual.mean()) ** 2).mean()
        held_out_r2 = 1 - model_mse / rival_mse
        """,
        forms=["from sklearn.metrics import r2_score\nr2_score(actual, predicted)"],
        hints=[
            "R² compares the model with a rival that predicts one constant. Which constant?",
            "The rival predicts the mean of the actual values being scored. Find both MSEs, then "
            "the share of the rival's that the model removes.",
        ],
        mistakes=[
            Mistake(
                "training mean as rival",
                {"actual.mean()": f"{training_mean}"},
                "The training mean is a fair baseline, but the rival in R² is the test rows' mean.",
            ),
            Mistake(
                "actual and predicted swapped",
                {"actual - actual.mean()": "predicted - predicted.mean()"},
                "This divides by the spread of the predictions. R² uses that of the actual values, "
                "which go first in `r2_score`.",
            ),
            Mistake(
                "share left",
                "1 - answer",
                "This is the model's MSE divided by the rival's. R² is 1 minus that.",
            ),
            Mistake(
                "RMSEs compared",
                "1 - (model_mse / rival_mse) ** 0.5",
                "This compares the two RMSEs. R² compares the MSEs, with no root.",
            ),
            Mistake(
                "squared correlation",
                "actual.corr(predicted) ** 2",
                "This is the R² of a new line fitted to the test rows, which is also a squared "
                "correlation. Score the predictions as they are.",
            ),
            Mistake(
                "divided by n − 1",
                "1 - model_mse / actual.var()",
                "The rival's squares were divided by one less than the number of rows, as pandas' "
                "`.var()` does. Take a plain mean for both MSEs.",
            ),
        ],
        takeaway="R² is below zero, so the model does worse than the test rows' own mean would."
        if left[0] > 1
        else "R² is the share of the rival's squared error that the model removes.",
    )


@topic.question("Beat the constant", lesson=3)
def lead_over_constant(q: Draw) -> None:
    s = q.story()
    measure = q.pick(["MAE", "RMSE", "MSE"])
    q.ask(
        f"{s.opening} Models are judged by their {measure}. The baseline is the constant with the "
        f"lowest {measure} on the rows that it may fairly learn from.\nWrite a function that gets "
        f"three numpy arrays: the {s.y.words} in the training rows, the same in the test rows, and "
        f"a model's predictions for the test rows. It returns the baseline's test {measure} minus "
        "the model's, unrounded."
        + " You may assume an odd number of training rows."
        * (measure == "MAE"),
    )
    cases = {}
    for words, spread in {"a close model": 1, "a poor model": 9}.items():
        train, test = (s.y.low + (s.y.high - s.y.low) * q.uniform(0, 1, n) ** 2 for n in (21, 15))
        cases[words] = (train, test, test + np.abs(q.normal(15, spread * s.scatter)))
    formulas = {
        "MAE": "np.mean(np.abs(test_targets - {}))",
        "RMSE": "np.sqrt(np.mean((test_targets - {}) ** 2))",
        "MSE": "np.mean((test_targets - {}) ** 2)",
    }
    score = formulas.pop(measure).format
    best, other = ("median", "mean") if measure == "MAE" else ("mean", "median")
    q.answer(
        Function(cases),
        f"""
        def lead_over_constant(train_targets, test_targets, predicted):
            constant = np.{best}(train_targets)
            baseline_score = {score("constant")}
            model_score = {score("predicted")}
            return baseline_score - model_score
        """,
        hints=[
            f"Which summary of a set of values has the lowest {measure}? Which rows may it use?",
            "Squared error aims at the mean, and absolute error at the median. Take the constant "
            "from the training rows, then score it and the model on the test rows.",
        ],
        mistakes=[
            Mistake(
                "the other constant",
                {f"{best}(train": f"{other}(train"},
                f"This baseline is the training {other}. Another summary has the lowest {measure}.",
            ),
            Mistake(
                "constant from the test rows",
                [{f"{best}(train": f"{summary}(test"} for summary in (best, other)],
                "The constant came from the test rows, which nobody knew in time. That is leakage.",
            ),
            Mistake(
                "another measure",
                [f"{f.format('constant')} - {f.format('predicted')}" for f in formulas.values()],
                f"The constant is right, but the two scores are not {measure}s.",
            ),
            Mistake(
                "subtracted the other way",
                "-answer",
                "This is the model's score minus the baseline's. Subtract the other way round.",
            ),
        ],
        takeaway=f"The training {best} is the constant to beat under the {measure}. A result below "
        "zero means that the model lost to it.",
    )


@topic.question("Four reports", lesson=3)
def mixed_reports(q: Draw) -> None:
    target, one, large, small, factor = q.pick(
        [
            ("taxi fares", "dollar", "dollars", "cents", 100),
            ("the heights of trees", "metre", "metres", "centimetres", 100),
            ("bus journey times", "minute", "minutes", "seconds", 60),
            ("monthly rainfall", "centimetre", "centimetres", "millimetres", 10),
            ("the lives of batteries", "hour", "hours", "minutes", 60),
            ("the depths of wells", "foot", "feet", "inches", 12),
        ]
    )
    wanted, lowest = q.pick(["best", "worst"]), q.number(1.5, 3)
    rmses = q.shuffled(round(lowest * times, 1) for times in (1, 1.2, 1.45, 1.7))
    ways = [("RMSE", large, 1), ("RMSE", small, factor), ("MSE", large, 1), ("MSE", small, factor)]
    reports = {}
    for (measure, unit, scale), rmse in zip(ways, rmses, strict=True):
        figure = round((rmse * scale) ** (2 if measure == "MSE" else 1), 2)
        words = f"{figure:,.10g} {'squared ' * (measure == 'MSE')}{unit}"
        label = f"{measure} in {'small' if scale > 1 else 'large'} units"
        reports[label] = f"The model with an {measure} of {words}"
    q.ask(
        f"Four people each built a model of {target}, and scored it on the same {q.whole(4, 20)}0 "
        f"test rows. Each reports in their own way. One {one} is {factor} {small}.\n"
        f"By squared error, which model is the {wanted}?",
        options=reports,
    )
    steps = ["As it stands", f"Divided by {factor}", "After a square root"]
    steps += [f"After a square root, then divided by {factor}"]
    ranks = ["lowest", "second lowest", "second highest", "highest"]
    q.choice(
        list(reports)[rmses.index(min(rmses) if wanted == "best" else max(rmses))],
        {
            label: f"{step}, this is an RMSE of {rmse:.1f} {large}: the "
            f"{ranks[sorted(rmses).index(rmse)]} of the four."
            for label, step, rmse in zip(reports, steps, rmses, strict=True)
        },
        hints=[
            "The figures cannot be compared until they share one measure and one unit.",
            f"Take the square root of each MSE. Then turn the RMSEs that are in {small} into "
            f"{large}.",
        ],
    )
