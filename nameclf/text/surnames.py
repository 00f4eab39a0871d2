"""Where the surname stands in a full name."""

from collections.abc import Callable

SURNAME_POSITIONS = {
    "last": "Maria van der Berg → van der Berg",
    "first": "van der Berg Maria → van der Berg",
    "before-comma": "García López, María → García López",
    "capitals": "GARCIA LOPEZ Maria → GARCIA LOPEZ",
}

_PARTICLES = """
    van von vom der den de del della dei degli di da das dos do du des la le las los lo ter ten te
    't op zu zur af av al el bin bint ibn ben abu mac mc ó ní st. saint
"""
PARTICLES = frozenset(_PARTICLES.split())
_WHOLE = ("Le", "Do", "Du", "Lo")  # at the front, more often whole surnames than particles
_SUFFIXES = frozenset({"jr", "sr", "ii", "iii", "iv", "phd", "md", "esq"})


def _last(name: str) -> str:
    words = name.replace(",", " ").split()
    while len(words) > 1 and words[-1].lower().replace(".", "") in _SUFFIXES:
        if words[-1] == "Ii":  # a Japanese surname
            break
        words.pop()
    start = len(words) - 1
    # A capitalised first word is a given name: Ben Stone, Al Green, Van Morrison.
    while start > 0 and words[start - 1].lower() in PARTICLES:
        if start == 1 and len(words) == 2 and not words[0].islower():
            break
        start -= 1
    return " ".join(words[start:])


def _first(name: str) -> str:
    words = name.replace(",", " ").split()
    end = 1
    while end < len(words) and words[end - 1].lower() in PARTICLES and words[0] not in _WHOLE:
        if end == len(words) - 1 and not words[end - 1].islower():
            break  # a given name has to remain
        end += 1
    return " ".join(words[:end])


def _before_comma(name: str) -> str:
    return name.replace("，", ",").partition(",")[0].strip()


def _capitals(name: str) -> str:
    words = name.replace(",", " ").split()
    marked = [place for place, word in enumerate(words) if _in_capitals(word)]
    if not marked:
        return name
    start = marked[0]
    while start > 0 and words[start - 1].islower() and words[start - 1] in PARTICLES:
        start -= 1
    return " ".join(words[start : marked[-1] + 1])


def _in_capitals(word: str) -> bool:
    """McDONALD and WEIß count; initials don't."""
    stem = word.removeprefix("Mc").removeprefix("Mac").removeprefix("d'").replace("ß", "SS")
    return stem.isupper() and len(stem) > 1 and "." not in word and word.lower() not in _SUFFIXES


SURNAME_RULES: dict[str, Callable[[str], str]] = dict(
    zip(SURNAME_POSITIONS, [_last, _first, _before_comma, _capitals], strict=True)
)
