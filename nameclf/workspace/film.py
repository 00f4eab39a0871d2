"""A run's film: a header, then a frame per line, each from the weights as they stood at its step.

Its size does not grow with the data: the frames, the classes and the names in them are all capped.
"""

import json
import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nameclf.charts.style import class_colours
from nameclf.errors import NameclfError
from nameclf.model.history import Epoch
from nameclf.wording import shortened
from nameclf.workspace.runs import FRAMES, REPLAY, Run
from nameclf.workspace.watching import Answer, lines_of

MOST_FRAMES = 300
MOST_CLASSES = 20  # in the matrix: the largest
_CHOSEN, _NEWS, _LONGEST = 4, 3, 60

Frame = dict[str, Any]
Numbers = NDArray[np.integer]


def best_three(probabilities: NDArray[np.floating]) -> list[Answer]:
    best = np.argsort(-probabilities, axis=1, kind="stable")[:, :3]
    chances = np.take_along_axis(probabilities, best, 1).astype(float).round(3)
    return [
        list(zip(*row, strict=True)) for row in zip(best.tolist(), chances.tolist(), strict=True)
    ]


class Camera:
    """Turns answers to the validation rows into frames. Without their texts, only into matrices."""

    def __init__(self, labels: list[str], truth: Numbers, texts: Sequence[str] = ()) -> None:
        self._labels, self._truth, self._texts = labels, truth.astype(np.intp), texts
        self._sizes = np.bincount(self._truth, minlength=len(labels))
        largest = np.argsort(-self._sizes, kind="stable")[
            : min(MOST_CLASSES, np.count_nonzero(self._sizes))
        ]
        by_region = list(class_colours(labels))
        self._shown = sorted(largest.tolist(), key=lambda number: by_region.index(labels[number]))
        self._chosen = _well_chosen(texts, self._truth, largest) if texts else []
        self._right: NDArray[np.bool_] | None = None

    def header(self, steps_per_epoch: int, planned: int, offset: float) -> Frame:
        """`offset` is the epochs that the network had had before step 0."""
        more = {"steps_per_epoch": steps_per_epoch, "planned": planned, "offset": offset}
        names = [
            (shortened(self._texts[row], _LONGEST), int(self._truth[row])) for row in self._chosen
        ]
        sizes = self._sizes[self._shown].tolist()
        return {"labels": self._labels, "shown": self._shown, "sizes": sizes, "names": names} | more

    def frame(self, guesses: Numbers) -> Frame:
        size = len(self._shown)
        places = np.full(len(self._labels), size)
        places[self._shown] = range(size)
        cells = np.bincount(
            places[self._truth] * (size + 1) + places[guesses], minlength=(size + 1) ** 2
        )
        frame: Frame = {"matrix": cells.reshape(size + 1, -1)[:size, :size].ravel().tolist()}
        before, self._right = self._right, guesses == self._truth
        if before is not None and self._texts:
            frame["learned"] = self._news(self._right & ~before)
            frame["forgotten"] = self._news(before & ~self._right)
        return frame

    def answers(self, probabilities: NDArray[np.floating]) -> list[Answer]:
        return best_three(probabilities[self._chosen])

    def _news(self, changed: NDArray[np.bool_]) -> tuple[int, list[str]]:
        rows = np.flatnonzero(changed)
        some = dict.fromkeys(
            self._texts[row] for row in rows[:: max(1, len(rows) // _NEWS)].tolist()
        )
        return len(rows), [shortened(text, 30) for text in some][:_NEWS]


def _well_chosen(texts: Sequence[str], truth: Numbers, largest: Numbers) -> list[int]:
    """From classes large to small, a row each with an ending that is common in it. Never by outcome."""
    chosen = []
    for place in np.unique(
        np.linspace(0, 0.7 * (len(largest) - 1) + 0.3, _CHOSEN).round().astype(int)
    ):
        rows = np.flatnonzero(truth == largest[place])[:500]
        own = pd.Series([texts[row] for row in rows.tolist()], rows).drop_duplicates()
        endings, lengths = own.str[-3:].str.lower(), own.str.len()
        order = np.lexsort(
            ((lengths - lengths.median()).abs(), -endings.map(endings.value_counts()))
        )
        chosen.append(int(own.index[order[0]]))
    return chosen


def scores_of(epoch: Epoch) -> Frame | None:
    """None for a network that has diverged, as JSON has no such numbers."""
    values = {name: round(value, 4) for name, value in asdict(epoch).items() if value is not None}
    return values if all(map(math.isfinite, values.values())) else None


def append(run: Run, line: Frame) -> None:
    """A run is worth more than its film, so a full disk is left for the model to report."""
    with suppress(OSError), (run.folder / FRAMES).open("a", encoding="utf-8") as file:
        print(json.dumps(line, separators=(",", ":")), file=file)


def read(run: Run, start: int = 0) -> list[Frame]:
    """From that line on; the header is line 0."""
    if run.state != "done" or (run.folder / FRAMES).exists():
        return lines_of(run.folder / FRAMES, start)
    return _from_epochs(run)[start:]


def _from_epochs(run: Run) -> list[Frame]:
    """What a run without a film has: its curves and, unless it came as a file, a matrix per epoch."""
    model = run.model()
    history, truth, guesses = model.histories[0], np.zeros(0, int), []
    with suppress(OSError, ValueError, EOFError, NameclfError):
        truth, *guesses = np.load(run.folder / REPLAY, allow_pickle=False)
    camera = Camera(model.labels, truth)
    lines = [camera.header(history.steps_per_epoch, history.planned_steps, history.earlier_epochs)]
    for number in np.unique(
        np.linspace(0, len(history.epochs) - 1, MOST_FRAMES).astype(int)
    ).tolist():
        if frame := scores_of(history.epochs[number]):
            lines.append(frame | (camera.frame(guesses[number]) if number < len(guesses) else {}))
    return lines
