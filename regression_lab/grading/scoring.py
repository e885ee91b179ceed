"""From a plan to its scores, through as many trials as that takes."""

from collections.abc import Generator, Iterator
from functools import cache

from checks.kinds import Choice, Plot
from checks.lesson import Lesson
from regression_lab.grading import traits
from regression_lab.grading.charts import draw_charts
from regression_lab.grading.doubts import NOT_FOUND, Doubts, describe
from regression_lab.grading.judging import BLANK, Finding, judge
from regression_lab.grading.plan import Plan
from regression_lab.grading.transcript import transcript
from regression_lab.grading.trial import Trial, Undo
from regression_lab.model.assignment import Assignment
from regression_lab.model.run import MOST_CHARACTERS, Run, Score
from regression_lab.notebook.handed import encodable
from regression_lab.runner.messages import Obstacle
from regression_lab.runner.stops import INTERRUPTIONS

MOST_NOTES = 60

Scoring = Generator[Trial, None, Run]  # Each trial must have been run when it is resumed.


def score(plan: Plan, assignment: Assignment, lesson: Lesson, cell_seconds: float) -> Scoring:
    plan.charts = {name for name, each in lesson.exercises.items() if isinstance(each.kind, Plot)}
    first = Trial(plan)
    yield first
    return (yield from score_trial(first, assignment, lesson, cell_seconds))


def score_trial(
    first: Trial, assignment: Assignment, lesson: Lesson, cell_seconds: float
) -> Scoring:
    """An answer that is not right, and met changed variables, is tried on the lesson's own."""
    plan = first.plan
    trials = [first]
    found = {name: [judge(lesson.exercises[name], first, cell_seconds)] for name in plan.places}
    for undo in (Undo.AFTER_EACH_CELL, Undo.AFTER_EACH_CHECK):
        names = [
            name
            for name, place in plan.places.items()
            if not found[name][-1].is_right and first.met_changed_variables(place)
        ]
        if names and (again := _retrial(trials, undo, names)):
            yield again
            trials.append(again)
            for name in names:
                found[name].append(judge(lesson.exercises[name], again, cell_seconds))
    findings = {name: _deciding(*each) for name, each in found.items()}
    not_right = [name for name, finding in findings.items() if not finding.is_right]
    doubts = cache(lambda trial: Doubts(trial, assignment, not_right, cell_seconds))
    for name, finding in findings.items():
        exercise = lesson.exercises[name]
        if not finding.is_right:
            finding.doubt = finding.doubt or doubts(finding.trial).about(exercise, finding)
        elif finding.trial is not first and isinstance(exercise.kind, Choice):
            finding.doubt = "It picks one option as handed in, and another on the lesson's data."
    yield from draw_charts([each for each in findings.values() if each.is_unexplained])
    scores = [
        _coded(name, points, findings[name]) if name in findings else _written(name, points, plan)
        for name, points in assignment.points.items()
    ]
    for each in scores:
        if coded := lesson.exercises.get(each.exercise):
            each.traits = traits.of_code(each.answer, coded.bench.solution, assignment)
        else:
            each.traits = traits.of_prose(each.answer)
    notes = dict.fromkeys([*plan.notes, *_notes(first, findings, cell_seconds)])
    return Run(
        scores,
        list(notes)[:MOST_NOTES],
        interrupted=any(end.stop in INTERRUPTIONS for trial in trials for _, end in trial.work),
        cells=transcript(first, findings, cell_seconds),
        observations={name: finding.observation for name, finding in findings.items()},
    )


def _retrial(trials: list[Trial], undo: Undo, names: list[str]) -> Trial | None:
    """None if it would only repeat the last one."""
    last, plan = trials[-1], trials[-1].plan
    looks = [look for name in names for look in plan.places[name].looks]
    ends = {look.slot for look in looks}
    trial = Trial(plan, last.deal, undo, next(s for s in reversed(plan.slots) if s in ends))
    steps = [step for step, _ in trial.work]
    if steps == [step for step, _ in last.work[: len(steps)]]:
        return None
    # Changed variables may be what made these hang, so they get one more try.
    afresh = {*ends, *(cell for look in looks for cell in look.cells)}
    trial.carry_over_stops(last, but=afresh if last.undo is Undo.NEVER else set())
    return trial


def _deciding(first: Finding, *retried: Finding) -> Finding:
    """The right one, or else the first on the lesson's own variables that gave an answer."""
    if not retried or retried[-1].is_right:
        return (first, *retried)[-1]
    doubt = next((each.doubt for each in (first, *retried) if each.doubt), "")
    deciding = next((each for each in retried if not each.raised), retried[0])
    if deciding.raised and not first.raised and not first.stop:
        deciding = first
        doubt = doubt or "It runs only on variables of the lesson that an earlier cell changed."
    deciding.doubt = doubt
    return deciding


def _coded(name: str, points: float, finding: Finding) -> Score:
    verdict, cells = finding.verdict, finding.look.cells
    shown = (finding.trial.outcomes[cell].report.outputs for cell in cells)
    return Score(
        name,
        points,
        "wrong" if verdict.state == "recorded" else verdict.state,
        encodable(verdict.message[:1000]),
        encodable(verdict.mistake),
        finding.doubt,
        "\n\n".join(cell.source for cell in cells)[:MOST_CHARACTERS],
        [output for outputs in shown for output in outputs],
        verdict.credit,
        verdict.has_cause,
    )


def _written(name: str, points: float, plan: Plan) -> Score:
    text = plan.written[name]
    if text:
        return Score(name, points, "written", answer=text)
    return Score(name, points, "blank", BLANK.message, doubt=NOT_FOUND if text is None else "")


def _notes(first: Trial, findings: dict[str, Finding], cell_seconds: float) -> Iterator[str]:
    for name, finding in findings.items():
        if finding.is_right and finding.trial is not first:
            yield f"{name} is right on the lesson's own variables, which an earlier cell changed."
        if any(cell.role == "own code" for cell in finding.look.cells):
            yield f"The answer to {name} was found outside its marked cell."
    for slot, outcome in first.outcomes.items():
        report = outcome.report
        if outcome.stop:
            yield f"T{describe(slot)[1:]} {outcome.stop.phrase(cell_seconds)}, and was stopped."
        if report.withheld:
            went_on = slot.source and report.withheld.obstacle is not Obstacle.OLDER_PANDAS
            what = "went on past" if went_on else "met"
            yield f"T{describe(slot)[1:]} {what} {report.withheld.detail.rstrip('.')}."
        if report.skipped_command:
            yield "Its install or shell commands were not run."
        if outcome.output_was_cut:
            yield "Long output was cut."
