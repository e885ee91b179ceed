"""A lesson whose questions are drawn for each student, from its secret and their id."""

import copy
import sys
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any

from checks.bench import AuthorError
from checks.declarations import require_sound
from checks.display import show
from checks.kinds import Kind
from checks.learner import current_lesson
from checks.lesson import Lesson, Location
from checks.seeded.showing import show_question
from checks.seeded.variant import Seeded, Variant, variant_of

SAMPLE_ID = "example"  # whose questions the solution notebook has
LONGEST_ID = 200
NO_ID = (
    "Type your id in the `student_id` cell near the top, in quotes, and run that cell. Then run {}."
)


@dataclass(frozen=True)
class Declared:
    function: Seeded
    table: str
    points: float


class Homework(Lesson):
    """`exercises` has the questions as one student gets them: at first, the sample student."""

    is_public = False

    def __init__(
        self,
        secret: str,
        data: Sequence[str] = (),
        hidden_data: Sequence[str] = (),
        exam: bool = False,
    ) -> None:
        super().__init__(data, hidden_data, exam)
        if not (isinstance(secret, str) and secret):
            raise AuthorError('give it a few words of your own, as in Homework(secret="...")')
        self.secret = secret
        self.questions: dict[str, Declared] = {}
        self.variants: dict[str, Variant] = {}
        self._drawn_for: dict[str, str] = {}
        self._shown_to: dict[str, str] = {}

    def question(self, table: str = "", points: float = 1) -> Callable[[Seeded], Seeded]:
        """Declare a seeded question. `table` is what the student's notebook calls its table."""
        if not isinstance(table, str):
            raise AuthorError("write @lesson.question() with its parentheses")

        def declare(function: Seeded) -> Seeded:
            name = function.__name__
            require_sound(name, Kind(), {"points": points})
            require_sound(table or name, Kind(), {})
            if table in (each.table for each in self.questions.values()):
                raise AuthorError(f"two questions call their table {table}. Rename one")
            if name in self.questions:
                raise AuthorError(f"{name} is declared twice. Give each a name of its own")
            self._claim(name)
            self.questions[name] = Declared(function, table or f"{name}_table", points)
            return function

        return declare

    def attach(self, root: Location, script: Mapping[str, Any], extras: Mapping[str, Any]) -> None:
        super().attach(root, script, extras)
        for name in self.questions:
            self.draw(name, SAMPLE_ID)

    def draw(self, name: str, student: str) -> Variant:
        if self._drawn_for.get(name) != student:
            declared, earlier = self.questions[name], self.exercises.get(name)
            form = earlier.kind if earlier and not earlier.solve else None
            seed = f"{self.secret} {student}"
            variant = variant_of(declared.function, seed, table=declared.table, form=form)
            variant.exercise.points = declared.points
            variant.exercise.line = declared.function.__code__.co_firstlineno
            self.variants[name], self.exercises[name] = variant, variant.exercise
            self._drawn_for[name] = student
        return self.variants[name]

    @cached_property
    def draws(self) -> dict[str, str]:
        """For each question, a digest that changes if students' numbers do."""
        trials = [self.for_student(f"trial {number}").variants for number in range(6)]
        return {name: "".join(t[name].posed.digest[:2] for t in trials) for name in self.questions}

    def for_student(self, student: str) -> "Homework":
        own = copy.copy(self)
        own.exercises, own.variants, own._drawn_for = dict(self.exercises), {}, {}
        for name in self.questions:
            own.draw(name, student)
        return own

    def prepare(self, name: str, variables: Mapping[str, Any]) -> str:
        if name not in self.questions:
            return ""
        if not (student := normalised(variables.get("student_id"))):
            return NO_ID.format("this question's cells")
        self.draw(name, student)
        if self._shown_to.get(name, student) != student:
            return "Your id has changed, and the question with it. Run its `ask` cell again."
        return ""

    def show(self, name: str, student: str) -> Any:
        posed = self.draw(name, student).posed
        if (earlier := self._shown_to.get(name, student)) != student:
            advice = (
                f"Work it again, or put {earlier} back. An answer for that id is wrong for this."
            )
            show("wrong", "Another id gives another question", advice)
        self._shown_to[name] = student
        facts = {"question": name, "student": student, "digest": posed.digest}
        show_question(f"For the id {student}", posed, facts=facts)
        return None if posed.table is None else posed.table.copy()


def ask(name: str) -> Any:
    """Show your own version of a question, and return its table."""
    lesson = current_lesson()
    if not (isinstance(lesson, Homework) and name in lesson.questions):
        show("wrong", f"No question is called {name}", "Put the cell back as it was given.")
    elif student := normalised(sys._getframe(1).f_globals.get("student_id")):
        return lesson.show(name, student)
    else:
        show("blank", "Your id comes first", NO_ID.format("this one again"))
    return None


def normalised(typed: object) -> str:
    """Without its case, its spaces or what cannot be seen. Empty if it is no id."""
    text = str(typed)[:LONGEST_ID] if isinstance(typed, str | Integral) else ""
    folded = unicodedata.normalize("NFKC", text).casefold()
    seen = "".join(each for each in folded if unicodedata.category(each)[0] not in "CZ")
    return seen if seen.strip(".") else ""
