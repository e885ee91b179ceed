# %% [markdown]
# # 1. What a line can predict
#
# A help desk has to plan tomorrow's shifts. How many tickets will come in? You will answer that with linear regression, starting from six taxi receipts.
#
# By the end you will be able to:
#
# - read a line as a prediction, and score it by its misses;
# - fit a model with scikit-learn, and test it on days that it has never seen;
# - find out from a model's misses what it does not know.
#
# *About 60 minutes. You need a little Python and school algebra.*

# %% [markdown]
# **How this works.** Run each cell in turn with Shift+Enter, starting with the folded setup cell below. At **Your turn**, replace each `...` with your own code, then run that cell and the check under it.
#
# If you are stuck, run `hint("name")` in a new cell, and after that `solution("name")`. The lesson carries on after a wrong or skipped answer. Some cells are folded so that they do not show an answer. Run folded code like any other cell, and click it if you want to read it.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

use_chart_style()

# %% [markdown]
# ## A line is a prediction
#
# You have six taxi receipts, each with a distance and a fare in dollars. What would a ride of some other length cost?

# %%
km = np.array([2, 3, 5, 6, 8, 10])
fare = np.array([7.50, 8.50, 12.50, 15.50, 19.00, 23.00])

fig, ax = plt.subplots()
ax.scatter(km, fare)
ax.set(xlabel="Distance (km)", ylabel="Fare ($)", title="Six receipts", xlim=(0, 11), ylim=(0, 25));

# %% [markdown]
# *Chart: six points rise almost in a straight line, from 7.50 dollars at 2 km to 23.00 dollars at 10 km.*
#
# The **target** is the thing to predict, such as the fare. A **feature** is a thing that you know and predict from, such as the distance. A line joins them with two numbers:
#
# $$\text{prediction} = \text{intercept} + \text{slope} \times \text{feature}$$
#
# The **intercept** is the prediction when the feature is 0: in a taxi, what you pay for getting in. The **slope**, also called a **weight**, is what one more unit of the feature adds to the prediction: in a taxi, the price of a kilometre. Books also call it a *coefficient*.

# %% [markdown]
# ### Your turn: use a line
#
# A friend guesses an intercept of 4 dollars and a slope of 1.8 dollars a kilometre. What fare does that guess predict for 12 km?

# %% exercise="fare_12km"
fare_12km = ...
### BEGIN SOLUTION
fare_12km = 4 + 1.8 * 12
### END SOLUTION

# %% [markdown]
# Is the guess any good? Compare it with the receipts. A **residual** is one miss: the actual value minus the predicted one.
#
# $$\text{residual} = \text{actual} - \text{predicted}$$
#
# If a ride cost 10 dollars and the line said 8, the residual is +2. If the line said 11, it is −1. A numpy **array** is a list of numbers that you can do arithmetic on. Here are the receipts again, as two arrays.

# %%
km = np.array([2, 3, 5, 6, 8, 10])
fare = np.array([7.50, 8.50, 12.50, 15.50, 19.00, 23.00])

# %% [markdown]
# ### Your turn: measure the misses
#
# Work out the six residuals of the guess 4 + 1.8 × km. Arithmetic on `km` and `fare` handles all six rides at once: `km * 2`, for example, doubles every distance.

# %% exercise="guess_residuals"
guess_residuals = ...
### BEGIN SOLUTION
guess_residuals = fare - (4 + 1.8 * km)
### END SOLUTION

# %% proof=true
assert (guess_residuals[:3] < 0).all() and (guess_residuals[3:] > 0).all()

# %% [markdown]
# **Linear regression** finds the line for you: it learns an intercept, and a slope for each feature, from the data. Its usual method is least squares. **Least squares** picks the intercept and slopes that make the sum of the squared residuals as small as it can be.
#
# > **Predict first.** Will the best line be steeper or flatter than your friend's guess?
#
# In scikit-learn you make a model and call `fit(features, target)`. In pandas, a table is called a **DataFrame**, and a single column is called a **Series**. The features go in as a DataFrame, picked out with two pairs of brackets. The target is a Series, picked out with one pair.

