"""Grade the one submission in Gradescope's folders."""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from regression_lab.errors import LabError
from regression_lab.files import write_if_changed
from regression_lab.grading.grader import grade_notebooks
from regression_lab.intake.collect import Collector
from regression_lab.intake.identify import read_file
from regression_lab.intake.lms import claim
from regression_lab.model.attempt import Download, Reading
from regression_lab.model.course import Course
from regression_lab.model.options import Options
from regression_lab.model.person import Identity
from regression_lab.model.run import Score
from regression_lab.records.choosing import Candidate, best_of_one_download
from regression_lab.records.purposes import Purpose
from regression_lab.runner.confinement import require_sandbox
from regression_lab.startup import work_unseen


def results(root: Path, sandbox: bool) -> dict[str, Any]:
    (assignment,) = Course.built_in().built_lessons.values()
    with tempfile.TemporaryDirectory() as scratch:
        files = Collector(Path(scratch), ignore=root / "results").collect(root / "submission")
        contents = {file.digest: file.path.read_bytes() for file in files if file.digest}
    readings = {digest: read_file(content, [assignment]) for digest, content in contents.items()}
    attempts = tuple(claim(file, 0, Identity("student")).attempt for file in files)
    purpose = Purpose(Download("", "", "", "", attempts), readings)
    sent = [
        Candidate(each, purpose, readings.get(each.file, Reading()), assignment.name)
        for each in sorted(attempts, key=lambda each: not each.is_named_as_notebook)
    ]
    if not (readable := [each for each in sent if each.reading.answers]):
        return _not_graded((sent[0].fault if sent else "") or "there is no notebook")
    choice = best_of_one_download(readable)
    options = Options(jobs=1, sandbox=sandbox, secrets=[root / "submission", root / "results"])
    ((_, result),) = grade_notebooks(
        assignment, [("", contents[choice.winner.attempt.file])], options
    )
    if result.fault:
        return _not_graded(result.fault)
    # Students may submit again and again, so an exam's verdicts wait until grades are published.
    visibility = "after_published" if assignment.load().exam else "visible"
    tests = [_test(score) for score in result.scores if score.exercise in assignment.starters]
    return {
        "output": "\n".join([*choice.notes, *choice.doubts, *result.notes]),
        "output_format": "text",
        "visibility": visibility,
        "tests": [{**test, "visibility": visibility} for test in tests],
    }


def _not_graded(cause: str) -> dict[str, Any]:
    """Gradescope needs a score, but the student sees this at once and can submit again."""
    text = f"Nothing was graded, because {cause}. Please submit the notebook (.ipynb)."
    return {"score": 0, "output": text, "output_format": "text"}


def _test(score: Score) -> dict[str, Any]:
    doubt = f"\nAsk your instructor to review this. {score.doubt}" if score.doubt else ""
    return {
        "name": score.exercise,
        "score": score.automatic,
        "max_score": score.max_score,
        "output": score.message + doubt,
        "output_format": "text",
    }


def main(root: Path, sandbox: bool) -> None:
    work_unseen()
    try:
        if sandbox:
            require_sandbox()
        found = results(root, sandbox)
    except LabError as error:
        # With no results file, Gradescope reports a failed autograder instead of a score of 0.
        sys.exit(str(error))
    write_if_changed(root / "results" / "results.json", json.dumps(found, indent=1))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sandbox="--no-sandbox" not in sys.argv)
