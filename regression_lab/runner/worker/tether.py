"""End this process when the grader has gone, on systems that do not see to it themselves."""

import os
import sys
import threading
import time


def end_with(grader: int) -> None:
    def wait_and_end() -> None:
        if sys.platform == "win32":
            import _winapi

            handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, grader)
            _winapi.WaitForSingleObject(handle, _winapi.INFINITE)
        else:
            while os.getppid() == grader:
                time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=wait_and_end, daemon=True).start()
