"""Users' text on the page. It gets into Markdown or HTML only through a template string.

    st.caption(md(t"Trained on {data.title}."))

shows any title as it is. A text's format, as in `{title:60}`, is the most characters to show.
"""

import re
from collections.abc import Callable, Mapping
from html import escape
from numbers import Number
from string.templatelib import Template

from nameclf.text.titles import unique_headers
from nameclf.wording import shortened

# A backslash does not stop links, emoji codes or arrows; a code span does.
_STUBBORN = re.compile(r"://|www\.|@|:[\w+-]|->|<-|--|[<>~]=|\$|&", re.IGNORECASE)
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_LONGEST = 2000


def md(template: Template) -> str:
    return _filled(template, literal)


def html(template: Template) -> str:
    return _filled(template, escape)


def _filled(template: Template, made_safe: Callable[[str], str]) -> str:
    def fill(value: object, form: str) -> str:
        match value:
            case Template():
                return "".join(
                    p if isinstance(p, str) else fill(p.value, p.format_spec) for p in value
                )
            case list():
                return "".join(fill(part, form) for part in value)
            case Number():
                return format(value, form)
            case _:
                return made_safe(shortened(str(value), int(form or _LONGEST)))

    return fill(template, "")


def literal(text: object, longest: int = _LONGEST) -> str:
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
