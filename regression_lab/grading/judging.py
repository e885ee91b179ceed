"""Judge what one trial observed of one exercise, here, outside the student's process."""

import json
from dataclasses import dataclass
from hashlib import sha256
from typing import Any
from weakref import WeakKeyDictionary

from msgspec import structs

from checks.exercise import Exercise, Verdict
from checks.kinds.base import raised
from checks.plain import Observation
from regression_lab.grading.plan import Look
from regression_lab.grading.trial import Trial
from regression_lab.notebook.handed import encodable
from regression_lab.runner.messages import Failure
from regression_lab.runner.stops import Stop

MOST_REMEMBERED = 2000
BLANK = Verdict("blank", "Not answered.")

_verdicts: WeakKeyDictionary[Exercise, dict[bytes, dict[str, Any]]] = WeakKeyDictionary()


@dataclass(eq=False)
class Finding:
    """What one look shows."""

    trial: Trial
    look: Look
    verdict: Verdict
    stop: Stop | None = None
    failure: Failure | None = None  # of the last cell, if that left no answer
    doubt: str = ""  # raised by the other looks

    @property
    def is_right(self) -> bool:
        return self.verdict.state == "right"

    @property
    def is_unexplained(self) -> bool:
        return bool(self.doubt) or not self.verdict.has_cause

    @property
    def observation(self) -> str:
        return self.trial.outcomes[self.look.slot].report.observation or ""

    @property
    def raised(self) -> bool:
        return bool(self.failure or self.trial.outcomes[self.look.slot].report.failure)


def judge(exercise: Exercise, trial: Trial, cell_seconds: float) -> Finding:
    """The student's last check decides, since that is where they stopped working."""
    place = trial.plan.places[exercise.name]
    findings = [_finding(exercise, look, trial, cell_seconds) for look in place.looks]
    first = next(each for each in findings if each.look.slot is place.check)
    last = [each for each in findings if each.look.counts][-1]
    if last.is_right:
        return last
    if first.is_right:
        first.doubt = "It is right at its check, and not when checked again. The first counted."
        return first
    if any(each.is_right for each in findings[findings.index(last) :]):
        last.doubt = "A right answer stands below its check, where it does not count."
    elif any(each.is_right for each in findings):
        last.doubt = "It was right at one point, and was changed before its last check."
    return last


def _finding(exercise: Exercise, look: Look, trial: Trial, cell_seconds: float) -> Finding:
    seen = trial.outcomes[look.slot]
    last_cell = trial.outcomes[look.cells[-1]] if look.cells else seen
    if stop := last_cell.stop or seen.stop:
        message = f"Your code {stop.phrase(cell_seconds)}, so it was stopped."
        return Finding(trial, look, Verdict("wrong", message, "had to be stopped"), stop)
    if seen.report.observation is None:
        verdict = Verdict("wrong", "The notebook was stopped before it got here.", "never reached")
        return Finding(trial, look, verdict)
    source = look.cells[-1].source if look.cells else ""
    seen.verdict = seen.verdict or _verdict(exercise, seen.report.observation)
    verdict = exercise.with_remarks(Verdict(**seen.verdict), source)
    if verdict.state != "blank":
        return Finding(trial, look, verdict)
    failure = last_cell.report.failure
    if not failure or failure.from_blank:
        return Finding(trial, look, BLANK)
    error = {**structs.asdict(failure), "cause": failure.cause if failure.cause[0] else None}
    problem = raised(error, "Your cell")
    message = problem.message if error["cause"] else f"{problem.message} {failure.text}"
    return Finding(trial, look, Verdict("wrong", message, problem.name), failure=failure)


def _verdict(exercise: Exercise, observation: str) -> dict[str, Any]:
    """Most of a class gives one of a few results, and each is judged once."""
    known, key = _verdicts.setdefault(exercise, {}), sha256(observation.encode()).digest()
    if key not in known:
        if len(known) > MOST_REMEMBERED:
            known.clear()
        seen = decoded(observation)
        verdict = BLANK if seen.get("is") == "missing" else exercise.judge(seen)
        known[key] = {
            "state": verdict.state,
            "message": encodable(verdict.message),
            "mistake": encodable(verdict.mistake),
            "credit": float(verdict.credit),
            "has_cause": verdict.has_cause,
        }
    return known[key]


def decoded(observation: str) -> Observation:
    try:
        return dict(json.loads(observation))
    except (ValueError, TypeError, RecursionError):
        return {}
