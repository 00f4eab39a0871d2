"""Accuracy and training time, beside fastText and scikit-learn."""

import os
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median, stdev

from benchmarks.contestants import contestant
from benchmarks.harness import BANKING, BOOK, DATA, NANA, Row, apart, peak_megabytes
from nameclf import load_dataset


@dataclass(frozen=True)
class Outcome:
    name: str
    seconds: float
    accuracy: float
    macro_f1: float
    ece: float | None
    megabytes: float
    test_rows: int
    seed_spread: float = 0

    def __str__(self) -> str:
        margin = 1.96 * (self.accuracy * (100 - self.accuracy) / self.test_rows) ** 0.5
        seeds = f", seeds ±{self.seed_spread:.1f}" if self.seed_spread else ""
        ece = f", ECE {self.ece:.3f}" if self.ece is not None else ""
        return (
            f"{self.accuracy:.2f}% (±{margin:.1f}{seeds}), F1 {self.macro_f1:.1f}{ece}, "
            f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"
        )


def _once(path: Path, name: str, seed: int, per_class: int) -> Outcome:
    from sklearn.metrics import accuracy_score, balanced_accuracy_score, f1_score

    from nameclf.analysis.scores import score

    data = load_dataset(path)
    train, val, test = map(data.split, ("train", "val", "test"))
    del data
    if per_class:
        rows = train.rows.drop_duplicates(["text", "label"]).sample(frac=1, random_state=seed)
        drawn = rows.groupby("label").head(per_class).index
        train, val = train.where(train.rows.index.isin(drawn)), val.split("none")
    _ = train.texts, train.labels, train.class_counts, val.texts, val.labels
    fit = contestant(name, len(train))
    start = time.perf_counter()
    model = fit(train, val, seed)
    seconds, megabytes = time.perf_counter() - start, peak_megabytes()
    guesses = model.predict(test.texts)
    error = score(model.evaluate(test)).ece if hasattr(model, "evaluate") else None
    ece = error.value if error else None
    accuracy = balanced_accuracy_score if per_class else accuracy_score
    scores = accuracy(test.labels, guesses), f1_score(test.labels, guesses, average="macro")
    return Outcome(name, seconds, 100 * scores[0], 100 * scores[1], ece, megabytes, len(test))


def measure(path: Path, repeats: int, *names: str, per_class: int = 0) -> list[Outcome]:
    """Mean scores and median times. The contestants take turns, so that drift touches all alike.

    With `per_class`, each repeat draws so many training rows of each class, and accuracy is balanced.
    """
    rounds = [
        [apart(_once, path, name, seed, per_class) for name in names] for seed in range(repeats)
    ]
    return [
        Outcome(
            runs[0].name,
            median(run.seconds for run in runs),
            mean(run.accuracy for run in runs),
            mean(run.macro_f1 for run in runs),
            None if runs[0].ece is None else mean(run.ece or 0 for run in runs),
            max(run.megabytes for run in runs),
            runs[0].test_rows,
            stdev(run.accuracy for run in runs) if repeats > 1 else 0,
        )
        for runs in zip(*rounds, strict=True)
    ]


def versus(
    data: str, ours: Outcome, peer: Outcome, most_time: float | None = None, **least: float
) -> Row:
    """Without a target for `accuracy`, it is the peer's."""
    targets = {}
    if (accuracy := least.get("accuracy")) or most_time:
        targets[f"{accuracy:g}%" if accuracy else "its accuracy"] = ours.accuracy >= (
            accuracy or peer.accuracy
        )
    if most_time:
        targets[f"ratio {most_time:g}"] = ours.seconds <= most_time * peer.seconds
    if "f1" in least:
        targets[f"F1 {least['f1']:g}"] = ours.macro_f1 >= least["f1"]
    if "ece" in least:
        targets[f"ECE {least['ece']:g}"] = (ours.ece or 0) < least["ece"]
    if "gigabytes" in least:
        targets[f"{least['gigabytes']:g} GB"] = ours.megabytes < 1024 * least["gigabytes"]
    return Row(
        f"{data}, `{ours.name}`",
        str(ours),
        f"{peer.name}: {peer}",
        ours.seconds / peer.seconds,
        targets,
    )


def book() -> Iterator[Row]:
    names = ("logistic regression", "SVM", "fastText", "mlp", "linear", "rnn", "ensemble")
    logistic, svm, fasttext, mlp, linear, rnn, ensemble = measure(BOOK, 5, *names)
    yield versus("Book", mlp, logistic, 0.1, accuracy=79, f1=57)
    yield versus("Book", linear, fasttext, 0.5)
    yield versus("Book", linear, svm, 0.5)
    yield versus("Book", rnn, logistic, 2, accuracy=78)
    yield versus("Book", ensemble, logistic, 7, accuracy=81, f1=61, ece=0.035)


def nana() -> Iterator[Row]:
    fasttext, mlp = measure(NANA, 3, "fastText", "mlp")
    yield versus("NaNa", mlp, fasttext, 0.5, gigabytes=2)
    (ensemble,) = measure(NANA, 1, "ensemble")
    yield versus("NaNa", ensemble, fasttext, 20, accuracy=61, gigabytes=2)


def start() -> Iterator[Row]:
    names = "logistic regression", "mlp start=builtin"
    for count, least in ((10, 70), (30, 73)):
        logistic, started, scratch = measure(BOOK, 5, *names, "mlp", per_class=count)
        title = f"Book, {count} names a class, balanced"
        yield versus(title, scratch, logistic)
        yield versus(title, started, logistic, accuracy=least)
    logistic, started = measure(BOOK, 5, *names)
    yield versus("Book", started, logistic, 0.25, accuracy=83, f1=68)


def texts() -> Iterator[Row]:
    news = DATA / "20newsgroups.csv.gz"
    pairs, singles, mlp, linear = measure(
        news, 3, "SVM on words", "SVM on single words", "mlp", "linear"
    )
    for ours, peer in ((mlp, pairs), (mlp, singles), (linear, singles)):
        yield versus("20 Newsgroups", ours, peer, 0.5)
    svm, *both = measure(DATA / "imdb.csv.gz", 3, "SVM on words", "mlp", "linear")
    yield from (versus("IMDB", each, svm, 0.5) for each in both)


def short() -> Iterator[Row]:
    svm, mlp = measure(BANKING, 5, "SVM on letters and words", "mlp", per_class=10)
    yield versus("Banking77, 10 rows a class", mlp, svm, accuracy=round(svm.accuracy, 1))
    svm, mlp = measure(BANKING, 3, "SVM on letters and words", "mlp")
    yield versus("Banking77", mlp, svm, 0.5)


def sentences() -> Iterator[Row]:
    from huggingface_hub import snapshot_download

    from nameclf.training import encoders

    names = "logistic regression on MiniLM", "mlp start=sentences"
    os.environ[encoders.OWN_FOLDER] = folder = str(encoders.download())
    snapshot_download(
        encoders.REPOSITORY, local_dir=folder, allow_patterns="*.json"
    )  # for the peer
    logistic, mlp = measure(BANKING, 5, *names, per_class=10)
    yield versus("Banking77, 10 rows a class", mlp, logistic, accuracy=85)
    logistic, mlp = measure(BANKING, 1, *names)
    yield versus("Banking77", mlp, logistic, accuracy=93)
