"""All that the grader and a student's process say to each other, a line of JSON at a time.

Between those lines the process sends a dot as a cell moves on to its next statement, so that the
grader knows how far the cell got if it never ends.
"""

from enum import Enum, auto
from typing import Annotated, Literal

from msgspec import Meta, Struct

from regression_lab.model.run import Output

Short = Annotated[str, Meta(max_length=500)]
STATEMENT = b"."


class Code(Struct, tag=True, frozen=True):
    """Run a cell, and tell whether it changed any `watched` variable in place."""

    source: str
    show: bool = False
    watched: tuple[str, ...] | None = None  # None: do not look
    statements: int | None = None  # stop after this many
    draws: bool = True  # its charts, if it is shown
    may_reuse: bool = False  # what it made while the process warmed up


class Observe(Struct, tag=True, frozen=True):
    exercise: str


class Lend(Struct, tag=True, frozen=True):
    """Undo what was done to the variables that were lent last, and lend copies of these."""

    names: tuple[str, ...] | None  # None: lend nothing, since a cell of the lesson comes next


class Deal(Struct, tag=True, frozen=True):
    """Take this student's own questions: by name, each one's kind and table, pickled."""

    questions: bytes


Step = Code | Observe | Lend | Deal


class Job(Struct):
    folder: str
    steps: list[Step]


class Obstacle(Enum):
    """Something that the student may have had, and that the grader does not offer."""

    MODULE = auto()
    FILE = auto()  # or the network, or another program
    KEYBOARD = auto()
    MAGIC = auto()
    COMMAND_OUTPUT = auto()
    COLAB = auto()
    OLDER_PANDAS = auto()


class Withheld(Struct):
    obstacle: Obstacle
    detail: Short


class Failure(Struct):
    """An exception that the code raised."""

    name: Short
    text: Short
    from_blank: bool = False  # a `...` that was left in the code, or nbgrader's stub
    undefined: Short = ""  # the variable of a NameError
    line: Short = ""  # the student's own
    cause: tuple[Short, Short] = ("", "")  # a name for the report, and a sentence


class Ready(Struct, tag=True):
    """The process is confined, and no code of the student's has run."""


class Report(Struct, tag=True, omit_defaults=True):
    """What one step did."""

    step: int
    outputs: list[Output] = []
    failure: Failure | None = None
    withheld: Withheld | None = None
    skipped_command: bool = False
    changed_in_place: bool = False
    left_undrawn: bool = False
    observation: str | None = None  # as JSON, which may hold NaN
    student: Short = ""  # what `student_id` held at that moment


class Halt(Struct, tag=True):
    """The process gives up. It can name no cause that would earn it another try."""

    cause: Literal["EXIT", "MEMORY", "CROWDED"]


Reply = Ready | Report | Halt


class Fork(Struct, tag=True):
    """To the warm process, with a socket for its child. It answers with the child's id."""

    libraries: list[str]


class Poll(Struct, tag=True):
    """To the warm process, which answers with this child's exit code, or null."""

    child: int


class End(Struct, tag=True):
    child: int


Order = Fork | Poll | End
