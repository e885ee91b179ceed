"""Run code and leave the learner's session as it was."""

import contextlib
import io
import logging
import os
import random
import sys
import warnings
from collections.abc import Iterator

import numpy as np

from checks.display import shell

MOST_PRINTED = 1500


class Printed(io.TextIOBase):
    """Keeps the start of what is written to it."""

    text = ""

    def write(self, text: str) -> int:
        self.text += text[: MOST_PRINTED - len(self.text)]
        return len(text)


@contextlib.contextmanager
def unnoticed() -> Iterator[None]:
    """No output, since nbgrader scores any stderr as 0; no chart; no random number used up."""
    random_state, numpy_state = random.getstate(), np.random.get_state()
    level = logging.root.manager.disable
    if is_logging := level < logging.CRITICAL:
        logging.disable()  # A handler keeps the stderr that it was made with.
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            np.errstate(all="ignore"),
            contextlib.redirect_stdout(Printed()),
            contextlib.redirect_stderr(Printed()),
            _no_display(),
            _own_figures(),
        ):
            yield
    finally:
        if is_logging:
            logging.disable(level)
        random.setstate(random_state)
        np.random.set_state(numpy_state)


@contextlib.contextmanager
def hushed() -> Iterator[None]:
    """LAPACK complains of a NaN from C, past Python's own stdout."""
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            stack.callback(os.close, kept := os.dup(1))
            stack.callback(os.dup2, kept, 1)
            os.dup2(nowhere.fileno(), 1)
        yield


@contextlib.contextmanager
def _no_display() -> Iterator[None]:
    publisher = getattr(shell(), "display_pub", None)
    if publisher is None:
        yield
        return
    publish = publisher.publish
    publisher.publish = lambda data, *_, **__: print(data.get("text/plain", ""))
    try:
        yield
    finally:
        publisher.publish = publish


@contextlib.contextmanager
def _own_figures() -> Iterator[None]:
    """The learner's open figures are put out of reach of `plt.plot` and `plt.show`."""
    name, theirs = "matplotlib._pylab_helpers", {}
    if name in sys.modules:
        theirs = dict(sys.modules[name].Gcf.figs)
        sys.modules[name].Gcf.figs.clear()
    try:
        yield
    finally:
        if name in sys.modules:
            sys.modules[name].Gcf.destroy_all()
            sys.modules[name].Gcf.figs.update(theirs)
