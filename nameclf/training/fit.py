"""From labelled rows to a trained, calibrated model."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from numbers import Integral
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from torch import Tensor

from nameclf.data.dataset import Dataset
from nameclf.errors import SettingError
from nameclf.features.familiarity import Familiarity
from nameclf.model.blend import Card, Member, Model
from nameclf.model.history import History, Observer
from nameclf.model.start import Encoder, Start
from nameclf.settings import RULES, Settings, checked, shown
from nameclf.text.prose import is_prose
from nameclf.threads import side_by_side, torch_threads
from nameclf.training import encoders
from nameclf.training.blending import Blend
from nameclf.training.budget import Budget
from nameclf.training.demand import Demand
from nameclf.training.devices import needing_memory
from nameclf.training.examples import Examples
from nameclf.training.folds import OutOfFold
from nameclf.training.glimpse import Onlooker
from nameclf.training.inputs import Prepared, prepare
from nameclf.training.member import WORTH_TWO_THREADS, Task, Trained, fit_member
from nameclf.training.presets import RESHAPING, Shape, refuse_idle, resolve
from nameclf.training.sizing import Sized, within
from nameclf.training.starting import MOST_ROWS, Layer, fit_layer
from nameclf.training.validation import telling
from nameclf.training.watch import Watch

_MOST_VALIDATION_ROWS = 10_000  # scored after every epoch, and plenty to stop and calibrate by
_UNCALIBRATED = (
    "There are too few rows to hold any out, so the model trained on all of them "
    "and its probabilities are not calibrated."
)


@dataclass(frozen=True)
class Fitted:
    model: Model
    val: Examples
    # (1 + epochs, validation rows): their classes, then the first member's guesses after each epoch
    replay: NDArray[np.int16]
    out_of_fold: OutOfFold | None
    val_probabilities: NDArray[np.float32]  # from the finished model or, in folds, its siblings
    seconds: float = 0


def fit(
    card: Card,
    texts: Iterable[str] | Dataset,
    labels: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    validation: tuple[Iterable[str], ArrayLike] | None = None,
    observer: Observer | None = None,
    budget: Budget | None = None,
    *,
    onlooker: Onlooker | None = None,
    earlier: Model | None = None,
) -> Fitted:
    """The one way to train. It goes on from `earlier`, which must have had the same rows and card."""
    started = perf_counter()
    if not isinstance(card.seed, Integral) or not 0 <= int(card.seed) < 2**32:
        raise SettingError(
            f"seed must be a whole number from 0 to {2**32 - 1:,}, not {shown(card.seed)}."
        )
    rows = prepare(texts, labels, weights, validation, int(card.seed))
    is_world = isinstance(texts, Dataset) and texts.is_world
    shape = Shape.of(rows.train.texts, len(rows.classes), is_world)
    plans = resolve(card.model, shape, card.settings)
    chosen = {n: checked(n, value) for n, value in card.settings.items() if value is not None}
    if earlier:
        own = {"vectors": chosen.get("vectors", "")}  # of which a model keeps only the name
        own |= {"start": earlier.start.encoder.name if earlier.start else "scratch"}
        plans = [
            replace(m.network.settings, evenness=earlier.evenness, **own) for m in earlier.members
        ]
    else:
        refuse_idle(chosen, plans)
    card = Card(card.model, int(card.seed), chosen)
    rng = np.random.default_rng(card.seed)
    rows = _selected(rows, plans[0], chosen, rng)
    sized = Sized(plans, rows.train)
    if budget:
        usual = resolve(card.model, shape, {name: chosen.get(name) for name in RESHAPING})
        asked = texts.texts if isinstance(texts, Dataset) else []
        demand = Demand(rows.train, rows.val, shape.classes, asked)
        sized = within(budget, plans, usual, RULES if earlier else chosen, demand, rng)
    encoder = encoders.named(plans[0].start, may_download=budget is None)
    watch = Watch(sized.plans, observer, onlooker)
    fitted = _fit_blend(card, sized, rows, encoder, watch, earlier)
    return replace(fitted, seconds=perf_counter() - started)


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
    card: Card,
    sized: Sized,
    rows: Prepared,
    encoder: Encoder | None,
    watch: Watch,
    earlier: Model | None,
) -> Fitted:
    plans, train, classes = sized.plans, sized.train, len(rows.classes)
    val = telling(train, rows.val)

    @cache
    def fitted_layer() -> Layer | None:
        sample = train.at_most(MOST_ROWS, np.random.default_rng(card.seed))
        with needing_memory("max_rows"):
            return (
                fit_layer(encoder, sample, val, classes, plans[0].balance, watch)
                if encoder
                else None
            )

    def start_scores() -> Tensor | None:
        return layer.val_scores if encoder and (layer := fitted_layer()) else None

    if plans[0].start == "sentences":  # which is slow, and shows its progress
        fitted_layer()
    task = Task(train, val, classes, watch, start_scores if len(plans) == 1 else lambda: None)
    trained = _fit_members(task, sized, card.seed, earlier)
    layer, started = fitted_layer() if encoder else None, start_scores()
    notes = [*rows.notes, *sized.notes, *dict.fromkeys(n for each in trained for n in each.notes)]
    calibrated = plans[0].calibrate and len(val) > 0
    blend = Blend([each.best_scores for each in trained], started, val, calibrated)
    with torch_threads(1):
        if layer and card.settings.get("start", "auto") == "auto" and blend.start_is_idle():
            notes.append(f"Starting from {layer.encoder.title} added nothing, so it was left out.")
            blend, layer = replace(blend, started=None), None
            for epoch in watch.histories[0].epochs:
                epoch.started_accuracy = None
        alone, weights = blend.weights()
        model = Model(
            card,
            rows.classes,
            [replace(each.member, weight=w) for each, w in zip(trained, weights, strict=False)],
            Familiarity.learn(train.texts),
            train.class_shares(classes).tolist(),
            calibrated,
            is_prose(train.texts),
            evenness=plans[0].evenness,
            notes=notes if len(val) else [*notes, _UNCALIBRATED],
            start=Start(layer.encoder, layer.weights, weights[-1], alone) if layer else None,
        )
        shift = model.prior_shift(model.trained_evenness, model.evenness)
        folded = blend.out_of_fold([each.fold_scores for each in trained], shift)
        answers = folded.probabilities if folded else blend.probabilities(alone, weights, shift)
    replay = np.vstack([val.labels.astype(np.int16), trained[0].val_guesses])
    return Fitted(model, val, replay, folded, answers)


def _fit_members(task: Task, sized: Sized, seed: int, earlier: Model | None) -> list[Trained]:
    """Those that had begun, if the run is stopped."""
    plans, watch = sized.plans, task.watch

    def fit_one(
        job: tuple[Settings, History, np.random.Generator, Member | None],
    ) -> Trained | None:
        if watch.stopped:
            job[1].ending = "stopped"
            return None
        try:
            return fit_member(task, *job)
        except BaseException:
            watch.stopped = True  # the other members' work would be wasted
            raise

    before: Sequence[Member | None] = earlier.members if earlier else [None] * len(plans)
    jobs = list(
        zip(plans, watch.histories, member_generators(seed, len(plans)), before, strict=True)
    )
    large = plans[0].batch_size >= WORTH_TWO_THREADS
    threads = 2 if large or (is_prose(task.train.texts) and len(plans) == 1) else 1
    with watch.stop_on_interrupt(), torch_threads(threads):
        # Large members take turns: each keeps two cores busy, and holds much memory.
        results = map(fit_one, jobs) if large or sized.in_turn else side_by_side(fit_one, jobs)
        return [each for each in results if each]


def member_generators(seed: int, members: int) -> list[np.random.Generator]:
    """A member's first draws are its initial weights, so those can be rebuilt from the seed."""
    return np.random.default_rng(seed).spawn(members)
