"""Write the zip that Gradescope builds an autograder from."""

import importlib.metadata
import sys
from pathlib import Path

from checks.lesson import data_file, script_path
from regression_lab.errors import LabError
from regression_lab.files import write_if_changed, zip_of
from regression_lab.grading.grader import load_checks
from regression_lab.model.assignment import Assignment
from regression_lab.paths import CHECKS, PACKAGE, judging_files

# Held at the instructor's versions, so that Gradescope gives the scores that their machine gives.
PINNED = """
    ipython matplotlib msgspec numpy pandas psutil python-dateutil pyyaml scikit-learn scipy
    seaborn statsmodels
"""
SANDBOX = ("py-landlock>=0.1.1,<0.2", "pyseccomp>=0.1.2,<0.2")  # An instructor's Mac has neither.
# Gradescope unpacks the zip into /autograder/source, and copies run_autograder one level up.
OPENING = """\
#!/usr/bin/env bash
set -euo pipefail
root="$(cd "$(dirname "$0")" && pwd)"
root="${root%/source}"
"""
SETUP = """\
command -v uv >/dev/null || python3 -m pip install uv
uv venv --python {python} "$root/venv"
uv pip install --python "$root/venv" -r "$root/source/requirements.txt"
# Leave compiled code and matplotlib's list of fonts in the image, so that no submission waits.
"$root/venv/bin/python" -c "import IPython, seaborn, statsmodels.api, sklearn.linear_model"
"""
RUN = """\
cd "$root/source"
exec "$root/venv/bin/python" -m regression_lab.interop.gradescope.autograder "$root" {options}
"""


def write_autograder(
    assignment: Assignment, out: Path | None, sandbox: bool, libraries: list[str]
) -> None:
    out = out or Path("autograder.zip")
    if not assignment.solution.exists():
        raise LabError(f"{assignment.name} is not built yet. Run regression-lab build.")
    if out.suffix.lower() != ".zip":
        raise LabError(f"The autograder is a zip, so {out} must end in .zip.")
    lesson = load_checks(assignment)
    code = judging_files()
    code += [path for path in PACKAGE.rglob("*.py") if "bundled" not in path.parts[-3:]]
    pins = [_pinned(name) for name in (*PINNED.split(), *libraries)]
    script = assignment.script
    members: dict[str, str | bytes] = {
        **{path.relative_to(CHECKS.parent).as_posix(): path.read_bytes() for path in code},
        **{
            f"data/{name}": data_file(lesson.root, name).read_bytes()
            for name in (*lesson.data, *lesson.hidden_data)
        },
        f"checks/lessons/{assignment.module.name}": assignment.module.read_bytes(),
        script_path(assignment.module_name): script.read_bytes() if script.exists() else "{}",
        f"solutions/{assignment.source.name}": assignment.source.read_bytes(),
        f"solutions/{assignment.solution.name}": assignment.solution.read_bytes(),
        "requirements.txt": "\n".join([*pins, *SANDBOX, ""]),
        "setup.sh": OPENING + SETUP.format(python="{}.{}".format(*sys.version_info)),
        "run_autograder": OPENING + RUN.format(options="" if sandbox else "--no-sandbox"),
    }
    write_if_changed(out, zip_of(members, programs=("setup.sh", "run_autograder")))
    points = sum(exercise.points for exercise in lesson.exercises.values())
    print(f"Wrote {out}. On Gradescope, set the autograder's points to {points:g}.")


def _pinned(name: str) -> str:
    try:
        found = importlib.metadata.distribution(name)
    except (importlib.metadata.PackageNotFoundError, ValueError) as error:
        raise LabError(f"{name!r} is not installed here. Install it first.") from error
    return f"{found.name}=={found.version}"