# %%
rides = pd.DataFrame({"km": km, "fare": fare})
taxi = LinearRegression().fit(rides[["km"]], rides["fare"])

print(f"fare = {taxi.intercept_:.2f} + {taxi.coef_[0]:.2f} × km")

# %% collapse=true
#@title Draw the best line beside the guess
fig, ax = plt.subplots()
ends = np.array([0, 11])
ax.scatter(km, fare, label="Receipts", zorder=3)
ax.plot(ends, taxi.intercept_ + taxi.coef_[0] * ends, color="C1", label="Least squares")
ax.plot(ends, 4 + 1.8 * ends, color="C2", linestyle="--", label="The guess")
ax.set(xlabel="Distance (km)", ylabel="Fare ($)", title="The best line is a little steeper")
ax.legend();

# %% [markdown]
# *Chart: both lines pass near all six receipts. The least-squares line starts lower than the guess and ends higher.*
#
# The best line is {{3.00 = taxi.intercept_}} + {{2.00 = taxi.coef_[0]}} × km. Its `predict` method takes a table of new rides, and gives a price for any distance.

# %%
taxi.predict(pd.DataFrame({"km": [12, 300]}))

# %% [markdown]
# ### Your turn: would you believe it?
#
# The line says {{27 = taxi.intercept_ + 12 * taxi.coef_[0]}} dollars for 12 km and {{603 = taxi.intercept_ + 300 * taxi.coef_[0]}} dollars for 300 km. What should you make of the second figure? Answer with a letter in quotes.
#
# - **a.** Trust it, since the line missed no receipt by much.
# - **b.** Doubt it until you have a few hundred receipts like these.
# - **c.** Doubt it, since no receipt comes anywhere near 300 km.
# - **d.** Lower it, since a line always overshoots far from the data.

# %% exercise="long_ride"
long_ride = ...
### BEGIN SOLUTION
long_ride = "c"
### END SOLUTION

# %% [markdown]
# ## One score for a line
#
# Now to the help desk. It belongs to a made-up garden shop, and the data is synthetic (from Nextia Learning, CC0). There is one row a day for two years. Here is the first week.

# %%
tickets = pd.read_csv("data/daily_tickets.csv", parse_dates=["date"])

week = tickets.head(7)
actual = week["tickets"]
weekend = week["is_weekend"]
week

# %% [markdown]
# To compare two lines, you need one number for each. The **mean squared error**, or **MSE**, squares every residual and averages the squares. Squaring stops misses above and below from cancelling, and makes a large miss count for much more than a small one. One **outlier**, a value that lies far from the others, can make up most of the MSE.
#
# Take the residuals +3 and −3. Their mean is 0, as if the line were perfect. Their squares are 9 and 9, so the MSE is 9. In Python, `x ** 2` squares each value of an array `x`, and `np.mean(x)` or `x.mean()` averages the values.
#
# On the receipts, the guess has an MSE of {{0.49 = np.mean((fare - 4 - 1.8 * km) ** 2)}} and the least-squares line {{0.17 = np.mean((fare - taxi.predict(rides[["km"]])) ** 2)}}.

# %% [markdown]
# ### Your turn: write the score
#
# Finish the function. It gets two arrays of the same length and returns one number. To try it, run `mse(fare, 4 + 1.8 * km)` in a new cell, and compare the result with the guess's MSE above. The check uses data of its own.

# %% exercise="mse"
def mse(actual, predicted):
    residuals = ...
    return ...
### BEGIN SOLUTION
def mse(actual, predicted):
    residuals = actual - predicted
    return np.mean(residuals**2)
### END SOLUTION

# %% [markdown]
# The simplest forecast is the same number every day: the week's mean, {{26 = actual.mean()}}. Its MSE is {{96.29 = ((actual - 26) ** 2).mean()}}. A line can do better by using `is_weekend`, which is 1 on Saturday and Sunday and 0 otherwise.
#
# > **Predict first.** To fit this week, should the slope be positive or negative? Roughly how large?
#
# Run the folded cell, then move the sliders until the MSE is as low as you can get it.

