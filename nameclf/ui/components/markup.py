"""Users' text on the page. Streamlit reads Markdown almost everywhere, so it goes through here."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import streamlit as st

from nameclf.errors import NameclfError
from nameclf.text.titles import unique_headers
from nameclf.wording import shortened

# A backslash does not stop links, emoji codes or arrows; a code span does.
_STUBBORN = re.compile(r"://|www\.|@|:[\w+-]|->|<-|--|[<>~]=|\$|&", re.IGNORECASE)
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def literal(text: object, longest: int = 2000) -> str:
    """Markdown that shows the text as it is, on one line."""
    words = shortened(str(text), longest).split()
    return " ".join(
        _code(word) if _STUBBORN.search(word) else _PUNCTUATION.sub(r"\\\g<0>", word)
        for word in words
    )


def _code(word: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", word)), default=0))
    return f"{fence} {word} {fence}"


def file_stem(name: str) -> str:
    stem = re.sub(r"(\.(csv|tsv|txt|gz|zip|xlsx|jsonl?|parquet))+\b", "", name)
    return re.sub(r"\W+", "-", stem).strip("-")[:60] or "nameclf"


def distinct_titles(titles: Mapping[str, str]) -> dict[str, str]:
    """A select box tells its options apart by their text. The oldest, listed last, keeps its title."""
    oldest_first = unique_headers(reversed(list(titles.values())))
    return dict(zip(titles, reversed(oldest_first), strict=True))


@contextmanager
def problems() -> Iterator[None]:
    """Show what the user can put right, and carry on with the rest of the page."""
    try:
        yield
    except NameclfError as error:
        st.error(literal(error), icon=":material/error:")
