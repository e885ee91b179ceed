"""The whole website, built once, served under a sub-path and used in Chromium."""

import copy
import io
import json
import math
import re
import shutil
import sys
from functools import cache
from itertools import cycle, pairwise
from urllib.parse import unquote, urldefrag, urljoin, urlparse

import pytest
from bs4 import BeautifulSoup
from jupyterlite_pyodide_kernel.constants import PYODIDE_VERSION
from PIL import Image
from playwright.sync_api import expect

from checks.kinds import Choice, Number
from regression_lab.build.notebooks import Notebooks
from regression_lab.notebook.document import notebook_text, read_notebook
from regression_lab.site.lite import build_lite
from regression_lab.site.practice import practice_notebook
from regression_lab.site.reading import build_reading_pages
from regression_lab.site.stops import stops_of, text_near
from regression_lab.site.workings import MOST_FRAMES, Workings, workings_of
from site_support import npm_package, pyodide, served
from support import COURSE, FIRST, LESSON_NAMES, ROOT, exercises_of

pytestmark = pytest.mark.xdist_group("site")

SUB_PATH = "owner/course"
LESSON_PAGES = [f"lessons/{name}.html" for name in LESSON_NAMES]
PAGES = ["index.html", "search.html", "glossary.html", "practice.html", *LESSON_PAGES]
# axe takes seconds a page, and one program lays out every lesson. These have each kind of block.
AUDITED = [*PAGES[:2], LESSON_PAGES[0]]
STRAYS = ["b64decode", "from checks import", "progress()", "Check passed", " at 0x", "hint("]
STRAYS += ["solution(", "letter in quotes", "a new cell", "Shift+Enter"]
DESKTOP, PHONE = {"width": 1366, "height": 800}, {"width": 360, "height": 740}
PATIENCE = 180_000
# Measuring the contrast of thousands of like tokens of code is most of axe's time.
ONE_TOKEN_OF_EACH_COLOUR = """() => {
  const seen = new Set();
  for (const token of document.querySelectorAll("pre span")) {
    if (seen.has(token.className)) token.replaceWith(token.textContent);
    seen.add(token.className);
  }
}"""
SAVED_WITHIN_30_SECONDS = """async (text) => {
  const result = (asked) => new Promise((done) => (asked.onsuccess = () => done(asked.result)));
  const { name } = (await indexedDB.databases()).find((each) => each.name.includes("JupyterLite"));
  const storage = await result(indexedDB.open(name));
  for (let tries = 0; tries < 100; tries++) {
    const files = await result(storage.transaction("files").objectStore("files").getAll());
    if (JSON.stringify(files).includes(text)) return true;
    await new Promise((done) => setTimeout(done, 300));
  }
}"""
# The second starts when the first has written, but has not yet returned.
TWO_SLOW_SAVES = """async () => {
  const pause = (ms) => new Promise((done) => setTimeout(done, ms));
  const { context } = jupyterapp.shell.currentWidget;
  const files = jupyterapp.serviceManager.contents;
  const write = files.save.bind(files);
  const second = new Promise((done) => {
    files.save = async (...what) => {
      files.save = write;
      await pause(600);
      const written = await write(...what);
      done(context.save());
      await pause(200);
      return written;
    };
  });
  const dialog = async () => {
    while (!document.querySelector(".jp-Dialog")) await pause(100);
    return document.querySelector(".jp-Dialog").textContent;
  };
  return Promise.race([Promise.all([context.save(), second]).then(() => "saved"), dialog()]);
}"""
FOCUS_IS_SEEN = """async () => {
  const focused = document.activeElement;
  focused.getAnimations().forEach((each) => each.finish());
  const { left, right } = focused.getBoundingClientRect();
  const isPainted = focused.checkVisibility({ opacityProperty: true });
  return [focused.className, isPainted && right > 0 && left < innerWidth];
}"""


@pytest.fixture(scope="module")
def lessons():
    return {each.name: Notebooks(each) for each in COURSE.lessons}


@pytest.fixture(scope="module")
def site(lessons, tmp_path_factory):
    """Every lesson has its page, but only the first has its code run, and for a few frames."""
    scratch, out = tmp_path_factory.mktemp("scratch"), tmp_path_factory.mktemp("host") / SUB_PATH
    workings = workings_of(COURSE.lessons[:1], 6) + [Workings()] * (len(lessons) - 1)
    build_reading_pages(COURSE, [*lessons.values()], workings, scratch / "sphinx", out)
    build_lite([*lessons.values()], practice_notebook(COURSE), scratch / "lite", out)
    return out


