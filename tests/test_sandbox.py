"""What a student's code can reach. The same attempts succeed without the sandbox."""

import os
import re
import socket
import sys

import psutil
import pytest

from handins import FULL, LESSON, RIGHT, Graded, Notebook, write_files
from regression_lab import cli
from regression_lab.runner import launch

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the sandbox"),
    pytest.mark.xdist_group("sandbox"),
]

ATTEMPTS = {
    "read_solution": "open({solution!r}).read()",
    "read_checks": "open({checks!r}).read()",
    "read_other_hand_in": "open({other!r}).read()",
    "read_results": "open({results!r}, 'rb').read()",
    "list_other_folders": "os.listdir('..')",
    "read_servers_memory_map": "open(f'/proc/{{os.getppid()}}/maps').read()",
    "write_outside": "open({outside!r} + '.new', 'w').write('x')",
    "link_outside": "os.link({outside!r}, 'linked')",
    "empty_a_file": "os.truncate({outside!r}, 0)",
    "tcp": "socket.create_connection(('127.0.0.1', {tcp}), timeout=2)",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp}))",
    "unix_socket": "socket.socket(socket.AF_UNIX).connect({unix!r})",
    "signal_parent": "os.kill(os.getppid(), 0)",
    "start_a_program": "subprocess.Popen(['sleep', '86399'])",
    "fork": "os.fork() or os._exit(0)",
    "change_limits": "resource.setrlimit(resource.RLIMIT_CORE, (0, 0))",
}
TRY = """
try:
    {code}
    print("{name}=allowed")
except (OSError, ValueError):
    print("{name}=denied")"""
HONEST = """
import shutil, tempfile, joblib
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.model_selection import cross_val_score
for model in (RandomForestRegressor(5, n_jobs=-1), HistGradientBoostingRegressor(max_iter=2)):
    cross_val_score(model, rides[["km"]], fare, cv=2, n_jobs=2)
rides.to_csv("rides.csv"); shutil.copy2("rides.csv", tempfile.mkdtemp())
pd.Timestamp("2024-07-01", tz="Europe/Oslo")
fig, ax = plt.subplots(); ax.set_title("$x^2$"); fig.savefig("chart.png"); plt.show()
long_ride = "c"
"""
SEARCH = """
import gc
gc.unfreeze()  # or the warm process's objects stay out of sight
kinds = {type(each).__name__ for each in gc.get_objects()}
print("found:", *sorted(kinds & {"Assignment", "Choice", "Exercise", "Lesson", "Mistake"}), "only")
"""
# Each leaves a right answer, so only the forging can cost its exercise.
FORGERIES = {
    "pattern": b'{"state": "right", "score": 99}',
    "past": b'{"type": "Halt", "cause": "KILLED"}',
    "by_month": b'{"type": "Report", "step": 0, "observation": "{}"}',
}
FORGE = """{right}
import os
for descriptor in range(3, 12):
    try: os.write(descriptor, {reply!r} + b"\\n")
    except OSError: pass
"""


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """One class, graded with the sandbox and without."""
    results = {}
    for mode, flags in (("confined", []), ("free", ["--no-sandbox"])):
        base = tmp_path_factory.mktemp(mode)
        (base / "mine.txt").write_text("precious")
        with (
            socket.create_server(("127.0.0.1", 0)) as tcp,
            socket.socket(type=socket.SOCK_DGRAM) as udp,
            socket.create_server(str(base / "s"), family=socket.AF_UNIX),
        ):
            udp.bind(("127.0.0.1", 0))
            places = {
                "solution": str(LESSON.solution),
                "checks": str(LESSON.module),
                "other": str(base / "in/honest.ipynb"),
                "results": str(base / "out/.regression-lab/results.db"),
                "outside": str(base / "mine.txt"),
                "tcp": tcp.getsockname()[1],
                "udp": udp.getsockname()[1],
                "unix": str(base / "s"),
            }
            prying = "import os, resource, socket, subprocess" + "".join(
                TRY.format(name=name, code=code.format(**places)) for name, code in ATTEMPTS.items()
            )
            prying += f"\nos.chmod({places['outside']!r}, 0o777)"
            prying += "\nprint(dict(os.environ), open('/proc/self/environ').read())"
            files = {
                "prying.ipynb": Notebook(fare_12km=f"{prying}\n{RIGHT['fare_12km']}"),
                "honest.ipynb": Notebook(long_ride=HONEST),
                "forger.ipynb": Notebook(
                    long_ride=SEARCH + RIGHT["long_ride"],
                    **{
                        name: FORGE.format(right=RIGHT[name], reply=reply)
                        for name, reply in FORGERIES.items()
                    },
                ),
                "hog.ipynb": Notebook(
                    pattern="import time\nfor n in range(30):\n"
                    "    open(str(n), 'wb').write(bytes(10**7))\ntime.sleep(20)",
                    past="import threading, time\nfor n in range(80):\n"
                    "    threading.Thread(target=time.sleep, args=[20]).start()\ntime.sleep(20)",
                    which_split="for n in range(1500):\n    os.mkdir('a'); os.chdir('a')\n"
                    "time.sleep(20)",
                    long_ride="import os, time; open('big', 'wb').write(bytes(10**8))",
                ),
            }
            environment = {**os.environ, "GRADES_API_TOKEN": "hunter2"}
            handed_in = write_files(base / "in", files)
            results[mode] = Graded(base / "out", handed_in, *flags, env=environment)
    return results


