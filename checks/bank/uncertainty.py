"""Questions on lesson 9."""

import numpy as np
import pandas as pd

from checks.authoring import Function, Mistake, Number
from checks.bank.shared import smallest_gap
from checks.bank.topic import Topic
from checks.seeded import Draw, fit

topic = Topic("Correlation, standard errors, intervals and p-values")

# The rows, a target, a feature, the groups that rows can come in, and something to try on them.
_STUDY_SUBJECTS = (
    ("pupils", "test score", "time spent reading", "classes", "a new workbook"),
    ("cows", "milk yield", "body weight", "herds", "a new feed"),
    ("shops", "turnover", "floor area", "shopping centres", "a new window display"),
    ("apple trees", "crop", "trunk width", "orchards", "a new fertiliser"),
    ("swimmers", "speed", "arm span", "clubs", "a new warm-up"),
)


@topic.question("Predict from a correlation", lesson=9)
def estimate_from_r(q: Draw) -> None:
    s = q.story()
    known, wanted = q.shuffled([s.x, s.y])
    r = q.number(0.45, 0.85, 2) * (1 if s.slope > 0 else -1)
    means, sds = [], []
    for each in (known, wanted):
        span = each.high - each.low
        means.append(round(each.low + span * q.number(0.45, 0.55, 3), each.decimals + 1))
        sds.append(round(span * q.number(0.16, 0.22, 3), each.decimals + 1))
    value = known.rounded(means[0] + q.pick([-1, 1]) * q.number(1, 2, 2) * sds[0])
    ratio = sds[1] / sds[0]
    slopes = np.array([r * ratio, ratio * np.sign(r), ratio / r, r / ratio, r])
    q.require(smallest_gap(slopes * (value - means[0])) > 0.05)
    q.ask(
        f"A study of {q.whole(60, 240)} {s.rows} gives the means and SDs below. The correlation "
        f"between the {s.x.words} and the {s.y.words} is {'−' * (r < 0)}{abs(r)}.\n"
        f"For one more {s.row}, the {known.words} is {known.amount(value)}. Take the least-squares "
        f"line that predicts the {wanted.words} from the {known.words}. What does it predict, in "
        f"{wanted.unit}? Round nothing on the way, and give at least 2 decimals.",
        shown=pd.DataFrame({"mean": means, "SD": sds}, [known.label, wanted.label]).sort_index(),
    )
    slope = "r * target_sd / feature_sd"
    q.answer(
        Number(decimals=2),
        f"""
        r, feature_sd, target_sd = {r}, {sds[0]}, {sds[1]}
        slope = {slope}
        estimate_from_r = {means[1]} + slope * ({value} - {means[0]})
        """,
        forms=[f"round({means[1]} - slope * {means[0]} + slope * {value}, 2)"],
        hints=[
            f"How many SDs is this {s.row}'s {known.words} from the mean?",
            f"The {wanted.words} is predicted to be r times that many of its own SDs from its "
            "own mean.",
        ],
        mistakes=[
            Mistake(
                "no regression to the mean",
                {slope: "np.sign(r) * target_sd / feature_sd"},
                "This is as many SDs from its mean as the feature is. That would need a perfect "
                "correlation.",
            ),
            Mistake(
                "the other line turned round",
                {slope: "target_sd / feature_sd / r"},
                f"This divides by r, as if you solved the line that predicts the {known.words}. "
                "Each direction has its own line, and both multiply by r.",
            ),
            Mistake(
                "SDs swapped",
                {slope: "r * feature_sd / target_sd"},
                "The two SDs have changed places. The target's goes on top.",
            ),
            Mistake(
                "r as the slope",
                {slope: "r"},
                "This takes r for the slope, which it is only when both columns are standardised.",
            ),
        ],
        takeaway="Counted in SDs, the prediction is nearer its mean than the feature is. That is "
        "regression to the mean, and it holds in both directions.",
    )


