"""A fitted model, judged by its predictions: coefficients need not be unique."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from checks.kinds.base import Hidden, Kind, Problem, listed
from checks.kinds.comparison import Floats, close
from checks.kinds.numeric import Values
from checks.plain import Observation, describe, failure


class Model(Kind):
    """`rows` gives a DataFrame with every column that a model, right or wrong, may ask for.

    A dummy such as `month_5` is made from `month` on demand. A model that was fitted on a bare
    array knows no names, so it is tried on each list of columns in `layouts`.
    """

    noun = "a fitted model"

    def __init__(
        self, rows: Callable[[], Any] = lambda: None, layouts: Sequence[Sequence[str]] = ()
    ) -> None:
        self.rows = Hidden(rows)
        self.layouts = [list(layout) for layout in layouts]

    def observe(self, answer: Any) -> Observation:
        if isinstance(answer, type) or not hasattr(answer, "predict"):
            return describe(answer)
        if not _is_fitted(answer):
            return {"is": "unfitted"}
        if self.rows.value is None:
            return {"is": "model", "predictions": []}
        try:
            tables = self._tables_for(answer)
        except KeyError as unknown:
            return {"is": "stranger", "columns": [str(name)[:50] for name in unknown.args]}
        try:
            return {"is": "model", "predictions": [describe(answer.predict(t)) for t in tables]}
        except Exception as error:
            return failure(error)

    def _tables_for(self, model: Any) -> list[Any]:
        rows = self.rows.value
        if hasattr(model, "feature_names_in_"):
            return [_select(rows, list(model.feature_names_in_))]
        if not hasattr(model, "n_features_in_"):
            return [rows.copy()]
        layouts = self.layouts or [list(rows.columns)]
        fitting = [layout for layout in layouts if len(layout) == model.n_features_in_]
        if not fitting:
            raise KeyError
        return [_select(rows, layout).to_numpy() for layout in fitting]

    def read(self, seen: Observation, like: Observation | None) -> Floats | None:
        if seen["is"] == "unfitted":
            raise Problem("not fitted", "This model has not learned anything yet. Call its `fit`.")
        if seen["is"] == "stranger":
            which = (
                f"columns that the task does not name: {listed(seen['columns'])}"
                if seen["columns"]
                else "an array with no column names and an unexpected number of columns"
            )
            raise Problem(
                "wrong features",
                f"This model was fitted on {which}. Fit it on a DataFrame with the task's names.",
            )
        self.expect(seen, "model")
        if like is None:
            return None
        wanted = like["predictions"][0]
        readings = [Values().read(found, wanted) for found in seen["predictions"]]
        return min(readings, key=lambda got: float(np.abs(got - wanted["values"]).max()))

    def compare(self, got: Floats, wanted: Floats) -> None:
        if not close(got, wanted, None):
            raise Problem(
                "wrong predictions",
                "This model is fitted, but predicts differently from the one asked for. Check its "
                "features, its target and the rows that it learned from.",
            )


def _is_fitted(model: Any) -> bool:
    from sklearn.base import BaseEstimator
    from sklearn.exceptions import NotFittedError
    from sklearn.utils.validation import check_is_fitted

    try:
        if isinstance(model, BaseEstimator):
            check_is_fitted(model)
    except NotFittedError:
        return False
    return True


def _select(rows: Any, names: list[str]) -> Any:
    columns = {name: _column(rows, name) for name in names}
    if unknown := [name for name, column in columns.items() if column is None]:
        raise KeyError(*unknown)
    return type(rows)(columns)[names]


def _column(rows: Any, name: str) -> Any:
    if name in rows:
        return rows[name].array.copy()
    for source in sorted(rows.columns, key=len, reverse=True):
        if name.startswith(f"{source}_"):
            level = name.removeprefix(f"{source}_")
            ones = np.array([str(value) == level for value in rows[source].tolist()], dtype=float)
            # With no such level this is some other feature, such as `days_squared`.
            return ones if ones.any() else None
    return None
