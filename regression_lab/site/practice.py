"""A course's practice notebook, which has no solution: its page only says what it is."""

from itertools import filterfalse
from pathlib import Path

from markdown_it import MarkdownIt

from regression_lab.errors import LabError
from regression_lab.model.assignment import TITLE
from regression_lab.model.course import PRACTICE, Course
from regression_lab.notebook.document import read_notebook
from regression_lab.site import myst
from regression_lab.site.charts import TOP
from regression_lab.site.lite import notebook_address
from regression_lab.site.prose import NEEDS_A_KERNEL

DOWNLOAD = f"notebooks/{PRACTICE}.ipynb"
INVITATION = "<p>Test yourself with the course's practice notebook.</p>"


def practice_notebook(course: Course) -> Path | None:
    is_a_lesson = any(lesson.name.casefold() == PRACTICE for lesson in course.lessons)
    return course.practice if course.practice.is_file() and not is_a_lesson else None


def practice_page(notebook: Path) -> str:
    """The notebook's opening words are HTML, since a link in them must not stop the build."""
    try:
        first = read_notebook(notebook)["cells"][:1]
    except (ValueError, LookupError, TypeError) as error:
        raise LabError(f"{notebook} is not a notebook: {error!r}.") from error
    opening = "".join(cell["source"] for cell in first if cell["cell_type"] == "markdown")
    kept = filterfalse(NEEDS_A_KERNEL.search, TITLE.sub("", opening).split("\n\n"))
    words = MarkdownIt().render("\n\n".join(kept)) or INVITATION
    return f"# Practice\n\n{myst.raw(words + _buttons(notebook))}\n"


def practice_card(notebook: Path) -> str:
    content = f"<p>Practice</p>{INVITATION}{_buttons(notebook)}"
    return myst.unsearched([myst.raw(f'<div class="lesson-card practice">{content}</div>')])


def _buttons(notebook: Path) -> str:
    return (
        f'<div class="ways-to-run"><p><a class="primary" href="{TOP}{notebook_address(notebook)}">'
        f'Practise in your browser</a> <a href="{TOP}{DOWNLOAD}" download>'
        "Download the practice notebook</a></p></div>"
    )
