# %% [markdown]
# # 5. Read the residuals
#
# A model scores well. Is it right? A score squeezes all its misses into one number. Draw the misses instead, and they show you what is wrong and often how to fix it.
#
# By the end you will be able to:
#
# - draw residuals by feature, by prediction and by subgroup;
# - recognise a curve, an interaction, an outlier and a growing spread, and deal with each;
# - tell when a model has become too flexible;
# - keep test rows out of every step of the fitting, with a `Pipeline`.
#
# *About 60 minutes. Builds on lessons 1 and 3.*

# %% [markdown]
# **How this works.** Run each cell in turn with Shift+Enter, starting with the folded setup cell below. At **Your turn**, replace each `...` with your own code, then run that cell and the check under it.
#
# If you are stuck, run `hint("name")` in a new cell, and after that `solution("name")`. The lesson carries on after a wrong or skipped answer.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.metrics import r2_score
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

use_chart_style()

# %% [markdown]
# ## A healthy model
#
# First see what right looks like. We simulate 200 deliveries that really do follow a line: 10 minutes, plus 3 for each kilometre, plus noise. A quarter are held out as a test set. The rows have no order in time, so a random split is fair.

# %%
def make_trips(seed):
    rng = np.random.default_rng(seed)
    km = rng.uniform(1, 12, 200)
    return pd.DataFrame({"km": km, "minutes": 10 + 3 * km + rng.normal(0, 4, 200)})


trips_train, trips_test = train_test_split(make_trips(seed=5), test_size=0.25, random_state=0)

# %% [markdown]
# **R²** compares a model's squared misses with those of always predicting the mean of the actual values. 1 is perfect, 0 is no better than that mean, and below 0 is worse. Compute it with `r2_score(actual, predicted)`.
#
# ### Your turn: fit and score
#
# Fit a line on `trips_train` that predicts `minutes` from `km`. What is its R² on `trips_test`? Give one number, to 3 decimals or more.

# %% exercise="trips_r2"
trips_line = ...
trips_r2 = ...
### BEGIN SOLUTION
trips_line = LinearRegression().fit(trips_train[["km"]], trips_train["minutes"])
trips_r2 = r2_score(trips_test["minutes"], trips_line.predict(trips_test[["km"]]))
### END SOLUTION

# %% [markdown]
# A **residual** is actual − predicted. A **residual plot** puts the residuals up the side and something you know, such as a feature, along the bottom. Draw it from the training rows, so that what you learn from it does not come from the test set.

# %% collapse=true
#@title Fit the same line, under the name healthy
healthy = LinearRegression().fit(trips_train[["km"]], trips_train["minutes"])

# %%
healthy_misses = trips_train["minutes"] - healthy.predict(trips_train[["km"]])

fig, (left, right) = plt.subplots(1, 2, figsize=(9, 3.3), layout="constrained")
left.scatter(trips_train["km"], trips_train["minutes"], s=10, label="Train")
left.scatter(trips_test["km"], trips_test["minutes"], s=14, marker="^", label="Test")
left.axline((1, healthy.intercept_ + healthy.coef_[0]), slope=healthy.coef_[0], color="black")
left.set(xlabel="Distance (km)", ylabel="Time (minutes)", title="The fit")
left.legend()
right.scatter(trips_train["km"], healthy_misses, s=10)
right.axhline(0, color="black")
right.set(xlabel="Distance (km)", ylabel="Residual (minutes)", title="What is left");

# %% [markdown]
# *Chart: on the left, training and test points scatter round the same line. On the right, the residuals form a level band round zero, about equally wide all along.*
#
# That dull band is the goal: the distance tells you nothing more about the miss. The fitted line is {{10.4 = healthy.intercept_}} + {{2.9 = healthy.coef_[0]}} × km, close to the truth. R² falls short of 1 only because of noise, which no model can predict.

# %% proof=true
assert (len(trips_train), len(trips_test)) == (150, 50)
thirds = healthy_misses.groupby(pd.qcut(trips_train["km"], 3, labels=False))
assert thirds.mean().abs().max() < 1 and thirds.std().max() < 1.4 * thirds.std().min()
for seed in range(50):
    drawn = make_trips(seed)[:150]
    assert np.allclose(np.polyfit(drawn["km"], drawn["minutes"], 1), [3, 10], rtol=0, atol=[0.4, 2.5])

