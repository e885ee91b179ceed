"""The command line. Each command imports its own code, so that --help answers at once."""

import argparse
import importlib
import io
import re
import sqlite3
import sys
from pathlib import Path

from regression_lab.commands.lab_options import split_options
from regression_lab.errors import LabError
from regression_lab.model.options import CELL_SECONDS, CORES
from regression_lab.startup import prepare_for_imports, work_unseen


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _percent(text: str) -> float:
    if not re.fullmatch(r"(100|\d\d?(\.\d+)?)%?", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a percentage from 0 to 100")
    return float(text.rstrip("%"))


class _Version(argparse.Action):
    """Looked up only when asked for, since that import would slow every command."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        print(importlib.import_module("importlib.metadata").version("regression-lab"))
        parser.exit()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="regression-lab", description="Lessons on linear regression, and their grader."
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(required=True, metavar="COMMAND", dest="command")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    opening = command("open", "Open your own copy of a lesson in JupyterLab.")
    opening.add_argument("lesson", nargs="?", help="its name or number, or practice")
    opening.add_argument("--work", type=Path, metavar="DIR", help="where your copies live")
    # For run.py, whose work/ must be the same from every folder.
    opening.add_argument("--beside-course", action="store_true", help=argparse.SUPPRESS)

    grade = command("grade", "Grade notebooks, folders or zips.")
    grade.add_argument("paths", type=Path, nargs="*", metavar="PATH")
    grade.add_argument("--out", type=Path, required=True, metavar="DIR", help="the grading folder")
    grade.add_argument("--roster", type=Path, metavar="CSV", help="to list who is missing")
    grade.add_argument(
        "--jobs", type=_positive, default=CORES, metavar="N", help="default: one a core"
    )
    grade.add_argument(
        "--cell-seconds",
        type=_positive,
        metavar="N",
        help=f"CPU time of a cell (at first {CELL_SECONDS}); a notebook gets six times that",
    )

    grade.add_argument("--due", metavar="WHEN", help='as in "2027-01-15 23:59 Europe/Madrid"')
    grade.add_argument(
        "--late-penalty", type=_percent, metavar="PERCENT", help="of the points, each started day"
    )
    grade.add_argument("--lesson", help="whose deadline it is, if that is not clear")

    mark = command("mark", "Mark by question, and settle what is flagged, in your browser.")
    mark.add_argument("graded", type=Path, metavar="DIR", help="the grading folder")
    mark.add_argument("--name", help="yours, to keep with your marks (default: your login)")
    mark.add_argument("--port", type=int, metavar="N", help="default: 8747, or the next free one")
    mark.add_argument("--no-browser", action="store_true", help="only print the address")
    instead = mark.add_mutually_exclusive_group()
    instead.add_argument("--merge", type=Path, metavar="COPY", help="take in another's marks")
    instead.add_argument("--formgrader", action="store_true", help="open nbgrader's page instead")

    decide = command("decide", "Settle which file counts, or whose it is.")
    decide.add_argument("graded", type=Path, metavar="DIR", help="the grading folder")
    for option, meaning in (("--accept", "count this file"), ("--dismiss", "never count it")):
        decide.add_argument(
            option, nargs="+", action="extend", default=[], metavar="ID", help=meaning
        )
    decide.add_argument(
        "--give", nargs=2, action="append", default=[], metavar=("ID", "STUDENT"), help="say whose"
    )
    decide.add_argument("--release", metavar="LESSON", help="give this exam's feedback in full")

    export = command("export", "Write grades and feedback for an LMS, or a Gradescope autograder.")
    export.add_argument("graded", type=Path, nargs="?", metavar="DIR", help="the grading folder")
    export.add_argument("sheet", type=Path, nargs="?", metavar="SHEET", help="the LMS's CSV")
    export.add_argument("--lesson", help="which lesson, if DIR holds several")
    export.add_argument("--column", help="which column, if the sheet has several")
    export.add_argument("--gradescope", metavar="LESSON", help="write this lesson's autograder")
    export.add_argument(
        "--library", action="append", default=[], metavar="NAME", help="one more for Gradescope"
    )
    export.add_argument(
        "--out", type=Path, metavar="FILE", help="default: SHEET-filled.csv or autograder.zip"
    )

    new = command("new", "Start a lesson of your own.")
    assign = command("assign", "Make homework in which each student has their own numbers.")
    for each in (new, assign):
        each.add_argument("folder", type=Path, metavar="DIR", help="your course, made if need be")
        each.add_argument("--exam", action="store_true", help="ship no answers, hints or verdicts")
    new.add_argument("name", nargs="?", help="the lesson's name (default: the folder's)")
    assign.add_argument("name", help="the homework's name, as in week_3")
    assign.add_argument(
        "--topics", nargs="+", default=[], metavar="A,B", help="or lessons' numbers (default: all)"
    )
    assign.add_argument("--questions", type=_positive, metavar="N", help="default: up to 10")

    build = command("build", "Make the learner notebooks and the executed solutions.")
    build.add_argument("lessons", nargs="*", metavar="LESSON", help="default: all")
    build.add_argument("--check", action="store_true", help="write nothing, and fail on drift")

    site = command("site", "Build the course website.")
    site.add_argument("--out", type=Path, required=True, metavar="DIR")

    opening.epilog = "Other options, such as --no-browser or --port 8899, go to JupyterLab."
    for each in (grade, export):
        each.add_argument("--no-sandbox", action="store_true", help="run students' code unconfined")
    for each in (opening, grade, mark, decide, export, build, site):
        each.add_argument("--course", type=Path, metavar="DIR", help="your own lessons' folder")
    return parser


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    opens_lab = arguments[:1] == ["open"] or "--formgrader" in arguments
    ours, for_lab = split_options(arguments) if opens_lab else (arguments, [])
    options = _parser().parse_args(ours)
    options.for_lab = for_lab
    if isinstance(sys.stdout, io.TextIOWrapper):  # A name that the console cannot show is no error.
        sys.stdout.reconfigure(errors="backslashreplace")
    prepare_for_imports()
    if not opens_lab:
        work_unseen()
    try:
        if options.command == "grade" and options.paths and not options.out.exists():
            # Before this process loads its own libraries, so that the other core is not idle.
            importlib.import_module("regression_lab.runner.forking").warm_up()
        importlib.import_module(f"regression_lab.commands.{options.command}").run(options)
    except (LabError, OSError, sqlite3.Error) as error:
        sys.exit(f"regression-lab: {error}")
    except UnicodeEncodeError as error:
        sys.exit(f"regression-lab: {error.object!a} cannot be written here. Set PYTHONUTF8=1.")
