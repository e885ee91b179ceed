# %% [markdown]
# # 13. Your own data
#
# You have a spreadsheet, and one column in it that you would like to predict. Can it be done, and how far off will the predictions be?
#
# By the end you will be able to:
#
# - clean a messy table, and keep out the columns that give the answer away;
# - split it fairly, and set a baseline;
# - build one `Pipeline` for numbers, text and gaps;
# - take your own CSV file from loading to an honest statement of the error.
#
# In part 1 you write each step as a function, and try it on a messy sample. In part 2 the same steps run on your file, or on the sample if you have none.
#
# *About 90 minutes: 60 for part 1, and 30 for part 2 with a tidy file. Builds on lessons 3 to 5.*

# %% [markdown]
# **How this works.** Run each cell in turn with Shift+Enter, starting with the folded setup cell below. At **Your turn**, replace each `...` with your own code, then run that cell and the check under it.
#
# If you are stuck, run `hint("name")` in a new cell, and after that `solution("name")`. The lesson carries on after a wrong or skipped answer.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

use_chart_style()

# %% [markdown]
# ## Part 1. The steps, on a sample
#
# A moving company wants to know, when a customer books, how many `hours` the job will take. Here are its records for one year. We made them up, and made them messy on purpose.
#
# The checks call your functions on small tables of their own, with other column names. So each function must work from its arguments alone.

# %%
moves = pd.read_csv("data/moves.csv")

print("Numbers:", list(moves.select_dtypes("number").columns))
print("Others: ", list(moves.select_dtypes(exclude="number").columns))
moves.head()

# %% [markdown]
# ## Numbers that arrive as text
#
# One `km` or `$` in a column is enough to make all of it text. `.str.replace(old, new)` changes the text in every row, and `pd.to_numeric` then reads the numbers. With `errors="coerce"`, whatever is still not a number becomes a gap, shown as NaN.

# %%
distance_km = pd.to_numeric(moves["distance"].str.replace(" km", ""), errors="coerce")

moves["distance"][distance_km.isna()]

# %% [markdown]
# Always look at what became a gap, as this cell does. Here it is only the word `unknown`, so no number was lost.
#
# ### Your turn: read the money
#
# Write `money_to_numbers`. It gets a Series of text such as `"$1,560.74"`, `"-$30"` or `"75"`, where a comma separates thousands. Return one number for each row, unrounded. A gap, or a word such as `"unpaid"`, becomes NaN.
#
# Try it with `money_to_numbers(moves["invoice"])`.

# %% exercise="money_to_numbers"
def money_to_numbers(column):
    return ...
### BEGIN SOLUTION
def money_to_numbers(column):
    bare = column.str.replace("$", "").str.replace(",", "")
    return pd.to_numeric(bare, errors="coerce")
### END SOLUTION

# %% [markdown]
# ## Rows that cannot be used
#
# Count the rows that are there twice, and the gaps.

# %%
print("Rows:", len(moves))
print("Exact copies of an earlier row:", moves.duplicated().sum())
moves.isna().sum()

# %% [markdown]
# A **duplicate row** is a row that equals an earlier one in every column. After a split, the model could learn from one copy and be tested on the other. The copies here have the same job number, so they are mistakes. In a table with no such number, two equal rows can be two real events.
#
# A row with no *target* can neither teach nor test, so it goes. A row with a gap in a *feature* stays: future rows will have gaps too. If targets are missing for a reason, such as long jobs that nobody timed, the error that you measure does not cover such rows.
#
# `table.drop_duplicates()` returns a table without the later copies. `table.dropna(subset=["a"])` returns one without the rows that have a gap in column `a`.
#
# ### Your turn: keep the usable rows
#
# Write `usable_rows`. It gets a table and the name of its target column. Return the table with one copy of each row, and without the rows whose target is missing. Change nothing else.
#
# Try it with `usable_rows(moves, "hours")`.

# %% exercise="usable_rows"
def usable_rows(table, target):
    return ...
### BEGIN SOLUTION
def usable_rows(table, target):
    return table.drop_duplicates().dropna(subset=[target])
### END SOLUTION

# %% proof=true
assert list(money_to_numbers(moves["invoice"][:1])) == [1560.74] and len(moves[:100].sample(frac=0.1)) == 10

# %% [markdown]
# To a computer, `flat`, `Flat` and `FLAT` are three kinds of home. `.str.strip().str.lower()` removes outer spaces and capitals, and makes them one. The next cell does all this cleaning.

# %% collapse=true
#@title Clean the sample, under the name jobs
jobs = moves[~moves.duplicated() & moves["hours"].notna()].assign(
    home=moves["home"].str.strip().str.lower(),
    distance=distance_km,
    invoice=moves["invoice"].str.replace("[$,]", "", regex=True).astype(float),
)

# %% [markdown]
# That leaves {{240 = len(jobs)}} jobs.
#
# ## Split before anything learns
#
# The cleaning used no mean or other summary, so it was safe to do on all rows. A step that learns from the rows may see only the training set.
#
# `rows = table.sample(frac=0.1, random_state=0)` draws a tenth of the rows at random, and `table.drop(rows.index)` leaves those rows out. Or use `train_test_split(table, test_size=0.1, random_state=0)`, which returns both parts, with the training rows first.
#
# ### Your turn: split any table
#
# Write `split_table`. It returns two tables, `train, test`. A quarter of the rows, chosen at random, are the test set, and all the others are the training set. Any seed (`random_state`) will do.

# %% exercise="split_table"
def split_table(table):
    return ...
