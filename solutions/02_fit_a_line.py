# %% [markdown]
# # 2. Fit a line yourself
#
# Six students tell you how long they studied for an exam, and what they scored. Of all the lines that you could draw through their results, which is the best, and how does a computer find it? You will work that out with numpy alone.
#
# By the end you will be able to:
#
# - turn "fits well" into a number, and find the line that makes it smallest;
# - fit a line by formula, with `np.polyfit` and with a least-squares solver;
# - say what is linear about linear regression, and fit a curve with it.
#
# *About 55 minutes. Builds on lesson 1.* All the data is made up.

# %% [markdown]
# **How this works.** Run each cell in turn with Shift+Enter, starting with the folded setup cell below. At **Your turn**, replace each `...` with your own code, then run that cell and the check under it.
#
# If you are stuck, run `hint("name")` in a new cell, and after that `solution("name")`. The lesson carries on after a wrong or skipped answer. To try a function on the data that its check uses, run `name(*example("name"))`.

# %%
import matplotlib.pyplot as plt

use_chart_style()

# %%
import numpy as np

# %% [markdown]
# ## How much, or which?
#
# Here are the six students. The exam score, in marks out of 100, is the **target**, the thing to predict. The hours of study are the **feature**, the thing you know.

# %%
hours = np.array([1, 2, 3, 4, 5, 6])
scores = np.array([52, 55, 61, 64, 70, 72])

# %%
fig, ax = plt.subplots()
ax.scatter(hours, scores)
ax.set(xlabel="Study time (hours)", ylabel="Exam score (marks)", title="Six students", xlim=(0, 7), ylim=(45, 80));

# %% [markdown]
# *Chart: six points climb almost in a straight line, from 52 marks after one hour to 72 marks after six.*
#
# "What will she score?" asks for an amount, so a prediction can be a little wrong or very wrong. "Will she pass?" asks which group she falls into. Predicting an amount is called **regression**, and predicting a group is called **classification**. The target decides which you have, whatever the features are.

# %% [markdown]
# ### Your turn: spot the regression
#
# A delivery company wants four predictions about each parcel. Which one is a regression? Answer with a letter in quotes.
#
# - **a.** Which depot (warehouse), numbered 1 to 9, will handle it, from its address.
# - **b.** Whether it will arrive late, from its weight and distance.
# - **c.** Whether it is small, medium or large, from its price in dollars.
# - **d.** How many minutes it will travel, from the name of the town.

# %% exercise="parcel_question"
parcel_question = ...
### BEGIN SOLUTION
parcel_question = "d"
### END SOLUTION

# %% [markdown]
# ## Guess a line, then judge it
#
# A line is two numbers: prediction = **intercept** + **slope** × feature. Three friends each guess a line for the students.
#
# > **Predict first.** Ada says 50 + 3 × hours, Ben 45 + 5 × hours, and Cam ignores the hours and predicts the mean score for everybody. Who is closest?

# %%
guesses = {"Ada": (50, 3), "Ben": (45, 5), "Cam": (scores.mean(), 0)}

# %%
fig, ax = plt.subplots()
ends = np.array([0, 7])
ax.scatter(hours, scores, color="black", zorder=3, label="Students")
for (friend, (intercept, slope)), style in zip(guesses.items(), ["--", "-", ":"], strict=True):
    ax.plot(ends, intercept + slope * ends, linestyle=style, label=friend)
ax.set(xlabel="Study time (hours)", ylabel="Exam score (marks)", title="Three guesses")
ax.legend(loc="lower right");

# %% [markdown]
# *Chart: Ben's line stays near all six points. Ada's starts well, then falls below them. Cam's is flat and far from both ends.*
#
# Your eye picks Ben, but a computer needs a number. Each miss is a **residual**: actual − predicted. The obvious idea is to add them up.

# %%
for friend, (intercept, slope) in guesses.items():
    misses = scores - (intercept + slope * hours)
    print(friend, misses.round(1), "sum:", round(misses.sum(), 1) + 0)

# %% proof=true
assert abs((scores - scores.mean()).sum()) < 1e-9
assert all(abs((scores - a - b * hours).sum()) > 0.5 for a, b in [(50, 3), (45, 5)])
assert np.abs(scores - 45 - 5 * hours).max() <= 3 and (scores > 50 + 3 * hours)[2:].all()

