"""The command line. Each command imports its own code, so that --help answers at once."""

import argparse
import sys
from pathlib import Path

from regression_lab.course import Course
from regression_lab.errors import LabError


def _open(options: argparse.Namespace) -> None:
    from regression_lab.opening import open_lesson

    sys.exit(open_lesson(Course.find(options.course), options.lesson, options.work, options.rest))


def _build(options: argparse.Namespace) -> None:
    from regression_lab.build import build

    course = Course.find(options.course)
    build([course.lesson(name) for name in options.lessons] or course.lessons, options.check)


def _site(options: argparse.Namespace) -> None:
    from regression_lab.site import build_site

    build_site(Course.find(options.course), options.out)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="regression-lab", description="Lessons on linear regression, and their grader."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: object, summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        added.set_defaults(run=run)
        return added

    opening = command("open", _open, "Open your own copy of a lesson in JupyterLab.")
    opening.add_argument("lesson", nargs="?", help="its name or number (default: the first)")
    opening.add_argument(
        "--work", type=Path, default=Path("work"), metavar="DIR", help="where your copies live"
    )
    opening.epilog = "Other options, such as --no-browser or --port=8899, go to JupyterLab."

    build = command("build", _build, "Make the learner notebooks and the executed solutions.")
    build.add_argument("lessons", nargs="*", metavar="LESSON", help="default: all")
    build.add_argument("--check", action="store_true", help="write nothing, and fail on drift")

    site = command("site", _site, "Build the course website.")
    site.add_argument("--out", type=Path, required=True, metavar="DIR")

    for each in (opening, build, site):
        each.add_argument("--course", type=Path, metavar="DIR", help="your own lessons' folder")
    return parser


def main(arguments: list[str] | None = None) -> None:
    parser = _parser()
    options, options_for_lab = parser.parse_known_args(arguments)
    if options_for_lab and options.run is not _open:
        parser.error(f"unrecognized arguments: {' '.join(options_for_lab)}")
    options.rest = options_for_lab
    try:
        options.run(options)
    except (LabError, OSError) as error:
        sys.exit(f"regression-lab: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
