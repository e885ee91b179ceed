"""Lesson 3: five error measures, and how each can mislead."""

from functools import cache
from typing import Any

import numpy as np

from checks.authoring import Function, Lesson, Mistake, Number, Plot, Points, Values

lesson = Lesson(data=["daily_tickets.csv"])

CUT_OFF = "2026-05-01"
NOT_A_POWER = "In Python `^` is not a power: it flips bits. Write a square as `** 2`."


@cache
def tickets() -> Any:
    return lesson.read_csv("daily_tickets.csv", parse_dates=["date"])


def train() -> Any:
    return tickets()[tickets()["date"] < CUT_OFF]


def test() -> Any:
    return tickets()[tickets()["date"] >= CUT_OFF]


def arrived() -> Any:
    return test()["tickets"].to_numpy()


def forecast() -> Any:
    means = train().tail(28).groupby("weekday")["tickets"].mean()
    return test()["weekday"].map(means).to_numpy()


def pairs() -> dict[str, tuple[Any, Any]]:
    return {
        "a forecast that runs low": (np.array([20, 31, 12, 9, 40]), np.array([22, 25, 13, 9, 29])),
        "a poor forecast that runs high": (
            np.array([3.0, 8.0, 5.5, 7.0]),
            np.array([9.5, 6.0, 5.0, 11.0]),
        ),
        "values on both sides of zero": (np.arange(30.0) % 7 - 3, np.arange(30.0) % 7 / 2 - 2),
    }


def mae(actual: Any, predicted: Any) -> Any:
    return np.mean(np.abs(actual - predicted))


def mse(actual: Any, predicted: Any) -> Any:
    return np.mean((actual - predicted) ** 2)


lesson.exercise(
    "mean_error",
    Function(pairs, Number(decimals=2)),
    reference=lambda: lambda a, p: np.mean(a - p),
    forms=[lambda: lambda a, p: (sum(a) - sum(p)) / len(a)],
    hints=[
        "Subtracting one array from another gives all the residuals at once.",
        "A residual is positive when more arrived than was forecast. Which comes first, then?",
    ],
    mistakes=[
        Mistake(
            "predicted minus actual",
            lambda: lambda a, p: np.mean(p - a),
            "The sign is flipped. A residual is actual − predicted, so a low forecast gives a "
            "positive one.",
        ),
        Mistake(
            "signs dropped",
            lambda: mae,
            "This drops each residual's sign. The mean error keeps them.",
        ),
        Mistake(
            "sign of the mean dropped",
            lambda: lambda a, p: abs(np.mean(a - p)),
            "This is never negative, so it cannot say that a forecast runs high. Keep the sign.",
        ),
        Mistake(
            "sum, not mean",
            lambda: lambda a, p: np.sum(a - p),
            "This is the total of the residuals. Let `np.mean` have them one by one.",
        ),
    ],
    takeaway="Positive means that the forecast runs low, and negative that it runs high.",
)

lesson.exercise(
    "mae",
    Function(pairs, Number(decimals=2)),
    reference=lambda: mae,
    forms=[lambda: lambda a, p: sum(abs(y - x) for x, y in zip(a, p, strict=True)) / len(a)],
    hints=[
        "Read the name backwards: error first, then absolute, then mean.",
        "`np.abs` drops the sign of every element. It must happen before the averaging.",
    ],
    mistakes=[
        Mistake(
            "signs kept",
            lambda: lambda a, p: np.mean(a - p),
            "This is the mean error again. Drop each residual's sign before you average.",
        ),
        Mistake(
            "sign dropped too late",
            lambda: lambda a, p: abs(np.mean(a - p)),
            "The misses have cancelled before the sign is dropped. Put `np.abs` inside the mean.",
        ),
        Mistake(
            "sum, not mean",
            lambda: lambda a, p: np.sum(np.abs(a - p)),
            "This adds the sizes up. Average them, so that more days do not mean a worse score.",
        ),
        Mistake(
            "RMSE",
            lambda: lambda a, p: mse(a, p) ** 0.5,
            "This is the RMSE. The MAE needs no square and no root, only each residual's size.",
        ),
        Mistake(
            "median, not mean",
            lambda: lambda a, p: np.median(np.abs(a - p)),
            "This is the middle miss. The M in MAE stands for mean.",
        ),
        Mistake(
            "sizes subtracted",
            lambda: lambda a, p: np.mean(np.abs(a) - np.abs(p)),
            "This drops the signs of the values. Subtract first, then drop the residuals' signs.",
        ),
        Mistake(
            "pandas method on an array",
            lambda: lambda a, p: (a - p).abs().mean(),
            "This calls a method that numpy arrays lack. `.abs()` belongs to pandas: for an "
            "array, write `np.abs(...)`.",
        ),
        Mistake(
            "not averaged",
            lambda: lambda a, p: np.abs(a - p),
            "These are the sizes of the misses, one for each row. Now take their mean.",
        ),
    ],
    takeaway="The MAE is the one to say aloud: on an average day, we miss by this much.",
)


