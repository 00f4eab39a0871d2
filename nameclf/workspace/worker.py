"""The process that trains for the app. It reads a run's folder per line, and answers when done.

Only the main thread reads, and only between runs: on Windows, a library that loads while another
thread waits on standard input can hang the process.
"""

import json
import os
import signal
import sys
import threading
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import psutil

from nameclf.collecting import collect_seldom


def main(server: int, niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server decides when its workers end
    threading.Thread(target=_end_with, args=(server,), daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(niceness)
    collect_seldom()
    answers, sys.stdout = sys.stdout, sys.stderr

    from nameclf.model.blend import Card
    from nameclf.training.fit import fit
    from nameclf.workspace.execution import execute
    from nameclf.workspace.runs import Run

    # Torch sets much up on first use. An idle worker should hold no memory on a GPU.
    fit(Card(settings={"epochs": 1, "device": "cpu"}), ["warm", "up"], ["a", "b"])
    import_module("scipy.optimize")  # for the start
    for line in sys.stdin:
        with suppress(Exception):  # the run has recorded it
            execute(Run(Path(json.loads(line))))
        print(file=answers, flush=True)


def _end_with(server: int) -> None:
    """However the server ends, no worker outlives it."""
    with suppress(psutil.NoSuchProcess):
        psutil.Process(server).wait()
    os._exit(0)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
