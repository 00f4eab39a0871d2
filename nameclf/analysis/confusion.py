"""Which classes are taken for which."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from nameclf.analysis.predictions import Predictions


@dataclass(frozen=True, eq=False)
class Confusion:
    labels: list[str]
    counts: NDArray[np.intp]  # (true, predicted)

    @classmethod
    def of(cls, labels: list[str], truth: NDArray[np.integer], guess: NDArray[np.integer]) -> Self:
        cells = truth.astype(np.intp) * len(labels) + guess
        return cls(labels, np.bincount(cells, minlength=len(labels) ** 2).reshape(len(labels), -1))

    @cached_property
    def shares(self) -> NDArray[np.float64]:
        """Of each true class's rows."""
        return self.counts / np.maximum(self.counts.sum(1, keepdims=True), 1)

    def only(self, labels: list[str]) -> Self:
        places = pd.Index(self.labels).get_indexer(labels)
        return type(self)(labels, self.counts[np.ix_(places, places)])

    def clustered(self) -> Self:
        """Classes that are confused sit together. Those that never occur are left out."""
        used = self.ordered([])
        if len(used.labels) < 3:
            return used
        return used.only([used.labels[i] for i in hierarchy.leaves_list(used.tree())])

    def tree(self) -> NDArray[np.float64]:
        """SciPy's linkage, in which the classes that are most confused join first."""
        distance = squareform(1 - np.sqrt((self.shares + self.shares.T) / 2), checks=False)
        return hierarchy.linkage(distance, "average", optimal_ordering=len(self.labels) <= 300)

    def ordered(self, order: list[str]) -> Self:
        """The classes that occur, in that order, and those that it lacks last."""
        places = {label: place for place, label in enumerate(order)}
        used = [self.labels[i] for i in np.flatnonzero(self.counts.sum(0) + self.counts.sum(1))]
        return self.only(sorted(used, key=lambda label: places.get(label, len(order))))

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """Each kind of mistake, commonest first: `true`, `predicted`, `rows`, `share` of the true."""
        true, predicted = np.nonzero(self.counts * (1 - np.eye(len(self.labels), dtype=int)))
        labels = np.array(self.labels, object)
        pairs = pd.DataFrame(
            {
                "true": labels[true],
                "predicted": labels[predicted],
                "rows": self.counts[true, predicted],
                "share": self.shares[true, predicted],
            }
        )
        return pairs.sort_values(["rows", "share"], ascending=False, ignore_index=True)

    def around(self, label: str, size: int) -> list[str]:
        """A class and those most confused with it, in the matrix's order."""
        place = self.labels.index(label)
        traffic = (self.counts[place] + self.counts[:, place]).astype(float)
        traffic[place] = np.inf
        return [self.labels[i] for i in np.sort(np.argsort(-traffic, kind="stable")[:size])]

    def largest(self, size: int) -> list[str]:
        return [
            self.labels[i] for i in np.sort(np.argsort(-self.counts.sum(1), kind="stable")[:size])
        ]


def confusion(p: Predictions) -> Confusion:
    return Confusion.of(p.classes, p.truth, p.guess)