# %% [markdown]
# ## By feature: a curve
#
# Next come 120 simulated braking tests, each with a `speed` in km/h and the `metres` that the car took to stop.

# %% collapse=true
#@title Simulate the braking tests
def make_stops(seed, bend=1.0, noise=3):
    rng = np.random.default_rng(seed)
    speed = rng.uniform(40, 130, 120)
    metres = 1.2 * speed - 20 + bend * 0.009 * ((speed - 85) ** 2 - 675) + rng.normal(0, noise, 120)
    return pd.DataFrame({"speed": speed, "metres": metres})


stops = make_stops(seed=2)

# %%
braking = LinearRegression().fit(stops[["speed"]], stops["metres"])
print(f"R² = {braking.score(stops[['speed']], stops['metres']):.2f}")

# %% [markdown]
# > **Predict first.** This R² is higher than the healthy model's. Will the residual plot be just as dull?
#
# ### Your turn: draw a residual plot
#
# Plot the residuals of `braking` against `speed`, for every row of `stops`, and label both axes. Start with `fig, ax = plt.subplots()` and end with `braking_plot = ax`. The check reads your points, so the style is up to you.

# %% exercise="braking_plot"
braking_plot = ...
### BEGIN SOLUTION
fig, ax = plt.subplots()
ax.scatter(stops["speed"], stops["metres"] - braking.predict(stops[["speed"]]), s=12)
ax.axhline(0, color="black")
ax.set(xlabel="Speed (km/h)", ylabel="Residual (metres)")
braking_plot = ax
### END SOLUTION

# %% [markdown]
# ### Your turn: read your plot
#
# A road engineer wants to use this line at 130 km/h. What does your plot say? Answer with a letter in quotes.
#
# - **a.** Cars will need less room than the line says.
# - **b.** The line is as likely to be over as under.
# - **c.** Cars will need more room than the line says.
# - **d.** The line would be right if it were steeper.

# %% exercise="braking_warning"
braking_warning = ...
### BEGIN SOLUTION
braking_warning = "c"
### END SOLUTION

# %% proof=true
assert braking.score(stops[["speed"]], stops["metres"]) > trips_r2 and stops["metres"].min() > 0
for seed in range(50):
    speed, metres = make_stops(seed).to_numpy().T
    line = np.polyval(np.polyfit(speed, metres, 1), speed)
    misses = metres - line
    assert r2_score(metres, line) > 0.94
    assert misses[speed > 120].mean() > 5 and misses[speed < 50].mean() > 5 and misses[abs(speed - 85) < 15].mean() < -3
    assert (metres - np.polyval(np.polyfit(speed, metres, 2), speed)).std() < 3.6

# %% [markdown]
# Now make the data yourself. Set `bend` to 0, so that a line is exactly right, and raise `noise`. Can you give the right model a worse R² than the wrong one had?

# %% collapse=true
#@title A helper that draws a fit beside its residuals
def draw_bend(axes, bend=1.0, noise=3):
    speed, metres = make_stops(2, bend, noise).to_numpy().T
    line = np.polyval(np.polyfit(speed, metres, 1), speed)
    left, right = axes
    left.scatter(speed, metres, s=10)
    left.plot(speed, line, color="black")
    left.set(xlabel="Speed (km/h)", ylabel="Stopping distance (metres)", title=f"R² = {r2_score(metres, line):.2f}")
    right.scatter(speed, metres - line, s=10)
    right.axhline(0, color="black")
    right.set(xlabel="Speed (km/h)", ylabel="Residual (metres)", ylim=(-35, 35))

# %%
explore(draw_bend, panels=2, bend=(0.0, 2.0, 0.25), noise=(0, 10, 1))

# %% [markdown]
# *Chart: on the left, the braking tests and their line, with its R² in the title. On the right, the residuals against speed. `bend` changes their shape, and `noise` changes their scatter.*

# %% [markdown] fold="Show what the plots say"
# With `bend` at 1, the points stay close to the line, yet their residuals make a clear U: above zero at both ends and below it in the middle. So the fastest cars need more room than the line says. A miss that keeps to one side like this is called **bias**. More rows would not remove it, because the shape is wrong.
#
# With `bend` at 0 and `noise` at 10, the shape is right and R² is lower.

