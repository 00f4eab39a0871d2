"""From labelled rows to a trained, calibrated model."""

import signal
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from numbers import Integral
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
import pyarrow
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor

from nameclf.data.dataset import Dataset
from nameclf.errors import SettingError
from nameclf.features.encoded import UNKNOWN, Encoded
from nameclf.features.familiarity import Familiarity
from nameclf.features.featurizer import Featurizer
from nameclf.features.vectors import load_vectors
from nameclf.model.blend import Card, Member, Model
from nameclf.model.history import History, Observer, Progress
from nameclf.networks import Blueprint, build
from nameclf.settings import Settings, shown
from nameclf.text.prose import is_prose
from nameclf.text.titles import unique_headers
from nameclf.threads import side_by_side, torch_threads
from nameclf.training.budget import Budget
from nameclf.training.calibration import blend_weights
from nameclf.training.demand import Demand
from nameclf.training.devices import choose_device, needing_memory
from nameclf.training.examples import Examples
from nameclf.training.inputs import Prepared, prepare
from nameclf.training.loop import Split, run_loop
from nameclf.training.presets import RESHAPING, Shape, acting, refuse_idle, resolve
from nameclf.training.sizing import Sized, within

_MOST_VALIDATION_ROWS = 10_000  # scored after every epoch, and plenty to stop and calibrate by
_WORTH_TWO_THREADS = 1024  # rows in a batch
_RELATIVE_COST = {"linear": 1, "bayes": 1, "mlp": 1, "embedding": 2, "cnn": 6, "rnn": 12}


@dataclass(frozen=True)
class Fitted:
    model: Model
    # (1 + epochs, validation rows): their classes, then the first member's guesses after each epoch
    replay: NDArray[np.int16]
    seconds: float


def fit(
    card: Card,
    texts: Iterable[str] | Dataset,
    labels: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    validation: tuple[Iterable[str], ArrayLike] | None = None,
    observer: Observer | None = None,
    budget: Budget | None = None,
) -> Fitted:
    """The one way to train, for the estimator, the workspace and the label check."""
    started = perf_counter()
    if not isinstance(card.seed, Integral) or not 0 <= int(card.seed) < 2**32:
        raise SettingError(
            f"seed must be a whole number from 0 to {2**32 - 1:,}, not {shown(card.seed)}."
        )
    rows = prepare(texts, labels, weights, validation, int(card.seed))
    shape = Shape.of(rows.train.texts, len(rows.classes))
    plans = resolve(card.model, shape, card.settings)
    chosen = {n: getattr(plans[0], n) for n, value in card.settings.items() if value is not None}
    refuse_idle(chosen, plans)
    card = Card(card.model, int(card.seed), chosen)
    rng = np.random.default_rng(card.seed)
    rows = _selected(rows, plans[0], chosen, rng)
    sized = Sized(plans, rows.train)
    if budget:
        own = resolve(card.model, shape, {name: chosen.get(name) for name in RESHAPING})
        asked = texts.texts if isinstance(texts, Dataset) else []
        demand = Demand(rows.train, rows.val, shape.classes, asked)
        sized = within(budget, plans, own, chosen, demand, rng)
    return Fitted(*_fit_blend(card, sized, rows, observer), perf_counter() - started)


def _selected(
    rows: Prepared, plan: Settings, chosen: Mapping[str, Any], rng: np.random.Generator
) -> Prepared:
    train, notes = rows.train.at_most(plan.max_rows or len(rows.train), rng), rows.notes
    if plan.thin_repeats:
        train = train.thinned()
    if chosen.get("thin_repeats") and train.is_weighted:
        notes = [*notes, "Repeats were not thinned out, since the rows have weights."]
    return replace(rows, train=train, val=rows.val.at_most(_MOST_VALIDATION_ROWS, rng), notes=notes)


def _fit_blend(
    card: Card, sized: Sized, rows: Prepared, observer: Observer | None
) -> tuple[Model, NDArray[np.int16]]:
    plans, train, val, classes = sized.plans, sized.train, rows.val, rows.classes
    watch = _Watch(plans, observer)

    def fit_member(job: tuple[Settings, History, np.random.Generator]) -> _Trained | None:
        settings, history, generator = job
        if watch.stopped:
            history.ending = "stopped"
            return None
        try:
            return _fit_member(settings, len(classes), train, val, history, generator, watch)
        except BaseException:
            watch.stopped = True  # the other members' work would be wasted
            raise

    jobs = list(zip(plans, watch.histories, member_generators(card.seed, len(plans)), strict=True))
    large = plans[0].batch_size >= _WORTH_TWO_THREADS
    prose = is_prose(train.texts)
    threads = 2 if large or (prose and len(plans) == 1) else 1
    with watch.stop_on_interrupt(), torch_threads(threads):
        # Large members take turns: each keeps two cores busy, and holds much memory.
        in_turn = large or sized.in_turn
        results = map(fit_member, jobs) if in_turn else side_by_side(fit_member, jobs)
        trained = [each for each in results if each]

    calibrated = plans[0].calibrate and len(val) > 0
    weights = [1 / len(trained)] * len(trained)
    if calibrated:
        with torch_threads(1):
            weights = blend_weights(
                [each.best_scores for each in trained],
                torch.from_numpy(val.labels),
                torch.from_numpy(val.weights),
            )
    members = [replace(each.member, weight=w) for each, w in zip(trained, weights, strict=True)]
    model = Model(
        card,
        classes,
        members,
        Familiarity.learn(train.texts),
        train.class_shares(len(classes)).tolist(),
        calibrated,
        prose,
        evenness=plans[0].evenness,
        notes=[
            *rows.notes,
            *sized.notes,
            *dict.fromkeys(note for each in trained for note in each.notes),
        ],
    )
    if not len(val):
        model.notes.append(
            "There are too few rows to hold any out, so the model trained on all of them "
            "and its probabilities are not calibrated."
        )
    return model, np.vstack([val.labels.astype(np.int16), trained[0].val_guesses])


