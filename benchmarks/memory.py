"""What a server keeps after visitors have each uploaded a large file and left."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import psutil

from benchmarks.harness import NANA, Row
from benchmarks.pages import chromium
from nameclf.home import home
from nameclf.workspace.cache import KEPT_SECONDS
from tests.browsing import APP, SHARE, Server, person
from tests.helpers import command

VISITORS, ROWS = 14, 800_000


def memory() -> Iterator[Row]:
    command("predict", "Nakamura", check=True)  # or training that model would count as idle
    names = pd.read_csv(NANA, na_filter=False)
    with (
        chromium() as browser,
        Server(home(), (*APP, *SHARE)) as server,
        tempfile.TemporaryDirectory() as folder,
    ):

        def megabytes() -> float:
            return psutil.Process(server.process.pid).memory_info().rss / 2**20

        with person(browser, server) as tab:
            tab.open("data")
        idle, peak, path = megabytes(), 0.0, Path(folder, "names.csv")
        for visitor in range(VISITORS):
            names.sample(ROWS, random_state=visitor).to_csv(path, index=False)
            with person(browser, server) as tab:
                tab.open("data").upload(path).sees(f"{ROWS:,}").settle()
            peak = max(peak, megabytes())
        time.sleep(KEPT_SECONDS + 30)
        work = f"The server after {VISITORS} visitors uploaded {path.stat().st_size / 2**20:.0f} MB each and left"
        after = megabytes()
    said = f"{after:,.0f} MB, from {peak:,.0f} as the last left"
    yield Row(work, said, f"idle: {idle:,.0f} MB", after / idle, {"ratio 1.5": after <= 1.5 * idle})
