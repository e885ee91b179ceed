"""An author's own lesson as a page, and what the site command refuses."""

import shutil
import sys
from types import SimpleNamespace

import nbformat
import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from playwright.sync_api import expect

from regression_lab.build.notebooks import Notebooks, build
from regression_lab.errors import LabError
from regression_lab.model.course import Course
from regression_lab.notebook.document import notebook_text
from regression_lab.site import building, kept, myst
from regression_lab.site.building import build_site
from regression_lab.site.glossary import glossary_entries, glossary_page
from regression_lab.site.output import OutputFolder
from regression_lab.site.page import Page
from regression_lab.site.painter import Painter
from regression_lab.site.paths import LearningPath, steps_of
from regression_lab.site.practice import practice_notebook, practice_page
from regression_lab.site.printed import printed
from regression_lab.site.prose import for_a_reader
from regression_lab.site.reading import build_reading_pages
from regression_lab.site.workings import Workings, workings_of
from site_support import served
from support import run

pytestmark = pytest.mark.xdist_group("site")

CHECKS = """
from checks.authoring import Lesson, Mistake, Number, Plot, Points

lesson = Lesson()
lesson.exercise(
    "growth", Plot(), reference=lambda: Points([1, 2, 3], [2, 4, 8]), takeaway="Mind <b>this</b>."
)
lesson.choice("pulses", reasons={"a": "A <i>pod</i>.", "b": "A root.", "c": "Yes."}, pick_all=True)
lesson.exercise("pods", Number(), mistakes=[Mistake("sum", {"*": "+"}, "Not <b>plus</b>.")])
"""
SOURCE = r"""
# %% [markdown]
# # Beans & [peas]
#
# % of seeds that sprout: $\frac{a}{b}$, while $a < b$ and $\text{<i>wet</i> & warm}$.
#
# $$\begin{aligned} a &= 1 \\ b &= 2 \end{aligned}$$

# %%
import matplotlib.pyplot as plt
print("```\n<script>alert(1)</script>")

# %%
plt.plot([1, 2])

# %% [markdown]
# *Chart: one "rising" line, with `x` < 2.*
#
# Now draw the growth.

# %% exercise="growth"
growth = ...
### BEGIN SOLUTION
_, growth = plt.subplots()
growth.scatter([1, 2, 3], [2, 4, 8])
growth.set(xlabel="Day", ylabel="Height")
### END SOLUTION

# %% [markdown]
# *Chart: the height doubles each day.*

# %%
def draw(axes, rows=2):
    axes[0].set_title(f"<i>{6 / rows:g}</i> a row")


explore(draw, panels=2, rows=(0, 2, 1))

# %% [markdown]
# *Chart: the beans in a row.*
#
# Which are pulses?
#
# a) Beans, $b$
# b) Carrots
# c) Peas

# %% exercise="pulses"
pulses = ...
### BEGIN SOLUTION
pulses = "a, c"
### END SOLUTION

# %% exercise="pods"
pods = ...
### BEGIN SOLUTION
pods = 1200 * 3
### END SOLUTION
"""
DROP_TO_NEXT = "panel => panel.nextElementSibling.offsetTop - panel.offsetTop"
PRACTICE = notebook_text(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("1 + 1")]))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = tmp_path_factory.mktemp("author") / "garden_maths"
    for name, text in {
        "checks/lessons/beans.py": CHECKS,
        "solutions/01_beans.py": SOURCE,
        "notebooks/practice.ipynb": PRACTICE,
        "pyproject.toml": '[project]\ndescription = "Sums for <gardeners>."\n'
        '[tool.regression-lab]\nrepository = "https://github.com/ada/garden"',
    }.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")
    build(Course.find(root), [], check_only=False)
    return Course.find(root)


@pytest.fixture
def course(built, tmp_path):
    return Course.find(shutil.copytree(built.root, tmp_path / "copy"))


@pytest.fixture(scope="module")
def site(built, tmp_path_factory):
    """Made by the command, from the lesson and an exam."""
    course = shutil.copytree(built.root, tmp_path_factory.mktemp("both") / built.root.name)
    for file in [*course.glob("solutions/01_beans.*"), course / "notebooks/01_beans.ipynb"]:
        shutil.copy(file, file.with_stem("99_final_paper"))
    (course / "checks/lessons/final_paper.py").write_text(
        CHECKS.replace("Lesson()", "Lesson(exam=True)"), "utf-8"
    )
    out = tmp_path_factory.mktemp("site")
    said = run("regression-lab", "site", "--course", course, "--out", out)
    assert "99_final_paper: an exam, so left out" in said
    return out


@pytest.fixture(scope="module")
def page(site):
    return BeautifulSoup((site / "lessons/01_beans.html").read_text("utf-8"), "html.parser")


