"""Find whose numbers a homework was worked on, and have it run on those."""

import ast
import contextlib
import pickle
import re
from collections.abc import Iterator

from checks.bench import bound_in, parsed
from checks.kinds.comparison import RELATIVE, as_numbers, rounding_of
from checks.plain import Observation
from checks.seeded.homework import Homework, normalised
from checks.seeded.settings import SETTINGS
from checks.seeded.variant import Variant
from regression_lab.grading.judging import decoded
from regression_lab.grading.plan import Plan
from regression_lab.grading.scoring import Scoring, score_trial
from regression_lab.grading.trial import Trial
from regression_lab.model.assignment import Assignment
from regression_lab.model.run import OwnQuestion, Run, Score
from regression_lab.notebook.handed import encodable
from regression_lab.notebook.markers import ID_NAME
from regression_lab.runner.messages import Deal

NO_ID = "No student id is filled in, so nobody can tell which numbers this answer is for."
ID_FROM_OUTPUTS = "The id is not filled in. This was judged for {}, which its saved outputs show."
ID_CHANGES = "The id is {} here, but {} further up. This was judged for the first."
OTHER_QUESTION = "The question that it shows is not the one that is drawn for its id now."
OTHER_COLUMN = "It uses the column `{}`, which other ids get. Was it worked for another id?"
EDITED = "Its notebook draws this question otherwise than the homework now does."
COLUMN = re.compile(r"""(?:\[\s?["']|table_\d{1,3}\.)(\w++)""")
STORY_COLUMNS = {m.column for each in SETTINGS for m in (*each.x, each.z, *each.y)}
MOST_NUMBERS = 8


def score_homework(
    plan: Plan, assignment: Assignment, lesson: Homework, cell_seconds: float
) -> Scoring:
    """The id is read off the text. If a run shows another, it runs again with that."""
    student = _likely_id(plan)
    for _ in range(2):
        try:
            own = lesson.for_student(student)
            first = Trial(plan, _deal(own))
        except Exception as error:
            return Run(fault=encodable(f"a question could not be drawn for its id ({error!r})"))
        yield first
        ids = _ids(first, lesson)
        if student == (found := next(filter(None, ids.values()), "") or _saved_id(plan)):
            break
        student = found
    run = yield from score_trial(first, assignment, own, cell_seconds)
    run.student, run.has_typed_id = student, any(ids.values())
    for score in (each for each in run.scores if each.exercise in own.variants):
        name, variant = score.exercise, own.variants[score.exercise]
        if student:
            score.own = _own_question(variant, decoded(run.observations[name]))
            doubts = [ID_CHANGES.format(ids[name], student)] * (ids[name] not in ("", student))
            if score.state == "wrong":
                doubts += _doubts(score, plan, lesson, variant, student)
                doubts += [ID_FROM_OUTPUTS.format(student)] * (not run.has_typed_id)
            score.doubt = next(iter(doubts), score.doubt)
        else:
            is_blank = assignment.is_untouched(name, score.answer)
            score.state, score.doubt = ("blank", "") if is_blank else ("wrong", NO_ID)
            score.message, score.mistake, score.credit = NO_ID, "no id", 0
    return run


def _likely_id(plan: Plan) -> str:
    cells = (parsed(slot.source) for slot in plan.slots if slot.binds(ID_NAME))
    steps = (step for cell in cells for step in cell.body if isinstance(step, ast.Assign))
    values = (step.value for step in steps if ID_NAME in bound_in(step))
    typed = [normalised(each.value) for each in values if isinstance(each, ast.Constant)]
    return next(filter(None, reversed(typed)), "") or _saved_id(plan)


def _deal(lesson: Homework) -> Deal:
    """A student's process gets the tables and the hidden inputs, and none of the answers."""
    for variant in lesson.variants.values():
        variant.exercise.tries_slips = False  # The search would be made anew for each student.
        _ = variant.exercise.expected  # A solution that raises on these numbers does so here.
    dealt = {name: (each.exercise.kind, each.posed.table) for name, each in lesson.variants.items()}
    return Deal(pickle.dumps(dealt))


def _doubts(
    score: Score, plan: Plan, lesson: Homework, own: Variant, student: str
) -> Iterator[str]:
    """About a wrong answer, which may be right for the question that the student saw."""
    name, posed = score.exercise, own.posed
    if plan.draws.get(name, lesson.draws[name]) != lesson.draws[name]:
        yield EDITED
    if (shown := plan.shown.get(name)) and shown.digest != posed.digest:
        yield OTHER_QUESTION + f" It was drawn for {shown.student}." * (shown.student != student)
    if posed.table is not None and any(each.kind == "error" for each in score.outputs):
        used = set(COLUMN.findall(score.answer)) & STORY_COLUMNS
        if foreign := sorted(used - {*posed.table.columns}):
            yield OTHER_COLUMN.format(foreign[0])


def _own_question(variant: Variant, seen: Observation) -> OwnQuestion:
    posed, exercise = variant.posed, variant.exercise
    options = (f"{letter}. {words}" for letter, words in posed.options.items())
    task = "\n".join([posed.text, *options])
    right, decimals = _numbers(exercise.expected), getattr(exercise.kind, "decimals", None)
    tolerance = rounding_of(decimals) or RELATIVE * max(map(abs, right), default=0)
    return OwnQuestion(task, exercise.bench.solution, _numbers(seen), right, tolerance, posed.code)


def _numbers(seen: Observation | None) -> list[float]:
    with contextlib.suppress(Exception):  # It came from the student's process.
        values = as_numbers((seen or {})["values"][:MOST_NUMBERS])
        return values.tolist() if values.ndim == 1 and (abs(values) < 1e300).all() else []
    return []


def _ids(trial: Trial, lesson: Homework) -> dict[str, str]:
    places = (each for each in trial.plan.places.items() if each[0] in lesson.questions)
    return {name: normalised(trial.outcomes[place.check].report.student) for name, place in places}


def _saved_id(plan: Plan) -> str:
    return next((normalised(each.student) for each in plan.shown.values()), "")
