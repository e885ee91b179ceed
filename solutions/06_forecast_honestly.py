# %% [markdown]
# # 6. Forecast honestly
#
# On the last evening of each month, a help desk fixes next month's staff schedule. The manager wants three things from you: a forecast, how far off it may be, and how many agents to book.
#
# By the end you will be able to:
#
# - choose a forecast by backtesting, and keep the future out of it;
# - put an interval round a forecast, and measure how often it holds;
# - turn a forecast into a plan, with a fallback for when the world changes.
#
# *About 60 minutes. Builds on lessons 1 and 3.*

# %% [markdown]
# **How this works.** Run each cell in turn with Shift+Enter, starting with the folded setup cell below. At **Your turn**, replace each `...` with your own code, then run that cell and the check under it.
#
# If you are stuck, run `hint("name")` in a new cell, and after that `solution("name")`. Leave numbers unrounded, or round them to 2 decimals.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split

use_chart_style()

# %% [markdown]
# The help desk belongs to a made-up garden shop, and the data is synthetic (from Nextia Learning, CC0): one row a day, from July 2024 to June 2026.
#
# The *season model* knows `is_weekend` and has a 0/1 column for each month. The *trend model* also has `days`, the days since the first row. `SEASON` and `TREND` list their columns.

# %%
daily = pd.read_csv("data/daily_tickets.csv", parse_dates=["date"])
dummies = pd.get_dummies(daily["month"], prefix="month", dtype=int)
all_days = daily.assign(period=daily["date"].dt.strftime("%Y-%m"), days=daily.index).join(dummies)

SEASON = ["is_weekend", *dummies.columns]
TREND = [*SEASON, "days"]
all_days[["date", "period", "weekday", "is_weekend", "days", "tickets"]].head(3)

# %% [markdown]
# ## Seal the test
#
# Try ten models on the same days and keep the best, and its score is partly luck. So give the days three jobs. Models learn from *training* days. You choose between them on *validation* days. The *test* days stay sealed until every choice is made, and are opened once. A **validation set** is the rows that you keep out of both training and the final test, to choose between models.

# %% [markdown]
# ### Your turn: find the bug
#
# `hold_out` gets a table, oldest day first. It should return two tables: the rows to learn from, then `n_days` rows that test a forecast fairly. The sizes are right, but something else is not. Fix it.
#
# To see what it does, run `hold_out(all_days, 5)[1]` in a new cell. You may keep `train_test_split`, or take rows by position: `table.iloc[:3]` is the first three rows, and `table.iloc[3:]` is the rest.

# %% exercise="hold_out"
def hold_out(table, n_days):
    learn_from, held_out = train_test_split(table, test_size=n_days, random_state=0)
    return learn_from, held_out
### BEGIN SOLUTION
def hold_out(table, n_days):
    return table.iloc[:-n_days], table.iloc[-n_days:]
### END SOLUTION

# %% [markdown]
# We seal May and June 2026, and call the rest `known`. Where should validation start?
#
# Suppose that June 2025 was busier than July 2024. Has the shop grown, or is June always the busier month? A model that has seen each month only once can hardly tell. Now let it see July 2025 too. The two Julys share a season, so a difference between them points to growth. August 2025 is the first month that can be forecast with two Julys in hand, so validation starts there.
#
# If you did lesson 1, you have seen the sealed months, and the idea of a trend came from them. For you this is a rehearsal: at work, seal the test before you look at anything.

# %%
known = all_days[all_days["period"] < "2026-05"].copy()
validation = known[known["period"] >= "2025-08"].copy()
VALIDATION_MONTHS = list(validation["period"].unique())

print(len(validation), "validation days in", len(VALIDATION_MONTHS), "months")

# %% [markdown]
# ## Set the bar
#
# A **baseline** is a simple forecast that a model has to beat. A *seasonal naive* baseline copies the matching day of an earlier week or year. We score forecasts by the **MAE** (mean absolute error), the average size of a residual, where residual = actual − predicted.

# %% [markdown]
# ### Your turn: the same day last year
#
# Forecast each day by copying the count from *the same day of the week*, as near to a year earlier as you can get. What is that forecast's MAE on the validation days?
#
# `known["tickets"].shift(n)` gives each row the count from `n` rows before it. For example, a shift of 1 turns 20, 30, 25 into NaN, 20, 30. NaN marks a missing value: the first row has no row before it.

