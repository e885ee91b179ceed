# %% [markdown]
# # 3. Measure the error
#
# "Our forecast is off by less than two tickets a day, on average," says a colleague at the help desk. The arithmetic is right, but a manager who plans the staff on it will get a bad surprise. An error figure can be true and still mislead.
#
# By the end you will be able to:
#
# - write the five common error measures, and say what each one hides;
# - judge an error against its units, its scale and a fair baseline;
# - catch a score that is silently wrong, and choose a measure to suit the job.
#
# *About 55 minutes. Builds on lesson 1.*

# %% [markdown]
# **How this works.** Run each cell in turn with Shift+Enter, starting with the folded setup cell below. At **Your turn**, replace each `...` with your own code, then run that cell and the check under it.
#
# If you are stuck, run `hint("name")` in a new cell, and after that `solution("name")`. The lesson carries on after a wrong or skipped answer. To try a function on the data that its check uses, run `name(*example("name"))`.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn import metrics
from sklearn.linear_model import LinearRegression

use_chart_style()

# %% [markdown]
# ## Less than two tickets?
#
# The data is a made-up help desk's daily tickets (synthetic, from Nextia Learning, CC0). The number of tickets is the **target**, the thing to predict. A forecast may learn from the **training set**, the days up to the end of April 2026. It is scored on the **test set**, May and June.

# %%
tickets = pd.read_csv("data/daily_tickets.csv", parse_dates=["date"])
train = tickets[tickets["date"] < "2026-05-01"]
test = tickets[tickets["date"] >= "2026-05-01"]

# %% [markdown]
# Your colleague's *four-week forecast* is simple: every Monday will be like the mean of the last four training Mondays, and so on through the week. We keep what arrived and what was forecast as two numpy arrays.

# %%
weekday_means = train.tail(28).groupby("weekday")["tickets"].mean()

arrived = test["tickets"].to_numpy()
forecast = test["weekday"].map(weekday_means).to_numpy()

# %%
fig, ax = plt.subplots(figsize=(8, 3.5))
day = np.arange(1, len(test) + 1)
ax.vlines(day, forecast, arrived, color="grey", linewidth=1)
ax.plot(day, arrived, "o", markersize=4, label="Arrived")
ax.plot(day, forecast, "_", markersize=7, markeredgewidth=2, label="Forecast")
ax.set(xlabel="Test day (1 is 1 May)", ylabel="Tickets a day", title="The four-week forecast", ylim=(0, 65))
ax.legend(ncols=2, loc="lower left");

# %% [markdown]
# *Chart: 61 days, each with a grey line from its forecast to the tickets that arrived. The lines point both up and down, and several are more than ten tickets long.*
#
# Each grey line is a **residual**: actual − predicted. An error measure turns all 61 into one number. Books also call it a *metric*. Your colleague used the simplest. The **mean error** is the average of the residuals, with their signs kept.

# %% proof=true
assert len(test) == 61 and (np.abs(arrived - forecast) > 10).sum() >= 4
assert min((arrived > forecast).sum(), (arrived < forecast).sum()) > 15

# %% [markdown]
# ### Your turn: the colleague's measure
#
# Finish the function, which returns one number. Like each measure that you write today, it gets two numpy arrays of the same length. Here and below, leave numbers unrounded, or round them to 2 decimals or more.
#
# Try it with `mean_error(arrived, forecast)`.

# %% exercise="mean_error"
def mean_error(actual, predicted):
    residuals = ...
    return np.mean(residuals)
### BEGIN SOLUTION
def mean_error(actual, predicted):
    residuals = actual - predicted
    return np.mean(residuals)
### END SOLUTION

# %% [markdown]
# The forecast's mean error is {{+1.65 = mean_error(arrived, forecast)}}, so your colleague told the truth. But try a case that is small enough to do in your head.
#
# > **Predict first.** Actual values 1, 3, 5; predictions 2, 2, 5. Two of the three are wrong. What is the mean error?