# %% collapse=true
#@title Draw the first week, with a slider for the intercept and one for the slope
def draw_week(ax, intercept=26, slope=0):
    predicted = intercept + slope * weekend
    score = ((actual - predicted) ** 2).mean()
    ax.vlines(week["weekday"], predicted, actual, color="grey", linestyle=":", label="Residual")
    ax.scatter(week["weekday"], actual, label="Actual", zorder=3)
    ax.step(week["weekday"], predicted, where="mid", color="C1", label="Predicted")
    ax.set(xlabel="Day of the first week", ylabel="Tickets a day", ylim=(-10, 50))
    ax.set_title(f"Intercept {intercept}, slope {slope}: MSE {score:.2f}")
    ax.legend(loc="lower left", ncols=3)


explore(draw_week, intercept=(20, 40, 1), slope=(-30, 10, 1))

# %% [markdown]
# *Chart: the seven days, each joined to its prediction by a dotted residual. A flat line at 26 lies below all five weekdays and far above both weekend days.*

# %% [markdown] fold="Show the lowest MSE"
# The lowest MSE is {{6.29 = ((actual - 32 + 21 * weekend) ** 2).mean()}}, at 32 − 21 × is_weekend. That line is just two means: {{32 = actual[weekend == 0].mean()}} tickets on weekdays and {{11 = actual[weekend == 1].mean()}} at the weekend. The slope is the step from one to the other.

# %% [markdown]
# ### Your turn: score another line
#
# A colleague prefers 33 − 22 × is_weekend. Work out its MSE on this week in code, from `actual` and `weekend`. Here and below, leave a number unrounded or round it to 2 decimals.

# %% exercise="mse_other"
mse_other = ...
### BEGIN SOLUTION
other_line = 33 - 22 * weekend
mse_other = ((actual - other_line) ** 2).mean()
### END SOLUTION

# %% proof=true
assert round(mse_other, 2) == 7.00
assert actual.tolist() == [33, 33, 29, 36, 29, 13, 9]
assert actual[weekend == 1].max() < 26 < actual[weekend == 0].min()

# %% [markdown]
# ### Your turn: let the computer search
#
# Fit a `LinearRegression` on the table `week` that predicts `tickets` from `is_weekend`.

# %% exercise="week_model"
week_model = ...
### BEGIN SOLUTION
week_model = LinearRegression().fit(week[["is_weekend"]], week["tickets"])
### END SOLUTION

# %% proof=true
assert np.allclose([week_model.intercept_, *week_model.coef_], [32, -21])

# %% [markdown]
# ## Test on days the model has not seen
#
# One week hides most of the story. Here are both years.

# %%
fig, ax = plt.subplots(figsize=(8, 3.5))
for flag, label, marker in [(0, "Weekday", "o"), (1, "Weekend", "^")]:
    group = tickets[tickets["is_weekend"] == flag]
    ax.scatter(group["date"], group["tickets"], s=9, marker=marker, label=label)
ax.set(xlabel="Date", ylabel="Tickets a day", title="Two years at the help desk")
ax.legend(markerscale=2);

# %% [markdown]
# *Chart: daily tickets peak in late spring, and again in December. Weekends run at about half the level of weekdays.*
#
# A model tends to look good on the days it learned from. So pretend that it is the evening of 30 April 2026. A model learns from the rows of its **training set**, and is scored on other rows that it has not seen, the **test set**. Here it learns from the past, and is scored on May and June.

# %% proof=true
levels = tickets.groupby("month")["tickets"].mean()
assert levels.idxmax() == 5 and levels[12] > max(levels[11], levels[1]) and levels[1] < levels.mean()
assert 0.4 < tickets.groupby("is_weekend")["tickets"].mean().pipe(lambda means: means[1] / means[0]) < 0.55

# %% [markdown]
# ### Your turn: hold back the future
#
# Keep the rows of `tickets` that the model may learn from: every day before `"2026-05-01"`, with all the columns. In pandas a condition in brackets picks rows: `rides[rides["km"] > 5]` keeps the longer taxi rides.

