"""Read a class list, whichever sort of sheet it is."""

import re
from pathlib import Path

from regression_lab.errors import LabError
from regression_lab.intake.sheets.blackboard import read_blackboard
from regression_lab.intake.sheets.brightspace import read_brightspace
from regression_lab.intake.sheets.canvas import read_canvas
from regression_lab.intake.sheets.headings import Columns
from regression_lab.intake.sheets.moodle import read_moodle
from regression_lab.intake.sheets.sheet import GradeSheet
from regression_lab.intake.sheets.table import Table, folded, read_tables
from regression_lab.model.person import Identity, Roster

READERS = (read_canvas, read_moodle, read_brightspace, read_blackboard)


def read_roster(path: Path) -> Roster:
    tables = read_tables(path)
    columns = max(map(Columns.of, tables), key=_fit)
    if sheet := find_grade_sheet(tables):
        lines = [entry.identity for entry in sheet.entries]
    elif not columns.known_columns:
        lines = _listed(tables, skip=0)
    elif len(columns.table.header.cells) == 1:
        lines = _listed(tables, skip=columns.table.header.line)
    else:
        lines = _tabulated(columns)
    if not lines:
        raise LabError(f"{path} lists no students.")
    return Roster(tuple(lines), receipts=sheet.receipts if sheet else ())


def find_grade_sheet(tables: list[Table]) -> GradeSheet | None:
    readings = (read(table) for table in tables for read in READERS)
    return next(filter(None, readings), None)


def _fit(columns: Columns) -> tuple[int, int]:
    # A title such as "Students" is a known word too, but the real headings are wider.
    return columns.known_columns, len(columns.table.header.filled) > 1


def _tabulated(columns: Columns) -> list[Identity]:
    lines: dict[object, Identity] = {}
    for row in columns.table.body():
        line = columns.identity(row)
        # A student in two sections is listed twice. Only an id shows that it is one person.
        handles = [folded(handle) for _, handle in line.handles]
        if line.name or handles:
            lines.setdefault((folded(line.name), *handles) if handles else row, line)
    return list(lines.values())


def _listed(tables: list[Table], skip: int) -> list[Identity]:
    """One name, login, id or email on each line after line `skip`."""
    commas = tables[0]
    entries = []
    for row in commas.rows:
        if row.line <= skip:
            continue
        line = row.text.strip(",;\t ")
        is_quoted = len(row.filled) == 1 and re.fullmatch('"[^"]*"', line)
        name = line[1:-1].strip() if is_quoted else line
        # "Doe, Jane" is a name. Any other split is a table whose headings we do not know.
        if not is_quoted and re.search(r"[;\t]|,\S|,.*[\d@]|[\d@].*,", line):
            raise commas.error(
                row,
                "there are several columns, but no heading says which one names the student. "
                "Head them name, id, login or email.",
            )
        if re.fullmatch(r"\S*[\d@]\S*", name):
            entries.append(Identity(handles=(("id", name),)))
        elif name:
            entries.append(Identity(name))
    return entries
