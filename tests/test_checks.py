"""The checks, given what learners give them."""

import datetime
import decimal
import fractions
import random

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from matplotlib.figure import Figure
from sklearn.linear_model import LinearRegression

from checks import check, hint, progress
from checks.authoring import Function, Model, Number, Parts, Plot, Points, Table, Values
from checks.exercise import UNREADABLE, Exercise
from regression_lab.build.execution import execute, verdicts
from regression_lab.notebook.document import read_notebook
from support import COURSE, FIRST, LESSON_NAMES, ROOT, exercises_of, run

EVERY = [exercise for name in LESSON_NAMES for exercise in exercises_of(name).values()]
ROWS = pd.DataFrame({"x": [1.0, 2.0, 4.0], "y": [2.0, 3.0, 7.0]})
LABELLED = pd.Series({"a": 1.234, "b": -5.678, "c": 9.1})


class Hostile:
    def __getattr__(self, name):
        raise SystemExit(name)

    __repr__ = __float__ = __eq__ = __getattr__
    __hash__ = None


LOOPED = []
LOOPED += [LOOPED, LOOPED]
ODD = [
    *(None, "", "7", b"7", True, 1j, 10**400, [], {}, (), {1, 2}, [[1], [2, 3]], [None], LOOPED),
    *(object(), Hostile(), [Hostile()], print, np, int, range(10**12), datetime.date.max),
    *(pd.NA, pd.NaT, pd.DataFrame(), pd.Series([], dtype=float), ROWS.groupby("x"), ROWS.T),
    *(np.zeros((2, 2, 2)), np.array(["z"]), np.broadcast_to(0, (10**5, 10**5)), np.array([])),
    *(LinearRegression(), LinearRegression().fit(ROWS[["x"]], ROWS), np.timedelta64(1, "D")),
]


def verdict(kind, right, answer):
    return Exercise("it", kind, lambda: right).check(answer)


def test_course_is_as_large_as_promised_and_its_names_are_unique():
    names = [exercise.name for exercise in EVERY]
    assert len(names) == len(set(names)) >= 70
    assert sum(len(each.mistakes) for each in EVERY if each.hints) >= 160


@pytest.mark.parametrize("exercise", EVERY, ids=lambda exercise: exercise.name)
def test_odd_objects_get_a_verdict_with_a_reason(exercise, monkeypatch):
    monkeypatch.setattr(exercise, "tries_slips", exercise in EVERY[::8])  # The search is slow.
    returned = [lambda *_, odd=odd: odd for odd in ODD if isinstance(exercise.kind, Function)]
    for at, odd in enumerate([*ODD, *returned]):
        found = exercise.check(odd)
        assert found.state in ("wrong", "blank"), at
        assert found.message and found.mistake != UNREADABLE, (at, found.detail)
    assert exercise.check(...).state == "blank"


@given(st.sampled_from(EVERY), arrays(float, array_shapes(min_dims=0, max_side=7)), st.booleans())
def test_any_array_gets_a_verdict_with_a_reason(exercise, array, from_function):
    found = exercise.check((lambda *_: array) if from_function else array)
    assert found.state == "right" or (found.message and found.mistake != UNREADABLE)


@given(st.floats(-1e6, 1e6), st.integers(0, 4))
def test_a_number_passes_rounded_as_asked_and_fails_one_step_away(right, decimals):
    kind, step = Number(decimals), 10.0**-decimals
    for form in (right, round(right, decimals), decimal.Decimal(right), fractions.Fraction(right)):
        assert verdict(kind, right, form).state == "right"
    assert verdict(kind, right, right + step + abs(right) * 1e-8).state == "wrong"


@given(st.permutations(list(LABELLED.index)))
def test_labels_may_come_in_any_order(order):
    assert verdict(Values(), LABELLED, LABELLED[order]).state == "right"
    moved = pd.Series(LABELLED.to_numpy(), order)
    assert (verdict(Values(), LABELLED, moved).state == "right") == (order == ["a", "b", "c"])


@pytest.mark.parametrize(
    ("kind", "right", "answer", "diagnosis"),
    [
        (Number(2), 6.286, -6.286, "sign flipped"),
        (Number(2), 6.286, 628.6, "wrong scale"),
        (Number(2), 6.286, 6.3, "rounded too far"),
        (Number(2), 6.286, [1, 2], "wrong shape"),
        (Number(2), 6.286, np.nan, "NaN"),
        (Number(), 1, True, "wrong kind of answer"),
        (Values(), LABELLED, LABELLED * 3, "wrong scale"),
        (Values(), LABELLED, LABELLED + 3, "constant offset"),
        (Values(labelled=True), LABELLED, LABELLED.set_axis([5, 6, 7]), "wrong labels"),
        (Table(), ROWS, ROWS[["x"]], "wrong labels"),
        (
            Model(lambda: ROWS),
            LinearRegression().fit(ROWS, ROWS["y"]),
            LinearRegression(),
            "not fitted",
        ),
        (Function(lambda: {"a": (1,), "b": (2,)}), abs, lambda x: print(x), "no return"),
        (Function(lambda: {"a": (1,), "b": (2,)}), abs, lambda x: 1, "always the same result"),
        (Function({"a": (1,)}), abs, lambda: 1, "wrong arguments"),
        (Parts(a=Number(), b=Number()), (1, 2), (2, 1), "parts swapped"),
        (Parts(a=Number(), b=Number()), (1, 2), (1, 2, 3), "wrong number of parts"),
    ],
)
def test_general_diagnoses(kind, right, answer, diagnosis):
    found = verdict(kind, right, answer)
    assert (found.state, found.mistake) == ("wrong", diagnosis)
    assert "6.286" not in found.message