# %% [markdown]
# Cam's line is plainly the worst, yet its sum is a perfect zero: the misses above and below cancel. We need a better loss. A **loss** is a number that says how badly a model fits. Books also call it a *cost function*.
#
# Here are some tools for making one. The first three act on every element of an array. The last three turn an array into one number.

# %%
sample = np.array([-3, 1, 5])

print("doubled:", sample * 2, " squared:", sample**2, " without signs:", np.abs(sample))
print("sum:", np.sum(sample), " mean:", np.mean(sample), " largest:", np.max(sample))

# %% [markdown]
# ### Your turn: invent a loss
#
# Write a loss of your own. It gets two arrays of the same length and returns one number. There are many right answers, and the check accepts any that keeps three rules:
#
# 1. Perfect predictions get 0.
# 2. Misses push it above 0, whether they are too high, too low or a mixture.
# 3. Larger misses get a larger loss.
#
# Try it on Ben's line, with `own_loss(scores, 45 + 5 * hours)`.

# %% exercise="own_loss"
def own_loss(actual, predicted):
    residuals = actual - predicted
    return ...
### BEGIN SOLUTION
def own_loss(actual, predicted):
    residuals = actual - predicted
    return np.mean(np.abs(residuals))
### END SOLUTION

# %% [markdown]
# Two losses are in everyday use. The **mean absolute error**, or MAE, is the average size of the residuals. The **mean squared error**, or MSE, is the average of their squares.
#
# Linear regression uses the MSE, for a reason that you are about to see. The line with the lowest MSE is the **least-squares** line.

# %% [markdown]
# ### Your turn: the loss of any line
#
# Finish the function. It gets a line's two numbers, an array of features `x` and an array of targets `y`. It returns that line's MSE. Here and below, leave results unrounded or round them to 2 decimals.
#
# For Ben's line, `line_loss(45, 5, hours, scores)` should give {{2.5 = np.mean((scores - 45 - 5 * hours) ** 2)}}.

# %% exercise="line_loss"
def line_loss(intercept, slope, x, y):
    predicted = ...
    return ...
### BEGIN SOLUTION
def line_loss(intercept, slope, x, y):
    predicted = intercept + slope * x
    return np.mean((y - predicted) ** 2)
### END SOLUTION

# %% [markdown]
# ## The loss surface
#
# The MSE agrees with your eye: Ben has {{2.50 = line_loss(45, 5, hours, scores)}}, Ada {{8.50 = line_loss(50, 3, hours, scores)}} and Cam {{52.89 = line_loss(scores.mean(), 0, hours, scores)}}.
#
# Now picture a map on which every spot is a line: intercept across, slope up. Let the height of the ground be that line's MSE. A **loss surface** is a landscape with a spot for every possible line, whose height is that line's loss. Fitting means finding its lowest point. The map shows height with rings, called *contours*: all the spots on one ring have the same MSE.

# %% collapse=true
#@title A helper that draws a line beside its place on the loss surface
def height(intercept, slope):
    pairs = zip(hours, scores, strict=True)
    return sum((score - intercept - slope * hour) ** 2 for hour, score in pairs) / len(hours)


def draw_surface(axes, intercept=56, slope=1):
    left, right = axes
    left.vlines(hours, intercept + slope * hours, scores, color="grey", linestyle=":")
    left.scatter(hours, scores, zorder=3)
    left.axline((0, intercept), slope=slope, color="C1")
    left.set(xlabel="Study time (hours)", ylabel="Exam score (marks)", xlim=(0, 7), ylim=(35, 90))
    left.set_title(f"{intercept:g} + {slope:g} × hours: MSE {height(intercept, slope):.2f}")
    across, up = np.meshgrid(np.linspace(34, 62, 120), np.linspace(-0.5, 8.5, 120))
    rings = right.contour(across, up, height(across, up), [2, 10, 40, 150], colors="C0", linewidths=1)
    right.clabel(rings, fontsize=9)
    right.plot(intercept, slope, "X", color="C1", markersize=11)
    right.set(xlabel="Intercept (marks)", ylabel="Slope (marks an hour)", title="The loss surface (MSE)")
    right.grid(False)

