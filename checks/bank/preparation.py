"""Questions on lesson 13."""

import numpy as np
import pandas as pd

from checks.authoring import Function, Mistake, Number, Table
from checks.bank.shared import smallest_gap
from checks.bank.topic import Topic
from checks.seeded import Draw

topic = Topic("Cleaning, leaks, baselines and the margin of error")

# An opening, three moments in order, and the two columns that are recorded at each.
RECORDS_IN_STAGES = (
    (
        "A garage wants to predict how many hours a repair will take.",
        ("when the car is booked in", "at the first inspection", "when the repair is finished"),
        (("car_age", "mileage"), ("faults_found", "rust_score"), ("parts_used", "final_bill")),
    ),
    (
        "An airline wants to predict how many minutes a flight will last.",
        ("when the timetable is made", "at take-off", "after landing"),
        (("distance", "seats"), ("cargo_weight", "passengers"), ("fuel_burned", "miles_flown")),
    ),
    (
        "A vineyard wants to predict how many tonnes of grapes a field will give.",
        ("at the end of winter", "at midsummer", "after the harvest"),
        (("vine_age", "field_size"), ("june_rain", "bunches"), ("picker_hours", "crates_used")),
    ),
    (
        "An auction house wants to predict the price that a painting will fetch.",
        ("when the painting arrives", "when the viewing closes", "after the sale"),
        (("canvas_size", "painting_age"), ("viewers", "enquiries"), ("bids_made", "seller_fee")),
    ),
    (
        "A college wants to predict a student's mark in the final exam.",
        ("at enrolment", "at half-term", "after the exam"),
        (("entry_score", "age"), ("quiz_mark", "early_logins"), ("pages_written", "exam_minutes")),
    ),
)


@topic.question("From a messy table to a score to beat", lesson=13)
def messy_baseline(q: Draw) -> None:
    s, count = q.story(), q.whole(24, 32)
    x, y = s.table(count).to_numpy(dtype=float, copy=True).T
    is_test, spots = np.arange(count) % 4 == 0, q.shuffled(range(count))
    x[spots[:4]], y[spots[4:7]] = np.nan, np.nan
    once, order = np.flatnonzero(~np.isnan(y)), np.array(q.shuffled([*spots, *spots[7:11]]))
    train, test = y[once[~is_test[once]]], y[once[is_test[once]]]
    rivals = [
        np.abs(test - guess).mean() for guess in (train.mean(), *map(np.median, (test, y[once])))
    ]
    for rows in (once, order[~np.isnan(y[order])], once[~np.isnan(x[once])]):
        q.require(is_test[rows].sum() > 3)
        rivals.append(np.abs(y[rows[is_test[rows]]] - np.median(y[rows[~is_test[rows]]])).mean())
    q.require(smallest_gap(rivals) > 0.0301)
    word = q.pick(["unknown", "not recorded", "missing"])
    table = pd.DataFrame(
        {
            "record": q.whole(100, 800) + order,
            "part": np.where(is_test[order], "test", "train"),
            s.x.column: x[order],
            s.y.column: [word if np.isnan(v) else f"{v:,g} {s.y.unit}" for v in y[order]],
        }
    )
    q.ask(
        f"{s.opening} In `table`, each {s.row} has its own `record` number, and `part` is "
        f'`"train"` or `"test"`. The feature `{s.x}` has gaps. The target `{s.y}` was typed as '
        f'text: a number and its unit, or `"{word}"`. Any comma separates thousands.\n'
        "The model's pipeline will fill gaps in the feature. Keep one row for each "
        f"{s.row} that can be used to train or test it. The baseline predicts the median target "
        "of the training rows. What is its MAE on the test rows? Give at least 2 decimals.",
        table,
    )
    q.answer(
        Number(decimals=2),
        f"""
        rows = table.drop_duplicates()
        bare = rows["{s.y}"].str.replace(" {s.y.unit}", "").str.replace(",", "")
        actual = pd.to_numeric(bare, errors="coerce").dropna()
        is_test = rows.loc[actual.index, "part"] == "test"
        guess = actual[~is_test].median()
        messy_baseline = (actual[is_test] - guess).abs().mean()
        """,
        hints=[
            "Look for rows that are there twice. Which matters more: a gap in the feature, or a "
            "gap in the target?",
            "Drop the copies, turn the target into numbers, and drop only the rows that have no "
            "target. Learn the median from the training rows alone.",
        ],
        mistakes=[
            Mistake(
                "copies kept",
                {".drop_duplicates()": ""},
                f"Some {s.rows} count twice here. Drop the duplicate rows first.",
            ),
            Mistake(
                "gaps in the feature dropped",
                {".drop_duplicates()": ".drop_duplicates().dropna()"},
                f"This leaves out the rows with a gap in `{s.x}`. They stay, since future rows "
                "will have gaps too.",
            ),
            Mistake(
                "mean, not median",
                {".median()": ".mean()"},
                "This baseline predicts the training mean. For the MAE, use the median.",
            ),
            Mistake(
                "learned from the test rows",
                [{"actual[~is_test]": "actual"}, {"~is_test": "is_test"}],
                "The test rows went into this median. Even a baseline may learn only from the "
                "training rows.",
            ),
        ],
        takeaway="Cleaning learns nothing, so it may use all the rows. The median is learned, so "
        "it comes from the training rows alone.",
    )


