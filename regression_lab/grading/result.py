"""What grading found. Stored as JSON, so a change of fields needs a migration in the store."""

from dataclasses import dataclass, field

MOST_CHARACTERS = 50_000  # of an answer or a cell that is kept for display


@dataclass
class Score:
    exercise: str
    max_score: float
    state: str  # right, wrong, blank, or written
    message: str = ""
    mistake: str = ""
    doubt: str = ""  # why an instructor must look before the score stands
    answer: str = ""
    outputs: list[dict[str, str]] = field(default_factory=list)

    @property
    def automatic(self) -> float | None:
        return {"right": self.max_score, "written": None}.get(self.state, 0.0)


@dataclass
class Result:
    student: str
    name: str
    lms_id: str
    lesson: str
    title: str = ""
    max_score: float | None = None
    file: str = ""
    submitted: str = ""
    upload: int = 0
    late: bool = False
    fault: str = ""  # why it is unreadable
    file_notes: list[str] = field(default_factory=list)
    file_doubt: str = ""
    notes: list[str] = field(default_factory=list)
    scores: list[Score] = field(default_factory=list)
    handin_digest: str = ""
    grader_digest: str = ""
