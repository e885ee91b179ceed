# %% [markdown]
# # 4. Read the weights
#
# A landlord asks what an extra bedroom is worth, and whether a garden raises the rent. A linear model seems to hand you the answers, one number for each feature. When can you believe them?
#
# By the end you will be able to:
#
# - put a weight and an intercept into words, with their units;
# - compare features that are measured in different units;
# - spot weights that the data leaves uncertain, and steady them with ridge;
# - say why a weight is not proof of a cause.
#
# *About 55 minutes. Builds on lessons 1 and 2.*

# %% [markdown]
# **How this works.** Run each cell in turn with Shift+Enter, starting with the folded setup cell below. At **Your turn**, replace each `...` with your own code, then run that cell and the check under it.
#
# If you are stuck, run `hint("name")` in a new cell, and after that `solution("name")`. The lesson carries on after a wrong or skipped answer.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression, Ridge

use_chart_style()

# %% [markdown]
# ## A weight has units
#
# A line says: prediction = intercept + slope × feature. A slope is also called a **weight**, or a coefficient. Here are six made-up house sales and the line that fits them best, in dollars:
#
# $$\text{price} = 50{,}000 + 250 \times \text{square feet}$$

# %%
square_feet = np.array([800, 1000, 1200, 1400, 1600, 1800])
price = np.array([260_000, 285_000, 355_000, 405_000, 435_000, 510_000])

fig, ax = plt.subplots()
ax.scatter(square_feet, price, label="Sales", zorder=3)
ax.plot([800, 1800], [250_000, 500_000], color="C1", label="The line")
ax.plot([0, 800], [50_000, 250_000], color="C1", linestyle=":", label="The line, with no data")
ax.set(xlabel="Floor area (square feet)", ylabel="Price ($)", xlim=(0, 1900), ylim=(0, 550_000))
ax.yaxis.set_major_formatter("{x:,.0f}")
ax.legend();

# %% proof=true
assert np.allclose(np.polyfit(square_feet, price, 1), [250, 50_000])

# %% [markdown]
# *Chart: six sales between 800 and 1,800 square feet lie close to the line. A long dotted stretch, with no sale near it, carries the line back to 50,000 dollars at zero.*
#
# The line prices 1,000 square feet at {{300,000 = np.polyval(np.polyfit(square_feet, price, 1), 1000)}} dollars. Its weight is not just 250, but 250 *dollars per square foot*: two houses that differ by one square foot differ by 250 dollars in predicted price.

# %% [markdown]
# ### Your turn: change the units
#
# A buyer thinks in square metres. One square metre is 10.764 square feet. If you fitted the same sales in square metres, what would the weight be? Give one number, unrounded or to the nearest dollar.

# %% exercise="square_metre_weight"
square_metre_weight = ...
### BEGIN SOLUTION
square_metre_weight = 250 * 10.764
### END SOLUTION

# %% proof=true
assert np.allclose(np.polyfit(square_feet / 10.764, price, 1), [square_metre_weight, 50_000])

# %% [markdown]
# ### Your turn: read the intercept
#
# What do these sales tell you about the 50,000? Answer with a letter in quotes.
#
# - **a.** It is what an empty plot of land sells for in this area.
# - **b.** It sets the height of the line, and describes no house sold.
# - **c.** It shows a faulty fit, since no floor area should mean no price.
# - **d.** It is the amount by which the line misses a typical sale.

# %% exercise="house_intercept"
house_intercept = ...
### BEGIN SOLUTION
house_intercept = "b"
### END SOLUTION

# %% [markdown]
# ## One weight for each feature
#
# With several features, each gets a weight and the parts add up. A rental agent prices flats (apartments) with this line, in kronor a month, where km is the distance from the centre:
#
# $$\text{rent} = 8000 + 250 \times \text{bedrooms} - 120 \times \text{km}$$

# %% [markdown]
# ### Your turn: quote two rents
#
# Flat A has 1 bedroom and is 3 km from the centre. Flat B has 3 bedrooms and is 10 km from it. What does the line predict? Give a list of two numbers, A first.

# %% exercise="rent_quotes"
rent_quotes = ...
### BEGIN SOLUTION
rent_quotes = [8000 + 250 * 1 - 120 * 3, 8000 + 250 * 3 - 120 * 10]
### END SOLUTION

# %% proof=true
assert rent_quotes == [7890, 7550]