# %% [markdown]
# > **Predict first.** Will this landscape have one low point, or several?
#
# Run the cell and steer the cross downhill, one slider at a time. Can you get the MSE below 1?

# %%
explore(draw_surface, panels=2, intercept=(36, 60, 0.5), slope=(0, 8, 0.1))

# %% [markdown]
# *Chart: on the left, the line 56 + 1 × hours is too flat for the points. On the right, rings of equal MSE form one long, narrow valley that runs from upper left to lower right. A cross marks the line, part of the way up one side.*

# %% [markdown] fold="Show the lowest point"
# There is one low point. The sliders come closest to it at an intercept of 47.5 and a slope of 4.2, where the MSE is {{0.76 = height(47.5, 4.2)}}.

# %% proof=true
assert height(47.5, 4.2) < 1 < 10 < height(56, 1) < 150 and np.isclose(height(45, 5), 2.5)
assert height(44, 5.2) < min(height(44, 4.2), height(47.5, 5.2), height(51, 5.2))

# %% [markdown]
# ### Your turn: read the map
#
# Why does the valley run at a slant?
#
# - **a.** A lower intercept can partly make up for a steeper slope.
# - **b.** The scores fall as the hours of study go up.
# - **c.** Every line along the valley floor fits the points equally well.
# - **d.** The six points do not lie exactly on one line.

# %% exercise="slanted_valley"
slanted_valley = ...
### BEGIN SOLUTION
slanted_valley = "a"
### END SOLUTION

# %% proof=true
assert height(44, scores.mean() / 3.5 - 44 / 3.5) > 2 * height(47.5, 4.2)

# %% [markdown]
# ## Straight to the bottom
#
# This is why we square. The MSE of a line makes a smooth bowl with one lowest point, as long as the rows do not all have the same feature. A formula leads straight to that point. The MAE's surface has sharp edges, and no such formula.
#
# Write $\bar{x}$ for the mean feature, $\bar{y}$ for the mean target, and $\sum$ for "add up over all the rows":
#
# $$\text{slope} = \frac{\sum (x - \bar{x})(y - \bar{y})}{\sum (x - \bar{x})^2} \qquad\qquad \text{intercept} = \bar{y} - \text{slope} \times \bar{x}$$

# %% [markdown]
# The top of the fraction is positive when above-average features go with above-average targets. The bottom turns that into "target for each unit of feature". The intercept then lifts the line until the mean feature predicts the mean target.
#
# Follow it by hand on three points. The mean of x is 2, and the mean of y is 5.
#
# | $x$ | $y$ | $x - \bar{x}$ | $y - \bar{y}$ | their product | $(x - \bar{x})^2$ |
# |---|---|---|---|---|---|
# | 1 | 2 | −1 | −3 | 3 | 1 |
# | 2 | 5 | 0 | 0 | 0 | 0 |
# | 3 | 8 | 1 | 3 | 3 | 1 |
#
# The products add up to 6 and the squares to 2, so the slope is 6 ÷ 2 = 3. The intercept is 5 − 3 × 2 = −1. **Ordinary least squares**, or **OLS**, is the full name for fitting by the lowest MSE, with every row counting equally.

# %% proof=true
assert np.allclose(np.polyfit([1, 2, 3], [2, 5, 8], 1), [3, -1])

# %% [markdown]
# ### Your turn: fit a line yourself
#
# Turn the two formulas into code. The function gets arrays `x` and `y`, and returns two numbers: the intercept, then the slope. Try it on the three points, with `fit_by_formula(np.array([1, 2, 3]), np.array([2, 5, 8]))`.

# %% exercise="fit_by_formula"
def fit_by_formula(x, y):
    slope = ...
    intercept = ...
    return intercept, slope
### BEGIN SOLUTION
def fit_by_formula(x, y):
    dx, dy = x - x.mean(), y - y.mean()
    slope = np.sum(dx * dy) / np.sum(dx**2)
    intercept = y.mean() - slope * x.mean()
    return intercept, slope
### END SOLUTION

