"""Tell who is who, by id, login, email or name, and never guess between two."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence, Set
from functools import lru_cache

from regression_lab.intake.owners import telling_words
from regression_lab.intake.sheets.table import folded, id_key
from regression_lab.model.person import Identity, Person

SMALLEST_CLASS = 3  # Fewer students than this show no pattern.
# These systems give new numbers for each assignment, which no other list has.
PER_ASSIGNMENT = ("moodle", "canvas-anonymous")
# These give each user one id for good.
LASTING = ("canvas", "brightspace", "blackboard")

# A sort of id: a system or a roster's heading, and for a number of one assignment, which.
Column = tuple[str, str]


class Directory:
    def __init__(self) -> None:
        self.people: list[Person] = []
        self._holders: defaultdict[str, set[tuple[Person, Column]]] = defaultdict(set)
        self._columns: defaultdict[Person, set[Column]] = defaultdict(set)
        self._names: defaultdict[Person, set[str]] = defaultdict(set)
        self._named: defaultdict[str, set[Person]] = defaultdict(set)
        self._batches: list[set[Person]] = []
        self._met: dict[Identity, Person] = {}

    def enter(
        self,
        batch: Sequence[Identity],
        scope: str,
        is_roster: bool,
        listed: Set[Person] = frozenset(),
    ) -> list[Person]:
        """The person of each in one roster or download. Ids are settled first, then names.

        Between namesakes, it is one who is `listed` on the download's own roster.
        """
        links = self._links(batch, scope)
        found: dict[int, Person] = {}
        by_name: dict[int, set[Person]] = {}
        for at, who in enumerate(batch):
            holders = {self._met[who]} if not is_roster and who in self._met else set()
            if who.place and not holders:
                continue  # One of two namesakes, and no roster says which.
            holders = holders or self._holding(who, scope, links, is_roster)
            if len(holders) > 1:
                holders &= self._with_name(who.name)
            elif not holders:
                # A namesake who has another id of the same sort is somebody else.
                taken = {theirs for ours in _ids(who, scope) for theirs in links[ours]}
                taken |= {
                    column
                    for column, id_ in _ids(who, scope).items()
                    if is_roster and _is_personal(column, id_)
                }
                named = {p for p in self._with_name(who.name) if not taken & self._columns[p]}
                by_name[at] = named & listed or named
            if len(holders) == 1:
                found[at] = holders.pop()
        if is_roster or (batch and batch[0].system in PER_ASSIGNMENT):
            classmates = self._classmates(len(batch), [found.values(), *by_name.values()]) | listed
            by_name = {at: people & classmates for at, people in by_name.items()}
        claims = Counter([*found.values(), *(p for people in by_name.values() for p in people)])
        for at, people in by_name.items():
            if len(people) == 1 and claims[person := people.pop()] == 1:
                found[at] = person
        if is_roster:  # Two lines of one roster are two people, whatever they share.
            found = {at: p for at, p in found.items() if claims[p] == 1}
        for at in () if is_roster else by_name.keys() - found.keys():
            if named_in := self._in_file_name(batch[at]):
                found[at] = named_in
        entered = [self._add(who, found.get(at), scope, is_roster) for at, who in enumerate(batch)]
        self._batches.append(set(entered))
        return entered

    def _classmates(self, size: int, matches: Iterable[Iterable[Person]]) -> set[Person]:
        """Those of earlier batches that this one overlaps. One shared name is a namesake's."""
        met = {person for people in matches for person in people}
        found: set[Person] = set()
        for earlier in self._batches:
            smaller = min(size, len(earlier))
            if smaller < SMALLEST_CLASS or 2 * len(met & earlier) >= smaller:
                found |= earlier
        return found

    def _in_file_name(self, who: Identity) -> Person | None:
        """The one known student in a name such as "Ed_Gray_lesson2 (1)"."""
        words = "" if who.system else telling_words(who.name)
        is_shorter = words and name_keys(words) != name_keys(who.name)
        named = self._with_name(words) if is_shorter else set()
        known = [p for p in named if p.lines or any(each.system for each in p.owners)]
        return known[0] if len(known) == 1 else None

    def find(self, text: str) -> set[Person]:
        """Those whom an instructor may mean."""
        keyed = {person for person in self.people if folded(person.key) == folded(text)}
        return self._with_handle(text) or keyed | self._with_name(text)

    def _add(self, who: Identity, person: Person | None, scope: str, is_roster: bool) -> Person:
        if not person:
            self.people.append(person := Person())
        known = person.lines if is_roster else person.owners
        if who not in known:
            known.append(who)
        if not is_roster and who.system not in PER_ASSIGNMENT:
            self._met[who] = person
        for column, value in _ids(who, scope).items():
            self._columns[person].add(column)
            for form in {value, id_key(value.partition("@")[0])}:
                self._holders[form].add((person, column))
        if who.name != who.number:
            self._names[person] |= name_keys(who.name)
            for key in name_keys(who.name):
                self._named[key].add(person)
        return person

    def _links(self, batch: Sequence[Identity], scope: str) -> defaultdict[Column, set[Column]]:
        """Which columns known so far hold the same ids as each of the batch's.

        Two numbers may be equal by chance, so most of the names must bear them out. Moodle's are
        small and come round again, so for them all must.
        """
        votes: defaultdict[tuple[Column, Column], list[bool]] = defaultdict(list)
        links: defaultdict[Column, set[Column]] = defaultdict(set)
        for who in batch:
            for ours, value in _ids(who, scope).items():
                if ours[0] in (*LASTING, *PER_ASSIGNMENT):
                    links[ours].add(ours)
                for person, theirs in self._holders.get(value, ()):
                    if _are_comparable(ours, theirs):
                        votes[ours, theirs].append(not value.isdecimal() or self._fits(who, person))
        for (ours, theirs), agreed in votes.items():
            if all(agreed) or (not ours[1] and 2 * sum(agreed) > len(agreed)):
                links[ours].add(theirs)
            elif ours[1]:
                links[ours].discard(theirs)
        return links

    def _holding(
        self, who: Identity, scope: str, links: dict[Column, set[Column]], is_roster: bool
    ) -> set[Person]:
        ids = _ids(who, scope)
        if not ids:
            return set() if is_roster else self._with_handle(who.name)
        ranked: defaultdict[int, set[Person]] = defaultdict(set)
        for ours, value in ids.items():
            for person, theirs in self._holders.get(value, ()):
                is_linked = theirs in links[ours]
                if not ours[1] and is_linked and not self._has_other_id(who, person):
                    ranked[0 if ours == theirs else 1].add(person)
                elif ours[1] and ours[0] == theirs[0] and self._fits(who, person):
                    is_named = who.name and self._names[person]
                    if ours == theirs or is_named:
                        ranked[2 if ours == theirs else 3 if is_linked else 4].add(person)
        return ranked[min(ranked)] if ranked else set()

    def _has_other_id(self, who: Identity, person: Person) -> bool:
        numbers = {id_key(each.number) for each in person.identities if each.system == who.system}
        return who.system in LASTING and bool(numbers) and id_key(who.number) not in numbers

    def _fits(self, who: Identity, person: Person) -> bool:
        """Whether the names agree, where there are two to compare."""
        ours, theirs = name_keys(who.name), self._names[person]
        return not ours or who.name == who.number or not theirs or bool(ours & theirs)

    def _with_handle(self, text: str) -> set[Person]:
        return {person for person, column in self._holders.get(id_key(text), ()) if not column[1]}

    def _with_name(self, name: str) -> set[Person]:
        alike = {person for key in name_keys(name) for person in self._named.get(key, ())}
        exact = {p for p in alike if any(folded(i.name) == folded(name) for i in p.identities)}
        return exact or alike


def _ids(who: Identity, scope: str) -> dict[Column, str]:
    ids = {("email" if "@" in text else f"[{heading}]", ""): text for heading, text in who.handles}
    if who.system:
        sort = "email" if "@" in who.number else who.system
        ids[sort, scope if who.system in PER_ASSIGNMENT else ""] = who.number
    return {column: id_key(text) for column, text in ids.items()}


def _is_personal(column: Column, id_: str) -> bool:
    """Whether two rosters that differ in this mean two people. A row's number does not."""
    return not column[1] and (len(id_) > 3 or not id_.isdecimal())


def _are_comparable(ours: Column, theirs: Column) -> bool:
    return ours[0] == theirs[0] or not (ours[1] or theirs[1])


@lru_cache(maxsize=2**16)
def name_words(name: str) -> tuple[str, ...]:
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", folded(name[:200])))
    return tuple("".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in bare).split())


def name_keys(name: str) -> set[str]:
    """The name run together from each of its words, so "García, José" meets "josegarcia"."""
    words = name_words(name)
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}
