"""Serve the page on this computer alone, until Ctrl+C."""

import contextlib
import logging
import secrets
import signal
import socket
import webbrowser

from waitress.server import create_server

from regression_lab.errors import LabError
from regression_lab.marking.app import create_app
from regression_lab.marking.desk import Desk
from regression_lab.marking.publisher import Publisher

LOOPBACK = "127.0.0.1"
# The same one each time where it is free, since a browser keeps unsent marks by port.
PORTS = range(8747, 8767)


def serve(desk: Desk, publisher: Publisher, port: int | None, opens_browser: bool) -> None:
    token, listener = secrets.token_urlsafe(18), _listen(PORTS if port is None else [port])
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = create_server(create_app(desk, publisher, token), sockets=[listener])
    address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/{token}/"
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt):
        print(
            f"Mark at {address}\nEach change is saved at once. To stop, press Ctrl+C.", flush=True
        )
        if opens_browser:
            webbrowser.open(address)
        server.run()
    server.close()
    if publisher.is_behind:
        print("Finishing the tables and pages.", flush=True)
    publisher.finish()
    if publisher.problem:
        raise LabError(
            f"Your marks are saved, but the tables are not up to date. {publisher.problem}"
        )
    print(f"The tables and {desk.record.folder.root / 'report.html'} are up to date.")


def _listen(ports: range | list[int]) -> socket.socket:
    for port in ports:
        with contextlib.suppress(OSError, OverflowError):
            return socket.create_server((LOOPBACK, port))
    raise LabError(f"Port {ports[0]} is not free. Give another with --port.")