def test_an_exam_is_nowhere_in_the_site(site):
    files = [path for path in site.rglob("*") if path.is_file()]
    assert [path for path in files if b"final_paper" in path.read_bytes()] == []
    assert [path for path in files if "final_paper" in path.name] == []


def test_a_practice_notebook_is_offered_as_it_is(site, page, course):
    home = BeautifulSoup((site / "index.html").read_text("utf-8"), "html.parser")
    own = BeautifulSoup((site / "practice.html").read_text("utf-8"), "html.parser")
    offers = [(site, home.select(".practice a")), (site, own.select(".ways-to-run a"))]
    for folder, links in [*offers, (site / "lessons", page.select(".practice a"))]:
        in_browser, download = (link["href"] for link in links)
        assert (folder / download).read_text("utf-8") == PRACTICE
        app, _, name = in_browser.partition("?path=")
        assert (folder / app).is_file()
        assert (site / "lite/files" / name).read_text("utf-8") == PRACTICE
    course.practice.write_text("{", "utf-8")
    with pytest.raises(LabError, match=r"practice\.ipynb is not a notebook"):
        practice_page(course.practice)
    (course.root / "solutions/practice.py").touch()
    assert practice_notebook(course) is None


def test_a_lesson_is_run_again_unless_nothing_that_it_rests_on_has_changed(
    site, course, tmp_path, monkeypatch
):
    def record():
        kept._tools.cache_clear()
        return kept.record_of(course.lessons[0])

    first, old_site = record(), shutil.copytree(site, tmp_path / "old", ignore=lambda *_: ["lite"])
    recalled = kept.recall(old_site, first)
    assert [recalled] == workings_of(course.lessons)
    [[sliders]] = recalled.sliders.values()
    (old_site / sliders.folder / "1.png").write_bytes(sliders.frames[2])
    assert kept.recall(old_site, first) is None
    (old_site / first).write_text("{", "utf-8")
    assert kept.recall(old_site, first) is None

    records = [first]
    monkeypatch.setattr(kept, "PACKAGE", shutil.copytree(kept.PACKAGE / "site", tmp_path / "code"))
    records.append(record())
    lesson = course.lessons[0]
    for file in (kept.PACKAGE / "frames.py", lesson.solution, lesson.module):
        file.write_bytes(file.read_bytes() + b"\n")
        records.append(record())
    library = {"new-1.dist-info/METADATA": "Name: new\nVersion: 1"}
    monkeypatch.syspath_prepend(folder_of(tmp_path / "libraries", library))
    records.append(record())
    kept._tools.cache_clear()
    assert len(set(records)) == len(records)


def test_a_second_build_runs_no_lesson(site, built, tmp_path, capsys, monkeypatch):
    def pages_and_charts(folder):
        files = [*folder.glob("lessons/*"), *folder.glob("charts/**/*.png")]
        return {path.relative_to(folder): path.read_bytes() for path in files}

    again = shutil.copytree(site, tmp_path / "again", ignore=lambda *_: ["lite"])
    monkeypatch.setattr(building, "build_lite", lambda *_: None)  # It would only cost time.
    build_site(built, again)
    assert "Lessons to run: 0 of 1" in capsys.readouterr().out
    assert pages_and_charts(again) == pages_and_charts(site)


@pytest.mark.parametrize(
    "change",
    [
        lambda panel: panel.set_xlim(0, 2),
        lambda panel: panel.set_yscale("symlog"),
        lambda panel: panel.set_xlabel("Day"),
        lambda panel: panel.set_xticks([0, 1], ["a", "b"]),
        lambda panel: panel.grid(),
        lambda panel: panel.yaxis.tick_right(),
        lambda panel: panel.get_xticklabels()[1].set_color("red"),
        lambda panel: panel.spines["left"].set_position("center"),
        lambda panel: panel.set_aspect(3),
        lambda panel: panel.scatter([0.5], [0.5]),
    ],
)
def test_a_frame_never_shows_the_axis_of_an_earlier_one(change):
    def figure(change):
        made = Figure(figsize=(2, 1.5), dpi=60, facecolor="white")
        panel = made.add_axes((0.25, 0.3, 0.55, 0.6), xlim=(0, 1), ylim=(0, 1))
        panel.spines["left"].set_position(("data", 0.2))  # It then moves with the other axis.
        change(panel)
        return made

    painter = Painter(first := figure(id))
    painter.paint(first)
    (canvas := FigureCanvasAgg(figure(change))).draw()
    plainly = np.asarray(canvas.buffer_rgba(), int)[..., :3]
    assert np.abs(np.asarray(painter.paint(figure(change))) - plainly).max() <= 3


