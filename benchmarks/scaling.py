"""Every model, reader and analysis at the usual size and at ten times that."""

import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.harness import DATA, NANA, Row, timed
from benchmarks.reading import MOST_GROWTH
from nameclf import Classifier, load_dataset
from nameclf.analysis import (
    comparison,
    confusion,
    kinds,
    landscape,
    scores,
    slices,
    spelling,
    suspects,
    tokens,
)
from nameclf.charts.report import report
from nameclf.data import edits, to_csv
from nameclf.data.audit import audit
from nameclf.training.presets import PRESETS

Jobs = dict[str, Callable[[], object]]
NAMES, POSTS = 10_000, 1_800
_FOR_TEXT = ("textbook-bow", "textbook-embedding", "textbook-topics")


def _models(names: pd.DataFrame, posts: pd.DataFrame) -> Jobs:
    """An epoch each, or the presets' own choice of length would hide how a pass grows.

    The low rate keeps textbook-bow, which is meant for a few sentences, from diverging on long posts.
    """
    data = {False: load_dataset(names), True: load_dataset(posts)}
    return {
        f"An epoch of `{model}`": partial(
            Classifier(model, epochs=1, learning_rate=1e-4, start="scratch").fit,
            data[model.startswith(_FOR_TEXT)],
        )
        for model in PRESETS
    }


def _readers(names: pd.DataFrame, folder: Path) -> Jobs:
    names.to_csv(folder / "d.csv", index=False)
    names.to_csv(folder / "d.tsv", index=False, sep="\t", encoding="utf-16")
    names.to_csv(folder / "d.csv.gz", index=False)
    names.to_excel(folder / "d.xlsx", index=False)
    names.to_json(folder / "d.json", orient="records")
    names.to_json(folder / "d.jsonl", orient="records", lines=True)
    names.to_parquet(folder / "d.parquet", index=False)
    (folder / "d.fasttext").write_text(
        "\n".join("__label__" + names["label"] + " " + names["name"]), "utf-8"
    )
    (folder / "d.folder").mkdir()
    for label, rows in names.groupby("label"):
        (folder / "d.folder" / f"{label}.txt").write_text("\n".join(rows["name"]), "utf-8")
    return {
        f"Reading {path.name[2:]}": partial(load_dataset, path) for path in sorted(folder.iterdir())
    }


def _analyses(names: pd.DataFrame) -> Jobs:
    data = load_dataset(names)
    classifier, test = Classifier().fit(data), data.split("test")
    p, index, (first, second) = (
        classifier.evaluate(test),
        spelling.SpellingIndex(data),
        list(data.class_counts)[:2],
    )
    return {
        "The audit": lambda: audit(data),
        "Fixes": lambda: edits.resplit(edits.deduplicate(data)),
        "Export": lambda: to_csv(data.table()),
        "Saving and loading": lambda: Classifier.from_bytes(classifier.to_bytes()),
        "Scores": lambda: scores.score(classifier.evaluate(test)),
        "The matrix": lambda: confusion.confusion(p).clustered(),
        "Kinds of error": lambda: kinds.error_kinds(p, data),
        "Weak slices": lambda: slices.weak_slices(p),
        "The map": lambda: landscape.landscape(p, classifier.trained.representation),
        "The spelling index": lambda: spelling.SpellingIndex(data),
        "Nearest names and a cell's n-grams": lambda: (
            index.nearest("Novak"),
            index.telltales(p, second, first),
        ),
        "Token weights": lambda: tokens.TokenWeights(classifier.trained).strongest(),
        "The label check": lambda: suspects.likely_label_errors(data),
        "The paired test": lambda: comparison.compare(p, p),
        "The report": lambda: report("run", [], classifier.trained, p),
    }


def scaling() -> Iterator[Row]:
    names, posts = (
        pd.read_csv(path, na_filter=False).drop(columns="split").sample(frac=1, random_state=0)
        for path in (NANA, DATA / "20newsgroups.csv.gz")
    )
    names = names[names["label"].isin(names["label"].value_counts().index[:20])]
    times = []
    for factor in (0.1, 1, 10):  # the first round only takes the one-off costs out of the second
        some = names.head(int(factor * NAMES))
        with tempfile.TemporaryDirectory() as folder:
            jobs = (
                _models(some, posts.head(int(factor * POSTS)))
                | _readers(some, Path(folder))
                | _analyses(some)
            )
            times.append({title: timed(job) for title, job in jobs.items()})
    _, usual, large = times
    for title in usual:
        print(f"{title}: {usual[title]:.3f} s, then {large[title]:.3f} s", file=sys.stderr)
    worst = max(usual, key=lambda title: large[title] / usual[title])
    growth = large[worst] / usual[worst]
    work = f"Growth with ten times the rows: the worst of {len(usual)} jobs"
    yield Row(work, f"{worst}: ×{growth:.1f}", targets={"linear": growth <= MOST_GROWTH})