# %% exercise="past"
past = ...
### BEGIN SOLUTION
past = tickets[tickets["date"] < "2026-05-01"]
### END SOLUTION

# %% [markdown]
# From here on the two sets are called `train` and `test`. The folded cell makes them. Each is a table with the same columns as `tickets`.

# %% collapse=true
#@title Split the days into train and test
train, test = tickets.iloc[:-61], tickets.iloc[-61:]
print(len(train), "training days and", len(test), "test days")

# %% proof=true
assert train.equals(past) and len(train) == 669

# %% [markdown]
# The MSE is in squared tickets, which nobody can picture. Two relatives are in plain tickets:
#
# - The **RMSE**, or **root mean squared error**, is the square root of the MSE.
# - The **MAE**, or **mean absolute error**, is the average size of a residual, with its sign dropped.
#
# The residuals +1 and −7 have an MSE of 25, an RMSE of 5 and an MAE of 4. To drop the signs of a Series `x`, write `x.abs()`.

# %% [markdown]
# ### Your turn: score a baseline
#
# A **baseline** is a forecast so simple that any model ought to beat it. Forecast every test day with one constant, the mean of the training tickets. What is that baseline's MAE on the test days?

# %% exercise="constant_mae"
constant_mae = ...
### BEGIN SOLUTION
constant = train["tickets"].mean()
constant_mae = (test["tickets"] - constant).abs().mean()
### END SOLUTION

# %% [markdown]
# ## The season model
#
# A model may have many features, each with its own slope. The *season model* will know the month as well as the weekend. The month cannot go in as a number from 1 to 12, because one slope can only climb or fall all year, and the tickets do both.
#
# Instead, give each month its own dummy. A **dummy** is a column that is 1 for the rows of one category, and 0 for all others. May's dummy is 1 on the days of May and 0 on all others, so its slope moves the forecast for May alone. Making one dummy for each category is called **one-hot encoding**. Here is how `pd.get_dummies` does it for a column of shop sizes.

# %%
shops = pd.DataFrame({"staff": [4, 9, 6], "size": [1, 3, 2]})
pd.get_dummies(shops, columns=["size"], dtype=int)

# %% [markdown]
# ### Your turn: build the features
#
# Make the feature table of the days in `train`: `is_weekend`, and a dummy for each month. Other columns may say the same things in another way, but none may say anything more.

# %% exercise="season_features"
season_features = ...
### BEGIN SOLUTION
season_features = pd.get_dummies(train[["is_weekend", "month"]], columns=["month"], dtype=int)
### END SOLUTION

# %% [markdown]
# The test days need the same twelve columns, although they span just two months. So we add the dummies to the whole table, call that `data`, and split it again. May and June are its last 61 rows. The list `SEASON` names the model's features.

# %%
MONTHS = [f"month_{month}" for month in range(1, 13)]
SEASON = ["is_weekend", *MONTHS]

dummies = pd.get_dummies(tickets["month"], prefix="month", dtype=int)
data = tickets.join(dummies)
train, test = data.iloc[:-61], data.iloc[-61:]

# %% [markdown]
# ### Your turn: find the bug
#
# A colleague wrote this to get the season model's MAE on the test days. It runs, but its score is too good to be true. Fix it.

# %% exercise="season_mae"
model = LinearRegression().fit(data[SEASON], data["tickets"])
misses = test["tickets"] - model.predict(test[SEASON])
season_mae = misses.abs().mean()
### BEGIN SOLUTION
model = LinearRegression().fit(train[SEASON], train["tickets"])
misses = test["tickets"] - model.predict(test[SEASON])
season_mae = misses.abs().mean()
### END SOLUTION

# %% [markdown]
# The folded cell fits the season model without the bug, and calls it `season`.
#
# > **Predict first.** In May and June, will the season model's forecasts be too high, too low, or about right?

# %% collapse=true
#@title Fit the season model
season = LinearRegression().fit(train[SEASON], train["tickets"])

