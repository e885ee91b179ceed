# %% [markdown]
# # 10. Read a regression table
#
# How tall will a child grow, given the heights of both parents? A research paper would answer with a table of some forty numbers. Which of them matter, what does each one say, and when is it wrong?
#
# By the end you will be able to:
#
# - fit a model with statsmodels, and explain each column of its table;
# - read the weights of a category, adjusted R², the F test and the variance inflation factor;
# - recognise a "significant" result that is only luck;
# - give one interval for a mean and another for a single case;
# - check the table's assumptions, and correct its standard errors when they fail.
#
# *About 110 minutes. Builds on lessons 4, 5 and 9.* You can do it in two halves: the text says where to stop.

# %% [markdown]
# **How this works.** Run each cell in turn with Shift+Enter, starting with the folded setup cell below. At **Your turn**, replace each `...` with your own code, then run that cell and the check under it.
#
# If you are stuck, run `hint("name")` in a new cell, and after that `solution("name")`. The lesson carries on after a wrong or skipped answer.

# %%
import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

use_chart_style()

# %% [markdown]
# ## From a formula to a table
#
# Francis Galton (1886) collected the heights, in inches, of {{898 = len(pd.read_csv("data/galton.csv"))}} grown children from {{197 = pd.read_csv("data/galton.csv")["family"].nunique()}} families. James Hanley (2004) transcribed them, and this copy comes from the R package `mosaicData`. `nkids` is the number of grown children in the family.

# %%
galton = pd.read_csv("data/galton.csv")
galton.head(3)

# %% [markdown]
# scikit-learn is built for predicting. The library statsmodels fits the same least-squares line, and also says how sure each weight is.
#
# A **model formula** describes a regression in one line of text, with the target on the left of `~` and the features on the right, joined by `+`. The intercept is added for you. `ols` stands for ordinary least squares, and `.fit()` returns the results.

# %% collapse=true
#@title A helper: show(fit) prints fit.summary() without the date and time
def show(fit):
    print(re.sub(r"(?m)^(Date|Time):.{32}", " " * 37, str(fit.summary())))

# %%
height_fit = smf.ols("height ~ father + mother + sex", data=galton).fit()
show(height_fit)

# %% [markdown]
# The table has three blocks. The top one describes the whole model. The middle one has a row for each weight. The bottom one has checks, mostly on the residuals. We start in the middle.
#
# ### Your turn: add a feature
#
# Are children from large families shorter? Fit a model of `height` on all of `galton`, with `father`, `mother`, `sex` and `nkids` as its features. The answer is the fitted model. To see its table, run `show(family_size_fit)` in a new cell.

# %% exercise="family_size_fit"
family_size_fit = ...
### BEGIN SOLUTION
family_size_fit = smf.ols("height ~ father + mother + sex + nkids", data=galton).fit()
### END SOLUTION

# %% [markdown]
# ## One row, column by column
#
# Follow the row `father` in the first table.
#
# `coef` is the weight. Compare children of the same sex whose mothers are equally tall. Where the father is one inch taller, the child is on average {{0.406 = height_fit.params["father"]}} inches taller.
#
# `std err` is its standard error, from lesson 9. Another sample would give another weight, and the standard error estimates the standard deviation (SD) of those weights. Here it is {{0.029 = height_fit.bse["father"]}}.
#
# Could the true weight be zero? That claim is the null hypothesis. The **t statistic** is a weight divided by its standard error, so it says how many standard errors the weight lies from zero. For `father`, `t` is {{13.9 = height_fit.tvalues["father"]}}. Is that far? To find out, we make 20,000 samples in which the true slope *is* zero, and work out t for each.
#
# > **Predict first.** With many rows, about 5% of these samples have a t beyond −2 or +2. With only 5 rows in each sample, will it be fewer or more?

# %% collapse=true
#@title Simulate t where the true slope is zero
def chance_t(rows):
    feature = np.linspace(-1, 1, rows)
    targets = np.random.default_rng(0).normal(size=(20_000, rows))
    slopes = targets @ feature / (feature @ feature)
    residuals = targets - targets.mean(axis=1, keepdims=True) - np.outer(slopes, feature)
    return slopes / np.sqrt((residuals**2).sum(axis=1) / (rows - 2) / (feature @ feature))


def draw_t(ax, rows=5):
    t, across = chance_t(rows), np.linspace(-6, 6, 241)
    ax.hist(t, bins=across[::5], weights=np.full(len(t), 4 / len(t)), color="C5", label="Simulated")
    ax.plot(across, stats.t.pdf(across, rows - 2), color="black", label="t distribution")
    ax.vlines([-2, 2], 0, 0.42, color="C1", linestyle="--", label="−2 and +2")
    ax.set(xlabel="t", ylabel="Share of samples per unit of t", title=f"{rows} rows: {np.mean(abs(t) > 2):.0%} lie beyond −2 or +2")
    ax.legend()

# %%
explore(draw_t, rows=(5, 100, 5))

# %% [markdown]
# *Chart: the simulated values of t form a bell round zero, and a smooth curve follows them closely. With 5 rows, {{14 = 100 * np.mean(abs(chance_t(5)) > 2)}}% lie beyond −2 or +2. With 100 rows, {{5 = 100 * np.mean(abs(chance_t(100)) > 2)}}% do.*
#
# With few rows, the standard error is itself a rough estimate. Sometimes it comes out far too small, and then t is large by chance.
#
# The black curve is the t distribution of lesson 9, which t follows when the true weight is zero and the noise meets the assumptions at the end of this lesson. Its shape depends on the degrees of freedom (df): the number of rows minus the number of fitted weights, counting the intercept as one. A line can pass exactly through any two points, so of 5 rows only 3 are left to tell you about the noise. Galton's table has `Df Residuals`: 898 − 4 = {{894 = height_fit.df_resid}}.
#
# scipy knows the curve, so we need not simulate again. It can go from a value of t to a share, and back.

