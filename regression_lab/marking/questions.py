"""One question of a lesson, as the page is sent it."""

from collections import Counter
from functools import cached_property
from typing import Any

from regression_lab.errors import LabError
from regression_lab.marking.desk import Desk, member_of
from regression_lab.marking.rubrics import first_rubric, guides_of
from regression_lab.records.piles import Pile, piles_of
from regression_lab.records.rulings import Rubric
from regression_lab.records.standing import Standing

ORDER = ("written", "wrong", "blank", "right")
MOST_COMMENTS = 12


class Question:
    def __init__(self, desk: Desk, lesson: str, name: str) -> None:
        self.desk, self.lesson, self.name = desk, lesson, name
        if lesson not in desk.term.catalogue.lessons:
            raise LabError(desk.term.catalogue.why_lost(lesson))
        self._assignment = desk.term.catalogue.lessons[lesson]
        if name not in self._assignment.points:
            raise LabError(f"{lesson} no longer has the question {name}.")
        self.most = self._assignment.points[name]
        self.task = self._assignment.tasks[name]
        self.is_written = name not in self._assignment.starters

    @property
    def guide(self) -> str:
        guides = guides_of(self._assignment, self._assignment.digest) if self.is_written else {}
        return guides.get(self.name, "")

    @property
    def model_answer(self) -> str:
        return self._assignment.model_answers[self.name]

    @property
    def is_seeded(self) -> bool:
        outcomes = (each.outcomes.get(self.name) for each in self.desk.standings(self.lesson))
        return any(each.score.own for each in outcomes if each)

    @property
    def is_dropped(self) -> bool:
        return bool(self.desk.term.rulings.rule("drop", self.lesson, self.name).number)

    @property
    def kept_rubric(self) -> Rubric:
        return self.desk.term.rulings.rubric(self.lesson, self.name)

    @cached_property
    def rubric(self) -> Rubric:
        return self.kept_rubric or first_rubric(self.guide, self.most)

    def standings(self, members: list[str]) -> list[Standing]:
        """Of those whose answer is still the one that was shown."""
        cards = self.desk.members(self.lesson, self.name)
        found = [self.desk.by_card[cards[each]] for each in members if each in cards]
        if not found:
            raise LabError("That answer has been replaced or judged anew since it was shown.")
        return found

    def as_json(self, one_by_one: bool) -> dict[str, Any]:
        def apart(standing: Standing) -> object:
            score, judged = standing.outcomes[self.name].score, standing.judged
            assert judged and standing.attempt and standing.case.counting
            if one_by_one or score.state == "written":
                group = standing.case.counting.group
                return (group, judged.file) if group else standing.attempt.id
            seen = standing.id if score.own else judged.observations.get(self.name)
            result = None if score.has_cause else seen
            return result, score.automatic, score.doubt

        standings = self.desk.standings(self.lesson)
        piles = [self._pile(each) for each in piles_of(standings, self.name, apart)]
        # A digest orders those of one size and name, so that the order gives no name away.
        piles.sort(key=lambda pile: (pile["name"], pile["members"][0]))
        piles.sort(key=lambda pile: (ORDER.index(pile["state"]), -len(pile["members"])))
        comments = Counter(pile["comment"] for pile in piles if pile["comment"])
        return {
            "seen": self.desk.seen,
            "title": self.task.title,
            "most": self.most,
            "isWritten": self.is_written,
            "isDropped": self.is_dropped,
            "items": [
                {
                    "id": id_,
                    "text": item.text,
                    "points": item.number,
                    "isDisputed": item.is_disputed,
                }
                for id_, item in self.rubric.items()
                if item.number is not None
            ],
            "comments": [text for text, _ in comments.most_common(MOST_COMMENTS)],
            "piles": piles,
        }

    def _pile(self, pile: Pile) -> dict[str, Any]:
        outcomes, first = pile.outcomes, pile.first
        marks = {
            (each.mark.items, each.mark.value) if each.mark else (None, None) for each in outcomes
        }
        items, points = next(iter(marks)) if len(marks) == 1 else (None, None)
        has_other_comments = len({each.comment for each in outcomes}) > 1
        stamp = first.mark.stamp if first.mark and first.manual is not None else None
        return {
            "name": pile.name,
            "state": first.score.state,
            "members": sorted(member_of(each, self.name) for each in pile.standings),
            "automatic": first.score.automatic,
            "items": items,
            "points": points,
            "extra": first.extra if len({each.extra for each in outcomes}) == 1 else None,
            "comment": "" if has_other_comments else first.comment,
            "isMixed": len(marks) > 1,
            "hasOtherComments": has_other_comments,
            "doubt": next((each.doubt for each in outcomes if each.doubt), ""),
            "by": stamp.by if stamp else "",
            "at": stamp.at if stamp else "",
        }