# %% exercise="last_year_mae"
a_year_ago = ...
last_year_mae = ...
### BEGIN SOLUTION
a_year_ago = known["tickets"].shift(52 * 7)
last_year_mae = (validation["tickets"] - a_year_ago).abs().mean()
### END SOLUTION

# %% [markdown]
# ## Replay the past
#
# One split gives one score, which may be luck. A **rolling-origin backtest** replays the real job from many past dates, each time learning from the days before and forecasting the days after. Stand at the end of a month, the *origin*. Learn from all that was known then, forecast the next month, and move on. This is also called *time series cross-validation*.

# %% collapse=true
#@title A picture of the backtest
fig, ax = plt.subplots(figsize=(7, 3))
first_days = validation.groupby("period")["days"].min()
ax.barh(first_days.index, first_days, color="#c8c8c8", label="Learn")
ax.barh(first_days.index, validation.groupby("period").size(), left=first_days, label="Forecast")
ax.axvspan(len(known), len(all_days), facecolor="white", edgecolor="C1", hatch="//", label="Sealed")
ax.set(xlabel="Days since 1 July 2024", ylabel="Month forecast", ylim=(8.6, -0.6))
ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3)
ax.grid(False)

# %% [markdown]
# *Chart: nine bars form a staircase. Each learns from the first day up to its origin, then forecasts one month. None enters the sealed days.*

# %% [markdown]
# ### Your turn: one step of the backtest
#
# `backtest_month` gets a table like `known`, and a month as the `period` column writes it, such as `"2025-11"`. The table may run on past that month.
#
# Return the forecasts for that month's days, in order, that a `LinearRegression` on the `TREND` columns would have made on the evening before the month began.
#
# Months written this way sort in time order, so you can compare them as you would numbers. Try your function with `backtest_month(known, "2025-11")`.

# %% exercise="backtest_month"
def backtest_month(table, month):
    return ...
### BEGIN SOLUTION
def backtest_month(table, month):
    history = table[table["period"] < month]
    future = table[table["period"] == month]
    return LinearRegression().fit(history[TREND], history["tickets"]).predict(future[TREND])
### END SOLUTION

# %% [markdown]
# From here on, every forecast is a function of the `history` and of the `future` days, and returns a number for each future day. The next two cells are folded, because they hold answers to the exercises above. Run them to get four tools:
#
# - `regression(columns)` makes such a function from a `LinearRegression` on those columns.
# - `last_year` is the baseline that you scored.
# - `four_weeks` is a second baseline. It expects each Monday to be like the mean of the last four Mondays, and so on.
# - `backtest(forecast)` runs a forecast for each validation month in turn, and returns those days with a `forecast` and a `residual` column. It takes `tickets` out of `future`, so that no forecast can read its own answer there.

# %% collapse=true
#@title The backtest, and a forecast by regression
def backtest(forecast, table=known, months=VALIDATION_MONTHS):
    pieces = []
    for month in months:
        history, future = table[table["period"] < month], table[table["period"] == month]
        pieces.append(forecast(history, future.drop(columns="tickets")))
    rows = table[table["period"].isin(months)].assign(forecast=np.concatenate(pieces))
    return rows.assign(residual=rows["tickets"] - rows["forecast"])


def regression(columns):
    def forecast(history, future):
        return LinearRegression().fit(history[columns], history["tickets"]).predict(future[columns])
    return forecast

# %% collapse=true
#@title The two baselines
def last_year(history, future):
    return history.set_index("days")["tickets"].loc[future["days"] - 364]


def four_weeks(history, future):
    return future["weekday"].map(history.tail(28).groupby("weekday")["tickets"].mean())

# %% [markdown]
# > **Predict first.** Will the trend model beat both baselines on average? Will it be best in every month?

# %%
replay = backtest(regression(TREND))

# %%
misses = pd.DataFrame({
    "last year": backtest(last_year)["residual"],
    "four weeks": backtest(four_weeks)["residual"],
    "season": backtest(regression(SEASON))["residual"],
    "trend": replay["residual"],
}).abs()
scores = misses.groupby(validation["period"]).mean()
pd.concat([scores, misses.mean().to_frame("all days").T]).round(2)

