"""Run whatever counts and has no current run."""

import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from tqdm import tqdm

from regression_lab.grading.grader import grade_notebooks
from regression_lab.model.run import Run
from regression_lab.records.term import Term
from regression_lab.runner.confinement import require_sandbox


def judge(term: Term, jobs: int, secrets: list[Path]) -> set[tuple[str, str]]:
    """Returns the file and lesson of each run."""
    record, due = term.record, term.outstanding()
    options = replace(term.options, jobs=jobs, secrets=[record.folder.root, *secrets])
    if due and options.sandbox:
        require_sandbox()
    record.db.commit()
    total = sum(map(len, due.values()))
    interval = 0.1 if sys.stderr.isatty() else 5
    done: list[tuple[str, str, Run]] = []
    kept = time.monotonic()

    def keep() -> None:
        """In bursts: a kill loses a second's work, and a marker is seldom kept from saving."""
        for file, lesson, run in done:
            record.add_run(file, lesson, term.key(lesson), term.grader, run)
        record.db.commit()
        done.clear()

    with tqdm(desc="Grading", total=total, unit="", disable=not total, mininterval=interval) as bar:
        for lesson, files in due.items():
            notebooks = ((file, record.blob(file)) for file in files)
            assignment, earlier = term.catalogue.lessons[lesson], _earlier(term, lesson, files)
            for file, run in grade_notebooks(assignment, notebooks, options, earlier):
                done.append((file, lesson, run))
                if time.monotonic() - kept > 1:
                    keep()
                    kept = time.monotonic()
                bar.update()
    keep()
    return {(file, lesson) for lesson, files in due.items() for file in files}


def _earlier(term: Term, lesson: str, files: list[str]) -> dict[str, Callable[[], Run]]:
    runs = term.record.runs()
    same = (each for file in files for each in runs[file, lesson] if each.grader == term.grader)
    return {each.file: partial(term.record.trials_of, each) for each in same if each.trials}
