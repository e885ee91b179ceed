# %% [markdown]
# # 11. Choose by cross-validation
#
# A clinic wants to predict how far each patient's diabetes will progress in a year. Should its model use three measurements, all ten, or 55 columns made from them? You have only a few hundred patients, both to fit the models and to choose between them.
#
# By the end you will be able to:
#
# - compare models by cross-validation, by hand and with scikit-learn;
# - split an error into bias, variance and noise, and tell whether more rows would help;
# - tune ridge and lasso with a grid search, and keep leaks out of it;
# - choose the right folds for groups and for time, and report an honest final score.
#
# *About 90 minutes. Builds on lessons 4 and 5.* For two sittings, stop before the section "Ridge and lasso".

# %% [markdown]
# **How this works.** Run each cell in turn with Shift+Enter, starting with the folded setup cell below. At **Your turn**, replace each `...` with your own code, then run that cell and the check under it.
#
# If you are stuck, run `hint("name")` in a new cell, and after that `solution("name")`. The lesson carries on after a wrong or skipped answer.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import Lasso, LinearRegression, Ridge, lasso_path
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    TimeSeriesSplit,
    cross_val_score,
    learning_curve,
    train_test_split,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

use_chart_style()

# %% [markdown]
# ## One split is luck
#
# The data is real: 442 patients, published by Efron, Hastie, Johnstone and Tibshirani (2004). The features are age, sex, body mass index (`bmi`), blood pressure (`bp`) and six blood tests. The target, `progression`, measures the disease one year later. We will call its units *points*.

# %%
patients = pd.read_csv("data/diabetes.csv")
patients.head(3)

# %% [markdown]
# Before anything else, put 100 patients aside as the test set. They take no part in any choice, and you will use them once, at the end. By custom, the features of the training rows are called `X` and their target `y`.

# %%
train, test = train_test_split(patients, test_size=100, random_state=0)
X, y = train.drop(columns="progression"), train["progression"]
X_test, y_test = test.drop(columns="progression"), test["progression"]

# %% [markdown]
# Our score is the RMSE, the square root of the mean squared residual. Start with a baseline: predict the mean for everybody.

# %%
def rmse(actual, predicted):
    return np.sqrt(np.mean((actual - predicted) ** 2))


print(f"Baseline RMSE: {rmse(y, y.mean()):.1f} points")

# %% [markdown]
# A doctor hopes that three measurements are enough: `bmi`, `bp` and the blood test `log_tg`. To compare three with all ten, we do as in lesson 5: hold out a fifth of the {{342 = len(train)}} training rows as a validation set, fit on the rest, and score both models.
#
# > **Predict first.** The seed decides which rows are held out. Will the same model win with every seed?

# %%
THREE = ["bmi", "bp", "log_tg"]

for seed in range(4):
    X_fit, X_held, y_fit, y_held = train_test_split(X, y, test_size=0.2, random_state=seed)
    with_three = LinearRegression().fit(X_fit[THREE], y_fit).predict(X_held[THREE])
    with_ten = LinearRegression().fit(X_fit, y_fit).predict(X_held)
    print(f"Seed {seed}: three features {rmse(y_held, with_three):.1f}, ten features {rmse(y_held, with_ten):.1f}")

# %% [markdown]
# The scores move by several points, and even the winner changes. The methods stayed the same. But a validation set of {{69 = len(y_held)}} patients may happen to hold easy cases or hard ones, or cases that suit one model.
#
# A larger validation set would be steadier, but would leave fewer rows to learn from. Can every row do both jobs?

# %% proof=true
seen = []
for seed in range(4):
    a, b, c, d = train_test_split(X, y, test_size=0.2, random_state=seed)
    seen.append([rmse(d, LinearRegression().fit(a[cols], c).predict(b[cols])) for cols in (THREE, list(X))])
assert np.ptp(seen, axis=0).min() > 3 and set(np.argmin(seen, axis=1)) == {0, 1}

# %% [markdown]
# ## Let the rows take turns
#
# Every row can do both jobs, but not at the same time. In **k-fold cross-validation**, you cut the rows into k parts, score a model on each part after fitting it on all the others, and average the k scores. A **fold** is one of the parts into which cross-validation cuts the rows.

# %% collapse=true
#@title A helper that draws the folds of 20 rows
def draw_folds(ax, k=5):
    for turn, (fit_rows, held_rows) in enumerate(KFold(k).split(range(20)), 1):
        ax.scatter(fit_rows, [turn] * len(fit_rows), s=14, color="C0")
        ax.scatter(held_rows, [turn] * len(held_rows), s=60, marker="X", color="C1")
    ax.set(xlabel="Position of the row", ylabel="Round", xticks=range(20), yticks=range(1, k + 1), ylim=(k + 0.6, 0.4))
    ax.legend(["Used to fit", "Held out and scored"], ncols=2, loc="lower left", bbox_to_anchor=(0, 1))
    ax.grid(False)

# %%
explore(draw_folds, k=(2, 10, 1))

