"""Line up two sets of numbers, and say how they differ without giving the right ones away."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from checks.kinds.base import Difference, Problem, listed
from checks.plain import Observation, label_of

Floats = NDArray[np.float64]
RELATIVE = 1e-6


def as_numbers(values: list[Any]) -> Floats:
    if str in set(map(type, values)):
        raise Difference(
            "wrong kind of answer", "There is text or a date here in place of a number."
        )
    return np.array(values, dtype=float)


def row_order(seen: Observation, like: Observation, labelled: bool) -> list[int] | slice:
    """How to put the rows in the order of `like`: by label where both have the same ones."""
    rows, wanted_rows = (side["shape"][0] if side["shape"] else 1 for side in (seen, like))
    wanted = like["labels"] or []
    known, spelled = set(wanted), {label.casefold(): label for label in wanted}
    labels = [x if x in known else spelled.get(x.casefold(), x) for x in seen["labels"] or ()]
    # Rows that are merely numbered from 0 have no labels to speak of.
    is_numbered = labels == list(map(str, range(rows))) and not seen.get("label_name")
    is_foreign = (
        labelled and labels and wanted and not is_numbered and not set(labels) & set(wanted)
    )
    if rows != wanted_rows and not is_foreign:
        amount = "fewer" if rows > wanted_rows else "more"
        unit = "row" if len(like["shape"]) > 1 else "value"
        counted = f"one {unit}" if rows == 1 else f"{rows} {unit}s"
        which = "" if is_numbered or not set(labels) & set(wanted) else _label_facts(labels, wanted)
        raise Difference(
            "wrong shape", f"This has {counted}, but the task asks for {amount}.{which}"
        )
    if not labels or not wanted or labels == wanted:
        return slice(None)
    position = {label: row for row, label in enumerate(labels)}
    if len(position) == rows == wanted_rows and position.keys() == set(wanted):
        return [position[label] for label in wanted]
    if labelled and not is_numbered:
        source = f", from `{seen['label_name']}`" if seen.get("label_name") else ""
        raise Difference(
            "wrong labels",
            f"Its labels are {listed(labels)}{source}. They are not those that the task asks for.",
        )
    return slice(None)


def _label_facts(labels: list[str], wanted: list[str]) -> str:
    theirs, ours = set(labels), set(wanted)
    lacking = [label for label in wanted if label not in theirs]
    extra = [label for label in labels if label not in ours]
    facts = f" Those labelled {listed(lacking, 3)} are missing." * bool(lacking)
    return facts + f" Those labelled {listed(extra, 3)} do not belong." * bool(extra)


def labels_from_column(seen: Observation, like: Observation) -> Observation:
    """Undo `reset_index`: a column that holds the labels, or only row numbers, is no data."""
    if seen["is"] != "array" or like["is"] != "array" or len(seen["shape"]) != 2:
        return seen
    names, (rows, width) = seen["columns"] or [], seen["shape"]
    for at, name in enumerate(names[:2] if width > 1 else ()):
        labels = [label_of(value) for value in seen["values"][at::width]]
        is_ours = name == like.get("label_name") or sorted(labels) == sorted(like["labels"] or ())
        if name not in (like["columns"] or ()) and (is_ours or name in ("index", "level_0")):
            values = [value for place, value in enumerate(seen["values"]) if place % width != at]
            tidy = {"shape": [rows, width - 1], "columns": [n for n in names if n != name]}
            return {**seen, **tidy, "values": values, "labels": labels, "label_name": name}
    return seen


def require_finite(got: Floats, wanted: Floats | None) -> None:
    unexpected = ~np.isfinite(got) if wanted is None else ~np.isfinite(got) & np.isfinite(wanted)
    if np.isnan(got[unexpected]).any():
        raise Difference(
            "NaN",
            "There is a NaN (not a number) here. Among the things that give one are a missing "
            "value, 0 / 0, and arithmetic on columns from two tables with different rows."
            if np.isnan(got).all() or got.size < 3
            else f"There is a NaN (not a number) where a value belongs: {_places(unexpected)}.",
        )
    if unexpected.any():
        raise Difference("infinity", "There is an infinity here, as from 1 / 0 or an overflow.")


def rounding_of(decimals: int | None) -> float:
    """0.51 and not 0.5, so that a value on a rounding edge may be rounded either way."""
    return 0.0 if decimals is None else 0.51 * 10.0**-decimals


def close(got: Floats, wanted: Floats, decimals: int | None) -> bool:
    rounding = rounding_of(decimals)
    noise = 1e-9 * (1 + np.abs(wanted[np.isfinite(wanted)]).max(initial=0))
    relative = RELATIVE if decimals is None else 0.0
    return bool(np.allclose(got, wanted, rtol=relative, atol=rounding + noise, equal_nan=True))


def require_close(got: Floats, wanted: Floats, decimals: int | None) -> None:
    with np.errstate(all="ignore"):
        if not close(got, wanted, decimals):
            raise _diagnose(got, wanted, decimals)


def _diagnose(got: Floats, wanted: Floats, decimals: int | None) -> Problem:
    if close(-got, wanted, decimals):
        return Difference("sign flipped", "The size is right, but the sign is the wrong way round.")
    coarser = range(6 if decimals is None else decimals)
    if got.any() and any(close(got, wanted.round(places), None) for places in coarser):
        keep = "Do not round it" if decimals is None else f"Keep {decimals} or more decimals"
        return Problem("rounded too far", f"This is close, but rounded too far. {keep}.")
    for factor in (10, 100, 1000) if got.any() else ():
        for size, small, large in (("large", wanted, got), ("small", got, wanted)):
            # Scaled down, too few digits may be left to tell a power of ten from chance.
            is_near = np.abs(large - factor * small).max() <= 0.02 * np.abs(large).max()
            if is_near and close(large / factor, small, decimals):
                advice = "Check the units, or whether it should be a percentage."
                return Problem("wrong scale", f"This is {factor} times too {size}. {advice}")
    if got.size == 1:
        side = "high" if got[0] > wanted[0] else "low"
        return Difference("wrong value", f"This is not the number asked for: it is too {side}.")
    if close(np.sort(got), np.sort(wanted), decimals):
        return Problem("wrong order", "These are the right values in the wrong order.")
    if got.size > 2 and close(got - np.mean(got - wanted), wanted, decimals):
        return Difference(
            "constant offset",
            "Every value is off by the same amount. Is a term missing, or added twice?",
        )
    if got.size > 2 and close(got * (wanted @ wanted) / (got @ wanted), wanted, decimals):
        return Difference(
            "wrong scale",
            "Every value is off by the same factor. Check what you multiply or divide by.",
        )
    differs = ~np.isclose(got, wanted, RELATIVE, rounding_of(decimals) + 1e-9, equal_nan=True)
    if differs.all() or not differs.any():
        return Difference("wrong values", "The shape is right, but the values are not.")
    return Difference("wrong values", f"Some values are right, but not {_places(differs)}.")


def _places(which: NDArray[np.bool_]) -> str:
    places, size = np.flatnonzero(which), which.size
    count = len(places)
    if places[-1] == count - 1 or places[0] == size - count:
        end = "first" if places[0] == 0 else "last"
        return f"the {end} {'one' if count == 1 else count} of the {size}"
    if count > 3:
        return f"{count} of the {size}"
    return f"number {' and '.join(str(place + 1) for place in places)} of the {size}"
