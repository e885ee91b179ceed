"""What an exception means. This is the one place where the worker puts one into words."""

import sys
import traceback
from types import FrameType

from IPython.core.error import UsageError

from checks.causes import cause_of
from checks.errors import Crash
from regression_lab.notebook.handed import encodable
from regression_lab.runner.messages import Failure, Obstacle


class NoKeyboardError(EOFError):
    pass


OBSTACLES = {
    ImportError: Obstacle.MODULE,
    OSError: Obstacle.FILE,
    NoKeyboardError: Obstacle.KEYBOARD,
    UsageError: Obstacle.MAGIC,
}


def failure_of(error: BaseException) -> Failure:
    crash = Crash.of(error)
    undefined = str(error.name or "") if isinstance(error, NameError) else ""
    cause = [encodable(each[:500]) for each in cause_of(crash) or ("", "")]
    return Failure(
        encodable(type(error).__name__[:80]),
        encodable(crash.text[:500]),
        crash.blank is not None,
        encodable(undefined[:500]),
        encodable(crash.line[:300]),
        (cause[0], cause[1]),
    )


def obstacle_of(error: BaseException) -> Obstacle | None:
    return next((each for kind, each in OBSTACLES.items() if isinstance(error, kind)), None)


def _frames(error: BaseException) -> list[FrameType]:
    return [frame for frame, _ in traceback.walk_tb(error.__traceback__)]


def is_position_among_labels(error: BaseException) -> bool:
    """Before pandas 3, `series[1]` fell back on the position if the labels were not numbers."""
    if not isinstance(error, KeyError) or not (pd := sys.modules.get("pandas")):
        return False
    for frame in _frames(error):
        if frame.f_code is pd.Series.__getitem__.__code__:
            series, key = frame.f_locals["self"], frame.f_locals["key"]
            is_labelled = not pd.api.types.is_numeric_dtype(series.index)
            return (
                is_labelled and pd.api.types.is_integer(key) and -len(series) <= key < len(series)
            )
    return False
