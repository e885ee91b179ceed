"""JupyterLite, holding each lesson's learner notebook."""

import ast
import copy
import html
import json
import re
import sys
from pathlib import Path
from urllib.parse import quote

from jupyter_core.paths import jupyter_path

from regression_lab.build.notebooks import Notebooks
from regression_lab.errors import LabError
from regression_lab.files import write_if_changed
from regression_lab.notebook.document import Notebook, notebook_text
from regression_lab.notebook.markers import SETUP_TITLE
from regression_lab.site.tools import run_tool

FOLDER = "lite"
# Named one by one, because nbgrader's and jupytext's extensions need a server.
EXTENSIONS = ["@jupyterlite/pyodide-kernel-extension", "@jupyter-widgets/jupyterlab-manager"]
# The companion saves in its place, and says why.
SETTINGS = {"@jupyterlab/docmanager-extension:plugin": {"autosave": False}}
COMPANION = Path(__file__).with_name("companion")
# What the shared checks import only once a lesson uses it.
LAZY_IMPORTS = {
    r"\bread_csv\(": "pandas",
    r"\bModel\(": "sklearn",
    r"\b(explore|use_chart_style)\(": "matplotlib",
}


def notebook_address(notebook: Path) -> str:
    return f"{FOLDER}/notebooks/index.html?path={quote(notebook.name)}"


def build_lite(lessons: list[Notebooks], practice: Path | None, scratch: Path, site: Path) -> None:
    if practice:
        write_if_changed(scratch / "files" / practice.name, practice.read_bytes())
    for notebooks in lessons:
        name = notebooks.assignment.notebook.name
        write_if_changed(scratch / "files" / name, notebook_text(browser_notebook(notebooks)))
    build = {
        "federated_extensions": [_installed(extension) for extension in EXTENSIONS],
        "ignore_sys_prefix": True,
        "no_sourcemaps": True,
        "output_dir": str(site / FOLDER),
    }
    configuration = {
        "jupyter_lite_config.json": {"LiteBuildConfig": build},
        "overrides.json": SETTINGS,
        "jupyter-lite.json": {"jupyter-config-data": {"exposeAppInBrowser": True}},
    }
    for name, content in configuration.items():
        write_if_changed(scratch / name, json.dumps(content))
    run_tool("jupyterlite_core", "build", folder=scratch)
    _add_companion(lessons, site / FOLDER)


def _add_companion(lessons: list[Notebooks], lite: Path) -> None:
    for file in COMPANION.iterdir():
        write_if_changed(lite / file.name, file.read_bytes())
    names = [each.assignment.name for each in lessons]
    facts = html.escape(json.dumps({"lessons": names, "setupTitle": SETUP_TITLE}))
    tags = (
        '<link rel="stylesheet" href="../companion.css">'
        f'<script type="module" src="../companion.js" data-course="{facts}"></script></head>'
    )
    # Its other pages can open a notebook too, which must be saved there as well.
    for page in lite.glob("*/index.html"):
        write_if_changed(page, page.read_text("utf-8").replace("</head>", tags, 1))


def browser_notebook(notebooks: Notebooks) -> Notebook:
    """The learner notebook, whose setup cell also gets Pyodide what the checks need."""
    notebook = copy.deepcopy(notebooks.learner)
    module = notebooks.assignment.module.read_text("utf-8-sig")
    cells = "\n".join(
        f"{part.text}\n{part.solution}"
        for part in notebooks.parts
        if part.role in ("given", "answer")
    )
    libraries = _libraries_imported(module) | {
        library for use, library in LAZY_IMPORTS.items() if re.search(use, module + cells)
    }
    setup = next(cell for cell in notebook["cells"] if cell["cell_type"] == "code")
    if libraries:
        setup["source"] += (
            "\nif False:  # In a browser, Python fetches only the libraries that a cell imports."
            f"\n    import {', '.join(sorted(libraries))}"
        )
    if "explore(" in cells:
        setup["source"] += (
            '\nif sys.platform == "emscripten":  # It also has to fetch the sliders.'
            "\n    %pip install -q ipywidgets"
        )
    return notebook


def _libraries_imported(source: str) -> set[str]:
    modules = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            modules.append(node.module)
    return {name.partition(".")[0] for name in modules} - {"checks", *sys.stdlib_module_names}


def _installed(extension: str) -> str:
    for folder in jupyter_path("labextensions", *extension.split("/")):
        if Path(folder).is_dir():
            return folder
    raise LabError(f"The JupyterLab extension {extension} is not installed.")
