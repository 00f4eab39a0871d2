import gzip

import numpy as np
import pytest

from nameclf import Classifier, NameclfError
from nameclf.features.featurizer import Featurizer
from nameclf.features.vectors import load_vectors
from nameclf.settings import Settings

VECTORS = {
    "Good": [1.0, 0.5, 0.0],
    "good": [9.0, 9.0, 9.0],
    "bad": [-1.0, 0.25, 2.0],
    "café": [3.0, 0, 1],
}
TEXTS, LABELS = ["a good cafe", "a bad film", "good film", "bad cafe"], ["+", "-", "+", "-"]
LINES = "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in VECTORS.items()).encode()
BINARY = b"4 3\n" + b"".join(
    f"{w} ".encode() + np.float32(row).tobytes() + b"\n" for w, row in VECTORS.items()
)
FORMATS = {
    "glove": LINES,
    "word2vec text": b"4 3\n" + LINES,
    "fastText": b"4 3\n" + LINES.replace(b"\n", b" \n"),
    "windows": b"\xef\xbb\xbf" + LINES.replace(b"\n", b"\r\n") + b"\r\n",
    "word2vec binary": BINARY,
}


def load(tmp_path, content, texts=TEXTS, **settings):
    (tmp_path / "vectors").write_bytes(content)
    featurizer, _ = Featurizer.learn(
        Settings(**{"unit": "words", "marks": False} | settings), texts
    )
    vectors = load_vectors(tmp_path / "vectors", featurizer)
    return {featurizer.tokens[i]: vectors.table[i].tolist() for i in np.flatnonzero(vectors.found)}


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("kind", FORMATS)
def test_every_format_gives_the_same_vectors(tmp_path, kind, pack):
    assert load(tmp_path, pack(FORMATS[kind])) == {
        "good": VECTORS["Good"],
        "bad": VECTORS["bad"],
        "cafe": VECTORS["café"],
    }


def test_vectors_for_character_ngrams(tmp_path):
    found = load(
        tmp_path, b"<o 1 2\nv> 3 4\nzz 5 6\n", ["Orlov"], unit="characters", marks=True, ngram_max=2
    )
    assert found == {"^o": [1, 2], "v$": [3, 4]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a GloVe"),
        (b"surname,label\nRossi,Italian\n", "not a GloVe"),
        (BINARY[:-6], "cut short"),
        (LINES[:-5], "cut short"),
        (gzip.compress(LINES)[:-12], "cut short"),
        (b"zebra 1 2\n", "none of the tokens"),
        (b"good nan 2\n", "not finite"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, content, cause):
    with pytest.raises(NameclfError, match=cause):
        load(tmp_path, content)


@pytest.mark.parametrize("model", ["linear", "mlp", "rnn", "cnn", "embedding"])
@pytest.mark.parametrize("frozen", [True, False])
def test_vectors_are_frozen_or_tuned_and_travel_in_the_model(tmp_path, model, frozen):
    path = tmp_path / "vectors.txt"
    path.write_bytes(LINES)
    classifier = Classifier(
        model, unit="words", ngram_max=1, vectors=path, freeze_vectors=frozen, epochs=5
    )
    member = classifier.fit(TEXTS, LABELS).trained.members[0]
    good = member.network.table.weight[member.featurizer.tokens.index("good")].tolist()
    assert (good == VECTORS["Good"]) == frozen
    assert "cover 3 of the 5 tokens" in classifier.trained.notes[0]
    path.unlink()
    content = classifier.to_bytes()
    assert str(tmp_path).encode() not in content
    assert np.array_equal(
        Classifier.from_bytes(content).predict_proba(TEXTS), classifier.predict_proba(TEXTS)
    )
