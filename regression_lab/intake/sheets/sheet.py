"""What the grade sheets of all systems have in common."""

import re
from dataclasses import dataclass

from regression_lab.intake.sheets.table import Row, Table, number
from regression_lab.model.person import Identity, Receipt


@dataclass(frozen=True, eq=False)
class Entry:
    """A student's row."""

    row: Row
    identity: Identity


@dataclass(frozen=True)
class GradeColumn:
    """A column that takes grades. `title` is whatever may say which lesson it is for."""

    column: int
    title: str
    points_text: str = ""
    points_row: Row | None = None
    locked: frozenset[Row] = frozenset()
    # Canvas makes a new assignment of a heading that has no id.
    exists: bool = True
    # The columns to send back, where the whole sheet could undo other marks.
    kept: tuple[int, ...] = ()
    feedback: int | None = None  # the column for a comment, which its format's follows


@dataclass(frozen=True)
class GradeSheet:
    system: str
    table: Table
    entries: list[Entry]
    columns: list[GradeColumn]
    if_no_column: str
    unmarked: str = ""  # what stands in a cell that has no grade yet
    receipts: tuple[Receipt, ...] = ()

    def __post_init__(self) -> None:
        first: dict[str, Entry] = {}
        for entry in self.entries:
            who = entry.identity
            if who.number and first.setdefault(who.number, entry) is not entry:
                line = first[who.number].row.line
                problem = f"{who.label} has the same id as line {line}. Delete one of the rows."
                raise self.table.error(entry.row, problem)

    def heading(self, target: GradeColumn) -> str:
        return self.table.header[target.column]

    def points(self, target: GradeColumn) -> float | None:
        text = target.points_text
        unclear = number(text) is None or re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text)
        if text and unclear:
            raise self.table.error(
                target.points_row or self.table.header,
                f"it is not clear how many points {text!r} is. Write a plain number, such as 100.",
            )
        return number(text)
