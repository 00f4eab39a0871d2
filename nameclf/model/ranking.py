"""Answers as users receive them: one ranking, or a table of many."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from nameclf.data.builtin.places import places_of
from nameclf.wording import percent

if TYPE_CHECKING:
    from nameclf.model.blend import Model, Top

NO_ANSWER = "no answer"
UNSURE = "unsure"
DOUBTFUL = "doubtful: it may not be a name"


class Guess(NamedTuple):
    label: Any
    probability: float


@dataclass(frozen=True)
class Ranking:
    """Guesses, best first, to index or loop over. There are none when there is a `reason`."""

    guesses: tuple[Guess, ...]
    reason: str | None = None
    unsure: bool = False
    # Only a model of whole names gives these.
    doubtful: bool = False  # it may not be a name at all, and is then unsure too
    region: Guess | None = None  # where the leaders are neighbours, all of them together

    def __iter__(self) -> Iterator[Guess]:
        return iter(self.guesses)

    def __len__(self) -> int:
        return len(self.guesses)

    def __getitem__(self, place: int) -> Guess:
        return self.guesses[place]

    def __str__(self) -> str:
        if self.reason:
            return f"{NO_ANSWER}: {self.reason}"
        listed = ", ".join(f"{label} {percent(probability)}" for label, probability in self)
        if self.doubtful:
            return f"{listed} ({DOUBTFUL})"
        if self.region:
            listed = f"{self.region.label} {percent(self.region.probability)}: {listed}"
        return f"{listed} ({UNSURE})" if self.unsure else listed


def shared_region(guesses: Sequence[Guess]) -> Guess | None:
    """From a ranking of all classes: a region that holds the leader, a close second and over half."""
    places = places_of([str(label) for label, _ in guesses])
    regions = [place and place.region for place in (places.get(str(label)) for label, _ in guesses)]
    if (
        not regions[0]
        or regions[0] != regions[1]
        or 5 * guesses[1].probability < guesses[0].probability
    ):
        return None
    within = [guess for guess, region in zip(guesses, regions, strict=True) if region == regions[0]]
    total = sum(guess.probability for guess in within)
    return Guess(regions[0], total) if total > 0.5 else None


def _unsure(top: Top, classes: int) -> np.ndarray:
    """The best guess has come less than a third of the way from a blind one to certainty."""
    return top.probabilities[:, 0] < 1 / classes + (1 - 1 / classes) / 3


def rank(model: Model, text: str, k: int) -> Ranking:
    top = model.top([text], len(model.classes) if model.reads_people else k)
    if top.refusals:
        return Ranking((), top.refusals[0])
    pairs = zip(top.classes[0], top.probabilities[0].tolist(), strict=True)
    guesses = tuple(Guess(model.classes[number], probability) for number, probability in pairs)
    region = shared_region(guesses) if model.reads_people and not top.doubtful else None
    unsure = bool(top.doubtful or _unsure(top, len(model.classes))[0])
    return Ranking(guesses[:k], None, unsure, bool(top.doubtful), region)


def rank_many(model: Model, texts: Sequence[str], k: int) -> pd.DataFrame:
    top = model.top(texts, k)
    notes = {"": 0, UNSURE: 1}
    note = _unsure(top, len(model.classes)).astype(np.int32)
    if top.doubtful:
        note[top.doubtful] = notes[DOUBTFUL] = len(notes)
    answered = len(notes)
    for row, reason in top.refusals.items():
        note[row] = notes.setdefault(f"{NO_ANSWER}: {reason}", len(notes))
    refused = note >= answered
    top.classes[refused], top.probabilities[refused] = -1, np.nan
    columns: dict[str, Any] = {}
    for place in range(top.classes.shape[1]):
        labels = pd.Categorical.from_codes(top.classes[:, place], model.classes, validate=False)
        columns[f"prediction_{place + 1}"] = labels
        columns[f"probability_{place + 1}"] = top.probabilities[:, place]
    return pd.DataFrame(columns | {"note": pd.Categorical.from_codes(note, list(notes))})


def beside(inputs: pd.DataFrame, answers: pd.DataFrame) -> pd.DataFrame:
    """The input's columns, then the answers, row by row. A column with an answer's name is renamed."""
    taken, renamed = {*inputs, *answers}, {}
    for name in inputs.columns.intersection(answers.columns):
        renamed[name] = name
        while renamed[name] in taken:
            renamed[name] = f"input_{renamed[name]}"
        taken.add(renamed[name])
    rounded = {
        n: answers[n].astype(float).round(4) for n in answers if n.startswith("probability_")
    }
    sides = inputs.rename(columns=renamed), answers.assign(**rounded)
    return pd.concat([side.reset_index(drop=True) for side in sides], axis=1)
