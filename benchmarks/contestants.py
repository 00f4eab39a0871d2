"""Each way to get from raw training strings to a model. Imports happen before the clock starts."""

import os
import tempfile
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np

from nameclf import Dataset

Fit = Callable[[Dataset, Dataset, int], Any]  # train, validation, seed: something with `predict`

FASTTEXT_SMALL = {
    "minn": 1,
    "maxn": 5,
    "dim": 32,
    "epoch": 10,
    "lr": 1,
    "bucket": 200_000,
    "minCount": 3,
}
FASTTEXT_LARGE = {"minn": 2, "maxn": 5, "dim": 64, "epoch": 5, "lr": 0.3}


def ours(name: str) -> Fit:
    """From nothing, as the peers are, unless a start is named: "mlp start=builtin"."""
    from nameclf import Classifier

    model, _, start = name.partition(" start=")

    def fit(train: Dataset, val: Dataset, seed: int) -> Any:
        classifier = Classifier(model, seed=seed, start=start or "scratch")
        validation = (val.texts, val.labels) if len(val) else None
        return classifier.fit(train.texts, train.labels, validation=validation)

    return fit


def train_fasttext(train: Dataset, seed: int, settings: dict[str, Any]) -> Any:
    import fasttext

    labels = {label: f"__label__{number} " for number, label in enumerate(train.class_counts)}
    lines = [
        labels[label] + text + "\n" for label, text in zip(train.labels, train.texts, strict=True)
    ]
    np.random.default_rng(seed).shuffle(lines)  # it reads in file order, and files come sorted
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        file.write("".join(lines))
        file.flush()
        return fasttext.train_supervised(file.name, thread=2, seed=seed, verbose=0, **settings)


def fasttext(settings: dict[str, Any]) -> Fit:
    import fasttext  # noqa: F401

    def fit(train: Dataset, val: Dataset, seed: int) -> Any:
        model, classes = train_fasttext(train, seed, settings), list(train.class_counts)
        labels = {f"__label__{number}": label for number, label in enumerate(classes)}
        return SimpleNamespace(
            predict=lambda texts: [labels[best[0]] for best in model.predict(texts)[0]]
        )

    return fit


def scikit_learn(kind: str) -> Fit:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline, make_union
    from sklearn.svm import LinearSVC
    from threadpoolctl import threadpool_limits

    letters = {"analyzer": "char_wb", "sublinear_tf": True}
    steps = {
        "logistic regression": (
            TfidfVectorizer(ngram_range=(1, 4), **letters),
            LogisticRegression(alpha=0.05, max_iter=1000),
        ),
        "SVM": (TfidfVectorizer(ngram_range=(1, 5), **letters), LinearSVC(C=0.3)),
        "SVM on words": (
            TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, min_df=2),
            LinearSVC(),
        ),
        "SVM on single words": (TfidfVectorizer(sublinear_tf=True), LinearSVC()),
        "SVM on letters and words": (
            make_union(
                TfidfVectorizer(ngram_range=(2, 5), **letters),
                TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True),
            ),
            LinearSVC(),
        ),
    }[kind]

    def fit(train: Dataset, val: Dataset, seed: int) -> Any:
        with threadpool_limits(1):  # two threads make these slower
            return make_pipeline(*steps).fit(train.texts, train.labels)

    return fit


def on_sentences() -> Fit:
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer

    def fit(train: Dataset, val: Dataset, seed: int) -> Any:
        from sentence_transformers import SentenceTransformer  # on the clock, as it is for us

        model = SentenceTransformer(os.environ["NAMECLF_SENTENCES"], device="cpu")
        steps = FunctionTransformer(model.encode), LogisticRegression(alpha=0.02, max_iter=1000)
        return make_pipeline(*steps).fit(train.texts, train.labels)

    return fit


def contestant(name: str, rows: int) -> Fit:
    if name == "logistic regression on MiniLM":
        return on_sentences()
    if name == "fastText":
        return fasttext(FASTTEXT_SMALL if rows < 100_000 else FASTTEXT_LARGE)
    return scikit_learn(name) if name.startswith(("logistic", "SVM")) else ours(name)
