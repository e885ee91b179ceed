"""Make a course's glossary from the terms that its lessons put in bold."""

import itertools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from regression_lab.build.source import Part, read_source
from regression_lab.errors import LabError
from regression_lab.model.assignment import Assignment
from regression_lab.model.course import Course

INTRODUCTION = "Each term has the sentence that first defines it, and a link to that lesson."
NOTICE = "<!-- `regression-lab build` makes this page. To change an entry, edit its lesson. -->"

FENCED = re.compile(r"^ *(`{3,}|~{3,}).*?^ *\1|^\$\$.*?\$\$", re.MULTILINE | re.DOTALL)
HEADING = re.compile(r"(#{1,6}) +(.+)")
QUOTE_MARKS = re.compile(r"^(?: *>)+ ?", re.MULTILINE)
# A blank line, a list item, a heading or a table's row ends a paragraph.
BREAK = re.compile(r"\n\s*\n|^ *(?:[-*+]|\d+[.)]) +|^(#{1,6} .+|\|.+)$", re.MULTILINE)
VERBATIM = re.compile(r"(`+).+?\1|\$[^\s$](?:[^$]*[^\s$])?\$(?!\d)")
BOLD = re.compile(r"\*\*(?=\S)(.+?)(?<=\S)\*\*")
SENTENCE_END = re.compile(r"""(?<!\b[A-Z])(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)[.?!][*"”')]* |\|""")
# A lead-in such as "Predict first." ends in a stop or a colon, as most option letters do.
NOT_A_TERM = re.compile(r".*[.:?!]|Your turn\b.*|Predict first|How this works|\(?[a-h]\)?")


@dataclass(frozen=True)
class Entry:
    term: str
    sentence: str  # Markdown
    lesson: Assignment
    section: str  # the `##` heading above it, if there is one

    @property
    def source(self) -> str:
        number = re.match(r"\d+(?=_)", self.lesson.name)
        return f"Lesson {int(number[0])}" if number else self.lesson.name


def glossary_file(course: Course) -> Path:
    return course.root / "docs" / "glossary.md"


def glossary_text(course: Course, already_read: Mapping[str, list[Part]]) -> str:
    """`already_read` has the public parts of some lessons, by name, to save reading them again."""
    lessons = [
        (each, already_read[each.name] if each.name in already_read else _public_parts(each))
        for each in course.lessons
    ]
    blocks = ["# Glossary", NOTICE, INTRODUCTION]
    for letter, entries in by_letter(entries_of(lessons)):
        blocks.append(f"## {letter}")
        for entry in entries:
            link = f"[{entry.source}](../notebooks/{quote(entry.lesson.notebook.name)})"
            blocks.append(f"**{entry.term}**<br>\n{entry.sentence} {link}")
    return "\n\n".join(blocks) + "\n"


def entries_of(lessons: list[tuple[Assignment, list[Part]]]) -> list[Entry]:
    """The first definition of each term, in alphabetical order."""
    first: dict[str, Entry] = {}
    for lesson, parts in lessons:
        for section, paragraph in _paragraphs(parts):
            for term, sentence in _definitions(paragraph):
                # A plural is the same term.
                key = _spelling(term).removesuffix("s")
                first.setdefault(key, Entry(_capitalised(term), sentence, lesson, section))
    return sorted(first.values(), key=lambda entry: _spelling(entry.term))


def by_letter(entries: list[Entry]) -> Iterator[tuple[str, Iterator[Entry]]]:
    return itertools.groupby(entries, lambda entry: _spelling(entry.term)[0].upper())


def _public_parts(assignment: Assignment) -> list[Part]:
    try:
        declared = assignment.load(script={})
        return read_source(assignment, declared) if declared.is_public else []
    except LabError as error:
        raise LabError(f"The glossary needs every lesson. {assignment.name}: {error}") from error


def _paragraphs(parts: list[Part]) -> Iterator[tuple[str, str]]:
    section = ""
    for part in (each for each in parts if each.role == "text"):
        for block in filter(None, BREAK.split(QUOTE_MARKS.sub("", FENCED.sub("", part.text)))):
            if not (heading := HEADING.fullmatch(block)):
                yield section, " ".join(block.split())
            elif heading[1] == "##":
                section = heading[2].strip()


def _definitions(paragraph: str) -> Iterator[tuple[str, str]]:
    # In code and formulas, ** is a power and a full stop ends nothing.
    masked = VERBATIM.sub(lambda found: "x" * len(found[0]), paragraph)
    cuts = [0, *(end.end() for end in SENTENCE_END.finditer(masked)), len(masked)]
    for bold in BOLD.finditer(masked):
        term = paragraph[bold.start(1) : bold.end(1)]
        if _spelling(term) and not NOT_A_TERM.fullmatch(term):
            start = max(cut for cut in cuts if cut <= bold.start())
            end = min(cut for cut in cuts if cut >= bold.end())
            sentence = paragraph[start:end]
            # The entry's own term is then the only bold on its lines.
            for other in reversed(list(BOLD.finditer(masked[start:end]))):
                inner = sentence[other.start(1) : other.end(1)]
                sentence = sentence[: other.start()] + inner + sentence[other.end() :]
            yield term, sentence.strip(" |")


def _spelling(term: str) -> str:
    """Without case or punctuation, so that "Least-squares" is "least squares"."""
    return " ".join(re.findall(r"\w+", term.casefold()))


def _capitalised(term: str) -> str:
    """A lone letter is a symbol, as in "t test", and keeps its case."""
    return term[0].upper() + term[1:] if re.match(r"[a-z]{2,}\b", term) else term
