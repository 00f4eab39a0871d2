"""What a preset is, and what it may know about the data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

from nameclf.text.prose import is_prose, usual_words

Values = dict[str, Any]

_LONG = 40  # words


@dataclass(frozen=True)
class Shape:
    """All that a preset may know about the data."""

    rows: int
    classes: int
    is_prose: bool
    is_full_names: bool  # of several words each
    is_short: bool | None = None  # a few sentences at most; None in a record that does not say
    is_world: bool = False  # the built-in model's own data

    @classmethod
    def of(cls, texts: Sequence[str], classes: int, is_world: bool = False) -> Self:
        words = usual_words(texts, _LONG)
        return cls(len(texts), classes, is_prose(texts), words > 1, words < _LONG, is_world)


@dataclass(frozen=True)
class Preset:
    title: str
    about: str  # two sentences: what it is, and what it can't see
    members: Callable[[Shape], list[Values]]
