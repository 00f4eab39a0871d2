"""The scores that the docs promise, on the reference data's test rows."""

import numpy as np
import pytest

from nameclf import Classifier, load_dataset
from nameclf.analysis.scores import score
from nameclf.model.blend import Card
from nameclf.training.fit import fit
from tests.helpers import few_of_each

pytestmark = pytest.mark.accuracy


def scores_of(classifier, data):
    return score(classifier.evaluate(data.split("test")))


@pytest.mark.parametrize(("model", "least"), [("mlp", 0.79), ("rnn", 0.77), ("ensemble", 0.8)])
def test_the_mean_of_three_seeds(model, least, book):
    scores = [
        scores_of(Classifier(model, seed=seed, start="scratch").fit(book), book)
        for seed in range(3)
    ]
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
    assert (
        least
        <= scores_of(Classifier(model, start="scratch").fit(book), book).accuracy.value
        <= most
    )


@pytest.mark.parametrize(
    ("file", "targets"),
    [
        ("imdb.csv.gz", {"mlp": 0.9, "textbook-embedding": 0.58}),
        (
            "20newsgroups.csv.gz",
            {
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


def test_the_default_passes_the_svm_on_20_newsgroups(shared):
    """As the mean of three seeds, like the benchmark: the lead is no larger than their spread."""
    data = load_dataset(shared / "data" / "20newsgroups.csv.gz")
    found = [scores_of(Classifier(seed=seed).fit(data), data).accuracy.value for seed in range(3)]
    assert np.mean(found) > 0.8613


def test_the_start_on_all_of_the_book(book):
    scores = [scores_of(Classifier(seed=seed).fit(book), book) for seed in range(5)]
    assert np.mean([each.accuracy.value for each in scores]) >= 0.83
    assert np.mean([each.macro_f1.value for each in scores]) >= 0.68


@pytest.mark.parametrize(("names", "least"), [(10, 0.7), (30, 0.73)])
def test_the_start_on_a_few_names_of_each_class(names, least, book):
    models = [Classifier(seed=draw).fit(*few_of_each(book, names, draw)) for draw in range(5)]
    assert np.mean([scores_of(model, book).balanced_accuracy.value for model in models]) >= least


@pytest.mark.parametrize(
    ("start", "on_few", "on_all"), [("auto", 0.736, 0.912), ("sentences", 0.85, 0.93)]
)
def test_short_texts(start, on_few, on_all, shared, request):
    if start == "sentences":
        request.getfixturevalue("sentence_model")
    data = load_dataset(shared / "data/banking77.csv.gz")
    few = [Classifier(start=start).fit(*few_of_each(data, 10, draw)) for draw in range(2)]
    assert np.mean([scores_of(model, data).accuracy.value for model in few]) >= on_few
    assert scores_of(Classifier(start=start).fit(data), data).accuracy.value >= on_all


def test_random_labels_score_as_chance_in_cross_validation(book):
    """An epoch chosen on the scored rows too adds about four points. The standard error is one."""
    names, found = sorted(set(book.texts)), []
    for seed in range(80):
        rng = np.random.default_rng(seed)
        texts, labels = rng.choice(names, 40, replace=False), rng.permutation([0, 1] * 20)
        fitted = fit(Card("mlp", 0, {"start": "scratch"}), texts, labels)
        found.append((fitted.out_of_fold.probabilities.argmax(1) == labels).mean())
    assert 0.47 < np.mean(found) < 0.525
