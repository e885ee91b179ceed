"""Lesson 2: from a guessed line to a least-squares solver, with numpy alone."""

from typing import Any

import numpy as np

from checks.authoring import Function, Lesson, Mistake, Number, Table, Values

lesson = Lesson()

HOURS = np.array([1, 2, 3, 4, 5, 6])
SCORES = np.array([52, 55, 61, 64, 70, 72])
SIZES = np.array([50, 75, 110, 135])
PRICES = np.array([150, 205, 295, 355])
MINUTES = np.array([20, 35, 50, 80, 95])
BILLS = np.array([62, 78, 85, 118, 128])

NOT_A_POWER = "In Python `^` is not a power: it flips bits. Write a square as `** 2`."


def solve(y: Any, *columns: Any) -> Any:
    return np.linalg.lstsq(np.column_stack(columns), y, rcond=None)[0]


def line(x: Any, y: Any) -> Any:
    """The intercept, then the slope."""
    return solve(y, np.ones(len(x)), x)


def samples() -> dict[str, tuple[Any, Any]]:
    return {
        "five rising points": (np.array([1, 2, 4, 7, 9]), np.array([12, 11, 19, 42, 71])),
        "six falling points": (
            np.array([-2.0, 0.5, 1.0, 3.5, 4.0, 6.5]),
            np.array([30.0, 28.5, 29.0, 17.5, 12.0, -8.0]),
        ),
    }


lesson.choice(
    "parcel_question",
    right="d",
    reasons={
        "a": "The depot numbers are only names: depot 8 is not twice depot 4, nor nearly depot 9. "
        "This picks a group.",
        "b": "The features are amounts, but the target is yes or no, and the target decides.",
        "c": "The price is an amount, but it is the feature. The target is one of three groups.",
        "d": "Minutes are an amount, so a prediction can be near or far. It does not matter that "
        "the feature is a name.",
    },
)


def _loss_cases() -> dict[str, tuple[Any, Any]]:
    actual = np.array([42.0, 55.0, 31.0, 60.0, 47.0, 38.0, 73.0, 50.0])
    mixed = np.array([0, 1, -1, 2, -2, -3, 3, 0])
    return {
        "perfect predictions": (actual, actual),
        "small misses on both sides": (actual, actual + mixed),
        "large misses on both sides": (actual, actual + 4 * mixed),
        "predictions that are all too high": (actual, actual + 5),
        "predictions that are all too low": (actual, actual - 5),
    }


def _broken_rule(losses: list[float]) -> str | None:
    perfect, small, large, high, low = (0.0 if abs(loss) < 1e-12 else loss for loss in losses)
    if perfect != 0:
        return "perfect is not 0"
    if small == 0 and large == 0:
        return "sign dropped too late" if min(high, low) > 0 else "misses cancel"
    if high == 0 and low == 0:
        return "steady miss unnoticed"
    if min(small, high, low) <= 0:
        return "a miss goes unpunished"
    return None if large > small else "size ignored"


