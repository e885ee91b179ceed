"""Decide what goes into each row of a grade sheet."""

import csv
import io
from collections import defaultdict
from collections.abc import Callable

from regression_lab.errors import printable
from regression_lab.intake.sheets.sheet import Entry, GradeColumn, GradeSheet
from regression_lab.intake.sheets.table import Row, folded, number
from regression_lab.model.person import Identity, Person
from regression_lab.records.standing import STATUS_WORDS, Standing

NOT_READY = {
    "awaiting_marks": "Left out, awaiting your marks",
    "needs_review": "Left out, awaiting your review",
    "unreadable": "Left out, as the file is unreadable",
}


class Filling:
    def __init__(self, sheet: GradeSheet, target: GradeColumn) -> None:
        self.sheet, self.target = sheet, target
        self.points = sheet.points(target)
        self.cells: dict[Row, str] = {}
        self.work: dict[Entry, Standing] = {}
        self.sent: set[Standing] = set()  # whose final score the LMS has, or will have
        self.maxima: set[float] = set()
        self.lists: dict[str, list[str]] = defaultdict(list)
        marks = [target.points_text, *(each.row[target.column] for each in sheet.entries)]
        # Every system reads a point in any language, but a comma only in some.
        uses_comma = any(number(mark) is not None and "," in mark[-3:] for mark in marks)
        self.decimal_mark = "," if uses_comma and sheet.system in ("Canvas", "Moodle") else "."

    def enter(
        self,
        rows: list[tuple[Identity, Person]],
        standings: list[Standing],
        lesson: str,
        elsewhere: set[str],
    ) -> None:
        """`elsewhere` has the downloads that belong to another sheet."""
        # An unreadable file may be of any lesson, so it stands for one that a student lacks.
        work = {s.person: s for name in ("", lesson) for s in standings if s.lesson == name}
        for entry, (_, person) in zip(self.sheet.entries, rows, strict=True):
            counting = work[person].case.counting if person in work else None
            is_elsewhere = counting and counting.purpose.download.id in elsewhere
            if reason := self._enter(entry, None if is_elsewhere else work.pop(person, None)):
                self.lists[reason].append(_described(entry))
        for standing in (each for each in work.values() if each.status != "missing"):
            who = " ".join(filter(None, (standing.name, standing.lms_id)))
            result = self._mark(standing) or STATUS_WORDS[standing.status]
            self.lists["Not entered, matching no row or more than one"].append(f"{who} ({result})")

    def _enter(self, entry: Entry, work: Standing | None) -> str | None:
        """Fill in one row if that is safe, and return the list that it belongs on."""
        present, ready = entry.row[self.target.column], self._mark(work) if work else ""
        has_work = work and work.status != "missing"
        if work and has_work:
            self.work[entry] = work
        if present and folded(present) != self.sheet.unmarked:
            if work and ready and number(present) == number(ready):
                self.sent.add(work)
            if has_work and (not ready or number(present) != number(ready)):
                change = f"{_described(entry)} has {present}" + (f", not {ready}" if ready else "")
                self.lists["Kept as they were (empty a cell to have it filled)"].append(change)
            return None
        if not (work and has_work):
            if work and work.may_be_in_group:
                return "Left out; Canvas gives a group's members the grade of the one it names"
            return "Left out, with no work found" if entry.identity.is_expected else None
        if not ready:
            return NOT_READY[work.status]
        if entry.row in self.target.locked:
            return f"Left out, as {self.sheet.system} has locked the grade"
        self.cells[entry.row] = ready
        self.maxima.add(work.max_score or 0)
        self.sent.add(work)
        if work.lateness.percent:
            return "Late, and filled in with the penalty taken off"
        return "Late, and filled in with no penalty" if work.lateness.is_late else None

    def _mark(self, work: Standing) -> str:
        if work.status != "graded" or work.score is None:
            return ""
        scale = self.points / work.max_score if self.points and work.max_score else 1
        digits = f"{work.score * scale:.2f}".rstrip("0").rstrip(".")
        return digits.replace(".", self.decimal_mark)

    def text(self, in_brief: Callable[[Standing], str]) -> str:
        table, system, text = self.sheet.table, self.sheet.system, io.StringIO()
        rows = self._filled_rows(in_brief) if self.target.kept else self._all_rows()
        columns = self.target.kept or range(len(table.header.cells))
        csv.writer(
            text,
            delimiter=table.delimiter if system == "Canvas" else ",",
            quoting=csv.QUOTE_ALL if system == "Blackboard" else csv.QUOTE_MINIMAL,
        ).writerows([row.get(column, "") for column in columns] for row in rows)
        return "\ufeff" * table.text.startswith("\ufeff") + text.getvalue()

    def _filled_rows(self, in_brief: Callable[[Standing], str]) -> list[dict[int, str]]:
        """An empty cell can erase a mark that was entered since, so only these go back."""
        table, target = self.sheet.table, self.target
        rows = [dict(enumerate(row.cells)) for row in (table.header, target.points_row) if row]
        for entry in (each for each in self.sheet.entries if each.row in self.cells):
            rows.append({**dict(enumerate(entry.row.cells)), target.column: self.cells[entry.row]})
            if (at := target.feedback) and not entry.row[at]:
                rows[-1] |= {at: in_brief(self.work[entry]), at + 1: "SMART_TEXT"}
        return rows

    def _all_rows(self) -> list[dict[int, str]]:
        """Verbatim, so that no comment is changed by the upload."""
        rows = [dict(enumerate(self.sheet.table.header.cells))]
        for row in (each.row for each in self.sheet.entries):
            mark = {self.target.column: self.cells[row]} if row in self.cells else {}
            rows.append(dict(enumerate(row.verbatim)) | mark)
        return rows

    def remarks(self) -> list[str]:
        lines = [
            f"Scores out of {most:g} were scaled to the sheet's {self.points:g} points."
            if self.points
            else f"The sheet gives no points possible, so the scores are out of {most:g}."
            for most in sorted(self.maxima - {self.points})
        ]
        for heading, names in sorted(self.lists.items()):
            lines += [f"{heading}: {len(names)}", *(f"  {printable(name)}" for name in names)]
        return lines


def _described(entry: Entry) -> str:
    return f"{entry.identity.label} (line {entry.row.line})"