# %% [markdown]
# The trend model wins, with an MAE of {{4.23 = misses["trend"].mean()}} tickets against {{6.29 = misses["four weeks"].mean()}} for the better baseline. It is best in {{8 = (scores.idxmin(axis=1) == "trend").sum()}} months of the nine. Validating on August alone would have picked the season model.
#
# The table `replay` keeps the trend model's `forecast` and `residual` for every validation day. You will need it again.

# %% proof=true
assert misses.mean().idxmin() == "trend" and scores.loc["2025-08"].idxmin() == "season"
assert misses["four weeks"].mean() < misses["last year"].mean()
assert np.isclose(last_year_mae, misses["last year"].mean())
assert np.allclose(backtest_month(known, "2025-11"), replay["forecast"][replay["period"] == "2025-11"])

# %% [markdown]
# ## Leakage
#
# A colleague adds a feature, the mean of the latest seven days' tickets, and the backtest improves. `rolling(7).mean()` averages each row with the six before it.

# %%
def mae_with(feature):
    table = known.assign(level=feature).dropna(subset="level")
    return backtest(regression([*TREND, "level"]), table)["residual"].abs().mean()


print(f"MAE with the new feature: {mae_with(known['tickets'].rolling(7).mean()):.2f}")

# %% [markdown]
# This is **leakage**: a feature holds something that nobody could know when the forecast is made. Here, one of the seven counts in Friday's feature is Friday's own, the very number that we are trying to forecast. The backtest cannot protect you, because the column was built before the rows were split. Ask of every feature: *on what day would I have this number?*

# %% [markdown]
# ### Your turn: stop the leak
#
# `recent_level` gets a Series of daily counts. The forecast for a day is made `lead` days before it, after closing time. So with `lead=1`, yesterday's count is the newest that you have. With `lead=3`, Friday's forecast is made on Tuesday evening.
#
# Fix it to return, for every day, the mean of the seven newest counts that were known then. The first few days may stay NaN. Try it with `recent_level(known["tickets"], 3).head(12)`.

# %% exercise="recent_level"
def recent_level(counts, lead):
    return counts.rolling(7).mean()
### BEGIN SOLUTION
def recent_level(counts, lead):
    return counts.shift(lead).rolling(7).mean()
### END SOLUTION

# %% [markdown]
# Without the leak, and with a lead of one day, the feature gives an MAE of {{4.25 = mae_with(recent_level(known["tickets"], 1))}}. The whole gain was the leak. And even that lead is too short for a schedule that is fixed up to 31 days ahead. We leave the feature out.
#
# ## Impossible forecasts
#
# A line does not know that it is counting. Here is one that learns from the eight weeks up to the end of January, as the Christmas rush fades, and forecasts the next two months.

# %% proof=true
assert mae_with(known["tickets"].rolling(7).mean()) < misses["trend"].mean() < mae_with(recent_level(known["tickets"], 1))

# %%
winter = known[known["period"] <= "2026-01"].tail(56)
spring = known[known["period"].isin(["2026-02", "2026-03"])]

hasty = regression(["is_weekend", "days"])(winter, spring)
spring[["date", "weekday", "tickets"]].assign(forecast=hasty).nsmallest(3, "forecast").round({"forecast": 1})

# %% [markdown]
# It forecasts a negative count on {{6 = (hasty < 0).sum()}} days. `np.maximum(forecast, 0)` puts a floor under a forecast, and since no count is negative, that can only shrink a miss. But treat it as an alarm too: this model has followed a short-lived slope far beyond its data. Going beyond the data is called **extrapolation**.
#
# ## How far off might it be?
#
# A **prediction interval** is a range that should hold a single actual value, such as one day's count, a stated share of the time, say 80%. The backtest's residuals show how far real forecasts have missed, so build the interval from them. If most residuals lay between −3 and +4, a forecast of 30 would get the interval from 27 to 34.

# %% proof=true
assert winter["tickets"].head(28).mean() > winter["tickets"].tail(28).mean()
assert (spring["tickets"] - np.maximum(hasty, 0)).mean() > 10

# %% [markdown]
# ### Your turn: the middle 80%
#
# Find the two values between which the middle 80% of `replay["residual"]` lie, the lower one first. A **quantile** is the value that has a given share of the data below it: `some_series.quantile(1 / 4)` has a quarter of the series below it. For several quantiles at once, give it a list.

# %% exercise="interval_ends"
interval_ends = ...
### BEGIN SOLUTION
interval_ends = replay["residual"].quantile([0.1, 0.9])
### END SOLUTION

