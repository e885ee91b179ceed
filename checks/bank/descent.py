"""Questions on lesson 12."""

from typing import Any

import numpy as np
import pandas as pd

from checks.authoring import Function, Mistake, Number, Parts
from checks.bank.topic import Topic
from checks.seeded import Draw, fit

topic = Topic("Gradients, steps, the learning rate and mini-batches")

GRADIENT_WITHOUT_THE_2 = Mistake(
    "the 2 left out",
    {"-2 * ": "-1 * "},
    "Each step is half as long as it should be. The derivative of a squared residual has a "
    "factor of 2.",
)
GRADIENT_AS_A_SUM = Mistake(
    "sum, not mean",
    {"np.mean": "np.sum"},
    "This gradient adds up its rows. The MSE is a mean over the rows, so its gradient is one too.",
)


def _line_on_z(intercept: float, slope: float) -> str:
    return f"{intercept:g} {'−' if slope < 0 else '+'} {abs(slope):g} × z"


def _descent_losses(x: Any, y: Any, rate: float, batches: list[Any]) -> Any:
    """The MSE on all the rows, at the line 0 + 0 × x and after a step on each batch."""
    design, lines = np.column_stack([np.ones(len(x)), x]), [np.zeros(2)]
    for rows in batches:
        residuals = y[rows] - design[rows] @ lines[-1]
        lines.append(lines[-1] + 2 * rate * residuals @ design[rows] / len(residuals))
    return np.mean((y - np.array(lines) @ design.T) ** 2, axis=1)


@topic.question("Feel the ground, then step", lesson=12)
def stepped_coefficient(q: Draw) -> None:
    s, asked = q.story(), q.pick(["intercept", "slope"])
    nudge, rate = q.pick([0.001, 0.002, 0.005, 0.01]), q.pick([0.05, 0.1, 0.2, 0.25])
    best = np.array([(s.y.low + s.y.high) / 2, s.slope * (s.x.high - s.x.low) / 12**0.5])
    start = np.round(best + q.uniform(-4, 4, 2) * s.scatter)
    # On z-scores, the MSE is its lowest value plus the squared distance from the best line.
    here, *nudged = (
        round(s.scatter**2 + float(np.sum((start + move - best) ** 2)), 4)
        for move in ([0, 0], [nudge, 0], [0, nudge])
    )
    at, sizes = int(asked == "slope"), rate * 2 * np.abs(start - best)
    q.require(min(*sizes, abs(sizes[0] - sizes[1])) > 0.2 and np.abs(start).min() > 1.5)
    q.require(abs(abs(start[at]) - 2 * sizes[at]) > 0.2 and abs(start[at]) > sizes.max() + 0.2)
    q.ask(
        f"{s.opening} A descent has reached the line {_line_on_z(*start)}, where z is the "
        f"standardised {s.x.words}. Its MSE is {here:.4f}. With only the intercept nudged up by "
        f"{nudge}, the MSE is {nudged[0]:.4f}. With only the slope nudged up by {nudge}, it is "
        f"{nudged[1]:.4f}.\nEstimate the gradient from these nudges, and take one step from that "
        f"line at a learning rate of {rate}. What is the new {asked}? Give at least 2 decimals."
    )
    q.answer(
        Number(decimals=2),
        f"""
        change = {nudged[at]:.4f} - {here:.4f}
        derivative = change / {nudge}
        stepped_coefficient = {start[at]:g} - {rate} * derivative
        """,
        hints=[
            f"The derivative for the {asked} is the change in the loss, divided by the nudge.",
            "The gradient points uphill. A step subtracts the rate times the derivative.",
        ],
        mistakes=[
            Mistake(
                "stepped uphill",
                f"{start[at]} + {rate} * derivative",
                "This step goes uphill. The change is the nudged loss minus the first loss, and a "
                "step subtracts the rate times the derivative.",
            ),
            Mistake(
                "not divided by the nudge",
                {f"change / {nudge}": "change"},
                f"The {asked} has hardly moved. Divide the change in the loss by the nudge to get "
                "the derivative, and step by the rate times that.",
            ),
            Mistake(
                "rate left out",
                f"{start[at]} - derivative",
                "This subtracts the whole derivative. Multiply it by the learning rate first.",
            ),
            Mistake(
                "the other nudge",
                f"{start[at]} - {rate} * ({nudged[1 - at]} - {here}) / {nudge}",
                f"This uses the other coefficient's derivative. Use the nudge of the {asked}.",
            ),
        ],
        takeaway=f"Nudging the {asked} up made the loss "
        f"{'rise, so the step lowers' if nudged[at] > here else 'fall, so the step raises'} it.",
    )


