"""Each student's feedback page, and the class report."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from checks.display import as_html
from regression_lab.files import write_if_changed
from regression_lab.records.folder import Folder
from regression_lab.records.standing import STATUS_WORDS, Standing

MOST_BARS = 20
# These say that an answer is wrong, but not why, so they give a teacher nothing to teach again.
UNNAMED = ("wrong value", "wrong values", "wrong predictions", "raises an error", "never reached")


@dataclass
class ExerciseSummary:
    name: str
    states: Counter[str] = field(default_factory=Counter)


@dataclass
class CommonMistake:
    exercise: str
    name: str
    message: str
    students: list[Standing] = field(default_factory=list)


class LessonSummary:
    def __init__(self, standings: list[Standing]) -> None:
        self.standings = standings
        self.name = standings[0].result.lesson or "unknown"
        self.title = standings[0].result.title or "Lesson not known"
        self.max_score = standings[0].result.max_score or 0
        self.scores = [each.score for each in standings if each.score is not None]
        self.median = statistics.median(self.scores) if self.scores else None
        self.awaiting = sum(any(m.score is None for m in s.marks.values()) for s in standings)
        exercises: dict[str, ExerciseSummary] = {}
        mistakes: dict[tuple[str, str], CommonMistake] = {}
        for standing in standings:
            for score in standing.result.scores:
                name = score.exercise
                exercises.setdefault(name, ExerciseSummary(name)).states[score.state] += 1
                if score.mistake and score.mistake not in UNNAMED:
                    first = CommonMistake(name, score.mistake, score.message)
                    mistakes.setdefault((name, score.mistake), first).students.append(standing)
        self.exercises = [each for each in exercises.values() if not each.states["written"]]
        self.mistakes = sorted(mistakes.values(), key=lambda mistake: -len(mistake.students))

    @property
    def spread(self) -> list[tuple[str, int]]:
        """How many students have a score in each band of whole points."""
        top = int(max([self.max_score, *self.scores]))
        width = top // (MOST_BARS + 1) + 1
        counts = Counter(int(max(score, 0) // width) for score in self.scores)
        return [
            (f"{low}" if width == 1 else f"{low}–{min(low + width - 1, top)}", counts[low // width])
            for low in range(0, top + 1, width)
        ]


def write_pages(folder: Folder, standings: list[Standing]) -> None:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= {"message": _message, "points": "{:g}".format}
    templates.globals["words"] = STATUS_WORDS
    feedback = templates.get_template("feedback.html")
    by_lesson: defaultdict[str, list[Standing]] = defaultdict(list)
    for standing in standings:
        by_lesson[standing.result.lesson].append(standing)
        if standing.id:
            write_if_changed(folder.root / standing.page, feedback.render(standing=standing))
    names = Counter(name for name, _ in {(s.name, s.result.student) for s in standings})
    templates.globals["namesakes"] = {name for name, count in names.items() if count > 1}
    report = templates.get_template("report.html").render(
        standings=standings, lessons=[LessonSummary(each) for each in by_lesson.values()]
    )
    write_if_changed(folder.root / "report.html", report)


@lru_cache(maxsize=1024)
def _message(text: str) -> Markup:
    return Markup(as_html(text))
