"""Write a homework's two source files from the bank."""

import ast
import inspect
import re
import secrets
import sys
from collections import defaultdict
from collections.abc import Iterator

from checks.bank import shared
from checks.bank.topic import NAMES, ChoiceError, Entry, entries_in, spread
from checks.seeded.chance import Chance
from regression_lab.build.excerpts import Module, Statement
from regression_lab.errors import LabError
from regression_lab.model.assignment import Assignment

USUAL_COUNT = 10
CHECKED = (
    "The check says whether you are right, and what slipped if not. You may try again, and "
    '`hint("name")` gives a hint.'
)
UNCHECKED = (
    "This is an exam, so the check only says whether your answer has a form that can be marked. "
    "It does not say whether it is right."
)
OPENING = """\
# %% [markdown]
# # {title}
#
# Your questions have their own stories and numbers, which are made from your student id.
#
# 1. Run the setup cell. Type your id in the cell below it, and run that too.
# 2. Run a question's first cell to see it. Answer in the next one, then run the check.
# 3. Save, and hand in this notebook as an .ipynb file, with your id still in it.
#
# {checks}

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

use_chart_style()
"""
QUESTION = """
# %% [markdown]
# ## Question {number}. {entry.title}

# %% question="{entry.name}"
"""
CLOSING = """
# %%
progress()
"""


def homework_sources(
    assignment: Assignment, topics: list[str], count: int | None, exam: bool
) -> tuple[str, str]:
    """Its text, and its checks. The questions are copied, so a later bank cannot change them."""
    try:
        offered = entries_in(topics or NAMES)
    except ChoiceError as error:
        raise LabError(error) from error
    if count and count > len(offered):
        raise LabError(
            f"The bank has only {len(offered)} questions on that. Ask for fewer, or add a topic."
        )
    secret = secrets.token_hex(8)
    entries = _chosen(offered, count or USUAL_COUNT, assignment, Chance(secret))
    title = assignment.name.replace("_", " ").capitalize()
    text = OPENING.format(title=title, checks=UNCHECKED if exam else CHECKED)
    text += "".join(QUESTION.format(number=n, entry=entry) for n, entry in enumerate(entries, 1))
    return text + CLOSING, _checks(entries, f'Homework(secret="{secret}", exam={exam})')


def _chosen(
    offered: list[Entry], count: int, assignment: Assignment, chance: Chance
) -> list[Entry]:
    """Students can unpack the solutions from earlier homework, so its questions come last."""
    sources = (each.source.read_text("utf-8-sig") for each in assignment.course.lessons)
    used = {name for source in sources for name in re.findall(r'question="(\w+)"', source)}
    fresh = spread([each for each in offered if each.name not in used], count, chance)
    again = spread([each for each in offered if each.name in used], count - len(fresh), chance)
    if again:
        names = ", ".join(each.name for each in again)
        print(f"These were set before, and come again with new numbers: {names}.")
    return sorted([*fresh, *again], key=offered.index)


def _checks(entries: list[Entry], lesson: str) -> str:
    needed: dict[str, Statement] = {}
    questions = []
    for number, entry in enumerate(entries, 1):
        topic = sys.modules[entry.function.__module__]
        module = Module(inspect.getsource(shared) + inspect.getsource(topic))
        function = module.function(entry.name)
        needed |= {each.text: each for each in module.needed_by([function], but=())}
        questions.append(f'@lesson.question(table="table_{number}", points=1)\n{function.text}')
    imports = [s.node for s in needed.values() if isinstance(s.node, ast.Import | ast.ImportFrom)]
    helpers = [text for text, each in needed.items() if each.node not in imports]
    warning = "# Each student's numbers come from this secret. Leave it once the work is out."
    opening = "\n".join([*_imports(imports), "", warning, f"lesson = {lesson}"])
    return "\n\n\n".join([opening, *helpers, *questions]) + "\n"


def _imports(nodes: list[ast.Import | ast.ImportFrom]) -> Iterator[str]:
    plain = {ast.unparse(node) for node in nodes if isinstance(node, ast.Import)}
    by_module: defaultdict[str, set[str]] = defaultdict(set, {"checks.seeded": {"Homework"}})
    for node in (each for each in nodes if isinstance(each, ast.ImportFrom)):
        by_module[node.module or ""].update(map(ast.unparse, node.names))
    by_module.pop(shared.__name__, None)  # A homework does not carry the bank.
    yield from sorted(plain)
    for module, names in sorted(by_module.items()):
        yield f"from {module} import {', '.join(sorted(names))}"
