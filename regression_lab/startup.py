"""Shorten the start of a process that is about to import nbformat."""

import sys


def skip_slow_imports() -> None:
    """jsonschema spends a second on an optional parser of IRIs, which no notebook schema uses."""
    sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]
