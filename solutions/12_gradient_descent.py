# %% [markdown]
# # 12. Gradient descent
#
# In lesson 2, a formula led straight to the best line. Many models, neural networks among them, have no such formula. How can a computer fit a model when all that it can do is try some numbers and see how bad they are? You will build the usual method yourself, and test it on six taxi receipts.
#
# By the end you will be able to:
#
# - find out which way to change each coefficient, by experiment and by formula;
# - write the loop that fits a line in small steps;
# - tell why a fit is slow or runs out of control, and repair it;
# - fit a large table a few rows at a time, and say when a solver, like the one inside `LinearRegression`, is the better tool.
#
# *About 90 minutes. Builds on lessons 2 and 5.* You need school algebra, and no calculus. All the data is made up. For two sittings, stop before the section "Change the landscape".

# %% [markdown]
# **How this works.** Run each cell in turn with Shift+Enter, starting with the folded setup cell below. At **Your turn**, replace each `...` with your own code, then run that cell and the check under it.
#
# If you are stuck, run `hint("name")` in a new cell, and after that `solution("name")`. The lesson carries on after a wrong or skipped answer. Some cells are folded so that they do not show an answer. Run folded code like any other cell. To try a function on the data that its check uses, run `name(*example("name"))`.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression, SGDRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

use_chart_style()

# %% [markdown]
# ## Which way is down?
#
# Here are the receipts of lesson 1, with distances in kilometres and fares in dollars. We know their best line, {{3 = np.polyfit([2, 3, 5, 6, 8, 10], [7.5, 8.5, 12.5, 15.5, 19, 23], 1)[1]}} + {{2 = np.polyfit([2, 3, 5, 6, 8, 10], [7.5, 8.5, 12.5, 15.5, 19, 23], 1)[0]}} × km, so we can tell whether a new method finds it. The function `loss` gives the mean squared error (MSE) of any line.

# %%
km = np.array([2, 3, 5, 6, 8, 10])
fare = np.array([7.50, 8.50, 12.50, 15.50, 19.00, 23.00])


def loss(intercept, slope, x, y):
    with np.errstate(over="ignore", invalid="ignore"):  # No warnings about huge numbers: you will see why
        return float(np.mean((y - (intercept + slope * x)) ** 2))


print(f"MSE of the best line: {loss(3, 2, km, fare):.2f}")

# %% [markdown]
# Remember the loss surface: a landscape in which every spot is a line, and the height is that line's MSE. Now imagine standing on it in thick fog. You cannot see the lowest point. But you can feel the ground under your feet, and take a step downhill.
#
# A computer feels the ground with a *nudge*: it changes one coefficient by a tiny amount, and sees how the loss changes. Start at the line 3 + 1 × km, which is too flat, and nudge its slope upwards. We divide the change in the loss by the size of the nudge, so that large and small nudges can be compared.
#
# > **Predict first.** Will the loss rise or fall? As the nudge shrinks, will change ÷ nudge shrink to zero too?

# %%
for nudge in [0.1, 0.01, 0.001, 0.0001, 0.00001]:
    change = loss(3, 1 + nudge, km, fare) - loss(3, 1, km, fare)
    print(f"nudge {nudge:.5f}   change {change:.5f}   change ÷ nudge {change / nudge:.2f}")

# %% [markdown]
# The loss falls. The change shrinks with the nudge, but their ratio settles at {{−79.33 = (loss(3, 1 + 1e-7, km, fare) - loss(3, 1, km, fare)) / 1e-7}}. Near this line, the loss falls about 79 times as fast as the slope rises.
#
# The **derivative** of the loss for a coefficient is the change in the loss divided by the change in that coefficient, when that change is tiny and the other coefficients stay fixed. It is the steepness of the ground in one direction. We keep the word *slope* for the taxi line.
#
# Move the slider, and watch the derivative. Where is it positive? Where is it zero?

# %% collapse=true
#@title A helper that draws the loss for each slope
def draw_steepness(ax, slope=1.0):
    slopes = np.linspace(-0.3, 4.3, 100)
    height = loss(3, slope, km, fare)
    steepness = (loss(3, slope + 0.001, km, fare) - loss(3, slope - 0.001, km, fare)) / 0.002
    ax.plot(slopes, [loss(3, each, km, fare) for each in slopes], label="The loss")
    ax.plot([slope - 0.7, slope + 0.7], [height - 0.7 * steepness, height + 0.7 * steepness], "C1--", label="Its steepness at the dot")
    ax.plot(slope, height, "o", color="black")
    ax.set(xlabel="Slope (dollars a km)", ylabel="MSE (dollars²)", xlim=(-0.3, 4.3), ylim=(-25, 220))
    ax.set_title(f"3 + {slope:g} × km: the derivative for the slope is {round(steepness, 2) + 0:.2f}")
    ax.legend(loc="upper center")

# %%
explore(draw_steepness, slope=(0.0, 4.0, 0.25))

# %% [markdown]
# *Chart: with the intercept fixed at 3, the loss is a U with its lowest point at a slope of 2. A dashed straight line touches the U at a slope of 1, and points down to the right.*
#
# The sign of the derivative tells you which way to go. Where it is negative, raising the coefficient lowers the loss. Where it is positive, raising the coefficient raises the loss. Its size shrinks as you come near the bottom, and at the bottom it is zero.

