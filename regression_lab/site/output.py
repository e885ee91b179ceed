"""Put a finished site in place, touching no file that an earlier build did not write."""

import shutil
from pathlib import Path

from regression_lab.errors import LabError
from regression_lab.files import write_if_changed

RECORD = ".regression-lab-site"


class OutputFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.record = path / RECORD
        occupied = path.exists() and (not path.is_dir() or any(path.iterdir()))
        if occupied and not self.record.is_file():
            raise LabError(f"{path} holds something else. Give --out a new or empty folder.")

    def replace_with(self, site: Path) -> None:
        recorded = self.record.read_text("utf-8").splitlines() if self.record.exists() else []
        present, new = _files_in(self.path), _files_in(site)
        old = present.intersection(recorded)
        if in_the_way := (present - old) & new:
            raise LabError(f"{self.path / min(in_the_way)} is not from the site. Move it away.")
        # Recorded first, so that the next build can clear up after an interrupted one.
        write_if_changed(self.record, "\n".join(sorted(old | new)))
        for name in old - new:
            (self.path / name).unlink()
        shutil.copytree(site, self.path, copy_function=shutil.copyfile, dirs_exist_ok=True)
        write_if_changed(self.record, "\n".join(sorted(new)))


def _files_in(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
