"""What is shown of a run is real, bounded, and changes nothing."""

import shutil
import time

import numpy as np
import pytest

from nameclf import Classifier, NameclfError, load_dataset
from nameclf.workspace import access, deleted, film, offers, results, watching
from nameclf.workspace.execution import execute
from nameclf.workspace.jobs import Queue
from nameclf.workspace.runs import FRAMES, Run
from nameclf.workspace.store import Workspace
from tests.helpers import ROOT, made_up_names, stored_run, until
from tests.training.test_folds import shuffled_labels

RAW = {"calibrate": False, "evenness": 0, "start": "scratch"}


@pytest.fixture
def owner():
    return Workspace.owners()


@pytest.fixture
def room(monkeypatch):
    monkeypatch.setattr(access.ROOM, "is_open", True)
    monkeypatch.setattr(access.ROOM, "is_presenting", True)


def carried_out(workspace, data, model, settings, parent=None, **more):
    run, claim = workspace.add_run(data, model, 0, settings, parent=parent, **more)
    try:
        execute(run)
    finally:
        claim.release()
    return Run(run.folder)


def more_of(run):
    asked = run.request
    return carried_out(
        Workspace.owners(), run.data, asked.model, asked.settings, run.id, continues=True
    )


def right(header, frame):
    size = len(header["shown"])
    return np.reshape(frame["matrix"], (size, size)).trace() / sum(header["sizes"])


@pytest.mark.parametrize("model", ["mlp", "rnn"])
def test_watching_changes_nothing(model, owner, toy):
    watching.add(owner, "Ivan Petrov")
    watched, alone = stored_run(toy, model, epochs=4), Classifier(model, epochs=4).fit(toy.pooled())
    assert np.array_equal(
        watched.model().probabilities(toy.texts), alone.trained.probabilities(toy.texts)
    )


def test_it_goes_from_chance_to_the_finished_model(book):
    run = stored_run(book)
    header, first, *middle, final = film.read(run)
    assert (first["step"], final["is_final"]) == (0, True)
    assert right(header, first) < 0.3 < 0.75 < right(header, middle[-1]) < right(header, final)
    for before, frame in zip([first, *middle], middle, strict=False):
        assert right(header, frame) == pytest.approx(frame["val_accuracy"], abs=1e-4)
        gained = frame["learned"][0] - frame["forgotten"][0]
        assert gained == round(1640 * (right(header, frame) - right(header, before)))
    assert right(header, final) == results.predictions(run, "val").correct.mean()
    names = [name for name, _ in header["names"]]
    assert len({label for _, label in header["names"]}) == 4
    assert set(names) <= set(book.split("val").texts)
    expected = film.best_three(run.model().probabilities(names))
    assert np.array(final["answers"]) == pytest.approx(np.array(expected), abs=2e-3)


def test_an_answer_is_that_of_the_weights_at_its_step(owner, book):
    watching.add(owner, "Kurosawa")
    (answers,) = watching.answers(owner, stored_run(book, **RAW), ["Kurosawa"])
    step, answer = answers[3]
    then = Classifier(**RAW).fit(book, observer=lambda now: len(now.histories[0].step_loss) == step)
    assert 0 == answers[0][0] < step < then.history_[0].steps_per_epoch
    assert np.array(answer) == pytest.approx(
        np.array(film.best_three(then.predict_proba(["Kurosawa"]))[0]), abs=2e-3
    )


def test_a_film_is_small_however_long_the_run_and_however_many_its_classes():
    frame = made_up_names(12, endings={str(n): (f"x{n}",) for n in range(150)})
    run = stored_run(
        load_dataset(frame), "linear", epochs=400, patience=0, batch_size=4096, start="scratch"
    )
    header, *frames = film.read(run)
    assert (len(header["shown"]), frames[-1]["step"]) == (film.MOST_CLASSES, 400)
    assert len(frames) < 80
    assert (run.folder / FRAMES).stat().st_size < 150_000


