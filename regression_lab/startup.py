"""Shorten the start of a process that is about to import large libraries."""

import atexit
import gc
import os
import sys


def prepare_for_imports() -> None:
    # jsonschema spends a second on an optional parser of IRIs, which no notebook schema uses.
    sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]
    # Imports and parsed notebooks make many objects, and little garbage for a pass to find.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def work_unseen() -> None:
    """Solutions open no window for a chart, and spin no threads on the students' cores."""
    os.environ["MPLBACKEND"] = "agg"
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
