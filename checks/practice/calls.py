"""What a learner calls in the practice notebook."""

import sys
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from checks import learner, restore, use_chart_style
from checks.bank.topic import NAMES, ChoiceError, Entry, entries_in, spread, topic_named
from checks.display import show
from checks.practice.desk import ANSWER, Desk, new_seed
from checks.practice.history import Event
from checks.practice.readiness import show_readiness, standings_in, weakest
from checks.practice.review import show_review
from checks.practice.sitting import Sitting, sittings_in
from checks.seeded.chance import Chance
from checks.seeded.showing import picture

__all__ = [
    "check",
    "close_lesson",
    "draw",
    "example",
    "finish",
    "hint",
    "keep_history",
    "mock",
    "readiness",
    "restore",
    "review",
    "solution",
    "topics",
]
SET_SIZE = 5
MOST_MINUTES = 600

_desks: list[Desk] = []


def start(titles: Mapping[str, str]) -> None:
    """`titles` are the lessons', by number. All that is slow to load is loaded now."""
    import scipy.special  # noqa: F401

    use_chart_style()
    picture(lambda axes: axes.scatter([0], [0]))
    entries_in()
    if not _desks:
        _desks.append(Desk(sys._getframe(1).f_globals, titles))
        _desks[0].resume()
    learner.follow(lambda: _desks[0].lesson, [ANSWER])


def topics() -> None:
    """List the topics."""
    lines = []
    for name in NAMES:
        lessons = sorted({str(entry.lesson) for entry in topic_named(name).entries}, key=int)
        taught = f"lesson{'s' * (len(lessons) > 1)} {' and '.join(lessons)}"
        lines.append(f'`"{name}"`: {topic_named(name).summary} ({taught})')
    show("note", "Topics", "\n".join(lines))


def draw(topic: object = None) -> None:
    """Show a new question on a topic or a lesson. With neither, on your weakest topic."""
    if _is_sitting_a_mock():
        return
    desk, is_chosen = _desks[0], topic not in (None, ...)
    if entries := _entries(topic if is_chosen else weakest(standings_in(desk.history)).topic):
        last_seen = {each.question: each.at for each in desk.history.events}
        entry = min(Chance(new_seed()).shuffled(entries), key=lambda e: last_seen.get(e.name, 0))
        desk.put(entry, f"{entry.topic.capitalize()}, lesson {entry.lesson}")


def close_lesson(lesson: object) -> None:
    """Show the next of five questions on a lesson and, after the last, how you did."""
    if not isinstance(lesson, Integral):
        show("blank", "Which lesson?", "Give its number, as in `close_lesson(3)`.")
    elif not _is_sitting_a_mock() and (entries := _entries(lesson)):
        number = int(lesson)
        sets = (each for each in sittings_in(_desks[0].history) if each.begun.lesson == number)
        begun = [each for each in sets if not each.is_ended]
        _go_on(begun[-1] if begun else _begin(entries, SET_SIZE, lesson=number))


def mock(minutes: object, questions: object = 10, topics: object = NAMES) -> None:
    """Start a timed mock, or show its next question. After the last, score and review it."""
    sitting, wish = _running_mock(), repr((minutes, questions, topics))
    if sitting and (sitting.results or sitting.begun.source == wish):
        if sitting.begun.source != wish:
            show("note", "This is the mock that you began", "To sit another, run `finish()` first.")
        _go_on(sitting)
    elif not (isinstance(minutes, Real) and 0 < float(minutes) <= MOST_MINUTES):
        advice = f"Give up to {MOST_MINUTES} minutes, as in `mock(minutes=40)`, to start the clock."
        show("blank", "How long?", advice)
    elif entries := _entries(topics):
        if isinstance(questions, Integral) and 0 < int(questions) <= len(entries):
            _go_on(_begin(entries, int(questions), minutes=float(minutes), source=wish))
        else:
            show("wrong", "How many questions?", f"These topics allow from 1 to {len(entries)}.")


def finish() -> None:
    """End a mock early, and score it."""
    if (sitting := _running_mock()) and sitting.results:
        _end(sitting)
    elif sitting:
        _desks[0].history.add(Event("ended", sitting=sitting.id))
        _desks[0].clear()
        show("note", "Mock ended", "You answered nothing, so it does not count.")
    else:
        show("note", "No mock is running", "`review()` shows the last one.")


