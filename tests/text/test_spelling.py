import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nameclf.text.prose import is_prose
from nameclf.text.spelling import chunks, fingerprints, letters, normalize


@pytest.mark.parametrize(
    ("spellings", "form"),
    [
        (["García", "GARCIA", "Garci\u0301a", " garcia\u200b "], "garcia"),
        (["Łukasik", "ŁUKASIK"], "lukasik"),
        (["Weiß", "WEISS"], "weiss"),
        (["O’Neill", "O'Neill", "OʼNeill"], "o'neill"),
        (["Yılmaz", "YILMAZ"], "yilmaz"),
        (["İnönü", "inonu"], "inonu"),
        (["van  der\u00a0Berg", "Van Der\tBerg"], "van der berg"),
        (["Ｓｍｉｔｈ"], "smith"),
        (["Зайцев", "ЗАЙЦЕВ"], "зайцев"),
        (["Νικολάου", "ΝΙΚΟΛΑΟΥ"], "νικολαου"),
        (["김", unicodedata.normalize("NFD", "김")], "김"),
        (["शर्मा"], "शर्मा"),
    ],
)
def test_spellings_of_one_name_meet(spellings, form):
    assert normalize(spellings) == [form] * len(spellings)


def test_no_letter_of_any_script_is_dropped():
    every_letter = [chr(code) for code in range(sys.maxunicode + 1) if chr(code).isalpha()]
    assert [
        c for c, form in zip(every_letter, normalize(every_letter), strict=True) if not form
    ] == []


@given(st.lists(st.text(max_size=12), max_size=8))
def test_a_text_is_normalised_alike_alone_and_in_company(texts):
    assert normalize(texts) == [normalize([text])[0] for text in texts]


@given(st.lists(st.text(max_size=30), max_size=50), st.integers(1, 200))
def test_chunks_cover_every_text_in_order(texts, size):
    assert [text for chunk in chunks(texts, size) for text in chunk] == texts


def test_fingerprints_tell_anagrams_apart_but_not_spellings():
    lee, eel, loud, blank = fingerprints(letters(["Lée", "eel", "LEE", ""]))
    assert lee == loud
    assert len({lee, eel, blank}) == 3


def test_full_names_are_not_prose():
    assert not is_prose(["Maria van der Berg", "Kwon Jong-chul", "Ana García López"])
    assert is_prose(["The train leaves at seven", "No queda pan en la cocina", "Hola"])