# %%
spring = data[data["date"] >= "2026-03-01"]

fig, ax = plt.subplots(figsize=(8, 3.5))
ax.axvspan(test["date"].min(), test["date"].max(), color="#f0f0f0", zorder=0, label="Test days")
ax.plot(spring["date"], spring["tickets"], "o", markersize=4, label="Actual")
ax.plot(spring["date"], season.predict(spring[SEASON]), label="Season model")
ax.set(xlabel="Date", ylabel="Tickets a day", title="March to June 2026", ylim=(0, 68))
ax.set_xticks(spring["date"][spring["date"].dt.day == 1])
ax.legend(ncols=3, loc="upper left");

# %% [markdown]
# *Chart: the model's line dips every weekend, as the tickets do. In May and June most of the actual weekdays lie above it.*

# %% proof=true
weekdays = test[test["is_weekend"] == 0]
assert (weekdays["tickets"] > season.predict(weekdays[SEASON])).mean() > 0.75

# %% [markdown]
# ## What the residuals know
#
# An MAE says how large the misses are. The **mean residual** averages the misses with their signs kept, so it says in which direction the model misses. A model's tendency to miss in one direction is called its **bias**. The residuals +2 and −2 have an MAE of 2 and no bias. The residuals +2 and +2 have the same MAE and a bias of +2: the forecast is too low every time. (Some books subtract the other way round, so check the sign when you read one.)
#
# pandas can take a mean for each group of rows. For example, `actual.groupby(weekend).mean()` gives the first week's two means, labelled 0 and 1. With a table, you can name the columns instead: `week.groupby("is_weekend")["tickets"].mean()` gives the same.

# %% [markdown]
# ### Your turn: which way does it miss?
#
# Find the mean residual of `season` on the test days, for each month. The answer is a Series of two values, labelled by the month numbers 5 and 6.

# %% exercise="by_month"
by_month = ...
### BEGIN SOLUTION
test_residuals = test["tickets"] - season.predict(test[SEASON])
by_month = test_residuals.groupby(test["month"]).mean()
### END SOLUTION

# %% proof=true
assert by_month.round(2).to_dict() == {5: 5.24, 6: 4.72}

# %% [markdown]
# Was that bad luck, or was there a warning? Take the same view of the training days, month by month.

# %% collapse=true
#@title A helper that draws the mean residual of each training month
def monthly_residuals(fitted, columns):
    residuals = train["tickets"] - fitted.predict(train[columns])
    return residuals.groupby(train["date"].dt.strftime("%Y-%m")).mean()


def draw_monthly(means, title):
    _, ax = plt.subplots(figsize=(8, 3.2))
    ax.bar(means.index, means, color=np.where(means < 0, "C0", "C1"))
    ax.axhline(0, color="black", linewidth=0.8)
    ax.set(xlabel="Training month", ylabel="Mean residual (tickets a day)", title=title)
    ax.set(xticks=means.index[::3], ylim=(-3.6, 3.6))

# %%
before = monthly_residuals(season, SEASON)
draw_monthly(before, "Season model")

# %% [markdown]
# *Chart: ten bars below zero, from −{{3.18 = -before.iloc[:10].min()}} to −{{1.47 = -before.iloc[:10].max()}}. May and June 2025 sit at zero. Then come ten bars above zero, from {{+1.47 = before.iloc[12:].min()}} to {{+3.18 = before.iloc[12:].max()}}, mirroring the first ten.*

# %% proof=true
assert np.allclose(before.iloc[10:12], 0) and np.allclose(before.iloc[:10], -before.iloc[12:], atol=0.3)

# %% [markdown]
# ### Your turn: read the pattern
#
# What best explains these bars?
#
# - **a.** The model needs more detail about the time of year.
# - **b.** The shop is getting busier, and the model cannot see it.
# - **c.** Ticket counts are noisy, and this is what noise looks like.
# - **d.** The slope for `is_weekend` is too small.