@topic.question("Mend the loop", lesson=12)
def mended_descent(q: Draw) -> None:
    s = q.story()
    loop = """
        def mended_descent(x, y, rate, steps):
            intercept, slope = 0, 0
            for _ in range(steps):
                residuals = {}
                for_intercept = -2 * np.mean(residuals)
                for_slope = -2 * {}
                intercept = intercept - rate * for_intercept
                slope = slope - rate * for_slope
            return intercept, slope
        """
    first = q.pick(["intercept + slope * x - y", "y - intercept + slope * x", "y - slope * x"])
    second = q.pick(["np.mean(residuals) * np.mean(x)", "np.mean(residuals * x**2)"])
    q.ask(
        f"{s.opening} This function should fit a line by gradient descent on the MSE. `x` and `y` "
        "are numpy arrays. It should start at 0 + 0 × x, take exactly `steps` steps at the given "
        "`rate`, and measure both derivatives before it moves either coefficient. It returns the "
        "intercept, then the slope, unrounded.\nIt runs, but it has two bugs. Mend both.",
        code=loop.format(first, second),
    )
    residuals, mean = "y - (intercept + slope * x)", "np.mean(residuals * x)"
    x = q.uniform(0.5, 3, 12).round(2)
    y = np.round(s.y.low + (s.y.high - s.y.low) * x / 3 + q.normal(12, s.scatter), 1)
    q.answer(
        Function(
            {"3 steps": (x, y, 0.05, 3), "20 steps": (x[:7] - 1, y[:7], 0.1, 20)},
            Parts(intercept=Number(), slope=Number()),
        ),
        loop.format(residuals, mean),
        hints=[
            "Check the three jobs of the loop in turn: the residuals, the gradient and the step.",
            "A residual is actual − predicted. The derivatives are −2 times the mean of the "
            "residuals, and −2 times the mean of residual × x.",
        ],
        mistakes=[
            GRADIENT_WITHOUT_THE_2,
            GRADIENT_AS_A_SUM,
            Mistake(
                "residuals still wrong",
                {residuals: first},
                "The formulas for the gradient are right now, but the residuals are not. Each is "
                "the actual value minus the whole prediction.",
            ),
            Mistake(
                "slope's derivative still wrong",
                {mean: second},
                "The residuals are right now, but the slope's derivative is not. Multiply each "
                "residual by its own `x` before you average.",
            ),
            Mistake(
                "intercept moved first",
                {mean: "np.mean((residuals + rate * for_intercept) * x)"},
                "The slope's derivative is measured after the intercept has moved. Measure both "
                "at the same line.",
            ),
        ],
        takeaway="A wrong gradient raises no error. A gradient check finds it, by comparing the "
        "formula with the result of nudging.",
    )


@topic.question("How high may the rate go?", lesson=12)
def rate_limit(q: Draw) -> None:
    s = q.story()
    divisor = 10 ** int(np.log10(s.x.high))
    q.require(divisor > 1)
    table = s.table(q.whole(5, 8))
    x = np.round(table.pop(s.x.column).to_numpy() / divisor, 2)
    table.insert(0, "x", x)
    q.require(0.1501 < x.std() / x.mean() < 0.9)
    q.ask(
        f"{s.about(table)} The feature `x` is the {s.x.words} in {s.x.unit}, divided by {divisor}."
        "\nA descent on the MSE keeps the line's intercept fixed, and moves only its slope, using "
        "all the rows in each step. Below a certain learning rate it converges, and above that "
        "rate it diverges. What is that rate? Give at least 4 decimals.",
        table,
    )
    q.answer(
        Number(decimals=4),
        """
        # The derivative is this number times the slope's distance from the bottom.
        steepness = 2 * (table["x"] ** 2).mean()
        # A step of twice the distance lands just as high on the other side.
        rate_limit = 2 / steepness
        """,
        hints=[
            "The loss is a U. How long may a step be, compared with the distance from the bottom, "
            "before it lands higher than it began?",
            "The size of the derivative is 2 × mean(x²) times that distance, and a step is the "
            "rate times the derivative. Find the rate at which a step is twice the distance.",
        ],
        mistakes=[
            Mistake(
                "half the limit",
                "answer / 2",
                "At this rate, one step lands exactly at the bottom. A longer step jumps past it, "
                "but still gets lower until it is twice as long.",
            ),
            Mistake(
                "twice the limit",
                "answer * 2",
                "At this rate, a step is four times the distance from the bottom. Did you leave "
                "out the 2 in the derivative?",
            ),
            Mistake(
                "mean squared",
                "1 / table['x'].mean() ** 2",
                "This squares the mean of `x`. Square each value first, and then average.",
            ),
        ],
        takeaway="The limit comes from the feature alone. With values 10 times as large, the rate "
        "would have to be 100 times as small.",
    )


