"""What is odd between the hand-ins of a class. A notice accuses nobody and changes no score."""

from collections import defaultdict
from collections.abc import Mapping

from regression_lab.model.assignment import Assignment
from regression_lab.records.notices.classmates import Hand
from regression_lab.records.notices.ids import on_ids
from regression_lab.records.notices.numbers import on_numbers
from regression_lab.records.notices.wording import on_code, on_prose
from regression_lab.records.standing import Standing


def add_notices(standings: list[Standing], lessons: Mapping[str, Assignment]) -> None:
    by_lesson: defaultdict[str, list[Hand]] = defaultdict(list)
    for standing in standings:
        if standing.judged and standing.lesson in lessons and not standing.fault:
            by_lesson[standing.lesson].append(Hand(standing, standing.judged.run))
    people = list(dict.fromkeys(each.person for each in standings))
    for lesson, hands in by_lesson.items():
        found = (on_ids(hands, people), on_numbers(hands), on_prose(hands, lessons[lesson]))
        for notices in (*found, on_code(hands)):
            for hand, notice in notices:
                hand.standing.notices.append(notice)