# %% exercise="pattern"
pattern = ...
### BEGIN SOLUTION
pattern = "b"
### END SOLUTION

# %% [markdown] fold="Show why the bars mirror each other"
# The model has one level for July, but it saw two Julys. Suppose that the first had 20 tickets a day and the second 26. Least squares puts the level halfway, at 23. The first July then has a mean residual of −3, and the second +3. The same happens to every month that the model saw twice.
#
# May and June sit at zero only because the model saw each of them once, so their dummies could match that year exactly. On the test days, those two levels are a whole year out of date.

# %% [markdown]
# Before you improve the model, try a forecast with no model at all: next Monday will be like the last four Mondays, and so on for each day of the week. A **moving average** is the mean of a fixed number of the latest values. Here you take one for each day of the week.

# %% [markdown]
# ### Your turn: a forecast without a model
#
# Write `recent_means`. It gets a table like `tickets`, oldest day first. It returns the mean tickets of each `weekday` over the table's last four weeks, as a Series labelled `Mon`, `Tue` and so on, in any order.
#
# `.head(7)` gave us the first 7 rows of a table, and `.tail(7)` gives the last 7. To try your function, run `recent_means(train)` in a new cell.

# %% exercise="recent_means"
def recent_means(history):
    return ...
### BEGIN SOLUTION
def recent_means(history):
    return history.tail(28).groupby("weekday")["tickets"].mean()
### END SOLUTION

# %% proof=true
simple = test["tickets"] - test["weekday"].map(recent_means(train))
assert (round(simple.abs().mean(), 2), round(simple.mean(), 2)) == (5.08, 1.65)
assert simple.abs().mean() < season_mae
assert abs(train["tickets"].tail(28).mean() - test["tickets"].mean()) < 2

# %% [markdown]
# Given the training days, that forecast has a test MAE of {{5.08 = (test["tickets"] - test["weekday"].map(recent_means(train))).abs().mean()}} and a mean residual of {{+1.65 = (test["tickets"] - test["weekday"].map(recent_means(train))).mean()}}. It beats the season model, because it knows how busy the shop is *now*, and May and June turned out much like April. Always try a simple rule beside your model.
#
# ## The trend model
#
# A model knows only what its columns tell it. So give it a clock: `days`, the number of days since 1 July 2024. With a slope for `days`, the forecast can rise or fall steadily over time. A long-term rise or fall is called a **trend**.

# %%
data = data.assign(days=(data["date"] - data["date"].min()).dt.days)
train, test = data.iloc[:-61], data.iloc[-61:]

# %% [markdown]
# ### Your turn: build the model
#
# Fit a model that predicts `tickets` from the columns in `SEASON` and `days`. Choose its rows so that May and June remain a fair test. In Python, `+` joins two lists into a new one: `["a", "b"] + ["c"]`.

# %% exercise="trend_model"
trend_model = ...
### BEGIN SOLUTION
trend_model = LinearRegression().fit(train[[*SEASON, "days"]], train["tickets"])
### END SOLUTION

# %% [markdown]
# The first folded cell makes a helper, `evaluate`, which fits a model on the columns that you name and scores it. That way every model is treated alike. The second fits the trend model as `trend`, and lists its columns in `TREND`. The constant is a model too: its only feature never changes.
#
# > **Predict first.** The trend should lower the test MAE. What will it do to the mean test residual?

# %% collapse=true
#@title A helper that fits a model and scores it
def evaluate(columns, learn_from=train, test_on=test):
    fitted = LinearRegression().fit(learn_from[columns], learn_from["tickets"])
    scores = {}
    for name, rows in [("train", learn_from), ("test", test_on)]:
        residuals = rows["tickets"] - fitted.predict(rows[columns])
        scores[f"{name} MAE"] = residuals.abs().mean()
        scores[f"{name} RMSE"] = (residuals**2).mean() ** 0.5
    return fitted, {**scores, "mean test residual": residuals.mean()}

# %% collapse=true
#@title Fit the trend model
SEASON = ["is_weekend", *MONTHS]  # Afresh, in case your answer added to it.
TREND = [*SEASON, "days"]
trend = LinearRegression().fit(train[TREND], train["tickets"])