# %%
tiny_actual, tiny_predicted = np.array([1, 3, 5]), np.array([2, 2, 5])
tiny_actual - tiny_predicted

# %% [markdown]
# It is {{0 = mean_error(tiny_actual, tiny_predicted)}}: raw errors cancel. At the desk they do not, since spare staff on Monday are no help on Tuesday. The mean error shows which way a forecast *leans*, which is called its **bias**. It cannot show how large the misses are. (Some books subtract the other way round, so check the sign before you compare.)
#
# ## How large are the misses?
#
# There are two ways to stop the cancelling. The **mean absolute error**, or MAE, drops each residual's sign before averaging. The **mean squared error**, or MSE, squares each one instead. These are the tools that you need.

# %%
print("without signs:", np.abs(np.array([-3, 4])))
print("squared:      ", np.array([-3, 4]) ** 2)
print("square root:  ", np.sqrt(25))

# %% [markdown]
# ### Your turn: drop the signs
#
# Write the MAE with numpy. Work out the tiny case in your head, then compare with `mae(tiny_actual, tiny_predicted)`.

# %% exercise="mae"
def mae(actual, predicted):
    return ...
### BEGIN SOLUTION
def mae(actual, predicted):
    return np.mean(np.abs(actual - predicted))
### END SOLUTION

# %% [markdown]
# ### Your turn: square, and square back
#
# The MSE is in squared tickets. Its square root, the **root mean squared error** or RMSE, is in tickets again. Write one function that returns both: the MSE, then the RMSE. Try it on `tiny_actual` and `tiny_predicted` too.

# %% exercise="mse_and_rmse"
def mse_and_rmse(actual, predicted):
    return ..., ...
### BEGIN SOLUTION
def mse_and_rmse(actual, predicted):
    mean_square = np.mean((actual - predicted) ** 2)
    return mean_square, np.sqrt(mean_square)
### END SOLUTION

# %% [markdown]
# For the tiny case the MAE is {{0.667 = mae(tiny_actual, tiny_predicted)}} and the RMSE {{0.816 = mse_and_rmse(tiny_actual, tiny_predicted)[1]}}. scikit-learn has these measures ready made, and always takes the actual values first. Here is the help desk.

# %%
print(f"MAE  {metrics.mean_absolute_error(arrived, forecast):.2f}")
print(f"MSE  {metrics.mean_squared_error(arrived, forecast):.2f}")
print(f"RMSE {metrics.root_mean_squared_error(arrived, forecast):.2f}")

# %% [markdown]
# So the average miss is {{5.08 = mae(arrived, forecast)}} tickets, three times what the manager heard. Why is the RMSE higher still?
#
# > **Predict first.** Over four days, one forecast misses by 3 every day. Another is perfect three times, then misses by 12. Which has the higher MAE? And the higher RMSE?

# %%
misses = pd.DataFrame({"steady": [3, 3, 3, 3], "one bad day": [0, 0, 0, 12]})
no_miss = [0, 0, 0, 0]
for pattern, sizes in misses.items():
    print(f"{pattern}: MAE {metrics.mean_absolute_error(no_miss, sizes)}, RMSE {metrics.root_mean_squared_error(no_miss, sizes)}")

# %% [markdown]
# The MAE cannot tell them apart, while the RMSE doubles. Both forecasts miss by 12 in total. But four squares of 3 add up to 36, and one square of 12 is 144.
#
# Squaring gives large misses extra weight, so the RMSE is never below the MAE, and a wide gap between them means that the misses are uneven. Use the MAE if a miss of 10 is twice as bad as a miss of 5, and the RMSE if it is far worse than that.

# %% proof=true
assert round(mae(arrived, forecast) / mean_error(arrived, forecast)) == 3
assert mse_and_rmse(misses["one bad day"], 0)[1] == 2 * mse_and_rmse(misses["steady"], 0)[1]

