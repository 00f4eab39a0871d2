"""Why a model answers as it does, found by asking it about altered spellings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import regex
from numpy.typing import NDArray

_HIDDEN_LETTER = "\U0010fffd"  # a private-use character, so unknown to every model
_MOST_PIECES = 200
_MOST_CHARACTERS = 5000
_LETTER = regex.compile(r"\X")
_WORD = regex.compile(r"\S+\s*|\s+")


class Answering(Protocol):
    """All that an explanation needs of a model."""

    @property
    def classes(self) -> list[Any]: ...
    @property
    def is_prose(self) -> bool: ...
    @property
    def reads_words(self) -> bool: ...
    def probabilities(self, texts: Sequence[str]) -> NDArray[np.float32]: ...


@dataclass(frozen=True)
class Explanation:
    """`evidence` is how far hiding each piece lowers the log-odds of the answer over its rival."""

    answer: Any
    rival: Any
    pieces: list[str]  # letters or words; of a long text, only the first
    evidence: list[float]


def _by_word(model: Answering) -> bool:
    return model.is_prose or model.reads_words


def pieces_of(model: Answering, text: str) -> list[str]:
    pattern = _WORD if _by_word(model) else _LETTER
    return pattern.findall(text.strip()[:_MOST_CHARACTERS])[:_MOST_PIECES]


def explain(model: Answering, text: str) -> Explanation:
    pieces = pieces_of(model, text)
    rest = text.strip()[len("".join(pieces)) : _MOST_CHARACTERS]
    mask = " " if _by_word(model) else _HIDDEN_LETTER
    # A space stays, since to hide it would spoil both of its neighbours.
    hidden = [
        "".join([*pieces[:i], piece if piece.isspace() else mask, *pieces[i + 1 :], rest])
        for i, piece in enumerate(pieces)
    ]
    whole, *variants = model.probabilities([text, "".join([*pieces, rest]), *hidden])
    answer, rival = np.argsort(-whole, kind="stable")[:2]
    logs = np.log(np.array(variants, np.float64) + 1e-30)
    odds = logs[:, answer] - logs[:, rival]
    return Explanation(
        model.classes[answer], model.classes[rival], pieces, (odds[0] - odds[1:]).tolist()
    )


def as_it_is_read(model: Answering, text: str) -> tuple[list[str], NDArray[np.float32]]:
    """The pieces, and the probabilities of the text cut off after each."""
    pieces = pieces_of(model, text)
    return pieces, model.probabilities(["".join(pieces[: i + 1]) for i in range(len(pieces))])


@dataclass(frozen=True)
class Flip:
    text: str
    edits: list[str]  # in words
    label: Any
    probability: float


def smallest_flip(model: Answering, text: str, alphabet: str, most_edits: int = 3) -> Flip | None:
    """The fewest edits that change the answer: exact for one edit, greedy beyond that.

    Names are edited a letter at a time, with letters of `alphabet`. Texts lose a word at a time.
    """
    answer = model.probabilities([text])[0].argmax()
    made: list[str] = []
    for _ in range(most_edits):
        pieces = pieces_of(model, text)
        rest = text.strip()[len("".join(pieces)) :]
        options = _edits(pieces, "" if _by_word(model) or len(pieces) > 40 else alphabet)
        if not options or len(text) > _MOST_CHARACTERS:
            return None
        probabilities = model.probabilities([edited + rest for edited in options])
        lead = np.delete(probabilities, answer, axis=1).max(1) - probabilities[:, answer]
        best = int(lead.argmax())
        edited, edit = list(options.items())[best]
        text, made = edited + rest, [*made, edit]
        if lead[best] > 0:
            winner = probabilities[best].argmax()
            return Flip(text, made, model.classes[winner], float(probabilities[best, winner]))
    return None


def _edits(pieces: list[str], alphabet: str) -> dict[str, str]:
    options = {}
    for i in range(len(pieces) + 1):
        before, here, after = (
            "".join(pieces[:i]),
            "".join(pieces[i : i + 1]),
            "".join(pieces[i + 1 :]),
        )
        for letter in alphabet:
            options[before + letter + here + after] = f"add “{letter}”"
            if here:
                new = letter.upper() if here.isupper() else letter
                options[before + new + after] = f"change “{here}” to “{new}”"
        if here and len(pieces) > 1:
            options[before + after] = f"remove “{here.strip() or here}”"
    options.pop("".join(pieces), None)
    return options
