"""Short texts: by their letters and words, and from the real sentence model."""

import os
import shutil

import numpy as np
import pandas as pd
import pytest

from nameclf import Classifier, NameclfError, load_dataset
from nameclf.analysis.tokens import TokenWeights
from nameclf.data import edits
from nameclf.model import sentences
from nameclf.model.blend import Card
from nameclf.training import encoders
from nameclf.training.budget import Budget
from nameclf.training.fit import fit
from nameclf.training.presets import Shape, resolve
from nameclf.workspace import results, versions
from nameclf.workspace.store import Workspace
from tests.browsing import free_port
from tests.cli.conftest import rows
from tests.helpers import command, stored_run

THINGS = {
    "food": ["bread", "cheese", "soup", "apples", "noodles", "butter", "rice", "cake"],
    "travel": ["train", "ticket", "flight", "luggage", "passport", "hotel", "ferry", "taxi"],
}
ROWS = [(f"I am asking about the {thing}", label) for label in THINGS for thing in THINGS[label]]


@pytest.fixture
def questions():
    return load_dataset(pd.DataFrame(ROWS, columns=["text", "label"]))


@pytest.fixture
def encoded(sentence_model, monkeypatch):
    """The texts that the real model is given, from a blank memory."""
    encoder, given = encoders.sentence_encoder(may_download=False), []
    encoder._known.clear()
    encode = encoder._encode
    monkeypatch.setattr(encoder, "_encode", lambda texts: given.extend(texts) or encode(texts))
    return given


def test_letters_and_words_both_count(questions):
    classifier = Classifier(patience=0).fit(questions.texts, questions.labels, validation=([], []))
    again = Classifier.from_bytes(classifier.to_bytes())
    asked = ["what about the tickets", "what about the chese"]
    assert again.predict(asked).tolist() == ["travel", "food"]
    assert np.array_equal(again.predict_proba(asked), classifier.predict_proba(asked))
    assert "these words" in again.rank("sour bricks").reason
    weights = TokenWeights(again.trained)
    pulls = weights.of(weights.find("Passport")).set_index("label")["after"]
    assert pulls["travel"] > 0 > pulls["food"]


@pytest.mark.parametrize("chosen", [{"stop_words": True}, {"buckets": 99}, {"unit": "words"}])
def test_a_setting_for_words_has_a_short_text_read_by_the_word(chosen, questions):
    shape = Shape.of(questions.texts, 2)
    assert resolve("mlp", shape, {})[0].adds_words
    assert resolve("mlp", shape, chosen)[0].unit == "words"


def test_it_knows_words_that_the_rows_lack(questions, sentence_model, tmp_path, monkeypatch):
    classifier = Classifier(start="sentences").fit(questions)
    asked = ["pizza please", "where does my bus leave", "strawberry jam", "airport"]
    assert [classifier.rank(text)[0].label for text in asked] == ["food", "travel"] * 2
    classifier.save(tmp_path / "m.nameclf")
    monkeypatch.delenv("NAMECLF_SENTENCES")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    done = command("predict", "--model-file", tmp_path / "m.nameclf", "--top", 1, asked[0])
    chance = classifier.rank(asked[0])[0].probability
    (row,) = rows(done.stdout)
    assert (row["prediction_1"], done.stderr) == ("food", "")
    assert float(row["probability_1"]) == pytest.approx(chance, abs=1e-3)


def test_the_encodings_are_the_librarys_own(sentence_model, sentence_folder):
    from huggingface_hub import snapshot_download
    from sentence_transformers import SentenceTransformer

    whole = shutil.copytree(
        sentence_folder, sentence_folder.with_name("whole"), copy_function=os.link
    )
    snapshot_download(encoders.REPOSITORY, local_dir=whole, allow_patterns="*.json")
    texts = ["Où est ma CARTE?", "", "word " * 400]
    ours = encoders.sentence_encoder(may_download=False).features(texts).numpy()
    assert ours == pytest.approx(SentenceTransformer(str(whole)).encode(texts), abs=1e-5)


def test_each_text_is_encoded_once_across_runs_processes_and_edits(questions, encoded):
    run, workspace = stored_run(questions, start="sentences"), Workspace.owners()
    assert sorted(encoded) == sorted(questions.texts)
    assert "sentence model added" in str(run.result.start)
    encoded.clear()
    encoders.sentence_encoder(may_download=False)._known.clear()
    new = "I am asking about the tram"
    edited = versions.edit(workspace, run.data, lambda d: edits.add_rows(d, [new], ["travel"]))
    results.predictions(stored_run(edited.load(), "linear", start="sentences"), "folds")
    assert encoded == [new]


def test_a_visitors_run_downloads_nothing(questions, home):
    with pytest.raises(NameclfError, match="Only the owner"):
        fit(Card(settings={"start": "sentences"}), questions, budget=Budget(25_000_000, 2048))
    assert not (home / "downloads").exists()


def test_each_lack_says_what_to_do(questions, tmp_path, monkeypatch):
    def fit():
        Classifier(start="sentences").fit(questions)

    monkeypatch.setenv("NAMECLF_SENTENCES", str(tmp_path))
    with pytest.raises(NameclfError, match=r"NAMECLF_SENTENCES .* model\.safetensors is not in it"):
        fit()
    for name in sentences.FILES:
        (tmp_path / name).write_text("{}")
    with pytest.raises(NameclfError, match="damaged"):
        fit()
    monkeypatch.setattr(sentences, "find_spec", lambda _: None)
    with pytest.raises(NameclfError, match=r"pip install .nameclf\[text\]"):
        fit()


def test_offline_it_says_what_to_do(monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{free_port()}")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    done = command("train", "sentences", "--set", "start=sentences")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert all(part in done.stderr for part in ("91 MB", "offline", "NAMECLF_SENTENCES"))