# %% [markdown]
# ## Units and scale
#
# An error has units, and it changes when they do. Think about what happens to a single residual, and follow it through each formula.

# %% [markdown]
# ### Your turn: dollars to cents
#
# A model of taxi fares in dollars has an MAE of 2, an MSE of 9 and an RMSE of 3. Someone converts every fare and every prediction to cents. Give the new MAE, MSE and RMSE, as a list in that order.

# %% exercise="errors_in_cents"
errors_in_cents = ...
### BEGIN SOLUTION
errors_in_cents = [2 * 100, 9 * 100**2, 3 * 100]
### END SOLUTION

# %% proof=true
in_cents = [mae(100 * arrived, 100 * forecast), *mse_and_rmse(100 * arrived, 100 * forecast)]
as_given = [mae(arrived, forecast), *mse_and_rmse(arrived, forecast)]
assert np.allclose(np.divide(in_cents, as_given), [100, 10_000, 100])

# %% [markdown] fold="Show why, once you have answered"
# Every residual grows 100 times, so the MAE does too. Every squared residual grows 100 × 100 = 10,000 times, and so does the MSE. The square root brings the RMSE's factor back to 100.

# %% [markdown]
# A change of units makes a model no better and no worse. So an error alone is neither good nor bad. Missing by five tickets is excellent at a desk that gets 5,000 a day, and useless at one that gets four. Always quote an error beside the target's scale.
#
# > **Predict first.** Weekends at this desk are about half as busy as weekdays. Will their misses be smaller too?

# %% [markdown]
# ### Your turn: look behind the average
#
# A **residual plot** is a chart with the residuals on the vertical axis, and the predictions or a feature on the horizontal one. Draw one now: one point for each test day, with `forecast` on the horizontal axis and that day's residual on the vertical one. Start with `fig, ax = plt.subplots()`, draw points with `ax.scatter(x, y)`, label both axes with `ax.set`, and end with `miss_chart = ax`. A line at zero, `ax.axhline(0)`, helps the eye.

# %% exercise="miss_chart"
miss_chart = ...
### BEGIN SOLUTION
fig, ax = plt.subplots()
ax.scatter(forecast, arrived - forecast)
ax.axhline(0, color="black", linewidth=0.8)
ax.set(xlabel="Forecast (tickets a day)", ylabel="Residual (tickets a day)")
miss_chart = ax
### END SOLUTION

# %% [markdown]
# The points stand in seven columns, one for each day of the week, with the weekend on the left. The columns on the right are taller. When the residuals are more spread out for some kinds of row than for others, that is called **heteroscedasticity**. Now put numbers on the two groups.

# %%
sized = test.assign(miss=np.abs(arrived - forecast), kind=np.where(test["is_weekend"], "weekend", "weekday"))
by_kind = sized.groupby("kind").agg(mean_tickets=("tickets", "mean"), MAE=("miss", "mean"))
by_kind.assign(MAE_percent=100 * by_kind["MAE"] / by_kind["mean_tickets"]).round(1)

# %% [markdown]
# In tickets, weekends are forecast better: an MAE of {{3.7 = by_kind.loc["weekend", "MAE"]}} against {{5.6 = by_kind.loc["weekday", "MAE"]}}. Beside their scale they are forecast worse: {{18 = 100 * by_kind.loc["weekend", "MAE"] / by_kind.loc["weekend", "mean_tickets"]}}% of an average day against {{13 = 100 * by_kind.loc["weekday", "MAE"] / by_kind.loc["weekday", "mean_tickets"]}}%.
#
# ## R²: a score without units
#
# Another way to give an error a scale is to compare it with a simple rival, which predicts the mean of the actual values for every row. **R²**, said "R squared" and also called the *coefficient of determination*, is the share of the squared error that your model removes, compared with always predicting the mean of the actual values.
#
# $$R^2 = 1 - \frac{\text{MSE of the model}}{\text{MSE of predicting the mean of the actual values}}$$
#
# Take the tiny case. The actual values are 1, 3 and 5, so the rival predicts 3 each time. It misses by −2, 0 and 2, and its MSE is 8/3. The model's MSE is 2/3, a quarter of that. So the model removes three quarters of the rival's error, and R² is {{0.75 = metrics.r2_score(tiny_actual, tiny_predicted)}}.

