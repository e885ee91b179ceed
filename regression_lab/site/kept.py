"""A site keeps each lesson's workings, so that the next build need not work them out again."""

import importlib.metadata
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

import msgspec

from regression_lab.files import digest_of, write_if_changed
from regression_lab.model.assignment import Assignment
from regression_lab.paths import PACKAGE, judging_files
from regression_lab.site.frames import Sliders, folder_of
from regression_lab.site.workings import Workings

FOLDER = ".workings"


def record_of(lesson: Assignment) -> str:
    """A path in the site. It changes with the lesson, this project's code, or any library."""
    return f"{FOLDER}/{digest_of(lesson.digest + _tools())}.json"


def keep(workings: Workings, site: Path, record: str) -> None:
    """Without the frames, which the site has as files."""
    sliders = {
        at: [each._replace(frames=[]) for each in charts] for at, charts in workings.sliders.items()
    }
    content = msgspec.json.encode(replace(workings, sliders=sliders), enc_hook=float)
    write_if_changed(site / record, content)


def recall(site: Path, record: str) -> Workings | None:
    """None unless the record is there, and each of its frames is as it was drawn."""
    try:
        workings = msgspec.json.decode((site / record).read_bytes(), type=Workings)
    except (OSError, msgspec.DecodeError):
        return None
    for charts in workings.sliders.values():
        charts[:] = [_with_frames(each, site) for each in charts]
        if any(folder_of(each.frames) != each.folder for each in charts):
            return None
    return workings


def _with_frames(sliders: Sliders, site: Path) -> Sliders:
    files = (site / sliders.folder / f"{at}.png" for at in range(len(sliders.titles)))
    return sliders._replace(frames=[file.read_bytes() if file.is_file() else b"" for file in files])


@cache
def _tools() -> str:
    code = [*sorted(PACKAGE.rglob("*.py")), *judging_files()]
    # An author's lesson may import any library.
    libraries = sorted(f"{each.name} {each.version}" for each in importlib.metadata.distributions())
    return repr([sys.version, libraries, [digest_of(file.read_bytes()) for file in code]])
