"""For the website's tests: a file server, and packages that are fetched once into .cache/."""

import hashlib
import json
import shutil
import sys
import threading
from contextlib import contextmanager
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from jupyterlite_pyodide_kernel.addons.piplite import write_wheel_index
from jupyterlite_pyodide_kernel.constants import PYODIDE_PYTHON_VERSION, PYODIDE_VERSION

from support import ROOT, run

CACHE = ROOT / ".cache" / "site"
# What JupyterLite's kernel takes from Pyodide, and what it takes from the package index.
FROM_PYODIDE = ["ipython", "jedi", "micropip", "numpy"]
FROM_INDEX = ["comm", "ipywidgets", "jupyterlab-widgets"]


def npm_package(name, version="latest"):
    if not (shutil.which("node") and shutil.which("npm")):
        pytest.fail("The website's tests need Node.js 20 or later, with npm, on the PATH.")
    prefix = CACHE / f"{name}-{version}"
    package = prefix / "node_modules" / name
    if not (package / "package.json").exists():
        options = ["--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts"]
        run(shutil.which("npm"), "install", "--prefix", prefix, *options, f"{name}@{version}")
    return package


@cache
def pyodide():
    """A folder laid out like Pyodide's own, whose only compiled library is numpy."""
    core = npm_package("pyodide", PYODIDE_VERSION)
    folder = CACHE / f"distribution-{PYODIDE_VERSION}"
    if (folder / "index" / "all.json").exists():
        return folder
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(core, folder)
    lock = json.loads((core / "pyodide-lock.json").read_text("utf-8"))
    packages = dict(_with_dependencies(FROM_PYODIDE, lock["packages"]))
    # The index has few WebAssembly builds of numpy, so any release will do.
    wanted = [n if n == "numpy" else f"{n}=={entry['version']}" for n, entry in packages.items()]
    _download(wanted, folder, lock["info"]["abi_version"])
    for wheel in folder.glob("*.whl"):
        name, version = wheel.name.split("-")[:2]
        digest = hashlib.sha256(wheel.read_bytes()).hexdigest()
        packages[_canonical(name)].update(file_name=wheel.name, version=version, sha256=digest)
    (folder / "pyodide-lock.json").write_text(json.dumps({**lock, "packages": packages}))
    _download(FROM_INDEX, folder / "index", lock["info"]["abi_version"])
    write_wheel_index(folder / "index")
    return folder


def _with_dependencies(names, locked):
    for name in map(_canonical, names):
        yield name, locked[name]
        yield from _with_dependencies(locked[name]["depends"], locked)


def _canonical(name):
    return name.lower().replace("_", "-")


def _download(requirements, folder, abi):
    target = [f"--platform=pyemscripten_{abi}_wasm32", f"--python-version={PYODIDE_PYTHON_VERSION}"]
    options = ["--no-deps", "--only-binary=:all:", "--dest", folder]
    run(sys.executable, "-m", "pip", "download", *target, *options, *requirements)


class _QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def served(folder):
    """The address of a plain file server, as a static host is."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietFiles, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
