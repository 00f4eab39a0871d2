"""The other ways in which a name's bearers spell it."""

import re

from anyascii import anyascii

from nameclf.text.scripts import leading_script
from nameclf.text.tidying import in_both_kana

Rules = list[tuple[re.Pattern[str], str]]


def _rules(written: str) -> Rules:
    """From "pattern>replacement" pairs."""
    pairs = (rule.split(">") for rule in written.split())
    return [(re.compile(pattern), replacement) for pattern, replacement in pairs]


# Where the customary Latin spelling departs from a letter-by-letter one. Only alphabets that write
# their vowels are here: for the rest, the project's own lists give the Latin spellings.
_RUSSIAN = "[иы]й$>y ье>ye ^е>ye ё>e [ьъ]>"
_ROMANISED = {
    "Armenian": _rules("ու>u ^ե>ye ^ո>vo"),
    "Georgian": _rules("ფ>p ყ>k"),
    "Greek": _rules("ο[υύ]>ou α[υύ]>av ε[υύ]>ev ^μπ>b γγ>ng χ>ch"),
    "Kazakh": _rules(f"{_RUSSIAN} қ>k ғ>g ә>a [ұү]>u ө>o ң>n"),
    "Russian": _rules(_RUSSIAN),
    "Ukrainian": _rules("ий$>yi г>h и>y і>i ї>yi є>ye [ь'’ʼ]>"),
}

# The first rule that matches makes the feminine form.
_SLAVIC = r"([oe]v|[ое]в)$>\1a sk(y|iy|ii)$>skaya ский$>ская"
_CZECH = r"ý$>á e([kc])$>\1ová [aoe]$>ová ([^aáeiíouyů])$>\1ová"
_FEMININE = {
    "Azerbaijani": _rules(_SLAVIC),
    "Belarusian": _rules(_SLAVIC),
    "Bulgarian": _rules(rf"{_SLAVIC} ski$>ska"),
    "Czech": _rules(_CZECH),
    "Greek": _rules("([ia])dis$>\\1dou os$>ou ([ia])s$>\\1"),
    "Icelandic": _rules("son$>dóttir"),
    "Kazakh": _rules(_SLAVIC),
    "Kyrgyz": _rules(_SLAVIC),
    "Latvian": _rules("is$>e [sš]$>a"),
    "Lithuanian": _rules("ius$>iūtė as$>aitė (is|ys|us|a)$>ienė"),
    "Macedonian": _rules(rf"{_SLAVIC} ski$>ska ски$>ска"),
    "Polish": _rules(r"([scz]k)i$>\1a"),
    "Russian": _rules(rf"{_SLAVIC} (in|ин)$>\1a"),
    "Slovak": _rules(_CZECH),
    "Ukrainian": _rules(r"([sc]k)(yi|y|iy)$>\1a ький$>ька"),
    "Tajik": _rules(_SLAVIC),
    "Turkmen": _rules(rf"{_SLAVIC} ([oeö]w)$>\1a"),
    "Uzbek": _rules(_SLAVIC),
}
_JOINTS = re.compile(r"[ '’-]")


def is_latin(name: str) -> bool:
    return name.isascii() or leading_script(name) == "Latin"


def romanised(name: str, origin: str) -> list[str]:
    if origin not in _ROMANISED or is_latin(name):
        return []
    name = name.lower()
    for pattern, replacement in _ROMANISED[origin]:
        name = pattern.sub(replacement, name)
    return [re.sub("['`]", "", anyascii(name)).title()]


def feminine(name: str, origin: str) -> list[str]:
    for pattern, replacement in _FEMININE.get(origin, ()):
        if pattern.search(name):
            form = pattern.sub(replacement, name)
            return [form if is_latin(name) else form.replace("a", "а")]  # the Cyrillic letter
    return []


def as_typed(name: str) -> list[str]:
    """The name as it is written, without its accents, and with its particles joined or spaced."""
    if not is_latin(name):
        return in_both_kana(name)
    plain = anyascii(name)
    return list(dict.fromkeys([name, plain, plain.replace("-", " "), _JOINTS.sub("", plain)]))
