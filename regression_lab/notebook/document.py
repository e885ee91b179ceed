"""Our own notebooks, as plain JSON."""

import json
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

Notebook = dict[str, Any]
Cell = dict[str, Any]
# What a cell is for. A "proof" is in a lesson's source alone, and the last three in a hand-in.
Role = Literal[
    "setup", "id", "text", "given", "answer", "check", "written", "proof",
    "own code", "own text", "second look",
]  # fmt: skip
MOST_REMEMBERED_CHARACTERS = 5000  # A class's hand-ins share most of their cells.
LANGUAGE = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def read_notebook(path: Path) -> Notebook:
    """One of our own notebooks, as plain JSON: importing nbformat takes over a second."""
    notebook: Notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
    return notebook


def notebook_text(notebook: Notebook) -> str:
    """Laid out as Jupyter saves it, a line of source to a line, so that diffs are small."""
    cells = [{**cell, "source": cell["source"].splitlines(True)} for cell in notebook["cells"]]
    laid_out = {**notebook, "cells": cells}
    return json.dumps(laid_out, indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def squeezed(source: str) -> str:
    """Without the blank lines and trailing spaces that editors add and remove."""
    return (_remembered if len(source) < MOST_REMEMBERED_CHARACTERS else _squeezed)(source)


def _squeezed(source: str) -> str:
    return "\n".join(filter(None, map(str.rstrip, source.split("\n"))))


_remembered = lru_cache(maxsize=1024)(_squeezed)


def grading_metadata(
    grade_id: str, solution: bool = False, points: float | None = None
) -> dict[str, Any]:
    grading = {
        "grade": points is not None,
        "grade_id": grade_id,
        "locked": not solution,
        "schema_version": 3,
        "solution": solution,
        "task": False,
    }
    return {"nbgrader": grading if points is None else {**grading, "points": points}}
