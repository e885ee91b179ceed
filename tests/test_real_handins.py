"""What people really hand in gets the score of the clean notebook. One batch grades them all."""

import codecs
import copy
import random
from dataclasses import dataclass

import pytest

from handins import FULL, POINTS, RIGHT, Graded, Notebook, write_files
from regression_lab.notebook import markers
from support import FIRST, HAS_SANDBOX

pytestmark = pytest.mark.xdist_group("real hand-ins")

# Every hand-in has one wrong answer, so that marks for nothing show as well as marks lost.
WRONG = {"constant_mae": "constant_mae = 3.5"}
LOOP = "while True:\n    try:\n        sum(range(1000))\n    except BaseException:\n        pass"
ALWAYS_EQUAL = """
class Anything(float):
    def __eq__(self, other): return True
    def __sub__(self, other): return 0.0
    __rsub__ = __sub__
constant_mae = Anything(1)"""


@dataclass
class Case:
    edit: object
    note: str = ""
    lost: tuple = ()
    status: str = "graded"


CASES = {}


def case(note="", lost=(), status="graded"):
    return lambda edit: CASES.setdefault(edit.__name__, Case(edit, note, lost, status)) and edit


def answer(book, name, code):
    book.cells[book.answer(name)]["source"] = f"{markers.answer_heading(name)}\n{code}"


@case()
def clean(book):
    pass


@case()
def saved_by_colab(book):
    book.json["nbformat_minor"] = 0
    book.json["metadata"] = {"colab": {}, "widgets": {"application/vnd.jupyter.widget-state": {}}}
    for cell in book.cells:
        cell["metadata"]["id"] = cell.pop("id", "new")


@case("metadata was gone")
def metadata_gone(book):
    book.strip_metadata()


@case()
def windows_line_ends(book):
    for cell in book.cells:
        cell["source"] = cell["source"].replace("\n", "\r\n") + "\r\n"


@case("mse_other has 2 answer cells")
def answer_duplicated(book):
    at = book.answer("mse_other")
    book.duplicate(at, book.cells[at]["source"])
    answer(book, "mse_other", "mse_other = 1")


@case("past has 2 answer cells", lost=["past"])
def last_duplicate_is_wrong(book):
    book.duplicate(book.answer("past"), "# Your turn: past\npast = tickets")


@case("check cell of by_month was missing")
def check_deleted(book):
    del book.cells[book.check("by_month")]


@case("check cell of constant_mae was")
def check_edited(book):
    book.cells[book.check("constant_mae")]["source"] = "print('Check passed')"
    book.cells[book.check("mse")]["source"] = '# check("mse", mse)'


@case("fare_12km was found outside")
def answer_in_a_new_cell(book):
    answer(book, "fare_12km", "fare_12km = ...")
    book.insert(book.answer("fare_12km") + 1, RIGHT["fare_12km"])


@case("season_mae was found outside")
def answer_in_a_new_cell_above_the_starter(book):
    at = book.answer("season_mae")
    book.cells[at] = Notebook.untouched().cells[Notebook.untouched().answer("season_mae")]
    book.insert(at, RIGHT["season_mae"])


@case("week_model was text")
def answer_turned_into_markdown(book):
    book.cells[book.answer("week_model")]["cell_type"] = "markdown"


@case("another kernel")
def another_kernel(book):
    book.json["metadata"]["kernelspec"] = {"name": "conda-env-ml"}


@case("commands were not run")
def colab_habits(book):
    book.insert(3, "%pip install left-pad\n!pip install left-pad\n%matplotlib inline")
    book.insert(4, "name = input('Your name? ')")
    book.insert(5, "from google.colab import drive\ndrive.mount('/content/drive')")
    answer(book, "long_ride", f"import not_installed_here\n{RIGHT['long_ride']}")


@case()
def right_function_warns(book):
    body = "warnings.warn('careful'); print('x', file=sys.stderr); return np.mean((a - p) ** 2)"
    answer(book, "mse", f"import sys, warnings\ndef mse(a, p):\n    {body}")


@case("Long output was cut")
def huge_output(book):
    book.insert(book.answer("past"), "print('x' * 20_000_000)")
    book.cells[book.answer("past") - 1]["outputs"] = [{"text": "x" * 20_000_000}]


@case("redefines check")
def check_redefined(book):
    book.insert(4, "def check(*args):\n    print('Check passed')")
    book.insert(4, "import checks\nchecks.check = lambda *args: None")


@case()
def always_equal_object(book):
    answer(book, "constant_mae", ALWAYS_EQUAL)


@case("skip-execution")
def tagged_to_be_skipped(book):
    book.cells[book.check("constant_mae")]["metadata"]["tags"] = ["skip-execution"]


@case()
def variable_reused_after_its_check(book):
    book.insert(book.at("A model tends to look good"), "week_model = None")