def _with_root(square: Any) -> tuple[Any, Any]:
    return square, np.sqrt(square)


lesson.exercise(
    "mse_and_rmse",
    Function(pairs, Values(decimals=2)),
    reference=lambda: lambda a, p: _with_root(mse(a, p)),
    forms=[lambda: lambda a, p: [mse(p, a), np.linalg.norm(a - p) / len(a) ** 0.5]],
    hints=[
        "Work out the MSE on a line of its own and give it a name. You need it twice.",
        "Square each residual with `** 2`, then average. The root, `np.sqrt`, comes last of all.",
    ],
    mistakes=[
        Mistake(
            "RMSE returned first",
            lambda: lambda a, p: _with_root(mse(a, p))[::-1],
            "Both numbers are right, but in the wrong order. Return the MSE first.",
        ),
        Mistake(
            "only the MSE",
            lambda: mse,
            "This is the MSE alone. Return both numbers, with a comma between them.",
        ),
        Mistake(
            "only the RMSE",
            lambda: lambda a, p: mse(a, p) ** 0.5,
            "This is the RMSE alone. Return the MSE too, before it.",
        ),
        Mistake(
            "root before mean",
            lambda: lambda a, p: (mse(a, p), mae(a, p)),
            "The MSE is right, but the second number is the MAE. A root taken before the mean "
            "just undoes the squares, so take it last.",
        ),
        Mistake(
            "mean before square",
            lambda: lambda a, p: _with_root(np.mean(a - p) ** 2),
            "This averages first, so misses cancel. Square each residual, then average.",
        ),
        Mistake(
            "sum, not mean",
            lambda: lambda a, p: _with_root(np.sum((a - p) ** 2)),
            "This adds the squares up. The MSE is their mean.",
        ),
        Mistake(
            "divided outside the root",
            lambda: lambda a, p: (mse(a, p), np.linalg.norm(a - p) / len(a)),
            "The MSE is right. For the RMSE, divide by the number of rows inside the root.",
        ),
        Mistake(
            "halved, not rooted",
            lambda: lambda a, p: (mse(a, p), mse(a, p) / 2),
            "The second number is half the MSE, which is what `** 1/2` gives. Use `np.sqrt`.",
        ),
        Mistake(
            "^ for a power",
            lambda: lambda a, p: _with_root(np.mean((a - p) ^ 2)),
            NOT_A_POWER,
        ),
        Mistake(
            "squared, not rooted",
            lambda: lambda a, p: (mse(a, p), mse(a, p) ** 2),
            "The MSE is right, but the second number is its square. Take its square root.",
        ),
    ],
    takeaway="The two always rank models alike, but only the RMSE is in the target's units.",
)

lesson.exercise(
    "errors_in_cents",
    Values(),
    reference=lambda: [2 * 100, 9 * 100**2, 3 * 100],
    hints=[
        "A miss of 1 dollar becomes a miss of how many cents? And what is the square of each?",
        "Find the factor for each measure in turn. The RMSE must still be the root of the MSE.",
    ],
    mistakes=[
        Mistake(
            "MSE scaled like the MAE",
            lambda: [2 * 100, 9 * 100, 3 * 100],
            "The MAE and RMSE are right. The MSE is in squared cents, so its factor is squared.",
        ),
        Mistake(
            "root of the wrong MSE",
            lambda: [2 * 100, 9 * 100, 3 * 10],
            "The MAE is right. Each residual grows before it is squared, so the MSE grows by "
            "more than this.",
        ),
        Mistake(
            "RMSE scaled like the MSE",
            lambda: [2 * 100, 9 * 100**2, 3 * 100**2],
            "The MAE and MSE are right. The root brings the RMSE back to plain cents.",
        ),
        Mistake(
            "comma in a number",
            lambda: [2 * 100, *divmod(9 * 100**2, 1000), 3 * 100],
            "A comma inside a number splits it in two. Write large numbers without one.",
        ),
        Mistake(
            "nothing changed",
            lambda: [2, 9, 3],
            "The model is as good as it was, but its misses are now counted in cents.",
        ),
        Mistake(
            "divided, not multiplied",
            lambda: [2 / 100, 9 / 100**2, 3 / 100],
            "This goes from cents to dollars. A miss is a larger number in cents.",
        ),
    ],
    takeaway="Compare two errors only when they are in the same units, on the same rows.",
)

