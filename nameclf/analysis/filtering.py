"""A choice of rows by text, class, confidence and any other column."""

from dataclasses import dataclass

import numpy as np

from nameclf.analysis.predictions import Mask, Predictions
from nameclf.text.spelling import normalize
from nameclf.wording import listed


@dataclass(frozen=True)
class Filter:
    text: str = ""  # that the row's holds, in any case or accents
    classes: tuple[str, ...] = ()  # of which its true label is one
    confidence: tuple[int, int] = (0, 100)  # percent
    column: str = ""
    values: tuple[str, ...] = ()  # of which that column's is one

    def parts(self, p: Predictions) -> dict[str, Mask]:
        """Each condition that these answers allow, in words, with the rows that meet it."""
        found: dict[str, Mask] = {}
        if sought := self.text.strip() and normalize([self.text])[0]:
            holds = p.data.forms.str.contains(sought, regex=False)
            found[f"the text holds {listed([self.text])}"] = holds.to_numpy(bool)
        if self.classes:
            found[f"the label is {listed(self.classes, 4)}"] = (
                p.data.rows["label"].isin(self.classes).to_numpy()
            )
        if self.confidence != (0, 100) and p.has_confidence:
            (low, high), percent = self.confidence, np.round(100 * p.confidence, 3)
            found[f"confidence is {low}% to {high}%"] = (low <= percent) & (percent <= high)
        if self.values and self.column in p.data.extras:
            is_one = p.data.extras[self.column].isin(self.values).to_numpy()
            found[f"{self.column} is {listed(self.values, 4)}"] = is_one
        return found