# %% [markdown]
# A positive weight on bedrooms does not promise that every larger flat costs more, because it may differ in distance too. A weight compares flats that differ in one feature, *with the other features held fixed*. Statisticians say **controlling for** a feature when they put it in the model, so that the other weights compare rows with the same value of it.
#
# In the next table only one thing changes from row to row. The operator `@` multiplies each column by its weight and adds up each row.

# %%
agent_weights = pd.Series({"bedrooms": 250, "km": -120})
let = pd.DataFrame({"bedrooms": [1, 2, 2], "km": [2, 2, 8], "rent": [8100, 8180, 7690]})

let.assign(predicted=8000 + let[["bedrooms", "km"]] @ agent_weights)

# %% proof=true
assert (8000 + let[["bedrooms", "km"]] @ agent_weights).tolist() == [8010, 8260, 7540]

# %% [markdown]
# One more bedroom adds 250 to the prediction, and six more kilometres take off {{720 = 6 * 120}}. The real rents are not so tidy. Each miss is a **residual**: actual − predicted.
#
# ### Your turn: residuals for any line
#
# Write `rent_residuals`, which returns one residual for each row of `table`. The table has a `rent` column. `weights` is a Series like `agent_weights`, and its `.index` names the features to use: there may be any number of them, and the table may have other columns too.
#
# To try it, run `rent_residuals(let, 8000, agent_weights)`. It should give {{+90 = 8100 - 8010}}, {{−80 = 8180 - 8260}} and {{+150 = 7690 - 7540}}.

# %% exercise="rent_residuals"
def rent_residuals(table, intercept, weights):
    predicted = ...
    return ...
### BEGIN SOLUTION
def rent_residuals(table, intercept, weights):
    predicted = intercept + table[weights.index] @ weights
    return table["rent"] - predicted
### END SOLUTION

# %% proof=true
assert rent_residuals(let, 8000, agent_weights).tolist() == [90, -80, 150]

# %% [markdown]
# ## Where weights come from
#
# The agent's weights came from experience. **Least squares** picks those with the smallest total squared error. The **total squared error**, also called the **residual sum of squares** or RSS, is the sum of the squared residuals. Here are three flats in one street, with two ways to price them.

# %%
street = pd.DataFrame({"bedrooms": [1, 2, 3], "km": [5, 5, 5], "rent": [7700, 7850, 8150]})
agent_says = 8000 + street[["bedrooms", "km"]] @ agent_weights

print("Always the mean: ", ((street["rent"] - street["rent"].mean()) ** 2).sum())
print("The agent's line:", ((street["rent"] - agent_says) ** 2).sum())

# %% [markdown]
# ### Your turn: beat the agent
#
# The mean scores {{105,000 = ((street["rent"] - street["rent"].mean()) ** 2).sum()}} and the agent {{5,000 = ((street["rent"] - agent_says) ** 2).sum()}}. Fit a least-squares line to `street`. What is its total squared error on those three flats? Give one number, to the nearest whole one if you like.

# %% exercise="street_error"
street_error = ...
### BEGIN SOLUTION
street_line = LinearRegression().fit(street[["bedrooms"]], street["rent"])
street_error = ((street["rent"] - street_line.predict(street[["bedrooms"]])) ** 2).sum()
### END SOLUTION

# %% proof=true
assert np.isclose(street_error, 3750)

# %% [markdown]
# > **Predict first.** Give the model both features of `street`. What weight will it give to distance?

# %% collapse=true
#@title Fit the street on both features
street_fit = LinearRegression().fit(street[["bedrooms", "km"]], street["rent"])
print("Intercept:", street_fit.intercept_.round(), " Weights:", street_fit.coef_.round())

# %% [markdown] fold="Show why distance gets that weight"
# The line is {{7,450 = street_fit.intercept_}} + {{225 = street_fit.coef_[0]}} × bedrooms, and distance gets {{0 = street_fit.coef_[1]}}. That does not mean that distance has no effect. All three flats are 5 km from the centre, so whatever that does to the rent is part of the intercept. A model can weigh only what varies.

# %% [markdown]
# ## Size is not importance
#
# Now take 200 flats. They are simulated: the agent's line, plus 350 kronor for a sauna, plus noise.

