"""What the questions of several topics use. A homework gets its own copy of what it needs."""

from typing import Any

import numpy as np

from checks.seeded import Draw


def smallest_gap(values: Any) -> Any:
    """Between any two. It keeps an answer clear of what each mistake gives."""
    return np.diff(np.sort(values)).min()


def calm_noise(q: Draw, size: int, reach: float = 1) -> Any:
    """Never larger than twice `reach`, so that no stray value can pass for an outlier."""
    return q.uniform(-reach, reach, size) + q.uniform(-reach, reach, size)


def left_by_a_line(x: Any, y: Any) -> Any:
    return y - np.polyval(np.polyfit(x, y, 1), x)