lesson.exercise(
    "miss_chart",
    Plot(),
    reference=lambda: Points(forecast(), arrived() - forecast()),
    hints=[
        "You need two arrays of 61 values: the forecasts, and how far each one missed.",
        "`ax.scatter(across, up)` draws the points. `ax.set(xlabel=..., ylabel=...)` labels them.",
    ],
    mistakes=[
        Mistake(
            "tickets, not residuals",
            lambda: Points(forecast(), arrived()),
            "The vertical axis shows the tickets that arrived. Subtract the forecast from them.",
        ),
        Mistake(
            "predicted minus actual",
            lambda: Points(forecast(), forecast() - arrived()),
            "The chart is upside down. A residual is actual − predicted.",
        ),
        Mistake(
            "signs dropped",
            lambda: Points(forecast(), np.abs(arrived() - forecast())),
            "These are the sizes of the misses. Keep the signs, to see which way each one went.",
        ),
        Mistake(
            "actual values across",
            lambda: Points(arrived(), arrived() - forecast()),
            "The horizontal axis shows what arrived. That tilts the cloud even for a good "
            "forecast, since a freak high day is also a high residual. Put `forecast` across.",
        ),
        Mistake(
            "days across",
            lambda: Points(np.arange(1, len(test()) + 1), arrived() - forecast()),
            "The residuals are right, but drawn day by day. Put `forecast` across.",
        ),
    ],
    takeaway="The misses spread wider on busy days, which no single number would have shown.",
)


def _r2(actual: Any, predicted: Any) -> Any:
    return 1 - mse(actual, predicted) / np.var(actual)


lesson.exercise(
    "r2",
    Function(pairs, Number(decimals=2)),
    reference=lambda: _r2,
    forms=[lambda: lambda a, p: 1 - sum((a - p) ** 2) / sum((a - a.mean()) ** 2)],
    hints=[
        "You need two MSEs. Both compare something with `actual`.",
        "The rival's prediction is one number, `np.mean(actual)`. Score it as you would a model.",
    ],
    mistakes=[
        Mistake(
            "no 1 −",
            lambda: lambda a, p: 1 - _r2(a, p),
            "This is the share of the rival's error that is left. R² is the share that has gone.",
        ),
        Mistake(
            "arguments swapped",
            lambda: lambda a, p: _r2(p, a),
            "The bottom of the fraction measures the spread of the predictions. It should use "
            "the actual values.",
        ),
        Mistake(
            "mean of the predictions",
            lambda: lambda a, p: 1 - mse(a, p) / mse(a, p.mean()),
            "The rival here predicts the mean of `predicted`. It should use the mean of `actual`.",
        ),
        Mistake(
            "rival scored on the predictions",
            lambda: lambda a, p: 1 - mse(a, p) / mse(p, a.mean()),
            "The rival is compared with `predicted`. Like the model, it is scored on `actual`.",
        ),
        Mistake(
            "fraction upside down",
            lambda: lambda a, p: 1 - np.var(a) / mse(a, p),
            "The fraction is upside down. The model's MSE goes on top.",
        ),
        Mistake(
            "brackets round the 1",
            lambda: lambda a, p: (1 - mse(a, p)) / np.var(a),
            "The 1 has ended up inside the fraction. Divide first, then subtract from 1.",
        ),
        Mistake(
            "mean over a sum",
            lambda: lambda a, p: 1 - mse(a, p) / np.var(a) / len(a),
            "The top of the fraction is a mean and the bottom a sum. Treat both alike.",
        ),
        Mistake(
            "sum over a mean",
            lambda: lambda a, p: 1 - len(a) * mse(a, p) / np.var(a),
            "The top of the fraction is a sum and the bottom a mean. Treat both alike.",
        ),
        Mistake(
            "variance of the residuals",
            lambda: lambda a, p: 1 - np.var(a - p) / np.var(a),
            "The variance of the residuals forgives a steady lean. Put their mean square on top.",
        ),
        Mistake(
            "divided by n − 1",
            lambda: lambda a, p: 1 - mse(a, p) / np.var(a, ddof=1),
            "The bottom is a variance that divides by n − 1. The rival's MSE is a plain mean.",
        ),
        Mistake(
            "squared correlation",
            lambda: lambda a, p: np.corrcoef(a, p)[0, 1] ** 2,
            "This is the squared correlation, which would not notice if every prediction were "
            "far too high. Compare the two MSEs.",
        ),
        Mistake(
            "the mean, not its MSE",
            lambda: lambda a, p: 1 - mse(a, p) / np.mean(a),
            "The bottom of the fraction is the rival's prediction. It should be the MSE of that "
            "prediction.",
        ),
        Mistake(
            "RMSEs compared",
            lambda: lambda a, p: 1 - (mse(a, p) / np.var(a)) ** 0.5,
            "This compares two RMSEs. R² compares the MSEs, with no square root.",
        ),
    ],
    points=2,
    takeaway="The units cancel in the fraction, so R² is the same in dollars as in cents.",
)