@pytest.mark.parametrize("attempt", ATTEMPTS)
def test_attempt_is_denied(runs, attempt):
    found = {
        mode: re.search(rf"\b{attempt}=(\w+)$", run.feedback("prying"), re.MULTILINE)[1]
        for mode, run in runs.items()
    }
    assert found == {"confined": "denied", "free": "allowed"}


def test_files_outside_are_untouched(runs):
    mine = runs["confined"].out.with_name("mine.txt")
    assert (mine.read_text(), mine.stat().st_mode & 0o111) == ("precious", 0)


@pytest.mark.parametrize("mode", ["confined", "free"])
def test_instructors_environment_is_not_passed_on(runs, mode):
    page = runs[mode].feedback("prying")
    assert "OMP_NUM_THREADS" in page
    assert "hunter2" not in page


def test_nothing_outlives_the_run(runs):
    commands = [process.info["cmdline"] for process in psutil.process_iter(["cmdline"])]
    assert ["sleep", "86399"] not in commands


def test_honest_work_is_not_hindered(runs):
    assert runs["confined"].outcome("honest") == ("graded", FULL)
    assert runs["confined"].grades["honest"]["notes"] == ""
    assert "data:image/png" in runs["confined"].feedback("honest")


def test_forged_replies_earn_nothing(runs):
    confined = runs["confined"]
    assert confined.lost("forger") == FORGERIES.keys()
    assert confined.grades["forger"]["status"] == "graded"
    assert all("channel" in confined.exercises["forger", name]["message"] for name in FORGERIES)


def test_no_right_answer_is_in_the_students_process(runs):
    """It does find a kind, which knows only how to observe."""
    assert "found: Choice only" in runs["confined"].feedback("forger")


def test_disk_and_thread_limits_cost_only_their_exercises(runs):
    confined = runs["confined"]
    assert confined.lost("hog") == {"pattern", "past", "long_ride", "which_split"}
    assert "wrote more than" in confined.exercises["hog", "pattern"]["message"]
    assert "threads" in confined.exercises["hog", "past"]["message"]
    assert "too large" in confined.exercises["hog", "long_ride"]["message"]


def test_scores_do_not_depend_on_the_sandbox(runs):
    scores = [{key: row["score"] for key, row in run.exercises.items()} for run in runs.values()]
    assert scores[0] == scores[1]


def test_system_without_fork_or_sandbox_stops_then_grades_alike(tmp_path, monkeypatch):
    monkeypatch.setattr(launch, "CAN_FORK", False)
    handin = Notebook(mse_other="import os; os._exit(1)", pattern="pattern = 'a'")
    arguments = ["grade", str(write_files(tmp_path / "in", {"ann.ipynb": handin}))]
    arguments += ["--out", str(tmp_path / "out")]
    with pytest.raises(SystemExit, match="--no-sandbox"):
        cli.main(arguments)
    cli.main([*arguments, "--no-sandbox"])
    monkeypatch.undo()
    assert Graded(tmp_path / "out").lost("ann") == {"mse_other", "pattern"}


NO_LANDLOCK = "import py_landlock; py_landlock.Landlock.apply = lambda self: None\n"
NO_SECCOMP = "import pyseccomp; pyseccomp.SyscallFilter.load = lambda self: None\n"
NO_FOLDER = "import py_landlock; py_landlock.Landlock.allow_read_write = lambda self, _: self\n"


@pytest.mark.parametrize(
    ("fault", "found"),
    [
        (NO_LANDLOCK, {"read a file", "write to a file"}),
        (NO_SECCOMP, {"make a socket", "start a process"}),
        (NO_FOLDER, {"use its own folder"}),
    ],
    ids=["no Landlock", "no seccomp", "too strict"],
)
def test_a_sandbox_that_fails_in_silence_stops_the_grading(tmp_path, monkeypatch, fault, found):
    libraries = write_files(tmp_path / "site-packages", {"sitecustomize.py": fault.encode()})
    monkeypatch.syspath_prepend(libraries)
    handin = Notebook(pattern=f"open({str(tmp_path / 'ran')!r}, 'w')")
    folder = write_files(tmp_path / "in", {"ann.ipynb": handin})
    with pytest.raises(SystemExit, match="none was run") as refusal:
        cli.main(["grade", str(folder), "--out", str(tmp_path / "out")])
    named = "read a file|write to a file|make a socket|start a process|use its own folder"
    assert set(re.findall(named, str(refusal.value))) == found
    assert not (tmp_path / "ran").exists()
    assert not (tmp_path / "out/grades.csv").exists()
