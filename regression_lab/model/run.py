"""What running one notebook found. The record stores it, so a new field needs a default."""

from dataclasses import dataclass, field
from typing import Literal

from regression_lab.notebook.document import Role

MOST_CHARACTERS = 50_000  # of an answer or a cell that is kept for display
PASSAGE_WORDS = 25  # Two students do not write so many alike by chance,
FEWEST_OWN_WORDS = 3  # nor the same code with so many names or comments of their own.


@dataclass(frozen=True)
class Output:
    """`text` is what was printed, a PNG in base 64, or the message of the error `name`."""

    kind: Literal["text", "png", "error"]
    text: str
    name: str = ""


@dataclass(frozen=True)
class OwnQuestion:
    """A seeded question as this student got it, with the first numbers of both answers."""

    task: str
    solution: str
    given: list[float]
    right: list[float]
    tolerance: float  # of its check
    code: str = ""  # that was shown with the task


@dataclass(frozen=True)
class Traits:
    """What answers are compared by: all the words of prose, or the unusual ones of code."""

    words: str
    code: str = ""  # a digest that leaves out comments and spacing


@dataclass
class Score:
    """The grader's word on one exercise. A written `answer` is Markdown, any other is code."""

    exercise: str
    max_score: float
    state: Literal["right", "wrong", "blank", "written"]
    message: str = ""
    mistake: str = ""
    doubt: str = ""  # why an instructor must look before the score stands
    answer: str = ""
    outputs: list[Output] = field(default_factory=list)
    credit: float = 0  # the share of the points that a wrong answer earns
    has_cause: bool = True  # `mistake` names a cause, and not only a symptom
    own: OwnQuestion | None = None
    traits: Traits | None = None

    @property
    def automatic(self) -> float | None:
        partial = round(float(self.credit * self.max_score), 4)
        return {"right": self.max_score, "written": None}.get(self.state, partial)


@dataclass
class ShownCell:
    """A cell for a marker to read. Each exercise has one "check" and at most one "answer"."""

    role: Role
    source: str
    name: str = ""
    outputs: list[Output] = field(default_factory=list)


@dataclass
class Run:
    scores: list[Score] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    fault: str = ""  # why it could not be run at all
    interrupted: bool = False  # stopped by something other than its own code, so worth another try
    cells: list[ShownCell] = field(default_factory=list)
    observations: dict[str, str] = field(default_factory=dict)  # as JSON, by exercise
    student: str | None = None  # in homework, the id that it was judged for
    has_typed_id: bool = True
    trials: dict[str, str] = field(default_factory=dict)  # outcomes as JSON, by their steps' digest