# %% proof=true
assert len(set(forecast)) == 7 and forecast[test["is_weekend"] == 1].max() < forecast[test["is_weekend"] == 0].min()
assert 0.45 < by_kind.loc["weekend", "mean_tickets"] / by_kind.loc["weekday", "mean_tickets"] < 0.55
assert np.ptp((arrived - forecast)[test["is_weekend"] == 1]) < np.ptp((arrived - forecast)[test["is_weekend"] == 0])

# %% [markdown]
# ### Your turn: write R²
#
# Write it with numpy, and try it on `tiny_actual` and `tiny_predicted`. You may assume that the actual values are not all the same.

# %% exercise="r2"
def r2(actual, predicted):
    return ...
### BEGIN SOLUTION
def r2(actual, predicted):
    model_mse = np.mean((actual - predicted) ** 2)
    rival_mse = np.mean((actual - np.mean(actual)) ** 2)
    return 1 - model_mse / rival_mse
### END SOLUTION

# %% [markdown]
# An R² of 1 is perfect, and 0 is no better than the rival. Try it on the desk's very first week, predicting 32 tickets on weekdays and 11 at the weekend.
#
# > **Predict first.** The MAE is the same whichever array comes first. Is R²?

# %%
week = tickets["tickets"].head(7).to_numpy()
two_levels = np.array([32, 32, 32, 32, 32, 11, 11])

print(f"actual first:    {metrics.r2_score(week, two_levels):.4f}")
print(f"predicted first: {metrics.r2_score(two_levels, week):.4f}")

# %% [markdown]
# The right figure is {{0.9347 = r2(week, two_levels)}}: only {{0.065 = 1 - r2(week, two_levels)}} of the rival's squared error is left. The swapped one, {{0.9302 = r2(two_levels, week)}}, is wrong but close enough to go unnoticed.
#
# Now score two forecasts on May and June. The *weekend line* is a linear regression that knows only whether a day is at the weekend.

# %%
weekend_line = LinearRegression().fit(train[["is_weekend"]], train["tickets"])

print(f"four-week forecast: R² {metrics.r2_score(arrived, forecast):.2f}")
print(f"weekend line:       R² {metrics.r2_score(arrived, weekend_line.predict(test[['is_weekend']])):.2f}")

# %% [markdown]
# ### Your turn: below zero
#
# The four-week forecast gets {{0.73 = r2(arrived, forecast)}}, and the weekend line {{−0.34 = r2(arrived, weekend_line.predict(test[["is_weekend"]]))}}. What does the negative figure tell you? Answer with a letter in quotes.
#
# - **a.** The line goes up on the days when the tickets go down.
# - **b.** The line does worse than the mean of May and June would.
# - **c.** The line does worse than the mean of the training days would.
# - **d.** The code has a bug, since a square cannot be negative.

# %% exercise="negative_r2"
negative_r2 = ...
### BEGIN SOLUTION
negative_r2 = "b"
### END SOLUTION

# %% proof=true
by_line = weekend_line.predict(test[["is_weekend"]])
assert np.corrcoef(arrived, by_line)[0, 1] > 0.8 and mean_error(arrived, by_line) > 12
assert r2(arrived, train["tickets"].mean()) < r2(arrived, by_line) < 0

# %% [markdown]
# R² has one more trap. If the actual values are all the same, the rival is perfect, the formula divides by zero, and R² is *undefined*. scikit-learn returns a substitute without telling you: 1 for perfect predictions, and 0 for any others, however good or bad.

# %%
print(metrics.r2_score([5, 5, 5], [5, 5, 6]))
print(metrics.r2_score([5, 5, 5], [900, 0, 70]))

