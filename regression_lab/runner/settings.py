"""What the grader tells the process that runs a lesson's hand-ins."""

import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

MEMORY_BYTES = 2**30
FILE_BYTES = 50 * 2**20
FOLDER_BYTES = 200 * 2**20
FILES = 10_000
THREADS = 64
CHARACTERS_A_CELL = 10_000
PICTURES = 20
NOTEBOOK_LIMIT_IN_CELLS = 6
BACKSTOP_IN_LIMITS = 10  # Time on the clock, as a multiple of the CPU time that is allowed.
START_SECONDS = 120
SETTINGS_FILE = "settings.pickle"
KINDS_FILE = "kinds.pickle"

# Slow to import, and used by few classes. The first hand-in to name one has it loaded for all.
ON_DEMAND = {
    "seaborn": ("seaborn",),
    "statsmodels": ("statsmodels.api", "statsmodels.formula.api"),
}


def library_folders() -> list[str]:
    """What a student's process imports from, and so may read."""
    return [path for path in sys.path if path.endswith(("site-packages", "dist-packages"))]


Kinds = dict[str, Any]  # how to observe each answer


class Reach(NamedTuple):
    reads: list[str]
    binds: list[str]


@dataclass
class Settings:
    data: dict[str, bytes]
    warm_up: list[str]
    sandbox: bool
    secrets: list[Path] = field(default_factory=list)
    rests_on_chance: bool = True  # Its given cells seed, or draw on, a global generator.
    reusable: dict[str, Reach] = field(default_factory=dict)  # of the cells in `warm_up`
