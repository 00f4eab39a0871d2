import os
import signal
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
import torch
from torch.nn import functional

from nameclf import Classifier, NameclfError, load_dataset
from nameclf.analysis.predictions import Predictions
from nameclf.analysis.scores import score
from nameclf.errors import SettingError, TrainingError
from nameclf.networks.table import TokenTable
from nameclf.training.calibration import blend_weights
from nameclf.training.examples import Examples
from tests.helpers import made_up_names

RAW = {"calibrate": False, "evenness": 0, "start": "scratch"}


def noisy(share=0.35, per_class=150):
    frame, rng = made_up_names(per_class), np.random.default_rng(0)
    spoilt = rng.random(len(frame)) < share
    frame.loc[spoilt, "nationality"] = rng.permutation(frame["nationality"][spoilt].to_numpy())
    return load_dataset(frame)


def validation_loss(classifier, data):
    return -np.log(classifier.evaluate(data.split("val")).true_probability).mean()


@pytest.mark.parametrize("model", ["mlp", "rnn", "ensemble"])
def test_a_seed_fixes_the_model_whatever_else_runs(model, toy):
    def fit(seed):
        return Classifier(model, seed=seed, epochs=3).fit(toy).predict_proba(toy.texts)

    before = torch.get_rng_state(), torch.get_num_threads()
    alone = fit(1)
    assert torch.equal(before[0], torch.get_rng_state())
    assert before[1] == torch.get_num_threads()
    with ThreadPoolExecutor() as pool:
        same, other = pool.map(fit, [1, 2])
    assert np.array_equal(alone, same)
    assert not np.allclose(alone, other)


def test_early_stopping_restores_the_best_epoch():
    data = noisy()
    classifier = Classifier(epochs=60, patience=3, dropout=0, token_dropout=0, **RAW).fit(data)
    (history,) = classifier.history_
    losses = [epoch.val_loss for epoch in history.epochs]
    assert (history.ending, len(losses)) == ("early", history.best_epoch + 3)
    assert validation_loss(classifier, data) == pytest.approx(min(losses), abs=1e-4)
    assert losses[-1] > min(losses) + 0.01


def test_without_patience_the_last_epoch_is_kept():
    data = noisy()
    classifier = Classifier(epochs=25, patience=0, dropout=0, token_dropout=0, **RAW).fit(data)
    losses = [epoch.val_loss for epoch in classifier.history_[0].epochs]
    assert len(losses) == 25
    assert losses[-1] > min(losses) + 0.01
    assert validation_loss(classifier, data) == pytest.approx(losses[-1], abs=1e-4)


@pytest.mark.parametrize("model", ["mlp", "ensemble"])
def test_a_stopped_run_keeps_its_best_model(model, toy):
    fractions = []

    def observe(progress):
        fractions.append(progress.fraction)
        return progress.fraction > 0.3

    classifier = Classifier(model, epochs=20, patience=20).fit(toy, observer=observe)
    assert fractions == sorted(fractions)
    assert "stopped" in [history.ending for history in classifier.history_]
    assert score(classifier.evaluate(toy)).accuracy.value > 0.8


@pytest.mark.parametrize("model", ["mlp", "ensemble"])
def test_a_run_stopped_at_once_keeps_the_weights_of_its_one_step(model, toy):
    def fit(**settings):
        settings |= RAW | {"schedule": "constant"}
        return Classifier(model, **settings).fit(toy, observer=lambda _: True).trained

    def first_members_loss(trained):
        alone = replace(trained, members=[replace(trained.members[0], weight=1)])
        return -np.log(Predictions.of(alone, toy.split("val")).true_probability).mean()

    stopped = fit()
    assert {(h.ending, len(h.step_loss)) for h in stopped.histories} == {("stopped", 1)}
    loss = first_members_loss(stopped)
    assert loss == pytest.approx(stopped.histories[0].epochs[0].val_loss, abs=1e-4)
    assert abs(loss - first_members_loss(fit(learning_rate=1e-6))) > 1e-3