### BEGIN SOLUTION
def split_table(table):
    test = table.sample(frac=0.25, random_state=0)
    train = table.drop(test.index)
    return train, test
### END SOLUTION

# %% [markdown]
# A random split is not always fair. The test must be new to the model in the same way that its real work will be. To forecast the future, test on the latest rows, as in lesson 1.
#
# ### Your turn: another table, another split
#
# A clinic has 10 visits from each of 80 patients, one visit a row. It wants to predict blood pressure for people who have never been there. Which rows should be its test set? Answer with a letter in quotes.
#
# - **a.** A random quarter of the visits.
# - **b.** The last visit of every patient.
# - **c.** The quarter of the visits with the highest blood pressure.
# - **d.** All the visits of a random quarter of the patients.

# %% exercise="clinic_split"
clinic_split = ...
### BEGIN SOLUTION
clinic_split = "d"
### END SOLUTION

# %% [markdown]
# ## Choose the features
#
# We treat the company's jobs as unrelated, and split them at random. Which numbers move together with `hours`? A correlation of 1 or −1 means a perfect straight line, and 0 means no straight-line link.

# %% collapse=true
#@title Split the sample into jobs_train and jobs_test
jobs_train, jobs_test = train_test_split(jobs, test_size=0.25, random_state=0)

# %%
jobs_train.select_dtypes("number").corr()["hours"].round(3)

# %% [markdown]
# ### Your turn: what may the model see?
#
# At booking, the company notes the kind of home, the floor, the lift, the distance and an estimate of the volume. It sends the invoice after the move. Which column must stay out of the features, and why?
#
# - **a.** `volume_m3`, because it has gaps.
# - **b.** `invoice`, because any column with so high a correlation causes overfitting.
# - **c.** `invoice`, because it does not exist yet when the prediction is needed.
# - **d.** `floor`, because its correlation is weak.

# %% exercise="column_to_leave_out"
column_to_leave_out = ...
### BEGIN SOLUTION
column_to_leave_out = "c"
### END SOLUTION

# %% [markdown] fold="Show why no test can find this"
# **Target leakage** is the use of a feature that tells the model about the target, but will not be known when the prediction is needed. The invoice is worked out from the hours, so a model with `invoice` simply reads the hours back.
#
# A test set cannot warn you, because the test rows have invoices too. And a leak can have a weak correlation. So ask of *every* column: will I know this at the moment when I need the prediction?

# %% proof=true
assert jobs_train["invoice"].corr(jobs_train["hours"]) > 0.99 and abs(jobs_train["floor"].corr(jobs_train["hours"])) < 0.2

# %% [markdown]
# ## A score to beat
#
# We will report the MAE, the mean size of the misses, because it is in the target's own units. Compare it with a baseline that uses no features. For the MAE, the best constant on the training rows is their median (lesson 3).
#
# ### Your turn: the baseline
#
# Write `baseline_error`. It predicts the median of the target in `train` for every row of `test`, and returns the MAE of those predictions, unrounded.
#
# Try it with `baseline_error(jobs_train, jobs_test, "hours")`.

# %% exercise="baseline_error"
def baseline_error(train, test, target):
    return ...
### BEGIN SOLUTION
def baseline_error(train, test, target):
    guess = train[target].median()
    return (test[target] - guess).abs().mean()
### END SOLUTION

# %% [markdown]
# ## One model for numbers, text and gaps
#
# A line needs a number in every cell. So the two kinds of column take two routes, and each route learns from the training rows.
#
# Numbers first. `SimpleImputer` fills each gap, here with the column's median. `StandardScaler` then puts all columns on one scale. That matters for `Ridge`, the line with shrunk weights from lesson 4. `make_pipeline` joins steps, to run in order.

# %%
number_steps = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())

number_steps.fit_transform(pd.DataFrame({"volume": [10, 20, np.nan, 60]})).round(2)

# %% [markdown]
# The gap got the same value as the 20, which is the median. Now text. `OneHotEncoder` makes one 0/1 column for each category in the training rows, and treats a gap as one more category.
#
# > **Predict first.** One home is a houseboat, and it is in the test set. What can the encoder do with a category that it has never seen?

# %%
text_step = OneHotEncoder(handle_unknown="ignore", sparse_output=False).fit(jobs_train[["home"]])

print(text_step.get_feature_names_out())
text_step.transform(pd.DataFrame({"home": ["house", "houseboat"]}))

# %% [markdown]
# The houseboat gets zeros, so its prediction rests on its other features. Without `handle_unknown="ignore"`, it would cause an error.
#
# `make_column_transformer` takes pairs of a step and a list of columns, and sends each list through its step. It drops the columns that no list names. This one knows just two of the sample's columns:

# %%
two_routes = make_column_transformer((number_steps, ["volume_m3"]), (text_step, ["home"]))
small_model = make_pipeline(two_routes, Ridge()).fit(jobs_train, jobs_train["hours"])

small_model.predict(jobs_test.head(3)).round(1)

# %% proof=true
assert "houseboat" in set(jobs_test["home"]) - set(jobs_train["home"])

# %% [markdown]
# ### Your turn: a pipeline for any table
#
# Write `table_predictions`. It gets a table of training `features`, their `actual` target values, and a table `new` with the same columns. Return one prediction for each row of `new`.
#
# - Use every column, whatever its name. `select_dtypes`, from the start of the lesson, helps you to make the two lists of names. One may be empty.
# - Both tables may have gaps, and `new` may have new categories.
# - Nothing may be learned from `new`.
#
# Build a new model inside the function. Try it with `table_predictions(*example("table_predictions"))`, where the `*` passes three example arguments.

