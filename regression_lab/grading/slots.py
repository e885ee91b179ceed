"""Cut a hand-in into slots, and say what each one is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from regression_lab.model.assignment import Assignment, LessonCell
from regression_lab.notebook import markers
from regression_lab.notebook.document import Role, squeezed
from regression_lab.notebook.handed import UNRUN, HandedCell, Saved
from regression_lab.notebook.names import WORD, Names, names_in, seemingly_bound

OTHER_RELEASE = "It was made from another release of the lesson."
CODE_ROLES = ("given", "answer", "own code")
MOST_CUTS = 100  # of one cell. A check between these stays in the code, where it does nothing.

CHECK_LINE = re.compile(
    r"^(?:from checks import check *+\n)?"
    r"""check\( *+["'](\w++)["'] *+(?:,([^\n#;]*))?\) *+;?+ *+(?:#.*+)?$""",
    re.MULTILINE,
)
ANSWER_START = re.compile(r"^(?=#[ \t]*+Your turn:)", re.MULTILINE)
NOT_PYTHON = re.compile(r"\s*+%%(?!time\b|capture\b|prun\b)")  # such as "%%script false"
FENCE = re.compile(r"^```\w*+$", re.MULTILINE)


@dataclass(eq=False)
class Slot:
    role: Role
    source: str = ""
    name: str = ""
    lesson_cell: LessonCell | None = None
    saved: Saved = UNRUN
    pictures: dict[str, str] = field(default_factory=dict)
    edit: "Slot | None" = None  # the student's version of a given cell that was put back
    skipped: bool = False
    is_as_built: bool = False  # unedited, though it may be from another release
    # Of a check:
    pristine: bool = False  # a check cell that is whole, not a call inside other code
    intact: bool = False  # and has its text unchanged
    other_argument: str = ""  # what it was given in place of the exercise's variable

    @cached_property
    def names(self) -> Names:
        is_python = self.role in CODE_ROLES and not NOT_PYTHON.match(self.source)
        return names_in(self.source if is_python else "")

    @cached_property
    def words(self) -> set[str]:
        return set(WORD.findall(self.source))

    @cached_property
    def checks_inside(self) -> set[str]:
        """Calls of `check` that could not be cut out, such as those in a block."""
        return set(markers.CHECK.findall(self.source)) if "check" in self.names.reads else set()

    @property
    def is_lessons(self) -> bool:
        """A given cell in its place. A copy of one elsewhere is the student's doing."""
        return self.role == "given" and self.lesson_cell is not None

    @property
    def is_students(self) -> bool:
        return self.role in CODE_ROLES and not self.is_lessons

    def binds(self, name: str) -> bool:
        return self.role in ("answer", "own code") and name in self.names.binds


def slots_of(cells: list[HandedCell], assignment: Assignment, notes: list[str]) -> list[Slot]:
    answer_ids = {markers.answer_id(name): name for name in assignment.starters}
    in_code: set[str] | None = None
    slots: list[Slot] = []
    for cell in cells:
        source = cell.source
        role: Role = "given" if cell.is_code else "text"
        if (role, squeezed(source)) in assignment.keys:
            slots.append(Slot(role, source, saved=cell.saved, pictures=cell.pictures))
            continue
        marked = markers.ANSWER.search(source)
        answer = marked[1] if marked else answer_ids.get(cell.grade_id, "")
        heading = markers.WRITTEN.search(source)
        written = heading[1] if heading else cell.grade_id
        if answer and not cell.is_code and in_code is None:
            in_code = _answered_in_code(cells)
        if markers.is_setup(source):
            found = _beyond_setup(source, assignment, notes)
        elif ("written", written) in assignment.keys and not marked:
            found = [Slot("written", markers.written_text(source), written)]
        elif cell.is_code and NOT_PYTHON.match(source):
            found = [Slot("own code", source)]
        elif cell.is_code:
            found = _split(cell, answer, assignment)
        elif answer in assignment.starters and answer not in (in_code or ()):
            notes.append(f"The answer cell of {answer} was text, and was run as code.")
            found = _split(HandedCell(FENCE.sub("", source), True), answer, assignment)
        else:
            found = [Slot("own text", source)] if source.strip() else []
        for slot in found:
            slot.saved, slot.pictures = cell.saved, cell.pictures
            slot.is_as_built = cell.id == markers.cell_id(source)
        slots += found
    return slots


def _answered_in_code(cells: list[HandedCell]) -> set[str]:
    """Before their checks. An answer cell of theirs that is text was switched off on purpose."""
    answered: set[str] = set()
    checked: set[str] = set()
    for source in (cell.source for cell in cells if cell.is_code):
        answered |= {*markers.ANSWER.findall(source), *seemingly_bound(source)} - checked
        checked.update(markers.CHECK.findall(source))
    return answered


def _beyond_setup(source: str, assignment: Assignment, notes: list[str]) -> list[Slot]:
    """The grader does its own setup, but keeps what a student added to that cell."""
    packed = markers.PACKED.search(source)
    # A formatter may have moved the pack to a line of its own, where it is not abridged.
    if packed and packed[1] not in assignment.abridged_setup and packed[1] not in assignment.setup:
        notes.append(OTHER_RELEASE)
    ours = set(assignment.abridged_setup.split("\n"))
    added = [line for line in source.split("\n") if line not in ours and "_pack" not in line]
    text = "\n".join(added).strip()
    return _split(HandedCell(text, True), "", assignment) if text else []


def _split(cell: HandedCell, answer: str, assignment: Assignment) -> list[Slot]:
    """Students merge cells, so one cell may hold several answers and checks."""
    slots: list[Slot] = []
    unmarked = "" if markers.ANSWER.search(cell.source) else answer
    whole = squeezed(cell.source)
    for code, call in _pieces(cell.source):
        if code.strip():
            marked = markers.ANSWER.search(code)
            slots.append(_code(code, marked[1] if marked else unmarked, assignment))
            unmarked = ""
        if call and call[1] in assignment.starters:
            slots.append(_check(call, cell.grade_id, whole))
    pieces = (slot for slot in slots if slot.role != "check")
    if len(slots) > 1 and not all(p.names.parses for p in pieces) and names_in(cell.source).parses:
        # A cut fell inside a string or a block, so it was no merge.
        return [_code(cell.source, answer, assignment)]
    return slots


def _pieces(source: str) -> Iterator[tuple[str, re.Match[str] | None]]:
    """Each stretch of code, with the check that ends it if one does."""
    cuts = sorted([*ANSWER_START.finditer(source), *CHECK_LINE.finditer(source)], key=re.Match.span)
    del cuts[MOST_CUTS // 2 : -MOST_CUTS // 2]
    start = 0
    for cut in cuts:
        yield source[start : cut.start()].strip("\n"), cut if cut.re is CHECK_LINE else None
        start = cut.end()
    yield source[start:].strip("\n"), None


def _code(source: str, name: str, assignment: Assignment) -> Slot:
    return Slot("answer", source, name) if name in assignment.starters else Slot("own code", source)


def _check(call: re.Match[str], grade_id: str, whole_cell: str) -> Slot:
    name, argument = call[1], (call[2] or "").strip()
    intact = whole_cell == markers.check_source(name)
    return Slot(
        "check",
        name=name,
        pristine=intact or grade_id == name,
        intact=intact,
        other_argument="" if argument == name else argument,
    )
