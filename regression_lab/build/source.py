"""Read a lesson's jupytext source into parts, and refuse whatever could let a secret through."""

import difflib
import html
import itertools
import re
import string
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import jupytext

from checks.kinds import Choice
from checks.lesson import Lesson
from checks.seeded.homework import SAMPLE_ID, Homework
from regression_lab.errors import LabError
from regression_lab.model.assignment import Assignment
from regression_lab.notebook.document import Role
from regression_lab.notebook.markers import BEGIN_SOLUTION, END_SOLUTION, ID_NAME

# {{6.29 = expression}} prints as 6.29, and the build proves that the expression rounds to it.
FIGURE = re.compile(r"\{\{\s*([-+−]?\d[\d,]*(?:\.\d+)?)\s*=\s*(.+?)\s*\}\}(?!\})", re.DOTALL)
CELL_START = re.compile(r"\s*#\s*%%(?: (.*))?$")
NEARLY_CELL_START = re.compile(r"\s*#\s*(?:%\s*%|%\s*(?:\[\w+\]|\w+\s*=))")
OPTION = re.compile(r"""(\w+)=("[^"]*"|'[^']*'|true|false)(?:\s+|$)""")
LISTED_OPTION = re.compile(r"^[-* (]*([a-z])[.)]\** ", re.MULTILINE)
OPTIONS = {"code": ("exercise", "question", "collapse", "proof"), "markdown": ("written", "fold")}
# nbgrader's and Otter's markers, in any spelling that their users type.
MARKER = re.compile(
    r"\b(?:BEGIN|END)[ _-]*"
    r"(?:SOLUTION|HIDDEN[ _-]*TESTS?|MARK(?:ING)?[ _-]*SCHEME|TESTS|QUESTION)\b"
    r"|(?i:^[\s#=<!*-]*(?:begin|end)[ _-]*(?:solution|hidden[ _-]*tests?|mark[ _-]*scheme)\W*$)"
    r"|###\s*(?:HASHED )?AUTOTEST|#\s*SOLUTION(?: NO PROMPT)?\s*$|^\s*#\s*HIDDEN\s*$"
)
REMEDIES = (
    'Put a coded answer in a cell marked exercise="name", a model answer in words in one marked '
    'written="name", a marking scheme in its guide, and hidden tests in the checks file'
)


@dataclass(frozen=True)
class Part:
    role: Role
    text: str = ""  # what the learner sees
    name: str = ""
    solution: str = ""
    proof: str = ""  # code that must run without error at this place, and is never shown
    collapsed: bool = False
    is_folded: bool = False
    is_seeded: bool = False  # a question's answer, or the cell that asks it
    file: str = ""
    line: int = 0  # of its `# %%`

    def place(self, line_in_cell: int = 0) -> str:
        return f"{self.file}, line {self.line + line_in_cell}"


def read_source(assignment: Assignment, lesson: Lesson) -> list[Part]:
    parts = parts_of(assignment.source)
    seeded = lesson.questions if isinstance(lesson, Homework) else {}
    for role, option, declared in (
        ("answer", "exercise", lesson.exercises),
        ("written", "written", lesson.written_answers),
    ):
        placed = [part for part in parts if part.role == role]
        for at, part in enumerate(placed):
            if part.name not in declared:
                nearest = difflib.get_close_matches(part.name, declared, n=1)
                remedy = f"Did you mean {nearest[0]}?" if nearest else "Declare it there."
                problem = f"{part.name} has a cell but is not declared in {assignment.module.name}"
                raise LabError(f"{part.place()}: {problem}. {remedy}")
            if part.name in (each.name for each in placed[:at]):
                raise LabError(f"{part.place()}: {part.name} has a second cell. Rename one.")
        for name in declared.keys() - {part.name for part in placed}:
            marked = f'{"question" if name in seeded else option}="{name}"'
            raise LabError(f"{name} needs a cell marked {marked} in {assignment.source.name}.")
    for part in (p for p in parts if p.role == "answer" and p.is_seeded != (p.name in seeded)):
        option = "exercise" if part.is_seeded else "question"
        raise LabError(f'{part.place()}: mark the cell of {part.name} with {option}="{part.name}".')
    for part in (each for each in parts if lesson.exam and each.is_folded):
        raise LabError(f"{part.place()}: a fold hides nothing in an exam. Remove it, or its cell.")
    for text, part in itertools.pairwise(parts):
        kind = lesson.exercises[part.name].kind if part.role == "answer" else None
        listed = "".join(LISTED_OPTION.findall(text.text)) if text.role == "text" else ""
        is_run = string.ascii_lowercase.startswith(listed)
        if isinstance(kind, Choice) and is_run and (lacking := set(listed) - set(kind.letters)):
            problem = f"{part.name} lists an option {min(lacking)}, which has no reason"
            raise LabError(f"{text.place()}: {problem}. Add it in {assignment.module.name}.")
    if not lesson.exercises:
        raise LabError('The lesson has no exercise. Mark a cell with # %% exercise="name".')
    return list(_with_questions(parts, lesson)) if isinstance(lesson, Homework) else parts


def _with_questions(parts: list[Part], lesson: Homework) -> Iterator[Part]:
    first_code = next(part for part in parts if part.role in ("given", "answer"))
    for part in parts:
        if part is first_code and lesson.questions:
            yield Part("id", solution=f'{ID_NAME} = "{SAMPLE_ID}"', file=part.file, line=part.line)
        if part.is_seeded:
            variant, table = lesson.variants[part.name], lesson.questions[part.name].table
            asking = f"{table} = " * (variant.posed.table is not None) + f'ask("{part.name}")'
            yield replace(part, role="given", name="", text=asking)
            worked = variant.exercise.bench.solution
            yield replace(part, text=part.text or variant.starter, solution=worked)
        else:
            yield part


