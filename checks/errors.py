"""Read an exception: the learner's own line in it, and whether a blank is behind it."""

import contextlib
import dis
import linecache
import traceback
from dataclasses import dataclass, field, replace
from types import FrameType, FunctionType
from typing import Any

from checks.plain import MOST_CHARACTERS, Observation

OURS = ("checks", "IPython", "regression_lab")


@dataclass
class Crash:
    error: BaseException
    text: str = ""
    line: str = ""
    frames: list[tuple[FrameType, int]] = field(default_factory=list)  # the learner's own
    inner: list[FrameType] = field(default_factory=list)  # a library's, below the last of those

    @classmethod
    def of(cls, error: BaseException) -> "Crash":
        crash = cls(error)
        with contextlib.suppress(Exception):  # A learner's own exception may not even print.
            crash.text = str(error.msg if isinstance(error, SyntaxError) else error).strip()
        for frame, number in traceback.walk_tb(error.__traceback__):
            package = str(frame.f_globals.get("__package__") or "")
            if not package:
                crash.frames.append((frame, number))
                crash.inner.clear()
            elif not package.startswith(OURS):
                crash.inner.append(frame)
        if isinstance(error, SyntaxError):  # Python's own compiler raised it, before any ran.
            crash.line = error.text or linecache.getline(error.filename or "", error.lineno or 0)
            return replace(crash, line=crash.line.strip(), frames=[], inner=[])
        # The first is the learner's. Later ones may be the lesson's helpers, or plain modules.
        home = crash.frames[0][0] if crash.frames else None
        crash.frames = [
            each for each in crash.frames if home and each[0].f_globals is home.f_globals
        ]
        for frame, number in crash.frames:
            file = frame.f_code.co_filename
            if (home and file == home.f_code.co_filename) or "Your turn" in linecache.getline(
                file, 1
            ):
                crash.line = linecache.getline(file, number).strip()
        return crash

    @property
    def scope(self) -> dict[str, Any]:
        frame = self.frames[-1][0] if self.frames else None
        return {**frame.f_globals, **frame.f_locals} if frame else {}

    @property
    def blank(self) -> str | None:
        """The variable or function with a `...` in it that caused this; "" for the code itself."""
        if isinstance(self.error, NotImplementedError):  # nbgrader's own stub
            return "" if self.frames and not self.inner else None
        if not isinstance(self.error, TypeError | ValueError | AttributeError | LookupError):
            return None
        # Each statement of a cell is compiled alone, so a frame is one statement or one function.
        for frame, _ in self.frames[-1:]:
            if any(value is ... for value in frame.f_code.co_consts):
                return ""
            for step in dis.get_instructions(frame.f_code):
                is_global = step.opname in ("LOAD_NAME", "LOAD_GLOBAL")
                if is_global and is_blank(frame.f_globals.get(step.argval)):
                    return str(step.argval)
            if any(
                value is ...
                for value in frame.f_locals.values()
                if frame.f_locals is not frame.f_globals
            ):
                return ""
        return None


def is_blank(value: object) -> bool:
    constants = value.__code__.co_consts if isinstance(value, FunctionType) else [value]
    return any(constant is ... for constant in constants)


def failure(error: BaseException) -> Observation:
    from checks.causes import cause_of

    crash = Crash.of(error)
    if (blank := crash.blank) is not None:
        return {"is": "blank", "needs": blank}
    return {
        "is": "error",
        "name": type(error).__name__,
        "text": crash.text[:MOST_CHARACTERS],
        "line": crash.line[:MOST_CHARACTERS],
        "cause": cause_of(crash),
    }
