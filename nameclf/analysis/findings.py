"""The few things that matter most about a model's mistakes, each with its evidence and a remedy."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from nameclf.analysis.confusion import confusion
from nameclf.analysis.predictions import Mask, Predictions
from nameclf.analysis.scores import Scores, per_class
from nameclf.analysis.slices import Slice
from nameclf.wording import counted, listed

_MOST = 5
_SURE_ENOUGH = 0.9
_FEWEST = 3  # rows; fewer are anecdotes


@dataclass(frozen=True)
class Finding:
    claim: str
    evidence: str
    remedy: str
    rows: float  # about how many it costs, by which findings are ranked


def doubted_labels(p: Predictions) -> Mask:
    """Mistakes made as surely as the model usually is when it gives that class rightly.

    The idea of a threshold per class is Northcutt, Jiang and Chuang's confident learning.
    """
    right = np.bincount(p.guess[p.correct], minlength=len(p.classes))
    total = np.bincount(p.guess[p.correct], p.confidence[p.correct], len(p.classes))
    usual = np.where(right > 0, np.minimum(total / np.maximum(right, 1), _SURE_ENOUGH), np.inf)
    return ~p.correct & (p.confidence >= usual[p.guess])


def findings(p: Predictions, scores: Scores, slices: list[Slice]) -> list[Finding]:
    found = [*_overall(p, scores), *_of_classes(p), *map(_of_slice, slices[:2])]
    return sorted((each for each in found if each.rows >= _FEWEST), key=lambda each: -each.rows)[
        :_MOST
    ]


def _overall(p: Predictions, scores: Scores) -> Iterator[Finding]:
    accuracy, unseen = scores.accuracy, scores.unseen_accuracy
    if accuracy.low <= scores.baseline < 1:
        yield Finding(
            "It is not clearly better than always giving the commonest class.",
            f"It is right on {accuracy.value:.1%} of {len(p):,} rows ({accuracy.low:.1%} to {accuracy.high:.1%}), "
            f"and that rule on {scores.baseline:.1%}.",
            "Score it on more rows, and check that labels and predictions are in step.",
            len(p),
        )
    if unseen and unseen.high < accuracy.value:
        yield Finding(
            "Its score leans on texts that it trained on.",
            f"It is right on {accuracy.value:.1%} of all rows, but {unseen.value:.1%} of the unseen ones.",
            "Expect the lower figure on new data, and split so that no text is on both sides.",
            (accuracy.value - unseen.value) * len(p),
        )
    if not p.has_confidence:
        return
    gap = float(p.confidence.mean()) - accuracy.value
    if abs(gap) > max(0.05, (accuracy.high - accuracy.low) / 2):
        yield Finding(
            f"It is {'surer' if gap > 0 else 'less sure'} than it should be.",
            f"Its mean confidence is {p.confidence.mean():.0%}, and it is right on {accuracy.value:.0%}.",
            "Calibrate it on held-out rows before acting on its probabilities.",
            abs(gap) * len(p),
        )
    doubted = doubted_labels(p)
    yield Finding(
        "Some labels may be wrong.",
        f"On {counted(doubted.sum(), 'row')} it gives another label as surely as when it is right, "
        f"such as {listed(p.table(doubted, 3)['text'].tolist())}.",
        "Read those rows first, and correct the labels that are wrong.",
        int(doubted.sum()),
    )


def _of_classes(p: Predictions) -> Iterator[Finding]:
    mistakes = int((~p.correct).sum())
    for true, predicted, rows, share in confusion(p).pairs.head(1).itertuples(index=False):
        yield Finding(
            f"Its commonest mistake is to take {listed([true])} for {listed([predicted])}.",
            f"That is {share:.0%} of the {true} rows, and {rows:,} of its {mistakes:,} mistakes.",
            "Add rows that tell the two apart or, if nobody could, merge them.",
            rows,
        )
    classes = per_class(p)
    weak = classes[(classes["rows"] >= 10) & (classes["recall"] < min(0.5, p.correct.mean() - 0.2))]
    if len(weak := weak.sort_values("recall")):
        missed = round((weak["rows"] * (1 - weak["recall"])).sum())
        yield Finding(
            f"It misses most of {listed(weak['label'].tolist(), 4)}.",
            f"It gets {missed:,} of those {weak['rows'].sum():,} rows wrong, "
            f"and is right on {p.correct.mean():.0%} overall.",
            "Give those classes more training rows, or more weight.",
            missed,
        )


def _of_slice(found: Slice) -> Finding:
    return Finding(
        f"It is weak on one group of rows: {found.title}.",
        f"It gets {found.errors:,} of those {found.names:,} wrong ({found.error_rate:.0%}), against "
        f"{found.error_rate_elsewhere:.0%} elsewhere, which is more than chance.",
        "Check how those rows were collected and labelled, then train on more like them.",
        found.errors - found.names * found.error_rate_elsewhere,
    )