# %% [markdown]
# R² says how small the misses are, not whether the shape is right. A model that is too simple for the shape of its data is **underfitting**. A link between feature and target that follows a curve, not a straight line, is called **non-linearity**. To follow a curve, give the model a column that bends, such as a square. `.assign` returns a copy of a table with a new column.

# %%
bent = stops[["speed"]].assign(speed_squared=stops["speed"] ** 2)
curved = LinearRegression().fit(bent, stops["metres"])

print(f"Standard deviation of the residuals: {(stops['metres'] - curved.predict(bent)).std():.1f} metres")

# %% [markdown]
# For the straight line it was {{6.2 = (stops["metres"] - braking.predict(stops[["speed"]])).std()}} metres. What is left now is about the size of the noise that we put in.

# %% proof=true
speed, metres = make_stops(2, 0, 10).to_numpy().T
assert np.corrcoef(speed, metres)[0, 1] ** 2 < braking.score(stops[["speed"]], stops["metres"])

# %% [markdown]
# ## By subgroup: an interaction
#
# A courier firm sends some parcels by van and some by bike. Its model predicts `minutes` from `km` and from `bike`, which is 1 or 0. Is it fair to both groups?

# %% collapse=true
#@title Simulate 160 deliveries by van and by bike
def make_couriers(seed):
    rng = np.random.default_rng(seed)
    km = rng.uniform(1, 12, 160)
    bike = rng.integers(0, 2, 160)
    minutes = np.where(bike, 4 + 4 * km, 14 + 2 * km) + rng.normal(0, 1.5, 160)
    return pd.DataFrame({"km": km, "bike": bike, "minutes": minutes})


couriers = make_couriers(seed=3)

# %%
additive = LinearRegression().fit(couriers[["km", "bike"]], couriers["minutes"])
courier_misses = couriers["minutes"] - additive.predict(couriers[["km", "bike"]])

courier_misses.groupby(couriers["bike"]).mean().round(2)

# %% [markdown]
# Both mean residuals are zero. That proves nothing. If the bikes' mean residual were 2 minutes, adding 2 to the weight of `bike` would give smaller squared misses, so least squares would have done it already. On the training rows, any group with its own 0/1 column has a mean residual of zero. Look inside the groups.

# %%
fig, ax = plt.subplots()
for flag, label, marker in [(0, "Van", "o"), (1, "Bike", "^")]:
    rows = couriers["bike"] == flag
    ax.scatter(couriers["km"][rows], courier_misses[rows], s=16, marker=marker, label=label)
ax.axhline(0, color="black")
ax.set(xlabel="Distance (km)", ylabel="Residual (minutes)")
ax.legend(loc="upper center", ncols=2);

# %% [markdown]
# *Chart: the residuals form an X. Those of the bikes climb with distance, and those of the vans fall.*
#
# A kilometre takes longer by bike, but the model has only one slope for both. When the effect of one feature depends on the value of another, that is called an **interaction**.
#
# ### Your turn: give bikes their own slope
#
# Make a feature table for all the rows of `couriers`, with `km`, `bike` and one new column, named as you like. The new column should let a kilometre take *extra* minutes when it is by bike. Do not fit a model: the answer is the table.

# %% exercise="courier_features"
courier_features = ...
### BEGIN SOLUTION
courier_features = couriers[["km", "bike"]].assign(bike_km=couriers["bike"] * couriers["km"])
### END SOLUTION

# %% proof=true
assert np.allclose(courier_misses.groupby(couriers["bike"]).mean(), 0)
for seed in range(30):
    drawn = make_couriers(seed)
    two = drawn[["km", "bike"]]
    misses = drawn["minutes"] - LinearRegression().fit(two, drawn["minutes"]).predict(two)
    assert misses[drawn["bike"] == 1].corr(drawn["km"]) > 0.7 and misses[drawn["bike"] == 0].corr(drawn["km"]) < -0.7

# %% [markdown]
# With that column, a kilometre takes {{2.0 = LinearRegression().fit(courier_features, couriers["minutes"]).coef_[0]}} minutes by van and {{2.1 = LinearRegression().fit(courier_features, couriers["minutes"]).coef_[2]}} more by bike.
#
# ## By prediction: a fan and an outlier
#
# Now for real data. In 1857 Ernst Engel published the yearly `income` of 235 Belgian households and their spending on `food`, both in francs (public domain).