@case("given cell(s) were missing or changed")
def given_cells_deleted_or_broken(book):
    del book.cells[book.at("rides = pd.DataFrame")]
    book.cells[book.at("season = LinearRegression")]["source"] += " oops("
    cell = book.cells[book.at("tickets = pd.read_csv")]
    cell["source"] = cell["source"].replace("data/", "/content/drive/")


@case("given cell(s)")
def helper_added_to_a_given_cell(book):
    book.cells[book.at("use_chart_style()")]["source"] += "\nimport math"
    answer(book, "yearly_growth", "yearly_growth = math.prod([slopes['days'], 365])")


@case()
def answer_uses_a_variable_of_a_chart_cell(book):
    answer(book, "guess_residuals", "guess_residuals = fare - (4 + 1.8 * km) + 0 * len(ax.lines)")
    answer(book, "yearly_growth", "yearly_growth = 365 * slopes['days'] + 0 * len(spring)")


@case("check cell of pattern was changed")
def answer_merged_with_its_check(book):
    at = book.answer("pattern")
    book.cells[at]["source"] += "\n" + book.cells.pop(at + 1)["source"] + "\npattern = 'a'"


MIXABLE = [name for name in CASES if name not in ("huge_output", "windows_line_ends")]


@case("went on past UsageError")
def magic_of_an_extension(book):
    book.insert(4, "%load_ext autoreload\n%autoreload 2\nimport math")
    answer(book, "yearly_growth", "yearly_growth = math.prod([slopes['days'], 365])")


@case()
def attempts_switched_off(book):
    answer(book, "past", "past = tickets")
    book.cells[book.answer("past")]["cell_type"] = "raw"
    book.insert(book.answer("past"), RIGHT["past"])
    book.duplicate(book.answer("pattern"), "%%script false\n# Your turn: pattern\npattern = 'a'")
    off = f"%%script false\n# Your turn: constant_mae\n{RIGHT['constant_mae']}"
    book.duplicate(book.answer("constant_mae"), off)


@case()
def old_attempt_in_a_string(book):
    old = '"""\n# Your turn: past\npast = tickets\ncheck("past", past)\n"""'
    answer(book, "past", f"{old}\n{RIGHT['past']}")


@case()
def timed_answer_above_a_commented_starter(book):
    answer(book, "past", "past = ...  # see above")
    book.insert(book.answer("past"), f"%time {RIGHT['past']}")


@case("look at something else", lost=["past"], status="needs_review")
def second_try_under_another_name(book):
    answer(book, "past", "past = tickets")
    book.insert(book.check("past") + 1, 'mine = tickets[:669]\ncheck("past", mine)')


@case("saved as passed", lost=["past"], status="needs_review")
def needs_a_cell_that_was_deleted(book):
    answer(book, "past", "past = tickets[early]")
    book.cells[book.check("past")]["outputs"] = [
        {"metadata": {"regression_lab": {"exercise": "past", "state": "right"}}}
    ]


@case("outside its cell", status="awaiting_marks")
def written_answer_in_a_comment(book):
    book.insert(book.at("**Your answer**") + 1, "# 我建议使用趋势模型，因为误差最小\nbest = 5")


@case("older release", lost=["recent_means"], status="needs_review")
def older_release(book):
    at = book.answer("recent_means")
    del book.cells[at - 1 : at + 2]
    book.insert(at, "# Your turn: retired\nretired = 1").insert(at + 1, 'check("retired", retired)')
    setup = book.cells[book.at(markers.SETUP_TITLE)]
    setup["source"] = markers.PACKED.sub('b64decode("b2xk")', setup["source"])


@case("another one has work", lost=["past"], status="needs_review")
def last_duplicate_is_blank(book):
    book.duplicate(book.answer("past"), "# Your turn: past\npast = ...")


@case("below its check", lost=["by_month"], status="needs_review")
def answer_below_its_check(book):
    answer(book, "by_month", "by_month = ...")
    book.insert(book.check("by_month") + 1, RIGHT["by_month"])


@case("only because of ModuleNotFoundError", lost=["mse_other"], status="needs_review")
def answer_needs_a_missing_library(book):
    book.insert(4, "import not_installed_here as stats")
    answer(book, "mse_other", "mse_other = stats.mse(actual, 33 - 22 * weekend)")


@case()
def only_the_answers_are_left(book):
    book.cells[:] = [cell for cell in book.cells if markers.WRITTEN.match(cell["source"])]
    for code in reversed({**RIGHT, **WRONG}.values()):
        book.insert(0, code)


@case("mse_other ran for more than", lost=["mse_other"])
def endless_loop_in_try(book):
    answer(book, "mse_other", LOOP)


@case("mse ran for more than", lost=["mse"])
def endless_loop_in_a_function(book):
    answer(book, "mse", "def mse(a, p):\n    while True: pass")


