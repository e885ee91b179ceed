"""Keep what a hand-in's trials showed, so that a corrected key needs none of its code run again."""

import pickle
from dataclasses import dataclass
from typing import TYPE_CHECKING

from msgspec import json

from regression_lab.files import digest_of
from regression_lab.model.run import Output, Run
from regression_lab.runner.messages import Observe, Step
from regression_lab.runner.settings import Settings
from regression_lab.runner.supervise import Outcome

if TYPE_CHECKING:
    from regression_lab.grading.keys import Keys

Work = list[tuple[Step, Outcome]]


@dataclass
class Kept:
    """One trial. An outcome names an exercise if the run holds its observation under that."""

    outcomes: list[tuple[Outcome, str]]
    keys: dict[str, str]  # by which its verdicts were given
    inputs: dict[str, str]  # on which its answers were tried


def basis_of(settings: Settings) -> str:
    """What a student's process is told of a lesson, besides its steps and the checks' inputs."""
    return digest_of(pickle.dumps((settings.data, settings.rests_on_chance)))


class Replay:
    """`earlier` is a run of the same file, by the same grader."""

    def __init__(self, basis: str, keys: "Keys", earlier: Run | None) -> None:
        self._basis, self._keys, self._earlier = basis, keys, earlier or Run()
        self._trials: dict[str, tuple[Work, list[list[Output]], dict[str, str]]] = {}
        self._digest = ""
        self._inputs: dict[str, str] | None = None

    def fill(self, work: Work) -> bool:
        """Whether this very work was done before. If so, its outcomes are now filled in."""
        self._digest, self._inputs = digest_of(self._basis.encode() + json.encode(work)), None
        if not (stored := self._earlier.trials.get(self._digest)):
            return False
        kept = json.decode(stored, type=Kept)
        changed = {name for name, key in self._keys.digests.items() if kept.keys.get(name) != key}
        if any(kept.inputs.get(name) != self._keys.inputs(name) for name in changed):
            return False
        for (step, outcome), (was, name) in zip(work, kept.outcomes, strict=True):
            vars(outcome).update(vars(was))
            if name:
                outcome.report.observation = self._earlier.observations[name]
            if isinstance(step, Observe) and step.exercise in changed:
                outcome.verdict = None
        self._inputs = kept.inputs
        return True

    def note(self, work: Work) -> None:
        """Of the work that `fill` was last asked for, before any chart is added to its outputs."""
        inputs = self._inputs or {name: self._keys.inputs(name) for name in self._keys.digests}
        self._trials[self._digest] = work, [each.report.outputs for _, each in work], inputs

    def kept_in(self, run: Run) -> Run:
        """The last use of the trials, whose reports it takes apart."""
        names = {seen: name for name, seen in run.observations.items() if seen}
        for digest, (work, outputs, inputs) in () if run.interrupted else self._trials.items():
            outcomes = []
            for (_, outcome), shown in zip(work, outputs, strict=True):
                report = outcome.report
                name = names.get(report.observation or "", "")
                report.observation, report.outputs = None if name else report.observation, shown
                outcomes.append((outcome, name))
            run.trials[digest] = json.encode(Kept(outcomes, self._keys.digests, inputs)).decode()
        return run
