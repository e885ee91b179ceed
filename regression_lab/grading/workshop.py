"""Set up the processes that one lesson's hand-ins run in."""

import contextlib
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from typing import TYPE_CHECKING

from regression_lab.grading.flow import Flow
from regression_lab.grading.plan import Plan
from regression_lab.grading.pruning import prune
from regression_lab.grading.replay import Work
from regression_lab.grading.slots import Slot
from regression_lab.model.assignment import Assignment
from regression_lab.model.course import Course
from regression_lab.model.options import Options
from regression_lab.notebook.names import ANY
from regression_lab.paths import CHECKS, PACKAGE
from regression_lab.runner.confinement import prove_sandbox
from regression_lab.runner.forking import launcher_for
from regression_lab.runner.launch import Launcher
from regression_lab.runner.settings import Reach, Settings
from regression_lab.runner.supervise import supervise

if TYPE_CHECKING:
    from checks.lesson import Lesson


class Workshop(contextlib.ExitStack):
    """Starts no process until it is told to or given work, since a corrected key may need none."""

    def __init__(self, settings: Settings, lesson: "Lesson", options: Options) -> None:
        super().__init__()
        self._settings, self._lesson, self._cell_seconds = settings, lesson, options.cell_seconds
        self._pool = self.enter_context(ThreadPoolExecutor(options.jobs))

    def warm_up(self) -> None:
        _ = self._launcher

    def start(self, work: Work) -> Future[None]:
        launcher = self._proved
        return self._pool.submit(lambda: supervise(work, launcher.result(), self._cell_seconds))

    @cached_property
    def _launcher(self) -> Launcher:
        launcher = launcher_for(self._settings)
        self.callback(launcher.close)  # before the pool waits for its threads
        return launcher

    @cached_property
    def _proved(self) -> Future[Launcher]:
        launcher = self._launcher
        launcher.equip({name: each.kind for name, each in self._lesson.exercises.items()})

        def prove() -> Launcher:
            if self._settings.sandbox:
                prove_sandbox(launcher)
            return launcher

        return self._pool.submit(prove)


def settings_for(assignment: Assignment, lesson: "Lesson", options: Options) -> Settings:
    from checks.lesson import data_file
    from checks.script import CHANCE

    # Warm up on the given cells that the solutions need, never on the solutions themselves.
    slots = [
        Slot("given" if cell.role == "given" else "answer", cell.cell["source"], lesson_cell=cell)
        for cell in assignment.cells
        if cell.role in ("given", "answer")
    ]
    prune(slots)
    needed = [slot for slot in slots if slot.role == "given" and not slot.skipped]
    courses = (assignment.course.root, Course.built_in().root)
    return Settings(
        data={name: data_file(lesson.root, name).read_bytes() for name in lesson.data},
        warm_up=[slot.source for slot in needed],
        sandbox=options.sandbox,
        secrets=[path.resolve() for path in (PACKAGE, CHECKS, *courses, *options.secrets)],
        rests_on_chance=bool(lesson.script.makers(CHANCE)),
        reusable=_reusable(needed),
    )


def _reusable(slots: list[Slot]) -> dict[str, Reach]:
    """The cells that do nothing but bind names, and whose every input can be told."""
    flow, found = Flow(slots, Plan()), {}
    for slot in slots:
        binds = slot.lesson_cell.only_binds if slot.lesson_cell else None
        if binds is not None and ANY not in flow.reach[slot] and "ask" not in flow.reach[slot]:
            quoted = {word for each in slots for word in each.names.quotes}  # as in a formula
            reads = flow.reach[slot] | (quoted & flow.lesson_variables[slot])
            found[slot.source] = Reach(sorted(reads), binds)
    return found
