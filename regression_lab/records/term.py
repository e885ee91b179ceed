"""All that follows from a record: who is who, what counts, and where each student stands."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from regression_lab.grading.digest import grader_digest
from regression_lab.model.assignment import Task
from regression_lab.model.attempt import Download
from regression_lab.model.options import Options
from regression_lab.model.person import Identity, Person, Roster
from regression_lab.records.cases import Case, settle
from regression_lab.records.catalogue import Catalogue
from regression_lab.records.lateness import Deadlines
from regression_lab.records.notices import add_notices
from regression_lab.records.people import People
from regression_lab.records.purposes import Purposes
from regression_lab.records.record import Judged, Record, StudentId
from regression_lab.records.rulings import Rulings
from regression_lab.records.scorer import add_outcomes
from regression_lab.records.standing import Standing
from regression_lab.records.student_ids import StudentIds

MOST_TRIES = 3  # of a run that is stopped from outside each time
NOT_JUDGED = "It has not been judged as the lesson and the grader now are. Run grade again."
FILE_GONE = "The folder has no copy of this file to judge again. Grade its download once more."


class Term:
    """`sheet` is a roster to take into account that the record does not keep."""

    def __init__(self, record: Record, catalogue: Catalogue, sheet: Roster | None = None) -> None:
        self.record, self.catalogue = record, catalogue
        settings = record.settings
        self.options = Options(cell_seconds=settings.cell_seconds, sandbox=settings.sandbox)
        self.grader = grader_digest(self.options)
        downloads = sorted(record.all(Download), key=lambda download: download.id)
        files = {attempt.file for each in downloads for attempt in each.attempts} - {""}
        readings = {file: catalogue.reading(file) for file in files}
        self.rosters = [*record.all(Roster), *filter(None, [sheet])]
        self.rulings = Rulings(record)
        self.people = People(downloads, self.rosters, self.rulings.decisions)
        self._deadlines = Deadlines(downloads, self.rosters, self.people)
        self.purposes = Purposes(downloads, readings, self.people)
        self.cases = settle(self.purposes, self.people, readings, self.rulings.decisions)
        handed_in = {person for (person, _), case in self.cases.items() if case.candidates}
        self.ids = StudentIds(record.all(StudentId), handed_in)
        counting = (case.counting for case in self.cases.values() if case.counting)
        self._counting = [each for each in counting if not each.fault]
        self.lessons = sorted({each.lesson for each in self._counting})
        self.lost = [lesson for lesson in self.lessons if lesson not in catalogue.lessons]

    def downloads_for(self, lesson: str) -> list[Download]:
        return [each.download for each in self.purposes.all if lesson in each.lessons]

    def key(self, lesson: str) -> str:
        return self.catalogue.lessons[lesson].digest

    def outstanding(self) -> dict[str, list[str]]:
        """The files that count and have no current run, by lesson."""
        runs = self.record.runs()
        files: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for each in self._counting:
            file, lesson = each.attempt.file, each.lesson
            if lesson not in self.lost:
                tries = self._current(runs[file, lesson])
                is_due = not tries or (tries[-1].run.interrupted and len(tries) < MOST_TRIES)
                if is_due and self.record.has(file):
                    files[lesson][file] = None
        return {lesson: list(files[lesson]) for lesson in sorted(files)}

    def standings(self) -> list[Standing]:
        self._runs = self.record.runs()
        standings = list(map(self.scored, self._rows()))
        standings.sort(key=lambda s: (s.lesson, s.person.key.casefold(), s.person.key))
        add_notices(standings, self.catalogue.lessons)
        return standings

    def scored(self, row: Standing) -> Standing:
        """The standing by the rulings as they now are."""
        lesson, person = row.lesson, row.person
        lateness = self._deadlines.lateness(person, lesson, row.case, self.rulings)
        standing = replace(row, outcomes={}, lateness=lateness, max_score=self._max_score(lesson))
        if standing.attempt and not standing.fault:
            runs = self._runs[standing.attempt.file, lesson]
            current = [] if lesson in self.lost else self._current(runs)
            if not current:
                why = NOT_JUDGED if self.record.has(standing.attempt.file) else FILE_GONE
                standing.stale = self.catalogue.why_lost(lesson) if lesson in self.lost else why
            if runs:
                standing.judged = (current or runs)[-1]
                add_outcomes(standing, runs, self.ids.ever[person], self.rulings)
        return standing

    def task(self, lesson: str, exercise: str) -> Task:
        """Just its name, if the lesson is lost or no longer has it."""
        tasks = self.catalogue.lessons[lesson].tasks if lesson in self.catalogue.lessons else {}
        return tasks.get(exercise, Task(exercise, ""))

    def is_withheld(self, lesson: str) -> bool:
        """Whether feedback must keep to the total. A lesson that is lost may be an exam."""
        assignment, release = (
            self.catalogue.lessons.get(lesson),
            self.rulings.rule("release", lesson),
        )
        is_exam = assignment.is_exam if assignment else bool(lesson)
        return is_exam and (release.is_disputed or not release.number)

    def deadline_in_words(self, lesson: str, standings: list[Standing]) -> str:
        due, rate = (self.rulings.rule(kind, lesson) for kind in ("due", "penalty"))
        if not due.text:
            return ""
        work = [each.lateness for each in standings if each.lesson == lesson and each.outcomes]
        cost = f"each started day costs {rate.number:g}%" if rate.number else "no penalty"
        words = f"Due {due.text}; {cost}. {sum(each.is_late for each in work)} late."
        if untimed := sum(each.days is None and not each.is_late for each in work):
            words += f" {untimed} came with no time, and so count as in time."
        return words

    def _max_score(self, lesson: str) -> float | None:
        if lesson not in self.catalogue.lessons:
            return None
        points = self.catalogue.lessons[lesson].points
        return sum(points[n] for n in points if not self.rulings.rule("drop", lesson, n).number)

    def _rows(self) -> Iterator[Standing]:
        by_lesson: defaultdict[str, dict[Person, Case]] = defaultdict(dict)
        for (person, lesson), case in self.cases.items():
            if (
                case.counting
                or case.doubts
                or case.listed
                or (case.notes and lesson in self.lessons)
            ):
                by_lesson[lesson][person] = case
        # An unreadable file of no known lesson may have been meant for any of them.
        unplaced = {person for person, case in by_lesson.get("", {}).items() if case.counting}
        for lesson, cases in by_lesson.items():
            is_set = lesson in self.lessons or (not self.lessons and len(by_lesson) == 1)
            is_set &= not lesson or any(
                lesson in each.main or not each.main for each in self.purposes.all
            )
            expected = self.people.expected(self.downloads_for(lesson)) if is_set else {}
            absent = {person: Case() for person in expected if person not in unplaced}
            assignment = self.catalogue.lessons.get(lesson)
            title = assignment.title if assignment else lesson
            counting = [case.counting for case in cases.values() if case.counting]
            has_groups = any(c.group and c.attempt.owner.system == "canvas" for c in counting)
            has_members = any(line.group for line in expected.values())
            for person, case in (absent | cases).items():
                yield Standing(
                    *(person, lesson, title, None, case),
                    lms_id=_lms_id(person, case, expected.get(person)),
                    id=self.ids.of.get(person, ""),
                    strangeness=self._strangeness(person) if case.counting else "",
                    may_be_in_group=has_groups and not has_members and not case.candidates,
                )

    def _strangeness(self, person: Person) -> str:
        if person.lines or not self.rosters:
            return ""
        namesakes = sorted(p.key for p in self.people.directory.find(person.name) if p.lines)
        if len(namesakes) > 1:
            return f"Matches more than one on the roster: {', '.join(namesakes[:5])}"
        return "Matches nobody on the roster"

    def _current(self, runs: list[Judged]) -> list[Judged]:
        return [run for run in runs if (run.key, run.grader) == (self.key(run.lesson), self.grader)]


def _lms_id(person: Person, case: Case, line: Identity | None) -> str:
    """The one for this lesson, since Moodle has another for each."""
    counting = case.counting
    own = [counting.attempt.owner] if counting and not counting.group else []
    known = (*(each for each in own if each in person.owners), *filter(None, [line]))
    return next((each.lms_id for each in (*known, *person.identities) if each.lms_id), "")
