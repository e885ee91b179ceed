"""What is flagged between classmates, and that an honest class has none of it."""

import random
from types import SimpleNamespace

import pytest

from checks.bank.topic import entries_by_name
from checks.seeded.variant import variant_of
from handins import LESSON, RIGHT
from regression_lab.grading import traits
from regression_lab.model.person import Person
from regression_lab.model.run import OwnQuestion, Run, Score
from regression_lab.records.notices.classmates import Hand
from regression_lab.records.notices.numbers import on_numbers
from regression_lab.records.notices.wording import on_code, on_prose

ESSAY = (
    "I would pick the trend model because over the final weeks it stays close to what arrived, "
    "while both of the others sit well below it, although a sudden change of product may break it."
)
ODD = """def mse(actual, predicted):
    tally = 0
    for truth, hunch in zip(actual, predicted):
        tally += (truth - hunch) * (truth - hunch)
    return tally / len(actual)"""
COMMON = """from sklearn.metrics import mean_squared_error
def mse(actual, predicted):
    return float(mean_squared_error(y_true=np.asarray(actual), y_pred=np.asarray(predicted)))"""


def hand(name, scores, group=""):
    case = SimpleNamespace(counting=SimpleNamespace(group=group))
    return Hand(SimpleNamespace(person=Person(key=name), case=case), Run(scores))


def told(notices):
    return {hand.standing.person.key: notice for hand, notice in notices}


def writing(name, text, group=""):
    return hand(name, [Score("advice", 2, "written", traits=traits.of_prose(text))], group)


def coding(name, source):
    return hand(name, [Score("mse", 1, "right", traits=traits.of_code(source, "", LESSON))])


def test_a_long_passage_is_noticed_through_case_punctuation_and_words_round_it():
    quoted = max((cell.source for cell in LESSON.cells if cell.role == "text"), key=len)
    hands = [
        writing("ann", ESSAY),
        writing("bo", f"In my view,\n{ESSAY.upper().replace(',', ';')} That is all."),
        writing("cy", ESSAY[:90] + " and here I go on in quite other words" * 3),
        *(writing(name, quoted) for name in ("di", "ed")),
        *(writing(name, ESSAY[::-1], group="one team") for name in ("flo", "gus")),
    ]
    notices = told(on_prose(hands, LESSON))
    assert notices.keys() == {"ann", "bo"}
    assert 'in common with bo: "i would pick the trend model' in notices["ann"]


def test_only_code_with_words_of_its_own_is_noticed():
    hands = [
        coding("ann", ODD),
        coding("bo", ODD.replace(" - ", "-") + "\n\n# done"),
        *(coding(name, RIGHT["mse"]) for name in ("cy", "di")),
        *(coding(name, COMMON) for name in ("ed", "flo")),
    ]
    notices = told(on_code(hands))
    assert notices.keys() == {"ann", "bo"}
    assert "tally" in notices["bo"]


def test_code_that_much_of_a_class_has_is_not_unusual():
    assert told(on_code([coding(f"s{number}", ODD) for number in range(8)])) == {}


@pytest.fixture(scope="module")
def keys():
    """Each student's right answers to five of the bank's calculations."""
    names = ("size_of_misses", "held_out_r2", "delivered_coverage", "slope_limit", "mae_bound")
    entries = [entries_by_name()[name] for name in names]
    return [
        {e.name: variant_of(e.function, str(n)).exercise.expected["values"][0] for e in entries}
        for n in range(200)
    ]


def answering(number, key, given):
    scores = [
        Score(
            name,
            1,
            "wrong" if name in given else "right",
            own=OwnQuestion("", "", [value], [key[name]], 0.0051),
            has_cause=False,
        )
        for name, value in (key | given).items()
    ]
    return hand(f"s{number}", scores)


def honest_class(keys, seed):
    """A third of the answers are near misses, typed to two decimals or fewer, or computed."""
    chance = random.Random(seed)
    return [
        answering(
            number,
            key,
            {
                name: round(right * chance.uniform(0.5, 1.5), chance.choice([0, 1, 2, 2, 2, 12]))
                for name, right in key.items()
                if chance.random() < 0.33
            },
        )
        for number, key in enumerate(keys)
    ]


@pytest.mark.xdist_group("notices")
def test_honest_classes_of_200_have_no_notice(keys):
    assert [told(on_numbers(honest_class(keys, seed))) for seed in range(30)] == [{}] * 30


@pytest.mark.xdist_group("notices")
def test_a_share_with_long_digits_is_no_evidence(keys):
    share = next(v for key in keys[1:] if len(str(v := key["delivered_coverage"])) > 12)
    hands = [answering(number, key, {}) for number, key in enumerate(keys)]
    hands[0] = answering(0, keys[0], {"delivered_coverage": share})
    assert told(on_numbers(hands)) == {}


@pytest.mark.xdist_group("notices")
def test_copied_numbers_are_noticed_among_200(keys):
    hands, first = honest_class(keys, 0), "slope_limit"
    hands[1] = answering(1, keys[1], {name: round(value, 2) for name, value in keys[0].items()})
    hands[2] = answering(2, keys[2], {first: keys[9][first]})
    notices = told(on_numbers(hands))
    assert notices.keys() == {"s1", "s2"}
    assert "those of s0" in notices["s1"]
    assert f"those of s9: {first}" in notices["s2"]