# %%
print(f"Share above t = 2, with 3 df:       {stats.t.sf(2, 3):.3f}")
print(f"The t with 97.5% below it, 3 df:    {stats.t.ppf(0.975, 3):.2f}")
print(f"The t with 97.5% below it, 894 df:  {stats.t.ppf(0.975, 894):.2f}")

# %% [markdown]
# That gives the last three columns.
#
# `P>|t|` is the p-value: the share of samples whose t would be at least this far from zero, on either side, if the true weight were zero. `sf` gives the upper side alone, so double it: 2 × {{0.07 = stats.t.sf(2, 3)}} is the 14% of the chart. A **t test** rejects the hypothesis that a weight is zero when the p-value of its t statistic is at or below a chosen level, usually 0.05. The weight is then called statistically significant. A printed `0.000` means below 0.0005, not zero.
#
# `[0.025` and `0.975]` are the ends of the 95% confidence interval: a range made by a method that catches the true weight in 95% of samples. It leaves 2.5% out on each side, so it reaches from the weight by `stats.t.ppf(0.975, df)` standard errors in each direction. For `father` that is 0.406 ± 1.96 × 0.029, or about {{0.35 = height_fit.conf_int().loc["father", 0]}} to {{0.46 = height_fit.conf_int().loc["father", 1]}}.
#
# ### Your turn: complete a row
#
# Many papers print only a weight and its standard error. Write `table_row`, which returns the other four numbers as a tuple, unrounded and in this order: t, the p-value, and the low and high ends of the 95% interval. It must work for a negative weight and for any `df`.
#
# `table_row(5.226, 0.144, 894)` should come close to the row `sex[T.M]`.

# %% exercise="table_row"
def table_row(coef, std_err, df):
    return ...
### BEGIN SOLUTION
def table_row(coef, std_err, df):
    t = coef / std_err
    p = 2 * stats.t.sf(abs(t), df)
    reach = stats.t.ppf(0.975, df) * std_err
    return t, p, coef - reach, coef + reach
### END SOLUTION

# %% proof=true
assert f"{0.00049:.3f}" == "0.000" and round(stats.t.ppf(0.975, 894), 2) == 1.96 and 0.0005 < 0.05
assert np.allclose(table_row(5.226, 0.144, 894), [36.289, 0, *height_fit.conf_int().loc["sex[T.M]"]], atol=0.005)
assert 35 < len(re.findall(r"(?<![\w\[.])\d[\d.e+-]*(?![\d.\]])", str(height_fit.summary()).split("Notes")[0])) < 55
assert (100 - 95) / 2 == 2.5 and np.isclose(1 - 0.975, 0.025)

# %% [markdown]
# ### Your turn: read a row
#
# With `nkids` in the model, its row has the weight {{−0.044 = family_size_fit.params["nkids"]}}, the p-value {{0.107 = family_size_fit.pvalues["nkids"]}}, and the interval from {{−0.097 = family_size_fit.conf_int().loc["nkids", 0]}} to {{0.010 = family_size_fit.conf_int().loc["nkids", 1]}}. Take the table as correct. With the other features held fixed, what does it say? Answer with a letter in quotes.
#
# - **a.** Family size has no link with height, since the p-value is above 0.05.
# - **b.** The probability that the true weight is zero is about 11%.
# - **c.** The true weight could be zero, but it could also be a drop of almost a tenth of an inch for each extra child.
# - **d.** In 95% of families, each extra child changes height by an amount inside that interval.

# %% exercise="family_size_reading"
family_size_reading = ...
### BEGIN SOLUTION
family_size_reading = "c"
### END SOLUTION

# %% [markdown]
# The row `Intercept` reads in the same way, but here it describes a daughter whose parents are 0 inches tall, so its test is of no interest.
#
# In code, the columns are `fit.params`, `fit.bse` (the standard errors), `fit.tvalues`, `fit.pvalues` and `fit.conf_int()`. Each is labelled by feature, as in `height_fit.bse["father"]`.
#
# ## The row that is missing
#
# `sex` holds text, so the formula made a 0/1 dummy from it: `sex[T.M]` is 1 for sons. Why is there no row for daughters? Suppose that they had one. All these sets of weights would give every child the same prediction:
#
# | Intercept | Daughter | Son |
# |---|---|---|
# | {{15.3 = height_fit.params["Intercept"]}} | 0 | {{5.2 = height_fit.params["sex[T.M]"]}} |
# | {{10.3 = height_fit.params["Intercept"] - 5}} | 5 | {{10.2 = height_fit.params["sex[T.M]"] + 5}} |
# | 0 | 15.3 | {{20.5 = height_fit.params["Intercept"].round(1) + height_fit.params["sex[T.M]"].round(1)}} |
#
# No data can choose between them, so none of these numbers has a meaning alone. This is lesson 1's dummy variable trap. But the *difference* between sons and daughters is the same each time. So the formula leaves one dummy out, which fixes its weight at 0.
#
# The **reference category** is the category that gets no dummy, so that the weight of every other category is its difference from the reference. For text, statsmodels takes the first in alphabetical order. A son is on average 5.2 inches taller than a daughter of equally tall parents.
#
# Here is a made-up example with three categories: nine journeys to work, by bike, bus or car.

# %%
journeys = pd.DataFrame({"by": ["bike", "bus", "car"] * 3, "minutes": [22, 31, 15, 27, 34, 20, 29, 40, 22]})

smf.ols("minutes ~ by", data=journeys).fit().params