@topic.question("How far could the true slope be?", lesson=9)
def slope_limit(q: Draw) -> None:
    s = q.story()
    table = s.table(q.whole(8, 12), noise=1.5)
    line = fit(table, s.y, s.x)
    q.require(line.errors[1] > 0.15 and abs(line.weights[1]) > 3 * line.errors[1])
    end = q.pick(["lower", "upper"])
    q.ask(
        f"{s.about(table)}\n"
        f"Fit the line that predicts `{s.y}` from `{s.x}`. What is the {end} end of the 95% "
        "confidence interval for its slope? Use the standard error by formula and the t "
        "distribution. Round nothing on the way, and give at least 3 decimals.\n"
        "For scipy's tools, run `from scipy import stats`.",
        table,
    )
    sign, other = "-+" if end == "lower" else "+-"
    multiplier = "stats.t.ppf(0.975, len(table) - 2)"
    q.answer(
        Number(decimals=3),
        f"""
        from scipy import stats

        line = stats.linregress(table["{s.x}"], table["{s.y}"])
        margin = {multiplier} * line.stderr
        slope_limit = line.slope {sign} margin
        """,
        forms=[
            "import statsmodels.api as sm\n"
            f'ends = sm.OLS(table["{s.y}"], sm.add_constant(table["{s.x}"])).fit().conf_int()\n'
            f"ends.iloc[1, {int(end == 'upper')}]"
        ],
        hints=[
            "`stats.linregress` gives the slope and its standard error.",
            "The interval reaches a multiplier times the standard error to each side. The "
            "multiplier leaves 2.5% of the t distribution out at each end, and a line uses up two "
            "degrees of freedom.",
        ],
        mistakes=[
            Mistake(
                "normal multiplier",
                [{multiplier: "1.96"}, {multiplier: "stats.norm.ppf(0.975)"}],
                "This uses 1.96, which is too small for so few rows. Take the multiplier from "
                "the t distribution.",
            ),
            Mistake(
                "too many degrees of freedom",
                [{"len(table) - 2": "len(table) - 1"}, {"len(table) - 2": "len(table)"}],
                "This has too many degrees of freedom. A line estimates two coefficients.",
            ),
            Mistake(
                "90% interval",
                {"0.975": "0.95"},
                "This leaves 5% out at each end, which makes a 90% interval.",
            ),
            Mistake(
                "no multiplier",
                {multiplier: "1"},
                "This is only one standard error from the slope. It needs the multiplier.",
            ),
            Mistake(
                "the other end",
                f"line.slope {other} margin",
                f"This is the interval's other end. The task asks for the {end} one, which is the "
                f"{'smaller' if end == 'lower' else 'larger'} number, sign included.",
            ),
        ],
        takeaway="With few rows the standard error is itself a rough estimate, so the multiplier "
        "is well above 1.96.",
    )


@topic.question("Mend the bootstrap", lesson=9)
def mended_bootstrap(q: Draw) -> None:
    s = q.story()
    code = (
        "def mended_bootstrap(x, y, resamples):\n"
        "    slopes = []\n"
        "    for rows in resamples:\n"
        "        new_x, new_y = {}\n"
        "        slopes.append(np.polyfit(new_x, new_y, 1)[0])\n"
        "    return {}"
    )
    bugs = [
        ("x[rows], y", "np.std(slopes)"),
        ("x[np.unique(rows)], y[np.unique(rows)]", "np.std(slopes)"),
        ("np.sort(x[rows]), np.sort(y[rows])", "np.std(slopes)"),
        ("x[rows], y[rows]", "np.std(slopes) / np.sqrt(len(slopes))"),
    ]
    bug = q.whole(0, len(bugs) - 1)
    q.ask(
        f"{s.opening} This function should give the bootstrap's standard error for the slope of "
        "the line, unrounded. It runs, but its results are wrong.\n"
        f"`x` and `y` are numpy arrays with the {s.x.words} and the {s.y.words} of each {s.row}. "
        "The random draws are already made: each item of `resamples` is an array of `len(x)` row "
        "numbers, drawn with replacement. `np.polyfit(x, y, 1)[0]` is a line's slope.",
        code=code.format(*bugs[bug]),
    )
    cases = {}
    for words, size in {"a small sample": 15, "a larger sample": 40}.items():
        x = q.uniform(s.x.low, s.x.high, size).round(2)
        resamples = q.uniform(0, size, 12 * size).astype(np.int64).reshape(12, size)
        cases[words] = (x, (s.line(x) + q.normal(size, 2 * s.scatter)).round(2), resamples)
    causes = [
        "The same row numbers must pick from both arrays, or the pairs are broken.",
        "A row that is drawn twice must count twice, so that a resample keeps its size.",
        "Sorting each array on its own breaks the pairs.",
        "The number of resamples says nothing about the data, so there is nothing to divide by.",
    ]
    q.answer(
        Function(cases),
        code.format("x[rows], y[rows]", "np.std(slopes)"),
        also_right=["np.std(slopes, ddof=1)"],
        hints=[
            f"Check each step. Is a resample a full-sized sample of real {s.rows}? And what is "
            "done with the slopes?",
            "Each resample keeps every drawn row, with its own x and y together. The standard "
            "error is how much their slopes vary.",
        ],
        mistakes=[
            Mistake("variance", "answer**2", "This is the slopes' variance. Take their SD."),
            Mistake(
                "mean slope",
                "np.mean(slopes)",
                "This is the centre of the slopes. The standard error is their spread.",
            ),
            Mistake(
                "divided by the root of the rows",
                "answer / np.sqrt(len(x))",
                "This divides by the root of the number of rows. The spread of the slopes already "
                "allows for the size of the sample.",
            ),
            Mistake(
                "feature and target swapped",
                {"polyfit(new_x, new_y": "polyfit(new_y, new_x"},
                "These lines predict `x` from `y`. The feature goes first.",
            ),
        ],
        takeaway=f"{causes[bug]} The SD of the resamples' slopes is the standard error.",
    )