def test_printed_text_stays_text_in_a_regression_table_and_beside_it():
    rule, header = "=" * 60, "coef  std err  z  P>|z|  [0.05  0.95]\n---"
    text = f"<a>\n{rule}\nR: <b>   N: 4\n{rule}\n{header}\n<i> x 1 2 3 4 5 6\n{rule}\nodd\n{rule}"
    shown = BeautifulSoup(printed(text), "html.parser")
    assert [cell.text for cell in shown.select("tbody :is(th, td)")] == ["<i> x", *"123456"]
    assert [side.text.split() for side in shown.select("dl")] == [["R", "<b>"], ["N", "4"]]
    assert [block.text.strip() for block in shown.select("pre")] == ["<a>", "odd"]
    short = text.replace(" x 1 2", "")
    assert BeautifulSoup(printed(short), "html.parser").pre.text == short


def test_an_authors_exercises_and_sliders_work_in_the_page(site, browser):
    tab = browser.new_page()
    with served(site) as address:
        tab.goto(address)
        expect(tab.locator("article")).to_contain_text("Sums for <gardeners>.")
        tab.goto(f"{address}/lessons/01_beans.html")
        for words, reply in {"Beans": "so is another", "Peas": "A <i>pod</i>. Yes."}.items():
            tab.get_by_role("checkbox", name=words).check()
            tab.locator(".options button").click()
            expect(tab.locator(".options .verdict")).to_contain_text(reply)
        for typed, reply in {"1 203": "Not <b>plus</b>.", "3,600.0": "Check passed"}.items():
            tab.get_by_label("Your number").fill(typed)
            tab.keyboard.press("Enter")
            expect(tab.locator(".number .verdict")).to_contain_text(reply)
        for title in ("<i>6</i> a row", "No chart for these values"):
            tab.get_by_role("slider", name="rows").press("ArrowLeft")
            expect(tab.locator(".sliders [role=status]")).to_contain_text(title)
        left, right = tab.locator(".sliders img").all()
        assert right.get_attribute("src").endswith("/1.png")
        assert left.evaluate(DROP_TO_NEXT) == 0
        tab.set_viewport_size({"width": 360, "height": 740})
        assert left.evaluate(DROP_TO_NEXT) > 100


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('Say why. Then `hint("a. b")` shows more. Go on.', "Say why. Go on."),
        ("- Which? Answer with a letter in quotes.", "- Which? "),
        (
            "Run the cell and steer it. Try `f(1)` in a new cell.",
            "Steer it. Try `f(1)` in the notebook.",
        ),
        ("```\nUse the setup cell.\n```\nUse the setup cell.", "```\nUse the setup cell.\n```\n"),
        ("Half of a\nsentence on the setup cell.", "Half of a\nsentence on the setup cell."),
    ],
)
def test_a_page_leaves_out_what_only_a_notebook_can_do(text, expected):
    assert for_a_reader(text) == expected


def test_a_course_with_an_address_gets_colab_and_kaggle_buttons(built, page):
    buttons = {link.text: link["href"] for link in page.select(".ways-to-run a")}
    assert buttons["Open in Colab"] == built.lessons[0].links["Colab"]
    assert buttons["Open in Kaggle"] == built.lessons[0].links["Kaggle"]


def test_an_authors_site_has_no_paths_and_a_glossary_only_if_asked(course, site):
    source = SOURCE.replace("Now draw", "A **pod** holds $n$ beans.\n#\n# Now draw")
    course.lessons[0].source.write_text(source, "utf-8")
    lessons = [Notebooks(course.lessons[0])]
    assert glossary_entries(course, lessons) == []
    folder_of(course.root, {"docs/glossary.md": ""})
    pages = [Page(lessons[0], Workings(), ["Pod"])]
    assert "01_beans.html#term-pod" in glossary_page(glossary_entries(course, lessons), pages)
    assert "Short paths" not in (site / "index.html").read_text("utf-8")
    assert not (site / "glossary.html").exists()


@pytest.mark.parametrize(
    ("needs", "expected"),
    [
        ({"01_a": "", "02_b": "", "03_c": "lesson 1", "04_goal": "lesson 3"}, "134"),
        ({"01_a": "", "02_b": "", "03_c": "", "04_goal": "lessons 1 to 3"}, "1234"),
        ({"01_a": "lesson 4", "04_goal": "lessons 1 and 4"}, "14"),
        ({"01_a": "", "04_goal": "lessons 1 and 2"}, ""),
        ({"01_a": ""}, ""),
    ],
)
def test_a_path_has_all_that_its_goals_build_on_or_is_left_out(needs, expected):
    pages = [
        SimpleNamespace(
            assignment=SimpleNamespace(name=name),
            markdown=f"*About 5 minutes. Builds on {earlier}.*" * bool(earlier),
        )
        for name, earlier in needs.items()
    ]
    steps = steps_of(LearningPath("", "", ("04_goal",)), pages)
    assert "".join(step.assignment.name[1] for step in steps) == expected


