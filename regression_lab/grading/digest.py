"""A digest of all that can change a score, other than the hand-in and the lesson."""

import hashlib
import sys
from functools import cache
from pathlib import Path

from regression_lab.model.options import Options
from regression_lab.paths import PACKAGE, judging_files
from regression_lab.runner.settings import library_folders

GRADER = ("notebook", "model", "intake", "runner", "grading")


@cache
def code_digest() -> str:
    code = judging_files()
    code += [path for part in GRADER for path in sorted((PACKAGE / part).rglob("*.py"))]
    return hashlib.sha256(b"".join(path.read_bytes() for path in code)).hexdigest()


def grader_digest(options: Options) -> str:
    """An installed library leaves an entry, with its version in the name, in a library folder."""
    folders = (Path(folder) for folder in library_folders() if Path(folder).is_dir())
    libraries = {entry.name for folder in folders for entry in folder.iterdir()} - {"__pycache__"}
    parts = (code_digest(), sys.version, sorted(libraries), float(options.cell_seconds))
    return hashlib.sha256(repr((*parts, options.sandbox)).encode()).hexdigest()
