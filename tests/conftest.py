import os
import shutil
import sys
from contextlib import ExitStack

import pytest
from filelock import FileLock
from hypothesis import settings
from playwright.sync_api import sync_playwright

import preloaded
from benchmarks import stock
from marking_page import graded_class
from regression_lab.build import execution
from support import ROOT, SCRIPTS, run

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")

# nbgrader looks for alembic on the PATH, and its kernel must be this environment's Python.
os.environ["PATH"] = f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
os.environ["MPLBACKEND"] = "agg"
os.environ["PYTHONPATH"] = str(ROOT / "tests" / "shadows")
os.environ["PYTHONIOENCODING"] = "utf-8"  # of what the commands print

CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]


def pytest_configure(config):
    """The workers share one, whose address they find in their environment."""
    if sys.platform == "linux" and not hasattr(config, "workerinput"):
        stack = ExitStack()
        config.add_cleanup(stack.close)
        stack.enter_context(preloaded.serving())


@pytest.fixture(scope="session", autouse=True)
def preloading():
    real = execution.KernelSpec

    def spec(argv, **details):
        launch = preloaded.command(argv[2]) if argv[0] == sys.executable else argv[:3]
        return real(argv=[*launch, *argv[3:]], **details)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(execution, "KernelSpec", spec)
        patch.setattr(stock, "NBGRADER", preloaded.command("nbgrader"))
        yield


@pytest.fixture(scope="session")
def colab_python():
    """A Python with Colab's library versions, and nothing of this project."""
    folder = ROOT / ".cache" / "colab"
    folder.parent.mkdir(exist_ok=True)
    python = folder / SCRIPTS.name / os.path.basename(sys.executable)  # noqa: PTH119
    with FileLock(folder.with_suffix(".lock")):
        if not python.exists():
            # Those versions have no wheels for a Python newer than Colab's.
            base = sys.executable if sys.version_info < (3, 14) else "3.13"
            run("uv", "venv", "--clear", "--python", base, folder)
        run("uv", "pip", "install", "--python", python, "-r", ROOT / "tests/colab-requirements.txt")
    return str(python)


@pytest.fixture(scope="module", params=["newest", "colab"])
def python(request):
    return request.getfixturevalue("colab_python") if request.param == "colab" else sys.executable


@pytest.fixture(scope="session")
def class_of_20(tmp_path_factory):
    return graded_class(tmp_path_factory.mktemp("class"), 20)


@pytest.fixture
def out(class_of_20, tmp_path):
    """A grading folder of its own, to mark in."""
    return shutil.copytree(class_of_20, tmp_path / "graded")


@pytest.fixture(scope="module")
def chromium():
    """Chromium, unable to reach any host but this machine."""
    with sync_playwright() as playwright:
        installed = shutil.which("chromium") or shutil.which("chromium-browser")
        launched = playwright.chromium.launch(executable_path=installed, args=CHROMIUM_FLAGS)
        yield launched
        launched.close()


@pytest.fixture
def browser(chromium):
    yield chromium
    for context in chromium.contexts:
        context.close()
