"""Run Sphinx or JupyterLite, quietly unless it fails."""

import subprocess
import sys
from pathlib import Path

from regression_lab.errors import LabError


def run_tool(module: str, *arguments: str | Path, folder: Path) -> None:
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-m", module, *arguments],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        raise LabError(f"{module} could not build the site:\n{done.stdout[-3000:].strip()}")
