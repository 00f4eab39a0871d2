"""The ways to read a name: given names then surnames, the reverse, or either alone."""

import math
from collections.abc import Iterator
from functools import reduce

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from nameclf.model.people.evidence import Evidence
from nameclf.model.people.knowledge import Knowledge
from nameclf.text.words import EITHER, GIVEN, MOST_WORDS, SURNAME, Words

_ALONE = {SURNAME: 0.35, GIVEN: 0.03}  # how often people type just that part, beside 1 for both
_AGAINST_THE_WRITING = (
    1e-4  # for a word read against a comma or capitals, or parted from its hyphen or particle
)
_AT_ONCE = 512  # names, so that their likelihoods stay in the cache

Rows = NDArray[np.intp]


class Readings:
    def __init__(self, knowledge: Knowledge) -> None:
        tuning = knowledge.tuning
        self._sharpness = (tuning.sharpness_1, tuning.sharpness_2, tuning.sharpness_3)
        self._lengths = knowledge.lengths
        usual = knowledge.surname_first
        self._surname_first = usual + tuning.other_order * (1 - 2 * usual)
        sizes = range(1, MOST_WORDS + 1)
        self._roles = {size: _readings_of(size) for size in sizes}  # (readings, size)
        self._chances = {
            (size, is_marked): torch.tensor(
                np.array([self._chance(roles, is_marked) for roles in self._roles[size]])
            )
            for size in sizes
            for is_marked in (False, True)
        }  # (readings, origins)

    def origins(self, words: Words, evidence: Evidence, prior: Tensor) -> Tensor:
        """(names, origins)"""
        probabilities = torch.empty(len(words), len(prior))
        probabilities.numpy()[np.diff(words.offsets) == 0] = prior.numpy()
        for rows, places, terms in self._terms(words, evidence):
            total = reduce(Tensor.add_, terms)
            probabilities.numpy()[rows] = self._posterior(total, places.shape[1], prior).numpy()
        return probabilities

    def of_part(
        self, evidence: Evidence, which: NDArray[np.int32], role: int, prior: Tensor
    ) -> Tensor:
        likelihood = evidence.of(which, role).double().prod(0, keepdim=True)
        return self._posterior(likelihood, len(which), prior)[0]

    def best(
        self, words: Words, evidence: Evidence, prior: Tensor, may_lack_surname: bool = False
    ) -> NDArray[np.int8]:
        """Each word's role in its name's likeliest reading."""
        found = np.empty(len(words.which), np.int8)
        for _, places, terms in self._terms(words, evidence):
            roles = self._roles[places.shape[1]]
            masses = np.stack([(term @ prior.to(term.dtype)).numpy() for term in terms], axis=1)
            if not may_lack_surname:
                masses[:, (roles == GIVEN).all(1)] = -1
            found[places] = roles[masses.argmax(1)]
        return found

    def _posterior(self, likelihoods: Tensor, size: int, prior: Tensor) -> Tensor:
        scores = likelihoods.add_(torch.finfo(likelihoods.dtype).tiny).log_().float()
        sharpness = self._sharpness[min(size, 3) - 1]
        return torch.add(prior.log(), scores, alpha=sharpness).softmax(1)

    def _terms(
        self, words: Words, evidence: Evidence
    ) -> Iterator[tuple[Rows, Rows, Iterator[Tensor]]]:
        """For each set of names of one shape: their rows, their words, and each reading's likelihoods."""
        sizes = np.diff(words.offsets)
        marks = np.diff(np.flatnonzero(words.marked != EITHER).searchsorted(words.offsets))
        shapes = 2 * sizes + (marks > 0)
        for shape in np.unique(shapes[sizes > 0]).tolist():
            alike = np.flatnonzero(shapes == shape)
            for rows in np.split(alike, range(_AT_ONCE, len(alike), _AT_ONCE)):
                places = words.offsets[rows, None] + np.arange(shape // 2)
                yield rows, places, self._likelihoods(words, evidence, places, bool(shape % 2))

    def _likelihoods(
        self, words: Words, evidence: Evidence, places: Rows, is_marked: bool
    ) -> Iterator[Tensor]:
        size = places.shape[1]
        exact = torch.float64 if size > 3 else torch.float32  # the products are tiny
        said = [
            [evidence.of(which, role).to(exact) for role in (SURNAME, GIVEN)]
            for which in words.which[places.T]
        ]
        readings = self._roles[size][:, None]
        against = np.zeros((len(readings), len(places)), int)
        if is_marked:
            against += (words.marked[places] == 1 - readings).sum(2)
        for place in range(1, size):
            against += words.bound[places[:, place]] & (
                readings[..., place] != readings[..., place - 1]
            )
        for roles, chances, breaches in zip(
            self._roles[size].tolist(), self._chances[size, is_marked], against, strict=True
        ):
            term = said[0][roles[0]] * chances
            for place in range(1, size):
                term *= said[place][roles[place]]
            if len(rows := np.flatnonzero(breaches)):
                term.numpy()[rows] *= _AGAINST_THE_WRITING ** breaches[rows, None]
            yield term

    def _chance(self, roles: NDArray[np.int8], is_marked: bool) -> NDArray[np.float32]:
        """Per origin. A name whose writing marks its parts has a form's order, not its origin's."""
        counts = {role: int((roles == role).sum()) for role in set(roles.tolist())}
        lengths = math.prod(self._lengths[role, min(n, 4) - 1] for role, n in counts.items())
        chance = np.full_like(self._surname_first, lengths)
        if len(counts) == 1:
            return chance * _ALONE[roles[0]]
        if is_marked:
            return chance / 2
        return chance * (self._surname_first if roles[0] == SURNAME else 1 - self._surname_first)


def _readings_of(size: int) -> NDArray[np.int8]:
    return np.array(
        [
            [first] * cut + [1 - first] * (size - cut)
            for first in (GIVEN, SURNAME)
            for cut in range(size)
        ],
        np.int8,
    )