# %% collapse=true
#@title Simulate 200 flats
def make_flats(seed):
    rng = np.random.default_rng(seed)
    bedrooms = rng.integers(1, 5, 200)
    km = rng.uniform(1, 15, 200).round(1)
    sauna = (rng.random(200) < 0.1).astype(int)
    rent = 8000 + 250 * bedrooms - 120 * km + 350 * sauna + rng.normal(0, 100, 200)
    return pd.DataFrame({"bedrooms": bedrooms, "km": km, "sauna": sauna, "rent": rent.round()})


flats = make_flats(seed=4)

# %%
def fit_weights(features, target):
    model = LinearRegression().fit(features, target)
    return pd.Series(model.coef_, index=features.columns)


flat_weights = fit_weights(flats[["bedrooms", "km", "sauna"]], flats["rent"])
flat_weights.round()

# %% [markdown]
# > **Predict first.** The sauna has the largest weight. Does it do the most to make one flat cost more than another?
#
# You cannot tell yet: kronor per sauna and kronor per kilometre are different units. A fairer step for each feature is one standard deviation. The **standard deviation** (SD) of a column says roughly how far its values tend to lie from their mean. In pandas that is `.std()`, which on a table gives one value for each column.

# %% [markdown]
# ### Your turn: compare like with like
#
# For each of the three features, how much does the predicted rent change when it rises by one standard deviation? Use `flat_weights` and `flats`. Give a Series labelled by feature, with signs kept, unrounded or in whole kronor.

# %% exercise="typical_effects"
typical_effects = ...
### BEGIN SOLUTION
typical_effects = flat_weights * flats[["bedrooms", "km", "sauna"]].std()
### END SOLUTION

# %% proof=true
assert flat_weights.abs().sort_values().index.tolist() == ["km", "bedrooms", "sauna"]
for seed in range(50):
    drawn = make_flats(seed)
    found = fit_weights(drawn.drop(columns="rent"), drawn["rent"])
    assert found.abs().idxmin() == "km"
    assert (found * drawn.std()).dropna().abs().sort_values().index.tolist() == ["sauna", "bedrooms", "km"]

# %% [markdown] fold="Show which feature matters most"
# The order is reversed. Distance has the smallest weight, but it varies by many kilometres, while few flats have a sauna. This ranking describes these flats only: in the single street, distance would come last.

# %% [markdown]
# ## Two columns, one fact
#
# Someone adds the distance a second time, in metres.
#
# > **Predict first.** What will happen to the weight of `km`?

# %%
twice = flats[["bedrooms", "km", "sauna"]].assign(metres=flats["km"] * 1000)

fit_weights(twice, flats["rent"]).round(3)

# %% proof=true
twins = fit_weights(twice, flats["rent"])
assert abs(twins["km"]) < 0.0005 and np.isclose(twins["km"] + 1000 * twins["metres"], flat_weights["km"])

# %% [markdown]
# It has almost vanished, and `metres` does its work. When one column can be worked out from others, by scaling them, adding them and adding a constant, the columns are **collinear**. Books also call this *multicollinearity*.
#
# The **rank** of a table counts the columns that bring something new. A rank below the number of columns shows that some are collinear. The intercept must be counted too: it is the weight of a column that is always 1. Without that column, the test misses a pair such as °C and °F, where °F = 1.8 × °C + 32 × 1.

# %%
temperatures = pd.DataFrame({"celsius": [0, 10, 20, 30], "fahrenheit": [32, 50, 68, 86]})

for title, columns in [("km and metres", twice), ("°C and °F", temperatures)]:
    with_ones = columns.assign(ones=1)
    print(f"{title}: {with_ones.shape[1]} columns, rank {np.linalg.matrix_rank(with_ones)}")

# %% proof=true
assert np.linalg.matrix_rank(temperatures) == np.linalg.matrix_rank(temperatures.assign(ones=1)) == 2
assert np.allclose(temperatures["fahrenheit"], 1.8 * temperatures["celsius"] + 32)

# %% [markdown]
# With the ones, the flats have 5 columns but a rank of {{4 = np.linalg.matrix_rank(twice.assign(ones=1))}}. So there is no single best fit. Infinitely many pairs of weights on `km` and `metres` give the same predictions, and scikit-learn has picked one pair without a warning.

# %% [markdown]
# ### Your turn: make distance look good
#
# The agent's line takes off 120 kronor per kilometre. As a trick, a colleague rewrites it with both columns and gives `km` a weight of +300. What weight on `metres` leaves every prediction as it was? Give one number, to 2 decimals or more.