# %% [markdown]
# ### Your turn: nudge the intercept
#
# Now stand at the line 1 + 1 × km. Measure the derivative for the *intercept* there, with a nudge of 0.001 or less. Give one number, to 2 decimals or more.

# %% exercise="intercept_derivative"
intercept_derivative = ...
### BEGIN SOLUTION
change = loss(1 + 0.001, 1, km, fare) - loss(1, 1, km, fare)
intercept_derivative = change / 0.001
### END SOLUTION

# %% [markdown]
# The **gradient** of a loss is the list of its derivatives, one for each coefficient. A line has two coefficients, so its gradient is two numbers. On the map of the loss surface, they make an arrow that points in the steepest direction *uphill*.
#
# ### Your turn: read a gradient
#
# On some other data, a line's gradient is +6 for the intercept and −40 for the slope. You will change each coefficient a little, and each change should lower the loss. What do you do? Answer with a letter in quotes.
#
# - **a.** Raise the intercept and lower the slope.
# - **b.** Lower the intercept and raise the slope.
# - **c.** Raise both.
# - **d.** Lower both.

# %% exercise="downhill_direction"
downhill_direction = ...
### BEGIN SOLUTION
downhill_direction = "b"
### END SOLUTION

# %% [markdown]
# ## The gradient without nudging
#
# Nudging works, but it computes the whole loss again for every coefficient, and some models have millions. Can we tell what a nudge would do, without trying it?
#
# Look at one receipt. Say that its residual, actual − predicted, is 5. Nudge the intercept up by 0.01. The prediction rises by 0.01, so the residual falls to {{4.99 = 5 - 0.01}}. Its square falls from 25 to {{24.9001 = 4.99**2}}, a change of almost exactly −0.1. Divide by the nudge, and you get almost exactly −10. That is −2 times the residual.
#
# School algebra shows that this always happens. Call the residual $r$ and the nudge $h$. The new square is
#
# $$(r - h)^2 = r^2 - 2rh + h^2$$
#
# Take away the old square, $r^2$, and divide by $h$:
#
# $$\frac{\text{change}}{\text{nudge}} = \frac{-2rh + h^2}{h} = -2r + h$$
#
# As $h$ shrinks towards zero, only $-2r$ is left.

# %% [markdown]
# Now nudge the *slope* by $h$ instead. The slope is multiplied by the feature $x$, so the prediction for a ride of 8 km rises by $8h$, and in general by $xh$. The same steps give
#
# $$\frac{\text{change}}{\text{nudge}} = \frac{(r - xh)^2 - r^2}{h} = -2rx + x^2 h$$
#
# and as $h$ shrinks, only $-2rx$ is left.
#
# That was one receipt. The MSE is the mean of all the receipts' squares, so its change is the mean of their changes:
#
# $$\text{derivative for the intercept} = -2 \times \text{mean}(r)$$
#
# $$\text{derivative for the slope} = -2 \times \text{mean}(r \times x)$$
#
# Read them in words. If the fares are above the line on average, the mean residual is positive. The intercept's derivative is then negative, which says "raise the intercept". The slope's derivative is similar, but a long ride counts for more, because the slope moves its prediction further.

# %% proof=true
for x, r, h in [(1, 5, 0.01), (8, -3, 0.2)]:
    assert np.isclose(((r - x * h) ** 2 - r**2) / h, -2 * r * x + x**2 * h)

# %% [markdown]
# ### Your turn: the gradient by formula
#
# Turn the two formulas into code. The function gets a line's two numbers, and arrays `x` and `y`. It returns the derivative for the intercept, then the one for the slope. Leave them unrounded.
#
# Try `mse_gradient(3, 1, km, fare)`. Its second number should be the one that nudging gave for that line, {{−79.33 = -2 * np.mean((fare - 3 - km) * km)}}.

# %% exercise="mse_gradient"
def mse_gradient(intercept, slope, x, y):
    residuals = ...
    for_intercept = ...
    for_slope = ...
    return for_intercept, for_slope
### BEGIN SOLUTION
def mse_gradient(intercept, slope, x, y):
    residuals = y - (intercept + slope * x)
    for_intercept = -2 * np.mean(residuals)
    for_slope = -2 * np.mean(residuals * x)
    return for_intercept, for_slope
### END SOLUTION

# %% [markdown]
# A **gradient check** compares a formula for the gradient with the result of nudging, to catch mistakes in the formula or its code. Here is one for our own version, `gradient`, which takes the same arguments as yours. Use `gradient` from now on.

# %% collapse=true
#@title Define gradient(intercept, slope, x, y) (opening this spoils the exercise above)
def gradient(intercept, slope, x, y):
    with np.errstate(over="ignore", invalid="ignore"):
        residuals = y - (intercept + slope * x)
        return float(-2 * np.mean(residuals)), float(-2 * np.mean(residuals * x))

# %%
here, tiny = loss(0, 0, km, fare), 0.000001
by_nudging = (loss(tiny, 0, km, fare) - here) / tiny, (loss(0, tiny, km, fare) - here) / tiny

print("At the line 0 + 0 × km")
print("by nudging:", np.round(by_nudging, 3))
print("by formula:", np.round(gradient(0, 0, km, fare), 3))

# %% proof=true
assert np.array_equal(np.round(by_nudging, 3), np.round(gradient(0, 0, km, fare), 3))
assert np.allclose(gradient(3, 2, km, fare), 0)