# %% [markdown]
# numpy has this built in. `np.polyfit` takes the feature, the target and a degree, which is 1 for a straight line. The numbers that a fit finds, such as a line's slope and intercept, are called **coefficients**. `np.polyfit` returns them, starting with that of the highest power of the feature.

# %%
study_fit = np.polyfit(hours, scores, deg=1)
study_fit

# %% proof=true
assert np.allclose(fit_by_formula(hours, scores), study_fit[::-1])

# %% [markdown]
# ### Your turn: use the fit
#
# A seventh student studies for 8 hours. Use `study_fit` to predict her score. Keep the coefficients unrounded; you may round the score to 1 decimal.

# %% exercise="score_8_hours"
score_8_hours = ...
### BEGIN SOLUTION
slope, intercept = study_fit
score_8_hours = intercept + slope * 8
### END SOLUTION

# %% proof=true
assert round(score_8_hours, 1) == 81.4
assert round(study_fit[1] * 8 + study_fit[0], 1) == 384.5 and round(study_fit[0] * 8, 1) == 33.8

# %% [markdown] fold="Show the line, once you have answered"
# The line is {{47.53 = study_fit[1]}} + {{4.23 = study_fit[0]}} × hours: each extra hour goes with about four more marks. It gives {{77.1 = np.polyval(study_fit, 7)}} for 7 hours and {{81.4 = np.polyval(study_fit, 8)}} for 8.

# %% [markdown]
# On the six students the line's MAE is only {{0.78 = np.abs(scores - np.polyval(study_fit, hours)).mean()}} marks. From now on, let numpy do the arithmetic: `np.polyval` takes a fit, then a number or an array, and gives the predictions.

# %%
np.polyval(study_fit, hours).round(1)

# %% [markdown]
# > **Predict first.** The seventh student's result is in. Will the line miss it by less than a mark too?

# %%
seven_hours = np.array([1, 2, 3, 4, 5, 6, 8])
seven_scores = np.array([52, 55, 61, 64, 70, 72, 85])

# %% collapse=true
#@title Draw the line and the seventh student
fig, ax = plt.subplots()
ends = np.array([0, 9])
ax.axvspan(1, 6, color="#f0f0f0", zorder=0, label="Training range")
ax.plot(ends, np.polyval(study_fit, ends), color="C1", label="Least squares")
ax.scatter(seven_hours[:6], seven_scores[:6], zorder=3, label="The six students")
ax.scatter(seven_hours[6], seven_scores[6], color="C2", marker="^", s=60, zorder=3, label="The seventh")
ax.set(xlabel="Study time (hours)", ylabel="Exam score (marks)", title="Beyond the data")
ax.legend(loc="lower right");

# %% [markdown]
# *Chart: the line runs close to the six students, in a shaded band from 1 to 6 hours. The seventh, at 8 hours and 85 marks, lies outside the band and well above the line.*
#
# The line missed her by more than four times its MAE on the six students.
#
# The rows that a line learns from are its **training rows**, and the span of their features is the **training range**. Predicting inside the training range is **interpolation**. Predicting outside it, as for 8 hours, is **extrapolation**: no row shows that the line still holds there. At 15 hours the line promises {{111 = np.polyval(study_fit, 15)}} marks out of 100.

# %% proof=true
assert np.array_equal([seven_hours, seven_scores], [[*hours, 8], [*scores, 85]])
assert round(85 - score_8_hours, 1) == 3.6 > 4 * np.abs(scores - np.polyval(study_fit, hours)).mean()

# %% [markdown]
# ## A line of your own
#
# Four flats (apartments) in one street have just been sold. Here are their sizes in square metres and their prices in thousands of dollars.

# %%
sizes = np.array([50, 75, 110, 135])
prices = np.array([150, 205, 295, 355])

# %% [markdown]
# ### Your turn: price a flat
#
# A fifth flat in the street measures 90 m². What price does the least-squares line give it, in thousands of dollars? Keep the coefficients unrounded; you may round the price to 1 decimal.

# %% exercise="price_90_m2"
price_90_m2 = ...
### BEGIN SOLUTION
price_90_m2 = np.polyval(np.polyfit(sizes, prices, deg=1), 90)
### END SOLUTION

