"""The autograder zip, set up and run as Gradescope documents it."""

import json
import os

import psutil

from handins import FULL, Notebook, write_files
from support import linux_only, run

RMSE = "mse_other = 7 ** 0.5"


@linux_only("what Gradescope runs")
def test_gradescope_autograder_in_the_documented_folders(tmp_path):
    root = tmp_path / "autograder"
    run("regression-lab", "export", "--gradescope", "1", "--library", "tqdm", cwd=tmp_path)
    run("python", "-m", "zipfile", "-e", tmp_path / "autograder.zip", root / "source")
    script = (root / "source/run_autograder").rename(root / "run_autograder")
    run("bash", root / "source/setup.sh")
    handin = Notebook(
        mse_other=RMSE, pattern="import seaborn, statsmodels.api, tqdm; pattern = 'b'"
    )
    write_files(root / "submission", {"my work.ipynb": handin, "a.csv": b"1"})
    process = psutil.Popen(["bash", script], env={"PATH": os.defpath, "HOME": str(tmp_path)})
    peak = 0
    while process.poll() is None:
        try:
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
            process.wait(0.05)
        except psutil.Error:
            continue
    assert 50 < peak / 2**20 < 768
    tests = json.loads((root / "results/results.json").read_bytes())["tests"]
    assert sum(test["score"] for test in tests) == FULL - 1
    (failed,) = (test for test in tests if not test["score"])
    assert (failed["name"], failed["max_score"], failed["visibility"]) == (
        "mse_other",
        1,
        "visible",
    )
    assert "RMSE" in failed["output"]