# %% [markdown]
# Add those two to a forecast, and you have its interval. We call them `below` and `above`.
#
# Another question is how well we know the *mean* for days of this kind. A **confidence interval** is a range for an unknown number, such as a mean, made by a method that catches the true value in a stated share of samples. "How busy is a Wednesday in May, on average?" calls for a confidence interval. "How busy will Wednesday 13 May be?" calls for a prediction interval.
#
# To get a confidence interval, refit the model many times on days drawn at random from `known`, with repeats allowed, and watch its forecast for one Wednesday in May move. A **bootstrap** measures how uncertain an estimate is by working it out again on many random draws of the rows, with repeats allowed. It treats the days as independent, so it comes out too narrow if neighbouring days tend to miss in the same direction.

# %% collapse=true
#@title Our own copy of the two ends
def middle_80(values):
    return np.percentile(values, [10, 90])


below, above = middle_80(replay["residual"])

# %% proof=true
in_training = known["tickets"] - regression(TREND)(known, known)
assert np.ptp(np.percentile(in_training, [10, 90])) < above - below

# %%
X, y = known[TREND].to_numpy(), known["tickets"].to_numpy()
wednesday = all_days.loc[all_days["date"] == "2026-05-13", TREND].to_numpy()
point = LinearRegression().fit(X, y).predict(wednesday)[0]

draws = np.random.default_rng(0).integers(len(y), size=(200, len(y)))
refits = [LinearRegression().fit(X[rows], y[rows]).predict(wednesday)[0] for rows in draws]

print("80% confidence interval:", middle_80(refits).round(1))
print("80% prediction interval:", np.round([point + below, point + above], 1))

# %% proof=true
for seed in range(20):
    picks = np.random.default_rng(seed).integers(len(y), size=(100, len(y)))
    means = [wednesday[0] @ np.linalg.lstsq(X[p].T @ X[p], X[p].T @ y[p])[0] for p in picks]
    assert np.ptp(np.percentile(means, [10, 90])) < (above - below) / 3

# %% [markdown]
# ### Your turn: which interval?
#
# Suppose that the model is right, and that you had a hundred times as many days to learn from. What would become of the two intervals?
#
# - **a.** Both would shrink almost to a point.
# - **b.** The confidence interval would; the prediction interval would stay wide.
# - **c.** The prediction interval would; the confidence interval would stay wide.
# - **d.** Neither would change much, since both are set at 80%.

# %% exercise="two_intervals"
two_intervals = ...
### BEGIN SOLUTION
two_intervals = "b"
### END SOLUTION

# %% [markdown]
# ## From forecast to schedule
#
# One agent handles 6 tickets a day. A ticket left unanswered costs the shop 4 dollars in goodwill: the *short cost*. Room for a ticket that never comes costs 1 dollar in wages: the *spare cost*. So it may pay to book for the forecast plus a *margin*.
#
# > **Predict first.** Which margin is cheapest: none, a few tickets, or enough for the worst day? What if both mistakes cost the same?

# %%
def daily_cost(agents, actual, short_cost=4, spare_cost=1):
    short = actual - 6 * agents
    return np.where(short > 0, short_cost * short, spare_cost * -short).mean()

# %% collapse=true
#@title The cost of each margin on the validation days
def margin_costs(margins, short_cost):
    plans = (np.rint((replay["forecast"] + margin) / 6) for margin in margins)
    return [daily_cost(agents, replay["tickets"], short_cost) for agents in plans]


def draw_costs(ax, short_cost=4):
    margins = np.arange(-4, 15)
    costs = margin_costs(margins, short_cost)
    best = margins[np.argmin(costs)]
    ax.plot(margins, costs, "o-", markersize=4, label="Cost of the schedule")
    ax.axvline(best, color="C1", linestyle="--", label="Cheapest")
    ax.set(xlabel="Margin (tickets a day)", ylabel="Mean cost ($ a day)", xticks=margins[::2])
    ax.set_title(f"A missed ticket costs {short_cost}, a spare place 1: best margin {best}")
    ax.set_ylim(bottom=0)
    ax.legend(loc="lower right")


explore(draw_costs, short_cost=(1, 12, 1))

