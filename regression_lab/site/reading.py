"""The reading pages: write the lessons as MyST, and let Sphinx make a site of them."""

from pathlib import Path

from regression_lab.build.notebooks import Notebooks
from regression_lab.files import write_if_changed
from regression_lab.model.course import Course
from regression_lab.site import myst
from regression_lab.site.glossary import glossary_entries, glossary_page
from regression_lab.site.home import about, home_page
from regression_lab.site.lite import notebook_address
from regression_lab.site.page import Page
from regression_lab.site.practice import DOWNLOAD, practice_card, practice_notebook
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

    def offer(top: str) -> str:
        card = practice and myst.raw(practice_card(top, notebook_address(practice)))
        return myst.unsearched([card]) if card else ""

    facts = about(course)
    sources = {page.path: f"{page.markdown}\n{offer('../')}\n" for page in pages}
    sources["index"] = home_page(facts, pages, bool(entries), offer(""))
    if entries:
        sources["glossary"] = glossary_page(entries, pages)
    for path, markdown in sources.items():
        write_if_changed(scratch / "source" / f"{path}.md", markdown)
    for page in pages:
        for path, content in page.assets.items():
            write_if_changed(site / path, content)
    if practice:
        write_if_changed(site / DOWNLOAD, practice.read_bytes())
    options = ["--quiet", "--fail-on-warning", "--conf-dir", str(THEME), "--doctree-dir", "trees"]
    run_tool("sphinx", *options, f"--define=project={facts.title}", "source", site, folder=scratch)