lesson.exercise(
    "own_loss",
    Function(_loss_cases),
    reference=lambda: lambda a, p: np.mean(np.abs(a - p)),
    rule=_broken_rule,
    forms=[
        lambda: lambda a, p: np.sum((a - p) ** 2),
        lambda: lambda a, p: np.max(np.abs(a - p)),
        lambda: lambda a, p: np.median(np.abs(a - p)),
        lambda: lambda a, p: np.mean(np.abs(a - p) / a),
        lambda: lambda a, p: np.sum(np.maximum(a - p, 3 * (p - a))),
    ],
    hints=[
        "The sum failed because some residuals are negative. What makes a negative positive?",
        "Get rid of each residual's sign first. Only then combine them into one number.",
    ],
    mistakes=[
        Mistake(
            "misses cancel",
            lambda: lambda a, p: np.mean(a - p),
            "Rule 2 is broken: misses above and below cancel, so Cam would still get 0. Get rid "
            "of the signs.",
        ),
        Mistake(
            "sign dropped too late",
            lambda: lambda a, p: np.abs(np.sum(a - p)),
            "Rule 2 is broken: a mixture of high and low misses gets 0. Drop each residual's sign "
            "before you combine them, and let every row count.",
        ),
        Mistake(
            "a miss goes unpunished",
            lambda: lambda a, p: np.max(a - p),
            "Rule 2 is broken: some wrong predictions get 0 or less. Too high and too low must "
            "both push the loss up.",
        ),
        Mistake(
            "steady miss unnoticed",
            lambda: lambda a, p: np.std(a - p),
            "Rule 2 is broken: predictions that are all off by the same amount get 0. Measure "
            "how far the residuals are from zero, not from each other.",
        ),
        Mistake(
            "size ignored",
            lambda: lambda a, p: np.sum(a != p),
            "Rule 3 is broken: when every miss grows, this loss does not. Use the size of each.",
        ),
        Mistake(
            "perfect is not 0",
            lambda: lambda a, p: np.mean(a == p),
            "Rule 1 is broken: perfect predictions must get 0. With a loss, lower is better.",
        ),
        Mistake(
            "not combined",
            lambda: lambda a, p: np.abs(a - p),
            "This is one number for each row. Combine them into a single number.",
        ),
        Mistake(
            "^ for a power",
            lambda: lambda a, p: np.mean((a - p) ^ 2),
            NOT_A_POWER,
        ),
    ],
    takeaway="You have defined what a good fit means. Another loss may prefer another line.",
)


def _line_cases() -> dict[str, tuple[Any, ...]]:
    guesses = [(3, 6), (27.5, -4.25)]
    return {
        name: (*guess, *sample)
        for guess, (name, sample) in zip(guesses, samples().items(), strict=True)
    }


lesson.exercise(
    "line_loss",
    Function(_line_cases, Number(decimals=2)),
    reference=lambda: lambda a, b, x, y: np.mean((y - (a + b * x)) ** 2),
    forms=[lambda: lambda a, b, x, y: np.sum(np.square(a + b * x - y)) / len(x)],
    hints=[
        "The predictions come from the line's formula, with `x` as the feature.",
        "Compare the predictions with `y`: subtract, square each difference, then average.",
    ],
    mistakes=[
        Mistake(
            "sum, not mean",
            lambda: lambda a, b, x, y: np.sum((y - a - b * x) ** 2),
            "This is the sum of the squared residuals. The MSE is their mean.",
        ),
        Mistake(
            "MAE",
            lambda: lambda a, b, x, y: np.mean(np.abs(y - a - b * x)),
            "This is the MAE. The MSE squares each residual instead.",
        ),
        Mistake(
            "RMSE",
            lambda: lambda a, b, x, y: np.sqrt(np.mean((y - a - b * x) ** 2)),
            "This is the square root of the MSE, which is one step too many.",
        ),
        Mistake(
            "mean before square",
            lambda: lambda a, b, x, y: np.mean(y - a - b * x) ** 2,
            "This averages first, so misses cancel. Square inside the brackets of the mean.",
        ),
        Mistake(
            "only the prediction squared",
            lambda: lambda a, b, x, y: np.mean(y - (a + b * x) ** 2),
            "Only the prediction was squared. Put brackets round the whole residual.",
        ),
        Mistake(
            "slope and intercept swapped",
            lambda: lambda a, b, x, y: np.mean((y - b - a * x) ** 2),
            "The line's two numbers have changed places. The slope is the one that multiplies `x`.",
        ),
        Mistake(
            "brackets missing",
            lambda: lambda a, b, x, y: np.mean((y - a + b * x) ** 2),
            "Only the intercept was subtracted. Put brackets round the whole prediction.",
        ),
        Mistake(
            "compared with the feature",
            lambda: lambda a, b, x, y: np.mean((x - a - b * x) ** 2),
            "This compares the predictions with `x`. The actual values are in `y`.",
        ),
        Mistake(
            "^ for a power", lambda: lambda a, b, x, y: np.mean((y - a - b * x) ^ 2), NOT_A_POWER
        ),
        Mistake(
            "the students' data",
            lambda: lambda a, b, x, y: np.mean((SCORES - a - b * HOURS) ** 2),
            "This always scores the six students. Use `x` and `y`, not `hours` and `scores`.",
        ),
        Mistake(
            "always divides by 6",
            lambda: lambda a, b, x, y: np.sum((y - a - b * x) ** 2) / 6,
            "This always divides by 6, but the function must work for any number of rows.",
        ),
    ],
    takeaway="The data stays put, so the loss depends on just two numbers: intercept and slope.",
)

