"""Questions on lesson 8."""

from typing import Any

import numpy as np
import pandas as pd

from checks.authoring import Function, Mistake, Number, Values
from checks.bank.shared import smallest_gap
from checks.bank.topic import Topic
from checks.mistakes import LEFT_IN_LOGS, SIGNS_KEPT, SUM_NOT_MEAN
from checks.seeded import Draw
from checks.seeded.story import Story

topic = Topic("Logs, categories and errors by group")


def _story_for_logs(q: Draw) -> Story:
    """A temperature has no true zero, so its log and its percentages mean nothing."""
    s = q.story()
    q.require("°" not in s.x.unit)
    return s


@topic.question("Read a model in logs", lesson=8)
def percent_between_two(q: Draw) -> None:
    s = _story_for_logs(q)
    slope = q.number(0.35, 0.85, 3) * (1 if s.slope > 0 else -1)
    dummies = {level: q.number(-0.2, 0.2, 3) for level in s.levels}
    first, second, _ = q.shuffled(s.levels)
    change = q.pick([-40, -30, -25, -20, 20, 25, 30, 40, 50, 60])
    step, gap = slope * np.log(1 + change / 100), dummies[second] - dummies[first]
    logs = np.array([step + gap, -step - gap, step + dummies[second], slope * change / 100 + gap])
    rivals = [*np.expm1(logs), step + gap, np.expm1(step) + np.expm1(gap)]
    q.require(smallest_gap(rivals) > 0.001)
    names = [f"log {s.x}", *(f"{s.group}_{level}" for level in s.levels)]
    q.ask(
        f"{s.opening} A model predicts the log of the {s.y.words} from the log of `{s.x}`, the "
        f"{s.x.words}, and a dummy for each value of `{s.group}`. The logs are those of `np.log`, "
        "and its slopes are below.\n"
        f"Take two {s.rows}. For the first, `{s.group}` is {first}. For the second it is "
        f"{second}, and the {s.x.words} is {abs(change)}% {'greater' if change > 0 else 'less'} "
        "than for the first.\n"
        f"By what percentage does the estimated {s.y.words} change from the first to the second? "
        "Answer as 12 for a rise of 12% and −12 for such a fall, with at least 2 decimals.",
        shown=pd.DataFrame({"slope": [slope, *dummies.values()]}, names),
    )
    factor = f"{1 + change / 100:g}"
    q.answer(
        Number(decimals=2),
        f"""
        first, second = {dummies[first]}, {dummies[second]}
        log_step = {slope} * np.log({factor})
        log_gap = second - first
        percent_between_two = 100 * (np.exp(log_step + log_gap) - 1)
        """,
        forms=[f"round(100 * {factor} ** {slope} * np.exp(second) / np.exp(first) - 100, 2)"],
        hints=[
            f"Work in logs first. Two things differ between the {s.rows}, and their steps add.",
            "One step is the slope times the log of the feature's factor. The other is the gap "
            "between two dummies' slopes. Undo the log of their sum to get a factor.",
        ],
        mistakes=[
            Mistake(
                "left in logs",
                "100 * (log_step + log_gap)",
                "This is 100 times the step in logs. Turn the step into a factor with `np.exp`.",
            ),
            Mistake(
                "factor, not change",
                ["answer + 100", "answer / 100 + 1"],
                "This compares the two estimates as a factor. The task asks only for the change: "
                "a factor of 1.12 is a rise of 12%.",
            ),
            Mistake(
                "one dummy alone",
                {"second - first": "second"},
                f"This uses the slope of {second} alone. Only its gap from {first} has a meaning.",
            ),
            Mistake(
                "percentages added",
                "100 * (np.exp(log_step) - 1) + 100 * (np.exp(log_gap) - 1)",
                "This adds two percentages. It is the steps in logs that add, so factors multiply.",
            ),
            Mistake(
                "slope times the percentage",
                {f"np.log({factor})": f"({factor} - 1)"},
                "This multiplies the slope by the feature's change. It belongs with the change in "
                "the feature's log.",
            ),
            Mistake(
                "second to first",
                {"log_step + log_gap": "-log_step - log_gap"},
                "This is the change from the second to the first. Go the other way.",
            ),
        ],
        takeaway="Steps add in logs, so their factors multiply. The intercept cancels out.",
    )


