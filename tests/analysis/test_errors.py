"""Plant a fault, and find it."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from nameclf import Classifier, load_dataset
from nameclf.analysis.causes import causes
from nameclf.analysis.comparison import compare, rows_identity
from nameclf.analysis.kinds import error_kinds
from nameclf.analysis.landscape import landscape
from nameclf.analysis.predictions import Predictions
from nameclf.analysis.slices import weak_slices
from nameclf.analysis.spelling import SpellingIndex
from nameclf.analysis.suspects import likely_label_errors
from nameclf.data import edits
from tests.helpers import made_up_names, predictions


def erring(data, wrong, **extras):
    """Predictions that are wrong exactly where they are told to be."""
    probabilities = np.where(np.asarray(wrong)[:, None], [0.2, 0.8], [0.8, 0.2])
    return predictions(data.texts, ["a"] * len(data), probabilities, ["a", "b"], **extras)


def test_planted_wrong_labels_lead_the_suspects(book):
    rng, classes = np.random.default_rng(0), list(book.class_counts)
    planted = rng.choice(len(book), len(book) // 20, replace=False)
    wrong = {
        row: classes[(book.label_codes[row] + rng.integers(1, len(classes))) % len(classes)]
        for row in planted
    }
    fractions = []
    suspects = likely_label_errors(edits.relabel(book, wrong), fractions.append)
    assert suspects.index[:100].isin(planted).mean() >= 0.7
    assert (fractions == sorted(fractions), fractions[-1]) == (True, pytest.approx(1, abs=0.1))


def test_a_planted_bad_ending_is_the_top_slice(book, book_mlp):
    p = book_mlp.evaluate(book.split("val"))
    planted = p.data.forms.str.endswith("ov").to_numpy()
    probabilities = np.where(planted[:, None], np.roll(p.probabilities, 1, axis=1), p.probabilities)
    slices = weak_slices(replace(p, probabilities=probabilities))
    assert slices[0].title == "Ends in “ov”"
    assert np.array_equal(slices[0].rows, planted)
    assert "Ends in “v”" not in [found.title for found in slices]


@pytest.mark.parametrize("seed", range(5))
def test_shuffled_errors_give_no_slice(book, book_mlp, seed):
    p = book_mlp.evaluate(book.split("val"))
    assert weak_slices(erring(p.data, np.random.default_rng(seed).permutation(~p.correct))) == []


def test_a_weak_value_of_another_column_is_a_slice(toy):
    source = np.random.default_rng(0).choice(["census", "{web}", "phone book"], len(toy))
    wrong = np.random.default_rng(1).random(len(toy)) < np.where(source == "{web}", 0.6, 0.1)
    assert [found.title for found in weak_slices(erring(toy, wrong, source=source))] == [
        "source is “{web}”"
    ]


def test_one_name_repeated_is_not_a_slice():
    frame = pd.concat(
        [made_up_names(), pd.DataFrame({"surname": ["Xyz"] * 100, "nationality": "Russian"})]
    )
    data = load_dataset(frame)
    assert weak_slices(erring(data, data.rows["text"] == "Xyz")) == []


def test_each_kind_of_error():
    train = made_up_names(60, endings=dict.fromkeys("abcd", ("ov",))).assign(split="train")
    val = {"Lee": "a", "Rare": "e", "Sure": "a", "Near": "a", "Far": "a", "Fine": "b"}
    more = [
        ("lee", "b", "train"),
        ("Odd", "e", "train"),
        *((name, label, "val") for name, label in val.items()),
    ]
    data = load_dataset(pd.concat([train, pd.DataFrame(more, columns=train.columns)]))
    unsure, sure, far = (
        [0.3, 0.5, 0.1, 0.05, 0.05],
        [0.06, 0.9, 0.02, 0.01, 0.01],
        [0.05, 0.5, 0.2, 0.15, 0.1],
    )
    probabilities = np.float32([sure, sure, sure, unsure, far, unsure])
    p = Predictions(data.split("val"), list("abcde"), probabilities, np.zeros(6, bool))
    expected = [
        "Carries both labels",
        "Too little data",
        "Confident mistake",
        "Near miss",
        "Far miss",
        "",
    ]
    assert error_kinds(p, data).tolist() == expected


def test_a_planted_misleading_ending_explains_its_cell():
    train = made_up_names(200).assign(split="train")
    val = made_up_names(60, 1, {"Italian": ("ini", "etti", "kawa")}).assign(split="val")
    data = load_dataset(pd.concat([train, val]))
    p = Classifier().fit(train["surname"], train["nationality"]).evaluate(data.split("val"))
    found = SpellingIndex(data).telltales(p, "Italian", "Japanese")
    top = found.iloc[0]
    assert (top["token"] in "rkawa$", top["sure"], top["train_true"]) == (True, True, 0)
    kinds = error_kinds(p, data)[p.cell("Italian", "Japanese")]
    assert "Japanese rows and 0 Italian" in " ".join(
        causes("Italian", "Japanese", kinds, found, data.split("train").class_counts)
    )


def test_the_nearest_names_are_training_rows_spelled_alike(toy):
    index, name = SpellingIndex(toy), toy.split("train").texts[5]
    assert index.nearest(name).iloc[0].tolist() == [
        name,
        toy.split("train").labels[5],
        pytest.approx(1),
    ]
    assert index.nearest("X" + name[1:]).iloc[0]["text"] == name
    assert set(index.nearest(toy.split("test").texts[0])["text"]) <= set(toy.split("train").texts)
    assert index.nearest("王").empty


def test_the_map_keeps_classes_apart(toy, toy_mlp):
    p = toy_mlp.evaluate(toy)
    points = landscape(p, toy_mlp.trained.representation)
    places, truth = points[["x", "y"]].to_numpy(), p.truth[points["position"]]
    distances = np.linalg.norm(places[:, None] - places, axis=2) + 1e9 * np.eye(len(places))
    assert (truth[distances.argmin(1)] == truth).mean() > 0.95


@pytest.mark.parametrize(("fixed", "words"), [(12, "could well be noise"), (40, "more than noise")])
def test_the_paired_test_in_words(toy, fixed, words):
    data = edits.deduplicate(toy)
    rows = np.arange(len(data))
    comparison = compare(erring(data, rows < fixed), erring(data, (rows >= 100) & (rows < 110)))
    assert (len(comparison.fixed), len(comparison.broke), len(comparison.disagreements)) == (
        fixed,
        10,
        fixed + 10,
    )
    assert "second is ahead" in comparison.verdict()
    assert words in comparison.verdict()
    assert comparison.per_class()["gain"].item() == pytest.approx((fixed - 10) / len(data))


def test_one_name_fixed_forty_times_is_noise():
    data = load_dataset(pd.DataFrame({"name": ["Xyz"] * 40 + ["Abc"], "label": "a"}))
    assert compare(erring(data, [True] * 40 + [False]), erring(data, [False] * 41)).chance > 0.3


def test_different_test_rows_are_told_apart(toy, toy_mlp):
    test = toy.split("test")
    assert rows_identity(test) == rows_identity(replace(test, rows=test.rows[::-1]))
    assert rows_identity(test) != rows_identity(edits.relabel(test, {test.rows.index[0]: "Danish"}))
    assert compare(toy_mlp.evaluate(test), toy_mlp.evaluate(toy.split("val"))) is None


def test_a_listed_ranking_never_rounds_to_certainty():
    found = predictions(["x", "y"], ["a", "a"], [[0.999, 0.001], [0.4, 0.6]], ["a", "b"])
    assert found.table()["ranking"].tolist() == ["a >99%, b <1%", "b 60%, a 40%"]


@pytest.mark.parametrize("into", ["British", "English"])
def test_a_merge_is_no_gain_for_a_model_that_is_no_better(book, book_mlp, into):
    merged = edits.merge_classes(book, ["English", "Scottish"], into)
    before = book_mlp.evaluate(book.split("val"))
    after = Classifier().fit(merged).evaluate(merged.split("val"))
    forwards, backwards = compare(before, after, (book, merged)), compare(after, before)
    assert forwards.merged.items() <= {"English": into, "Scottish": into}.items()
    assert (len(forwards.fixed), len(forwards.broke)) == (
        len(backwards.broke),
        len(backwards.fixed),
    )
    assert abs(len(forwards.fixed) - len(forwards.broke)) < 0.02 * len(forwards.rows)
    assert "Scottish" not in {*forwards.rows["first"], *backwards.rows["label"]}


def test_the_causes_of_a_cell_add_up():
    kinds = pd.Series(["Confident mistake"] * 6 + ["Near miss"] * 19)
    telltales = pd.DataFrame(columns=["train_predicted", "train_true", "in_cell"])
    assert causes("a", "b", kinds, telltales, {"a": 99, "b": 99}) == [
        "Confident mistakes, whose labels are worth a check: 6.",
        "Of the rest, near misses, with a in the top three: 19.",
    ]