# %% exercise="table_predictions"
def table_predictions(features, actual, new):
    return ...
### BEGIN SOLUTION
def table_predictions(features, actual, new):
    numbers = list(features.select_dtypes("number").columns)
    texts = list(features.select_dtypes(exclude="number").columns)
    routes = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), numbers),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), texts),
    )
    model = make_pipeline(routes, Ridge()).fit(features, actual)
    return model.predict(new)
### END SOLUTION

# %% [markdown]
# From here on, `make_model(features)` gives you such a pipeline, not yet fitted, for the columns of the table `features`.

# %% collapse=true
#@title Define make_model (opening this spoils the exercise above)
def make_model(features, last_step=None):
    numbers = list(features.select_dtypes("number").columns)
    routes = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median", keep_empty_features=True), StandardScaler()), numbers),
        (OneHotEncoder(handle_unknown="ignore", max_categories=100, sparse_output=False, dtype="float32"), [name for name in features if name not in numbers]),
    )
    return make_pipeline(routes, Ridge() if last_step is None else last_step)

# %% [markdown]
# ### Your turn: find two bugs
#
# A colleague's function should give the model's MAE on rows that it has never seen. `leave_out` is a list of columns that must not be features. On the sample, the function reports a miss of about one minute a job, which is too good to be true. Fix both bugs, and return the MAE unrounded.
#
# Try it with `real_error(jobs_train, jobs_test, "hours", ["job", "date", "invoice"])`.

# %% exercise="real_error"
def real_error(train, test, target, leave_out):
    rows = pd.concat([train, test])
    features = rows.drop(columns=leave_out)
    model = make_model(features).fit(features, rows[target])
    return (test[target] - model.predict(test[features.columns])).abs().mean()
### BEGIN SOLUTION
def real_error(train, test, target, leave_out):
    rows = train
    features = rows.drop(columns=[target, *leave_out])
    model = make_model(features).fit(features, rows[target])
    return (test[target] - model.predict(test[features.columns])).abs().mean()
### END SOLUTION

# %% proof=true
seen = jobs.drop(columns=["job", "date", "invoice"])
assert 0.5 < 60 * (jobs_test["hours"] - make_model(seen).fit(seen, jobs["hours"]).predict(jobs_test)).abs().mean() < 1.5

# %% [markdown]
# ## How sure is the error?
#
# The sample's test set has {{60 = len(jobs_test)}} jobs. Another 60 would give another MAE, even for the very same model. How different could it be?
#
# We can simulate that. Take a model whose MAE over all future jobs is exactly 1 hour. Draw 2,000 test sets, and measure the MAE on each.
#
# > **Predict first.** With four times as many test rows, will the measured MAEs be spread a quarter as widely, or half as widely? Compare 15, 60 and 240.

# %% collapse=true
#@title A helper that draws the MAEs of 2,000 test sets
def measured_maes(test_rows):
    misses = np.random.default_rng(0).normal(0, np.sqrt(np.pi / 2), (2000, test_rows))
    return np.abs(misses).mean(axis=1)


def draw_luck(ax, test_rows=60):
    maes = measured_maes(test_rows)
    low, high = np.quantile(maes, [0.025, 0.975])
    ax.hist(maes, bins=np.linspace(0, 2.5, 126))
    ax.axvline(1, color="black", linestyle="--", label="True MAE")
    ax.set(xlabel="MAE measured on one test set (hours)", ylabel="Test sets", title=f"95% of them measure from {low:.2f} to {high:.2f}")
    ax.legend()

# %%
explore(draw_luck, test_rows=(5, 300, 5))

# %% [markdown]
# *Chart: a hill of measured MAEs around the true value of 1 hour. With 60 test rows, 95% of them lie from {{0.81 = np.quantile(measured_maes(60), 0.025)}} to {{1.19 = np.quantile(measured_maes(60), 0.975)}}. More rows make the hill narrower.*
#
# Four times the rows halve the spread: it shrinks with the square root of their number.
#
# In real life you have one test set, and cannot see the hill. But you can estimate its width. The MAE is a mean, and a mean is steadier when its values are alike, and when there are many of them. With n test rows:
#
# $$\text{margin} = 2 \times \frac{\text{standard deviation of the sizes of the misses}}{\sqrt{n}}$$
#
# A **margin of error** is the distance from the true value within which an estimate lies in about 95% of samples. The fraction is called the standard error: about 95% of the hill lies within two of those from its middle.
#
# The margin tells you how well you know the *average* miss. Single misses vary far more. It is also a rough guide: it tends to be too small if the test rows are few or related to each other, or if rare misses are huge. And it assumes that future rows are like the test rows.
#
# ### Your turn: the margin
#
# Write `mae_margin`. It gets two Series of any length n, and returns the margin of error of their MAE, unrounded. `.std()` or `np.std` gives the standard deviation.

# %% exercise="mae_margin"
def mae_margin(actual, predicted):
    return ...
### BEGIN SOLUTION
def mae_margin(actual, predicted):
    sizes = (actual - predicted).abs()
    return 2 * sizes.std() / np.sqrt(len(sizes))
### END SOLUTION

# %% proof=true
assert abs(measured_maes(300).mean() - 1) < 0.005
assert all(1.9 < measured_maes(n).std() / measured_maes(4 * n).std() < 2.1 for n in (15, 60))

