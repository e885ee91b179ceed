"""Grade the hand-ins of one lesson."""

import itertools
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from typing import TYPE_CHECKING

from regression_lab.errors import LabError
from regression_lab.grading.pruning import prune
from regression_lab.grading.reconcile import reconcile
from regression_lab.grading.slots import Slot
from regression_lab.model.assignment import Assignment
from regression_lab.model.course import Course
from regression_lab.model.options import Options
from regression_lab.model.run import Run
from regression_lab.notebook.handed import encodable, parse
from regression_lab.paths import CHECKS, PACKAGE
from regression_lab.runner import launch
from regression_lab.runner.confinement import prove_sandbox
from regression_lab.runner.settings import Settings
from regression_lab.runner.supervise import supervise

if TYPE_CHECKING:
    from checks.lesson import Lesson
    from regression_lab.grading.scoring import Scoring


def grade_notebooks(
    assignment: Assignment, notebooks: Iterable[tuple[str, bytes]], options: Options
) -> Iterator[tuple[str, Run]]:
    """Each notebook comes with a key, and its run goes back under that key when it is done.

    Threads wait on the students' processes. This one plans and judges, and alone reads `notebooks`.
    """
    launch.require_address_space()
    pool = ThreadPoolExecutor(options.jobs)
    launcher = launch.ForkingLauncher() if launch.CAN_FORK else launch.Launcher()
    with pool, closing(launcher):
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # The cores are the students'.
        score, lesson = _way_to_score(assignment), load_checks(assignment)
        launcher.configure(_settings(assignment, lesson, options))

        # The other process is still warming up, so this costs no time.
        for exercise in lesson.exercises.values():
            _ = exercise.expected
        if options.sandbox:
            prove_sandbox(launcher)

        def scoring(content: bytes) -> "Scoring":
            try:
                plan = reconcile(parse(content), assignment)
                prune(plan.slots)
            except Exception as error:  # One hand-in never stops the batch.
                return Run(fault=encodable(f"its cells could not be matched ({error})"))
            return (yield from score(plan, assignment, lesson, options.cell_seconds))

        waiting = ((key, scoring(content)) for key, content in notebooks)
        running: dict[Future[None], tuple[str, Scoring]] = {}
        ready: list[tuple[str, Scoring]] = []
        while True:
            ready += itertools.islice(waiting, 8 * options.jobs - len(running) - len(ready))
            if not ready and not running:
                return
            for key, steps in ready:
                try:
                    work = next(steps).work
                except StopIteration as end:
                    yield key, end.value
                else:
                    running[pool.submit(supervise, work, launcher, options.cell_seconds)] = (
                        key,
                        steps,
                    )
            finished, _ = wait(running, return_when=FIRST_COMPLETED)
            for future in finished:
                future.result()
            ready = [running.pop(future) for future in finished]


def _way_to_score(assignment: Assignment) -> Callable[..., "Scoring"]:
    """Imported only now, while the process for students' code is warming up."""
    if assignment.is_seeded:
        from regression_lab.grading.personal import score_homework

        return score_homework
    from regression_lab.grading.scoring import score

    return score


def load_checks(assignment: Assignment) -> "Lesson":
    lesson = assignment.load()
    declared = {name: each.points for name, each in lesson.exercises.items()}
    declared |= {name: each.points for name, each in lesson.written_answers.items()}
    if declared != assignment.points:
        raise LabError(f"The exercises of {assignment.name} changed. Run regression-lab build.")
    if not all(each.solve for each in lesson.exercises.values()):
        raise LabError(f"{assignment.script} is missing. Run regression-lab build.")
    return lesson


def _settings(assignment: Assignment, lesson: "Lesson", options: Options) -> Settings:
    from checks.lesson import data_file

    # Warm up on the given cells that the solutions need, never on the solutions themselves.
    slots = [
        Slot("given" if cell.role == "given" else "answer", cell.cell["source"], lesson_cell=cell)
        for cell in assignment.cells
        if cell.role in ("given", "answer")
    ]
    prune(slots)
    courses = (assignment.course.root, Course.built_in().root)
    return Settings(
        kinds={name: exercise.kind for name, exercise in lesson.exercises.items()},
        data={name: data_file(lesson.root, name).read_bytes() for name in lesson.data},
        warm_up=[slot.source for slot in slots if slot.role == "given" and not slot.skipped],
        sandbox=options.sandbox,
        secrets=[path.resolve() for path in (PACKAGE, CHECKS, *courses, *options.secrets)],
    )
