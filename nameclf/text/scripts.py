"""Which script a letter belongs to."""

import unicodedata

_SCRIPT_NAMES = {"CJK": "Han", "IDEOGRAPHIC": "Han", "KATAKANA-HIRAGANA": "Katakana"}


def script_of(letter: str) -> str:
    word = unicodedata.name(unicodedata.normalize("NFKC", letter)[0], "OTHER").partition(" ")[0]
    return _SCRIPT_NAMES.get(word, word.title())
