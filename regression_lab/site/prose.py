"""Fit a lesson's Markdown, which speaks to someone in a notebook, to the reader of a page."""

import itertools
import re
from collections.abc import Callable

from regression_lab.build.glossary import FENCED, SENTENCE_END, VERBATIM

NEEDS_A_KERNEL = re.compile(
    r"`(?:hint|solution|progress|restore)\(|\bexample\(\"|\bletters? in quotes\b"
    r"|\bsetup cell\b|\bthe check under it\b|^Run the folded cell\.\s*$"
)
RUN_THEN = re.compile(r"\bRun the (?:folded )?cell(?:, then| and) (\w)")
LINE_START = re.compile(r"[ >]*(?:[-*+] |\d+[.)] |#+ )?")
PREDICT = re.compile(r"^[> ]*\*\*Predict first\b", re.MULTILINE)
HEADING = re.compile(r"^#+ ", re.MULTILINE)
OPTION = re.compile(r"^(?:[-*] +)?[*(]*([a-z])[.)]\** +(.+(?:\n +\S.*)*)\n?", re.MULTILINE)


def for_a_reader(text: str) -> str:
    return _outside_fences(text, lambda prose: "\n".join(map(_line, prose.split("\n"))))


def split_at(pattern: re.Pattern[str], text: str) -> tuple[str, str]:
    """Before the first match that is not in a block of code, and from it on."""
    found = pattern.search(FENCED.sub(lambda block: "x" * len(block[0]), text))
    return (text[: found.start()], text[found.start() :]) if found else (text, "")


def options_in(text: str, letters: list[str]) -> tuple[str, dict[str, str]]:
    """The text without its list of options, and their words. With no such list, they have none."""
    found = list(OPTION.finditer(text))[-len(letters) :]
    is_whole = [each[1] for each in found] == letters
    if not is_whole or OPTION.sub("", text[found[0].start() : found[-1].end()]).strip():
        return text, dict.fromkeys(letters, "")
    rest = f"{text[: found[0].start()]}\n{text[found[-1].end() :]}"
    return rest, {each[1]: " ".join(each[2].split()) for each in found}


def anchor_of(term: str) -> str:
    return "-".join(["term", *re.findall(r"\w+", term.casefold())])


def with_anchor(text: str, term: str) -> str:
    """Marks the first place where the term is in bold, if there is one."""
    bold = re.compile(r"\*\*{}\*\*".format(r"\s+".join(map(re.escape, term.split()))), re.I)
    before, rest = split_at(bold, text)
    return f'{before}<span class="term" id="{anchor_of(term)}"></span>{rest}' if rest else text


def _line(line: str) -> str:
    start = LINE_START.match(line)
    opening = start[0] if start else ""
    words = line[len(opening) :]
    masked = VERBATIM.sub(lambda found: "x" * len(found[0]), words)
    cuts = [0, *(end.end() for end in SENTENCE_END.finditer(masked)), len(words)]
    sentences = [words[low:high] for low, high in itertools.pairwise(cuts)]
    # A sentence that runs on from the line above, or to the line below, is left whole.
    kept = "".join(
        each for each in sentences if not (_is_whole(each) and NEEDS_A_KERNEL.search(each))
    )
    kept = RUN_THEN.sub(lambda found: found[1].upper(), kept)
    return opening + kept.replace("in a new cell", "in the notebook") if kept or not words else ""


def _is_whole(sentence: str) -> bool:
    return bool(re.fullmatch(r"""[^a-z].*[.?!][*"”')]*\s*""", sentence))


def _outside_fences(text: str, change: Callable[[str], str]) -> str:
    pieces, done = [], 0
    for block in FENCED.finditer(text):
        pieces += [change(text[done : block.start()]), block[0]]
        done = block.end()
    return "".join([*pieces, change(text[done:])])