# %% [markdown]
# ## Part 2. Your table
#
# You need a table with one case in each row, a name above each column, and a target that is an amount, such as a price or a number of minutes. It must have at least 20 rows, and a few hundred are much better. In your spreadsheet, save it as *CSV UTF-8*. Then put it where this notebook can reach it.
#
# | You work in | Do this | Then `file` is like |
# |---|---|---|
# | Colab | Click the folder icon on the left, then the upload icon. Upload again in each new session. | `"sales.csv"` |
# | Kaggle | On the right, under Input, choose Upload and create a private dataset. Then copy the file's path there. | `"/kaggle/input/my-data/sales.csv"` |
# | JupyterLab | Drag the file into the file list, beside this notebook. | `"sales.csv"` |
#
# Colab and Kaggle keep the file on their computers, so do not upload private data without permission. A saved notebook also shows parts of your table. To hand this one in, you do not need to send your file.
#
# Run the folded cell. It holds the steps of part 1, made to read many kinds of file, and needs none of your answers.

# %% collapse=true
#@title Tools for your table
import csv
import io
import re
import textwrap
import unicodedata
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

from sklearn.base import clone


class Latest:
    data = project = None


TOO_GOOD = "The model's error is under a tenth of the baseline's. Make sure that no feature leaks."
GAP_WORDS = {"", "na", "n/a", "n.a", "nan", "null", "unknown", "missing", "?", "-", "--", "—", "#n/a", "#div/0!", "#value!", "#ref!", "#num!"}
MONEY = "$€£¥₹₩₽₺₪"
AMOUNT = re.compile(rf"([-+(]?) ?([a-z]{{0,2}}[{MONEY}]|(?:usd|eur|gbp|chf|inr|jpy|cny|cad|aud|kr|rs)\.?|) ?([-+(]?)([.,]?\d(?:[\d.,' ]*\d)?\.?)(e-\d+|e\+?\d\d?|)([-)]?) ?([^\d\s.,():/-][^\d\s()]{{0,11}}[23]?|)\)?")
DIGITS = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}([,' ]\d{2,3})*[,' ]\d{3})(\.\d*)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}([.' ]\d{3})+)(,\d+)?"),
}
DATE = re.compile(r"\d{4}[-/]\d\d?([-/]\d\d?.*)?|\d{1,4}([-/.])\d\d?\2\d{1,4}([ t].*)?|(\w+, )?(\d\d?[ -])?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?[ -](\d\d?,? )?\d{2,4}( .*)?")


def plain(text):
    text = unicodedata.normalize("NFKC", str(text)).replace("−", "-").replace("–", "-").replace("’", "'")
    return " ".join(text.split()).lower().rstrip(".")


def need(step, is_current):
    if not is_current:
        raise ValueError(f"Step {step} is out of date, or stopped at an error. Run the steps again from there.")


def column_called(name, columns, setting):
    for column in columns:
        if plain(column) == plain(name):
            return column
    raise ValueError(f"{setting} names {name!r}, but the file has no such column. Change that line. The columns are: {', '.join(columns)}")


def read_lines(file):
    path = Path(file)
    if not path.is_file():
        nearby = [*Path().glob("*.csv"), *Path().glob("data/*.csv"), *Path("/kaggle/input").glob("**/*.csv")]
        raise FileNotFoundError(f"There is no file called {file}. Check its spelling, and that it is uploaded. CSV files here: {', '.join(map(str, nearby[:5])) or 'none'}")
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise ValueError(f"{path.name} is not a CSV file in UTF-8. Open it in your spreadsheet, and save it as CSV UTF-8.")

    def evenness(separator):
        widths = Counter(map(len, csv.reader(io.StringIO(text[:50_000]), delimiter=separator, skipinitialspace=True)))
        return max((count for width, count in widths.items() if width > 1), default=0)

    separator = max("\t;|,", key=evenness)
    lines, at = {}, 0
    try:
        for at, cells in enumerate(csv.reader(io.StringIO(text + "\n\0"), delimiter=separator, skipinitialspace=True), 1):
            if cells == ["\0"]:  # The end, unless an open quotation mark has swallowed it.
                return lines, separator
            if "".join(cells).strip():
                lines[at] = cells
    except csv.Error:
        at += 1
    raise ValueError(f"Line {at} opens a quotation mark that is never closed. Remove it, or close it.")


def read_text_table(file, target, notes):
    lines, separator = read_lines(file)
    filled = {at: sum(bool(cell.strip()) for cell in lines[at]) for at in list(lines)[:50]}
    if max(filled.values(), default=0) < 2:
        raise ValueError("This file has no table in it. It needs two columns or more, separated by commas, semicolons or tabs.")
    wide = [at for at in filled if filled[at] > max(filled.values()) / 2]
    top = next((at for at in wide if plain(target) in map(plain, lines[at])), wide[0])
    names = [" ".join(name.split()) or f"unnamed {at}" for at, name in enumerate(lines[top], 1)]
    target = column_called(target, names, "target")
    if twice := [name for name, count in Counter(map(plain, names)).items() if count > 1]:
        raise ValueError(f"Line {top} has two columns called {twice[0]!r}. Give each its own name.")
    rows = {at: cells for at, cells in lines.items() if at > top and cells != lines[top]}
    for at in list(rows)[-5:]:
        words = [plain(cell) for cell in rows[at] if cell.strip()]
        is_note = len(words) == 1 and rows[at][0].strip() and (len(names) > 2 or len(rows[at]) == 1)
        is_total = re.fullmatch(r"(grand |sub)?(totals?|sum|average|mean):?", words[0])
        if is_note or (is_total and sum(words[0] in map(str.lower, cells) for cells in rows.values()) <= 1):
            notes.append(f"Left out line {at}, which looks like a total or a note: {words[0][:40]!r}.")
            del rows[at]
    for at, cells in rows.items():
        if "".join(cells[len(names) :]).strip():
            raise ValueError(f"Line {at} has {len(cells)} cells, but there are {len(names)} column names. Is a name missing, or does a value contain {separator!r} without quotation marks round it?")
    if short := [at for at, cells in rows.items() if len(cells) < len(names)]:
        notes.append(f"Lines with too few cells: {len(short)}, such as line {short[0]}. Their last columns count as gaps.")
    padded = [(cells + [""] * len(names))[: len(names)] for cells in rows.values()]
    table = pd.DataFrame(padded, index=pd.Index(list(rows), name="line"), columns=names, dtype=object)
    for name in names:
        tidy = {text: plain(text) for text in table[name].unique()}
        table[name] = table[name].map({old: new for old, new in tidy.items() if new not in GAP_WORDS}).astype(object)
    return table[[name for name in names if not name.startswith("unnamed ") or table[name].notna().any()]], target, separator


def readings(column):
    """What each text means if the decimal mark is a point, and if it is a comma; and its unit."""
    found, units = {".": {}, ",": {}}, {}
    for text in column.dropna().unique():
        if match := AMOUNT.fullmatch(text):
            before, money, sign, digits, power, after, unit = match.groups()
            units[text] = money + unit
            minus = "-" if {before, sign, after} & {"-", "("} else ""
            for mark, other in (".,", ",."):
                if DIGITS[mark].fullmatch(digits):
                    found[mark][text] = float(minus + digits.replace(other, "").replace("'", "").replace(" ", "").replace(",", ".") + power)
    if units:  # Only the commonest unit is read. A sign for money may be left off.
        bare = {""} if len(signs := set(units.values()) - {""}) == 1 and set(*signs) & set(MONEY) else set()
        allowed = signs | bare if bare else {column.map(units).mode()[0]}
        found = {mark: {text: value for text, value in each.items() if units[text] in allowed} for mark, each in found.items()}
    return found, len(units)


def with_numbers(table, target, separator, decimal, notes):
    """Each column that is at least 90% numbers becomes numbers."""
    table, read = table.copy(), {}
    for name in table:
        given = table[name].dropna()
        found, amounts = readings(given)
        share = max(given.isin(each.keys()).mean() for each in found.values())
        if given.head(100).str.fullmatch(r"\d+(:\d\d)+(\.\d+)?( ?[ap]m)?").mean() > 0.5:
            advice = f"{name} holds times, such as {given.iloc[0]!r}. To use them as amounts, write each as one number, such as minutes."
            if name == target:
                raise ValueError(advice)
            notes.append(advice)
        elif name != target and given.head(1000).str.fullmatch(r"0\d{3,}").any():
            notes.append(f"{name} has codes that start with 0, so it counts as text.")
        elif share >= 0.9 or name == target:
            read[name] = found
        elif amounts > given.nunique() / 2 and not DATE.fullmatch(given.iloc[0]):
            notes.append(f"{name} mixes numbers with words, units or decimal marks, so it counts as text. If it is an amount, write it one way.")
    clear = {name: max(each, key=lambda mark: len(each[mark])) for name, each in read.items() if len(each["."]) != len(each[","])}
    marks = set(clear.values()) or ({"."} if separator == "," else set())
    for name, found in read.items():
        mark = clear.get(name) or decimal
        if not mark and (unsure := [text for text in found["."] if found["."][text] != found[","].get(text)]):
            if len(marks) != 1 or (not clear and "," in unsure[0]):
                raise ValueError(f'In {name}, line {(table[name] == unsure[0]).idxmax()} has {unsure[0]!r}, which can be read in two ways. Set decimal="." if your decimal mark is a point, or decimal="," if it is a comma.')
            (mark,) = marks
        values = table[name].map(found[mark or "."]).astype(float)
        lost = table[name][values.isna()].dropna()
        if len(lost):
            where = f"line {lost.index[0]} has {lost.iloc[0][:30]!r}"
            if name == target:
                remedy = "Correct or empty such cells" if len(lost) < values.count() else "Regression predicts an amount, not a category or a date: choose another target"
                raise ValueError(f"The target {name} must hold numbers, all written one way and in one unit, but {where}. Cells like that: {len(lost)}. {remedy}.")
            notes.append(f"In {name}, {where}, unlike its other numbers. Such cells became gaps: {len(lost)}.")
        table[name] = values
    return table


def open_table(file, target, decimal=None, keep_duplicates=None):
    Latest.data = Latest.project = None
    if decimal not in (None, ".", ","):
        raise ValueError('decimal must be None, "." or ",".')
    notes = []
    table, target, separator = read_text_table(file, target, notes)
    table = with_numbers(table, target, separator, decimal, notes)
    known = table[target].dropna()
    if len(known) < len(table):
        notes.append(f"Rows left out because {target} is missing: {len(table) - len(known)}.")
    if len(known) > 20 and known.min() >= 0 and known.iloc[-1] > 0 and np.isclose(known.iloc[-1], known.iloc[:-1].sum(), rtol=0.001, atol=0):
        notes.append(f"Left out line {known.index[-1]}, whose {target} is the total of all the others.")
        known = known.iloc[:-1]
    table = table.loc[known.index]
    copies = table.duplicated()
    if keep_duplicates is None and copies.mean() > 0.05:
        raise ValueError(f"{copies.sum()} of the {len(table)} rows repeat an earlier row, such as line {copies.idxmax()}. Set keep_duplicates=True if they are separate events, or keep_duplicates=False if they are mistakes.")
    if copies.any() and not keep_duplicates:
        notes.append(f"Duplicate rows left out: {copies.sum()}. If they are separate events, set keep_duplicates=True.")
        table = table[~copies]
    if len(table) < 20:
        raise ValueError(f"Only {len(table)} usable rows have a value for {target}. At least 20 are needed, to learn from some and test on others.")
    if table[target].nunique() < 3:
        cause = "is the same in every row, so there is nothing to predict" if table[target].nunique() == 1 else "has only two values. Choosing between two classes is classification, not regression"
        raise ValueError(f"The target {target} {cause}.")
    name = "the lesson's sample" if Path(file) == Path("data/moves.csv") else Path(file).name
    print(f"Read {name}: {len(table):,} usable rows.", *notes, sep="\n- ")
    Latest.data = SimpleNamespace(name=name, table=table, target=target)
    return Latest.data


def overview(data):
    facts = {}
    for name, column in data.table.items():
        is_number, given = column.dtype.kind in "fiu", column.dropna()
        values = f"{given.min():.10g} to {given.max():.10g}" if is_number else ", ".join(map(str, given.value_counts(sort=False).sort_values(ascending=False, kind="stable").index[:3]))[:45]
        facts[name] = ["numbers" if is_number else "text", len(column) - len(given), given.nunique(), values]
    return pd.DataFrame.from_dict(facts, orient="index", columns=["read as", "gaps", "different values", "range, or commonest values"])


def as_time(column, day_first):
    if column.isna().any():
        raise ValueError(f"{column.name} has a gap in line {column.isna().idxmax()}. To split by time, every row needs a time.")
    if column.dtype.kind in "fiu" and not column.between(19000101, 21001231).all():
        return column
    text = column.astype(str).str.removesuffix(".0")
    fields = text.str.extract(r"^(\d\d?)[-/.](\d\d?)[-/.]\d").dropna().astype(int)
    if len(fields):
        first, second = (fields > 12).any()
        if (first and second) or (first == second and day_first is None):
            remedy = "Its dates are not all written one way: correct them." if first else "Set day_first=True if the day comes first, or day_first=False if the month does."
            raise ValueError(f"In {column.name}, line {fields.index[0]} has {text[fields.index[0]]!r}. Which part is the day? {remedy}")
        day_first = first if first != second else day_first
    if not text.str.match(r"\d{4}-?\d\d").all():
        whole = [each for each in text.unique() if DATE.fullmatch(each) and not re.fullmatch(r"\D+\d\d", each)]
        dates = {each: pd.to_datetime(each.upper(), format="mixed", dayfirst=bool(day_first) and not each[:4].isdigit(), errors="coerce") for each in whole}
        text = text.map({each: str(date) for each, date in dates.items()}).fillna("").astype(str)
    times = pd.to_datetime(text.str.upper(), format="ISO8601", utc=True, errors="coerce")
    if times.isna().any():
        raise ValueError(f"In {column.name}, line {times.isna().idxmax()} has {column[times.isna()].iloc[0]!r}, which cannot be read as a date. Write dates as 2025-01-31.")
    return (times - pd.Timestamp(0, tz="UTC")).dt.total_seconds() / 86400


def hold_back(rows, time_column, group_column):
    name = time_column or group_column
    if not name:
        return train_test_split(rows, test_size=0.25, random_state=0)
    if rows[name].nunique() < 2:
        raise ValueError(f"{name} has too few different values to give training, validation and test rows. Split in another way.")
    if time_column:
        held = (rows[name] >= rows[name].quantile(0.75, interpolation="higher")) & (rows[name] > rows[name].min())
    else:
        held = rows[name].isin(train_test_split(list(rows[name].unique()), test_size=0.25, random_state=0)[1])
    return rows[~held], rows[held]


def plan_project(data, leave_out=(), time_column=None, group_column=None, day_first=None):
    need(1, data is Latest.data)
    Latest.project = None
    table, target = data.table.copy(), data.target
    leave_out = [column_called(name, table, "leave_out") for name in ([leave_out] if isinstance(leave_out, str) else leave_out or [])]
    time_column = time_column and column_called(time_column, table, "time_column")
    group_column = group_column and column_called(group_column, table, "group_column")
    if (time_column and group_column) or target in (time_column, group_column):
        raise ValueError("Set time_column or group_column, not both, and not to the target.")
    if time_column:
        table[time_column] = as_time(table[time_column], day_first)
    if group_column and table[group_column].isna().any():
        raise ValueError(f"{group_column} has a gap in line {table[group_column].isna().idxmax()}. To split by group, every row needs a group.")
    train, test = hold_back(table, time_column, group_column)
    features, notes, doubts = [], [], []
    for name in (name for name in table if name not in (target, group_column, *leave_out)):
        given = train[name].dropna()
        is_number, kinds = given.dtype.kind in "fiu", given.nunique()
        is_label = re.search(r"^unnamed|^(index|rownames)$|(^|[ _])(id|nr|no|#)$", plain(name)) and kinds > 0.9 * len(given)
        if kinds < 2 and len(given) in (0, len(train)):
            notes.append(f"Left out {name}: it never changes in the training rows.")
        elif not is_number and given.head(100).astype(str).map(DATE.fullmatch).notna().mean() > 0.9:
            notes.append(f"Left out {name}: it holds dates. To predict later rows, make it the time_column.")
        elif name != time_column and (is_label or (not is_number and kinds > max(10, len(given) / 2))):
            notes.append(f"Left out {name}: its values seldom repeat, like names or serial numbers.")
        else:
            features.append(name)
            pairs = train.loc[given.index, [name, target]]
            if is_number and len(given) > 10 and (link := max(abs(each.corr().iloc[0, 1]) for each in (pairs, pairs.rank()))) > 0.95 and name != time_column:
                doubts.append(f"{name} follows {target} very closely (correlation of size {link:.2f}). If it is not known beforehand, add it to leave_out.")
    if not features:
        raise ValueError(f"No column is left to predict {target} from. {' '.join(notes)}")
    way = f"the latest by {time_column}" if time_column else f"whole groups by {group_column}: {test[group_column].nunique()}" if group_column else "chosen at random"
    print(f"From {data.name}: {len(train):,} training rows, and {len(test):,} test rows ({way}).", f"Features: {', '.join(features)}.", *notes, *(f"Warning: {doubt}" for doubt in doubts), sep="\n- ")
    Latest.project = SimpleNamespace(name=data.name, target=target, features=features, train=train, test=test, way=way, doubts=doubts, split_by=(time_column, group_column))
    return Latest.project


def rounded(value):
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def misses_on(held, seen, model, project):
    need(1, Latest.data)
    need(2, project is Latest.project)
    need(3, list(getattr(model, "feature_names_in_", project.features)) == project.features)
    fitted = clone(model).fit(seen[project.features], seen[project.target])
    actual = held[project.target]
    return actual - fitted.predict(held[project.features]), actual - seen[project.target].median()


def validate(model, project):
    seen, held = hold_back(project.train, *project.split_by)
    ours, baseline = (each.abs().mean() for each in misses_on(held, seen, model, project))
    print(f"MAE on {len(held):,} validation rows of {project.name}: baseline {rounded(baseline)}, model {rounded(ours)}.")
    if ours < baseline / 10:
        print(f"Warning: {TOO_GOOD}")


def draw_residuals(model, project, features=None):
    rows = project.train.sample(min(len(project.train), 3000), random_state=0)
    shown = [column_called(name, rows, "features") for name in features or project.features[:5]]
    misses, _ = misses_on(rows, project.train, model, project)
    lines = len(shown) // 3 + 1
    fig = plt.figure(figsize=(10, 0.3 + 2.8 * lines), layout="constrained")
    fig.suptitle(f"Training residuals of {project.target}, from {project.name}", parse_math=False)
    panels = [(f"Predicted {project.target}", rows[project.target] - misses), *rows[shown].items()]
    for at, (name, column) in enumerate(panels, 1):
        ax = fig.add_subplot(lines, min(3, len(panels)), at)
        if column.dtype.kind in "fiu":
            ax.scatter(column, misses, s=9, alpha=0.6)
            ax.locator_params(axis="x", nbins=5)
        else:
            column = column.fillna("(gap)").astype(str) if column.isna().any() else column.astype(str)
            kinds = column.groupby(column).size().nlargest(7).index
            ax.boxplot([misses[column == kind] for kind in kinds], medianprops={"color": "C0", "linewidth": 2})
            ax.set_xticklabels([kind[:14] for kind in kinds], rotation=30, ha="right", parse_math=False)
        ax.axhline(0, color="black", linewidth=1)
        ax.set_xlabel(name[:40], parse_math=False)
        ax.set_ylabel("Actual − predicted")


def report(model, project):
    misses, baseline = misses_on(project.test, project.train, model, project)
    sizes, target, count = misses.abs(), project.target, len(misses)
    gains = baseline.abs() - sizes
    verdict = "The model has not clearly beaten the baseline: the difference could be luck."
    if abs(gains.mean()) > 2 * gains.sem():
        verdict = f"The model did {'better' if gains.mean() > 0 else 'worse'} than the baseline, by more than the margin of error of the difference."
    lines = [
        f"The model predicts {target} from {', '.join(project.features)}.",
        f"It learned from {len(project.train):,} rows, with {target} from {rounded(project.train[target].min())} to {rounded(project.train[target].max())}, and was tested on {count:,} others ({project.way}).",
        f"Its test MAE is {rounded(sizes.mean())}, with a margin of error of {rounded(2 * sizes.sem())}.",
        f"The baseline always predicts {rounded(project.train[target].median())}. Its test MAE is {rounded(baseline.abs().mean())}.",
        verdict,
        f"At least 90% of the test misses were {rounded(sizes.quantile(0.9, interpolation='higher'))} or less. The largest was {rounded(sizes.max())}.",
        f"The mean test residual is {rounded(misses.mean())}. Above zero means that predictions were too low.",
    ]
    cautions = [
        (count < 30, f"{count} test rows are few. Treat all these figures as rough."),
        (any(project.split_by), "Rows that are close in time, or in one group, tend to miss alike. The true margins can then be much wider."),
        (project.split_by[0], "For a forecast, the median is an easy baseline. Lesson 6 has harder ones."),
        (count >= 30 and sizes.max() > sizes.sum() / 4, f"Line {sizes.idxmax()} alone makes over a quarter of the error. Check it in the file."),
        ((project.test[target] < misses).any() and project.train[target].min() >= 0, f"Some predictions are below zero, though no training value of {target} is."),
        (sizes.mean() < baseline.abs().mean() / 10, TOO_GOOD),
        *((True, doubt) for doubt in project.doubts),
    ]
    print(f"Report on {project.name}")
    for line in [*lines, *(f"Warning: {text}" for applies, text in cautions if applies)]:
        print(textwrap.fill(line, 100, initial_indent="- ", subsequent_indent="  "))

# %% [markdown]
# ### Step 1. Load and look
#
# Change `file` and `target` to your own. Leave the other two settings unless a message asks for them. After any change, run the steps again in order from there.

# %%
file = "data/moves.csv"
target = "hours"

my_data = open_table(file, target, decimal=None, keep_duplicates=None)
overview(my_data)

# %% [markdown]
# Read this summary before you go on. Is each column read as the right kind? Is each range possible? An age of 999 probably means "not known", and should be an empty cell. A postcode or shop number is a category, though it looks like a number: put a letter in front of it in your file, or leave it out.
#
# ### Step 2. Choose the features, and split
#
# Three decisions need your knowledge of the table.
#
# - `leave_out` lists the columns that you will not know when you need a prediction. Replace the sample's column with yours, or write `[]` for none.
# - To predict the future, put the name of the date column, in quotes, in `time_column`. The test is then the latest 25% of the rows. The date also becomes a feature, as days since 1970.
# - To predict for new people or shops, where each has several rows, put the column that names them in `group_column`. A **group split** puts all the rows of one person or shop in the training set, or all of them in the test set.

# %%
leave_out = ["invoice"]
time_column = None
group_column = None

my_project = plan_project(my_data, leave_out, time_column, group_column, day_first=None)

# %% [markdown]
# ### Step 3. Fit, and compare with the baseline
#
# You will want to try changes, and the test set must not help you to choose among them. So `validate` splits the *training* rows once more, in the same way. It fits a copy of the model on one part and scores it on the other, the validation set.

# %%
my_features = my_project.train[my_project.features]
my_model = make_model(my_features, last_step=Ridge(alpha=1))
my_model.fit(my_features, my_project.train[my_project.target])

validate(my_model, my_project)

# %% [markdown]
# ### Step 4. Read the residuals
#
# This draws the first five features. To choose others, add a list, as in `features=["floor", "lift"]`.

# %%
draw_residuals(my_model, my_project)

# %% [markdown]
# *Chart: training residuals against the prediction, and against each feature. For a text column, a box holds the middle half of the residuals of each common category. In the sample, most residuals lie in a level band within 2 hours of zero, and a few lie far above it.*
#
# A level band is good. A U calls for a squared column, and a fan means that large predictions are less exact. Lesson 5 has the remedies. Check any point far from the rest. Here are the five largest misses: `line` is the row number in your spreadsheet.

# %%
my_misses = my_project.train[my_project.target] - my_model.predict(my_features)
my_features.assign(residual=my_misses).loc[my_misses.abs().nlargest(5).index]

# %% [markdown]
# In the sample, most of these jobs have no volume, so the pipeline gave them the median. The remedy is to ask for the volume at every booking.
#
# You can also add columns. For example, the floor should matter only where there is no lift. Run this in a new cell, then steps 2 and 3 again. Keep a new column if the validation MAE clearly falls: a small change can be luck.
#
# ```python
# my_data.table["stairs"] = my_data.table["floor"] * (my_data.table["lift"] == "no")
# ```
#
# ### Step 5. Open the test, once
#
# Run this when you have finished choosing. If you change the model because of what it says, the next test score will tend to look too good. If the model does not beat the baseline, that is a real finding: report both figures.

# %%
report(my_model, my_project)

# %% proof=true
assert list(my_project.test["job"].str.upper()) == list(jobs_test["job"])
assert (my_misses.abs() < 2).mean() > 0.9 and 3 <= (my_misses > 3).sum() <= 7 and my_misses.min() > -2.5
assert my_features.loc[my_misses.abs().nlargest(5).index, "volume_m3"].isna().sum() >= 3

# %% [markdown]
# To use the model, give `my_model.predict` a table with the same feature columns, cleaned in the same way: plain numbers, text in lower case, and a date as `(pd.Timestamp("2025-01-31") - pd.Timestamp(0)).days`. For an example, run `my_model.predict(my_features.head(3))`.
#
# ### Your turn: say what you found
#
# Write four or five sentences for someone who would use your model, on your table or on the sample. Say what it predicts and how you tested it. Give its error, with units, beside the baseline's. Name a column that you left out, or say why none leaks, and name a case where you would not trust the model. Afterwards, `hint("project_statement")` shows the marking guide.

# %% [markdown] written="project_statement"
# The model predicts how many hours a move will take, from what is known at booking; I left out the invoice, because it is written after the job. I fitted it on {{180 = len(my_project.train)}} jobs and tested it once on {{60 = len(my_project.test)}} others, chosen at random. It missed by {{0.7 = real_error(jobs_train, jobs_test, "hours", ["job", "date", "invoice"])}} hours on average, with a margin of error of {{0.2 = mae_margin(jobs_test["hours"], my_model.predict(jobs_test))}}, where always guessing the median missed by {{1.9 = baseline_error(jobs_train, jobs_test, "hours")}} hours. I would not trust it for a job with no estimate of the volume, or for a houseboat, since it learned from none.

# %% [markdown]
# ## Recap
#
# - Look at each column's kind and range, and at what cleaning removed.
# - Make the test new in the same way as the real work: new rows, later times or new groups.
# - Use only the columns that you will know when you need the prediction.
# - Fit every step on the training rows, and choose on validation rows.
# - Report the test error with its margin, the baseline and the limits.
#
# **Test yourself.** In the course's practice notebook, `practice.ipynb`, `close_lesson(13)` asks five new questions on this lesson.
#
# ## Further reading
#
# - [Using numerical and categorical variables together](https://inria.github.io/scikit-learn-mooc/python_scripts/03_categorical_pipeline_column_transformer.html), from the scikit-learn MOOC: the same two routes, on census data.
# - [Leakage and the Reproducibility Crisis in ML-based Science](https://reproducible.cs.princeton.edu/), from Princeton: how leaks have spoiled published research.

# %%
progress()
