"""Text that was once decoded wrongly, such as "MÃ¼ller". ftfy tells it from text that is sound."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

import ftfy
import pandas as pd

from nameclf.wording import counted, listed

type _Plan = tuple[tuple[str, str], ...]

_SUSPECT = "[^\x00-\x7f]{2}"  # a garbled letter is two or more characters beyond ASCII
_SAMPLE = 1_000
_WHOLE_TEXTS = ftfy.TextFixerConfig(decode_inconsistent_utf8=False, fix_c1_controls=False)


def _plan(text: str) -> _Plan:
    """The steps that undo a text's garbling; none if it is sound."""
    steps = ftfy.fix_encoding_and_explain(text, _WHOLE_TEXTS).explanation or []
    is_garbled = any(action == "decode" and name.startswith("utf-8") for action, name in steps)
    return tuple(steps) if is_garbled else ()


def _sampled_plans(texts: Sequence[str]) -> list[_Plan]:
    return [_plan(text[:300]) for text in texts[:: len(texts) // _SAMPLE + 1]]


def garbled_share(texts: Sequence[str]) -> float:
    plans = _sampled_plans(texts)
    return sum(map(bool, plans)) / max(1, len(plans))


def ungarbled(cells: pd.Series, encoding: str | None) -> tuple[pd.Series, list[str]]:
    """The cells put right, and notes that say so. `encoding` is the one that they were read in."""
    odd = cells[~cells.str.isascii()]
    notes = []
    if len(lost := odd[odd.str.contains("\ufffd", regex=False)]):
        notes.append(
            f"Letters were lost from {counted(len(lost), 'cell')} before the file was saved, "
            f"as in {listed([lost.iloc[0]])}."
        )
    suspects = odd[odd.str.contains(_SUSPECT)]
    repairs = _repairs(suspects.unique().tolist(), encoding)
    if not repairs:
        return cells, notes
    repaired = suspects.map(repairs).dropna()
    before, after = next(iter(repairs.items()))
    notes.append(
        f"Repaired garbled letters in {counted(len(repaired), 'cell')}: "
        f"{listed([before])} is {listed([after])}."
    )
    cells = cells.copy()
    cells[repaired.index] = repaired
    return cells, notes


def _repairs(texts: list[str], encoding: str | None) -> dict[str, str]:
    plans = _sampled_plans(texts)
    found = Counter(filter(None, plans))
    if not found:
        return {}
    # Latin-1 and Windows-1252 garble most letters alike, and ftfy names the first.
    usual = [plan for plan, _ in found.most_common()] + [_undoing("sloppy-windows-1252")]
    # Where rows of UTF-8 stand among those of an older encoding, the cause is known.
    known = [_undoing(encoding)] if encoding and not encoding.startswith("utf") else []
    # One name may be too short for ftfy to be sure of, but the rest of the column vouches for it.
    throughout = 2 * found.total() > len(plans)
    repairs = {}
    for text in texts:
        own = _plan(text)
        for plan in [*known, own] if own else [*known, *usual] * throughout:
            with suppress(UnicodeError):
                repairs[text] = ftfy.apply_plan(text, list(plan))
                break
    return repairs


def _undoing(encoding: str) -> _Plan:
    return ("encode", encoding), ("decode", "utf-8")
