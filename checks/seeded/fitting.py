"""Least squares for posing a question, since statsmodels takes too long to load for that."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from checks.kinds.comparison import Floats


@dataclass(frozen=True)
class Fit:
    """The intercept comes first in `weights` and in their standard `errors`."""

    features: list[str]
    weights: Floats
    errors: Floats
    predicted: Floats
    residuals: Floats

    def summary(self) -> Any:
        """The table of weights, with statsmodels' headings, to three decimals."""
        from scipy.special import stdtr, stdtrit

        freedom, t = len(self.residuals) - len(self.weights), self.weights / self.errors
        margin = stdtrit(freedom, 0.975) * self.errors
        columns = {
            "coef": self.weights,
            "std err": self.errors,
            "t": t,
            "P>|t|": 2 * stdtr(freedom, -np.abs(t)),
            "[0.025": self.weights - margin,
            "0.975]": self.weights + margin,
        }
        return pd.DataFrame(columns, index=["Intercept", *self.features]).round(3) + 0.0


def fit(table: Any, target: object, *features: object) -> Fit:
    """Each column is given by its name, or as a story's measure."""
    names = list(map(str, features))
    y = table[str(target)].to_numpy(dtype=float)
    design = np.column_stack([np.ones(len(y)), *(table[n].to_numpy(dtype=float) for n in names)])
    inverse = np.linalg.pinv(design)
    weights = inverse @ y
    residuals = y - design @ weights
    variance = residuals @ residuals / max(len(y) - len(weights), 1)
    errors = np.sqrt(variance * (inverse**2).sum(axis=1))
    return Fit(names, weights, errors, y - residuals, residuals)
