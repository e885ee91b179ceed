"""The question in front of the learner, and what becomes of their answer."""

import secrets
import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from checks import learner
from checks.bank.topic import Entry, entries_by_name
from checks.bench import Bench
from checks.display import show
from checks.exercise import Exercise, Verdict
from checks.kinds import Choice
from checks.lesson import Lesson
from checks.practice.history import Event, History
from checks.practice.sitting import Sitting, sittings_in
from checks.script import Script
from checks.seeded.showing import show_question
from checks.seeded.variant import Variant, variant_of

ANSWER = "answer"
READING_SECONDS = 3
MOST_KEPT = 2000  # characters of an answer
RECORDED = "Run the `mock` cell again to go on. Until you do, you can change this answer."
LEFT_OVER = (
    "Your answer cell is as it was for the last question. Change it and run it, or, if you do "
    "mean this answer, run `check()` once more."
)


class OneQuestion(Lesson):
    """So that errors, hints and changed tables are explained as in any lesson."""

    def __init__(self, exercise: Exercise | None = None) -> None:
        super().__init__()
        self.exercises = {ANSWER: exercise} if exercise else {}
        self.script = exercise.bench.script if exercise else Script({}, dict)

    def call(self, function: str, name: str) -> str:
        return f"{function}()"


class Desk:
    def __init__(self, variables: dict[str, Any], titles: Mapping[str, str]) -> None:
        self.variables, self.titles = variables, titles
        self.history = History(Path())
        self.lesson = OneQuestion()
        self.entry: Entry | None = None
        self.sitting: Sitting | None = None
        self._drawn = Event("")
        self.is_shown = self._has_queried = False

    @property
    def is_in_mock(self) -> bool:
        return bool(self.sitting and self.sitting.is_mock and not self.sitting.is_ended)

    def put(self, entry: Entry, heading: str, sitting: Sitting | None = None) -> None:
        seed = sitting.id if sitting else new_seed()
        self.history.add(event := Event("drawn", entry.name, seed, sitting.id if sitting else ""))
        variant = self._take_up(entry, event, sitting)
        starter = variant.starter if variant.starter.startswith("def ") else ""
        show_question(f"{heading}: {entry.title}", variant.posed, starter)
        self.is_shown = True

    def resume(self) -> None:
        """After a restart the last question is still on the page, so it can still be answered."""
        last = next((e for e in reversed(self.history.events) if e.what == "drawn"), Event(""))
        sitting = next((s for s in sittings_in(self.history) if s.id == last.sitting), None)
        if (entry := entries_by_name().get(last.question)) and not (sitting and sitting.is_ended):
            self._take_up(entry, last, sitting)

    def _take_up(self, entry: Entry, event: Event, sitting: Sitting | None) -> Variant:
        variant = drawn(entry, event.seed)
        self.entry, self.sitting, self._drawn, self._has_queried = entry, sitting, event, False
        self._exercise, self._form = variant.exercise, _form_of(variant.exercise)
        self.lesson = OneQuestion(self._form if self.is_in_mock else self._exercise)
        self.variables[ANSWER] = ...
        self.variables.pop("table", None)
        if variant.posed.table is not None:
            self.variables["table"] = variant.posed.table.copy()
        return variant

    def clear(self) -> None:
        self.entry, self.sitting, self.lesson = None, None, OneQuestion()

    def note_help(self, is_solution: bool) -> None:
        self._note("helped", message="solution" * is_solution)

    def check(self, answer: object) -> None:
        exercise, source = self.lesson.exercises[ANSWER], learner.source_of(ANSWER)
        if answer is not ... and self._is_left_over(source):
            self._has_queried = True
            show("blank", "Not counted", LEFT_OVER)
            return
        verdict = learner.verdict_on(exercise, answer)
        if verdict.state == "recorded":
            self._note_try(self._exercise.check(answer, source), source)
            verdict = replace(verdict, message=RECORDED)
        elif verdict.state == "right" or (verdict.state == "wrong" and self._is_a_try(answer)):
            self._note_try(verdict, source)
        is_refused = self.is_in_mock and verdict.state == "wrong"
        title = "Not recorded" if is_refused else learner.TITLES[verdict.state]
        learner.show_verdict(self.lesson, exercise, verdict, title)

    def _is_a_try(self, answer: object) -> bool:
        """A typing error, or an answer of the wrong form, tells nothing of what they know."""
        return not self.is_in_mock and self._form.check(answer).state == "recorded"

    def _note_try(self, verdict: Verdict, source: str) -> None:
        is_right = verdict.state == "right"
        self._note("tried", is_right=is_right, source=source[:MOST_KEPT], message=verdict.message)

    def _note(self, what: str, **facts: Any) -> None:
        asked = self._drawn
        self.history.add(Event(what, asked.question, asked.seed, asked.sitting, **facts))

    def _is_left_over(self, source: str) -> bool:
        """Each part of the notebook has an answer cell, which Run All runs as it was left."""
        parts = {each.id: each.is_mock for each in sittings_in(self.history)}
        asked, tries = self._drawn, (e for e in reversed(self.history.events) if e.what == "tried")
        last = next((e for e in tries if parts.get(e.sitting) == parts.get(asked.sitting)), None)
        if not last or self._has_queried or not source or last.source != source[:MOST_KEPT]:
            return False
        # Two choices in a row may well have the same letter.
        is_meant = (
            isinstance(self._exercise.kind, Choice) and time.time() - asked.at > READING_SECONDS
        )
        return (last.question, last.seed) != (asked.question, asked.seed) and not is_meant


def new_seed() -> str:
    return secrets.token_hex(5)


def drawn(entry: Entry, seed: str) -> Variant:
    return variant_of(entry.function, seed, answer=ANSWER)


def _form_of(exercise: Exercise) -> Exercise:
    """With no solution, so that only an answer's form is judged, as in an exam."""
    form = Exercise(ANSWER, exercise.kind)
    form.bench = Bench(exercise.bench.script, "no answer", {})
    return form
