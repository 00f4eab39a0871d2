import numpy as np
import pandas as pd
import pytest

from nameclf import Classifier, NameclfError
from nameclf.analysis import mix as mixes
from nameclf.analysis.mix import BLANK, OTHERS, Tally, mix_by, mix_of, regions_of
from nameclf.analysis.shares import LEVEL, Estimate
from tests.helpers import made_up_names
from tests.known_mixes import held_out_people, measured


@pytest.mark.parametrize(("size", "lists", "ratio"), [(30, 40, 0.9), (500, 20, 0.75)])
def test_it_errs_less_than_counting_and_covers(builtin, shared, size, lists, ratio):
    found = measured(builtin.trained, held_out_people(shared / "data"), size, lists)
    assert found.index.tolist() == ["classes", "regions"]
    assert (found["error"] < ratio * found["counting"]).all()
    assert (found["coverage"] > LEVEL - 0.03).all()
    assert (found["width"] < 0.2).all()


def test_so_does_a_users_model(book, book_mlp):
    rows = book.split("test").rows[["text", "label"]].astype("str")
    found = measured(book_mlp.trained, rows, 200, 20).loc["classes"]
    assert found["error"] < 0.7 * found["counting"]
    assert found["coverage"] > LEVEL - 0.03


def estimated(skill, prior):
    """For 4,000 rows, a fifth of them of the first class, and a model that is calibrated."""
    signs = np.repeat([1, -1], [800, 3200])
    seen = np.random.default_rng(0).normal(skill * signs)
    scores = np.exp(skill * np.column_stack([seen, -seen])) * prior
    estimate = Estimate(scores / scores.sum(1, keepdims=True), np.ones(len(signs)), np.array(prior))
    return pd.DataFrame(estimate.shares()).iloc[0]


@pytest.mark.parametrize("prior", [(0.5, 0.5), (0.95, 0.05), (0.02, 0.98)])
def test_the_models_prior_does_not_show(prior):
    assert estimated(1.2, prior)["share"] == pytest.approx(0.2, abs=0.025)


def test_a_weaker_model_gets_a_wider_interval():
    found = pd.DataFrame([estimated(skill, (0.5, 0.5)) for skill in (3, 1, 0.5, 0)])
    assert (found["high"] - found["low"]).is_monotonic_increasing
    assert ((found["low"] < 0.2) & (found["high"] > 0.2)).all()


@pytest.mark.parametrize("size", [1, 2, 5, 30])
def test_a_short_list_has_a_sound_table(toy_mlp, size):
    mix = toy_mlp.mix(made_up_names(seed=1)["surname"].sample(size, random_state=0))
    assert mix.columns.tolist() == ["share", "low", "high"]
    assert set(mix.index) == set(toy_mlp.classes_)
    assert mix["share"].sum() == pytest.approx(1)
    assert mix["share"].is_monotonic_decreasing
    assert mix.eval("0 <= low <= share <= high <= 1").all()


def test_one_names_mix_is_its_probabilities(builtin):
    found = builtin.mix(["Jensen"]).loc[builtin.classes_, "share"]
    assert found.to_numpy() == pytest.approx(builtin.predict_proba(["Jensen"])[0], abs=1e-4)


def test_a_region_is_surer_than_its_origins(builtin):
    mix = mix_of(builtin.trained, ["Hansen", "Larsen", "Olsen", "Jensen", "Berg", "Rossi"] * 4)
    within = mix.classes.groupby(regions_of(builtin.trained.labels)).sum().loc["Nordic"]
    nordic = mix.regions.loc["Nordic"]
    assert nordic["share"] == pytest.approx(within["share"])
    assert nordic["high"] - nordic["low"] < 0.7 * (within["high"] - within["low"])


def test_rows_without_an_answer_or_in_doubt_are_left_out(builtin):
    names = ["Yuki Nakamura", "Marco Rossi"]
    mix = builtin.mix([*names, "", None, "12345", "xkcdqwrtzp"])
    assert mix.attrs == {"counted": 2, "unanswered": 3, "doubtful": 1}
    assert np.allclose(mix["share"], builtin.mix(names).loc[mix.index, "share"], atol=1e-5)


@pytest.mark.parametrize("names", [[], ["", "123"]])
def test_a_list_without_names_is_refused(toy_mlp, names):
    with pytest.raises(NameclfError, match="no row to estimate"):
        toy_mlp.mix(names)


def test_classes_keep_their_type_and_need_not_be_places():
    rows = made_up_names(40)
    classifier = Classifier("linear").fit(rows["surname"], pd.factorize(rows["nationality"])[0])
    assert sorted(classifier.mix(rows["surname"]).index) == [0, 1, 2]
    assert mix_of(classifier.trained, rows["surname"]).regions.empty


def test_a_long_list_is_sampled_without_losing_its_rare_class(toy_mlp, monkeypatch):
    names = made_up_names(2000, seed=1)["surname"].tolist()[:4005]
    exact = mix_of(toy_mlp.trained, names).classes
    monkeypatch.setattr(mixes, "_MOST_ROWS", 300)
    tally = Tally(toy_mlp.trained)
    for start in range(0, len(names), 77):
        tally.add(names[start : start + 77])
        assert len(tally._kept) < 450
    sampled = tally.mix().classes.loc[exact.index]
    assert tally.mix().counted == len(names)
    assert np.allclose(sampled, exact, atol=0.01)
    assert sampled.loc["Japanese", "share"] == pytest.approx(5 / len(names), rel=0.3)
    assert np.allclose(sampled, mix_of(toy_mlp.trained, names).classes.loc[exact.index], atol=1e-4)


def test_groups_are_the_commonest_values_and_the_rest(toy_mlp):
    texts = pd.Series(["Zubarov"] * 4 + ["Rossini"] * 3 + ["Tanimoto", ""])
    values = pd.Series(["a", "a ", "a", "a", "", None, " ", "b", "c"])
    groups = mix_by(toy_mlp.trained, texts, values, 3)
    assert {
        name: (mix.classes.index[0], mix.counted, mix.rows) for name, mix in groups.items()
    } == {
        "a": ("Russian", 4, 4),
        BLANK: ("Italian", 3, 3),
        OTHERS: ("Japanese", 1, 2),
    }
