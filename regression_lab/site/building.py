"""Build the whole site in a scratch folder, and only then put it in place."""

import importlib.util
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from regression_lab.build.notebooks import Notebooks
from regression_lab.errors import LabError
from regression_lab.model.course import Course
from regression_lab.site import kept
from regression_lab.site.lite import build_lite
from regression_lab.site.output import OutputFolder
from regression_lab.site.practice import practice_notebook
from regression_lab.site.reading import build_reading_pages
from regression_lab.site.workings import Workings, workings_of

SITE_EXTRA = [
    "furo",
    "jupyterlite_core",
    "jupyterlite_pyodide_kernel",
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
    with tempfile.TemporaryDirectory() as temporary, ThreadPoolExecutor() as meanwhile:
        scratch, staged = Path(temporary), Path(temporary, "site")
        practice = practice_notebook(course)
        lite = meanwhile.submit(build_lite, lessons, practice, scratch / "lite", staged)
        workings = _workings(lessons, out, staged)
        build_reading_pages(course, lessons, workings, scratch / "sphinx", staged)
        lite.result()
        folder.replace_with(staged)
    print(f"The site is in {out}. To see it, run this in that folder: python -m http.server")


def _workings(lessons: list[Notebooks], old_site: Path, new_site: Path) -> list[Workings]:
    records = {each.assignment: kept.record_of(each.assignment) for each in lessons}
    found = {lesson: kept.recall(old_site, record) for lesson, record in records.items()}
    changed = [lesson for lesson in records if not found[lesson]]
    print(f"Lessons to run: {len(changed)} of {len(lessons)}.", flush=True)
    fresh = iter(workings_of(changed))
    workings = [each or next(fresh) for each in found.values()]
    for each, record in zip(workings, records.values(), strict=True):
        kept.keep(each, new_site, record)
    return workings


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
