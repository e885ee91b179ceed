"""Whether a student's process has written more than it may."""

import contextlib
import os
import stat
import sys
from collections.abc import Iterator
from pathlib import Path

from regression_lab.runner.settings import FILE_BYTES, FILES, FOLDER_BYTES

DEEPEST_FOLDER = 100


def is_overfull(folder: Path, pid: int) -> bool:
    total = 0
    try:
        for sizes in (_sizes(folder, 0), _unlinked_sizes(folder, pid)):
            for count, size in enumerate(sizes, 1):
                total += size
                if total > FOLDER_BYTES or count > FILES:
                    return True
    except OSError:  # A folder that is too deep or closed to be measured could hold anything.
        return True
    return False


def _sizes(folder: Path, depth: int) -> Iterator[int]:
    if depth > DEEPEST_FOLDER:
        raise OSError("nested too deeply")
    with contextlib.suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder) as entries:
        for entry in entries:
            with contextlib.suppress(FileNotFoundError):
                # Not entry.stat, which on Windows has the size that an open file had when made.
                yield os.lstat(entry.path).st_size
                if entry.is_dir(follow_symlinks=False):
                    yield from _sizes(Path(entry.path), depth + 1)


def _unlinked_sizes(folder: Path, pid: int) -> Iterator[int]:
    """A deleted file takes room while it is open or mapped. Only Linux tells of those."""
    if sys.platform != "linux":
        return
    sizes: dict[int, int] = {}
    with contextlib.suppress(OSError):
        for line in Path(f"/proc/{pid}/maps").read_bytes().splitlines():
            if line.endswith(b" (deleted)") and bytes(folder) in line:
                sizes[int(line.split()[4])] = FILE_BYTES  # Its size is unknown, unless it is open.
    with contextlib.suppress(OSError):
        for descriptor in Path(f"/proc/{pid}/fd").iterdir():
            with contextlib.suppress(OSError):
                file = descriptor.stat()
                if stat.S_ISREG(file.st_mode) and not file.st_nlink:
                    sizes[file.st_ino] = file.st_size
    yield from sizes.values()