@topic.question("Could luck give this slope?", lesson=9)
def p_from_shuffles(q: Draw) -> None:
    s = q.story()
    size, repeats = q.whole(20, 40), q.whole(80, 120)
    x = s.column(s.z, size)
    x = x - x.mean()
    y = s.z_slope * x + q.normal(size, 3 * s.scatter)
    orders = np.argsort(q.uniform(0, 1, repeats * size).reshape(repeats, size))
    real, slopes = round(float(y @ x / (x @ x)), 3), (y[orders] @ x / (x @ x)).round(3) + 0.0
    above, below = (slopes > abs(real)).sum(), (slopes < -abs(real)).sum()
    q.require(real * s.z_slope > 0 and np.abs(np.abs(slopes) - abs(real)).min() > 0.0015)
    q.require(min(above, below) >= 2 and above + below < repeats / 3)
    table = pd.DataFrame({"slope": slopes})
    q.ask(
        f"{s.opening} On {size} {s.rows}, the line that predicts the {s.y.words} from the "
        f"{s.z.words} has a slope of {'−' * (real < 0)}{abs(real)}. Either sign would have been "
        "of interest, so a slope is judged by how far it is from zero.\n"
        f"For a permutation test, the target was shuffled {repeats} times. `table` has the "
        "`slope` after each shuffle.\n"
        "What is the p-value? Count the real pairing as one more that luck could have produced. "
        "Give a number between 0 and 1, with at least 4 decimals.",
        table,
    )
    as_far = 'table["slope"].abs() >= abs(real)'
    q.answer(
        Number(decimals=4),
        f"""
        real = {real}
        count = ({as_far}).sum()
        p_from_shuffles = (count + 1) / (len(table) + 1)
        """,
        forms=['round(np.mean(np.append(table["slope"], real) ** 2 >= real**2), 4)'],
        hints=[
            "Which shuffles gave a slope at least as far from zero as the real one?",
            "Count them on both sides of zero. Then add the real pairing both to that count and "
            "to the number of shuffles, and divide.",
        ],
        mistakes=[
            Mistake(
                "one side only",
                {as_far: 'table["slope"] * np.sign(real) >= abs(real)'},
                "This counts only the shuffles on the real slope's side of zero. Count both ends.",
            ),
            Mistake(
                "real pairing left out",
                ["count / len(table)", "count / (len(table) + 1)"],
                "The real pairing is missing from the count. Add 1 to both parts of the fraction.",
            ),
            Mistake(
                "real pairing counted only above",
                "(count + 1) / len(table)",
                "The real pairing is in the count, but not in the total that you divide by.",
            ),
            Mistake(
                "the middle counted",
                {">=": "<"},
                "This counts the shuffles that are closer to zero than the real slope. A p-value "
                "counts those that are at least as far.",
            ),
        ],
        takeaway="This is how often luck alone gives such a slope when there is no link. It is "
        "not the probability that there is none.",
    )


