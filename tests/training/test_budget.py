"""A preset fits itself to a budget, and what the user chose is refused before it is built."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from nameclf.errors import SettingError
from nameclf.model.blend import Card
from nameclf.training.budget import Budget
from nameclf.training.fit import fit
from tests.helpers import ROOT, made_up_names

SCRATCH = {"start": "scratch"}


def trained(model, data, budget, **settings):
    return fit(Card(model, 0, {"epochs": 2} | SCRATCH | settings), data, budget=budget).model


def weights_of(model):
    return sum(history.weights for history in model.histories)


def test_a_budget_imports_no_torch():
    script = "import sys, nameclf.training.budget; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT).strip() == b"False"


@pytest.mark.parametrize(("model", "megabytes"), [("mlp", 2048), ("ensemble", 260)])
def test_a_run_that_fits_is_the_same_run(model, megabytes, toy, monkeypatch):
    free = trained(model, toy, None)
    if model == "ensemble":  # there is room for one member at a time
        monkeypatch.delattr("nameclf.training.fit.side_by_side")
    bound = trained(model, toy, Budget(25_000_000, megabytes))
    assert np.array_equal(bound.probabilities(toy.texts), free.probabilities(toy.texts))
    assert bound.notes == []


@pytest.mark.parametrize(("model", "most"), [("mlp", 20_000), ("ensemble", 700_000)])
def test_a_preset_cuts_its_vocabulary_no_further_than_it_must(model, most, toy):
    cut = trained(model, toy, Budget(most, 2048))
    assert 0.99 * most < weights_of(cut) <= most
    assert f"cut to the {cut.members[-1].featurizer.size - 2:,} most frequent" in cut.notes[0]
    assert cut.card.settings == {"epochs": 2} | SCRATCH


def test_a_preset_gives_up_batch_size_and_rows_for_memory():
    frame = made_up_names(2700)

    def stopped(model, megabytes):
        rows, budget = (frame["surname"] * 8, frame["nationality"]), Budget(25_000_000, megabytes)
        train, val = ([part[cut] for part in rows] for cut in (slice(810, None), slice(810)))
        card = Card(model, 0, SCRATCH)
        return fit(card, *train, validation=val, observer=lambda _: True, budget=budget).model

    sampled = stopped("linear", 130)
    assert f"trained on a sample of {len(sampled.familiarity.names):,} rows" in sampled.notes[0]
    cut = stopped("rnn", 180)
    assert f"batches were cut to {cut.members[0].network.settings.batch_size} rows" in cut.notes[0]


@pytest.mark.parametrize(
    ("model", "settings", "remedy"),
    [
        ("mlp", {"width": 2048}, "Lower width or max_features"),
        ("mlp", {"buckets": 100_000}, "Lower width or buckets"),
        ("rnn", {"width": 1024}, "Lower width, embedding_width or max_features"),
        ("cnn", {"pooling": "flatten", "max_length": 5000}, "max_features or max_length"),
        ("rnn", {"embedding_width": 0, "ngram_max": 8}, "embedding_width or max_features"),
    ],
)
def test_too_many_weights_by_choice_are_refused_with_what_to_lower(model, settings, remedy, toy):
    with pytest.raises(SettingError, match=f"weights, and the limit is 1,000,000.*{remedy}"):
        trained(model, toy, Budget(1_000_000, 2048), **settings)


def test_the_width_of_pretrained_vectors_counts(toy, tmp_path):
    (tmp_path / "v.txt").write_text("ov" + " 1" * 1000)
    with pytest.raises(SettingError, match="weights, and the limit"):
        trained("linear", toy, Budget(1_000_000, 2048), vectors=tmp_path / "v.txt")


def test_a_long_test_row_counts_since_the_model_will_read_it(toy):
    rows = toy.rows.copy()
    rows.loc[toy.split("test").rows.index[0], "text"] = "ab" * 400_000
    with pytest.raises(SettingError, match=r"MB of memory.*max_length"):
        trained("rnn", replace(toy, rows=rows), Budget(25_000_000, 2048), max_length=0)


UNDER_A_CAP = """
import json, resource, numpy as np, psutil
from nameclf import NameclfError
from nameclf.model.blend import Card
from nameclf.training.budget import Budget
from nameclf.training.fit import fit

def run(model, rows, length, **settings):
    rng = np.random.default_rng(0)
    texts = list(map(bytes.decode, rng.integers(97, 123, (rows, length), np.uint8).view(f"S{length}")[:, 0]))
    card = Card(model, 0, settings | {"device": "cpu"})
    try:
        fitted = fit(card, texts, np.arange(rows) % 9, observer=lambda _: True, budget=Budget(25_000_000, 2048))
    except NameclfError as error:
        return str(error)
    return [sum(history.weights for history in fitted.model.histories), *fitted.model.notes]

run("mlp", 100, 9)
resource.setrlimit(resource.RLIMIT_AS, [psutil.Process().memory_info().vms + 2048 * 2**20] * 2)
print(json.dumps([
    run("rnn", 70_000, 12, width=512, batch_size=65_536),
    run("cnn", 40, 100_000, max_length=0),
    run("mlp", 60, 100_000, ngram_max=8, min_count=1),
    run("ensemble", 20_000, 12, width=2048),
    run("mlp", 500_000, 14),
]))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="capping a process's memory needs Linux")
def test_under_a_cap_choices_are_refused_in_time_and_the_default_trains():
    done = subprocess.run([sys.executable, "-c", UNDER_A_CAP], cwd=ROOT, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    batch, long_texts, ngrams, ensemble, (weights, note) = json.loads(done.stdout)
    limit = "and the limit is 2,048 MB. Lower "
    assert limit + "batch_size, width, embedding_width or max_length." in batch
    assert limit + "batch_size, width, embedding_width, kernel or max_length." in long_texts
    assert limit + "ngram_max, max_length or max_rows." in ngrams
    assert "weights, and the limit is 25,000,000. Lower width" in ensemble
    assert 24_900_000 < weights <= 25_000_000
    assert "its vocabulary was cut to" in note