# %% [markdown]
# Nudging and the formula agree.
#
# ## One step, then many
#
# The gradient points uphill, so we move the opposite way, by subtracting it. But it describes only the ground close by, so we subtract just a small part of it:
#
# $$\text{new coefficient} = \text{coefficient} - \text{rate} \times \text{its derivative}$$
#
# The **learning rate** is the number that the gradient is multiplied by to give the size of a step. You choose it. With a rate of 0.01, the intercept moves from 0 to 0 − 0.01 × ({{−28.67 = gradient(0, 0, km, fare)[0]}}), which is {{0.29 = -0.01 * gradient(0, 0, km, fare)[0]}}. The slope moves from 0 to {{1.93 = -0.01 * gradient(0, 0, km, fare)[1]}}. That one step lowers the MSE from {{236 = loss(0, 0, km, fare)}} to {{10 = loss(*(-0.01 * np.array(gradient(0, 0, km, fare))), km, fare)}}.
#
# ### Your turn: take one step
#
# Start at the line 10 + 1.5 × km, and take one step with a rate of 0.01. Measure both derivatives at that line, before you move either coefficient. Give two numbers with a comma between them: the new intercept, then the new slope, to 3 decimals or more.

# %% exercise="one_step_line"
for_intercept, for_slope = gradient(10, 1.5, km, fare)
one_step_line = ...
### BEGIN SOLUTION
for_intercept, for_slope = gradient(10, 1.5, km, fare)
one_step_line = 10 - 0.01 * for_intercept, 1.5 - 0.01 * for_slope
### END SOLUTION

# %% proof=true
assert one_step_line[1] < 1.5 and loss(*one_step_line, km, fare) < loss(10, 1.5, km, fare)

# %% [markdown]
# After a step you stand on new ground, so you must measure the gradient again. **Gradient descent** fits a model by measuring the gradient of the loss, taking a small step against it, and repeating.
#
# To repeat something in Python, use `for` with `range`. This loop runs three times, and each round starts from the result of the last. The name `_` is the custom for a counter that is never used.

# %%
savings = 100
for _ in range(3):
    savings = savings - 0.1 * savings
    print(savings)

# %% [markdown]
# ### Your turn: write the loop
#
# Write `descend`. It starts at the line 0 + 0 × x, takes exactly `steps` steps at the given `rate`, and returns the intercept, then the slope, unrounded. In each step, call `gradient` once and then move both coefficients.
#
# Try `descend(km, fare, 0.01, 1)`, which should give about 0.29 and 1.93, as in our first step. Then try more steps.

# %% exercise="descend"
def descend(x, y, rate, steps):
    intercept, slope = 0, 0
    # Your loop goes here
    return ...
### BEGIN SOLUTION
def descend(x, y, rate, steps):
    intercept, slope = 0, 0
    for _ in range(steps):
        for_intercept, for_slope = gradient(intercept, slope, x, y)
        intercept = intercept - rate * for_intercept
        slope = slope - rate * for_slope
    return intercept, slope
### END SOLUTION

# %% [markdown]
# Our version, `walk`, takes the same arguments and keeps every line on the way. Row 0 of its result is the start, and row 5 is the line after five steps.
#
# > **Predict first.** One step brought the slope close to 2. How many steps until both coefficients are right to the nearest cent: about 10, about 100, or more than 1,000?

# %% collapse=true
#@title Define walk(x, y, rate, steps), and helpers that draw it (opening this spoils the exercise above)
def walk(x, y, rate, steps):
    lines = [(0.0, 0.0)]
    for _ in range(steps):
        (intercept, slope), (for_intercept, for_slope) = lines[-1], gradient(*lines[-1], x, y)
        lines.append((intercept - float(rate) * for_intercept, slope - float(rate) * for_slope))
    return np.array(lines)


def draw_map(ax, x, y, path, across, up, levels):
    a, b = np.meshgrid(np.linspace(*across, 150), np.linspace(*up, 150))
    best_b, best_a = np.polyfit(x, y, 1)
    heights = loss(best_a, best_b, x, y) + (a - best_a + (b - best_b) * x.mean()) ** 2 + (b - best_b) ** 2 * x.var()
    ax.clabel(ax.contour(a, b, heights, levels, colors="grey", linewidths=0.7), fontsize=8, fmt="%g")
    ax.plot(*path[np.abs(path).max(axis=1) < 1000].T, "C1.-", linewidth=0.8, markersize=4)
    ax.plot(best_a, best_b, "*", color="black", markersize=11)
    ax.set(xlabel="Intercept (dollars)", xlim=across, ylim=up)
    ax.grid(False)


def draw_walk(axes, rate=0.02, steps=100):
    path = walk(km, fare, rate, steps)
    losses = [loss(*line, km, fare) for line in path]
    left, right = axes
    draw_map(left, km, fare, path, (-0.5, 4), (-1, 5.5), [1, 10, 50, 200])
    left.set(ylabel="Slope (dollars a km)", title=f"{steps:,} steps at a rate of {rate:g}")
    right.plot(np.minimum(losses, 1e9), color="C1", label="The descent")
    right.axhline(loss(3, 2, km, fare), color="black", linestyle=":", label="The best line")
    right.set(xlabel="Steps taken", ylabel="MSE (dollars², log scale)", ylim=(0.1, 10000), yscale="log", title=f"Last MSE: {losses[-1]:.3g}")
    right.yaxis.set_major_formatter("{x:g}")
    right.legend(loc="upper right")

# %%
path = walk(km, fare, rate=0.01, steps=2000)