# %%
table = pd.DataFrame({
    "constant": evaluate(["one"], train.assign(one=1), test.assign(one=1))[1],
    "weekend": evaluate(["is_weekend"])[1],
    "season": evaluate(SEASON)[1],
    "trend": evaluate(TREND)[1],
}).T
table.round(2)

# %% proof=true
published = [
    [8.52, 10.43, 14.95, 17.27, 12.27],
    [5.86, 7.33, 12.54, 14.08, 12.45],
    [4.41, 5.64, 6.45, 8.19, 4.98],
    [4.09, 5.22, 5.01, 6.52, 0.54],
]
assert np.allclose(table, published, rtol=0, atol=0.00505)
assert round(train["tickets"].mean(), 2) == 25.32
two_levels = evaluate(["is_weekend"])[0]
assert (round(two_levels.intercept_, 2), round(two_levels.coef_[0], 2)) == (29.99, -16.45)

# %% [markdown]
# Each added idea lowers the test MAE, down to {{5.01 = table.loc["trend"]["test MAE"]}} tickets. The trend also removes most of the bias: the mean test residual falls from {{+4.98 = table.loc["season", "mean test residual"]}} to {{+0.54 = table.loc["trend"]["mean test residual"]}}. Has the pattern gone as well?

# %%
after = monthly_residuals(trend, TREND)
draw_monthly(after, "Trend model")

# %% [markdown]
# *Chart: on the same scale as before, the bars are much shorter and fall on both sides of zero in both years. The two Julys have shrunk to {{−0.96 = after["2024-07"]}} and {{+0.96 = after["2025-07"]}}.*
#
# Each feature's slope is in `coef_`, in the order of the columns. A single month's slope means nothing here. Every day is in exactly one month, so you could add 10 to all twelve slopes, take 10 off the intercept, and get the same predictions. The **dummy variable trap** is that a model with an intercept and a dummy for every category has many sets of slopes that predict the same. The differences between months still have a meaning, and so do the slopes of `is_weekend` and `days`.

# %% proof=true
assert after.abs().max() < before.abs().max() / 2 and all(year.max() > 0.5 > -0.5 > year.min() for year in (after.iloc[:10], after.iloc[12:]))

# %%
slopes = pd.Series(trend.coef_, index=TREND)
slopes[["is_weekend", "days"]].round(4)

# %% [markdown]
# ### Your turn: read a slope
#
# Take two days that are a year apart and otherwise alike. How many more tickets does the trend model expect on the later one? Use `slopes`, and a year of 365 days. Keep at least 2 decimals.

# %% exercise="yearly_growth"
yearly_growth = ...
### BEGIN SOLUTION
yearly_growth = slopes["days"] * 365
### END SOLUTION

# %% proof=true
assert round(slopes["days"], 4) == 0.0122 and round(yearly_growth, 1) == 4.4

# %% [markdown] fold="Show the yearly growth"
# The model expects about {{4.4 = slopes["days"] * 365}} more tickets a day than on the same kind of day a year before.

# %% [markdown]
# Two cautions. The model assumes that this growth goes on for ever. Predicting beyond the range of the training data, as for the 300 km taxi ride, is called **extrapolation**. And we chose the trend *after* looking at May and June, so they are no longer a clean test. Lesson 6 shows how to keep one.
#
# ## The random-split trap
#
# Many tutorials pick the test rows at random. Try that on the season model, which you know is missing something.
#
# > **Predict first.** With 61 random test days, will its MAE be higher or lower than it was on May and June?

# %%
def random_split_scores(seed):
    drawn = data.sample(n=61, random_state=seed)
    return evaluate(SEASON, learn_from=data.drop(drawn.index), test_on=drawn)[1]


pd.Series(random_split_scores(seed=0)).round(2)

# %% [markdown]
# The test MAE drops to {{4.38 = random_split_scores(0)["test MAE"]}} and the mean residual to {{−1.10 = random_split_scores(0)["mean test residual"]}}. The flaw has vanished from view. Was that a lucky draw?