@topic.question("Read the loss curve", lesson=12)
def loss_curve_cause(q: Draw) -> None:
    truth = q.pick(["too high", "too low", "valley", "batches"])
    s = q.story()
    x, y = s.table(40).to_numpy(dtype=float).T
    lowest = y.var() * (1 - np.corrcoef(x, y)[0, 1] ** 2)
    rate = {
        "too high": q.number(1.01, 1.02, 3),
        "too low": q.number(0.002, 0.004, 4),
        "valley": q.number(0.15, 0.3, 2) / (1 + np.mean(x**2)),
        "batches": 0.35,
    }[truth]
    pairs = list(q.uniform(0, 40, 120).astype(int).reshape(60, 2))
    feature = x if truth == "valley" else (x - x.mean()) / x.std()
    losses = _descent_losses(feature, y, rate, pairs if truth == "batches" else [slice(40)] * 60)
    late = losses[15:] / lowest
    q.require(truth != "valley" or (late.min() > 2.5 and losses[0] > 5 * losses[15]))
    q.require(truth != "batches" or (late.min() < 1.1 and 3 < late.max() < 8))

    def chart(ax: Any) -> None:
        ax.plot(losses, color="C1", label="The descent")
        ax.axhline(lowest, color="black", linestyle=":", label="The best line")
        ax.set(xlabel="Steps taken", ylabel="MSE on all rows (log scale)", yscale="log")
        ax.set_ylim(lowest / 3, losses.max() * 3)
        ax.legend(loc="lower right", bbox_to_anchor=(1, 0.97), ncols=2, frameon=False)

    q.ask(
        f"{s.opening} A descent fits a line that predicts the {s.y.words} from the {s.x.words}, "
        "and its code has no bug. The chart is its loss curve, and `table` has the points. The "
        f"best line has an MSE of {lowest:,.1f}.\nWhat is the likeliest cause of this curve, and "
        "what would you try?",
        pd.DataFrame({"step": np.arange(61), "mse": losses.round(1)}),
        chart=chart,
        options={
            "too high": "The rate is above the limit, so the descent diverges. Lower the rate.",
            "too low": "The rate is too low even for the steepest direction. Raise the rate.",
            "valley": "The valley is narrow, and its floor almost level. Standardise the feature.",
            "batches": "Each step sees few rows, and the batches differ. Use larger batches.",
        },
    )
    seen = {
        "too high": "This one rises at every step.",
        "too low": "This one falls slowly and evenly, with no drop at the start.",
        "valley": "This one drops fast, and then hardly moves, well above the best line's.",
        "batches": "This one drops fast, and then moves up and down just above the best line's.",
    }[truth]
    q.choice(
        truth,
        {
            "too high": f"Above the limit, the loss keeps on growing. {seen}",
            "too low": f"A rate that is simply too low makes the loss slow from the start. {seen}",
            "valley": "In a narrow valley, the loss falls quickly down the walls and very slowly "
            f"along the floor. {seen}",
            "batches": "Each small batch pulls towards its own best line, so the loss never "
            f"settles. {seen}",
        },
        hints=[
            "Look at the first few steps, and then at the rest. Does the loss behave alike?",
            "Is the curve smooth? Does it come near the loss of the best line?",
        ],
    )