# %% [markdown]
# *Chart: one line of 20 marks for each round. A block of crosses, the held-out fold, moves from left to right. Whatever k is, each row is held out exactly once.*
#
# With a larger k, each model learns from more of the rows, but there are more models to fit. 5 and 10 are the usual choices. The largest k is the number of rows. In **leave-one-out cross-validation**, every row is a fold of its own.
#
# `KFold(k).split(table)` does the cutting. In each round it gives two arrays of row *positions*, and `.iloc` picks rows by position.

# %%
six = y.head(6)

for fit_rows, held_rows in KFold(3).split(six):
    print("Fit on", fit_rows, "and hold out", held_rows, "whose targets are", six.iloc[held_rows].tolist())

# %% [markdown]
# ### Your turn: cross-validate by hand
#
# Write `kfold_rmses`. It gets a DataFrame `features`, a Series `target` and a number `k`. In each round of `KFold(k)`, with no shuffling, it fits a `LinearRegression` and measures its RMSE on the held-out fold. Return the k RMSEs in a list, in order, unrounded or to 2 decimals.
#
# Try it with `kfold_rmses(X, y, 5)`. Each score should be well below the baseline.

# %% exercise="kfold_rmses"
def kfold_rmses(features, target, k):
    return ...
### BEGIN SOLUTION
def kfold_rmses(features, target, k):
    errors = []
    for fit_rows, held_rows in KFold(k).split(features):
        model = LinearRegression().fit(features.iloc[fit_rows], target.iloc[fit_rows])
        predicted = model.predict(features.iloc[held_rows])
        errors.append(rmse(target.iloc[held_rows], predicted))
    return errors
### END SOLUTION

# %% proof=true
assert max(kfold_rmses(X, y, 5)) < 0.85 * rmse(y, y.mean())

# %% [markdown]
# `cross_val_score` runs that loop for any model. Tables often come sorted, by age or by the target, so from now on we shuffle the rows before cutting them. The fixed `random_state` gives every model the same folds, which keeps comparisons fair.

# %%
folds = KFold(5, shuffle=True, random_state=0)
NEG_RMSE = "neg_root_mean_squared_error"

ten_scores = cross_val_score(LinearRegression(), X, y, cv=folds, scoring=NEG_RMSE)
ten_scores.round(1)

# %% [markdown]
# Why are they negative? scikit-learn always treats a higher score as better, so it puts a minus sign before each error: −50 is higher than −60. Remove the sign before you report it. The mean of the five, {{54.47 = -ten_scores.mean()}} points, is this model's *cross-validated RMSE*. If you leave out `scoring`, you get R² instead.
#
# ### Your turn: are three enough?
#
# Find the cross-validated RMSE of a `LinearRegression` on the columns `THREE` of `X`, with the same `folds`. Give one positive number, to 2 decimals or more.

# %% exercise="three_cv_rmse"
three_cv_rmse = ...
### BEGIN SOLUTION
three_scores = cross_val_score(LinearRegression(), X[THREE], y, cv=folds, scoring=NEG_RMSE)
three_cv_rmse = -three_scores.mean()
### END SOLUTION

# %% [markdown]
# The shuffle has a seed too. Have we only moved the luck? Repeat the comparison with 200 seeds, once with a single split and once with five folds.

# %% collapse=true
#@title Compare three features with ten, over 200 seeds
def fold_gaps(seed):
    """For each fold: the RMSE with three features, minus the RMSE with ten."""
    gaps = []
    for fit, held in KFold(5, shuffle=True, random_state=seed).split(outcome):
        errors = [rmse(outcome[held], a[held] @ np.linalg.solve(a[fit].T @ a[fit], a[fit].T @ outcome[fit])) for a in designs]
        gaps.append(errors[0] - errors[1])
    return gaps


designs, outcome = [np.column_stack([np.ones(len(X)), table]) for table in (X[THREE], X)], y.to_numpy()
gaps = np.array([fold_gaps(seed) for seed in range(200)])

fig, ax = plt.subplots()
bins = np.arange(-6, 6.1, 0.25)
ax.hist(gaps[:, 0], bins, color="C5", label="One split")
ax.hist(gaps.mean(axis=1), bins, histtype="step", color="black", hatch="///", linewidth=1.5, label="Mean of five folds")
ax.axvline(0, color="grey", linestyle="--")
ax.set(xlabel="RMSE with three features − RMSE with ten (points)", ylabel="Number of seeds")
ax.legend();

# %% [markdown]
# *Chart: the results of single splits form a wide, low heap on both sides of zero. The means of five folds form a narrow, tall peak to the right of zero, where ten features win.*
#
# A single split prefers three features for {{48 = (gaps[:, 0] < 0).sum()}} of the 200 seeds. The mean of five folds prefers them for {{0 = (gaps.mean(axis=1) < 0).sum()}} of the 200.
#
# So cross-validation removes most of the luck of the split. It cannot remove the luck of *which patients came to the clinic*, since every seed uses the same people. With other patients, a gap this small could be different.
#
# ### Your turn: which model do you deliver?
#
# Suppose that you choose the ten features. Cross-validation fitted five models with them. Which model should the clinic use? Answer with a letter in quotes.
#
# - **a.** The one of the five with the lowest RMSE on its fold.
# - **b.** The last of the five, since it has learned from all the earlier rounds.
# - **c.** A new one, fitted on all the training rows.
# - **d.** A new one, fitted on the fold with the lowest RMSE.

