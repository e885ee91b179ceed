"""Each notebook runs in a real kernel, alone in an empty folder, on old and new libraries."""

import copy

import pytest

from regression_lab.build.execution import run_solution
from regression_lab.build.notebooks import Notebooks
from regression_lab.notebook import markers
from support import COURSE, LESSON_NAMES, ROOT, run

PROVE = """
from regression_lab.model.course import Course
from regression_lab.build.proving import faults_of
for lesson in Course.built_in().lessons:
    for exercise in lesson.load().exercises.values():
        print(*faults_of(exercise), end="")
"""


def blank_and_then_solved(notebooks):
    """One kernel does for both, since the build lets no cell read what an answer sets."""
    cells, learners = [], notebooks.learner["cells"]
    for at, cell in enumerate(notebooks.solution["cells"]):
        if markers.ANSWER.match(cell["source"]):
            untouched = copy.deepcopy(learners[at : at + 2])
            cells += [{**each, "id": f"blank-{each['id']}", "metadata": {}} for each in untouched]
        cells.append(cell)
    return {**notebooks.solution, "cells": cells}


@pytest.mark.parametrize("name", LESSON_NAMES)
def test_each_exercise_is_blank_then_passes_and_the_prose_is_proved(name, python):
    notebooks = Notebooks(COURSE.lesson(name))
    ran = run_solution(blank_and_then_solved(notebooks), notebooks.parts, python)
    outputs = (output for cell in ran.notebook["cells"] for output in cell.get("outputs", []))
    notes = filter(None, (each.get("metadata", {}).get("regression_lab") for each in outputs))
    assert [note["state"] for note in notes] == ["blank", "right"] * len(notebooks.lesson.exercises)
    assert ran.unlabelled_charts == []


def test_mistakes_draw_their_messages_on_colab_too(colab_python):
    assert run(colab_python, "-c", PROVE, cwd=ROOT) == ""