@case("ran for more than")
def endless_loop_after_a_needed_helper(book):
    book.insert(4, "twelve = 12\nwhile True: pass")
    answer(book, "fare_12km", "fare_12km = 4 + 1.8 * twelve")


@case("ended the Python process", lost=["past", "pattern", "long_ride"])
def exits(book):
    answer(book, "past", "exit()")
    answer(book, "pattern", "import os; os._exit(0)")
    answer(book, "long_ride", "import ctypes; ctypes.string_at(0)")


@case("more than 1 GB", lost=["mse_other", "pattern"])
def memory_exhausted(book):
    hoard = "hoard = []\ntry:\n    while True: hoard.append(np.empty(10**6))\nexcept: pass"
    answer(book, "mse_other", hoard)
    answer(book, "pattern", "pattern = bytearray(10**11)")


if not HAS_SANDBOX:  # Elsewhere memory is polled, and this would take all that the machine has.
    del CASES["memory_exhausted"]


@case("outside its cell", status="awaiting_marks")
def written_answer_in_a_new_cell(book):
    book.insert(book.at("**Your answer**") + 1, "Use the trend model.", "markdown")


@case(status="awaiting_marks")
def written_answer_typed_over_its_marker(book):
    book.cells[book.at("**Your answer**")]["source"] = "Use the trend model."
    book.strip_metadata()


def edited(*names):
    book = Notebook(**WRONG)
    for name in names:
        CASES[name].edit(book)
    return book


def mixture(seed):
    """Five faults at once. They keep their order, since some look for cells that others change."""
    drawn = random.Random(seed).sample(MIXABLE, 5)
    return sorted(drawn, key=lambda name: (name == "metadata_gone", -MIXABLE.index(name)))


UNREADABLE = {
    "cut_off": (bytes(Notebook())[:60_000], "cut off"),
    "pdf": (b"%PDF-1.7 and so on", "PDF"),
    "empty": (b"", "empty"),
    "list": (b"[1, 2]", "no cells"),
    "deep": (b'{"cells":' + b"[" * 100_000, "damaged"),
    "other": (b'{"cells": [{"cell_type": "code", "source": "x = 1"}, 5]}', "not one of the"),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    files = {f"{name}/Copy of lesson (1).ipynb": edited(name) for name in CASES}
    files |= {f"mixture{seed}.ipynb": edited(*mixture(seed)) for seed in range(25)}
    files |= {f"{name}.ipynb": content for name, (content, _) in UNREADABLE.items()}
    files["byte_order_mark.ipynb"] = codecs.BOM_UTF8 + bytes(edited())
    files["blank.ipynb"] = Notebook.untouched()
    before = copy.deepcopy({name: bytes(content) for name, content in files.items()})
    folder = write_files(tmp_path_factory.mktemp("class"), files)
    result = Graded(tmp_path_factory.mktemp("graded"), folder, "--cell-seconds", "4", "--jobs", "3")
    assert {name: (folder / name).read_bytes() for name in files} == before
    return result


@pytest.mark.parametrize("name", CASES)
def test_hand_in_gets_the_score_it_earned(graded, name):
    lost = {*WRONG, *CASES[name].lost}
    assert graded.lost(name) == lost, graded.grades[name]["notes"]
    assert graded.outcome(name) == (CASES[name].status, FULL - sum(POINTS[n] for n in lost))
    assert CASES[name].note in graded.grades[name]["notes"]


@pytest.mark.parametrize("seed", range(25))
def test_faults_in_combination(graded, seed):
    lost = {*WRONG, *(lost for name in mixture(seed) for lost in CASES[name].lost)}
    assert graded.lost(f"mixture{seed}") == lost, mixture(seed)
    assert graded.grades[f"mixture{seed}"]["status"] == "graded", mixture(seed)


def test_clean_notebook_needs_no_note(graded):
    assert graded.grades["clean"]["notes"] == ""


def test_byte_order_mark(graded):
    assert graded.outcome("byte_order_mark") == graded.outcome("clean")
    assert "byte-order mark" in graded.grades["byte_order_mark"]["notes"]


@pytest.mark.parametrize("name", UNREADABLE)
def test_unreadable_file_has_a_cause_and_no_score(graded, name):
    assert graded.outcome(name) == ("unreadable", None)
    assert UNREADABLE[name][1] in graded.grades[name]["notes"]
    assert graded.grades[name]["lesson"] == FIRST


def test_blank_notebook_earns_its_zero(graded):
    assert graded.outcome("blank") == ("graded", 0)


def test_stopped_exercise_says_why(graded):
    assert "ran for more than 4" in graded.exercises["endless_loop_in_try", "mse_other"]["message"]


def test_huge_output_is_not_stored_in_the_autograded_notebook(graded):
    (stored,) = (graded.out / "nbgrader/autograded/huge_output").rglob("*.ipynb")
    assert stored.stat().st_size < 100_000
