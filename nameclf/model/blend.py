"""A trained model: one network or a blend of several, with all that it needs to answer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from nameclf.features.encoded import UNKNOWN
from nameclf.features.familiarity import Familiarity
from nameclf.features.featurizer import Featurizer
from nameclf.model.history import History
from nameclf.model.start import Start
from nameclf.networks import Network
from nameclf.networks.inference import infer
from nameclf.settings import checked
from nameclf.text.spelling import chunks
from nameclf.threads import side_by_side, torch_threads

Probabilities = NDArray[np.float32]
NO_KNOWN_WORDS = "the model did not meet these words in training"


@dataclass(frozen=True)
class Card:
    """How a model was asked for."""

    model: str = "mlp"  # the preset
    seed: int = 0
    settings: Mapping[str, Any] = field(default_factory=dict)  # those that override the preset's


@dataclass(frozen=True)
class Member:
    featurizer: Featurizer
    network: Network
    history: History
    weight: float = 1.0  # of its scores in the blend; for a lone member, 1 / temperature


@dataclass(frozen=True)
class Top:
    """The best few classes of many texts."""

    classes: NDArray[np.int64]  # (texts, k)
    probabilities: Probabilities  # (texts, k)
    refusals: dict[int, str]  # by position, why a text gets no answer
    doubtful: list[int]  # the positions of texts that may not be names


class Answered(NamedTuple):
    probabilities: Tensor
    unknown: list[int]  # the rows in which the model knows nothing
    doubtful: list[int]


@dataclass(frozen=True)
class Model:
    card: Card
    classes: list[Any]
    members: list[Member]
    familiarity: Familiarity
    class_shares: list[float]  # in the rows that it trained on, after any thinning
    calibrated: bool
    is_prose: bool
    evenness: float  # 0 expects classes as often as in the data; 1 expects all equally often
    notes: list[str] = field(default_factory=list)
    start: Start | None = None
    reads_people: ClassVar[bool] = False  # whether it takes whole names apart

    @property
    def labels(self) -> list[str]:
        """The classes as text, which is how data sets and pages hold them."""
        return [str(label) for label in self.classes]

    @property
    def histories(self) -> list[History]:
        return [member.history for member in self.members]

    def with_evenness(self, evenness: float) -> Self:
        evenness = checked("evenness", evenness)
        card = replace(self.card, settings={**self.card.settings, "evenness": evenness})
        return replace(self, card=card, evenness=evenness)

    def without_start(self) -> Self:
        """Its own networks, calibrated as if they were all that it had."""
        if not self.start:
            return self
        pairs = zip(self.members, self.start.alone, strict=True)
        card = replace(self.card, settings={**self.card.settings, "start": "scratch"})
        members = [replace(member, weight=weight) for member, weight in pairs]
        return replace(self, card=card, members=members, start=None)

    @property
    def trained_evenness(self) -> float:
        return float(self.members[0].network.settings.balance != "none")

    @property
    def reads_words(self) -> bool:
        return all(m.featurizer.alphabet.by_word or m.featurizer.words for m in self.members)

    @property
    def prior(self) -> NDArray[np.float64]:
        """How often it expects each class."""
        shares = np.array(self.class_shares) ** (1 - self.evenness)
        return shares / shares.sum()

    def seen(self, texts: Sequence[str]) -> NDArray[np.bool_]:
        """Whether each text, in any spelling, was a training row."""
        return self.familiarity.seen(texts)

    def met(self, texts: Sequence[str]) -> NDArray[np.bool_] | None:
        """Whether its start had met each text, if it has one and that is known."""
        return self.start.encoder.met(texts) if self.start else None

    def prior_shift(self, start: float, end: float) -> Probabilities:
        """What to add to log-probabilities to go from one evenness to another."""
        return ((start - end) * np.log(self.class_shares)).astype(np.float32)

    def probabilities(self, texts: Sequence[str]) -> Probabilities:
        return self._by_chunk(lambda chunk: self._answer(chunk)[0], texts, len(self.classes))

    def answers(self, texts: Sequence[str]) -> tuple[Probabilities, dict[int, str]]:
        """The probabilities, and by position why a text should get no answer."""
        probabilities = np.empty((len(texts), len(self.classes)), np.float32)
        refusals, _ = self._answer_all(
            texts, lambda rows, found: np.copyto(probabilities[rows], found.numpy())
        )
        return probabilities, refusals

    def representation(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """(texts, width): what the members' last layers see, each scaled to length one."""

        def represent(chunk: Sequence[str]) -> Tensor:
            parts = [
                infer(m.network, m.featurizer.encode(chunk), m.network.represent)
                for m in self.members
            ]
            parts += [self.start.encoder.features(chunk)] if self.start else []
            return torch.cat([torch.nn.functional.normalize(part) for part in parts], dim=1)

        return self._by_chunk(represent, texts, 0)

    def top(self, texts: Sequence[str], k: int) -> Top:
        k = min(k, len(self.classes))
        classes, probabilities = (
            np.empty((len(texts), k), np.int64),
            np.empty((len(texts), k), np.float32),
        )

        def rank(rows: slice, everything: Tensor) -> None:
            probabilities[rows], classes[rows] = _best(everything, k)

        return Top(classes, probabilities, *self._answer_all(texts, rank))

    def _answer_all(
        self, texts: Sequence[str], take: Callable[[slice, Tensor], object]
    ) -> tuple[dict[int, str], list[int]]:
        """Hands each chunk's probabilities to `take`. Returns the refusals and the doubtful rows."""
        refusals: dict[int, str] = {}
        doubtful: list[int] = []

        def answer(job: tuple[int, Sequence[str]]) -> None:
            start, chunk = job
            found = self._answer(chunk)
            take(slice(start, start + len(chunk)), found.probabilities)
            reasons = self._refusals(chunk, found.unknown)
            refusals.update((start + row, reason) for row, reason in reasons.items())
            doubtful.extend([start + row for row in found.doubtful])

        parts = self._chunks(texts)
        with torch_threads(1):
            side_by_side(
                answer, list(zip(accumulate(map(len, parts), initial=0), parts, strict=False))
            )
        return refusals, doubtful

    def _refusals(self, texts: Sequence[str], unknown: list[int]) -> dict[int, str]:
        return dict.fromkeys(unknown, NO_KNOWN_WORDS) | self.familiarity.refusals(texts)

    def _answer(self, texts: Sequence[str]) -> Answered:
        scores = torch.from_numpy(self.prior_shift(self.trained_evenness, self.evenness))
        if self.start:
            scores = scores.add(self.start.scores(texts), alpha=self.start.weight)
        needs_words = self.reads_words and not self.start
        known = np.full(len(texts), not needs_words)
        for member in self.members:
            encoded = member.featurizer.encode(texts)
            scores = scores.add(infer(member.network, encoded), alpha=member.weight)
            if needs_words:
                is_known = np.flatnonzero(
                    encoded.ids.max(1) > member.featurizer.first_word + UNKNOWN
                )
                known |= np.diff(is_known.searchsorted(encoded.offsets)) > 0
        return Answered(scores.softmax(1), np.flatnonzero(~known).tolist(), [])

    def _chunks(self, texts: Sequence[str]) -> list[Sequence[str]]:
        return list(chunks(texts))

    def _by_chunk(
        self, work: Callable[[Sequence[str]], Tensor], texts: Sequence[str], width: int
    ) -> NDArray[np.float32]:
        with torch_threads(1):
            parts = side_by_side(work, self._chunks(texts))
        return torch.cat(parts).numpy() if parts else np.empty((0, width), np.float32)


def _best(everything: Tensor, k: int) -> tuple[Probabilities, NDArray[np.int64]]:
    """Spoils `everything`. Among many classes, a few passes for the largest beat a partial sort."""
    if 10 * k > everything.shape[1]:
        probabilities, classes = everything.topk(k)
        return probabilities.numpy(), classes.numpy()
    left, rows = everything.numpy(), np.arange(len(everything))
    found = np.empty((len(left), k), np.float32), np.empty((len(left), k), np.int64)
    for place in range(k):
        best = found[1][:, place] = left.argmax(1)
        found[0][:, place], left[rows, best] = left[rows, best], -1
    return found
