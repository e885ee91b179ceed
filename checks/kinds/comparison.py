"""Line up two sets of numbers, and say how they differ without giving the right ones away."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from checks.kinds.base import Problem, listed
from checks.plain import Observation

Floats = NDArray[np.float64]


def as_numbers(values: list[Any]) -> Floats:
    if str in set(map(type, values)):
        raise Problem("wrong kind of answer", "There is text or a date here in place of a number.")
    return np.array(values, dtype=float)


def row_order(seen: Observation, like: Observation, labelled: bool) -> list[int] | slice:
    """How to put the rows in the order of `like`: by label where both have the same ones."""
    rows, wanted_rows = (side["shape"][0] if side["shape"] else 1 for side in (seen, like))
    if rows != wanted_rows:
        amount = "fewer" if rows > wanted_rows else "more"
        unit = "row" if len(like["shape"]) > 1 else "value"
        counted = f"one {unit}" if rows == 1 else f"{rows} {unit}s"
        raise Problem("wrong shape", f"This has {counted}, but the task asks for {amount}.")
    labels, wanted = seen["labels"], like["labels"]
    if not labels or not wanted or labels == wanted:
        return slice(None)
    position = {label: row for row, label in enumerate(labels)}
    if len(position) == rows and position.keys() == set(wanted):
        return [position[label] for label in wanted]
    if labelled and labels != [str(row) for row in range(rows)]:
        raise Problem(
            "wrong labels",
            f"The labels are {listed(labels)}, which are not the ones that the task asks for.",
        )
    return slice(None)


def require_finite(got: Floats, wanted: Floats | None) -> None:
    unexpected = ~np.isfinite(got) if wanted is None else ~np.isfinite(got) & np.isfinite(wanted)
    if np.isnan(got[unexpected]).any():
        raise Problem(
            "NaN",
            "There is a NaN (not a number) here. Look for missing values, or for arithmetic on "
            "two Series whose row labels differ.",
        )
    if unexpected.any():
        raise Problem("infinity", "There is an infinity here. Look for a division by zero.")


def close(got: Floats, wanted: Floats, decimals: int | None) -> bool:
    # 0.51 and not 0.5, so that a value on a rounding edge may be rounded either way.
    rounding = 0.0 if decimals is None else 0.51 * 10.0**-decimals
    noise = 1e-9 * (1 + np.abs(wanted[np.isfinite(wanted)]).max(initial=0))
    relative = 1e-6 if decimals is None else 0.0
    return bool(np.allclose(got, wanted, rtol=relative, atol=rounding + noise, equal_nan=True))


def require_close(got: Floats, wanted: Floats, decimals: int | None) -> None:
    with np.errstate(all="ignore"):
        if not close(got, wanted, decimals):
            raise _diagnose(got, wanted, decimals)


def _diagnose(got: Floats, wanted: Floats, decimals: int | None) -> Problem:
    if close(-got, wanted, decimals):
        return Problem(
            "sign flipped", "The sign is the wrong way round. Check the order of a subtraction."
        )
    coarser = range(6 if decimals is None else decimals)
    if got.any() and any(close(got, wanted.round(places), None) for places in coarser):
        keep = "Do not round it" if decimals is None else f"Keep {decimals} or more decimals"
        return Problem("rounded too far", f"This is close, but rounded too far. {keep}.")
    powers = (10.0**power for power in (-3, -2, -1, 1, 2, 3))
    if got.any() and any(close(got / max(p, 1), wanted * min(p, 1), decimals) for p in powers):
        return Problem("wrong scale", "This is off by a power of ten. Check the units.")
    if got.size == 1:
        return Problem("wrong value", "This is not the number that the task asks for.")
    if close(np.sort(got), np.sort(wanted), decimals):
        return Problem("wrong order", "These are the right values in the wrong order.")
    if got.size > 2 and close(got - np.mean(got - wanted), wanted, decimals):
        return Problem(
            "constant offset",
            "Every value is off by the same amount. Is a term missing, or added twice?",
        )
    if got.size > 2 and close(got * (wanted @ wanted) / (got @ wanted), wanted, decimals):
        return Problem(
            "wrong scale",
            "Every value is off by the same factor. Check what you multiply or divide by.",
        )
    return Problem("wrong values", "The shape is right, but the values are not.")