# %%
engel = pd.read_csv("data/engel.csv")
food_line = LinearRegression().fit(engel[["income"]], engel["food"])

print(f"food = {food_line.intercept_:.0f} + {food_line.coef_[0]:.3f} × income")

# %% [markdown]
# ### Your turn: residuals against predictions
#
# A model may have dozens of features, but it has only one prediction for each row, so this is the plot to draw first. Plot the residuals of `food_line` against its *predictions*, for all the households, with both axes labelled. End with `engel_plot = ax`.

# %% exercise="engel_plot"
engel_plot = ...
### BEGIN SOLUTION
expected_food = food_line.predict(engel[["income"]])
fig, ax = plt.subplots()
ax.scatter(expected_food, engel["food"] - expected_food, s=12)
ax.axhline(0, color="black")
ax.set(xlabel="Predicted food spending (francs a year)", ylabel="Residual (francs a year)")
engel_plot = ax
### END SOLUTION

# %% [markdown]
# Two things stand out. The points spread out to the right, like a fan. The field's word for such uneven spread is **heteroscedasticity**. And one point lies far from all the rest: an **outlier**.
#
# Misses are squared, so the line moves a long way to reduce one large miss. A row has high **leverage** when its features are far from those of the other rows, which lets it move the line more. In the same way, a long lever turns more easily from its end. A row is **influential** when the fit would change a lot without it.
#
# To find a row and leave it out, you need two methods. `.idxmax()` gives the *label* of the largest value, where `.max()` gives the value itself. `.drop(label)` returns a copy without that row.

# %%
ages = pd.Series({"Ana": 34, "Ben": 71, "Chen": 52})

print("The oldest is", ages.idxmax())
ages.drop("Ben")

# %% [markdown]
# ### Your turn: how hard does it pull?
#
# Find the one household that `food_line` misses by the most, whether too high or too low. Fit a new line without it. What is its slope? Give one number, to 3 decimals or more.

# %% exercise="slope_without_outlier"
slope_without_outlier = ...
### BEGIN SOLUTION
worst = (engel["food"] - food_line.predict(engel[["income"]])).abs().idxmax()
others = engel.drop(worst)
slope_without_outlier = LinearRegression().fit(others[["income"]], others["food"]).coef_[0]
### END SOLUTION

# %% proof=true
assert worst == engel["income"].idxmax()

# %% [markdown] fold="Show how hard it pulls"
# Leave out one household in 235, and the slope rises by {{13 = 100 * (slope_without_outlier / food_line.coef_[0] - 1)}}%. It is the richest household, so it has both a large miss and high leverage.

# %% [markdown]
# A strong pull is no reason to delete a row. Nothing says that this household's figures are wrong. Correct or drop a row that is an error. Otherwise keep it, and report how much your result depends on it.
#
# ## Logs, and the way back
#
# The fan says that misses grow with the prediction, as if households differed by a *percentage*. A miss of 10% is 30 francs for a household that spends 300, and 150 francs for one that spends 1,500. Logarithms turn equal percentages into equal steps, so in logs those two misses are the same size.
#
# But a log also changes the shape. A straight line from plain income to log food says that each extra franc of income *multiplies* food spending, so that it grows faster and faster. These households do not spend like that. Taking the log of the target alone raises the mean absolute error (MAE) from {{77 = (engel["food"] - food_line.predict(engel[["income"]])).abs().mean()}} to {{114 = (engel["food"] - np.exp(LinearRegression().fit(engel[["income"]], np.log(engel["food"])).predict(engel[["income"]]))).abs().mean()}} francs. So we take the log of both sides. A **log-log model** predicts the log of the target from the log of the feature.

# %%
engel = pd.read_csv("data/engel.csv")  # Afresh, with every household
logs = np.log(engel)
log_line = LinearRegression().fit(logs[["income"]], logs["food"])

# %% collapse=true
#@title Draw the residuals of both lines
fig, panels = plt.subplots(1, 2, figsize=(9, 3.3), layout="constrained")
for ax, line, table, unit in [(panels[0], food_line, engel, "francs"), (panels[1], log_line, logs, "log francs")]:
    fitted = line.predict(table[["income"]])
    ax.scatter(fitted, table["food"] - fitted, s=10)
    ax.axhline(0, color="black")
    ax.set(xlabel=f"Predicted food spending ({unit})", ylabel=f"Residual ({unit})")

