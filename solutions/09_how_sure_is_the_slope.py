# %% [markdown]
# # 9. How sure is the slope?
#
# Tall fathers tend to have tall sons. In the 1880s, Francis Galton collected the heights of whole families to find out by how much. A line through his data has one exact slope, but other families would have given another. How far from the truth could his slope be?
#
# By the end you will be able to:
#
# - turn a correlation into a slope, and recognise regression to the mean;
# - find a slope's standard error, by the bootstrap and by formula;
# - build a 95% confidence interval, and test whether it deserves that name;
# - get a p-value by shuffling, and say what it does and does not tell you.
#
# *About 90 minutes. Builds on lessons 2 and 4.* You can do it in two halves: the text says where to stop.

# %% [markdown]
# **How this works.** Run each cell in turn with Shift+Enter, starting with the folded setup cell below. At **Your turn**, replace each `...` with your own code, then run that cell and the check under it.
#
# If you are stuck, run `hint("name")` in a new cell, and after that `solution("name")`. The lesson carries on after a wrong or skipped answer.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats

use_chart_style()

# %% [markdown]
# ## Fathers and sons
#
# Each row is one adult child, with the parents' heights beside the child's own. Heights are in inches, and an inch is 2.54 cm. The data is Galton's (1886), copied from his notebook by James Hanley and shared in the R package mosaicData. We keep the {{465 = (pd.read_csv("data/galton.csv")["sex"] == "M").sum()}} sons.

# %%
galton = pd.read_csv("data/galton.csv")
sons = galton[galton["sex"] == "M"]
father, son = sons["father"].to_numpy(), sons["height"].to_numpy()

sons.head(3)

# %% [markdown]
# We will need thousands of slopes, so here is the least-squares formula of lesson 2 as a function. The feature `x` goes first, and the target `y` second.

# %%
def slope_of(x, y):
    x, y = np.asarray(x), np.asarray(y)
    from_mean = x - x.mean()
    return (from_mean * (y - y.mean())).sum() / (from_mean**2).sum()

# %% [markdown]
# > **Predict first.** One father is an inch taller than another. How much taller do you expect his son to be: more than an inch, one inch, or less?

# %%
slope = slope_of(father, son)
intercept = son.mean() - slope * father.mean()

fig, ax = plt.subplots()
ax.scatter(father, son, s=14, alpha=0.35)
ax.axline((69, intercept + slope * 69), slope=slope, color="black", label="Least squares")
ax.axline((69, 69), slope=1, color="C1", linestyle="--", label="As tall as his father")
ax.set(xlabel="Father's height (inches)", ylabel="Son's height (inches)")
ax.legend(loc="upper left");

# %% [markdown]
# *Chart: a wide cloud of points that rises to the right. The least-squares line is less than half as steep as the dashed line, on which a son is as tall as his father.*
#
# The line is: son = {{38.26 = intercept}} + {{0.448 = slope}} × father. An inch more in the father goes with less than half an inch more in the son.
#
# ## Correlation: a slope without units
#
# Is that a strong link? A slope cannot say, because it depends on the units: measure only the sons in centimetres, and it becomes {{1.14 = slope_of(father, 2.54 * son)}}. So remove the units. Standardise each column: subtract its mean, and divide by its standard deviation (SD).

# %%
def standardised(values):
    return (values - values.mean()) / values.std()


r = np.corrcoef(father, son)[0, 1]
print(f"Slope after standardising: {slope_of(standardised(father), standardised(son)):.3f}")
print(f"numpy's correlation, r:    {r:.3f}")

# %% [markdown]
# They are the same number. The **correlation coefficient**, r, is the slope of the least-squares line when both columns are standardised. A father who is 1 SD above the mean has a son who is predicted to be r SDs above it.
#
# r lies between −1 and 1, and it stays the same if the two columns change places. Move the slider to see what its values look like.

# %% collapse=true
#@title A helper that draws a cloud with a chosen correlation
def draw_cloud(ax, r=0.4):
    x, noise = np.random.default_rng(1).normal(size=(2, 300))
    x, noise = standardised(x), standardised(noise - slope_of(x, noise) * x)
    ax.scatter(x, r * x + np.sqrt(max(1 - r**2, 0)) * noise, s=12, alpha=0.6)
    ax.axline((0, 0), slope=r, color="black")
    ax.set(xlabel="Feature (SDs from its mean)", ylabel="Target (SDs from its mean)", xlim=(-4, 4), ylim=(-4, 4), title=f"r = {r:.1f}")

# %%
explore(draw_cloud, r=(-1.0, 1.0, 0.1))

