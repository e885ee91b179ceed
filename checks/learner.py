"""What a learner calls: check, hint, solution and progress."""

import difflib
import os
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from checks.display import LOOKS, show
from checks.exercise import Exercise, State, Verdict
from checks.lesson import Lesson, load
from checks.pack import Pack

# nbgrader gives full marks to any test cell that does not raise. Read once, before learners' code.
UNDER_NBGRADER = "NBGRADER_EXECUTION" in os.environ
TITLES = {
    "right": "Check passed",
    "wrong": "Not right yet",
    "blank": "Not answered yet",
    "recorded": "Answer recorded",
}

_packs: list[Pack] = []
_states: dict[str, State] = {}
_hints_shown: Counter[str] = Counter()


class CheckFailed(AssertionError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback through the check's own code."""
        return [f"CheckFailed: {self}"]


def start(archive: Path) -> None:
    """Make the lesson in a setup cell's zip the current one."""
    _packs[:] = [Pack(archive)]
    for path in _packs[0].unpack_data():
        print(
            f"Your {path.as_posix()} differs from the one that the checks use. To get the "
            "original back, rename yours and run this cell again."
        )


def check(name: str, answer: object = ...) -> None:
    """Say whether `answer` is right for the exercise `name`, and if not, what probably slipped."""
    found = _find(name)
    verdict = found[1].check(answer) if found else Verdict("wrong")
    if found:
        _states[name] = verdict.state
        _show_verdict(found[1], verdict)
    if UNDER_NBGRADER and verdict.state not in ("right", "recorded"):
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
    _hints_shown[name] = step = min(_hints_shown[name] + 1, len(exercise.hints))
    further = (
        "Run this again for the next hint."
        if step < len(exercise.hints)
        else f'That is the last hint. `solution("{name}")` shows a worked answer.'
    )
    earlier = "".join(f"{text}\n" for text in exercise.hints[:step])
    show("note", f"Hint {step} of {len(exercise.hints)} for {name}", earlier + further)


def solution(name: str) -> None:
    """Show a worked answer to an exercise."""
    if not (found := _find(name)):
        return
    lesson, exercise = found
    if name in lesson.worked:
        show("note", f"One solution to {name}", exercise.takeaway, lesson.worked[name])
    elif lesson.exam:
        show("note", f"No solution for {name}", "An exam has no solutions.")
    else:
        show("note", f"No solution for {name}", "Solutions come with a notebook's setup cell.")


def progress() -> None:
    """List the lesson's exercises with the latest verdict on each."""
    lessons = [pack.lesson for pack in _packs] or [
        lesson for lesson in _lessons() if _states.keys() & lesson.exercises.keys()
    ]
    states = {name: _states.get(name, "blank") for each in lessons for name in each.exercises}
    done = sum(state in ("right", "recorded") for state in states.values())
    words = {"right": "passed", "wrong": "not right yet", "blank": "to do", "recorded": "recorded"}
    lines = [f"{LOOKS[state][0]} `{name}`: {words[state]}" for name, state in states.items()]
    look = "right" if states and done == len(states) else "note"
    show(look, f"{done} of {len(states)} exercises done", "\n".join(lines))


def _show_verdict(exercise: Exercise, verdict: Verdict) -> None:
    text = verdict.message
    if verdict.state in ("wrong", "blank") and exercise.hints:
        text += f'\nStuck? Run `hint("{exercise.name}")` in a new cell.'
    title = f"{TITLES[verdict.state]}: {exercise.name}"
    show(verdict.state, title, text, verdict.detail, exercise=exercise.name, state=verdict.state)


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
            show("note", f"{name} is marked by a person, with this guide", guide)
            return None
        known += lesson.exercises
    nearest = difflib.get_close_matches(name, known, n=1)
    advice = f"Did you mean `{nearest[0]}`?" if nearest else "`progress()` lists their names."
    show("wrong", f"No exercise is called {name[:80]}", advice)
    return None


def _lessons() -> Iterator[Lesson]:
    """The setup cell's lesson or, outside a notebook, every installed one."""
    if _packs:
        yield _packs[0].lesson
        return
    for module in sorted(Path(__file__).with_name("lessons").glob("[!_]*.py")):
        yield _installed(module.stem)


@cache
def _installed(module_name: str) -> Lesson:
    return load(Path(__file__).parents[1], module_name)