def review() -> None:
    """Show the score and the review of your last mock."""
    if _is_sitting_a_mock():
        return
    mocks = [each for each in sittings_in(_desks[0].history) if each.is_mock and each.is_ended]
    if answered := [each for each in mocks if each.results]:
        show_review(answered[-1], _desks[0].titles)
    else:
        show("note", "Nothing to review", "You have not finished a mock yet.")


def check(answer: object = learner.NOT_GIVEN) -> None:
    """Judge `answer` as the answer to the question that was shown last."""
    desk = _desks[0]
    if desk.is_in_mock and desk.sitting and desk.sitting.is_overdue:
        show("note", "Time is up", "This answer came too late to count.")
        _end(desk.sitting)
    elif _has_question():
        desk.check(desk.variables.get(ANSWER, ...) if answer is learner.NOT_GIVEN else answer)


def hint() -> None:
    """Show one more hint each time."""
    if _may_help():
        _desks[0].note_help(is_solution=False)
        learner.hint(ANSWER)


def solution() -> None:
    """Show a worked answer."""
    if _may_help():
        _desks[0].note_help(is_solution=True)
        learner.solution(ANSWER)


def example() -> tuple[Any, ...]:
    """Arguments to try your function on, as in `answer(*example())`."""
    return learner.example(ANSWER) if _has_question() else ()


def readiness() -> None:
    """Chart how ready you are in each topic, and say what to reread."""
    show_readiness(standings_in(_desks[0].history), _desks[0].titles)


def keep_history(folder: str | Path) -> None:
    """Keep your history in this folder, together with any that is there already."""
    desk, place = _desks[0], Path(folder).expanduser()
    if not place.is_dir():
        show("wrong", "No such folder", f"There is no folder `{place}`, so nothing has changed.")
        return
    desk.history = desk.history.joined_in(place)
    if desk.sitting:
        desk.sitting.history = desk.history
    elif not desk.entry:
        desk.resume()
    tried = {(each.question, each.seed) for each in desk.history.events if each.what == "tried"}
    show(
        "note", "History kept", f"It is in `{desk.history.path}`. Questions answered: {len(tried)}."
    )


def _entries(wanted: object) -> list[Entry]:
    several = wanted.split(",") if isinstance(wanted, str) else wanted
    try:
        return entries_in((list(several) or [""]) if isinstance(several, Iterable) else [several])
    except ChoiceError as error:
        show("wrong", "Which topic?", str(error))
        return []


def _running_mock() -> Sitting | None:
    """One that ran out with no answer was started by accident, as by Run All."""
    mocks = [each for each in sittings_in(_desks[0].history) if each.is_mock][-1:]
    return next((m for m in mocks if not m.is_ended and (m.results or not m.is_overdue)), None)


def _is_sitting_a_mock() -> bool:
    """Other questions would give its answers away."""
    sitting = _running_mock()
    if is_sitting := bool(sitting and sitting.results and not sitting.is_overdue):
        show("note", "A mock is running", "Go on with its cell, or end it with `finish()`.")
    return is_sitting


def _begin(entries: list[Entry], count: int, **facts: Any) -> Sitting:
    history, seed = _desks[0].history, new_seed()
    plan = " ".join(entry.name for entry in spread(entries, count, Chance(seed)))
    history.add(begun := Event("begun", sitting=seed, plan=plan, **facts))
    return Sitting(begun, history)


def _go_on(sitting: Sitting) -> None:
    desk = _desks[0]
    is_same = desk.sitting and desk.sitting.id == sitting.id
    entry = sitting.next_after(desk.entry if is_same else None, may_stay=not desk.is_shown)
    if sitting.is_overdue or not entry:
        _end(sitting)
        return
    heading = f"Question {sitting.entries.index(entry) + 1} of {len(sitting.entries)}"
    desk.put(entry, heading + f", with {sitting.minutes_left} min left" * sitting.is_mock, sitting)


def _end(sitting: Sitting) -> None:
    desk = _desks[0]
    desk.history.add(Event("ended", sitting=sitting.id))
    desk.clear()
    show_review(sitting, desk.titles)


def _has_question() -> bool:
    if not _desks[0].entry:
        show("blank", "No question is open", "Run a `draw`, `close_lesson` or `mock` cell first.")
    return bool(_desks[0].entry)


def _may_help() -> bool:
    if _desks[0].is_in_mock:
        show("note", "No help in a mock", "Its review has every solution. `finish()` ends it now.")
        return False
    return _has_question()