# %% exercise="model_after_folds"
model_after_folds = ...
### BEGIN SOLUTION
model_after_folds = "c"
### END SOLUTION

# %% proof=true
assert bins[0] < gaps[:, 0].min() and gaps[:, 0].max() < bins[-1]
assert gaps.mean(axis=1).std() < gaps[:, 0].std() / 3
assert np.isclose(gaps[0].mean(), three_cv_rmse + ten_scores.mean())

# %% [markdown]
# ## Bias and variance
#
# If ten columns beat three, would more be better still? Perhaps a high `bmi` matters more when `bp` is high too. The next model adds the product of every pair of features: 45 interactions, so 55 columns in all. (`include_bias=False` only leaves out a column of ones. It has nothing to do with the bias in this section's title.)
#
# > **Predict first.** This wide model can do all that the ten features can, and more. Will its cross-validated RMSE be lower?

# %%
products = PolynomialFeatures(interaction_only=True, include_bias=False)
wide = make_pipeline(products, StandardScaler(), LinearRegression())
wide_rmse = -cross_val_score(wide, X, y, cv=folds, scoring=NEG_RMSE).mean()

print(f"Ten features: training RMSE {rmse(y, LinearRegression().fit(X, y).predict(X)):.1f}, cross-validated {-ten_scores.mean():.1f}")
print(f"55 columns:   training RMSE {rmse(y, wide.fit(X, y).predict(X)):.1f}, cross-validated {wide_rmse:.1f}")

# %% [markdown]
# The wide model fits its own rows better than the ten features do, and predicts other rows much worse. To see why, we need a world in which we know the truth.
#
# Imagine 500 clinics that all study one drug. Each gives the same doses to its own patients, and measures their response. The true curve is the same everywhere, but each patient adds some noise. Each clinic fits its own polynomial, so we get 500 curves. The slider `rows` is the number of patients at each clinic.
#
# > **Predict first.** At degree 1 the curves are straight lines. Will the clinics agree with each other? Will they be right? Then move `degree` to 3, and to 9.

# %% collapse=true
#@title Simulate the 500 clinics
def true_response(dose):
    return 50 + 15 * np.sin(0.65 * dose)


def clinic_curves(degree, rows):
    """Some doses, and each clinic's predictions for them: one row for each clinic."""
    given, doses = np.linspace(0, 10, rows), np.linspace(0, 10, 101)
    measured = true_response(given) + np.random.default_rng(0).normal(0, 7, (500, rows))
    weights = np.polynomial.polynomial.polyfit(given / 5 - 1, measured.T, degree)
    return doses, np.polynomial.polynomial.polyval(doses / 5 - 1, weights)


def error_parts(degree, rows):
    doses, curves = clinic_curves(degree, rows)
    return np.mean((curves.mean(axis=0) - true_response(doses)) ** 2), curves.var(axis=0).mean(), 7**2


def draw_clinics(axes, degree=1, rows=12):
    left, right = axes
    doses, curves = clinic_curves(degree, rows)
    left.plot(doses, curves[:20].T, color="C5", linewidth=0.7)
    left.plot(doses, true_response(doses), color="black", linewidth=2, label="Truth")
    left.plot(doses, curves.mean(axis=0), "--", color="C1", linewidth=2, label="Mean of all clinics")
    left.set(xlabel="Dose (mg)", ylabel="Response", ylim=(10, 90), title=f"20 of the curves, at degree {degree}")
    left.legend(loc="lower left")
    degrees = range(1, 10)
    bias, variance, noise = np.transpose([error_parts(each, rows) for each in degrees])
    right.bar(degrees, noise, color="lightgrey", label="Noise")
    right.bar(degrees, variance, bottom=noise, color="C5", label="Variance")
    right.bar(degrees, bias, bottom=noise + variance, color="C1", hatch="///", label="Bias²")
    right.plot(degree, (noise + variance + bias)[degree - 1] + 6, "v", color="black")
    right.set(xlabel="Degree", ylabel="MSE on new patients", xticks=degrees, ylim=(0, 140))
    right.legend(ncols=3, loc="upper center")

# %%
explore(draw_clinics, panels=2, degree=(1, 9, 1), rows=(12, 96, 12))

