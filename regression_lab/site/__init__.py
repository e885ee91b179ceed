"""Build the course website: a page for each lesson, and JupyterLite to run its notebook."""

import importlib.util
import tempfile
from pathlib import Path

from regression_lab.build.notebooks import Notebooks
from regression_lab.errors import LabError
from regression_lab.model.course import Course
from regression_lab.site.lite import build_lite
from regression_lab.site.output import OutputFolder
from regression_lab.site.practice import practice_notebook
from regression_lab.site.reading import build_reading_pages
from regression_lab.site.workings import workings_of

SITE_EXTRA = [
    "furo",
    "jupyterlite_core",
    "jupyterlite_pyodide_kernel",
    "latex2mathml",
    "myst_parser",
    "sphinx",
    "sphinx_copybutton",
]


def build_site(course: Course, out: Path) -> None:
    if missing := [name for name in SITE_EXTRA if not importlib.util.find_spec(name)]:
        raise LabError(
            f"The website needs the site extra ({', '.join(missing)} not installed). "
            'In a clone of Regression Lab, run: pip install ".[site]"'
        )
    folder = OutputFolder(out)
    lessons = _public_lessons(course)
    workings = workings_of([each.assignment for each in lessons])
    with tempfile.TemporaryDirectory() as scratch:
        staged = Path(scratch, "site")
        build_reading_pages(course, lessons, workings, Path(scratch, "sphinx"), staged)
        build_lite(lessons, practice_notebook(course), Path(scratch, "lite"), staged)
        folder.replace_with(staged)
    print(f"The site is in {out}. To see it, run this in that folder: python -m http.server")


def _public_lessons(course: Course) -> list[Notebooks]:
    lessons = []
    for assignment in course.lessons:
        if not (lesson := assignment.load()).is_public:
            print(f"{assignment.name}: {'an exam' if lesson.exam else 'homework'}, so left out")
            continue
        try:
            notebooks = Notebooks(assignment)
            if notebooks.stale_files():
                raise LabError("Its notebooks differ from the sources. Run regression-lab build.")
        except LabError as error:
            raise LabError(f"{assignment.name}: {error}") from error
        lessons.append(notebooks)
    if not lessons:
        raise LabError(f"{course.root} has no lesson to publish.")
    return lessons
