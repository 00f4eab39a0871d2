"""Small data is cross-validated: every row is answered by a model that never saw it."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nameclf import Classifier, load_dataset
from nameclf.analysis.scores import score
from nameclf.data import edits
from nameclf.data.split import FOLDS, SMALL_NAMES, assign_folds
from nameclf.workspace import results, versions
from nameclf.workspace.runs import OUT_OF_FOLD, Run
from nameclf.workspace.store import Workspace
from tests.helpers import command, made_up_names, stored_run


def shuffled_labels(per_class=40):
    frame = made_up_names(per_class)
    return frame.assign(nationality=np.random.default_rng(0).permutation(frame["nationality"]))


@given(
    st.lists(st.tuples(st.integers(0, 60), st.integers(0, 3)), min_size=1, max_size=150),
    st.randoms(),
)
def test_a_name_has_one_fold_whatever_the_order(rows, random):
    def dealt(rows):
        keys = [str(name) for name, _ in rows]
        folds = assign_folds(keys, [label for _, label in rows])
        return None if folds is None else set(zip(keys, folds.tolist(), strict=True))

    found = dealt(rows)
    assert found == dealt(random.sample(rows, len(rows)))
    if found:
        assert len(found) == len({name for name, _ in rows})
        sizes = np.bincount([fold for _, fold in found])
        assert (len(sizes), np.ptp(sizes) <= 1) == (FOLDS, True)


@pytest.mark.parametrize("model", ["mlp", "linear", "cnn"])
def test_labels_that_can_only_be_memorised_score_as_chance(model):
    frame = shuffled_labels()
    frame = pd.concat([frame, frame.assign(surname=frame["surname"].str.upper())])
    classifier = Classifier(model, patience=0, epochs=20).fit(
        frame["surname"], frame["nationality"]
    )
    p = classifier.cross_validation_
    assert classifier.score(frame["surname"], frame["nationality"]) > 0.75
    assert (len(p), p.seen.any()) == (len(frame), False)
    assert p.correct.mean() < 0.45
    assert p.confidence.mean() < 0.55  # since calibration used the same answers


def test_the_estimate_is_close_to_the_score_on_fresh_rows(book):
    rows = book.split("train").rows.drop_duplicates("text").sample(frac=1, random_state=0)
    few, fresh = rows[:600], rows[600:3000]
    classifier = Classifier().fit(few["text"], few["label"])
    scores = score(classifier.cross_validation_)
    assert (
        scores.accuracy.low < classifier.score(fresh["text"], fresh["label"]) < scores.accuracy.high
    )
    assert classifier.trained.seen(few["text"].tolist()).all()
    assert scores.ece.value < 0.08


def test_a_class_of_one_name_is_always_missed_and_does_not_dull_the_rest():
    frame = made_up_names(20)
    lone = [f"Zyx{letter}" for letter in "abcdef"]
    p = (
        Classifier()
        .fit([*frame["surname"], *lone], [*frame["nationality"], *lone])
        .cross_validation_
    )
    assert not p.correct[-6:].any()
    assert p.true_probability[:-6].mean() > 0.9


def test_a_stop_keeps_a_cross_validated_model(toy):
    classifier = Classifier("rnn").fit(toy.pooled(), observer=lambda state: state.fraction > 0.1)
    assert (classifier.history_[0].ending, classifier.history_[0].folds) == ("stopped", FOLDS)
    assert classifier.cross_validation_.correct.mean() > 0.9


def test_a_dataset_in_python_keeps_its_held_out_rows_out(toy, toy_mlp):
    assert toy_mlp.cross_validation_ is None
    assert not toy_mlp.trained.seen(toy.split("test").texts + toy.split("val").texts).any()


@pytest.mark.parametrize(
    ("marked", "left", "is_scored_by_folds"),
    [
        (None, {"train"}, True),
        (["train", "val"], {"train"}, True),
        (["train", "train", "test"], {"train", "test"}, False),
        (["train", "val", "test"], {"train", "val", "test"}, False),
    ],
)
def test_only_what_a_file_marks_for_testing_stays_out(marked, left, is_scored_by_folds):
    frame = made_up_names(90)
    data = load_dataset(frame.assign(split=np.resize(marked, 270)) if marked else frame).pooled()
    assert (set(data.rows["split"]), data.is_cross_validated) == (left, is_scored_by_folds)
    assert (data.folds is None) == ("val" in left)
    assert data.pooled().rows.equals(data.rows)
    assert data.pooled().notes == data.notes


def test_data_that_grows_large_gets_test_rows_again(toy):
    more = made_up_names(SMALL_NAMES // 3, seed=1)
    grown = edits.add_rows(toy.pooled(), more["surname"], more["nationality"]).pooled()
    assert set(grown.rows["split"]) == {"train", "val", "test"}
    assert "cross-validation" not in " ".join(grown.notes)


def test_a_run_is_judged_and_compared_by_its_folds():
    data = load_dataset(shuffled_labels())
    run, other = stored_run(data, patience=0), stored_run(data, "linear")
    scores, p = run.result.scores, results.predictions(run, "folds")
    assert (results.splits(run), scores.rows, scores.folds) == (["folds"], len(data), FOLDS)
    assert scores.accuracy.value == p.correct.mean() < 0.45
    assert run.model().seen(data.texts).all()
    compared, split = results.shared_rows(run, other, "test")
    assert (split, compared.first_right.mean()) == ("folds", scores.accuracy.value)
    assert run.result.test_rows == other.result.test_rows


def test_an_even_copy_of_a_run_keeps_honest_scores():
    run = stored_run(load_dataset(shuffled_labels()[:90]), patience=0)
    even = Run(run.folder, 1.0)
    saved = Workspace.owners().add_model(even.model(), "even", even)
    shown = results.predictions(even, "folds").probabilities
    assert results.predictions(saved, "folds").probabilities == pytest.approx(shown, abs=1e-5)
    assert saved.result.scores.accuracy.value == results.scores_of(even).accuracy.value < 0.6


def test_an_edit_to_scored_rows_is_owned_up_to(toy):
    workspace = Workspace.owners()
    edited = versions.edit(workspace, workspace.add_data(toy), lambda d: edits.drop_rows(d, [0, 1]))
    assert "2 relabelled or dropped" in results.remarks(stored_run(edited.load()), "folds")[0]


def test_a_run_with_held_out_rows_meets_a_cross_validated_one_on_those_rows(toy):
    held, folded = stored_run(replace(toy, split_source="file")), stored_run(toy)
    assert not (held.folder / OUT_OF_FOLD).exists()
    compared, split = results.shared_rows(held, folded, "test")
    assert (split, len(compared.rows)) == ("test", len(toy.split("test")))


def test_the_command_says_how_its_scores_were_made(tmp_path):
    shuffled_labels(50).to_csv(tmp_path / "few.csv", index=False)
    said = json.loads(command("train", tmp_path / "few.csv", "--json", "--learning-curve").stdout)
    assert (said["test"]["rows"], said["test"]["accuracy"] < 0.45) == (150, True)
    assert said["test"]["method"].startswith("cross-validation in 5 folds")
    assert [point["rows"] for point in said["learning_curve"]["curve"]] == pytest.approx(
        [15, 30, 60, 120], abs=2
    )


def test_a_few_thousand_rows_are_all_trained_on_and_stopped_by_rows_that_a_sibling_lacks():
    frame = shuffled_labels(700)
    classifier = Classifier(start="scratch").fit(frame["surname"], frame["nationality"])
    (history,) = classifier.model_.histories
    assert classifier.model_.seen(frame["surname"].tolist()).all()
    assert history.epochs[-1].val_accuracy < 0.45 < history.epochs[-1].train_accuracy
    assert history.folds is None