# %% [markdown]
# *Chart: 300 standardised points and their line, whose slope is r. At 0 the line is level. Towards 1 or −1 the line gets steeper and the cloud gets thinner, until every point is on the line.*
#
# r measures only how well a *straight* line fits: points on a perfect U can have an r of 0. For a least-squares line with one feature, r² is the R² on its training rows, here {{0.15 = r**2}}.
#
# How do you get from r back to a slope in inches? One SD of the feature goes with r SDs of the target, so:
#
# $$\text{slope} = r \times \frac{\text{SD of the target}}{\text{SD of the feature}}$$

# %%
print(f"{r:.3f} × {son.std():.3f} / {father.std():.3f} = {r * son.std() / father.std():.3f}")

# %% proof=true
assert np.isclose(slope_of(father, 2.54 * son), 2.54 * slope)
assert slope < 0.5 and np.isclose(r, slope_of(standardised(father), standardised(son)))
assert np.isclose(r, np.corrcoef(son, father)[0, 1]) and np.isclose(slope, np.polyfit(father, son, 1)[0])
assert np.isclose(r**2, 1 - (son - intercept - slope * father).var() / son.var())
assert abs(np.corrcoef(np.arange(-3, 4), np.arange(-3, 4) ** 2)[0, 1]) < 1e-12

# %% [markdown]
# ### Your turn: predict backwards
#
# You meet a son, and want to predict his *father's* height. What is the slope of that line? Guess first, then work it out from `r` and the two SDs. Give one number, to 3 decimals or more.

# %% exercise="father_from_son"
father_from_son = ...
### BEGIN SOLUTION
father_from_son = r * father.std() / son.std()
### END SOLUTION

# %% [markdown]
# ## Regression to the mean
#
# The fathers and the sons have the same mean height, {{69.2 = father.mean()}} inches. Look at the tall ones, of 72 inches or more.
#
# > **Predict first.** On average, the sons of tall fathers are shorter than their fathers. Now start from the tall *sons*. Are their fathers taller than they are, or shorter?

# %%
tall_fathers = sons[sons["father"] >= 72]
tall_sons = sons[sons["height"] >= 72]

print(f"Tall fathers: {tall_fathers['father'].mean():.1f}   their sons:    {tall_fathers['height'].mean():.1f}")
print(f"Tall sons:    {tall_sons['height'].mean():.1f}   their fathers: {tall_sons['father'].mean():.1f}")

# %% [markdown]
# Shorter. Whichever side you pick for being tall, the other side is closer to the mean. So there is no force here that makes each generation more average. In fact the sons' SD is a little larger than the fathers'.
#
# The cause is the picking. A man's height has a part that he shares with his father, and a part that is his own. Among very tall men, *both* parts tend to be high. Only the shared part appears again in the relative.
#
# **Regression to the mean** is the tendency of cases that are extreme on one measurement to be less extreme, on average, on another that is not perfectly correlated with it. "Extreme" is counted in SDs from the mean. This effect is what gave regression its name.
#
# It happens wherever luck plays a part. Here are 1,000 simulated pupils who took a test in March and another in June. Each score is the pupil's skill plus that day's luck. *Nobody's skill changes.* `rng.normal(mean, sd, count)` draws random numbers with that mean and SD. The 3 is a *seed*: the same seed gives the same draws.

# %%
rng = np.random.default_rng(3)
skill = rng.normal(55, 9, 1000)
pupils = pd.DataFrame({"march": skill + rng.normal(0, 7, 1000), "june": skill + rng.normal(0, 7, 1000)}).round()

pupils.mean().round(1)

# %% proof=true
assert round(son.mean(), 1) == round(father.mean(), 1) and father.std() < son.std() < 1.2 * father.std()
assert father.mean() < tall_sons["father"].mean() < tall_sons["height"].mean()
assert son.mean() < tall_fathers["height"].mean() < tall_fathers["father"].mean()
assert pupils.min().min() >= 0 and pupils.max().max() <= 100

# %% [markdown]
# ### Your turn: progress from nothing
#
# Pick the pupils who scored under 40 in March (40 itself is not included). What is their mean gain, June minus March? Give one number, to 2 decimals or more.

# %% exercise="gain_by_chance"
gain_by_chance = ...
### BEGIN SOLUTION
weakest = pupils[pupils["march"] < 40]
gain_by_chance = (weakest["june"] - weakest["march"]).mean()
### END SOLUTION

# %% [markdown] fold="Show where the gain comes from"
# These {{86 = len(weakest)}} pupils gain {{8.6 = gain_by_chance}} points, and have learned nothing. Many of them were in the group because March was an unlucky day. In June their luck was ordinary, on average. At the other end, the pupils who scored over 70 in March lose {{7.4 = pupils.query("march > 70").eval("march - june").mean()}} points.

