"""Whether texts are names or sentences."""

from collections.abc import Sequence


def usual_words(texts: Sequence[str], most: int) -> int:
    """How many words, up to `most`, more than half of the texts have."""
    sample = texts[:: max(1, len(texts) // 500)]
    counts = sorted(min(most, len(text.split(maxsplit=most))) for text in sample)
    return counts[(len(counts) - 1) // 2] if counts else 0


def is_prose(texts: Sequence[str]) -> bool:
    """Whether these are sentences or documents rather than names, which seldom reach four words."""
    return usual_words(texts, 4) == 4