# %% proof=true
by_income = engel["income"].sort_values(kind="stable").index
for line, table, ratio in [(food_line, engel, 2.7), (log_line, logs, 1.4)]:
    sizes = (table["food"] - line.predict(table[["income"]])).abs()[by_income]
    assert round(sizes.tail(78).mean() / sizes.head(78).mean(), 1) == ratio

# %% [markdown]
# *Chart: in francs, the residuals open out like a fan. In logs, they form a much more even band, with a few low points.*
#
# In francs, the misses of the richest third are on average 2.7 times those of the poorest third. In logs that falls to 1.4. The slope, {{0.86 = log_line.coef_[0]}}, now reads in percentages: 1% more income goes with about 0.86% more on food. An **elasticity** is the percentage change in the target that goes with 1% more of a feature.

# %% [markdown]
# ### Your turn: find the bug
#
# A colleague wants the log model's MAE on these households, in francs. They know that `np.exp` undoes `np.log`, and report that the model misses by about one franc a year. Fix the code. Give one number, to 1 decimal or more.

# %% exercise="food_mae"
log_predicted = log_line.predict(logs[["income"]])
food_mae = np.exp(logs["food"] - log_predicted).abs().mean()
food_mae
### BEGIN SOLUTION
log_predicted = log_line.predict(logs[["income"]])
food_mae = (engel["food"] - np.exp(log_predicted)).abs().mean()
food_mae
### END SOLUTION

# %% [markdown]
# The plain line's MAE is {{77.3 = (engel["food"] - food_line.predict(engel[["income"]])).abs().mean()}} francs, so the gain is small. The larger gain is a fairer statement of the error: about {{11 = 100 * (engel["food"] / np.exp(log_predicted) - 1).abs().mean()}}% of the prediction, in place of one figure in francs for rich and poor alike.
#
# The way back has a catch. Take two households with the same income, of which one spends 400 francs and the other 900. Their mean is 650. A model in logs aims at the mean of their *logs*, and `np.exp` of that is {{600 = np.exp(np.log([400, 900]).mean())}}. Logs measure ratios, and 600 is the middle by ratio: 400 × 1.5 = 600, and 600 × 1.5 = 900. It is their geometric mean. The **geometric mean** of positive numbers is `np.exp` of the mean of their logs. It is below the ordinary mean unless all the values are equal.
#
# So `np.exp` of a prediction in logs is a fair guess for one typical household, but such guesses tend to add up to too little. **Retransformation bias** is the tendency of predictions made in logs to fall below the mean when you turn them back with `np.exp`. Here they add up to {{0.8 = 100 * (1 - np.exp(log_predicted).sum() / engel["food"].sum())}}% less than the true total, and the gap grows with the spread of the residuals. If you need a total, you can correct for it. The **smearing estimate** corrects retransformation bias by multiplying each prediction by the mean of `np.exp(residual)`, with the residuals in logs.

# %% proof=true
assert 400 * 1.5 == 600 and 600 * 1.5 == 900
assert 0.9 < food_mae / (engel["food"] - food_line.predict(engel[["income"]])).abs().mean() < 1

# %% [markdown]
# ## Too much of a good thing
#
# If a squared column helps, why not a cube, and so on? The highest power of the feature in a polynomial model is its **degree**. A **pipeline** chains steps into one model with the usual `fit` and `predict`. This one rescales the feature, makes its powers and fits a line to them.

# %%
def polynomial(degree):
    return make_pipeline(StandardScaler(), PolynomialFeatures(degree), LinearRegression())

# %% [markdown]
# A grower gave 15 small plots of land different doses of fertiliser, and weighed each crop (simulated). Another 60 plots are held out. The score is the RMSE, the square root of the mean squared residual.
#
# > **Predict first.** As the degree rises from 1 to 10, what will happen to the RMSE on the 15 training plots? And on the others?

# %% collapse=true
#@title Simulate the plots, and draw a polynomial beside its errors
def make_plots(seed):
    rng = np.random.default_rng(seed)
    dose = rng.uniform(0, 10, 75)
    table = pd.DataFrame({"dose": dose, "crop": 20 + 6 * dose - 0.45 * dose**2 + rng.normal(0, 2, 75)})
    return table[:15], table[15:]


