"""Judge what was observed, here, outside the student's process."""

import hashlib
import json

from checks.exercise import UNREADABLE, Exercise, Verdict
from checks.lesson import Lesson
from regression_lab.grading.master import Master
from regression_lab.grading.reconcile import Plan
from regression_lab.grading.result import Score
from regression_lab.grading.slots import Slot
from regression_lab.student.settings import BUILT_UP

NOT_FOUND = "Its cells were not found. Was the notebook made from an older release?"
BLANK = Verdict("blank", "Not answered.")

_verdicts: dict[tuple[Exercise, bytes], Verdict] = {}


def score_plan(plan: Plan, master: Master, lesson: Lesson) -> list[Score]:
    scores = [
        _coded(plan, lesson.exercises[name])
        if name in plan.places
        else _written(plan, name, points)
        for name, points in master.points.items()
    ]
    for slot in plan.slots:
        first_line = slot.source.strip().partition("\n")[0][:60]
        what = f"The answer to {slot.name}" if slot.name else f"The cell {first_line!r}"
        if slot.stop:
            plan.notes.append(f"{what} {slot.stop}, and was stopped.")
        if slot.obstacle:
            plan.notes.append(f"{what} went on past {slot.obstacle}")
    return scores


def _written(plan: Plan, name: str, points: float) -> Score:
    text = plan.written[name]
    if text:
        return Score(name, points, "written", answer=text[:50_000])
    return Score(name, points, "blank", BLANK.message, doubt=NOT_FOUND if text is None else "")


def _coded(plan: Plan, exercise: Exercise) -> Score:
    name, place = exercise.name, plan.places[exercise.name]
    cells = plan.answer_slots(name)
    before_check = plan.slots[: plan.slots.index(place.check)]
    verdict = _verdict(exercise, place.check, [cell for cell in cells if cell in before_check])
    doubt = ""
    if look := place.second_look:
        later = _verdict(exercise, look, [cell for cell in cells if cell not in before_check])
        differ = (later.state == "right") != (verdict.state == "right")
        if place.second_look_counts and verdict.state == "blank":
            verdict = later
        elif place.second_look_counts and differ:
            doubt = "It is answered twice, once rightly and once not. The right one was counted."
            verdict = later if later.state == "right" else verdict
        elif differ and later.state == "right":
            doubt = "A right answer stands below its check, where it does not count."
    if verdict.state != "right":
        if exercise.rule and place.check.stop:
            doubt = "This open exercise passed a limit, which an honest but heavy model can do."
        doubt = doubt or _doubt(plan, name, verdict, cells, before_check)
        if place.check.showed_pass:
            plan.notes.append(f"{name} was saved as passed, but fails when run from the top.")
    return Score(
        name,
        exercise.points,
        verdict.state,
        verdict.message,
        verdict.mistake,
        doubt,
        "\n\n".join(cell.source for cell in cells)[:50_000],
        [output for cell in cells for output in cell.outputs],
    )


def _verdict(exercise: Exercise, look: Slot, cells: list[Slot]) -> Verdict:
    if stop := look.stop or "".join(cell.stop for cell in cells[-1:]):
        return Verdict("wrong", f"Your code {stop}, so it was stopped.", "had to be stopped")
    if look.observation is None:
        return Verdict("wrong", "The notebook was stopped before it got here.", "never reached")
    verdict = _judge(exercise, look.observation)
    if verdict.state != "blank":
        return verdict
    for error in _errors(cells[-1:]):
        message = f"Your cell raised `{error['error']}`: {error['message']}"
        return Verdict("wrong", message, "raises an error")
    return BLANK


def _judge(exercise: Exercise, observation: str) -> Verdict:
    """Most of a class gives one of a few results, and each is judged once."""
    key = (exercise, hashlib.sha256(observation.encode(errors="replace")).digest())
    if key not in _verdicts:
        try:
            seen = dict(json.loads(observation))
        except (ValueError, TypeError, RecursionError):
            seen = {}
        _verdicts[key] = BLANK if seen.get("is") == "missing" else exercise.judge(seen)
    return _verdicts[key]


def _errors(cells: list[Slot]) -> list[dict[str, str]]:
    """Not those of a blank: nbgrader's own stub, or arithmetic on `...`."""
    return [
        output
        for cell in cells
        for output in cell.outputs
        if output.get("error", "NotImplementedError") != "NotImplementedError"
        and "ellipsis" not in output["message"].lower()
    ]


def _doubt(plan: Plan, name: str, verdict: Verdict, cells: list[Slot], before: list[Slot]) -> str:
    """Why a zero may not be the student's own doing."""
    check = plan.places[name].check
    if check.observation is None and not check.stop:
        return "The notebook used up its time before this exercise."
    if verdict.mistake == UNREADABLE:
        return "The check could not make sense of the answer."
    if any(slot.stop in BUILT_UP for slot in (*cells, check)):
        return "The notebook passed a limit here, but an earlier cell may be to blame."
    if not cells:
        return NOT_FOUND
    if check.checks_other_variable and verdict.state == "blank":
        return "Its check was changed to look at something else, which may be the answer."
    obstacles = [slot.obstacle for slot in before if slot.obstacle]
    is_unknown_name = any(error["error"] == "NameError" for error in _errors(cells))
    lacks_something = any(
        f"`{error}`" in verdict.message for error in ("NameError", "ModuleNotFoundError")
    )
    if any(cell.obstacle for cell in cells) or (obstacles and (is_unknown_name or lacks_something)):
        return f"It may have failed only because of {obstacles[-1] if obstacles else 'the sandbox'}"
    if "`ModuleNotFoundError`" in verdict.message:
        return "It imports a module that is not installed here."
    return ""