# %% [markdown]
# ### Your turn: how close is the line?
#
# Find that line's MAE on the four sales, in thousands of dollars, unrounded or to 2 decimals.

# %% exercise="four_sales_mae"
four_sales_mae = ...
### BEGIN SOLUTION
fitted_prices = np.polyval(np.polyfit(sizes, prices, deg=1), sizes)
four_sales_mae = np.mean(np.abs(prices - fitted_prices))
### END SOLUTION

# %% proof=true
assert (round(price_90_m2, 1), round(four_sales_mae, 2)) == (245.2, 1.82)
assert sizes.min() < 90 < sizes.max()

# %% [markdown]
# ### Your turn: two predictions, one method
#
# You have predicted a score for 8 hours and a price for 90 m². In three or four sentences: which prediction does its data support better, and why? Does a small MAE on the training rows tell you how far off it will be? When you have written your answer, `hint("two_predictions")` shows the marking guide.

# %% [markdown] written="two_predictions"
# The price is better supported: 90 m² lies between flats that were sold, while 8 hours is beyond the longest study time in the data, where the line may no longer hold. The MAE does not say how far off either will be, because it was measured on the very rows that the line was chosen to fit. The students' line had an MAE under 1 mark and still missed a new student by 3.6. With only four sales, I would test the line on other flats before relying on it.

# %% [markdown]
# ## The same fit, as a table
#
# The formula handles one feature. Libraries handle any number, by laying them out as a table. A **design matrix** is a table of features with a row for each example and a column for each coefficient.
#
# Take x = 0, 1, 2, 3. The intercept gets a column of ones, since every row receives it exactly once.

# %%
design = np.array([
    [1, 0],
    [1, 1],
    [1, 2],
    [1, 3],
])

# %% [markdown]
# The operator `@` multiplies each column by its coefficient and adds along each row. So this gives all four predictions of the line 10 + 5 × x. The third row, for example, gives 1 × 10 + 2 × 5 = 20.

# %%
design @ [10, 5]

# %% [markdown]
# You need not type such a table. `len` counts an array's values, `np.ones` makes as many ones as you ask for, and `np.column_stack` stands a list of arrays side by side.

# %%
print(len(sizes), np.ones(3))
print(np.column_stack([sizes, prices]))

# %% [markdown]
# ### Your turn: build the matrix
#
# Write a function that gets a one-dimensional array `x` of any length and returns its design matrix: ones in the first column and `x` in the second. Try it with `design_matrix(hours)`.

# %% exercise="design_matrix"
def design_matrix(x):
    return ...
### BEGIN SOLUTION
def design_matrix(x):
    return np.column_stack([np.ones(len(x)), x])
### END SOLUTION

# %% [markdown]
# Fitting runs `@` backwards. A least-squares **solver**, such as `np.linalg.lstsq`, finds the coefficients that bring the predictions closest to the targets. It returns four things, and the first holds the coefficients, in the order of the columns. (`rcond=None` asks for its usual precision.)
#
# > **Predict first.** The targets are 1, 3, 5, 7. What intercept and slope will it find?

# %%
targets = np.array([1, 3, 5, 7])
solved = np.linalg.lstsq(design, targets, rcond=None)[0]

print("intercept and slope:", solved.round(2))
print("prediction at x = 4:", ([1, 4] @ solved).round(2))

# %% [markdown]
# The line is {{1 = solved[0]}} + {{2 = solved[1]}} × x, which gives {{9 = [1, 4] @ solved}} at x = 4. Notice that the new row needs its 1 as well.
#
# Now for a bicycle workshop: five repairs, with the minutes that each took and the bill in dollars.

# %%
minutes = np.array([20, 35, 50, 80, 95])
bills = np.array([62, 78, 85, 118, 128])

# %% [markdown]
# ### Your turn: find the bug
#
# A colleague wants the least-squares line's bill for a 30-minute repair. The code runs, but its bill is lower than that of the 20-minute repair. Fix it. You may round the bill to 2 decimals.

