"""Where one student stands in one lesson."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal
from urllib.parse import quote

from regression_lab.model.attempt import SHORT_ID, Attempt
from regression_lab.model.mark import Mark
from regression_lab.model.person import Person
from regression_lab.records.cases import Case
from regression_lab.records.lateness import Lateness
from regression_lab.records.outcome import Outcome
from regression_lab.records.record import Judged

Status = Literal["graded", "awaiting_marks", "needs_review", "unreadable", "missing"]
STATUS_WORDS: dict[Status, str] = {
    "graded": "graded",
    "awaiting_marks": "awaiting marks",
    "needs_review": "to review",
    "unreadable": "unreadable",
    "missing": "not handed in",
}


@dataclass(eq=False)
class Standing:
    person: Person
    lesson: str  # none for a file that fits no lesson
    title: str
    max_score: float | None
    case: Case
    lms_id: str = ""
    id: str = ""  # of their pages and nbgrader rows, if they handed anything in
    judged: Judged | None = None
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    flags: list[Mark] = field(default_factory=list)  # each time that formgrader's went on or off
    lapsed: list[str] = field(default_factory=list)  # marked, and no longer in the lesson
    stale: str = ""  # why the scores may no longer be right
    strangeness: str = ""  # why they are not taken for anybody on the roster
    lateness: Lateness = field(default_factory=Lateness)
    may_be_in_group: bool = False
    notices: list[str] = field(default_factory=list)  # for the instructor alone

    @property
    def name(self) -> str:
        return self.person.name

    @property
    def is_flagged(self) -> bool:
        return any(mark.value for mark in self.flags[-1:])

    @property
    def attempt(self) -> Attempt | None:
        return self.case.counting.attempt if self.case.counting else None

    @property
    def fault(self) -> str:
        counting = self.case.counting
        return (counting.fault if counting else "") or (
            self.judged.run.fault if self.judged else ""
        )

    @cached_property
    def doubts(self) -> list[str]:
        exercises: defaultdict[str, list[str]] = defaultdict(list)
        for name in (name for name, each in self.outcomes.items() if each.doubt):
            exercises[self.outcomes[name].doubt].append(name)
        counting = f" {self.attempt.named}, which counts for now" if self.attempt else ""
        return [
            *filter(None, [self.stale]),
            *(f"Review{counting}: {doubt}" for doubt in dict.fromkeys(self.case.doubts)),
            *filter(None, [self.lateness.doubt]),
            *(["It is flagged in formgrader."] if self.is_flagged else []),
            *(f"Review {', '.join(names)}: {doubt}" for doubt, names in exercises.items()),
        ]

    @cached_property
    def status(self) -> Status:
        if self.fault:
            return "unreadable"
        if self.doubts:
            return "needs_review"
        if not self.outcomes:
            return "missing"
        return "awaiting_marks" if any(o.is_open for o in self.outcomes.values()) else "graded"

    @property
    def counted(self) -> list[Outcome]:
        return [each for each in self.outcomes.values() if not each.is_dropped]

    @cached_property
    def earned(self) -> float | None:
        """Before any penalty."""
        return sum(each.points or 0 for each in self.counted) if self.outcomes else None

    @cached_property
    def score(self) -> float | None:
        if self.earned is None or not self.lateness.percent:
            return self.earned
        return round(max(0, self.earned - (self.max_score or 0) * self.lateness.percent / 100), 4)

    @property
    def file_notes(self) -> list[str]:
        """Those that the student may read too."""
        counting, notes = self.case.counting, list(self.case.notes)
        if counting and counting.group:
            notes.insert(0, f"This is the work of the group {counting.group}.")
        if counting and counting.reading.is_solution:
            notes.append("It is the lesson's own solution notebook.")
        elif counting and not counting.fault and not counting.answers:
            notes.append("It has no answers in it, so it may be the wrong file.")
        return [*list(dict.fromkeys(notes))[:8], *(self.judged.run.notes if self.judged else ())]

    @cached_property
    def alerts(self) -> list[str]:
        """What the instructor should know at once."""
        id_ = f"[{self.attempt.id[:SHORT_ID]}]" if self.attempt else ""
        alerts = {
            f"Unreadable: {self.fault} {id_}.": self.fault,
            f"{self.strangeness} {id_}.": self.strangeness,
            "No file of their own, but this is group work, and Canvas names just one member of "
            "each group. It passes that member's grade on to the others.": self.may_be_in_group,
        }
        found = [text for text, applies in alerts.items() if applies]
        notices = [f"Worth a look: {notice}" for notice in self.notices]
        return [*found, *notices, *self.doubts, *dict.fromkeys(self.case.listed)]

    @property
    def notes(self) -> list[str]:
        return [*self.alerts, *self.file_notes]

    @property
    def has_file_to_decide(self) -> bool:
        is_homeless = bool(self.attempt) and not self.lesson
        return bool(self.case.doubts or self.case.listed) or bool(self.strangeness) or is_homeless

    @property
    def needs_marker(self) -> bool:
        return self.status not in ("graded", "missing") or self.has_file_to_decide

    @property
    def page(self) -> str:
        return f"feedback/{self.lesson or 'unknown'}/{self.id}.html" if self.attempt else ""

    @cached_property
    def link(self) -> str:
        return quote(self.page)