# %% exercise="twin_weight"
twin_weight = ...
### BEGIN SOLUTION
twin_weight = (-120 - 300) / 1000
### END SOLUTION

# %% proof=true
assert np.allclose(300 * twice["km"] + twin_weight * twice["metres"], -120 * twice["km"])

# %% [markdown]
# An exact copy is easy to fix: drop it. Near copies are harder, and real data is full of them.
#
# These are James Longley's figures for the United States from 1947 to 1962 (public domain). We will predict `employed`, in thousands of people, from the level of prices, national output (`gnp`), population and the year. A **correlation** is a number from −1 to 1 that says how closely two columns follow a straight line, falling or rising. Near 1, they rise together.

# %%
longley = pd.read_csv("data/longley.csv")
economy = longley[["prices", "gnp", "population", "year"]]
employed = longley["employed"]

economy.corr().round(3)

# %% [markdown]
# No correlation is below {{0.979 = economy.corr().min().min()}}. With the ones there are 5 columns and the rank is {{5 = np.linalg.matrix_rank(economy.assign(ones=1))}}, so there is a single best fit. But the rank finds only exact copies. A weight asks what happens when one feature moves and the others stay fixed, and in these years that hardly ever happened. So very different weights fit almost equally well.
#
# To compare weights, put the features on one scale. To **standardise** a feature, subtract its mean and divide by its standard deviation. The results are called *z-scores*, and each weight is then in thousands of jobs per standard deviation.

# %%
scaled = (economy - economy.mean()) / economy.std()
fit_weights(scaled, employed).round()

# %% proof=true
assert fit_weights(scaled, employed)["population"] < 0 < economy["population"].corr(employed) - 0.95

# %% [markdown]
# Population has a large negative weight, although employment rose with it. Before you explain that, see how stable these weights are.
#
# > **Predict first.** Leave out one of the 16 years and refit. Which will move more, the weights or the predictions?

# %% collapse=true
#@title A helper that refits without one year
def draw_refit(axes, left_out=1962):
    scaled = (economy - economy.mean()) / economy.std()
    kept = longley["year"] != left_out
    full = LinearRegression().fit(scaled, employed)
    refit = LinearRegression().fit(scaled[kept], employed[kept])
    left, right = axes
    at = np.arange(4)
    left.bar(at - 0.2, full.coef_, 0.4, label="All years")
    left.bar(at + 0.2, refit.coef_, 0.4, hatch="//", label=f"Without {left_out}")
    left.set_xticks(at, scaled.columns)
    left.set(xlabel="Feature", ylabel="Weight (thousand jobs per SD)", ylim=(-5000, 10000))
    left.legend()
    right.plot(longley["year"], full.predict(scaled), label="All years")
    right.plot(longley["year"], refit.predict(scaled), "--", label=f"Without {left_out}")
    right.plot(longley["year"], employed, "k.", label="Actual")
    right.set(xlabel="Year", ylabel="Employed (thousands)", xticks=range(1947, 1963, 5), ylim=(59000, 72500))
    right.legend()

# %%
explore(draw_refit, panels=2, left_out=(1947, 1962, 1))

# %% [markdown]
# *Chart: on the left, leaving out 1962 turns the weight of `year` from {{+1,002 = fit_weights(scaled, employed)["year"]}} to {{−643 = fit_weights(scaled[:-1], employed[:-1])["year"]}}. On the right, the two models' predictions lie almost on top of each other, and separate only in the last years.*
#
# To see how much a result depends on single rows, leave out each row in turn and work it out again. This is called *leave-one-out*, or the *jackknife*. Here it is for the means of the three flats in `street`.
#
# A `for` loop runs its indented lines once for each row label. `.drop(row)` gives a new table, or a new Series, without that row, and the original stays whole. `.append` adds each result to a list.

# %%
means = []
for row in street.index:
    means.append(street.drop(row).mean())

pd.DataFrame(means)