# %% [markdown]
# *Chart: on the left, the clinics' straight lines lie close together, and all miss the bends of the true curve. On the right, a bar for each degree splits the error into three parts, and a triangle marks the chosen degree. With 12 rows for each clinic, the bar is lowest at degree 3.*
#
# A clinic's prediction for a new patient can be wrong for three separate reasons.
#
# 1. *Bias.* At degree 1, even the mean of all the curves is far from the truth. Every clinic makes the same mistake, because a line cannot bend.
# 2. *Variance.* At degree 9, the mean curve is almost exactly right. But each single curve follows its own patients' noise, far from that mean. And you only ever have one curve.
# 3. *Noise.* Even the true curve misses each new patient a little. The **irreducible error** is the part of the error that no model can remove with the features that it has.
#
# How do these add up? Take one dose, at which the truth is 50, and four clinics that predict 44, 46, 48 and 50. Their mean is 47.
#
# | Question | Working | Result |
# |---|---|---|
# | How far is their mean from the truth, squared? | (50 − 47)² | bias² = 9 |
# | What is their mean squared distance from their own mean? | (3² + 1² + 1² + 3²) / 4 | variance = 5 |
# | What is their mean squared distance from the truth? | (6² + 4² + 2² + 0²) / 4 | 14 |
#
# 9 + 5 = 14, and this works for any numbers. A new patient also differs from the truth, which adds the variance of the noise. The **bias–variance decomposition** says that a model's expected squared error on a new row is its squared bias, plus its variance, plus the variance of the noise.
#
# $$\text{expected squared error} = \text{bias}^2 + \text{variance} + \text{noise}$$
#
# *Expected* means averaged over all the training sets and new patients that you might have had. The bars show these three parts, averaged over the doses.
#
# ### Your turn: split an error
#
# Write `bias_and_variance`. It gets `predictions`, an array with each clinic's prediction for one dose, and `truth`, one number. Return two numbers: the squared bias, then the variance. As in the table, divide by the number of clinics. Do not round.
#
# `bias_and_variance(np.array([44, 46, 48, 50]), 50)` should give 9 and 5.

# %% exercise="bias_and_variance"
def bias_and_variance(predictions, truth):
    return ...
### BEGIN SOLUTION
def bias_and_variance(predictions, truth):
    centre = predictions.mean()
    squared_bias = (truth - centre) ** 2
    variance = np.mean((predictions - centre) ** 2)
    return squared_bias, variance
### END SOLUTION

# %% proof=true
assert wide[-1].n_features_in_ == 55 and wide_rmse > -ten_scores.mean() + 5
assert rmse(y, wide.predict(X)) < rmse(y, LinearRegression().fit(X, y).predict(X))
four = np.array([44, 46, 48, 50])
assert bias_and_variance(four, 50) == (9, 5) and np.mean((four - 50) ** 2) == 14
few, many = (np.array([error_parts(degree, rows) for degree in range(1, 10)]) for rows in (12, 96))
assert few.sum(axis=1).argmin() + 1 == 3 and few.sum(axis=1).max() < 120
assert few[0, 0] > 4 * few[0, 1] and few[8, 0] < 0.01 * few[8, 1]
assert (many[:, 1] < few[:, 1] / 5).all() and many[0, 0] > 0.85 * few[0, 0]

# %% [markdown]
# Go back to the slider and raise `rows`. The variance shrinks at every degree, but the bias of the straight line hardly changes. More rows reduce variance, but they cannot repair the wrong shape.
#
# ## Would more patients help?
#
# With real data you have one training set and no true curve, so you cannot draw those bars. But you can give a model fewer rows, and watch what happens. A **learning curve** shows a model's training error and its cross-validated error against the number of rows that it learned from.

# %% collapse=true
#@title Draw the learning curves of two models
fig, axes = plt.subplots(1, 2, figsize=(9, 3.3), sharey=True, layout="constrained")
learning = {}
for ax, (name, model) in zip(axes, {"Ten features": LinearRegression(), "55 columns": wide}.items(), strict=True):
    sizes, fitted, held = learning_curve(model, X.to_numpy(), y.to_numpy(), train_sizes=[100, 140, 180, 225, 273], cv=folds, scoring=NEG_RMSE)
    learning[name] = -fitted.mean(axis=1), -held.mean(axis=1)
    ax.plot(sizes, learning[name][1], "^--", color="C1", label="Cross-validated")
    ax.plot(sizes, learning[name][0], "o-", color="C0", label="Training")
    ax.set(xlabel="Rows used to fit", ylabel="RMSE (points)", title=name)
axes[0].legend();

# %% [markdown]
# *Chart: with ten features, the two curves are almost level and end {{2 = learning["Ten features"][1][-1] - learning["Ten features"][0][-1]}} points apart. With 55 columns, the cross-validated error falls and the training error rises, and they end {{16 = learning["55 columns"][1][-1] - learning["55 columns"][0][-1]}} points apart.*
#
# The training error tends to be too low, most of all with few rows, because a model can fit some of their noise. With more rows, the two curves tend to move towards a level between them. That level comes from bias and noise, and the curves cannot tell you how much from each. A wide gap between the curves is the sign of variance.
#
# ### Your turn: is more data worth its price?
#
# The clinic could pay to record the same ten measurements for 1,000 more patients. What do the curves suggest?
#
# - **a.** Both models would improve by about the same amount.
# - **b.** The wide model would improve clearly, and the model with ten features only a little.
# - **c.** The wide model would get worse, since its training error is rising.
# - **d.** The RMSE of both models would fall close to zero.

