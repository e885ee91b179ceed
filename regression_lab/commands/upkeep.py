"""What every command does with a grading folder: open it, judge what is due, and publish."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from regression_lab.interop.format_1 import migrate
from regression_lab.interop.nbgrader import course as nbgrader
from regression_lab.model.course import Course
from regression_lab.model.options import CORES
from regression_lab.records.catalogue import Catalogue, remember_course
from regression_lab.records.feedback import write_feedback
from regression_lab.records.folder import Folder
from regression_lab.records.judging import judge
from regression_lab.records.record import Record, Settings
from regression_lab.records.report import write_report
from regression_lab.records.standing import Standing
from regression_lab.records.tables import write_tables
from regression_lab.records.term import Term


class Upkeep:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.jobs = CORES
        self.secrets: list[Path] = []
        self.ran: set[tuple[str, str]] = set()
        self.started = time.monotonic()

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.record)

    def term(self) -> Term:
        return Term(self.record, self.catalogue)

    def set_options(self, sandbox: bool, cell_seconds: float | None = None) -> None:
        settings = Settings(cell_seconds or self.record.settings.cell_seconds, sandbox)
        if settings != self.record.settings:
            self.record.add(settings)

    def judge(self, term: Term) -> None:
        self.ran |= judge(term, self.jobs, self.secrets)

    def update(self) -> tuple[Term, list[Standing]]:
        record, folder, term = self.record, self.record.folder, self.term()
        for student_id in term.ids.new:
            record.add(student_id)
        lessons = [self.catalogue.lessons[name] for name in term.lessons if name not in term.lost]
        nbgrader.enter_lessons(folder, lessons)
        self.judge(term)
        standings = term.standings()
        if folder.gradebook.exists():
            with nbgrader.exchanging(record) as exchange:
                if exchange.take_marks(standings):  # Somebody was marking meanwhile.
                    term = self.term()
                    standings = term.standings()
                exchange.give_scores(standings)
            nbgrader.write_course(record, standings)
        write_feedback(term, standings)
        write_report(term, standings)
        write_tables(folder, term, standings)
        return term, standings


@contextmanager
def kept_folder(folder: Folder, course: Path | None, may_be_new: bool = False) -> Iterator[Upkeep]:
    """The folder for this process alone, in today's format, with formgrader's marks taken in."""
    if not may_be_new:
        folder.require_graded()
    found = Course.find(course)
    with folder.locked(), Record.opened(folder) as record:
        upkeep = Upkeep(record)
        nbgrader.recover_gradebook(folder)
        if record.format == 1:
            migrate(record)
        if folder.gradebook.exists():
            with nbgrader.exchanging(record) as exchange:
                exchange.take_marks([])
        remember_course(record, found, is_named=bool(course))
        try:
            yield upkeep
        except KeyboardInterrupt:
            print("\nStopped, and nothing is lost. To go on, run the same command again.")
            raise
