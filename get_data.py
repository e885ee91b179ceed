"""Verify daily_tickets.csv, and put it in place if it is missing."""

import argparse
import hashlib
import http.client
import os
import sys
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parent
NAME = "daily_tickets.csv"
SHIPPED = ROOT / "checks" / "data" / NAME
URL = f"https://raw.githubusercontent.com/Nextia-Intelligence/nextia-learning-labs/main/C05/data/{NAME}"
SHA256 = "7deba76b112b4133a5d16b74be7e2b331ce28c7064e7fd8dd471768e5f1ba360"
MOST_BYTES = 1_000_000


def is_genuine(content: bytes) -> bool:
    return hashlib.sha256(content).hexdigest() == SHA256


def download(url: str) -> bytes:
    with urllib.request.urlopen(url, timeout=10) as response:
        content: bytes = response.read(MOST_BYTES)
    if not is_genuine(content):
        raise ValueError("what arrived is cut off or is another file: its SHA-256 differs")
    return content


def fetch(url: str | None, offline: bool) -> tuple[bytes, str]:
    """The verified bytes, and where they came from."""
    shipped = SHIPPED.read_bytes() if SHIPPED.exists() else b""
    if not offline and (url or not is_genuine(shipped)):
        try:
            return download(url or URL), "Downloaded it"
        except (OSError, ValueError, http.client.HTTPException) as error:
            print(f"Could not download {url or URL}: {error}")
    if not is_genuine(shipped):
        sys.exit(f"The shipped copy, {SHIPPED}, is missing or damaged. Nothing was written.")
    return shipped, "Restored the copy that the project ships,"


def write_atomically(target: Path, content: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        partial.write_bytes(content)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dest", type=Path, default=ROOT / "data", metavar="DIR")
    parser.add_argument("--url", help="download it from here, in place of the shipped copy")
    parser.add_argument("--offline", action="store_true", help="never download")
    parser.add_argument("--reset", action="store_true", help="replace a file that was changed")
    options = parser.parse_args()
    target = options.dest / NAME
    if target.exists() and is_genuine(target.read_bytes()):
        print(f"{target} is in place and verified.")
    elif target.exists() and not options.reset:
        sys.exit(f"{target} was changed, so it is left as it is. To replace it, add --reset.")
    else:
        content, origin = fetch(options.url, options.offline)
        write_atomically(target, content)
        print(f"{origin} and verified it: {target}")


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(f"Could not put the data in place: {error}")
