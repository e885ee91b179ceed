"""A learner opens lesson 1 in JupyterLab."""

import nbformat
import pytest
from playwright.sync_api import expect

from lab_server import serving, wait_for_kernel
from regression_lab.commands.open import copy_lessons
from regression_lab.notebook import markers
from support import COURSE, FIRST, LESSON_NAMES, SCRIPTS

expect.set_options(timeout=150_000)  # JupyterLab draws cells that are out of view only when idle.
in_one_lab = pytest.mark.xdist_group("learner")


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """Its address, and the folder of the learner's copies."""
    home = tmp_path_factory.mktemp("learner")
    with serving([SCRIPTS / "regression-lab", "open"], home) as address:
        yield address, home / "work"


@in_one_lab
def test_wrong_then_right_in_jupyterlab(browser, lab):
    page = browser.new_page(viewport={"width": 1200, "height": 2400})
    page.goto(lab[0])
    wait_for_kernel(page)
    setup = page.locator(".jp-CodeCell").first
    expect(setup.locator(".jp-InputPlaceholder")).to_contain_text("Setup")
    choose(page, "Run", "Run All Cells")
    titles = page.locator(".jp-OutputArea strong")
    expect(titles.filter(has_text="0 of 16 checked exercises done")).to_be_attached()
    expect(titles.filter(has_text="Not answered yet: fare_12km")).to_be_attached()

    answer = page.locator(".jp-CodeCell .cm-content", has_text="Your turn: fare_12km")
    for code, verdict in (("1.8 * 12", "The intercept is paid"), ("25.6", "Check passed")):
        answer.fill(f"# Your turn: fare_12km\nfare_12km = {code}")
        page.keyboard.press("Shift+Enter")
        page.keyboard.press("Shift+Enter")
        expect(page.locator(".jp-OutputArea").get_by_text(verdict)).to_be_visible()

    picture = page.locator("img.widget-image")
    before = picture.get_attribute("src")
    page.locator(".widget-slider .widget-readout").last.fill("-21")
    page.keyboard.press("Enter")
    expect(picture).not_to_have_attribute("src", before)


SLIDER = """
from checks import explore
def draw(ax, slope=1):
    ax.plot([0, 1], [0, 1 / slope])
explore(draw, slope=(0, 5, 1))
"""


def choose(page, menu, item):
    page.locator(".lm-MenuBar").get_by_text(menu, exact=True).click()
    page.locator(".lm-Menu").get_by_text(item, exact=True).click()


@in_one_lab
def test_coming_back_to_a_slider_and_a_written_answer(browser, lab):
    address, work = lab
    saved = work / "sliders.ipynb"
    written = f"{markers.written_heading('advice')}\n\n{markers.UNWRITTEN}"
    cells = [nbformat.v4.new_code_cell(SLIDER), nbformat.v4.new_markdown_cell(written)]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), saved)
    page = browser.new_page(viewport={"width": 1200, "height": 1000})
    page.goto(address.replace("/?", f"/lab/workspaces/apart/tree/{saved.name}?"))
    wait_for_kernel(page)
    live = page.locator("img.widget-image")
    still = page.get_by_alt_text("The chart, without its sliders")
    choose(page, "Run", "Run All Cells")
    expect(live).to_be_visible()
    expect(still).to_be_hidden()

    page.locator(".widget-readout").fill("0")
    page.keyboard.press("Enter")
    expect(page.get_by_text("ZeroDivisionError")).to_be_visible()

    # Just what the placeholder says. As commands, these keys would cut and retype cells.
    page.locator("em", has_text="Double-click here").dblclick()
    page.locator(".cm-line", has_text="Double-click here").click()
    for key in ("End", "Shift+Home", "Delete"):
        page.keyboard.press(key)
    page.keyboard.type("x and y may add up")
    page.keyboard.press("Control+Enter")

    choose(page, "Kernel", "Restart Kernel…")
    page.get_by_role("button", name="Confirm Kernel Restart").click()
    expect(still).to_be_visible()
    expect(page.locator(".widget-slider")).to_be_hidden()

    expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0, timeout=40_000)
    _, answer = nbformat.read(saved, 4).cells
    assert markers.written_text(answer.source) == "x and y may add up"
    page.reload()
    expect(page.get_by_text("model not found")).to_be_attached()
    expect(page.get_by_text("model not found")).to_be_hidden()
    expect(still).to_be_visible()

    wait_for_kernel(page)
    page.locator("p", has_text="x and y may add up").click()
    choose(page, "Run", "Run All Above Selected Cell")
    expect(live).to_be_visible()
    expect(still).to_be_hidden()


@pytest.mark.parametrize(
    "placeholder",
    [markers.UNWRITTEN, "*Double-click here and replace this line with your answer.*"],
)
def test_a_placeholder_of_any_release_is_no_answer(placeholder):
    assert markers.written_text(f"**Your answer** (`advice`)\n\n{placeholder}") == ""


@pytest.mark.parametrize("content", [b"my work", b""])
def test_learners_copies_are_never_overwritten(tmp_path, content):
    (tmp_path / f"{FIRST}.ipynb").write_bytes(content)
    copy_lessons(COURSE, tmp_path)
    assert (tmp_path / f"{FIRST}.ipynb").read_bytes() == content
    assert sorted(path.stem for path in tmp_path.iterdir()) == [*LESSON_NAMES, "practice"]
