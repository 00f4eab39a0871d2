import pytest

from benchmarks import search
from nameclf.training.presets import Shape, resolve
from nameclf.training.presets.adaptive import ADAPTIVE
from nameclf.training.presets.names import NAMES
from nameclf.training.presets.texts import TEXTS
from tests.helpers import ROOT

TABLES = {"names": NAMES, "texts": TEXTS}


@pytest.mark.parametrize("kind", TABLES)
def test_every_line_has_a_value_per_regime(kind):
    table = TABLES[kind]
    blocks = [*table.networks.values(), *table.with_many_classes.values()]
    blocks += [part.changes for part in table.parts]
    lines = [line for block in blocks for line in block.values() if isinstance(line, tuple)]
    assert {len(line) for line in lines} == {len(table.regimes)}
    assert {name for part in table.parts for name in part.only_in} <= {
        regime.name for regime in table.regimes
    }


@pytest.mark.parametrize("kind", TABLES)
def test_every_regime_is_documented_and_gives_allowed_settings(kind):
    text = (ROOT / "docs/models.md").read_text("utf-8")
    for regime in TABLES[kind].regimes:
        assert f"| {kind} | {regime.name} | {regime.from_rows:,} |" in text
        for classes in (2, 1000):
            shape = Shape(regime.from_rows, classes, kind == "texts", True)
            assert TABLES[kind].regime(shape) == regime
            networks = [resolve(model, shape, {})[0].network for model in ADAPTIVE]
            assert networks == ["mlp", "rnn", "linear", "cnn", "embedding", "rnn"]


def test_more_rows_take_larger_batches_and_fewer_epochs():
    plans = [resolve("mlp", Shape(rows, 18, False, False), {})[0] for rows in (500, 8000, 10**6)]
    assert [(plan.batch_size, plan.epochs) for plan in plans] == [(96, 36), (384, 12), (2048, 2)]


@pytest.mark.parametrize("folds", [None, 3])
def test_the_search_sees_no_test_row_and_scores_no_row_that_it_trains_on(folds, toy):
    for fold in search.folds_of(toy, folds, rows=100):
        assert len(fold.train) == 100
        assert set(fold.train.rows["split"]) == {"train"}
        assert set(fold.scored.rows["split"]) == {"train" if folds else "val"}
        assert not set(fold.train.keys) & set(fold.scored.keys)


def test_the_search_mends_a_planted_bad_value(toy, monkeypatch):
    monkeypatch.setitem(NAMES.networks["linear"], "max_length", 5)  # the endings start at 6
    *_, kept = search.search("linear", search.folds_of(toy, None, None), 1, ["max_length"])
    assert kept.startswith("Kept: {'max_length': 6}")
