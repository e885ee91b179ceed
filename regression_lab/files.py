"""Write files so that a reader, or a crash, never meets half of one."""

import json
from pathlib import Path
from typing import Any

Notebook = dict[str, Any]
Cell = dict[str, Any]


def write_if_changed(path: Path, content: str | bytes) -> bool:
    encoded = content.encode(errors="replace") if isinstance(content, str) else content
    if path.is_file() and path.read_bytes() == encoded:
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(encoded)
    try:
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    return True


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
