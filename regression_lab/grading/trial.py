"""One run of a hand-in: as it was handed in, or with the lesson's variables kept from harm."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from regression_lab.grading.flow import Flow
from regression_lab.grading.plan import Place, Plan
from regression_lab.grading.slots import CODE_ROLES, Slot
from regression_lab.notebook.names import ANY
from regression_lab.runner.messages import Code, Deal, Lend, Observe, Step
from regression_lab.runner.supervise import Outcome

RUNNABLE = (*CODE_ROLES, "check", "second look")
LIBRARY_SETTINGS = {"set_config", "set_option", "options", "seterr", "setattr", "warnings"}


class Undo(Enum):
    """When a student's changes to the lesson's variables are undone."""

    NEVER = auto()  # as in Run All
    AFTER_EACH_CELL = auto()  # but those of an answer last until its check
    AFTER_EACH_CHECK = auto()  # for an answer that needs what the cell above it prepared


@dataclass(eq=False)
class Trial:
    plan: Plan
    deal: Deal | None = None
    undo: Undo = Undo.NEVER
    until: Slot | None = None
    left_out: Collection[Slot] = ()
    drawing: Collection[Slot] = ()  # Otherwise all is drawn but the charts that are asked for.

    @cached_property
    def flow(self) -> Flow:
        slots = [slot for slot in self._in_order() if slot.role in RUNNABLE and not slot.skipped]
        slots = slots[: slots.index(self.until) + 1] if self.until else slots
        return Flow([slot for slot in slots if slot not in self.left_out], self.plan)

    @cached_property
    def outcomes(self) -> dict[Slot, Outcome]:
        return {slot: Outcome() for slot in self.flow.slots}

    @cached_property
    def work(self) -> list[tuple[Step, Outcome]]:
        work: list[tuple[Step, Outcome]] = [(self.deal, Outcome())] if self.deal else []
        loans = self._loans() if self.undo is not Undo.NEVER else {}
        for slot, outcome in self.outcomes.items():
            if slot in loans:
                work.append((loans[slot], Outcome()))
            work.append((self._step(slot), outcome))
        return work

    def met_changed_variables(self, place: Place) -> bool:
        slots = (slot for look in place.looks for slot in (*look.cells, look.slot))
        return any(slot in self._after_a_change for slot in slots)

    def carry_over_stops(self, earlier: "Trial", but: set[Slot]) -> None:
        """So that one endless loop is not waited for again."""
        for slot, before in earlier.outcomes.items():
            if before.stop and slot in self.outcomes and slot not in but:
                outcome = self.outcomes[slot]
                outcome.stop, outcome.statements = before.stop, before.statements

    def _in_order(self) -> Iterator[Slot]:
        """In the plan, a given cell that the student edited stands just before their version."""
        originals = {slot.edit: slot for slot in self.plan.slots if slot.edit}
        for slot in self.plan.slots:
            if not slot.edit or self.undo is Undo.AFTER_EACH_CHECK:
                yield slot
            if slot in originals and self.undo is Undo.AFTER_EACH_CELL:
                yield originals[slot]

    def _step(self, slot: Slot) -> Step:
        if slot.role not in CODE_ROLES:
            return Observe(slot.name)
        if slot.is_lessons:
            return Code(slot.source, may_reuse=self._leaves_libraries_alone)
        watched = sorted(self.flow.within_reach[slot] - self.flow.libraries)
        draws = slot in self.drawing if self.drawing else slot.name not in self.plan.charts
        is_shown = slot.role != "given"
        return Code(slot.source, is_shown, None if self.until else tuple(watched), draws=draws)

    @cached_property
    def _leaves_libraries_alone(self) -> bool:
        """Otherwise a lesson's cell may give another result from the same variables."""
        flow = self.flow
        return not any(
            ANY in flow.reach[slot] | slot.names.binds
            or not flow.libraries.isdisjoint(slot.names.sets_attribute_of)
            or not LIBRARY_SETTINGS.isdisjoint(slot.words)
            for slot in flow.slots
            if slot.is_students
        )

    def _loans(self) -> dict[Slot, Lend]:
        """By the slot that each comes before."""
        answers = {place.answer for place in self.plan.places.values()}
        loans = {}
        is_lent = goes_on = False
        for slot in self.flow.slots:
            if slot.is_students:
                is_answer = slot in answers
                if not goes_on or (is_answer and self.undo is Undo.AFTER_EACH_CELL):
                    loans[slot] = Lend(tuple(sorted(self.flow.lesson_variables[slot])))
                is_lent = True
                goes_on |= is_answer or self.undo is Undo.AFTER_EACH_CHECK
            elif slot.is_lessons and is_lent:
                loans[slot] = Lend(None)
                is_lent = goes_on = False
            elif slot.role == "check":
                goes_on = False
        return loans

    @cached_property
    def _after_a_change(self) -> dict[Slot, bool]:
        flow, origins = self.flow, {}
        edits = {slot.edit for slot in self.plan.slots}
        for slot in (slot for slot in flow.slots if slot.is_students):
            names = slot.names
            is_sweeping = (
                slot in edits
                or self.outcomes[slot].report.changed_in_place
                or ANY in flow.reach[slot]
                or ANY in names.binds
                or not flow.libraries.isdisjoint(names.sets_attribute_of)
            )
            rebound = (names.binds | names.declares_global) & flow.lesson_variables[slot]
            if is_sweeping or rebound:
                origins[slot] = (True, {ANY} if is_sweeping else rebound)
        return flow.spread(origins)