@topic.question("What may the model see?", lesson=13)
def barred_columns(q: Draw) -> None:
    opening, moments, stages = q.pick(RECORDS_IN_STAGES)
    now = q.whole(0, 1)
    columns = q.shuffled((name, at) for at, names in enumerate(stages) for name in names)[:5]
    links = np.round(q.shuffled(q.uniform(0, 0.08, 5) + np.array([0.1, 0.25, 0.4, 0.55, 0.7])), 2)
    q.ask(
        f"{opening} The prediction is needed {moments[now]}, just after that moment's columns "
        "are recorded. The table shows when each column is recorded, and the size of its "
        "correlation with the target in the training rows.\n"
        "Which columns must stay out of the features?",
        shown=pd.DataFrame(
            {"recorded": [moments[at] for _, at in columns], "correlation": links},
            [name for name, _ in columns],
        ),
        options={name: f"`{name}`" for name, _ in columns},
        pick_all=True,
    )
    q.choice(
        [name for name, at in columns if at > now],
        {
            name: f"`{name}` is recorded only {moments[at]}, too late for the prediction."
            if at > now
            else f"`{name}` is known {moments[at]}, so the model may use it, whatever its "
            "correlation."
            for name, at in columns
        },
        hints=[
            "A leak can have a weak correlation, and a fair feature a strong one.",
            "Ask of each column: will it be known at the moment when the prediction is needed?",
        ],
    )


