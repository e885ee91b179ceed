"""The notebook that formgrader and generate_feedback show for a hand-in."""

import html
import json
from typing import Any

from regression_lab import markers
from regression_lab.files import Cell
from regression_lab.grading.master import Master
from regression_lab.grading.reconcile import Plan
from regression_lab.grading.result import MOST_CHARACTERS, Result, Score
from regression_lab.grading.slots import Slot


def autograded_notebook(plan: Plan, result: Result, master: Master) -> str:
    """formgrader renders Markdown and HTML unfiltered, so a student's words go in as text only."""
    scores = {score.exercise: score for score in result.scores}
    grading = {(c.role, c.name): c.cell["metadata"].get("nbgrader") for c in master.cells}
    answers = {found[-1]: name for name in plan.places if (found := plan.answer_slots(name))}
    cells = [_words("\n".join(["Grader's notes:", *result.notes]))] if result.notes else []
    for slot in plan.slots:
        if slot.role == "text":
            cells.append({"cell_type": "markdown", "source": slot.source, "metadata": {}})
        elif slot.role == "own text":
            cells.append(_words(slot.source))
        elif slot.role == "written":
            text = slot.source or scores[slot.name].doubt or "No response."
            cells.append(_words(text, grading["written", slot.name]))
        elif slot.role == "check":
            if slot.name not in answers.values():
                cells.append(_code("# No answer was found.", [], grading["answer", slot.name]))
            source = markers.check_source(slot.name)
            cells.append(_code(source, _verdict(scores[slot.name]), grading["check", slot.name]))
        elif slot.role != "second look":
            metadata = grading["answer", answers[slot]] if slot in answers else None
            cells.append(_code(slot.source, _outputs(slot), metadata))
    metadata = {key: master.notebook["metadata"][key] for key in ("kernelspec", "language_info")}
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4})


def _words(text: str, grading: dict[str, Any] | None = None) -> Cell:
    # On one line and with no dollar sign, so that no Markdown rule can reach inside.
    escaped = html.escape(text[:MOST_CHARACTERS]).translate(
        {ord(character): f"&#{ord(character)};" for character in "\r\n$\\`"}
    )
    source = f'<pre style="white-space: pre-wrap; font-family: inherit">{escaped}</pre>'
    return {"cell_type": "markdown", "source": source, "metadata": _metadata(grading)}


def _code(source: str, outputs: list[dict[str, Any]], grading: dict[str, Any] | None) -> Cell:
    return {
        "cell_type": "code",
        "source": source[:MOST_CHARACTERS],
        "metadata": _metadata(grading),
        "execution_count": None,
        "outputs": outputs,
    }


def _metadata(grading: dict[str, Any] | None) -> dict[str, Any]:
    return {"nbgrader": grading} if grading else {}


def _outputs(slot: Slot) -> list[dict[str, Any]]:
    outputs = []
    for output in slot.outputs:
        if "png" in output:
            data = {"image/png": output["png"]}
            outputs.append({"output_type": "display_data", "data": data, "metadata": {}})
        elif "error" in output:
            outputs.append(_error(output["error"], output["message"]))
        else:
            outputs.append(_printed(output["text"]))
    return [*outputs, _error("Stopped", f"This cell {slot.stop}.")] if slot.stop else outputs


def _verdict(score: Score) -> list[dict[str, Any]]:
    doubt = [_printed(f"To review: {score.doubt}\n")] if score.doubt else []
    if score.state == "right":
        return [*doubt, _printed(f"Check passed. {score.message}\n")]
    return [*doubt, _error("CheckFailed", score.message)]


def _printed(text: str) -> dict[str, Any]:
    return {"output_type": "stream", "name": "stdout", "text": text}


def _error(name: str, text: str) -> dict[str, Any]:
    return {"output_type": "error", "ename": name, "evalue": text, "traceback": [f"{name}: {text}"]}