lesson.choice(
    "slanted_valley",
    right="a",
    reasons={
        "a": "A steeper slope lifts every prediction, and a lower intercept brings them back. "
        "That is why one slider at a time makes you zigzag.",
        "b": "The scores rise with the hours. The map's axes are not hours and scores: each spot "
        "on it is a whole line.",
        "c": "The rings close round one spot, so the floor itself slopes gently down to a single "
        "best line.",
        "d": "That is why the lowest MSE is above zero. With six points exactly in line, the "
        "valley would slant just the same.",
    },
)


def _through_the_means(x: Any, y: Any, slope: Any) -> Any:
    return y.mean() - slope * x.mean(), slope


lesson.exercise(
    "fit_by_formula",
    Function(samples, Values(decimals=2)),
    reference=lambda: line,
    forms=[
        lambda: lambda x, y: _through_the_means(x, y, np.cov(x, y)[0, 1] / np.var(x, ddof=1)),
        lambda: lambda x, y: list(np.polyfit(x, y, 1)[::-1].round(2)),
    ],
    # Rounding is allowed, and the intercept's line comes after the slope's.
    also_right=[lambda: lambda x, y: _through_the_means(x, y, line(x, y)[1].round(2))],
    hints=[
        "Start with two arrays: how far each `x` is from its mean, and the same for `y`.",
        "Each Σ is one `np.sum`. Multiply or square inside it, and divide the two sums last.",
    ],
    mistakes=[
        Mistake(
            "slope returned first",
            lambda: lambda x, y: line(x, y)[::-1],
            "Both numbers are right, but in the wrong order. Return the intercept first.",
        ),
        Mistake(
            "means not subtracted",
            lambda: lambda x, y: _through_the_means(x, y, (x @ y) / (x @ x)),
            "The slope uses `x` and `y` as they are. Subtract each one's mean first.",
        ),
        Mistake(
            "divided by the target's spread",
            lambda: lambda x, y: _through_the_means(x, y, line(y, x)[1]),
            "The bottom of the fraction uses `y`. It should add up the squares for `x`.",
        ),
        Mistake(
            "mean over a sum",
            lambda: lambda x, y: _through_the_means(x, y, line(x, y)[1] / len(x)),
            "The top of the fraction is a mean and the bottom a sum. Make both of them sums.",
        ),
        Mistake(
            "cov and var mixed",
            lambda: lambda x, y: _through_the_means(x, y, np.cov(x, y)[0, 1] / np.var(x)),
            "The slope is a little too steep, as when `np.cov` divides by n − 1 and `np.var` by "
            "n. Use two plain sums.",
        ),
        Mistake(
            "plus in the intercept",
            lambda: lambda x, y: (y.mean() + line(x, y)[1] * x.mean(), line(x, y)[1]),
            "The slope is right. In the intercept, slope × mean feature is subtracted, not added.",
        ),
        Mistake(
            "means swapped in the intercept",
            lambda: lambda x, y: _through_the_means(y, x, line(x, y)[1]),
            "The slope is right. In the intercept, the two means have changed places.",
        ),
        Mistake(
            "feature and target swapped",
            lambda: lambda x, y: line(y, x),
            "This line predicts `x` from `y`. The feature is `x`.",
        ),
        Mistake(
            "summed before multiplying",
            lambda: lambda x, y: _through_the_means(x, y, 0.0),
            "The slope comes to zero, because distances from a mean add up to nothing. Multiply "
            "them row by row, inside one sum.",
        ),
        Mistake(
            "summed before squaring",
            lambda: (
                lambda x, y: _through_the_means(
                    x, y, np.sum((x - x.mean()) * y) / np.sum(x - x.mean()) ** 2
                )
            ),
            "The bottom of the fraction comes to zero, because distances from a mean add up to "
            "nothing. Square each one, inside the sum.",
        ),
        Mistake(
            "sums left out",
            lambda: lambda x, y: _through_the_means(x, y, (y - y.mean()) / (x - x.mean())),
            "This has a slope for every row. The top and the bottom of the fraction each need "
            "their own `np.sum`.",
        ),
        Mistake(
            "^ for a power",
            lambda: lambda x, y: (x - x.mean()) ^ 2,
            NOT_A_POWER,
        ),
    ],
    points=2,
    takeaway="That is linear regression, whole. Try `fit_by_formula(hours, scores)`.",
)

