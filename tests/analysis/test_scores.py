import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn import metrics

from nameclf import NameclfError, load_dataset
from nameclf.analysis.comparison import chance_of
from nameclf.analysis.confusion import Confusion, confusion
from nameclf.analysis.predictions import Predictions
from nameclf.analysis.scores import Scores, coverage, per_class, reliability, score, wilson
from tests.helpers import predictions

CLASSES = list("abcde")


def drawn(rows, seed):
    """Perfectly calibrated: each label is drawn from its row's own probabilities."""
    rng = np.random.default_rng(seed)
    probabilities = rng.dirichlet([1, 0.6, 0.4, 0.2, 0.1], rows) * 0.999 + 0.0002 * rng.random(
        (rows, 5)
    )
    labels = [
        CLASSES[i]
        for i in rng.multinomial(1, probabilities / probabilities.sum(1, keepdims=True)).argmax(1)
    ]
    return predictions([f"n{i}" for i in range(rows)], labels, probabilities, CLASSES)


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.integers(1, 80), st.integers(0, 99))
def test_scores_are_scikit_learns(rows, seed):
    p = drawn(rows, seed)
    scores = score(p)
    assert scores.accuracy.value == pytest.approx(metrics.accuracy_score(p.truth, p.guess))
    assert scores.top3.value == pytest.approx(
        metrics.top_k_accuracy_score(p.truth, p.probabilities, k=3, labels=range(5))
    )
    assert scores.macro_f1.value == pytest.approx(
        metrics.f1_score(p.truth, p.guess, average="macro", labels=np.unique(p.truth))
    )
    assert scores.balanced_accuracy.value == pytest.approx(
        metrics.balanced_accuracy_score(p.truth, p.guess)
    )
    assert per_class(p)["f1"].mean() == pytest.approx(scores.macro_f1.value)
    assert np.array_equal(
        confusion(p).counts, metrics.confusion_matrix(p.truth, p.guess, labels=range(5))
    )
    assert all(
        low <= scores.to_json()[name] <= high
        for name, (low, high) in scores.to_json()["intervals"].items()
    )


def test_calibration_error_baseline_and_coverage_by_hand():
    p = predictions(
        list("wxyz"), list("abaa"), [[0.9, 0.1], [0.9, 0.1], [0.62, 0.38], [0.62, 0.38]], ["a", "b"]
    )
    scores = score(p)
    assert scores.ece.value == pytest.approx((0.9 - 0.5) / 2 + (1 - 0.62) / 2)
    assert scores.baseline == 0.75
    assert reliability(p)[["accuracy", "rows"]].to_numpy().tolist() == [[1, 2], [0.5, 2]]
    assert coverage(p).iloc[[0, 70], 1:].to_numpy().tolist() == [[1, 0.75], [0.5, 0.5]]


def test_the_interval_holds_the_truth_95_times_in_100():
    truth = drawn(100_000, 1000).correct.mean()
    intervals = [score(drawn(300, seed)).accuracy for seed in range(100)]
    assert 90 <= sum(each.low <= truth <= each.high for each in intervals) < 100


def test_repeating_rows_does_not_narrow_the_interval():
    once = drawn(100, 0)
    repeated = predictions(
        once.data.texts * 20, once.data.labels * 20, np.tile(once.probabilities, (20, 1)), CLASSES
    )
    narrow, wide = score(repeated).accuracy, score(once).accuracy
    assert narrow.high - narrow.low > 0.8 * (wide.high - wide.low)


def test_seen_names_and_unknown_classes(toy, toy_mlp):
    seen = toy.split("train").rows.iloc[0]
    rows = {
        "name": [seen["text"].upper(), "Xuxov", "Xuxsen"],
        "label": [seen["label"], "Russian", "Danish"],
    }
    scores = score(toy_mlp.evaluate(load_dataset(pd.DataFrame(rows))))
    assert (scores.accuracy.value, scores.top3.value) == (
        pytest.approx(2 / 3),
        pytest.approx(2 / 3),
    )
    assert (scores.unseen_rows, scores.unseen_accuracy.value) == (2, 0.5)