# %% [markdown]
# With no other feature, the intercept is the mean time of the reference category.
#
# ### Your turn: change the reference
#
# Suppose that `car` were the reference. Work out the new weights from the three above, with no new fit. Give a list in this order: the intercept, the weight of bike, the weight of bus.

# %% exercise="car_as_reference"
car_as_reference = ...
### BEGIN SOLUTION
bike, bus, car = 26, 26 + 9, 26 - 7
car_as_reference = [car, bike - car, bus - car]
### END SOLUTION

# %% proof=true
by_bike = smf.ols("minutes ~ by", data=journeys).fit()
by_car = smf.ols("minutes ~ C(by, Treatment('car'))", data=journeys).fit()
assert np.allclose(by_car.params, car_as_reference) and np.allclose(by_car.fittedvalues, by_bike.fittedvalues)
assert by_bike.pvalues.iloc[1] > 10 * by_car.pvalues.iloc[2]

# %% [markdown]
# The predictions stay the same, but the p-values can change, because each row now tests a different comparison. To choose the reference, write `C(by, Treatment('car'))` in the formula. `C(...)` also makes categories of a column of numbers, such as months.
#
# ## Twenty useless features
#
# The top block judges the model as a whole. To see why it is needed, we make 100 rows of pure noise: a target, and 20 features that have nothing to do with it.
#
# With so many columns, `sm.OLS(target, features)` is easier than a formula. Take care: it adds no intercept. `sm.add_constant` adds the column of ones for that, named `const`.
#
# > **Predict first.** What will R² be? Will any feature have a p-value below 0.05?

# %%
rng = np.random.default_rng(1)
useless = pd.DataFrame(rng.normal(size=(100, 20))).add_prefix("x")
nonsense = sm.OLS(rng.normal(size=100), sm.add_constant(useless)).fit()

print(f"R² = {nonsense.rsquared:.2f}. The smallest p-values:")
nonsense.pvalues.drop("const").nsmallest(3).round(3)

# %% [markdown]
# The model seems to explain a fifth of the variation, and `x7` looks like a discovery. Was that rare luck? Repeat it with 4,000 new targets, each of them noise with an SD of 1.

# %% collapse=true
#@title Fit the useless features to 4,000 targets of noise
def fit_noise(features):
    design = sm.add_constant(features).to_numpy()
    solver, df = np.linalg.pinv(design), len(design) - design.shape[1]
    targets = np.random.default_rng(2).normal(size=(len(design), 4000))
    weights = solver @ targets
    squares = ((targets - design @ weights) ** 2).sum(axis=0)
    t = weights / np.sqrt(np.outer((solver**2).sum(axis=1), squares / df))
    significant = (abs(t[1:]) > stats.t.ppf(0.975, df)).sum(axis=0)
    r2 = 1 - squares / targets.var(axis=0) / len(design)
    return pd.DataFrame({"significant features": significant, "sum of squared residuals": squares, "R²": r2})


repeats = fit_noise(useless)

# %%
repeats.mean().round(2)

# %% [markdown]
# These three means show three different problems.
#
# ### One feature in twenty is "significant"
#
# On average, a t test at 0.05 gives a false positive for 5% of useless features, and 5% of 20 is one. In {{60 = round(100 * (repeats["significant features"] > 0).mean(), -1)}}% or so of the repeats, at least one feature was significant. **Multiple testing** is the problem that the more tests you run, the more likely it is that some are significant by luck alone. **P-hacking** is trying many features or models and reporting only those with small p-values.
#
# So decide what to test before you look, and report all that you tried. If you must search, use a stricter level. The **Bonferroni correction** divides the level of each test by the number of tests, which keeps the chance of any false positive at or below the original level. Here the level becomes 0.05 ÷ 20 = {{0.0025 = 0.05 / 20}}, and `x7` is no longer significant.
#
# ### The residuals are too small
#
# The squares of 100 values of this noise add up to 100 on average. Those of the residuals add up to about {{79 = repeats["sum of squared residuals"].mean()}}. Each of the 21 weights has fitted a little of the noise, and 100 − 21 is the degrees of freedom again.
#
# So to estimate the SD of the noise, divide by the degrees of freedom and not by the rows. The residual standard deviation of lesson 9 works like this for any number of features: add up the squared residuals, divide by df, and then take the square root. The language R calls it the *residual standard error*. statsmodels does not print it, yet every standard error in the table is built on it.
#
# ### Your turn: the size of the noise
#
# Write `residual_sd`. It gets the residuals of a model with an intercept, and the number of features `k`, which counts each dummy but not the intercept. Return one unrounded number.
#
# A fit's residuals are in `.resid`, so `residual_sd(height_fit.resid, 3)` should give about {{2.154 = height_fit.scale ** 0.5}} inches.

# %% exercise="residual_sd"
def residual_sd(residuals, k):
    return ...
### BEGIN SOLUTION
def residual_sd(residuals, k):
    df = len(residuals) - k - 1
    return np.sqrt(np.sum(residuals**2) / df)
### END SOLUTION

# %% proof=true
p_values = nonsense.pvalues.drop("const")
assert list(p_values.index[p_values < 0.05]) == ["x7"] and p_values["x7"] > 0.0025
assert round(nonsense.rsquared, 1) == 0.2 and round(repeats["significant features"].mean(), 1) == 1
assert np.isclose(residual_sd(height_fit.resid, 3), height_fit.scale**0.5)
assert np.isclose(1 - residual_sd(height_fit.resid, 3) ** 2 / galton["height"].var(), height_fit.rsquared_adj)
assert abs((1 - repeats["R²"]).mean() * 99 / 79 - 1) < 0.005

