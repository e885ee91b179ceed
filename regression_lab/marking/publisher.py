"""Bring the tables and pages up to date after changes, in a process that leaves the page quick."""

import locale
import subprocess
import threading
import time

QUIET_SECONDS = 1.5  # A marker in full flow is not interrupted by a run for each mark.


class Publisher:
    def __init__(self, command: list[str]) -> None:
        self.problem = ""
        self._command = command
        self._changed = threading.Condition()
        self._due: float | None = None
        self._is_running = False
        threading.Thread(target=self._work, daemon=True).start()

    @property
    def is_behind(self) -> bool:
        return self._due is not None or self._is_running

    def note_change(self) -> None:
        with self._changed:
            self._due = time.monotonic() + QUIET_SECONDS
            self._changed.notify_all()

    def hurry(self) -> None:
        """Start now if anything is due, or if the last try failed."""
        with self._changed:
            if self._due is not None or self.problem:
                self._due = 0
                self._changed.notify_all()

    def finish(self) -> None:
        self.hurry()
        with self._changed:
            self._changed.wait_for(lambda: not self.is_behind)

    def _work(self) -> None:
        while True:
            with self._changed:
                while self._due is None or self._due > time.monotonic():
                    self._changed.wait(None if self._due is None else self._due - time.monotonic())
                self._is_running, self._due = True, None
            done = subprocess.run(
                self._command,
                capture_output=True,
                # Apart from the terminal, so that the Ctrl+C that ends the page lets it finish.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
            said = done.stderr.decode(locale.getpreferredencoding(False), "replace").strip()
            cause = said.rpartition("\n")[2] or "It was stopped."
            with self._changed:
                self.problem = cause if done.returncode else ""
                self._is_running = False
                self._changed.notify_all()
