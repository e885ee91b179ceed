"""What the page shows of the whole folder, and of one pile of answers."""

from collections import Counter, defaultdict
from typing import Any

from regression_lab.marking.desk import Desk
from regression_lab.marking.questions import Question
from regression_lab.marking.queue import topic
from regression_lab.records.standing import Standing

MOST_WORDINGS = 6  # of one pile, whose answers all went the same way


def overview_of(desk: Desk) -> dict[str, Any]:
    names = (name for name in desk.term.lessons if name not in desk.term.lost)
    return {
        "marker": desk.marker,
        "lessons": [_lesson(desk, name) for name in names],
        "flagged": sum(bool(topic(each)) for each in desk.by_card.values()),
    }


def _lesson(desk: Desk, name: str) -> dict[str, Any]:
    assignment, standings = desk.term.catalogue.lessons[name], desk.standings(name)
    left, short = Counter[str](), Counter[str]()
    for exercise, outcome in (pair for each in standings for pair in each.outcomes.items()):
        left[exercise] += outcome.is_open
        short[exercise] += not outcome.is_full
    questions = [Question(desk, name, exercise) for exercise in assignment.points]
    return {
        "name": name,
        "title": assignment.title,
        "isExam": assignment.is_exam,
        "isWithheld": desk.term.is_withheld(name),
        "questions": [
            {
                "name": each.name,
                "title": each.task.title,
                "isWritten": each.is_written,
                "isDropped": each.is_dropped,
                "left": left[each.name],
                "short": short[each.name],
            }
            for each in questions
        ],
    }


def answers_of(question: Question, members: list[str]) -> dict[str, Any]:
    """The commonest wordings, each with those who wrote it."""
    writers: defaultdict[str, list[Standing]] = defaultdict(list)
    for standing in question.standings(members):
        outcome = standing.outcomes[question.name]
        # The same words are another answer to another student's question.
        writers[outcome.shown.answer + standing.id * bool(outcome.score.own)].append(standing)
    ranked = sorted(writers.values(), key=len, reverse=True)
    wordings = []
    for same in ranked[:MOST_WORDINGS]:
        assert same[0].judged
        scores = question.desk.record.whole_run(same[0].judged).scores
        wordings.append((next(each for each in scores if each.exercise == question.name), same))
    return {"wordings": wordings, "others": [s for same in ranked[MOST_WORDINGS:] for s in same]}