def degree_errors(seed):
    seen, unseen = make_plots(seed)
    curves = {degree: np.polynomial.Polynomial.fit(seen["dose"], seen["crop"], degree) for degree in range(1, 11)}
    errors = [[np.sqrt(np.mean((rows["crop"] - curve(rows["dose"])) ** 2)) for rows in (seen, unseen)] for curve in curves.values()]
    return curves, pd.DataFrame(errors, index=list(curves), columns=["Training", "Held out"])


def draw_degree(axes, degree=10):
    seen, unseen = make_plots(seed=7)
    curves, errors = degree_errors(seed=7)
    doses = np.linspace(0, 10, 300)
    left, right = axes
    left.scatter(seen["dose"], seen["crop"], label="Training", zorder=3)
    left.scatter(unseen["dose"], unseen["crop"], s=12, marker="^", label="Held out")
    left.plot(doses, curves[degree](doses), color="black")
    left.set(xlabel="Fertiliser (kg a plot)", ylabel="Crop (kg a plot)", ylim=(10, 52), title=f"Degree {degree}")
    right.plot(errors["Training"], "o-", label="Training")
    right.plot(errors["Held out"], "^--", label="Held out")
    right.axvline(degree, color="grey", linestyle=":")
    right.set(xlabel="Degree", ylabel="RMSE (kg, log scale)", yscale="log", xticks=errors.index)
    right.yaxis.set_major_formatter("{x:g}")
    right.legend()

# %%
explore(draw_degree, panels=2, degree=(1, 10, 1))

# %% [markdown]
# *Chart: the curve of degree 10 twists to pass near every training point, and shoots off the chart where they are sparse. Its training RMSE is the lowest of all, at {{0.6 = degree_errors(7)[1].loc[10, "Training"]}} kg. The held-out RMSE is lowest at degrees 2 and 3, and climbs to {{87 = degree_errors(7)[1].loc[10, "Held out"]}} kg.*
#
# A model is **overfitting** when it learns the noise in its training rows, and so predicts new rows worse. Another 15 plots would give a very different curve. A model has high **variance** when its predictions change a lot from one training set to another. Training residuals cannot warn you of overfitting, since more columns never make their RMSE worse. Only rows that the model has not seen can.

# %% proof=true
runs = [degree_errors(seed)[1] for seed in range(7, 47)]
assert set(runs[0]["Held out"].nsmallest(2).index) == {2, 3}
assert all((run["Training"].diff().dropna() < 1e-9).all() for run in runs)
assert all(run.loc[10, "Held out"] > run.loc[2, "Held out"] for run in runs)

# %% [markdown]
# To choose a degree in code, you need a score for each one. A loop can collect scores in a dict, and `.idxmin()` then gives the label of the smallest. Here is that pattern on an easier question: which word is the shortest?

# %%
lengths = {}
for word in ["fertiliser", "dose", "grower"]:
    lengths[word] = len(word)

pd.Series(lengths).idxmin()

# %% [markdown]
# And here are the grower's two tables, with one polynomial fitted and used like any other model.

# %%
plots_train, plots_held_out = make_plots(seed=7)

cubic = polynomial(3).fit(plots_train[["dose"]], plots_train["crop"])
cubic.predict(plots_held_out[["dose"]].head(3))

# %% [markdown]
# ### Your turn: let the data choose
#
# Write `best_degree`. It gets two tables with the columns `dose` and `crop`, and a list of degrees. It fits `polynomial(degree)` on `train` for each one, and returns the degree with the lowest RMSE on `held_out`.
#
# Try it with `best_degree(plots_train, plots_held_out, [1, 2, 10])`, and compare the result with the chart.

# %% exercise="best_degree"
def best_degree(train, held_out, degrees):
    return ...
### BEGIN SOLUTION
def best_degree(train, held_out, degrees):
    errors = {}
    for degree in degrees:
        model = polynomial(degree).fit(train[["dose"]], train["crop"])
        misses = held_out["crop"] - model.predict(held_out[["dose"]])
        errors[degree] = np.sqrt(np.mean(misses**2))
    return min(errors, key=errors.get)
### END SOLUTION

