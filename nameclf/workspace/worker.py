"""The process that trains for the app. It reads a run's folder per line, and answers when done."""

import json
import os
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue


def main() -> None:
    from nameclf.workspace.access import join_url

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server decides when its workers end
    if join_url() and hasattr(os, "nice"):
        os.nice(19)  # a room's pages come before one visitor's run
    jobs: SimpleQueue[str] = SimpleQueue()
    threading.Thread(target=_listen, args=(jobs,), daemon=True).start()
    answers, sys.stdout = sys.stdout, sys.stderr

    from nameclf.classifier import Classifier
    from nameclf.workspace.execution import execute
    from nameclf.workspace.runs import Run

    Classifier(epochs=1).fit(["warm", "up"], ["a", "b"])  # torch sets much up on first use
    while True:
        run = Run(Path(json.loads(jobs.get())))
        with suppress(Exception):  # the run has recorded it
            execute(run)
        print(file=answers, flush=True)


def _listen(jobs: SimpleQueue[str]) -> None:
    for line in sys.stdin:
        jobs.put(line)
    os._exit(0)  # the pipe closes however the server ends, so no worker outlives it


if __name__ == "__main__":
    main()
