"""get_data.py, against a server on this machine."""

import hashlib
import http.server
import socket
import threading

import pytest

import get_data
from support import ROOT, run

GOOD = (ROOT / "checks/data/daily_tickets.csv").read_bytes()
ASKED = []


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        ASKED.append(self.path)
        bodies = {"/good": GOOD, "/cut": GOOD[:5000], "/wrong": b"<html>Sign in</html>"}
        body = bodies.get(self.path, b"")
        self.send_response(200 if body else 404)
        self.send_header("Content-Length", str(len(GOOD if self.path == "/cut" else body)))
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture(scope="module")
def address():
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def fetch(folder, url, *flags, expect=0):
    command = ["python", "-S", ROOT / "get_data.py", "--dest", folder, "--url", url, *flags]
    return run(*command, expect=expect)


def held(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_both_copies_are_the_published_file_and_git_leaves_them_alone():
    for path in ("data/daily_tickets.csv", "checks/data/daily_tickets.csv"):
        assert hashlib.sha256((ROOT / path).read_bytes()).hexdigest() == get_data.SHA256
    assert "*.csv -text" in (ROOT / ".gitattributes").read_text("utf-8").splitlines()


def test_download(tmp_path, address):
    assert "Downloaded" in fetch(tmp_path, f"{address}/good")
    assert held(tmp_path) == {get_data.NAME: GOOD}


@pytest.mark.parametrize("path", ["/cut", "/wrong", "/gone"])
def test_bad_download_is_never_kept(tmp_path, address, path):
    said = fetch(tmp_path, address + path)
    assert "Could not download" in said
    assert "project ships" in said
    fetch(tmp_path, address + path, "--reset")
    assert held(tmp_path) == {get_data.NAME: GOOD}


@pytest.fixture
def by_default(tmp_path, address, monkeypatch):
    """Run with no --url and this shipped copy, where the publisher is our own server."""

    def run_with(shipped, *flags):
        if shipped is not None:
            (tmp_path / "shipped").write_bytes(shipped)
        monkeypatch.setattr(get_data, "SHIPPED", tmp_path / "shipped")
        monkeypatch.setattr(get_data, "URL", f"{address}/good")
        monkeypatch.setattr("sys.argv", ["get_data.py", "--dest", str(tmp_path / "data"), *flags])
        ASKED.clear()
        get_data.main()
        return held(tmp_path / "data")

    return run_with


@pytest.mark.parametrize("shipped", [GOOD, GOOD[:5000], None], ids=["whole", "cut", "gone"])
def test_the_publisher_is_asked_only_if_the_shipped_copy_will_not_do(by_default, shipped):
    assert by_default(shipped) == {get_data.NAME: GOOD}
    assert len(ASKED) == (shipped != GOOD)


def test_offline_never_downloads(by_default, tmp_path):
    with pytest.raises(SystemExit, match="missing or damaged"):
        by_default(None, "--offline")
    assert not ASKED and not (tmp_path / "data").exists()


def test_no_network(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert "project ships" in fetch(tmp_path, f"http://127.0.0.1:{deaf.getsockname()[1]}")
    assert held(tmp_path) == {get_data.NAME: GOOD}


def test_changed_file_is_replaced_only_with_reset(tmp_path, address):
    (tmp_path / get_data.NAME).write_bytes(b"mine")
    assert "--reset" in fetch(tmp_path, f"{address}/good", expect=1)
    assert held(tmp_path) == {get_data.NAME: b"mine"}
    assert "project ships" in fetch(tmp_path, f"{address}/good", "--reset", "--offline")
    assert held(tmp_path) == {get_data.NAME: GOOD}