@topic.question("What does the interval allow?", lesson=9)
def interval_verdict(q: Draw) -> None:
    s = q.story()
    limit = float(f"{abs(s.z_slope):.1g}")
    shapes = {
        "real and large": (1.2, 1.6, 2.0, 2.8),
        "real but small": (0.1, 0.3, 0.5, 0.8),
        "open": (-0.7, -0.2, 1.4, 2.4),
        "small if any": (-0.3, -0.1, 0.4, 0.8),
    }
    truth = q.pick(shapes)
    ends = [q.number(*shapes[truth][:2], 2), q.number(*shapes[truth][2:], 2)]
    low, high = sorted(round(end * limit * (1 if s.z_slope > 0 else -1), 3) for end in ends)
    span = f"from {low:g} to {high:g}".replace("-", "−")
    q.ask(
        f"{s.opening} A study fits a line that predicts the {s.y.words} from the {s.z.words}. "
        f"The 95% confidence interval for its slope runs {span} {s.y.unit} per {s.z.one}. A slope "
        f"matters in practice only if it is further from zero than {limit:g}.\n"
        "Suppose that the interval's assumptions hold. Which report is right?",
        options={
            "real and large": "The slope is significant, and the data points to one that matters.",
            "real but small": "The slope is significant, but the data points to one too small "
            "to matter.",
            "open": "The slope is not significant, but the data allows one that matters.",
            "small if any": "The slope is not significant, and the data speaks against one that "
            "matters.",
        },
    )
    zero = "leaves out zero" if low * high > 0 else "contains zero"
    beyond = {"real and large": "all", "open": "part"}.get(truth, "none")
    seen = f"This one {zero}, and {beyond} of it is further from zero than {limit:g}."
    needs = {
        "real and large": "lies wholly beyond the size that matters",
        "real but small": "leaves out zero and stays short of the size that matters",
        "open": "contains both zero and a slope that matters",
        "small if any": "contains zero and stays short of the size that matters",
    }
    q.choice(
        truth,
        {
            label: f"That report fits an interval that {need}. {seen}"
            for label, need in needs.items()
        },
        hints=[
            "A slope is significant at 0.05 when its 95% interval leaves out zero.",
            "The interval holds the true slopes that agree with the data. Are all, some or none "
            "of them large enough to matter?",
        ],
    )


@topic.question("Review a study", lesson=9)
def study_objection(q: Draw) -> None:
    rows, target, feature, groups, remedy = q.pick(_STUDY_SUBJECTS)
    size, p = 10 * q.whole(20, 60), q.whole(1, 4)
    line = f"a line that predicts the {target} from the {feature}"
    studies = {
        "extremes": f"A researcher draws {size} unrelated {rows} at random from a whole country. "
        f"The {q.whole(20, 40)} with the lowest {target} are given {remedy}, and a year later "
        f"their mean {target} is higher. The report says that this shows that it works.",
        "groups": f"A researcher draws {size // 10} {groups} at random from a whole country, and "
        f"measures 10 {rows} in each. They fit {line}. The report gives the slope for the "
        f"country, with the 95% interval from `stats.linregress` on all {size} rows.",
        "population": f"A researcher measures {size} unrelated {rows}, all of them prize "
        f"winners, and fits {line}. The report gives the slope and its 95% interval as those of "
        f"all the country's {rows}.",
        "p-value": f"A researcher draws {size} unrelated {rows} at random from a whole country, "
        f"and fits {line}. The slope has a p-value of 0.0{p}. The report says that there is a "
        f"{100 - p}% chance of a real link.",
    }
    truth = q.pick(studies)
    q.ask(
        f"{studies[truth]}\nWhich objection applies to this report?",
        options={
            "extremes": "It takes a change over time for an effect, when regression to the mean "
            "would give one anyway.",
            "groups": "It treats related rows as independent, so it is probably too sure of its "
            "result.",
            "population": "It speaks for a population that its sample was not drawn from, which "
            "no interval allows for.",
            "p-value": "It turns how often luck gives such data into the probability that a claim "
            "is true.",
        },
    )
    applies = {
        "extremes": f"Many {rows} were picked because they had been unlucky, and would have done "
        "better anyway. Treat a random half of those picked, and compare the halves.",
        "groups": f"The {rows} come in {groups}, within which they tend to be alike. A cluster "
        f"bootstrap would resample whole {groups}.",
        "population": f"Prize-winning {rows} may have another slope than the rest. A standard "
        "error measures only the luck of the draw.",
        "p-value": "A p-value is worked out by assuming that there is no link, so it cannot give "
        "the probability of one.",
    }
    does_not = {
        "extremes": "That needs a second measurement of cases that were picked for being "
        "extreme. Here each is measured once.",
        "groups": f"That needs rows that come in groups. These {rows} are unrelated.",
        "population": "The draw was made at random from the whole country, and the report "
        "speaks for no other population.",
        "p-value": "This report has no p-value, and gives no probability that a claim is true.",
    }
    q.choice(
        truth,
        {**does_not, truth: applies[truth]},
        hints=[
            "Ask how the rows were chosen, and then what exactly the report claims.",
            "Were cases picked for being extreme and measured again? Do they come in groups? "
            "Are they like the population? Is a p-value read backwards?",
        ],
    )