for step in [0, 1, 5, 10, 100, 1000, 2000]:
    intercept, slope = path[step]
    print(f"step {step:4}:  {intercept:.2f} + {slope:.2f} × km   MSE {loss(intercept, slope, km, fare):6.2f}")

# %% [markdown]
# It arrives at 3 + 2 × km, without the formula of lesson 2. A descent **converges** when its coefficients come ever closer to final values, at which the gradient is zero. The steps shrink by themselves, because the gradient shrinks near the bottom.
#
# But it needed about {{1,700 = round((np.abs(path - [3, 2]).max(axis=1) < 0.005).argmax(), -2)}} steps. To see why, draw the path on the map, beside its loss curve. A **loss curve** is a chart of the loss against the progress of the fitting, such as the number of steps taken.

# %%
fig, axes = plt.subplots(1, 2, figsize=(9, 3.5), layout="constrained")
draw_walk(axes, rate=0.01, steps=2000)

# %% [markdown]
# *Chart: on the left, contours of equal MSE show a long, narrow valley, with a star at the best line. The path jumps into the valley in a few steps, then turns and moves along its floor in tiny ones. On the right, the MSE drops at once to about {{1.5 = loss(*path[5], km, fare)}}, then sinks slowly to {{0.17 = loss(*path[-1], km, fare)}}.*
#
# The walls of the valley are steep, so the first steps are long. Its floor is almost level, so the later steps are tiny. Notice the danger: from step 10 to step 11, the MSE falls by only {{0.01 = loss(*path[10], km, fare) - loss(*path[11], km, fare)}}, although the intercept is still far from 3. A loss that falls slowly does not prove that you have arrived.

# %% [markdown]
# ## How long a step?
#
# If the steps are too short, why not raise the rate?
#
# > **Predict first.** Will a higher rate always get there sooner?
#
# Try rates of 0.001, 0.01 and 0.02. Then go up by 0.001 at a time. What is the highest rate at which the loss still falls?

# %%
explore(draw_walk, panels=2, rate=(0.001, 0.03, 0.001), steps=(10, 1000, 10))

# %% [markdown]
# *Chart: at a rate of 0.02, the path jumps across the valley and back, a little less each time, then moves along the floor. After 100 steps the MSE is {{0.47 = loss(*walk(km, fare, 0.02, 100)[-1], km, fare)}}.*
#
# At {{0.024 = 24 / 1000}} the jumps still die away. At {{0.025 = 25 / 1000}} they grow. A descent **diverges** when its steps grow larger and larger, so that the loss rises without limit. See where that ends.

# %%
too_fast = walk(km, fare, rate=0.03, steps=3000)

for step in [0, 1, 2, 3, 100, 1500, 3000]:
    intercept, slope = too_fast[step]
    print(f"step {step:4}:  slope {slope:11.4g}   MSE {loss(intercept, slope, km, fare):10.4g}")

# %% proof=true
assert loss(*walk(km, fare, 0.024, 1000)[-1], km, fare) < 0.17 and loss(*walk(km, fare, 0.025, 100)[-1], km, fare) > 1000
assert f"{loss(*too_fast[100], km, fare):.4g}".endswith("e+33")
assert np.isinf(loss(*too_fast[1500], km, fare)) and np.isnan(too_fast[3000]).all()

# %% [markdown]
# The ending `e+33` means "times 10 to the power 33". An **overflow** happens when a number grows too large for the computer to store. The result is `inf`, for infinity, and further arithmetic soon gives `nan`, for "not a number". numpy usually warns you of this. In `loss` and `gradient`, `np.errstate` turns that warning off, so that you can experiment freely. If a descent on data with no missing values gives `inf` or `nan`, suspect the rate first.
#
# How can steps that all point downhill lead upwards? Go back to the U, with the intercept fixed at 3. At a slope of 1 you are 1 short of the bottom, and the derivative is {{−79.33 = gradient(3, 1, km, fare)[1]}}.
#
# | Rate | The step | The new slope | Distance from 2 |
# |---|---|---|---|
# | 0.01 | {{0.79 = -0.01 * gradient(3, 1, km, fare)[1]}} | {{1.79 = 1 - 0.01 * gradient(3, 1, km, fare)[1]}} | {{0.21 = 1 + 0.01 * gradient(3, 1, km, fare)[1]}}, on the same side |
# | 0.02 | {{1.59 = -0.02 * gradient(3, 1, km, fare)[1]}} | {{2.59 = 1 - 0.02 * gradient(3, 1, km, fare)[1]}} | {{0.59 = -1 - 0.02 * gradient(3, 1, km, fare)[1]}}, on the other side |
# | 0.03 | {{2.38 = -0.03 * gradient(3, 1, km, fare)[1]}} | {{3.38 = 1 - 0.03 * gradient(3, 1, km, fare)[1]}} | {{1.38 = -1 - 0.03 * gradient(3, 1, km, fare)[1]}}, on the other side |
#
# At 0.03 you land further from the bottom than you started. The ground is steeper there, so the next step is longer still. Every step multiplies the distance by 1.38.
#
# On this U, the derivative is always 79.33 times the distance from the bottom, apart from its sign. The formula shows why. A slope that is 1 too low adds `km` to each residual, and the formula multiplies by `km` again. So that number is 2 × mean(km²), and it comes from the feature alone.
#
# A step of exactly twice the distance lands just as high on the other side. To get lower, the step must be shorter than that. So the rate must be below 2 ÷ 79.33, which is {{0.0252 = 1 / np.mean(km**2)}}. When the intercept moves too, the limit is a little lower: {{0.0247 = 1 / np.linalg.eigvalsh([[1, km.mean()], [km.mean(), np.mean(km**2)]]).max()}}. That limit belongs to these distances. Other data has another.