# %% proof=true
assert [metrics.r2_score([5, 5, 5], p) for p in ([5, 5, 5], [5, 5, 6], [900, 0, 70])] == [1, 0, 0]

# %% [markdown]
# ## A score that is silently wrong
#
# A **vector** is a flat array of numbers, with a shape such as `(7,)`. The same seven numbers can be stored as a *column*, with the shape `(7, 1)`. Picking from a table with two pairs of brackets gives you a column.
#
# > **Predict first.** How many numbers do you get when you subtract a vector of seven from a column of seven?

# %%
week_column = tickets[["tickets"]].head(7).to_numpy()
week_column - two_levels

# %% [markdown]
# Forty-nine, and no error. numpy has subtracted every prediction from every actual value. **Broadcasting** is numpy's way of combining arrays of different shapes, by repeating their values until the shapes match. The first row is Monday's tickets minus all seven predictions, and only its first number means anything. The true residuals lie on the diagonal, from top left to bottom right. Square and average all 49, and you get an "MSE" of {{186.29 = np.mean((week_column - two_levels) ** 2)}} in place of {{6.29 = np.mean((week - two_levels) ** 2)}}. When a score surprises you, print the `.shape` of the residuals.

# %% [markdown]
# ### Your turn: find the bug
#
# A colleague wants the weekend line's RMSE on the test days. The code runs without complaint, and its answer is wrong. Fix it.

# %% exercise="weekend_rmse"
model = LinearRegression().fit(train[["is_weekend"]], train[["tickets"]])
gaps = arrived - model.predict(test[["is_weekend"]])
weekend_rmse = np.sqrt(np.mean(gaps**2))
### BEGIN SOLUTION
model = LinearRegression().fit(train[["is_weekend"]], train["tickets"])
gaps = arrived - model.predict(test[["is_weekend"]])
weekend_rmse = np.sqrt(np.mean(gaps**2))
### END SOLUTION

# %% proof=true
assert round(weekend_rmse, 2) == 14.08 and (week_column - two_levels).shape == (7, 7)

# %% [markdown]
# ## The measure picks the winner
#
# Suppose that you must predict one constant for all seven days of the first week: 33, 33, 29, 36, 29, 13 and 9 tickets. The charts below try every constant, and mark the best one under each measure.
#
# > **Predict first.** The shop's website crashes, and Thursday's 36 tickets become 200. A value so far from the others is an **outlier**. Which of the two best constants will move further?

# %% collapse=true
#@title A helper that scores every constant on the first week
def draw_constants(axes, thursday=36):
    days = np.array([*week[:3], thursday, *week[4:]])
    constants = np.arange(0, 70 * 7 + 1) / 7
    off_by = days[:, None] - constants
    curves = {"MSE (squared tickets)": (off_by**2).mean(axis=0), "MAE (tickets)": np.abs(off_by).mean(axis=0)}
    for ax, (label, curve), colour in zip(axes, curves.items(), ["C0", "C1"], strict=True):
        best = curve.argmin()
        ax.plot(constants, curve, color=colour)
        ax.plot(constants[best], curve[best], "o", color="black")
        ax.set(xlabel="Constant prediction (tickets a day)", ylabel=label)
        ax.set_title(f"{label[:3]} is lowest at {constants[best]:.1f}")

# %%
explore(draw_constants, panels=2, thursday=(36, 200, 1))

# %% [markdown]
# *Chart: with Thursday at 36, the MSE is a smooth bowl with its lowest point at {{26 = week.mean()}}. The MAE is made of straight pieces, with its lowest point at {{29 = np.median(week)}}.*

# %% [markdown]
# ### Your turn: name the two winners
#
# Each best constant is a summary that you know from school. Work out which, from the seven numbers and the slider. Then write a function that gets an array of values and returns two numbers: the constant with the lowest MSE, then the constant with the lowest MAE. It needs no search: numpy has the usual summaries, such as `np.min`, `np.max`, `np.median`, `np.mean` and `np.std`. Try it with `best_constants(week)`.

