"""grades.csv and exercises.csv."""

import csv
import hashlib
import io
import itertools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from regression_lab.files import write_if_changed
from regression_lab.records.folder import Folder
from regression_lab.records.standing import Standing
from regression_lab.records.store import Store

GRADES = "name student lms_id lesson status score max_score late submitted file notes"
EXERCISES = "name student lesson exercise score max_score result mistake message review"
FORMULA_STARTS = ("=", "+", "-", "@", "'", "\t", "\r")


def write_tables(folder: Folder, store: Store, standings: list[Standing]) -> None:
    _write(folder.root / "grades.csv", GRADES, map(_grade_row, standings), store)
    _write(folder.root / "exercises.csv", EXERCISES, _exercise_rows(standings), store)


def _grade_row(standing: Standing) -> Sequence[str | float | None]:
    result = standing.result
    return (
        *(standing.name, result.student, result.lms_id, result.lesson),
        *(standing.status, standing.score, result.max_score),
        *("late" if result.late else "", result.submitted, result.file, " ".join(standing.notes)),
    )


def _exercise_rows(standings: list[Standing]) -> Iterator[Sequence[str | float | None]]:
    for standing in standings:
        for score in standing.result.scores:
            yield (
                *(standing.name, standing.result.student, standing.result.lesson, score.exercise),
                *(standing.marks[score.exercise].score, score.max_score),
                *(score.state, score.mistake, score.message, standing.doubts.get(score.exercise)),
            )


def _field(value: str | float | None) -> str:
    if isinstance(value, str):
        return f"'{value}" if value.startswith(FORMULA_STARTS) else value
    return "" if value is None else f"{value:g}"


def _write(
    path: Path, header: str, rows: Iterable[Sequence[str | float | None]], store: Store
) -> None:
    text = io.StringIO()
    csv.writer(text).writerows([header.split(), *(map(_field, row) for row in rows)])
    # The byte-order mark makes Excel read names in any script.
    content = text.getvalue().encode("utf-8-sig", errors="replace")
    found = _digest(path.read_bytes()) if path.exists() else ""
    if found and found not in store.fact(path.name):
        _set_aside(path)
    # Both digests are ours until the write is done, so a kill in between looks like no edit.
    store.set_fact(path.name, f"{found} {_digest(content)}")
    write_if_changed(path, content)


def _set_aside(path: Path) -> None:
    names = (path.with_stem(f"{path.stem}-edited-{count}") for count in itertools.count(1))
    kept = path.rename(next(name for name in names if not name.exists()))
    print(f"You edited {path.name}, so it is kept as {kept}. Only marks in formgrader count.")


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