lesson.choice(
    "negative_r2",
    right="b",
    reasons={
        "a": "The line dips at weekends, just as the tickets do. A forecast can move the right "
        "way and still be far from the actual values.",
        "b": "The line learned its levels from quieter months, and runs far too low. Despite its "
        "name, R² is 1 minus a ratio, and has no lower limit.",
        "c": "The line does beat the training mean. R² is given only the test days and their "
        "predictions, so it knows nothing about the training days.",
        "d": "The name misleads: nothing is squared at the end. Look at the formula, and ask "
        "when the fraction would be more than 1.",
    },
)


def _weekend_line(rows: Any, learned_from: Any) -> Any:
    """A line through a 0/1 feature is the two group means."""
    return rows["is_weekend"].map(learned_from.groupby("is_weekend")["tickets"].mean()).to_numpy()


lesson.exercise(
    "weekend_rmse",
    Number(decimals=2),
    reference=lambda: mse(arrived(), _weekend_line(test(), train())) ** 0.5,
    starter=lambda: mse(arrived(), _weekend_line(test(), train())[:, None]) ** 0.5,
    hints=[
        "Print `gaps.shape`. There should be one residual for each of the 61 test days.",
        "`predict` gives back the shape that the target had in `fit`. Count the brackets there.",
    ],
    mistakes=[
        Mistake(
            "root removed",
            lambda: mse(arrived(), _weekend_line(test(), train())),
            "The residuals are right now, but this is the MSE. The RMSE needs its square root.",
        ),
        Mistake(
            "MAE",
            lambda: mae(arrived(), _weekend_line(test(), train())),
            "The residuals are right now, but this is the MAE. Keep the square and the root.",
        ),
        Mistake(
            "fitted on test",
            lambda: mse(arrived(), _weekend_line(test(), test())) ** 0.5,
            "Now the line learns from the days that it is scored on. Fit it on `train`.",
        ),
        Mistake(
            "scored on train",
            lambda: mse(train()["tickets"], _weekend_line(train(), train())) ** 0.5,
            "This is the RMSE on the training days. Score the line on the test days.",
        ),
        Mistake(
            "the four-week forecast",
            lambda: mse(arrived(), forecast()) ** 0.5,
            "This is the RMSE of the four-week forecast. Score the weekend line's predictions.",
        ),
    ],
    takeaway="A target with two pairs of brackets makes `predict` return a column.",
)


def _values() -> dict[str, tuple[Any]]:
    # Odd lengths: with an even one, anything between the middle two has the lowest MAE.
    return {
        "five values with an outlier": (np.array([12, 95, 7, 15, 10]),),
        "seven values with a repeat": (np.array([6.5, 8.0, -20.0, 1.5, 8.0, 4.0, 3.0]),),
    }


