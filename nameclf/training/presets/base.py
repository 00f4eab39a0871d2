"""What a preset is, and what it may know about the data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

from nameclf.text.prose import is_prose, usual_words

Values = dict[str, Any]


@dataclass(frozen=True)
class Shape:
    """All that a preset may know about the data."""

    rows: int
    classes: int
    is_prose: bool
    is_full_names: bool  # of several words each

    @classmethod
    def of(cls, texts: Sequence[str], classes: int) -> Self:
        return cls(len(texts), classes, is_prose(texts), usual_words(texts, 2) == 2)


@dataclass(frozen=True)
class Preset:
    title: str
    about: str  # two sentences: what it is, and what it can't see
    members: Callable[[Shape], list[Values]]
