"""The columns that hold one person's family and given names apart."""

import re

import pandas as pd

from nameclf.data.read import contents
from nameclf.data.read.header_words import NAME_PARTS, header_words
from nameclf.data.read.table import NameParts, Table

_SAMPLE = 200  # rows
_MOST_WORDS = 3  # of one term, as in "nom de famille"
_FIRST = {"primer", "primeiro", "paterno", "first"}
_SECOND = {"segundo", "materno", "second"}
_FILLERS = _FIRST | _SECOND | {"s", "name", "names", "initial"}


def name_parts(table: Table) -> NameParts | None:
    """None unless the headers tell both apart, and of one person or one who needs no qualifier."""
    people: dict[str, dict[str, list[str]]] = {}
    for header in sorted(table.columns, key=_is_second):
        if found := _part(header):
            whose, part = found
            people.setdefault(whose, {}).setdefault(part, []).append(header)
    sample = table.cells.head(_SAMPLE)
    whole = {whose: parts for whose, own in people.items() if (parts := _whole(own, sample))}
    return next(iter(whole.values())) if len(whole) == 1 else whole.get("")


def _is_second(header: str) -> bool:
    return "2" in header or not _SECOND.isdisjoint(header_words(header))


def _part(header: str) -> tuple[str, str] | None:
    """Whose name it is, and which part: "Manager's last name" is the manager's family name."""
    words = header_words(re.sub(r"\(.*\)", "", header[:200]))
    terms = [
        (start, start + size)
        for size in range(_MOST_WORDS, 0, -1)
        for start in range(len(words) - size + 1)
    ]
    for part, known in NAME_PARTS.items():
        for start, end in terms:
            if "".join(words[start:end]) in known:
                rest = [word for word in words[:start] + words[end:] if word not in _FILLERS]
                return " ".join(word for word in rest if word not in known), part
    if words and (short := words[-1] + "name") in NAME_PARTS["family"] | NAME_PARTS["given"]:
        return _part(" ".join([*words[:-1], short]))
    return ("", "middle") if words in (["middle"], ["mi"]) else None


def _whole(columns: dict[str, list[str]], sample: pd.DataFrame) -> NameParts | None:
    """A plain "name" is the family name beside "Vorname", and the given name beside "Surname"."""
    family, given, plain = (columns.get(part, []) for part in ("family", "given", "either"))
    if bool(family) != bool(given):
        other = sample[(family or given)[0]]
        plain = [name for name in plain if not _includes(sample[name], other)]
        family, given = family or plain, given or plain
    if not (family and given and _holds_words(sample[family[0]])):
        return None
    if contents.share_of_codes(sample[given[0]]) >= 0.5:
        return None
    return NameParts(
        family[0], (*columns.get("particle", []), *family), (*given, *columns.get("middle", []))
    )


def _holds_words(cells: pd.Series) -> bool:
    filled = cells[cells.str.strip() != ""]
    return len(filled) > 0 and contents.share_of_codes(filled) < 0.5


def _includes(names: pd.Series, parts: pd.Series) -> bool:
    """Whether most are full names, which hold the other column's part already."""
    pairs = zip(names.str.lower(), parts.str.lower().str.strip(), strict=True)
    held = [part in name for name, part in pairs if name and part]
    return 2 * sum(held) > len(held)
