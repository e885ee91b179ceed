"""How often a learner's recent first tries were right with no help, topic by topic."""

import time
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from checks.bank.topic import NAMES, entries_by_name
from checks.display import publish, show
from checks.practice.history import Event, History
from checks.practice.sitting import sittings_in
from checks.seeded.showing import picture

RECENT = 8  # questions of a topic
RECENT_DAYS = 45
FEWEST = 4
READY = 0.75


@dataclass
class Standing:
    topic: str
    tries: list[Event]

    @property
    def right(self) -> int:
        return sum(each.is_right for each in self.tries)

    @property
    def is_known(self) -> bool:
        return len(self.tries) >= FEWEST

    @property
    def is_ready(self) -> bool:
        return self.is_known and self.right >= READY * len(self.tries)

    @property
    def estimate(self) -> float:
        """Pulled towards a half while there are few tries."""
        return (self.right + 1) / (len(self.tries) + 2)

    @property
    def lesson_most_missed(self) -> int:
        missed = (entries_by_name()[each.question] for each in self.tries if not each.is_right)
        return Counter(entry.lesson for entry in missed).most_common(1)[0][0]

    @property
    def words(self) -> str:
        if not self.tries:
            return "not tried"
        state = "ready" if self.is_ready else "not yet" if self.is_known else "too few to say"
        return f"{self.right} of {len(self.tries)}: {state}"


def standings_in(history: History) -> list[Standing]:
    """A mock counts once it has ended, since until then the chart would give its verdicts away."""
    done = (each for each in history.events if each.what in ("tried", "helped"))
    firsts = list({(e.question, e.seed): e for e in reversed(list(done)) if not e.sitting}.values())
    for sitting in sittings_in(history):
        firsts += sitting.counted
    bank, since = entries_by_name(), time.time() - RECENT_DAYS * 24 * 3600
    recent = sorted((e for e in firsts if e.at > since and e.question in bank), key=lambda e: e.at)
    by_topic = {name: [e for e in recent if bank[e.question].topic == name] for name in NAMES}
    return [Standing(name, tries[-RECENT:]) for name, tries in by_topic.items()]


def weakest(standings: list[Standing]) -> Standing:
    """Of those begun, since the others may not have been taught yet. After them, the next."""
    begun = [each for each in standings if each.tries and not each.is_ready]
    untried = [each for each in standings if not each.tries]
    return min(begun or untried[:1] or standings, key=lambda each: each.estimate)


def show_readiness(standings: list[Standing], titles: Mapping[str, str]) -> None:
    summary = "; ".join(f"{each.topic}, {each.words}" for each in standings if each.tries)
    if summary:
        markup, _ = picture(lambda axes: _draw(axes, standings), 3.6, f"Readiness: {summary}")
        if not publish({"text/html": markup, "text/plain": summary}, {}):
            print(summary)
    known = [each for each in standings if each.is_known]
    weak = sorted((each for each in known if not each.is_ready), key=lambda each: each.estimate)
    lines = [
        f"`{each.topic}`: reread lesson {titles[str(each.lesson_most_missed)]}, then run "
        f'`draw("{each.topic}")`.'
        for each in weak
    ]
    if few := [each for each in standings if each.tries and not each.is_known]:
        more = ", ".join(f"{FEWEST - len(each.tries)} more on `{each.topic}`" for each in few)
        lines.append(f"A topic needs {FEWEST} questions before it can be judged. Answer {more}.")
    if not summary:
        lines.append(f"You have answered no question in the last {RECENT_DAYS} days. Run `draw()`.")
    ready = f"Ready in {len(known) - len(weak)} of the {len(standings)} topics"
    show("note", ready if known else "Too little to go on", "\n".join(lines))


def _draw(axes: Any, standings: list[Standing]) -> None:
    for row, each in enumerate(standings):
        share = 100 * each.right / max(len(each.tries), 1)
        colour = "#009E73" if each.is_ready else "#D55E00" if each.is_known else "#bbbbbb"
        axes.barh(row, share, color=colour, height=0.65)
        axes.text(103, row, each.words, va="center", fontsize=9)
    axes.axvline(100 * READY, color="black", linestyle=":", linewidth=1)
    axes.set_yticks(range(len(standings)), [each.topic for each in standings])
    axes.set(xlim=(0, 100), ylim=(len(standings) - 0.5, -0.5), xticks=[0, 25, 50, 75, 100])
    axes.set_xlabel("Right at the first try, with no help (%)")
    axes.set_position((0.17, 0.15, 0.55, 0.82))
    axes.grid(False)
