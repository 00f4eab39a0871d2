"""Where the surname stands in a full name."""

import re
from collections.abc import Sequence

import pyarrow as pa

from nameclf.text.tidying import PARTICLES, tidied

SURNAME_POSITIONS = {
    "auto": "Dr. Wang Wei → Wang",
    "last": "Maria van der Berg → van der Berg",
    "first": "van der Berg Maria → van der Berg",
    "before-comma": "García López, María → García López",
    "capitals": "GARCIA LOPEZ Maria → GARCIA LOPEZ",
}

_WHOLE = ("Le", "Do", "Du", "Lo")  # at the front, more often whole surnames than particles
_INITIAL = re.compile(r"(?:\w?-)?\w\.?")


def surnames_at(position: str, names: Sequence[str]) -> list[str]:
    """For any position but "auto". A name that the rule does not fit is kept whole."""
    # To `tidied`, capitals after a comma are a degree.
    typed = [name.replace(",", " ") for name in names] if position == "capitals" else names
    tidy = tidied(pa.array(typed, pa.string())).to_pylist()
    return [_surname(position, *forms) or forms[0] for forms in zip(names, tidy, strict=True)]


def _surname(position: str, name: str, tidy: str) -> str:
    if position == "before-comma":
        return tidy.partition(",")[0].strip() if "," in name or "，" in name else ""
    if position == "capitals":
        return _capitals(tidy)
    was_unspaced = not _has_case(tidy) and tidy.replace(" ", "") in name  # as 王伟, surname first
    return _first(tidy) if position == "first" or was_unspaced else _last(tidy)


def _words(name: str) -> list[str]:
    """Without initials, numbers and symbols, unless there is nothing else."""
    words = re.sub(r"\.(?=[\w-])", ". ", name.replace(",", " ")).split()
    kept = [word for word in words if any(map(str.isalpha, word)) and not _is_initial(word)]
    return kept or name.split()


def _is_initial(word: str) -> bool:
    return bool(_INITIAL.fullmatch(word)) and _has_case(word) and word.lower() not in PARTICLES


def _has_case(text: str) -> bool:
    return text.lower() != text.upper()


def _last(name: str) -> str:
    words = _words(name)
    start = len(words) - 1
    # A capitalised first word is a given name: Ben Stone, Al Green, Van Morrison.
    while start > 0 and words[start - 1].lower() in PARTICLES:
        if start == 1 and len(name.split()) == 2 and not words[0].islower():
            break
        start -= 1
    return " ".join(words[start:])


def _first(name: str) -> str:
    if name.startswith("O "):  # a Korean surname
        return "O"
    words = _words(name)
    end = 1
    while end < len(words) and words[end - 1].lower() in PARTICLES and words[0] not in _WHOLE:
        if end == len(name.split()) - 1 and not words[end - 1].islower():
            break  # a given name has to remain
        end += 1
    return " ".join(words[:end])


def _capitals(name: str) -> str:
    words = _words(name)
    marked = [place for place, word in enumerate(words) if _in_capitals(word)]
    if not marked:
        return ""
    start = marked[0]
    while start > 0 and words[start - 1].islower() and words[start - 1] in PARTICLES:
        start -= 1
    return " ".join(words[start : marked[-1] + 1])


def _in_capitals(word: str) -> bool:
    """McDONALD and WEIß count; initials don't."""
    stem = word.removeprefix("Mc").removeprefix("Mac").removeprefix("d'").replace("ß", "SS")
    return stem.isupper() and len(stem) > 1 and "." not in word
