"""A hand-in, lined up with its lesson and ready to run."""

from collections.abc import Collection
from dataclasses import dataclass, field

from regression_lab.grading.slots import Slot
from regression_lab.notebook.handed import Asked


@dataclass(eq=False)
class Look:
    """A point at which an exercise's variable is observed."""

    slot: Slot
    cells: list[Slot]  # the student's cells that have worked on the variable by then
    counts: bool = True  # the student checked it here


@dataclass
class Place:
    """Where an exercise stands in a hand-in."""

    check: Slot
    answer: Slot | None = None
    check_was_missing: bool = False
    was_saved_as_passed: bool = False
    looks: list[Look] = field(default_factory=list)  # in order, with the one at `check` among them

    @property
    def at_check(self) -> Look:
        return next(look for look in self.looks if look.slot is self.check)


@dataclass
class Plan:
    slots: list[Slot] = field(default_factory=list)
    places: dict[str, Place] = field(default_factory=dict)
    written: dict[str, str | None] = field(default_factory=dict)  # None: not found
    notes: list[str] = field(default_factory=list)
    shown: dict[str, Asked] = field(default_factory=dict)  # by its saved outputs
    charts: Collection[str] = ()  # the exercises that ask for one
    draws: dict[str, str] = field(default_factory=dict)  # as its setup cell has them