# %%
random_maes = [random_split_scores(seed)["test MAE"] for seed in range(200)]

fig, ax = plt.subplots(figsize=(7, 3))
ax.hist(random_maes, bins=20, label="200 random splits")
ax.axvline(table.loc["season", "test MAE"], color="C1", linewidth=2, label="Split by time")
ax.set(xlabel="Test MAE of the season model (tickets a day)", ylabel="Number of splits")
ax.legend(loc="upper center", bbox_to_anchor=(0.72, 1));

# %% [markdown]
# *Chart: the 200 random splits give MAEs from {{3.50 = min(random_maes)}} to {{5.77 = max(random_maes)}}. The split by time stands alone, to the right of them all.*

# %% proof=true
assert max(random_maes) < season_mae

# %% [markdown]
# ### Your turn: which score do you report?
#
# The manager asks how far off the season model will be next month. Which score is the better guide, and why?
#
# - **a.** The split by time, because its test set holds more days.
# - **b.** The mean of the 200 random splits, because luck averages out.
# - **c.** The random split, because a random sample is unbiased.
# - **d.** The split by time, because the model never saw a later day.

# %% exercise="which_split"
which_split = ...
### BEGIN SOLUTION
which_split = "d"
### END SOLUTION

# %% [markdown] fold="Show why the two splits disagree"
# Say that a random split picks 12 May 2026 as a test day. The model has probably learned from 11 May and 13 May, and from most of June. So it already knows something about how busy that spring was. A real forecast never has that help. When a model learns from something that it could not have known in time, that is called **data leakage**.
#
# Random test days also come from both years. The season model is too high in the first year and too low in the second, so these misses largely cancel in the mean residual. A split by time tests only the latest days, as real use will.

# %% [markdown]
# ### Your turn: advise the manager
#
# In three or four sentences: which forecast should the help desk use for July, how far off should it expect to be, and what could make the forecast fail? No check can mark this one. When you have written it, `hint("advice")` shows the marking guide.

# %% [markdown] written="advice"
# Use the trend model. On May and June it missed by about 5 tickets on an average day, against about 6.5 for the season model, and it hardly ran low at all. The four-week means did almost as well, so keep them as a cross-check. The model assumes that the shop keeps growing at the same pace, and we chose it after seeing the test months, so July may be somewhat worse.

# %% [markdown]
# ## Recap
#
# - A line predicts intercept + slope × feature. Least squares picks the line with the lowest MSE.
# - Score a model on rows that it has not seen, beside a simple baseline. To forecast, split by time.
# - A pattern in the residuals is something that no column has told the model.
#
# A line is the right tool when the target is a number, the features' effects add up, and you want to explain each prediction. It has four limits:
#
# 1. **Curves.** It bends only if you give it columns that bend, such as the month dummies.
# 2. **Interactions.** It takes the same number of tickets off every weekend, in busy May as in quiet January.
# 3. **Values outside the data.** It prices a 300 km ride, and gives no warning.
# 4. **Large misses.** Residuals are squared, so one very unusual day, an **outlier**, can pull the whole line.
#
# In lesson 2 you see how `fit` works, and fit a line yourself.

# %% [markdown]
# **Test yourself.** In the course's practice notebook, `practice.ipynb`, `close_lesson(1)` asks five new questions on this lesson.

# %% [markdown]
# ## Further reading
#
# - [Evaluating point forecast accuracy](https://otexts.com/fpp3/accuracy.html), from the free textbook *Forecasting: Principles and Practice*, says why a forecast needs a test set, and how large to make one. Its code is in R, but you can follow the text without it.
# - [In Depth: Linear Regression](http://nbviewer.jupyter.org/github/jakevdp/PythonDataScienceHandbook/blob/master/notebooks/05.06-Linear-Regression.ipynb), from Jake VanderPlas's *Python Data Science Handbook*, fits lines with the same `LinearRegression`, and goes on to patterns that are not straight.

# %%
progress()
