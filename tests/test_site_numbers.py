"""A typed number gets from the page's own script just what the real check says of it."""

import json
import random

import pytest

from checks.exercise import Exercise
from checks.kinds import Number
from checks.mistakes import Mistake
from regression_lab.site.reading import THEME
from regression_lab.site.verdicts import number_ranges, reply_to
from support import COURSE, run

pytestmark = pytest.mark.xdist_group("site")

# Between them: whole numbers, a negative, a second right answer, and a starter with a bug.
SAMPLED = {
    "4": ["square_metre_weight", "twin_weight"],
    "7": ["rise_per_year"],
    "1": ["yearly_growth"],
}
TYPED = {
    25.6: ["25.6", " 25.6 ", "25,6", "+25.60", "2.56e1", "025.6"],
    -0.42: ["-0.42", "−0.42", "− 0,42", "–.42", "-,42", "-0,420"],
    41376: ["41376", "41 376", "41\u202f376", "41'376", "41376.", "41,376.0", "41.376,00"],
    1234567.5: ["1,234,567.5", "1.234.567,5", "1 234 567,5"],
    1234567: ["1,234,567", "1.234.567"],
    2.691: ["2.691", "2,6910"],
}
REFUSED = {
    "Is that 2691 or 2.691?": ["2,691"],
    "Is that -41376 or -41.376?": ["−41,376"],
    "Type a number first": ["", "  "],
    "just one number": ["abc", "4 + 1.8", "1/2", "5²", "44%", "$5", "NaN", "0x10", "-", ".", "<b>"],
    "unusual way": ["1,2,3", "25 6", "1.2.3", "12,34.5", "1,234,5", "25, 6"],
    "too large": ["1e999"],
}


def in_the_page(folder, expression, given):
    script = (THEME / "static/exercises.js").read_text("utf-8")
    (folder / "page.js").write_text(
        f"const document = {{ addEventListener() {{}} }}, given = {json.dumps(given)};\n"
        f"{script}\nconsole.log(JSON.stringify({expression}));",
        "utf-8",
    )
    return json.loads(run("node", folder / "page.js"))


def made_up(right, decimals):
    mistakes = [
        Mistake("near", lambda: right + 0.004, "Near."),
        Mistake("far", lambda: 7.0, "Far."),
    ]
    return Exercise("x", Number(decimals), lambda: right, mistakes=mistakes, takeaway="Yes.")


def likely_numbers(exercise, count):
    """Results of the solution, its mistakes and slips: scaled, nudged and rounded as people do."""
    chance = random.Random(exercise.name)
    ways = [*exercise.other_right, *(way for each in exercise.ways.values() for way in each)]
    seen = [*map(exercise.observed, ways), *(each for _, each in exercise.slips)]
    right = exercise.expected["values"][0]
    others = [each["values"][0] for each in seen if len(each.get("values", ())) == 1]
    others = [value for value in others if isinstance(value, float) and abs(value) < 1e12]
    unit = 10.0 ** -(exercise.kind.decimals or 0)
    for _ in range(count):
        scale = chance.choice([1, 1, 1, 1, -1, 10, 100, 1000, 0.1, 0.01, 0.001])
        value = chance.choice([right * scale, chance.choice(others)])
        value += chance.choice(
            [0, 0, 0, chance.uniform(-unit, unit), value * chance.gauss(0, 0.02)]
        )
        yield f"{value:.{chance.choice([0, 1, 2, 2, 3, 3, 4, 5, 6, 9])}f}"


def disagreements(exercises, count, folder):
    asked = [
        (number_ranges(each)._asdict(), list(likely_numbers(each, count))) for each in exercises
    ]
    look_up = "given.map(([ranges, typed]) => typed.map((each) => replyToNumber(ranges, each)))"
    shown = in_the_page(folder, look_up, asked)
    compared = [
        (exercise.name, text, tuple(reply), reply_to(exercise, float(text)))
        for exercise, (_, typed), replies in zip(exercises, asked, shown, strict=True)
        for text, reply in zip(typed, replies, strict=True)
    ]
    return [each for each in compared if each[2] != each[3]], {each[3] for each in compared}


def test_the_page_and_the_check_agree_on_seeded_numbers(tmp_path):
    exercises = [made_up(-1234.5678, None), made_up(0.0123, 2), made_up(0.0, 1), made_up(2e9, 0)]
    for lesson, names in SAMPLED.items():
        exercises += map(COURSE.lesson(lesson).load().exercises.get, names)
    differing, replies = disagreements(exercises, 30, tmp_path)
    assert differing == []
    said = " ".join(reply.title + reply.html for reply in replies)
    for sort in ("passed", "too high", "too low", "times too", "sign is", "too far", "comes out"):
        assert sort in said


def test_a_rule_gets_no_table():
    whole = Exercise("x", Number(), lambda: 2.0, rule=lambda x: "Not whole." if x % 1 else None)
    assert number_ranges(whole) is None


def test_a_number_is_read_as_people_type_it_or_else_they_are_told_why_not(tmp_path):
    texts = [text for group in (*TYPED.values(), *REFUSED.values()) for text in group]
    read = dict(zip(texts, in_the_page(tmp_path, "given.map(readNumber)", texts), strict=True))
    for number, group in TYPED.items():
        assert {text: read[text] for text in group} == dict.fromkeys(group, number)
    for reason, group in REFUSED.items():
        assert [text for text in group if reason not in str(read[text])] == []