# %% [markdown]
# ### R² is too high
#
# Small residuals make a high R². On the rows that were fitted, adding a feature never lowers it, however useless the feature is. **Adjusted R²** is a version of R² that allows for the number of features: 1 − (residual SD ÷ SD of the target)². This SD of the target divides by rows − 1, as pandas does. Adjusted R² averages zero when every feature is useless, and it can be negative.
#
# For the noise, it takes R² from {{0.21 = nonsense.rsquared}} down to {{0.01 = nonsense.rsquared_adj}}. For Galton, with many rows and few features, it only goes from {{0.640 = height_fit.rsquared}} to {{0.638 = height_fit.rsquared_adj}}.
#
# How high must R² be before luck is a poor explanation? Look at what luck can do.

# %% collapse=true
#@title Draw the 4,000 values of R²
fig, ax = plt.subplots(figsize=(7, 3))
ax.hist(repeats["R²"], bins=40, color="C5")
ax.axvline(nonsense.rsquared, color="black", label="Our first fit")
ax.axvline(repeats["R²"].quantile(0.95), color="C1", linestyle="--", label="5% lie above this")
ax.set(xlabel="R² of 20 useless features on 100 rows", ylabel="Number of repeats")
ax.legend();

# %% [markdown]
# *Chart: R² from pure noise forms a hill round 0.2, with our first fit near the middle. Only 5% of the repeats are above {{0.30 = repeats["R²"].quantile(0.95)}}.*
#
# {{44 = 100 * (repeats["R²"] >= nonsense.rsquared).mean()}}% of the repeats reach our R² or more. That share is a p-value for the whole model. The **F test** of a regression tests the null hypothesis that all the weights except the intercept are zero. It is a single test, however many features there are.
#
# It needs no simulation. With k features, compare the share explained per feature with the share left per degree of freedom:
#
# F = (R² ÷ k) ÷ ((1 − R²) ÷ df)
#
# With useless features the two are equal on average, so F varies round 1. Only a large F counts against the null hypothesis, so the p-value is the upper side alone: `stats.f.sf(F, k, df)`. The table calls these two numbers `F-statistic` and `Prob (F-statistic)`, and calls k `Df Model`.
#
# ### Your turn: test the whole model
#
# Write `f_test`. It gets R², the number of rows, and the number of features `k`, again without the intercept. Return a tuple of F and its p-value, unrounded and in that order.
#
# The p-value of `f_test(nonsense.rsquared, 100, 20)` should be close to the simulated share.

# %% exercise="f_test"
def f_test(r2, rows, k):
    return ...
### BEGIN SOLUTION
def f_test(r2, rows, k):
    df = rows - k - 1
    f = (r2 / k) / ((1 - r2) / df)
    return f, stats.f.sf(f, k, df)
### END SOLUTION

# %% proof=true
assert np.allclose(f_test(nonsense.rsquared, 100, 20), [nonsense.fvalue, nonsense.f_pvalue])
assert abs(nonsense.f_pvalue - (repeats["R²"] >= nonsense.rsquared).mean()) < 0.02
assert f"{height_fit.f_pvalue:.2e}" == "1.33e-197" and round(repeats["R²"].mean(), 1) == 0.2

# %% [markdown]
# Galton's p-value is printed as `1.33e-197`, which has 196 zeros after the point. That is strong evidence that some feature has a link with height. It does not say which, or that the model predicts well.
#
# You can skip the rest of the top block for now. `Log-Likelihood`, `AIC` and `BIC` serve to compare models of the same target on the same rows, and mean little alone.
#
# This is the end of the first half, and a good place to stop.
#
# ## Why a standard error can be huge
#
# Here are James Longley's 16 years of United States employment, from lesson 4 (public domain). `.tables[1]` is the middle block alone.

# %%
longley = pd.read_csv("data/longley.csv")
jobs = smf.ols("employed ~ prices + gnp + unemployed + armed_forces + population + year", data=longley).fit()

print(jobs.summary().tables[1])

# %% [markdown]
# `gnp`, the nation's output, has a correlation of {{0.98 = longley["gnp"].corr(longley["employed"])}} with employment. Yet its p-value is {{0.31 = jobs.pvalues["gnp"]}}. How can that be?
#
# A row asks what its feature adds *with the others held fixed*. When the others are fixed, `gnp` can hardly move: the columns are nearly collinear. To see the cost, simulate two features, and measure how much the weight of the first varies from sample to sample.
#
# > **Predict first.** Let the second feature explain 99% of the first, in place of none of it. Will the weight vary twice as much, 10 times as much, or 100 times as much?

# %% collapse=true
#@title Simulate 4,000 samples for a given overlap between two features
def weight_spread(overlap):
    angle = np.linspace(0, 2 * np.pi, 100, endpoint=False)
    second = np.sqrt(2) * np.sin(angle)  # Two waves: uncorrelated, and each with an SD of 1
    first = np.sqrt(overlap) * second + np.sqrt(2 * (1 - overlap)) * np.cos(angle)
    targets = first + second + np.random.default_rng(3).normal(size=(4000, 100))
    return np.linalg.lstsq(np.column_stack([first, second, np.ones(100)]), targets.T)[0][0].std()

# %%
for overlap in [0, 0.75, 0.99]:
    print(f"R² between the features {overlap:.2f}: the weight's SD is {weight_spread(overlap):.1f}")

