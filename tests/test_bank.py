"""Every question of the bank, over many seeds. BANK_SEEDS=1000 tries more."""

import os
from collections import Counter

import pytest

from checks.bank.topic import NAMES, entries_in
from checks.question import Question
from checks.seeded.variant import variant_of
from regression_lab.build.variants import faults_over

SEEDS = [f"seed {number}" for number in range(int(os.environ.get("BANK_SEEDS", 12)))]
each_question = pytest.mark.parametrize("entry", entries_in(), ids=lambda e: f"{e.topic}-{e.name}")


@each_question
def test_the_solution_passes_and_each_mistake_is_named(entry):
    in_homework = faults_over(entry.function, SEEDS[::2], table="table_7")
    in_practice = faults_over(entry.function, SEEDS[1::2], answer="answer")
    assert [*in_homework, *in_practice] == []


@each_question
def test_it_varies_and_has_help(entry):
    variants = [variant_of(entry.function, f"seed {number}") for number in range(24)]
    assert len({each.posed.text for each in variants}) >= 8
    for variant in variants:
        exercise, table = variant.exercise, variant.posed.table
        assert len(exercise.hints) >= 2
        assert len(exercise.mistakes) >= 2 or variant.posed.pick_all
        assert exercise.takeaway
        assert table is None or "`table`" in variant.posed.text
    if isinstance(variants[0].exercise, Question):
        right = Counter(tuple(each.exercise.right) for each in variants)
        assert len(right) >= 3
        worded = {each.posed.options[each.exercise.right[0]] for each in variants}
        assert len(worded) >= 2, "The right option must not merely move."


def test_every_lesson_has_five_questions_to_close_it():
    entries = entries_in()
    assert {lesson for lesson, n in Counter(e.lesson for e in entries).items() if n >= 5} == set(
        range(1, 14)
    )
    assert len({entry.name for entry in entries}) == len(entries) >= 60
    assert {entry.topic for entry in entries} == set(NAMES)
