"""What a learner calls: check, hint, solution, example, restore and progress."""

import contextlib
import difflib
import os
import sys
import traceback
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from checks.changes import changes_at, read_in
from checks.display import LOOKS, shell, show
from checks.errors import is_blank
from checks.exercise import Exercise, State, Verdict
from checks.kinds import Function
from checks.kinds.base import listed
from checks.lesson import Lesson, load
from checks.pack import Pack
from checks.repair import repair
from checks.watcher import CellRun, Watcher

# nbgrader gives full marks to any test cell that does not raise. Read once, before learners' code.
UNDER_NBGRADER = "NBGRADER_EXECUTION" in os.environ
TITLES = {
    "right": "Check passed",
    "wrong": "Not right yet",
    "blank": "Not answered yet",
    "recorded": "Answer recorded",
}
NOT_GIVEN: Any = object()

_current: list[tuple[Callable[[], Lesson], Sequence[str]]] = []
_watchers: list[Watcher] = []
_states: dict[str, State] = {}
_hints_shown: Counter[Exercise] = Counter()
_failed_cases: dict[Exercise, str] = {}


class CheckFailed(AssertionError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback through the check's own code."""
        return [f"CheckFailed: {self}"]


def start(archive: Path) -> None:
    """Make the lesson in a setup cell's zip the current one."""
    pack = Pack(archive)
    for path in pack.unpack_data():
        print(
            f"Your {path.as_posix()} differs from the one that the checks use. To get the "
            "original back, rename yours and run this cell again."
        )
    follow(lambda: pack.lesson, pack.manifest["names"])


def follow(lesson: Callable[[], Lesson], names: Sequence[str]) -> None:
    """The lesson is loaded when it is first needed, so its exercises' names come with it."""
    _current[:] = [(lesson, names)]
    if shell() and not _watchers and not UNDER_NBGRADER:
        _watchers.append(Watcher(shell(), lambda: _current[0][0](), lambda: _current[0][1]))


def current_lesson() -> Lesson | None:
    return _current[0][0]() if _current else None


def source_of(name: str) -> str:
    """The cell that last set an answer."""
    return "".join(each.runs[name].source for each in _watchers if name in each.runs)


def check(name: str, answer: object = NOT_GIVEN) -> float | None:
    """Say whether `answer` is right for the exercise `name`, and if not, what slipped."""
    verdict = Verdict("wrong")
    if found := _find(name):
        lesson, variables = found[0], sys._getframe(1).f_globals
        answer = variables.get(name, ...) if answer is NOT_GIVEN else answer
        obstacle = lesson.prepare(name, variables)
        exercise = lesson.exercises[name]
        verdict = Verdict("blank", obstacle) if obstacle else verdict_on(exercise, answer)
        _states[name] = verdict.state
        show_verdict(lesson, exercise, verdict)
    if not UNDER_NBGRADER or verdict.state in ("right", "recorded"):
        return None
    if found and verdict.credit:  # nbgrader takes a test cell's result as its points.
        return round(float(verdict.credit * found[1].points), 4)
    raise CheckFailed(f"{name}: {TITLES[verdict.state]}. {verdict.message}")


def hint(name: str) -> None:
    """Show one more hint for an exercise each time."""
    if not (found := _find(name)):
        return
    lesson, exercise = found
    if not exercise.hints:
        advice = "An exam has no hints." if lesson.exam else "Each option you check is explained."
        show("note", f"No hints for {name}", advice)
        return
    _hints_shown[exercise] = step = min(_hints_shown[exercise] + 1, len(exercise.hints))
    worked = f" `{lesson.call('solution', name)}` shows a worked answer." * lesson.is_public
    further = (
        "Run this again for the next hint."
        if step < len(exercise.hints)
        else f"That is the last hint.{worked}"
    )
    earlier = "".join(f"{text}\n" for text in exercise.hints[:step])
    show("note", f"Hint {step} of {len(exercise.hints)} for {name}", earlier + further)


def solution(name: str) -> None:
    """Show a worked answer to an exercise."""
    if found := _find(name):
        lesson, exercise = found
        if lesson.is_public:
            worked = {"": exercise.bench.solution}
            show("note", f"One solution to {name}", exercise.takeaway, code=worked)
        else:
            work = "An exam" if lesson.exam else "Homework"
            show("note", f"No solution for {name}", f"{work} has no solutions.")


def example(name: str) -> tuple[Any, ...]:
    """Arguments to try a function on: those on which its last check failed, or else the first."""
    found = _find(name)
    if found and isinstance(kind := found[1].kind, Function):
        return kind.example(_failed_cases.get(found[1], ""))
    if found:
        show("note", f"No example for {name}", "Only an exercise that asks for a function has one.")
    return ()


def restore() -> None:
    """Put back the lesson's variables that a check or an error last said had changed."""
    for watcher in _watchers:
        if changes := watcher.changes:
            changes.undo(watcher.variables)
            watcher.changes = None
            show("note", "Restored", f"Back as the lesson made them: {listed(changes.names, 20)}.")
            return
    show("note", "Nothing to restore", "No check has found a changed variable since the last time.")


def progress() -> None:
    """List the lesson's exercises with the latest verdict on each."""
    lessons = [lesson() for lesson, _ in _current] or [
        lesson for lesson in _lessons() if _states.keys() & lesson.exercises.keys()
    ]
    states = {name: _states.get(name) for each in lessons for name in each.exercises}
    written = [name for each in lessons for name in each.written_answers]
    done = sum(state in ("right", "recorded") for state in states.values())
    words = {"right": "passed", "wrong": "not right yet", "blank": "to do", "recorded": "recorded"}
    lines = [
        f"{LOOKS[state or 'blank'][0]} `{name}`: {words[state] if state else 'not checked yet'}"
        for name, state in states.items()
    ]
    lines += [
        f"✎ `{name}`: a written answer. No check sees it, so make sure that it is there."
        for name in written
    ]
    if None in states.values():
        lines.append(
            "This counts only the checks that have run since Python last started. After a restart, "
            "run all the cells above this one, and your earlier passes count again."
        )
    title = f"{done} of {len(states)} checked exercises done"
    title += f", and {len(written)} to write in words" if written else ""
    show(
        "right" if states and done == len(states) and not written else "note",
        title,
        "\n".join(lines),
    )


def verdict_on(exercise: Exercise, answer: object) -> Verdict:
    if not _watchers:
        return exercise.check(answer)
    (watcher,) = _watchers
    run = watcher.runs.get(exercise.name, CellRun(""))
    if run.crash and answer is run.left:
        opening = f"Its cell stopped with an error, so `{exercise.name}` has no new value to check."
        state: State = "wrong" if run.crash.blank is None else "blank"
        verdict = Verdict(state, f"{opening} {watcher.cause(run.crash, run.source)}")
    elif run.is_unset and answer is ...:
        ran = f"Its cell ran, but does not set `{exercise.name}`. Keep that name as it was given."
        return Verdict("blank", ran if run.source else "Run the cell with your answer first.")
    else:
        verdict = exercise.check(answer, run.source)
        if verdict.is_general and (change := repair(exercise, run.source, watcher.variables)):
            verdict = replace(verdict, message=f"{verdict.message}\n{change}")
    if verdict.state == "blank":
        names = sorted(read_in(run.source) - {exercise.name}) if "..." not in run.source else []
        for name in (name for name in names if is_blank(watcher.variables.get(name))):
            return replace(
                verdict, message=f"It uses `{name}`, which is still blank. Finish that first."
            )
        return verdict
    with contextlib.suppress(Exception):  # A learner's variable can be anything.
        is_right = verdict.state == "right"
        if changes := changes_at(exercise, run.source, watcher.variables, is_right):
            watcher.changes = changes
            if changes.is_cause:
                return Verdict("wrong", changes.note())
            return replace(verdict, message=f"{verdict.message}\n{changes.note(not is_right)}")
    return verdict


def show_verdict(lesson: Lesson, exercise: Exercise, verdict: Verdict, title: str = "") -> None:
    name, text, kind = exercise.name, verdict.message, exercise.kind
    code, folded = {"": verdict.detail}, {}
    if isinstance(kind, Function) and (calls := kind.last_calls):
        printed, error = calls.get(verdict.case) or next(iter(calls.values()))
        code["Your function printed"] = printed
        if error and verdict.state == "wrong":
            folded["Full traceback"] = "".join(traceback.format_exception(error))
        if verdict.case and verdict.state == "wrong" and not lesson.exam:
            _failed_cases[exercise] = verdict.case
            trying = f"{name}(*{lesson.call('example', name)})"
            text += f"\nThe case: {verdict.case}. To try it yourself: `{trying}`"
    if verdict.credit:
        text += f"\nThis earns {verdict.credit * exercise.points:g} of {exercise.points:g} points."
    if verdict.state in ("wrong", "blank") and exercise.hints:
        text += f"\nStuck? Run `{lesson.call('hint', name)}` in a new cell."
    title = title or f"{TITLES[verdict.state]}: {name}"
    show(verdict.state, title, text, code, folded, {"exercise": name, "state": verdict.state})


def _find(name: object) -> tuple[Lesson, Exercise] | None:
    if not isinstance(name, str):
        show("wrong", "Which exercise?", 'Its name comes first, in quotes: `check("name", name)`.')
        return None
    known: list[str] = []
    for lesson in _lessons():
        if name in lesson.exercises:
            return lesson, lesson.exercises[name]
        if name in lesson.written_answers:
            guide = lesson.written_answers[name].guide
            show("note", f"{name} is marked by a person" + ", with this guide" * bool(guide), guide)
            return None
        known += lesson.exercises
    nearest = difflib.get_close_matches(name, known, n=1)
    advice = f"Did you mean `{nearest[0]}`?" if nearest else "`progress()` lists their names."
    show("wrong", f"No exercise is called {name[:80]}", advice)
    return None


def _lessons() -> Iterator[Lesson]:
    """The setup cell's lesson or, outside a notebook, every installed one."""
    if lesson := current_lesson():
        yield lesson
        return
    for module in sorted(Path(__file__).with_name("lessons").glob("[!_]*.py")):
        yield _installed(module.stem)


@cache
def _installed(module_name: str) -> Lesson:
    return load(Path(__file__).parents[1], module_name)