def test_shifting_stored_predictions_is_the_same_as_shifting_the_model(book, book_mlp):
    model, test = book_mlp.trained, book.split("test")
    shifted = book_mlp.evaluate(test).shifted(model.prior_shift(model.evenness, 1))
    even = type(book_mlp).from_bytes(book_mlp.with_evenness(1).to_bytes())
    assert shifted.probabilities == pytest.approx(even.evaluate(test).probabilities, abs=1e-5)
    before, after = score(book_mlp.evaluate(test)), score(shifted)
    assert after.balanced_accuracy.value > before.balanced_accuracy.value + 0.03
    assert after.accuracy.value < before.accuracy.value


def test_confused_classes_sit_together():
    counts = 50 * np.eye(7, dtype=int)
    counts[0, 4], counts[5, 1], counts[2, 3], counts[6, 6] = 20, 10, 5, 0
    matrix = Confusion(list("abcdefg"), counts).clustered()
    assert sorted(matrix.labels) == list("abcdef")
    assert [
        abs(matrix.labels.index(x) - matrix.labels.index(y)) for x, y in ("ae", "fb", "cd")
    ] == [1, 1, 1]
    assert matrix.pairs.iloc[0].tolist() == ["a", "e", 20, pytest.approx(2 / 7)]
    assert sorted(matrix.around("b", 2)) == ["b", "f"]


def test_stray_answers_do_not_add_classes_to_macro_f1():
    guesses = [0] * 97 + [1, 2, 3]
    p = predictions([f"n{i}" for i in range(100)], ["a"] * 100, np.eye(5)[guesses], CLASSES)
    assert score(p).macro_f1.value == pytest.approx(2 * 97 / (100 + 97))


def test_rows_without_an_answer_are_counted_apart(toy_mlp):
    rows = {
        "name": ["Zubarov", "Иванов", "12345", "Rossini"],
        "label": ["Russian", "Russian", "Italian", "Japanese"],
    }
    data = load_dataset(pd.DataFrame(rows))
    p = toy_mlp.evaluate(data)
    scores = score(p)
    assert (scores.rows, scores.unanswered, scores.accuracy.value) == (2, 2, 0.5)
    assert (p.unanswered["text"].tolist(), confusion(p).counts.sum()) == (["Иванов", "12345"], 2)
    assert Scores.from_json(scores.to_json()) == scores
    with pytest.raises(NameclfError, match="no answer for any of these rows"):
        toy_mlp.evaluate(data.where(data.rows["text"] == "Иванов"))


def test_four_right_out_of_four_leaves_every_score_in_doubt():
    scores = score(predictions(list("wxyz"), list("abab"), [[1, 0], [0, 1]] * 2, ["a", "b"]))
    lows = [each.low for each in (scores.accuracy, scores.macro_f1, scores.balanced_accuracy)]
    assert lows == pytest.approx([0.51] * 3, abs=0.01)


@given(st.integers(0, 300), st.integers(0, 300))
def test_wilsons_interval_and_the_sign_test_equal_scipys(hits, misses):
    assume(hits + misses)
    theirs = binomtest(hits, hits + misses)
    assert wilson(hits, hits + misses) == pytest.approx(theirs.proportion_ci(method="wilson"))
    assert chance_of(np.repeat([1, -1], [hits, misses])) == pytest.approx(theirs.pvalue)


def test_the_leaders_alone_give_the_same_scores(book_mlp, book):
    whole, leaders = (
        score(Predictions.of(book_mlp.model_, book.split("test"), leaders_only=only)).to_json()
        for only in (False, True)
    )
    for name in ("rows", "accuracy", "top3", "macro_f1", "ece", "unseen_accuracy"):
        assert leaders[name] == pytest.approx(whole[name], abs=1e-5)