# %% [markdown]
# If the school had given those pupils extra lessons, it would now be praising the lessons. The **regression fallacy** is the error of believing that some action caused a change, when regression to the mean would have produced that change anyway.
#
# ### Your turn: did the cameras work?
#
# A city plans to put speed cameras at road junctions that had very many crashes last year. Which study would show what the cameras do? Answer with a letter in quotes.
#
# - **a.** Put cameras at the 20 worst. Compare next year's crashes there with last year's.
# - **b.** Put cameras at the 20 worst. Compare their change with the change at all the other junctions.
# - **c.** Put cameras at a random 20 of the 40 worst. Compare next year's crashes in the two halves.
# - **d.** Put cameras at the 200 worst, so that luck averages out. Compare next year's crashes there with last year's.

# %% exercise="camera_study"
camera_study = ...
### BEGIN SOLUTION
camera_study = "c"
### END SOLUTION

# %% [markdown]
# ## Other families, other slopes
#
# Luck also decided which families Galton got. A **population** is all the cases that you want to know about, and a **sample** is the part of them that you have measured. We want the population's slope, the *true* slope. We have only a sample's.
#
# How far apart can the two be? To find out, invent a population in which we know the truth. It resembles Galton's, and its true slope is exactly 0.45.

# %%
def new_sample(rows, seed, true_slope=0.45, noise=2.4, spread=2.3):
    rng = np.random.default_rng(seed)
    x = rng.normal(69, spread, rows)
    return x, 69 + true_slope * (x - 69) + rng.normal(0, noise, rows)


for seed in range(4):
    x, y = new_sample(465, seed)
    print(f"Sample {seed}: slope {slope_of(x, y):.3f}")

# %% [markdown]
# One population, four samples, four slopes. Now take 1,000 samples.
#
# > **Predict first.** With four times as many rows in each sample, will the slopes vary a quarter as much, half as much, or just as much? Try `rows` at 100 and at 400.

# %% collapse=true
#@title A helper that draws the lines and slopes of many samples
def draw_samples(axes, rows=100, noise=2.4, spread=2.3):
    x, y = new_sample((1000, rows), 0, noise=noise, spread=spread)
    slopes = np.array(list(map(slope_of, x, y)))
    left, right = axes
    ends = np.array([60, 78])
    for at in range(30):
        left.plot(ends, y[at].mean() + slopes[at] * (ends - x[at].mean()), color="C0", alpha=0.35, linewidth=1)
    left.plot(ends, 69 + 0.45 * (ends - 69), "--", color="black", label="The true line")
    left.set(xlabel="Father's height (inches)", ylabel="Son's height (inches)", ylim=(60, 78), title="The lines of 30 samples")
    left.legend(loc="upper left")
    reach = max(0.6, abs(slopes - 0.45).max())
    right.hist(slopes, bins=np.linspace(0.45 - reach, 0.45 + reach, 62), alpha=0.5)
    right.axvline(0.45, color="black", linestyle="--")
    right.set(xlabel="Slope", ylabel="Number of samples", title=f"SD of 1,000 slopes: {slopes.std():.3f}")

# %%
explore(draw_samples, panels=2, rows=(25, 400, 25), noise=(1.2, 4.8, 0.3), spread=(1.0, 5.0, 0.1))

# %% [markdown]
# *Chart: on the left, the lines of 30 samples fan out round the true line. On the right, a histogram counts how many of the 1,000 slopes fall in each small range. It is shaped like a bell, with the true slope in the middle.*
#
# The **sampling distribution** of an estimate is the pattern of values that it takes over many samples from one population. The **standard error** (SE) of an estimate is the SD of its sampling distribution. These slopes gather round the true slope, so their SE is also their typical distance from the truth. Do not confuse the SE with the SD of the data. The SD of the heights says how much *people* differ, and the SE of the slope says how much *studies* differ.
#
# Try all three sliders, and you find three rules:
#
# - Four times the `rows` gives about half the standard error.
# - Twice the `noise` round the line gives twice the standard error.
# - Twice the `spread` of the fathers' heights gives half the standard error. Points that lie far apart hold a line steady.

# %% proof=true
def simulated(rows, **settings):
    return np.std(list(map(slope_of, *new_sample((1000, rows), 0, **settings))))


assert 0.46 < simulated(400) / simulated(100) < 0.54
assert np.isclose(simulated(100, noise=4.8), 2 * simulated(100)) and np.isclose(simulated(100, spread=4.6), simulated(100) / 2)

# %% [markdown]
# ## One sample is enough: the bootstrap
#
# Galton could not collect 1,000 samples. But his one sample is the best picture that he had of the population, so we can draw new samples *from it*. The SD of their slopes then estimates the standard error. This method is the bootstrap.
#
# A **resample** is a new sample of the same size, drawn at random from the rows of your sample, where a row may be drawn more than once. The field calls this drawing *with replacement*. Here is one resample of five rows.

# %%
rng = np.random.default_rng(2)
x, y = np.array([64, 67, 69, 71, 74]), np.array([66, 70, 68, 72, 71])

rows = rng.integers(len(x), size=len(x))  # five row numbers, each from 0 to 4
print("Rows:", rows, "  fathers:", x[rows], "  sons:", y[rows])