lesson.exercise(
    "score_8_hours",
    Number(decimals=1),
    reference=lambda: line(HOURS, SCORES) @ [1, 8],
    hints=[
        "Which of the two numbers is the slope? Look at the first chart: what does an hour add?",
        "The slope goes with the highest power of the feature. Multiply it by the hours, "
        "and add the other number.",
    ],
    mistakes=[
        Mistake(
            "slope and intercept swapped",
            lambda: line(HOURS, SCORES) @ [8, 1],
            "This is far above 100 marks. `np.polyfit` gives the slope first, then the intercept.",
        ),
        Mistake(
            "intercept left out",
            lambda: line(HOURS, SCORES) @ [0, 8],
            "This is only what the hours add. The prediction starts from the intercept.",
        ),
        Mistake(
            "seven hours",
            lambda: line(HOURS, SCORES) @ [1, 7],
            "This is the prediction for 7 hours. She is the seventh student, but revised for 8.",
        ),
        Mistake(
            "added before multiplying",
            lambda: line(HOURS, SCORES) @ [8, 8],
            "Both coefficients were multiplied by the hours. The intercept counts only once.",
        ),
    ],
    takeaway="`polyfit` puts the slope first. Ask of any prediction whether its size makes sense.",
)

lesson.exercise(
    "price_90_m2",
    Number(decimals=1),
    reference=lambda: line(SIZES, PRICES) @ [1, 90],
    hints=[
        "Two steps: fit a line to the four sales, then ask it about the new flat.",
        "You know the size and want the price, so `sizes` is the feature and goes in first.",
    ],
    mistakes=[
        Mistake(
            "feature and target swapped",
            lambda: line(PRICES, SIZES) @ [1, 90],
            "This line predicts the size from the price. The feature goes in first.",
        ),
        Mistake(
            "slope and intercept swapped",
            lambda: line(SIZES, PRICES) @ [90, 1],
            "This is far above every sale. Which of the two coefficients is the slope?",
        ),
        Mistake(
            "intercept left out",
            lambda: line(SIZES, PRICES) @ [0, 90],
            "This is slope × size alone. Add the intercept.",
        ),
        Mistake(
            "the students' line",
            lambda: line(HOURS, SCORES) @ [1, 90],
            "This uses the students' line. Fit a new one to `sizes` and `prices`.",
        ),
        Mistake(
            "coefficients rounded",
            lambda: line(SIZES, PRICES).round(2) @ [1, 90],
            "Nearly: a rounded slope's error is multiplied by 90. Use the coefficients unrounded.",
        ),
        Mistake(
            "neighbours joined",
            lambda: np.interp(90, SIZES, PRICES),
            "This joins the two nearest sales. The least-squares line learns from all four.",
        ),
        Mistake(
            "dollars, not thousands",
            lambda: line(SIZES, PRICES) @ [1000, 90_000],
            "This is in dollars. Leave it in thousands, as `prices` is.",
        ),
        Mistake(
            "average price a square metre",
            lambda: PRICES.mean() / SIZES.mean() * 90,
            "This uses the average price of a square metre, so it has no intercept. Fit a line.",
        ),
    ],
    takeaway="There are sales on both sides of this flat: it is inside the training range.",
)


def _sale_misses() -> Any:
    intercept, slope = line(SIZES, PRICES)
    return PRICES - (intercept + slope * SIZES)


