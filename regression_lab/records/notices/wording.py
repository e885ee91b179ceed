"""Long passages, and unusual code, that stand alike in several hand-ins."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from regression_lab.model.assignment import Assignment
from regression_lab.model.run import FEWEST_OWN_WORDS, PASSAGE_WORDS, Traits
from regression_lab.notebook.names import WORD
from regression_lab.records.notices.classmates import Hand, Notices, among

QUOTED_WORDS = 12
FEW = 4  # Code that more students share than this, or than one in twenty, is not unusual.


def on_prose(hands: list[Hand], assignment: Assignment) -> Notices:
    """What is quoted from the lesson itself does not count."""
    writers: defaultdict[tuple[str, str], dict[Hand, None]] = defaultdict(dict)
    for hand, exercise, traits in _traits(hands, of_code=False):
        for passage in _passages(traits.words.split()):
            writers[exercise, passage][hand] = None
    shared = {key: list(sharing) for key, sharing in writers.items() if len(sharing) > 1}
    texts = (cell.source for cell in assignment.cells if shared and cell.role == "text")
    given = {passage for text in texts for passage in _passages(WORD.findall(text.casefold()))}
    told: set[tuple[Hand, str]] = set()
    for (exercise, passage), sharing in shared.items():
        for hand in () if passage in given else sharing:
            if (hand, exercise) not in told and (others := among(hand, sharing)):
                told.add((hand, exercise))
                start = " ".join(passage.split()[:QUOTED_WORDS])
                length = f"{PASSAGE_WORDS} or more words in a row"
                yield hand, f'{exercise} has {length} in common with {others}: "{start} ...".'


def on_code(hands: list[Hand]) -> Notices:
    writers: defaultdict[tuple[str, str], dict[Hand, set[str]]] = defaultdict(dict)
    users: Counter[tuple[str, str]] = Counter()
    for hand, exercise, traits in _traits(hands, of_code=True):
        writers[exercise, traits.code][hand] = words = set(traits.words.split())
        users.update((exercise, word) for word in words)
    for (exercise, _), sharing in writers.items():
        if 1 < len(sharing) <= max(FEW, len(hands) / 20):
            common = set.intersection(*sharing.values())
            rare = sorted(word for word in common if users[exercise, word] == len(sharing))
            for hand in sharing if len(rare) >= FEWEST_OWN_WORDS else ():
                if others := among(hand, sharing):
                    odd = f"words that nobody else used: {', '.join(rare[:6])}"
                    yield hand, f"{exercise} has the same code as {others}, with {odd}."


def _traits(hands: list[Hand], of_code: bool) -> Iterator[tuple[Hand, str, Traits]]:
    for hand in hands:
        for score in hand.run.scores:
            if score.traits and bool(score.traits.code) == of_code:
                yield hand, score.exercise, score.traits


def _passages(words: list[str]) -> Iterator[str]:
    starts = range(len(words) - PASSAGE_WORDS + 1)
    return (" ".join(words[at : at + PASSAGE_WORDS]) for at in starts)