# %% [markdown]
# Row 1 came twice, and row 3 not at all. Another resample would repeat other rows, and so have another slope. The same `rows` pick from both arrays, so every son stays with his own father.
#
# ### Your turn: write the bootstrap
#
# Write `bootstrap_slopes`. It gets two numpy arrays of the same length, and a number of `repeats`. It draws that many resamples, and returns their slopes as a list or an array. Any seed will do.
#
# To try it, run `np.std(bootstrap_slopes(father, son, 1000))` in a new cell. That is the bootstrap's standard error for Galton's slope.

# %% exercise="bootstrap_slopes"
def bootstrap_slopes(x, y, repeats):
    rng = np.random.default_rng(0)
    return ...
### BEGIN SOLUTION
def bootstrap_slopes(x, y, repeats):
    rng = np.random.default_rng(0)
    slopes = []
    for _ in range(repeats):
        rows = rng.integers(len(x), size=len(x))
        slopes.append(slope_of(x[rows], y[rows]))
    return np.array(slopes)
### END SOLUTION

# %% proof=true
assert np.bincount(rows).tolist() == [1, 2, 1, 0, 1]

# %% [markdown]
# Can reusing one sample really replace collecting new ones? In the invented population we can do both, and compare.

# %% collapse=true
#@title Compare 1,000 new samples with 1,000 resamples of one sample
def our_bootstrap(x, y):
    return np.array([slope_of(x[rows], y[rows]) for rows in np.random.default_rng(0).integers(len(x), size=(1000, len(x)))])


fresh = np.array(list(map(slope_of, *new_sample((1000, 465), 0))))
reused = our_bootstrap(*new_sample(465, seed=10))

fig, ax = plt.subplots()
bins = np.linspace(0.2, 0.75, 45)
ax.hist(fresh, bins, alpha=0.5, label=f"New samples: SD {fresh.std():.3f}")
ax.hist(reused, bins, histtype="step", linewidth=2, label=f"Resamples of one: SD {reused.std():.3f}")
ax.axvline(0.45, ymax=0.75, color="black", linestyle="--", label="The true slope")
ax.set(xlabel="Slope", ylabel="Number of samples", ylim=(0, 150))
ax.legend(loc="upper left");

# %% [markdown]
# *Chart: two bells of about the same width. That of the new samples is centred on the true slope. That of the resamples is centred on the slope of the one sample, {{0.49 = slope_of(*new_sample(465, seed=10))}}.*
#
# The bootstrap does not bring you closer to the truth: its centre is your own sample's slope. But its *width* is about right, and the width is what we wanted. For Galton's sons, it gives a standard error of {{0.045 = our_bootstrap(father, son).std()}}.
#
# ## The formula
#
# Can you get the standard error with no simulation at all? The three rules of the sliders fit into one fraction, with the noise above and the rows and their spread below. $\sum$ means "add up over all $n$ rows", and $\bar{x}$ is the mean of the feature.
#
# $$\text{SE} = \frac{s}{\sqrt{\sum (x - \bar{x})^2}} \qquad\qquad s = \sqrt{\frac{\sum \text{residual}^2}{n - 2}}$$
#
# The sum below $s$ grows with more rows, and with a wider spread. The **residual standard deviation**, $s$, estimates the size of the noise round the true line from the residuals of the fitted one.
#
# Why $n - 2$? The line was fitted to these very rows, so its residuals tend to be smaller than the real noise. With only two rows it would pass through both, and show no noise at all. The **degrees of freedom** of a fit are its number of rows minus the number of coefficients that it estimated. A line estimates two, which leaves $n - 2$.
#
# ### Your turn: the standard error by formula
#
# Write `slope_error`. It gets two numpy arrays, fits the line that predicts `y` from `x`, and returns the standard error of its slope, unrounded. The cell that drew the first chart shows how to get the intercept.
#
# Try it with `slope_error(father, son)`. The result should be near the bootstrap's.

# %% exercise="slope_error"
def slope_error(x, y):
    return ...
### BEGIN SOLUTION
def slope_error(x, y):
    slope = slope_of(x, y)
    intercept = y.mean() - slope * x.mean()
    residuals = y - (intercept + slope * x)
    s = np.sqrt(np.sum(residuals**2) / (len(x) - 2))
    return s / np.sqrt(np.sum((x - x.mean()) ** 2))
### END SOLUTION

# %% proof=true
assert abs(reused.std() / fresh.std() - 1) < 0.1 and abs(fresh.mean() - 0.45) < 0.005
assert abs(reused.mean() - slope_of(*new_sample(465, seed=10))) < 0.005
assert np.isclose(slope_error(father, son), stats.linregress(father, son).stderr)

# %% [markdown]
# From now on, scipy can do this for you.

