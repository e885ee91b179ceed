"""The glossary as a page, whose entries link to the sentences that define them."""

import html
from urllib.parse import quote

from regression_lab.build.glossary import INTRODUCTION, Entry, by_letter, entries_of, glossary_file
from regression_lab.build.notebooks import Notebooks
from regression_lab.model.course import Course
from regression_lab.site.page import Page

# The search page shows its entries above all other results, so it is not one of them.
UNSEARCHED = "---\nnosearch: true\n---"


def glossary_entries(course: Course, lessons: list[Notebooks]) -> list[Entry]:
    """None for a course that keeps no glossary, since its bold may be mere emphasis."""
    # Our installed copy has no docs/.
    if not (glossary_file(course).is_file() or course == Course.built_in()):
        return []
    return entries_of([(each.assignment, each.parts) for each in lessons])


def glossary_page(entries: list[Entry], pages: list[Page]) -> str:
    page_of = {page.assignment.name: page for page in pages}
    letters = {letter: list(group) for letter, group in by_letter(entries)}
    index = " ".join(f"[{letter}](#{letter.lower()})" for letter in letters)
    blocks = [UNSEARCHED, "# Glossary", INTRODUCTION, f'<div class="letters">\n\n{index}\n\n</div>']
    for letter, group in letters.items():
        blocks += [f"## {letter}", *(_entry(each, page_of[each.lesson.name]) for each in group)]
    return "\n\n".join(blocks) + "\n"


def _entry(entry: Entry, page: Page) -> str:
    anchor = page.anchors.get(entry.term, "")
    # A plain link, unlike a reference, cannot stop the build.
    address = f"{quote(page.path)}.html" + f"#{anchor}" * bool(anchor)
    label = f"{entry.source}: {entry.section}" if entry.section else entry.source
    link = f'<a class="defined-in" href="{html.escape(address)}">{label}</a>'
    return f"**{entry.term}**\\\n{entry.sentence}\\\n{link}"
