"""Where this project's own code lies."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
CHECKS = PACKAGE.parent / "checks"


def judging_files() -> list[Path]:
    """The part of `checks` that the grader needs for any lesson."""
    return [*files_of(""), *files_of("kinds"), *files_of("seeded")]


def files_of(package: str) -> list[Path]:
    """Of one package inside `checks`."""
    return sorted((CHECKS / package).glob("*.py"))
