"""A setting with its units chosen, a true line, and rows that scatter round it."""

from typing import Any

import numpy as np
import pandas as pd

from checks.seeded.chance import Chance
from checks.seeded.settings import SETTINGS, Measure


class Story:
    """`y` depends on `x` strongly, on `z` less, and a little on the `group`."""

    def __init__(self, chance: Chance) -> None:
        self._chance = chance
        setting = chance.pick(SETTINGS)
        self.row, self.rows, self.opening = setting.row, setting.rows, setting.opening
        self.x, self.z, self.y = chance.pick(setting.x), setting.z, chance.pick(setting.y)
        self.group, self.levels = setting.group, setting.levels
        span, (x_sign, z_sign) = _span(self.y), setting.signs
        self.slope = _short(x_sign * chance.number(0.45, 0.7, 3) * span / _span(self.x))
        self.z_slope = _short(z_sign * chance.number(0.15, 0.25, 3) * span / _span(self.z))
        self.intercept = _short(_middle(self.y) - self.slope * _middle(self.x))
        self.scatter = _short(chance.number(0.04, 0.07, 3) * span)
        shifts = chance.shuffled([-1.0, 0.0, 1.0]) * np.full(3, chance.number(0.07, 0.12, 3) * span)
        self.shifts = dict(zip(self.levels, map(_short, shifts), strict=True))

    def line(self, x: Any) -> Any:
        return self.intercept + self.slope * x

    def column(self, measure: Measure, size: int) -> Any:
        return measure.rounded(self._chance.uniform(measure.low, measure.high, size))

    def table(self, size: int, z: bool = False, group: bool = False, noise: float = 1) -> Any:
        """The columns `x` and `y`, and the others if asked for. `noise` scales the scatter."""
        columns = {self.x.column: self.column(self.x, size)}
        y = self.line(columns[self.x.column]) + self._chance.normal(size, noise * self.scatter)
        if z:
            columns[self.z.column] = self.column(self.z, size)
            y += self.z_slope * (columns[self.z.column] - _middle(self.z))
        if group:
            columns[self.group] = self._chance.shuffled((self.levels * size)[:size])
            y += [self.shifts[level] for level in columns[self.group]]
        self._chance.require(y.min() > 0.3 * self.y.low)
        return pd.DataFrame({**columns, self.y.column: self.y.rounded(y)})

    def about(self, table: Any) -> str:
        """The opening, and what those of the table's columns that are the story's hold."""
        measures = [each for each in (self.x, self.z, self.y) if each.column in table]
        facts = [f"`{each}` is the {each.words} in {each.unit}" for each in measures]
        if self.group in table:
            facts.insert(-1, "`{}` is {}, {} or {}".format(self.group, *self.levels))
        listed = ", ".join(facts[:-1]) + ", and " * (len(facts) > 1) + "".join(facts[-1:])
        return f"{self.opening} `table` has {len(table)} {self.rows}{': ' * bool(facts)}{listed}."


def _span(measure: Measure) -> float:
    return measure.high - measure.low


def _middle(measure: Measure) -> float:
    return (measure.low + measure.high) / 2


def _short(value: float) -> float:
    """To three digits, so that a question can print it."""
    return float(f"{value:.3g}")