@topic.question("Undo the z-scores", lesson=12)
def line_in_units(q: Draw) -> None:
    s = q.story()
    rows = s.table(30)
    x, (intercept, slope) = rows[s.x.column].to_numpy(), fit(rows, s.y, s.x).weights
    mean, spread = round(float(x.mean()), 1), round(float(x.std()), 1)
    z_intercept, z_slope = round(intercept + slope * mean, 1), round(slope * spread, 1)
    q.require(abs(spread - 1) > 0.15)
    q.ask(
        f"{s.opening} In the training rows, the {s.x.words} averages {s.x.amount(mean)}, with a "
        f"standard deviation of {s.x.amount(spread)}. These turn it into z-scores, on which a "
        f"descent finds the line {_line_on_z(z_intercept, z_slope)} for the {s.y.words} in "
        f"{s.y.unit}.\nWrite the same line with the {s.x.words} in {s.x.unit} as its feature. "
        "Give two numbers with a comma between them: the intercept, then the slope. Round only at "
        "the end, and keep at least 2 decimals."
    )
    q.answer(
        Parts(intercept=Number(decimals=2), slope=Number(decimals=2)),
        f"""
        z_intercept, z_slope = {z_intercept}, {z_slope}
        mean, spread = {mean}, {spread}
        slope = z_slope / spread
        line_in_units = z_intercept - slope * mean, slope
        """,
        hints=[
            "In the line, replace z with (x − mean) ÷ standard deviation.",
            "Multiply out. What multiplies x is the slope, and all the rest is the intercept.",
        ],
        mistakes=[
            Mistake(
                "intercept unchanged",
                "z_intercept, slope",
                "The slope is right. But this intercept is the prediction at the feature's mean, "
                "where z is 0. Find the prediction where the feature itself is 0.",
            ),
            Mistake(
                "mean added",
                "z_intercept + slope * mean, slope",
                "The slope is right. A z-score subtracts the mean, so the intercept must subtract "
                "the slope times the mean.",
            ),
            Mistake(
                "old slope in the intercept",
                "z_intercept - z_slope * mean, slope",
                "The slope is right, but the intercept multiplies the mean by the slope on "
                "z-scores. The mean is divided by the standard deviation too.",
            ),
            Mistake(
                "multiplied by the spread",
                {"z_slope / spread": "z_slope * spread"},
                "The slope on z-scores is the change for a whole standard deviation. Divide by "
                f"that to get the change for one {s.x.one}.",
            ),
        ],
        takeaway="Both lines make the same predictions. Standardising changed only the landscape "
        "that the descent had to cross.",
    )


@topic.question("A few rows at a time", lesson=12)
def slope_by_batches(q: Draw) -> None:
    s, shrink = q.story(), q.pick([0.5, 0.6, 0.75, 0.8, 0.9])
    q.ask(
        f"{s.opening} The feature `x` and the target `y` are numpy arrays. Both are standardised, "
        "so the line needs no intercept: prediction = slope × x.\n"
        "Write `slope_by_batches`, which fits it by descent on the MSE, from a slope of 0. In "
        "each of its `epochs` epochs, it goes through the rows in order, `size` at a time, and "
        "takes one step for each batch, even a shorter last one. Do not shuffle. The first epoch "
        f"uses the learning rate `rate`. After each epoch, multiply the rate by {shrink}. Return "
        "the final slope, unrounded."
    )
    cases = {}
    for words, count, settings in [
        ("equal batches", 12, (0.05, 4, 2)),
        ("a shorter last batch", 11, (0.03, 3, 3)),
    ]:
        x = q.normal(count)
        both = [(v - v.mean()) / v.std() for v in (x, np.sign(s.slope) * x + q.normal(count, 0.5))]
        cases[words] = (*np.round(both, 3), *settings)
    lowering = f"rate = rate * {shrink}"
    q.answer(
        Function(cases),
        f"""
        def slope_by_batches(x, y, rate, size, epochs):
            slope = 0
            for _ in range(epochs):
                for start in range(0, len(x), size):
                    some_x, some_y = x[start : start + size], y[start : start + size]
                    derivative = -2 * np.mean((some_y - slope * some_x) * some_x)
                    slope = slope - rate * derivative
                {lowering}
            return slope
        """,
        hints=[
            "You need one loop over the epochs, and inside it one over the batches.",
            "A batch's derivative is −2 times the mean of residual × x, over that batch alone. "
            "The slope carries on from batch to batch, and from epoch to epoch.",
        ],
        mistakes=[
            GRADIENT_WITHOUT_THE_2,
            GRADIENT_AS_A_SUM,
            Mistake(
                "rate never lowered",
                {lowering: "pass"},
                f"Every epoch uses the same rate. Multiply it by {shrink} after each one.",
            ),
            Mistake(
                "rate lowered too often",
                {lowering: f"    {lowering}"},
                "The rate falls after every batch. Lower it only when an epoch ends.",
            ),
            Mistake(
                "short batch skipped",
                {"len(x), size": "len(x) - size + 1, size"},
                "The rows left over at the end of an epoch get no step. They are a batch too.",
            ),
            Mistake(
                "short batch divided by size",
                {"np.mean": "1 / size * np.sum"},
                "The shorter last batch is divided by `size`. Average over the rows that it has.",
            ),
        ],
        takeaway="Each batch pulls the slope towards its own best value. A falling rate makes "
        "those pulls ever smaller, so the slope settles.",
    )