# %% [markdown]
# Each Series in the list has become one row of a table. On a table, `.max()` and `.min()` work like `.mean()`: they give one value for each column.
#
# ### Your turn: measure how far the weights move
#
# Write `weight_swings`. It gets a table of features and a target Series with the same row labels. It leaves out each row in turn and refits, for which you may call `fit_weights`. It returns each feature's *swing*, its highest weight minus its lowest, as an unrounded Series labelled by feature. In statistics, highest minus lowest is called the *range*.
#
# Use the features as they come, with no scaling. To try it, run `weight_swings(scaled, employed)`. The swing of `year` should be about {{3,109 = np.ptp([fit_weights(scaled.drop(n), employed.drop(n))["year"] for n in scaled.index])}}.

# %% exercise="weight_swings"
def weight_swings(features, target):
    refits = []
    for row in features.index:
        other_features = features.drop(row)
        weights = ...  # fitted without this row
        refits.append(weights)
    return ...
### BEGIN SOLUTION
def weight_swings(features, target):
    refits = []
    for row in features.index:
        other_features = features.drop(row)
        weights = fit_weights(other_features, target.drop(row))
        refits.append(weights)
    table = pd.DataFrame(refits)
    return table.max() - table.min()
### END SOLUTION

# %% proof=true
whole = LinearRegression().fit(scaled, employed).predict(scaled)
for row in scaled.index:
    moved = LinearRegression().fit(scaled.drop(row), employed.drop(row)).predict(scaled)
    assert np.abs(moved / whole - 1).max() < 0.015
assert weight_swings(scaled, employed).min() > 1500

# %% [markdown]
# On Longley's data, the weight of `year` swings by about {{3 = weight_swings(scaled, employed)["year"] / fit_weights(scaled, employed)["year"]}} times its own size. Yet no refit moves any year's prediction by as much as 2%.
#
# ### Your turn: what can you trust?
#
# Which use of this model is the safest?
#
# - **a.** Ranking the four features by the size of their weights.
# - **b.** Predicting a year in which prices soar while output falls.
# - **c.** Reporting just the sign of each weight, and not its size.
# - **d.** Predicting a year whose features move together, as here.

# %% exercise="collinear_trust"
collinear_trust = ...
### BEGIN SOLUTION
collinear_trust = "d"
### END SOLUTION

# %% [markdown]
# ## Ridge steadies the weights
#
# Least squares will use huge weights that nearly cancel, for the smallest gain in fit. **Ridge regression** is least squares with an added charge, or *penalty*, for large squared weights. It minimises
#
# $$\text{total squared error} + \alpha \times \text{sum of squared weights}$$
#
# You choose the size of the charge, `alpha`. At 0 this is least squares again. The intercept is not charged. Shrinking weights in this way is called *regularisation*.
#
# Why does it help? Take two columns that are almost the same. Weights of 10 and −8 predict almost what 1 and 1 do, since both pairs add up to 2. Least squares takes whichever fits a little better, and one row can decide that. But their squares add up to {{164 = 10**2 + 8**2}} and {{2 = 1**2 + 1**2}}, so ridge strongly prefers the small, even pair.
#
# In scikit-learn, `Ridge(alpha=1)` is used just like `LinearRegression()`.

# %% [markdown]
# ### Your turn: find the bug
#
# A colleague wants ridge's weights at `alpha=1`, per standard deviation, with every feature charged alike. The code runs, but the large weights have hardly shrunk. Fix it, and keep `alpha=1`. The answer is a Series labelled by feature, unrounded or in whole numbers.

# %% exercise="ridge_weights"
ridge = Ridge(alpha=1).fit(economy, employed)
ridge_weights = pd.Series(ridge.coef_, index=economy.columns) * economy.std()
ridge_weights.round()
### BEGIN SOLUTION
ridge = Ridge(alpha=1).fit(scaled, employed)
ridge_weights = pd.Series(ridge.coef_, index=economy.columns)
ridge_weights.round()
### END SOLUTION

# %% proof=true
raw = Ridge(alpha=1).fit(economy, employed).coef_ * economy.std()
assert np.allclose(raw[["gnp", "population"]], fit_weights(scaled, employed)[["gnp", "population"]], rtol=0.1)
assert (ridge_weights > 0).all()

# %% [markdown]
# Below, each mark is a weight from one of the 16 refits. The title scores each refit on the year that it left out, by the mean absolute error (MAE). Slide `alpha` down to 0, then raise it one step at a time with the arrow keys. Where is the MAE lowest, and where are the weights steadiest?

