"""python -m benchmarks.search DATA looks for better values for a preset, a setting at a time.

It scores validation rows, or folds of the training rows. Test rows are dropped before it starts.
"""

import argparse
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import GroupKFold

from nameclf import Classifier, Dataset, NameclfError, load_dataset
from nameclf.settings import KINDS, RULES
from nameclf.training.presets import Shape, preset, resolve
from nameclf.training.presets.adaptive import ADAPTIVE

_NOT_TUNED = ("network", "unit", "mixed_precision")
_STANDARD_ERRORS = 2  # that a gain must exceed


@dataclass(frozen=True)
class Fold:
    train: Dataset
    scored: Dataset


def folds_of(data: Dataset, folds: int | None, rows: int | None) -> list[Fold]:
    train = data.split("train")
    pairs = [(train, data.split("val"))]
    if folds:  # a name's rows stay together
        dealt = GroupKFold(folds, shuffle=True, random_state=0).split(train.texts, None, train.keys)
        pairs = [(_take(train, kept), _take(train, held)) for kept, held in dealt]
    rng = np.random.default_rng(0)
    return [Fold(_take(kept, rng.permutation(len(kept))[:rows]), held) for kept, held in pairs]


def _take(data: Dataset, rows: NDArray[np.integer]) -> Dataset:
    return data.where(data.rows.index.isin(data.rows.index[rows]))


def trial(
    model: str, settings: Mapping[str, Any], folds: Sequence[Fold], seeds: int
) -> NDArray[np.float64]:
    """Per scored row, the share of the seeds that got it right.

    Each fit holds out rows of its own to stop and calibrate by, so the scored ones steer nothing.
    """

    def right(fold: Fold, seed: int) -> NDArray[np.bool_]:
        classifier = Classifier(model, seed=seed, start="scratch", **settings)
        classifier.fit(fold.train.texts, fold.train.labels, fold.train.rows.get("weight"))
        return classifier.predict(fold.scored.texts) == fold.scored.labels

    return np.concatenate([np.mean([right(f, s) for s in range(seeds)], axis=0) for f in folds])


def neighbours(name: str, value: Any) -> list[Any]:
    rule, kind = RULES[name], KINDS[name]
    if kind is bool or rule.choices:
        near = list(rule.choices or (False, True))
    elif kind is int:
        near = [value - 1, value + 1] if value <= 8 else [round(value / 1.5), round(value * 1.5)]
    else:
        near = [float(f"{value * factor:.2g}") for factor in (1 / 1.5, 1.5)] if value else [0.1]
    return [each for each in near if each != value]


def search(
    model: str, folds: Sequence[Fold], seeds: int, names: Sequence[str] | None = None
) -> Iterator[str]:
    """A line per trial, and last the changes that were kept."""
    train = folds[0].train
    shape = Shape.of(train.texts, len(train.class_counts))
    kept: dict[str, Any] = {}
    best = trial(model, kept, folds, seeds)
    yield f"{model} on {shape.rows:,} rows: {best.mean():.2%} of {len(best):,} scored rows"
    for name in names or [n for n in preset(model).members(shape)[0] if n not in _NOT_TUNED]:
        current = getattr(resolve(model, shape, kept)[0], name)
        for value in neighbours(name, current):
            started = time.perf_counter()
            try:
                tried = trial(model, kept | {name: value}, folds, seeds)
            except NameclfError as error:
                yield f"{name} {current} to {value}: {error}"
                continue
            seconds = (time.perf_counter() - started) / (seeds * len(folds))
            gain, noise = np.mean(tried - best), np.std(tried - best) / len(best) ** 0.5
            yield f"{name} {current} to {value}: {gain:+.2%} ± {noise:.2%}, {seconds:.2f} s a fit"
            if gain > _STANDARD_ERRORS * noise:
                best, kept[name] = tried, value
    yield f"Kept: {kept or 'no change'}, at {best.mean():.2%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("--model", default="mlp", choices=ADAPTIVE)
    parser.add_argument("--rows", type=int, help="train on a sample of this many rows")
    parser.add_argument("--folds", type=int, help="cross-validate within the training rows")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--settings", nargs="+", choices=RULES, metavar="SETTING")
    asked = parser.parse_args()
    folds = folds_of(load_dataset(asked.data), asked.folds, asked.rows)
    for line in search(asked.model, folds, asked.seeds, asked.settings):
        print(line, flush=True)


if __name__ == "__main__":
    main()
