# %% [markdown]
# # 7. Real data: CO₂ at Mauna Loa
#
# Since 1958, instruments high on a volcano in Hawaii have measured the carbon dioxide in the air. How far ahead can a regression forecast it? This time the data is real, and more of the code is yours.
#
# By the end you will be able to:
#
# - handle gaps in a record without inventing data;
# - give a linear model a yearly cycle and a trend that bends;
# - show what extrapolating for decades does, and build a forecast of your own.
#
# *About 60 minutes. Builds on lessons 1, 2 and 3.*

# %% [markdown]
# **How this works.** Run each cell in turn with Shift+Enter, starting with the folded setup cell below. At **Your turn**, replace each `...` with your own code, then run that cell and the check under it.
#
# If you are stuck, run `hint("name")` in a new cell, and after that `solution("name")`. Leave numbers unrounded, or round them to 2 decimals.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

use_chart_style()

# %% [markdown]
# ## The record
#
# Each row is a week's mean, in parts per million (ppm). The measurements are by C. D. Keeling, T. P. Whorf and the Scripps Institution of Oceanography, and are in the public domain.
#
# The file runs to 2001, but we leave everything from 1990 on unread: it is the test for your own forecast. We add two columns for the time: `year` with its fraction, and `t`, the years since the start of 1970. In the middle of 1975, `year` is about 1975½ and `t` about 5½.

# %%
def read_record():
    weeks = pd.read_csv("data/co2.csv", parse_dates=["date"]).query("date < '1990-01-01'")
    year = weeks["date"].dt.year + (weeks["date"].dt.day_of_year - 1) / 365.25
    return weeks.assign(year=year, t=year - 1970)


record = read_record()
record.iloc[4:9]

# %%
fig, ax = plt.subplots(figsize=(7, 3))
ax.plot(record["year"], record["co2"], linewidth=1)
ax.set(xlabel="Year", ylabel="CO₂ (ppm)", title="Weekly CO₂ at Mauna Loa")
plt.show()

# %% [markdown]
# *Chart: a saw-toothed line, with one tooth a year, climbs from about {{315 = record["co2"][record["year"] < 1959].mean()}} ppm in 1958 to about {{353 = record["co2"][record["year"] >= 1989].mean()}} in 1989. It has a few short breaks.*
#
# ## Gaps in the record
#
# A week with no usable measurement still has a row, with NaN (not a number) for `co2`. Gaps in a table, where a value was not recorded, are called **missing values**. Here are three things that pandas can do with them, on a tiny example.

# %%
three_weeks = pd.Series([316.0, np.nan, 318.0])
print("isna marks them:      ", three_weeks.isna().tolist())
print("fillna replaces them: ", three_weeks.fillna(0).tolist())
print("dropna removes them:  ", three_weeks.dropna().tolist())

# %% [markdown]
# Before you decide what to do about gaps, find out where they are. Two more tools help. `record["date"].dt.year` is each row's calendar year. And `values.groupby(labels).sum()` adds up the values that share a label, counting True as 1 and False as 0.

# %% [markdown]
# ### Your turn: count the gaps
#
# How many weeks of `record` have no measurement, in each calendar year? The answer is a Series labelled by whole years: 1958, 1959 and so on.

# %% exercise="gaps_per_year"
gaps_per_year = ...
### BEGIN SOLUTION
gaps_per_year = record["co2"].isna().groupby(record["date"].dt.year).sum()
### END SOLUTION

# %% [markdown]
# Of the {{59 = record["co2"].isna().sum()}} gaps, {{36 = gaps_per_year[[1958, 1964]].sum()}} fall in just two years. Filling gaps with guesses is called **imputation**. Here it would invent the very thing that we want to predict. Nor is it needed: a regression can learn from rows that are not evenly spaced.
#
# Models will learn from the years before 1980. The 1980s are for *validation*: comparing models on years that they have not seen.

# %% proof=true
assert gaps_per_year.loc[:1969].sum() > 0.8 * gaps_per_year.sum()

# %%
early = read_record().query("year < 1980")

