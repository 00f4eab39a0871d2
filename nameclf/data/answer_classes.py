"""The classes that another model's answers name, matched with the true labels."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nameclf.data import limits
from nameclf.data.answer_columns import class_key, classes_of
from nameclf.errors import DataError
from nameclf.wording import listed

_WRAPPING = " \n.,;*`\"'[]()"  # as a language model or a printed list leaves it
_OPPOSITES = ("0", "1"), ("-1", "1"), ("no", "yes"), ("negative", "positive"), ("neg", "pos")


class Classes:
    """The true labels, and then whatever else is predicted."""

    def __init__(self, labels: list[str]) -> None:
        self.names = labels
        self._exact = {label: place for place, label in enumerate(labels)}
        self.numbers = {class_key(label): place for place, label in enumerate(labels)}

    def number(self, name: str) -> int:
        if (place := self._exact.get(name)) is not None:
            return place
        if (key := class_key(name)) not in self.numbers:
            key = class_key(name.strip(_WRAPPING)) or key
        if key and key not in self.numbers:
            self.numbers[key] = len(self.names)
            self.names.append(" ".join(name.split()).removeprefix("__label__"))
            limits.CLASSES.check(len(self.names), "The list of true and predicted labels")
        return self.numbers.get(key, -1)

    def of(self, cells: pd.Series) -> NDArray[np.int16]:
        codes, distinct = pd.factorize(cells)
        return np.array([*map(self.number, distinct), -1], np.int16)[codes]

    def check(self, given: set[int], what: str) -> list[str]:
        """Refuses classes written unlike the true labels, and tells of those that may be."""
        true = list(self._exact)
        strangers = [self.names[place] for place in sorted(given) if place >= len(true)]
        missed = [label for place, label in enumerate(true) if place not in given]
        if missed == true:
            raise DataError(
                f"No {what} is one of the true labels: {listed(strangers, 3) or 'blanks'} "
                f"against {listed(true, 3)}. Write both in the same way."
            )
        if not (strangers and missed):
            return []
        ours, theirs = map(_whole_numbers, (true, [self.names[place] for place in given]))
        if theirs and any({n + shift for n in theirs} <= ours for shift in (1, -1)):
            raise DataError(
                f"The true labels run from {min(ours)} to {max(ours)}, and the model's classes "
                f"from {min(theirs)} to {max(theirs)}. Count both from the same number."
            )
        return [
            f"No {what} is {listed(missed, 3)}, and no true label is {listed(strangers, 3)}. "
            "If these mean the same, write them in the same way."
        ]

    def positive(self, header: str) -> int:
        """Of two classes, the one whose probability a lone column holds."""
        keys = set(self.numbers)
        named = class_key(classes_of([header], keys)[header])
        usual = next((yes for no, yes in _OPPOSITES if keys == {no, yes}), None)
        if len(self.names) != 2 or not (key := named if named in keys else usual):
            raise DataError(
                f"{listed([header])} holds scores, and nothing says which class they are for. Choose "
                "the prediction column or, with two classes, put the class's name in that header."
            )
        return self.numbers[key]


def _whole_numbers(labels: list[str]) -> set[int]:
    keys = list(map(class_key, labels))
    return (
        set(map(int, keys))
        if all(k.removeprefix("-").isdecimal() and len(k) < 9 for k in keys)
        else set()
    )
