"""From a cell to the text that is classified."""

import unicodedata

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nameclf.data import limits
from nameclf.errors import SettingError
from nameclf.text.surnames import SURNAME_POSITIONS, surnames_at

_INVISIBLE = "\u200b\u200e\u200f\u2060\ufeff"
SPACES = "".join(filter(str.isspace, map(chr, range(0x3001)))) + _INVISIBLE


def clean_texts(cells: pd.Series, lines: NDArray[np.int64], surname: str | None) -> pd.Series:
    """Trimmed and in one Unicode form; the surname alone, if `surname` says where it stands."""
    if surname is not None and surname not in SURNAME_POSITIONS:
        raise SettingError(f"The surname's position must be one of {', '.join(SURNAME_POSITIONS)}.")
    if len(cells):
        lengths = cells.str.len().to_numpy()
        limits.TEXT.check(lengths.max(), f"The text on line {lines[lengths.argmax()]:,}")
    texts = cells.str.strip(SPACES)
    odd = texts.str.contains("[^\x00-\u02ff]") | texts.str.endswith((",", ";"))
    if odd.any():  # text of plain Latin letters is in that form already
        texts[odd] = [_tidy(text) for text in texts[odd].tolist()]
    return pd.Series(_surnames(texts.tolist(), surname), texts.index, "str") if surname else texts


def _surnames(names: list[str], position: str) -> list[str]:
    if position != "auto":
        return surnames_at(position, names)
    from nameclf.workspace.builtin import people_model

    return people_model().surnames(names)


def _tidy(text: str) -> str:
    """A separator left after a name goes; a sentence keeps its punctuation."""
    if text.endswith((",", ";")) and len(text.split(maxsplit=4)) < 4:
        text = text.rstrip(",; ")
    return unicodedata.normalize("NFC", text)
