"""A graded class, and the marking page on it, started through the real command."""

import base64
import io
import json
import os
import re
import signal
import subprocess
import time
import urllib.error
import urllib.request
from contextlib import contextmanager

from PIL import Image
from playwright.sync_api import expect

from handins import RIGHT, Notebook, rows, zipped
from regression_lab.notebook import markers
from support import FIRST, SCRIPTS, main

HOSTILE = (
    '<img src=x onerror="window.hacked=1"><script>window.hacked=1</script>'
    "[go](javascript:window.hacked=1) ![](https://example.com/spy.png) "
    '<button data-key="f">x</button>'
    '<div id="answer" style="position:fixed;inset:0">cover</div> {{ 7 * 7 }}'
)
# A test run in the background has Ctrl+C switched off, which children inherit.
WITH_CTRL_C = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}


def picture():
    png = io.BytesIO()
    Image.new("RGB", (120, 40), "teal").save(png, "PNG")
    return f"![my chart](data:image/png;base64,{base64.b64encode(png.getvalue()).decode()})"


RICH = (
    "Use the trend model, with $\\frac{1}{n}\\sum |y_i - \\hat y_i| = 5.01$.\n\n"
    f"| model | test MAE |\n|---|---|\n| season | 6.45 |\n| trend | 5.01 |\n\n{picture()}"
)
RMSE = "def mse(actual, predicted):\n    return np.sqrt(np.mean((actual - predicted) ** 2))"


def hand_in(number):
    """Students 0 to 3 take a root too many, 4 and 5 raise, 6 and 7 give other wrong values."""
    answers = {"advice": {0: RICH, 1: HOSTILE}.get(number, f"Essay number {number}.")}
    if number < 4:
        answers["mse"] = f"{RMSE}  # {number % 2}"
    elif number < 6:
        answers["mse"] = "def mse(actual, predicted):\n    return squares.mean()"
    elif number < 8:
        answers["mse"] = f"def mse(actual, predicted):\n    return {number}.25 * len(actual)"
    book = Notebook(**answers)
    book.cells[:] = [cell for cell in book.cells if not markers.is_setup(cell["source"])]
    if number == 8:  # Right, but below its check: flagged.
        book.cells[book.answer("fare_12km")]["source"] = "# Your turn: fare_12km\nfare_12km = 3"
        book.insert(book.check("fare_12km") + 1, RIGHT["fare_12km"])
    return book


def name_of(number):
    return f"Student {''.join('abcdefghij'[int(digit)] for digit in f'{number:04}').title()}"


def graded_class(folder, size):
    """Students past the twentieth hand in the same files again, which need no run of their own."""
    books = [bytes(hand_in(number)) for number in range(20)]
    files = {
        f"{name_of(n)}_{100 + n}_assignsubmission_file/work.ipynb": books[n % 20]
        for n in range(size)
    }
    main(["grade", zipped(folder / "in.zip", files), "--out", folder / "graded"])
    return folder / "graded"


def table(out, file="exercises.csv", **where):
    return [row for row in rows(out / file) if where.items() <= row.items()]


def scores(out, exercise):
    return {row["name"]: row["score"] for row in table(out, exercise=exercise)}


class Server:
    def __init__(self, out, *options):
        self.out, self._count = out, 0
        command = [SCRIPTS / "regression-lab", "mark", out, "--no-browser", *map(str, options)]
        command += [] if "--port" in options else ["--port", "0"]
        options = WITH_CTRL_C if os.name == "posix" else {}
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, encoding="utf-8", **options
        )
        found = (re.search(r"http://\S+:(\d+)/\S+", line) for line in self.process.stdout)
        self.address, self.port = next(filter(None, found)).group(0, 1)

    def stop(self):
        if os.name == "posix":
            self.process.send_signal(signal.SIGINT)
        else:  # Windows sends no Ctrl+C to one process, so wait for the tables instead.
            while self.ask("overview")[1]["isBehind"]:
                time.sleep(0.2)
            self.process.kill()
        return self.process.communicate(timeout=120)[0]

    def ask(self, path, body=None, headers=()):
        """The status, and the reply."""
        sent = json.dumps(body).encode() if body else None
        address = path if path.startswith("http") else self.address + path
        request = urllib.request.Request(address, sent, {"Content-Type": "application/json"})
        request.headers |= dict(headers)
        try:
            with urllib.request.urlopen(request, timeout=90) as reply:
                is_json = "json" in reply.headers["Content-Type"]
                return reply.status, json.load(reply) if is_json else reply.read().decode()
        except urllib.error.HTTPError as refusal:
            return refusal.code, refusal.read().decode()

    def question(self, exercise):
        return self.ask(f"question?lesson={FIRST}&exercise={exercise}")[1]

    def change(self, kind, seen=None, page="", **fields):
        self._count += 1
        seen = seen or self.ask("overview")[1]["seen"]
        id_ = f"{page or f'page{self.process.pid:08}'}-{self._count}"
        return self.ask(
            "change", {"kind": kind, "id": id_, "seen": seen, "lesson": FIRST, **fields}
        )

    def mark(self, question, place, **fields):
        members = question["piles"][place]["members"]
        fields = {"exercise": "advice", "members": members, "seen": question["seen"], **fields}
        return self.change("score", **fields)


@contextmanager
def marking(out, *options):
    server = Server(out, *options)
    try:
        yield server
    finally:
        if server.process.poll() is None:
            server.stop()


class Tab:
    def __init__(self, browser, address, **options):
        context = browser.new_context(viewport={"width": 1366, "height": 768}, **options)
        self.page = context.new_page()
        self.errors, self.requests = [], []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.open(address)

    def open(self, address):
        self.page.goto(address)
        self.page.wait_for_selector("#answer[data-member]:not([aria-busy])")

    def press(self, *keys):
        for key in keys:
            self.page.wait_for_selector(".view:not([hidden]):not(:has([aria-busy]))")
            self.page.keyboard.press(key)

    def shows(self, selector, text):
        expect(self.page.locator(selector).first).to_contain_text(text, timeout=60_000)

    def wait_for_tables(self):
        self.shows("#status", "The tables are up to date")

    def writer(self):
        """Whose answer is showing. Names must be on."""
        self.page.wait_for_selector("#answer:not([aria-busy]) .who")
        return self.page.inner_text("#answer .who")
