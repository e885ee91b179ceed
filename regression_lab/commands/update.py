"""Bring a grading folder up to date. The marking page runs this after each pause."""

import sys
from pathlib import Path

from regression_lab.commands.upkeep import kept_folder
from regression_lab.errors import LabError
from regression_lab.records.folder import Folder
from regression_lab.startup import prepare_for_imports

if __name__ == "__main__":
    prepare_for_imports()
    try:
        with kept_folder(Folder(Path(sys.argv[1])), None) as upkeep:
            upkeep.update()
    except (LabError, OSError) as error:
        sys.exit(str(error))