@pytest.mark.parametrize("epochs", [40, 25])
def test_a_stopped_textbook_run_keeps_its_best_epoch(epochs):
    def stop(progress):
        (history,) = progress.histories
        return len(history.step_loss) == 25 * history.steps_per_epoch

    data, overfitting = noisy(), {"ngram_max": 3, "learning_rate": 0.01, "balance": "none"}
    classifier = Classifier("textbook-mlp", epochs=epochs, width=16, **overfitting)
    (history,) = classifier.fit(data, observer=stop).history_
    losses = [epoch.val_loss for epoch in history.epochs]
    assert (history.ending, history.best_epoch) == ("stopped", 1 + np.argmin(losses))
    assert validation_loss(classifier, data) == pytest.approx(min(losses), abs=1e-4)
    assert losses[-1] > min(losses) + 0.01


def test_ctrl_c_stops_the_run_and_keeps_its_model(toy):
    def interrupt(progress):
        if len(progress.histories[0].step_loss) == 30:
            os.kill(os.getpid(), signal.SIGINT)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    classifier = Classifier(epochs=100).fit(toy, observer=interrupt)
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler
    assert (classifier.history_[0].ending, len(classifier.history_[0].step_loss)) == ("stopped", 30)
    assert score(classifier.evaluate(toy)).accuracy.value > 0.8


@pytest.mark.parametrize("model", ["mlp", "rnn", "cnn", "ensemble", "textbook-mlp"])
@pytest.mark.parametrize("optimizer", ["adam", "sgd", "sparse"])
def test_a_diverging_run_ends_with_a_message(model, optimizer):
    classifier = Classifier(model, optimizer=optimizer, learning_rate=1000, schedule="constant")
    with pytest.raises(TrainingError, match=r"diverged.*learning rate"):
        classifier.fit(noisy())
    with pytest.raises(NameclfError, match="not trained"):
        classifier.rank("Orlov")


@pytest.mark.parametrize("balance", ["weights", "sampling"])
def test_balancing_finds_more_of_a_small_class_and_evenness_undoes_it(balance):
    frame = made_up_names(1500, endings={"big": ("ov", "in"), "small": ("ov",)}).iloc[:1620]

    def share_called_small(classifier):
        return (
            classifier.predict(made_up_names(200, 1, {"small": ("ov",)})["surname"]) == "small"
        ).mean()

    balanced = Classifier("linear", ngram_max=2, balance=balance).fit(load_dataset(frame))
    assert (
        share_called_small(Classifier("linear", ngram_max=2, evenness=0).fit(load_dataset(frame)))
        < 0.1
    )
    assert share_called_small(balanced) > 0.5
    assert share_called_small(balanced.with_evenness(0)) < 0.1


def test_row_weights_decide_a_tie():
    names, labels = ["Lee", "Lee", "Park", "Smith"], ["Korean", "English", "Korean", "English"]
    assert Classifier().fit(names, labels, [9, 1, 1, 1]).rank("Lee")[0].label == "Korean"
    assert Classifier().fit(names, labels, [1, 9, 1, 1]).rank("Lee")[0].label == "English"


def test_the_vocabulary_and_class_shares_come_from_training_rows_alone():
    model = (
        Classifier()
        .fit(["aa", "ab", "bb"], list("xxy"), validation=(["zz", "qq"], ["y", "new"]))
        .trained
    )
    assert not {"z", "q"} & set(
        "".join(model.members[0].featurizer.tokens[2:]) + model.familiarity.characters
    )
    assert (model.classes, model.class_shares) == (["x", "y"], pytest.approx([2 / 3, 1 / 3]))


def test_the_cap_on_training_rows(toy):
    assert len(Classifier(max_rows=40).fit(toy).trained.familiarity.names) == 40


