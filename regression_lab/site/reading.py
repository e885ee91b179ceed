"""The reading pages: write the lessons as MyST, and let Sphinx make a site of them."""

from pathlib import Path

from regression_lab.build.notebooks import Notebooks
from regression_lab.files import write_if_changed
from regression_lab.model.course import PRACTICE, Course
from regression_lab.site.charts import TOP
from regression_lab.site.glossary import glossary_entries, glossary_page
from regression_lab.site.home import about, home_page
from regression_lab.site.page import Page
from regression_lab.site.practice import DOWNLOAD, practice_card, practice_notebook, practice_page
from regression_lab.site.tools import run_tool
from regression_lab.site.workings import Workings

THEME = Path(__file__).with_name("theme")


def build_reading_pages(
    course: Course, lessons: list[Notebooks], workings: list[Workings], scratch: Path, site: Path
) -> None:
    entries, practice = glossary_entries(course, lessons), practice_notebook(course)
    pages = [
        Page(lesson, worked, [each.term for each in entries if each.lesson == lesson.assignment])
        for lesson, worked in zip(lessons, workings, strict=True)
    ]
    facts, card = about(course), practice_card(practice) if practice else ""
    sources = {page.path: f"{page.markdown}\n{card}\n" for page in pages}
    if practice:
        sources[PRACTICE] = practice_page(practice)
        write_if_changed(site / DOWNLOAD, practice.read_bytes())
    if entries:
        sources["glossary"] = glossary_page(entries, pages)
    sources["index"] = home_page(facts, pages, list(sources), card)
    for path, markdown in sources.items():
        top = "../" * path.count("/")
        write_if_changed(scratch / "source" / f"{path}.md", markdown.replace(TOP, top))
    for page in pages:
        for path, content in page.assets.items():
            write_if_changed(site / path, content)
    options = ["--quiet", "--fail-on-warning", "--conf-dir", str(THEME), "--doctree-dir", "trees"]
    run_tool("sphinx", *options, f"--define=project={facts.title}", "source", site, folder=scratch)
