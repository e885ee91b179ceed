"""A course's practice notebook, which stands alone: it has no solution and no page."""

from pathlib import Path

from regression_lab.model.course import PRACTICE, Course

DOWNLOAD = f"notebooks/{PRACTICE}.ipynb"


def practice_notebook(course: Course) -> Path | None:
    is_a_lesson = any(lesson.name.casefold() == PRACTICE for lesson in course.lessons)
    return course.practice if course.practice.is_file() and not is_a_lesson else None


def practice_card(top: str, in_browser: str) -> str:
    """`top` leads from the page to the site's top folder."""
    return (
        '<div class="lesson-card practice"><p>Practice</p>'
        "<p>Test yourself with the course's practice notebook.</p>"
        f'<div class="ways-to-run"><p><a href="{top}{in_browser}">Practise in your browser</a> '
        f'<a href="{top}{DOWNLOAD}" download>Download the practice notebook</a></p></div></div>'
    )