# %% [markdown]
# *Chart: the cost forms a valley. It is {{10.67 = margin_costs([0], 4)[0]}} dollars a day with no margin, and lowest, at {{8.01 = min(margin_costs(range(-4, 15), 4))}}, with a margin of {{5 = np.argmin(margin_costs(range(-4, 15), 4)) - 4}} tickets.*
#
# Why is the bottom there? Ask whether room for *one more ticket* is worth having. It saves 4 dollars on a day when you are short, and wastes 1 dollar on any other day. Over ten days:
#
# | You are short on | The extra room saves | It wastes | So |
# |---|---|---|---|
# | 5 days of the 10 | 5 × 4 = 20 | 5 × 1 = 5 | add it |
# | 2 days of the 10 | 2 × 4 = 8 | 8 × 1 = 8 | it makes no difference |
# | 1 day of the 10 | 1 × 4 = 4 | 9 × 1 = 9 | leave it out |
#
# So raise the margin until you are short on just 2 days in 10. You are short when the residual is larger than the margin. The best margin therefore has 80% of the residuals below it: it is their quantile at the level 4 / (4 + 1). For any two costs, the level is
#
# $$\frac{\text{short cost}}{\text{short cost} + \text{spare cost}}$$
#
# With equal costs the level is one half, and the margin is the median residual. This is known as the *newsvendor problem*, and the level as the *critical ratio*.
#
# Here the rule gives a margin of {{3.9 = replay["residual"].quantile(0.8)}} tickets. That is close to the bottom of the valley, but not exactly on it, since agents come whole and we have a limited number of days.

# %% proof=true
for cost in range(1, 13):
    by_rule = margin_costs([replay["residual"].quantile(cost / (cost + 1))], cost)[0]
    assert by_rule < 1.1 * min(margin_costs(range(-4, 15), cost)), cost

# %% [markdown]
# ### Your turn: book the agents
#
# Write `plan_agents`. It gets an array of forecasts, an array of past residuals and the two costs. It returns the number of agents for each forecast.
#
# Add the margin that the costs call for, allow 6 tickets an agent, and round to the nearest whole agent. Whatever the forecast says, at least one agent must come in. An array has no `.quantile`, so use `np.quantile(values, level)`. `np.round(values)` rounds each value.
#
# Try it with `plan_agents(np.array([2, 20, 40]), replay["residual"].to_numpy(), 4, 1)`.

# %% exercise="plan_agents"
def plan_agents(forecasts, residuals, short_cost, spare_cost):
    return ...
### BEGIN SOLUTION
def plan_agents(forecasts, residuals, short_cost, spare_cost):
    level = short_cost / (short_cost + spare_cost)
    margin = np.quantile(residuals, level)
    return np.maximum(np.round((forecasts + margin) / 6), 1)
### END SOLUTION

# %% [markdown]
# ## Open the test, once
#
# The model, the interval and the margin are now fixed, and none was tuned on May or June. Run the same monthly routine on those two months.
#
# > **Predict first.** On how many of the 61 days will the 80% interval hold?

# %%
sealed = backtest(regression(TREND), all_days, ["2026-05", "2026-06"])
test = sealed.assign(low=sealed["forecast"] + below, high=sealed["forecast"] + above)

print(f"Test MAE: {test['residual'].abs().mean():.2f} tickets a day")

# %% [markdown]
# ### Your turn: measure the promise
#
# An interval's **coverage** is the share of cases, such as days, in which the actual value lies inside it. Find the coverage of the interval from `low` to `high` in the table `test`, as a number between 0 and 1.
#
# `some_series.between(a, b)` is True for each row that lies from `a` to `b`. The ends may be numbers or columns.

# %% exercise="measured_coverage"
measured_coverage = ...
### BEGIN SOLUTION
measured_coverage = test["tickets"].between(test["low"], test["high"]).mean()
### END SOLUTION

# %% proof=true
from math import comb

this_bad = sum(comb(61, k) * 0.8**k * 0.2 ** (61 - k) for k in range(round(61 * measured_coverage) + 1))
assert round(1 / this_bad) == 11 and len(test) == 61 and measured_coverage < 0.8

# %% collapse=true
#@title The interval and the actual counts
outside = (test["tickets"] < test["low"]) | (test["tickets"] > test["high"])

fig, ax = plt.subplots(figsize=(7.5, 3.2))
ax.fill_between("date", "low", "high", data=test, step="mid", color="#d5e6f2", label="80% interval")
ax.plot("date", "tickets", "o", data=test[~outside], markersize=4, label="Inside")
ax.plot("date", "tickets", "x", data=test[outside], markeredgewidth=2, label="Outside")
ax.set(xlabel="Date", ylabel="Tickets a day", ylim=(0, 65), xticks=test["date"].iloc[[0, 31, 60]])
ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3)
plt.show()