@topic.question("Score one group", lesson=8)
def one_group_score(q: Draw) -> None:
    s = q.story()
    table = s.table(3 * q.whole(7, 11), group=True, noise=1.5)
    actual, estimate = table[s.y.column].to_numpy(), s.line(table.pop(s.x.column).to_numpy())
    table["estimate"] = estimate = s.y.rounded(estimate)
    level, is_lean = q.pick(s.levels), q.pick([True, False])
    inside = table[s.group].to_numpy() == level
    errors, by_estimate = 100 * (actual - estimate) / actual, 100 * (actual - estimate) / estimate
    sized, other = (np.positive, np.abs) if is_lean else (np.abs, np.positive)
    medians = [sized(errors[inside]), other(errors[inside]), sized(by_estimate[inside])]
    rivals = [*map(np.median, medians), np.median(sized(errors)), sized(errors[inside]).mean(), 0]
    q.require(smallest_gap(rivals) > 0.05)
    asked = (
        "Which way do its estimates lean, and how far? Give the median percentage error, signs kept"
        if is_lean
        else "How large is its typical miss? Give the median absolute percentage error"
    )
    q.ask(
        f"{s.about(table)} `estimate` is what a model gave for the {s.y.words}. A percentage "
        "error is actual − estimate, as a percentage of the actual value.\n"
        f"Judge the model on the {s.rows} whose `{s.group}` is {level}. {asked}. "
        "Answer as 12 for 12%, with at least 2 decimals.",
        table,
    )
    signed, unsigned = "errors.median()", "errors.abs().median()"
    score = signed if is_lean else unsigned
    q.answer(
        Number(decimals=2),
        f"""
        rows = table[table["{s.group}"] == "{level}"]
        actual, estimate = rows["{s.y}"], rows["estimate"]
        errors = 100 * (actual - estimate) / actual
        one_group_score = {score}
        """,
        forms=[
            f'errors = 100 - 100 * table["estimate"] / table["{s.y}"]\n'
            f'{score.removesuffix(".median()")}.groupby(table["{s.group}"]).median()["{level}"]'
        ],
        hints=[
            f"Keep only the rows of {level}, and work out a percentage error for each.",
            "Divide each residual by its own actual value, and multiply by 100. "
            f"{'Keep' if is_lean else 'Drop'} the signs, and take the middle value.",
        ],
        mistakes=[
            Mistake(
                "lean and miss confused",
                unsigned if is_lean else signed,
                "The errors lost their signs, so this says how large they are, not how they lean."
                if is_lean
                else "The errors kept their signs, so this is their lean, not their size.",
            ),
            Mistake(
                "divided by the estimate",
                {"/ actual": "/ estimate"},
                "These are percentages of the estimates. Divide by the actual values.",
            ),
            Mistake(
                "all the groups",
                {f'table[table["{s.group}"] == "{level}"]': "table"},
                f"This scores all the {s.rows} together. Keep only those of {level}.",
            ),
            Mistake(
                "mean, not median",
                {".median()": ".mean()"},
                "This is the mean. The task asks for the median, the middle value.",
            ),
        ],
        takeaway="One score for all the rows can hide a group that the model serves badly. Look "
        "at each group's lean and at the size of its misses.",
    )


