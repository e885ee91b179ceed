"""Which lessons each download was for, and which downloads are of different assignments.

Most downloads do not name their assignment, so it is told from what the class handed in.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from regression_lab.model.attempt import Download, Reading
from regression_lab.model.person import Identity, Person
from regression_lab.records.directory import SMALLEST_CLASS
from regression_lab.records.people import People

A_FEW = 1 / 4


class Purpose:
    def __init__(self, download: Download, readings: Mapping[str, Reading]) -> None:
        self.download = download
        self.ids = {attempt.id for attempt in download.attempts}
        self.owners = {attempt.owner for attempt in download.attempts}
        answers: defaultdict[Identity, Counter[str]] = defaultdict(Counter)
        for attempt in download.attempts:
            if (reading := readings.get(attempt.file)) and reading.answers:
                for lesson, count in reading.answers.items():
                    answers[attempt.owner][lesson] += 0 if reading.is_solution else count
        # A student who zips their whole folder also sends the lessons that they have not begun.
        self.came_along = {
            (owner, lesson)
            for owner, counts in answers.items()
            for lesson, count in counts.items()
            if counts.total() and not count
        }
        self.size = len(answers)
        pairs = [(owner, lesson) for owner, counts in answers.items() for lesson in counts]
        self.counts = Counter(pair[1] for pair in pairs if pair not in self.came_along)
        self.worked = Counter(lesson for owner, lesson in pairs if answers[owner][lesson])
        self.main = {lesson for lesson in self.counts if self.share(lesson) > 1 / 2}
        self.lessons: set[str] = set()
        self.is_late_work = False

    def share(self, lesson: str) -> float:
        return self.counts[lesson] / (self.size or 1)

    @cached_property
    def names(self) -> set[str]:
        return {owner.name for owner in self.owners}

    @property
    def shows_a_pattern(self) -> bool:
        return bool(self.download.system) or self.size >= SMALLEST_CLASS


class Purposes:
    def __init__(
        self, downloads: Sequence[Download], readings: Mapping[str, Reading], people: People
    ) -> None:
        self.all = [Purpose(download, readings) for download in downloads]
        self._people = people
        self._apart: dict[tuple[Purpose, Purpose], bool] = {}
        sources: defaultdict[str, list[Purpose]] = defaultdict(list)
        for purpose in self.all:
            for lesson in purpose.counts:
                sources[lesson].append(purpose)
        for lesson, holding in sources.items():
            most = max((each.counts[lesson], each.share(lesson)) for each in holding)
            is_set = any(lesson in each.main for each in holding)
            for purpose in holding:
                # A lesson that no download is mostly for belongs to the one with the most of it.
                is_fit = purpose.worked[lesson] > A_FEW * purpose.size or not purpose.worked
                is_best = (purpose.counts[lesson], purpose.share(lesson)) == most
                if is_best and (lesson in purpose.main or (is_fit and not is_set)):
                    purpose.lessons.add(lesson)
        for purpose in self.all:
            is_plain = not (purpose.download.system or purpose.download.task or purpose.lessons)
            purpose.is_late_work = is_plain and not (purpose.main and purpose.shows_a_pattern)
            purpose.lessons |= set(purpose.counts) if purpose.is_late_work else purpose.main
            if not purpose.lessons and purpose.counts:  # It has a little of many lessons.
                purpose.lessons = set(purpose.counts)
        for lesson, holding in sources.items():
            for purpose in holding:
                if any(self._is_narrower(other, purpose, lesson) for other in holding):
                    purpose.lessons.discard(lesson)

    def are_apart(self, one: Purpose, other: Purpose) -> bool:
        """Whether there is a sign that two downloads are of different assignments."""
        if (one, other) not in self._apart:
            self._apart[one, other] = one is not other and _are_apart(one, other)
        return self._apart[one, other]

    def _is_narrower(self, narrow: Purpose, wide: Purpose, lesson: str) -> bool:
        """As when week 2's hand-ins all have lesson 1 in them too. A few late ones are no week."""
        if not (lesson in narrow.main and narrow.main < wide.main and self.are_apart(narrow, wide)):
            return False
        few, whole = self._students(narrow.download), self._students(wide.download)
        return 2 * len(few & whole) > len(whole)

    def _students(self, download: Download) -> set[Person]:
        return {each for sent in download.attempts for each in self._people.of(download, sent)}


def _are_apart(one: Purpose, other: Purpose) -> bool:
    first, second = one.download, other.download
    if first.system != second.system:
        return True
    if first.task and second.task:
        return first.task != second.task
    if first.system == "moodle" and one.names & other.names and not one.owners & other.owners:
        return True
    if first.is_migrated or second.is_migrated or one.is_late_work or other.is_late_work:
        return False
    if one.ids & other.ids if first.system else first.source == second.source:
        return False
    # A second download of one assignment has some of the same uploads, and loses no student.
    if first.system == "canvas" and one.owners & other.owners:
        earlier = min(one, other, key=lambda each: max(a.upload for a in each.download.attempts))
        if len(earlier.owners) >= SMALLEST_CLASS:
            return True
    return one.main != other.main and one.shows_a_pattern and other.shows_a_pattern