# %% [markdown]
# ### Your turn: find the bug
#
# A colleague fitted a straight line to `early`, to see how many ppm it rises in a year. `fit` refused the NaNs, so they made the error go away. They get {{3.5 = np.polyfit(early["t"], early["co2"].fillna(0), 1)[0]}} ppm a year, far steeper than the chart. Fix it.

# %% exercise="rise_per_year"
usable = early.fillna(0)
rise_per_year = LinearRegression().fit(usable[["t"]], usable["co2"]).coef_[0]
### BEGIN SOLUTION
usable = early.dropna()
rise_per_year = LinearRegression().fit(usable[["t"]], usable["co2"]).coef_[0]
### END SOLUTION

# %% proof=true
assert np.polyfit(early["t"], early["co2"].fillna(0), 1)[0] > 3 * rise_per_year

# %% [markdown]
# ## What a straight line misses
#
# From here on, `train` and `validation` hold measured weeks only, and `measured` holds both together. `line` is a straight line fitted to the column `t` of `train`.

# %% collapse=true
#@title Make measured, train, validation and line
measured = read_record().dropna()
train, validation = measured.query("year < 1980").copy(), measured.query("year >= 1980").copy()
line = LinearRegression().fit(train[["t"]], train["co2"])

# %%
print(f"R² on the training years: {line.score(train[['t']], train['co2']):.2f}")

# %% [markdown]
# R² is the share of the variation that a model accounts for, and this looks like a good one. But look at the residuals, actual − predicted, before you believe it.
#
# > **Predict first.** Will they scatter around zero with no pattern?

# %% [markdown]
# ### Your turn: plot the residuals
#
# Draw the residuals of `line` on `train` against `year`, as dots or as a line. Label both axes, and keep the chart's `ax` in `co2_residual_chart`.

# %% exercise="co2_residual_chart"
co2_residual_chart = ...
### BEGIN SOLUTION
fig, co2_residual_chart = plt.subplots(figsize=(6, 2.5))
co2_residual_chart.plot(train["year"], train["co2"] - line.predict(train[["t"]]), linewidth=1)
co2_residual_chart.axhline(0, color="black", linewidth=0.8)
co2_residual_chart.set(xlabel="Year", ylabel="Residual (ppm)");
### END SOLUTION

# %% [markdown]
# ### Your turn: read your chart
#
# The residuals swing up and down once a year. A pattern that repeats with the calendar is called **seasonality**. Now ignore it, and follow the middle of each swing. What else do they say?
#
# - **a.** Nothing: the middle stays at zero throughout.
# - **b.** The rise is slowing down as the years pass.
# - **c.** The rise is steady, but the line's slope is too small.
# - **d.** The rise is speeding up as the years pass.

# %% exercise="behind_the_swing"
behind_the_swing = ...
### BEGIN SOLUTION
behind_the_swing = "d"
### END SOLUTION

# %% proof=true
by_year = (train["co2"] - line.predict(train[["t"]])).groupby(train["date"].dt.year).mean()
assert (by_year.loc[1958:1961] > 0).all() and (by_year.loc[1965:1972] < 0).all() and (by_year.loc[1978:] > 1).all()

# %% [markdown]
# ## A season made of waves
#
# Northern plants take in CO₂ as they grow in summer, and it returns to the air in winter. A 0/1 column for each month would draw that as a staircase. A smooth cycle needs just two columns: sin(2π × t) and cos(2π × t).
#
# Why 2π? Sine and cosine take an angle, and repeat after one full turn. **Radians** are the unit of angle that numpy uses, in which a full turn is 2π. So when `t` grows by one year, 2π × t makes exactly one turn. At t = 0, ¼, ½, ¾ and 1, the sine is 0, 1, 0, −1 and 0 again.
#
# > **Predict first.** The sine peaks in April and the cosine in January. Can a mix of the two peak in May?
#
# The sliders set the two columns' slopes. Move them until the wave fits the dots as well as it can.

