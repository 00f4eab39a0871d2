"""Numbers and lists, as messages put them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    pass


def listed(names: Sequence[str], most: int = 8) -> str:
    """Names from a file, fit for a one-line message."""
    shown = ", ".join(f'"{" ".join(name.split())[:60]}"' for name in names[:most])
    return shown + (f" and {len(names) - most:,} more" if len(names) > most else "")


def counted(number: int | np.integer, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "es" if noun.endswith("ss") else "s")


def percent(share: float) -> str:
    """Never rounds a doubt up to certainty, or a chance down to none."""
    return ">99%" if share >= 0.995 else "<1%" if share < 0.005 else f"{share:.0%}"


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def duration(seconds: float) -> str:
    if seconds < 9.95 and not isinstance(seconds, int):
        return f"{seconds:.2f} s" if seconds < 1 else f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"