def test_a_few_rows_all_train_uncalibrated_and_say_so():
    model = Classifier().fit(["Weber", "Koch", "Tanaka"], ["German", "German", "Japanese"]).trained
    assert model.familiarity.seen(["weber", "KOCH", "Tanaka", "Sato"]).tolist() == [
        True,
        True,
        True,
        False,
    ]
    assert not model.calibrated
    assert "not calibrated" in model.notes[0]


def test_calibration_finds_a_planted_temperature_and_ignores_a_useless_member():
    torch.manual_seed(0)
    scores = 2 * torch.randn(5000, 6)
    val = torch.distributions.Categorical(logits=scores).sample(), torch.ones(5000)
    assert blend_weights([4 * scores], *val) == pytest.approx([0.25], abs=0.02)
    assert blend_weights([scores, torch.randn(5000, 6)], *val) == pytest.approx([1, 0], abs=0.08)


def test_the_tables_gradient_is_torchs_own():
    rng = np.random.default_rng(0)
    ids, offsets = rng.integers(1, 9, 30, np.int32), np.array([0, 7, 7, 20, 30])
    weights, pull = rng.random(30, np.float32), torch.randn(4, 5)
    table = TokenTable(torch.randn(12, 5), 0, rng)
    theirs = table.weight.detach().clone().requires_grad_()
    (table(ids, offsets, weights) * pull).sum().backward()
    arguments = (torch.tensor(ids).long(), theirs, torch.tensor(offsets[:-1]))
    (
        functional.embedding_bag(*arguments, mode="sum", per_sample_weights=torch.tensor(weights))
        * pull
    ).sum().backward()
    assert torch.allclose(table.weight.grad.to_dense(), theirs.grad, atol=1e-5)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")
@pytest.mark.parametrize("model", ["linear", "ensemble", "textbook-rnn"])
@pytest.mark.parametrize("is_folded", [False, True])
def test_training_on_cuda(model, is_folded, toy):
    def allocations():
        return torch.cuda.memory_stats().get("allocation.all.allocated", 0)

    before = allocations()
    classifier = Classifier(model, epochs=10).fit(toy.pooled() if is_folded else toy)
    assert allocations() - before > sum(len(each.step_loss) for each in classifier.history_) + 100
    assert score(Classifier.from_bytes(classifier.to_bytes()).evaluate(toy)).accuracy.value > 0.8


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"epochs": 0}, "epochs must be a whole number from 1 to 1,000, not 0"),
        ({"epochs": 2.5}, "epochs must be a whole number"),
        ({"epochs": np.int64(-3)}, "not -3"),
        ({"batch_size": True}, "batch_size must be a whole number from 1 to 65,536"),
        ({"dropout": 1}, "dropout must be a number from 0 to 0.95"),
        ({"learning_rate": float("nan")}, "learning_rate must be a number from"),
        ({"cell": "elman"}, "cell must be one of plain, gru, lstm"),
        ({"width": 0}, "width must be from 1"),
        ({"ngram_min": 7, "ngram_max": 4}, "ngram_min must be from 1 to ngram_max"),
        ({"epoch": 3}, "Did you mean epochs"),
        ({"model": "RNN"}, "Did you mean rnn"),
        ({"seed": -1}, "seed must be"),
        ({"buckets": 4_000_000, "width": 2048}, "the limit is"),
        ({"model": "textbook-topics"}, "no token to learn from"),
    ],
)
def test_a_bad_setting_is_refused_with_its_name_and_range(settings, message, toy):
    with pytest.raises(SettingError, match=message):
        Classifier(**settings).fit(toy)


def test_repeats_are_thinned_to_their_square_root_unless_rows_are_weighted():
    texts, labels = ["Lee"] * 13 + ["Kim"], np.array([0] * 9 + [1] * 4 + [0])
    thinned = Examples(texts, labels, np.ones(14, np.float32)).thinned()
    assert (thinned.texts, thinned.labels.tolist()) == (["Lee"] * 5 + ["Kim"], [0, 0, 0, 1, 1, 0])
    assert len(Examples(texts, labels, np.arange(1, 15, dtype=np.float32)).thinned()) == 14


