"""Why one class is taken for another, in words."""

from collections.abc import Mapping

import pandas as pd

from nameclf.analysis.kinds import BOTH_LABELS, CONFIDENT_MISTAKE, FEW_EXAMPLES, NEAR_MISS
from nameclf.wording import counted


def causes(
    true: str,
    predicted: str,
    kinds: pd.Series,
    telltales: pd.DataFrame,
    sizes: Mapping[str, int] | None,
) -> list[str]:
    """`kinds` are those of the cell's rows, and `sizes` the training rows of each class, if known."""
    counts, said = kinds.value_counts(), []
    if both := counts.get(BOTH_LABELS):
        said.append(f"The data also labels {both:,} of these {predicted}, so no model could know.")
    if sizes is None:
        said += [
            f"{token.in_cell:.0%} of them have {_in_words(token.token)}, against {token.in_correct:.0%} "
            f"of the {true} rows that it got right."
            for token in telltales[telltales["sure"]].head(1).itertuples()
        ]
    else:
        said += _from_training(true, predicted, len(kinds), telltales, sizes)
    if sure := counts.get(CONFIDENT_MISTAKE):
        said.append(f"Confident mistakes, whose labels are worth a check: {sure:,}.")
    if near := counts.get(NEAR_MISS):
        rest = "Of the rest, near" if counts.get(BOTH_LABELS) or sure else "Near"
        said.append(f"{rest} misses, with {true} in the top three: {near:,}.")
    if said or sizes is None:
        return said or ["Nothing in these rows' spelling sets them apart by more than chance."]
    return [f"The model was not sure of these, and {true} was not among its best guesses."]


def _from_training(
    true: str, predicted: str, rows: int, telltales: pd.DataFrame, sizes: Mapping[str, int]
) -> list[str]:
    own, other, said = sizes.get(true, 0), sizes.get(predicted, 0), []
    if other >= 2 * own:
        said.append(
            f"Training had {counted(other, f'{predicted} row')} to {own:,} {true}, so close calls go to {predicted}."
        )
    elif own < FEW_EXAMPLES:
        said.append(f"Training had only {counted(own, f'{true} row')} to learn from.")
    # Commoner in the other class as a share of its rows, not merely because that class is larger.
    typical = telltales["train_predicted"] * own > 1.5 * telltales["train_true"] * other
    is_common = telltales["in_cell"] >= max(0.2, 3 / max(rows, 1))
    for token in (
        telltales[typical & is_common & (telltales["train_predicted"] >= 5)].head(1).itertuples()
    ):
        said.append(
            f"{token.in_cell:.0%} of them have {_in_words(token.token)}, which training saw in "
            f"{token.train_predicted:,} {predicted} rows and {token.train_true:,} {true}."
        )
    return said


def _in_words(token: str) -> str:
    if token.endswith("$") and not token.startswith("^"):
        return f"the ending “{token[:-1]}”"
    if token.startswith("^") and not token.endswith("$"):
        return f"the beginning “{token[1:]}”"
    return f"“{token.strip('^$')}”"