# %% exercise="repair_bill"
repairs = np.column_stack([minutes])
tariff = np.linalg.lstsq(repairs, bills, rcond=None)[0]
repair_bill = [30] @ tariff
### BEGIN SOLUTION
repairs = np.column_stack([np.ones(len(minutes)), minutes])
tariff = np.linalg.lstsq(repairs, bills, rcond=None)[0]
repair_bill = [1, 30] @ tariff
### END SOLUTION

# %% proof=true
assert 30 * (minutes @ bills) / (minutes @ minutes) < bills[0] < repair_bill < bills[1]

# %% [markdown]
# ## Why a solver?
#
# Textbooks give the coefficients as $(X^\top X)^{-1} X^\top y$, where $X$ is the design matrix, $X^\top$ is $X$ with its rows turned into columns, and the power −1 is an inverse. Multiplying by the **inverse** of a matrix undoes multiplying by the matrix, so it is a kind of division. You need not follow the algebra: on paper it gives the solver's answer. A computer, though, keeps only about 16 digits of each number.
#
# > **Predict first.** Replace x = 0, 1, 2, 3 by four dates written as numbers. The points still lie exactly on a line. Will both methods give back 1, 3, 5, 7?

# %%
dated = np.array([[1, 20260601], [1, 20260602], [1, 20260603], [1, 20260604]], dtype=float)
targets = np.array([1, 3, 5, 7])

by_solver = np.linalg.lstsq(dated, targets, rcond=None)[0]
by_inverse = np.linalg.inv(dated.T @ dated) @ dated.T @ targets

print("solver: ", (dated @ by_solver).round(3))
print("inverse:", (dated @ by_inverse).round(3))

# %% proof=true
assert np.abs(dated @ by_solver - targets).max() < 1e-5 < 1e-3 < np.abs(dated @ by_inverse - targets).max()
twice = np.column_stack([design, design[:, 1]])
assert np.linalg.matrix_rank(twice.T @ twice) == 2
assert np.allclose(twice @ np.linalg.lstsq(twice, targets, rcond=None)[0], targets)

# %% [markdown]
# The inverse is wrong, and gives no warning. Forming $X^\top X$ squares these large numbers, and the small differences between them drown in rounding. The solver never takes that step. It also works when one column repeats another, where no inverse exists at all.
#
# But the solver has only 16 digits too. Computers often record a time as the seconds since 1970, called a *timestamp*. Here are four timestamps a minute apart, with the same targets. We fit them as they are, and again after centring them. **Centring** a feature means subtracting its mean from every value.

# %%
stamped = np.array([[1, 1780000000], [1, 1780000060], [1, 1780000120], [1, 1780000180]], dtype=float)
centred = stamped - [0, stamped[:, 1].mean()]  # the ones stay as they are

for label, matrix in [("as they are:", stamped), ("centred:    ", centred)]:
    print(label, (matrix @ np.linalg.lstsq(matrix, targets, rcond=None)[0]).round(3))

# %% proof=true
assert np.allclose(stamped @ np.linalg.lstsq(stamped, targets, rcond=None)[0], 4)
assert np.allclose(centred @ np.linalg.lstsq(centred, targets, rcond=None)[0], targets)
assert centred[:, 1].tolist() == [-90, -30, 30, 90]

# %% [markdown]
# On the raw timestamps the solver predicts 4 for every row, again with no warning. The four values are huge and almost equal, so their column looks like a multiple of the column of ones. The solver treats it as a repeat, and finds no slope. A design matrix is **ill-conditioned** when one column is almost a multiple or a mix of the others, so that tiny rounding errors can change the fit a lot.
#
# Centring turns the column into −90, −30, 30 and 90, and the fit is exact. The slope keeps its meaning. The intercept becomes the prediction at the mean, and you must subtract that same mean from any new row.
#
# So call a solver, not an inverse. When a feature's values are huge beside the differences between them, centre it first.

# %% [markdown]
# ## What is linear about it?
#
# The solver never asks where a column came from. It just finds a coefficient to multiply each column by, and adds up the results. A model is **linear** when it multiplies each column by one coefficient and adds up, whatever the columns hold. So it is linear in the *coefficients*. A column may be any calculation that you can do on the features before fitting.
#
# Take prediction $= p + q \times \sqrt{x}$, for x = 1, 4 and 9. Its graph is a curve. But you can work out the square roots first: 1, 2 and 3. Put them in a column beside the ones, and the solver finds $p$ and $q$ just as it found an intercept and a slope.

