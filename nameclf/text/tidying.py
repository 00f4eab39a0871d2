"""Strip what people write round a name, and part the names that are written without spaces.

Each step is one pattern over all the names that need any, so there is no Python call per name.
"""

from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nameclf.home import ASSETS

_PARTICLES = """
    van von vom der den de del della dei degli di da das dos do du des la le las los lo ter ten te
    't op zu zur af av al el bin bint ibn ben abu mac mc ó ní st. saint
"""
PARTICLES = frozenset(_PARTICLES.split())


def _any_of(words: str) -> str:
    return "(?:" + "|".join(words.split()) + ")"


_TITLE = _any_of(
    "mr mrs ms mx miss mister dr drs doctor prof professor sir madam madame mme mlle monsieur "
    "herr frau señor señora sra srta dra dott dottor dottore signor signora rev revd reverend "
    "rabbi capt captain lt sgt cpl smt shri engr"
)
# These are names too, unless they have their full stop.
_DOTTED_TITLE = _any_of(
    "sr fr hon rt col gen maj sen rep gov ing dipl mag med lic mgr ir av avv adv atty eng assoc asst ssa"
)
_SUFFIX = _any_of(
    r"jr jnr sr snr (?-i:II|ii) iii iv 2nd 3rd ph\.?\s?d (?-i:M\.?D|md) esq (?-i:RN) dds dvm cpa cfa mba msc bsc "
    "llm llb obe mbe cbe qc facs frcs aprn crna ceo cfo cissp"
)
_TITLES = rf"(?i)(^|,)\s*(?:{_TITLE}(?:\.[\s-]*|\s+)|{_DOTTED_TITLE}\.[\s-]*)+"
_SUFFIXES = rf"(?i)(?:[\s,]+{_SUFFIX}\.?)+\s*(,|$)"
_KIN = _any_of("filho filha neto neta sobrinho júnior junior senior")
_BORN = _any_of(r"[Nn]ée NÉE nee né geb\. geborene born formerly aka a\.k\.a\.")
_PARTICLE = _any_of(_PARTICLES.replace(".", r"\."))
_LETTERS = _any_of(r"[A-Z]{2} [B-DF-HJ-NP-TV-XZ]{3,6} (?:[A-Z]\.){2,5}")
_A_LETTER = r"[A-Za-zÀ-\x{1FFF}\x{3040}-\x{10FFFF}]"  # roughly; \pL is slow to compile
_UNSPACED = r"[\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}々ー]"

# A step that would leave no letter is skipped: "(Smith)" and "Dr." stay.
_STEPS = (
    (r"<[^>]*>?|\S+@\S+", " "),
    (r"\([^)]*\)?|\[[^\]]*\]?", " "),
    (r"""["“„«][^"”“»]*["”“»]|\s['‘][^\s'’]+['’]\s""", " "),  # a nickname
    (rf"[\s,]+{_BORN}\s.*", ""),
    (r"""[<>()\[\]"“”„«»_*・·]|\s-\s|^\s*\d+[.)]\s""", " "),
    (r"[;，、]", ","),
    (_TITLES, r"\1 "),
    (_SUFFIXES, r"\1"),
    # Letters that spell no name, after a whole one: "Ann Lee, CNM, FNP-BC".
    (rf"^(\s*[^,\s]+\s[^,]*[a-z][^,]*)(?:,\s*{_LETTERS}(?:[\s-]+(?:{_LETTERS}|C))*)+\s*$", r"\1"),
    (rf"(?i)^(\s*\S+\s+\S.*?)\s+{_KIN}\s*$", r"\1"),  # after one word, it is the surname
    (rf"(?i)^([^,]*\S)\s+{_KIN}\s*,", r"\1,"),
    (rf"^([^,]+,\s*\S.*?)((?:\s+{_PARTICLE})+)\s*$", r"\2 \1"),  # "Berg, Pieter van den"
    (rf"({_UNSPACED})\s*(?:様|さん|先生|女士|小姐|님|씨)\s*$", r"\1"),
    (r"\s+", " "),
    (r"^[\s,]+|[\s,]+$", ""),
)
_NEEDS_TIDYING = "|".join(
    f"(?:{pattern})"
    for pattern in (
        rf"""[<>()\[\]"“„«@_*・·;,，、‘\d]|\s['-]|\s{_BORN}\s|{_UNSPACED}""",
        _TITLES,
        _SUFFIXES,
        rf"(?i)\s{_KIN}\s*$",
    )
)


def tidied(names: pa.Array) -> pa.Array:
    """Without titles, suffixes, nicknames, birth names and addresses. A comma stays."""
    odd = pc.match_substring_regex(names, _NEEDS_TIDYING)
    if not odd.true_count:
        return names
    some = names.filter(odd)
    for pattern, replacement in _STEPS:
        changed = pc.replace_substring_regex(some, pattern, replacement)
        if not changed.equals(some):
            some = pc.if_else(pc.match_substring_regex(changed, _A_LETTER), changed, some)
    unspaced = pc.match_substring_regex(some, rf"^{_UNSPACED}{{2,12}}$")
    if unspaced.true_count:
        some = pc.replace_with_mask(some, unspaced, _spaced(some.filter(unspaced)))
    return pc.replace_with_mask(names, odd, some)


def _spaced(names: pa.Array) -> pa.Array:
    """Chinese, Japanese or Korean: the longest listed surname comes first, or else the usual one."""
    lengths = pc.utf8_length(names).to_numpy()
    is_kana = pc.match_substring_regex(names, r"^[^\p{Han}\p{Hangul}]").to_numpy(False)
    cuts = np.where(is_kana | (lengths < 3), lengths, 2)
    for size in range(1, 6):
        listed = pc.is_in(pc.utf8_slice_codeunits(names, 0, size), _unspaced_surnames())
        # Four characters seldom have a surname of one, and kana leave a given name of two.
        fits = (lengths < 4) | (size > 1)
        fits &= ~is_kana | (lengths == size) | ((lengths > size + 1) & (size > 1))
        cuts[listed.to_numpy(False) & fits & (lengths >= size)] = size
    for size in np.unique(cuts[cuts < lengths]).tolist():
        parted = pc.utf8_replace_slice(names, size, size, " ")
        names = pc.if_else(pa.array((cuts == size) & (cuts < lengths)), parted, names)
    return names


@cache
def _unspaced_surnames() -> pa.Array:
    lists = (ASSETS / "surnames" / f"{origin}.txt" for origin in ("Chinese", "Japanese", "Korean"))
    names = "|".join(path.read_text("utf-8") for path in lists).replace("\n", "|").split("|")
    return pa.array([form for name in names if not name.isascii() for form in in_both_kana(name)])


_KATAKANA = {code: code + 0x60 for code in range(0x3041, 0x3097)}


def in_both_kana(name: str) -> list[str]:
    return list(dict.fromkeys([name, name.translate(_KATAKANA)]))