# %%
fit = stats.linregress(father, son)
print(f"Slope {fit.slope:.4f}, standard error {fit.stderr:.4f}")

# %% [markdown]
# That standard error is near the bootstrap's, but not equal to it. The formula assumes that the truth is a line, with noise of the same size all along it. The bootstrap assumes neither, but it needs more than a few rows.
#
# This is the end of the first half, and a good place to stop.
#
# ## From a standard error to an interval
#
# The bell that you keep seeing has a name. The **normal distribution** is one particular bell-shaped pattern, in which 95% of the values lie within 1.96 SDs of the mean. The slopes of large samples follow it closely. So in about 95% of samples, the slope lies within 1.96 standard errors of the truth.
#
# Now turn that round. If your slope is within that distance of the truth, then the truth is within that distance of your slope. So the range *slope ± 1.96 × SE*, from that far below the slope to that far above it, should contain the true slope in 95% of samples. It is a 95% confidence interval.
#
# > **Predict first.** 100 researchers each draw their own 465 rows from the invented population. Nobody makes a mistake. How many of their intervals will miss the true slope?

# %% collapse=true
#@title Simulate many studies, each with its own slope and standard error
def run_studies(count, rows, true_slope=0.45):
    x, y = new_sample((rows, count), 6, true_slope)
    x, y = x - x.mean(axis=0), y - y.mean(axis=0)
    slopes = (x * y).sum(axis=0) / (x**2).sum(axis=0)
    errors = np.sqrt((y - slopes * x).var(axis=0, ddof=2) / (x**2).sum(axis=0))
    return pd.DataFrame({"slope": slopes, "error": errors})

# %% collapse=true
#@title Draw the intervals of 100 studies
hundred = run_studies(100, rows=465)
missed = abs(hundred["slope"] - 0.45) > 1.96 * hundred["error"]

fig, ax = plt.subplots(figsize=(9, 3.5))
for group, style, width, label in [(hundred[~missed], "C0.", 1, "Contains it"), (hundred[missed], "C1X", 2.5, "Misses it")]:
    ax.errorbar(group.index + 1, group["slope"], 1.96 * group["error"], fmt=style, elinewidth=width, label=label)
ax.axhline(0.45, color="black", linestyle="--", label="The true slope")
ax.set(xlabel="Study", ylabel="Slope and its 95% interval", ylim=(0.15, 0.8))
ax.legend(loc="upper center", ncols=3);

# %% [markdown]
# *Chart: 100 upright intervals of similar length, at different heights. Most cross the line of the true slope. The {{4 = missed.sum()}} that miss it are thicker and marked with a cross.*
#
# On average 5 would miss. This picture is the meaning of "95%". The true slope does not move. It is the *interval* that changes from sample to sample, and the method catches the truth about 95 times in 100.
#
# In real life you are one of these researchers. You see your own interval, and no dashed line. Your interval either contains the truth or does not, and nothing in it tells you which: the researchers who missed did just what the others did. So the 95% is a promise about the method over many samples, not about one result. Read your interval as the range of true slopes that agree reasonably well with your data.
#
# A promise can be tested. The share of intervals that really contain the truth is their coverage. Here are 2,000 very small studies of the same population, with 5 rows each. `error` is each study's standard error.

# %%
small_studies = run_studies(2000, rows=5)
small_studies.head(3).round(2)

# %% [markdown]
# ### Your turn: test the promise
#
# In what share of `small_studies` does slope ± 1.96 × error contain the true slope, 0.45? Give a number between 0 and 1, to 3 decimals or more. The mean of a column of True and False is the share that is True.

# %% exercise="small_study_coverage"
small_study_coverage = ...
### BEGIN SOLUTION
distance = (small_studies["slope"] - 0.45).abs()
small_study_coverage = (distance <= 1.96 * small_studies["error"]).mean()
### END SOLUTION

# %% [markdown] fold="Show what went wrong"
# The intervals promised 95% and delivered {{85 = 100 * small_study_coverage}}%. They miss about three times as often as they should.

# %% [markdown]
# With normal noise, the 1.96 is right if you know the real standard error. But each study *estimates* it from its own residuals. Five points can lie close to a line by luck, and then the interval is far too short.
#
# The remedy is a larger multiplier for a smaller sample. The **t distribution** is a bell with more values far from its centre than the normal one, which allows for a standard error that is itself estimated. `stats.t.ppf(share, degrees_of_freedom)` gives the value that has that share of the bell below it. To keep the middle 95%, leave 2.5% out at each end, so ask for 0.975.

# %%
for degrees_of_freedom in [3, 10, 30, 463]:
    print(f"{degrees_of_freedom:3} degrees of freedom: multiplier {stats.t.ppf(0.975, degrees_of_freedom):.2f}")

