from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

from nameclf.features import encoded, ngrams, units
from nameclf.features.featurizer import Featurizer
from nameclf.networks.table import norms
from nameclf.settings import Settings

POSTS = ["the cat sat on the mat", "the dog sat", "a cat and a <b>dog</b> 42", "the end"]


def learn(texts, **settings):
    return Featurizer.learn(Settings(**settings), texts)[0]


def bag(featurizer, text):
    row = featurizer.encode([text]).counts(featurizer.size)
    return {
        featurizer.tokens[i]: float(value) for i, value in zip(row.indices, row.data, strict=True)
    }


def slow_ngrams(name, low, high):
    marked = f"^{name}$"
    grams = (marked[i : i + n] for n in range(low, high + 1) for i in range(len(marked) - n + 1))
    return Counter(gram for gram in grams if gram not in ("$", "^$"))


NAMES = st.lists(st.text("abcя", max_size=7), min_size=1, max_size=12)


@pytest.mark.parametrize("direct_table", [1 << 23, 0, 40, 75])
@given(NAMES, NAMES, st.integers(1, 3), st.integers(0, 3), st.integers(1, 2))
def test_ngrams_agree_with_a_plain_count(direct_table, train, asked, low, more, min_count):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ngrams, "_LARGEST_DIRECT_TABLE", direct_table)
        patch.setattr(ngrams, "_FEW_UNITS", 5)  # so that some letters are hashed and some not
        featurizer = learn(train, ngram_min=low, ngram_max=low + more, min_count=min_count)
    counts = sum((slow_ngrams(name, low, low + more) for name in train), Counter())
    for name in train + asked:
        expected = {
            g: n
            for g, n in slow_ngrams(name, low, low + more).items()
            if counts[g] >= min_count or g == "^"
        }
        found = bag(featurizer, name)
        found.pop("(unknown)", None)
        assert found == expected


@given(NAMES, st.sampled_from([0, 64]), st.sampled_from(["counts", "tfidf"]))
def test_training_and_prediction_encode_alike(names, buckets, weighting):
    featurizer, learned = Featurizer.learn(
        Settings(ngram_max=3, buckets=buckets, weighting=weighting), names
    )
    alone = np.vstack(
        [featurizer.encode([name]).counts(featurizer.size).toarray() for name in names]
    )
    assert np.array_equal(learned.counts(featurizer.size).toarray(), alone)


def test_tfidf_is_scikit_learns():
    featurizer = learn(POSTS[:2], unit="words", ngram_max=2, marks=False, weighting="tfidf")
    theirs = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True).fit(POSTS[:2])
    expected = dict(
        zip(theirs.get_feature_names_out(), theirs.transform(POSTS[:1]).toarray()[0], strict=True)
    )
    length = norms(featurizer.encode(POSTS[:1]))[0]
    ours = {token: value / length for token, value in bag(featurizer, POSTS[0]).items()}
    assert ours == pytest.approx({token: value for token, value in expected.items() if value})


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, {"the": 2, "cat": 1, "b": 2, "dog": 1, "42": 1, "(unknown)": 1}),
        (
            {"weighting": "presence"},
            {"the": 1, "cat": 1, "b": 1, "dog": 1, "42": 1, "(unknown)": 1},
        ),
        ({"strip_tags": True, "drop_digits": True}, {"the": 2, "cat": 1, "dog": 1, "(unknown)": 1}),
        ({"stop_words": True, "strip_tags": True}, {"cat": 1, "dog": 1, "42": 1, "(unknown)": 1}),
        ({"min_count": 3}, {"the": 2, "(unknown)": 6}),
        ({"min_documents": 2, "max_share": 0.5}, {"cat": 1, "dog": 1, "(unknown)": 4}),
        ({"max_features": 1}, {"the": 2, "(unknown)": 6}),
        ({"max_length": 2}, {"the": 1, "cat": 1}),
        ({"max_length": 2, "fold_case": False}, {"cat": 1, "(unknown)": 1}),
    ],
)
def test_each_word_setting(settings, expected):
    featurizer = learn(POSTS, unit="words", marks=False, **settings)
    assert bag(featurizer, "The cat, the <b>dog</b> 42 zebra!") == expected


@pytest.mark.parametrize(
    ("accents", "expected"),
    [("fold", {"n": 1, "u": 1}), ("keep", {"ñ": 1, "u": 1}), ("both", {"n": 1, "ñ": 1, "u": 1})],
)
def test_accents(accents, expected):
    assert bag(learn(["Ñu", "nu"], marks=False, accents=accents), "Ñu") == expected


def test_hashing_needs_no_vocabulary():
    featurizer = learn(["abc"], buckets=100_000, ngram_max=2, marks=False)
    assert sorted(bag(featurizer, "xyxy").values()) == [1, 2, 2, 2]  # yx; x, y and xy
    assert featurizer.arrays() == {}


def test_the_outline_gives_length_and_rhythm_in_any_script():
    featurizer = learn(["Ra-m", "Ри", "é"], outline=True)
    outline = {name: set(bag(featurizer, name)) - set(f"^{name}") for name in ("ra-m", "ри", "")}
    assert outline["ra-m"] == {"(length 4)", "(^CV_)", "(CV_C)", "(V_C$)", "(_C$)"}
    assert outline["ри"] == {"(length 2)", "(^CV$)", "(CV$)"}
    assert outline[""] == {"(length 0)"}
    assert "é" in bag(featurizer, "mé")
    assert "(length 24 or more)" in bag(featurizer, "a" * 500)


@given(NAMES, st.sampled_from(["characters", "words"]), st.sampled_from(["counts", "tfidf"]))
def test_blocks_and_neighbours_change_nothing(names, unit, weighting):
    settings = Settings(unit=unit, ngram_min=2, ngram_max=3, outline=True, weighting=weighting)
    featurizer, _ = Featurizer.learn(settings, names)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(encoded, "BLOCK", 5)
        patch.setattr(units, "chunks", lambda texts: ([text] for text in texts))
        piecemeal, rows = Featurizer.learn(settings, names)
    assert piecemeal.tokens == featurizer.tokens
    for name, row in zip(names, rows.counts(featurizer.size).toarray(), strict=True):
        assert featurizer.encode([name]).counts(featurizer.size).toarray()[0] == pytest.approx(row)


def test_quotes_fall_off_words_and_apostrophes_stay():
    featurizer = learn(["don't stop"], unit="words", marks=False)
    assert bag(featurizer, "''Don’t'' ' 'stop'") == {"don't": 1, "stop": 1}