def test_text_stays_text(page):
    assert page.title.text == "Beans & [peas] - Garden Maths"
    assert "% of seeds that sprout" in page.article.text
    assert page.select_one("pre.result").text == "```\n<script>alert(1)</script>"
    assert page.select_one(".message").text == "Mind <b>this</b>."
    assert page.select_one("figure img")["alt"] == 'Chart: one "rising" line, with x < 2.'
    assert page.select_one("math mfrac").text == "ab"
    assert page.select_one("math mtext").text.split() == ["<i>wet</i>", "&", "warm"]
    assert [row.text for row in page.select("math mtr")] == ["a=1", "b=2"]
    assert page.article.select("script, b:not(.sliders b), i") == []


def test_a_solutions_chart_and_its_description_are_part_of_the_answer(page):
    given, drawn, _ = page.select("figure")
    assert not given.find_parent("details")
    assert "doubles each day" in drawn.find_parent("details", class_="answer").text
    assert page.article.text.count("doubles each day") == 1
    assert len(page.select("pre.result")) == 1


def test_a_chart_with_no_description_is_named(course):
    source = course.lessons[0].source
    source.write_text(SOURCE.replace("*Chart: one", "*One"), "utf-8")
    with pytest.raises(LabError, match=r"01_beans: the cell that starts 'plt.plot.*\*Chart:"):
        Page(Notebooks(course.lessons[0]), Workings())


def test_a_broken_formula_is_named(course, tmp_path):
    course.lessons[0].source.write_text(SOURCE.replace("{a}{b}", "{a}{"), "utf-8")
    with pytest.raises(LabError, match=r"01_beans.*not valid LaTeX: \\frac\{a\}\{"):
        build_reading_pages(
            course, [Notebooks(course.lessons[0])], [Workings()], tmp_path, tmp_path / "site"
        )


def test_a_lesson_edited_since_its_build_is_refused(course, tmp_path):
    course.lessons[0].source.write_text(SOURCE.replace("[1, 2])", "[2, 1])"), "utf-8")
    with pytest.raises(LabError, match=r"01_beans: .*Run regression-lab build"):
        build_site(course, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_course_of_exams_has_nothing_to_publish(course, tmp_path):
    course.lessons[0].module.write_text(CHECKS.replace("Lesson()", "Lesson(exam=True)"))
    with pytest.raises(LabError, match="no lesson to publish"):
        build_site(course, tmp_path / "out")


def test_a_missing_extra_is_named(course, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "furo", None)
    with pytest.raises(LabError, match=r'furo not installed.*pip install "\.\[site\]"'):
        build_site(course, tmp_path / "out")


def folder_of(path, files):
    for name, text in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_text(text, "utf-8")
    return path


def texts_in(folder):
    files = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in files}


@pytest.mark.parametrize("out", [".", "index.html"])
def test_out_must_not_hold_something_else(course, tmp_path, out):
    folder = folder_of(tmp_path / "mine", {"index.html": "my own page"})
    with pytest.raises(LabError, match="holds something else"):
        build_site(course, folder / out)
    assert texts_in(folder) == {"index.html": "my own page"}


def test_a_new_build_replaces_the_old_one_and_nothing_else(tmp_path):
    out = tmp_path / "out"
    OutputFolder(out).replace_with(folder_of(tmp_path / "1", {"a": "1", "lessons/gone": "1"}))
    folder_of(out, {"CNAME": "mine", "lessons/notes": "mine"})
    OutputFolder(out).replace_with(folder_of(tmp_path / "2", {"a": "2"}))
    kept = {"a": "2", "CNAME": "mine", "lessons/notes": "mine"}
    assert texts_in(out) == kept
    with pytest.raises(LabError, match="CNAME is not from the site"):
        OutputFolder(out).replace_with(folder_of(tmp_path / "3", {"a": "3", "CNAME": "3"}))
    assert texts_in(out) == kept


@given(st.text("`~ \n#<>{}:-a"))
def test_no_text_breaks_out_of_its_fence(text):
    [block] = MarkdownIt().parse(myst.fenced("text", text))
    assert block.content == f"{text}\n"


@given(st.text("*_`[]()<>&$#\\!;a1", min_size=1))
def test_a_literal_is_printed_as_it_stands(text):
    assert BeautifulSoup(MarkdownIt().render(myst.literal(text)), "html.parser").p.text == text