# %% [markdown]
# ### Your turn: what do you report?
#
# You tried ten degrees and kept the one with the lowest held-out RMSE. The grower asks how far off it will be on new plots. Which RMSE is the fairest answer?
#
# - **a.** The winner's, on the held-out plots that you chose it with.
# - **b.** The winner's, on further plots that played no part so far.
# - **c.** The winner's, on the training and held-out plots together.
# - **d.** The mean of all ten degrees' scores on the held-out plots.

# %% exercise="degree_report"
degree_report = ...
### BEGIN SOLUTION
degree_report = "b"
### END SOLUTION

# %% [markdown]
# ## Preparation is fitting too
#
# Steps that prepare the features also learn from data. `SimpleImputer` learns each column's mean, to fill its gaps. `StandardScaler` learns each column's mean and spread. See what happens to a gap in the training rows when one heavy test parcel joins in.

# %%
train_kg = [[2.0], [4.0], [np.nan]]
test_kg = [[30.0]]

print("Fitted on the training rows:", SimpleImputer().fit(train_kg).transform(train_kg).ravel())
print("Fitted on all the rows:     ", SimpleImputer().fit(train_kg + test_kg).transform(train_kg).ravel())

# %% [markdown]
# The gap becomes {{12 = SimpleImputer().fit(train_kg + test_kg).statistics_}} kg in place of {{3 = SimpleImputer().fit(train_kg).statistics_}}: the test set has leaked into training. This is **data leakage**. The effect on a score is often small, but the test no longer imitates the real job, where tomorrow's rows do not exist yet.
#
# A `Pipeline` prevents this leak for the steps inside it. Its `fit` teaches every step from the rows that you pass, and its `predict` only applies what they learned. It cannot prevent other leaks. You can still pass test rows to `fit`, fill the gaps before you split, or use a feature that is not known until after the delivery.