@topic.question("Two routes for new rows", lesson=13)
def prepared_rows(q: Draw) -> None:
    s, filler = q.story(), q.pick(["median", "mean"])
    q.ask(
        f"{s.opening} Write `prepared_rows`, which gets two DataFrames, `train` and `new`. Each "
        f"has the numbers `{s.x}`, with gaps, and the text `{s.group}`, with none. It prepares "
        "the rows of `new` for a model, and learns only from `train`.\n"
        f"Return an unrounded numpy array with one row for each row of `new`. Its first column is "
        f"`{s.x}`, with gaps filled by the {filler}, and then standardised as `StandardScaler` "
        "would: by the mean and standard deviation (`ddof=0`) of the filled training column. "
        "Then comes a 0/1 column for each category in `train`, in alphabetical order. Any other "
        "category gets zeros. You may use scikit-learn."
    )
    cases = {}
    for words, known in [("known categories", s.levels), ("a new category", s.levels[::2])]:
        pair = []
        for size, levels in [(12, known[::-1]), (6, s.levels)]:
            # A skewed column keeps its mean away from its median.
            shares = q.uniform(0, 0.3, size) + 0.7 * (np.arange(size) % 4 == 0)
            values = np.round(s.x.low + (s.x.high - s.x.low) * shares, 2)
            values[[1, size - 1]] = np.nan
            pair.append(pd.DataFrame({s.x.column: values, s.group: (levels * size)[:size]}))
        cases[words] = tuple(pair)
    other = "mean" if filler == "median" else "median"
    q.answer(
        Function(cases, Table()),
        f"""
        def prepared_rows(train, new):
            filler = train["{s.x}"].{filler}()
            seen = train["{s.x}"].fillna(filler)
            filled = new["{s.x}"].fillna(filler)
            scaled = (filled - seen.mean()) / seen.std(ddof=0)
            categories = sorted(train["{s.group}"].unique())
            dummies = [new["{s.group}"] == category for category in categories]
            return np.column_stack([scaled, *dummies])
        """,
        forms=[
            "from sklearn import compose, impute, pipeline, preprocessing as steps\n"
            f"numbers = pipeline.make_pipeline(impute.SimpleImputer(strategy='{filler}'), "
            "steps.StandardScaler())\n"
            "texts = steps.OneHotEncoder(handle_unknown='ignore')\n"
            f"routes = compose.make_column_transformer((numbers, ['{s.x}']), "
            f"(texts, ['{s.group}']))\n"
            "routes.fit(train).transform(new)",
            "pd.DataFrame(answer).add_prefix('column_')",
        ],
        hints=[
            "Four things are learned from `train`: the value for the gaps, a mean, a standard "
            "deviation and the list of categories.",
            "Send the numbers through `SimpleImputer` and `StandardScaler`, and the text through "
            "a `OneHotEncoder` that ignores unknown categories. Fit on one table, and transform "
            "the other.",
        ],
        mistakes=[
            Mistake(
                "learned from the new rows",
                [
                    {"train[": "new["},
                    {f'train["{s.x}"]': f'new["{s.x}"]'},
                    {"(filler)\n    scaled": f'(new["{s.x}"].{filler}())\n    scaled'},
                    {"seen.": "filled."},
                    {f'train["{s.group}"]': f'new["{s.group}"]'},
                ],
                "A step learned from `new`. The value for the gaps, the scale and the categories "
                "must all come from `train`.",
            ),
            Mistake(
                "wrong filler",
                {f'"].{filler}()': f'"].{other}()'},
                f"The gaps are filled with the {other}. The task asks for the {filler}.",
            ),
            Mistake(
                "scale learned before filling",
                {f'train["{s.x}"].fillna(filler)': f'train["{s.x}"]'},
                "The scale comes from the training column with its gaps still open. Fill it first.",
            ),
            Mistake(
                "ddof=1",
                {"ddof=0": "ddof=1"},
                "This standard deviation divides by n − 1, as pandas does unless told `ddof=0`.",
            ),
        ],
        takeaway="A row is prepared in the same way whatever other new rows come with it. A "
        "pipeline keeps what it learned from the training rows for just that purpose.",
    )