# %% proof=true
for slope in (-1, 0.5, 3.38, 7):
    assert np.isclose(gradient(3, slope, km, fare)[1], 2 * np.mean(km**2) * (slope - 2))
assert loss(*walk(km, fare, 0.0246, 2000)[-1], km, fare) < 0.17 and loss(*walk(km, fare, 0.0248, 2000)[-1], km, fare) > 1e9

# %% [markdown]
# ### Your turn: stop the jumps
#
# The descent diverges at a rate of 0.03. Suppose that you must keep this rate. Which change would make it converge?
#
# - **a.** Take a hundred times as many steps.
# - **b.** Start very near the best line, with each coefficient one cent too high.
# - **c.** Give the fares in hundreds of dollars, so that their numbers are smaller.
# - **d.** Give the distances in miles, so that their numbers are smaller.

# %% exercise="divergence_cure"
divergence_cure = ...
### BEGIN SOLUTION
divergence_cure = "d"
### END SOLUTION

# %% proof=true
miles = km / 1.609344
assert np.allclose(walk(miles, fare, 0.03, 3000)[-1], np.polyfit(miles, fare, 1)[::-1])
assert np.abs(walk(km, fare / 100, 0.03, 100)[-1]).max() > 1e9
line = np.array([3.01, 2.01])
for _ in range(100):
    line = line - 0.03 * np.array(gradient(*line, km, fare))
assert np.abs(line).max() > 1e9

# %% [markdown]
# ## Change the landscape
#
# One rate has two jobs. It must be low enough for the steep walls, and that makes it far too low for the level floor. No rate does both well, so we change the shape of the valley.
#
# The valley is narrow for two reasons. A change in the slope moves the predictions much more than the same change in the intercept, since it is multiplied by up to 10 km. And all the distances are positive, so a lower intercept can partly make up for a steeper slope, which leaves the floor almost level.
#
# Standardising the feature removes both causes. Subtract its mean, so that it lies on both sides of zero. Then divide by its standard deviation, so that its typical size is 1. The results are called z-scores.
#
# > **Predict first.** With `z` in place of `km`, we can use a rate of 0.3. How many steps will it need now?

# %%
z = (km - km.mean()) / km.std()
z_path = walk(z, fare, rate=0.3, steps=10)

print("z:", z.round(2))
print("MSE at each step:", [round(loss(intercept, slope, z, fare), 2) for intercept, slope in z_path])

# %% collapse=true
#@title Draw ten steps on each landscape
fig, (left, right) = plt.subplots(1, 2, figsize=(9, 3.7), layout="constrained")
draw_map(left, km, fare, walk(km, fare, 0.02, 10), (-2, 6), (-1, 5), [1, 10, 50, 200])
left.set(ylabel="Slope (dollars a km)", title="Kilometres, rate 0.02", aspect="equal")
draw_map(right, z, fare, z_path, (-2, 26), (-5, 16), [10, 50, 200])
right.set(ylabel="Slope (dollars a unit of z)", title="z-scores, rate 0.3", aspect="equal");

# %% [markdown]
# *Chart: with kilometres, ten steps jump from wall to wall of a narrow valley, and end far from the star. With z-scores the contours are circles, and ten steps run in a straight line to the star.*
#
# In a round bowl, downhill points straight at the bottom. After five steps the MSE is {{0.19 = loss(*z_path[5], z, fare)}}, and after ten both coefficients are right to the nearest cent. With several features, standardising still helps, but features that are strongly correlated leave a narrow valley even then.
#
# The descent found {{14.33 = z_path[-1][0]}} + {{5.50 = z_path[-1][1]}} × z. That is the same line as before, in other units. To read it in dollars and kilometres, put back what `z` stands for. Call its two coefficients `z_intercept` and `z_slope`:
#
# prediction = `z_intercept` + `z_slope` × (x − mean) ÷ standard deviation

# %% proof=true
assert loss(*z_path[5], z, fare) < 0.2 and np.abs(z_path[-1] - np.polyfit(z, fare, 1)[::-1]).max() < 0.005
assert np.allclose(np.polyval(np.polyfit(z, fare, 1), z), 3 + 2 * km) and walk(km, fare, 0.02, 10)[-1][0] < 1
assert np.allclose(z_path[:, 0] * z_path[-1, 1], z_path[:, 1] * z_path[-1, 0])
assert np.allclose(walk(z, fare, 0.5, 1)[-1], np.polyfit(z, fare, 1)[::-1])

# %% [markdown]
# ### Your turn: back to kilometres
#
# Expand that formula on paper, until it has the form intercept + slope × x. Each of those is one number: they may use the mean and the standard deviation, but not x itself. Then write `unscale_line`. It gets the two coefficients of a line on z-scores, and the array `x` from which they were made, with `x.mean()` and `x.std()`. It returns the intercept, then the slope, of the same line on `x`, unrounded.
#
# `unscale_line(14.33, 5.50, km)` should give almost exactly 3 and 2.

# %% exercise="unscale_line"
def unscale_line(z_intercept, z_slope, x):
    slope = ...
    intercept = ...
    return intercept, slope