# %% collapse=true
#@title The line's mean residual through the year, and a wave to fit to it
leftover = train["co2"] - np.polyval(np.polyfit(train["t"], train["co2"], 1), train["t"])
cycle = train.assign(part=train["t"] % 1, ppm=leftover).groupby(train["t"] % 1 // (1 / 24))[["part", "ppm"]].mean()


def draw_wave(ax, sine=1.0, cosine=0.0):
    def wave(t):
        return sine * np.sin(2 * np.pi * t) + cosine * np.cos(2 * np.pi * t)

    smooth = np.linspace(0, 1, 100)
    ax.plot(cycle["part"], cycle["ppm"], "o", label="Mean residual")
    ax.plot(smooth, wave(smooth), label="Your wave")
    ax.set_xticks(np.arange(0, 1, 1 / 6), ["Jan", "Mar", "May", "Jul", "Sep", "Nov"])
    ax.set(xlabel="Time of year (start of month)", ylabel="Residual (ppm)", ylim=(-4.5, 4.5))
    ax.set_title(f"Mean miss: {(cycle['ppm'] - wave(cycle['part'])).abs().mean():.2f} ppm")
    ax.legend(loc="lower left")


explore(draw_wave, sine=(-3.0, 3.0, 0.1), cosine=(-3.0, 3.0, 0.1))

# %% [markdown]
# *Chart: the dots climb to {{+2.9 = cycle["ppm"].max()}} ppm in May, then drop to {{−3.2 = cycle["ppm"].min()}} around the start of October. The starting wave is too shallow, and peaks too early.*

# %% [markdown] fold="Show the best mix"
# With `sine` at 2.5 and `cosine` at −1.2, the mean miss is {{0.46 = (cycle["ppm"] - 2.5 * np.sin(2 * np.pi * cycle["part"]) + 1.2 * np.cos(2 * np.pi * cycle["part"])).abs().mean()}} ppm. The peak has moved from the start of April to its end, and a lower `cosine` moves it on into May.

# %% proof=true
angle, stops = 2 * np.pi * cycle["part"].to_numpy(), np.arange(-30, 31) / 10
misses = {(a, b): np.abs(cycle["ppm"].to_numpy() - a * np.sin(angle) - b * np.cos(angle)).mean() for a in stops for b in stops}
assert min(misses, key=misses.get) == (2.5, -1.2)

# %% [markdown]
# A wave's **amplitude** is its height above its middle, and its **phase** is its timing: where in the cycle the peak falls. Two slopes set both. For example, equal positive slopes put the peak halfway between January and April. They are ordinary slopes, so least squares can find them.
#
# But no such wave fits exactly. It takes six months to rise and six to fall, while CO₂ falls faster than it rises. A second pair, which repeats *twice* a year, lets one side be steeper than the other. Pairs of sine and cosine columns that repeat once, twice or more often in each cycle are called **harmonics**, or **Fourier terms**.
#
# numpy has `np.sin`, `np.cos` and `np.pi`. And `np.column_stack` puts arrays side by side, as the columns of a table:

# %%
np.column_stack([np.array([1, 2, 3]), np.array([10, 20, 30])])

# %% proof=true
peak, trough = (cycle["part"][at] for at in (cycle["ppm"].idxmax(), cycle["ppm"].idxmin()))
assert 4 / 12 < peak < 5 / 12 and abs(trough - 9 / 12) < 1 / 24 and trough - peak < 0.45

# %% [markdown]
# ### Your turn: make the waves
#
# Write `season_waves`. It gets an array of times `t`, in years. It returns a DataFrame or array with a row for each time and four columns: a sine and a cosine that repeat once a year, and a sine and a cosine that repeat twice a year. Use `np.pi`, and do not round.
#
# To try it, run `season_waves(np.array([0, 1 / 4, 1]))` in a new cell. The first and last rows are a year apart, so they should agree. (A number that ends in `e-16` is zero, apart from rounding.)

# %% exercise="season_waves"
def season_waves(t):
    return ...
### BEGIN SOLUTION
def season_waves(t):
    angle = 2 * np.pi * t
    return np.column_stack([np.sin(angle), np.cos(angle), np.sin(2 * angle), np.cos(2 * angle)])
### END SOLUTION

# %% [markdown]
# The folded cell has our own version. `with_waves(rows)` takes any table with a column `t`, and returns a copy with four more: `sin1`, `cos1`, `sin2` and `cos2`. The list `WAVES` holds those names. The cell adds them to `train` and `validation`.

# %% collapse=true
#@title Make with_waves and WAVES, and add the waves to both tables
WAVES = ["sin1", "cos1", "sin2", "cos2"]


def with_waves(rows):
    turn = 2 * np.pi * rows["t"]
    return rows.assign(sin1=np.sin(turn), cos1=np.cos(turn), sin2=np.sin(2 * turn), cos2=np.cos(2 * turn))


train, validation = with_waves(train), with_waves(validation)

# %% [markdown]
# The straight line with waves is our **baseline**, the model to beat. Its score is the **MAE** (mean absolute error), the average size of a residual. In the code, `*WAVES` puts the four names into the list.

# %%
STRAIGHT = ["t", *WAVES]
straight = LinearRegression().fit(train[STRAIGHT], train["co2"])
straight_misses = validation["co2"] - straight.predict(validation[STRAIGHT])

print(f"Training MAE: {(train['co2'] - straight.predict(train[STRAIGHT])).abs().mean():.2f} ppm")
print(f"Validation MAE: {straight_misses.abs().mean():.2f} ppm")

# %% [markdown]
# ## A trend that bends
#
# The baseline is too low in every single week of the 1980s. It needs a trend that can get steeper, and a column of t² gives it one. From t = 1 to 2, the square grows by 3. From t = 10 to 11, it grows by 21. So with a positive slope on t², each year adds more than the year before.
#
# This is **polynomial regression**. The trend is a curve, but the model is still linear: it multiplies each column by one slope, and adds up the results.
#
# Square `t`, not `year`. From 1958 to 1980, `year` and its square are huge and rise almost perfectly together (*collinearity*), so the computer may fail to tell them apart. Counting from a year near the middle of the data (**centring**) avoids that.
#
# To add a column, use `assign`. For example, `train.assign(months=train["t"] * 12)` is a copy of `train` with a new column, `months`.

# %% proof=true
assert (validation["co2"] > straight.predict(validation[STRAIGHT])).all()
assert np.corrcoef(train["year"], train["year"] ** 2)[0, 1] > 0.99999

# %% [markdown]
# ### Your turn: forecast the 1980s
#
# Build a linear regression on `t`, its square and the four waves, and let it learn from the training years. The answer is its forecast in ppm for each week of `validation`, in order.

# %% exercise="eighties_forecast"
eighties_forecast = ...
### BEGIN SOLUTION
def bent_features(rows):
    return rows[["t", *WAVES]].assign(t_squared=rows["t"] ** 2)


bent_model = LinearRegression().fit(bent_features(train), train["co2"])
eighties_forecast = bent_model.predict(bent_features(validation))
### END SOLUTION

# %% collapse=true
#@title Our own copy of that model, called bent
def powers_and_waves(rows, degree):
    return np.column_stack([rows["t"] ** power for power in range(1, degree + 1)] + [rows[WAVES]])


bent = LinearRegression().fit(powers_and_waves(train, 2), train["co2"])
bent_slopes = pd.Series(bent.coef_, index=["t", "t_squared", *WAVES])

# %% collapse=true
#@title The residuals of both models in the 1980s
bent_misses = validation["co2"] - bent.predict(powers_and_waves(validation, 2))

fig, ax = plt.subplots(figsize=(7, 2.8))
ax.plot(validation["year"], straight_misses, ".", markersize=3, color="C1", label="Straight")
ax.plot(validation["year"], bent_misses, linewidth=1, color="C0", label="Bent")
ax.axhline(0, color="black", linewidth=0.8)
ax.set(xlabel="Year", ylabel="Residual (ppm)")
ax.legend(loc="upper left", markerscale=3)
plt.show()

# %% [markdown]
# *Chart: the straight model's residuals climb from about {{2 = straight_misses[validation["year"] < 1981].mean()}} ppm in 1980 to about {{7 = straight_misses[validation["year"] >= 1989].mean()}} in 1989. The bent model's stay within about {{2 = bent_misses.abs().max()}} ppm of zero.*
#
# One column cuts the validation MAE from {{4.27 = straight_misses.abs().mean()}} to {{0.56 = bent_misses.abs().mean()}} ppm. The price is that no single slope is "the rise per year" any more. `bent_slopes` has the slope of each column.

# %%
bent_slopes.round(4)

# %% [markdown]
# ### Your turn: how fast is it rising?
#
# By how many ppm does the bent model rise from the start of 1989 to the start of 1990? Work it out from `bent_slopes`.

# %% exercise="rise_in_1989"
rise_in_1989 = ...
### BEGIN SOLUTION
rise_in_1989 = bent_slopes["t"] * (20 - 19) + bent_slopes["t_squared"] * (20**2 - 19**2)
### END SOLUTION

# %% proof=true
assert 1.7 < rise_in_1989 / rise_per_year < 2.2

# %% [markdown]
# ## Decades ahead
#
# If t² helps, why not t³ and t⁴? The highest power is the trend's **degree**. And if ten years went so well, why not fifty? Predicting beyond the range of the training data is called **extrapolation**.
#
# > **Predict first.** Trends of degree 2, 3 and 4 fit the training years almost equally well. How far apart will they be in 2030: 5 ppm, 50 or 500?
#
# numpy has a short way to fit such a trend. `np.polyfit(x, y, degree)` finds its coefficients by least squares, and `np.polyval(coefficients, new_x)` predicts with them. Here they find y = x² from three points, and extend it to x = 10.

# %%
np.polyval(np.polyfit([1, 2, 3], [1, 4, 9], 2), 10).round(2)

# %% [markdown]
# ### Your turn: ask four trends
#
# Fit trends of degree 1, 2, 3 and 4 in `t` to `train`, without the waves. Each includes the lower powers too. Give their four forecasts for the start of 2030, in that order, to the nearest ppm or better. You may use numpy or scikit-learn.

# %% exercise="forecasts_for_2030"
forecasts_for_2030 = ...
### BEGIN SOLUTION
forecasts_for_2030 = [
    np.polyval(np.polyfit(train["t"], train["co2"], degree), 2030 - 1970) for degree in [1, 2, 3, 4]
]
### END SOLUTION

# %% [markdown]
# Now watch it happen. Try each degree. Then keep the degree at 3, and change only the year in which learning stops.

# %% collapse=true
#@title A trend, extended to 2030
def trend_until(degree, learn_until):
    rows = measured[measured["year"] < learn_until]
    return np.polynomial.Polynomial.fit(rows["year"], rows["co2"], degree)


def draw_trend(ax, degree=3, learn_until=1980):
    yearly = measured.groupby(measured["date"].dt.year)[["year", "co2"]].mean()
    years = np.linspace(1958, 2030, 200)
    ax.axvspan(1958, learn_until, color="#e4e4e4", zorder=0, label="Learned from")
    ax.plot(yearly["year"], yearly["co2"], "o", markersize=3, label="Yearly mean")
    ax.plot(years, trend_until(degree, learn_until)(years), label=f"Degree {degree}")
    ax.plot(years, trend_until(2, 1980)(years), "--", label="Degree 2, until 1980")
    ax.set(xlabel="Year", ylabel="CO₂ (ppm)", ylim=(250, 500))
    ax.set_title(f"Forecast for 2030: {trend_until(degree, learn_until)(2030):,.0f} ppm")
    ax.legend(loc="upper left", frameon=True, framealpha=1)


explore(draw_trend, degree=(1, 5, 1), learn_until=(1970, 1990, 1))

# %% [markdown]
# *Chart: the trends of degree 2 and 3 lie together through the training years, and then separate. Degree 2 climbs ever faster, while degree 3 reaches a peak and falls.*

# %% [markdown] fold="Show where the trends end, and why"
# In 2030, degree 2 gives {{465 = trend_until(2, 1980)(2030)}} ppm and degree 3 gives {{294 = trend_until(3, 1980)(2030)}}. Degree 4 gives {{−60 = trend_until(4, 1980)(2030)}} ppm, which is less than no CO₂ at all. Yet the training MAEs of these three trends differ by less than 0.01 ppm.
#
# High powers grow very fast. At the end of the training years, t is 10 and t⁴ is 10,000. In 2030, t is 60 and t⁴ is almost 13 million. So a change in the slope of t⁴ that moves 1980 by a tenth of a ppm moves 2030 by about {{130 = 0.1 * 60**4 / 10**4}} ppm. The training years can hardly detect a change that small.

# %% proof=true
assert np.allclose(forecasts_for_2030, [trend_until(d, 1980)(2030) for d in (1, 2, 3, 4)])
assert np.ptp([(train["co2"] - trend_until(d, 1980)(train["year"])).abs().mean() for d in (2, 3, 4)]) < 0.01
assert np.mean([*forecasts_for_2030, trend_until(5, 1980)(2030)]) - np.mean(forecasts_for_2030) > 1000
assert np.ptp([trend_until(3, until)(2030) for until in range(1970, 1991)]) > 100

# %% [markdown]
# ### Your turn: which one do you believe?
#
# Which conclusion about 2030 do these trends support?
#
# - **a.** Degree 4 is the best guide, since it fits the training years best.
# - **b.** The degree decides the figure, since the data allows several.
# - **c.** Degree 2 can be trusted, since it was right about the 1980s.
# - **d.** The mean of the four is safe, since their errors will cancel.

# %% exercise="decades_ahead"
decades_ahead = ...
### BEGIN SOLUTION
decades_ahead = "b"
### END SOLUTION

# %% [markdown]
# ### Your turn: answer a journalist
#
# It is 1990. A journalist has heard of your bent model, and wants to print its figure for 2030. Reply in three or four sentences: what has the model been shown to do, what has it not, and why? When you have written it, `hint("reply_to_journalist")` shows the marking guide.

# %% [markdown] written="reply_to_journalist"
# Fitted to the years before 1980, the model forecast the 1980s with an average miss of about {{0.6 = bent_misses.abs().mean()}} ppm, so it has done well once, up to ten years ahead. Nothing has tested it fifty years out. Other curves that fit the same years just as well differ by hundreds of ppm in 2030. The model knows only the date, and not how much fuel people will burn, so its figure says no more than "if the rise keeps speeding up as it did".

# %% proof=true
whole = pd.read_csv("data/co2.csv", parse_dates=["date"]).dropna()
whole["year"] = whole["date"].dt.year + (whole["date"].dt.day_of_year - 1) / 365.25
whole = with_waves(whole.assign(t=whole["year"] - 1970))
baseline_maes = []
for first in (1990, 1993, 1997):
    seen, unseen = whole[whole["year"] < first], whole[whole["year"].between(first, first + 5, "left")]
    guess = LinearRegression().fit(seen[STRAIGHT], seen["co2"]).predict(unseen[STRAIGHT])
    baseline_maes.append((unseen["co2"] - guess).abs().mean())
    # The check calls an MAE under 0.2 a look-up: even hindsight does not get there.
    hindsight = powers_and_waves(unseen.assign(t=unseen["t"] - unseen["t"].mean()), 5)
    assert (unseen["co2"] - LinearRegression().fit(hindsight, unseen["co2"]).predict(hindsight)).abs().mean() > 0.25
seen, unseen = whole[whole["year"] < 1990], whole[whole["year"] >= 1990]
refitted = LinearRegression().fit(powers_and_waves(seen, 2), seen["co2"])
overshoot = (refitted.predict(powers_and_waves(unseen, 2)) - unseen["co2"]).mean()
assert (round(np.mean(baseline_maes), 2), round(overshoot, 1)) == (2.81, 3.6), (baseline_maes, overshoot)

# %% [markdown]
# ## Your own forecast
#
# Now for the unread years. The last check makes three five-year forecasts with your method, from the start of 1990, of 1993 and of 1997, and averages their MAEs. You must beat the baseline, a straight line with waves fitted to all the years before each forecast. It scores 2.81 ppm.
#
# A test that you retry until you like it is no longer a test. So compare your ideas first with `rehearse`, which does the same job on earlier years. It stops the history at a past date, forecasts five years, and compares the forecast with what happened. This is called *backtesting*.

# %%
def rehearse(forecast):
    maes = {}
    for start in [1975, 1980, 1985]:
        history = read_record().query("year < @start")
        future = measured[(measured["year"] >= start) & (measured["year"] < start + 5)]
        predicted = forecast(history, future.drop(columns="co2"))
        maes[f"from {start}"] = np.abs(future["co2"].to_numpy() - np.ravel(predicted)).mean()
    return pd.Series(maes, name="MAE (ppm)").round(2)

# %%
def stays_level(history, future):
    return np.full(len(future), history["co2"].tail(52).mean())


rehearse(stays_level)

# %% proof=true
def baseline(history, future):
    rows = with_waves(history.dropna())
    return LinearRegression().fit(rows[STRAIGHT], rows["co2"]).predict(with_waves(future)[STRAIGHT])


assert rehearse(baseline).tolist() == [1.70, 2.86, 3.51]
assert (rehearse(baseline) < rehearse(stays_level)).all()

# %% [markdown]
# `stays_level` is a poor forecast, but it shows the shape that yours needs. In the same rehearsal the baseline scores 1.70, 2.86 and 3.51.
#
# Your forecast must also be honest: it may use only what was known when it starts. Today anyone can look up the 1990s, and type in a curve that matches them. That would score well, and prove nothing about the method. Letting the future into a model is called **leakage**.
#
# The check cannot see where a number came from, so it tries your function on altered histories. If every past week is 25 ppm higher, your forecast should be about 25 ppm higher too. If the past rises faster, a learned trend should change with it. So:
#
# - **Allowed:** any trend that your function fits to `history`, straight or bent.
# - **Allowed:** starting from the latest level in `history`, and adding a fixed amount or percentage each year. You may type in that one rate, as a forecaster might have guessed it.
# - **Not allowed:** a bend that comes from anywhere else, such as the slopes of `bent`, or a different typed-in rate for each period. The check cannot tell these from a look at the future.

# %% [markdown]
# ### Your turn: beat the baseline
#
# Write `forecast_co2`, by any method that you like.
#
# - `history` is a table like `record`, gaps and all, that ends where the forecast starts. Learn from it alone: not from the file, or from the notebook's tables and fitted models.
# - `future` has the `date`, `year` and `t` of the weeks to forecast.
# - Return one value in ppm for each row of `future`, in order.
#
# Any honest forecast passes if its score, to 2 decimals, is below the baseline's. Try yours with `rehearse(forecast_co2)` in a new cell. For a challenge, find out whether the oldest years help or harm the forecast.

# %% exercise="forecast_co2"
def forecast_co2(history, future):
    return ...
### BEGIN SOLUTION
def forecast_co2(history, future):
    # One good answer of many: a straight line with waves, through the latest ten years only.
    recent = with_waves(history[history["t"] > history["t"].max() - 10].dropna())
    columns = ["t", *WAVES]
    model = LinearRegression().fit(recent[columns], recent["co2"])
    return model.predict(with_waves(future)[columns])
### END SOLUTION

# %% [markdown]
# ## Recap
#
# - Find the gaps first. Leave out a missing target: do not invent it.
# - A high R² can hide both a cycle and a bend. The residuals show them.
# - Sines, cosines and squares are just more columns, so a linear model can curve.
# - Models that agree on the past can disagree widely about the future. Test at the distance that you mean to forecast, and from more than one starting point.
#
# Even ten good years are no promise. Refitted to everything before 1990, the bent model runs 3.6 ppm too high, on average, from 1990 to 2001. In lesson 8 you leave time series for house prices.

# %% [markdown]
# **Test yourself.** In the course's practice notebook, `practice.ipynb`, `close_lesson(7)` asks five new questions on this lesson.

# %% [markdown]
# ## Further reading
#
# - [Seasonal-Trend decomposition using LOESS](https://statsmodels.org/dev/examples/notebooks/generated/stl_decomposition.html), from statsmodels, splits monthly CO₂ into a trend, a season and a remainder, with no formula for the trend.
# - [Time series cross-validation](https://otexts.com/fpp3/tscv.html), from the free textbook *Forecasting: Principles and Practice*, shows how to test from many starting points, at the distance that you mean to forecast. Its code is in R.

# %%
progress()