# %% [markdown]
# *Chart: a band of fixed width follows the weekly rhythm. Most days lie inside it. Crosses mark the others, some above the band and some below.*

# %% [markdown] fold="Show what this coverage means"
# Of the 61 days, {{10 = (test["tickets"] > test["high"]).sum()}} lie above the interval and {{7 = (test["tickets"] < test["low"]).sum()}} below. We promised 80% and delivered {{72 = 100 * measured_coverage}}%. Report that. It could be bad luck: with independent days, a true 80% interval does this badly or worse about one time in 11.

# %% [markdown]
# The misses were larger in the test than in validation: the MAE rose from {{4.23 = misses["trend"].mean()}} to {{4.99 = test["residual"].abs().mean()}}. Did the backtest hold a warning?

# %% [markdown]
# ### Your turn: look for a cause
#
# Draw a scatter plot of the validation days in `replay`, with the forecast across and the residual up. Label both axes, and keep the chart's `ax` in `spread_chart`. Start with `fig, ax = plt.subplots()`.

# %% exercise="spread_chart"
spread_chart = ...
### BEGIN SOLUTION
fig, ax = plt.subplots(figsize=(6, 2.8))
ax.scatter(replay["forecast"], replay["residual"], s=8)
ax.axhline(0, color="black", linewidth=0.8)
ax.set(xlabel="Forecast (tickets a day)", ylabel="Residual (tickets a day)")
spread_chart = ax
### END SOLUTION

# %% [markdown] fold="Show what the chart says"
# Busy days miss by more, so the cloud opens like a fan. The field's word for such unequal spread is **heteroscedasticity**. The backtest's MAE is {{3.60 = replay["residual"][replay["forecast"] <= 30].abs().mean()}} where the forecast is 30 or less, and {{5.20 = replay["residual"][replay["forecast"] > 30].abs().mean()}} above that. May and June are peak season, with a mean forecast of {{37 = test["forecast"].mean()}} against {{26 = replay["forecast"].mean()}} in validation. One width does not suit all days.

# %% [markdown]
# And the margin? It did help. The schedule cost {{9.28 = daily_cost(plan_agents(test["forecast"], replay["residual"], 4, 1), test["tickets"])}} dollars a day in the test, against {{13.44 = daily_cost(np.rint(test["forecast"] / 6), test["tickets"])}} with no margin.

# %% proof=true
assert all_days.groupby("month")["tickets"].mean().nlargest(2).index.sort_values().tolist() == [5, 6]
assert daily_cost(plan_agents(test["forecast"], replay["residual"], 4, 1), test["tickets"]) < daily_cost(np.rint(test["forecast"] / 6), test["tickets"])

# %% [markdown]
# ### Your turn: a second look
#
# A colleague widens the interval, step by step, until it covers 80% of May and June. What can you now tell the manager?
#
# - **a.** The wider interval has been tested, and it covers 80%.
# - **b.** The first interval does cover 80%, as it did in validation.
# - **c.** The wider interval is untested until new days have come in.
# - **d.** No interval can be trusted, so use the forecast alone.

# %% exercise="second_look"
second_look = ...
### BEGIN SOLUTION
second_look = "c"
### END SOLUTION

# %% [markdown]
# ## When the world changes
#
# **Drift**, or *concept drift*, is a change in the world that makes a model go out of date. The usual cure for drift is **retraining**: fitting the model again, with the newest data. Our routine does that every month. To see whether that is enough, imagine that on 1 February a chatbot starts to answer half of the tickets.
#
# > **Predict first.** Which recovers sooner: the retrained trend model, or the four-week baseline?

# %%
halved = (known["tickets"] / 2).round()
chatbot = known.assign(tickets=known["tickets"].where(known["period"] < "2026-02", halved))


def never_retrained(history, future):
    return regression(TREND)(history[history["period"] < "2025-08"], future)


methods = {"Never retrained": never_retrained, "Retrained": regression(TREND), "Four weeks": four_weeks}
shocked = pd.DataFrame({name: backtest(f, chatbot)["residual"] for name, f in methods.items()})
monthly = shocked.abs().groupby(chatbot["period"]).mean()

