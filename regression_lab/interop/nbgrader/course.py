"""Keep the nbgrader course in a grading folder whole, whatever is deleted from it."""

import contextlib
import os
import sqlite3
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from regression_lab.files import digest_of, set_aside, write_if_changed
from regression_lab.interop.nbgrader.autograded import autograded_notebook
from regression_lab.interop.nbgrader.exchange import Exchange
from regression_lab.interop.nbgrader.gradebook import Gradebook
from regression_lab.interop.nbgrader.schema import create_gradebook
from regression_lab.model.assignment import Assignment
from regression_lab.records.folder import Folder
from regression_lab.records.record import Judged, Record
from regression_lab.records.standing import Standing
from regression_lab.records.written import Recipe, Written

CONFIG = """\
c = get_config()
# Otherwise a student earns a check's points by tagging it skip-execution.
c.Execute.skip_cells_with_tag = "never-skip"
"""
REFUSAL = '''

def refuse_to_autograde(self):
    """nbgrader would run the hand-ins unconfined, and the tables would then disagree with it."""
    from nbgrader.converters import NbGraderException

    advice = "This course is graded by `regression-lab grade`. Run that in place of Autograde."
    self.log.error(advice)
    raise NbGraderException(advice)


import nbgrader.converters

nbgrader.converters.Autograde.start = refuse_to_autograde
'''


def recover_gradebook(folder: Folder) -> None:
    """The gradebook has a second name, so that marks not yet in the record outlive its deletion."""
    spare = _spare(folder)
    if not folder.gradebook.exists() and spare.exists():
        folder.course.mkdir(exist_ok=True)
        spare.replace(folder.gradebook)
        print(f"{folder.gradebook} was missing, and is restored with its marks.")
    if folder.gradebook.exists() and _is_damaged(folder.gradebook):
        kept = set_aside(folder.gradebook, "gradebook-damaged-{n}.db")
        spare.unlink(missing_ok=True)
        print(
            f"{folder.gradebook} was damaged, and is kept as {kept.name}. It is made anew with "
            "every mark up to the last command on this folder; give any later ones again."
        )


@contextlib.contextmanager
def exchanging(record: Record) -> Iterator[Exchange]:
    path = record.folder.gradebook
    saved = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    with Gradebook.opened(path) as book:
        yield Exchange(book, record, saved)
    spare = _spare(record.folder)
    if not (spare.exists() and spare.samefile(path)):
        spare.unlink(missing_ok=True)
        with contextlib.suppress(OSError):  # Some file systems allow a file one name only.
            os.link(path, spare)


def enter_lessons(folder: Folder, lessons: list[Assignment]) -> None:
    if not lessons:
        return
    if not folder.gradebook.exists():
        folder.course.mkdir(exist_ok=True)
        unfinished = folder.state / "new-gradebook.db"
        unfinished.unlink(missing_ok=True)
        create_gradebook(unfinished)
        unfinished.replace(folder.gradebook)
    with Gradebook.opened(folder.gradebook) as book:
        for lesson in lessons:
            book.enter(lesson)
            source = folder.course / "source" / lesson.name / lesson.solution.name
            write_if_changed(source, lesson.solution.read_bytes())


def write_course(record: Record, standings: list[Standing]) -> None:
    folder = record.folder
    config = folder.course / "nbgrader_config.py"
    settings = config.read_text("utf-8") if config.exists() else CONFIG
    if "refuse_to_autograde" not in settings:
        write_if_changed(config, settings + REFUSAL)
    recipes: dict[Path, Recipe] = {}
    for standing in standings:
        if (judged := standing.judged) and standing.outcomes:
            where = (standing.id, standing.lesson)
            doubts = [each.doubt for each in standing.outcomes.values()]
            notes = [*standing.case.doubts, *standing.file_notes]
            recipes[folder.notebook("autograded", *where)] = (
                digest_of(repr((judged.whole, judged.grader, doubts, notes))),
                partial(_autograded, record, judged, doubts, notes),
            )
            if not standing.stale or record.has(judged.file):
                copy = (judged.file, partial(record.blob, judged.file))
                recipes[folder.notebook("submitted", *where)] = copy
    Written(folder, "course").make(recipes)


def _autograded(record: Record, judged: Judged, doubts: list[str], notes: list[str]) -> str:
    run = record.whole_run(judged)
    for score, doubt in zip(run.scores, doubts, strict=True):
        score.doubt = doubt
    return autograded_notebook(run, notes)


def _spare(folder: Folder) -> Path:
    return folder.state / "gradebook.db"


def _is_damaged(path: Path) -> bool:
    try:
        with contextlib.closing(sqlite3.connect(path, timeout=60)) as db:
            is_empty = not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'grade'").fetchone()
            return is_empty or db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return True
        raise
