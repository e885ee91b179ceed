"""Run a lesson's notebooks in a real kernel, alone in an empty folder."""

import base64
import copy
import io
import json
import os
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from PIL import Image

from checks.charts import STAND_IN, WIDGET_VIEW
from regression_lab.build.source import Part
from regression_lab.errors import LabError
from regression_lab.notebook import markers
from regression_lab.notebook.document import Cell, Notebook
from regression_lab.notebook.names import names_in

CELL_SECONDS = 120
AUDIT = Path(__file__).with_name("audit.py").read_text("utf-8")
# As in `startup`. The passes at a kernel's exit alone take a quarter of a short notebook's time.
COLLECT_SELDOM = (
    "exec('import atexit, gc; gc.set_threshold(100_000); atexit.register(gc.freeze)', {})"
)


@dataclass
class SolutionRun:
    notebook: Notebook
    unlabelled_charts: list[str]


def execute(cells: list[Cell], python: str = sys.executable) -> list[Cell]:
    """The cells with their outputs, after a run that goes on past errors."""
    notebook: Any = nbformat.from_dict(
        {"cells": copy.deepcopy(cells), "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    )
    manager = AsyncKernelManager()
    # Our own Python, whichever one the user's "python3" kernel points at.
    launch = [python, "-m", "ipykernel_launcher", "-f", "{connection_file}", "--log-level=ERROR"]
    launch.append(f"--IPKernelApp.exec_lines={COLLECT_SELDOM}")
    manager._kernel_spec = KernelSpec(argv=launch, language="python")
    client = NotebookClient(
        notebook,
        manager,
        timeout=CELL_SECONDS,
        allow_errors=True,
        record_timing=False,
        coalesce_streams=True,
    )
    environment = {k: v for k, v in os.environ.items() if k not in ("MPLBACKEND", "PYTHONPATH")}
    with tempfile.TemporaryDirectory() as folder:
        # A setup cell unpacks into a temporary folder, and leaves it.
        (work := Path(folder, "work")).mkdir()
        try:
            _until_done(client, cwd=work, env={**environment, "TMPDIR": folder}, cleanup_kc=True)
        except (CellTimeoutError, DeadKernelError) as error:
            raise LabError(f"The notebook did not run to its end: {error}") from error
    return list(json.loads(json.dumps(notebook.cells)))


def _until_done(client: NotebookClient, **options: Any) -> None:
    """In the main thread nbclient would take Ctrl+C for itself, and end in errors of its own."""
    manager: Any = client.km
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(client.execute, **options)
        try:
            while not running.done():
                wait([running], 0.2)  # Windows interrupts no wait that has no end.
        finally:
            while not running.done():
                if kernel := getattr(manager.provisioner, "process", None):
                    client.log.disabled = True
                    kernel.kill()
                wait([running], 0.2)
    running.result()


def verdicts(cells: list[Cell]) -> dict[str, str]:
    notes = (
        output.get("metadata", {}).get("regression_lab")
        for cell in cells
        for output in cell.get("outputs", [])
    )
    return {note["exercise"]: note["state"] for note in notes if note and "state" in note}


def run_blank(
    learner: Notebook, setup_from: Notebook, python: str = sys.executable
) -> dict[str, str]:
    """Run the untouched notebook, and return its verdicts once they are known to be blank."""
    setup = next(cell for cell in setup_from["cells"] if cell["cell_type"] == "code")
    cells = [setup if cell["id"] == setup["id"] else cell for cell in learner["cells"]]
    executed = execute(cells, python)
    _require_quiet(executed, "In the untouched learner notebook")
    states = verdicts(executed)
    for name, state in states.items():
        if state == "right":
            raise LabError(f"{name} passes while it is still blank. Leave a ... in its starter.")
        if state != "blank":
            raise LabError(
                f"{name} is judged wrong while untouched. Make its blank a whole "
                "right-hand side, or declare its `starter`."
            )
    return states


def run_solution(
    solution: Notebook, parts: list[Part], python: str = sys.executable
) -> SolutionRun:
    """Run the solution with its proofs woven in, and return it without them."""
    executed = execute(_woven(solution, parts), python)
    _require_quiet(executed, "In the solution", parts)
    states = verdicts(executed)
    for cell in executed:
        if (name := _grade_id(cell)) and states.get(name, "right") != "right":
            said = cell["outputs"][0]["data"]["text/plain"]
            place = parts[cell["metadata"]["regression_lab"]["part"]].place()
            remedy = "Make it agree with the `reference` or `right` in the checks file."
            raise LabError(f"{place}: the solution to {name} fails its own check. {said} {remedy}")
    audit = json.loads(executed[-1]["outputs"][0]["text"])
    cells = [cell for cell in executed if "hidden" not in cell["metadata"]]
    for count, cell in enumerate((cell for cell in cells if cell["cell_type"] == "code"), 1):
        cell["execution_count"] = count
        cell["outputs"] = [_tidy(each, count) for each in cell["outputs"] if not _stands_in(each)]
        if cell["id"] in audit["only_binds"]:
            bound = {*audit["only_binds"][cell["id"]], *names_in(cell["source"]).binds}
            cell["metadata"]["regression_lab"]["only_binds"] = sorted(bound)
    unlabelled = [cell["source"] for cell in cells if cell["id"] in audit["unlabelled"]]
    return SolutionRun({**copy.deepcopy(solution), "cells": cells}, unlabelled)


def _woven(solution: Notebook, parts: list[Part]) -> list[Cell]:
    def hidden(source: str, purpose: str = "the build's audit") -> Cell:
        return dict(nbformat.v4.new_code_cell(source, metadata={"hidden": purpose}))

    by_part: dict[int | None, list[Cell]] = {}
    for cell in solution["cells"]:
        by_part.setdefault(cell["metadata"].get("regression_lab", {}).get("part"), []).append(cell)
    hidden_before: dict[str, list[Cell]] = {}
    waiting = [hidden(f"_audit = type(__builtin__)('audit'); exec({AUDIT!r}, vars(_audit))")]
    for index, part in enumerate(parts):
        if part.proof:
            # On a copy of the namespace, so that no lesson cell can lean on a proof.
            purpose = f"the proof {part.proof[:60]!r}" if part.role == "proof" else "a figure"
            purpose += f" ({part.place()})"
            waiting.append(hidden(f"exec({part.proof!r}, dict(globals()))", purpose))
        if cells := by_part.get(index):
            first = cells[0]["id"]
            hidden_before[first], waiting = waiting, []
            if part.role == "given":
                hidden_before[first].append(hidden(f"_audit.before({first!r}, globals())"))
                waiting.append(hidden("_audit.after(globals())"))
    woven = [c for cell in solution["cells"] for c in (*hidden_before.get(cell["id"], []), cell)]
    return [*woven, *waiting, hidden("_audit.report()")]


def _require_quiet(cells: list[Cell], where: str, parts: Sequence[Part] = ()) -> None:
    faults = []
    for cell in cells:
        at = cell["metadata"].get("regression_lab", {}).get("part")
        name = _name(cell) + (f" ({parts[at].place()})" if parts and at is not None else "")
        for output in cell.get("outputs", []):
            if output["output_type"] == "error":
                faults.append(f"{name} raises {output['ename']}: {output['evalue']}")
            elif output.get("name") == "stderr":
                faults.append(f"{name} warns: {output['text']}")
    if faults:
        raise LabError(f"{where}, " + "\n".join(faults[:20]))


def _grade_id(cell: Cell) -> str:
    return str(cell["metadata"].get("nbgrader", {}).get("grade_id", ""))


def _name(cell: Cell) -> str:
    if answer := markers.ANSWER.match(cell["source"]):
        return f"the answer to {answer[1]}"
    first_line = cell["source"].partition("\n")[0]
    return cell["metadata"].get("hidden") or _grade_id(cell) or f"the cell {first_line!r}"


def _stands_in(output: dict[str, Any]) -> bool:
    """A solution keeps no sliders, so it needs nothing to show in their place."""
    return STAND_IN in output.get("data", {}).get("text/html", "")


def _tidy(output: dict[str, Any], count: int) -> dict[str, Any]:
    """Drop what differs from run to run, and shrink charts to a third."""
    if "execution_count" in output:
        output["execution_count"] = count
    data = output.get("data", {})
    data.pop(WIDGET_VIEW, None)
    if "image/png" in data:
        picture = Image.open(io.BytesIO(base64.b64decode(data["image/png"]))).convert("RGB")
        small = io.BytesIO()
        picture.quantize(64, Image.Quantize.MAXCOVERAGE, kmeans=1).save(small, "PNG", optimize=True)
        data["image/png"] = base64.b64encode(small.getvalue()).decode()
    return output
