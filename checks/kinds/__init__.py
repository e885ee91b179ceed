"""The kinds of answer. Each can observe one, read the observation and compare two readings."""

from checks.kinds.base import Kind, Problem
from checks.kinds.choice import Choice
from checks.kinds.function import Function, Parts
from checks.kinds.model import Model
from checks.kinds.numeric import Number, Values
from checks.kinds.plot import Plot, Points
from checks.kinds.table import Features, Table

__all__ = [
    "Choice",
    "Features",
    "Function",
    "Kind",
    "Model",
    "Number",
    "Parts",
    "Plot",
    "Points",
    "Problem",
    "Table",
    "Values",
]