lesson.exercise(
    "four_sales_mae",
    Number(decimals=2),
    reference=lambda: np.abs(_sale_misses()).mean(),
    hints=[
        "You need four predictions, one for each flat in `sizes`, to set against `prices`.",
        "The MAE is the mean size of the residuals, and `np.abs` gives their sizes.",
    ],
    mistakes=[
        Mistake(
            "signs kept",
            lambda: _sale_misses().mean(),
            "The residuals of a least-squares line cancel exactly. Drop their signs before you "
            "average.",
        ),
        Mistake(
            "MSE",
            lambda: (_sale_misses() ** 2).mean(),
            "This is the MSE. The MAE takes each residual's size, and squares nothing.",
        ),
        Mistake(
            "sum, not mean",
            lambda: np.abs(_sale_misses()).sum(),
            "This is the total of the four misses. The MAE is their mean.",
        ),
        Mistake(
            "one prediction for all",
            lambda: np.abs(PRICES - line(SIZES, PRICES) @ [1, 90]).mean(),
            "This compares every sale with the price of the 90 m² flat. Predict each flat from "
            "its own size.",
        ),
        Mistake(
            "the students' line",
            lambda: np.abs(PRICES - np.polyval(line(HOURS, SCORES)[::-1], SIZES)).mean(),
            "This scores the students' line. Use the line that you fitted to the flats.",
        ),
    ],
    takeaway="A close fit, but measured on the same four sales that chose the line.",
)

lesson.written(
    "two_predictions",
    points=3,
    guide="One point each: (1) picks the price, because 90 m² is inside the training range and "
    "8 hours is outside it; (2) says that the MAE was measured on the rows that the line was "
    "fitted to, so it tends to flatter; (3) backs that with evidence or a remedy, such as the "
    "seventh student's miss, how few rows there are, or a test on new rows.",
)

lesson.exercise(
    "design_matrix",
    Function(lambda: {name: (x,) for name, (x, _) in samples().items()}, Table()),
    reference=lambda: lambda x: np.column_stack([np.ones(len(x)), x]),
    forms=[
        lambda: lambda x: [[1, value] for value in x],
        lambda: lambda x: np.vander(x, 2, increasing=True),
    ],
    hints=[
        "You need two columns of the same length. `len(x)` says how long.",
        "Make the ones first. Then put both arrays in one list, and stack that list as columns.",
    ],
    mistakes=[
        Mistake(
            "ones in the second column",
            lambda: lambda x: np.vander(x, 2),
            "The columns have changed places. Put the ones first, so that the intercept is first.",
        ),
        Mistake(
            "rows, not columns",
            lambda: lambda x: np.array([np.ones(len(x)), x]),
            "The matrix is lying on its side. Each example needs a row of its own.",
        ),
        Mistake(
            "zeros, not ones",
            lambda: lambda x: np.column_stack([np.zeros(len(x)), x]),
            "The first column is zeros, which would wipe out the intercept. It needs ones.",
        ),
        Mistake(
            "joined end to end",
            lambda: lambda x: np.hstack([np.ones(len(x)), x]),
            "The ones and `x` are joined end to end. Stand them side by side, as two columns.",
        ),
        Mistake(
            "no column of ones",
            lambda: lambda x: x.reshape(-1, 1),
            "There is a column for the slope, but none for the intercept.",
        ),
        Mistake(
            "always four rows",
            lambda: lambda x: np.column_stack([np.ones(4), x]),
            "The columns differ in length. Make as many ones as `x` has values, however many.",
        ),
        Mistake(
            "x passed to np.ones",
            lambda: lambda x: np.column_stack([np.ones(x), x]),
            "The two columns do not have the same shape. `np.ones` wants the number of rows, not "
            "the array itself.",
        ),
        Mistake(
            "row numbers, not x",
            lambda: lambda x: np.column_stack([np.ones(len(x)), np.arange(len(x))]),
            "The second column counts 0, 1, 2 and so on. It should hold the values of `x`.",
        ),
    ],
    takeaway="To the computer, the intercept is just the coefficient of a column of ones.",
)