@topic.question("How sure is the error?", lesson=13)
def mae_bound(q: Draw) -> None:
    s, (end, sign) = q.story(), q.pick([("lower", "-"), ("upper", "+")])
    table = s.table(q.whole(30, 60))
    table["predicted"] = np.round(s.line(table[s.x.column].to_numpy()), 1)
    misses = table[s.y.column].to_numpy() - table["predicted"].to_numpy()
    q.require(misses.std() > 1.2 * np.abs(misses).std() > 2)
    q.ask(
        f"{s.about(table)} They are the test set, and `predicted` is what a model gave for the "
        f"{s.y.words}.\nThe model's MAE on all such {s.rows} probably lies within one margin of "
        f"error, two standard errors, of its test MAE. What is the {end} end of that range? "
        "Either `ddof` will do for a standard deviation. Give at least 2 decimals.",
        table,
    )
    spreads = ("sizes.std()", "sizes.std(ddof=0)")
    q.answer(
        Number(decimals=2),
        f"""
        residuals = table["{s.y}"] - table["predicted"]
        sizes = residuals.abs()
        margin = 2 * sizes.std() / np.sqrt(len(sizes))
        mae_bound = sizes.mean() {sign} margin
        """,
        forms=[f"sizes.mean() {sign} 2 * sizes.sem()"],
        also_right=[{".std()": ".std(ddof=0)"}],
        hints=[
            "The MAE is the mean of the sizes of the misses. How much do those sizes vary?",
            "The standard error is their standard deviation, divided by the square root of their "
            "number. The margin is twice that.",
        ],
        mistakes=[
            Mistake(
                "signs kept",
                [{"sizes.std()": each.replace("sizes", "residuals")} for each in spreads],
                "This margin uses the spread of the residuals, with their signs. The MAE averages "
                "their sizes, so use the spread of the sizes.",
            ),
            Mistake(
                "one standard error",
                [{"2 * sizes.std()": each} for each in spreads],
                "This is one standard error from the test MAE. The margin of error is two.",
            ),
            Mistake(
                "square root missing",
                [f"sizes.mean() {sign} 2 * {each} / len(sizes)" for each in spreads],
                "This margin divides by the number of rows. Divide by its square root.",
            ),
            Mistake(
                "margin alone",
                [f"2 * {each} / np.sqrt(len(sizes))" for each in spreads],
                f"This is the margin itself. The {end} end is that far from the test MAE.",
            ),
        ],
        takeaway="The range is for the average miss: single misses vary far more. Four times as "
        "many test rows would make it about half as wide.",
    )


@topic.question("Say what you found", lesson=13)
def report_verdict(q: Draw) -> None:
    s = q.story()
    shares = {
        "better": q.number(0.45, 0.7, 3),
        "unclear": 1 + q.pick([-1, 1]) * q.number(0.04, 0.08, 3),
        "worse": q.number(1.35, 1.6, 3),
        "too good": q.number(0.01, 0.025, 3),
    }
    truth = q.pick(shares)
    baseline = round(s.scatter * q.number(2.5, 3.5, 2), 2)
    model, margin = (round(baseline * k, 2) for k in (shares[truth], q.number(0.14, 0.2, 3)))
    q.ask(
        f"{s.opening} A model was scored once, on {q.whole(50, 90)} test {s.rows}. Its MAE is "
        f"{s.y.amount(model)}. A baseline that always predicts the training median has an MAE of "
        f"{s.y.amount(baseline)} on the same rows. The difference between the two has a margin "
        f"of error of {s.y.amount(margin)}.\nWhat should the report say?",
        options={
            "better": "The model clearly beats the baseline, and by a believable amount.",
            "unclear": "Neither is clearly ahead: the difference between them could be luck.",
            "worse": "The model clearly loses to the baseline, so it should not be used.",
            "too good": "The model's error is suspiciously small, so look for a leak first.",
        },
    )
    gap = abs(baseline - model)
    seen = (
        f"Here the model's MAE is {model / baseline:.0%} of the baseline's, and they differ by "
        f"{s.y.amount(round(gap, 2))}, which is {'more' if gap > margin else 'less'} than the "
        "margin."
    )
    q.choice(
        truth,
        {
            "better": "A clear and believable win is larger than the margin, but does not remove "
            f"nearly all of the error. {seen}",
            "unclear": f"A difference could be luck when it is smaller than its margin. {seen}",
            "worse": f"A clear loss is an MAE above the baseline's by more than the margin. {seen}",
            "too good": "An error under a tenth of the baseline's often means that a feature gives "
            f"the target away. {seen}",
        },
        hints=[
            "Find the difference between the two MAEs, and compare it with its margin of error.",
            "Then ask what share of the baseline's error is left. Real features seldom remove "
            "nearly all of it.",
        ],
    )
