"""Make the practice notebook, which carries the whole question bank."""

from pathlib import Path

from regression_lab.build.compose import compose_alone
from regression_lab.build.packing import OPENING, code_of, loading
from regression_lab.build.source import parts_of
from regression_lab.model.course import PRACTICE, Course
from regression_lab.notebook.document import notebook_text

STARTING = """\
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from checks.practice.calls import *
from checks.practice.calls import start
start({titles})"""


def practice_source(course: Course) -> Path:
    return course.root / "solutions" / f"_{PRACTICE}.py"


def practice_text(course: Course) -> str:
    numbered = (each.title.partition(". ") for each in course.built_lessons.values())
    titles = {number: f"{number} ({title})" for number, _, title in numbered if title}
    packed = loading(PRACTICE, code_of("", "kinds", "seeded", "bank", "practice"))
    setup = OPENING + packed + STARTING.format(titles=titles)
    return notebook_text(compose_alone(parts_of(practice_source(course)), setup))
