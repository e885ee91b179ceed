"""A course's practice notebook, which stands alone: it has no solution and no page."""

from pathlib import Path

from regression_lab.model.course import Course

NAME = "practice"
DOWNLOAD = f"notebooks/{NAME}.ipynb"


def practice_notebook(course: Course) -> Path | None:
    is_a_lesson = any(lesson.name.casefold() == NAME for lesson in course.lessons)
    return (
        course.root / DOWNLOAD if (course.root / DOWNLOAD).is_file() and not is_a_lesson else None
    )


def practice_card(top: str, in_browser: str) -> str:
    """`top` leads from the page to the site's top folder."""
    return (
        '<div class="lesson-card practice"><p>Practice</p>'
        "<p>Test yourself with the course's practice notebook.</p>"
        f'<div class="ways-to-run"><p><a href="{top}{in_browser}">Practise in your browser</a> '
        f'<a href="{top}{DOWNLOAD}" download>Download the practice notebook</a></p></div></div>'
    )
