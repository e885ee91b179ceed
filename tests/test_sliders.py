"""A slider keeps the variables that it was made with, on old and new libraries."""

from support import ROOT, run

NOTEBOOK = """
import functools
import ipywidgets, numpy as np, pandas as pd
from IPython.core.interactiveshell import InteractiveShell

shell = InteractiveShell.instance()
boxes, VBox = [], ipywidgets.VBox
ipywidgets.VBox = lambda children: boxes.append(VBox(children)) or boxes[-1]

def cell(source):
    shell.run_cell(source).raise_error()

def shown_at(value):
    slider, frame = boxes[0].children
    slider.value = value
    return frame.children[0].value

shell.push({"np": np, "pd": pd, "functools": functools})
cell('''
from checks import explore
actual, hours, lift, tilt = np.array([1.0, 4, 2]), pd.DataFrame({"h": [1, 2, 3]}), [1], 2
def raised(depth):
    return raised(depth - 1) if depth else [lift[0] * each for each in hours["h"]]
def scaled_by(factors):
    return lambda y: y * factors[0]
factors = [3]
scaled, shapes = scaled_by(factors), {"tilt": functools.partial(lambda by, y: y + by * tilt, 2)}
def draw(ax, slope=1, first=actual):
    ax.plot(raised(2), shapes["tilt"](scaled(actual)) * (1 / slope) + max(first))
explore(draw, slope=(0, 5, 1))
''')
before = shown_at(2)
assert before != shown_at(3)
for later in (
    "actual[0] = 9", "actual = 'gone'", "hours.loc[0, 'h'] = 7", "del hours", "lift[0] = 5",
    "factors[0] = 8", "tilt = 0", "raised = None", "max = 3",
):
    cell(later)
    assert shown_at(2) == before, later
    shown_at(3)
assert shell.user_ns["lift"] == [5]
assert "ZeroDivisionError" in shown_at(0)
assert shown_at(2) == before
print("The slider survived.")
"""


def test_later_cells_leave_a_slider_alone_and_a_failure_shows(python):
    assert "The slider survived." in run(python, "-c", NOTEBOOK, cwd=ROOT)