def member_generators(seed: int, members: int) -> list[np.random.Generator]:
    """A member's first draws are its initial weights, so those can be rebuilt from the seed."""
    return np.random.default_rng(seed).spawn(members)


@dataclass(frozen=True)
class _Trained:
    member: Member
    best_scores: Tensor  # on the validation rows
    val_guesses: NDArray[np.int16]
    notes: list[str]


def _fit_member(
    settings: Settings,
    classes: int,
    train: Examples,
    val: Examples,
    history: History,
    rng: np.random.Generator,
    watch: _Watch,
) -> _Trained:
    # This takes the most memory, so members take turns.
    with watch.turn, needing_memory("max_rows, ngram_max or max_length"):
        _release_freed_memory(settings)
        featurizer, encoded = Featurizer.learn(settings, train.texts)
        _release_freed_memory(settings)
    if encoded.ids.max(initial=0) <= UNKNOWN:
        raise SettingError(
            "These settings leave no token to learn from. "
            "Lower min_count, min_documents or ngram_min, or raise max_share."
        )
    pretrained = settings.vectors and "vectors" in acting([settings])
    vectors = load_vectors(Path(settings.vectors), featurizer) if pretrained else None
    table = vectors.table if vectors else None
    device, notes = choose_device(settings)
    with needing_memory("width, max_features or buckets"):
        network = build(Blueprint(settings, featurizer.size, classes, rng, table)).to(device)
    by_class = np.ones(classes) if settings.balance == "none" else 1 / train.class_shares(classes)

    def split(examples: Examples, encoded: Encoded) -> Split:
        weights = examples.weights * by_class[examples.labels].astype(np.float32)
        return Split(
            encoded, torch.from_numpy(examples.labels), torch.from_numpy(weights), settings
        )

    with needing_memory("batch_size or width"):
        held_out = split(val, featurizer.encode(val.texts)) if len(val) else None
        best_scores, guesses = run_loop(
            network, split(train, encoded), held_out, history, watch.step
        )
    notes += [vectors.coverage(encoded)] if vectors else []
    if history.ending == "diverged":
        notes.append(
            f"Training diverged after epoch {len(history.epochs)}, so the model from epoch "
            f"{history.best_epoch} was kept. A lower learning rate should do better."
        )
    return _Trained(Member(featurizer, network.cpu(), history), best_scores, guesses, notes)


def _release_freed_memory(settings: Settings) -> None:
    """The allocator keeps what small arrays have left, and large arrays can't use it."""
    if settings.batch_size >= _WORTH_TWO_THREADS:
        pyarrow.system_memory_pool().release_unused()


class _Watch:
    """Joins the members' steps into one stream of progress, and passes a stop back to all."""

    def __init__(self, plans: Sequence[Settings], observer: Observer | None) -> None:
        self.histories = [History(name) for name in unique_headers(plan.network for plan in plans)]
        self.costs = [_RELATIVE_COST[settings.network] for settings in plans]
        self.observer = observer
        self.stopped = False
        self.lock, self.turn = threading.Lock(), threading.Lock()

    def step(self) -> bool:
        if self.observer:
            with self.lock:
                done = sum(c * h.fraction for c, h in zip(self.costs, self.histories, strict=True))
                if self.observer(Progress(done / sum(self.costs), self.histories)):
                    self.stopped = True
        return self.stopped

    @contextmanager
    def stop_on_interrupt(self) -> Iterator[None]:
        """Ctrl-C stops the run at the end of a step and keeps its model; a second one abandons it."""

        def stop(*_: object) -> None:
            self.stopped = True
            signal.signal(signal.SIGINT, signal.default_int_handler)

        ours = (
            threading.current_thread() is threading.main_thread()
            and signal.getsignal(signal.SIGINT) is signal.default_int_handler
        )
        if ours:
            signal.signal(signal.SIGINT, stop)
        try:
            yield
        finally:
            if ours:
                signal.signal(signal.SIGINT, signal.default_int_handler)
