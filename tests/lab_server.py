"""Start JupyterLab through our own command."""

import os
import socket
import subprocess
import time
import urllib.request
from contextlib import contextmanager, suppress

import psutil
from playwright.sync_api import expect

TOKEN = "only-for-this-test"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def lab_environment(home):
    return {
        **{name: value for name, value in os.environ.items() if name != "MPLBACKEND"},
        **dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR"], str(home / "jupyter")),
        "JUPYTER_TOKEN": TOKEN,
    }


@contextmanager
def serving(command, home):
    """Gives the address that the user's browser would be sent to."""
    port, environment = free_port(), lab_environment(home)
    options = ["--no-browser", "--ip=127.0.0.1", f"--port={port}"]
    log = home / "jupyter.log"
    with log.open("wb") as output:
        server = subprocess.Popen(
            [*command, *options], cwd=home, env=environment, stdout=output, stderr=output
        )
    try:
        deadline = time.monotonic() + 120
        while not _answers(f"http://127.0.0.1:{port}/api"):
            assert server.poll() is None and time.monotonic() < deadline, log.read_bytes()
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}/?token={TOKEN}"
    finally:
        with suppress(psutil.NoSuchProcess):
            root = psutil.Process(server.pid)
            for process in (*root.children(recursive=True), root):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        server.wait()


def wait_for_kernel(page):
    expect(page.locator("#jp-main-statusbar")).to_contain_text("| Idle", timeout=60_000)


def _answers(address):
    with suppress(OSError), urllib.request.urlopen(address, timeout=5):
        return True
    return False
