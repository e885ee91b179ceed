"""Make sure that students' code will be confined, or say how it can be."""

import sys

from regression_lab.errors import LabError
from regression_lab.runner import launch
from regression_lab.runner.messages import Code
from regression_lab.runner.supervise import Outcome, supervise

WSL = "wsl --install"
CONTAINER = (
    'docker run --rm -it --network host -v "$PWD:/lab" -v regression-lab:/lab/.venv -w /lab '
    "python:3.13 python run.py grade submissions.zip --out graded"
)
ROUTES = {
    "win32": f"To confine it, grade in WSL2. Run\n  {WSL}\nThen, in the Ubuntu that this adds, "
    "clone the project into your home folder (not under /mnt/c) and grade there.",
    "darwin": "To confine it, grade in a container. With Docker running, and the hand-ins in a "
    f"clone of the project, run there\n  {CONTAINER}",
}
ON_LINUX = "To confine it, grade on Linux 5.13 or later, with Landlock on and libseccomp installed."

FORBIDDEN = {
    "read a file outside its folder": "open({bait!r}, 'rb').close()",
    "write to a file outside its folder": "open({bait!r}, 'ab').close()",
    "make a socket": "socket.socket().close()",
    "start a process": "os.fork() or os._exit(0)",
}
# A file system that Landlock does not know can refuse these, which would fail right answers.
NEEDED = {
    "use its own folder": "open('own', 'w+b').close()",
    "read the libraries": "open(numpy.__file__, 'rb').close()",
}
PROBE = """\
import numpy, os, socket
for attempt in {attempts!r}:
    try:
        eval(attempt)
        print("allowed")
    except PermissionError:
        print("denied")
    except OSError:
        print("failed")
"""
PROBE_SECONDS = 30


def require_sandbox() -> None:
    try:
        if not launch.CAN_FORK:
            raise OSError("it needs Linux")
        import py_landlock
        import pyseccomp  # noqa: F401 (raises if libseccomp is missing)

        py_landlock.get_abi_version()
    except Exception as error:
        raise _refusal(f"Students' code cannot be confined on this system ({error}).") from error


def prove_sandbox(launcher: launch.Launcher) -> None:
    """Run a probe just as a hand-in is run, and stop unless the sandbox holds it."""
    bait = launcher.home / "bait"
    bait.touch()
    attempts = FORBIDDEN | NEEDED
    source = PROBE.format(attempts=[code.format(bait=str(bait)) for code in attempts.values()])
    outcome = Outcome()
    supervise([(Code(source, show=True), outcome)], launcher, PROBE_SECONDS)
    printed = [output.text for output in outcome.report.outputs if output.kind == "text"]
    results = dict(zip(attempts, "".join(printed).split(), strict=False))
    if len(results) < len(attempts):
        faults = ["did not finish"]
    else:
        faults = [f"was not forbidden to {name}" for name in FORBIDDEN if results[name] != "denied"]
        faults += [f"could not {name}" for name in NEEDED if results[name] != "allowed"]
    if faults:
        raise _refusal(
            "Students' code cannot be confined on this system, so none was run. The grader's "
            f"probe of the sandbox {', and '.join(faults)}."
        )


def _refusal(cause: str) -> LabError:
    return LabError(
        f"{cause}\n{ROUTES.get(sys.platform, ON_LINUX)}\n"
        "Or grade with --no-sandbox, to let that code run with all of your account's rights."
    )
