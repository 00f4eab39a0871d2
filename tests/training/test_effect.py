"""A setting either acts or is refused."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from sklearn.base import clone

from nameclf import Classifier
from nameclf.errors import SettingError
from nameclf.settings import KINDS, RULES
from nameclf.training import fit, learner
from nameclf.training.presets import PRESETS, Shape, acting, resolve

# Something for each setting to bite on: repeats, rare tokens, tags, digits, capitals, accents.
TEXTS = ["the Léa", "the Léa", "bob bob <tag>", "bob 42", "Ann bob", "ann cy", "cy dot", "dot zed"]
TEXTS += ["lea ann", "cy 42"]
LABELS = list("aaaaaabbbc")
SHAPE = Shape.of(TEXTS, 3)
BRIEF = {"epochs": 2, "batch_size": 4}
OTHER_VALUES = {
    "ngram_min": 2, "ngram_max": 6, "buckets": 7, "min_count": 3, "min_documents": 3,
    "max_share": 0.25, "max_features": 3, "max_length": 1, "width": 5, "embedding_width": 5,
    "kernel": 2, "dropout": 0.6, "token_dropout": 0.6, "smoothing": 9, "margin": 3,
    "learning_rate": 0.05, "table_boost": 9, "momentum": 0.5, "weight_decay": 5, "batch_size": 3,
    "epochs": 3, "max_rows": 7, "evenness": 0.7, "word_weight": 2,
}  # fmt: skip
# These act through a GPU or a rising validation loss, and have tests of their own.
ELSEWHERE = {"device", "patience"}
CASES = [
    *((name, {}) for name in PRESETS if not name.startswith("textbook")),
    ("textbook-mlp", {}),
    ("textbook-rnn", {}),
    ("textbook-bow", {}),
    ("textbook-embedding", {"min_count": 1}),
    ("textbook-topics-dropout", {"min_documents": 1}),
    ("linear", {"network": "bayes", "outline": False}),
    ("mlp", {"buckets": 64}),
    ("linear", {"unit": "words", "vectors": True}),
    (
        "embedding",
        {"unit": "words", "vectors": True, "optimizer": "sparse", "freeze_vectors": True},
    ),
    ("cnn", {"embedding_width": 0, "optimizer": "sparse"}),
]


@pytest.fixture
def vectors(tmp_path):
    rows = enumerate(["bob", "ann", "cy", "dot", "lea", "léa", "the", "b", "o", "^"])
    (tmp_path / "v.txt").write_text("".join(f"{w} {n / 9} {n % 3 - 1}\n" for n, w in rows), "utf-8")
    return str(tmp_path / "v.txt")


def answers(model, settings):
    classifier = Classifier(model, **settings).fit(TEXTS, LABELS, validation=(TEXTS, LABELS))
    return classifier.predict_proba(TEXTS)


def other_value(name, value, vectors):
    if name == "vectors":
        return "" if value else vectors
    if name == "start":
        return "builtin" if value == "scratch" else "scratch"
    if name == "optimizer":  # without a table to learn, "sparse" is Adam
        return "adam" if value == "sgd" else "sgd"
    if name == "accents":  # in a word, "both" folds
        return "fold" if value == "keep" else "keep"
    if KINDS[name] is bool:
        return not value
    choices = (1, 2) if name == "directions" else RULES[name].choices
    return OTHER_VALUES.get(name) or next(choice for choice in choices if choice != value)


@pytest.mark.parametrize(("model", "base"), CASES, ids=str)
def test_exactly_the_acting_settings_change_the_answers(model, base, vectors, monkeypatch):
    monkeypatch.setattr(fit, "refuse_idle", lambda *_: None)
    base = BRIEF | {"mixed_precision": False} | base
    base |= {"vectors": vectors} if "vectors" in base else {}
    plans = resolve(model, SHAPE, base)
    names = set(RULES) - ELSEWHERE
    if not learner.FAST_BFLOAT16:
        names.remove("mixed_precision")
    if model == "ensemble":  # its members are the other cases, so one setting of each kind will do
        names = {"cell", "kernel", "weighting", "smoothing", "table_boost", "momentum"}
    if clash := {"buckets", "vectors"} & set(base):
        names -= {"buckets", "vectors"} - clash  # the two can't be combined
    if "vectors" in base:
        names.remove("ngram_min")  # the file has vectors for single words only
    if base.get("network") == "bayes":
        names.remove("batch_size")  # it sets the steps, and the counts come out the same
    usual = answers(model, base)

    def changes(name):
        value = other_value(name, getattr(plans[0], name), vectors)
        return not np.allclose(answers(model, base | {name: value}), usual, rtol=0, atol=1e-6)

    assert set(filter(changes, names)) == acting(plans) & names


@pytest.mark.parametrize("model", PRESETS)
def test_every_setting_that_cannot_act_is_refused_by_name(model, vectors):
    plans = resolve(model, SHAPE, {})
    unable = set(RULES) - acting(plans)
    assert "freeze_vectors" in unable
    for name in unable:
        value = True if KINDS[name] is bool else other_value(name, None, vectors)
        with pytest.raises(SettingError, match=f"^{name} would do nothing here: \\w"):
            Classifier(model, **{name: value}).fit(TEXTS, LABELS)


@pytest.mark.parametrize(
    ("model", "settings", "reason"),
    [
        ("mlp", {"cell": "lstm"}, 'it is for the network "rnn", not "mlp"'),
        ("rnn", {"momentum": 0.9}, "it needs optimizer set to sgd"),
        ("mlp", {"buckets": 64, "min_count": 2}, "with buckets there is none"),
    ],
)
def test_a_refusal_says_why(model, settings, reason):
    with pytest.raises(SettingError, match=reason):
        Classifier(model, **settings).fit(TEXTS, LABELS)


def test_leaving_off_what_is_not_there_is_no_mistake():
    off = {"dropout": 0, "stop_words": False, "freeze_vectors": False}
    assert np.array_equal(answers("linear", off), answers("linear", {}))


def test_weight_decay_shrinks_a_sparse_table():
    def size(decay):
        classifier = Classifier("linear", weight_decay=decay).fit(TEXTS, LABELS)
        return torch.linalg.norm(classifier.trained.members[0].network.table.weight)

    assert size(10) < 0.8 * size(0)


@pytest.mark.parametrize(
    ("model", "rows", "chosen", "expected"),
    [
        ("mlp", 400_000, {"ngram_max": 2}, {"ngram_min": 2}),
        ("ensemble", 400_000, {"ngram_max": 1}, {"ngram_min": 1}),
        ("rnn", 100, {"ngram_min": 3}, {"ngram_max": 3}),
        ("textbook-embedding", 100, {"max_length": 0}, {"pooling": "mean"}),
        ("textbook-embedding", 100, {"network": "cnn"}, {"width": 64}),
        ("mlp", 100, {"network": "cnn", "pooling": "flatten"}, {"max_length": 64}),
    ],
)
def test_a_presets_own_value_gives_way_to_a_choice(model, rows, chosen, expected):
    for plan in resolve(model, replace(SHAPE, rows=rows), chosen):
        assert {name: getattr(plan, name) for name in chosen | expected} == chosen | expected


def test_a_file_with_settings_that_did_nothing_opens_and_trains_again(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(fit, "refuse_idle", lambda *_: None)
        saved = Classifier(cell="gru", momentum=0.5, epochs=3).fit(TEXTS, LABELS)
    loaded = Classifier.from_bytes(saved.to_bytes())
    assert loaded.chosen_settings() == {"epochs": 3}
    for each in (loaded, clone(loaded).fit(TEXTS, LABELS)):
        assert np.array_equal(each.predict_proba(TEXTS), saved.predict_proba(TEXTS))