@topic.question("Mend the score of a model in logs", lesson=8)
def mended_log_score(q: Draw) -> None:
    s = _story_for_logs(q)
    template = (
        "def mended_log_score(x, actual, intercept, slope):\n"
        "    log_estimates = {}\n    gaps = {}\n    return np.abs(gaps).mean()"
    )
    bugs = [
        ("intercept + slope * np.log(x)", "np.exp(np.log(actual) - log_estimates)"),
        ("intercept + np.log(x) / slope", "actual - np.exp(log_estimates)"),
        ("intercept + slope * np.log(x)", "actual - np.exp(log_estimates.mean())"),
        ("slope * (intercept + np.log(x))", "actual - np.exp(log_estimates)"),
    ]
    bug = q.whole(0, len(bugs) - 1)
    q.ask(
        f"{s.opening} A log-log model predicts the {s.y.words} from the {s.x.words}. Its "
        "`intercept` and `slope` were fitted with `np.log` on both sides.\n"
        f"This function also gets two numpy arrays for some test {s.rows}: `x` holds the "
        f"{s.x.words} in {s.x.unit}, and `actual` the {s.y.words} in {s.y.unit}. It should give "
        f"the model's MAE in {s.y.unit}, unrounded. It runs, but its results are wrong.",
        code=template.format(*bugs[bug]),
    )
    cases = {}
    for words, size in {f"a few {s.rows}": 6, f"many {s.rows}": 30}.items():
        x, slope = q.uniform(s.x.low, s.x.high, size), q.number(0.4, 0.8, 2) * np.sign(s.slope)
        intercept = np.log(s.line(x.mean())) - slope * np.log(x.mean())
        noise = q.uniform(0.02, 0.2, size) * np.resize([1, -1], size)
        actual = np.exp(intercept + slope * np.log(x) + noise)
        cases[words] = (x.round(2), actual.round(2), round(float(intercept), 3), float(slope))
    causes = [
        "The exp of a gap in logs is a factor, not a difference.",
        "The slope multiplies the log of the feature.",
        "Each row needs its own estimate, not that of the mean log.",
        "The slope multiplies only the log of the feature, not the intercept.",
    ]
    q.answer(
        Function(cases),
        template.format("intercept + slope * np.log(x)", "actual - np.exp(log_estimates)"),
        forms=["np.mean(abs(np.exp(intercept) * x**slope - actual))"],
        hints=[
            f"For each line, ask what it holds for each row: a log, a factor or {s.y.unit}?",
            "The predicted log is a straight line in the log of the feature. Undo the log of "
            "each prediction, and only then subtract it from its actual value.",
        ],
        mistakes=[
            LEFT_IN_LOGS,
            Mistake(
                "scored in logs",
                "np.abs(np.log(actual) - log_estimates).mean()",
                f"This is the MAE of the logs. The task asks for it in {s.y.unit}.",
            ),
            Mistake(
                "log undone last",
                "np.exp(np.abs(np.log(actual) - log_estimates).mean())",
                "This undoes the log of the mean gap, which gives a factor. Undo the log of each "
                "estimate first.",
            ),
            SIGNS_KEPT,
            SUM_NOT_MEAN,
        ],
        takeaway=f"{causes[bug]} Predict in logs, undo the log, and then measure the misses.",
    )


@topic.question("An estimate for every name", lesson=8)
def estimates_by_name(q: Draw) -> None:
    s = q.story()
    is_geometric = q.pick([True, False])
    centre = "geometric mean" if is_geometric else "median"
    q.ask(
        f"{s.opening} A simple rule goes by `{s.group}` alone, which holds names such as "
        f"{s.levels[0]} and {s.levels[1]}.\n"
        f"Write it as a function of three pandas Series. For the training {s.rows}, `names` holds "
        f"`{s.group}` and `values` holds the {s.y.words}. For the {s.rows} to estimate, "
        f"`new_names` holds `{s.group}`.\n"
        f"Return one unrounded estimate in {s.y.unit} for each item of `new_names`, in order: the "
        f"{centre} of the training values with that name. A name that is not in `names` gets "
        f"the {centre} of all the training values."
    )
    a, b, c = s.levels
    cases = {}
    for words, known, new in [
        ("names that are all known", [a, b, c, a, b, a, c, c, b, a], [c, a, a, b, c]),
        ("a name that is new", [c, a, c, c, a, c, a, c], [a, b, c, b]),
    ]:
        sizes = np.linspace(0, 1, len(known))[np.argsort(np.argsort(known, kind="stable"))]
        values = s.y.low + (s.y.high - s.y.low) * (sizes + q.uniform(0, 0.05, len(known))) ** 2
        cases[words] = (pd.Series(known), pd.Series(values.round(2)), pd.Series(new))
    scaled, middle = ("np.log(values)", "mean") if is_geometric else ("values", "median")
    filled = f"new_names.map(by_name).fillna(column.{middle}())"
    result = f"np.exp({filled})" if is_geometric else filled
    by_hand = "np.prod(v) ** (1 / len(v))" if is_geometric else "np.median(v)"
    q.answer(
        Function(cases, Values()),
        f"""
        def estimates_by_name(names, values, new_names):
            column = {scaled}
            by_name = column.groupby(names).{middle}()
            return {result}
        """,
        forms=[
            "picked = [values[names == n] if n in set(names) else values for n in new_names]\n"
            f"[{by_hand} for v in picked]"
        ],
        hints=[
            "Make one number for each name with `groupby`."
            + " A geometric mean is `np.exp` of the mean of the logs." * is_geometric,
            "`new_names.map(numbers)` looks each name up in a Series. A name that it does not "
            "find gets NaN, which `fillna` replaces.",
        ],
        mistakes=[
            Mistake(
                "plain mean",
                "new_names.map(values.groupby(names).mean()).fillna(values.mean())",
                f"These are plain means. The task asks for the {centre}.",
            ),
            Mistake(
                "new name left out",
                {f".fillna(column.{middle}())": ""},
                "A name that is not among the training rows gets NaN. It needs an estimate too.",
            ),
            Mistake(
                "each name counted once",
                {f"fillna(column.{middle}())": f"fillna(by_name.{middle}())"},
                f"A new name gets the {centre} of the names' estimates. It should get that of all "
                "the training values, in which a common name counts for more.",
            ),
        ],
        takeaway="Learn a category's numbers from the training rows alone, and decide beforehand "
        "what a new name gets.",
    )


