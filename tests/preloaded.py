"""Run a real kernel or stock nbgrader in a fork of a process that has the libraries loaded.

The suite starts over a hundred of them, and imports would be a quarter of its time. Kernels with
Colab's libraries, and those in JupyterLab, still start from nothing, as a learner's do.

python preloaded.py MODULE ARGUMENTS    as `python -m`; it lives exactly as long as the fork does
"""

import contextlib
import json
import os
import signal
import socket
import sys
from pathlib import Path

ADDRESS = "REGRESSION_LAB_PRELOADED"
LIBRARIES = """
    ipykernel.kernelapp ipykernel.debugger matplotlib.pyplot nbgrader.apps pandas scipy.stats
    sklearn.compose sklearn.linear_model sklearn.model_selection sklearn.pipeline
"""
KERNEL = "ipykernel_launcher"


def command(module):
    return [sys.executable, __file__ if ADDRESS in os.environ else "-m", module]


@contextlib.contextmanager
def serving():
    import subprocess
    import tempfile

    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
        os.environ[ADDRESS] = f"{folder}/socket"
        kernel = {"argv": [*command(KERNEL), "-f", "{connection_file}"], "language": "python"}
        (spec := Path(folder, "kernels/python3")).mkdir(parents=True)
        (spec / "kernel.json").write_text(json.dumps({**kernel, "display_name": "Python 3"}))
        listener.bind(os.environ[ADDRESS])
        listener.listen()
        with subprocess.Popen([sys.executable, "-P", __file__], stdin=listener) as server:
            listener.close()
            yield
            server.kill()


def ask(arguments):
    with socket.socket(socket.AF_UNIX) as channel, channel.makefile("rw") as lines:
        channel.connect(os.environ[ADDRESS])
        socket.send_fds(channel, [b"."], [0, 1, 2])
        print(json.dumps([arguments, str(Path.cwd()), dict(os.environ)]), file=lines, flush=True)
        fork = int(lines.readline())
        signal.signal(signal.SIGINT, lambda *_: os.kill(fork, signal.SIGINT))
        sys.exit(int(lines.readline() or 1))


def serve():
    import ctypes
    import gc
    import importlib

    ctypes.CDLL(None).prctl(1, signal.SIGKILL)  # Ends with the process that started it.
    os.environ["PYDEVD_DISABLE_FILE_VALIDATION"] = "1"  # Or the debugger prints a warning.
    gc.disable()
    for library in LIBRARIES.split():
        importlib.import_module(library)
    gc.freeze()
    gc.enable()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    with socket.socket(fileno=os.dup(0)) as listener:
        while True:
            channel, _ = listener.accept()
            if not os.fork():
                break
            channel.close()
    become(channel)


def become(channel):
    import atexit
    import runpy
    import tempfile
    import threading

    os.setsid()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    for number, theirs in enumerate(socket.recv_fds(channel, 1, 3)[1]):
        os.dup2(theirs, number)
        os.close(theirs)
    sys.argv, folder, environment = json.loads(channel.makefile().readline())
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment, JUPYTER_PATH=str(Path(environment[ADDRESS]).parent))
    tempfile.tempdir = None
    # What these would have found out if a kernel had imported them.
    sys.modules["numpy"].random.seed()
    sys.modules["pandas"].set_option("display.max_columns", 20)
    inline = "module://matplotlib_inline.backend_inline"
    sys.modules["matplotlib"].rcParams["backend"] = environment.get("MPLBACKEND", inline)

    def end_with_asker():
        with contextlib.suppress(ConnectionError):
            channel.recv(1)
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=end_with_asker, daemon=True).start()
    channel.sendall(b"%d\n" % os.getpid())
    code = 0
    try:
        runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
    except SystemExit as end:
        code = end.code or 0
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    channel.sendall(b"%d\n" % code)
    os._exit(0)


if __name__ == "__main__":
    ask(sys.argv[1:]) if sys.argv[1:] else serve()