# %% [markdown]
# With the first of these multipliers, the small studies' coverage is {{95 = 100 * (distance <= stats.t.ppf(0.975, 3) * small_studies["error"]).mean()}}%. That repair is exact when the noise itself is normal, as it is here. With hundreds of rows, the shape of the noise matters much less, and the multiplier is close to 1.96.
#
# ### Your turn: an interval that keeps its promise
#
# Write `slope_interval`. It gets two numpy arrays of any length from 3 up. It returns the two ends of the 95% confidence interval for the slope, unrounded and with the lower end first. Use `stats.linregress` and the multiplier from the t distribution.
#
# Try it with `slope_interval(father, son)`.

# %% exercise="slope_interval"
def slope_interval(x, y):
    return ...
### BEGIN SOLUTION
def slope_interval(x, y):
    fit = stats.linregress(x, y)
    margin = stats.t.ppf(0.975, len(x) - 2) * fit.stderr
    return fit.slope - margin, fit.slope + margin
### END SOLUTION

# %% proof=true
assert round(stats.norm.ppf(0.975), 2) == 1.96 and 100 - 2 * 2.5 == 95
assert 2.6 < (1 - small_study_coverage) / 0.05 < 3.4
x, y = new_sample((5, 2000), 6)
assert np.allclose(small_studies.loc[7], np.take(stats.linregress(x[:, 7], y[:, 7]), [0, 4]))

# %% [markdown]
# ### Your turn: say what it means
#
# For Galton's sons, the interval runs from {{0.35 = slope_interval(father, son)[0]}} to {{0.54 = slope_interval(father, son)[1]}}. Suppose that the formula's assumptions hold. Which statement is right?
#
# - **a.** In 95% of families, an inch more in the father gives the son between 0.35 and 0.54 inches more.
# - **b.** If many such studies each made their own interval, about 95% of those would contain the true slope.
# - **c.** If many such studies each found their own slope, about 95% of those would be between 0.35 and 0.54.
# - **d.** If many such studies were joined into one, its interval would still be about this wide.

# %% exercise="interval_meaning"
interval_meaning = ...
### BEGIN SOLUTION
interval_meaning = "b"
### END SOLUTION

# %% [markdown]
# ## Could it be luck alone?
#
# Galton had another question: do tall men marry tall women? Keep one row for each family, so that each of the {{197 = galton["family"].nunique()}} couples counts once.

# %%
couples = galton.drop_duplicates("family")
husband, wife = couples["father"].to_numpy(), couples["mother"].to_numpy()

print(f"Slope: {slope_of(husband, wife):.3f}")

# %% [markdown]
# The slope is positive, but small. Even if height played no part in marriage, a sample's slope would hardly ever be exactly zero. Could luck alone give this much?
#
# A **null hypothesis** is a claim, usually of no effect or no link, which you assume for the moment to see what data it would produce. Ours is that the two heights have no link at all. If so, any wife could just as well stand beside any husband. We can make such data: shuffle the wives, and leave the husbands in place. `rng.permutation` returns a shuffled copy of an array.

# %%
rng = np.random.default_rng(0)

print(f"One shuffle: {slope_of(husband, rng.permutation(wife)):.3f}")
print(f"Another:     {slope_of(husband, rng.permutation(wife)):.3f}")

# %% [markdown]
# > **Predict first.** Shuffle 999 times. Where will the middle of their slopes be? Will the real slope stand out from them?

# %% collapse=true
#@title Draw the slopes of 999 shuffles
rng = np.random.default_rng(0)
by_luck = np.array([slope_of(husband, rng.permutation(wife)) for _ in range(999)])
real_slope = slope_of(husband, wife)
as_far = abs(by_luck) >= abs(real_slope)

fig, ax = plt.subplots()
bins = np.arange(-18, 19) * real_slope / 6
ax.hist(by_luck[~as_far], bins, alpha=0.5, label="Closer to zero")
ax.hist(by_luck[as_far], bins, hatch="///", label="At least as far")
ax.axvline(real_slope, color="black", label="The real slope")
ax.set(xlabel="Slope after a shuffle", ylabel="Number of shuffles")
ax.legend(loc="upper left");

# %% [markdown]
# *Chart: a bell of shuffled slopes, centred on zero. The real slope lies on its right side, well inside it. Both ends are striped: they hold the {{153 = as_far.sum()}} shuffles whose slope is at least as far from zero as the real one.*
#
# We count both ends, because a negative slope of this size would have interested us just as much. We also count the real pairing, as one more that luck could have produced. So add 1 to both parts of the fraction: ({{153 = as_far.sum()}} + 1) / (999 + 1), or about {{0.15 = (as_far.sum() + 1) / 1000}}.
#
# A **p-value** is the probability of a result at least as extreme as yours, if the null hypothesis is true. A **permutation test** finds a p-value by shuffling one column many times, to see what luck alone produces. Here luck alone gives such a slope about {{15 = 100 * (as_far.sum() + 1) / 1000}} times in 100, so the data is not surprising under the null hypothesis.
#
# ### Your turn: write the test
#
# Write `shuffle_p_value`. It gets two numpy arrays, and shuffles `repeats` times. It counts the shuffles whose slope is at least as far from zero as the real one, and returns (count + 1) / (repeats + 1). The real slope may be negative. Any seed will do.
#
# Try it with `shuffle_p_value(husband, wife, 999)`.