@topic.question("Read the errors by group", lesson=8)
def group_verdict(q: Draw) -> None:
    s = q.story()
    patterns = q.shuffled(["too high", "too low", "far", "near"])[:3]
    quartiles = []
    for pattern in patterns:
        lean = {"too high": -1, "too low": 1}.get(pattern, 0) * q.number(13, 22)
        reach = {"far": (15, 21), "near": (2, 3.5)}.get(pattern, (3, 6))
        middle = lean + q.number(-0.8, 0.8)
        quartiles.append([middle - q.number(*reach), middle, middle + q.number(*reach)])
    low, median, high = np.round(quartiles, 1).T + 0.0
    table = pd.DataFrame({s.group: s.levels, "low": low, "median": median, "high": high})
    at = q.whole(0, 2)

    def chart(ax: Any) -> None:
        ax.hlines(s.levels, low, high, linewidth=3, label="Middle half")
        ax.plot(median, s.levels, "D", color="C1", label="Median")
        ax.axvline(0, color="black", linewidth=0.8)
        ax.set(xlabel=f"Error (% of the actual {s.y.words})", ylabel=s.group)
        ax.set(xlim=(-32, 32), ylim=(2.5, -1.1))
        ax.set_position((0.21, 0.17, 0.76, 0.74))  # room for long names
        ax.legend(loc="upper left", ncols=2, columnspacing=1)

    q.ask(
        f"{s.opening} The chart shows a model's percentage errors on {3 * q.whole(60, 120)} test "
        f"{s.rows}, split by `{s.group}`. An error is actual − estimate, as a percentage of the "
        "actual value. `table` holds the plotted numbers.\n"
        f"What should the model's users be told about the {s.rows} whose `{s.group}` is "
        f"{s.levels[at]}?",
        table,
        chart=chart,
        options={
            "too high": "Their estimates lean to one side: most of them are too high.",
            "too low": "Their estimates lean to one side: most of them are too low.",
            "far": "Their estimates hardly lean, but most miss by more than 10%.",
            "near": "Their estimates hardly lean, and most miss by less than 5%.",
        },
    )
    seen = (
        f"For {s.levels[at]}, the middle half of the errors runs from {low[at]:g}% to "
        f"{high[at]:g}%."
    ).replace("-", "−")
    q.choice(
        patterns[at],
        {
            "too high": f"Estimates that are too high put most errors below zero. {seen}",
            "too low": f"Estimates that are too low put most errors above zero. {seen}",
            "far": f"Large misses with no lean make a long bar that is centred on zero. {seen}",
            "near": f"Small misses with no lean make a short bar that is centred on zero. {seen}",
        },
        hints=[
            "Find the group's bar. Does it lie to one side of zero, and how long is it?",
            "Say that the actual value is 100 and the estimate is 120. What sign has the error?",
        ],
    )
