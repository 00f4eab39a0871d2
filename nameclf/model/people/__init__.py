"""A model of whole names: what each word says in each role, summed over the ways to read them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa
import torch
from numpy.typing import NDArray

from nameclf.features.familiarity import reason_for
from nameclf.model.blend import Answered, Model
from nameclf.model.people.doubt import doubts
from nameclf.model.people.evidence import Evidence, Sighting, sighted, weighed
from nameclf.model.people.knowledge import Knowledge
from nameclf.model.people.readings import Readings
from nameclf.text.spelling import chunks
from nameclf.text.words import SURNAME, Words, words_of
from nameclf.threads import side_by_side, torch_threads

_MOST_FADED = 0.9


@dataclass(frozen=True)
class Part:
    text: str
    is_surname: bool
    probabilities: NDArray[np.float32]  # of the origins, from this part alone


@dataclass(frozen=True)
class PeopleModel(Model):
    """Its one member tells single words apart: surnames by origin, given names by origin, others.

    `familiarity.names` holds the words that it has counts for.
    """

    knowledge: Knowledge = field(kw_only=True)
    reads_people = True

    def surnames(self, texts: Sequence[str]) -> list[str]:
        """Each name's surname, in its likeliest reading. A text without words stays as it is."""

        def take(chunk: Sequence[str]) -> list[str]:
            words, roles = self.roles(chunk)
            found = words.joined(roles == SURNAME).to_pylist()
            return [surname or text for surname, text in zip(found, chunk, strict=True)]

        with torch_threads(1):
            return [name for part in side_by_side(take, self._chunks(texts)) for name in part]

    def parts(self, text: str) -> list[Part]:
        """The surname and the given names, in the order in which they were read."""
        with torch_threads(1):
            words, roles = self.roles([text], may_lack_surname=True)
            evidence = self.evidence(words)
            parts = []
            for role in dict.fromkeys(roles.tolist()):
                own = roles == role
                chances = self._readings.of_part(evidence, words.which[own], role, self._prior)
                parts.append(Part(words.joined(own)[0].as_py(), role == SURNAME, chances.numpy()))
        return parts

    def roles(
        self, texts: Sequence[str], may_lack_surname: bool = False
    ) -> tuple[Words, NDArray[np.int8]]:
        words = words_of(texts)
        evidence = self.evidence(words)
        return words, self._readings.best(words, evidence, self._prior, may_lack_surname)

    def views(self, texts: Sequence[str]) -> tuple[torch.Tensor, torch.Tensor]:
        """Per name, its origins' chances before any doubt, and its words' hidden units summed."""
        words = words_of(texts)
        sighting = self.sighting(words.spellings)
        evidence = weighed(sighting, words.may_be_initials, self.knowledge.tuning, self._prior)
        hidden = torch.nn.functional.embedding_bag(
            torch.tensor(words.which, dtype=torch.int64),
            sighting.hidden,
            torch.tensor(words.offsets),
            mode="sum",
            include_last_offset=True,
        )
        return self._readings.origins(words, evidence, self._prior), hidden

    def seen(self, texts: Sequence[str], in_any_role: bool = False) -> NDArray[np.bool_]:
        """Whether it has counted every word of each name's surname as a surname."""

        def check(chunk: Sequence[str]) -> NDArray[np.bool_]:
            words, roles = self.roles(chunk)
            sighting = self.sighting(words.spellings)
            word, kind = np.divmod(sighting.counted, sighting.spelled.shape[1])
            counted = word if in_any_role else word[kind < len(self.classes)]
            is_new = (roles == SURNAME) & ~np.isin(words.which, counted)
            new = np.diff(np.flatnonzero(is_new).searchsorted(words.offsets))
            return (new == 0) & (np.diff(words.offsets) > 0)

        with torch_threads(1):
            return np.concatenate([np.zeros(0, bool), *side_by_side(check, self._chunks(texts))])

    def are_surnames(self, texts: Sequence[str]) -> NDArray[np.bool_]:
        """Whether each text reads as a surname and nothing else."""
        with torch_threads(1):
            words, roles = self.roles(texts, may_lack_surname=True)
            found = self._answer(texts)
        alone = np.diff(np.flatnonzero(roles != SURNAME).searchsorted(words.offsets)) == 0
        alone[found.unknown + found.doubtful] = False
        return alone

    def counts_as_surnames(self, fingerprints: NDArray[np.uint64]) -> NDArray[np.bool_]:
        """Whether each word is one that it has counted, and mostly as a surname."""
        known, places = self.knowledge, self.familiarity.places(fingerprints)
        signed = np.where(known.kinds < len(self.classes), known.chances, -known.chances)
        return (places >= 0) & (np.add.reduceat(signed, known.starts[:-1])[places] > 0)

    def sighting(self, spellings: pa.Array) -> Sighting:
        return sighted(spellings, self.members[0], self.familiarity, self.knowledge)

    def evidence(self, words: Words) -> Evidence:
        return weighed(
            self.sighting(words.spellings),
            words.may_be_initials,
            self.knowledge.tuning,
            self._prior,
        )

    @cached_property
    def _readings(self) -> Readings:
        return Readings(self.knowledge)

    @cached_property
    def _prior(self) -> torch.Tensor:
        return torch.from_numpy(self.prior).float()

    def _chunks(self, texts: Sequence[str]) -> list[Sequence[str]]:
        """Large ones, since each distinct word is worked out once per chunk."""
        return list(chunks(texts, 500_000))

    def _answer(self, texts: Sequence[str]) -> Answered:
        words = words_of(texts)
        evidence = self.evidence(words)
        probabilities = self._readings.origins(words, evidence, self._prior)
        doubt = doubts(words, evidence, self.knowledge.doubt)
        doubtful = np.flatnonzero(doubt > 0.5)
        # What is not a name has no origin, so its answer fades towards a blind one, in the same order.
        found = probabilities.numpy()
        found[doubtful] += (
            _MOST_FADED * doubt[doubtful, None] * (1 / len(self.classes) - found[doubtful])
        )
        known = np.flatnonzero(evidence.is_readable[words.which]).searchsorted(words.offsets)
        unknown = np.flatnonzero(np.diff(known) == 0)
        return Answered(probabilities, unknown.tolist(), doubtful.tolist())

    def _refusals(self, texts: Sequence[str], unknown: list[int]) -> dict[int, str]:
        return {row: reason_for(texts[row]) for row in unknown}
