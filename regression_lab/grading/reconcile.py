"""Line a hand-in up with its lesson.

The student's cells run in the student's order, as in Run All. What is missing from the lesson is
put back, and each exercise gets one place at which it is judged.
"""

from difflib import SequenceMatcher

from regression_lab.grading.looks import add_looks
from regression_lab.grading.plan import Place, Plan
from regression_lab.grading.sections import own_section
from regression_lab.grading.slots import Slot, slots_of
from regression_lab.grading.written import gather_written
from regression_lab.model.assignment import Assignment, LessonCell
from regression_lab.notebook import markers
from regression_lab.notebook.document import squeezed
from regression_lab.notebook.handed import Handed

SHARE_OF_WORDS_KEPT = 0.7  # by an edit of a given cell


def reconcile(handed: Handed, assignment: Assignment) -> Plan:
    plan = Plan(notes=list(handed.notes))
    cells = own_section(handed.cells, assignment)
    if len(cells) < len(handed.cells):
        plan.notes.append("It also holds another lesson, whose cells were left out.")
    plan.shown = {each.question: each for cell in cells for each in cell.saved.asked}
    for setup in (cell.source for cell in cells if markers.is_setup(cell.source)):
        plan.draws |= markers.draws_in(setup)
    slots = slots_of(cells, assignment, plan.notes)
    for name in assignment.starters:
        slots = _without_idle_starter(name, slots, assignment)
    own = [slot for slot in slots if slot.role in ("answer", "check", "own code")]
    plan.places = {name: _place(name, own, plan.notes) for name in assignment.starters}
    for name in {name for cell in cells for name in cell.saved.passed} & plan.places.keys():
        plan.places[name].was_saved_as_passed = True
    _merge(plan, slots, assignment)
    add_looks(plan)
    for name in assignment.points:
        if name not in assignment.starters:
            gather_written(plan, name)
    if any(slot.binds("check") and "check" not in slot.names.imports for slot in plan.slots):
        plan.notes.append("It redefines check, which has no effect on the score.")
    return plan


def _without_idle_starter(name: str, slots: list[Slot], assignment: Assignment) -> list[Slot]:
    """An answer in a new cell above the untouched starter would be wiped by it."""
    marked = [slot for slot in slots if slot.role == "answer" and slot.name == name]
    if marked and all(assignment.is_untouched(name, slot.source) for slot in marked):
        above = slots[: slots.index(marked[-1])]
        if any(slot.role == "own code" and slot.binds(name) for slot in above):
            return [slot for slot in slots if (slot.role, slot.name) != ("answer", name)]
    return slots


def _place(name: str, slots: list[Slot], notes: list[str]) -> Place:
    answers = [at for at, s in enumerate(slots) if s.role == "answer" and s.name == name]
    checks = [at for at, s in enumerate(slots) if s.role == "check" and s.name == name]
    other_argument = max((slots[at].other_argument for at in checks), default="")
    checks = [at for at in checks if slots[at].pristine] or checks
    if len(answers) > 1:
        notes.append(f"{name} has {len(answers)} answer cells; the last before its check counts.")
    end = checks[-1] if checks else len(slots)
    binders = [at for at, slot in enumerate(slots) if slot.role == "own code" and slot.binds(name)]
    counting = [at for at in answers if at < end] or [at for at in binders if at < end]
    if not checks:
        notes.append(f"The check cell of {name} was missing or changed, and was restored.")
        found = answers[-1:] or binders[:1]
        return Place(Slot("check", name=name), slots[found[0]] if found else None, True)
    last = max(counting, default=-1)
    check = slots[next(at for at in checks if at > last)]
    check.other_argument = other_argument
    if not check.intact:
        notes.append(f"The check cell of {name} was changed, and was restored.")
    return Place(check, slots[counting[-1]] if counting else None)


def _merge(plan: Plan, slots: list[Slot], assignment: Assignment) -> None:
    keys: dict[Slot, object] = {
        slot: (slot.role, slot.name or squeezed(slot.source))
        for slot in slots
        if slot.role in ("text", "given", "written")
    }
    for name, place in plan.places.items():
        keys[place.check] = ("check", name)
        if place.answer:
            keys[place.answer] = ("answer", name)
    lesson = [cell for cell in assignment.cells if cell.role not in ("setup", "id")]
    theirs = [keys.get(slot, slot) for slot in slots]
    matcher = SequenceMatcher(None, [cell.key for cell in lesson], theirs, autojunk=False)
    restored = 0
    for verdict, start, end, their_start, their_end in matcher.get_opcodes():
        cells, own = lesson[start:end], slots[their_start:their_end]
        if verdict == "equal":
            for cell, slot in zip(cells, own, strict=True):
                slot.lesson_cell = cell
            plan.slots += own
        else:
            restored += sum(cell.role == "given" for cell in cells)
            plan.slots += _woven([*filter(None, (_restored(cell, plan) for cell in cells))], own)
    for place in plan.places.values():
        if place.check_was_missing and place.answer:
            plan.slots.insert(plan.slots.index(place.answer) + 1, place.check)
    if restored:
        plan.notes.append(f"{restored} given cell(s) were missing or changed.")


def _woven(ours: list[Slot], theirs: list[Slot]) -> list[Slot]:
    """Ours come first, but one that the student edited goes just before their version."""
    woven: list[Slot] = []
    for slot in ours:
        edits = (at for at, other in enumerate(theirs) if _is_edit(other, slot))
        if slot.role == "given" and (at := next(edits, None)) is not None:
            slot.edit = theirs[at]
            woven += [*theirs[:at], slot, slot.edit]
            theirs = theirs[at + 1 :]
        else:
            woven.append(slot)
    return woven + theirs


def _is_edit(theirs: Slot, given: Slot) -> bool:
    if theirs.role != "own code" or not given.names.binds <= theirs.names.binds:
        return False
    return len(given.words & theirs.words) >= SHARE_OF_WORDS_KEPT * len(given.words)


def _restored(cell: LessonCell, plan: Plan) -> Slot | None:
    if cell.role in ("text", "given"):
        return Slot("text" if cell.role == "text" else "given", cell.source, lesson_cell=cell)
    if cell.role == "written":
        plan.written[cell.name] = None
        return Slot("written", name=cell.name, lesson_cell=cell)
    place = plan.places[cell.name]
    is_lost = cell.role == "check" and place.check_was_missing and not place.answer
    return place.check if is_lost else None
