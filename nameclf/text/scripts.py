"""Which script a letter belongs to."""

import unicodedata

_SCRIPT_NAMES = {"CJK": "Han", "IDEOGRAPHIC": "Han", "KATAKANA-HIRAGANA": "Katakana"}


def script_of(letter: str) -> str:
    word = unicodedata.name(unicodedata.normalize("NFKC", letter)[0], "OTHER").partition(" ")[0]
    return _SCRIPT_NAMES.get(word, word.title())


def leading_script(text: str) -> str | None:
    """That of the text's first letter, if it has one."""
    return next((script_of(character) for character in text if is_letter(character)), None)


def is_letter(character: str) -> bool:
    """Unicode also calls marks such as the ʻokina letters, though they belong to no script."""
    return character.isalpha() and unicodedata.category(character) != "Lm"