# %% exercise="more_patients"
more_patients = ...
### BEGIN SOLUTION
more_patients = "b"
### END SOLUTION

# %% proof=true
assert np.ptp(learning["Ten features"], axis=1).max() < 6
assert (np.diff(learning["55 columns"][1]) < 0).all() and (np.diff(learning["55 columns"][0]) > 0).all()

# %% [markdown]
# ## Ridge and lasso
#
# If you cannot get more rows, there is another way to lower the variance. **Regularisation** holds a model back, usually by a penalty on large weights, and so accepts some bias in return for less variance. You met ridge in lesson 4: its penalty is `alpha` times the sum of the *squared* weights. The **lasso** is a linear regression whose penalty is `alpha` times the sum of the *absolute* weights.
#
# A weight's size depends on its feature's units, so both methods need standardised features. A **regularisation path** shows how each weight changes as the penalty grows.
#
# > **Predict first.** As `alpha` grows, the weights must end up near zero. Will any become exactly zero?

# %% collapse=true
#@title Draw the paths of the ten weights
standard = StandardScaler().fit_transform(X)
ridge_alphas, lasso_alphas = np.geomspace(0.1, 30000, 40), np.geomspace(70, 0.01, 60)
ridge_path = pd.DataFrame([Ridge(alpha).fit(standard, y.to_numpy()).coef_ for alpha in ridge_alphas], ridge_alphas, X.columns)
lasso_weights = lasso_path(standard, y - y.mean(), alphas=lasso_alphas, max_iter=20000, tol=1e-7, random_state=0)[1]
sparse_path = pd.DataFrame(lasso_weights.T, lasso_alphas, X.columns)

fig, axes = plt.subplots(1, 2, figsize=(9, 3.6), sharey=True, layout="constrained")
styles = {"log_tg": "-", "bmi": "--", "ldl": "-.", "cholesterol": ":"}
for ax, path, title in zip(axes, [ridge_path, sparse_path], ["Ridge", "Lasso"], strict=True):
    ax.plot(path.drop(columns=list(styles)), color="silver", linewidth=1)
    for name, style in styles.items():
        ax.plot(path[name], style, linewidth=2, label=name)
    ax.set(xscale="log", xlabel="alpha (log scale)", ylabel="Weight (points per standard deviation)", title=title)
    ax.xaxis.set_major_formatter("{x:g}")
axes[1].legend(loc="lower right");

# %% [markdown]
# *Chart: one line for each weight, with four of them named. Ridge's weights approach zero smoothly. The lasso's reach zero one after another, though `ldl` returns for a short while, and `bmi` and `log_tg` are the last. In both panels, the opposite weights of `cholesterol` and `ldl` shrink early.*
#
# Why does only the lasso set weights to zero? Take a small weight of 0.1, and `alpha=1`. Removing it saves ridge a penalty of only {{0.01 = 0.1**2}}, but saves the lasso 0.1. Ridge's pull fades as a weight nears zero. The lasso's pull stays just as strong, so a feature that helps the fit too little is dropped.
#
# **Feature selection** is choosing the features that a model uses, and the lasso does it as part of the fit. A zero does not prove that a feature is unrelated to the target: a similar feature may be doing its work. Note too that the two panels cover different ranges of `alpha`. A value that suits ridge may be far too large for the lasso.

# %% proof=true
assert (ridge_path != 0).all().all() and (sparse_path.iloc[0] == 0).all()
last = (sparse_path != 0).idxmax()
assert set(last.nlargest(2).index) == {"bmi", "log_tg"}
assert (sparse_path["ldl"] != 0).astype(int).diff().eq(1).sum() == 2
for path in (ridge_path.iloc[0], sparse_path.iloc[-1]):
    assert path["cholesterol"] < -15 and path["ldl"] > 10
for path in (ridge_path.iloc[20], sparse_path.iloc[25]):
    assert path[["cholesterol", "ldl"]].abs().max() < 8 and path["bmi"] > 20

# %% [markdown]
# ## Let the folds choose alpha
#
# A **hyperparameter** is a setting, such as `alpha`, that you choose before the fit and that the fit does not learn. The training error cannot choose it, because that error is always lowest with no penalty. A **grid search** cross-validates every setting in a list, and keeps the best.
#
# `GridSearchCV` takes a model and a dict of the settings to try. In a pipeline, a setting's name is the step's class in lower case, *two* underscores, and the argument. So the `alpha` of `Ridge` is `"ridge__alpha"`. Can ridge repair the wide model?

# %%
wide_ridge = make_pipeline(products, StandardScaler(), Ridge())
grid = {"ridge__alpha": [0.01, 0.1, 1, 10, 100, 1000, 10000]}

