import json
import pickle

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given
from hypothesis import strategies as st

from nameclf import Classifier
from nameclf.errors import ModelFileError, StorageError
from nameclf.model import modelfile


@pytest.fixture(scope="module")
def content(toy):
    return Classifier("linear", ngram_max=2).fit(toy).to_bytes()


def rewritten(content, change):
    """A changed file whose checksum is right again."""
    arrays = safetensors.numpy.load(content)
    description = json.loads(arrays["description"].tobytes())
    change(arrays, description)
    arrays["description"] = np.frombuffer(json.dumps(description).encode(), np.uint8)
    return safetensors.numpy.save(
        arrays, {"format": "nameclf", "version": "1", "sha256": modelfile._digest(arrays)}
    )


def test_the_rewriting_itself_does_no_harm(content):
    assert (
        Classifier.from_bytes(rewritten(content, lambda *_: None)).rank("Zubarov")[0].label
        == "Russian"
    )


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda content: b"", "is empty"),
        (lambda content: b"surname,nationality\n", "not a nameclf model"),
        (lambda content: safetensors.numpy.save({"x": np.zeros(1)}), "not a nameclf model"),
        (lambda content: content[:40], "cut short"),
        (lambda content: content[:-9], "cut short"),
        (lambda content: content[:-9] + bytes(9), "checksum"),
        (lambda content: content.replace(b'"version":"2"', b'"version":"3"'), "format 3.*Upgrade"),
        (lambda c: rewritten(c, lambda a, d: d["classes"].pop()), "don't fit"),
        (lambda c: rewritten(c, lambda a, d: d["members"].clear()), "don't fit"),
        (lambda c: rewritten(c, lambda a, d: a.pop("0.features.level2")), "don't fit"),
        (
            lambda c: rewritten(c, lambda a, d: a["0.network.table.weight"][-1].fill(np.nan)),
            "don't fit",
        ),
        (
            lambda c: rewritten(c, lambda a, d: d["members"][0]["settings"].update(width=10**9)),
            "don't fit",
        ),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(content, spoil, cause):
    with pytest.raises(ModelFileError, match=cause):
        Classifier.from_bytes(spoil(content))


@given(st.data())
def test_any_changed_byte_is_noticed_or_harmless(content, data):
    place = data.draw(st.one_of(st.integers(0, 700), st.integers(0, len(content) - 1)))
    spoilt = (
        content[:place]
        + bytes([content[place] ^ data.draw(st.integers(1, 255))])
        + content[place + 1 :]
    )
    try:
        ranking = Classifier.from_bytes(spoilt).rank("Zubarov")
    except ModelFileError:
        return
    assert ranking == Classifier.from_bytes(content).rank("Zubarov")


def test_a_pickle_is_refused_and_runs_nothing(tmp_path):
    class Trap:
        def __reduce__(self):
            return open, (str(tmp_path / "sprung"), "w")

    with pytest.raises(ModelFileError, match="not a nameclf model"):
        Classifier.from_bytes(pickle.dumps(Trap()))
    assert not (tmp_path / "sprung").exists()


def test_an_oversized_or_missing_file_is_refused(tmp_path):
    with pytest.raises(ModelFileError, match="No such file"):
        Classifier.load(tmp_path / "m.nameclf")
    with (tmp_path / "m.nameclf").open("wb") as file:
        file.truncate(2**31)
    with pytest.raises(ModelFileError, match="too large"):
        Classifier.load(tmp_path / "m.nameclf")


def test_the_file_holds_no_training_name(toy, toy_mlp):
    content = toy_mlp.to_bytes().lower()
    assert not [name for name in toy.texts if name.lower().encode() in content]


def test_a_failed_save_says_why_and_leaves_nothing(toy_mlp, tmp_path):
    (tmp_path / "taken").mkdir()
    with pytest.raises(StorageError, match="Could not write"):
        toy_mlp.save(tmp_path / "taken")
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]
