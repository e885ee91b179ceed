"""Pack the checks and the data into the setup cell."""

import ast
import base64
import bz2
import io
import json
import tokenize
import zipfile
from functools import cache
from pathlib import Path
from typing import Any

from checks.lesson import Lesson, data_file, script_path
from checks.pack import MANIFEST
from checks.seeded.homework import Homework
from regression_lab.build.excerpts import posing_half
from regression_lab.build.source import Part
from regression_lab.errors import LabError
from regression_lab.files import zip_of
from regression_lab.model.assignment import Assignment
from regression_lab.notebook.markers import SETUP_TITLE, draws_line
from regression_lab.paths import CHECKS, files_of

HELPFUL = ("learner.py", "charts.py", "calls.py")
# Pyodide loads a package only if it sees the import in a cell, hence numpy.
OPENING = f"""\
{SETUP_TITLE}
# The long line is a zip file of this lesson's checks and data, compressed and written as text.
# They need no download and no install.
import base64, bz2, pathlib, sys, tempfile, numpy
"""
LOADING = """\
_pack = pathlib.Path(tempfile.mkdtemp(), "{name}.zip")
_pack.write_bytes(bz2.decompress(base64.b64decode("{packed}")))
sys.path.insert(0, str(_pack))
"""
STARTING = """\
from checks import check, example, hint, progress, restore, solution
from checks import explore, start, use_chart_style
start(_pack)"""


def setup_sources(
    assignment: Assignment, lesson: Lesson, parts: list[Part], script: dict[str, Any]
) -> tuple[str, str]:
    """The setup cell of the learner notebook, and that of the solution."""
    shared, starting = code_of("", "kinds") | _data(assignment, lesson.data), STARTING
    if isinstance(lesson, Homework):
        shared |= code_of("seeded")
        starting += f"\nfrom checks.seeded import ask\n{draws_line(lesson.draws)}"
    facts = {"data": lesson.data, "names": list(lesson.exercises)}
    module, module_path = _text(assignment.module), f"checks/lessons/{assignment.module.name}"
    everything = {
        **shared,
        **_data(assignment, lesson.hidden_data),
        module_path: module.encode(),
        script_path(assignment.module_name): json.dumps(script, sort_keys=True).encode(),
        MANIFEST: json.dumps({**facts, "module": assignment.module_name}).encode(),
    }
    full = loading(assignment.name, everything) + starting
    if not lesson.exam:
        return OPENING + full, OPENING + full
    places = {name: {"at": cell["at"]} for name, cell in script["answers"].items()}
    manifest = {
        **facts,
        "outlines": _outlines(lesson, parts),
        "written": {name: each.points for name, each in lesson.written_answers.items()},
        "script": {"statements": script["statements"], "answers": dict(sorted(places.items()))},
    }
    if isinstance(lesson, Homework):
        manifest["module"] = assignment.module_name
        shared[module_path] = _bare(posing_half(module, lesson.questions))
    members = {**shared, MANIFEST: json.dumps(manifest).encode()}
    exam = OPENING + loading(assignment.name, members) + starting
    # nbgrader cuts hidden tests out of a release and puts them back to grade.
    return exam, f"{exam}\n### BEGIN HIDDEN TESTS\n{full}\n### END HIDDEN TESTS"


@cache
def code_of(*packages: str) -> dict[str, bytes]:
    """Without its comments and docstrings, to keep a notebook small. Lines keep their numbers."""
    return {
        path.relative_to(CHECKS.parent).as_posix(): _bare(_text(path), path.name in HELPFUL)
        for package in packages
        for path in files_of(package)
    }


def _bare(source: str, keeps_docstrings: bool = False) -> bytes:
    lines = source.split("\n")
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.COMMENT:
            lines[token.start[0] - 1] = token.line[: token.start[1]].rstrip()
    # A learner may ask for `help(check)`.
    for node in () if keeps_docstrings else ast.walk(ast.parse(source)):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            count = (node.end_lineno or node.lineno) - node.lineno
            stub = " " * node.col_offset + '""'
            lines[node.lineno - 1 : node.lineno + count] = [stub, *[""] * count]
    return "\n".join(lines).encode()


def _outlines(lesson: Lesson, parts: list[Part]) -> dict[str, list[Any]]:
    from regression_lab.build.outlines import bare_outline, outline_of

    data = (content.decode(errors="replace") for content in lesson.given_files().values())
    public, task, outlines = "\n".join([*(part.text for part in parts), *data]), "", {}
    for part in parts:
        task += part.text
        if exercise := lesson.exercises.get(part.name):
            form = bare_outline(exercise) if part.is_seeded else outline_of(exercise, task, public)
            outlines[part.name], task = [form, exercise.points], ""
    return outlines


def _text(path: Path) -> str:
    return path.read_text("utf-8-sig")


def _data(assignment: Assignment, names: list[str]) -> dict[str, bytes]:
    root = assignment.course.checks_root
    try:
        return {f"data/{name}": data_file(root, name).read_bytes() for name in names}
    except FileNotFoundError as error:
        raise LabError(f"The data file {error.filename} is missing.") from error


def loading(name: str, members: dict[str, bytes]) -> str:
    """Compressed as a whole, it is a third smaller, and the same bytes on every system."""
    packed = bz2.compress(zip_of(members, compression=zipfile.ZIP_STORED))
    return LOADING.format(name=name, packed=base64.b64encode(packed).decode())
