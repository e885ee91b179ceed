"""Write files so that a reader, or a crash, never meets half of one."""

import contextlib
import hashlib
import io
import itertools
import stat
import sys
import time
import zipfile
from collections.abc import Collection, Mapping
from pathlib import Path

# Windows moves no file that is open. A virus scanner or an indexer soon lets go of one.
PAUSES = (0.05, 0.2, 0.5, 1.0) if sys.platform == "win32" else ()


def encoded(content: str | bytes) -> bytes:
    return content.encode(errors="replace") if isinstance(content, str) else content


def digest_of(content: str | bytes) -> str:
    return hashlib.sha256(encoded(content)).hexdigest()[:32]


def write_if_changed(path: Path, content: str | bytes) -> bool:
    content = encoded(content)
    if path.is_file() and path.read_bytes() == content:
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(content)
    try:
        _move(partial, path, held=path)
    finally:
        partial.unlink(missing_ok=True)
    return True


def set_aside(path: Path, pattern: str) -> Path:
    """Keep a file under the first free name that `pattern` gives for {name}, {stem} and {n}."""
    names = (pattern.format(name=path.name, stem=path.stem, n=n) for n in itertools.count(1))
    target = next(free for free in map(path.with_name, names) if not free.exists())
    return _move(path, target, held=path)


def _move(source: Path, target: Path, held: Path) -> Path:
    for pause in PAUSES:
        with contextlib.suppress(PermissionError):
            return source.replace(target)
        time.sleep(pause)
    try:
        return source.replace(target)
    except PermissionError as error:
        raise PermissionError(
            f"{held} cannot be replaced. If it is open in Excel or another program, close it. "
            "Then run the same command again: nothing is lost."
        ) from error


def zip_of(
    members: Mapping[str, str | bytes],
    programs: Collection[str] = (),
    compression: int = zipfile.ZIP_DEFLATED,
) -> bytes:
    """With no dates in it, so that the same members give the same zip."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(members.items()):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, so that the mode counts.
            entry.external_attr = (stat.S_IFREG | (0o755 if name in programs else 0o644)) << 16
            archive.writestr(entry, content, compression)
    return buffer.getvalue()
