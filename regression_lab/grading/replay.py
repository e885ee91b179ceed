"""Keep what a hand-in's trials showed, so that a corrected key needs none of its code run again."""

import pickle
from dataclasses import replace

from msgspec import json, structs

from regression_lab.files import digest_of
from regression_lab.model.run import Run
from regression_lab.runner.messages import Step
from regression_lab.runner.settings import Settings
from regression_lab.runner.supervise import Outcome

Work = list[tuple[Step, Outcome]]
# With each outcome, the exercise whose observation it has. The run holds those already.
Kept = list[tuple[Outcome, str]]


def basis_of(settings: Settings) -> str:
    """All of a lesson that a student's process is told, besides its steps."""
    return digest_of(pickle.dumps((settings.kinds, settings.data, settings.rests_on_chance)))


class Replay:
    """`earlier` is a run of the same file, by the same grader."""

    def __init__(self, basis: str, earlier: Run | None) -> None:
        self._basis, self._earlier = basis, earlier or Run()
        self._trials: dict[str, list[Outcome]] = {}
        self._key = ""

    def fill(self, work: Work) -> bool:
        """Whether this very work was done before. If so, its outcomes are now filled in."""
        self._key = digest_of(self._basis.encode() + json.encode(work))
        if not (stored := self._earlier.trials.get(self._key)):
            return False
        for (_, outcome), (was, name) in zip(work, json.decode(stored, type=Kept), strict=True):
            vars(outcome).update(vars(was))
            if name:
                outcome.report.observation = self._earlier.observations[name]
        return True

    def note(self, work: Work) -> None:
        """Of the work that `fill` was last asked for, once it is done."""
        copies = (replace(each, report=structs.replace(each.report)) for _, each in work)
        self._trials[self._key] = list(copies)

    def kept_in(self, run: Run) -> Run:
        names = {seen: name for name, seen in run.observations.items() if seen}
        for key, outcomes in () if run.interrupted else self._trials.items():
            kept = [(each, names.get(each.report.observation or "", "")) for each in outcomes]
            for outcome, name in kept:
                outcome.report.observation = None if name else outcome.report.observation
            run.trials[key] = json.encode(kept).decode()
        return run
