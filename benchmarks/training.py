"""Accuracy and training time, beside fastText and scikit-learn."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median, stdev

from benchmarks.contestants import contestant
from benchmarks.harness import BOOK, DATA, NANA, Row, apart, peak_megabytes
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


def _once(path: Path, name: str, seed: int) -> Outcome:
    from sklearn.metrics import accuracy_score, f1_score

    from nameclf.analysis.scores import score

    data = load_dataset(path)
    train, val, test = map(data.split, ("train", "val", "test"))
    del data
    _ = train.texts, train.labels, train.class_counts, val.texts, val.labels
    fit = contestant(name, len(train))
    start = time.perf_counter()
    model = fit(train, val, seed)
    seconds, megabytes = time.perf_counter() - start, peak_megabytes()
    guesses = model.predict(test.texts)
    ece = score(model.evaluate(test)).ece.value if hasattr(model, "evaluate") else None
    scores = accuracy_score(test.labels, guesses), f1_score(test.labels, guesses, average="macro")
    return Outcome(name, seconds, 100 * scores[0], 100 * scores[1], ece, megabytes, len(test))


def measure(path: Path, repeats: int, *names: str) -> list[Outcome]:
    """Mean scores and median times. The contestants take turns, so that drift touches all alike."""
    rounds = [[apart(_once, path, name, seed) for name in names] for seed in range(repeats)]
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
    if most_time:
        accuracy = least.get("accuracy")
        targets[f"{accuracy:g}%" if accuracy else "its accuracy"] = ours.accuracy >= (
            accuracy or peer.accuracy
        )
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


def texts() -> Iterator[Row]:
    for title, file in (("20 Newsgroups", "20newsgroups.csv.gz"), ("IMDB", "imdb.csv.gz")):
        svm, *ours = measure(DATA / file, 3, "SVM on words", "mlp", "linear")
        yield from (versus(title, each, svm, 0.5) for each in ours)
