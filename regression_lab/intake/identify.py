"""Tell which lessons a file holds, from what is in it."""

import re
import zlib
from collections.abc import Collection, Iterable
from dataclasses import replace

from regression_lab.model.assignment import Assignment
from regression_lab.model.attempt import Reading
from regression_lab.model.course import PRACTICE
from regression_lab.notebook import markers
from regression_lab.notebook.document import squeezed
from regression_lab.notebook.handed import Handed, UnreadableError, parse
from regression_lab.notebook.names import seemingly_bound

NO_LESSON = "it is a notebook, but not one of the lessons"
PACK_NAME = re.compile(r'mkdtemp\(\), "([\w-]{1,200})\.zip"')
MOST_SCANNED = 20_000  # characters of a cell


def read_file(content: bytes, assignments: Collection[Assignment], basis: str = "") -> Reading:
    reading = Reading(basis=basis)
    try:
        handed = parse(content)
    except UnreadableError as cause:
        remains = content[:200_000].decode(errors="replace")
        mentions = mentioned(remains, (each.name for each in assignments))
        return replace(reading, fault=str(cause), mentions=mentions)
    reading = replace(reading, is_notebook=True)
    try:
        lessons = _identify(handed, assignments)
    except UnreadableError as cause:
        return replace(reading, fault=str(cause))
    texts = {squeezed(cell.source) for cell in handed.cells if not markers.is_setup(cell.source)}
    own = texts.difference(*(lesson.given_texts for lesson in lessons))
    own = {text for text in own if markers.written_text(text)}
    return replace(
        reading,
        answers={lesson.name: _count_answers(own, lesson) for lesson in lessons},
        work=frozenset(zlib.crc32(text.encode()) for text in own),
        is_solution=lessons[0].solved_cells <= texts,
    )


def mentioned(text: str, lessons: Iterable[str]) -> str:
    names = [name for name in lessons if name in text]
    return names[0] if len(names) == 1 else ""


def _identify(handed: Handed, assignments: Collection[Assignment]) -> list[Assignment]:
    sources = [cell.source for cell in handed.cells if cell.is_code]
    code = "\n".join(source[:MOST_SCANNED] for source in sources)
    marked = {*markers.ANSWER.findall(code), *markers.CHECK.findall(code)}
    marked |= {cell.grade_id.removesuffix(markers.answer_id("")) for cell in handed.cells}
    marked -= {"", "setup", markers.ID_NAME}
    assigned = seemingly_bound(code)
    keys = {("given" if c.is_code else "text", squeezed(c.source)) for c in handed.cells}
    declared = handed.lesson or "".join(PACK_NAME.findall(code)[:1])
    if declared == PRACTICE and not marked:
        raise UnreadableError("it is the practice notebook, which has nothing to grade")
    # A lesson with most of its exercises here is present, however much else the notebook holds.
    whole = [
        each for each in assignments if 2 * len(marked & each.points.keys()) > len(each.points)
    ]
    known = marked & {name for each in whole for name in each.points}

    def evidence(assignment: Assignment) -> int:
        found = len(marked & assignment.points.keys())
        share = len(known) if assignment in whole else found
        if assignment.name != declared and 2 * share < len(marked):
            return 0  # Some other lesson, which happens to share a name or two.
        shared = len(keys & assignment.keys) + len(assigned & assignment.starters.keys())
        return 4 * found + shared + 4 * (assignment.name == declared)

    weights = {each: evidence(each) for each in assignments}
    best, *others = sorted(weights, key=weights.__getitem__, reverse=True)
    if declared and declared not in (each.name for each in assignments):
        # Ours under another name, or a lesson of its own that borrows from ours?
        prose = {key for key in best.keys if key[0] == "text"}
        if len(prose & keys) < 0.9 * len(prose) or weights[best] < 4:
            raise UnreadableError(
                f"it is the lesson {declared[:80]}; name its folder with --course"
            )
    if weights[best] < 4:
        raise UnreadableError(NO_LESSON)
    lessons = [best]
    for other in others:
        left = marked.difference(*(lesson.points for lesson in lessons))
        if 2 * len(left & other.points.keys()) > len(other.points):
            lessons.append(other)
        elif weights[other] == weights[best]:
            raise UnreadableError(f"it fits {best.name} and {other.name} equally well")
    return lessons


def _count_answers(own: set[str], lesson: Assignment) -> int:
    """A quick count, which tells a blank notebook from a worked one without running it."""
    answered = set()
    for text in own:
        opening = text[:MOST_SCANNED]
        names = {*markers.ANSWER.findall(opening), *seemingly_bound(opening)}
        answered |= {
            n for n in names & lesson.starters.keys() if not lesson.is_untouched(n, opening)
        }
        answered |= set(markers.WRITTEN.findall(opening)) & lesson.points.keys()
    return len(answered)