# %% [markdown]
# Only the part of a feature that the others cannot explain helps to find its weight. With a quarter of it left, the SD doubles. With a hundredth left, the SD is 10 times as large. So its square, the variance, becomes 4 times and 100 times as large.
#
# The **variance inflation factor** (VIF) of a feature is 1 ÷ (1 − R²), where R² comes from predicting that feature from all the other features. The target plays no part. The standard error is √VIF times what it would be with uncorrelated features and the same noise. In full, with an SD of the feature that divides by rows − 1:
#
# $$\text{standard error} = \frac{\text{residual SD}}{\text{SD of the feature} \times \sqrt{\text{rows} - 1}} \times \sqrt{\text{VIF}}$$
#
# So a weight is surer with less noise, a wider range of its feature, more rows and less overlap.
#
# ### Your turn: measure the overlap
#
# Write `inflation_factor`. It gets a table of features, with no target and no column of ones, and the name of one column. Return that column's VIF, unrounded. The fit inside needs an intercept. `features.drop(columns=name)` gives the other columns.
#
# Try it with `inflation_factor(longley.drop(columns="employed"), "gnp")`.

# %% exercise="inflation_factor"
def inflation_factor(features, name):
    return ...
### BEGIN SOLUTION
def inflation_factor(features, name):
    others = features.drop(columns=name)
    r2 = sm.OLS(features[name], sm.add_constant(others)).fit().rsquared
    return 1 / (1 - r2)
### END SOLUTION

# %% proof=true
assert np.allclose([weight_spread(each) / weight_spread(0) for each in (0.75, 0.99)], [2, 10])
economy = longley.drop(columns="employed")
for name in economy:
    root = inflation_factor(economy, name) ** 0.5
    assert np.isclose(jobs.scale**0.5 / (economy[name].std() * 15**0.5) * root, jobs.bse[name])
three = galton[["father", "mother"]].assign(son=1.0 * (galton["sex"] == "M"))
assert max(inflation_factor(three, name) for name in three) < 1.02
assert smf.ols("height ~ center(father) + center(mother) + sex", data=galton).fit().condition_number < 10

# %% [markdown] fold="Show what it gives"
# The VIF of `gnp` is {{1,789 = inflation_factor(longley.drop(columns="employed"), "gnp")}}, so the overlap makes its standard error {{42 = inflation_factor(longley.drop(columns="employed"), "gnp") ** 0.5}} times as large. Its high p-value does not show that output is unimportant. These 16 rows cannot separate it from the other features.

# %% [markdown]
# A VIF above 5 or 10 is often taken as a warning. It does not make the table wrong: the wide interval honestly says how little you know.
#
# Galton's table ended with a note about multicollinearity, which means overlap among the features. Yet all its VIFs are close to 1. That note comes from `Cond. No.`, the condition number, which also grows when a column lies far from zero, as heights do. Check the VIFs before you believe it.
#
# ## A mean, or one child?
#
# A father is 70 inches tall and a mother 64. How tall are the daughters of such parents *on average*? And how tall will *their own* daughter be? `get_prediction` answers both questions.

# %%
parents = pd.DataFrame({"father": [70], "mother": [64], "sex": ["F"]})

height_fit.get_prediction(parents).summary_frame().round(3)

# %% [markdown]
# Both answers centre on `mean`, the prediction. `mean_se` is its standard error, which comes from our doubt about the weights. The `mean_ci` columns are the 95% confidence interval for the average. The `obs_ci` columns are the 95% prediction interval: a range made by a method that catches the height of one new child 95% of the time. It is {{20 = (height_fit.scale + height_fit.get_prediction(parents).se_mean ** 2) ** 0.5 / height_fit.get_prediction(parents).se_mean}} times as wide.
#
# > **Predict first.** The chart fits a simpler line to a few of the daughters. As you add rows, which interval will shrink towards nothing: one, both or neither?

# %% collapse=true
#@title Draw both intervals for a sample of the daughters
def draw_intervals(ax, rows=20):
    some = galton[galton["sex"] == "F"].sample(frac=1, random_state=1).head(rows)
    mothers = np.linspace(58, 71, 40)
    line = smf.ols("height ~ mother", data=some).fit()
    bands = line.get_prediction(pd.DataFrame({"mother": mothers})).summary_frame()
    ax.fill_between(mothers, bands["mean_ci_lower"], bands["mean_ci_upper"], color="C5", label="For the mean")
    ax.plot(mothers, bands["obs_ci_lower"], "C1--", label="For one daughter")
    ax.plot(mothers, bands["obs_ci_upper"], "C1--")
    ax.scatter(some["mother"], some["height"], s=8, color="black")
    ax.set(xlabel="Mother's height (inches)", ylabel="Daughter's height (inches)", ylim=(50, 78), title=f"95% intervals from {rows} rows")
    ax.legend(loc="upper left", ncols=2)

# %%
explore(draw_intervals, rows=(10, 430, 10))

# %% [markdown]
# *Chart: a shaded band for the mean is narrowest in the middle of the data. Two dashed lines for one daughter lie further out. With more rows the band becomes thin, but the dashed lines stay about 9 inches apart.*
#
# A prediction for one child misses for two reasons. The line is not quite in the right place, which `mean_se` measures. And the child is not on the line, which the residual SD measures. More rows cure only the first.
#
# How do two independent errors combine? Try one with an SD of 3 and one with an SD of 4.

# %%
first_error, second_error = np.random.default_rng(4).normal(0, [[3], [4]], size=(2, 100_000))

print(f"SD of their sum: {(first_error + second_error).std():.1f}")

# %% [markdown]
# It is 5, not 7, because they often partly cancel. Their *squares* add: 3² + 4² = 5².
#
# ### Your turn: an interval for one child
#
# Write `single_case_interval`. It gets a prediction, its `mean_se`, the residual SD as `noise_sd`, and the degrees of freedom. Combine the two errors into one SD, and use that like the standard error in `table_row`. Return a tuple of the low and high ends of the 95% prediction interval, unrounded.
#
# `single_case_interval(64.339, 0.106, 2.154, 894)` should come close to the `obs_ci` columns above.

