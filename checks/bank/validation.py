"""Questions on lesson 11."""

from typing import Any

import numpy as np
import pandas as pd

from checks.authoring import Function, Mistake, Number, Parts
from checks.bank.shared import left_by_a_line, smallest_gap
from checks.bank.topic import Topic
from checks.seeded import Draw

topic = Topic("Cross-validation, bias and variance, and tuning")

# The owner, one of its sites, several of them, and what is counted each day.
SITES_WITH_DAILY_COUNTS = (
    ("A bakery chain", "shop", "shops", "loaves sold"),
    ("A city", "library", "libraries", "books lent"),
    ("A railway", "station", "stations", "tickets sold"),
    ("A caterer", "canteen", "canteens", "meals served"),
    ("A county", "pool", "pools", "swimmers admitted"),
    ("A courier firm", "depot", "depots", "parcels sorted"),
)


@topic.question("Let the rows take turns", lesson=11)
def line_cv_rmse(q: Draw) -> None:
    s, k = q.story(), q.whole(3, 6)
    table = s.table(k * q.whole(5, 8))
    x, y = table.to_numpy(dtype=float).T
    fold = np.repeat(np.arange(k), len(y) // k)
    lines = np.array([np.polyfit(x[fold != at], y[fold != at], 1) for at in range(k)])
    held, seen = y - np.polyval(lines[fold].T, x), left_by_a_line(x, y)
    rivals = [
        np.sqrt((misses**2).reshape(parts, -1).mean(axis=1)).mean()
        for misses in (held, seen)
        for parts in (1, k)
    ]
    q.require(smallest_gap(rivals) > 0.03)
    q.ask(
        f"{s.about(table)}\nFind the cross-validated RMSE of a least-squares line that predicts "
        f"`{s.y}` from `{s.x}`. Use the folds of `KFold({k})`, with no shuffling, and average "
        "their RMSEs. Give one positive number, to at least 2 decimals.",
        table,
    )
    q.answer(
        Number(decimals=2),
        f"""
        from sklearn.model_selection import KFold

        x, y = table["{s.x}"].to_numpy(), table["{s.y}"].to_numpy()
        errors = []
        for fit_rows, held_rows in KFold({k}).split(x):
            slope, intercept = np.polyfit(x[fit_rows], y[fit_rows], 1)
            residuals = y[held_rows] - (intercept + slope * x[held_rows])
            errors.append(np.sqrt(np.mean(residuals**2)))
        line_cv_rmse = np.mean(errors)
        """,
        forms=[
            "from sklearn.linear_model import LinearRegression\n"
            "from sklearn.model_selection import cross_val_score\n"
            f"-cross_val_score(LinearRegression(), table[['{s.x}']], y, cv=KFold({k}), "
            "scoring='neg_root_mean_squared_error').mean()"
        ],
        hints=[
            "In each round, one fold is held out. The line learns from all the other rows.",
            "Loop over the rounds, and score each line on its held-out fold. Or give the folds "
            'to `cross_val_score`, with `scoring="neg_root_mean_squared_error"`.',
        ],
        mistakes=[
            Mistake(
                "minus sign kept",
                "-answer",
                "An RMSE cannot be negative. scikit-learn puts a minus sign before each error, so "
                "that a higher score is better. Remove it.",
            ),
            Mistake(
                "held-out rows used to fit",
                [
                    {"x[fit_rows], y[fit_rows]": "x, y"},
                    "np.std(y - np.polyval(np.polyfit(x, y, 1), x))",
                ],
                "This line learned from the rows on which it is scored. Fit a new line in each "
                "round, without the held-out fold.",
            ),
            Mistake(
                "one root for all folds",
                "np.sqrt(np.mean(np.square(errors)))",
                "This pools all the squared misses under one root. Find each fold's RMSE first, "
                "and then average those.",
            ),
            Mistake(
                "MSE",
                "np.mean(np.square(errors))",
                "This is the mean of the folds' MSEs. Take each one's square root first.",
            ),
            Mistake(
                "R²",
                [
                    f"{sign}np.mean(1 - np.square(errors) / y.reshape({k}, -1).var(axis=1))"
                    for sign in "+-"
                ],
                "This comes from the folds' R², which `cross_val_score` gives when you leave out "
                "`scoring`. Ask it for the RMSE.",
            ),
        ],
        takeaway="Each row was scored once, by a line that had not learned from it. "
        "`cross_val_score` runs the same loop for any model.",
    )


@topic.question("Many models, one prediction each", lesson=11)
def expected_squared_error(q: Draw) -> None:
    s, count = q.story(), q.pick([4, 5, 8, 10])
    truth, noise = round(s.line(s.column(s.x, 1)[0])), round(s.scatter)
    lean = q.pick([-1, 1]) * q.number(0.6, 1.4, 2) * noise
    predicted = np.round(truth + lean + q.normal(count, 0.8 * noise)).astype(int)
    parts = [(predicted.mean() - truth) ** 2, predicted.var(), noise**2, noise**2 - noise]
    slips = [0, *parts, parts[0] - abs(predicted.mean() - truth), -parts[1] / (count - 1)]
    q.require(smallest_gap(slips) > 0.3001 and predicted.min() > 0.3 * s.y.low)
    q.ask(
        f"{s.opening} In a simulation, the same kind of model is fitted to {count} different "
        f"training sets. `table` has each model's prediction of the {s.y.words} of one new "
        f"{s.row}. For such {s.rows} the true mean is {s.y.amount(truth)}, and the noise round "
        f"it has a standard deviation of {s.y.amount(noise)}.\n"
        f"What is this kind of model's expected squared error on the new {s.row}? In any average "
        f"over the models, divide by {count}. Give at least 1 decimal.",
        pd.DataFrame({"predicted": predicted}),
    )
    q.answer(
        Number(decimals=1),
        f"""
        centre = table["predicted"].mean()
        squared_bias = ({truth} - centre) ** 2
        variance = ((table["predicted"] - centre) ** 2).mean()
        expected_squared_error = squared_bias + variance + {noise} ** 2
        """,
        forms=[f"((table['predicted'] - {truth}) ** 2).mean() + {noise**2}"],
        hints=[
            "The error has three parts: bias, variance and noise. Each is in squared units.",
            "The bias is how far the mean prediction is from the truth. The variance is the mean "
            "squared distance of the predictions from their own mean.",
        ],
        mistakes=[
            Mistake(
                "noise left out",
                "squared_bias + variance",
                f"This is the error against the true mean. A new {s.row} differs from that mean "
                "too, so add the variance of the noise.",
            ),
            Mistake(
                "noise not squared",
                f"squared_bias + variance + {noise}",
                "This adds the noise's standard deviation. Its variance is the square of that.",
            ),
            Mistake(
                "variance left out",
                "answer - variance",
                "This is the error of the mean prediction. You only ever have one model, so the "
                "variance of the predictions counts too.",
            ),
            Mistake(
                "bias left out",
                "answer - squared_bias",
                "The predictions are not centred on the true mean. Add the squared bias.",
            ),
            Mistake(
                "bias not squared",
                "answer - squared_bias + squared_bias**0.5",
                "This adds the bias itself. Square it, so that it has the others' units.",
            ),
            Mistake(
                "divided by one fewer",
                "answer - variance + table['predicted'].var()",
                f"This variance divides by {count - 1}, as pandas' `.var()` does. Divide by "
                f"{count}.",
            ),
        ],
        takeaway="Expected squared error = bias² + variance + noise. More training rows would "
        "lower the variance, but would not cure a wrong shape or the noise.",
    )


@topic.question("Would more rows help?", lesson=11)
def learning_curve_reading(q: Draw) -> None:
    s = q.story()
    truth = q.pick(["within reach", "out of reach", "stuck", "met"])
    is_wide = truth in ("within reach", "out of reach")
    steps, level = np.arange(2, 9), 2 * s.scatter
    gap = q.number(0.3, 0.36, 3) * (8 / steps) ** 0.5 if is_wide else 0.5 / steps**1.8
    wobble = 1 + q.normal(14, 0.003).reshape(2, -1)
    training, held = np.round(level * wobble * [1 / (1 + gap), 1 + gap], 2)
    share = {"within reach": 1.18, "out of reach": 0.55, "stuck": 0.6, "met": 1.35}[truth]
    goal, rows = float(f"{share * level:.2g}"), steps * q.pick([20, 25, 40, 50])

    def chart(ax: Any) -> None:
        ax.plot(rows, held, "^--", color="C1", label="Cross-validated")
        ax.plot(rows, training, "o-", color="C0", label="Training")
        ax.axhline(goal, color="black", linestyle=":", label="Goal")
        ax.set(xlabel="Rows used to fit", ylabel=f"RMSE ({s.y.unit})", ylim=(0, 1.9 * level))
        ax.legend(loc="lower center", ncols=3)

    q.ask(
        f"{s.opening} The goal is an RMSE of at most {s.y.amount(goal)} on new {s.rows}. The "
        "chart is a model's learning curve, and `table` has its points.\n"
        "What would many more rows, with the same features, be likely to do for this model?",
        pd.DataFrame({"rows": rows, "training": training, "cross_validated": held}),
        chart=chart,
        options={
            "within reach": "Clearly lower its error on new rows, perhaps as far as the goal.",
            "out of reach": "Clearly lower its error on new rows, but not as far as the goal.",
            "stuck": "Hardly change its error on new rows, which would stay above the goal.",
            "met": "Hardly change its error on new rows, which would stay below the goal.",
        },
    )
    seen = {
        "within reach": "Here the gap is wide, and the goal is in its upper half.",
        "out of reach": "Here the gap is wide, and even the training error is above the goal.",
        "stuck": "Here the curves have almost met, above the goal.",
        "met": "Here the curves have almost met, below the goal.",
    }[truth]
    q.choice(
        truth,
        {
            "within reach": "More rows close a wide gap, which is variance, so they may reach a "
            f"goal that lies between the curves. {seen}",
            "out of reach": "More rows close a wide gap, but they leave the bias and the noise, so "
            f"they cannot reach a goal below both curves. {seen}",
            "stuck": "Curves that meet above the goal leave little variance to remove, and call "
            f"for new features or a more flexible model. {seen}",
            "met": f"Curves that meet below the goal mean that the job is done. {seen}",
        },
        hints=[
            "Look at the right-hand end. Which part of the error does a gap there stand for?",
            "With more rows, the curves move towards a level between them. Where is the goal, "
            "compared with that level?",
        ],
    )


@topic.question("Read a grid search", lesson=11)
def search_winner(q: Draw) -> None:
    s, method = q.story(), q.pick(["ridge regression", "the lasso"])
    alphas = np.array([0.01, 0.1, 1, 10, 100, 1000])
    if method == "the lasso":
        alphas = np.array([1, 3, 10, 30, 100, 300]) * 10 ** int(np.log10(s.scatter)) / 100
    places = np.arange(6)
    away = places - q.whole(1, 4)
    curve = 1.3 + np.where(away < 0, -0.05 * away, 0.3 * away)
    luck = q.normal(5, 0.06) + q.normal(30, 0.05).reshape(6, 5)
    scores = np.round(-s.scatter * (curve[:, None] + luck), 2)
    training = np.round(-s.scatter * (0.8 + 0.06 * places + 0.25 * away.clip(0)), 2)
    means = scores.mean(axis=1)
    q.require(means.argmax() == np.abs(away).argmin() and means.argmin() == 5)
    q.require(means.max() - np.sort(means)[-2] > 0.0301)
    q.require(scores.max(axis=1).argmax() != means.argmax())
    folds = {f"fold_{at}": column for at, column in enumerate(scores.T, 1)}
    q.ask(
        f"{s.opening} A grid search tried six values of `alpha` for {method}, with "
        '`scoring="neg_root_mean_squared_error"`. In `table`, `training` is the mean score on the '
        "rows used to fit, and `fold_1` to `fold_5` are the scores on the held-out folds.\n"
        "Give two numbers with a comma between them: the `alpha` that the search chooses, then "
        f"its cross-validated RMSE in {s.y.unit}, to at least 2 decimals.",
        pd.DataFrame({"alpha": alphas, "training": training, **folds}),
    )
    q.answer(
        Parts(alpha=Number(), rmse=Number(decimals=2)),
        """
        scores = table.set_index("alpha").drop(columns="training")
        rmses = -scores.mean(axis=1)
        search_winner = rmses.idxmin(), rmses.min()
        """,
        hints=[
            "Only the held-out folds can choose a setting, and all five have an equal say.",
            "Average the five folds in each row, and remove the minus sign. The lowest RMSE wins.",
        ],
        mistakes=[
            Mistake(
                "minus sign kept",
                "answer[0], -answer[1]",
                "That is the right `alpha`, with its score. The RMSE is the score without its "
                "minus sign.",
            ),
            Mistake(
                "lowest score",
                [f"rmses.idxmax(), {sign}rmses.max()" for sign in "+-"],
                "This is the worst setting. The scores are negative, so the best is the highest: "
                "the one nearest to zero.",
            ),
            Mistake(
                "chosen on the training rows",
                [f"table['alpha'][0], {sign}table['training'][0]" for sign in "+-"],
                "This is the training error, which is always lowest with the weakest penalty. "
                "Choose by the held-out folds.",
            ),
            Mistake(
                "best single fold",
                "scores.max(axis=1).idxmax(), -scores.max(axis=1).max()",
                "This is the best score on any one fold, which is partly luck. Average all five.",
            ),
        ],
        takeaway="A weaker penalty leaves more variance, and a stronger one adds more bias. The "
        "winner was chosen for this score, so report its error on a test set instead.",
    )


@topic.question("A score that is too good", lesson=11)
def best_column_rmse(q: Draw) -> None:
    s = q.story()
    template = """
        def best_column_rmse(features, target, k):
            errors = []
            rows = np.arange(len(target))
            for held in np.array_split(rows, k):
                others = np.delete(rows, held)
                links = [np.corrcoef(column{0}, target{0})[0, 1] for column in features.T]
                x = features[:, np.argmax(np.abs(links))]
                slope, intercept = np.polyfit(x{1}, target{1}, 1)
                residuals = target[held] - (intercept + slope * x[held])
                errors.append(np.sqrt(np.mean(residuals**2)))
            return np.mean(errors)
        """
    choice, line = q.pick([("", ""), ("", "[held]"), ("[held]", "")])
    q.ask(
        f"{s.opening} A colleague's method picks the feature with the strongest correlation with "
        "the target, positive or negative, and fits a line to that feature.\n"
        "This function should give the whole method's cross-validated RMSE: the mean over `k` "
        "folds, with no shuffling. `features` is a numpy array with a column for each feature, "
        "and `target` is an array with a value for each row. It runs, but two bugs tend to make "
        "its scores too good. Mend both, and leave the result unrounded.",
        code=template.format(choice, line),
    )
    others, leaks, cases = "[others]", ("", "[held]"), {}
    for words, size, k in [("3 folds", 24, 3), ("4 folds", 22, 4)]:
        target = np.resize([1.0, -1.0], size) * q.uniform(0.5, 1.5, size)
        features = target[:, None] * [1, -1, 0] + q.normal(size * 3).reshape(-1, 3) * [0.4, 0.02, 1]
        # One row of the first fold decides which feature wins, so a leak in the choice shows.
        target[0], features[0, :2] = 6, (6, 4)
        cases[words] = (features.round(2), np.round(s.y.high + s.scatter * target, 1), k)
    q.answer(
        Function(cases),
        template.format(others, others),
        hints=[
            "Two steps learn from the target. Which rows does each of them see?",
            "Picking the feature is learning too. In each round, the held-out rows may be used "
            "only for the residuals.",
        ],
        mistakes=[
            Mistake(
                "leak in the choice",
                [{f"{others}, target{others})": f"{rows}, target{rows})"} for rows in leaks],
                "The line is fitted fairly now, but the held-out fold still helps to pick the "
                "feature. Measure the correlations on the other rows alone.",
            ),
            Mistake(
                "leak in the fit",
                [{f"{others}, target{others}, 1": f"{rows}, target{rows}, 1"} for rows in leaks],
                "The feature is picked fairly now, but the line still learns from the held-out "
                "fold. Fit it on the other rows alone.",
            ),
            Mistake(
                "one root for all folds",
                "np.sqrt(np.mean(np.square(errors)))",
                "This averages the folds' MSEs and then takes the root. Average their RMSEs.",
            ),
        ],
        takeaway="Every step that learns must be done again in each round, without the held-out "
        "fold. A pipeline inside `cross_val_score` sees to that.",
    )


@topic.question("Folds for the job", lesson=11)
def fitting_folds(q: Draw) -> None:
    owner, site, sites, counted = q.pick(SITES_WITH_DAILY_COUNTS)
    jobs = {
        "shuffled": f"A faulty link loses single records at random, each for one {site} on one "
        "day. The model is to fill those gaps.",
        "by site": f"One more {site} was open in those same years, but kept no counts. The model "
        "is to estimate them.",
        "by date": "On single days scattered through those years, the central computer lost the "
        f"counts of every {site}. The model is to fill those gaps.",
        "in time": f"The model is to predict the counts of the same {sites} in the months to come.",
    }
    truth = q.pick(jobs)
    q.ask(
        f"{owner} has {q.whole(2, 5)} years of records from {q.whole(10, 30)} {sites}, sorted by "
        f"date. Each row has the number of {counted} at one {site} on one day. {jobs[truth]}\n"
        "Which folds copy that job best?",
        options={
            "shuffled": "`KFold`, with the rows shuffled first.",
            "by site": f"`GroupKFold`, with the {site} as the group.",
            "by date": "`GroupKFold`, with the date as the group.",
            "in time": "`TimeSeriesSplit`, on the rows as they are.",
        },
    )
    known = {
        "shuffled": f"the same {site} on other days, and other {sites} on the same day",
        "by site": f"the same days, but nothing from that {site}",
        "by date": "earlier and later days, but nothing from that day",
        "in time": f"the same {sites}, but only on earlier days",
    }[truth]
    job = f"In this job, the model will have seen {known}."
    q.choice(
        truth,
        {
            "shuffled": f"Shuffled folds hold out single rows, of known {sites} and days. {job}",
            "by site": f"These folds hold out whole {sites}, on days that are known. {job}",
            "by date": f"These folds hold out whole days, from all through the years. {job}",
            "in time": f"These folds hold out rows that come after all those used to fit. {job}",
        },
        hints=[
            "A held-out row should be new to the model in the same way as a row of the real job.",
            f"Take one row that the model must predict. Will it have learned from that {site}? "
            "From that day? From later days?",
        ],
    )