# %% exercise="best_constants"
def best_constants(values):
    return ..., ...
### BEGIN SOLUTION
def best_constants(values):
    return np.mean(values), np.median(values)
### END SOLUTION

# %% proof=true
crash = np.array([*week[:3], 200, *week[4:]])
tried = np.arange(0, 491) / 7
for seven in (week, crash):
    lowest = [tried[(np.abs(seven[:, None] - tried) ** power).mean(axis=0).argmin()] for power in (2, 1)]
    assert np.allclose(lowest, best_constants(seven))
assert week.tolist() == [33, 33, 29, 36, 29, 13, 9] and np.median(crash) == np.median(week)
assert crash.mean() > np.sort(crash)[-2]

# %% [markdown] fold="Show the two winners and why they win, once you have answered"
# The mean minimises squared error, and the median minimises absolute error.
#
# To see why, take the values 1, 2 and 9, and raise the constant from 2 to 3. You move one step away from two values, and one step closer to one. The total absolute error rises from 8 to 9. Only the *number* of values on each side matters, so the best place is the middle one: the median, 2.
#
# With squares, a far value pulls harder than a near one. The same step cuts the total squared error from 50 to 41. The pulls balance where the residuals add up to zero, and that is at the mean, 4.
#
# The crash drags the mean from {{26 = week.mean()}} to {{49.4 = np.mean([*week[:3], 200, *week[4:]])}}, above every ordinary day, while the median stays at {{29 = np.median([*week[:3], 200, *week[4:]])}}.

# %% proof=true
three = np.array([1, 2, 9])
assert [np.sum(np.abs(three - c) ** power) for power in (1, 2) for c in (2, 3)] == [8, 9, 50, 41]

# %% [markdown]
# The slider shows that one outlier can drag the MSE's best constant a long way. The MAE's stays where it is. A method is **robust** to outliers when a few extreme values change its result very little. Linear regression minimises squared error, so an outlier drags a line too.
#
# ## A fair baseline
#
# A **baseline** is a forecast so simple that any useful model should beat it. It must follow the same rules as the model, and learn from the training rows only. The training mean, {{25.32 = train["tickets"].mean()}} tickets, is a fair baseline. The test mean, {{37.59 = arrived.mean()}}, is not: nobody knew it in April. Using knowledge that nobody had when the forecast was made is called **leakage**. R² compares you with the test mean, so it is no substitute for a baseline.

# %% [markdown]
# ### Your turn: the score to beat
#
# The desk has chosen the MAE as its measure. Write a function that gets two arrays of targets, for the training rows and the test rows. It picks the constant with the lowest MAE on the rows that it may learn from, and returns that constant's MAE on the test rows. Try it with `fair_baseline_mae(train["tickets"].to_numpy(), arrived)`.

# %% exercise="fair_baseline_mae"
def fair_baseline_mae(train_targets, test_targets):
    return ...
### BEGIN SOLUTION
def fair_baseline_mae(train_targets, test_targets):
    constant = np.median(train_targets)
    return np.mean(np.abs(test_targets - constant))
### END SOLUTION

# %% [markdown]
# Here is the whole report, with every forecast scored on the same test days.

# %% collapse=true
#@title Score two baselines and two forecasts
def report(predicted):
    return {
        "mean error": np.mean(arrived - predicted),
        "MAE": metrics.mean_absolute_error(arrived, predicted),
        "RMSE": metrics.root_mean_squared_error(arrived, predicted),
        "R²": metrics.r2_score(arrived, predicted),
    }


scoreboard = pd.DataFrame({
    "training mean": report(np.full(len(test), train["tickets"].mean())),
    "training median": report(np.full(len(test), train["tickets"].median())),
    "weekend line": report(weekend_line.predict(test[["is_weekend"]])),
    "four-week forecast": report(forecast),
}).T
scoreboard.round(2)