# %% exercise="single_case_interval"
def single_case_interval(predicted, mean_se, noise_sd, df):
    return ...
### BEGIN SOLUTION
def single_case_interval(predicted, mean_se, noise_sd, df):
    both = np.sqrt(mean_se**2 + noise_sd**2)
    reach = stats.t.ppf(0.975, df) * both
    return predicted - reach, predicted + reach
### END SOLUTION

# %% proof=true
assert np.allclose(single_case_interval(64.339, 0.106, 2.154, 894), height_fit.get_prediction(parents).conf_int(obs=True)[0], atol=0.002)
assert round((first_error + second_error).std(), 1) == 5
daughters = galton[galton["sex"] == "F"].sample(frac=1, random_state=1)
for rows in (200, 430):
    at_64 = smf.ols("height ~ mother", data=daughters.head(rows)).fit().get_prediction(parents)
    assert round(np.ptp(at_64.conf_int(obs=True))) == 9 and np.ptp(at_64.conf_int()) < 0.7

# %% [markdown]
# ## When the table is wrong
#
# Every interval and p-value so far rests on four assumptions. statsmodels prints the table whether they hold or not, and only its note [1] hints at them.
#
# 1. The formula has the right shape: no curve or interaction is missing.
# 2. The noise has the same spread in every row.
# 3. The noise follows the bell-shaped normal distribution.
# 4. The noise of one row is independent of the noise of the others.
#
# Books call the noise the *errors*, as that note does. We cannot see it, so we look at the residuals. Lesson 5 drew the plots for the first two assumptions. The third needs a new one. What should normal noise look like? Draw five normal values with an SD of 1, sort them, and average over many such samples.

# %%
fives = np.random.default_rng(6).normal(size=(100_000, 5))

np.sort(fives).mean(axis=0).round(1)

# %% [markdown]
# So the smallest of five is typically {{1.2 = -np.sort(fives)[:, 0].mean()}} SDs below the mean, the next {{0.5 = -np.sort(fives)[:, 1].mean()}} below, and so on. There is such a pattern for any number of rows, and we can compare the sorted residuals with it.
#
# A **Q–Q plot** draws the sorted residuals against the typical values of a sorted normal sample of the same size, so that normal residuals lie near a straight line. Q stands for quantile.

# %%
fig, ax = plt.subplots(figsize=(5, 3.3))
sm.qqplot(height_fit.resid, line="s", ax=ax, markersize=3)
ax.set(xlabel="Typical normal value (SDs)", ylabel="Sorted residual (inches)");

# %% [markdown]
# *Chart: Galton's residuals follow the straight line closely. Only a few at each end lie further from zero than the line.*
#
# That is close to normal. The table's bottom block says the same in numbers: normal noise has a `Skew` of 0 (it is symmetric) and a `Kurtosis` of 3 (more means more extreme values). Galton's residuals have {{−0.1 = stats.skew(height_fit.resid)}} and {{3.6 = stats.kurtosis(height_fit.resid, fisher=False)}}. `Prob(Omnibus)` and `Prob(JB)` are p-values for the hypothesis of normal noise. They are small here, because 898 rows can reveal even a slight departure. The plot shows how large it is.
#
# Now we break the assumptions, one at a time, in simulated samples of 100 rows.

# %% collapse=true
#@title Simulate and draw four failures
steps = np.linspace(0, 1, 101)  # The feature: 100 rows to fit, and one new row


def make_noise(kind, samples, seed=5):
    rng = np.random.default_rng(seed)
    noise = rng.normal(size=(samples, 101))
    if kind == "Correlated":
        for row in range(1, 101):
            noise[:, row] = 0.8 * noise[:, row - 1] + 0.6 * noise[:, row]
    changed = {"Curve": noise + 20 * (steps - 0.5) ** 2, "Fan": noise * np.exp(3 * steps - 2), "Skewed": rng.exponential(size=noise.shape) - 1}
    return changed.get(kind, noise)


def draw_failures():
    _, panels = plt.subplots(2, 2, figsize=(9, 5.2), layout="constrained")
    for number, (ax, kind) in enumerate(zip(panels.flat, ["Curve", "Fan", "Skewed", "Correlated"], strict=True), 1):
        fit = sm.OLS((10 * steps + make_noise(kind, 1)[0])[:100], sm.add_constant(steps[:100])).fit()
        if kind == "Skewed":
            sm.qqplot(fit.resid, line="s", ax=ax, markersize=3)
            ax.set(xlabel="Typical normal value (SDs)", ylabel="Sorted residual")
        else:
            in_time = kind == "Correlated"
            ax.plot(range(100) if in_time else fit.fittedvalues, fit.resid, ".-" if in_time else ".")
            ax.axhline(0, color="black")
            ax.set(xlabel="Row, in order of time" if in_time else "Prediction", ylabel="Residual")
        ax.set_title(f"{number}. {kind}")


draw_failures()

# %% [markdown]
# *Chart: four panels. (1) With a curve left out, the residuals make a U. (2) With unequal spread, or heteroscedasticity, they open like a fan. (3) With skewed noise, which has a long tail on one side, the Q–Q plot bends. (4) With correlated noise, they stay above or below zero for many rows together.*
#
# With the wrong shape, there is no single true slope to be sure about, so fix the formula first. For the other three, we can count the damage. We fit 4,000 samples of each kind, and ask how often the slope's 95% interval holds the true slope. We also ask how often the next row, at the right-hand end, falls below or above its 95% prediction interval. The table is in percent, and should read 95, 2.5 and 2.5.
#
# > **Predict first.** Which failure will harm the slope's interval most: the fan, the skew or the correlation?

