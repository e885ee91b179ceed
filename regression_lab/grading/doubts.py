"""Whether a zero is plainly earned. If it is not, an instructor must look.

It is when the answer was found, its code ran to its end or to its own error, nothing that it
depends on was withheld or cut short, and the saved notebook does not say otherwise.
"""

import re
from collections.abc import Iterator
from functools import cached_property

from checks.bench import bound_in, parsed
from checks.exercise import UNREADABLE, Exercise
from regression_lab.grading.flow import BUILT_IN
from regression_lab.grading.judging import Finding
from regression_lab.grading.slots import CODE_ROLES, OTHER_RELEASE, Slot
from regression_lab.grading.trial import Trial
from regression_lab.model.assignment import Assignment
from regression_lab.runner.messages import Lend
from regression_lab.runner.stops import OWN_DOING

NOT_FOUND = "Its cells were not found. Was the notebook made from an older release?"
FORM_ALONE = ("wrong order", "wrong labels")
TYPED_VALUE = re.compile(r"\d\.\d\d|^\w++ *+= *+[-\[(]*+\d[-\d., \])]*+$", re.MULTILINE)


class Doubts:
    """About the answers that are not right in one trial."""

    def __init__(
        self, trial: Trial, assignment: Assignment, not_right: list[str], cell_seconds: float
    ) -> None:
        self._trial, self._plan, self._assignment = trial, trial.plan, assignment
        self._not_right = not_right
        self._cell_seconds = cell_seconds

    def about(self, exercise: Exercise, finding: Finding) -> str:
        """The first reason, or nothing if every condition is met."""
        conditions = (self._ran_to_its_end, self._was_found, self._had_all, self._agrees_with_saved)
        return next((doubt for unmet in conditions for doubt in unmet(exercise, finding)), "")

    def _ran_to_its_end(self, exercise: Exercise, finding: Finding) -> Iterator[str]:
        look, outcomes = finding.look, self._trial.outcomes
        for stop in filter(None, (outcomes[slot].stop for slot in (*look.cells, look.slot))):
            if stop not in OWN_DOING:
                yield f"It {stop.phrase(self._cell_seconds)}, which may not be this answer's fault."
            elif exercise.rule:
                yield "This open exercise passed a limit, as an honest but heavy model can."
        if outcomes[look.slot].report.observation is None and not finding.stop:
            yield "The notebook was stopped before it got to this exercise."
        if any(isinstance(step, Lend) and outcome.stop for step, outcome in self._trial.work):
            yield "An earlier cell changed the lesson's variables, and they could not be put back."
        if finding.verdict.mistake == UNREADABLE:
            yield "The check could not make sense of the answer."

    def _was_found(self, exercise: Exercise, finding: Finding) -> Iterator[str]:
        name, place = exercise.name, self._plan.places[exercise.name]
        if not finding.look.cells:
            yield NOT_FOUND
        if place.check.other_argument:
            yield "Its check was changed to look at something else, which may be the answer."
        if finding.verdict.state == "blank":
            answers = (s for s in self._plan.slots if s.role == "answer" and s.name == name)
            spare = (slot for slot in answers if slot not in finding.look.cells)
            if not all(self._assignment.is_untouched(name, slot.source) for slot in spare):
                yield "The answer cell that counts is blank, but another one has work in it."
            steps = [step for slot in finding.look.cells for step in parsed(slot.source).body]
            if sum(name in bound_in(step) for step in steps) > 1 and not self._is_untouched(
                finding
            ):
                yield "Its cell sets it more than once, and the last time leaves it blank."

    def _is_untouched(self, finding: Finding) -> bool:
        cells = finding.look.cells
        return all(s.name and self._assignment.is_untouched(s.name, s.source) for s in cells)

    def _had_all(self, exercise: Exercise, finding: Finding) -> Iterator[str]:
        slots = (*finding.look.cells, finding.look.slot)
        for slot in slots:
            if trouble := self._trouble(slot):
                yield f"It {trouble}."
        for slot in slots:
            origin = self._after_trouble.get(slot)
            if origin and origin not in slots:
                yield f"It depends on {describe(origin)}, which {self._trouble_or_stop(origin)}."
            other = self._after_another_answer.get(slot)
            if other and other != exercise.name:
                yield f"It builds on the answer to {other}, which is itself not right."
            failure = self._trial.outcomes[slot].report.failure
            if failure and failure.undefined and self._is_set_elsewhere(failure.undefined, slot):
                yield f"It needs `{failure.undefined}`, which is set by a cell that had not run."

    def _agrees_with_saved(self, exercise: Exercise, finding: Finding) -> Iterator[str]:
        if self._plan.places[exercise.name].was_saved_as_passed:
            yield "It was saved as passed, but is not right when the notebook runs from the top."
        if self._assignment.is_exam and finding.verdict.state == "wrong":
            if finding.verdict.mistake in FORM_ALONE:
                yield "Only its order or its labels may be wrong, which the exam could not say."
            is_typed = any(TYPED_VALUE.search(cell.source) for cell in finding.look.cells)
            is_fixed = exercise.name not in self._plan.draws  # Those are compared exactly.
            if is_typed and is_fixed and OTHER_RELEASE in self._plan.notes:
                yield "It has typed values, and is from another release, whose data may differ."

    def _trouble(self, slot: Slot) -> str:
        """How the slot may have run otherwise here than it did for the student."""
        report, saved = self._trial.outcomes[slot].report, slot.saved
        if report.withheld:
            return f"may have failed only because of {report.withheld.detail.rstrip('.')}"
        ran_cleanly = slot.role in CODE_ROLES and saved.count and not saved.raised
        if ran_cleanly and report.failure and not report.failure.from_blank:
            return f"was saved without an error, but raises `{report.failure.name}` here"
        if saved.warned_of_change and slot.is_students:
            return "was saved with a warning that a later version of a library would act otherwise"
        return ""

    def _trouble_or_stop(self, slot: Slot) -> str:
        outcome = self._trial.outcomes[slot]
        if outcome.stop:
            return outcome.stop.phrase(self._cell_seconds)
        if slot.is_lessons and (failure := outcome.report.failure):
            return f"raises `{failure.name}` here"
        return self._trouble(slot)

    @cached_property
    def _after_trouble(self) -> dict[Slot, Slot]:
        troubled = filter(self._trouble_or_stop, self._trial.flow.slots)
        return self._trial.flow.spread({slot: (slot, self._left_by(slot)) for slot in troubled})

    @cached_property
    def _after_another_answer(self) -> dict[Slot, str]:
        flow = self._trial.flow
        names = {self._plan.places[name].answer: name for name in self._not_right}
        return flow.spread({s: (names[s], self._left_by(s)) for s in flow.slots if s in names})

    def _left_by(self, slot: Slot) -> set[str]:
        """What an answer does to the lesson's variables is undone for the other exercises."""
        flow = self._trial.flow
        if slot.role == "answer":
            return flow.written_by(slot) - flow.lesson_variables[slot]
        handled = flow.reach[slot] - flow.lesson_variables[slot] - BUILT_IN
        return flow.written_by(slot) | (handled if slot.is_students else set())

    def _is_set_elsewhere(self, variable: str, reader: Slot) -> bool:
        """By a cell that the student wrote further down, or by one that was left out."""
        slots = self._plan.slots
        at = slots.index(reader)
        unrun = [
            *(s for s in slots[:at] if s.skipped),
            *(s for s in slots[at + 1 :] if s.is_students),
        ]
        return any(variable in slot.names.binds for slot in unrun)


def describe(slot: Slot) -> str:
    if slot.name:
        return f"the answer to {slot.name}"
    first_line = slot.source.lstrip()[:60].partition("\n")[0]
    return f"the cell {first_line!r}"