# %% exercise="shuffle_p_value"
def shuffle_p_value(x, y, repeats):
    rng = np.random.default_rng(0)
    return ...
### BEGIN SOLUTION
def shuffle_p_value(x, y, repeats):
    rng = np.random.default_rng(0)
    real = slope_of(x, y)
    count = 0
    for _ in range(repeats):
        shuffled = slope_of(x, rng.permutation(y))
        if abs(shuffled) >= abs(real):
            count += 1
    return (count + 1) / (repeats + 1)
### END SOLUTION

# %% proof=true
assert abs(by_luck.mean()) < 0.01 and abs(by_luck).max() < bins[-1]
assert shuffle_p_value(husband, wife, 999) == (as_far.sum() + 1) / 1000

# %% [markdown]
# ## What a p-value does not say
#
# By custom, a result is called **statistically significant** when its p-value is 0.05 or less. `stats.linregress` gives a `pvalue` from the t distribution, with no shuffling: {{0.16 = stats.linregress(husband, wife).pvalue}} for the couples. That one is below 0.05 exactly when the 95% interval leaves out zero.
#
# > **Predict first.** Run 2,000 studies as large as that of the couples, for which the t multiplier is 1.972. How many will be significant if the true slope is 0? And if it is 0.1?

# %%
for true_slope in [0, 0.1]:
    studies = run_studies(2000, rows=197, true_slope=true_slope)
    significant = studies["slope"].abs() > 1.972 * studies["error"]  # the interval leaves out zero
    print(f"True slope {true_slope}: {significant.mean():.0%} are significant")

# %% [markdown]
# *Significant does not mean real.* A **false positive** is a significant result when the null hypothesis is true. About 5% of the studies of a true null hypothesis give one. That is what the limit of 0.05 allows.
#
# *Not significant does not mean zero.* The **power** of a study is its probability of a significant result when the true effect has a given size. Here it is low: more than two studies in three miss a real slope of 0.1. The couples' interval, from {{−0.04 = slope_interval(husband, wife)[0]}} to {{0.22 = slope_interval(husband, wife)[1]}}, says the same: there may be no link, or a modest one.
#
# *Significant does not mean large.* Take a true slope that is almost zero, and very many rows.

# %%
huge = stats.linregress(*new_sample(200_000, seed=1, true_slope=0.01))
print(f"Slope {huge.slope:.3f}, p-value {huge.pvalue:.4f}")

# %% [markdown]
# The p-value is tiny, yet ten inches more in the father go with only about a tenth of an inch in the son. So report the slope and its interval, which show both the size and the doubt.
#
# Last, *a p-value is not the probability that the null hypothesis is true.* It is calculated by assuming that it is true. "How often does luck give such data?" and "Given this data, was it luck?" are different questions. In the first 2,000 studies above, every significant result was luck, however small its p-value.
#
# ### Your turn: read a p-value
#
# A shop's report says: "Customers who get more emails spend more (slope positive, p = 0.02)." What does the 0.02 tell you?
#
# - **a.** There is a 2% probability that emails and spending have no link.
# - **b.** The link between emails and spending is a strong one.
# - **c.** Sending more emails would very probably raise spending.
# - **d.** With no link, about 2% of such studies would find a slope at least this far from zero.

# %% exercise="p_value_meaning"
p_value_meaning = ...
### BEGIN SOLUTION
p_value_meaning = "d"
### END SOLUTION

# %% proof=true
assert 2 / 3 < 1 - significant.mean() < 0.75 and huge.pvalue < 0.001 and round(10 * huge.slope, 1) == 0.1
assert 100 * 0.02 == 2 and round(stats.t.ppf(0.975, 195), 3) == 1.972
nothing = run_studies(2000, rows=197, true_slope=0)
assert round((nothing["slope"].abs() > stats.t.ppf(0.975, 195) * nothing["error"]).mean(), 2) == 0.05
for seed in range(60):
    x, y = new_sample(20, seed)
    assert (stats.linregress(x, y).pvalue < 0.05) == (np.prod(slope_interval(x, y)) > 0)

# %% [markdown]
# ## Brothers
#
# The formula, the bootstrap and the shuffle all assume that each row is new evidence. Rows are **independent** when the luck in one row tells you nothing about the luck in another.
#
# > **Predict first.** By accident, every son is entered in the table four times. You have learned nothing new. What will the formula say?

# %%
copied = stats.linregress(np.repeat(father, 4), np.repeat(son, 4))
print(f"Slope {copied.slope:.4f}, standard error {copied.stderr:.4f}")

