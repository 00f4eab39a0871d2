"""Whole names ranked a second by the built-in model, and by fastText trained on the same people."""

import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import pandas as pd

from benchmarks import checks
from benchmarks.contestants import FASTTEXT_LARGE, FASTTEXT_SMALL, train_fasttext
from benchmarks.harness import NANA, Row, apart, race, timed
from nameclf import load_dataset
from nameclf.building.people import origins_of, usable

NAMES = 400_000
_PEERS: dict[str, dict[str, Any]] = {"small": FASTTEXT_SMALL, "large": FASTTEXT_LARGE}


def _prepare(folder: Path) -> None:
    rows = load_dataset(NANA).rows.sample(frac=1, random_state=0)
    (folder / "names.txt").write_text("\n".join(rows["text"].drop_duplicates()[:NAMES]), "utf-8")
    people = usable(rows.groupby("text")["label"].agg(list).to_dict()).sample(
        frac=1, random_state=0
    )
    labels = [origins_of(nationality)[0] for nationality in people["nationality"]]
    pd.DataFrame({"name": people["name"], "origin": labels}).to_parquet(folder / "people.parquet")


def _fit_peer(folder: Path, size: str) -> float:
    """Its top 1 on the held-out people."""
    data = load_dataset(folder / "people.parquet")
    model, classes = train_fasttext(data, 0, _PEERS[size]), list(data.class_counts)
    model.save_model(str(folder / size))
    people = checks.people()
    best = [
        classes[int(each[0].removeprefix("__label__"))]
        for each in model.predict(people["text"].tolist())[0]
    ]
    hits = np.array([guess in right for guess, right in zip(best, people["right"], strict=True)])
    return checks.means(people.assign(top1=hits, top3=hits))[0]


def _ours(folder: Path, threads: int) -> float:
    from nameclf import Classifier
    from nameclf import threads as pool

    pool.CORES = threads
    classifier, names = Classifier.builtin(), (folder / "names.txt").read_text("utf-8").split("\n")
    return timed(lambda: classifier.rank_many(names, 3))


def _theirs(folder: Path, size: str, part: int, parts: int) -> float:
    import fasttext

    model: Any = fasttext.load_model(str(folder / size))
    names = (folder / "names.txt").read_text("utf-8").split("\n")[part::parts]
    return timed(lambda: model.predict(names, 3))


def _their_processes(folder: Path, size: str, count: int) -> float:
    """fastText predicts on one thread, so each core gets a process with its share of the names."""
    with ThreadPoolExecutor(count) as pool:
        return max(pool.map(lambda part: apart(_theirs, folder, size, part, count), range(count)))


def people() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        apart(_prepare, folder)
        scores = {size: apart(_fit_peer, folder, size) for size in _PEERS}
        for threads in (1, 2):
            rounds = [
                (
                    apart(_ours, folder, threads),
                    *(_their_processes(folder, size, threads) for size in _PEERS),
                )
                for _ in range(3)
            ]
            ours, *theirs = map(median, zip(*rounds, strict=True))
            title = f"Top 3 for {NAMES:,} whole names, built-in model, {threads} of 2 cores"
            for size, seconds in zip(_PEERS, theirs, strict=True):
                yield race(
                    title, ours, f"fastText, {size} (top 1: {scores[size]:.1f})", seconds, 0.5
                )
