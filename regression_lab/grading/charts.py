"""Draw the charts that somebody will want to see. Drawing is slow, so a first trial does not."""

from collections import defaultdict
from collections.abc import Iterator

from regression_lab.grading.judging import Finding
from regression_lab.grading.slots import Slot
from regression_lab.grading.trial import Trial
from regression_lab.notebook.names import ANY


def draw_charts(findings: list[Finding]) -> Iterator[Trial]:
    """Their cells run once more, with only what they may need."""
    undrawn: defaultdict[Trial, list[Slot]] = defaultdict(list)
    for each in findings:
        outcomes = each.trial.outcomes
        undrawn[each.trial] += [c for c in each.look.cells if outcomes[c].report.left_undrawn]
    for trial, cells in ((trial, cells) for trial, cells in undrawn.items() if cells):
        flow = trial.flow
        own = (slot for slot in flow.slots if slot in cells or slot.role == "own code")
        read = {name for slot in own for name in flow.reach[slot]}
        left_out = {
            slot
            for slot in flow.slots
            if slot.role not in ("given", "own code") and slot not in cells and ANY not in read
            if read.isdisjoint(slot.names.binds)
        }
        last = max(cells, key=flow.slots.index)
        again = Trial(trial.plan, trial.deal, trial.undo, last, left_out, cells)
        again.carry_over_stops(trial, but=set())
        yield again
        for cell in cells:
            charts = [each for each in again.outcomes[cell].report.outputs if each.kind == "png"]
            report = trial.outcomes[cell].report
            report.outputs = [*report.outputs, *charts]
