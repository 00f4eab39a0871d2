"""What a whole list is made of: the mix of its classes and of their regions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import batched

import numpy as np
import pandas as pd

from nameclf.analysis.shares import Estimate, Floats
from nameclf.data.builtin.places import places_of
from nameclf.errors import DataError
from nameclf.model.blend import Model
from nameclf.wording import counted

BLANK, OTHERS = "(blank)", "(all others)"
_ELSEWHERE = "Elsewhere"
_CELLS = 2_000_000  # rows times classes: what is kept of a long list
_MOST_ROWS = 50_000


@dataclass(frozen=True)
class Mix:
    """The tables have `share`, `low` and `high`, largest first. They are empty if nothing counted."""

    classes: pd.DataFrame
    regions: pd.DataFrame  # empty unless the classes are places
    counted: int
    unanswered: int
    doubtful: int

    @property
    def rows(self) -> int:
        return self.counted + self.unanswered + self.doubtful

    @property
    def left_out(self) -> str:
        """A sentence, if any row was."""
        reasons = {"with no answer": self.unanswered, "unlike a name": self.doubtful}
        said = [f"{counted(number, 'row')} {why}" for why, number in reasons.items() if number]
        return f"Left out: {' and '.join(said)}." if said else ""

    def checked(self) -> Mix:
        if not self.counted:
            raise DataError(f"There is no row to estimate a mix from. {self.left_out}".strip())
        return self


class Tally:
    """Takes a list a part at a time, in bounded memory.

    Of a long list it keeps a random sample, with some rows of every first guess, however rare. It
    counts the first guesses of all rows, and weighs the sample to match.
    """

    def __init__(self, model: Model) -> None:
        self._model = model
        classes = len(model.classes)
        self._room = min(_MOST_ROWS, _CELLS // classes)
        self._random = np.random.default_rng(0)
        self._kept, self._lots = np.empty((0, classes), np.float32), np.empty(0)
        self._guesses = np.zeros(classes, np.int64)
        self._unanswered = self._doubtful = 0

    def add(self, texts: Iterable[str]) -> None:
        for part in batched(texts, min(_MOST_ROWS, 4 * self._room), strict=False):
            found = self._answered(list(part))
            self._guesses += np.bincount(found.argmax(1), minlength=len(self._guesses))
            self._kept = np.concatenate([self._kept, found])
            self._lots = np.concatenate([self._lots, self._random.random(len(found))])
            if len(self._lots) > self._room:
                self._thin()

    def mix(self) -> Mix:
        classes = regions = pd.DataFrame(columns=["share", "low", "high"], dtype=float)
        if len(self._kept):
            guess = self._kept.argmax(1)
            weights = self._guesses[guess] / np.bincount(guess)[guess]
            estimate = Estimate(self._kept, weights, self._model.prior)
            classes = _table(estimate.shares(), self._model.classes)
            if within := regions_of(self._model.labels):
                which, names = pd.factorize(pd.Series(within.values()))
                regions = _table(estimate.shares(np.eye(len(names))[which]), names)
        return Mix(classes, regions, int(self._guesses.sum()), self._unanswered, self._doubtful)

    def _answered(self, texts: Sequence[str]) -> Floats:
        found = np.empty((len(texts), len(self._guesses)), np.float32)
        refusals, doubtful = self._model._answer_all(
            texts, lambda rows, part: np.copyto(found[rows], part.numpy())
        )
        left_out = {*refusals, *doubtful}
        self._unanswered += len(refusals)
        self._doubtful += len(left_out) - len(refusals)
        return np.delete(found, list(left_out), axis=0)

    def _thin(self) -> None:
        """The lowest lots stay, so the sample is the same however the list was cut into parts."""
        order = self._lots.argsort()
        guess = pd.Series(self._kept.argmax(1)[order])
        stays = guess.groupby(guess).cumcount().to_numpy() <= self._room // (4 * len(self._guesses))
        stays = stays | (np.arange(len(order)) < self._room)
        self._kept, self._lots = self._kept[order[stays]], self._lots[order[stays]]


def mix_of(model: Model, texts: Iterable[str]) -> Mix:
    tally = Tally(model)
    tally.add(texts)
    return tally.mix()


def mix_by(model: Model, texts: pd.Series, values: pd.Series, most: int) -> dict[str, Mix]:
    """A mix for each of the commonest values, and one for the rest. Each has a prior of its own."""
    return {name: mix_of(model, texts[rows]) for name, rows in _groups(values, most)}


def regions_of(labels: list[str]) -> dict[str, str]:
    """Every class's region, or nothing if they are not places."""
    found = {label: place.region for label, place in places_of(labels).items() if place.region}
    return {label: found.get(label, _ELSEWHERE) for label in labels} if found else {}


def _groups(values: pd.Series, most: int) -> Iterator[tuple[str, np.ndarray]]:
    values = values.astype("str").fillna("").str.strip().replace("", BLANK)
    names = values.value_counts().index
    if len(names) > most:
        names = names.drop(OTHERS, errors="ignore")[: most - 1]
    for name in names:
        yield name, (values == name).to_numpy()
    if (rest := ~values.isin(names).to_numpy()).any():
        yield OTHERS, rest


def _table(shares: dict[str, Floats], labels: Iterable[object]) -> pd.DataFrame:
    table = pd.DataFrame(shares, pd.Index(list(labels), name="label"))
    return table.sort_values("share", ascending=False, kind="stable")


def as_rows(table: pd.DataFrame) -> pd.DataFrame:
    """One of a mix's tables, for a file."""
    return table.round(5).reset_index(names="label")
