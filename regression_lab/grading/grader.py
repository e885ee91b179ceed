"""Grade the hand-ins of one lesson."""

import itertools
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import TYPE_CHECKING

from regression_lab.errors import LabError
from regression_lab.grading.pruning import prune
from regression_lab.grading.reconcile import reconcile
from regression_lab.grading.replay import Replay, Work, basis_of
from regression_lab.grading.workshop import Workshop, settings_for
from regression_lab.model.assignment import Assignment
from regression_lab.model.options import Options
from regression_lab.model.run import Run
from regression_lab.notebook.handed import encodable, parse
from regression_lab.runner.forking import warm_up

if TYPE_CHECKING:
    from checks.lesson import Lesson
    from regression_lab.grading.scoring import Scoring

Grading = Generator[Work, None, Run]  # Each piece of work must be done when it is resumed.


def grade_notebooks(
    assignment: Assignment,
    notebooks: Iterable[tuple[str, bytes]],
    options: Options,
    earlier: Mapping[str, Callable[[], Run]] = {},
) -> Iterator[tuple[str, Run]]:
    """Each notebook comes with a key, and its run goes back under that key when it is done.

    `earlier` fetches a notebook's last run by this grader, which may spare running it again.
    """
    if not earlier:
        warm_up()
    # Only now, so that the other process loads its libraries meanwhile.
    from regression_lab.grading.keys import Keys

    score, lesson = _way_to_score(assignment), load_checks(assignment)
    settings = settings_for(assignment, lesson, options)
    basis, keys = basis_of(settings), Keys(lesson, assignment.module.read_bytes())

    def grading(key: str, content: bytes) -> Grading:
        try:
            plan = reconcile(parse(content), assignment)
            prune(plan.slots)
        except Exception as error:  # One hand-in never stops the batch.
            return Run(fault=encodable(f"its cells could not be matched ({error})"))
        replay = Replay(basis, keys, earlier[key]() if key in earlier else None)
        scoring = score(plan, assignment, lesson, options.cell_seconds)
        return (yield from _replaying(scoring, replay))

    with Workshop(settings, lesson, options) as workshop:
        if not earlier:
            workshop.warm_up()
        waiting = ((key, grading(key, content)) for key, content in notebooks)
        yield from _side_by_side(waiting, workshop.start, most=24 * options.jobs)


def _replaying(scoring: "Scoring", replay: Replay) -> Grading:
    while True:
        try:
            work = next(scoring).work
        except StopIteration as end:
            return replay.kept_in(end.value)
        if not replay.fill(work):
            yield work
        replay.note()


def _side_by_side(
    waiting: Iterator[tuple[str, Grading]], start: Callable[[Work], Future[None]], most: int
) -> Iterator[tuple[str, Run]]:
    """Threads wait on the students' processes. This one plans and judges."""
    running: dict[Future[None], tuple[str, Grading]] = {}
    ready: list[tuple[str, Grading]] = []
    while True:
        ready += itertools.islice(waiting, most - len(running) - len(ready))
        if not ready and not running:
            return
        for key, steps in ready:
            try:
                work = next(steps)
            except StopIteration as end:
                yield key, end.value
            else:
                running[start(work)] = (key, steps)
        finished, _ = wait(running, return_when=FIRST_COMPLETED)
        for future in finished:
            future.result()
        ready = [running.pop(future) for future in finished]


def _way_to_score(assignment: Assignment) -> Callable[..., "Scoring"]:
    if assignment.is_seeded:
        from regression_lab.grading.personal import score_homework

        return score_homework
    from regression_lab.grading.scoring import score

    return score


def load_checks(assignment: Assignment) -> "Lesson":
    lesson = assignment.load()
    declared = {name: each.points for name, each in lesson.exercises.items()}
    declared |= {name: each.points for name, each in lesson.written_answers.items()}
    if declared != assignment.points or assignment.has_unbuilt_key:
        raise LabError(f"The exercises of {assignment.name} changed. Run regression-lab build.")
    if not all(each.solve for each in lesson.exercises.values()):
        raise LabError(f"{assignment.script} is missing. Run regression-lab build.")
    return lesson
