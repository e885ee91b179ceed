"""A homework with no id in it, or with an id that is somebody else's."""

from collections import defaultdict
from collections.abc import Iterator

from regression_lab.model.person import Person
from regression_lab.records.notices.classmates import Hand, Notices, among


def on_ids(hands: list[Hand], people: list[Person]) -> Notices:
    """An id that the folder does not know is no sign of anything, as long as only one uses it."""
    users: defaultdict[str, list[Hand]] = defaultdict(list)
    for hand in hands:
        if hand.run.student is not None:
            users[hand.run.student].append(hand)
        if hand.run.student is not None and not hand.run.has_typed_id:
            shown = f" Its saved outputs show {hand.run.student}." * bool(hand.run.student)
            yield hand, f"No student id is filled in.{shown}"
    users.pop("", None)
    if not users:  # The import is slow, and only homework needs it.
        return
    from checks.seeded.homework import SAMPLE_ID, normalised

    owners: defaultdict[str, list[Person]] = defaultdict(list)
    for person in people:
        for id_ in set(map(normalised, _ids_of(person))):
            owners[id_].append(person)
    for id_, sharing in users.items():
        owners[id_] = owners[id_] or owners[id_.partition("@")[0]]
        teams = {hand.team for hand in sharing if hand.standing.person in owners[id_]}
        for hand in (each for each in sharing if each.team not in teams):
            if owners[id_]:
                yield hand, f"The id in it, {id_}, is that of {owners[id_][0].key}."
            elif id_ == SAMPLE_ID:
                yield hand, f"The id in it, {id_}, is that of the worked notebook."
            elif others := among(hand, sharing):
                yield hand, f"The id in it, {id_}, is also in the hand-in of {others}."


def _ids_of(person: Person) -> Iterator[str]:
    for each in person.identities:
        handles = [value for _, value in each.handles]
        # Moodle numbers its participants anew for each assignment, and no student sees that.
        number = each.number * (each.system != "moodle")
        logins = [handle.partition("@")[0] for handle in handles]
        yield from (each.name, number, *handles, *logins)
