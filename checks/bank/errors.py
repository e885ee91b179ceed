"""Questions on lesson 3."""

import numpy as np
import pandas as pd

from checks.authoring import Function, Mistake, Number
from checks.bank.topic import Topic
from checks.mistakes import MEDIAN_NOT_MEAN, SIGNS_KEPT, SUM_NOT_MEAN
from checks.seeded import Draw

topic = Topic("MAE, RMSE, mean error and R²")


@topic.question("How large are the misses?", lesson=3)
def typical_miss(q: Draw) -> None:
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
        typical_miss = residuals.abs().mean()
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
    bugs = {
        "np.sqrt(residuals**2).mean()": "The root came before the mean, so it undid each square.",
        "np.sqrt(residuals.mean() ** 2)": "The mean came before the squares, so misses cancelled.",
        "np.sqrt((residuals**2).sum()) / len(actual)": "The division belongs inside the root.",
    }
    bug = q.pick(bugs)
    opening = "def mended_rmse(actual, predicted):\n    residuals = actual - predicted\n    return "
    q.ask(
        f"{s.opening} This function should give a model's RMSE in {s.y.unit}, from two numpy "
        "arrays. It runs, but its results are too small.",
        code=opening + bug,
    )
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
            SUM_NOT_MEAN,
            MEDIAN_NOT_MEAN,
        ],
        takeaway=f"{bugs[bug]} Square, then average, then take the root.",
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
