"""Read a notebook however it was saved, or say why it cannot be read."""

import codecs
import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct

from regression_lab.notebook.markers import abridged

MOST_BYTES = 100 * 2**20
MOST_CELLS = 2000
MOST_SOURCE_CHARACTERS = 20 * 2**20
PICTURE = re.compile(r"data:image/[a-z+.-]{1,20};base64,[A-Za-z0-9+/=]++")
OTHER_FORMATS = {
    b"%PDF": "it is a PDF, not a notebook",
    b"PK\x03\x04": "it is a zip or an Office document, not a notebook",
    b"<": "it is a web page or a link, not a notebook",
}


def encodable(text: str) -> str:
    """Without lone surrogates, which UTF-8 cannot carry."""
    return text if text.isascii() else text.encode(errors="replace").decode()


class UnreadableError(Exception):
    """The message is the cause."""


class Asked(NamedTuple):
    """A seeded question that a cell showed."""

    question: str
    student: str
    digest: str


class Saved(Struct, frozen=True):
    """What a cell did when the student last ran it, if its outputs were kept."""

    count: int | None = None  # its place in the order in which they ran the cells
    raised: bool = False
    warned_of_change: bool = False  # a library said that a later version would act otherwise
    passed: frozenset[str] = frozenset()  # the exercises whose checks it showed as passed
    asked: tuple[Asked, ...] = ()


UNRUN = Saved()


class HandedCell(Struct, frozen=True):
    source: str
    is_code: bool
    grade_id: str = ""
    saved: Saved = UNRUN
    pictures: dict[str, str] = {}  # attachments, as `data:` addresses
    id: str = ""


@dataclass
class Handed:
    cells: list[HandedCell]
    lesson: str = ""  # what its metadata says, if that survived
    notes: list[str] = field(default_factory=list)


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise UnreadableError(f"it is larger than {MOST_BYTES >> 20} MB")
        return path.read_bytes()
    except OSError as error:
        raise UnreadableError(f"it cannot be opened ({error.strerror})") from error


def parse(content: bytes) -> Handed:
    opening = content[:200].removeprefix(codecs.BOM_UTF8).lstrip()
    if not opening:
        raise UnreadableError("the file is empty")
    for signature, cause in OTHER_FORMATS.items():
        if opening.startswith(signature):
            raise UnreadableError(cause)
    try:
        notebook = json.loads(content)
    except UnicodeDecodeError as error:
        raise UnreadableError("it is not UTF-8 text, as a notebook is") from error
    except (ValueError, RecursionError) as error:
        if opening.startswith(b"{"):
            raise UnreadableError(f"its JSON is cut off or damaged ({error})") from error
        raise UnreadableError("it is not a notebook (.ipynb)") from error
    cells = _at(notebook, "cells")
    if not isinstance(cells, list):
        raise UnreadableError("it is JSON, but has no cells, so it is not a notebook")
    if len(cells) > MOST_CELLS:
        raise UnreadableError(f"it has more than {MOST_CELLS} cells")
    lesson = _text(_at(notebook, "metadata", "regression_lab", "lesson"))
    handed = Handed([_cell(cell) for cell in cells], lesson)
    if sum(len(cell.source) for cell in handed.cells) > MOST_SOURCE_CHARACTERS:
        raise UnreadableError(f"its cells hold more than {MOST_SOURCE_CHARACTERS >> 20} MB of text")
    repairs = {
        "The file began with a byte-order mark.": content.startswith(codecs.BOM_UTF8),
        "It named another kernel, and was run with Python.": (
            _at(notebook, "metadata", "kernelspec", "name") not in (None, "python3", "python")
        ),
        "Its cell metadata was gone, so cells were matched by their text.": (
            not any(cell.grade_id for cell in handed.cells)
        ),
        "Its skip-execution tags were ignored.": any(
            "skip-execution" in str(_at(cell, "metadata", "tags")) for cell in cells
        ),
    }
    handed.notes = [note for note, applies in repairs.items() if applies]
    return handed


def _cell(content: Any) -> HandedCell:
    cell = content if isinstance(content, dict) else {}
    metadata = cell.get("metadata")
    return HandedCell(
        abridged(_text(cell.get("source")).replace("\r\n", "\n")),
        cell.get("cell_type") == "code",
        _text(_at(metadata, "nbgrader", "grade_id")) if metadata else "",
        _saved(cell.get("execution_count"), cell.get("outputs")),
        _pictures(cell["attachments"]) if "attachments" in cell else {},
        _text(cell.get("id") or _at(metadata, "id")),
    )


def _saved(count: Any, outputs: Any) -> Saved:
    count = count if isinstance(count, int) else None
    if not (outputs and isinstance(outputs, list)):
        return Saved(count)
    ours = [_at(output, "metadata", "regression_lab") for output in outputs]
    warnings = (_text(_at(output, "text")) for output in outputs if _at(output, "name") == "stderr")
    return Saved(
        count,
        any(_at(output, "output_type") == "error" for output in outputs),
        any("FutureWarning" in text for text in warnings),
        frozenset(_text(_at(each, "exercise")) for each in ours if _at(each, "state") == "right"),
        tuple(
            Asked(*(_text(_at(each, key))[:200] for key in Asked._fields))
            for each in ours
            if _at(each, "question")
        ),
    )


def _pictures(attachments: Any) -> dict[str, str]:
    pictures = {}
    for name, bundle in attachments.items() if isinstance(attachments, dict) else ():
        for kind, content in bundle.items() if isinstance(bundle, dict) else ():
            address = f"data:{kind};base64,{''.join(_text(content).split())}"
            if PICTURE.fullmatch(address):
                pictures[_text(name)] = address
    return pictures


def _text(value: Any) -> str:
    """Jupyter saves text whole or as a list of lines, and JSON can hold a lone surrogate."""
    text = "".join(map(str, value)) if isinstance(value, list) else str(value or "")
    return encodable(text)


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
