"""What a command prints once a grading folder is up to date."""

import time
from collections import Counter

from regression_lab.commands.upkeep import Upkeep
from regression_lab.errors import LabError, printable
from regression_lab.records.standing import STATUS_WORDS, Standing
from regression_lab.records.term import Term

MOST_LISTED = 10


def summarise(upkeep: Upkeep, term: Term, standings: list[Standing]) -> None:
    folder, seconds = upkeep.record.folder, time.monotonic() - upkeep.started
    judged = [standing.judged for standing in standings if standing.judged]
    ran = sum((each.file, each.lesson) in upkeep.ran for each in judged)
    count = f"{ran} hand-in{'s' * (ran != 1)}"
    print(f"Judged {count} in {seconds:.1f} s; {len(judged) - ran} unchanged.")
    lessons = dict.fromkeys(standing.lesson for standing in standings)
    for name in lessons:
        statuses = Counter(each.status for each in standings if each.lesson == name)
        counts = ", ".join(
            f"{statuses[s]} {word}" for s, word in STATUS_WORDS.items() if statuses[s]
        )
        print(f"{name or 'Lesson not known'}: " * (len(lessons) > 1) + counts)
        if deadline := term.deadline_in_words(name, standings):
            print(f"  {deadline}")
        lapsed = Counter(x for each in standings if each.lesson == name for x in each.lapsed)
        for exercise, number in lapsed.items():
            print(f"  The lesson no longer has {exercise}, so {number} mark(s) on it do not count.")
    urgent = sorted(filter(_needs_attention, standings), key=_urgency)
    for standing in urgent[:MOST_LISTED]:
        lesson = f", {standing.lesson}" if standing.lesson and len(term.lessons) > 1 else ""
        cause = " ".join(standing.alerts[:2]) or "Handed in nothing."
        print(printable(f"  {standing.person.key}{lesson}: {cause}"))
    if urgent[MOST_LISTED:]:
        print(f"  and {len(urgent) - MOST_LISTED} more in the report")
    print(f"Report: {folder.root / 'report.html'}")
    if any(standing.needs_marker for standing in standings):
        print(f"To mark and review: regression-lab mark {folder.as_argument}")
    if any(standing.has_file_to_decide for standing in standings):
        decide = f"regression-lab decide {folder.as_argument}"
        print(f"To settle a file [ID]: {decide} --accept ID, --dismiss ID or --give ID STUDENT")
    if term.lost:
        raise LabError(" ".join(map(term.catalogue.why_lost, term.lost)))


def _needs_attention(standing: Standing) -> bool:
    return bool(standing.alerts) or standing.status == "missing"


def _urgency(standing: Standing) -> tuple[bool, ...]:
    is_waiting = standing.status == "needs_review"
    return not is_waiting, not standing.case.listed, standing.status == "missing"