search = GridSearchCV(wide_ridge, grid, cv=folds, scoring=NEG_RMSE).fit(X, y)
print(search.best_params_, f"RMSE {-search.best_score_:.2f}")

# %% [markdown]
# That was 7 settings × 5 folds = 35 fits, and then one more: the search fits the winner on all of `X`, ready for `search.predict`. The mean score of every setting is in `cv_results_`. There, scikit-learn's word "test" means the held-out folds, not our test set.

# %%
ridge_rmses = -search.cv_results_["mean_test_score"]

fig, ax = plt.subplots()
ax.plot(grid["ridge__alpha"], ridge_rmses, "o-", label="Ridge on 55 columns")
ax.axhline(-ten_scores.mean(), color="black", linestyle="--", label="Least squares on ten features")
ax.set(xscale="log", xlabel="alpha (log scale)", ylabel="Cross-validated RMSE (points)")
ax.xaxis.set_major_formatter("{x:g}")
ax.legend();

# %% [markdown]
# *Chart: the error falls to {{54.4 = ridge_rmses.min()}} at alpha {{100 = search.best_params_["ridge__alpha"]}}, level with the dashed line of the ten features, and then climbs steeply.*
#
# A **validation curve** shows the cross-validated error against one hyperparameter. On the left of this one there is too much variance, and on the right too much bias. Make each setting several times larger than the last, as here. If the winner is at one end of the list, extend the list.
#
# Ridge has repaired the wide model, but the 45 products have brought no real gain. Go back to the ten features.
#
# ### Your turn: tune the lasso
#
# Make a pipeline of a `StandardScaler` and a `Lasso`, with no products. Search over the alphas 0.3, 1, 3 and 10, on `X` and `y` with the same `folds`. Give the four cross-validated RMSEs, in that order, as positive numbers to 3 decimals or more.

# %% exercise="lasso_cv_rmses"
lasso_cv_rmses = ...
### BEGIN SOLUTION
lasso = make_pipeline(StandardScaler(), Lasso())
lasso_grid = {"lasso__alpha": [0.3, 1, 3, 10]}
lasso_search = GridSearchCV(lasso, lasso_grid, cv=folds, scoring=NEG_RMSE).fit(X, y)
lasso_cv_rmses = -lasso_search.cv_results_["mean_test_score"]
### END SOLUTION

# %% [markdown] fold="Show what the search found"
# The lasso does best at alpha {{1 = lasso_search.best_params_["lasso__alpha"]}}, with {{54.27 = lasso_cv_rmses.min()}} against {{54.47 = -ten_scores.mean()}} for least squares. That gain is too small to trust, and the learning curve told us to expect little: with ten features there was not much variance to remove. The real gain is a simpler model. It keeps only {{7 = (lasso_search.best_estimator_[-1].coef_ != 0).sum()}} of the ten features. When scores are this close, it is sensible to take the simpler model.

# %% proof=true
assert abs(ridge_rmses.min() + ten_scores.mean()) < 0.1
assert lasso_cv_rmses.min() < min(ridge_rmses.min(), -ten_scores.mean(), three_cv_rmse, wide_rmse)

# %% [markdown]
# ## When the folds mislead
#
# ### A step outside the pipeline
#
# Why put the scaler *inside* the pipeline? Because then it is fitted again in every round, without the held-out fold. A step that runs before cross-validation has seen every fold. For a scaler, that leak is usually tiny. For a step that looks at the target, it can be huge.
#
# Here are 60 of the patients, with 1,000 "gene measurements" each. They are only random numbers.

# %%
genes = np.random.default_rng(0).normal(size=(60, 1000))
y_genes = y.head(60)

print(f"Baseline RMSE: {rmse(y_genes, y_genes.mean()):.1f} points")

# %% [markdown]
# ### Your turn: find the bug
#
# `SelectKBest` is used like a scaler: `fit` learns which columns are most strongly correlated with the target, and `transform` keeps only those. A colleague keeps the best 10, and then cross-validates a `LinearRegression`. Run the cell: the random numbers seem to beat the baseline easily.
#
# Fix the code, so that nothing learns from a held-out fold. Keep the same selector, model and `folds`. Give one positive number, to 1 decimal or more.

# %% exercise="gene_cv_rmse"
selector = SelectKBest(f_regression, k=10)
best_genes = selector.fit_transform(genes, y_genes)
gene_cv_rmse = -cross_val_score(LinearRegression(), best_genes, y_genes, cv=folds, scoring=NEG_RMSE).mean()
gene_cv_rmse
### BEGIN SOLUTION
selector = SelectKBest(f_regression, k=10)
gene_model = make_pipeline(selector, LinearRegression())
gene_cv_rmse = -cross_val_score(gene_model, genes, y_genes, cv=folds, scoring=NEG_RMSE).mean()
gene_cv_rmse
### END SOLUTION

# %% [markdown] fold="Show why the random numbers looked so good"
# Among 1,000 random columns, some match these 60 targets by chance. The selector found them by looking at all 60 rows, so they matched the held-out rows too. Inside the pipeline it sees only the rows used to fit, and its chance matches fail on the others. The honest RMSE is {{89 = gene_cv_rmse}}, which is worse than the baseline.

