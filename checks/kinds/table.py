"""Tables: by their named columns, or by what a linear model could do with them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from checks.kinds.base import Kind, Problem, listed
from checks.kinds.comparison import Floats, as_numbers, require_close, require_finite, row_order
from checks.plain import Observation


def _grid(kind: Kind, seen: Observation, like: Observation | None, labelled: bool) -> Any:
    kind.expect(seen, "array")
    if len(seen["shape"]) != 2:
        raise Problem(
            "wrong shape",
            f"This has the shape {tuple(seen['shape'])}, but a table has rows and columns. "
            'One column is a table as `data[["a"]]` in pandas, or `x.reshape(-1, 1)` in numpy.',
        )
    grid = np.array(seen["values"], dtype=object).reshape(seen["shape"])
    return grid[row_order(seen, like, labelled)] if like else grid


@dataclass
class Table(Kind):
    """A DataFrame with the reference's columns, in any order, or an array in the same order."""

    decimals: int | None = None
    labelled: bool = False
    extra_columns: bool = False
    noun = "a table"

    def read(self, seen: Observation, like: Observation | None) -> dict[str, list[Any]]:
        grid = _grid(self, seen, like, self.labelled)
        like = like or seen
        wanted = like["columns"] or [str(column) for column in range(like["shape"][1])]
        names = seen["columns"] if like["columns"] else None
        if not names:
            if grid.shape[1] != len(wanted):
                amount = "too many" if grid.shape[1] > len(wanted) else "too few"
                raise Problem("wrong shape", f"The shape is {grid.shape}: {amount} columns.")
            names = wanted
        if missing := [name for name in wanted if name not in names]:
            raise Problem("wrong labels", f"These columns are missing: {listed(missing)}.")
        if len(names) > len(wanted) and not self.extra_columns:
            extra = [name for name in names if name not in wanted or names.count(name) > 1]
            raise Problem("wrong labels", f"These columns do not belong: {listed(extra)}.")
        return {name: grid[:, names.index(name)].tolist() for name in wanted}

    def compare(self, got: dict[str, list[Any]], wanted: dict[str, list[Any]]) -> None:
        for name, column in wanted.items():
            try:
                self._compare_column(got[name], column)
            except Problem as problem:
                raise Problem(problem.name, f"Look at column `{name}`. {problem}") from None

    def _compare_column(self, got: list[Any], wanted: list[Any]) -> None:
        if str not in set(map(type, wanted)):
            require_finite(as_numbers(got), as_numbers(wanted))
            require_close(as_numbers(got), as_numbers(wanted), self.decimals)
        elif list(map(str, got)) != list(map(str, wanted)):
            raise Problem("wrong values", "Its entries are not the ones asked for.")


@dataclass
class Features(Kind):
    """A feature table, right if a line with an intercept could fit just what the reference can.

    So names, order and scale are free, and one dummy column of a set may be dropped.
    """

    noun = "a table of features"

    def read(self, seen: Observation, like: Observation | None) -> Floats:
        grid = _grid(self, seen, like, labelled=False)
        got = as_numbers(grid.ravel().tolist()).reshape(grid.shape)
        require_finite(got, None)
        return got

    def compare(self, got: Floats, wanted: Floats) -> None:
        together = _rank(np.hstack([got, wanted]))
        if together > _rank(got):
            raise Problem(
                "feature missing",
                "A feature that the task asks for is missing here, or is coded another way.",
            )
        if together > _rank(wanted):
            raise Problem("extra feature", "This has a feature that the task does not ask for.")


def _rank(features: Floats) -> int:
    centred = features - features.mean(axis=0)
    lengths = np.linalg.norm(centred, axis=0)
    varying = lengths > 1e-9 * (1 + np.abs(features).max(axis=0, initial=0))
    if not varying.any():
        return 0
    return int(np.linalg.matrix_rank(centred[:, varying] / lengths[varying], tol=1e-6))
