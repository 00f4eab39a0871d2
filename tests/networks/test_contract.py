"""One contract for every model."""

import subprocess
import sys

import numpy as np
import pytest

from nameclf import Classifier, load_dataset
from nameclf.analysis.scores import score
from nameclf.training.presets import PRESETS
from tests.helpers import ROOT

FOR_TEXT = [
    name for name in PRESETS if name.startswith(("textbook-bow", "textbook-emb", "textbook-top"))
]
FEW_SENTENCES = {"min_count": 1, "min_documents": 1, "stop_words": False, "epochs": 150}
CASES = [
    *((name, "names", {}) for name in PRESETS if name not in FOR_TEXT and name != "textbook-rnn"),
    ("textbook-rnn", "names", {"epochs": 25}),
    *((name, "sentences", {}) for name in PRESETS if not name.startswith("textbook")),
    *((name, "sentences", FEW_SENTENCES) for name in FOR_TEXT),
    *(
        ("rnn", "names", {"cell": cell, "directions": n})
        for cell in ("plain", "gru", "lstm")
        for n in (1, 2)
    ),
    *(
        (name, "names", {"pooling": p})
        for name in ("rnn", "cnn")
        for p in ("mean", "last", "flatten")
    ),
    ("cnn", "names", {"kernel": 2}),
    ("embedding", "names", {"width": 0, "pooling": "max"}),
    ("mlp", "names", {"buckets": 4096}),
    ("mlp", "sentences", {"buckets": 4096}),
    ("mlp", "sentences", {"unit": "characters"}),
    ("mlp", "names", {"weighting": "tfidf", "ngram_min": 2, "max_features": 300}),
    ("linear", "names", {"optimizer": "sgd", "learning_rate": 2, "momentum": 0.5}),
]


@pytest.mark.parametrize(("model", "kind", "settings"), CASES, ids=str)
def test_fit_rank_save_and_load(model, kind, settings, toy, tmp_path):
    data = toy if kind == "names" else load_dataset("sentences")
    classifier = Classifier(model, **settings).fit(data)
    scored = data.split("test" if kind == "names" else "train")
    assert score(classifier.evaluate(scored)).accuracy.value > 0.8

    ranking = classifier.rank(scored.texts[0], k=2)
    probabilities = classifier.predict_proba(scored.texts)
    assert ranking[0].label == classifier.predict(scored.texts)[0]
    assert [share for _, share in ranking] == pytest.approx(
        sorted(probabilities[0])[:-3:-1], abs=1e-5
    )
    assert probabilities.sum(1) == pytest.approx(1)

    crowd = classifier.predict_proba(["", "a very long name " * 30, *scored.texts[:3], "王"])
    alone = [classifier.predict_proba([text])[0] for text in scored.texts[:3]]
    assert crowd[2:5] == pytest.approx(np.array(alone), abs=1e-5)
    assert np.isfinite(crowd).all()

    why = classifier.explain(scored.texts[0])
    assert ("".join(why.pieces), why.answer) == (scored.texts[0], ranking[0].label)
    seen = classifier.trained.representation(scored.texts)
    lengths = np.linalg.norm(seen, axis=1) ** 2
    assert lengths == pytest.approx([len(classifier.history_)] * len(scored), abs=1e-3)

    classifier.save(tmp_path / "m.nameclf")
    loaded = Classifier.load(tmp_path / "m.nameclf")
    assert np.array_equal(loaded.predict_proba(scored.texts), probabilities)
    assert loaded.get_params() == classifier.get_params()
    assert loaded.history_ == classifier.history_


def test_to_a_bag_of_characters_anagrams_are_one_name(toy, toy_mlp):
    anagrams = ["Tomatorov", "Tavormoto"]
    assert np.allclose(*Classifier("textbook-mlp", epochs=5).fit(toy).predict_proba(anagrams))
    assert not np.allclose(*toy_mlp.predict_proba(anagrams), atol=0.05)


def test_words_are_the_default_for_sentences_only(toy_mlp):
    assert Classifier().fit(load_dataset("sentences")).trained.reads_words
    assert not toy_mlp.trained.reads_words


def test_building_a_network_does_not_wait_for_sympy():
    script = """
import sys
from nameclf import Classifier
for model in ("mlp", "rnn"):
    Classifier(model, epochs=1).fit([a + b for a in "abcdef" for b in "xyz"], list("PQR" * 6))
print("sympy" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT).strip() == b"False"