def test_naive_bayes_counts_the_same_in_any_batches():
    names, labels = ["ana li", "ana bo", "ana", "eva li", "eva"], ["a", "a", "a", "b", "b"]
    plain = {"network": "bayes", "unit": "words", "ngram_max": 1, "weighting": "counts"}
    plain |= {"epochs": 1, "head_start": True, "scale_rows": False, "smoothing": 2, "evenness": 0}
    odds = 3 / 2 * ((1 + 1 / (2 * 0.6)) / (1 + 1 / (2 * 0.4))) ** (50**0.2)  # "li" was met twice
    for size in (1, 2, 5):
        model = Classifier("linear", batch_size=size, **plain)
        a, b = model.fit(names, labels, validation=([], [])).predict_proba(["li"])[0]
        assert a / b == pytest.approx(odds, rel=1e-4)


def test_the_ensemble_knows_a_surname_that_it_met_once():
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("abcdefghij"), 7)) for _ in range(900)]
    families, labels = words[:300], rng.choice(["x", "y", "z"], 300).tolist()
    train, val = (
        [f"{given} {family}" for given, family in zip(givens, families, strict=True)]
        for givens in (words[300:600], words[600:])
    )
    model = Classifier("ensemble", epochs=1).fit(
        train, labels, validation=(val[:150], labels[:150])
    )
    assert "bayes" in [history.network for history in model.history_]
    assert Classifier.from_bytes(model.to_bytes()).score(val[150:], labels[150:]) > 0.95


def test_a_margin_widens_the_lead_of_the_right_class(toy):
    def lead(margin):
        model = Classifier("linear", margin=margin, calibrate=False, patience=0).fit(toy)
        return model.evaluate(toy.split("train")).true_probability.mean()

    assert lead(0) < lead(2) < lead(4)


def test_a_head_start_begins_at_the_classes_shares():
    names, labels = ["ab"] * 9 + ["ba"], ["many"] * 9 + ["one"]
    model = Classifier(
        "linear", head_start=True, learning_rate=1e-6, epochs=1, table_boost=1, **RAW
    )
    model.fit(names, labels, validation=([], []))
    assert model.predict_proba(["ba"])[0] == pytest.approx([0.9, 0.1], abs=1e-3)


@pytest.mark.parametrize("settings", [{"margin": 3}, {"loss": "hinge"}])
def test_the_curve_shows_the_loss_of_the_model_as_it_answers(settings, book):
    model = Classifier("linear", evenness=0, **settings).fit(book)
    (history,) = model.history_
    loss = -np.log(model.without_start().evaluate(book.split("val")).true_probability).mean()
    assert history.epochs[history.best_epoch - 1].val_loss == pytest.approx(loss, abs=1e-3)


@pytest.mark.parametrize("size", [1e3, 1e6, 1e12, 1e30])
def test_calibration_survives_enormous_scores(size):
    labels = torch.arange(60) % 3
    scores = size * torch.eye(3)[labels.roll(3)]
    scores[0] = scores[1]
    (weight,) = blend_weights([scores], labels, torch.ones(60))
    assert 0 < weight <= 1


def test_class_shares_are_those_of_the_thinned_rows():
    names, labels = ["Ali"] * 16 + ["Orlov", "Popov", "Lenin", "Ilyin"], ["a"] * 16 + ["r"] * 4
    classifier = Classifier(thin_repeats=True).fit(names, labels)
    assert classifier.trained.class_shares == pytest.approx([0.5, 0.5])
    weighted = classifier.fit(names, labels, [1] * 19 + [13]).trained
    assert weighted.class_shares == pytest.approx([0.5, 0.5])
    assert weighted.notes[0] == "Repeats were not thinned out, since the rows have weights."