# %% collapse=true
#@title Count the damage, in percent
def damage(kind):
    targets, design = 10 * steps + make_noise(kind, 4000), sm.add_constant(steps)
    solver = np.linalg.pinv(design[:100])
    weights = targets[:, :100] @ solver.T
    misses = targets - weights @ design.T
    reach = stats.t.ppf(0.975, 98) * np.sqrt((misses[:, :100] ** 2).sum(axis=1) / 98)
    new_miss = misses[:, 100] / np.sqrt(1 + np.sum((design[100] @ solver) ** 2))
    return {
        "True slope inside": 100 * np.mean(abs(weights[:, 1] - 10) < reach * np.linalg.norm(solver[1])),
        "New row below": 100 * np.mean(new_miss < -reach),
        "New row above": 100 * np.mean(new_miss > reach),
    }


pd.DataFrame({kind: damage(kind) for kind in ["Healthy", "Fan", "Skewed", "Correlated"]}).T.round(1)

# %% [markdown]
# In every row of this table, the slope is still right on average. What goes wrong is the claim of how sure it is.
#
# - The fan makes the slope's interval too narrow here. The prediction interval is much too narrow at the wide end, because it uses one residual SD everywhere.
# - The skew hardly harms the slope's interval. A slope is a kind of average of many rows, and such averages are nearly normal even when single rows are not. But one new row is no average. Here, the new rows that fall outside the prediction interval are all above it.
# - The correlation does the most harm to the slope's interval here. The "95%" interval holds the true slope in only {{49 = damage("Correlated")["True slope inside"]}}% of samples. Neighbouring rows repeat much of the same noise, so 100 rows hold far less information than the table believes.
#
# ### Your turn: what can you still trust?
#
# You model the repair costs of 5,000 unrelated cars. The residuals form a band of even width, but their Q–Q plot bends sharply upwards. Which result should you trust least?
#
# - **a.** The weight of the car's age.
# - **b.** The confidence interval of that weight.
# - **c.** The confidence interval for the mean cost of five-year-old cars.
# - **d.** The prediction interval for the cost of one five-year-old car.

# %% exercise="skewed_costs"
skewed_costs = ...
### BEGIN SOLUTION
skewed_costs = "d"
### END SOLUTION

# %% proof=true
healthy, fan, skewed, correlated = (list(damage(kind).values()) for kind in ["Healthy", "Fan", "Skewed", "Correlated"])
assert np.allclose(healthy, [95, 2.5, 2.5], atol=0.7) and abs(skewed[0] - 95) < 1 and skewed[1] == 0 and skewed[2] > 4
assert correlated[0] < fan[0] < 92 and fan[1] + fan[2] > 30
for kind in ["Healthy", "Fan", "Skewed", "Correlated"]:
    slopes = np.polyfit(steps[:100], (10 * steps + make_noise(kind, 4000))[:, :100].T, 1)[0]
    assert abs(slopes.mean() - 10) < 3 * slopes.std() / 4000**0.5
assert stats.jarque_bera(height_fit.resid).pvalue < 0.01 and abs(stats.skew(height_fit.resid)) < 0.2

# %% [markdown]
# ### Unequal spread: robust standard errors
#
# In lesson 5, the food spending of Ernst Engel's 235 households (1857, public domain) made a fan. **Robust standard errors** use each row's own residual in place of one shared residual SD, so they stay valid in large samples when the spread is unequal. You ask for them in `fit`. `"HC3"` is a good choice among several versions.

# %%
engel = pd.read_csv("data/engel.csv")
food = smf.ols("food ~ income", data=engel).fit()
food_robust = smf.ols("food ~ income", data=engel).fit(cov_type="HC3")

for label, fit in [("Ordinary", food), ("Robust", food_robust)]:
    print(f"{label:8}  weight {fit.params['income']:.3f}, standard error {fit.bse['income']:.3f}")

# %% [markdown]
# The weight is the same, but its standard error is {{4.6 = food_robust.bse["income"] / food.bse["income"]}} times as large. A robust table has `z` in place of `t`, because it uses the normal curve. You read it in the same way. Robust errors do not fix a prediction interval: for that, try logs, as in lesson 5.
#
# ### One row with too much influence
#
# So large a change is a reason to look for single rows that decide the fit. A row has high leverage when its features are far from the others. It is influential when the fit would change a lot without it, which needs both leverage and a target that is far from the line of the other rows. **Cook's distance** measures a row's influence by how far all the predictions move when that row is left out. A value near 1 or above deserves a close look.

# %%
influence = smf.ols("food ~ income", data=engel).fit().get_influence()
cooks = influence.cooks_distance[0]

fig, ax = plt.subplots(figsize=(7, 3))
ax.scatter(influence.hat_matrix_diag, influence.resid, s=6 + 60 * cooks)
ax.set(xlabel="Leverage (from 0 to 1)", ylabel="Residual (francs a year)", title="Larger points have a larger Cook's distance")
ax.margins(0.15)