# %% proof=true
leaked = selector.fit_transform(genes, y_genes)
assert -cross_val_score(LinearRegression(), leaked, y_genes, cv=folds, scoring=NEG_RMSE).mean() < 0.8 * rmse(y_genes, y_genes.mean())
assert gene_cv_rmse > rmse(y_genes, y_genes.mean())
assert abs(cross_val_score(Lasso(), standard, y, cv=folds, scoring=NEG_RMSE).mean() + lasso_cv_rmses[1]) < 0.05

# %% [markdown]
# ### Rows that belong together
#
# Shuffled folds assume that the rows are independent. Now suppose that a small clinic has 30 patients, and records each of them at four visits. We simulate this by copying 30 real rows, with small changes.

# %% collapse=true
#@title Simulate four visits for each of 30 patients
def make_visits(seed):
    rng = np.random.default_rng(seed)
    table = train.head(30).astype(float).reset_index(drop=True).rename_axis("patient")
    table = table.loc[table.index.repeat(4)]
    changing = table.columns.drop(["age", "sex"])
    table[changing] += rng.normal(0, 0.1, (120, 9)) * train[changing].std().to_numpy()
    return table.round(2).reset_index()


visits = make_visits(seed=0)

# %%
X_visits, y_visits = visits.drop(columns=["patient", "progression"]), visits["progression"]
shuffled_rmse = -cross_val_score(LinearRegression(), X_visits, y_visits, cv=folds, scoring=NEG_RMSE).mean()

print(f"Cross-validated RMSE: {shuffled_rmse:.1f} points")
visits.head(5)

# %% [markdown]
# Can 30 patients really teach more than 342? No. When a visit is held out, other visits of the same person are almost always among the rows used to fit. So this score is for people whom the model already knows.
#
# **Grouped cross-validation** keeps all the rows of a group, such as one patient, in the same fold. `GroupKFold` does this. It needs to know each row's group, so `cross_val_score` takes one more argument, `groups=`. Give it a whole column, with one label for each row, and not only the column's name.
#
# ### Your turn: score it for new patients
#
# Cross-validate a `LinearRegression` on `X_visits` and `y_visits` with `patient_folds`, so that no patient is on both sides. Give the mean RMSE as one positive number, to 1 decimal or more.

# %% exercise="new_patient_rmse"
patient_folds = GroupKFold(5, shuffle=True, random_state=0)
new_patient_rmse = ...
### BEGIN SOLUTION
patient_folds = GroupKFold(5, shuffle=True, random_state=0)
visit_scores = cross_val_score(
    LinearRegression(), X_visits, y_visits, groups=visits["patient"], cv=patient_folds, scoring=NEG_RMSE
)
new_patient_rmse = -visit_scores.mean()
### END SOLUTION

# %% [markdown] fold="Show which score was right"
# Here we can check, because {{312 = len(X[30:])}} training patients never visited the small clinic. On them, its model has an RMSE of {{75 = rmse(y[30:], LinearRegression().fit(X_visits, y_visits).predict(X[30:]))}}. The grouped folds said {{67 = new_patient_rmse}}, and the shuffled folds {{44 = shuffled_rmse}}. An estimate from 30 people is rough, but only the grouped one answers the right question.

# %% proof=true
strangers = rmse(y[30:], LinearRegression().fit(X_visits, y_visits).predict(X[30:]))
assert shuffled_rmse < -ten_scores.mean() and abs(new_patient_rmse - strangers) < abs(shuffled_rmse - strangers)
assert np.mean(np.concatenate([visits["patient"].iloc[held].isin(visits["patient"].iloc[fit]) for fit, held in folds.split(visits)])) > 0.95

# %% [markdown]
# ### Rows in time
#
# A forecast must not learn from the future. `TimeSeriesSplit` takes rows that are sorted by time, and always holds out rows that come after those used to fit. Lesson 6 calls this a rolling-origin backtest. Pass it as `cv=`, like any other folds.

# %%
for fit_rows, held_rows in TimeSeriesSplit(3).split(range(8)):
    print("Fit on", fit_rows, "and hold out", held_rows)

# %% [markdown]
# ### Your turn: choose the folds
#
# A company has three years of daily records from 12 clinics, sorted by date. It wants to know how well its model will predict the daily visits at a *thirteenth* clinic in those same years, whose counts were lost. Which folds copy that job best?
#
# - **a.** `KFold` with shuffling, since every row then gets a turn.
# - **b.** `TimeSeriesSplit`, since the rows have dates.
# - **c.** `GroupKFold`, with the date as the group.
# - **d.** `GroupKFold`, with the clinic as the group.

# %% exercise="folds_for_the_job"
folds_for_the_job = ...
### BEGIN SOLUTION
folds_for_the_job = "d"
### END SOLUTION

