"""Make up a class: distinct hand-ins with a mix of right, wrong and blank answers."""

import ast
import copy
import random
from collections.abc import Iterator
from functools import cache

from checks.lesson import Lesson
from checks.seeded import Homework
from regression_lab.model.assignment import Assignment
from regression_lab.notebook import markers
from regression_lab.notebook.document import Notebook, read_notebook

ESSAYS = [
    "I would use the last model, since its test error is lowest. It may fail if things change.",
    "It misses by a little on average, but we tested it on few rows, so I would watch it.",
]


@cache
def worked_answers(lesson: Assignment) -> dict[str, str]:
    return {name: lesson.model_answers[name] for name in lesson.starters}


def own_answers(lesson: Assignment, student: str) -> dict[str, str]:
    """The worked answers for this student's numbers, in homework."""
    checks = _checks(lesson)
    variants = checks.for_student(student).variants if isinstance(checks, Homework) else {}
    own = {name: variant.exercise.bench.solution for name, variant in variants.items()}
    return worked_answers(lesson) | own


def answered(lesson: Assignment, answers: dict[str, str]) -> Notebook:
    """The learner notebook with these answers typed in, by exercise, and for `student_id`."""
    notebook = copy.deepcopy(_learner(lesson))
    for cell in notebook["cells"]:
        if (match := markers.ANSWER.match(cell["source"])) and match[1] in answers:
            cell["source"] = f"{match[0]}\n{answers[match[1]]}"
        elif (match := markers.WRITTEN.match(cell["source"])) and match[1] in answers:
            cell["source"] = f"{match[0]}\n\n{answers[match[1]]}"
        elif cell["source"] == markers.ID_CELL:
            cell["source"] = answers.get(markers.ID_NAME, markers.ID_CELL)
    return notebook


def made_up_class(lesson: Assignment, size: int, seed: int) -> Iterator[tuple[str, Notebook]]:
    """About 70% of answers are right, 20% have a slip, and 10% are left blank."""
    chance = random.Random(seed)
    written = [
        match[1]
        for cell in _learner(lesson)["cells"]
        if (match := markers.WRITTEN.match(cell["source"]))
    ]
    for number in range(size):
        answers = {name: chance.choice(ESSAYS) for name in written if chance.random() < 0.9}
        student = f"student{number:04}"
        answers[markers.ID_NAME] = f'{markers.ID_NAME} = "{student}"'
        for name, right in own_answers(lesson, student).items():
            if (luck := chance.random()) < 0.9:
                code = right if luck < 0.7 else with_a_slip(right, chance)
                # No two students share a cell, so that no cache can flatter the timing.
                answers[name] = f"{code}\n# attempt {number}"
        yield student, answered(lesson, answers)


@cache
def _checks(lesson: Assignment) -> Lesson:
    return lesson.load()


@cache
def _learner(lesson: Assignment) -> Notebook:
    return read_notebook(lesson.notebook)


def with_a_slip(code: str, chance: random.Random) -> str:
    """Change one operator, method, table or constant."""
    tree = ast.parse(code)
    operators = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Add, ast.Div: ast.Mult}
    words = {"mean": "sum", "tail": "head", "train": "test", "test": "train", "abs": "copy"}
    slips: list[tuple[ast.AST, str, object]] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.BinOp) and type(node.op) in operators:
            slips.append((node, "op", operators[type(node.op)]()))
        elif isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Lt):
            slips.append((node, "ops", [ast.LtE(), *node.ops[1:]]))
        elif isinstance(node, ast.Attribute) and node.attr in words:
            slips.append((node, "attr", words[node.attr]))
        elif isinstance(node, ast.Name) and node.id in ("train", "test"):
            slips.append((node, "id", words[node.id]))
        elif isinstance(node, ast.Constant) and node.value in ("a", "b", "c", "d"):
            slips.append((node, "value", chance.choice("abcd".replace(str(node.value), ""))))
    if not slips:
        return code.replace("[[", "[", 1).replace("]]", "]", 1)
    setattr(*chance.choice(slips))
    return ast.unparse(tree)