# %% [markdown]
# The standard error falls by half, because the formula takes each copy for another son.
#
# Galton's data has a milder form of this fault. The 465 sons come from only {{173 = sons["family"].nunique()}} families. Brothers share a mother and a home, so when one is above the line, the others tend to be above it too.
#
# The remedy is to resample the things that *are* independent. A **cluster bootstrap** draws whole groups of related rows, such as families, in place of single rows.

# %%
families = list(sons.groupby("family").indices.values())  # the row numbers of each family
rng = np.random.default_rng(0)

family_slopes = []
for _ in range(2000):
    picks = rng.integers(len(families), size=len(families))
    rows = np.concatenate([families[pick] for pick in picks])
    family_slopes.append(slope_of(father[rows], son[rows]))

print(f"Standard error: {np.std(family_slopes):.3f}")
print("Middle 95%:", np.quantile(family_slopes, [0.025, 0.975]).round(2))

# %% [markdown]
# A **percentile interval** is a confidence interval made from the middle part, such as the middle 95%, of the bootstrap's estimates. Its coverage is near 95% when there are many independent rows or groups, and lower when there are few.
#
# The standard error is {{0.056 = np.std(family_slopes)}}, where resampling single sons gave {{0.045 = our_bootstrap(father, son).std()}} and the formula {{0.049 = fit.stderr}}. The link is not in doubt, but we were too sure of its size. Look for the same fault whenever rows come in groups: pupils in classes, visits by one patient, orders from one customer.
#
# Even this interval allows only for luck in the choice of families. Galton's families were British volunteers of the 1880s, not a random sample. No standard error measures how they differ from the people you care about.
#
# ### Your turn: report the slope
#
# A science writer sends you this draft: "Galton proved that a son gets exactly 0.448 inches for each inch of his father's height. Tall fathers have shorter sons, so in time all men will be of average height."
#
# Reply in four or five sentences. Give the slope with the interval that you trust most, say why you chose it and what its 95% means, and correct the second sentence. When you have written it, `hint("galton_reply")` shows the marking guide.

# %% [markdown] written="galton_reply"
# In Galton's sample, an inch more in the father goes with about 0.45 inches more in the son on average, with a 95% confidence interval from {{0.34 = np.quantile(family_slopes, 0.025)}} to {{0.56 = np.quantile(family_slopes, 0.975)}}. I got that interval by resampling whole families, because brothers are alike and the usual formula treats them as independent. Other families would give another slope and another interval, and about 95% of intervals made in this way contain the true slope. Your second sentence misreads regression to the mean, which comes from picking extreme cases and works backwards too: tall sons also have shorter fathers. Heights are not closing in on the average, since the sons vary at least as much as their fathers.

# %% proof=true
assert abs(copied.stderr / fit.stderr - 0.5) < 0.005 and np.isclose(copied.slope, slope)
misses = son - intercept - slope * father
brothers = np.array([(misses[a], misses[b]) for rows in families for a in rows for b in rows if a != b])
assert np.corrcoef(brothers.T)[0, 1] > 0.2 and min(family_slopes) > 0.2

# %% [markdown]
# ## Recap
#
# - A slope is r times the SD of the target, divided by the SD of the feature.
# - Cases picked for being extreme tend to be less extreme on a second measurement. That alone proves no cause.
#
# | Question | Tool | Take care |
# |---|---|---|
# | How much would the slope vary between samples? | The standard error, by bootstrap or formula | To halve it, you need about four times the rows |
# | Which true slopes agree with my data? | Slope ± t multiplier × SE, or a percentile interval | The 95% describes the method, over many samples |
# | Would luck alone often give such a slope? | A p-value, by shuffling or formula | It is not the size of the link, nor the probability that there is none |
# | Do my rows come in groups? | A cluster bootstrap | Treating them as independent usually makes you too sure |
#
# In lesson 10 you meet these numbers again, for several features at once, in a regression table.
#
# **Test yourself.** In the course's practice notebook, `practice.ipynb`, `close_lesson(9)` asks five new questions on this lesson.
#
# ## Further reading
#
# - [Inference for the True Slope](http://www.data8.org/textbook_1st_edition/chapters/16/2/Inference_for_the_True_Slope.html), from Berkeley's Data 8 textbook, bootstraps a slope on other data, with pictures of the resamples.
# - [Statistical tests, P values, confidence intervals, and power](https://www.springermedizin.de/statistical-tests-p-values-confidence-intervals-and-power-a-guid/10188382), by Greenland and others (2016), corrects 25 common misreadings. Read it before you publish a p-value.
# - [`scipy.stats.linregress`](https://docs.scipy.org/doc/scipy/reference/generated/scipy.stats.linregress.html) lists all that the function returns, and how to test in one direction only.

# %%
progress()
