"""Every question of the bank, over many seeds. BANK_SEEDS=1000 tries more."""

import inspect
import json
import os
import re
import sys
from collections import Counter
from functools import cache

import pytest

from checks.bank.topic import NAMES, entries_in
from checks.question import Question
from checks.seeded.variant import variant_of
from regression_lab.build.excerpts import Module
from regression_lab.build.homework import homework_sources
from regression_lab.build.scaffold import vacant_lesson
from regression_lab.build.variants import faults_over
from regression_lab.files import digest_of
from support import LESSON_NAMES, ROOT, exercises_of, run

SEEDS = [f"seed {number}" for number in range(int(os.environ.get("BANK_SEEDS", 8)))]
DRAWN = """
import json
from checks.bank.topic import entries_in
from checks.seeded.variant import variant_of
from regression_lab.build.variants import faults_over
drawn = {}
for entry in entries_in():
    assert not (faults := list(faults_over(entry.function, ["0"]))), faults
    variants = [variant_of(entry.function, str(seed)) for seed in range(6)]
    drawn[entry.name] = [(v.posed.digest + v.posed.text, v.exercise.expected) for v in variants]
print(json.dumps(drawn))
"""
each_question = pytest.mark.parametrize("entry", entries_in(), ids=lambda e: f"{e.topic}-{e.name}")
drawn_once = cache(variant_of)


@each_question
def test_the_solution_passes_and_each_mistake_is_named(entry):
    in_homework = faults_over(entry.function, SEEDS[::2], table="table_7")
    in_practice = faults_over(entry.function, SEEDS[1::2], answer="answer")
    assert [*in_homework, *in_practice] == []


@each_question
def test_it_varies_and_has_help(entry):
    variants = [drawn_once(entry.function, str(seed)) for seed in range(24)]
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


def test_homework_copies_all_that_a_question_needs_from_the_bank(tmp_path):
    _, checks = homework_sources(vacant_lesson(tmp_path, "all"), [], len(entries_in()), exam=False)
    assert "checks.bank" not in checks
    exec(checks, copies := {})
    for entry in entries_in():
        copy = variant_of(copies[entry.name], "0")
        assert copy.posed.digest == drawn_once(entry.function, "0").posed.digest, entry.name


def test_every_lesson_has_five_questions_to_close_it():
    entries = entries_in()
    assert {lesson for lesson, n in Counter(e.lesson for e in entries).items() if n >= 5} == set(
        range(1, 14)
    )
    assert len({entry.name for entry in entries}) == len(entries) >= 60
    assert not {e.name for e in entries} & {n for each in LESSON_NAMES for n in exercises_of(each)}
    page = (ROOT / "docs/homework.md").read_text("utf-8")
    listed = re.findall(r"\| `(\w+)` \| [\d, ]+ \| (\d+) \|", page)
    assert listed == [(name, str(len(entries_in([name])))) for name in NAMES]


@cache
def module_named(name):
    return Module(inspect.getsource(sys.modules[name]))


@each_question
def test_the_half_that_an_exam_gets_does_not_hold_the_solution(entry):
    module = module_named(entry.function.__module__)
    half = module.as_far_as_ask(entry.name)
    kept = "\n".join(each.text for each in (half, *module.needed_by([half], but=["topic"])))
    solution = drawn_once(entry.function, "1").exercise.bench.solution
    assert not all(line.strip() in kept for line in solution.splitlines())
    assert "Mistake(" not in kept


def test_a_seed_gives_the_same_question_on_colabs_libraries(colab_python):
    there = json.loads(run(colab_python, "-c", DRAWN, cwd=ROOT))
    for entry in entries_in():
        for seed, (digest, expected) in enumerate(there[entry.name]):
            here = drawn_once(entry.function, str(seed))
            assert here.posed.digest + here.posed.text == digest, entry.name
            assert here.exercise.judge(expected).state == "right", entry.name


def a_choice(q):
    q.require(q.number(0, 1) > 0.8)
    s = q.story()
    table = s.table(3, z=True, group=True)
    q.ask(s.about(table), table, options={word: word for word in ("one", "two", "three")})
    q.choice("one", dict.fromkeys(("one", "two", "three"), "Because."))


def test_homework_that_is_out_keeps_its_numbers():
    """Its questions are copies, but they draw on our code. So this digest may never change."""
    drawn = (variant_of(a_choice, str(seed)).posed.digest for seed in range(150))
    assert digest_of("".join(drawn)) == "b4cc7fc191fab5c38424b8169a4d152f"