# %%
ax = monthly.plot(style=["s:", "o-", "^--"], figsize=(7, 3), ylim=(0, None))
ax.set(xlabel="Month forecast", ylabel="MAE (tickets a day)", title="A chatbot arrives in February")
ax.set_xticks(range(0, 9, 2), monthly.index[::2])
plt.show()

# %% [markdown]
# *Chart: all three forecasts miss by more than 10 in February. By April the MAE is {{18.18 = monthly.loc["2026-04", "Never retrained"]}} for the model that was never retrained and {{13.57 = monthly.loc["2026-04", "Retrained"]}} for the retrained one. The four-week baseline is back down to {{4.45 = monthly.loc["2026-04", "Four weeks"]}}.*
#
# You need not wait for the month's end to notice. Misses that are only noise fall on both sides of zero, and mostly cancel in a mean. After a change like this one they fall on one side, which is called **bias**. So watch the mean residual, with its sign. In the real backtest, the mean residual of the latest 14 days never strayed further than {{6.1 = replay["residual"].rolling(14).mean().abs().max()}} from zero. An alarm set at 7 would have rung on {{9 = chatbot["date"][shocked["Retrained"].rolling(14).mean().abs().gt(7).idxmax()].day}} February.

# %% proof=true
assert chatbot["period"][shocked["Retrained"].rolling(14).mean().abs().gt(7).idxmax()] == "2026-02"
assert (monthly.loc["2026-02"] > 10).all()
assert backtest(last_year, chatbot, ["2026-03"])["residual"].mean() < -2 * monthly.loc["2026-03", "Four weeks"]
assert (monthly.loc["2026-03":, "Four weeks"] < monthly.loc["2026-03":, "Retrained"] / 2).all()
assert (shocked["Retrained"].groupby(chatbot["period"]).mean()["2026-02":] < -7).all()

# %% [markdown]
# ### Your turn: the alarm has rung
#
# It is the end of February, and the chatbot is here to stay. Until you have rebuilt the model, you need a fallback. A **fallback** is a forecast to use in place of a model that has failed. What should the March schedule rest on?
#
# - **a.** The four-week baseline, although it lost in the backtest.
# - **b.** The trend model, retrained as usual, since it won the backtest.
# - **c.** The trend model, with a wider interval to allow for the chatbot.
# - **d.** The last-year baseline, since it needs no retraining at all.

# %% exercise="after_the_alarm"
after_the_alarm = ...
### BEGIN SOLUTION
after_the_alarm = "a"
### END SOLUTION

# %% [markdown]
# ### Your turn: write the handover note
#
# Forget the chatbot. In four or five sentences, tell the manager how good the forecast is, how far to trust its interval, how to book agents from it, and when to stop using it. When you have written it, `hint("handover_note")` shows the marking guide.

# %% [markdown] written="handover_note"
# Use the trend model, retrained every month: on May and June it missed by about 5 tickets on an average day. Its 80% interval held on only {{72 = 100 * measured_coverage}}% of those days, so expect it to be too narrow in busy months. Book agents for the forecast plus about {{4 = replay["residual"].quantile(0.8)}} tickets, because a missed ticket costs four times as much as a spare place. If the mean residual of the latest 14 days is more than 7 from zero, look for the cause, and plan from the four-week baseline until the model is rebuilt.

# %% [markdown]
# ## Recap
#
# - Choose on validation days, with a backtest that replays the real job beside seasonal baselines. Open the test once.
# - A feature may use only what is known when the forecast is made.
# - A prediction interval is for one day, a confidence interval for a mean. Measure coverage, and report what you find.
# - When two mistakes cost different amounts, plan for a quantile. Never plan for an impossible count.
# - Watch the residuals, retrain, and keep a simple fallback ready.
#
# In lesson 7 you take these habits to real measurements.

# %% [markdown]
# **Test yourself.** In the course's practice notebook, `practice.ipynb`, `close_lesson(6)` asks five new questions on this lesson.

# %% [markdown]
# ## Further reading
#
# - [Time series cross-validation](https://otexts.com/fpp3/tscv.html), from the free textbook *Forecasting: Principles and Practice*, draws the rolling origin, also for forecasts several steps ahead. Its code is in R.
# - [Evaluating point forecast accuracy](https://otexts.com/fpp3/accuracy.html), from the same book, says how long a test period should be, and why a close fit to the past is not enough.

# %%
progress()
