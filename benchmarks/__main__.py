"""python -m benchmarks [PART...] prints the rows of the table in docs/benchmarks.md."""

import os
import platform
import sys
import tempfile
from importlib import import_module

from benchmarks.harness import DATA

PARTS = {
    "book": "training",
    "nana": "training",
    "start": "training",
    "texts": "training",
    "short": "training",
    "sentences": "training",
    "prediction": "prediction",
    "people": "people",
    "reading": "reading",
    "launch": "pages",
    "pages": "pages",
    "anyones": "pages",
    "room": "room",
    "memory": "memory",
    "scaling": "scaling",
    "origins": "origins",
    "mix": "mix",
}


def main() -> None:
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"No such part: {', '.join(unknown)}. There are: {', '.join(PARTS)}.")
    if not DATA.is_dir():
        sys.exit(f"The reference data is not in {DATA}.")
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Work | nameclf | Peer | Ratio | Target | Met |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as home:
        os.environ["NAMECLF_HOME"] = home
        for part in sys.argv[1:] or PARTS:
            for row in getattr(import_module(f"benchmarks.{PARTS[part]}"), part)():
                print(row, flush=True)


if __name__ == "__main__":
    main()
