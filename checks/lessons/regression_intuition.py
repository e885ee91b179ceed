"""Lesson 1: from a taxi fare to a help desk's forecast."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from checks.authoring import Features, Function, Lesson, Mistake, Model, Number, Table, Values

lesson = Lesson(data=["daily_tickets.csv"])

KM = np.array([2, 3, 5, 6, 8, 10])
FARE = np.array([7.5, 8.5, 12.5, 15.5, 19.0, 23.0])
CUT_OFF = "2026-05-01"
MONTHS = [f"month_{month}" for month in range(1, 13)]
SEASON = ["is_weekend", *MONTHS]
TREND = [*SEASON, "days"]


@cache
def tickets() -> Any:
    table = lesson.read_csv("daily_tickets.csv", parse_dates=["date"])
    table["days"] = (table["date"] - table["date"].min()).dt.days
    return table.join(pd.get_dummies(table["month"], prefix="month", dtype=int))


def week() -> Any:
    return tickets().head(7)


def train() -> Any:
    return tickets()[tickets()["date"] < CUT_OFF]


def test() -> Any:
    return tickets()[tickets()["date"] >= CUT_OFF]


def fitted(rows: Any, columns: list[str]) -> Any:
    return LinearRegression().fit(rows[columns], rows["tickets"])


def residuals(rows: Any, learned_from: Any, columns: list[str] = SEASON) -> Any:
    return rows["tickets"] - fitted(learned_from, columns).predict(rows[columns])


lesson.exercise(
    "fare_12km",
    Number(decimals=2),
    reference=lambda: 4 + 1.8 * 12,
    hints=[
        "The line is: prediction = intercept + slope × feature. Which number plays which part?",
        "You pay the intercept once, and the slope once for each of the 12 kilometres.",
    ],
    mistakes=[
        Mistake(
            "intercept left out",
            lambda: 1.8 * 12,
            "This is the distance charge alone. The intercept is paid on every ride too.",
        ),
        Mistake(
            "slope and intercept swapped",
            lambda: 1.8 + 4 * 12,
            "The two numbers have changed places. The slope is the one that multiplies the km.",
        ),
        Mistake(
            "added before multiplying",
            lambda: (4 + 1.8) * 12,
            "This charges the intercept for every kilometre. It is paid only once.",
        ),
    ],
    takeaway="A line turns any distance into a fare, even one that is on no receipt.",
)

lesson.exercise(
    "guess_residuals",
    Values(decimals=2),
    reference=lambda: FARE - (4 + 1.8 * KM),
    hints=[
        "`km` is an array, so `4 + 1.8 * km` gives all six predictions in one go.",
        "Subtract the predictions from `fare`. The actual value always comes first.",
    ],
    mistakes=[
        Mistake(
            "predicted minus actual",
            lambda: 4 + 1.8 * KM - FARE,
            "Every sign is flipped: this is predicted − actual. A residual is actual − predicted.",
        ),
        Mistake(
            "brackets missing",
            lambda: FARE - 4 + 1.8 * KM,
            "Only the intercept was subtracted. Put brackets round the whole prediction.",
        ),
        Mistake(
            "predictions, not residuals",
            lambda: 4 + 1.8 * KM,
            "These are the predictions. A residual is how far each real fare lies from them.",
        ),
        Mistake(
            "signs dropped",
            lambda: np.abs(FARE - (4 + 1.8 * KM)),
            "The sizes are right, but a residual keeps its sign: negative below the line.",
        ),
        Mistake(
            "one prediction for all",
            lambda: FARE - (4 + 1.8 * 12),
            "Every fare is compared with the prediction for 12 km. Predict each ride from its own"
            " distance, with the array `km`.",
        ),
        Mistake(
            "added up",
            lambda: np.sum(FARE - (4 + 1.8 * KM)),
            "This is the total. Keep the six residuals apart, one for each ride.",
        ),
    ],
    takeaway="The guess is too high on the three short rides and too low on the three long ones.",
)

lesson.choice(
    "long_ride",
    right="c",
    reasons={
        "a": "The small misses were all on rides of 2 to 10 km. They say nothing about others.",
        "b": "More short rides would pin down the fare of short rides. None would show what "
        "happens at 300 km.",
        "c": "The arithmetic is fine, but nothing shows that the same tariff holds out there. "
        "Predicting far outside the data is called extrapolation.",
        "d": "It might be, if there is a long-distance discount, or it might be too low, if you "
        "pay for the driver's way home. The receipts cannot tell you which.",
    },
)


def _misses(actual: Any, predicted: Any) -> Any:
    return np.asarray(actual) - np.asarray(predicted)


lesson.exercise(
    "mse",
    Function(
        lambda: {
            "four values": (np.array([3.0, 8.0, 5.0, 12.0]), np.array([4.5, 6.0, 5.0, 15.0])),
            "whole numbers": (np.array([20, 31, 12, 9, 40]), np.array([22, 25, 15, 9, 33])),
            "a month of values": (np.arange(30.0) % 7, np.arange(30.0) / 4),
        },
        Number(decimals=2),
    ),
    reference=lambda: lambda a, p: np.mean(_misses(a, p) ** 2),
    forms=[lambda: lambda a, p: sum((x - y) ** 2 for x, y in zip(a, p, strict=True)) / len(a)],
    hints=[
        "Read the name backwards: error first, then squared, then mean.",
        "`** 2` squares every element of an array, and `np.mean` averages them.",
    ],
    mistakes=[
        Mistake(
            "RMSE",
            lambda: lambda a, p: np.sqrt(np.mean(_misses(a, p) ** 2)),
            "This is the RMSE: the square root is one step too many.",
        ),
        Mistake(
            "sum, not mean",
            lambda: lambda a, p: np.sum(_misses(a, p) ** 2),
            "This adds the squares up. Average them, so that more days do not mean a worse score.",
        ),
        Mistake(
            "divided by n − 1",
            lambda: lambda a, p: np.sum(_misses(a, p) ** 2) / (len(a) - 1),
            "This divides by one less than the number of values. The MSE is a plain mean.",
        ),
        Mistake(
            "always divides by 7",
            lambda: lambda a, p: np.sum(_misses(a, p) ** 2) / 7,
            "This always divides by 7, but the function must work for any number of values.",
        ),
        Mistake(
            "MAE",
            lambda: lambda a, p: np.mean(np.abs(_misses(a, p))),
            "This averages the sizes of the residuals. The MSE squares each one first.",
        ),
        Mistake(
            "mean before square",
            lambda: lambda a, p: np.mean(_misses(a, p)) ** 2,
            "This averages first, so misses above and below cancel. Square first, then average.",
        ),
        Mistake(
            "not squared",
            lambda: lambda a, p: np.mean(_misses(a, p)),
            "This averages the residuals as they are, so they cancel. Square each one first.",
        ),
        Mistake(
            "^ for a power",
            lambda: lambda a, p: np.mean(_misses(a, p) ^ 2),
            "In Python `^` is not a power: it flips bits. Write a square as `** 2`.",
        ),
        Mistake(
            "only the prediction squared",
            lambda: lambda a, p: np.mean(a - p**2),
            "Only the prediction was squared. Put brackets round the whole residual.",
        ),
        Mistake(
            "doubled, not squared",
            lambda: lambda a, p: np.mean(_misses(a, p) * 2),
            "One star doubles each residual. A square takes two: `** 2`.",
        ),
        Mistake(
            "not averaged",
            lambda: lambda a, p: _misses(a, p) ** 2,
            "These are the squares, one for each value. Now take their mean.",
        ),
    ],
    takeaway="Any line can now be given a score, and the lower score wins.",
)


def _other_line() -> Any:
    return week()["tickets"] - (33 - 22 * week()["is_weekend"])


lesson.exercise(
    "mse_other",
    Number(decimals=2),
    reference=lambda: (_other_line() ** 2).mean(),
    hints=[
        "Make the seven predictions first: the line's formula, with `weekend` as its feature.",
        "Subtract the predictions from `actual`, square the differences, and take their mean.",
    ],
    mistakes=[
        Mistake(
            "RMSE",
            lambda: (_other_line() ** 2).mean() ** 0.5,
            "This is the RMSE: the square root is one step too many.",
        ),
        Mistake(
            "sum, not mean",
            lambda: (_other_line() ** 2).sum(),
            "This is the sum of the squared residuals. The MSE is their mean.",
        ),
        Mistake(
            "brackets missing",
            lambda: ((week()["tickets"] - 33 - 22 * week()["is_weekend"]) ** 2).mean(),
            "The weekend term has the wrong sign. Put brackets round the whole prediction before "
            "you subtract it, and mind the minus in the line.",
        ),
        Mistake(
            "MAE",
            lambda: _other_line().abs().mean(),
            "This averages the sizes of the residuals. The MSE squares each one first.",
        ),
        Mistake(
            "divided by n − 1",
            lambda: (_other_line() ** 2).sum() / 6,
            "This divides by six, but the mean runs over all seven days.",
        ),
        Mistake(
            "mean before square",
            lambda: _other_line().mean() ** 2,
            "This averages first, so misses above and below cancel. Square first, then average.",
        ),
        Mistake(
            "the earlier line",
            lambda: (residuals(week(), week(), ["is_weekend"]) ** 2).mean(),
            "This is the score of the line 32 − 21 × is_weekend. Score the colleague's line.",
        ),
        Mistake(
            "a column minus a row",
            lambda: (_column_minus_row() ** 2).mean(),
            "A column minus a row compares every day with every other day. Use `actual`, or "
            'one pair of brackets: `week["tickets"]`.',
        ),
    ],
    takeaway="Close, but worse. No line beats the two group means on this week.",
)


def _column_minus_row() -> Any:
    return week()[["tickets"]].to_numpy() - (33 - 22 * week()["is_weekend"].to_numpy())


def _probe_days() -> Any:
    # The lesson also calls this column `weekend`.
    return tickets().iloc[::17].assign(weekend=lambda days: days["is_weekend"])


lesson.exercise(
    "week_model",
    Model(_probe_days, layouts=[["is_weekend"]]),
    reference=lambda: fitted(week(), ["is_weekend"]),
    forms=[
        lambda: LinearRegression().fit(week()[["is_weekend"]].to_numpy(), week()[["tickets"]]),
        lambda: fitted(week().rename(columns={"is_weekend": "weekend"}), ["weekend"]),
        lambda: make_pipeline(StandardScaler(), LinearRegression()).fit(
            week()[["is_weekend"]], week()["tickets"]
        ),
    ],
    hints=[
        "Follow the taxi example: make a `LinearRegression()`, then call `.fit(features, target)`.",
        "The features are a table, so they take two pairs of brackets. The target takes one.",
    ],
    mistakes=[
        Mistake(
            "not fitted",
            LinearRegression,
            "This model has seen no data yet. Call `.fit(features, target)` on it.",
        ),
        Mistake(
            "the class, not a model",
            lambda: LinearRegression,
            "This is the class itself. `LinearRegression()`, with brackets, makes a model to fit.",
        ),
        Mistake(
            "fitted on all days",
            lambda: fitted(tickets(), ["is_weekend"]),
            "This model learned from both years. Fit it on `week` alone.",
        ),
        Mistake(
            "feature and target swapped",
            lambda: LinearRegression().fit(week()[["tickets"]], week()["is_weekend"]),
            "This predicts the weekend from the tickets. `fit` takes the features first.",
        ),
        Mistake(
            "no intercept",
            lambda: LinearRegression(fit_intercept=False).fit(
                week()[["is_weekend"]], week()["tickets"]
            ),
            "With no intercept, this predicts 0 tickets on weekdays. Let the model fit one.",
        ),
    ],
    takeaway="Look at `week_model.intercept_` and `week_model.coef_`: it found 32 and −21.",
)

_RAW = ["date", "weekday", "is_weekend", "month", "tickets"]

lesson.exercise(
    "past",
    Table(extra_columns=True),
    reference=lambda: train()[_RAW],
    forms=[lambda: train().sort_values("tickets"), lambda: train().reset_index(drop=True)],
    hints=[
        'Comparing `tickets["date"]` with a date in quotes gives True or False for each row.',
        "`tickets[condition]` keeps the True rows. Decide whether 1 May itself should be one.",
    ],
    mistakes=[
        Mistake(
            "cut-off day included",
            lambda: tickets()[tickets()["date"] <= CUT_OFF][_RAW],
            "There is one day too many: 1 May is the first test day. Use `<`, not `<=`.",
        ),
        Mistake(
            "the test rows",
            lambda: test()[_RAW],
            "These are May and June, the days to hold back. Keep the days before them.",
        ),
        Mistake(
            "last training day lost",
            lambda: train()[_RAW].iloc[:-1],
            "One day is missing. 30 April is before the cut-off, so it belongs here.",
        ),
        Mistake(
            "nothing held back",
            lambda: tickets()[_RAW],
            "This is every day, so nothing is left to test on. Filter by `date`.",
        ),
        Mistake(
            "the condition, not the rows",
            lambda: tickets()["date"] < CUT_OFF,
            "This is one value for each day, not a table. If it is your True or False condition, "
            "put it inside `tickets[...]`.",
        ),
        Mistake(
            "split by month number",
            lambda: tickets()[tickets()["month"] < 5][_RAW],
            "This keeps only January to April of each year. Compare `date`, not `month`.",
        ),
    ],
    takeaway="The model will learn from these days and be judged on the ones that follow.",
)

lesson.exercise(
    "constant_mae",
    Number(decimals=2),
    reference=lambda: (test()["tickets"] - train()["tickets"].mean()).abs().mean(),
    hints=[
        "The forecast is one number, worked out from `train`. Its misses are measured on `test`.",
        "Subtract that number from the test tickets, drop the signs with `.abs()`, and average.",
    ],
    mistakes=[
        Mistake(
            "mean of the test days",
            lambda: (test()["tickets"] - test()["tickets"].mean()).abs().mean(),
            "This forecast is the mean of the test days, which nobody knew on 30 April. Take "
            "the mean of `train`.",
        ),
        Mistake(
            "mean of all days",
            lambda: (test()["tickets"] - tickets()["tickets"].mean()).abs().mean(),
            "The mean of all days includes May and June. Take the mean of `train` alone.",
        ),
        Mistake(
            "scored on train",
            lambda: (train()["tickets"] - train()["tickets"].mean()).abs().mean(),
            "This scores the forecast on the training days. Measure its misses on `test`.",
        ),
        Mistake(
            "signs kept",
            lambda: (test()["tickets"] - train()["tickets"].mean()).mean(),
            "The residuals kept their signs, so some cancelled. Take absolute values first.",
        ),
        Mistake(
            "the forecast, not its error",
            lambda: train()["tickets"].mean(),
            "This is the forecast itself. Now measure how far the test days lie from it.",
        ),
        Mistake(
            "the first week's mean",
            lambda: (test()["tickets"] - week()["tickets"].mean()).abs().mean(),
            "This forecast is the first week's mean. Take the mean of all of `train`.",
        ),
        Mistake(
            "MSE",
            lambda: ((test()["tickets"] - train()["tickets"].mean()) ** 2).mean(),
            "This is the MSE. The MAE takes each residual's size, and squares nothing.",
        ),
        Mistake(
            "RMSE",
            lambda: ((test()["tickets"] - train()["tickets"].mean()) ** 2).mean() ** 0.5,
            "This is the RMSE. The MAE needs no square and no root, only each residual's size.",
        ),
    ],
    takeaway="A model that cannot beat this score has learned nothing useful.",
)


def _dummies(column: str, **options: Any) -> Any:
    return pd.get_dummies(train()[["is_weekend", column]], columns=[column], **options)


lesson.exercise(
    "season_features",
    Features(),
    reference=lambda: train()[SEASON],
    forms=[lambda: _dummies("month", drop_first=True), lambda: _dummies("month").to_numpy()],
    hints=[
        "Start from a table with only the two columns that you need, taken from `train`.",
        "Pass that table to `pd.get_dummies`, and name the column to expand in `columns=[...]`.",
    ],
    mistakes=[
        Mistake(
            "month as one number",
            lambda: train()[["is_weekend", "month"]],
            "`month` is still one number. `get_dummies` leaves numbers alone unless you name "
            "them in `columns=[...]`.",
        ),
        Mistake(
            "weekend left out",
            lambda: train()[MONTHS],
            "The months are right, but `is_weekend` has gone missing.",
        ),
        Mistake(
            "target among the features",
            lambda: train()[[*SEASON, "tickets"]],
            "`tickets` is among the features. It is what we predict, so it must stay out.",
        ),
        Mistake(
            "built on all days",
            lambda: tickets()[SEASON],
            "This has a row for every day. Build it from `train`.",
        ),
        Mistake(
            "other columns kept",
            lambda: pd.get_dummies(train()[_RAW], columns=["month"], dtype=int),
            "A column of dates or text is still here. Pick out `is_weekend` and `month` first, "
            "then make the dummies.",
        ),
        Mistake(
            "built on the test days",
            lambda: pd.get_dummies(test()[["is_weekend", "month"]], columns=["month"], dtype=int),
            "These are the test days, which span only two months. Build the table from `train`.",
        ),
    ],
    takeaway="Each month can now have a level of its own.",
)


def _random_split_mae() -> Any:
    drawn = tickets().sample(n=61, random_state=0)
    return residuals(drawn, tickets().drop(drawn.index)).abs().mean()


lesson.exercise(
    "season_mae",
    Number(decimals=2),
    reference=lambda: residuals(test(), train()).abs().mean(),
    starter=lambda: residuals(test(), tickets()).abs().mean(),
    hints=[
        "Follow the rows. Which days does the model learn from, and which is it scored on?",
        "No day may be in both groups. Look at what is passed to `fit`.",
    ],
    mistakes=[
        Mistake(
            "scored on train",
            lambda: residuals(train(), train()).abs().mean(),
            "The model now learns from the right days, but is scored on them too. Score `test`.",
        ),
        Mistake(
            "fitted on test",
            lambda: residuals(test(), test()).abs().mean(),
            "Now the model learns from the very days that it is scored on. Fit it on `train`.",
        ),
        Mistake(
            "signs kept",
            lambda: residuals(test(), train()).mean(),
            "The rows are right, but the residuals kept their signs. The MAE needs `.abs()`.",
        ),
        Mistake(
            "scored on all days",
            lambda: residuals(tickets(), tickets()).abs().mean(),
            "The model is now fitted and scored on every day. It needs one set of days to learn "
            "from and another to be scored on.",
        ),
        Mistake(
            "random split",
            _random_split_mae,
            "These test days were drawn at random. Keep May and June as the test days.",
        ),
    ],
    takeaway="The honest score is worse than the colleague's, and it is the one to plan with.",
)

lesson.exercise(
    "by_month",
    Values(decimals=2, labelled=True),
    reference=lambda: residuals(test(), train()).groupby(test()["month"]).mean(),
    hints=[
        "First make the residuals: the test tickets minus `season.predict(test[SEASON])`.",
        "Then group that Series by the `month` column of `test`, and take the mean.",
    ],
    mistakes=[
        Mistake(
            "sums, not means",
            lambda: residuals(test(), train()).groupby(test()["month"]).sum(),
            "These are each month's totals. Ask for the mean.",
        ),
        Mistake(
            "predicted minus actual",
            lambda: -residuals(test(), train()).groupby(test()["month"]).mean(),
            "The signs are flipped: a residual is actual − predicted.",
        ),
        Mistake(
            "signs dropped",
            lambda: residuals(test(), train()).abs().groupby(test()["month"]).mean(),
            "This is each month's MAE. Keep the signs: they say which way the model misses.",
        ),
        Mistake(
            "indexes misaligned",
            lambda: (test()["tickets"] - pd.Series(np.ones(61))).groupby(test()["month"]).mean(),
            "The result is NaN, most likely because a new Series counts its rows from 0 and "
            "`test` does not. Subtract the array from `predict` as it is.",
        ),
        Mistake(
            "the training days",
            lambda: residuals(train(), train()).groupby(train()["month"]).mean(),
            "These are the twelve months of `train`. Use the days in `test`.",
        ),
        Mistake(
            "not grouped",
            lambda: residuals(test(), train()).mean(),
            "This is the mean of both months together. Group the residuals by month first.",
        ),
        Mistake(
            "tickets, not residuals",
            lambda: test().groupby("month")["tickets"].mean(),
            "These are the mean tickets. Subtract the model's predictions before you group.",
        ),
        Mistake(
            "months as a column",
            lambda: residuals(test(), train()).groupby(test()["month"]).mean().reset_index(),
            "This is a table of two columns. Keep only the mean residuals, with the months as "
            "their labels.",
        ),
    ],
    takeaway="Both are well above zero: in each month, more tickets came than were forecast.",
)

lesson.choice(
    "pattern",
    right="b",
    reasons={
        "a": "Every month already has its own column. The same month is too high in one year "
        "and too low in the next, which a month's column cannot mend.",
        "b": "The same month is busier a year later, and no column says which year it is. So "
        "the model aims between the two and misses both.",
        "c": "Noise would scatter the bars above and below zero at random. These come in runs "
        "of ten.",
        "d": "Every month has about the same share of weekends, so a wrong weekend slope would "
        "not make one year differ from the other.",
    },
)


def _recent_means(history: Any, days: int = 28) -> Any:
    return history.tail(days).groupby("weekday")["tickets"].mean()


lesson.exercise(
    "recent_means",
    Function(
        lambda: {
            "a history that ends in winter": (tickets()[_RAW].iloc[:200],),
            "a history that ends in summer": (tickets()[_RAW].iloc[100:403],),
        },
        Values(decimals=2, labelled=True),
    ),
    reference=lambda: _recent_means,
    forms=[lambda: lambda history: _recent_means(history).sort_values().to_dict()],
    hints=[
        "Two steps: keep the last four weeks of `history`, then average within each weekday.",
        "`.tail(n)` keeps the last n rows, and a row is a day. Then group by `weekday`.",
    ],
    mistakes=[
        Mistake(
            "the whole history",
            lambda: lambda history: _recent_means(history, len(history)),
            "This averages the whole history. Keep only its last four weeks first.",
        ),
        Mistake(
            "the first four weeks",
            lambda: lambda history: _recent_means(history.head(28)),
            "These are the first four weeks. The latest ones are at the end of the table.",
        ),
        Mistake(
            "four days, not weeks",
            lambda: lambda history: _recent_means(history, 4),
            "This keeps four rows, which is four days. How many rows make four weeks?",
        ),
        Mistake(
            "one day too many",
            lambda: lambda history: _recent_means(history, 29),
            "The window is 29 days long, so one weekday is counted five times.",
        ),
        Mistake(
            "sums, not means",
            lambda: lambda history: _recent_means(history) * 4,
            "These are each weekday's totals. Ask for the mean.",
        ),
        Mistake(
            "thirty days",
            lambda: lambda history: _recent_means(history, 30),
            "This keeps 30 days, so two weekdays are counted five times. Keep four whole weeks.",
        ),
        Mistake(
            "not grouped",
            lambda: lambda history: history.tail(28)["tickets"].mean(),
            "This is one mean for all the days. Group them by `weekday` first.",
        ),
    ],
    takeaway="That is a whole forecasting method, with nothing to fit.",
)

lesson.exercise(
    "trend_model",
    Model(_probe_days, layouts=[TREND, ["days", *SEASON], ["is_weekend", "days", *MONTHS]]),
    reference=lambda: fitted(train(), TREND),
    forms=[
        lambda: fitted(train(), ["days", "is_weekend", *MONTHS[1:]]),
        lambda: LinearRegression().fit(train()[TREND].to_numpy(), train()["tickets"]),
    ],
    hints=[
        "`SEASON` is a list of column names. You need one name more, and `+` joins two lists.",
        "Fit a new `LinearRegression()` on those columns of `train`, with its `tickets`.",
    ],
    mistakes=[
        Mistake(
            "fitted on all days",
            lambda: fitted(tickets(), TREND),
            "This model has seen May and June, so it cannot be tested on them. Fit on `train`.",
        ),
        Mistake(
            "days left out",
            lambda: fitted(train(), SEASON),
            "This is the season model again. Add `days` to its columns.",
        ),
        Mistake(
            "days alone",
            lambda: fitted(train(), ["days"]),
            "This model knows only `days`. Keep the season's columns as well.",
        ),
        Mistake(
            "month as one number",
            lambda: fitted(train(), ["is_weekend", "month", "days"]),
            "`month` went in as one number. Use the twelve month columns in `SEASON`.",
        ),
        Mistake(
            "fitted on test",
            lambda: fitted(test(), TREND),
            "This model learned from the test days. Fit it on `train`.",
        ),
        Mistake(
            "weekend left out",
            lambda: fitted(train(), [*MONTHS, "days"]),
            "`is_weekend` has gone missing. `SEASON` holds it as well as the months.",
        ),
        Mistake(
            "target among the features",
            lambda: fitted(train(), [*TREND, "tickets"]),
            "`tickets` is among the features, so the model just copies it. Leave it out.",
        ),
    ],
    points=2,
    takeaway="One more column, and the model can tell this May from last May.",
)


def _weight(column: str, rows: Any, columns: list[str] = TREND) -> Any:
    return fitted(rows, columns).coef_[columns.index(column)]


lesson.exercise(
    "yearly_growth",
    Number(decimals=2),
    reference=lambda: _weight("days", train()) * 365,
    also_right=[
        lambda: _weight("days", train()) * 365.25,
        lambda: round(_weight("days", train()), 4) * 365,
    ],
    hints=[
        "A slope is the change in the prediction when its feature goes up by 1. What is 1 here?",
        '`slopes["days"]` is the growth from one day to the next. A year is 365 such steps.',
    ],
    mistakes=[
        Mistake(
            "growth in a day",
            lambda: _weight("days", train()),
            "This is the growth from one day to the next. How much does it add up to in a year?",
        ),
        Mistake(
            "the weekend's slope",
            lambda: _weight("is_weekend", train()) * 365,
            "This uses the first slope, which belongs to `is_weekend`. Pick the one for `days`.",
        ),
        Mistake(
            "growth over all training days",
            lambda: _weight("days", train()) * len(train()),
            "This is the growth over the whole training period, which is longer than a year.",
        ),
        Mistake(
            "intercept added",
            lambda: fitted(train(), TREND).intercept_ + _weight("days", train()) * 365,
            "Both days get the intercept, so it drops out of the difference between them.",
        ),
    ],
    takeaway="A slope always has units: here, daily tickets for each day that passes.",
)

lesson.choice(
    "which_split",
    right="d",
    reasons={
        "a": "Both test sets hold 61 days, so size is not the difference between them.",
        "b": "Averaging removes the luck of the draw, but every draw has the same flaw: the "
        "model has seen days from after the ones it is tested on.",
        "c": "A random sample is fair for days like those already seen. Next month is not among "
        "them: it comes after all of them.",
        "d": "A test should rehearse the real job. This job is to predict days that come after "
        "everything that the model has seen.",
    },
)

lesson.written(
    "advice",
    points=3,
    guide="One point each: (1) recommends the trend model or the four-week means, and backs that "
    "with a test MAE beside that of another forecast; (2) says what the error means in tickets a "
    "day; (3) names a real limit, such as growth that may stop, a trend chosen after seeing the "
    "test months, or a test of only two months.",
)
