"""The first half of a check: try an answer, and leave the learner's session as it was."""

import contextlib
import io
import logging
import random
import sys
import warnings
from collections.abc import Iterator

import numpy as np

from checks.kinds import Kind
from checks.plain import Observation, failure


def observe(kind: Kind, answer: object) -> Observation:
    with unnoticed():
        try:
            return kind.observe(answer)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            return failure(error)


class _Discard(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


@contextlib.contextmanager
def unnoticed() -> Iterator[None]:
    """No output, since nbgrader scores any stderr as 0; no new chart; no random number used up."""
    random_state, numpy_state = random.getstate(), np.random.get_state()
    figures = _open_figures()
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            np.errstate(all="ignore"),
            contextlib.redirect_stdout(_Discard()),
            contextlib.redirect_stderr(_Discard()),
            _no_logging(),
        ):
            yield
    finally:
        random.setstate(random_state)
        np.random.set_state(numpy_state)
        for number in _open_figures() - figures:
            sys.modules["matplotlib.pyplot"].close(number)


@contextlib.contextmanager
def _no_logging() -> Iterator[None]:
    """A handler keeps the stderr that it was made with, so redirecting does not silence it."""
    level = logging.root.manager.disable
    logging.disable()
    try:
        yield
    finally:
        logging.disable(level)


def _open_figures() -> set[int]:
    pyplot = sys.modules.get("matplotlib.pyplot")
    return set(pyplot.get_fignums()) if pyplot else set()
