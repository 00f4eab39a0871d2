"""The scores that the docs promise, on the reference data's test rows."""

import numpy as np
import pytest

from nameclf import Classifier, load_dataset
from nameclf.analysis.scores import score

pytestmark = pytest.mark.accuracy


def scores_of(classifier, data):
    return score(classifier.evaluate(data.split("test")))


@pytest.mark.parametrize(("model", "least"), [("mlp", 0.79), ("rnn", 0.77), ("ensemble", 0.8)])
def test_the_mean_of_three_seeds(model, least, book):
    scores = [scores_of(Classifier(model, seed=seed).fit(book), book) for seed in range(3)]
    assert np.mean([each.accuracy.value for each in scores]) >= least
    assert max(each.ece.value for each in scores) < 0.05


@pytest.mark.parametrize(
    ("model", "least", "most"),
    [
        ("textbook-mlp", 0.57, 0.63),
        ("textbook-rnn", 0.42, 1),
        ("linear", 0.775, 1),
        ("cnn", 0.775, 1),
    ],
)
def test_surnames(model, least, most, book):
    assert least <= scores_of(Classifier(model).fit(book), book).accuracy.value <= most


@pytest.mark.parametrize(
    ("file", "targets"),
    [
        ("imdb.csv.gz", {"mlp": 0.9, "textbook-embedding": 0.58}),
        (
            "20newsgroups.csv.gz",
            {
                "mlp": 0.85,
                "textbook-topics": 0.79,
                "textbook-topics-relu": 0.79,
                "textbook-topics-dropout": 0.79,
            },
        ),
    ],
)
def test_texts(file, targets, shared):
    data = load_dataset(shared / "data" / file)
    for model, least in targets.items():
        vectors = shared / "data" / "glove.6B.50d.top20k.txt.gz" if "embedding" in model else None
        assert (
            scores_of(Classifier(model, vectors=vectors).fit(data), data).accuracy.value >= least
        ), model
