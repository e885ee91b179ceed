"""Grade the hand-ins of one lesson."""

import itertools
import os
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from regression_lab.course import CHECKS, PACKAGE, Course
from regression_lab.errors import LabError
from regression_lab.grading import launch
from regression_lab.grading.master import Master
from regression_lab.grading.pruning import prune
from regression_lab.grading.reconcile import Plan, reconcile
from regression_lab.grading.result import Result
from regression_lab.grading.slots import Slot
from regression_lab.grading.supervise import execute
from regression_lab.intake.handins import HandIn
from regression_lab.intake.reading import parse, read_bytes
from regression_lab.student.settings import Settings

if TYPE_CHECKING:
    from checks.lesson import Lesson

MOST_NOTES = 60


@dataclass(frozen=True)
class Options:
    jobs: int
    cell_seconds: float
    sandbox: bool
    secrets: list[Path] = field(default_factory=list)

    def digest(self, master: Master) -> str:
        return f"{master.digest} {self.cell_seconds:g}"


def bare_result(handin: HandIn, master: Master | None) -> Result:
    """All that is known of a hand-in before it runs."""
    person = handin.person
    return Result(
        person.student,
        person.name,
        person.lms_id,
        handin.lesson,
        title=master.title if master else "",
        max_score=sum(master.points.values()) if master else None,
        file=handin.label,
        submitted=handin.time,
        upload=handin.upload,
        late=handin.late,
        fault=handin.fault,
        file_notes=list(handin.notes),
        file_doubt=handin.doubt,
        handin_digest=handin.digest,
    )


def grade_lesson(
    master: Master, handins: Iterable[HandIn], options: Options
) -> Iterator[tuple[HandIn, Plan, Result]]:
    """Threads wait on the students' processes. This one judges, in the order that they finish."""
    pool = ThreadPoolExecutor(options.jobs)
    launcher = launch.ForkingLauncher() if launch.CAN_FORK else launch.Launcher()
    with pool, closing(launcher):
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # The cores are the students'.
        from regression_lab.grading.scoring import score_plan

        lesson = load_checks(master)
        launcher.configure(_settings(master, lesson, options))

        def run(handin: HandIn) -> tuple[HandIn, Plan]:
            try:
                plan = reconcile(parse(read_bytes(handin.path)), master)
                prune(plan.slots)
            except Exception as error:  # One hand-in never stops the batch.
                return replace(handin, fault=f"its cells could not be matched ({error})"), Plan()
            execute(plan, launcher, options.cell_seconds)
            return handin, plan

        waiting = iter(handins)
        running: set[Future[tuple[HandIn, Plan]]] = set()
        while True:
            more = itertools.islice(waiting, 4 * options.jobs - len(running))
            running |= {pool.submit(run, handin) for handin in more}
            if not running:
                return
            finished, running = wait(running, return_when=FIRST_COMPLETED)
            for handin, plan in (future.result() for future in finished):
                result = bare_result(handin, master)
                if not handin.fault:
                    result.scores = score_plan(plan, master, lesson)
                    # Only an exercise can be resolved in formgrader, so the first bears this too.
                    result.scores[0].doubt = f"{handin.doubt} {result.scores[0].doubt}".strip()
                    result.notes = list(dict.fromkeys(plan.notes))[:MOST_NOTES]
                    result.grader_digest = options.digest(master)
                yield handin, plan, result


def load_checks(master: Master) -> "Lesson":
    lesson = master.files.load()
    declared = {name: each.points for name, each in lesson.exercises.items()}
    declared |= {name: each.points for name, each in lesson.written_answers.items()}
    if declared != master.points:
        raise LabError(f"The exercises of {master.name} changed. Run regression-lab build.")
    return lesson


def _settings(master: Master, lesson: "Lesson", options: Options) -> Settings:
    from checks.lesson import data_file

    # Warm up on the given cells that the solutions need, never on the solutions themselves.
    slots = [
        Slot("given" if cell.role == "given" else "answer", cell.cell["source"], master=cell)
        for cell in master.cells
        if cell.role in ("given", "answer")
    ]
    prune(slots)
    courses = (master.files.course.root, Course.built_in().root)
    return Settings(
        kinds={name: exercise.kind for name, exercise in lesson.exercises.items()},
        data={name: data_file(lesson.root, name).read_bytes() for name in lesson.data},
        warm_up=[slot.source for slot in slots if slot.role == "given" and not slot.skipped],
        sandbox=options.sandbox,
        secrets=[path.resolve() for path in (PACKAGE, CHECKS, *courses, *options.secrets)],
    )