def test_an_unforeseen_wrong_function_is_not_given_another_mistakes_message():
    assert exercises_of(FIRST)["mse"].check(lambda a, p: np.max(a - p)).mistake == "wrong value"


def test_a_chart_is_judged_by_its_points():
    right = Points(ROWS["x"], ROWS["y"])
    figure, (ax, swapped) = plt.subplots(1, 2)
    swapped.scatter(ROWS["y"], ROWS["x"])
    ax.plot(ROWS["x"][2:], ROWS["y"][2:], "o")
    ax.scatter(ROWS["x"][:2], ROWS["y"][:2])
    ax.axhline(0)
    assert verdict(Plot(), right, swapped).mistake == "axes swapped"
    assert verdict(Plot(), right, ax).mistake == "axes not labelled"
    ax.set(xlabel="x", ylabel="y")
    assert {verdict(Plot(), right, form).state for form in (ax, figure, ax.lines[:])} == {"right"}
    plt.close(figure)


@pytest.mark.parametrize(
    ("draw", "diagnosis"),
    [
        (lambda ax: ax.plot(ROWS["x"], ROWS["y"], "o-"), ""),
        (lambda ax: ax.plot(ROWS["x"], ROWS["y"]), "not drawn as points"),
        (lambda ax: (ax.scatter(ROWS["x"], ROWS["y"]), ax.set_ylim(0, 5)), "points out of view"),
        (
            lambda ax: (ax.scatter(ROWS["x"], ROWS["y"]), ax.set(xlabel="cost", ylabel="km run")),
            "labels swapped",
        ),
    ],
)
def test_a_chart_is_judged_as_it_is_seen(draw, diagnosis):
    right, answer = (Figure().subplots() for _ in range(2))
    right.scatter(ROWS["x"], ROWS["y"])
    for ax in (right, answer):
        ax.set(xlabel="Distance run", ylabel="Cost")
    draw(answer)
    assert verdict(Plot(), right, answer).mistake == diagnosis


@given(st.floats(0.5, 30))
def test_a_number_that_no_slip_gives_is_told_no_cause(number):
    found = exercises_of(FIRST)["constant_mae"].check(number + 1e-5 * np.pi)
    assert "what comes out when" not in found.message


def test_a_table_of_very_many_equal_columns_gets_its_verdict():
    wide = pd.DataFrame(np.zeros((1, 20_000)), columns=["x"] * 19_999 + ["y"])
    assert "are repeated: `x`" in verdict(Table(), ROWS[:1], wide).message


def test_a_check_leaves_no_trace(capfd):
    def untidy(history):
        history["tickets"] = np.random.normal() + random.random()
        print("noise")
        plt.figure()

    numbers = iter([7.0])
    before = (random.getstate(), np.random.get_state()[1].tolist(), plt.get_fignums())
    exercise = exercises_of(FIRST)["recent_means"]
    assert exercise.check(untidy).mistake == "no return"
    assert exercises_of(FIRST)["mse_other"].check(numbers).state == "wrong"
    assert before == (random.getstate(), np.random.get_state()[1].tolist(), plt.get_fignums())
    assert (list(numbers), capfd.readouterr().out) == ([7.0], "")
    assert exercise.check(exercise.solve()).state == "right"


def test_plain_text_outside_a_notebook(capsys):
    said = []
    calls = [(check, "mse_other", value) for value in (..., 7**0.5, 7)]
    for call, *arguments in (
        *calls,
        (hint, "mse"),
        (hint, "mse"),
        (check, "mse_othr", 7),
        (progress,),
    ):
        call(*arguments)
        said.append(capsys.readouterr().out)
    openings = [
        "Not answered",
        "Not right",
        "Check passed",
        "Hint 1",
        "Hint 2",
        "No exercise",
        "1 of",
    ]
    assert [text[: len(opening)] for text, opening in zip(said, openings, strict=True)] == openings
    assert exercises_of(FIRST)["mse"].hints[1] not in said[3]
    assert "Did you mean `mse_other`" in said[5]


def test_importing_checks_loads_no_heavy_library():
    code = "import sys, checks; print({'pandas', 'sklearn', 'matplotlib'} & set(sys.modules))"
    assert run("python", "-c", code, cwd=ROOT).strip() == "set()"


def test_setup_cell_runs_twice_and_keeps_progress_and_the_learners_data():
    cells = read_notebook(COURSE.lesson(FIRST).notebook)["cells"]
    setup = next(cell for cell in cells if cell["cell_type"] == "code")
    assert setup["metadata"]["jupyter"]["source_hidden"]
    sources = [
        setup["source"],
        "check('fare_12km', 25.6); open('data/daily_tickets.csv', 'w').write('mine')",
        setup["source"],
        "check('mse_other', 7); check('pattern', '<b>'); solution('mse'); progress()",
        "print(open('data/daily_tickets.csv').read(), sys.modules['checks'].__file__)",
    ]
    ran = execute([{**setup, "id": f"c{at}", "source": code} for at, code in enumerate(sources)])
    assert verdicts(ran) == {"fare_12km": "right", "mse_other": "right", "pattern": "wrong"}
    assert "differs" in ran[2]["outputs"][0]["text"]
    *_, solution, summary = (output["data"]["text/plain"] for output in ran[3]["outputs"])
    assert "residuals**2" in solution
    assert summary.startswith("2 of 16")
    assert ran[4]["outputs"][0]["text"].startswith("mine ")
    assert ".zip" in ran[4]["outputs"][0]["text"]
