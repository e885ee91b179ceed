"""Lay a lesson's parts out as notebook cells, with nbgrader's metadata."""

import copy
from collections import Counter
from typing import Any

from checks.lesson import Lesson
from regression_lab.build.source import Part
from regression_lab.model.assignment import Assignment
from regression_lab.notebook import markers
from regression_lab.notebook.document import LANGUAGE, Cell, Notebook, grading_metadata

# One key each for Colab, Kaggle and JupyterLab.
COLLAPSED = {"cellView": "form", "_kg_hide-input": True, "jupyter": {"source_hidden": True}}


def compose(
    assignment: Assignment, lesson: Lesson, parts: list[Part], setup: str, solved: bool
) -> Notebook:
    """In a solution, each cell's metadata says which part it came from."""
    cells: list[Cell] = []
    for index, part in enumerate(parts):
        made = _cells(part, lesson, solved)
        if solved:
            for cell in made:
                cell["metadata"]["regression_lab"] = {"part": index}
        cells += made
    first_code = next(at for at, cell in enumerate(cells) if cell["cell_type"] == "code")
    # nbgrader allows hidden tests only in a cell that has points.
    grading = grading_metadata("setup", points=0 if lesson.exam else None)
    cells.insert(first_code, _cell("code", setup, {**COLLAPSED, **grading}))
    cells.insert(first_code, _cell("markdown", markers.RESUMING, {}))
    if assignment.links and lesson.is_public:
        cells.insert(first_code, _cell("markdown", assignment.markdown_links, {}))
    facts: dict[str, Any] = {"lesson": assignment.name}
    if solved:
        facts["data"] = {"given": lesson.data, "hidden": lesson.hidden_data}
        facts["code"] = assignment.code_digest
        if any(part.is_seeded for part in parts):
            facts["checks"] = assignment.checks_digest
    return _notebook(cells, facts)


def compose_alone(parts: list[Part], setup: str) -> Notebook:
    """A notebook of text and given cells, with nothing to grade."""
    cells = [cell for part in parts for cell in _cells(part, Lesson(), solved=False)]
    cells.insert(1, _cell("code", setup, COLLAPSED))
    return _notebook(cells, {})


def _notebook(cells: list[Cell], facts: dict[str, Any]) -> Notebook:
    _give_ids(cells)
    metadata = {**LANGUAGE, "regression_lab": facts}
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def _cells(part: Part, lesson: Lesson, solved: bool) -> list[Cell]:
    name = part.name
    if part.role == "text":
        return [_cell("markdown", part.text, {})]
    if part.role == "given":
        return [_cell("code", part.text, COLLAPSED if part.collapsed else {})]
    if part.role == "id":
        source = markers.ID_CELL + f"\n{_solution_region(part.solution)}" * solved
        return [_cell("code", source, grading_metadata(markers.ID_NAME, solution=True))]
    if part.role == "answer":
        answer = f"{markers.answer_heading(name)}\n{part.text}".rstrip()
        if solved:
            answer += f"\n{_solution_region(part.solution)}"
        points = lesson.exercises[name].points
        return [
            _cell("code", answer, grading_metadata(markers.answer_id(name), solution=True)),
            _cell("code", markers.check_source(name), grading_metadata(name, points=points)),
        ]
    if part.role == "written":
        written = lesson.written_answers[name]
        guided = f"\n{part.solution}\n\n{markers.GUIDE} {written.guide}\n"
        body = _solution_region(guided) if solved else markers.UNWRITTEN
        grading = grading_metadata(name, solution=True, points=written.points)
        return [_cell("markdown", f"{markers.written_heading(name)}\n\n{body}", grading)]
    return []


def _solution_region(text: str) -> str:
    return f"{markers.BEGIN_SOLUTION}\n{text}\n{markers.END_SOLUTION}"


def _cell(cell_type: str, source: str, metadata: dict[str, Any]) -> Cell:
    cell = {"cell_type": cell_type, "metadata": copy.deepcopy(metadata), "source": source}
    return {**cell, "execution_count": None, "outputs": []} if cell_type == "code" else cell


def _give_ids(cells: list[Cell]) -> None:
    seen: Counter[str] = Counter()
    for cell in cells:
        key = cell["metadata"].get("nbgrader", {}).get("grade_id", cell["source"])
        seen[key] += 1
        cell["id"] = markers.cell_id(key, seen[key])