# %% collapse=true
#@title Simulate 40 parcels, some of unknown weight
def make_parcels(seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame({"km": rng.uniform(1, 12, 40), "kg": rng.uniform(1, 20, 40)})
    table["minutes"] = 10 + 3 * table["km"] + 0.8 * table["kg"] + rng.normal(0, 2, 40)
    table.loc[1::5, "kg"] = np.nan
    return table[:30], table[30:].drop(columns="minutes")


parcels_train, parcels_test = make_parcels(seed=1)

# %%
parcels_train.head(3)

# %% [markdown]
# ### Your turn: stop the leak
#
# This function fills gaps, rescales and fits `Ridge`, a line whose weights are shrunk a little. Both tables have `km` and `kg`; only `train` has `minutes`. Keep the three steps, their order and their settings, but let them learn from `train` alone. Return one unrounded prediction for each row of `test`.
#
# A row's prediction must not depend on the rows beside it. To see the leak, compare `parcel_predictions(parcels_train, parcels_test)` with the same call on `parcels_test.head(3)`. Once it is fixed, the first three predictions agree.

# %% exercise="parcel_predictions"
def parcel_predictions(train, test):
    columns = ["km", "kg"]
    rows = pd.concat([train[columns], test[columns]])
    ready = StandardScaler().fit_transform(SimpleImputer().fit_transform(rows))
    model = Ridge(alpha=5).fit(ready[: len(train)], train["minutes"])
    return model.predict(ready[len(train) :])
### BEGIN SOLUTION
def parcel_predictions(train, test):
    columns = ["km", "kg"]
    model = make_pipeline(SimpleImputer(), StandardScaler(), Ridge(alpha=5))
    return model.fit(train[columns], train["minutes"]).predict(test[columns])
### END SOLUTION

# %% [markdown]
# ## On your own
#
# A sports centre wants to predict its daily electricity use, `kwh`. It knows the temperature outside (`temp`, in °C), the number of `visitors`, and whether the `pool` was open. The data is simulated.

# %% collapse=true
#@title Simulate the sports centre (opening this spoils the exercise)
def make_centre(seed, days=300):
    rng = np.random.default_rng(seed)
    temp = rng.uniform(0, 30, days).round(1)
    visitors = rng.integers(20, 220, days)
    pool = rng.integers(0, 2, days)
    kwh = 400 + 1.1 * (temp - 17) ** 2 + 0.5 * visitors + pool * (40 + 2.4 * visitors) + rng.normal(0, 20, days)
    return pd.DataFrame({"temp": temp, "visitors": visitors, "pool": pool, "kwh": kwh.round()})


centre = make_centre(seed=6)

# %%
centre.head()

# %% [markdown]
# ### Your turn: diagnose and fix
#
# A plain line on these three columns has an MAE of about {{80 = round((centre["kwh"] - LinearRegression().fit(centre.drop(columns="kwh"), centre["kwh"]).predict(centre.drop(columns="kwh"))).abs().mean(), -1)}} kWh. Fit it in a new cell, plot its residuals, and find out what it is missing.
#
# Then write `energy_predictions`. It gets `train`, a table like `centre`, and `new`, a table without `kwh`. It fits any model you like on `train` alone, and returns one prediction for each row of `new`. *To pass, its MAE must be under 35 kWh* on unseen days, both here and at a similar centre with its own `train`.
#
# Try it with `energy_predictions(centre[:200], centre[200:].drop(columns="kwh"))`, and compare the result with `centre["kwh"][200:]`.

# %% exercise="energy_predictions"
def energy_predictions(train, new):
    return ...
### BEGIN SOLUTION
def energy_predictions(train, new):
    def features(table):
        known = table[["temp", "visitors", "pool"]]
        return known.assign(temp_squared=table["temp"] ** 2, swimmers=table["pool"] * table["visitors"])

    return LinearRegression().fit(features(train), train["kwh"]).predict(features(new))
### END SOLUTION

# %% proof=true
for seed in range(20):
    drawn = make_centre(seed)
    assert (drawn["kwh"][200:] - energy_predictions(drawn[:200], drawn[200:].drop(columns="kwh"))).abs().mean() < 22

# %% [markdown]
# ### Your turn: explain your diagnosis
#
# The centre's manager was happy with the plain line. In three or four sentences: what did its residuals show, what did you change, and how would you show that the new model is better and not just overfitted? When you have written it, `hint("residual_diagnosis")` shows the marking guide.

# %% [markdown] written="residual_diagnosis"
# Against temperature, the residuals made a U: the line predicted too little on cold days and hot days, and too much on mild ones. Against visitors they made an X, climbing when the pool was open and falling when it was shut, so a visitor uses more electricity on pool days. I added temperature squared and pool × visitors. To show that this is not overfitting, I would compare both models' MAE on days that neither was fitted on, and check that the new residuals form a level band.

# %% proof=true
three = centre.drop(columns="kwh")
misses = centre["kwh"] - LinearRegression().fit(three, centre["kwh"]).predict(three)
assert min(misses[centre["temp"] < 4].mean(), misses[centre["temp"] > 26].mean()) > 40
assert misses[centre["temp"].between(10, 20)].mean() < -40
assert misses[centre["pool"] == 1].corr(centre["visitors"]) > 0.4 > -0.4 > misses[centre["pool"] == 0].corr(centre["visitors"])

# %% [markdown]
# ## Recap
#
# A high R² does not show that a model has the right shape. Plot the residuals by prediction, by each feature and by subgroup.
#
# | You see | It suggests | Try |
# |---|---|---|
# | A level band | Nothing left in this view | Another view |
# | A U or an arch | A curve (non-linearity) | A squared column |
# | Groups that slope apart | An interaction | One feature times the other |
# | A fan | Misses that grow with the prediction (heteroscedasticity) | Logs of the target and, often, of the features. Return with `np.exp`, then compare the errors: logs can make them worse |
# | A lone point | An outlier | Checking the row; a fit with and without it |
# | Small training misses, large held-out ones | Overfitting | Fewer columns, or more rows |
#
# Whatever learns from data belongs inside the pipeline, fitted on training rows only. You must still check the split and the features yourself. In lesson 6 you put all this to work on a forecast.

# %% [markdown]
# **Test yourself.** In the course's practice notebook, `practice.ipynb`, `close_lesson(5)` asks five new questions on this lesson.

# %% [markdown]
# ## Further reading
#
# - [Evaluating the regression model](https://otexts.com/fpp3/regression-evaluation.html), from the free textbook *Forecasting: Principles and Practice*, goes through the residual plots, with one more for rows that are in order of time. Its code is in R.
# - [Underfitting vs. Overfitting](https://scikit-learn.org/1.0/auto_examples/model_selection/plot_underfitting_overfitting.html), from an earlier version of scikit-learn, repeats our experiment with degrees on another curve, in a pipeline that you can copy.

# %%
progress()