# %% [markdown]
# ### Your turn: beyond the solver
#
# In each model, $p$ and $q$ are the coefficients to be found. Which one is *not* linear in them as it stands?
#
# - **a.** prediction $= p + q \times x^3$
# - **b.** prediction $= p + q \times \log(x)$
# - **c.** prediction $= p + x^q$
# - **d.** prediction $= p \times x + q / x$

# %% exercise="not_linear"
not_linear = ...
### BEGIN SOLUTION
not_linear = "c"
### END SOLUTION

# %% [markdown]
# Some data needs a curve. Here are eight speeds of a car in km/h, and the metres that it needed to stop.

# %%
speeds = np.array([20, 35, 50, 65, 80, 95, 110, 125])
distances = np.array([6, 12, 25, 36, 54, 71, 96, 119])

# %% [markdown]
# ### Your turn: fit a curve
#
# Write a function that gets arrays `x` and `y` and fits this model by least squares:
#
# $$\text{prediction} = \text{intercept} + p \times x + q \times x^2$$
#
# It returns three numbers, in the order intercept, $p$, $q$, unrounded or to 2 decimals. Try it with `fit_curve(speeds, distances)`.

# %% exercise="fit_curve"
def fit_curve(x, y):
    return ...
### BEGIN SOLUTION
def fit_curve(x, y):
    columns = np.column_stack([np.ones(len(x)), x, x**2])
    return np.linalg.lstsq(columns, y, rcond=None)[0]
### END SOLUTION

# %% [markdown]
# Fitting powers of a feature is called **polynomial regression**. Here it is beside a straight line.

# %% collapse=true
#@title Draw a line and a curve through the eight stops
smooth = np.linspace(10, 130)

fig, ax = plt.subplots()
ax.scatter(speeds, distances, zorder=3, label="Eight stops")
for degree, label, style in [(1, "Columns 1, x", "C2--"), (2, "Columns 1, x, x²", "C1-")]:
    ax.plot(smooth, np.polyval(np.polyfit(speeds, distances, degree), smooth), style, label=label)
ax.set(xlabel="Speed (km/h)", ylabel="Stopping distance (m)", title="Both are linear regressions")
ax.legend();

# %% [markdown]
# *Chart: eight stopping distances bend upwards with speed. The straight line is too low at both ends and too high in the middle. The curve passes close to every point.*

# %% proof=true
straight = distances - np.polyval(np.polyfit(speeds, distances, 1), speeds)
assert min(straight[0], straight[-1]) > 0 > straight[2:6].max()
assert np.abs(distances - np.polyval(fit_curve(speeds, distances)[::-1], speeds)).max() < 2

# %% [markdown]
# ## Recap
#
# - Regression predicts an amount; classification predicts a group.
# - To fit is to choose a loss and find its lowest point. For a line and the MSE, that is the bottom of a single bowl.
# - The formula, `np.polyfit` and `np.linalg.lstsq` find the same line. `polyfit` gives the slope first, and `lstsq` needs a column of ones.
# - Call a solver, not a matrix inverse, and centre a feature such as a date or a timestamp.
# - A close fit inside the training range promises nothing outside it.
# - "Linear" describes the coefficients. The columns may bend.
#
# Lesson 3 asks what an error figure really tells you, and how it can mislead.

# %% [markdown]
# **Test yourself.** In the course's practice notebook, `practice.ipynb`, `close_lesson(2)` asks five new questions on this lesson.

# %% [markdown]
# ## Further reading
#
# - [`numpy.linalg.lstsq`](https://numpy.org/devdocs/reference/generated/numpy.linalg.lstsq.html), in numpy's reference, explains all that the solver returns, and what `rcond` does.
# - [Underfitting vs. Overfitting](https://scikit-learn.org/1.0/auto_examples/model_selection/plot_underfitting_overfitting.html), from an earlier version of scikit-learn, takes polynomial regression further, and shows what goes wrong with too many powers.

# %%
progress()