# %% [markdown]
# The constant with the lowest MAE on the training days comes a close second to the other one on the test days. Best in the past does not promise best in the future. Both constants run more than 12 tickets low, because May and June were far busier than the average training day.

# %% proof=true
assert np.isclose(fair_baseline_mae(train["tickets"], arrived), scoreboard.loc["training median", "MAE"])
assert 0 < scoreboard.loc["training median", "MAE"] - scoreboard.loc["training mean", "MAE"] < 0.5
assert (scoreboard["mean error"].iloc[:3] > 12).all()
assert mae(train["tickets"], train["tickets"].median()) < mae(train["tickets"], train["tickets"].mean())
assert scoreboard.loc["weekend line", "MAE"] - scoreboard.loc["weekend line", "mean error"] < 0.1
assert scoreboard.loc["weekend line", "RMSE"] < 1.15 * scoreboard.loc["weekend line", "MAE"]

# %% [markdown]
# ### Your turn: read the report
#
# The weekend line's mean error, {{12.45 = scoreboard.loc["weekend line", "mean error"]}}, is almost as large as its MAE, {{12.54 = scoreboard.loc["weekend line", "MAE"]}}. What does that tell you?
#
# - **a.** It misses about equally often each way, so the misses cancel.
# - **b.** It forecasts too many tickets, with hardly a miss the other way.
# - **c.** It is close on most days, with a few huge misses on the others.
# - **d.** It forecasts too few tickets, with hardly a miss the other way.

# %% exercise="lean_and_size"
lean_and_size = ...
### BEGIN SOLUTION
lean_and_size = "d"
### END SOLUTION

# %% proof=true
assert (arrived > weekend_line.predict(test[["is_weekend"]])).mean() > 0.9

# %% [markdown]
# ### Your turn: correct the record
#
# The manager still believes that the four-week forecast is "off by less than two tickets a day". In three or four sentences, say what is wrong with that, and how good the forecast really is. When you have written your answer, `hint("honest_summary")` shows the marking guide.

# %% [markdown] written="honest_summary"
# The figure of under two tickets is the mean error, in which high and low misses cancel: it only says that the forecast runs slightly low. On an average day in May and June the forecast missed by about 5 tickets, out of about 38, and on several days by more than 10. That is still a third of the error of a constant taken from the training days, which missed by about 15. Use the forecast, but plan for misses of that size.

# %% proof=true
assert [round(x) for x in (arrived.mean(), *scoreboard["MAE"].iloc[[0, 1, 3]])] == [38, 15, 15, 5]

# %% [markdown]
# ## Recap
#
# | Measure | It answers | Units | Beware |
# |---|---|---|---|
# | Mean error | Which way do we lean (the bias)? | the target's | Misses cancel. |
# | MAE | How large is the average miss? | the target's | One disaster can hide among good days. |
# | MSE | What does linear regression minimise? | the target's, squared | It is hard to picture. |
# | RMSE | How large, if big misses count extra? | the target's | One outlier can dominate it. |
# | R² | How much better than the mean? | none | It can be negative, or undefined. |
#
# - Quote an error with its units, the target's scale and a baseline from the training rows.
# - Squared error aims at the mean, and absolute error at the median.
# - Check that you have one residual for each row.
#
# Lesson 4 turns from a model's misses to its slopes, or weights, and what they do and do not mean.

# %% [markdown]
# **Test yourself.** In the course's practice notebook, `practice.ipynb`, `close_lesson(3)` asks five new questions on this lesson.

# %% [markdown]
# ## Further reading
#
# - [Measuring accuracy of point forecasts](https://openforecast.org/adam/errorMeasures.html), from a free textbook on forecasting, gives the RMSE and the MAE as formulas, and says how to choose between them.
# - [`r2_score`](https://scikit-learn.org/1.3/modules/generated/sklearn.metrics.r2_score.html), from an earlier version of scikit-learn, says what you get when R² is undefined, and how to turn that substitute off.

# %%
progress()