# %% collapse=true
#@title A helper that draws the weights of all 16 refits
def ridge_refits(alpha):
    features = ((economy - economy.mean()) / economy.std()).to_numpy()
    target = employed.to_numpy()
    weights, misses = [], []
    for row in range(16):
        model = Ridge(alpha=alpha).fit(np.delete(features, row, axis=0), np.delete(target, row))
        weights.append(model.coef_)
        misses.append(target[row] - model.predict(features[[row]])[0])
    return np.array(weights), np.abs(misses).mean()


def draw_ridge(ax, alpha=1.0):
    rows = np.tile(np.arange(4), (16, 1))
    plain, plain_mae = ridge_refits(0)
    steadied, steadied_mae = ridge_refits(alpha)
    ax.scatter(plain, rows - 0.15, marker="x", label="Least squares")
    ax.scatter(steadied, rows + 0.15, alpha=0.6, label=f"Ridge, alpha {alpha:.2f}")
    ax.axvline(0, color="black", linewidth=0.8)
    ax.set_yticks(range(4), economy.columns)
    ax.set(xlabel="Weight (thousand jobs per standard deviation)", ylabel="Feature")
    ax.set_title(f"MAE in thousand jobs: least squares {plain_mae:.0f}, ridge {steadied_mae:.0f}")
    ax.legend(loc="upper right")

# %%
explore(draw_ridge, alpha=(0.0, 1.0, 0.01))

# %% proof=true
tight = ridge_refits(1)[0]
assert tight.min() > 0 and (np.ptp(tight, axis=0) < np.ptp(ridge_refits(0)[0], axis=0) / 5).all()
assert np.argmin([ridge_refits(step / 100)[1] for step in range(101)]) == 2
assert np.ptp(ridge_refits(0.02)[0], axis=0).min() > 1000

# %% [markdown]
# *Chart: the least-squares weights are spread from {{−4,493 = ridge_refits(0)[0].min()}} to {{+9,112 = ridge_refits(0)[0].max()}}. At alpha 1, the ridge weights sit in four tight clusters, all above zero.*
#
# Ridge shares the weight among features that move together. A small charge helps the predictions a little: at alpha 0.02 the MAE falls from {{569 = ridge_refits(0)[1]}} to {{544 = ridge_refits(0.02)[1]}} thousand jobs, though the weights still swing widely. At alpha 1 the weights are steady, but the MAE has risen to {{665 = ridge_refits(1)[1]}}.
#
# The **bias–variance trade-off** is that holding a model back, as a larger alpha does, makes the fit depend less on which rows it happened to get (less *variance*), but pulls it away from the real pattern (more *bias*). Choosing alpha by the error on rows that were left out is called *cross-validation*. With only 16 rows, so small a gain could be luck.
#
# Steady is also not the same as true. These 16 years still cannot say which feature drives employment.

# %% [markdown]
# ## Association is not cause
#
# Back to the landlord, who wonders about a garden. Here are 300 simulated flats in another town, where the deposit is always two months' rent.
#
# > **Predict first.** With `garden` as the only feature, will its weight be positive or negative?

# %% collapse=true
#@title Simulate another town (opening this spoils the next exercise)
def make_town(seed):
    rng = np.random.default_rng(seed)
    bedrooms = rng.integers(1, 5, 300)
    km = rng.uniform(1, 15, 300).round(1)
    garden = (km + bedrooms + rng.normal(0, 2, 300) > 11).astype(int)
    rent = (8000 + 250 * bedrooms - 120 * km + 200 * garden + rng.normal(0, 100, 300)).round()
    return pd.DataFrame({"bedrooms": bedrooms, "km": km, "garden": garden, "deposit": 2 * rent, "rent": rent})


town = make_town(seed=7)

# %%
fit_weights(town[["garden"]], town["rent"]).round()

# %% [markdown]
# Flats with a garden rent for {{468 = -fit_weights(town[["garden"]], town["rent"])["garden"]}} kronor *less*. Should the landlord get rid of the garden? Look at where the gardens are.

# %%
fig, ax = plt.subplots()
for flag, label, marker in [(0, "No garden", "o"), (1, "Garden", "^")]:
    group = town[town["garden"] == flag]
    ax.scatter(group["km"], group["rent"], s=16, marker=marker, label=label)
ax.set(xlabel="Distance from the centre (km)", ylabel="Rent (kronor a month)")
ax.legend();

