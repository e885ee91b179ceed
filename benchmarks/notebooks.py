"""What a learner waits for, in a real kernel: the setup cell, Run All, and each check."""

import json

from benchmarks.answers import code_cell
from regression_lab.build.execution import execute
from regression_lab.model.assignment import Assignment
from regression_lab.model.course import Course
from regression_lab.notebook.document import read_notebook

IMPORTS = "import time, json, statistics, pandas, sklearn.linear_model, matplotlib.pyplot"
# Each check is called five times more, on the right answer and on one that matches no mistake.
REPORT = """
ran = time.perf_counter() - _clock
def _warm(name, answer):
    times = []
    for _ in range(5):
        started = time.perf_counter()
        check(name, answer)
        times.append(time.perf_counter() - started)
    return 1000 * statistics.median(times)
right = [_warm(name, globals()[name]) for name in {names}]
wrong = [_warm(name, 123.456) for name in {names}]
print(json.dumps([_setup, ran, statistics.median(right), max(right), statistics.median(wrong)]))
"""
DRAWING = """
_setup, _times = time.perf_counter() - _clock, []
for _ in range(150):
    _clock = time.perf_counter()
    draw(range(1, 14))
    _times.append(1000 * (time.perf_counter() - _clock))
print(json.dumps([_setup, _times[0], statistics.median(_times), max(_times)]))
"""


def measure_practice() -> str:
    """The least recent question is drawn each time, so each of the bank's comes twice."""
    notebook = Course.built_in().practice
    setup = next(c for c in read_notebook(notebook)["cells"] if c["cell_type"] == "code")
    cells = [code_cell(f"{IMPORTS}\n_clock = time.perf_counter()"), setup, code_cell(DRAWING)]
    seconds, first, median, slowest = json.loads(execute(cells)[-1]["outputs"][-1]["text"])
    return (
        f"practice: setup {seconds:.2f} s, a question {median:.0f} ms "
        f"(first {first:.0f} ms, slowest {slowest:.0f} ms), {notebook.stat().st_size >> 10} KB"
    )


def measure(lesson: Assignment) -> str:
    setup, *cells = (c for c in read_notebook(lesson.solution)["cells"] if c["cell_type"] == "code")
    timers = [
        code_cell(f"{IMPORTS}\n_clock = time.perf_counter()"),
        setup,
        code_cell("_setup = time.perf_counter() - _clock"),
    ]
    report = code_cell(REPORT.format(names=list(lesson.load().exercises)))
    printed = execute([*timers, *cells, report])[-1]["outputs"][-1]["text"]
    setup_seconds, ran, median, slowest, wrong = json.loads(printed)
    return (
        f"{lesson.name}: setup {setup_seconds:.2f} s, Run All {ran:.1f} s, a check {median:.1f} ms "
        f"(slowest {slowest:.0f} ms, wrong {wrong:.1f} ms), "
        f"{lesson.notebook.stat().st_size >> 10} KB"
    )


if __name__ == "__main__":
    for each in Course.built_in().lessons:
        print(measure(each))
    print(measure_practice())