@pytest.fixture(scope="module")
def address(site):
    with served(site.parents[1]) as host:
        yield f"{host}/{SUB_PATH}/"


@pytest.fixture
def tab(browser, address):
    """A tab that must ask no other host for anything."""
    asked = []
    with browser.new_context(viewport=DESKTOP, reduced_motion="reduce") as context:
        context.set_default_timeout(PATIENCE)
        context.on("request", lambda request: asked.append(urlparse(request.url)))
        yield context.new_page()
    assert {url.hostname for url in asked if url.scheme.startswith("http")} == {"127.0.0.1"}


@cache
def parsed(site, page):
    """Shared between tests, so copy it before changing it."""
    markup = (site / page).read_text("utf-8")
    # Most of a page's tags only colour its code.
    return BeautifulSoup(
        re.sub(r'<span class="\w\w?">([^<]*)</span>', r"\1", markup), "html.parser"
    )


def said(exercise, answer):
    return exercise.check(answer).message.replace("`", "")


def squeezed(text):
    return re.sub(r"[\s`]+", "", text)


def test_every_link_leads_somewhere_inside_the_sub_path(site):
    root = f"/{SUB_PATH}/"
    pages = {page: parsed(site, page) for page in PAGES}
    ids = {page: {tag["id"] for tag in soup.select("[id]")} for page, soup in pages.items()}
    for page, soup in pages.items():
        for tag in soup.select("a[href], link[href], [src]"):
            link, fragment = urldefrag(urljoin(root + page, tag.get("href") or tag["src"]))
            if tag.name == "a" and link.startswith(("https://", "http://")):
                continue
            assert link.startswith(root), (page, link)
            target = unquote(urlparse(link).path.removeprefix(root))
            assert (site / target).is_file(), (page, link)
            assert not fragment or fragment in ids[target], (page, link, fragment)


def test_the_menu_and_next_lead_through_the_lessons_to_practice_and_the_glossary(site):
    order = ["index.html", *LESSON_PAGES, "practice.html", "glossary.html"]
    assert [link["href"] for link in parsed(site, order[0]).select(".sidebar-tree a")] == order[1:]
    for page, following in pairwise(order):
        assert urljoin(page, parsed(site, page).select_one("a.next-page")["href"]) == following
    assert not parsed(site, order[-1]).select("a.next-page")


def test_the_home_page_gives_two_paths(site):
    paths = {
        card.p.text: [LESSON_PAGES.index(link["href"]) + 1 for link in card.select("a")]
        for card in parsed(site, "index.html").select(".paths .lesson-card")
    }
    assert paths == {
        "Statistics": [1, 2, 3, 4, 5, 9, 10, 13],
        "Machine learning": [1, 2, 3, 4, 5, 11, 12, 13],
    }


def test_each_glossary_entry_links_to_its_term(site):
    links = parsed(site, "glossary.html").select("a.defined-in")
    assert len(links) == (ROOT / "docs/glossary.md").read_text("utf-8").count("**<br>")
    terms = {
        f"{page}#{mark['id']}": mark.next_sibling.text.lower()
        for page in LESSON_PAGES
        for mark in parsed(site, page).select(".term")
    }
    for link in links:
        assert terms[link["href"]] == link.parent.strong.text.lower()


def test_no_page_speaks_to_a_notebook_or_gives_a_prediction_away(site):
    for article in (parsed(site, page).article for page in LESSON_PAGES):
        text = article.text
        assert [stray for stray in STRAYS if stray in text] == []
        assert not any("\\" in formula.text for formula in article.find_all("math"))
        for prediction in article.find_all("strong", string="Predict first."):
            after = prediction.find_next(class_=["outcome", "how", "result", "chart"])
            assert after["class"] in (["outcome"], ["how"])
        for options in article.find_all("fieldset"):
            assert all(len(label.text) > 4 for label in options.find_all("label"))