### BEGIN SOLUTION
def unscale_line(z_intercept, z_slope, x):
    slope = z_slope / x.std()
    intercept = z_intercept - slope * x.mean()
    return intercept, slope
### END SOLUTION

# %% proof=true
assert np.allclose(unscale_line(14.33, 5.50, km), [3, 2], atol=0.01)

# %% [markdown]
# ## A few rows at a time
#
# Every step so far has read every row. With a billion rows, one step would be slow. Do we need them all, just to learn which way is down?
#
# Here are 2,000 simulated rides in random order. Their fares also depend on the seconds spent waiting in traffic, which we will use later.

# %% collapse=true
#@title Simulate 2,000 rides
def make_rides(seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame({"km": rng.uniform(1, 12, 2000).round(1), "wait": rng.integers(0, 600, 2000)})
    return table.assign(fare=(3 + 2 * table["km"] + 0.01 * table["wait"] + rng.normal(0, 1, 2000)).round(2))


rides = make_rides(seed=12)

# %%
many_km, many_fares = rides["km"].to_numpy(), rides["fare"].to_numpy()
many_z = (many_km - many_km.mean()) / many_km.std()
rides.head(3)

# %% [markdown]
# The slice `many_z[20:40]` holds rows 20 to 39, and `range(0, 80, 20)` counts 0, 20, 40, 60. Together they cut the rows into groups.
#
# > **Predict first.** We measure the gradient at the line 0 + 0 × z on only 20 rows, a hundredth of the data. Will it still point roughly the right way?

# %%
print("all the rows: ", np.round(gradient(0, 0, many_z, many_fares), 1))
for start in range(0, 80, 20):
    some_z, some_fares = many_z[start : start + 20], many_fares[start : start + 20]
    print(f"rows {start:2} to {start + 19}:", np.round(gradient(0, 0, some_z, some_fares), 1))

# %% proof=true
whole = np.array(gradient(0, 0, many_z, many_fares))
pieces = np.array([gradient(0, 0, many_z[at : at + 20], many_fares[at : at + 20]) for at in range(0, 2000, 20)])
assert np.allclose(pieces.mean(axis=0), whole) and (pieces[:4] < 0).all()
assert (pieces[:4] @ whole / np.linalg.norm(pieces[:4], axis=1) / np.linalg.norm(whole) > 0.9).all()

# %% [markdown]
# The four estimates differ, but all say "raise both". A gradient is a mean over the rows, and the mean of a random sample is right on average. So we can take 100 rough steps for the price of one exact step.
#
# A **mini-batch** is a small group of rows from which the gradient is estimated for one step. An **epoch** is one pass through all the training rows. **Stochastic gradient descent**, or SGD, is gradient descent in which each step uses one random row or a random mini-batch. (*Stochastic* means random.) In practice the rows are shuffled before each epoch, since a table sorted by distance, say, would give whole batches of short rides.
#
# ### Your turn: one epoch
#
# Write `one_epoch`. It starts at the line that it is given. It goes through `x` and `y` in order, `size` rows at a time, and takes one step for each batch. It returns the intercept, then the slope, unrounded.
#
# The rows are already shuffled, so do not shuffle them. If a shorter batch is left at the end, take a step for it too: a slice that runs past the end of an array simply stops there. `one_epoch(0, 0, many_z, many_fares, 0.05, 20)` should give nearly the least-squares line, which is {{19 = np.polyfit(many_z, many_fares, 1)[1]}} + {{6.4 = np.polyfit(many_z, many_fares, 1)[0]}} × z.

# %% exercise="one_epoch"
def one_epoch(intercept, slope, x, y, rate, size):
    # Your loop goes here
    return ...
### BEGIN SOLUTION
def one_epoch(intercept, slope, x, y, rate, size):
    for start in range(0, len(x), size):
        some_x, some_y = x[start : start + size], y[start : start + size]
        for_intercept, for_slope = gradient(intercept, slope, some_x, some_y)
        intercept = intercept - rate * for_intercept
        slope = slope - rate * for_slope
    return intercept, slope
### END SOLUTION

# %% proof=true
assert np.allclose(one_epoch(0, 0, many_z, many_fares, 0.05, 20), np.polyfit(many_z, many_fares, 1)[::-1], atol=0.15)

# %% [markdown]
# Now compare the two methods for the same amount of reading: three epochs, both at a rate of 0.05. Move `size` to each end. What do small batches gain, and what do they lose?

# %% collapse=true
#@title A helper that draws three epochs (opening this spoils the exercise above)
def walk_in_batches(size):
    rng, lines, read = np.random.default_rng(0), [np.zeros(2)], [0]
    for _ in range(3):
        for rows in np.split(rng.permutation(2000), range(size, 2000, size)):
            lines.append(lines[-1] - 0.05 * np.array(gradient(*lines[-1], many_z[rows], many_fares[rows])))
            read.append(read[-1] + len(rows))
    return np.array(lines), np.array(read) / 2000


def draw_batches(axes, size=20):
    left, right = axes
    slope, intercept = np.polyfit(many_z, many_fares, 1)
    for rows, style, label in [(2000, "C0s--", "All rows in each step"), (size, "C1-", f"Batches of {size}")]:
        lines, epochs = walk_in_batches(rows)
        left.plot(epochs, [loss(*line, many_z, many_fares) for line in lines], style, label=label)
    left.set(xlabel="Epochs", ylabel="MSE on all rows (dollars², log scale)", ylim=(2, 600), yscale="log", title=f"{len(lines) - 1:,} steps against 3")
    left.yaxis.set_major_formatter("{x:g}")
    left.legend(loc="center right")
    draw_map(right, many_z, many_fares, lines, (intercept - 1.5, intercept + 1), (slope - 1, slope + 1), [4.5, 5, 6])
    right.set(ylabel="Slope (dollars a unit of z)", title="The batches' path near the bottom")

# %%
explore(draw_batches, panels=2, size=(5, 200, 5))

# %% [markdown]
# *Chart: on the left, batches of 20 bring the MSE down to about {{4 = loss(*walk_in_batches(20)[0][50], many_z, many_fares)}} in half an epoch. Three steps on all the rows leave it above 200. On the right, the batches' path reaches the star, then wanders round it.*
#
# Smaller batches give more steps in each epoch, but each step is less exact. At a fixed rate the line never quite settles, because each batch pulls it towards that batch's own best line. The usual remedy is to lower the rate as the fitting goes on.
#
# On this round bowl, steps on all the rows could use a higher rate and catch up. Mini-batches gain most when the rate has to stay low and the rows are many.

# %% proof=true
assert loss(*walk_in_batches(2000)[0][-1], many_z, many_fares) > 200
wander = [walk_in_batches(size)[0][-40:].std(axis=0).min() for size in (5, 20, 50)]
assert np.allclose(walk(many_z, many_fares, 0.5, 1)[-1], np.polyfit(many_z, many_fares, 1)[::-1])
assert wander[0] > wander[1] > wander[2] > 0.01

# %% [markdown]
# ## In scikit-learn
#
# `SGDRegressor` fits a linear model in this way, with any number of features. It takes one row for each step, shuffles before each epoch, and lowers the rate as it goes. It stops when the loss no longer improves by much. Unless you pass `penalty=None`, it also shrinks the weights very slightly, as ridge regression does.
#
# > **Predict first.** We give it two features: `km`, from 1 to 12, and `wait`, from 0 to 600 seconds. Will it match `LinearRegression`?

# %%
features = rides[["km", "wait"]]

for model in [LinearRegression(), SGDRegressor(random_state=0)]:
    model.fit(features, rides["fare"])
    print(f"{type(model).__name__:16}  MSE {np.mean((rides['fare'] - model.predict(features)) ** 2):.3g}")

# %% proof=true
assert np.mean((rides["fare"] - model.predict(features)) ** 2) > 1e15

# %% [markdown]
# ### Your turn: find the bug
#
# The predictions are absurd, and there was no error or warning. Repair the model. It must still use `SGDRegressor`, learn from all of `rides`, and predict from a table with the plain `km` and `wait`. To pass, its predictions must be within 25 cents of those of `LinearRegression`, on average. Any `random_state` will do.
#
# You may want two tools from lesson 5, which are already imported. `StandardScaler()` turns each column into z-scores. `make_pipeline(first, second)` joins steps into one model, with the usual `fit` and `predict`.

# %% exercise="sgd_fare_model"
sgd_fare_model = SGDRegressor(random_state=0)
sgd_fare_model.fit(rides[["km", "wait"]], rides["fare"]);
### BEGIN SOLUTION
sgd_fare_model = make_pipeline(StandardScaler(), SGDRegressor(random_state=0))
sgd_fare_model.fit(rides[["km", "wait"]], rides["fare"]);
### END SOLUTION

# %% [markdown]
# ## Where no formula helps
#
# So far, a solver could have done every job. Here is one that `LinearRegression` cannot do as it stands. A cup of tea at 90 °C cools in a room at 20 °C. Each minute it keeps the same share of its extra heat:
#
# $$\text{prediction} = 20 + 70 \times \text{share}^{\,\text{minutes}}$$
#
# The coefficient `share` is raised to a power, so the model is not linear in it. But we can still compute its MSE, and that is all that nudging needs.

# %%
minutes = np.array([1, 2, 4, 6, 10, 15])
degrees = np.array([84, 80, 70, 62, 51, 40])


def tea_loss(share):
    with np.errstate(over="ignore", invalid="ignore"):
        return float(np.mean((degrees - (20 + 70 * share**minutes)) ** 2))


print(f"MSE with a share of 0.5: {tea_loss(0.5):.0f}")

# %% [markdown]
# ### Your turn: cool the tea
#
# Find the share with the lowest `tea_loss`, by gradient descent from 0.5. In each step, measure the derivative with a nudge of 0.000001. (`gradient` is only for lines.) Give one number, to 2 decimals or more.
#
# The rate and the number of steps are yours to choose. This loss is much steeper than the taxi's, so expect to need a far lower rate. Start with 20 steps, and print the loss in each. If it grows, jumps about or turns into `nan`, divide the rate by 10 and start again. If it is still falling at the end, take more steps.

# %% exercise="tea_share"
share = 0.5
# Your loop goes here
tea_share = ...
### BEGIN SOLUTION
share = 0.5
for _ in range(200):
    derivative = (tea_loss(share + 0.000001) - tea_loss(share)) / 0.000001
    share = share - 0.00001 * derivative
tea_share = share
### END SOLUTION

# %% [markdown]
# That landscape has a trap. Here is a wide view of it, with negative shares too. They make no sense for tea, but a descent does not know that.

# %% collapse=true
#@title Draw the tea's loss (run this after your answer)
shares = np.linspace(-1.05, 1.05, 421)

fig, ax = plt.subplots()
ax.plot(shares, [tea_loss(each) for each in shares])
ax.annotate("The shallow dip", (-0.83, tea_loss(-0.83)), (-0.95, 1700), arrowprops={"arrowstyle": "->"})
ax.set(xlabel="Share of the extra heat kept each minute", ylabel="MSE (°C²)", ylim=(0, 4500), title="A loss with two dips");

# %% [markdown]
# *Chart: the loss has two dips. The deep one, on the right, falls almost to zero. The shallow one, at a negative share on the far left, stays above 2,000.*
#
# A descent that starts in the left dip stays there, if its steps are small. A **local minimum** is a point whose loss is lower than at all the points near it, though a lower one may lie elsewhere. The gradient is zero there too, so it cannot tell you which dip you are in. With such a model, try several starts and keep the best result. The MSE of a linear model has no such trap. It is *convex*, shaped like a single bowl, so wherever its gradient is zero, no point is lower.

# %% proof=true
heights = np.array([tea_loss(each) for each in shares])
dips = np.flatnonzero((heights[1:-1] < heights[:-2]) & (heights[1:-1] < heights[2:])) + 1
assert len(dips) == 2 and abs(shares[dips[0]] + 0.83) < 0.02 and heights[dips[0]] > 2000 and heights[dips[1]] < 1
assert abs(shares[dips[1]] - tea_share) < 0.005 and tea_loss(tea_share) <= heights.min()

# %% [markdown]
# ## Descent or solver?
#
# For a linear model and the MSE, both aim at the same coefficients. They differ in what they ask of you.
#
# | | A solver, as in `LinearRegression` | Gradient descent |
# |---|---|---|
# | Result | The lowest point, to many digits | Close to it, if all goes well |
# | You must choose | Nothing | A rate, a scaling and when to stop |
# | Data in memory | Usually the whole table | One mini-batch is enough |
# | Twice as many features | Up to about four times the work | Twice the work in each step |
# | Models | Linear in the coefficients | Any whose loss has a gradient |
#
# ### Your turn: choose the tool
#
# For which job is gradient descent the better choice?
#
# - **a.** A linear model on two billion rows and 100,000 features, with new rows every hour.
# - **b.** A linear model on 50,000 house sales and 12 features, refitted once a month.
# - **c.** Getting a lower training MSE than `LinearRegression` gets with the same features.
# - **d.** A linear model on 300 rows, whose features have very different scales.

# %% exercise="descent_or_solver"
descent_or_solver = ...
### BEGIN SOLUTION
descent_or_solver = "a"
### END SOLUTION

# %% [markdown]
# ### Your turn: advise a colleague
#
# A colleague runs 100 steps on the six receipts, in kilometres, at a rate of 0.01. "The loss hardly changes from one step to the next, so it has converged," they say. "Getting into a taxi costs {{1.17 = path[100][0]}} dollars. Next time I will use a rate of 0.1, to save time."
#
# Reply in four or five sentences. Why is their intercept wrong, what will the new rate do, and what should they do instead? When you have written your answer, `hint("descent_advice")` shows the marking guide.

# %% [markdown] written="descent_advice"
# The descent has not converged: it is on the almost level floor of a narrow valley, where the gradient is small, so the loss changes slowly although the intercept is still far from 3. A rate of 0.1 will not help, because it is far above the limit for these distances. Each step would jump across the valley and land higher up, until the numbers overflow. Standardise the distances, so that the bowl is round and a higher rate is safe, and convert the line back to kilometres afterwards. With only six rows it is simpler still to call a solver, which gives the best line at once.

# %% proof=true
assert 0 < loss(*path[99], km, fare) - loss(*path[100], km, fare) < 0.01 and np.isnan(walk(km, fare, 0.1, 1000)[-1]).all()

# %% [markdown]
# ## Recap
#
# - A derivative says how fast the loss changes when you nudge one coefficient. The gradient holds one for each coefficient, and points uphill.
# - Gradient descent repeats one step: subtract the rate times the gradient.
# - Mini-batches give many rough steps in place of one exact step.
# - For a linear model on a table that fits in memory, call a solver. Use descent when the data is too large, or the model has no formula.
#
# | The loss | Likely cause | Try |
# |---|---|---|
# | Grows, or becomes `inf` or `nan` | The rate is too high for the features' scale | A lower rate; standardising |
# | Rises even at a tiny rate | A wrong sign or a wrong gradient | A gradient check |
# | Falls slowly from the start | The rate is too low | A higher rate |
# | Drops fast, then falls very slowly | A narrow valley | Standardising |
# | Moves up and down near the bottom | The batches differ | A falling rate; larger batches |
#
# In lesson 13, the last, you take a table of your own from loading to an honest statement of the error.
#
# **Test yourself.** In the course's practice notebook, `practice.ipynb`, `close_lesson(12)` asks five new questions on this lesson.
#
# ## Further reading
#
# - [The `SGDRegressor` reference](https://scikit-learn.org/1.2/modules/generated/sklearn.linear_model.SGDRegressor.html), from an earlier version of scikit-learn, lists the settings for the rate, the penalty and when to stop, and the losses that you can use in place of the squared error.
# - [Gradient descent](https://slds-lmu.github.io/website_optimization/chapters/04_first-order-methods/04_01_gradient_descent/), a chapter of a course on optimisation at LMU Munich, treats the method for any smooth function. It is for readers who know calculus.

# %%
progress()
