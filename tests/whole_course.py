"""Build, grade, mark and export in the current folder. test_windows.py runs this on two systems."""

import json
import os
from pathlib import Path

from benchmarks.classes import made_up_class
from handins import Notebook, write_files
from marking_page import marking
from support import COURSE, ROOT, run

ROSTER = ROOT / "examples/gradebook.csv"
UNRULY = {
    "exit": "import os; os._exit(0)",
    "memory": "import time; past = b'x' * 1_800_000_000; time.sleep(60)",
    "threads": "import threading, time\nfor n in range(80):\n"
    "    threading.Thread(target=time.sleep, args=[60]).start()\ntime.sleep(60)",
    "王 Zoë": "print('√2 ≈ 1.41'); past = 'é'",
}


def lab(*arguments):
    print(run("regression-lab", *arguments, env=os.environ), flush=True)


def build_and_grade():
    lab("build", "--check")
    lab("new", "quiz")
    lab("build", "--course", "quiz")
    (solution,) = Path("quiz/solutions").glob("*.ipynb")
    (blank,) = Path("quiz/notebooks").glob("*.ipynb")
    quizzes = {"solved.ipynb": solution.read_bytes(), "blank.ipynb": blank.read_bytes()}
    lab("grade", write_files(Path("quizzes"), quizzes), "--course", "quiz", "--out", "quiz graded")

    files = {f"unruly/{name}.ipynb": Notebook(past=code) for name, code in UNRULY.items()}
    for lesson in COURSE.lessons[1:]:
        ((_, notebook),) = made_up_class(lesson, 1, seed=1)
        files[f"{lesson.name}/ann.ipynb"] = json.dumps(notebook).encode()
    downloads = sorted(write_files(Path("in"), files).iterdir())
    lab("grade", *downloads, "--out", "lessons")

    loop = write_files(Path("loop"), {"ann.ipynb": Notebook(past="while True: pass")})
    lab("grade", loop, "--out", "endless", "--cell-seconds", "3")

    lab("grade", ROOT / "examples/submissions.zip", "--roster", ROSTER, "--out", "class")


def mark_and_export():
    with marking(Path("class"), "--name", "Zoë") as server:
        question = server.question("advice")
        for place in range(len(question["piles"])):
            assert server.mark(question, place, points=2)[0] == 200
        first = {"exercise": "advice", "members": question["piles"][0]["members"]}
        assert server.change("comment", text="Très bien ✓", **first)[0] == 200
    lab("export", "class", ROSTER, "--out", "filled.csv")


if __name__ == "__main__":
    build_and_grade()
    mark_and_export()
