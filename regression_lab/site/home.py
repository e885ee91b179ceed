"""The home page: what the course is and for whom, a piece of it to try, and its lessons."""

import re
import tomllib
from typing import NamedTuple
from urllib.parse import quote

from regression_lab.errors import LabError
from regression_lab.model.course import Course
from regression_lab.site import myst
from regression_lab.site.page import Page
from regression_lab.site.paths import PATHS, steps_of

WAYS = """\
## Two ways to learn

- **On these pages**, on a phone too. Pick an option or type a number, and you are told at once \
whether it is right. An exercise that asks for code has hints and a worked answer here, \
and is checked in the notebook.
- **In a notebook**, to write the code yourself. **Run in your browser**, at the top of each \
lesson, needs no account and installs nothing. Your work is kept in that browser only: for a copy, \
choose **File**, then **Download**."""
CHOICE = "Take all the lessons in order, or follow a path. A path skips nothing that it needs."
LOOK_UP = "The [glossary](glossary.md) has the terms that the lessons define."
# A chart taken out of its lesson has to be told afresh. Any other gets its lesson's summary.
STORIES = {
    "01_regression_intuition": "Each dot is the number of tickets that a help desk got on one "
    "day, and the line is your forecast. The *intercept* is the forecast for a weekday, and the "
    "*slope* is added at the weekend. The *MSE* scores your misses: how low can you get it?"
}
MINUTES = re.compile(r"\*(About \d+ minutes)")


class About(NamedTuple):
    title: str
    text: str  # Markdown


def about(course: Course) -> About:
    file = course.root / "pyproject.toml"
    settings = tomllib.loads(file.read_text("utf-8")) if file.exists() else {}
    project, ours = settings.get("project", {}), settings.get("tool", {}).get("regression-lab", {})
    words = re.split(r"[-_]+", project.get("name", course.root.name))
    text = ours.get("about", myst.literal(project.get("description", "")))
    if not isinstance(text, str):
        raise LabError(f"about in {file} must be a text in quotes.")
    return About(" ".join(word[:1].upper() + word[1:] for word in words), text)


def home_page(course: About, pages: list[Page], menu: list[str], practice: str) -> str:
    exercises = sum(len(page.lesson.exercises) for page in pages)
    size = f"{_counted(len(pages), 'lesson')}, with {_counted(exercises, 'checked exercise')}."
    first = f'<a class="primary" href="{quote(pages[0].path)}.html">Start the first lesson</a>'
    start = f'<p>{first} <a href="#lessons">See the lessons</a></p><p>{size}</p>'
    blocks = [
        f"# {myst.literal(course.title)}",
        course.text or pages[0].summary,
        myst.raw(f'<div class="ways-to-run">{start}</div>'),
        *_samples(pages),
        WAYS,
        LOOK_UP * ("glossary" in menu),
        "## Lessons",
        *map(_card, pages),
        practice,
        *_paths(pages),
        myst.fenced("{toctree}", "\n".join([":hidden:", "", *menu])),
    ]
    return "\n\n".join(blocks) + "\n"


def _samples(pages: list[Page]) -> list[str]:
    blocks = []
    if page := next((page for page in pages if "sliders" in page.samples), None):
        story = STORIES.get(page.assignment.name, page.summary)
        blocks += [f"Move a slider in this chart from {_link(page)}.", story]
        blocks += page.samples["sliders"]
    if page := next((page for page in pages if "number" in page.samples), None):
        blocks += [f"Answer a question from {_link(page)}. Try a wrong number too."]
        blocks += page.samples["number"]
    return ["## Try it", myst.unsearched(blocks)] if blocks else []


def _card(page: Page) -> str:
    facts = [*MINUTES.findall(page.markdown)[:1], _counted(len(page.lesson.exercises), "exercise")]
    small_print = myst.raw(f'<p class="how">{" · ".join(facts)}</p>')
    return myst.within(
        '<div class="lesson-card">', [_link(page), page.summary, small_print], "</div>"
    )


def _paths(pages: list[Page]) -> list[str]:
    cards = [
        myst.within(
            '<div class="lesson-card">',
            [path.name, path.purpose, "\n".join(f"- {_link(step)}" for step in steps)],
            "</div>",
        )
        for path in PATHS
        if (steps := steps_of(path, pages))
    ]
    side_by_side = myst.within('<div class="paths">', cards, "</div>")
    return ["## Short paths", CHOICE, side_by_side] if cards else []


def _link(page: Page) -> str:
    return f"[{page.title}]({quote(page.path)}.md)"


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