lesson.exercise(
    "repair_bill",
    Number(decimals=2),
    reference=lambda: line(MINUTES, BILLS) @ [1, 30],
    starter=lambda: solve(BILLS, MINUTES) @ [30],
    hints=[
        "Print `tariff`. How many coefficients does it hold, and how many does a line have?",
        "Compare `repairs` with `design`. Whatever it lacks, the new repair's row lacks too.",
    ],
    mistakes=[
        Mistake(
            "new row in the wrong order",
            lambda: line(MINUTES, BILLS) @ [30, 1],
            "The fit is right, but the new row must list its values in the order of the columns.",
        ),
        Mistake(
            "intercept left out",
            lambda: line(MINUTES, BILLS) @ [0, 30],
            "The fit is right, but the bill leaves out the intercept. The new row needs its 1.",
        ),
        Mistake(
            "intercept used as the slope",
            lambda: line(MINUTES, BILLS) @ [30, 0],
            "The fit is right, but this is 30 times the intercept. Use both coefficients.",
        ),
        Mistake(
            "feature and target swapped",
            lambda: line(BILLS, MINUTES) @ [1, 30],
            "This predicts the minutes from the bill. The minutes belong in the matrix.",
        ),
    ],
    takeaway="With no column of ones, a line is forced through zero and misses the fixed charge.",
)

lesson.choice(
    "not_linear",
    right="c",
    reasons={
        "a": "It bends, but you can work out x³ before fitting. The columns are 1 and x³.",
        "b": "You can work out log(x) before fitting. The columns are 1 and log(x).",
        "c": "Here q is a power, not a multiplier. You cannot fill in the column without knowing "
        "q already.",
        "d": "Dividing by x is multiplying by 1/x. The columns are x and 1/x, and a model need "
        "not have an intercept.",
    },
)


def _curve(x: Any, y: Any) -> Any:
    return solve(y, np.ones(len(x)), x, x**2)


lesson.exercise(
    "fit_curve",
    Function(samples, Values(decimals=2)),
    reference=lambda: _curve,
    forms=[
        lambda: lambda x, y: tuple(np.polyfit(x, y, 2)[::-1]),
        lambda: lambda x, y: np.polynomial.polynomial.polyfit(x, y, 2),
    ],
    hints=[
        "Three coefficients need three columns. What does each coefficient multiply?",
        "Stack the columns in the order of the model. The solver's first result is what you want.",
    ],
    mistakes=[
        Mistake(
            "highest power first",
            lambda: lambda x, y: _curve(x, y)[::-1],
            "The numbers are right, but backwards, as `np.polyfit` gives them. Start with the "
            "intercept.",
        ),
        Mistake(
            "no column of ones",
            lambda: lambda x, y: solve(y, x, x**2),
            "There are only two coefficients. The intercept needs a column too.",
        ),
        Mistake(
            "no column for x",
            lambda: lambda x, y: line(x**2, y),
            "There are only two coefficients. Keep `x` as a column, beside its square.",
        ),
        Mistake(
            "a straight line",
            lambda: line,
            "This is still a straight line. Give q a column of its own.",
        ),
        Mistake(
            "doubled, not squared",
            lambda: lambda x, y: solve(y, np.ones(len(x)), x, x * 2),
            "The third column is `x` doubled, which adds nothing new. A square is `** 2`.",
        ),
        Mistake(
            "^ for a power", lambda: lambda x, y: solve(y, np.ones(len(x)), x, x ^ 2), NOT_A_POWER
        ),
        Mistake(
            "all four results returned",
            lambda: lambda x, y: np.linalg.lstsq(np.vander(x, 3, increasing=True), y, rcond=None),
            "This is everything that `lstsq` returns. The coefficients are its first item, `[0]`.",
        ),
        Mistake(
            "degree 1",
            lambda: lambda x, y: np.polyfit(x, y, 1),
            "This is still a straight line. A model with a square has degree 2.",
        ),
    ],
    points=2,
    takeaway="One more column and the same solver: a curve is still a linear regression.",
)