def parts_of(path: Path) -> list[Part]:
    lines, file = path.read_text("utf-8-sig").split("\n"), f"solutions/{path.name}"
    starts = [at for at, line in enumerate(lines) if CELL_START.match(line)]
    for at, line in enumerate(lines):
        if NEARLY_CELL_START.match(line) and at not in starts:
            raise LabError(f"{file}, line {at + 1}: a cell starts with `# %% `, spaced just so.")
    if not starts or jupytext.reads("\n".join(lines[: starts[0]]), fmt="py:percent").cells:
        starts.insert(0, -1)
    parts = []
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        blank = Part("text", file=file, line=start + 1)
        heading = CELL_START.match(lines[start]) if start >= 0 else None
        cell_type, options = _options((heading and heading[1]) or "", blank)
        body = lines[start + 1 : end]
        _refuse_markers(body, "exercise" in options, blank)
        chunk = "\n".join(["# %% [markdown]" if cell_type == "markdown" else "# %%", *body])
        source = "\n".join(cell.source for cell in jupytext.reads(chunk, fmt="py:percent").cells)
        if source.strip() or options:
            parts.append(_part(cell_type, source.strip("\n"), options, blank))
    return parts


def _options(heading: str, part: Part) -> tuple[str, dict[str, Any]]:
    """A mistyped option would make a proof or a model answer an ordinary cell, for all to see."""
    title, typed, rest = re.fullmatch(
        r"([^\[=]*?)\s*(\[\w*\]|)\s*((?:\w+\s*=.*)?)|.*", heading
    ).groups()  # type: ignore[union-attr]
    cell_type = {"": "code", "[markdown]": "markdown", "[md]": "markdown"}.get(typed)
    known = [option for each in OPTIONS.values() for option in each]
    is_stray = any(
        difflib.get_close_matches(w.lower(), known, cutoff=0.8) for w in (title or "").split()[:1]
    )
    if rest is None or not cell_type or is_stray or OPTION.sub("", rest):
        raise LabError(
            f"{part.place()}: {heading!r} is not understood. Write it as in # %% [markdown], "
            '# %% exercise="name" or # %% proof=true.'
        )
    options = {k: v[1:-1] if v[0] in "'\"" else v == "true" for k, v in OPTION.findall(rest)}
    for option, value in options.items():
        if option not in OPTIONS[cell_type]:
            nearest = (
                difflib.get_close_matches(option, OPTIONS[cell_type], n=1) or OPTIONS[cell_type]
            )
            remedy = f"Use {' or '.join(nearest)}"
            if option in known:
                remedy = "Put [markdown] before it" if cell_type == "code" else "Remove [markdown]"
            raise LabError(f"{part.place()}: a {cell_type} cell has no option {option}. {remedy}.")
        is_switch = option in ("collapse", "proof")
        if isinstance(value, bool) != is_switch or value == "":
            example = "true" if is_switch else '"..."'
            raise LabError(f"{part.place()}: write it as {option}={example}.")
    return cell_type, options


def _refuse_markers(body: list[str], is_exercise: bool, part: Part) -> None:
    for at, line in enumerate(body, 1):
        is_ours = is_exercise and line.rstrip() in (BEGIN_SOLUTION, END_SOLUTION)
        if not is_ours and (marker := MARKER.search(line)):
            remedy = f"Write {BEGIN_SOLUTION} and {END_SOLUTION} just so, unindented"
            is_misspelt = is_exercise and "solution" in marker[0].lower()
            raise LabError(
                f"{part.place(at)}: {line.strip()!r} hides nothing here, so learners would see "
                f"what it marks. {remedy if is_misspelt else REMEDIES}."
            )


def _part(cell_type: str, source: str, options: dict[str, Any], blank: Part) -> Part:
    if cell_type != "code":
        text = FIGURE.sub(r"\1", source)
        proof = "\n".join(
            f"_audit.figure({quoted!r}, ({expression}), {expression!r})"
            for quoted, expression in FIGURE.findall(source)
        )
        if name := options.get("written"):
            return replace(blank, role="written", name=name, solution=text, proof=proof)
        if summary := options.get("fold"):
            text = f"<details>\n<summary>{html.escape(summary)}</summary>\n\n{text}\n\n</details>"
        return replace(blank, text=text, proof=proof, is_folded=bool(summary))
    if options.get("proof"):
        return replace(blank, role="proof", proof=source)
    if name := options.get("question"):
        return replace(blank, role="answer", name=name, text=source, is_seeded=True)
    if name := options.get("exercise"):
        starter, begun, rest = source.partition(BEGIN_SOLUTION)
        solution, ended, after = rest.partition(END_SOLUTION)
        if not (begun and ended) or after.strip() or BEGIN_SOLUTION in rest:
            raise LabError(
                f"{blank.place()}: the cell of {name} must hold the learner's starter, then "
                f"{BEGIN_SOLUTION}, a whole solution and {END_SOLUTION}, and nothing after that."
            )
        starter, solution = starter.strip("\n"), solution.strip("\n")
        return replace(blank, role="answer", name=name, text=starter, solution=solution)
    return replace(blank, role="given", text=source, collapsed=bool(options.get("collapse")))
