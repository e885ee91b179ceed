"""Each student's feedback page."""

import textwrap
from functools import partial
from typing import Any

from markupsafe import Markup

from regression_lab.files import digest_of
from regression_lab.model.run import Score
from regression_lab.records.standing import Standing
from regression_lab.records.templating import TEMPLATES, environment
from regression_lab.records.term import Term
from regression_lab.records.written import Written

MOST_IN_BRIEF = 1000  # characters


class Feedback:
    def __init__(self, term: Term) -> None:
        self.term, templates = term, environment()
        self.parts: Any = templates.get_template("parts.html").module
        self._page = templates.get_template("feedback.html")

    def scores(self, standing: Standing) -> list[Score]:
        """Those that the student may see, with their answers."""
        if not standing.judged or self.term.is_withheld(standing.lesson):
            return []
        return self.term.record.whole_run(standing.judged).scores

    def page(self, standing: Standing, name: str = "") -> str:
        """`name` stands for the student's, on a page that a whole group gets."""
        return self._page.render(
            standing=standing,
            name=name or standing.name,
            scores=self.scores(standing),
            task_of=partial(self.term.task, standing.lesson),
            is_withheld=self.term.is_withheld(standing.lesson),
        )

    def in_brief(self, standing: Standing) -> str:
        """As plain text, for a cell of a sheet."""
        is_withheld = self.term.is_withheld(standing.lesson)
        parts = [self.parts.total(standing, is_withheld)]
        for name, each in () if is_withheld else standing.outcomes.items():
            if each.comment or not (each.is_full or each.is_dropped):
                parts += [
                    f"· {self.term.task(standing.lesson, name).title}, {self.parts.result(each)}:",
                    self.parts.verdict(each),
                ]
        return textwrap.shorten(Markup(" ").join(parts).striptags(), MOST_IN_BRIEF)


def write_feedback(term: Term, standings: list[Standing]) -> None:
    feedback, folder = Feedback(term), term.record.folder
    look = digest_of(b"".join(path.read_bytes() for path in sorted(TEMPLATES.iterdir())))
    pages = {
        folder.root / each.page: (_ingredients(term, each, look), partial(feedback.page, each))
        for each in standings
        if each.page
    }
    Written(folder, "pages").make(pages)


def _ingredients(term: Term, standing: Standing, look: str) -> str:
    marks = [
        (each.points, each.manual, each.comment, each.items, each.is_dropped, bool(each.doubt))
        for each in standing.outcomes.values()
    ]
    judged = standing.judged
    run = (judged.whole, judged.grader, judged.key) if judged else ()
    label = standing.attempt.label if standing.attempt else ""
    heading = (standing.name, standing.title, label, standing.status, standing.fault)
    rules = (standing.lateness, term.is_withheld(standing.lesson))
    return digest_of(repr((look, heading, run, marks, rules, standing.file_notes)))