# %% [markdown]
# *Chart: nearly all the households crowd together at low leverage. One large point lies alone at the lower right, with a leverage of {{0.25 = influence.hat_matrix_diag.max()}} and a Cook's distance of {{9.3 = cooks.max()}}. The next largest distance is {{0.7 = np.sort(cooks)[-2]}}.*
#
# It is the richest household, and the ordinary standard error gave no sign of how much depends on it. Check such a row for errors. If it is real, keep it, and report the fit with and without it.
#
# ### Rows that are not independent
#
# **Autocorrelation** is correlation between the values of a series and its own earlier values, such as each day's residual and that of the day before. `Durbin-Watson`, in the bottom block, compares each residual with the one in the row above. It is near 2 when they are unrelated, falls towards 0 as they become alike, and rises towards 4 if they jump from side to side. For rows in order of time, `fit(cov_type="HAC", cov_kwds={"maxlags": 7})` allows for correlation between rows up to 7 apart. (The H is for heteroscedasticity, the A for autocorrelation, and the C for consistent: right in very large samples.) HAC helps, but a short series can still get too narrow an interval.
#
# Rows can also be alike in groups, such as pupils of one school. **Clustered standard errors** allow the noise to be correlated within each group of rows, but not between groups. They allow for unequal spread too, and need a few dozen groups or more. For pupils, you would write `fit(cov_type="cluster", cov_kwds={"groups": pupils["school"]})`.
#
# ### Your turn: repair Galton's table
#
# The first table had a `Durbin-Watson` of {{1.56 = sm.stats.durbin_watson(height_fit.resid)}}, although its rows have no order in time. Look again at the first rows of `galton`, and think about why neighbours are alike.
#
# Fit `height ~ father + mother + sex` again, with standard errors that allow for this. What is the standard error of `mother` now? Give one number, to 5 decimals or more.

# %% exercise="mother_std_err"
mother_std_err = ...
### BEGIN SOLUTION
model = smf.ols("height ~ father + mother + sex", data=galton)
repaired = model.fit(cov_type="cluster", cov_kwds={"groups": galton["family"]})
mother_std_err = repaired.bse["mother"]
### END SOLUTION

# %% proof=true
assert np.allclose(food.params, food_robust.params) and not food_robust.use_t
assert cooks.argmax() == engel["income"].idxmax() and food.resid[cooks.argmax()] < 0
assert np.allclose(repaired.params, height_fit.params) and repaired.pvalues.max() < 0.0005
assert abs(sm.stats.durbin_watson(height_fit.resid.sample(frac=1, random_state=0)) - 2) < 0.15
assert (galton["family"] != galton["family"].shift()).sum() == 197

# %% [markdown] fold="Show what changes"
# Brothers and sisters share more than their parents' heights, so their residuals are alike. Clustering by family does by formula what the cluster bootstrap of lesson 9 did by resampling. The weights stay the same, but the standard error of `mother` grows by {{33 = 100 * (mother_std_err / height_fit.bse["mother"] - 1)}}%. Every weight is still clearly different from zero, yet the intervals of the first table were too narrow.
#
# `Durbin-Watson` noticed only because each family's rows stand together. Shuffle the rows and it is near 2, with the problem still there. Always ask how the rows were collected.

# %% [markdown]
# ## On your own
#
# An analyst has a shop's sales for each of the last 104 weeks. They fit one model with 15 features, and show you only its best row.
#
# | | coef | std err | t | p-value | 95% interval |
# |---|---|---|---|---|---|
# | Radio adverts | 2.10 | 1.00 | {{2.10 = table_row(2.1, 1, 88)[0]}} | {{0.039 = table_row(2.1, 1, 88)[1]}} | {{0.11 = table_row(2.1, 1, 88)[2]}} to {{4.09 = table_row(2.1, 1, 88)[3]}} |
#
# The standard error is the ordinary one, and `Durbin-Watson` is 0.6. Their report says: "There is a 96% chance that radio adverts raise sales."
#
# ### Your turn: review the report
#
# In four to six sentences: what does this p-value really say? Give two reasons why the evidence is weaker than the row suggests, and for each say what you would do. When you have written it, `hint("table_review")` shows the marking guide.

# %% [markdown] written="table_review"
# The p-value says that if the true weight were zero and the assumptions held, about 4% of samples would give a t at least this far from zero. It is not the chance that adverts do nothing, and a weight alone does not show a cause. This row is the best of 15, and among so many tests one small p-value often comes by luck, so I would ask for the whole table, use a level of 0.05 ÷ 15, and test the adverts again on new weeks. A Durbin-Watson of 0.6 shows that neighbouring weeks have similar residuals, so the standard error is probably too small. I would plot the residuals in order of time, look for a missing trend or season, and refit with HAC standard errors.

# %% [markdown]
# ## Recap
#
# | In the table | It answers |
# |---|---|
# | `coef` | How much does the prediction change per unit, with the other features held fixed? For a category: how far is it from the reference? |
# | `std err` and the interval | How sure is that weight? If the interval is wide, look at the VIF. |
# | `t` and its p-value | Would this weight be surprising if the true one were zero? Count how many you tested. |
# | Adjusted R² | How much is explained, allowing for the number of features? |
# | F and its p-value | Would this R² be surprising if every feature were useless? |
#
# More rows narrow the interval for a mean towards nothing, but the interval for one case always includes the noise. Before you quote either, check the assumptions.
#
# | Look at | Warning sign | What to do |
# |---|---|---|
# | Residuals by prediction | A curve | Change the formula |
# | Residuals by prediction | A fan | Robust standard errors, or logs |
# | Q–Q plot | A bend | Distrust prediction intervals and, with few rows, the rest too |
# | Cook's distance | One row far above the others | Check it, and fit with and without it |
# | The order and origin of the rows | Long runs, or groups | HAC or clustered standard errors |
#
# No column shows that a feature *causes* the target, and none tests the model on new rows. Lesson 11 chooses between models by doing that test.
#
# **Test yourself.** In the course's practice notebook, `practice.ipynb`, `close_lesson(10)` asks five new questions on this lesson.
#
# ## Further reading
#
# - [Formulas in statsmodels](https://www.statsmodels.org/devel/examples/notebooks/generated/formulas.html): the library's own tutorial on the formula language, for when you need more than `+`.
# - [Introduction to Regression Methods for Public Health, on the assumptions](https://www.bookdown.org/rwnahhas/RMPH/slr-assumptions.html): a free textbook, with code in R. This page lists the same four assumptions, and leads to the chapter on what to do when they fail.

# %%
progress()
