"""Train one member of a model: build its vocabulary and its network, and run the loop."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow
import torch
from numpy.typing import NDArray
from torch import Tensor

from nameclf.errors import SettingError
from nameclf.features.encoded import UNKNOWN, Encoded
from nameclf.features.featurizer import Featurizer
from nameclf.features.vectors import load_vectors
from nameclf.model.blend import Member
from nameclf.model.history import History
from nameclf.networks import Blueprint, build
from nameclf.settings import Settings
from nameclf.training.devices import choose_device, needing_memory
from nameclf.training.examples import Examples, each_fold
from nameclf.training.glimpse import Glimpse
from nameclf.training.learner import Learner, Split
from nameclf.training.loop import run_loop
from nameclf.training.presets import acting
from nameclf.training.validation import Judge, Validation
from nameclf.training.watch import Watch

WORTH_TWO_THREADS = 1024  # rows in a batch


@dataclass(frozen=True)
class Task:
    """What all of a model's members have in common."""

    train: Examples
    val: Examples
    classes: int
    watch: Watch
    started: Callable[
        [], Tensor | None
    ]  # the start's scores on the validation rows, for the curves


@dataclass(frozen=True)
class Trained:
    member: Member
    best_scores: Tensor  # on the validation rows
    fold_scores: dict[int, Tensor]  # the same, at the epoch chosen without each fold
    val_guesses: NDArray[np.int16]
    notes: list[str]


def fit_member(
    task: Task,
    settings: Settings,
    history: History,
    rng: np.random.Generator,
    earlier: Member | None,
) -> Trained:
    """With `earlier`, which trained on the same rows, it goes on from that member's weights."""
    train, val, classes = task.train, task.val, task.classes
    # This takes the most memory, so members take turns.
    with task.watch.turn, needing_memory("max_rows, ngram_max or max_length"):
        _release_freed_memory(settings)
        if earlier:
            featurizer, encoded = earlier.featurizer, earlier.featurizer.encode(train.texts)
        else:
            featurizer, encoded = Featurizer.learn(settings, train.texts)
        _release_freed_memory(settings)
    if encoded.ids.max(initial=0) <= UNKNOWN:
        raise SettingError(
            "These settings leave no token to learn from. "
            "Lower min_count, min_documents or ngram_min, or raise max_share."
        )
    pretrained = settings.vectors and "vectors" in acting([settings])
    vectors = load_vectors(Path(settings.vectors), featurizer) if pretrained else None
    device, notes = choose_device(settings)

    def learner(
        rows: Examples, own: Featurizer, encoded: Encoded, rng: np.random.Generator
    ) -> Learner:
        table = vectors.for_tokens(featurizer, own) if vectors else None
        with needing_memory("width, max_features or buckets"):
            network = build(Blueprint(settings, own.size, classes, rng, table)).to(device)
        weights = torch.from_numpy(rows.balanced(settings.balance, train, classes))
        return Learner(network, Split(encoded, torch.from_numpy(rows.labels), weights, settings))

    with needing_memory("batch_size or width"):
        kept, judges = learner(train, featurizer, encoded, rng), []
        if earlier:
            kept.go_on_from(earlier.network.state_dict())
            history.earlier_epochs = earlier.history.epochs_kept
        for outside, inside in each_fold(train, val):
            rest = train.take(outside)
            own, read = Featurizer.learn(settings, rest.texts)
            sibling = learner(rest, own, read, rng.spawn(1)[0])
            if earlier:
                sibling = _caught_up(sibling, history.earlier_epochs)
            judges.append(Judge(sibling, inside, own.encode(val.take(inside).texts)))
        history.folds, validation = len(judges) if judges[1:] else None, None
        if len(val):
            validation = Validation(
                judges or [Judge(kept, np.arange(len(val)), featurizer.encode(val.texts))],
                torch.from_numpy(val.labels),
                torch.from_numpy(val.balanced(settings.balance, train, classes)),
                task.started,
            )
        glimpse = Glimpse(featurizer, kept, val, validation)
        task.watch.begin(history, glimpse)
        best, by_fold, guesses = run_loop(kept, glimpse, history, partial(task.watch.step, history))
        glimpse.close()
    notes += [vectors.coverage(encoded)] if vectors else []
    if history.ending == "diverged":
        notes.append(
            f"Training diverged after epoch {len(history.epochs)}, so the model from epoch "
            f"{history.best_epoch} was kept. A lower learning rate should do better."
        )
    return Trained(Member(featurizer, kept.network.cpu(), history), best, by_fold, guesses, notes)


def _caught_up(sibling: Learner, epochs: float) -> Learner:
    """Siblings are not kept, and the earlier model has seen every fold. So each learns as much anew."""
    network, settings = sibling.network, sibling.network.settings
    if settings.network == "bayes":
        return sibling
    before = Learner(network, sibling.train, max(settings.epochs, math.ceil(epochs)))
    while before.steps < epochs * before.steps_per_epoch:
        before.step()
    learned = {name: weight.clone() for name, weight in network.state_dict().items()}
    sibling.go_on_from(learned)
    return sibling


def _release_freed_memory(settings: Settings) -> None:
    """The allocator keeps what small arrays have left, and large arrays can't use it."""
    if settings.batch_size >= WORTH_TWO_THREADS:
        pyarrow.system_memory_pool().release_unused()
