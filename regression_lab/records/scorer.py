"""Fill in a standing from its runs, and from what the instructors have said."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from regression_lab.model.mark import Mark
from regression_lab.records.outcome import outcome_of
from regression_lab.records.record import Judged
from regression_lab.records.rulings import Rulings
from regression_lab.records.standing import Standing

EARNED_BEFORE = (
    "The same file earned these marks before the grader, a library or an option changed."
)
DROP_DISPUTED = "One marker dropped this question and another kept it. Drop or keep it again."


def add_outcomes(standing: Standing, runs: list[Judged], ids: set[str], rulings: Rulings) -> None:
    """`ids` are all that the student has ever had."""
    judged, case, lesson = standing.judged, standing.case, standing.lesson
    assert judged
    before = _earned_before(judged, runs)
    by_exercise: defaultdict[str, list[Mark]] = defaultdict(list)
    for mark in _own(rulings.marks_on([*case.ids, *case.copies], lesson), ids, case.copies):
        by_exercise[mark.exercise].append(mark)
    for score in judged.run.scores:
        name = score.exercise
        has_fallen = (score.automatic or 0) < before.get(name, 0) and score.state != "written"
        doubt = score.doubt or (EARNED_BEFORE if has_fallen else "")
        rubric, drop = rulings.rubric(lesson, name), rulings.rule("drop", lesson, name)
        outcome = outcome_of(score, judged.file, doubt, by_exercise[name], rubric)
        if drop.is_disputed:
            outcome = replace(outcome, doubt=DROP_DISPUTED)
        elif drop.number:
            outcome = replace(outcome, is_dropped=True, doubt="")
        standing.outcomes[name] = outcome
    standing.flags = by_exercise[""]
    if standing.outcomes:
        standing.lapsed = sorted(by_exercise.keys() - {"", *standing.outcomes})
        standing.max_score = sum(each.score.max_score for each in standing.counted)


def _own(marks: list[Mark], ids: set[str], copies: dict[str, str]) -> Iterator[Mark]:
    """On each attempt, one's own marks, and else those of the member who was marked first."""

    def matter(mark: Mark) -> tuple[str, ...]:
        return copies.get(mark.attempt, mark.attempt), mark.exercise, mark.kind

    leaders: dict[tuple[str, ...], set[str]] = {}
    for mark in marks:
        what = matter(mark)
        leaders[what] = ids if mark.student in ids else leaders.get(what, {mark.student})
    return (each for each in marks if each.student in leaders[matter(each)])


def _earned_before(judged: Judged, runs: list[Judged]) -> dict[str, float]:
    """The best of the earlier runs, back to the last time that only the key was changed."""
    earned: dict[str, float] = {}
    after = judged
    for earlier in reversed(runs[: runs.index(judged)]):
        if earlier.key != after.key and earlier.grader == after.grader:
            break
        for score in earlier.run.scores:
            earned[score.exercise] = max(earned.get(score.exercise, 0), score.automatic or 0)
        after = earlier
    return earned