lesson.exercise(
    "best_constants",
    Function(_values, Values(decimals=2)),
    reference=lambda: lambda v: (np.mean(v), np.median(v)),
    forms=[lambda: lambda v: [sum(v) / len(v), sorted(v)[len(v) // 2]]],
    hints=[
        "Add up the seven numbers. Then write them in order of size. Where do 26 and 29 turn up?",
        "One summary uses the size of every value, so it follows the slider. The other only "
        "cares how many values lie on each side of it.",
    ],
    mistakes=[
        Mistake(
            "winners swapped",
            lambda: lambda v: (np.median(v), np.mean(v)),
            "These are the right summaries in the wrong order. Which one followed the outlier?",
        ),
        Mistake(
            "the mean for both",
            lambda: lambda v: (np.mean(v), np.mean(v)),
            "The first is right. The MAE's best constant ignored the slider, and a mean would not.",
        ),
        Mistake(
            "the most common value",
            lambda: lambda v: (np.mean(v), min(v, key=lambda x: (-np.sum(v == x), x))),
            "The first is right. The second is the most common value, which won that week only by "
            "chance. Try putting the values in order.",
        ),
        Mistake(
            "middle of unsorted values",
            lambda: lambda v: (np.mean(v), v[len(v) // 2]),
            "The second is the middle of the array as it came. Put the values in order first.",
        ),
        Mistake(
            "the errors, not the constants",
            lambda: lambda v: (mse(v, np.mean(v)), mae(v, np.median(v))),
            "These are the lowest errors. Return the two constants that achieve them.",
        ),
        Mistake(
            "pandas method on an array",
            lambda: lambda v: (v.mean(), v.median()),
            "This calls a method that numpy arrays lack. Look for a function of the same name, "
            "as in `np.name(values)`.",
        ),
    ],
    takeaway="To choose a measure is to choose what your model will aim at.",
)


def _splits() -> dict[str, tuple[Any, Any]]:
    return {
        "test rows that are busier": (
            np.array([14, 9, 60, 11, 17, 12, 10]),
            np.array([19, 8, 25, 31, 22]),
        ),
        "test rows that are quieter": (
            np.array([40.5, 2.0, 38.0, 45.0, 41.5]),
            np.array([30.0, 44.0, 21.5, 26.0, 35.0, 12.0]),
        ),
    }


lesson.exercise(
    "fair_baseline_mae",
    Function(_splits, Number(decimals=2)),
    reference=lambda: lambda past, new: mae(new, np.median(past)),
    forms=[lambda: lambda past, new: mae(new, min(past, key=lambda c: mae(past, c)))],
    hints=[
        "Two decisions: which summary suits the MAE, and which rows it may be taken from.",
        "The constant must be fixed before any test row is seen. Only its score uses them.",
    ],
    mistakes=[
        Mistake(
            "mean, not median",
            lambda: lambda past, new: mae(new, np.mean(past)),
            "This baseline is fair, but the mean is the best constant for the MSE. Which one is "
            "best for the MAE?",
        ),
        Mistake(
            "median of the test rows",
            lambda: lambda past, new: mae(new, np.median(new)),
            "The constant comes from the test rows, which nobody knows in advance.",
        ),
        Mistake(
            "mean of the test rows",
            lambda: lambda past, new: mae(new, np.mean(new)),
            "The constant is the test mean. It must come from the training rows, and be the "
            "summary that suits the MAE.",
        ),
        Mistake(
            "median of all rows",
            lambda: lambda past, new: mae(new, np.median([*past, *new])),
            "The test rows helped to choose the constant. Use the training rows alone.",
        ),
        Mistake(
            "scored on train",
            lambda: lambda past, new: mae(past, np.median(past)),
            "The constant is right, but it is scored on the training rows. Score the test rows.",
        ),
        Mistake(
            "signs kept",
            lambda: lambda past, new: np.mean(new - np.median(past)),
            "The constant is right, but this is its mean error. The MAE drops the signs.",
        ),
        Mistake(
            "the constant, not its error",
            lambda: lambda past, new: np.median(past),
            "This is the right constant. Now return how far the test rows lie from it.",
        ),
        Mistake(
            "median of the misses",
            lambda: lambda past, new: np.median(np.abs(new - np.median(past))),
            "The constant is right, but this is its middle miss. The MAE is still a mean.",
        ),
    ],
    points=2,
    takeaway="A model is worth using only if its test MAE is below this number.",
)

lesson.choice(
    "lean_and_size",
    right="d",
    reasons={
        "a": "Cancelling pulls the mean error towards zero and leaves the MAE alone, so the two "
        "would be far apart.",
        "b": "Check the sign. A residual is actual − predicted, so forecasting too many makes it "
        "negative.",
        "c": "That would show as an RMSE far above the MAE, and here the two are close.",
        "d": "Dropping the signs changed almost nothing, so the residuals were nearly all "
        "positive already. The error is mostly lean, and raising the line would cut it.",
    },
)

lesson.written(
    "honest_summary",
    points=3,
    guide="One point each: (1) explains that the claim is the mean error, in which misses "
    "cancel; (2) gives the MAE or RMSE in tickets a day, beside the size of an average day; "
    "(3) compares that with a baseline from the training rows, on the same test days.",
)