# %% [markdown]
# *Chart: rents fall with distance. Nearly all the gardens are far from the centre, where flats are cheap.*
#
# A **confounder** is something that affects both a feature and the target. Distance is one: it affects which flats have a garden, and what they cost. Comparing flats with and without a garden is then largely comparing far flats with central ones. A model with no `km` cannot tell the two apart, so the effect of distance ends up in the weight of `garden`. This is called *omitted-variable bias*.
#
# ### Your turn: a fair comparison
#
# Fit a `LinearRegression` of `rent` on all the rows of `town`, so that the weight of `garden` compares flats that are otherwise alike. Choose the features yourself: `town.head()` shows what there is. The answer is the fitted model.

# %% exercise="garden_model"
garden_model = ...
### BEGIN SOLUTION
garden_model = LinearRegression().fit(town[["garden", "km", "bedrooms"]], town["rent"])
### END SOLUTION

# %% proof=true
assert (town.loc[town["garden"] == 1, "km"] > 6).mean() > 0.9
assert abs(fit_weights(town.drop(columns="rent"), town["rent"])["garden"]) < 1e-3
for seed in range(50):
    drawn = make_town(seed)
    assert fit_weights(drawn[["garden"]], drawn["rent"])["garden"] < -200
    assert 130 < fit_weights(drawn[["garden", "km", "bedrooms"]], drawn["rent"])["garden"] < 270
    assert drawn["garden"].corr(drawn["bedrooms"]) > 0

# %% [markdown] fold="Show the garden's weight in a fair comparison"
# Compared fairly, a garden goes with {{202 = garden_model.coef_[0]}} kronor *more*, close to the 200 built into the simulation. Both `km` and `bedrooms` are confounders, so both must be held fixed. `deposit` must stay out, because it follows from the rent: flats with the same deposit have the same rent, garden or not.

# %% [markdown]
# We know what a garden is really worth here only because we made this town. Real data comes with no list of its confounders.
#
# ### Your turn: would it work?
#
# In real listings, flats with a dishwasher rent for 400 kronor more, with size and distance held fixed. What would best show whether *installing* one raises the rent?
#
# - **a.** Install one in flats picked by a coin toss, and compare rents.
# - **b.** Gather ten times the listings, and see if the weight holds.
# - **c.** Use ridge, and see if the weight stays well above zero.
# - **d.** Test the model on new listings, and see if it predicts well.

# %% exercise="dishwasher_cause"
dishwasher_cause = ...
### BEGIN SOLUTION
dishwasher_cause = "a"
### END SOLUTION

# %% [markdown]
# ### Your turn: write to the landlord
#
# Suppose that `town` were real. The landlord has seen both garden weights, the one from `garden` alone and the one from the fair comparison, and is confused. In three or four sentences: why do they differ, what does the second one mean, and will adding a garden raise the rent by that much? When you have written it, `hint("landlord_note")` shows the marking guide.

# %% [markdown] written="landlord_note"
# Gardens are mostly far from the centre, where rents are low, so the first figure mixes up the garden with the location. Among flats at the same distance and with the same number of bedrooms, those with a garden rent for about 200 kronor a month more. That is not a promise for your flat: those with gardens may also be quieter or better kept, and the listings do not record that. Treat it as a rough guide until you have tried it.

# %% [markdown]
# ## Recap
#
# - A weight is the change in the prediction for one unit of its feature, with the others held fixed. The intercept is the prediction when every feature is zero, which may be far from any data.
# - A weight's size depends on its units. To compare features, take a step of one standard deviation in each.
# - Collinear features leave the weights unstable, even when the predictions are steady. Drop copies; for near copies, try ridge on standardised features.
# - A weight describes an association. It changes with what else is in the model, and it does not prove a cause.
#
# In lesson 5 you turn from what a model says to what it misses.

# %% [markdown]
# **Test yourself.** In the course's practice notebook, `practice.ipynb`, `close_lesson(4)` asks five new questions on this lesson.

# %% [markdown]
# ## Further reading
#
# - [Correlation, causation and forecasting](https://otexts.com/fpp3/causality.html), from the free textbook *Forecasting: Principles and Practice*, has more examples of confounders, and shows that a feature can predict well without being a cause.
# - [Linear models](https://scikit-learn.org/stable/modules/linear_model.html), in scikit-learn's user guide, states exactly what least squares and ridge minimise.

# %%
progress()