def test_a_run_pauses_steps_answers_and_goes_on(owner, toy):
    queue = Queue()
    try:
        run = queue.submit(owner, owner.add_data(toy), "mlp", 0, {"epochs": 5}, pace="steps")
        until(lambda: run.status().is_paused)
        assert [frame["step"] for frame in film.read(run)[1:]] == [0]
        run.steer(until=2)
        run.steer(until=2)
        until(lambda: run.status().is_paused and run.status().steps == 2)
        watching.add(owner, "Dr. Boris Zubarov")
        watching.add(owner, "12345")
        until(lambda: all(watching.answers(owner, run, ["Zubarov", "12345"])))
        (step, _), (_, refusal) = (
            each[-1] for each in watching.answers(owner, run, ["Zubarov", "12345"])
        )
        time.sleep(2)
        assert (step, film.read(run)[-1]["step"], refusal) == (2, 2, "there are no letters in it")
        resumed = time.time()
        run.steer(until=None)
        until(lambda: Run(run.folder).is_over)
    finally:
        queue.close()
    assert Run(run.folder).result.seconds < time.time() - run.request.created - 2
    assert resumed < (run.folder / FRAMES).stat().st_mtime + 0.1


def test_training_more_begins_where_a_run_ended(book):
    first = stored_run(book, epochs=1, **RAW)
    second = more_of(first)
    header, begun, *_ = film.read(second)
    assert header["offset"] == 1
    assert begun["val_loss"] == pytest.approx(
        first.model().histories[0].epochs[-1].val_loss, abs=1e-3
    )
    assert second.result.scores.accuracy.value > first.result.scores.accuracy.value + 0.01
    assert film.read(more_of(second))[0]["offset"] == 2


@pytest.mark.parametrize("model", ["mlp", "ensemble"])
def test_training_more_keeps_cross_validation_honest(model):
    data = load_dataset(shuffled_labels())
    second = more_of(stored_run(data, model, epochs=6, patience=0))
    assert (
        second.model().probabilities(data.texts).argmax(1)
        == results.predictions(second, "folds").truth
    ).mean() > 0.6
    assert second.result.scores.accuracy.value < 0.45


def test_a_deleted_run_cannot_be_continued(owner, toy):
    run = stored_run(toy, "linear")
    data = run.data
    deleted.delete_run(owner, run)
    with pytest.raises(NameclfError, match="has been deleted"):
        carried_out(owner, data, "linear", {}, run.id, continues=True)


def test_a_run_of_format_1_shows_what_it_has_and_can_be_continued(home, owner):
    shutil.copytree(
        ROOT / "tests/samples/format-1/workspace", home / "workspace", dirs_exist_ok=True
    )
    (run,) = owner.runs()
    header, *frames = film.read(run)
    epochs = run.model().histories[0].epochs
    assert [right(header, frame) for frame in frames] == pytest.approx(
        [e.val_accuracy for e in epochs]
    )
    assert (header["names"], more_of(run).state) == ([], "done")


@pytest.mark.parametrize("is_published", [True, False])
def test_a_followers_names_stay_with_them(is_published, room, owner, toy):
    watching.add(ada := access.visitors("ada"), "Lovelacini")
    run = carried_out(owner, owner.add_data(toy), "linear", {}, published=is_published)
    assert bool(watching.answers(ada, run, ["Lovelacini"])[0]) == is_published
    traces = [b"Lovelacini", watching.key_of("Lovelacini").encode()]
    kept = [path.read_bytes() for path in owner.root.rglob("*.json*")]
    assert not any(trace in content for trace in traces for content in kept)


def test_an_offer_is_shown_only_as_it_was_approved(room, owner, monkeypatch):
    ada = access.visitors("ada")
    offers.send(ada, "Ada Rossini", "Italian")
    offers.send(ada, "Ada Rossini", "Italian")
    (offer,) = offers.sent()
    assert offers.approved(owner) == []
    offers.judge(owner, [offer.id], True)
    assert offers.approved(owner) == [offer]
    offers.withdraw(ada)
    with pytest.raises(NameclfError, match=r"another in \d+ s"):
        offers.send(ada, "Something rude", "Italian")
    monkeypatch.setattr(offers, "PAUSE", 0)
    offers.send(ada, "Something rude", "Italian")
    assert offers.approved(owner) == []
    monkeypatch.setattr(access, "KEPT_HOURS", -1)
    access.expire()
    assert offers.sent() == []
    monkeypatch.setattr(access.ROOM, "is_presenting", False)
    with pytest.raises(NameclfError, match="Nobody is presenting"):
        offers.send(access.visitors("ben"), "Ben", "Irish")