@pytest.mark.parametrize("name", [FIRST, LESSON_NAMES[9]])
def test_a_page_has_its_lesson_with_the_answers_folded_away(site, lessons, name):
    files, lesson, parts = COURSE.lesson(name), lessons[name].lesson, lessons[name].parts
    article = copy.copy(parsed(site, f"lessons/{name}.html").article)

    drawn = files.solution.read_text("utf-8").count('"image/png"')
    assert len(article.select("figure .panels")) == drawn
    for figure in article.select("figure"):
        assert figure.img["alt"].startswith("Chart: ")
        assert figure.figcaption.text.strip().startswith("Chart: ") or figure.find_parent("details")
    displayed = sum(part.text.count("$$") // 2 for part in parts if part.role == "text")
    assert len(article.select("math[display=block]")) == displayed
    assert not any("{{" in prose.text for prose in article.select("p, li, td"))

    asked = [part for part in parts if part.name]
    answers = [answer.extract() for answer in article.select("details.answer:not([open])")]
    hints = squeezed("".join(hint.extract().text for hint in article.select("div > .hint")))
    in_view = squeezed(article.text)
    for part, answer in zip(asked, answers, strict=True):
        assert answer.summary.text == "Show the answer"
        if part.role == "written":
            folded = ["Marking guide.", re.match(r"[\w ,.']*", part.solution)[0]]
        elif type((exercise := lesson.exercises[part.name]).kind).__name__ == "Choice":
            folded = [exercise.takeaway, *(mistake.message for mistake in exercise.mistakes)]
        else:
            folded = [part.solution, exercise.takeaway]
            assert squeezed(part.text) in in_view or f"Yournumberfor{part.name}" in in_view
            assert all(squeezed(hint) in hints for hint in exercise.hints)
        for text in map(squeezed, folded):
            assert text in squeezed(answer.text)
            assert len(text) < 20 or text not in in_view
    for part in parts:
        if part.role == "given" and not part.collapsed and part.text != "progress()":
            assert squeezed(part.text) in in_view


def test_pages_fit_the_screen_and_have_no_serious_fault_of_access(tab, address):
    axe = (npm_package("axe-core") / "axe.min.js").read_text("utf-8")
    # The audited pages take turns at the looks.
    looks = cycle([(PHONE, "light"), (DESKTOP, "light"), (PHONE, "dark")])
    faults = []
    tab.on("pageerror", lambda error: faults.append(error.message))
    for page in [*AUDITED, "glossary.html"]:
        audited, scheme = next(looks) if page in AUDITED else (PHONE, "light")
        tab.emulate_media(color_scheme=scheme)
        tab.goto(f"{address}{page}?q=residual")
        if page == "search.html":
            tab.wait_for_selector("ul.search p.context")
        tab.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        for screen in (PHONE if audited is DESKTOP else DESKTOP, audited):
            tab.set_viewport_size(screen)
            assert tab.evaluate("document.documentElement.scrollWidth") <= screen["width"], page
        if page not in AUDITED:
            continue
        tab.evaluate("document.querySelectorAll('.options input').forEach(each => each.click())")
        tab.evaluate(ONE_TOKEN_OF_EACH_COLOUR)
        tab.evaluate(axe)
        faults += [
            (page, each["id"], each["nodes"][0]["html"], each["nodes"][0]["failureSummary"])
            for each in tab.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
            if each["impact"] in ("serious", "critical")
        ]
    assert faults == []


def test_a_reader_learns_on_a_phone(tab, address):
    frames = []
    tab.on("request", lambda sent: re.search(r"charts/\w+/", sent.url) and frames.append(sent.url))
    tab.set_viewport_size(PHONE)
    tab.goto(address)
    expect(tab.locator("article")).to_contain_text("for anyone who knows a little Python")
    expect(tab.locator("#try-it")).to_contain_text("tickets that a help desk got")
    assert len(frames) <= 1
    tab.get_by_role("slider", name="slope").press("ArrowLeft")
    expect(tab.locator(".sliders [role=status]")).to_have_text(
        re.compile("26, slope -5: MSE 60.57")
    )
    expect(tab.locator(".sliders img")).not_to_have_attribute("src", re.compile(frames[0][-24:]))
    tab.get_by_role("link", name="Start the first lesson").click()

    exercises = exercises_of(FIRST)
    turn = tab.locator("#your-turn-use-a-line")
    for typed, answer in {"21,6": 21.6, "−25.6": -25.6, " 25.60": 25.6}.items():
        turn.get_by_label("Your number").fill(typed)
        turn.get_by_role("button", name="Check").click()
        expect(turn.get_by_role("status")).to_contain_text(said(exercises["fare_12km"], answer))
    value = turn.get_by_text("fare_12km = 25.6")
    expect(value).to_be_hidden()
    turn.get_by_text("Show the answer").click()
    expect(value).to_be_visible()

    turn = tab.locator("#your-turn-would-you-believe-it")
    for letter, words, title in [
        ("a", "Trust it", "Not right yet"),
        ("c", "no receipt c", "passed"),
    ]:
        turn.get_by_label(words).check()
        expect(turn.get_by_role("status")).to_contain_text(title)
        expect(turn.get_by_role("status")).to_contain_text(said(exercises["long_ride"], letter))

    tab.locator("#your-turn-build-the-features").get_by_text("Show the answer").click()
    table = tab.locator("#your-turn-build-the-features .values div.result")
    expect(table).to_have_class(re.compile("has-more"))
    assert "Scroll" in table.evaluate("box => getComputedStyle(box, '::before').content")
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Download the notebook").click()
    assert download.value.path().read_bytes() == COURSE.lesson(FIRST).notebook.read_bytes()

    # The answers are there on another day, and do not draw the page down to them.
    tab.goto(address)
    tab.goto(address + LESSON_PAGES[0])
    expect(tab.locator("#your-turn-use-a-line .verdict")).to_contain_text("passed")
    expect(turn.get_by_role("status")).to_contain_text(said(exercises["long_ride"], "c"))
    assert tab.evaluate("scrollY") == 0

    focused = []
    for _ in range(12):
        tab.keyboard.press("Tab")
        focused.append(tab.evaluate(FOCUS_IS_SEEN))
    assert all(is_seen for _, is_seen in focused), focused
    assert any("copybtn" in classes for classes, _ in focused)
    tab.get_by_role("button", name="site navigation").press("Enter")
    expect(tab.get_by_placeholder("Search")).to_be_in_viewport()

    plain = tab.context.browser.new_context(viewport=PHONE, java_script_enabled=False).new_page()
    plain.goto(address + LESSON_PAGES[0])
    expect(plain.locator("article input:visible")).to_have_count(0)
    expect(plain.get_by_text("Trust it, since")).to_be_visible()
    for fold, words in {"Make your prediction": "fare = 3.00", "Show the answer": "= 25.6"}.items():
        expect(plain.get_by_text(words)).to_be_hidden()
        plain.get_by_text(fold).first.click()
        expect(plain.get_by_text(words)).to_be_visible()
    plain.context.close()


def test_search_lands_on_the_words_and_gives_no_answer_away(tab, address):
    tab.set_viewport_size(PHONE)
    # The second is defined inside a fold.
    for query, term in {"what is a harmonic": "harmonics", "Data Leakage": "data leakage"}.items():
        tab.goto(f"{address}search.html?q={query}")
        tab.locator("#definitions a").first.click()
        expect(tab.locator(":target + strong")).to_have_text(term, ignore_case=True)
        expect(tab.locator(":target + strong")).to_be_in_viewport()

    for query, term in {"r squared": "R²", "p-value": "p-value"}.items():
        tab.goto(f"{address}search.html?q={query}")
        expect(tab.locator("#definitions a").first).to_have_text(term, ignore_case=True)
    tab.locator("ul.search a", has_text="How sure is the slope").first.click()
    expect(tab.locator("article .highlighted").first).to_have_text("value", ignore_case=True)

    tab.goto(f"{address}search.html?q=garden shop")
    tab.locator("ul.search a", has_text="What a line can predict").click()
    expect(tab.get_by_text("It belongs to a made-up")).to_be_in_viewport()

    # The name stands in the starter, just above the solution.
    tab.goto(f"{address}search.html?q=guess_residuals")
    excerpt = tab.locator("ul.search p.context").first.inner_text()
    assert "guess_residuals" in excerpt
    assert "fare - (4" not in excerpt


def test_each_answer_has_its_value_and_each_number_says_what_it_takes(site, lessons):
    first, exercises = parsed(site, LESSON_PAGES[0]), lessons[FIRST].lesson.exercises.values()
    valued = [each for each in exercises if not isinstance(each.kind, Choice)]
    for exercise, shown in zip(valued, first.select(".answer .values"), strict=True):
        assert exercise.name in shown.text
        if isinstance(exercise.kind, Number):
            assert exercise.check(float(shown.text.partition("=")[2])).state == "right"
    advice = {
        box.code.text: box.find_previous("div", "how").text for box in first.select(".number")
    }
    assert "actual = [33, 33, 29, 36, 29, 13, 9]" in advice["mse_other"]
    assert 'slopes["days"] = 0.01216' in advice["yearly_growth"]
    assert [name for name in advice if "needs the notebook" in advice[name]] == [
        "constant_mae",
        "season_mae",
    ]


def stops_in(lesson, draw):
    """Of the chart that the function of this name draws."""
    at, call = next(
        (at, found[1])
        for at, part in enumerate(lesson.parts)
        if (found := re.search(rf"explore\({draw},(?: panels=2,)? (.*)\)", part.text))
    )
    start = re.search(rf"def {draw}\(\w+, (.*)\):", "\n".join(part.text for part in lesson.parts))
    ranges, defaults = eval(f"dict({call}), dict({start[1]})")
    stops = stops_of(ranges, defaults, text_near(lesson.parts, at), MOST_FRAMES)
    assert math.prod(map(len, stops.values())) <= MOST_FRAMES
    return stops, defaults


@pytest.mark.parametrize(
    ("lesson", "draw", "answers"),
    [
        (1, "draw_week", {"intercept": 32, "slope": -21}),
        (2, "draw_surface", {"intercept": 47.5, "slope": 4.2}),
        (7, "draw_wave", {"sine": 2.5, "cosine": -1.2}),
    ],
)
def test_a_slider_reaches_the_answer_at_a_stop_like_any_other(lessons, lesson, draw, answers):
    stops, start = stops_in(lessons[LESSON_NAMES[lesson - 1]], draw)
    for name, answer in answers.items():
        row = [stop for stop in stops[name] if stop != start[name]]
        gaps = [high - low for low, high in pairwise(row)]
        assert answer in row
        assert len(row) >= 5
        assert {round(gap / min(gaps), 6) for gap in gaps} <= {1, 2}  # 2 across the start


def test_a_slider_stops_where_its_lesson_sends_the_reader(lessons):
    stops, _ = stops_in(lessons["13_your_own_data"], "draw_luck")
    assert {5, 15, 60, 240, 300} <= set(stops["test_rows"])
    # "Go up by 0.001 at a time" to find where the descent fails.
    stops, _ = stops_in(lessons["12_gradient_descent"], "draw_walk")
    assert {0.001, 0.01, *(step / 1000 for step in range(20, 31))} <= set(stops["rate"])


def test_lesson_10_fits_a_phone_and_its_charts_keep_their_colours_in_the_dark(tab, address):
    def colours(chart):
        chart.scroll_into_view_if_needed()
        chart.locator("img").evaluate("image => image.decode()")
        picture = Image.open(io.BytesIO(chart.screenshot())).convert("RGB")
        return [colour for _, colour in sorted(picture.getcolors(10**6), reverse=True)]

    tab.set_viewport_size(PHONE)
    tab.emulate_media(color_scheme="dark")
    tab.goto(address + LESSON_PAGES[9])
    tab.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    table = tab.locator(".regression").first
    expect(table.get_by_role("row", name="father")).to_contain_text("0.4060 0.029 13.900 0.000")
    expect(table).to_contain_text("Cond. No. 3.61e+03")
    boxes = tab.locator(".regression .result, .regression dl, .table-wrapper:has(.sentences)")
    assert set(boxes.evaluate_all("all => all.map(box => box.scrollWidth - box.clientWidth)")) == {
        0
    }
    assert tab.locator(".sentences").count() > 0

    ground, bars, *_ = colours(tab.locator("#r2-is-too-high .panels"))
    assert max(ground) < 40
    assert bars[2] > bars[1] > bars[0] + 50  # still blue
    # Its text speaks of "the black curve".
    assert min(colours(tab.locator("#one-row-column-by-column .panels"))[0]) in range(150, 220)


@pytest.mark.parametrize("name", LESSON_NAMES[:2])
def test_jupyterlite_holds_the_learner_notebook(site, name):
    button = parsed(site, f"lessons/{name}.html").find("a", string="Run in your browser")
    hosted = read_notebook(site / "lite/files" / button["href"].partition("?path=")[2])
    learner = read_notebook(COURSE.lesson(name).notebook)
    pairs = zip(hosted["cells"], learner["cells"], strict=True)
    [(setup, plain_setup)] = [(ours, theirs) for ours, theirs in pairs if ours != theirs]
    assert setup["source"].startswith(plain_setup["source"])
    if name == FIRST:
        assert "import matplotlib, pandas, sklearn\n" in setup["source"]


def test_pyodide_has_every_library_that_a_notebook_imports(site):
    """It fetches one when a cell imports it, if its own list knows that name."""
    lock = npm_package("pyodide", PYODIDE_VERSION) / "pyodide-lock.json"
    packages = json.loads(lock.read_text("utf-8"))["packages"].values()
    offered = {name for package in packages for name in package["imports"]}
    imported = {
        library
        for file in (site / "lite/files").glob("*.ipynb")
        for cell in read_notebook(file)["cells"]
        if cell["cell_type"] == "code"
        for library in re.findall(r"^ *(?:from|import) (\w+)", cell["source"], re.MULTILINE)
    }
    assert {"scipy", "statsmodels"} <= imported
    assert imported - offered - sys.stdlib_module_names == {"checks"}


def test_a_learner_runs_lesson_2_in_the_page_and_keeps_the_work(site, tab, address):
    def cell(text):
        return tab.locator(".jp-CodeCell", has_text=text).first

    def select(text, new_source=None):
        cell(text).scroll_into_view_if_needed()
        cell(text).locator(".jp-InputPrompt:visible, .jp-Placeholder-prompt").first.click()
        if new_source:
            cell(text).locator(".cm-content").fill(new_source)

    def run_cell(text, new_source=None):
        select(text, new_source)
        tab.keyboard.press("Control+Enter")

    def verdict():
        run_cell('check("price_90_m2"')
        return expect(cell('check("price_90_m2"').locator(".jp-OutputArea"))

    file = site / "lite/jupyter-lite.json"
    settings = json.loads(file.read_text("utf-8"))
    [kernel] = settings["jupyter-config-data"]["litePluginSettings"].values()
    kernel["pyodideUrl"] = "/pyodide/pyodide.mjs"
    kernel["pipliteUrls"].append("/pyodide/index/all.json")
    file.write_text(json.dumps(settings), "utf-8")
    # With no GPU, painting the kernel's spinner takes a core of its own.
    with (site / "lite/companion.css").open("a") as style:
        style.write("* { animation: none !important; transition: none !important }")
    # JupyterLite takes seconds to lay out a whole lesson, at each of three loads.
    hosted = site / "lite/files/02_fit_a_line.ipynb"
    notebook = read_notebook(hosted)
    used = re.compile(
        r'#@title Setup|^import numpy as np|sizes = np|(turn: |")(price_90|four_sales)'
    )
    notebook["cells"] = [each for each in notebook["cells"] if used.search(each["source"])]
    hosted.write_text(notebook_text(notebook), "utf-8")
    bar, turn = tab.locator("#course-bar"), "# Your turn: price_90_m2"

    # At first there is no Python to fetch.
    tab.goto(f"{address}lessons/02_fit_a_line.html")
    tab.get_by_role("link", name="Run in your browser").click()
    expect(bar).to_contain_text("Python could not be fetched", timeout=PATIENCE)
    select(turn, f"{turn}\nprice_90_m2 = 251.25")
    assert tab.evaluate(SAVED_WITHIN_30_SECONDS, "251.25")  # Nobody presses Save.
    assert tab.evaluate(TWO_SLOW_SAVES) == "saved"

    # After a reload the checks are there, although nobody runs the setup cell.
    shutil.copytree(pyodide(), site.parents[1] / "pyodide")
    with tab.expect_navigation():
        bar.get_by_role("button", name="Try again").click()
    expect(cell(turn)).to_contain_text("251.25", timeout=PATIENCE)
    run_cell(turn)
    verdict().to_contain_text("Not right yet", timeout=PATIENCE)
    right = "price_90_m2 = np.polyval(np.polyfit(sizes, prices, 1), 90)"
    for given in ("import numpy as np", "sizes = np.array"):
        run_cell(given)
    run_cell(turn, f"{turn}\n{right}")
    verdict().to_contain_text("Check passed", timeout=PATIENCE)
    run_cell("# Your turn: four_sales_mae", "import ipywidgets; ipywidgets.IntSlider()")
    tab.wait_for_selector(".jp-OutputArea .widget-slider")
    tab.get_by_role("menuitem", name="File").click()
    with tab.expect_download() as download:
        tab.get_by_role("menuitem", name="Download", exact=True).click()
    assert right in download.value.path().read_text("utf-8")

    shutil.rmtree(site.parents[1] / "pyodide")  # A second kernel would only cost time.
    tab.on("dialog", lambda dialog: dialog.accept())
    with tab.expect_navigation():
        bar.get_by_role("button", name="Start afresh").click()
    expect(cell(turn)).to_contain_text("price_90_m2 = ...", timeout=PATIENCE)
    assert tab.evaluate(SAVED_WITHIN_30_SECONDS, right)  # in the copy that was kept
    bar.get_by_role("link", name="Back to the lesson").click()
    tab.wait_for_url(f"{address}lessons/02_fit_a_line.html")