# %% [markdown]
# ## Open the test set, once
#
# Back to the first clinic. Of all the models that we tried for it, the lasso with `alpha=1` had the lowest cross-validated RMSE. Why not report that score? Because we chose the model *for* that score. Every score holds some luck, and the winner of many tries tends to be one of the lucky ones. The 100 test patients took no part in the choice.
#
# ### Your turn: the final score
#
# Fit the winning pipeline, a `StandardScaler` and then `Lasso(alpha=1)`, on all of `X` and `y`. What is its RMSE on `X_test` and `y_test`? Give one number, to 2 decimals or more.

# %% exercise="lasso_test_rmse"
lasso_test_rmse = ...
### BEGIN SOLUTION
final_model = make_pipeline(StandardScaler(), Lasso(alpha=1)).fit(X, y)
lasso_test_rmse = rmse(y_test, final_model.predict(X_test))
### END SOLUTION

# %% [markdown] fold="Show how to read that score"
# The test RMSE is {{56.9 = lasso_test_rmse}}, against {{70.9 = rmse(y_test, y.mean())}} for the baseline on the same patients. It is {{2.6 = lasso_test_rmse - lasso_cv_rmses.min()}} points above the cross-validated score. That does not show that something went wrong, because a test set is also one split. Resampling its 100 patients (lesson 9 calls this the bootstrap) suggests that a score from 100 patients is typically about {{4 = np.sqrt(np.random.default_rng(0).choice((y_test - final_model.predict(X_test)) ** 2, (2000, 100)).mean(axis=1)).std()}} points away from the model's RMSE on all patients of this kind.

# %% [markdown]
# Whatever the score is, do not go back and try other models until it improves. The test set would then be part of the choice, and you would have no honest score left.
#
# If you have too few rows to put any aside, there is another way. **Nested cross-validation** repeats the whole search for a setting inside each round of an outer cross-validation, and scores its winner on the outer fold. In code, pass the search itself as the model: `cross_val_score(search, X, y, cv=folds, scoring=NEG_RMSE)`.
#
# ### Your turn: report to the clinic
#
# The clinic's director asks: "How did you choose this model, how wrong will it be, and how could we do better?" Answer in four or five sentences, with numbers from this lesson. When you have written it, `hint("clinic_report")` shows the marking guide.

# %% [markdown] written="clinic_report"
# I compared several models by five-fold cross-validation on 342 patients, so each was scored only on people that it had not learned from. A lasso did best; it was almost tied with least squares on all ten features, but it needs fewer measurements. On 100 other patients, used once and only after that choice, its RMSE was about 57 points, against 71 for predicting the mean. That is still a large error for one person, and with only 100 test patients it could be off by several points. The learning curve for the ten features is almost level and their products did not help, so new kinds of measurement are more likely to help than more patients.

# %% proof=true
assert (round(lasso_test_rmse), round(rmse(y_test, y.mean()))) == (57, 71)

# %% [markdown]
# ## Recap
#
# 1. Put a test set aside first.
# 2. Choose folds that copy the real job: `KFold` with shuffling for independent rows, `GroupKFold` for new groups, `TimeSeriesSplit` for the future.
# 3. Put every step that learns inside a pipeline, and compare all the models on the same folds. Remember the minus sign.
# 4. Read the learning curve. A wide gap means variance: try more rows, fewer columns or regularisation. Two curves that meet at a high error mean bias or noise: try a more flexible model or new features.
# 5. Tune `alpha` with a grid search. Ridge shrinks the weights, and the lasso also sets some to zero.
# 6. Fit the winner on all the training rows, and score it once on the test set.
#
# In lesson 12 you fit a model step by step, as machine learning does when there is no formula.
#
# **Test yourself.** In the course's practice notebook, `practice.ipynb`, `close_lesson(11)` asks five new questions on this lesson.
#
# ## Further reading
#
# - [Visualizing cross-validation behavior in scikit-learn](https://scikit-learn.org/stable/auto_examples/model_selection/plot_cv_indices.html) draws the folds of several splitters, so that you can see which one fits your data.
# - [Linear models](https://scikit-learn.org/stable/modules/linear_model.html), in scikit-learn's user guide, gives the exact quantities that ridge and the lasso minimise, and other models of their family.
# - [The `model_selection` reference](https://scikit-learn.org/stable/api/sklearn.model_selection.html) lists every splitter and search in one place, for when a small grid is no longer enough.

# %%
progress()

# %% [markdown] fold="The data's credit and terms"
# The data is from Bradley Efron, Trevor Hastie, Iain Johnstone and Robert Tibshirani: "Least Angle Regression", *Annals of Statistics*, 2004. This notebook carries the unscaled copy that scikit-learn ships, with seven columns renamed. scikit-learn is under the BSD 3-Clause licence, copyright 2007–2026 the scikit-learn developers, and states no separate terms for this data.
#
# The blood tests are total `cholesterol`, its kinds `ldl` and `hdl`, the `ratio` of the total to `hdl`, `log_tg` (possibly the logarithm of triglycerides, a fat) and `glucose`. The data is for teaching, not for medical decisions.
